"""Experiments on one map, side by side: how they are set apart, and what that changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gridlab.analysis.summary import counted, step_name
from gridlab.core import kernels
from gridlab.core.arrays import Mask, Values
from gridlab.core.solution import Solution, Status
from gridlab.errors import InputError
from gridlab.worlds import presets
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.grid import Grid
from gridlab.worlds.kinds import labels
from gridlab.worlds.settings import Settings
from gridlab.worlds.world import World


@dataclass(frozen=True)
class Difference:
    """What changes from one experiment to another, by their exact solutions."""

    grid: Grid
    values: Values
    """The second's values minus the first's; 0 where that is within their error."""
    before: Mask
    """The first's best moves, shape (S, A)."""
    after: Mask
    changed: Mask
    """The states where no move is best in both."""
    greedy: bool
    """Whether "best" is judged by a given policy's values in either, not by the optimal ones."""
    exact: bool
    """False if time ran out before both were solved."""


def difference(first: Experiment, second: Experiment) -> Difference:
    """Compare the fixed points of two experiments, whatever their methods and stopping rules."""
    if not np.array_equal(first.grid.states, second.grid.states) or (
        first.world.rules.moves != second.world.rules.moves
    ):
        raise InputError("Only worlds with the same walls, numbering and moves can be compared.")
    old, new = first.exact(), second.exact()
    with np.errstate(invalid="ignore"):
        values = new.values - old.values
    values[np.abs(values) <= _error(old) + _error(new)] = 0
    before, after = possibly_best(old), possibly_best(new)
    changed = ~(before & after).any(axis=1) & second.grid.steerable & np.isfinite(values)
    greedy = not (first.settings.optimal and second.settings.optimal)
    exact = Status.OUT_OF_TIME not in (old.status, new.status)
    return Difference(second.grid, values, before, after, changed, greedy, exact)


def possibly_best(solution: Solution) -> Mask:
    """Mark each move that the error bound cannot rule out, so that any other is surely worse."""
    if solution.backup.gamma == 1:
        return solution.best
    q = np.asfortranarray(solution.q)
    return q >= q.max(axis=1, keepdims=True) - 2 * _error(solution)


def describe_difference(found: Difference, first: str, second: str) -> str:
    """Say where the values differ most, and in how many cells the best move does."""
    if not found.exact:
        return f"Time ran out before {first} and {second} were solved exactly."
    finite = np.isfinite(found.values)
    sizes = np.where(finite, np.abs(found.values), 0)
    state = int(np.isclose(sizes, sizes.max(), atol=0).argmax())
    if not finite.any():
        return f"No cell has a finite value in both {first} and {second}."
    if sizes[state]:
        by = f"{found.values[state]:+.4g}".replace("-", "−")
        values = f"From {first} to {second} the value changes most at {found.grid.cell_of(state)}"
        values += f", by {by}"
    else:
        values = f"{first} and {second} have the same values"
    if not finite.all():
        values += f" (leaving out {counted(int((~finite).sum()), 'cell')} with no finite value)"
    move = "greedy move" if found.greedy else "best move"
    count = int(found.changed.sum())
    moves = f"the {move} changes in {counted(count, 'cell')}" if count else f"no {move} changes"
    return f"{values}; {moves}."


def distinctions(worlds: Sequence[World]) -> list[str]:
    """Return for each world its settings in which they are not all alike, such as "γ 0.5"."""
    traits = [_traits(world) for world in worlds]
    varying = [key for key in traits[0] if len({each.get(key) for each in traits} - {None}) > 1]
    return [", ".join(filter(None, (each.get(key) for key in varying))) for each in traits]


def describe_runs(runs: Mapping[str, tuple[Settings, Solution]]) -> str:
    """Say how long each of the named runs took."""

    def outcome(settings: Settings, solution: Solution) -> str:
        steps = counted(solution.sweeps, step_name(settings))
        if solution.infinite.all():
            return "has no finite value"
        if solution.status is Status.OUT_OF_TIME:
            return f"ran out of time after {steps}"
        if solution.status is Status.ELSEWHERE:
            return f"settles in {steps}, but not on the true values"
        if not solution.converged:
            return f"has not converged after {steps}"
        return f"converges in {steps}" if settings.uses("sweeps") else "is solved outright"

    return "; ".join(f"{name} {outcome(*run)}" for name, run in runs.items()) + "."


def policy_name(world: World) -> str:
    """Return the policy's name in the settings, else its name in the book, else "painted"."""
    settings = world.settings
    if settings.optimal or not settings.painted:
        return "optimal" if settings.optimal else settings.policy
    return presets.book_name(world) or "painted"


def _traits(world: World) -> dict[str, str | None]:
    settings, policy = world.settings, policy_name(world)
    return {
        "gamma": f"γ {settings.gamma:.12g}",
        "epsilon": f"ε {settings.epsilon:g}" if settings.uses("epsilon") else None,
        "policy": "random walk" if policy == "unblocked" else policy,
        "method": settings.method,
        "slip": f"slip {world.rules.slip:g}",
    } | {
        letter: f"{label} {world.tiles[letter].reward:g}".replace(" -", " −")
        for letter, label in labels(world).items()
    }


def _error(solution: Solution) -> float:
    """Return how far any finite value or Q can be off, rounding included."""
    size = kernels.size(solution.values) + solution.backup.mdp.largest_reward
    return (solution.error_bound or 0) + kernels.ROUNDING * size
