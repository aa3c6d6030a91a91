"""How fast the values converge: by method, by γ, and from different starting tables."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gridlab.analysis.bounds import predicted_sweeps, true_error
from gridlab.core import kernels, loop
from gridlab.core.arrays import Floats, Values
from gridlab.core.budget import out_of_time
from gridlab.core.methods import EVALUATION_SWEEPS
from gridlab.core.solution import Estimate, Solution, Status
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.settings import POLICY_ITERATIONS, Init, Method, Order
from gridlab.worlds.world import World

GAMMAS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)

WORK = 500_000_000
"""One run among many reads at most so many transitions, so that the others get their turn."""
SWEEP_OVERHEAD = 5_000
"""Starting a sweep costs about as much as reading so many transitions."""
_SWEEPS_A_ROUND = frozendict({"policy-iteration": 200, "modified-policy-iteration": 10})
"""What a round costs, roughly."""

CLEAR_OF_ROUNDING = 1e-10
"""Two differences have a trustworthy ratio while they exceed this share of the values."""

type Entrant = tuple[Method, Order]

SWEEPERS: frozendict[str, Entrant] = frozendict(
    {
        "Synchronous": ("sync", "states"),
        "In place, by state": ("in-place", "states"),
        "In place, reversed": ("in-place", "reversed"),
        "In place, from the exits": ("in-place", "from-exits"),
        "In place, random": ("in-place", "random"),
        "Q-iteration": ("q-iteration", "states"),
    }
)
IMPROVERS: frozendict[str, Entrant] = frozendict(
    {
        "Modified policy iteration": ("modified-policy-iteration", "states"),
        "Policy iteration": ("policy-iteration", "states"),
    }
)


def by_method(world: World, method: Method) -> World:
    """Return a world that seeks the same values by another method, and stops by ε."""
    policy = "optimal" if world.settings.optimal else world.settings.policy
    return world.with_settings(method=method, policy=policy, sweeps=None)


def sweeping(world: World) -> World:
    """Return a world that sweeps until ε: by its own method, unless that has no sweeps."""
    return by_method(world, world.settings.method if world.settings.uses("sweeps") else "sync")


def sweep_cost(experiment: Experiment) -> int:
    """Return the time of one sweep, or round, in transitions read."""
    sweeps = _SWEEPS_A_ROUND.get(experiment.settings.method, 1)
    return sweeps * (len(experiment.mdp.successors) + SWEEP_OVERHEAD)


def limited_run(experiment: Experiment, see: Callable[[Values], object] | None = None) -> Solution:
    """Run until ε, or until WORK is done. `see` is shown every table, the starting one first."""
    most = max(WORK // sweep_cost(experiment), 2)

    def estimates() -> Iterator[Estimate]:
        for estimate in islice(experiment.estimates(), most + 1):
            if see:
                see(estimate.values)
            yield estimate

    epsilon = experiment.settings.epsilon
    solution = loop.run(experiment.backup, estimates(), epsilon=epsilon)
    is_cut = solution.sweeps == most and solution.residuals[-1] > epsilon
    return replace(solution, status=Status.CAPPED) if is_cut else solution


def last_changes(experiment: Experiment) -> Floats:
    """Return each state's change in the last sweep that changed any."""
    tables = deque[Values](maxlen=3)
    infinite = limited_run(experiment, tables.append).infinite
    changes = np.abs(np.diff(np.where(infinite, 0, tables), axis=0))
    return np.where(infinite, np.nan, changes[-1 if changes[-1].any() else 0])


@dataclass(frozen=True)
class Lane:
    """One method's part in a race."""

    method: Method
    solution: Solution
    errors: Floats
    """The true error after each sweep."""

    @property
    def backups(self) -> Floats:
        """The backups done after each sweep. One backup updates one state, whatever its moves."""
        passes = 1 + EVALUATION_SWEEPS if self.method == "modified-policy-iteration" else 1
        return np.arange(1.0, self.solution.sweeps + 1) * passes * len(self.solution.values)

    @property
    def solves(self) -> int:
        """The linear systems solved besides, which no count of backups includes."""
        return self.solution.sweeps if self.method == "policy-iteration" else 0


