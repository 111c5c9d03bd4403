"""Reading the members of zip and tar archives in place. Nothing is ever extracted."""

import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from pressdrift.errors import UserError
from pressdrift.inputs.files import is_hidden, suffix_of
from pressdrift.inputs.limits import MAX_RECORD
from pressdrift.inputs.streams import check_expansion, open_file, reading

ARCHIVES = ("zip", "tar")


def members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each file's name and bytes, which are valid until the next. A link has no bytes.

    A tar comes in its own order, and a zip a folder at a time.
    """
    with reading(str(path)):
        yield from _zip_members(path) if suffix_of(path.name) == "zip" else _tar_members(path)


def names_in(path: Path) -> Iterator[str]:
    """The names that `members` gives."""
    if suffix_of(path.name) != "zip":
        yield from (name for name, _ in members(path))
        return
    with reading(str(path)), zipfile.ZipFile(path) as archive:
        yield from (name for name, _ in _in_order(archive))


def _in_order(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    named = ((member.filename.replace("\\", "/"), member) for member in archive.infolist())
    files = (item for item in named if not item[0].endswith("/") and not is_hidden(item[0]))
    return sorted(files, key=lambda item: "\0".join(item[0].rpartition("/")[::2]))


def _zip_members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    with zipfile.ZipFile(path) as archive:
        for name, member in _in_order(archive):
            if member.external_attr >> 28 == 0o12:
                yield name, None
                continue
            check_expansion(member.file_size, member.compress_size, f"{path}/{name}")
            try:
                stream = archive.open(member)
            except RuntimeError:
                raise UserError(
                    f"{path}/{name}: encrypted, or packed by an unsupported method; "
                    "unpack the archive and point `path` at the result"
                ) from None
            with stream:
                yield name, stream


def _tar_members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    with open_file(path) as stream:
        source = _Forward(stream)
        with tarfile.open(fileobj=source, mode="r:") as archive:  # type: ignore[call-overload]
            while member := archive.next():
                archive.members.clear()  # tarfile would keep every header
                name = member.name.removeprefix("./")
                if not member.isdir() and not is_hidden(name):
                    if member.issparse():
                        check_expansion(member.size, path.stat().st_size, f"{path}/{name}")
                    yield name, archive.extractfile(member) if member.isfile() else None
            # tarfile takes a damaged or missing header for the end of the archive.
            if source.tell() - archive.offset != tarfile.BLOCKSIZE:
                raise EOFError("the archive has no end marker")
        while padding := stream.read(2**16):
            if padding.strip(b"\0"):
                raise EOFError("data follows the last readable member")


class _Forward:
    """Lets tarfile seek in a decompressed stream, which is quicker than its streaming mode."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._position = 0

    def read(self, size: int) -> bytes:
        if size > 2 * MAX_RECORD:
            raise tarfile.ReadError("a header of impossible size")
        data = self._stream.read(size)
        self._position += len(data)
        return data

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("a member of negative size")
        while self._position < position and self.read(min(position - self._position, 2**20)):
            pass

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return False
