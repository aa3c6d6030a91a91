"""Pictures of episodes: a walk and its return, many returns and their mean, and time spent."""

from dataclasses import replace
from html import escape
from itertools import cycle

import numpy as np

from gridlab import digits
from gridlab.analysis.narration import number, share
from gridlab.analysis.returns import CUT_OFF, Sample, Walker
from gridlab.core.arrays import Floats
from gridlab.core.episodes import Episode
from gridlab.plot import charts, palette
from gridlab.plot.charts import Chart
from gridlab.plot.scene import Frame, Json, Scene, limit_of

BINS = 36
TRAIL, WHOLE_TRAIL = 25, 400
"""The most states drawn behind the agent while it walks, and when it has stopped."""
BAND_FROM = 10
"""Fewer episodes say too little about their spread."""

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RETURN, _REWARD = palette.SERIES[5], palette.SERIES[1]
_FATES = frozendict(
    {"Lava": palette.LOOKS["lava"].colour, "Exit": palette.LOOKS["exit"].colour}
    | {CUT_OFF: palette.GUIDE}
)


def last_frame(episode: Episode) -> int:
    """Return the number of a walk's last frame: there is one a step, and one for a tail."""
    return episode.steps + bool(episode.tail)


def walk_frames(episode: Episode) -> list[Frame]:
    """Return the agent's trail and a caption for each moment of a walk."""
    states, discounts = episode.states.tolist(), episode.discounts

    def sum_of(t: int, reward: float, total: float) -> str:
        discount = f"γ{str(t).translate(_RAISED)} = {number(discounts[t], 3)}"
        return f"{number(reward)}, {discount}, G = {number(total)}"

    captions = ["Start: G = 0"] + [
        f"Step {t + 1}: R = {sum_of(t, reward, total)}"
        for t, (reward, total) in enumerate(zip(episode.rewards, episode.running[1:], strict=True))
    ]
    if episode.tail:
        captions.append(f"Tail = {sum_of(episode.steps, episode.tail, episode.total)}")
    trails = [states[max(t - TRAIL, 0) : t + 1] for t in range(len(captions) - 1)]
    trails.append(states[-WHOLE_TRAIL:])
    return [
        Frame(caption, focus=states[0], trail=trail)
        for caption, trail in zip(captions, trails, strict=True)
    ]


def walk_scene(walker: Walker, moment: Frame) -> Scene:
    """Return one of a walk's frames on top of the exact values and the policy."""
    values = walker.solution.values
    decimals = digits.suitable_decimals(values, walker.settings.decimals)
    frame = replace(moment, values=values, arrows=walker.solution.policy)
    return Scene(walker.grid, frame, limit_of(values), decimals)


def running_return(walker: Walker, episode: Episode) -> Chart:
    """Return each step's discounted reward, and the return as they add up."""
    steps = np.arange(last_frame(episode) + 1)
    running = np.append(episode.running, episode.total)[: len(steps)]
    added = {
        "type": "bar",
        "name": "Discounted reward",
        "x": steps[1:],
        "y": np.diff(running),
        "marker": {"color": _REWARD, "opacity": 0.6, "line": {"width": 0}},
        "hovertemplate": "%{x}: %{y:.4g}",
    }
    value = walker.solution.values[episode.states[0]]
    span = max(len(steps) - 1, 4)
    return charts.chart(
        [added, charts.line("Return so far", steps, running, _RETURN)],
        f"Step ({steps[-1]:,} is the tail)" if episode.tail else "Step",
        "Return G",
        legend={"x": 1.01, "y": 0.5, "yanchor": "middle"},
        xaxis={"range": [-0.02 * span, span + 0.5], **({"dtick": 1} if span < 12 else {})},
        yaxis={"range": _span(running, np.diff(running), np.array([value])), "zeroline": True},
        **_value_line(value),
    )


def histogram(sample: Sample) -> Chart:
    """Return the finite returns, stacked by how their episodes end, with V marked."""
    returns, value = sample.episodes.returns, sample.walker.value
    low, high = _span(returns, np.array([value]), room=0.015)
    edges, spare = np.linspace(low, high, BINS + 1), cycle(palette.SERIES[2:])
    bars = [
        {
            "type": "bar",
            "name": f"{escape(name)} {share(reached.mean())}",
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(returns[reached & np.isfinite(returns)], edges)[0],
            "marker": {"color": _FATES.get(name) or next(spare), "line": {"width": 0}},
            "hovertemplate": "about %{x:.3g}: %{y}",
        }
        for name, reached in sample.fates.items()
    ]
    marks: Json = {}
    if np.isfinite(value):
        upright = {"x0": value, "x1": value, "yref": "paper", "y0": 0, "y1": 1}
        label = {"text": " V", "x": value, "yref": "paper", "y": 1, "xanchor": "left"}
        marks["shapes"] = [
            {"type": "line", **upright, "line": {"color": palette.GUIDE, "dash": "dot"}}
        ]
        marks["annotations"] = [label | {"showarrow": False}]
    return charts.chart(
        bars,
        "Return G",
        "Episodes",
        barmode="stack",
        bargap=0.08,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        xaxis={"range": [low, high], "showgrid": False},
        yaxis={"rangemode": "nonnegative"},
        **marks,
    )


def running_mean(sample: Sample) -> Chart:
    """Return the mean return and its 95% band against the number of episodes, with V marked."""
    (means, margins), value = sample.running, sample.walker.value
    first = min(BAND_FROM, len(means) - 1)
    n = np.unique(np.geomspace(first, len(means), 200).round().astype(int))
    mean, margin = means[n - 1], margins[n - 1]
    band = {
        "type": "scatter",
        "mode": "none",
        "name": "95% band",
        "x": np.concatenate([n, n[::-1]]),
        "y": np.concatenate([mean + margin, (mean - margin)[::-1]]),
        "fill": "toself",
        "fillcolor": "rgba(123,111,214,0.25)",
        "hoverinfo": "skip",
    }
    decades = {
        "type": "log",
        "dtick": 1,
        "tickformat": ",d",
        "range": np.log10(n[[0, -1]]).tolist(),
    }
    return charts.chart(
        [band, charts.line("Mean", n, mean, _RETURN)],
        "Episodes",
        "Mean of G",
        showlegend=False,
        xaxis=decades,
        yaxis={"range": _span(mean + margin, mean - margin, np.array([value]))},
        **_value_line(value),
    )


def time_scene(sample: Sample, *, discounted: bool = False) -> Scene:
    """Return the time that an episode spends in each cell, on average."""
    time = sample.episodes.discounted_visits if discounted else sample.episodes.visits
    frame = Frame("Discounted time in each cell" if discounted else "Visits in one episode", time)
    decimals = digits.suitable_decimals(time)
    return Scene(sample.walker.grid, frame, limit_of(time), decimals, "sequential")


def _value_line(value: float) -> Json:
    return charts.level(value, f"V = {number(value)}", log=False) if np.isfinite(value) else {}


def _span(*series: Floats, room: float = 0.15) -> list[float]:
    """Return an axis's range around the finite numbers, which is never empty."""
    numbers = np.concatenate(series)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    margin = room * (high - low) if high - low > 1e-5 * size else size / 10 or 1
    return [low - margin, high + margin]
