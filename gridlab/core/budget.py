"""A time limit and a progress report that every long computation inside a `with` obeys."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

type Watcher = Callable[[str], None]
"""Is told what the computation is doing. It cancels the computation by raising."""

REPORT_EVERY = 0.02
"""Seconds between two calls of a watcher."""


@dataclass
class _Budget:
    deadline: float
    watcher: Watcher | None
    next_report: float


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def budget(seconds: float = math.inf, watcher: Watcher | None = None) -> Iterator[None]:
    """Give the computations inside `seconds` in all; past that each returns what it has."""
    now = time.monotonic()
    with _current.set(_Budget(now + seconds, watcher, now + REPORT_EVERY)):
        yield


def out_of_time(doing: Callable[[], str]) -> bool:
    """Report progress if that is due, and say whether to stop. Call it between bounded steps."""
    if (current := _current.get()) is None:
        return False
    now = time.monotonic()
    if current.watcher and now >= current.next_report:
        current.watcher(doing())
        current.next_report = time.monotonic() + REPORT_EVERY
    return now >= current.deadline
