"""Raw archives in, dated documents out, with an account of every record that is left out."""

from pressdrift.corpus.document import Document, Tally
from pressdrift.corpus.listing import files_read_with, list_files
from pressdrift.corpus.reader import read_documents

__all__ = ["Document", "Tally", "files_read_with", "list_files", "read_documents"]
