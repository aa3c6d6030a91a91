"""The pictures of convergence: errors and bounds, the race, sweeps against γ, the contraction."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gridlab.analysis.bounds import Bounds
from gridlab.analysis.convergence import Effort, Lane
from gridlab.core.arrays import Floats
from gridlab.plot import palette
from gridlab.plot.charts import Chart, chart, level, line
from gridlab.plot.scene import Frame, Json, Scene, limit_of
from gridlab.worlds.grid import Grid

BLUE, ORANGE, GREEN, PURPLE = palette.SERIES[:4]

_DASHES = ("solid", "25px,5px", "20px,10px", "15px,15px", "10px,20px", "5px,25px", "solid", "solid")
"""Each lane leaves gaps for those below it, so that curves that coincide all show."""


def counting_axis(last: float) -> Json:
    """Return an axis from 0 to `last` that has ticks only at whole numbers."""
    return {"range": [0, last * 1.04], **({"dtick": 1} if last < 8 else {})}


def on_log_axis(
    curves: Sequence[Json], x_title: str, y_title: str, epsilon: float | None = None, **layout: Any
) -> Chart:
    """Return curves on a logarithmic axis, which has no zero: that is a triangle on its floor."""
    heights = np.concatenate([*(curve["y"] for curve in curves), [epsilon or 0]])
    positive = heights[heights > 0]
    low, high = (positive.min(), positive.max()) if len(positive) else (1e-6, 1)
    floor = max(low / 10, 1e-320) if (heights[:-1] == 0).any() else low
    traces = []
    for curve in curves:
        is_zero = curve["y"] == 0
        traces.append(curve | {"y": np.maximum(curve["y"], floor)})
        if is_zero.any():
            marker = {"symbol": "triangle-down", "size": 13 * is_zero, "line": {"width": 0}}
            traces[-1] |= {"mode": "lines+markers", "marker": marker}
            traces[-1] |= {"text": [f"{y:.4g}" for y in curve["y"]]}
            traces[-1] |= {"hovertemplate": "%{x}: %{text}"}
    if epsilon:
        layout |= level(epsilon, f"ε = {epsilon:g}", log=True)
    longest = max(curve["x"].max(initial=1) for curve in curves) if curves else 1
    layout["xaxis"] = counting_axis(longest)
    bottom, top = np.log10(floor) - 0.6, np.log10(high) + 0.5
    layout["yaxis"] = {"range": [bottom, top], "dtick": int(top - bottom) // 7 + 1}
    return chart(traces, x_title, y_title, log=True, **layout)


def bounds(residuals: Floats, found: Bounds, epsilon: float, step: str = "sweep") -> Chart:
    """Return the residual and the true error of each sweep, below both bounds."""
    curves = [
        ("Residual", residuals, 1, BLUE, "solid"),
        ("True error", found.errors, 0, ORANGE, "solid"),
        ("Bound before the fact", found.before, 0, PURPLE, "9px,7px"),
        ("Bound after the fact", found.after, 0, GREEN, "3px,5px"),
    ]
    lines = [
        line(name, first + np.arange(len(y)), y, colour, dash)
        for name, y, first, colour, dash in curves
        if len(y)
    ]
    return on_log_axis(lines, step.capitalize(), "Largest difference", epsilon)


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
        **level(gamma, f"γ = {gamma:g}", log=False),
    )


def contraction(distances: Floats, gamma: float) -> Chart:
    """Return the distance between two tables, below its start times γᵏ."""
    sweeps = np.arange(len(distances))
    lines = [
        line("Distance", sweeps, distances, BLUE),
        line("Shrinking by just γ", sweeps, distances[0] * gamma**sweeps, PURPLE, "dash"),
    ]
    return on_log_axis(lines, "Sweep", "Distance")
