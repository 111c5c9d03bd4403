"""Shared, or à la carte, vectors (Khodak et al. 2018; Rodriguez, Spirling and Stewart 2023).

One base model is trained on the study's text. A word's vector in any part of that text is a fixed
matrix times the mean of its contexts there, so all periods and sources lie in one space.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pressdrift.tokens.quality import sample
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms
from pressdrift.training.cost import MOST_BASE_TOKENS
from pressdrift.training.feed import vocabulary_of
from pressdrift.vectors import Vectors

if TYPE_CHECKING:
    from pressdrift.training.fast.contexts import Contexts

THIN_USES = 20
_BLOCK = 4096


def base_documents(documents: pd.DataFrame) -> pd.DataFrame:
    """A bounded sample, which knows nothing of dates."""
    return sample(documents, MOST_BASE_TOKENS, "tokens")


@dataclass(frozen=True)
class SharedSpace:
    store: TokenStore
    base: Vectors
    """Its `transform` multiplies a mean context from the left."""
    window: int = 5

    @cached_property
    def _context_of(self) -> np.ndarray:
        from pressdrift.training.fast.contexts import DROPPED

        rows = self.store.positions_in(self.base.index_to_key)
        rows[~self.store.trained] = DROPPED
        return rows

    @cached_property
    def _contexts(self) -> Contexts:
        """The transform is linear, so it can come before the averaging."""
        from pressdrift.training.fast.contexts import Contexts

        vectors = np.array(self.base.vectors, np.float32, order="C")
        if self.base.transform is not None:
            for block in np.split(vectors, range(_BLOCK, len(vectors), _BLOCK)):
                block[:] = block @ self.base.transform.T
        return Contexts(vectors, self.window)

    def sums(self, documents: pd.DataFrame, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
        """Each term's vector times its uses, and those uses. Dropped words hold no place."""
        from pressdrift.tokens.scanning import look_up
        from pressdrift.training.fast.contexts import DROPPED, without_dropped

        uses = np.zeros(len(terms.is_phrase))
        sums = np.zeros((len(uses), self.base.vectors.shape[1]), np.float32)
        for ids, bounds, weights in self.store.sentences(documents.sort_values("digest")):
            found, text = terms.find(ids, bounds), (look_up(self._context_of, ids), bounds, weights)
            if text[0].min(initial=0) == DROPPED:
                found, text = without_dropped(found, text, terms.is_phrase)
            self._contexts.add(found, text, sums, uses)
        return sums, uses

    def means(self, documents: pd.DataFrame, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
        """Each term's vector, and its uses."""
        sums, uses = self.sums(documents, terms)
        sums /= np.maximum(uses, 1)[:, None]
        return sums, uses

    def embed(self, documents: pd.DataFrame, min_count: int, *, centre: bool = False) -> Vectors:
        """The documents' vectors. `centre` takes away what all of them have in common."""
        ids, words, counts = vocabulary_of(self.store, documents, min_count)
        vectors, uses = self.means(documents, Terms.of_ids(self.store, ids))
        if centre and uses.any():
            known = (uses > 0)[:, None]
            np.subtract(vectors, vectors.mean(0, float, where=known), vectors, where=known)
        return Vectors(words, vectors, {"count": counts})


def with_transform(
    store: TokenStore, base: Vectors, documents: pd.DataFrame, cores: int = 1
) -> Vectors:
    """Regress each word's vector on the mean of its contexts, weighted by log count.

    The matrix will meet the noisy contexts of thin periods. So it is fitted as if no word had more
    than `THIN_USES`, without which it magnifies that noise until it hides a change.
    """
    space = SharedSpace(store, base)
    contexts, uses = np.empty(base.vectors.shape, np.float32), np.empty(len(base))

    def add_up(rows: slice) -> None:
        contexts[rows], uses[rows] = space.means(documents, Terms(store, base.index_to_key[rows]))

    with ThreadPoolExecutor(cores) as pool:
        [*pool.map(add_up, (slice(first, None, cores) for first in range(cores)))]
    weighted = contexts.T * np.log1p(uses)
    added_noise = np.log1p(uses) @ np.maximum(1 / THIN_USES - 1 / np.maximum(uses, 1), 0)
    of_one_use = np.cov(base.vectors.T, aweights=uses + 1, ddof=0) / (2 * SharedSpace.window)
    gram = weighted @ contexts + added_noise * of_one_use
    # A trace of ridge settles a vocabulary with fewer words than dimensions.
    gram += (1e-6 * gram.trace() / len(gram) + 1e-30) * np.eye(len(gram))
    return replace(base, transform=np.linalg.solve(gram, weighted @ base.vectors).T)
