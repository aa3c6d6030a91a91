"""Runs, kept for a while, so that hover, playback and other visitors need not solve again."""

import threading
from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache

from gridlab.analysis.convergence import by_method
from gridlab.core.arrays import Floats
from gridlab.core.solution import Estimate, Solution, Status
from gridlab.errors import InputError
from gridlab.ui import limits
from gridlab.worlds.experiment import EXACT, Experiment
from gridlab.worlds.world import World


@dataclass(frozen=True)
class Run:
    experiment: Experiment
    solution: Solution


@dataclass(frozen=True)
class _Ending:
    """Where a run was when time ran out. A model is quickly built again, and this is not."""

    world: World
    estimate: Estimate
    residuals: Floats
    bound: float | None


def _world_weight(world: World) -> int:
    targets = sum(len(tile.then) for tile in world.tiles.values() if isinstance(tile.then, tuple))
    return 30_000 + 500 * len(world.tiles) + 130 * targets + 4 * len(world.settings.policy)


def _weight(run: Run) -> int:
    """Return roughly the bytes that a run holds, with all that it computes on demand."""
    mdp = run.experiment.mdp
    model = 32 * len(mdp.successors) + 60 * mdp.rewards.size
    return _world_weight(run.experiment.world) + model + run.solution.residuals.nbytes


def _ending_weight(ending: _Ending) -> int:
    tables = (*ending.estimate, ending.residuals)
    return _world_weight(ending.world) + sum(t.nbytes for t in tables if t is not None)


type _Key = tuple[World, int | None]
_runs: LRUCache[_Key, Run] = LRUCache(limits.CACHE_BYTES, _weight)
_endings: LRUCache[_Key, _Ending] = LRUCache(limits.CACHE_BYTES // 4, _ending_weight)
_lock = threading.Lock()


def experiment(world: World) -> Experiment:
    """Return a world's experiment, if its model is within the app's limit."""
    built = Experiment(world)
    limits.check_model(world, len(built.mdp.successors))
    return built


def solve(world: World, cut_at: int | None = None) -> Run:
    """Return a world's run. `cut_at` asks for the one that ran out of time at that sweep."""
    with _lock:
        known = _runs.get((world, cut_at))
        ending = None if cut_at is None else _endings.get((world, cut_at))
    if known:
        return known
    built = experiment(world)
    if cut_at is None:
        solution = built.run()
    elif ending:
        status = Status.OUT_OF_TIME
        solution = Solution(built.backup, ending.estimate, status, ending.residuals, ending.bound)
    else:
        raise InputError("This unfinished run is no longer kept. Reload the page to run it again.")
    run, key = Run(built, solution), (world, cut(solution))
    with _lock, suppress(ValueError):  # What is larger than a whole cache is not kept.
        if solution.status is Status.OUT_OF_TIME:
            _endings[key] = _Ending(world, solution.estimate, solution.residuals, solution.bound)
        _runs[key] = run
    return run


def exact(world: World) -> Run:
    """Return a world's fixed point, whatever method and stop it asks for."""
    return solve(by_method(world, "auto").with_settings(tolerance=EXACT))


def cut(solution: Solution) -> int | None:
    """Return the sweep at which a run ran out of time, or None if it did not."""
    return solution.sweeps if solution.status is Status.OUT_OF_TIME else None
