"""The pictures of convergence: errors and bounds, the race, sweeps against γ, the contraction."""

import json
from collections.abc import Mapping, Sequence

import numpy as np

from gridlab.analysis.bounds import Bounds
from gridlab.analysis.convergence import Effort, Lane
from gridlab.core.arrays import Floats
from gridlab.plot import palette
from gridlab.plot.charts import Chart, broad, chart, counting_axis, level, line, on_log_axis
from gridlab.plot.scene import Frame, Json, Scene, limit_of
from gridlab.worlds.grid import Grid

BLUE, ORANGE, GREEN, PURPLE = palette.SERIES[:4]

_DASHES = ("solid", "25px,5px", "20px,10px", "15px,15px", "10px,20px", "5px,25px", "solid", "solid")
"""Each lane leaves gaps for those below it, so that curves that coincide all show."""


def bounds(residuals: Floats, found: Bounds, epsilon: float, step: str = "sweep") -> Chart:
    """Return the residual and the true error of each sweep, below both bounds."""

    def curve(name: str, y: Floats, colour: str, dash: str = "solid", first: int = 0) -> Json:
        return line(name, first + np.arange(len(y)), y, colour, dash)

    curves = [
        curve("Residual", residuals, BLUE, first=1),
        broad(curve("True error", found.errors, ORANGE)),
        curve("Bound before the fact", found.before, PURPLE, "16px,8px"),
        curve("Bound after the fact", found.after, GREEN, "3px,5px"),
    ]
    drawn = [each for each in curves if len(each["y"])]
    return on_log_axis(drawn, step.capitalize(), "Largest difference", epsilon)


def race(lanes: Mapping[str, Lane], epsilon: float, *, errors: bool = False) -> Chart:
    """Return each method's residual, or its true error, against the backups that it has done."""
    lines = [
        line(name, lane.backups, lane.errors if errors else lane.solution.residuals, colour, dash)
        for (name, lane), colour, dash in zip(lanes.items(), palette.SERIES, _DASHES, strict=False)
    ]
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 12}}
    title = "True error" if errors else "Residual"
    return on_log_axis(lines, "Backups", title, None if errors else epsilon, legend=legend)


def last_changes(grid: Grid, changes: Floats) -> Scene:
    """Return a board on which the cells that set the residual stand out, at 100."""
    frame = Frame("Last change, in % of the residual", 100 * changes / limit_of(changes))
    return Scene(grid, frame, 100, scale="sequential")


def efforts(found: Sequence[Effort], gamma: float, step: str = "sweep") -> Chart:
    """Return the sweeps taken and predicted against γ. A click on a point chooses its γ."""
    gammas = np.array([effort.gamma for effort in found])
    taken = line("Taken", gammas, np.array([effort.taken for effort in found]), BLUE)
    taken["marker"] = {
        "size": np.where(gammas == gamma, 14, 8),
        "symbol": ["circle" if effort.finished else "triangle-up-open" for effort in found],
    }
    taken["text"] = ["" if effort.finished else "more than " for effort in found]
    taken["hovertemplate"] = "γ = %{x}: %{text}%{y:,}"
    limits = np.array([effort.predicted or np.nan for effort in found])
    predicted = line("Predicted at most", gammas, limits, PURPLE, "dash")
    clicks = {"customdata": [json.dumps([[["world", "settings", "gamma"], g]]) for g in gammas]}
    return chart(
        [taken | clicks, predicted | clicks],
        "Discount γ",
        f"{step.capitalize()}s",
        log=True,
        xaxis={"range": [-0.03, 1.03]},
        yaxis={"dtick": 1, "exponentformat": "none"},
    )


def ratios(measured: Floats, gamma: float, step: str = "sweep") -> Chart:
    """Return each residual over the one before, beside γ."""
    last = len(measured) + 1
    return chart(
        [line("Ratio", np.arange(2, last + 1), measured, ORANGE)],
        step.capitalize(),
        "Ratio of residuals",
        xaxis=counting_axis(last),
        yaxis={"range": [-0.05, 1.15 * measured.max(initial=1)]},
        **level(gamma, f"γ = {gamma:.12g}", log=False),
    )


def contraction(distances: Floats, gamma: float) -> Chart:
    """Return the distance between two tables, below its start times γᵏ."""
    sweeps = np.arange(len(distances))
    lines = [
        broad(line("Distance", sweeps, distances, BLUE)),
        line("Shrinking by just γ", sweeps, distances[0] * gamma**sweeps, PURPLE, "dash"),
    ]
    return on_log_axis(lines, "Sweep", "Distance")
