"""The order in which requests run. No test here depends on how fast the machine is."""

import math
import threading
import time

import pytest

from gridlab.core.budget import out_of_time
from gridlab.ui import limits, traffic


@pytest.fixture
def patient(monkeypatch):
    """Nobody runs out of patience or time, so only leaving or giving way lets another run."""
    monkeypatch.setattr(limits, "_traffic", traffic.Traffic())
    monkeypatch.setattr(limits, "SECONDS", 60)
    monkeypatch.setattr(traffic, "HEAD_START", 60)
    monkeypatch.setattr(traffic, "BUSY_FOR", 60)


def another_request():
    """Start one, and return the event of its being served."""

    def ask():
        with limits.request():
            served.set()

    served = threading.Event()
    threading.Thread(target=ask).start()
    return served


def slow(*tickets):
    road = traffic.Traffic()
    for ticket in tickets:
        road.queue_slow(ticket)
    return road


def test_a_request_waits_for_the_one_before(patient):
    with limits.request():
        served = another_request()
        assert not served.wait(0.2)
    assert served.wait(30)


def test_a_step_that_cannot_be_interrupted_holds_nobody_up():
    with limits.request():
        assert another_request().wait(30)


@pytest.mark.parametrize("slow_after", [0, math.inf], ids=["slow", "quick"])
def test_a_long_computation_lets_another_request_in(patient, monkeypatch, slow_after):
    monkeypatch.setattr(limits, "SLOW_AFTER", slow_after)
    with limits.request():
        served = another_request()
        while not served.is_set():
            assert not out_of_time(lambda: "working")


def test_slow_requests_take_turns_in_the_gaps_between_quick_ones(patient):
    road = slow("first", "second")
    road.queue_quick("stroke")
    assert not road.find_gap("first", rested=0)
    road.leave("stroke")
    assert (road.find_gap("first", rested=0), road.find_gap("second", rested=0)) == (True, False)
    road.queue_slow("first")
    assert (road.find_gap("first", rested=0), road.find_gap("second", rested=0)) == (False, True)


def test_a_slow_request_rests_only_while_others_use_the_server(patient):
    road, later = slow("mine"), time.monotonic() + 60
    road.announce("mine")
    assert road.find_gap("mine", rested=later)
    road.announce("theirs")
    assert not road.find_gap("mine", rested=later)
    assert road.find_gap("mine", rested=0)
