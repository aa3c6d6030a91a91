"""What one request may take, so that a single visitor cannot stall a class."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gridlab.core.budget import budget
from gridlab.errors import InputError
from gridlab.worlds.world import World

SECONDS = 10.0
"""After this long a request returns the result so far."""
SLOW_AFTER = 0.25
"""Requests that have run this long are slow. Together they use at most one core."""
HEAD_START = 0.03
"""A request runs alone for so long. Most end within it, and sooner than if all ran at once."""
MAX_OUTCOMES = 2_000_000
"""Transitions in a model. This and the board's 200 x 200 cells bound a request's memory."""
CACHE_BYTES = 100_000_000


class _Traffic:
    """The requests under way. Quick ones go one by one; slow ones take turns in the gaps."""

    def __init__(self) -> None:
        self._quick: dict[object, float] = {}
        """When each began."""
        self._slow: list[object] = []
        self._changed = threading.Condition()
        self._door = threading.Lock()
        self._busy_until = 0.0

    def enter(self, ticket: object) -> None:
        """Wait until the request before has ended or has had its head start."""
        with self._door, self._changed:
            ahead, began = next(reversed(self._quick.items()), (None, 0))
            patience = began + HEAD_START - time.monotonic()
            self._changed.wait_for(lambda: ahead not in self._quick, patience)
            self._quick[ticket] = time.monotonic()
            self._busy_until = self._quick[ticket] + SLOW_AFTER

    def leave(self, ticket: object) -> None:
        with self._changed:
            self._quick.pop(ticket, None)
            self._slow = [other for other in self._slow if other is not ticket]
            self._changed.notify_all()

    def queue(self, ticket: object) -> None:
        """Go to the back of the slow ones."""
        with self._changed:
            self.leave(ticket)
            self._slow.append(ticket)

    def wait(self, ticket: object) -> bool:
        """Wait a moment, and say whether it is this one's turn. Quick ones cannot starve it."""
        # A quick request's message is read before it enters, and its answer sent after it leaves.
        time.sleep(0.01 if time.monotonic() < self._busy_until else 0)
        with self._changed:
            self._changed.wait_for(lambda: self._slow[0] is ticket and not self._quick, 0.05)
            return self._slow[0] is ticket


_traffic = _Traffic()


@contextmanager
def request(report: Callable[[float, str], None] = lambda *_: None) -> Iterator[None]:
    """Run the computations inside on a request's budget.

    `report` is told the seconds spent and what is being done, and may raise to cancel the work.
    """
    _traffic.enter(ticket := object())
    started = time.monotonic()

    def spent() -> float:
        return time.monotonic() - started

    def watch(doing: str) -> None:
        report(spent(), doing)
        if spent() >= SLOW_AFTER:
            _traffic.queue(ticket)
            while spent() < SECONDS and not _traffic.wait(ticket):
                report(spent(), doing)

    try:
        with budget(SECONDS, watch):
            yield
    finally:
        _traffic.leave(ticket)


def check_model(world: World, outcomes: int) -> None:
    """Refuse a model that is too large for a shared server."""
    if outcomes > MAX_OUTCOMES:
        raise InputError(
            f"This {world.width} x {world.height} world has {outcomes:,} transitions, and the "
            f"app's limit is {MAX_OUTCOMES:,}. Use fewer teleports, or use the command line."
        )
