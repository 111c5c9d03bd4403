"""The setting that a job runs in: its errors and its caches."""

import errno
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from pressdrift.errors import UserError
from pressdrift.pipeline.monitor import say
from pressdrift.progress import console

_FULL_DISK = re.compile(r"No space left on device|quota exceeded|\d+ requested and \d+ written")


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def cache_home() -> Path:
    """The user's cache folder, or one in the study's folder when that is read-only."""
    home = user_cache_path()
    return home if _writable(home) else Path(".snakemake/cache").absolute()


def use_caches() -> None:
    """Say where compiled code goes. Call it before importing Numba, PyTensor or Matplotlib."""
    os.environ["XDG_CACHE_HOME"] = str(home := cache_home())
    cache = Path(os.environ.get("PRESSDRIFT_CACHE") or home / "pressdrift").absolute()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache / "numba"))
    os.environ.setdefault("MPLCONFIGDIR", str(cache / "matplotlib"))
    # Models are compiled with Numba, so PyTensor needs no C compiler, nor its lock on C modules.
    # They are cached whole, so it need not cache their parts.
    quoted = json.dumps(str(cache / "pytensor"), ensure_ascii=False)
    flags = f"base_compiledir={quoted},cxx=,blas__ldflags=,numba__cache=False"
    os.environ["PYTENSOR_FLAGS"] = ",".join(filter(None, [flags, os.environ.get("PYTENSOR_FLAGS")]))


def use_one_thread() -> None:
    """Results must not depend on the number of threads. Call it before importing NumPy."""
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")})
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"


def _is_full_disk(error: BaseException | None) -> bool:
    """NumPy and HDF5 give no error number, and some libraries wrap the error in their own."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or bool(_FULL_DISK.search(str(error)))
        or _is_full_disk(error.__cause__ or error.__context__)
    )


@contextmanager
def user_errors() -> Iterator[None]:
    """End the process with one line, and no traceback, on a mistake that the user can put right."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, UserError) and not _is_full_disk(error):
            raise
        full = "the disk is full; free some space and run again: finished models are kept"
        tell = console.error if console.handlers else say
        tell(f"error: {error if isinstance(error, UserError) else full}")
        raise SystemExit(1) from None
