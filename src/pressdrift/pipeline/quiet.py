"""Running Snakemake in this process, with only pressdrift's lines on the terminal."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from tempfile import TemporaryFile

from pressdrift.pipeline.launch import load_libraries
from pressdrift.pipeline.monitor import Terminal, say


def _end_children() -> None:
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.terminate()


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Terminal.stream = None
    _end_children()
    raise KeyboardInterrupt


def _leave_nothing_waiting(has_run: bool) -> None:
    """Snakemake's last timers, or libraries that load for no job, would hold up the exit."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
    if not has_run:
        _end_children()


def run_snakemake(arguments: list[str], verbose: bool) -> int:
    """Gives the exit status. Snakemake's output is shown when nothing else explains the end."""
    # Loading Snakemake makes many objects and little garbage.
    gc.set_threshold(100_000)
    Terminal.stream = terminal = os.fdopen(os.dup(2), "w", errors="backslashreplace")
    is_dry = bool({"-n", "--dry-run", "--dryrun"} & set(arguments))
    if is_dry and not verbose:
        arguments = ["--quiet", "rules", "reason", "host", *arguments]
    with TemporaryFile("w+", errors="replace") as hidden:
        os.dup2(2 if verbose else hidden.fileno(), 2)
        signal.signal(signal.SIGINT, _interrupt)
        status, run = 1, None
        try:
            if not is_dry:
                load_libraries()
            from snakemake.cli import main

            from pressdrift.pipeline.run import Run

            try:
                main(arguments)
            except SystemExit as end:
                status, run = int(bool(end.code)), Run.latest
        except KeyboardInterrupt:
            pass
        finally:
            _leave_nothing_waiting(bool(run and run.has_started))
            sys.stderr.flush()
            os.dup2(terminal.fileno(), 2)
        if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
            Terminal.stream = terminal
            say("Stopped. Finished work is kept; give the same command to go on.")
            return 130
        if run and run.executes and status == 0:
            if not run.finished:
                say("Nothing to be done.")
                run.finish()
        elif not Terminal.showed_error:
            hidden.seek(0)
            terminal.writelines(hidden.readlines()[-30 if run and run.executes else 0 :])
            terminal.flush()
    return status
