"""A methods paragraph for a paper, from the effective config."""

from collections.abc import Iterable, Iterator

from pressdrift.analyses import ReportSection
from pressdrift.config.study import is_total
from pressdrift.formatting import amount, format_list, without_file_names
from pressdrift.report.overview import describe_lists, describe_text
from pressdrift.stats.noise import DEALS
from pressdrift.stats.placebos import PLACEBOS
from pressdrift.study import Study
from pressdrift.training.catalogue import BASE, COARSE, FINE, REAL
from pressdrift.training.cost import base_settings

_REFERENCES = {
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false "
    "discovery rate. Journal of the Royal Statistical Society B 57(1), 289–300.",
    "Hoffman and Gelman 2014": "Hoffman, M. D. and Gelman, A. (2014). The No-U-Turn Sampler. "
    "Journal of Machine Learning Research 15, 1593–1623.",
    "Khodak et al. 2018": "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B. and Arora, S. "
    "(2018). A la carte embedding: cheap but effective induction of semantic feature vectors. "
    "Proceedings of the 56th Annual Meeting of the Association for Computational Linguistics.",
    "Ma, Peng and Zhu 2025": "Ma, Y., Peng, Y. and Zhu, Y. (2025). Word embeddings track social "
    "group changes across 70 years in China. arXiv:2504.12327.",
    "Mikolov et al. 2013": "Mikolov, T., Sutskever, I., Chen, K., Corrado, G. and Dean, J. (2013). "
    "Distributed representations of words and phrases and their compositionality. Advances in "
    "Neural Information Processing Systems 26.",
    "Rodriguez, Spirling and Stewart 2023": "Rodriguez, P. L., Spirling, A. and Stewart, B. M. "
    "(2023). Embedding regression: models for context-specific description and inference. American "
    "Political Science Review 117(4), 1255–1274.",
    "Valentini et al. 2023": "Valentini, F., Rosati, G., Blasi, D., Fernandez Slezak, D. and "
    "Altszyler, E. (2023). On the interpretability and significance of bias metrics in texts: a "
    "PMI-based approach. Proceedings of the 61st Annual Meeting of the Association for "
    "Computational Linguistics.",
    "Wevers 2019": "Wevers, M. (2019). Using word embeddings to examine gender bias in Dutch "
    "newspapers, 1950–1990. Proceedings of the 1st International Workshop on Computational "
    "Approaches to Historical Language Change, 92–97.",
}


def _shared(study: Study) -> dict[str, bool]:
    """For each resolution that has models, whether its vectors are shared."""
    models = (model for model in study.manifest["models"] if model["variant"] == REAL)
    return {model["resolution"]: bool(model["base"]) for model in models}


def describe_vectors(study: Study) -> str:
    """Which kind of vectors each resolution has."""
    periods, sentences = study.config.periods, []
    if not study.config.corpus:
        return "The vectors were trained elsewhere."
    for resolution, shared in _shared(study).items():
        length = getattr(periods, resolution)
        pooled = resolution == FINE and any(map(is_total, study.periods(FINE)["source"]))
        how = (
            "shared vectors, derived from one model of the whole text"
            if shared
            else "separate vectors, from a model each"
        )
        sentences.append(f"The {length} periods{' of the pooled sources' * pooled} have {how}.")
    return " ".join(dict.fromkeys(sentences))


def _text_and_training(study: Study) -> Iterator[str]:
    config = study.config
    settings, training, shared = config.preprocess, config.training, _shared(study)
    yield "Sizes are after filtering, and without exact repeats."
    split = f"segmented with {config.segmenter}" if config.segmenter else "split at non-letters"
    script = ", converted to simplified script" if settings.simplify else ""
    yield f"Text was normalised (NFKC){script}, lower-cased and {split}."
    if variants := study.manifest["variants"]:
        yield f"{len(variants)} variant spellings were counted as their usual ones."
    if tests := sorted(
        {without_file_names(test) for entry in config.corpus for test in entry.filters}
    ):
        yield f"Records had to pass these tests: {'; '.join(tests)}."
    repeated, tokens = study.table("reprints")[["repeated_tokens", "tokens"]].sum()
    yield (
        f"Passages that a source printed again, {repeated / tokens:.1%} of the text, counted once"
        + (
            ", except in training. A period's own model was not tested on words much in them."
            if settings.reprints == "keep"
            else "."
        )
    )
    filters = (
        settings.stopwords and "stop words",
        settings.min_length > 1 and f"words under {settings.min_length} letters",
        settings.max_length and f"words over {settings.max_length} letters",
        settings.dictionary and "words outside a dictionary",
    )
    if dropped := [text for text in filters if isinstance(text, str)]:
        kept = f", but kept {format_list(study.manifest['kept_words'])}" if settings.keep else ""
        yield f"We dropped {', '.join(dropped)}{kept}."
    loss = (
        f"{training.negatives} negative samples"
        if training.loss == "negative"
        else "hierarchical softmax"
    )
    engine = "pressdrift's trainer" if training.engine == "fast" else "gensim"
    yield describe_vectors(study)
    yield (
        f"We trained word2vec (Mikolov et al. 2013) with {engine}: "
        f"{'skip-gram' if training.architecture == 'skipgram' else 'CBOW'}, {loss}, "
        f"{training.dimensions} dimensions, window {training.window}, minimum count "
        f"{training.min_count}, subsampling {training.sample:g}, {training.epochs} epochs, initial "
        f"learning rate {training.learning_rate:g}. Periods under "
        f"{config.periods.min_tokens:,} tokens got no model."
    )
    if any(shared.values()):
        tokens = next(
            model["tokens"] for model in study.manifest["models"] if model["variant"] == BASE
        )
        base = base_settings(training, tokens)
        yield (
            f"The base of the shared vectors saw {amount(tokens)} tokens, with {base.epochs} "
            f"epochs and subsampling {base.sample:.2g}. A word's shared vector is a linear "
            "transform of the mean of its contexts in the period, five words each way (à la carte; "
            "Khodak et al. 2018; Rodriguez, Spirling and Stewart 2023)."
            + " Those of the short periods were centred."
            * shared.get(FINE, False)
        )


