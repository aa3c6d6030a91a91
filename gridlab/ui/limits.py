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
"""Requests that have run this long take turns, so that together they use one core."""
MAX_OUTCOMES = 2_000_000
"""Transitions in a model. This and the board's 200 x 200 cells bound a request's memory."""
CACHE_BYTES = 100_000_000

_slow_lane = threading.Lock()


@contextmanager
def request(report: Callable[[float, str], None] | None = None) -> Iterator[None]:
    """Run the computations inside on a request's budget.

    `report` is told the seconds spent and what is being done, and may raise to cancel the work.
    """
    started = time.monotonic()
    in_lane = False

    def leave_lane() -> None:
        nonlocal in_lane
        if in_lane:
            in_lane = False
            _slow_lane.release()

    def watch(doing: str) -> None:
        nonlocal in_lane
        leave_lane()
        while not in_lane and (spent := time.monotonic() - started) < SECONDS:
            if report:
                report(spent, doing)
            if spent < SLOW_AFTER:
                return
            # Locks are not fair: the pause lets a waiting request take the lane first.
            time.sleep(0.001)
            in_lane = _slow_lane.acquire(timeout=0.1)

    try:
        with budget(SECONDS, watch):
            yield
    finally:
        leave_lane()


def check_model(world: World, outcomes: int) -> None:
    """Refuse a model that is too large for a shared server."""
    if outcomes > MAX_OUTCOMES:
        raise InputError(
            f"This {world.width} x {world.height} world has {outcomes:,} transitions, and the "
            f"app's limit is {MAX_OUTCOMES:,}. Use fewer teleports, or use the command line."
        )
