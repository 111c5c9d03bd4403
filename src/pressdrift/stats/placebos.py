"""Placebo lists: other words with a list's size, frequencies and coherence."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import bounds_of, in_blocks, mean_of_finite, ratio
from pressdrift.files import fingerprint
from pressdrift.kept import Arrays, keep, key_of, read_kept
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import Cosines, without
from pressdrift.scores.lookup import find, locate
from pressdrift.training.catalogue import BASE, COARSE, FINE, Catalogue
from pressdrift.vectors import Vectors

PLACEBOS, _CANDIDATES, _PILOTS, _LISTS_AT_ONCE = 400, 600, 32, 8
# Most lists have a level beyond noise, so the placebos alone decide there. Matching is never
# exact, and this margin keeps the share of unrelated lists that pass under one in twenty.
LEVEL_MARGIN = 1.1
_MOST_FREQUENT, _OTHERS, _MOST_MODELS = 8000, 8000, 6
_MOST_COMMON, _FEWEST_USES = 50_000, 20
# How much chance has a say in the choice of a list's words, beside their cosine to its seed.
_LOOSENESS = np.r_[0, np.geomspace(0.01, 3, 31)].astype(np.float32)


class Placebos(NamedTuple):
    members: sparse.csr_array
    """A row per list, with a 1 for each of its words in the pool."""
    stretch: np.ndarray
    """How much further each list would stray if it were as coherent as the real one, and new."""

    def adjust(self, effects: np.ndarray, margin: float = 1) -> np.ndarray:
        """The lists' effects (rows), with their distances from the mean stretched."""
        mean = mean_of_finite(effects)
        return mean + (effects - mean) * self.stretch[:, None] * margin

    def paired(self, other: Placebos) -> tuple[Placebos, Placebos]:
        """As many of each. The others are reversed, since both are drawn around the same seeds."""
        number = min(len(self.stretch), len(other.stretch))
        stretch = np.sqrt((self.stretch[:number] ** 2 + other.stretch[:number][::-1] ** 2) / 2)
        return Placebos(self.members[:number], stretch), Placebos(
            other.members[:number][::-1], stretch
        )


NO_PLACEBOS = Placebos(sparse.csr_array((0, 1)), np.empty(0))


