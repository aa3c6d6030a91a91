"""Every colour and glyph, for the canvas and Plotly alike.

The scales run from orange to blue, which stay apart under the common kinds of colour blindness.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from gridlab.worlds.kinds import Kind

type Scale = Literal["diverging", "sequential"]
type ThemeName = Literal["light", "dark"]

LEVELS = 129
"""Colours in a scale; odd, so that zero has one of its own."""

SERIES = ("#2b7bc4", "#e0701a", "#1a9e77", "#b65fa6", "#b39400", "#7b6fd6", "#d1495b", "#4aa8bd")
"""The lines of a chart. Each shows on both themes' paper."""
GUIDE = "#858b94"
"""Thresholds, bounds and other lines that are not data."""

_STOPS: frozendict[ThemeName, tuple[str, ...]] = frozendict(
    {
        "light": ("#a8380b", "#ec8f45", "#fbd9b0", "#f6f5f1", "#bfdcee", "#5fa3d3", "#15549a"),
        "dark": ("#f79447", "#b4561c", "#5e3620", "#252930", "#21445f", "#2b73ae", "#7cc0f5"),
    }
)
_SURFACES = frozendict(
    {
        "light": {
            "paper": "#ffffff",
            "ink": "#1c2128",
            "muted": "#59616c",
            "wall": "#4b525c",
            "floor": "#eceae4",
        },
        "dark": {
            "paper": "#14171c",
            "ink": "#e9ecf0",
            "muted": "#a2aab5",
            "wall": "#69717d",
            "floor": "#252930",
        },
    }
)


@dataclass(frozen=True)
class Look:
    """How a kind of tile is drawn where it has no value to show."""

    colour: str
    glyph: str | None
    """An SVG path in a box from -12 to 12, y downwards."""
    symbol: str = ""
    """The nearest character, for Plotly."""


LOOKS: frozendict[Kind, Look] = frozendict(
    {
        "lava": Look(
            "#d9541e",
            "M1-11C2-5 8-3 8 3A8 8 0 0 1-8 3C-8 0-6.5-2.5-4.5-4C-4.5-2-3.5-.5-2.5 0C-3-4-2-8 1-11Z",
            "♨",
        ),
        "exit": Look("#2b7bc4", "M-8-10H9L5-4.5L9 1H-5.5V11H-8Z", "⚑"),
        "entry": Look("#1a9e77", "M-11-10H11L0 10Z", "▼"),
        "wall": Look(
            "#4b525c", "M-11-8H-1V-3H-11ZM1-8H11V-3H1ZM-5-2H5V3H-5ZM-11 4H-1V9H-11ZM1 4H11V9H1Z"
        ),
        "floor": Look("#e4e2db", None),
        "teleport": Look(
            "#8d6bd0",
            "M0-11A11 11 0 1 1 0 11A11 11 0 1 1 0-11ZM0-8A8 8 0 1 0 0 8A8 8 0 1 0 0-8Z"
            "M0-4A4 4 0 1 1 0 4A4 4 0 1 1 0-4Z",
            "◎",
        ),
        "wind": Look("#9fd0dc", "M-10-9H-5L3 0L-5 9H-10L-2 0ZM-1-9H4L12 0L4 9H-1L7 0Z", "≈"),
        "bonus": Look("#8fc3e8", None),
        "penalty": Look("#f2b263", None),
    }
)


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    wall: str
    floor: str
    fills: list[str]
    inks: list[str]
    """For each fill, whichever of black and white contrasts more: at least 4.5 to 1."""


@cache
def theme(name: ThemeName, scale: Scale) -> Theme:
    """Return the surfaces and the colour table of a theme."""
    stops = _STOPS[name] if scale == "diverging" else _STOPS[name][3:]
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    at = np.linspace(0, len(stops) - 1, LEVELS)
    rgb = np.array([np.interp(at, range(len(stops)), channel) for channel in channels]).T.round()
    fills = [f"#{bytes(colour).hex()}" for colour in rgb.astype(np.uint8)]
    return Theme(**_SURFACES[name], fills=fills, inks=[ink_on(fill) for fill in fills])


@cache
def ink_on(fill: str) -> str:
    """Return black or white, by WCAG's relative luminance of the fill."""
    srgb = np.array(list(bytes.fromhex(fill[1:]))) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return "#000000" if linear @ [0.2126, 0.7152, 0.0722] > 0.179 else "#ffffff"
