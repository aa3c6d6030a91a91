"""The pictures of a world's equations: its numbered states, its matrices, the Neumann series."""

import json
import math
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from gridlab import digits
from gridlab.analysis.equations import MatrixName, Series, System
from gridlab.core.arrays import Floats, Indices
from gridlab.plot import palette
from gridlab.plot.charts import Chart, broad, chart, counting_axis, line, on_log_axis
from gridlab.plot.convergence import BLUE, ORANGE, PURPLE
from gridlab.plot.scene import Frame, Json, Scene, limit_of
from gridlab.worlds.moves import MOVES

MOST_BLOCKS = 128
"""A picture of more states gathers them into so many blocks, each showing its largest entry."""
NUMBERS_UP_TO = 16
"""States in a picture that still has room for its numbers."""

# Translucent, so that the theme's paper shows through and its ink stays legible.
_CHANCES = [[0, "rgba(43,123,196,0.25)"], [1, "rgba(43,123,196,0.95)"]]
_REWARDS = [[0, "rgba(224,112,26,0.9)"], [0.5, "rgba(133,139,148,0.15)"], _CHANCES[1]]


def numbering(system: System, pinned: int | None = None) -> Scene:
    """Return the board with each state's number and the policy's arrows."""
    numbers = np.arange(1.0, system.size + 1)
    frame = Frame("States, and the policy π", numbers=numbers)
    return Scene(system.experiment.grid, _with_policy(frame, system, pinned), prefix="s")


def table(system: System, caption: str, shown: Floats, scale: Floats, pinned: int) -> Scene:
    """Return a board of one number a state, with the colours and digits that suit `scale`."""
    decimals = digits.suitable_decimals(scale, system.experiment.settings.decimals)
    frame = _with_policy(Frame(caption, shown), system, pinned)
    return Scene(system.experiment.grid, frame, limit_of(scale), decimals)


def _with_policy(frame: Frame, system: System, pinned: int | None) -> Frame:
    return replace(frame, arrows=system.solution.policy, marked=np.arange(system.size) == pinned)


def matrix(
    system: System,
    name: MatrixName,
    move: int = 0,
    pinned: int | None = None,
    states: range | None = None,
    *,
    columns: bool = False,
) -> Chart:
    """Return a matrix as a picture, or its part for some states. A click pins a state's cell."""
    states = range(system.size) if states is None else states
    is_square, is_reward = name in ("transitions", "P"), name in ("rewards", "r")
    whole, span = system.matrix(name, move), slice(states.start, states.stop)
    block = math.ceil(len(states) / MOST_BLOCKS)
    z = blocks(whole[span, span] if is_square else whole[span], block, block if is_square else 1)
    firsts = np.array(states[::block], np.int32)
    centres = firsts + (block + 1) / 2

    by_state: Json = {"tickprefix": "s", "tickformat": "d", "showgrid": False, "showline": True}
    by_state |= {"mirror": True, "tickangle": 0} | ({"dtick": 1} if len(states) <= 12 else {})
    edges = [states.start + 0.5, states.stop + 0.5]
    own = by_state | {"range": edges}
    other, other_title, places = own, "Next state", centres
    if not is_square:
        moves = [MOVES[move].arrow for move in system.experiment.world.rules.moves]
        other_title, names = ("", ["r"]) if name == "r" else ("Move", moves)
        places = np.arange(len(names), dtype=float)
        other = {"tickvals": places, "ticktext": names, "range": [-0.5, len(names) - 0.5]}
        other |= {"showgrid": False}

    limit = limit_of(whole.data) if is_reward else 1
    heatmap: Json = {
        "type": "heatmap",
        "zmin": -limit if is_reward else 0,
        "zmax": limit,
        "colorscale": _REWARDS if is_reward else _CHANCES,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "hoverinfo": "skip",
    }
    # Only r is written the same way in both conventions.
    turned = columns and name != "r"
    x, y, z = (centres, places, z.T.copy()) if turned else (places, centres, z)
    traces = [heatmap | {"x": x, "y": y, "z": z}, _handles(system, firsts, block, other, turned)]
    if len(states) <= NUMBERS_UP_TO:
        rows, cells = np.nonzero(~np.isnan(z))
        text = [f"{entry:.{3 if is_reward else 2}g}" for entry in z[rows, cells]]
        numbers = {"type": "scatter", "mode": "text", "hoverinfo": "skip", "textfont": {"size": 12}}
        traces.append(numbers | {"x": x[cells], "y": y[rows], "text": text})

    (x_axis, x_title), (y_axis, y_title) = [(other, other_title), (own, "State")][
        :: -1 if turned else 1
    ]
    return chart(
        traces,
        x_title,
        y_title,
        xaxis=x_axis,
        yaxis=y_axis | {"range": y_axis["range"][::-1]},
        shapes=[] if pinned is None else [_band(pinned, turned)],
        showlegend=False,
        hovermode="closest",
    )


