"""What each study of convergence, and each form of the equations, shows: in a sentence."""

from collections.abc import Mapping

import numpy as np

from gridlab.analysis.bounds import Bounds, predicted_sweeps
from gridlab.analysis.convergence import Lane, held_cells_decide, ratios
from gridlab.analysis.equations import MatrixName, Series, System
from gridlab.analysis.summary import counted, describe, step_name
from gridlab.core.arrays import Floats
from gridlab.core.solution import Solution
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.settings import POLICY_ITERATIONS

NOTHING_FINITE = "No cell has a finite value, so there is nothing to converge to."
OUT_OF_TIME = "Time ran out, so this is the result so far."


def of_bounds(experiment: Experiment, solution: Solution, bounds: Bounds) -> str:
    """Set the sweeps taken against those predicted, and the true error against its bound."""
    if solution.infinite.all():
        return NOTHING_FINITE
    step, predicted = step_name(experiment.settings), predicted_sweeps(experiment)
    promise = (
        "At γ = 1 there is no contraction, and so no bound."
        if predicted is None
        else f"The bound predicts at most {counted(predicted, step)}."
    )
    if not solution.converged:
        return f"{promise} {describe(experiment, solution)}"
    taken = f"{promise} The run took {counted(solution.sweeps, step)}"
    if len(bounds.errors) <= solution.sweeps:
        return f"{taken}. Time ran out before its true error was measured."
    if bounds.errors[-1] == 0:
        return f"{taken}, and left no error that can be measured."
    error = f"{taken}, and left a true error of {bounds.errors[-1]:.2g}"
    if predicted is None:
        return f"{error}."
    times = bounds.errors[-1] / experiment.settings.epsilon
    error += f", which is {times:.3g} times ε"
    if np.allclose(bounds.errors, bounds.before, rtol=1e-3, atol=0):
        return f"{error}. Here both bounds are exact, so the three curves coincide."
    return f"{error}; the bound says {bounds.after[-1]:.2g}."


def of_race(experiment: Experiment, lanes: Mapping[str, Lane]) -> str:
    """Name the winner among the methods that do nothing but backups, or say why they tie."""
    if any(lane.solution.infinite.all() for lane in lanes.values()):
        return NOTHING_FINITE
    if held_cells_decide(experiment, [*lanes.values()]):
        return (
            f"Every kind of sweep takes {lanes['Synchronous'].solution.sweeps:,}, and the curves "
            "coincide. A cell that holds the agent reads only itself, so in any order its change "
            "shrinks by exactly γ a sweep, and that change is the largest."
        )
    work = {
        name: int(lane.backups[-1])
        for name, lane in lanes.items()
        if lane.solution.converged and not lane.solves
    }
    if not work:
        return "No method has reached the true values by backups alone; this is how far they got."
    best, worst = min(work.values()), max(work.values())
    if best == worst:
        return f"Each method that finishes by backups alone needs {counted(best, 'backup')}."
    fastest, slowest = (next(n for n in work if work[n] == count) for count in (best, worst))
    return (
        f"“{fastest}” needs {counted(best, 'backup')} and “{slowest}” needs {worst:,}, "
        f"which is {worst / best:.2f} times as many."
    )


def of_ratios(experiment: Experiment, solution: Solution) -> str:
    """Say by how much a sweep shrinks the residual, which is why a small γ converges sooner."""
    gamma, step = experiment.settings.gamma, step_name(experiment.settings)
    measured = ratios(solution.residuals, solution.values)
    if solution.infinite.all():
        return NOTHING_FINITE
    if not len(measured):
        return f"The run ends after {counted(solution.sweeps, step)}, so there is no ratio to take."
    found = f"In the end a {step} multiplies the residual by {measured[-1]:.4g}"
    if experiment.settings.method in POLICY_ITERATIONS:
        return f"{found}. A round is more than one backup, so γ = {gamma:.12g} is no limit to that."
    if gamma == 1:
        return f"{found}. At γ = 1 nothing but the end of the episodes can make it shrink."
    return (
        f"{found}, and it can never be more than γ = {gamma:.12g}. The smaller γ is, the faster "
        f"the residual falls to ε; here that takes {'' if solution.converged else 'more than '}"
        f"{counted(solution.sweeps, step)}."
    )


