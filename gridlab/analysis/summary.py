"""What a run shows, in a sentence."""

import numpy as np

from gridlab.core.solution import Solution, Status
from gridlab.digits import rounded_up
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.settings import POLICY_ITERATIONS, Settings

CELLS_NAMED = 12


def counted(number: int, noun: str) -> str:
    """Return "1 sweep" or "1,200 sweeps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def step_name(settings: Settings) -> str:
    """Return what one step of the chosen method is called."""
    return "round" if settings.method in POLICY_ITERATIONS else "sweep"


def describe(experiment: Experiment, solution: Solution) -> str:
    """Say how the run ended and how far its values can be from the truth."""
    steps = counted(solution.sweeps, step_name(experiment.settings))
    match solution.status:
        case Status.CONVERGED if experiment.settings.method == "direct":
            outcome = "Solved in closed form"
        case Status.CONVERGED if experiment.settings.method == "auto":
            outcome = "Solved the fastest way"
        case Status.CONVERGED:
            outcome = f"Converged in {steps}"
        case Status.UNFINISHED:
            outcome = f"Not converged after {steps}"
        case Status.CAPPED:
            outcome = f"Not converged: stopped at the cap, after {steps}"
        case Status.OUT_OF_TIME:
            outcome = f"Not converged: out of time after {steps}, so this is the result so far"
        case Status.ROUNDING:
            outcome = "Solved as exactly as rounding allows, which is less than was asked"
        case Status.ELSEWHERE:
            return (
                f"The values settled after {steps}, but on another solution of the equations, "
                "which can happen at γ = 1. The method auto gives the true values."
            )
    if solution.infinite.all():
        return "No cell has a finite value."
    if solution.error_bound is None:
        return f"{outcome}; at γ = 1 the residual does not bound the error."
    return f"{outcome}; no value is off by more than {rounded_up(solution.error_bound)}."


def describe_infinite(experiment: Experiment, solution: Solution) -> str | None:
    """Say which cells have no finite value and why, or return None if all have one."""
    grid, states = experiment.grid, np.flatnonzero(solution.infinite)
    if not len(states):
        return None
    values = solution.values[states]
    reasons = []
    if (grid.final[states]).any():
        reasons.append("lava and exit tiles that hold the agent pay for ever")
    if np.isneginf(values).any():
        reasons.append("at -∞ the agent may never finish, and loses for ever")
    if np.isposinf(values).any():
        reasons.append("at ∞ it can gain for ever")
    if np.isnan(values).any():
        reasons.append("at ? its endless gains and losses have no sum")
    entry = ", the entry among them" if solution.infinite[grid.entries].any() else ""
    named = ", ".join(str(grid.cell_of(state)) for state in states[:CELLS_NAMED])
    more = f" and {len(states) - CELLS_NAMED:,} more" if len(states) > CELLS_NAMED else ""
    return (
        f"At γ = 1 there is no finite value in {counted(len(states), 'cell')}{entry}: "
        f"{'; '.join(reasons)}. Cells: {named}{more}."
    )
