"""The two papers' scores.

All follow from the cosines between words and labels, so many choices of labels (each left out in
turn, say) cost one matrix product.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, compress

import numpy as np
import pandas as pd

from pressdrift.formatting import format_list
from pressdrift.scores.lookup import counts_of, find, unit_rows
from pressdrift.vectors import Vectors

Labels = Sequence[str]


@lru_cache(maxsize=32)
def _membership(
    labels: tuple[str, ...], label_sets: tuple[tuple[str, ...], ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The places among the labels of those in the sets, and whether each (row) is in a set."""
    index = pd.Index(dict.fromkeys(chain.from_iterable(label_sets)), dtype=object)
    member = np.array([index.isin(chosen) for chosen in label_sets])
    places = pd.Index(labels, dtype=object).get_indexer(index)
    return places[places >= 0], member.reshape(len(label_sets), len(index)).T[places >= 0]


class Cosines:
    """Words against labels in one model. Scores have a row per word and a column per label set.

    Words and labels that the model lacks are left out. A set with no label left scores NaN.
    """

    def __init__(self, model: Vectors, words: Iterable[str], labels: Iterable[str]) -> None:
        distinct = words.unique() if isinstance(words, pd.Index) else dict.fromkeys(words)
        self._asked = tuple(dict.fromkeys(labels))
        found, of_labels = find(model, distinct), find(model, self._asked)
        self._has_label, self._label_rows = of_labels >= 0, (of_labels >= 0).cumsum() - 1
        if "is_rare" in model.expandos:
            found[np.append(model.expandos["is_rare"], True)[found]] = -1
        self.known = found >= 0
        """Whether each of the distinct words has a row."""
        self._distinct, rows = distinct, found[self.known]
        self.labels = [*compress(self._asked, self._has_label)]
        self.counts = counts_of(model, rows)
        # Scaling their few scores takes less than scaling the words' vectors.
        self._of_words = np.asarray(model.vectors)[rows].astype(float)
        self._lengths = np.sqrt(np.vecdot(self._of_words, self._of_words))[:, None]
        self._of_labels = unit_rows(model, of_labels[self._has_label])

    @cached_property
    def words(self) -> pd.Index:
        return pd.Index([*compress(self._distinct, self.known)], dtype=object, name="word")

    def _weighted(self, label_sets: Sequence[Labels]) -> tuple[np.ndarray, np.ndarray]:
        """The sets' labels (columns) and their weights. No other label moves a score's last bit."""
        places, member = _membership(self._asked, tuple(map(tuple, label_sets)))
        member = member[known := self._has_label[places]]
        labels = self._of_labels[self._label_rows[places[known]]]
        return labels.T, member / np.maximum(member.sum(axis=0), 1)

    def mac(self, label_sets: Sequence[Labels]) -> np.ndarray:
        """MAC(G, w): the mean cosine of w to G's labels (Ma, Peng and Zhu, equation 1)."""
        return self._means(*self._weighted(label_sets))

    def _means(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        is_few = len(weights) <= weights.shape[1]
        means = self._of_words @ labels @ weights if is_few else self._of_words @ (labels @ weights)
        means /= self._lengths
        means[:, ~weights.any(axis=0)] = np.nan
        return means

    def distance(self, label_sets: Sequence[Labels], kind: str = "euclidean") -> np.ndarray:
        """From w to c, the mean of the labels' unit vectors: |w - c|, or 1 - cos(w, c)."""
        labels, weights = self._weighted(label_sets)
        squared_length = ((labels @ weights) ** 2).sum(axis=0)
        macs = self._means(labels, weights)
        if kind == "cosine":
            return 1 - macs / np.sqrt(np.maximum(squared_length, 1e-300))
        return np.sqrt(np.maximum(1 + squared_length - 2 * macs, 0))

    def bias(
        self, first: Sequence[Labels], second: Sequence[Labels], kind: str = "euclidean"
    ) -> np.ndarray:
        """|w - c_second| - |w - c_first|: positive when w leans to the first group (Wevers)."""
        distances = self.distance([*first, *second], kind)
        return distances[:, len(first) :] - distances[:, : len(first)]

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
