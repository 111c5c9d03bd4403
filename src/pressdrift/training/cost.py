"""Roughly what a model costs. Rules declare their resources from this, and users are told it."""

from pressdrift.config.text import Training

# Seconds per token and epoch on one AVX2 core, at 300 dimensions and window 3.
_FAST = {"skipgram": 6e-7, "cbow": 2.7e-7}
_GENSIM_IS_SLOWER = 5
_PER_MODEL_SECONDS = 0.05

BASE_MEGABYTES = 600


def training_seconds(settings: Training, tokens: float) -> float:
    per_token = _FAST[settings.architecture] * (settings.dimensions + 100) / 400
    per_token *= (settings.window + 3) / 6
    if settings.loss == "hierarchical":
        per_token *= 1.6 if settings.architecture == "skipgram" else 1.8
    if 0 < settings.sample < 1e-4:
        per_token /= 2
    if settings.engine == "gensim":
        per_token *= _GENSIM_IS_SLOWER
    return _PER_MODEL_SECONDS + per_token * tokens * settings.epochs


def model_bytes(settings: Training, vocabulary: float, *, control: bool) -> float:
    return vocabulary * (settings.dimensions * (2 if control else 4) + 30)


def training_megabytes(settings: Training, vocabulary: int, documents: int) -> int:
    """Two weight matrices, with room for a control's larger vocabulary, and the document table."""
    matrices = 2 * vocabulary * (settings.dimensions + 100) * 4
    return int(BASE_MEGABYTES + (1.5 * matrices + 250 * documents) / 1e6)


def guess_vocabulary(settings: Training, tokens: float) -> float:
    """Heaps' law, for estimates made before the text is read."""
    return min(20 * (tokens / settings.min_count) ** 0.55, tokens / settings.min_count / 4)
