"""Finding the files that a config's `path` names."""

import glob
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from pathlib import Path, PurePath

from pressdrift.errors import UserError

COMPRESSIONS = ("gz", "bz2", "xz", "zst", "zstd", "tgz", "tbz2", "txz")
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|~\$|__MACOSX(/|$)|Thumbs\.db$|desktop\.ini$)")


def is_hidden(name: str) -> bool:
    """Whether a name or a path inside an archive is an operating system's clutter."""
    return _HIDDEN.search(name) is not None


def suffix_of(name: str) -> str:
    """The suffix under any compression: `jsonl` for `1963.JSONL.gz`, none for `1955.04.03`."""
    endings = name.rpartition("/")[2].lower().split(".")[1:]
    if endings and endings[-1] in COMPRESSIONS and endings.pop().startswith("t"):
        return "tar"
    return endings[-1] if endings and endings[-1][:1].isalpha() else ""


def find_files(pattern: str) -> list[str]:
    """The files in a folder, those that a glob matches, or the one file named; sorted."""
    start = Path(pattern).expanduser()
    matches = [str(start)] if start.exists() else glob.glob(str(start), recursive=True)  # noqa: PTH207
    found: set[str] = set()
    for match in matches:
        if os.path.isdir(match):  # noqa: PTH112
            found.update(_walk(match, ()))
        else:
            found.add(match)
    files = sorted(file for file in found if "__MACOSX/" not in file and "/~$" not in file)
    if not files:
        raise UserError(f"{pattern}: no file is there, starting from {Path.cwd()}; correct `path`")
    return files


def _walk(folder: str, above: tuple[str, ...]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:
        return
    try:
        with os.scandir(folder) as entries:
            children = [(e.path, e.is_dir()) for e in entries if not is_hidden(e.name)]
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}; make it readable or change `path`") from None
    for child, is_folder in children:
        if is_folder:
            yield from _walk(child, (*above, real))
        else:
            yield child


def name_within(pattern: str, file: Path) -> str:
    """A file's path from the last fixed name in `pattern` on, so no higher folder has a say."""
    try:
        return "/".join(file.absolute().relative_to(_parent_of(pattern, Path.cwd())).parts)
    except ValueError:
        return file.name


@lru_cache(maxsize=64)
def _parent_of(pattern: str, working_directory: Path) -> Path:
    start = Path(pattern).expanduser()
    if not start.exists():
        start = Path(*takewhile(lambda part: not re.search(r"[*?[]", part), start.parts))
    return working_directory / PurePath(start).parent
