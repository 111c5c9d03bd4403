"""Word lists, tables and LIWC dictionaries, read as their publishers give them."""

from pressdrift.lexicons.load import (
    lexicon_files,
    load_targets,
    load_traits,
    load_words,
    read_word_list,
)
from pressdrift.lexicons.series import load_series
from pressdrift.lexicons.wildcards import expand

__all__ = [
    "expand",
    "lexicon_files",
    "load_series",
    "load_targets",
    "load_traits",
    "load_words",
    "read_word_list",
]
