"""Runs, kept for a while, so that hover, playback and other visitors need not solve again."""

import threading
from dataclasses import dataclass

from cachetools import LRUCache

from gridlab.analysis.convergence import by_method
from gridlab.core.solution import Solution, Status
from gridlab.errors import InputError
from gridlab.ui import limits
from gridlab.worlds.experiment import EXACT, Experiment
from gridlab.worlds.world import World


@dataclass(frozen=True)
class Run:
    experiment: Experiment
    solution: Solution


def _weight(run: Run) -> int:
    """Return roughly the bytes that a run holds, with all that it computes on demand."""
    world, mdp = run.experiment.world, run.experiment.mdp
    targets = sum(len(tile.then) for tile in world.tiles.values() if isinstance(tile.then, tuple))
    drawing = 500 * len(world.tiles) + 130 * targets + 4 * len(world.settings.policy)
    model = 32 * len(mdp.successors) + 60 * mdp.rewards.size
    return 30_000 + drawing + model + 8 * run.solution.sweeps


_runs: LRUCache[tuple[World, int | None], Run] = LRUCache(limits.CACHE_BYTES, _weight)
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
    if known:
        return known
    if cut_at is not None:
        raise InputError("This unfinished run is no longer kept. Reload the page to run it again.")
    built = experiment(world)
    run = Run(built, built.run())
    if _weight(run) <= limits.CACHE_BYTES:
        with _lock:
            _runs[world, cut(run.solution)] = run
    return run


def exact(world: World) -> Run:
    """Return a world's fixed point, whatever method and stop it asks for."""
    return solve(by_method(world, "auto").with_settings(tolerance=EXACT))


def cut(solution: Solution) -> int | None:
    """Return the sweep at which a run ran out of time, or None if it did not."""
    return solution.sweeps if solution.status is Status.OUT_OF_TIME else None
