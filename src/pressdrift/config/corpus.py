"""The `corpus` entries of the config."""

from pressdrift.config.base import Section


class CorpusEntry(Section):
    """Dated text in one format."""

    path: str
    """A file, folder, glob or archive."""
    source: str | None = None
    """The newspaper's name. Entries with the same source are pooled."""
