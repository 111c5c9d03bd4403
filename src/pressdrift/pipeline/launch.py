"""Starting each job in a process of its own.

On Linux that is a copy of one process which has the libraries loaded, since loading them takes
longer than most jobs do.
"""

import multiprocessing
import os
import pkgutil
import resource
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import connection, forkserver
from pathlib import Path
from typing import Any, NamedTuple

_READING_STATUS = threading.Lock()


class Job(NamedTuple):
    rule: str
    log: Path
    given: dict[str, Any]
    """Its cores, wildcards and params."""
    inputs: dict[str, str | list[str]]
    outputs: dict[str, Path]
    environment: dict[str, str]


def load_libraries() -> None:
    """In the background, for the jobs to come."""
    if multiprocessing.get_start_method() == "forkserver":
        # A script of the user's, such as random.py, would otherwise pass for Python's own.
        os.environ["PYTHONSAFEPATH"] = "1"
        # glibc would hand each chunk of text's arrays back to the system, and fetch them anew.
        os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
        os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**27))
        multiprocessing.set_forkserver_preload(["__main__", "pressdrift.pipeline.preload"])
        forkserver.ensure_running()


def _write_usage(path: Path, seconds: float) -> None:
    """In the columns of Snakemake's benchmarks, whose polling would slow the jobs."""
    uses = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    megabytes = max(use.ru_maxrss for use in uses) / 2 ** (20 if sys.platform == "darwin" else 10)
    cpu = sum(use.ru_utime + use.ru_stime for use in uses)
    with suppress(OSError):
        path.write_text(f"s\tmax_rss\tcpu_time\n{seconds:.2f}\t{megabytes:.0f}\t{cpu:.2f}\n")


def _enter(job: Job, usage: Path) -> None:
    os.environ.update(job.environment | os.environ)
    started = time.monotonic()
    try:
        pkgutil.resolve_name("pressdrift.pipeline.job:run_job")(job)
    finally:
        _write_usage(usage, time.monotonic() - started)


def exit_status(process: multiprocessing.Process) -> int | None:
    """Run the process to its end. Several threads may do this at once."""
    # Starting a process reads the status of all that have ended. A fork server sends each status
    # once, and a second thread that reads it at that moment takes it for 255.
    with _READING_STATUS:
        process.start()
    connection.wait([process.sentinel])
    with _READING_STATUS:
        process.join()
        return process.exitcode


def launch(rule: str, log: Any, threads: int, wildcards: Any, params: Any, *files: Any) -> None:
    """For a rule's `run`, whose `input` and `output` are the `files`."""
    from snakemake.exceptions import WorkflowError

    inputs, outputs = ({k: [*v] if isinstance(v, list) else v for k, v in f.items()} for f in files)
    given = {"cores": threads, **dict(wildcards.items()), **dict(params.items())}
    paths = {name: Path(str(path)) for name, path in outputs.items()}
    job = Job(rule, Path(log.messages), given, inputs, paths, dict(os.environ))
    process = multiprocessing.Process(target=_enter, args=[job, Path(log.benchmark)], name=rule)
    load_libraries()
    if status := exit_status(process):
        raise WorkflowError(f"{rule} ended with status {status}; see {job.log}")
