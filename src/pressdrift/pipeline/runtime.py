"""The setting that a job runs in: its log, its errors and its caches."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from pressdrift.errors import UserError
from pressdrift.progress import console


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def use_caches() -> None:
    """Keep compiled code in the user's cache, or in the study's folder when that is read-only.

    Call it before importing Numba, PyTensor, ArviZ or Matplotlib.
    """
    cache = Path(os.environ.get("PRESSDRIFT_CACHE") or user_cache_path("pressdrift")).absolute()
    if not _writable(cache):
        cache = Path(".snakemake/pressdrift").absolute()
        os.environ["XDG_CACHE_HOME"] = str(cache)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache / "numba"))
    os.environ.setdefault("MPLCONFIGDIR", str(cache / "matplotlib"))
    # Models are compiled with Numba, so PyTensor needs no C compiler, nor its lock on C modules.
    flags = f"base_compiledir='{cache / 'pytensor'}',cxx=,blas__ldflags="
    os.environ["PYTENSOR_FLAGS"] = ",".join(filter(None, [flags, os.environ.get("PYTENSOR_FLAGS")]))


@contextmanager
def user_errors() -> Iterator[None]:
    """End the process with one line, and no traceback, on a mistake that the user can put right."""
    try:
        yield
    except (UserError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        full = "the disk is full; free some space and run again: finished models are kept"
        line = f"pressdrift: error: {error if isinstance(error, UserError) else full}"
        if console.handlers:
            console.error(line)
        else:
            print(line, file=sys.stderr)
        raise SystemExit(1) from None


@contextmanager
def job(log: str) -> Iterator[None]:
    """Log to the file, show progress on the console, and report errors."""
    use_caches()
    # Results must not depend on the number of threads, so linear algebra gets one.
    os.environ.update(
        dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    )
    logging.basicConfig(
        filename=log, filemode="w", encoding="utf-8", format="%(asctime)s %(message)s"
    )
    logging.captureWarnings(True)
    logging.getLogger("pressdrift").setLevel(logging.INFO)
    console.addHandler(logging.StreamHandler())
    with user_errors():
        try:
            yield
        except UserError:
            raise
        except Exception:
            logging.exception("The job failed")
            raise
    logging.getLogger("pressdrift").info("Done")
