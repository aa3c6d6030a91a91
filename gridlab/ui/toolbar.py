"""The tools above a board."""

from gridlab.plot import parts, wire
from gridlab.plot.parts import Part
from gridlab.plot.scene import Json, tile_looks
from gridlab.ui import commands, switches
from gridlab.ui.controls import Patch, button
from gridlab.worlds import kinds
from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import World

_NAMES_FIT = 8
"""With more tools than this, Arrows and Inspect lose their names, so that all fit on one line."""


def picker(
    label: str,
    icon: str,
    shortcut: str,
    key: str,
    *,
    append: bool = False,
    quiet: bool = False,
    patch: Patch = (),
) -> Json:
    """A tool that writes the clicked cell into a view key, or appends it after a semicolon.

    A `quiet` one does not run the page again.
    """
    effect = {"key": key, "append": append, "quiet": quiet, "patch": patch}
    return {"id": key, "label": label, "icon": icon, "keys": [shortcut]} | effect


def toolbar(world: World, *extra: Json, pin_reruns: bool = False) -> Part:
    """Return the brushes, any `extra` pickers, undo and zoom."""
    leave_method = switches.fitting_method(world.settings, optimal=False)
    arrows = [MOVES[move].arrow for move in world.rules.moves]
    others = [
        {"id": "arrows", "label": "Arrows", "icon": "arrows", "keys": ["A"]}
        | {"arrows": arrows, "patch": leave_method},
        picker("Inspect", "inspect", "I", "pin", quiet=not pin_reruns),
    ]
    brushes = _tile_brushes(world)
    if len(brushes) + len(others) + len(extra) > _NAMES_FIT:
        others = [tool | {"bare": True} for tool in others]
    pan = {"id": "pan", "label": "Pan", "icon": "pan", "keys": ["H"], "bare": True}
    tools = [*brushes, *others, *extra, pan]
    return parts.group("toolbar", {"type": "brushes", "tools": tools}, _BUTTONS)


def _tile_brushes(world: World) -> list[Json]:
    looks, five = tile_looks(world), kinds.brush_letters(world).values()
    return [
        {
            "id": looks[letter]["kind"] if letter in five else f"tile {letter}",
            "label": label,
            "letter": letter,
            "tile": looks[letter],
            "keys": [str(number)] if number < 10 else [],
        }
        for number, (letter, label) in enumerate(kinds.labels(world).items(), 1)
    ]


_BUTTONS = wire.prepacked(
    parts.group(
        "tight",
        button("Undo", action="undo", icon="undo", bare=True, keys=["Ctrl+Z"]),
        button("Redo", action="redo", icon="redo", bare=True, keys=["Ctrl+Shift+Z", "Ctrl+Y"]),
        button("Clear", command=commands.call(commands.clear), icon="clear", bare=True),
        button("Zoom out", action="zoom", argument=1 / 1.5, icon="minus", bare=True, keys=["-"]),
        button("Zoom in", action="zoom", argument=1.5, icon="plus", bare=True, keys=["+", "="]),
        button("Show all", action="zoom", argument=0, icon="fit", bare=True, keys=["0"]),
    )
)
