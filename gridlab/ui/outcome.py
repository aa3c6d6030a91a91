"""What is said below a solved board."""

from gridlab.analysis import summary
from gridlab.core.solution import Solution
from gridlab.plot.parts import Part, group, text
from gridlab.plot.scene import Frame, limit_of
from gridlab.ui import commands
from gridlab.ui.controls import button
from gridlab.ui.solving import Run

UNSEEN = 1e-6
"""An error of this share of the largest value shows in no digit."""


def sentence(run: Run, frame: Frame) -> Part:
    """How the run ended and, where cells are flagged, what the flags mean."""
    words = summary.describe(run.experiment, run.solution)
    if frame.marked is not None and frame.marked.any():
        flagged = summary.counted(int(frame.marked.sum()), "flagged cell")
        words += f" The policy is not greedy in {flagged}."
    elif frame.marked is not None:
        words += " The policy is greedy in every cell."
    return text(words, "lead")


def inexact(solution: Solution) -> Part | None:
    """A warning, on a page that promises exact values, if these may not be."""
    bound, size = solution.error_bound, limit_of(solution.values)
    if solution.converged or (bound is not None and bound <= UNSEEN * size):
        return None
    error = "" if bound is None else f", and may be off by {bound:.2g}"
    return text(f"These values are not exact ({solution.status}){error}.", "warning")


END_EPISODES = button(
    "Make them end the episode", command=commands.call(commands.set_finals, "end")
)


def infinite_cells(run: Run) -> Part | None:
    """Why some cells have no finite value, and the cure if held tiles are the cause."""
    why = summary.describe_infinite(run.experiment, run.solution)
    if why is None:
        return None
    is_held = run.solution.infinite[run.experiment.grid.final].any()
    return group("advice", text(why, "warning"), END_EPISODES if is_held else None)
