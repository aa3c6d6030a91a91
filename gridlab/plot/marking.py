"""A checked table on the board, with the cells that differ flagged."""

from typing import Literal

import numpy as np

from gridlab import digits
from gridlab.analysis.check import Report
from gridlab.core.policies import mix_evenly
from gridlab.plot.scene import Frame, Scene, limit_of
from gridlab.worlds.grid import Grid

type Layer = Literal["given", "expected", "difference", "violation"]

LAYERS: frozendict[Layer, str] = frozendict(
    {
        "given": "Your table",
        "expected": "Right table",
        "difference": "Difference",
        "violation": "Bellman error",
    }
)


def layers(report: Report) -> dict[Layer, str]:
    """Return the layers that this kind of table has."""
    return dict(list(LAYERS.items())[: 4 if report.kind == "values" else 2])


def scene(grid: Grid, report: Report, layer: Layer = "given") -> Scene:
    """Return one layer of a report; the cell to look at first is ringed."""
    layer = layer if layer in layers(report) else "given"
    table = report.expected if layer == "expected" else report.given
    if report.kind == "policy":
        arrows = mix_evenly(table.astype(bool))
        return Scene(
            grid, Frame(LAYERS[layer], arrows=arrows, marked=report.differs, focus=report.worst)
        )
    values, decimals = table.astype(float), min(report.decimals, 6)
    if layer == "difference":
        with np.errstate(invalid="ignore"):
            values = np.where(report.given == report.expected, 0, values - report.expected)
    elif layer == "violation" and report.violation is not None:
        values = report.violation
    frame = Frame(LAYERS[layer], values, marked=report.differs, focus=report.worst)
    if layer in ("given", "expected"):
        return Scene(grid, frame, limit_of(report.expected.astype(float)), decimals)
    # Rounding alone must not fill the colour scale.
    limit = max(limit_of(values), 10 * report.tolerance)
    decimals = min(max(decimals, digits.suitable_decimals(values)), decimals + 1, 6)
    return Scene(
        grid, frame, limit, decimals, "sequential" if layer == "violation" else "diverging"
    )
