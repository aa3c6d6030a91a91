"""The controls for a world's size, rules and tiles."""

from collections.abc import Callable, Hashable
from threading import Lock

from cachetools import LRUCache, cached

from gridlab.plot import parts, wire
from gridlab.plot.parts import Part
from gridlab.ui import commands
from gridlab.ui.commands import call
from gridlab.ui.controls import Path, button, choice, entry, options, rule, slider, toggle
from gridlab.worlds import kinds
from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import DEFAULT_TILES, Tile, World

_THEN = frozendict(
    {
        None: "Nothing",
        "hold": "Hold the agent",
        "end": "End the episode",
        "entry": "Go back to an entry",
    }
)
_FINALS = frozendict({"hold": "Hold the agent", "end": "End the episode"})


def _outline(world: World) -> Hashable:
    """Return all that these folds show of a world."""
    size, letters = (world.width, world.height), tuple(world.tiles_in_use())
    return world.name, world.source, world.rules, tuple(world.tiles.items()), size, letters


def _kept(fold: Callable[[World], Part]) -> Callable[[World], Part]:
    """Make a fold only once for each outline, which few strokes change."""
    return cached(LRUCache(16), _outline, Lock())(lambda world: wire.prepacked(fold(world)))


@_kept
def basics(world: World) -> Part:
    """Size, rewards, slip, and what lava and exit do."""
    labels, rules = kinds.labels(world), world.rules
    tiles = (
        world.tiles_in_use() if any(t.final for t in world.tiles_in_use().values()) else world.tiles
    )
    finals = {str(tile.then) for tile in tiles.values() if tile.final}
    rewards = [
        entry(label, _tile_key(letter, "reward"), world.tiles[letter].reward)
        for letter, label in labels.items()
        if not world.tiles[letter].wall
    ]
    return parts.fold(
        "Size, rewards and slip",
        parts.group(
            "pairs",
            entry("Width", call(commands.resize, "width"), world.width),
            entry("Height", call(commands.resize, "height"), world.height),
        ),
        slider("Slip sideways", rule("slip"), rules.slip, 0, 1 - rules.slip_back, 0.01),
        options(
            "Lava and exit",
            {name: call(commands.set_finals, then) for then, name in _FINALS.items()},
            _FINALS[finals.pop()] if len(finals) == 1 else None,
        ),
        parts.text("Reward of each tile", "muted"),
        parts.group("pairs", *rewards),
    )


@_kept
def rules(world: World) -> Part:
    """The rarer rules, and the world's name."""
    rules = world.rules
    moves = [
        toggle(f"{move.arrow} {name}", call(commands.set_move, name), name in rules.moves)
        for name, move in MOVES.items()
    ]
    return parts.fold(
        "Rules and moves",
        choice(
            "A step pays the tile", rule("pay"), rules.pay, {"enter": "Entered", "leave": "Left"}
        ),
        slider("Slip backwards", rule("slip_back"), rules.slip_back, 0, 1 - rules.slip, 0.01),
        entry("Reward of a bump", rule("bump"), rules.bump),
        toggle("A bump pays only that", rule("bump_replaces"), rules.bump_replaces),
        choice(
            "Number states by",
            rule("numbering"),
            rules.numbering,
            {"rows": "Rows", "columns": "Columns"},
        ),
        parts.text("Moves", "muted"),
        parts.group("pairs", *moves),
        entry("Name", ("world", "name"), world.name, "text"),
        entry("Source", ("world", "source"), world.source, "text"),
    )


@_kept
def tiles(world: World) -> Part:
    """Every key of every tile, and a field that adds one."""
    folds = [
        parts.fold(
            label if label.endswith(f" {letter}") else f"{label} {letter}",
            *_tile(letter, world.tiles[letter]),
        )
        for letter, label in kinds.labels(world).items()
    ]
    new = entry("New tile", call(commands.add_tile), "", "text", placeholder="its letter")
    return parts.fold("Tiles", new, parts.group("list", *folds))


def _tile(letter: str, tile: Tile) -> list[Part | None]:
    then = _tile_key(letter, "then")
    cells = tile.then if isinstance(tile.then, tuple) else None
    effects = {name: [(then, key)] for key, name in _THEN.items()}
    teleport = {"Teleport": [(then, cells or [[0, 0]])]}
    chosen = "Teleport" if isinstance(tile.then, tuple) else _THEN[tile.then]
    targets = " ".join(map(str, cells or ()))
    remove = button("Remove this tile", command=call(commands.remove_tile, letter))
    return [
        entry("Reward", _tile_key(letter, "reward"), tile.reward),
        parts.group(
            "pairs",
            toggle("Wall", _tile_key(letter, "wall"), tile.wall),
            toggle("Entry", _tile_key(letter, "entry"), tile.entry),
            entry("Wind right", (*_tile_key(letter, "wind"), 0), tile.wind[0]),
            entry("Wind up", (*_tile_key(letter, "wind"), 1), tile.wind[1]),
        ),
        options("Then", {**effects, **teleport}, chosen, menu=True),
        entry("To cells", call(commands.set_targets, letter), targets, "text") if cells else None,
        None if letter in DEFAULT_TILES else remove,
    ]


def _tile_key(letter: str, key: str) -> Path:
    return "world", "tiles", letter, key
