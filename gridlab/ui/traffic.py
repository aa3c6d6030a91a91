"""Who runs when. Python runs one thread at a time, so requests end sooner if they take turns."""

import threading
import time

HEAD_START = 0.03
"""Seconds for which the next in line waits. A step that takes longer runs beside it."""
BUSY_FOR = 0.25
"""Seconds for which the server counts as busy after a page has begun to run."""
PAUSE = 0.01
"""Seconds for which a slow request lets a busy server settle."""


class Traffic:
    """The requests under way, each known by a ticket: a quick line, and a slow one in its gaps."""

    def __init__(self) -> None:
        self._quick: set[object] = set()
        """Running or waiting."""
        self._slow: list[object] = []
        self._latest_turn: tuple[object, float] = None, 0
        self._latest_page: tuple[object, float] = None, 0
        self._changed = threading.Condition()
        self._door = threading.Lock()

    def announce(self, ticket: object) -> None:
        """Note a page's run. Other requests mean no crowd, since one moving mouse makes many."""
        self._latest_page = ticket, time.monotonic()

    def queue_quick(self, ticket: object) -> None:
        """Go to the back of the quick line, and wait for a turn."""
        with self._changed:
            self.leave(ticket)
            self._quick.add(ticket)
        with self._door, self._changed:
            began = self._latest_turn[1]
            patience = began + HEAD_START - time.monotonic()
            self._changed.wait_for(lambda: self._latest_turn[0] is None, patience)
            self._latest_turn = ticket, time.monotonic()

    def queue_slow(self, ticket: object) -> None:
        """Go to the back of the slow line."""
        with self._changed:
            self.leave(ticket)
            self._slow.append(ticket)

    def find_gap(self, ticket: object, rested: float) -> bool:
        """Wait a moment, and say whether this slow request may take a step.

        On a busy server it also waits until the time `rested`.
        """

        def is_free() -> bool:
            return self._slow[0] is ticket and not self._quick

        with self._changed:
            self._changed.wait_for(is_free, 0.05)
        page, began = self._latest_page
        is_busy = page is not ticket and time.monotonic() < began + BUSY_FOR
        # A page's message is read before it queues, and its answer is sent after it has left.
        time.sleep(PAUSE if is_busy else 0)
        return is_free() and (not is_busy or time.monotonic() >= rested)

    def leave(self, ticket: object) -> None:
        with self._changed:
            self._quick.discard(ticket)
            self._slow = [other for other in self._slow if other is not ticket]
            if self._latest_turn[0] is ticket:
                self._latest_turn = None, 0
            self._changed.notify_all()
