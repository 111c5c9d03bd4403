"""Naming outputs, and writing them whole or not at all."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xxhash
from pydantic_core import to_json, to_jsonable_python

from pressdrift.errors import UserError

PARTIAL = ".partial-"


def fingerprint(*parts: Any) -> str:
    """A name that changes when any of the settings or values does."""
    text = json.dumps(to_jsonable_python(parts))
    return xxhash.xxh3_128_hexdigest(text.encode())[:24]


def safe_name(name: str) -> str:
    """A user's name as one path component. Different names stay different."""
    escaped = "".join(f"%{ord(c):02X}" if c in '%/\\:*?"<>|{}' or c < " " else c for c in name)
    escaped = "%2E" + escaped[1:] if escaped.startswith(".") else escaped
    return escaped if len(escaped.encode()) <= 200 else f"{escaped[:40]}-{fingerprint(name)}"


def _partial_prefix(path: Path) -> str:
    return f"{PARTIAL}{fingerprint(path.name)}-"


def remove(path: Path) -> None:
    """A folder first loses its name, so that a half-removed one never passes for whole."""
    if path.is_dir():
        if not path.name.startswith(PARTIAL):
            path = path.rename(path.with_name(_partial_prefix(path) + uuid.uuid4().hex[:8]))
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def whole(path: Path, *, folder: bool = False) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = _partial_prefix(path)
    for leftover in path.parent.glob(f"{prefix}*"):
        remove(leftover)
    partial = path.with_name(prefix + uuid.uuid4().hex[:8])
    try:
        if folder:
            partial.mkdir()
        yield partial
        if folder and path.exists():
            remove(path.rename(partial.with_name(partial.name + "-old")))
        partial.replace(path)
    finally:
        remove(partial)


def write_json(path: Path, value: Any) -> None:
    with whole(path) as partial:
        partial.write_bytes(to_json(value, indent=1, inf_nan_mode="null") + b"\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_versioned(path: Path, supported: int) -> dict[str, Any]:
    """The description of something stored, refused when a later release wrote it."""
    description: dict[str, Any] = read_json(path)
    if description["format"] > supported:
        raise UserError(
            f"{path.parent}: this has format {description['format']} and this release reads up to "
            f"{supported}; upgrade pressdrift"
        )
    return description