def _controls(study: Study) -> Iterator[str]:
    config, findings = study.config, study.table("findings")
    tested = set(findings.dropna(subset="p")["analysis"])
    variants = {model["variant"] for model in study.manifest["models"]}
    if "cooccurrence" in study.tables and config.corpus:
        yield (
            "We also counted how often each list's words stand within ten words of each group's "
            "labels, as log odds against those of all words in the period (Valentini et al. 2023), "
            "and the share of their uses that have more labels of one group than of the other "
            "within that distance."
        )
    if tested & {"trend", "level", "valence"}:
        yield (
            f"Noise was measured by dealing runs of neighbouring issues among the periods {DEALS} "
            "times, and for the counts' level by the variation between those runs."
        )
    if tested and "shuffle-1" in variants and not _shared(study).get(COARSE, True):
        shuffles = config.controls.number_of_shuffles(retrained=True)
        yield (
            f"That of the separate vectors comes from {shuffles} retrainings on text whose dates "
            "were shuffled within each source. For a list's trend, its variance over those was "
            "pooled with that of the placebo lists."
        )
    if findings["placebo_rank"].notna().any():
        dates = ", and an event's among other dates too" * bool(tested & {"event", "step"})
        yield (
            f"Each effect was ranked among those of up to {PLACEBOS} placebo lists or groups of "
            f"the same size, frequencies and coherence{dates}."
        )
    if "source_slopes" in study.tables and study.table("source_slopes")["mean"].notna().any():
        yield "Sources were compared in a hierarchical model with word, source and model effects."
    if "half-a" in variants and "reliability" in study.tables:
        yield "Each short period's reliability is the Spearman-Brown correlation of two halves."
    if tested & {"event", "step"}:
        events = format_list(
            [f"{n} ({e.when}, {e.window} windows)" for n, e in config.events.items()], 99
        )
        yield (
            f"Events, namely {events}, were tested as steps net of a "
            "smooth trend, with autocorrelated errors."
        )
    if "resample-1" in variants:
        yield (
            "Intervals in the tables come from "
            f"{config.controls.resamples} resamples of the documents."
        )
    if tested:
        yield (
            "A finding holds when its two-sided q, within its kind of analysis, is under 0.05 "
            "(Benjamini and Hochberg 1995), and its effect exceeds 95% of the placebos'. The "
            "vectors, the counts and, for a trend, the vectors net of other words' median slope "
            "count as one test, by Bonferroni's factor and by each placebo's best rank."
        )


def methods(study: Study, sections: Iterable[ReportSection]) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites."""
    config, versions = study.config, study.manifest["versions"]
    sentences = [f"We studied {describe_text(study, 99)}."]
    sentences += [f"{config.description.strip().rstrip('.。')}."] if config.description else []
    sentences += [
        f"The {kind.lower()} were {text}." for kind, text in describe_lists(study, 999, 2)
    ]
    if len(config.languages) > 1:
        sentences.append(
            f"Each language ({', '.join(config.languages)}) had its own word lists and models."
        )
    sentences += _text_and_training(study) if config.corpus else [describe_vectors(study)]
    sentences += ["Vectors were scaled to unit length, and each score is from within one model."]
    sentences += [*filter(None, (s.methods(config) for s in sections)), *_controls(study)]
    for mark, lists in study.manifest["marked_lexicons"].items():
        what = "The words in" if mark == "model-written" else "The ratings in"
        if names := [study.called(name.partition(".")[2] or name) for name in lists]:
            sentences.append(
                f"{what} the lists for {format_list(names, 99)} are {mark}: a language model "
                "supplied them."
            )
    used = ["python", "snakemake", "numba", "pymc", "nutpie", "arviz"]
    used += ["gensim"] if config.training.engine == "gensim" else []
    used += [config.segmenter] if config.segmenter else []
    software = ", ".join(f"{name} {versions[name]}" for name in used)
    sentences.append(
        f"We used pressdrift {versions['pressdrift']} "
        f"({software}) with seed {config.training.seed}."
    )
    paragraph = " ".join(sentences)
    return paragraph, [entry for key, entry in _REFERENCES.items() if key in paragraph]
