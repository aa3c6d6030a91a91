"""What one request may take, so that a single visitor cannot stall a class."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gridlab.core.budget import budget
from gridlab.errors import InputError
from gridlab.ui.traffic import Traffic
from gridlab.worlds.world import World

SECONDS = 10.0
"""After this long a request returns the result so far."""
TURN = 0.01
"""After so many seconds of work a request goes to the back of the line. A stroke needs less."""
SLOW_AFTER = 0.25
"""After so many seconds of work it is slow, and runs only when no quick one wants to."""
REST = 5
"""On a busy server a slow request rests so many times as long as it has worked."""
MAX_OUTCOMES = 2_000_000
"""Transitions in a model. This and the board's 200 x 200 cells bound a request's memory."""
CACHE_BYTES = 100_000_000

_traffic = Traffic()


@contextmanager
def request(
    report: Callable[[float, str], None] = lambda *_: None, *, is_page: bool = False
) -> Iterator[None]:
    """Run the computations inside on a request's budget.

    `report` is told the seconds spent and what is being done, and may raise to cancel the work.
    """
    ticket = object()
    if is_page:
        _traffic.announce(ticket)
    _traffic.queue_quick(ticket)
    started = time.monotonic()
    first_turn = this_turn = time.thread_time()

    def spent() -> float:
        return time.monotonic() - started

    def watch(doing: str) -> None:
        nonlocal this_turn
        report(spent(), doing)
        work = time.thread_time()
        if work - first_turn >= SLOW_AFTER:
            _traffic.queue_slow(ticket)
            rested = time.monotonic() + REST * (work - this_turn)
            while spent() < SECONDS and not _traffic.find_gap(ticket, rested):
                report(spent(), doing)
        elif work - this_turn >= TURN:
            _traffic.queue_quick(ticket)
        else:
            return
        this_turn = time.thread_time()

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
