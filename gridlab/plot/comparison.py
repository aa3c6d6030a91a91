"""Experiments side by side: their residuals, their difference, and the strip along γ."""

from collections.abc import Callable, Mapping
from html import escape
from itertools import pairwise

import numpy as np

from gridlab import digits
from gridlab.analysis.comparison import Difference
from gridlab.analysis.discounts import NAMED, Change, Search, cells_of
from gridlab.analysis.summary import step_name
from gridlab.core.policies import mix_evenly
from gridlab.core.solution import Solution
from gridlab.plot import charts, palette
from gridlab.plot.charts import Chart
from gridlab.plot.scene import Frame, Json, Scene, limit_of
from gridlab.worlds.grid import Grid
from gridlab.worlds.settings import Settings

_STRETCH_FILLS = ("#858b9426", "#858b9459")
_LABEL_ROOM, _BADGE_ROOM = 0.085, 0.03
"""The least distance in γ between two labels, and between two badges."""


def residuals(runs: Mapping[str, tuple[Settings, Solution] | None], *, log: bool = True) -> Chart:
    """Return the residuals of the named runs, with each ε marked. None keeps a colour free."""
    swept = {name: run for name, run in runs.items() if run and run[0].uses("sweeps")}
    curves = {
        escape(name): swept[name][1].residuals if name in swept else np.empty(0) for name in runs
    }
    epsilons = sorted({settings.epsilon for settings, _ in swept.values()})
    step = " or ".join(sorted({step_name(run[0]) for run in swept.values()}, reverse=True))
    chart = charts.residuals(curves, min(epsilons, default=None), log=log, step=step or "sweep")
    for epsilon in epsilons[1:]:
        for key, marks in charts.level(epsilon, f"ε = {epsilon:g}", log=log).items():
            chart["layout"][key] += marks
    # Residuals fall, so the legend can dip into the top right corner.
    chart["layout"]["legend"] |= {"x": 1, "xanchor": "right", "yanchor": "middle"}
    chart["layout"]["yaxis"] |= {"tickmode": "auto", "nticks": 4}  # The chart is low.
    # The shortest run crosses the room above ε's line; the room below it stays free.
    for label in chart["layout"].get("annotations", ()):
        label["yanchor"] = "top" if log else "bottom"
    return chart


def difference_scene(found: Difference, first: str = "A", second: str = "B") -> Scene:
    """Return the change in value. Arrows are the old best moves; lit ones are the new."""
    frame = Frame(
        f"V of {second} − V of {first}, {'exact' if found.exact else 'unfinished'}",
        values=found.values,
        arrows=mix_evenly(found.before),
        greedy=found.after & found.changed[:, None] if found.changed.any() else None,
        marked=found.changed,
    )
    decimals = digits.suitable_decimals(found.values, found.grid.world.settings.decimals)
    return Scene(found.grid, frame, limit_of(found.values), decimals)


def strip(
    search: Search,
    grid: Grid,
    marks: Mapping[str, float] = frozendict(),
    tag: Callable[[float | Change], str] = str,
) -> Chart:
    """Return the γ axis, shaded anew after each change of the optimal policy.

    `marks` are named discounts. `tag` gives the `customdata` of a discount or a change.
    """
    changes, steps = search.changes, np.arange(101) / 100
    at = [change.gamma for change in changes]
    stretches = [
        {"type": "rect", "x0": low, "x1": high, "y0": 0, "y1": 1, "layer": "below"}
        | {"fillcolor": _STRETCH_FILLS[number % 2], "line": {"width": 0}}
        for number, (low, high) in enumerate(pairwise([0, *at, 1]))
    ]
    # Plotly reports clicks only on data, so bars that cannot be seen cover the strip.
    cover = {
        "type": "bar",
        "x": steps,
        "y": np.ones(len(steps)),
        "width": 0.01,
        "marker": {"color": "rgba(0,0,0,0)"},
        "customdata": [tag(gamma) for gamma in steps.tolist()],
        "hovertemplate": "γ = %{x}<extra></extra>",
        "hoverlabel": {"bgcolor": palette.GUIDE},
    }
    flags = {
        "type": "scatter",
        "mode": "markers+text",
        "x": at,
        "y": [1.3] * len(changes),
        "text": _labels(changes),
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {
            "symbol": "triangle-down",
            "size": 15 if len(changes) <= 5 * NAMED else 9,
            "color": palette.SERIES[3],
        },
        "customdata": [tag(change) for change in changes],
        "hovertext": [f"γ = {change}: {cells_of(change, grid)}" for change in changes],
        "hoverinfo": "text",
    }
    return charts.chart(
        [cover, flags],
        "Discount γ",
        "",
        showlegend=False,
        hovermode="closest",
        margin={"l": 12, "r": 12, "t": 4, "b": 42},
        shapes=stretches,
        annotations=_names(marks),
        xaxis={"range": [-0.03, 1.03], "dtick": 0.1, "showgrid": False, "ticks": "outside"},
        yaxis={"range": [0, 2.3], "visible": False},
    )


def _labels(changes: list[Change]) -> list[str]:
    """Label each change that leaves its left neighbour's label room."""
    labels, free = [], 0.0
    for change in changes:
        fits = change.gamma >= free and change.located
        labels.append(str(change) if fits else "")
        free = change.gamma + _LABEL_ROOM if fits else free
    return labels


def _names(marks: Mapping[str, float]) -> list[Json]:
    """Return a badge for each discount, which marks that lie close together share."""
    badges: dict[float, Json] = {}
    for colour, (name, gamma) in zip(palette.SERIES, marks.items(), strict=False):
        look = {"bgcolor": colour, "font": {"color": palette.ink_on(colour)}, "showarrow": False}
        place = next((taken for taken in badges if abs(taken - gamma) < _BADGE_ROOM), gamma)
        badge = badges.setdefault(place, {"x": gamma, "y": 0.5, "text": " "} | look)
        badge["text"] += f"{escape(name)} "
    return list(badges.values())
