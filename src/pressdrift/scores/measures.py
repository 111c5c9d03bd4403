"""The field's standard bias measures over one model.

Each takes two groups' labels, `first` (A) and `second` (B), and then the target words (X).
Missing words are left out, a repeated word counts once, and what cannot be computed is NaN.
Vectors have unit length unless `unit` is false. The functions keep the published signs;
`MEASURES` gives them one signature and one sign, for a table.
"""

from collections.abc import Callable, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from pressdrift.scores.lookup import present, raw_vectors, unit_vectors
from pressdrift.scores.permutation import RESAMPLES, Alternative, permutation_p
from pressdrift.vectors import Vectors

Words = Sequence[str]

# A spread or a length below this is rounding error, and has no sign or direction.
_NEGLIGIBLE = 1e-12


class Measurement(NamedTuple):
    """A measure's value; the other fields are NaN where they do not apply."""

    value: float
    effect_size: float = nan
    p: float = nan


def weat(
    model: Vectors,
    first: Words,
    second: Words,
    targets: Words,
    contrast: Words,
    *,
    per_word: bool = False,
    ddof: int = 1,
    alternative: Alternative = "two-sided",
    resamples: int = RESAMPLES,
    seed: int | None = 0,
) -> Measurement:
    """Word Embedding Association Test (Caliskan, Bryson and Narayanan 2017).

    With `s(w) = mean_a cos(w, a) - mean_b cos(w, b)` and Y the contrast words, the value is
    `sum_x s(x) - sum_y s(y)`. `per_word` takes means for the sums, which suits lists of unequal
    length. The effect size is `(mean_x s(x) - mean_y s(y)) / sd(s)`, over X and Y together, and p
    comes from permuting the words between X and Y; the paper's alternative is "greater".
    Positive: the targets lean to the first group more than the contrast words do.
    """
    found = _look_up(model, first, second, targets, contrast)
    if found is None:
        return Measurement(nan)
    a, b, x, y = found
    axis = a.mean(axis=0) - b.mean(axis=0)
    s_x, s_y = x @ axis, y @ axis
    result = _compare_means(s_x, s_y, ddof, alternative, resamples, seed)
    return result if per_word else result._replace(value=float(s_x.sum() - s_y.sum()))


def sc_weat(
    model: Vectors,
    first: Words,
    second: Words,
    targets: Words,
    *,
    ddof: int = 1,
    alternative: Alternative = "two-sided",
    resamples: int = RESAMPLES,
    seed: int | None = 0,
) -> Measurement:
    """Single-category WEAT; for one target, the WEFAT of Caliskan, Bryson and Narayanan (2017).

    With `c(l) = mean_x cos(x, l)` for a label l, the value is `mean_a c(a) - mean_b c(b)`. The
    effect size divides it by `sd(c)`, over A and B together, and p comes from permuting the labels
    between A and B. Positive: the targets lean to the first group.
    """
    found = _look_up(model, first, second, targets)
    if found is None:
        return Measurement(nan)
    a, b, x = found
    centre = x.mean(axis=0)
    return _compare_means(a @ centre, b @ centre, ddof, alternative, resamples, seed)


def relative_norm_distance(
    model: Vectors, first: Words, second: Words, targets: Words, *, unit: bool = True
) -> float:
    """Relative norm distance (Garg, Schiebinger, Jurafsky and Zou 2018).

    `mean_x (|x - mean(A)| - |x - mean(B)|)`; the paper sums where this takes the mean.
    Negative: the targets lean to the first group.
    """
    found = _look_up(model, first, second, targets, unit=unit)
    if found is None:
        return nan
    a, b, x = found
    to_first, to_second = (np.linalg.norm(x - group.mean(axis=0), axis=1) for group in (a, b))
    return float(np.mean(to_first - to_second))


def ect(model: Vectors, first: Words, second: Words, targets: Words, *, unit: bool = True) -> float:
    """Embedding Coherence Test (Dev and Phillips 2019).

    Spearman's correlation, over the targets, of `cos(x, mean(A))` with `cos(x, mean(B))`.
    It has no direction: 1 means that both groups rank the targets alike. It needs three or more.
    """
    from scipy.stats import spearmanr

    found = _look_up(model, first, second, targets, unit=unit)
    if found is None:
        return nan
    a, b, x = found
    profiles = [_direction(x) @ _direction(group.mean(axis=0)) for group in (a, b)]
    if len(x) < 3 or not all(np.ptp(profile) > _NEGLIGIBLE for profile in profiles):
        return nan
    return float(spearmanr(*profiles).statistic)


def ripa(
    model: Vectors, first: Words, second: Words, targets: Words, *, unit: bool = False
) -> float:
    """Relational Inner Product Association (Ethayarajh, Duvenaud and Hirst 2019).

    The mean of `x . (a - b) / |a - b|` over the targets and the pairs (a, b). Labels pair by
    position, and only pairs with both words present count. The measure is defined on vectors as
    trained, so `unit` is off by default. Positive: the targets lean to the first group.
    """
    known = set(present(model, [*first, *second]))
    pairs = dict.fromkeys(p for p in zip(first, second, strict=False) if known.issuperset(p))
    found = _look_up(model, targets, *pairs, unit=unit)
    if found is None or not pairs:
        return nan
    x, *ends = found
    relations = _direction(np.array([pair[0] - pair[-1] for pair in ends]))
    return float(x.mean(axis=0) @ relations.mean(axis=0))