def group_macs(members: sparse.csr_array, labels: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each word's (row's) MAC with each placebo group. Both are unit vectors.

    Single precision is twice as fast, and enough to rank a real group among these.
    """
    centres = members @ labels.astype(np.float32, copy=False)
    return words.astype(np.float32, copy=False) @ ratio(centres, members.sum(axis=1)[:, None]).T


def undated_models(models: Catalogue) -> list[Vectors]:
    """The base of the shared vectors, or else a few models from across the study."""
    entries = [entry for entry in models.entries if entry.variant == BASE]
    entries = entries or sorted(
        models.select(COARSE) or models.select(FINE), key=lambda e: e.first_day
    )
    chosen = np.unique(np.linspace(0, len(entries) - 1, _MOST_MODELS).round().astype(int))
    return [models.load(entries[position]) for position in chosen]


def undated_scores(
    models: Catalogue,
    parts: Sequence[pd.Index],
    labels: Sequence[str],
    score: Callable[[Cosines], np.ndarray],
) -> list[np.ndarray]:
    """Each part's scores by models that know no dates, less those of the first's average word."""
    layers, bounds = [], bounds_of(np.array([*map(len, parts)]))
    for model in undated_models(models):
        blocks = (Cosines(model, block, labels) for part in parts for block in in_blocks(part))
        known, scores = zip(*((block.known, score(block)) for block in blocks), strict=True)
        # A row for each score, so that its mean does not depend on which others there are.
        layers.append(np.full((scores[0].shape[1], bounds[-1]), np.nan))
        layers[-1][:, np.concatenate(known)] = np.concatenate(scores).T
        layers[-1] -= mean_of_finite(layers[-1][:, : bounds[1]], axis=1)[:, None]
    return np.split(np.nan_to_num(mean_of_finite(np.array(layers))).T, bounds[1:-1])


class PlaceboPool:
    """The words that placebos are drawn from: the frequent ones, and the rest evenly by rank."""

    def __init__(self, models: Catalogue, vocabulary: pd.DataFrame, seed: int) -> None:
        self._models, counts = undated_models(models), vocabulary.set_index("word")["count"]
        self.counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
        rest = self.counts.index[_MOST_FREQUENT:]
        words = (
            self.counts.index[:_MOST_FREQUENT].append(rest[:: len(rest) // _OTHERS + 1]).tolist()
        )
        self._common = self.counts.index[self.counts >= _FEWEST_USES][:_MOST_COMMON].tolist()
        phrases = pd.Series(models.count_phrases(models.entries[0].language), dtype=float)
        self.counts = pd.concat([self.counts, phrases[phrases > 0]])
        path = models.work and models.work / "placebos" / fingerprint(models.entries[0].language)
        # The models may have lost words as they were loaded, or have been trained anew by gensim.
        samples = (part for m in self._models for part in (find(m, words), m.vectors[:100]))
        key = key_of([e.key for e in models.entries], words, seed, *samples) if path else ""
        if not (made := path and read_kept(path, key)):
            made = self._around_seeds(words, seed)
            if path:
                keep(path, key, **made)
        self._space, self._cosines, self._chance = made["space"], made["cosines"], made["chance"]
        self.words, self._centre = pd.Index(words, dtype=object)[made["known"]], made["centre"]
        self._octaves = np.floor(np.log2(self.counts[self.words].to_numpy()))

    @classmethod
    def of(cls, models: Catalogue, vocabulary: pd.DataFrame, seed: int) -> PlaceboPool:
        phrases = dict(models.count_phrases(models.entries[0].language))
        return models.remember("pool", phrases, lambda: cls(models, vocabulary, seed))

    def followed_by(self, words: Iterable[str], *, common: bool) -> pd.Index:
        """The pool's words, maybe all others that are not rare, and then these."""
        others = self._common if common else ()
        return pd.Index(dict.fromkeys([*self.words.tolist(), *others, *words]), dtype=object)

    def _locate(
        self, words: Sequence[str], centre: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Unit vectors whose cosines are the mean of the models' own, after centring.

        Also gives the centre, which by default is the words' mean in each model.
        """
        bounds = bounds_of(np.array([model.vectors.shape[1] for model in self._models]))
        space, means = np.zeros((len(words), bounds[-1]), np.float32), np.empty(bounds[-1])
        for model, columns in zip(self._models, starmap(slice, pairwise(bounds)), strict=True):
            known, units = locate(model, words)
            means[columns] = (
                units.sum(0) / max(len(units), 1) if centre is None else centre[columns]
            )
            units -= means[columns]
            space[known, columns] = units
        space /= np.maximum(np.sqrt(np.vecdot(space, space)), 1e-9)[:, None]
        return space, means

    def _around_seeds(self, words: Sequence[str], seed: int) -> Arrays:
        """Among them, for each candidate list (row), the words' cosines to its seed, and luck."""
        (space, centre), rng = self._locate(words), np.random.default_rng(seed)
        space = space[known := space.any(axis=1)]
        seeds = rng.integers(max(len(space), 1), size=_CANDIDATES if len(space) else 0)
        cosines = space[seeds] @ space.T
        chance = rng.gumbel(size=cosines.shape).astype(np.float32)
        return {
            "space": space,
            "centre": centre,
            "known": known,
            "cosines": cosines,
            "chance": chance,
        }

    def _bands(self, words: list[str], usable: np.ndarray) -> list[tuple[np.ndarray, int]]:
        """Bands of frequency, as (the pool's words, how many of the list's). Each has a choice."""
        octaves = np.floor(np.log2(self.counts[words].to_numpy()))
        edges = [np.inf]
        for low in np.unique(np.r_[octaves, self._octaves])[::-1]:
            needed = ((octaves >= low) & (octaves < edges[-1])).sum()
            offered = (usable & (self._octaves >= low) & (self._octaves < edges[-1])).sum()
            left = (usable & (self._octaves < low)).sum()
            if offered >= 4 * needed + 20 * (needed > 0) and left >= 4 * (octaves < low).sum() + 20:
                edges.append(low)
        bands = []
        for high, low in pairwise([*edges, -np.inf]):
            rows = np.flatnonzero(usable & (self._octaves >= low) & (self._octaves < high))
            # With too few words the lists are shorter, which makes them harder to beat.
            if needed := min(int(((octaves >= low) & (octaves < high)).sum()), len(rows) // 2):
                bands.append((rows, needed))
        return bands

    def _choose(
        self, bands: list[tuple[np.ndarray, int]], number: int, looseness: float
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """Lists around the first seeds, and the length of each one's mean vector."""
        chosen = np.empty((number, sum(needed for _, needed in bands)), np.intp)
        for lists in in_blocks(np.arange(number), _LISTS_AT_ONCE):
            scores = self._chance[lists] * looseness
            scores += self._cosines[lists]
            parts = [
                rows[np.argpartition(scores.take(rows, 1), -needed, axis=1)[:, -needed:]]
                for rows, needed in bands
            ]
            chosen[lists] = np.sort(np.hstack(parts), axis=1)
        starts = np.arange(number + 1) * chosen.shape[1]
        members = sparse.csr_array(
            (np.ones(chosen.size, np.float32), chosen.ravel(), starts), (number, len(self.words))
        )
        return members, np.linalg.norm(members @ self._space, axis=1) / chosen.shape[1]

    def for_targets(self, lists: WordLists, comparison: str) -> dict[str, Placebos]:
        """Other comparisons' labels are ordinary words here, so their edits change nothing."""
        labels = lists.labels_in(comparison)
        return {
            name: self.draw(without(words, labels) or words, labels)
            for name, words in lists.targets.items()
        }

    def for_group(self, lists: WordLists, group: str, scored_on: Iterable[str]) -> Placebos:
        return self.draw(lists.groups[group], [*lists.labels_around(group), *scored_on])

    def draw(self, words: Iterable[str], excluded: Collection[str]) -> Placebos:
        """Lists like `words`, with none of them and none of `excluded`. There may be none."""
        words = [word for word in words if word in self.counts.index]
        usable = ~self.words.isin([*words, *excluded])
        bands, (located, _) = self._bands(words, usable), self._locate(words, self._centre)
        if not bands or usable.sum() < 20:
            return Placebos(sparse.csr_array((0, len(self.words))), np.empty(0))
        coherence = np.linalg.norm(located.sum(axis=0)) / max(int(located.any(axis=1).sum()), 1)
        # The loosest lists that are as coherent as the real one.
        low, high = 0, len(_LOOSENESS)
        while high - low > 1:
            middle = (low + high) // 2
            enough = self._choose(bands, _PILOTS, _LOOSENESS[middle])[1].mean() >= coherence - 1e-5
            low, high = (middle, high) if enough else (low, middle)
        members, lengths = self._choose(bands, _CANDIDATES, _LOOSENESS[low])
        nearest = np.sort(
            np.argsort(np.abs(lengths - coherence).round(5), kind="stable")[:PLACEBOS]
        )
        # Lists from a small pool overlap, and so differ less than the real one does from them all.
        overlap = sum(needed**2 / len(rows) for rows, needed in bands) / sum(n for _, n in bands)
        stretch = np.maximum(coherence / np.maximum(lengths[nearest], 1e-6), 1)
        return Placebos(members[nearest], stretch * np.sqrt((1 + overlap) / (1 - overlap)))
