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
from gridlab.plot.scene import Json, limit_of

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


def broad(curve: Json) -> Json:
    """Return a curve as a pale band, so that a bound which lies on it still shows."""
    return curve | {"mode": "lines", "opacity": 0.5, "line": curve["line"] | {"width": 9}}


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
            "margin": {"l": 58, "r": 12, "t": 10, "b": 40},
            "showlegend": sum(trace.get("showlegend", True) for trace in traces) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            **layout,
            "xaxis": x_axis | layout.get("xaxis", {}),
            "yaxis": y_axis | layout.get("yaxis", {}),
        },
    }


def counting_axis(last: float) -> Json:
    """Return an axis from 0 to `last` that has ticks only at whole numbers."""
    return {"range": [0, last * 1.04], **({"dtick": 1} if last < 8 else {})}


def on_log_axis(
    curves: Sequence[Json], x_title: str, y_title: str, epsilon: float | None = None, **layout: Any
) -> Chart:
    """Return curves on a logarithmic axis, which has no zero: that is a triangle on its floor."""
    heights = np.concatenate([*(curve["y"] for curve in curves), [epsilon or 0]])
    positive = heights[(heights > 0) & np.isfinite(heights)]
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
    layout |= _threshold(epsilon, log=True)
    longest = max((curve["x"].max(initial=1) for curve in curves), default=1)
    layout["xaxis"] = counting_axis(longest)
    bottom, top = np.log10(floor) - 0.6, np.log10(high) + 0.5
    decades = {"dtick": 1} if top - bottom < 6 else {"nticks": 7}
    layout["yaxis"] = {"range": [bottom, top], "minorloglabels": "none", **decades}
    return chart(traces, x_title, y_title, log=True, **layout)


def residuals(
    runs: Mapping[str, Floats], epsilon: float | None, *, log: bool = True, step: str = "sweep"
) -> Chart:
    """Return each run's residual against its sweeps, with ε marked."""
    curves = [
        line(name, np.arange(1, len(changes) + 1), changes, colour)
        for colour, (name, changes) in zip(palette.SERIES, runs.items(), strict=False)
    ]
    if log:
        return on_log_axis(curves, step.capitalize(), "Residual", epsilon)
    high = limit_of(*runs.values(), np.array([epsilon or 0]))
    return chart(
        curves,
        step.capitalize(),
        "Residual",
        xaxis=counting_axis(max([1, *map(len, runs.values())])),
        yaxis={"range": [-0.03 * high, 1.12 * high]},
        **_threshold(epsilon, log=False),
    )


def _threshold(epsilon: float | None, *, log: bool) -> Json:
    return level(epsilon, f"ε = {epsilon:g}".replace("e-0", "e-"), log=log) if epsilon else {}