def race(experiment: Experiment) -> dict[str, Lane]:
    """Run every method that finds these values by sweeps, from the same start to the same ε."""
    exact = experiment.exact()

    def lane(method: Method, order: Order) -> Lane:
        errors: list[float] = []
        world = by_method(experiment.world, method).with_settings(order=order)
        solution = limited_run(
            Experiment(world, experiment.grid), lambda v: errors.append(true_error(v, exact))
        )
        return Lane(method, solution, np.array(errors[1:]))

    entrants = SWEEPERS | IMPROVERS if experiment.settings.optimal else SWEEPERS
    return {
        name: lane(*entrant)
        for name, entrant in entrants.items()
        if not out_of_time(lambda: "Racing the methods")
    }


def held_cells_decide(experiment: Experiment, lanes: Sequence[Lane]) -> bool:
    """Say whether cells that hold the agent set the last residual of every sweeping method.

    Such a cell reads only itself, so in any order its change in sweep k is γᵏ⁻¹ times its first.
    """
    gamma, start = experiment.settings.gamma, experiment.start
    held = experiment.grid.per_state(lambda tile: tile.then == "hold")
    if not held.any() or not 0 < gamma < 1:
        return False
    first = np.abs(experiment.backup(start) - start)[held].max()
    runs = [lane.solution for lane in lanes if lane.method not in POLICY_ITERATIONS]
    return bool(first > experiment.settings.epsilon and runs) and all(
        run.converged and np.isclose(run.residuals[-1], first * gamma ** (run.sweeps - 1), 1e-3, 0)
        for run in runs
    )


@dataclass(frozen=True)
class Effort:
    """The sweeps needed at one γ."""

    gamma: float
    taken: int
    finished: bool
    predicted: int | None


def efforts(experiment: Experiment) -> list[Effort]:
    """Run the experiment at each γ and at its own, lowest first, for as long as there is time."""
    found = []
    for gamma in sorted({*GAMMAS, experiment.settings.gamma}):
        if out_of_time(lambda: "Counting the sweeps at each γ"):
            break
        trial = experiment.with_settings(gamma=gamma)
        run = limited_run(trial)
        finished = run.status in (Status.CONVERGED, Status.ELSEWHERE)
        found.append(Effort(gamma, run.sweeps, finished, predicted_sweeps(trial)))
    return found


def ratios(gaps: Floats, values: Values) -> Floats:
    """Return each gap over the one before, until the gaps between such values drown in rounding."""
    noise = CLEAR_OF_ROUNDING * kernels.size(values)
    clear = gaps[: np.logical_and.accumulate(gaps > noise).sum() + 1]
    return clear[1:] / clear[:-1]


def two_starts(world: World, other: Init) -> tuple[World, World]:
    """Return a world that sweeps from its own starting table, and one that starts from `other`."""
    settings = world.settings
    first = by_method(world, "in-place" if settings.method == "in-place" else "sync")
    if other != settings.init:
        return first, first.with_settings(init=other)
    # The seed also shuffles a random order, and both tables must meet the same operator.
    if other == "random" and not (settings.method == "in-place" and settings.order == "random"):
        return first, first.with_settings(seed=settings.seed ^ 1)
    return first, first.with_settings(init="zeros" if other == "random" else "random")


def distances(first: Experiment, second: Experiment, sweeps: int) -> Floats:
    """Return ‖u_k − v_k‖ for k = 0..sweeps, where u and v are the two experiments' tables."""
    found = []
    for u, v in islice(zip(first.estimates(), second.estimates(), strict=False), sweeps + 1):
        found.append(kernels.distance(u.values, v.values))
        if out_of_time(lambda: "Sweeping both tables"):
            break
    return np.array(found)
