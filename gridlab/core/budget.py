"""A time limit and a progress report that every long computation inside a `with` obeys."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import NoReturn

lazy from tqdm.auto import tqdm

type Watcher = Callable[[str], None]
"""Is told what the computation is doing. It cancels the computation by raising."""

REPORT_EVERY = 0.002
"""Seconds between two calls of a watcher."""

PROGRESS_AFTER = 1.0
"""Seconds before a run that nobody watches shows its progress."""


@dataclass(slots=True)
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


def unhurried() -> AbstractContextManager[object]:
    """Lift the deadline for a step that has no partial result. The watcher can still cancel."""
    current = _current.get()
    return _current.set(current and replace(current, deadline=math.inf))


def share(fraction: float) -> AbstractContextManager[object]:
    """Give the computations inside only a part of the time that is left."""
    current, now = _current.get(), time.monotonic()
    return _current.set(
        current and replace(current, deadline=now + fraction * (current.deadline - now))
    )


def out_of_time(doing: Callable[[], str]) -> bool:
    """Report progress if that is due, and say whether to stop. Call it between bounded steps."""
    if (current := _current.get()) is None:
        return False
    now = time.monotonic()
    if current.watcher and now >= current.next_report:
        current.watcher(doing())
        current.next_report = time.monotonic() + REPORT_EVERY
    return now >= current.deadline


class Progress:
    """Inside it, a long run without a watcher reports on one line of a terminal or notebook."""

    _line: tqdm[NoReturn] | None = None

    def __enter__(self) -> None:
        current = _current.get()
        if current is None or current.watcher is None:
            deadline = current.deadline if current else math.inf
            current = _Budget(deadline, self._show, time.monotonic() + PROGRESS_AFTER)
        self._token = _current.set(current)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)
        if self._line is not None:
            self._line.close()

    def _show(self, doing: str) -> None:
        if self._line is not None:
            self._line.set_description_str(doing, refresh=False)
            self._line.update()
        elif "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty()):
            self._line = tqdm(desc=doing, bar_format="{desc} [{elapsed}]", leave=False)
