"""A Scene drawn by Plotly, for notebooks and scripts."""

from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridlab import digits
from gridlab.core.arrays import Floats
from gridlab.plot import palette
from gridlab.plot.charts import Chart
from gridlab.plot.scene import Json, Scene, move_shapes
from gridlab.worlds.kinds import kinds

WIDTH, HEIGHT = 880, 620
"""The most pixels that the grid takes."""
LARGEST_CELL, NUMBERS_FROM, ARROWS_FROM = 110, 30, 14
"""Pixels a cell."""


def heatmap(scene: Scene) -> Chart:
    """Return a scene as a chart whose axes are the world's x and y."""
    world, frame = scene.grid.world, scene.frame
    size = min(WIDTH / world.width, HEIGHT / world.height, LARGEST_CELL)
    theme = palette.theme("light", scene.scale)
    values = frame.values if frame.wedges is None else frame.wedges.max(axis=1)
    values = np.zeros(scene.grid.n_states) if values is None else values
    inks = np.array(theme.inks)[scene.shades(values)]
    traces = [_cells(scene, values, theme)]
    if size >= NUMBERS_FROM and frame.wedges is not None:
        traces += _wedges(scene, frame.wedges, theme, size)
    elif size >= ARROWS_FROM:
        lift = 0.2 if size >= NUMBERS_FROM else 0
        traces += _symbols(scene, inks, size, lift)
        if lift:
            numbers = values if frame.numbers is None else frame.numbers
            traces.append(_numbers(scene, scene.grid.x, scene.grid.y + 0.25, numbers, inks, size))
    axis = {"showgrid": False, "zeroline": False, "constrain": "domain", "tickformat": "d"}
    ticks = {"dtick": 1} if size >= NUMBERS_FROM else {}
    return {
        "data": traces,
        "layout": {
            "title": {"text": escape(": ".join(filter(None, [world.name, frame.caption])), False)},
            "xaxis": {**axis, **ticks, "range": [-0.5, world.width - 0.5]},
            "yaxis": {**axis, **ticks, "range": [-0.5, world.height - 0.5], "scaleanchor": "x"},
            "width": max(world.width * size + 160, 480),
            "height": max(world.height * size + 100, 240),
            "margin": {"l": 50, "r": 110, "t": 60, "b": 40},
            "plot_bgcolor": theme.wall,
            "showlegend": False,
        },
    }


def _cells(scene: Scene, values: Floats, theme: palette.Theme) -> Json:
    gap = int(max(scene.grid.states.shape) <= 60)
    return {
        "type": "heatmap",
        "z": scene.grid.to_table(np.where(np.isfinite(values), values, np.nan))[::-1],
        "zmin": -scene.limit if scene.scale == "diverging" else 0,
        "zmax": scene.limit,
        "colorscale": theme.fills,
        "xgap": gap,
        "ygap": gap,
        "hoverongaps": False,
        "hovertemplate": f"(%{{x}}, %{{y}}): %{{z:.{scene.decimals}f}}<extra></extra>",
    }


def _numbers(
    scene: Scene, x: NDArray[Any], y: NDArray[Any], numbers: Floats, inks: NDArray[Any], room: float
) -> Json:
    text = [scene.prefix + digits.show(number, scene.decimals) for number in numbers]
    size = min(room * 0.26, room * 1.45 / max(map(len, text)))
    return _text("numbers", x, y, text, np.where(np.isfinite(numbers), inks, "#ffffff"), size)


def _text(
    name: str, x: NDArray[Any], y: NDArray[Any], text: list[str], inks: NDArray[Any], size: float
) -> Json:
    style = {"mode": "text", "textfont": {"color": inks.tolist(), "size": size}}
    return {
        "type": "scatter",
        "name": name,
        "x": x,
        "y": y,
        "text": text,
        "hoverinfo": "skip",
    } | style


def _symbols(scene: Scene, inks: NDArray[Any], size: float, drop: float) -> list[Json]:
    """Return the tiles' glyphs, the flags on marked cells, and the arrows in each ink."""
    grid, frame = scene.grid, scene.frame
    symbols = np.array([palette.LOOKS[kind].symbol for kind in kinds(grid.world).values()])
    aside = grid.steerable & (frame.arrows is not None)
    x, y = grid.x - np.where(aside, 0.36, 0), grid.y - np.where(aside, 0.36, drop)
    traces = [_text("tiles", x, y, symbols[grid.tile].tolist(), inks, size * 0.24)]
    if frame.marked is not None:
        flags = np.where(frame.marked, "◢", "").tolist()
        traces.append(_text("marked", grid.x + 0.38, grid.y - 0.38, flags, inks, size * 0.24))
    if frame.arrows is None:
        return traces
    shapes = move_shapes(grid.world.rules.moves)
    steps = np.array([(shape["dx"], shape["dy"]) for shape in shapes], float)
    steps /= np.maximum(np.hypot(*steps.T), 1)[:, None]
    for ink in np.unique(inks):
        s, a = np.nonzero((frame.arrows > 0) & (grid.steerable & (inks == ink))[:, None])
        weight = 0.4 + 0.6 * np.sqrt(frame.arrows[s, a])
        tail = np.column_stack([grid.x[s], grid.y[s] - drop])
        tip = tail + steps[a] * (weight * (0.44 - drop))[:, None]
        heads = np.where(
            grid.bumps[s, a], "line-ew", np.where(steps[a].any(1), "arrow", "circle-open")
        )
        x, y = np.stack([tail, tip, tip * np.nan], axis=1).reshape(-1, 2).T
        marker = {
            "symbol": heads.repeat(3).tolist(),
            "size": np.outer(weight, [0, size * 0.16, 0]).ravel(),
            "angle": np.degrees(np.arctan2(*steps[a].T)).repeat(3),
            "color": ink,
            "opacity": 1,
            "line": {"color": ink, "width": 1},
        }
        style = {"mode": "lines+markers", "line": {"color": ink, "width": 1.2}, "marker": marker}
        traces.append(
            {"type": "scatter", "name": "arrows", "x": x, "y": y, "hoverinfo": "skip"} | style
        )
    return traces


def _wedges(scene: Scene, q: Floats, theme: palette.Theme, size: float) -> list[Json]:
    """Return one trace of polygons for each colour in use, then the numbers where they fit."""
    grid, shapes = scene.grid, move_shapes(scene.grid.world.rules.moves)
    centres, shades = np.column_stack([grid.x, grid.y]), scene.shades(q)
    traces = []
    for shade in np.unique(shades):
        outlines = [
            centres[s] + np.array([*shapes[a]["wedge"], shapes[a]["wedge"][0], [np.nan] * 2])
            for s, a in np.argwhere(shades == shade)
        ]
        x, y = np.concatenate(outlines).T
        fill = {"fill": "toself", "fillcolor": theme.fills[shade], "hoverinfo": "skip"}
        edge = {"mode": "lines", "line": {"color": theme.paper, "width": 0.5}}
        traces.append({"type": "scatter", "name": "wedges", "x": x, "y": y} | fill | edge)
    if size >= 2 * NUMBERS_FROM:
        steps = np.array([(shape["dx"], shape["dy"]) for shape in shapes])
        x, y = (centres[:, None] + 0.33 * steps).reshape(-1, 2).T
        inks = np.array(theme.inks)[shades.ravel()]
        traces.append(_numbers(scene, x, y, q.ravel(), inks, size / 2.6))
    return traces
