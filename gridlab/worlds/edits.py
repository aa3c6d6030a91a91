"""Changes to a world that touch more than one of its keys."""

from collections.abc import Sequence
from typing import Literal

from gridlab.errors import InputError
from gridlab.worlds import policy_tables
from gridlab.worlds.kinds import brush_letters
from gridlab.worlds.moves import MOVES, MoveName
from gridlab.worlds.world import DEFAULT_TILES, World


def resize(world: World, width: int, height: int) -> World:
    """Grow or crop the map at the top and the right, so that every cell keeps its (x, y)."""

    def fit(rows: Sequence[Sequence[str]], filler: str) -> list[list[str]]:
        padded = [*[()] * (height - len(rows)), *rows[-height:]]
        return [[*row[:width], *filler * (width - len(row))] for row in padded]

    settings = world.settings
    if settings.painted:
        table = policy_tables.join(fit(policy_tables.words(settings.policy), "."))
        settings = settings.replace(policy=table)
    rows = fit(world.map, brush_letters(world)["floor"])
    return world.replace(map=["".join(row) for row in rows], settings=settings)


def clear(world: World) -> World:
    """Make every cell floor."""
    return world.replace(map=[brush_letters(world)["floor"] * world.width] * world.height)


def with_finals(world: World, then: Literal["hold", "end"]) -> World:
    """Make every lava and exit tile hold the agent, or make them all end the episode."""
    tiles = {c: tile.replace(then=then) if tile.final else tile for c, tile in world.tiles.items()}
    return world.replace(tiles=tiles)


def with_moves(world: World, moves: Sequence[MoveName]) -> World:
    """Change the moves, and take those that are gone out of a painted policy."""
    settings = world.settings
    if settings.painted:
        gone = {ord(move.arrow): None for name, move in MOVES.items() if name not in moves}
        words = policy_tables.words(settings.policy)
        table = policy_tables.join([[word.translate(gone) or "." for word in row] for row in words])
        settings = settings.replace(policy=table)
    return world.replace(rules=world.rules.replace(moves=moves), settings=settings)


def add_tile(world: World, letter: str) -> World:
    """Define a new tile, which pays nothing at first."""
    if letter in world.tiles:
        raise InputError(f"There is a tile {letter} already; choose another letter.")
    return world.with_tile(letter)


def remove_tile(world: World, letter: str) -> World:
    """Forget a tile, and make its cells floor."""
    if letter in DEFAULT_TILES:
        raise InputError(f"The tile {letter} always exists; paint over it instead.")
    tiles = {c: tile for c, tile in world.tiles.items() if c != letter}
    floor = brush_letters(world)["floor"]
    rows = [row.replace(letter, "." if floor == letter else floor) for row in world.map]
    return world.replace(map=rows, tiles=tiles)
