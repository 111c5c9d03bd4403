"""The ways to name a word list in the config."""

from typing import Any

Lexicon = Any
