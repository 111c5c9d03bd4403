"""Telling the user how far a long job is."""

import logging
import time
from collections.abc import Callable

# The pipeline shows this logger's lines on the console as well as in the job's log.
console = logging.getLogger("pressdrift.console")

SECONDS_BETWEEN_LINES = 20


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def amount(number: float, units: tuple[str, ...] = ("", "k", "M", "B")) -> str:
    """A large number in a few digits: 1.2M."""
    step = sum(number >= 1000**power for power in range(1, len(units)))
    scaled = number / 1000**step
    return f"{scaled:.{1 if step and scaled < 10 else 0}f}{units[step]}"


class Progress:
    """Counts tokens, and reports them and the time left now and then."""

    def __init__(
        self, task: str, total: int | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.task, self.total, self.done = task, total, 0
        self._clock = clock
        self._started = self._reported = clock()

    def advance(self, tokens: int) -> None:
        self.done += tokens
        now = self._clock()
        if now - self._reported < SECONDS_BETWEEN_LINES or not self.done:
            return
        self._reported = now
        line = f"{amount(self.done)} tokens"
        if self.total:
            left = (now - self._started) * max(self.total - self.done, 0) / self.done
            line = f"{amount(self.done)} of {amount(self.total)} tokens, {duration(left)} left"
        console.info("%s: %s", self.task, line)
