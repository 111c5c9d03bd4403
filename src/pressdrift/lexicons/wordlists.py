"""A study's lexicons, read and spelled as the models spell them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import nan
from pathlib import Path
from typing import Any

from pressdrift.config.study import Config, require_known
from pressdrift.errors import UserError
from pressdrift.lexicons import expand, lexicon_files, load_targets, load_traits, load_words
from pressdrift.lexicons.variants import load_variants
from pressdrift.parsing.spelling import normalise


def normaliser(config: Config, variants: Mapping[str, str] | None = None) -> Callable[[str], str]:
    """Spells a word as the models do, with these `variants` or else the config's."""
    words = variants_of(config) if variants is None else variants

    def spell(typed: str) -> str:
        word = normalise(typed, config.preprocess.simplify)
        return words.get(word, word)

    return spell


def variants_of(config: Config) -> dict[str, str]:
    return load_variants(config.preprocess.variants, normaliser(config, {}))


def kept_words(config: Config) -> list[str]:
    return load_words(config.preprocess.keep or [], normaliser(config))


@dataclass(frozen=True)
class WordLists:
    groups: dict[str, list[str]]
    comparisons: dict[str, tuple[str, str]] = field(default_factory=dict)
    targets: dict[str, list[str]] = field(default_factory=dict)
    traits: dict[str, float] = field(default_factory=dict)
    attributes: dict[str, list[str]] = field(default_factory=dict)
    languages: dict[str, WordLists] = field(default_factory=dict)
    """In a study of several, the lists of each. Those above are then the first that exist."""

    @classmethod
    def load(cls, config: Config) -> WordLists:
        each = {language: cls._load(config.for_language(language)) for language in config.languages}
        targets = [*dict.fromkeys(name for lists in each.values() for name in lists.targets)]
        for name, lexicon in config.targets.items():
            if not any((part.language or config.language) in each for part in lexicon):
                raise UserError(
                    f"targets.{name}: no source is in its language; give it {min(each)}"
                )
        for name, measure in config.measures.items():
            for target in filter(None, (measure.target, measure.contrast)):
                try:
                    require_known(f"measures.{name}", "target", target, [*targets])
                except ValueError as error:
                    raise UserError(str(error)) from None
        each = {
            language: replace(
                lists, targets={name: lists.targets.get(name, []) for name in targets}
            )
            for language, lists in each.items()
        }
        return replace(
            next(iter(each.values())),
            traits=next((lists.traits for lists in each.values() if lists.traits), {}),
            attributes=next((lists.attributes for lists in each.values() if lists.attributes), {}),
            languages=each if len(each) > 1 else {},
        )

    @classmethod
    def _load(cls, config: Config) -> WordLists:
        spell = normaliser(config)
        targets: dict[str, list[str]] = {}
        for name, lexicon in config.targets.items():
            for target, words in load_targets(name, lexicon, spell).items():
                if targets.setdefault(target, words) is not words:
                    raise UserError(f"targets.{name}: '{target}' is a target already; rename one")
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
        each = {name: cls.from_json(lists) for name, lists in stored.get("languages", {}).items()}
        return cls(
            stored["groups"], comparisons, stored["targets"], traits, stored["attributes"], each
        )

    def only(self, *sections: str) -> WordLists:
        """The groups and the named sections: what one rule depends on."""
        each = {language: lists.only(*sections) for language, lists in self.languages.items()}
        return WordLists(self.groups, languages=each, **{s: getattr(self, s) for s in sections})

    def of_language(self, language: str | None) -> WordLists:
        return self.languages.get(language or "", self)

    @property
    def named(self) -> dict[str, list[str]]:
        """Each list under its key in the config."""
        sections = {"groups": self.groups, "targets": self.targets, "attributes": self.attributes}
        named = {f"{key}.{name}": part[name] for key, part in sections.items() for name in part}
        return named | ({"traits": list(self.traits)} if self.traits else {})

    @property
    def words(self) -> list[str]:
        """Those of all lists, in all languages."""
        each = self.languages.values() or [self]
        return list(dict.fromkeys(w for of in each for words in of.named.values() for w in words))

    @property
    def labels(self) -> list[str]:
        return list(chain.from_iterable(self.groups.values()))

    @property
    def target_words(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.targets.values())))

    def compared(self, comparison: str) -> dict[str, Sequence[str]]:
        """The comparison's two groups with their labels, the first one first."""
        return {name: self.groups[name] for name in self.comparisons[comparison]}

    def labels_in(self, comparison: str) -> list[str]:
        return list(chain.from_iterable(self.compared(comparison).values()))

    def labels_around(self, group: str) -> list[str]:
        """Its own, and those of the groups that it is compared with."""
        rivals = (other for name, _, other in self.rivals() if name == group and other)
        return [label for name in (group, *rivals) for label in self.groups[name]]

    def of_groups(self, names: Collection[str]) -> WordLists:
        """With only these groups, and the comparisons among them."""
        return replace(
            self,
            groups={name: labels for name, labels in self.groups.items() if name in names},
            comparisons={c: pair for c, pair in self.comparisons.items() if {*pair} <= {*names}},
        )

    def parts(self) -> list[WordLists]:
        """Each set of groups that comparisons link. No part's findings depend on another's."""
        linked = {name: frozenset([name]) for name in self.groups}
        for first, second in self.comparisons.values():
            both = linked[first] | linked[second]
            linked |= dict.fromkeys(both, both)
        in_order = (linked[name] for name in chain(*self.comparisons.values(), self.groups))
        return [*map(self.of_groups, dict.fromkeys(in_order))]

    def rivals(self) -> list[tuple[str, str | None, str | None]]:
        """(group, comparison, other group) for each group; None where it is compared to none."""
        rows: list[tuple[str, str | None, str | None]] = []
        for group in self.groups:
            pairs = [
                (group, name, pair[1 - pair.index(group)])
                for name, pair in self.comparisons.items()
                if group in pair
            ]
            rows += pairs or [(group, None, None)]
        return rows

    def expanded(self, read_vocabulary: Callable[[], Any]) -> WordLists:
        """The lists with each wildcard replaced by words of the vocabulary.

        That is a table with the column `word`, and `language` if there are several.
        """
        if self.languages:
            table = read_vocabulary()
            parts = {name: table[table["language"] == name] for name in self.languages}
            by_language = {
                name: lists.expanded(parts[name].copy) for name, lists in self.languages.items()
            }
            return replace(self, languages=by_language)
        wild = any(word.endswith("*") for words in self.named.values() for word in words)
        vocabulary = sorted(read_vocabulary()["word"]) if wild else []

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
