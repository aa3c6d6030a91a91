"""Where along γ the optimal policy changes.

The world is solved exactly at many discounts, and each stretch between two of them in which some
cell's best move changes is halved until it is short. A cell changes when none of the moves that
have been best since its last change still is. A move that the error bound cannot rule out counts
as best, so neither ties nor rounding fake a change. A change that is undone before the next
discount of the scan goes unseen.
"""

from collections import deque
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from gridlab.analysis.comparison import possibly_best
from gridlab.analysis.summary import counted
from gridlab.core import auto
from gridlab.core.arrays import Indices, Mask
from gridlab.core.budget import Progress, out_of_time
from gridlab.core.graphs import any_action
from gridlab.core.solution import Status
from gridlab.worlds.experiment import EXACT
from gridlab.worlds.grid import Grid

LOWEST, HIGHEST = 0.001, 0.999
"""At γ = 0 and γ = 1 too many moves tie to tell a change."""
PRECISION = 1e-6
"""A stretch this short is not halved again."""
NAMED = 4
"""A sentence lists so many changes."""

_SCAN = (
    *(0.5, 0.9, LOWEST, 0.25, 0.75, 0.99, 0.97, HIGHEST),
    *(odd / parts for parts in (8, 16, 32) for odd in range(1, parts, 2)),
    *(0.01, 0.92, 0.955, 0.98, 0.995),
)
"""From coarse to fine, so that a search that is cut short has still looked everywhere."""


@dataclass(frozen=True)
class Change:
    """Between `low` and `high`, the best move changes in these states."""

    low: float
    high: float
    states: Indices

    @property
    def gamma(self) -> float:
        return (self.low + self.high) / 2

    @property
    def located(self) -> bool:
        """Whether the discount is known to four places."""
        return self.high - self.low < 5e-5

    def __str__(self) -> str:
        """The discount, to the places that are known."""
        if self.located:
            return f"{round(self.gamma, 4):g}"
        return f"{np.floor(self.low * 1e3) / 1e3:g}–{np.ceil(self.high * 1e3) / 1e3:g}"


@dataclass(frozen=True)
class Search:
    changes: list[Change]
    scanned: list[float]
    """The discounts of the scan, rising."""
    in_time: bool


@dataclass(frozen=True)
class _Stretch:
    low: float
    kept: Mask
    """The moves that have been best ever since each state's last change, up to `low`."""
    high: float
    best: Mask
    """The best moves at `high`."""

    @property
    def changed(self) -> Mask:
        return ~any_action(self.kept & self.best)

    def onward(self, high: float, best: Mask) -> _Stretch:
        """Return the stretch that follows this one."""
        kept = np.where(self.changed[:, None], self.best, self.kept & self.best)
        return _Stretch(self.high, kept, high, best)


def policy_changes(grid: Grid, most_solves: int = 2000) -> Search:
    """Find the discounts at which the optimal policy of a world changes."""
    mdp, solves, in_time = grid.mdp, 0, True
    tolerance = EXACT * min(mdp.largest_reward or 1, 1)

    def best_at(gamma: float) -> Mask | None:
        nonlocal solves, in_time
        in_time = in_time and not out_of_time(lambda: f"Optimal policy at γ = {gamma:.4g}")
        if solves >= most_solves or not in_time:
            return None
        solves += 1
        solution = auto.solve(mdp, gamma=gamma, tolerance=tolerance)
        in_time = solution.status is not Status.OUT_OF_TIME
        return possibly_best(solution) | ~grid.steerable[:, None] if in_time else None

    with Progress():
        scan = {gamma: best for gamma in _SCAN if (best := best_at(gamma)) is not None}
        stretches = deque(each for each in _stretches(scan) if each.changed.any())
        found = []
        while stretches:
            whole = stretches.popleft()
            middle = (whole.low + whole.high) / 2
            if whole.high - whole.low <= PRECISION or (best := best_at(middle)) is None:
                states = np.flatnonzero(whole.changed).astype(np.int32)
                found.append(Change(whole.low, whole.high, states))
                continue
            lower = _Stretch(whole.low, whole.kept, middle, best)
            halves = lower, lower.onward(whole.high, whole.best)
            stretches.extend(half for half in halves if half.changed.any())
    return Search(_merged(found), sorted(scan), in_time)


def describe(search: Search, grid: Grid) -> str:
    """Say where the optimal policy changes, or that it does not."""
    changes, late = search.changes, "" if search.in_time else " Time ran out; there may be more."
    if len(search.scanned) < 2:
        return "Time ran out before the optimal policy could be followed along γ."
    if not changes:
        span = f"from {search.scanned[0]:g} to {search.scanned[-1]:g}"
        return f"The optimal policy is the same at all {len(search.scanned)} γ tried, {span}.{late}"
    if len(changes) > NAMED:
        cells = len(np.unique(np.concatenate([change.states for change in changes])))
        span = f"between γ = {changes[0].low:.3g} and {changes[-1].high:.3g}"
        often = f"at least {len(changes):,} times {span}, in {counted(cells, 'cell')}"
        return f"The optimal policy changes {often}.{late}"
    listed = "; ".join(f"at γ = {change} in {cells_of(change, grid)}" for change in changes)
    return f"The optimal policy changes {listed}.{late}"


def cells_of(change: Change, grid: Grid) -> str:
    """Name a change's cell, or count its cells."""
    states = change.states
    return f"cell {grid.cell_of(states[0])}" if len(states) == 1 else counted(len(states), "cell")


def _stretches(scan: dict[float, Mask]) -> list[_Stretch]:
    stretches: list[_Stretch] = []
    for low, high in pairwise(sorted(scan)):
        first = _Stretch(low, scan[low], high, scan[high])
        stretches.append(stretches[-1].onward(high, scan[high]) if stretches else first)
    return stretches


def _merged(changes: list[Change]) -> list[Change]:
    """Return the changes in order, and as one those that only rounding has set apart."""
    runs = (list(run) for _, run in groupby(sorted(changes, key=lambda each: each.low), str))
    return [
        Change(run[0].low, run[-1].high, np.unique(np.concatenate([each.states for each in run])))
        for run in runs
    ]
