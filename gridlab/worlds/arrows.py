"""A policy table as people write it: arrows, letters or words, in any kind of table."""

import re
from collections.abc import Sequence

import numpy as np

from gridlab.core.arrays import Mask
from gridlab.errors import InputError
from gridlab.worlds import cells, policy_tables
from gridlab.worlds.grid import Grid
from gridlab.worlds.layouts import Table
from gridlab.worlds.moves import MOVES

ENTRY = "a move such as ↑, ^ or up"

_SPELLINGS = frozendict(
    {name: move.arrow for name, move in MOVES.items()}
    | {"north": "↑", "east": "→", "south": "↓", "west": "←"}
    | dict(zip("urdl^>v<o⬆➡⬇⬅▲▶▼◀", "↑→↓←↑→↓←○↑→↓←↑→↓←", strict=True))
    | {move.arrow: move.arrow for move in MOVES.values()}
)
_MOVE = re.compile("|".join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True))))
_CELL = re.compile(rf"(?:(?>{_MOVE.pattern})[/+\ufe0f]?){{1,9}}|[.#]", re.IGNORECASE | re.ASCII)


def tables(readings: Sequence[cells.Rows]) -> list[Table]:
    """Return the readings as tables of moves, the fullest first."""
    # Rows may also be written without spaces, one move a cell.
    unspaced = [[*row[0]] if len(row) == 1 and _is_run(row[0]) else row for row in readings[-1]]
    found = sorted((Table(rows, _is_entry) for rows in readings), key=lambda table: table.rank)
    return [*found, Table(unspaced, _is_entry)]


def chosen(entries: Sequence[str], grid: Grid) -> Mask:
    """Return chosen[s, a] for each state's entry; none where it names no move, or none matters."""
    arrows = [MOVES[move].arrow for move in grid.world.rules.moves]
    named = {e: {_SPELLINGS[move] for move in _MOVE.findall(e.lower())} for e in set(entries)}
    for state in np.flatnonzero(grid.steerable).tolist():
        if foreign := named[entries[state]].difference(arrows):
            raise InputError(
                f"Cell {grid.cell_of(state)} has {min(foreign)}, which is not one of this world's "
                f"moves. Use {' '.join(arrows)}."
            )
    rows = {entry: [arrow in moves for arrow in arrows] for entry, moves in named.items()}
    return np.logical_and([rows[entry] for entry in entries], grid.steerable[:, None])


def read_policy(data: bytes, grid: Grid, limit: int = cells.MAX_UPLOAD) -> str:
    """Return the policy in a file or an upload, as the table that `[settings]` holds."""
    found = tables(cells.readings(data, limit))
    for table in found:
        if entries := table.lay(grid.states, grid.steerable):
            moves = grid.to_table(chosen(entries, grid), False)
            return policy_tables.write(moves, grid.world.rules.moves)
    raise InputError(found[0].misfit(grid.states, grid.steerable, ENTRY))


def _is_entry(cell: str) -> bool:
    return bool(_CELL.fullmatch(cell))


def _is_run(text: str) -> bool:
    """Say whether a text is a row of moves and tile letters, rather than a word of a title."""
    return text.isupper() or not text.isalpha() or not text.strip("urdlvo")