def of_contraction(solution: Solution, distances: Floats) -> str:
    """Say how the distance between two tables shrinks; `solution` is where one of them leads."""
    gamma, measured = solution.backup.gamma, ratios(distances, solution.values)
    if solution.infinite.all():
        return NOTHING_FINITE
    if not len(measured):
        return (
            f"The tables start {distances[0]:.3g} apart, and no sweep has any distance to shrink."
        )
    promise = f"γ = {gamma:.12g} is the most it can keep"
    if gamma == 1:
        promise = "at γ = 1 the distance cannot grow, but need not shrink"
    return (
        f"The tables start {distances[0]:.3g} apart, and are {distances[-1]:.2g} apart after "
        f"{counted(len(distances) - 1, 'sweep')}. No sweep keeps more than {measured.max():.4g} "
        f"of the distance; {promise}."
    )


def of_matrix(system: System, name: MatrixName, move: int, state: int, *, columns: bool) -> str:
    """Say what a matrix holds, which way round it is written, and where one state is in it."""
    line = "column" if columns and name != "r" else "row"
    policy = "the optimal policy" if system.experiment.settings.optimal else "the policy"
    holds = {
        "policy": f"how often {policy} takes each move",
        "transitions": f"where the move “{system.experiment.world.rules.moves[move]}” leads",
        "rewards": "what each move pays on average",
        "P": f"where one step of {policy} leads",
        "r": f"what one step of {policy} pays on average",
    }[name]
    sums = "" if name in ("rewards", "r") else ", and sums to one"
    if name in ("transitions", "P") and (ends := int(system.ending.sum())):
        sums += f", except in the {counted(ends, 'state')} where the episode ends"
    return (
        f"Each {line} is a state and says {holds}{sums}. "
        f"The marked {line} is {_named(system, state)}."
    )


def of_cell(system: System, optimal: Solution, state: int) -> str:
    """Say what a cell is worth, and what it could be worth."""
    value, best = _worth(system.solution.values[state]), _worth(optimal.values[state])
    said = f"State {_named(system, state)} has {value}"
    if system.experiment.settings.optimal:
        said += " under the optimal policy, which is π below"
    elif value == best:
        said += " under this policy, as under the optimal one"
    else:
        said += f" under this policy, and {best} under the optimal one"
    return f"{said}. Inspect chooses another cell."


def of_system(system: System, *, columns: bool) -> str:
    """Say how large the system is, and whether it has a closed form."""
    said = f"Each state has one linear equation, {system.size:,} in all"
    if system.experiment.settings.optimal:
        said += ", once the optimal policy is known"
    way = f"In P each {'column' if columns else 'row'} is a state"
    if system.invertible:
        return f"{said}. The system has exactly one solution. {way}."
    return f"{said}. At γ = 1 some episodes never end, so I − P has no inverse. {way}."


def of_series(system: System, series: Series, state: int) -> str:
    """Say how near a partial sum is to the closed form."""
    terms = counted(series.stop, "term")
    limit, total = system.solution.values[state], series.total[state]
    said = f"After {terms} the sum in {_named(system, state)} is {_signed(total)}"
    if not np.isfinite(limit):
        return f"{said}, and it has no finite limit."
    goal = "the closed form gives" if system.invertible else "its limit is"
    cells = "cell with a finite value" if system.solution.infinite.any() else "cell"
    error = series.errors[series.stop - 1]
    return f"{said}; {goal} {_signed(limit)}. The worst {cells} is {error:.3g} away."


def _named(system: System, state: int) -> str:
    return f"s{state + 1} at {system.experiment.grid.cell_of(state)}"


def _signed(value: float) -> str:
    return f"{round(value, 9) + 0.0:.4g}".replace("-", "−")


def _worth(value: float) -> str:
    return f"the value {_signed(value)}" if np.isfinite(value) else "no finite value"