def blocks(entries: csr_array, height: int, width: int) -> Floats:
    """Return the entry of the largest size in each block of a matrix, or NaN where all are 0."""
    found = entries.tocoo()
    shape = math.ceil(found.shape[0] / height), math.ceil(found.shape[1] / width)
    at = found.row // height, found.col // width
    high, low = np.zeros(shape), np.zeros(shape)
    np.maximum.at(high, at, found.data)
    np.minimum.at(low, at, found.data)
    return np.where(high == low, np.nan, np.where(high > -low, high, low))


def _handles(system: System, firsts: Indices, block: int, across: Json, turned: bool) -> Json:
    """Return an invisible bar over each state's row or column, to point at and to click."""
    cells = [system.experiment.grid.cell_of(int(s)) for s in firsts]
    start, end = across["range"]
    places, lengths = firsts + (block + 1) / 2, np.full(len(firsts), end - start)
    return {
        "type": "bar",
        "orientation": "v" if turned else "h",
        "x": places if turned else lengths,
        "y": lengths if turned else places,
        "base": start,
        "width": block,
        "marker": {"color": "rgba(0,0,0,0)", "line": {"width": 0}},
        "hovertext": [f"s{s + 1} at {cell}" for s, cell in zip(firsts, cells, strict=True)],
        "hoverinfo": "text",
        "hoverlabel": {"bgcolor": "#ffffff"},
        "customdata": [json.dumps([[["view", "pin"], f"{x},{y}"]]) for x, y in cells],
    }


def _band(state: int, turned: bool) -> Json:
    along, across = "xy" if turned else "yx"
    return {
        "type": "rect",
        f"{along}0": state + 0.5,
        f"{along}1": state + 1.5,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"color": palette.SERIES[4], "width": 1.5},
    }


def partial_sums(system: System, found: Series, state: int) -> Chart:
    """Return one state's terms, and their sum as it approaches the closed form."""
    counts, limit = np.arange(1, len(found.terms) + 1), system.solution.values[state]
    lines = [
        line("Sum", counts, found.terms.cumsum(), BLUE),
        line("Term", counts, found.terms, ORANGE),
    ]
    if np.isfinite(limit):
        ends = np.array([0, len(counts)])
        lines.append(line("Limit", ends, np.full(2, limit), palette.GUIDE, "dot"))
    axis = counting_axis(len(counts))
    return chart(lines, "Terms", f"In s{state + 1}", xaxis=axis, shapes=[_stop(found)])


def series_errors(found: Series) -> Chart:
    """Return how far each partial sum is from the closed form, below its bound."""
    counts = np.arange(1, len(found.errors) + 1)
    lines = [broad(line("Distance to the limit", counts, found.errors, BLUE))]
    if len(found.bounds):
        lines.append(line("Bound", counts, found.bounds, PURPLE, "dash"))
    return on_log_axis(lines, "Terms", "In the worst cell", shapes=[_stop(found)])


def _stop(found: Series) -> Json:
    upright = {"x0": found.stop, "x1": found.stop, "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "line", **upright, "line": {"color": palette.GUIDE}}
