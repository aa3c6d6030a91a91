"""The ways in which a run stops early: the cap, a budget, a watcher and Ctrl-C."""

import signal
import sys
from concurrent.futures import CancelledError
from itertools import islice

import numpy as np
import pytest

import gridlab as gl
from gridlab.core import budget as budgets
from gridlab.core import loop
from gridlab.core.budget import budget
from gridlab.core.solution import Status

ROOM = gl.World.parse(
    {
        "map": ["." * 60] * 59 + ["." * 59 + "G"],
        "tiles": {"G": {"reward": 1, "then": "end"}},
        "rules": {"slip": 0.2},
        "settings": {"gamma": 0.999},
    }
)
every_way = pytest.mark.parametrize(
    "settings",
    [
        {"method": "sync"},
        {"method": "policy-iteration"},
        {"method": "direct", "policy": "uniform"},
        {"method": "auto"},
        {"method": "auto", "policy": "uniform"},
    ],
    ids=str,
)


@pytest.fixture
def report_always(monkeypatch):
    monkeypatch.setattr(budgets, "REPORT_EVERY", 0)
    monkeypatch.setattr(budgets, "PROGRESS_AFTER", 0)


def room(**settings):
    return gl.Experiment(ROOM.with_settings(**settings))


def test_a_run_that_does_not_converge_stops_at_the_cap_and_says_so(monkeypatch):
    monkeypatch.setattr(loop, "MAX_SWEEPS", 50)
    solution = room().run()
    assert (solution.status, solution.sweeps, solution.converged) == (Status.CAPPED, 50, False)


def test_a_method_that_runs_dry_has_not_converged():
    backup = room().backup
    assert not gl.run(backup, islice(gl.synchronous_sweeps(backup), 3)).converged


def test_a_tolerance_below_rounding_is_not_claimed():
    solution = gl.solve(ROOM.to_mdp(), tolerance=1e-20)
    assert solution.status is Status.ROUNDING
    assert 1e-20 < solution.error_bound < 1e-12


@every_way
def test_out_of_time_a_run_returns_what_it_has_with_a_true_bound(settings):
    experiment = room(**settings)
    with budget(0):
        solution = experiment.run()
    assert solution.status is Status.OUT_OF_TIME
    assert 1e-3 < np.abs(solution.values - experiment.exact().values).max() <= solution.error_bound


@every_way
def test_out_of_time_without_discount_no_bound_is_claimed(settings):
    with budget(0):
        solution = room(gamma=1, **settings).run()
    assert (solution.status, solution.error_bound) == (Status.OUT_OF_TIME, None)


@every_way
@pytest.mark.usefixtures("report_always")
def test_a_watcher_cancels_by_raising(settings):
    def cancel(doing):
        raise CancelledError(doing)

    experiment = room(**settings)
    with pytest.raises(CancelledError, match=r"Sweep|Round|Solving"), budget(watcher=cancel):
        experiment.run()
    assert experiment.run().converged


@pytest.mark.usefixtures("report_always")
@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(terminal, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    room(sweeps=3).run()
    assert ("Sweep 1, residual" in capsys.readouterr().err) == terminal


@every_way
@pytest.mark.usefixtures("report_always")
def test_ctrl_c_stops_a_run_that_shows_progress(settings, monkeypatch):
    class Terminal:
        """Its user presses Ctrl-C on first seeing progress."""

        shown = ""

        def isatty(self):
            return True

        def write(self, text):
            first, self.shown = not self.shown, self.shown + text
            if first:
                signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        room(**settings).run()
