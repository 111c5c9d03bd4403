import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import forkserver

from pressdrift.pipeline.launch import exit_status


def test_a_job_that_ends_as_another_starts_keeps_its_status(monkeypatch):
    def read_late(descriptor, read=forkserver.read_signed):
        time.sleep(0.005)
        return read(descriptor)

    def run(status):
        context = multiprocessing.get_context("forkserver")
        return exit_status(context.Process(target=os._exit, args=[status]))

    monkeypatch.setattr(forkserver, "read_signed", read_late)
    with ThreadPoolExecutor(6) as pool:
        assert [*pool.map(run, range(60))] == [*range(60)]
