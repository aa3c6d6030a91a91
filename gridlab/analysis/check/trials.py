"""Trying out mistakes: the experiment that they make, and the tables that it goes through."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gridlab.analysis.check.mistakes import Mistake, Mistaken, changed
from gridlab.core import kernels
from gridlab.core.arrays import Values
from gridlab.core.budget import out_of_time
from gridlab.core.solution import Solution, Status
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.grid import Grid
from gridlab.worlds.world import Rules, Tile

_KEPT_STATES = 200_000
"""Models are kept for reuse up to this many states in all."""


class OutOfTimeError(Exception):
    """The budget ran out."""


class Finding(NamedTuple):
    """Mistakes that together produce the table."""

    mistakes: tuple[Mistake, ...]
    digits: int = 0
    """The digits that had to be estimated; the fewer, the likelier."""
    miss: float = 0.0
    """The largest difference between the table and the finished run of these mistakes."""


class Ending(NamedTuple):
    """One thing that counts as an experiment's answer."""

    solution: Solution
    is_fixed_point: bool


class Trials:
    """Makes the experiments of one world's mistakes, and keeps the models that they share."""

    def __init__(self, experiment: Experiment) -> None:
        world = experiment.world
        # Whoever was told to use a method without sweeps may still have swept.
        has_sweeps = world.settings.uses("sweeps")
        self.world = world if has_sweeps else world.with_settings(method="sync", sweeps=None)

        @lru_cache(_KEPT_STATES // experiment.grid.n_states + 2)
        def grid(rules: Rules, tiles: frozendict[str, Tile]) -> Grid:
            if (rules, tiles) == (world.rules, world.tiles):
                return experiment.grid
            return Grid(world.replace(rules=rules, tiles=tiles))

        self._grid = grid

    def make(self, mistakes: Sequence[Mistake], **settings: object) -> Experiment:
        """Return the experiment with these mistakes, and then these settings."""
        keep_time()
        world = changed(self.world, mistakes)
        world = world.with_settings(**settings) if settings else world
        return Mistaken(world, self._grid(world.rules, world.tiles), mistakes)


def endings(experiment: Experiment) -> Iterator[Ending]:
    """Yield what counts as an experiment's answer: its fixed point, and where its run stops."""
    settings = experiment.settings
    counted = settings.uses("sweeps") and settings.sweeps is not None
    if not counted:
        yield Ending(_in_time(experiment.exact()), is_fixed_point=True)
    if settings.method != "direct":
        solution = _in_time(experiment.run())
        if solution.status is not Status.CAPPED:
            yield Ending(solution, is_fixed_point=False)


def sweeps(experiment: Experiment, least_change: float) -> Iterator[Values]:
    """Yield the start and each sweep's values, until a sweep changes no more than this."""
    before = None
    for estimate in experiment.estimates():
        keep_time()
        yield estimate.values
        if before is not None and kernels.distance(before, estimate.values) <= least_change:
            return
        before = estimate.values


def keep_time() -> None:
    if out_of_time(lambda: "Looking for the cause"):
        raise OutOfTimeError


def _in_time(solution: Solution) -> Solution:
    if solution.status is Status.OUT_OF_TIME:
        raise OutOfTimeError
    return solution
