"""A study's lexicons, read and spelled as the models spell them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import nan
from pathlib import Path
from typing import Any

from pressdrift.config.study import Config, require_known
from pressdrift.errors import UserError
from pressdrift.lexicons import expand, lexicon_files, load_targets, load_traits, load_words
from pressdrift.tokens.rules import SplitRules, WordFilter, normaliser


@dataclass(frozen=True)
class WordLists:
    groups: dict[str, list[str]]
    comparisons: dict[str, tuple[str, str]] = field(default_factory=dict)
    targets: dict[str, list[str]] = field(default_factory=dict)
    traits: dict[str, float] = field(default_factory=dict)
    attributes: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, config: Config) -> WordLists:
        spell = normaliser(config)
        targets: dict[str, list[str]] = {}
        for name, lexicon in config.targets.items():
            for target, words in load_targets(name, lexicon, spell).items():
                if targets.setdefault(target, words) is not words:
                    raise UserError(f"targets.{name}: '{target}' is a target already; rename one")
        for name, measure in config.measures.items():
            for target in filter(None, (measure.target, measure.contrast)):
                try:
                    require_known(f"measures.{name}", "target", target, [*targets])
                except ValueError as error:
                    raise UserError(str(error)) from None
        return cls(
            {name: load_words(lexicon, spell) for name, lexicon in config.groups.items()},
            dict(config.comparisons),
            targets,
            {} if config.traits is None else load_traits(config.traits, spell),
            {name: load_words(lexicon, spell) for name, lexicon in config.attributes or ()},
        )

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> WordLists:
        """JSON has neither tuples nor NaN."""
        comparisons = {name: (a, b) for name, (a, b) in stored["comparisons"].items()}
        traits = {word: nan if v is None else v for word, v in stored["traits"].items()}
        return cls(stored["groups"], comparisons, stored["targets"], traits, stored["attributes"])

    @property
    def labels(self) -> list[str]:
        return list(chain.from_iterable(self.groups.values()))

    @property
    def target_words(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.targets.values())))

    def compared(self, comparison: str) -> dict[str, Sequence[str]]:
        """The comparison's two groups with their labels, the first one first."""
        return {name: self.groups[name] for name in self.comparisons[comparison]}

    def rivals(self) -> list[tuple[str, str | None, str | None]]:
        """(group, comparison, other group) for each group; None where it is compared to none."""
        rows: list[tuple[str, str | None, str | None]] = []
        for group in self.groups:
            own = [
                (group, name, pair[1 - pair.index(group)])
                for name, pair in self.comparisons.items()
                if group in pair
            ]
            rows += own or [(group, None, None)]
        return rows

    def expanded(self, vocabulary: Sequence[str]) -> WordLists:
        """The lists with each wildcard replaced by the words of a sorted vocabulary."""

        def each(lists: dict[str, list[str]]) -> dict[str, list[str]]:
            return {name: expand(words, vocabulary) for name, words in lists.items()}

        # Longer entries come later, so that a word's own rating wins over its stem's.
        entries = sorted(self.traits, key=lambda entry: (not entry.endswith("*"), len(entry)))
        traits = {w: self.traits[entry] for entry in entries for w in expand([entry], vocabulary)}
        return WordLists(
            each(self.groups),
            self.comparisons,
            each(self.targets),
            dict(sorted(traits.items())),
            each(self.attributes),
        )


def lexicon_paths(config: Config) -> list[Path]:
    lexicons = [*config.groups.values(), *config.targets.values(), config.traits or []]
    lexicons += [config.preprocess.keep or []]
    lexicons += [lexicon for _, lexicon in config.attributes or ()]
    return list(dict.fromkeys(path for lexicon in lexicons for path in lexicon_files(lexicon)))


def check_labels(config: Config, lists: WordLists) -> None:
    """Refuse a group label that can never be trained, before any time is spent on training."""
    if not config.corpus:
        return
    word_filter, rules = WordFilter.of(config), SplitRules.of(config)
    for group, labels in lists.groups.items():
        for label in (label for label in labels if not label.endswith("*")):
            remedy = "add it to preprocess.keep or take it out of the group"
            if key := word_filter.dropped_by(label):
                raise UserError(
                    f"groups.{group}: preprocess.{key} drops the label '{label}'; {remedy}"
                )
            if not rules.can_be_one_word(label):
                raise UserError(
                    f"groups.{group}: text is split at non-letters, so the label '{label}' "
                    f"never occurs; {remedy}"
                )
