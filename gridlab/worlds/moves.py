"""The nine moves: their names, steps and arrows. y rises upwards."""

from typing import Literal, NamedTuple

type MoveName = Literal[
    "up", "right", "down", "left", "up-right", "down-right", "down-left", "up-left", "stay"
]


class Move(NamedTuple):
    dx: int
    dy: int
    arrow: str


MOVES: frozendict[MoveName, Move] = frozendict(
    {
        "up": Move(0, 1, "↑"),
        "right": Move(1, 0, "→"),
        "down": Move(0, -1, "↓"),
        "left": Move(-1, 0, "←"),
        "up-right": Move(1, 1, "↗"),
        "down-right": Move(1, -1, "↘"),
        "down-left": Move(-1, -1, "↙"),
        "up-left": Move(-1, 1, "↖"),
        "stay": Move(0, 0, "○"),
    }
)
