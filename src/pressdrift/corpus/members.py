"""One listed file as a stream of what is read at a time: a file, or an issue's files together."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from pressdrift.config.corpus import CorpusEntry
from pressdrift.corpus import issues
from pressdrift.corpus.document import Member, Part, Tally
from pressdrift.corpus.listing import files_read_with
from pressdrift.errors import UserError
from pressdrift.inputs.archives import ARCHIVES, members, names_in
from pressdrift.inputs.files import name_within, suffix_of
from pressdrift.inputs.limits import MAX_RECORD
from pressdrift.inputs.streams import open_file, read_bytes, reading, unpacked

_LOOK_AHEAD = 200


class Issue(NamedTuple):
    """The files that describe the issues of one folder, and the others there."""

    heads: list[Part]
    parts: list[Part]


def members_of(entry: CorpusEntry, path: Path, tally: Tally) -> Iterator[Member | Issue]:
    name = name_within(entry.path, path)
    if suffix_of(path.name) in ARCHIVES:
        yield from _in_archive(path, name, entry.format, tally)
    elif issues.is_head(str(path.absolute()), entry.format):
        folder, files = name.removesuffix(path.name), [path, *files_read_with(entry, path)]
        head, *parts = (
            Part(f"{folder}{file.relative_to(path.parent)}", str(file), partial(_read_file, file))
            for file in files
        )
        yield Issue([head], parts)
    else:
        with open_file(path) as stream:
            yield Member(name, str(path), stream)


def _read_file(path: Path) -> bytes:
    with open_file(path) as stream:
        return read_bytes(stream, str(path))


def _read_spooled(spool: IO[bytes], start: int, size: int) -> bytes:
    spool.seek(start)
    return spool.read(size)


def _in_archive(path: Path, top: str, chosen: str | None, tally: Tally) -> Iterator[Member | Issue]:
    """An issue's files are set aside until the last has come, whatever their order."""
    # Listing a tar means unpacking it, which one with no XML is spared.
    names = names_in(path)
    first = [*islice(names, _LOOK_AHEAD)]
    is_listed = any(map(issues.is_xml, first))
    found = issues.arrange([*first, *names] if is_listed else (), chosen)
    del names
    awaited, waiting = Counter(found.issue_of.values()), dict[str, Issue]()
    with ExitStack() as stack:
        spool = stack.enter_context(tempfile.SpooledTemporaryFile(MAX_RECORD))
        for count, (name, stream) in enumerate(members(path)):
            where = f"{path}/{name}"
            if not is_listed and issues.is_xml(name):
                is_listed, found = True, issues.arrange(names_in(path), chosen)
                awaited.update(found.issue_of.values())
                for early in found.left_out.keys() & {*islice(names_in(path), count)}:
                    raise UserError(
                        f"{path}/{early}: XML further on repeats it; unpack the archive"
                    )
            if stream is None:
                tally.skip("a link in an archive")
            elif name in found.left_out:
                tally.skip(found.left_out[name])
            elif name not in found.issue_of:
                yield Member(f"{top}/{name}", where, unpacked(stream, name, where))
            else:
                with reading(where):
                    data = read_bytes(unpacked(stream, name, where), where)
                read = partial(_read_spooled, spool, spool.seek(0, 2), spool.write(data))
                issue = waiting.setdefault(found.issue_of[name], Issue([], []))
                is_head = issues.is_head(name, chosen)
                (issue.heads if is_head else issue.parts).append(Part(f"{top}/{name}", where, read))
            if (folder := found.issue_of.get(name)) is not None:
                awaited[folder] -= 1
                if not awaited[folder] and folder in waiting:
                    yield waiting.pop(folder)
                    if not waiting:
                        spool.truncate(0)
        yield from waiting.values()
