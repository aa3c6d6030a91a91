"""The sentences of a verdict."""

from collections.abc import Sequence

import numpy as np

from gridlab.analysis import summary
from gridlab.analysis.check.report import Report
from gridlab.analysis.check.trials import Ending, Finding
from gridlab.worlds.experiment import Experiment

ONLY_TURNED = "As drawn, the table has gaps or the wrong shape; it fits the map only when turned."

_NEARLY_RIGHT = 3
"""Significant digits from which a difference is more likely one of printing than of solving."""


def answer(experiment: Experiment, ending: Ending) -> str:
    """Name what a table was compared with."""
    settings = experiment.settings
    step = summary.step_name(settings)
    if ending.is_fixed_point:
        return "the fixed point"
    if settings.method == "auto":
        return f"the solution at tolerance {settings.tolerance:g}"
    if settings.sweeps is not None:
        return f"{step} {settings.sweeps:,}"
    return f"the run stopped at ε = {settings.epsilon:g} ({step} {ending.solution.sweeps:,})"


def cells(report: Report) -> str:
    """Count the cells that differ."""
    return summary.counted(int(report.differs.sum()), "cell")


def explained(findings: Sequence[Finding], *, exactly: bool) -> str:
    """Say how many changes give the table, how nearly, and what else gives it."""
    best = findings[0].mistakes
    table = "exactly this table" if exactly else f"this table to within {findings[0].miss:.2g}"
    text = f"Two changes to the experiment give {table}."
    if len(best) == 1:
        text = f"One change to the experiment gives {table}."
    if not exactly:
        text += " The rest may come from sweeps that stopped a little early."
    for other in findings:
        if {mistake.kind for mistake in other.mistakes} != {mistake.kind for mistake in best}:
            said = " ".join(mistake.message for mistake in other.mistakes)
            return f"{text} At these digits there is another explanation too: {said}"
    return text


def unexplained(finished: bool) -> str:
    if finished:
        return "None of the usual mistakes explains it."
    return "The search for a cause ran out of time."


def where_to_look(experiment: Experiment, report: Report) -> str:
    """Say where to look for the fault in a table of values that nothing explains."""
    if report.worst is None or report.violation is None:
        return ""
    grid, gaps = experiment.grid, np.abs(report.given - report.expected)[report.differs]
    if grid.final[report.differs].all():
        state = int(report.differs.argmax())
        return (
            f"Only terminal cells differ: here {grid.cell_of(state)} is worth "
            f"{report.expected[state]:g}. Books often print a reward or 0 there; leave them blank."
        )
    if (error := report.violation[report.worst]) > 2 * report.tolerance:
        text = (
            f"Its Bellman equation is most violated at {grid.cell_of(report.worst)}: one backup "
            f"from the table's own numbers changes that value by {error:.3g}."
        )
    else:
        text = (
            "It meets its Bellman equation as far as its digits show, yet is off by up to "
            f"{gaps.max():.3g}."
        )
    return text + _on_the_printing(experiment, report)


def _on_the_printing(experiment: Experiment, report: Report) -> str:
    """Return a hint if the way that the table was printed may be all that is wrong."""
    if np.isin(report.given[experiment.grid.steerable], range(experiment.mdp.n_actions)).all():
        return " If these numbers stand for moves, write arrows: programs number moves differently."
    given, expected = report.given[report.differs], report.expected[report.differs]
    leading = 10.0 ** np.floor(np.log10(np.abs(expected)))
    digits = np.floor(np.log10(5 * leading / np.abs(given - expected))).min()
    if len(given) > 2 and digits >= _NEARLY_RIGHT:
        return (
            f" Every value is right to {digits:.0f} significant digits. If it was printed that "
            "way, or computed in single precision, round all cells to the same few decimals."
        )
    return ""
