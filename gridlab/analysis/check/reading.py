"""A submitted table, laid over the map in every way that it fits."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from gridlab.analysis.check import numbers
from gridlab.core.arrays import Indices, Mask
from gridlab.errors import InputError
from gridlab.worlds import arrows, cells, policy_tables
from gridlab.worlds.grid import Grid
from gridlab.worlds.layouts import Table

_SPARE_ROWS = 10_000

AS_DRAWN = "as drawn"
LAYOUTS: frozendict[str, Callable[[Indices], Indices]] = frozendict(
    {
        AS_DRAWN: lambda table: table,
        "upside down: its first row is the bottom of the map": np.flipud,
        "transposed: its rows are the columns of the map": np.transpose,
        "indexed [x][y]: its rows are the columns of the map, read upwards": (
            lambda table: np.rot90(table, -1)
        ),
        "mirrored: its first column is the right edge of the map": np.fliplr,
        "turned half way round": lambda table: np.rot90(table, 2),
        "turned a quarter to the left": np.rot90,
        "transposed and turned half way round": lambda table: np.rot90(table, 2).T,
    }
)


type Entries = dict[str, list[str]]
"""For each layout that fits, each state's cell of the table."""


class Reading(NamedTuple):
    kind: Literal["values", "policy"]
    entries: Entries


def read(data: bytes, grid: Grid, infinite: Mask, limit: int) -> Reading:
    """Return the table of values in `data`, or else its table of moves."""
    cells.check_size(data, limit)
    # A table may leave out the cells where the agent has no choice or no finite value.
    needed = grid.steerable & ~infinite
    readings = cells.readings(_values_of_json(data), limit)
    if max(map(len, readings)) > 2 * grid.states.size + _SPARE_ROWS:
        raise InputError("This has far more rows than the map has cells. Give one table only.")
    values = sorted((Table(rows, numbers.is_number) for rows in readings), key=lambda t: t.rank)
    if cells.is_workbook(data):
        _check_one_sheet(values, grid, needed)
    if entries := _first_fit(values, grid, grid.states, needed):
        return Reading("values", entries)
    finite = np.where(grid.to_table(infinite, True), -1, grid.states)
    if infinite.any() and (entries := _first_fit(values, grid, finite, needed)):
        return Reading("values", entries)
    moves = arrows.tables(readings)
    # A broken table of values is not to pass as the table of moves that stands beside it.
    few_numbers = values[0].body_size < max(needed.sum() / 2, 1)
    if few_numbers and (entries := _first_fit(moves, grid, grid.states, needed)):
        return Reading("policy", entries)
    has_moves = not moves[0].entries <= set(policy_tables.UNIFORM)
    if few_numbers and has_moves and moves[0].size > values[0].body_size:
        raise InputError(moves[0].misfit(grid.states, needed, arrows.ENTRY))
    if re.search(rb"\{\s*\(\s*\d+\s*,\s*\d+\s*\)\s*:", data):
        raise InputError(
            "This is a dictionary, whose keys may be (x, y) or (row, column). "
            "Print it as a table, top row first."
        )
    entry = "a number" if values[0].size else f"a number, or {arrows.ENTRY},"
    raise InputError(values[0].misfit(grid.states, needed, entry))


def _values_of_json(data: bytes) -> bytes:
    """Return the table of values from the output of `gridlab solve --format json`."""
    try:
        return json.dumps(json.loads(data)["values"]).encode()
    except ValueError, KeyError, TypeError, RecursionError:
        return data


def _check_one_sheet(sheets: Sequence[Table], grid: Grid, needed: Mask) -> None:
    """Raise an InputError if the verdict would depend on the order of a workbook's sheets."""
    fitting = [fit for sheet in sheets if (fit := _first_fit([sheet], grid, grid.states, needed))]
    if any(fit != fitting[0] for fit in fitting):
        raise InputError("Several sheets hold a table of values. Keep only the one to check.")


def _first_fit(tables: Sequence[Table], grid: Grid, states: Indices, needed: Mask) -> Entries:
    for table in tables:
        # A reading that has lost most of the entries was cut at the wrong marks.
        if not table.size or 2 * table.size < tables[0].size:
            continue
        laid = {name: table.lay(turn(states), needed) for name, turn in LAYOUTS.items()}
        if not any(laid.values()) and (flat := table.as_list()):
            laid = _from_list(flat, grid, needed, table)
        fitting = {
            name: entries
            for name, entries in laid.items()
            if entries and (name == AS_DRAWN or _is_even(entries, grid))
        }
        if fitting:
            return fitting
    return {}


def _is_even(entries: list[str], grid: Grid) -> bool:
    """Say whether all terminal cells have a number, or none: a gap may be turned onto just one."""
    return len(set(map(numbers.is_number, compress(entries, grid.final)))) < 2


def _from_list(
    flat: list[str], grid: Grid, needed: Mask, table: Table
) -> dict[str, list[str] | None]:
    """Lay out a flat list, which has an entry for each state or for each cell."""
    line = Table([flat], table.entries.__contains__)
    laid = {}
    for name, turn in LAYOUTS.items():
        order = turn(grid.states).ravel()
        if len(flat) == grid.n_states:
            order = np.sort(order[order >= 0]) if name == AS_DRAWN else order[order >= 0]
        laid[name] = line.lay(order[None], needed) if len(order) == len(flat) else None
    return laid
