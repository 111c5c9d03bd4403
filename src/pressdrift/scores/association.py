"""The two papers' scores.

All follow from the cosines between words and labels, so many choices of labels (each left out in
turn, say) cost one matrix product.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from pressdrift.formatting import format_list
from pressdrift.scores.lookup import counts_of, rows_of, unit_rows
from pressdrift.vectors import Vectors

Labels = Sequence[str]


@lru_cache(maxsize=16)
def _label_weights(labels: tuple[str, ...], label_sets: tuple[tuple[str, ...], ...]) -> np.ndarray:
    index = pd.Index(labels, dtype=object)
    member = np.array([index.isin(chosen) for chosen in label_sets], float)
    member = member.reshape(len(label_sets), len(labels)).T
    return member / np.maximum(member.sum(axis=0), 1)


class Cosines:
    """Words against labels in one model. Scores have a row per word and a column per label set.

    Words and labels that the model lacks are left out. A set with no label left scores NaN.
    """

    def __init__(self, model: Vectors, words: Iterable[str], labels: Iterable[str]) -> None:
        rows, of_labels = (rows_of(model, dict.fromkeys(w)) for w in (words, labels))
        spelt, self.labels = (
            [model.index_to_key[i] for i in r.tolist()] for r in (rows, of_labels)
        )
        self.words = pd.Index(np.array(spelt, object), dtype=object, name="word")
        self.counts = counts_of(model, rows)
        self._of_words, self._of_labels = unit_rows(model, rows), unit_rows(model, of_labels)

    @cached_property
    def matrix(self) -> np.ndarray:
        return self._of_words @ self._of_labels.T

    def _weights(self, label_sets: Sequence[Labels]) -> np.ndarray:
        return _label_weights(tuple(self.labels), tuple(map(tuple, label_sets)))

    def mac(self, label_sets: Sequence[Labels]) -> np.ndarray:
        """MAC(G, w): the mean cosine of w to G's labels (Ma, Peng and Zhu, equation 1)."""
        weights = self._weights(label_sets)
        is_few = len(self.labels) <= 2 * len(label_sets)
        means = self.matrix @ weights if is_few else self._of_words @ (self._of_labels.T @ weights)
        return np.where(weights.any(axis=0), means, np.nan)

    def distance(self, label_sets: Sequence[Labels], kind: str = "euclidean") -> np.ndarray:
        """From w to c, the mean of the labels' unit vectors: |w - c|, or 1 - cos(w, c)."""
        squared_length = ((self._of_labels.T @ self._weights(label_sets)) ** 2).sum(axis=0)
        if kind == "cosine":
            return 1 - self.mac(label_sets) / np.sqrt(np.maximum(squared_length, 1e-300))
        return np.sqrt(np.maximum(1 - 2 * self.mac(label_sets) + squared_length, 0))

    def bias(
        self, first: Sequence[Labels], second: Sequence[Labels], kind: str = "euclidean"
    ) -> np.ndarray:
        """|w - c_second| - |w - c_first|: positive when w leans to the first group (Wevers)."""
        return self.distance(second, kind) - self.distance(first, kind)

    def missing(self, groups: Mapping[str, Sequence[str]]) -> str | None:
        """A note that names the groups' labels that the model lacks."""
        in_vocabulary, notes = set(self.labels), []
        for name, labels in groups.items():
            absent = [label for label in labels if label not in in_vocabulary]
            if len(absent) == len(labels):
                notes.append(f"no label of {name} is in the model")
            elif absent:
                notes.append(f"{name} lacks {format_list(absent)}")
        return "; ".join(notes) or None


def bias(
    model: Vectors,
    words: Iterable[str],
    first: Sequence[str],
    second: Sequence[str],
    distance: str = "euclidean",
) -> pd.Series:
    """Wevers's bias of each word, positive toward `first`. Labels are left out of the words."""
    labels = [*first, *second]
    cosines = Cosines(model, without(words, labels), labels)
    return pd.Series(cosines.bias([first], [second], distance)[:, 0], cosines.words, name="bias")


def mac(model: Vectors, words: Iterable[str], labels: Sequence[str]) -> pd.Series:
    """The mean cosine of each word to the labels (Ma, Peng and Zhu, equation 1)."""
    cosines = Cosines(model, words, labels)
    return pd.Series(cosines.mac([labels])[:, 0], cosines.words, name="mac")


def label_weat(
    model: Vectors, labels: Iterable[str], pleasant: Sequence[str], unpleasant: Sequence[str]
) -> pd.Series:
    """Each label's MAC to pleasant minus unpleasant words (Ma, Peng and Zhu, equation 4)."""
    labels = list(labels)
    return (mac(model, labels, pleasant) - mac(model, labels, unpleasant)).rename("weat")


def without(words: Iterable[str], labels: Iterable[str]) -> list[str]:
    excluded = set(labels)
    return [word for word in words if word not in excluded]
