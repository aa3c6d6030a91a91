"""A policy written as a table: one word a cell, listing the moves that it mixes evenly."""

from collections.abc import Sequence
from functools import lru_cache

lazy import numpy as np

from gridlab.errors import InputError
from gridlab.worlds.moves import MOVES, MoveName
lazy from gridlab.core.arrays import Mask

UNIFORM = ".#"
_AS_ARROWS = tuple(zip("^>v<oVO", "↑→↓←○↓○", strict=True))


def words(table: str) -> list[list[str]]:
    """Return the table's words in arrows, top row first."""
    for typed, arrow in _AS_ARROWS:
        table = table.replace(typed, arrow)
    return [row for line in table.splitlines() if (row := line.split())]


def join(rows: Sequence[Sequence[str]]) -> str:
    """Return the table that has these words."""
    return "\n".join(" ".join(row) for row in rows)


# Every stroke makes a new world with the same table, which takes longer to check than the map.
@lru_cache(8)
def tidied(table: str) -> str:
    """Return the table in arrows, with single spaces and no empty lines."""
    return join(words(table))


@lru_cache(8)
def check(table: str, width: int, height: int, moves: tuple[MoveName, ...]) -> None:
    """Raise an InputError unless a tidied table fits the map and these moves."""
    rows = table.splitlines()
    if len(rows) != height:
        raise InputError(
            f"policy: the table is {len(rows)} high but the map is {height}; "
            "write one line a row, or use optimal, uniform or unblocked"
        )
    arrows = "".join(MOVES[move].arrow for move in moves)
    for number, row in enumerate(rows, 1):
        if (count := row.count(" ") + 1) != width:
            raise InputError(
                f"policy: row {number} has {count} words but the map is {width} wide; "
                "write one word a cell, with spaces between"
            )
        if unknown := row.strip(arrows + UNIFORM + " "):
            raise InputError(
                f"policy: row {number} has {unknown[0]!r}, which is not one of this world's "
                f"moves; use {' '.join(arrows)}, or . for all of them"
            )


def read(table: str, moves: Sequence[MoveName]) -> Mask:
    """Return chosen[row, column, move]. A cell that says "uniform" has none chosen."""
    rows = words(table)
    kinds = {word: kind for kind, word in enumerate({word for row in rows for word in row})}
    chosen = np.array([[MOVES[move].arrow in word for move in moves] for word in kinds])
    return chosen.take([[kinds[word] for word in row] for row in rows], axis=0)


def write(chosen: Mask, moves: Sequence[MoveName]) -> str:
    """Return the table of chosen[row, column, move]."""
    vocabulary = [
        "".join(MOVES[move].arrow for bit, move in enumerate(moves) if code >> bit & 1) or "."
        for code in range(2 ** len(moves))
    ]
    return join(np.array(vocabulary)[chosen @ 2 ** np.arange(len(moves))].tolist())


def aligned(table: str) -> str:
    """Return the table with its columns lined up."""
    rows = words(table)
    width = max(len(word) for row in rows for word in row)
    return "\n".join(" ".join(word.ljust(width) for word in row).rstrip() for row in rows)
