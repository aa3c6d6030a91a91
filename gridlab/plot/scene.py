"""A Scene: everything that a board shows. The canvas and Plotly only draw it.

Arrays are in state order; S counts states and A moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridlab import digits
from gridlab.analysis.pseudocode import Phase
from gridlab.core.arrays import Floats, Mask, Policy
from gridlab.plot import palette, wire
from gridlab.worlds import kinds
from gridlab.worlds.grid import Grid
from gridlab.worlds.moves import MOVES, MoveName
from gridlab.worlds.world import World

type Json = dict[str, Any]


@dataclass(frozen=True)
class Frame:
    """The part of a scene that changes during playback."""

    caption: str = ""
    values: Floats | None = None
    """Colours the cells, shape (S,). Without values or wedges, cells have their tile's colour."""
    numbers: Floats | None = None
    """What to write in the cells, where that is not `values`."""
    wedges: Floats | None = None
    """Colours one wedge a move instead, shape (S, A)."""
    arrows: Policy | None = None
    greedy: Mask | None = None
    """Moves to highlight, shape (S, A)."""
    marked: Mask | None = None
    """Cells that get a flag in the corner, shape (S,)."""
    focus: int | None = None
    """A state to ring."""
    trail: Sequence[int] | None = None
    """The states that the agent has walked through; it stands on the last."""
    phase: Phase | None = None


@dataclass(frozen=True)
class Scene:
    grid: Grid
    frame: Frame = field(default_factory=Frame)
    limit: float = 1.0
    """The colours span −limit to limit, or 0 to limit on the sequential scale."""
    decimals: int = 0
    scale: palette.Scale = "diverging"
    prefix: str = ""
    """Written before each number, as in s1."""

    def shades(self, values: Floats) -> NDArray[np.uint8]:
        """Return each value's place in the colour table."""
        low = -self.limit if self.scale == "diverging" else 0
        share = (np.where(np.isnan(values), 0, values) - low) / (self.limit - low)
        return np.asarray(share.clip(0, 1) * (palette.LEVELS - 1) + 0.5, np.uint8)

    def legend(self) -> list[str]:
        """Return the labels at the start, the middle and the end of the colour table."""
        ticks = (-1, 0, 1) if self.scale == "diverging" else (0, 0.5, 1)
        return [f"{float(f'{tick * self.limit:.3g}'):g}" for tick in ticks]

    def describe(self) -> Json:
        """Return the scene as the canvas takes it."""
        world = self.grid.world
        has_colours = self.frame.values is not None or self.frame.wedges is not None
        return {
            "name": world.name,
            "map": world.map,
            "tiles": tile_looks(world),
            "wall": kinds.brush_letters(world)["wall"],
            "moves": move_shapes(world.rules.moves),
            "states": self.grid.states.ravel(),
            "bumps": self.grid.bumps.ravel(),
            "themes": _themes(self.scale),
            "legend": self.legend() if has_colours else None,
            "decimals": self.decimals,
            "prefix": self.prefix,
            "frame": self.describe_frame(self.frame),
        }

    def describe_frame(self, frame: Frame) -> Json:
        """Return a frame as the canvas takes it: rounded, shaded, and without what it lacks."""
        described: Json = {"caption": frame.caption, "phase": frame.phase, "focus": frame.focus}
        numbers = frame.values if frame.numbers is None else frame.numbers
        if numbers is not None:
            described["numbers"] = digits.rounded(numbers, self.decimals)
        if frame.values is not None:
            described["shades"] = self.shades(frame.values)
        if frame.wedges is not None:
            described["wedgeNumbers"] = digits.rounded(frame.wedges, self.decimals).ravel()
            described["wedgeShades"] = self.shades(frame.wedges).ravel()
        if frame.arrows is not None:
            described["arrows"] = np.ceil(frame.arrows * 100).astype(np.uint8).ravel()
        if frame.greedy is not None:
            described["greedy"] = frame.greedy.ravel()
        if frame.marked is not None:
            described["marked"] = frame.marked
        if frame.trail is not None:
            described["trail"] = frame.trail
        return described


@cache
def _themes(scale: palette.Scale) -> Json:
    return wire.prepacked({name: palette.theme(name, scale) for name in ("light", "dark")})


def limit_of(*tables: Floats) -> float:
    """Return the colour limit that takes in every finite entry."""
    return max(float(np.abs(t[np.isfinite(t)]).max(initial=0)) for t in tables) or 1.0


def tile_looks(world: World) -> dict[str, Json]:
    """Return how each tile is drawn and named, by its letter."""
    names = kinds.labels(world)
    brushes = kinds.brush_letters(world).values()
    looks = {}
    for letter, kind in kinds.kinds(world).items():
        tile, look = world.tiles[letter], palette.LOOKS[kind]
        looks[letter] = {
            "kind": kind,
            "label": names.get(letter, kind.capitalize()),
            "colour": look.colour,
            "ink": palette.ink_on(look.colour),
            "glyph": look.glyph,
            "badge": "" if letter in brushes or kind in ("wind", "floor", "wall") else letter,
            "steerable": tile.then is None and not tile.wall,
            "wind": tile.wind,
            "targets": tile.then if isinstance(tile.then, tuple) else (),
        }
    return looks


@lru_cache(maxsize=32)
def move_shapes(moves: tuple[MoveName, ...]) -> list[Json]:
    """Return each move's step, arrow and wedge: a polygon in a cell from −½ to ½, y upwards."""
    diagonals = any(MOVES[move].dx and MOVES[move].dy for move in moves)
    half_angle = np.pi / (8 if diagonals else 4)
    hub = 0.17 if "stay" in moves else 0.0
    shapes = []
    for name in moves:
        dx, dy, arrow = MOVES[name]
        angles = np.arctan2(dy, dx) + np.array([-half_angle, 0, half_angle])
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        rim = rays / np.abs(rays).max(axis=1, keepdims=True)
        wedge = np.concatenate([rim / 2, rim[::-1] * hub])
        if name == "stay":
            wedge = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * hub
        shapes.append({"dx": dx, "dy": dy, "arrow": arrow, "wedge": wedge.round(4).tolist()})
    return shapes