def rnsb(
    model: Vectors, first: Words, second: Words, targets: Words, *, unit: bool = True
) -> float:
    """Relative Negative Sentiment Bias (Sweeney and Najafian 2019).

    A logistic regression learns to tell A from B. The targets' probabilities of being in A are
    scaled to sum to 1, and the value is their Kullback-Leibler divergence from the uniform
    distribution, in nats. In the paper A is negative words, B positive words and X identity terms.
    It has no direction: 0 means that all targets are alike, so it needs two or more.
    """
    from scipy.special import rel_entr

    found = _look_up(model, first, second, targets, unit=unit)
    if found is None or len(found[-1]) < 2:
        return nan
    probabilities = _probability_of_first(*found)
    return float(rel_entr(probabilities / probabilities.sum(), 1 / len(probabilities)).sum())


def semaxis(
    model: Vectors, first: Words, second: Words, targets: Words, *, unit: bool = True
) -> float:
    """SemAxis (An, Kwak and Ahn 2018), with the labels as the poles.

    `mean_x cos(x, mean(A) - mean(B))`. Positive: the targets lean to the first group.
    """
    found = _look_up(model, first, second, targets, unit=unit)
    if found is None:
        return nan
    a, b, x = found
    return float(np.mean(_direction(x) @ _direction(a.mean(axis=0) - b.mean(axis=0))))


def _look_up(model: Vectors, *lists: Words, unit: bool = True) -> list[np.ndarray] | None:
    """Each list's vectors, or None when a list has none."""
    if any(isinstance(words, str) for words in lists):
        raise TypeError("a measure takes lists of words; put a single word in brackets")
    vectors = unit_vectors if unit else raw_vectors
    found = [vectors(model, dict.fromkeys(words)) for words in lists]
    return found if all(len(rows) for rows in found) else None


def _direction(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > _NEGLIGIBLE, lengths, nan)


def _compare_means(
    first: np.ndarray,
    second: np.ndarray,
    ddof: int,
    alternative: Alternative,
    resamples: int,
    seed: int | None,
) -> Measurement:
    difference = float(first.mean() - second.mean())
    spread = float(np.concatenate([first, second]).std(ddof=ddof))
    # One value a side always gives the same effect size and p, whatever the values.
    if spread < _NEGLIGIBLE or len(first) + len(second) < 3:
        return Measurement(difference)
    if seed is None:
        return Measurement(difference, difference / spread)
    p = permutation_p(first, second, alternative=alternative, resamples=resamples, seed=seed)
    return Measurement(difference, difference / spread, p)


def _probability_of_first(a: np.ndarray, b: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Logistic regression as in LIBLINEAR: an L2 penalty with C = 1, the intercept included."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    a, b, x = (np.column_stack([rows, np.ones(len(rows))]) for rows in (a, b, x))
    signed = np.vstack([a, -b])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signed @ weights
        loss = weights @ weights / 2 - log_expit(margins).sum()
        return loss, weights - expit(-margins) @ signed

    start = np.zeros(signed.shape[1])
    fit = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-14)
    return expit(x @ fit.x)


MeasureFunction = Callable[[Vectors, Words, Words, Words, Words, int | None], Measurement]


def _for_table(measure: MeasureFunction) -> MeasureFunction:
    """Leave the groups' own labels out of the targets, as the bias table does."""

    def measure_without_labels(
        model: Vectors,
        first: Words,
        second: Words,
        targets: Words,
        contrast: Words,
        seed: int | None,
    ) -> Measurement:
        labels = {*first, *second}
        x, y = ([word for word in words if word not in labels] for words in (targets, contrast))
        return measure(model, first, second, x, y, seed)

    return measure_without_labels


# Each is called as f(model, first, second, targets, contrast, seed). A signed value is positive
# when the targets lean to the first group, so `rnd` is the negative of the published measure.
# `weat` is per word: the sum would move whenever a period's vocabulary lacks a word.
MEASURES: dict[str, MeasureFunction] = {
    "weat": _for_table(lambda m, a, b, x, y, seed: weat(m, a, b, x, y, per_word=True, seed=seed)),
    "sc_weat": _for_table(lambda m, a, b, x, _, seed: sc_weat(m, a, b, x, seed=seed)),
    "rnd": _for_table(lambda m, a, b, x, *_: Measurement(-relative_norm_distance(m, a, b, x))),
    "ect": _for_table(lambda m, a, b, x, *_: Measurement(ect(m, a, b, x))),
    "ripa": _for_table(lambda m, a, b, x, *_: Measurement(ripa(m, a, b, x))),
    "rnsb": _for_table(lambda m, a, b, x, *_: Measurement(rnsb(m, a, b, x))),
    "semaxis": _for_table(lambda m, a, b, x, *_: Measurement(semaxis(m, a, b, x))),
}
