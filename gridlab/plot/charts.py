"""Line charts as Plotly's plain dictionaries.

Building a `plotly.graph_objects.Figure` takes longer than solving the lecture's world, so the app
sends these as they are; `figure` wraps one for a notebook.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridlab.core.arrays import Floats
from gridlab.plot import palette
from gridlab.plot.scene import Json

type Chart = Json
"""{"data": traces, "layout": layout}."""

MAX_POINTS = 600


def line(name: str, x: NDArray[Any], y: NDArray[Any], colour: str, dash: str = "solid") -> Json:
    """Return a curve. A long one is thinned, keeping its start, its end and its shape."""
    if len(x) > MAX_POINTS:
        evenly, early = (f(1, len(x), MAX_POINTS // 2) for f in (np.linspace, np.geomspace))
        kept = np.unique(np.concatenate([evenly, early]).round().astype(int)) - 1
        x, y = x[kept], y[kept]
    return {
        "type": "scatter",
        "mode": "lines+markers" if len(x) <= 40 and dash == "solid" else "lines",
        "name": name,
        "x": x,
        "y": y,
        "line": {"color": colour, "width": 2.5, "dash": dash},
        "hovertemplate": "%{x}: %{y:.4g}",
    }


def level(y: float, label: str, *, log: bool) -> Json:
    """Return the layout keys that draw a labelled horizontal line."""
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    at = {"xref": "paper", "x": 0.02, "y": np.log10(y) if log else y}
    return {
        "shapes": [{"type": "line", **across, "line": {"color": palette.GUIDE, "dash": "dot"}}],
        "annotations": [
            {"text": label, **at, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
        ],
    }


def chart(
    traces: Sequence[Json], x_title: str, y_title: str, *, log: bool = False, **layout: Any
) -> Chart:
    """Return a chart in gridlab's style. `xaxis` and `yaxis` in `layout` add to the axes."""
    axis = {"automargin": True, "zeroline": False, "exponentformat": "power"}
    y_axis = {**axis, "title": {"text": y_title, "standoff": 6}, "type": "log" if log else "linear"}
    x_axis = {**axis, "title": {"text": x_title, "standoff": 6}, "exponentformat": "SI"}
    return {
        "data": list(traces),
        "layout": {
            "margin": {"l": 58, "r": 12, "t": 10, "b": 42},
            "showlegend": sum(trace.get("showlegend", True) for trace in traces) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            **layout,
            "xaxis": x_axis | layout.get("xaxis", {}),
            "yaxis": y_axis | layout.get("yaxis", {}),
        },
    }


def residuals(
    runs: Mapping[str, Floats], epsilon: float | None, *, log: bool = True, step: str = "sweep"
) -> Chart:
    """Return each run's residual against its sweeps, with ε marked."""
    heights = np.concatenate([*runs.values(), [epsilon or 0]])
    positive = heights[(heights > 0) & np.isfinite(heights)]
    low, high = (positive.min(), positive.max()) if len(positive) else (1e-6, 1)
    # A logarithmic axis has no zero: a residual of 0 is drawn as a triangle on its floor.
    floor = max(low / 10, 1e-320) if log else 0
    traces = []
    for colour, (name, changes) in zip(palette.SERIES, runs.items(), strict=False):
        sweeps = np.arange(1, len(changes) + 1)
        traces.append(line(name, sweeps, np.maximum(changes, floor), colour))
        if log and (changes == 0).any():
            traces.append(_zero_marker(int(sweeps[changes == 0][0]), floor, colour))
    longest = max([1, *map(len, runs.values())])
    span = np.log10([floor, high]) + np.array([-0.4, 0.5]) if log else [-0.03 * high, 1.12 * high]
    return chart(
        traces,
        step.capitalize(),
        "Residual",
        log=log,
        xaxis={"range": [0, longest * 1.04], **({"dtick": 1} if longest < 8 else {})},
        yaxis={"range": list(span), **({"dtick": 1} if log and np.ptp(span) < 5 else {})},
        **(level(epsilon, f"ε = {epsilon:g}".replace("e-0", "e-"), log=log) if epsilon else {}),
    )


def _zero_marker(x: int, y: float, colour: str) -> Json:
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [x],
        "y": [y],
        "text": ["0 "],
        "textposition": "middle left",
        "marker": {"symbol": "triangle-down", "size": 13, "color": colour},
        "hovertemplate": "%{x}: exactly 0<extra></extra>",
        "showlegend": False,
    }
