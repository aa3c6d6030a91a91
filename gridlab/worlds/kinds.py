"""What to call a tile. A world file says only what a tile does; its kind follows from that."""

from functools import lru_cache
from typing import Literal

from gridlab.worlds.world import DEFAULT_TILES, Tile, World

type Kind = Literal[
    "lava", "exit", "entry", "wall", "floor", "teleport", "wind", "bonus", "penalty"
]

BRUSHES: frozendict[Kind, str] = frozendict(
    {"lava": "L", "exit": "G", "entry": "S", "wall": "#", "floor": "."}
)
"""The five kinds that always have a brush, and their usual letters."""


def kinds(world: World) -> frozendict[str, Kind]:
    """Return each tile's kind by its letter. A kind never depends on what is painted."""
    return _kinds(tuple(world.tiles.items()))


@lru_cache(8)
def _kinds(in_order: tuple[tuple[str, Tile], ...]) -> frozendict[str, Kind]:
    tiles = frozendict(in_order)
    own = _own_tiles(tiles)
    plain = [c for c, tile in own.items() if tile == Tile(reward=tile.reward)]
    floor = "." if "." in plain else next((c for c in plain if c in "F_-0"), ".")

    def kind(letter: str, tile: Tile) -> Kind:
        if tile.wall:
            return "wall"
        if tile.final:
            # A corner that costs one step like any other is an exit; a hole beside a goal is not.
            better = any(other.final and other.reward > tile.reward for other in own.values())
            harmless = tile.reward >= tiles[floor].reward and not better
            is_exit = letter == "G" or (letter != "L" and (tile.reward > 0 or harmless))
            return "exit" if is_exit else "lava"
        if tile.then is not None:
            return "teleport"
        if tile.entry:
            return "entry"
        if tile.wind != (0, 0):
            return "wind"
        if letter in (floor, "."):
            return "floor"
        return "penalty" if tile.reward < tiles[floor].reward else "bonus"

    return frozendict({letter: kind(letter, tile) for letter, tile in tiles.items()})


def brush_letters(world: World) -> dict[Kind, str]:
    """Return the letter that each of the five brushes paints: the world's own, if it has one."""
    kind_of = kinds(world)
    own = {kind_of[letter]: letter for letter in reversed(_own_tiles(world.tiles))}
    return {kind: own.get(kind, usual) for kind, usual in BRUSHES.items()}


def labels(world: World) -> dict[str, str]:
    """Return a name for each tile worth offering: the five brushes first, then the others."""
    kind_of, brushes, own = kinds(world), brush_letters(world), _own_tiles(world.tiles)
    names = {letter: kind_of[letter].capitalize() for letter in brushes.values()}
    for letter in world.tiles:
        if letter not in names and (letter in own or any(letter in row for row in world.map)):
            kind = "tile" if kind_of[letter] in ("bonus", "penalty") else kind_of[letter]
            names[letter] = f"{kind.capitalize()} {letter}"
    return names


def _own_tiles(tiles: frozendict[str, Tile]) -> dict[str, Tile]:
    return {c: tile for c, tile in tiles.items() if tile != DEFAULT_TILES.get(c)}
