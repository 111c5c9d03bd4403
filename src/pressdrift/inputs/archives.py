"""Reading the members of zip and tar archives in place. Nothing is ever extracted."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from pressdrift.errors import UserError
from pressdrift.inputs.files import is_hidden, suffix_of
from pressdrift.inputs.limits import MAX_RECORD
from pressdrift.inputs.streams import check_expansion, open_file, reading

ARCHIVES = ("zip", "tar")


def members(path: Path, leads: Callable[[str], bool]) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each file's name and bytes, which are valid until the next. A link has no bytes.

    A tar comes in its own order. A zip comes a folder at a time, `leads` picking what goes first.
    """
    with reading(str(path)):
        yield from (
            _zip_members(path, leads) if suffix_of(path.name) == "zip" else _tar_members(path)
        )


def _zip_members(
    path: Path, leads: Callable[[str], bool]
) -> Iterator[tuple[str, IO[bytes] | None]]:
    def order(member: zipfile.ZipInfo) -> str:
        folder, _, file = member.filename.replace("\\", "/").rpartition("/")
        return f"{folder}\0{not leads(file):d}{file}"

    with zipfile.ZipFile(path) as archive:
        for member in sorted(archive.infolist(), key=order):
            name = member.filename.replace("\\", "/")
            if name.endswith("/") or is_hidden(name):
                continue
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
