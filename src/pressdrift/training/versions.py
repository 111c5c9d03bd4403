"""The versions that stored models are keyed by. Reading them imports no trainer."""

MODEL_FORMAT = 1
MIN_VOCABULARY = 2

# Raise one whenever the same documents and settings would give other vectors. A test pins each.
FEED_VERSION = 1


def engine_version(engine: str) -> tuple[int, int]:
    from pressdrift.training.fast import ALGORITHM_VERSION

    return FEED_VERSION, ALGORITHM_VERSION if engine == "fast" else 1
