"""`gridlab check`: one table in full, or many with a row each."""

import csv
import json
import sys
from collections.abc import Sequence

import numpy as np

from gridlab.analysis.check import Report, check
from gridlab.analysis.summary import CELLS_NAMED
from gridlab.errors import InputError
from gridlab.plot.tables import as_spreadsheet_text, one_line
from gridlab.worlds import links, loading
from gridlab.worlds.grid import Grid
from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import World

type Mark = Report | InputError


def mark(world: World, paths: Sequence[str], format: str) -> int:
    """Print the verdicts, and return the exit status of the worst."""
    # A table that cannot be read gets a row of its own, and the rest are still marked.
    marks = [(path, _checked(world, path)) for path in paths]
    grid, (_, first) = Grid(world), marks[0]
    if len(marks) == 1 and isinstance(first, InputError):
        raise InputError(f"{paths[0]}: {first}")
    if format == "json":
        records = [_record(grid, path, found) for path, found in marks]
        print(json.dumps(records if len(marks) > 1 else records[0], ensure_ascii=False))
    elif format == "csv":
        rows = [map(as_spreadsheet_text, _row(path, found)) for path, found in marks]
        header = ["table", "result", "causes", "message"]
        csv.writer(sys.stdout, lineterminator="\n").writerows([header, *rows])
    elif len(marks) == 1 and isinstance(first, Report):
        _print_in_full(grid, first)
    else:
        lines = [[one_line(cell) for cell in _row(path, found)] for path, found in marks]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            print("  ".join(map(str.ljust, line, widths, strict=True)).rstrip())
    return max(int(not found.match) if isinstance(found, Report) else 2 for _, found in marks)


def _checked(world: World, path: str) -> Mark:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(loading.MAX_FILE + 1)
        else:
            data = loading.file_bytes(path)
        return check(world, data, limit=loading.MAX_FILE)
    except InputError as error:
        return error


def _row(path: str, found: Mark) -> list[str]:
    if isinstance(found, InputError):
        return [path, "unreadable", "", str(found)]
    kinds = " + ".join(cause.kind for cause in found.causes)
    why = " ".join(cause.message for cause in found.causes) or found.message
    return [path, "matches" if found.match else "differs", kinds, why]


def _record(grid: Grid, path: str, found: Mark) -> dict[str, object]:
    if isinstance(found, InputError):
        return {"table": path, "match": False, "causes": [], "error": str(found)}
    return {
        "table": path,
        "match": found.match,
        "causes": [cause._asdict() for cause in found.causes],
        "message": found.message,
        "kind": found.kind,
        "tolerance": found.tolerance,
        "differs": np.column_stack([grid.x, grid.y])[found.differs].tolist(),
        "worst": None if found.worst is None else grid.cell_of(found.worst),
        "link": found.explanation and links.local_address(found.explanation),
    }


def _print_in_full(grid: Grid, report: Report) -> None:
    print(report.message)
    for cause in report.causes:
        print(f"  {cause.kind}: {cause.message}")
    if report.explanation and (address := links.local_address(report.explanation)):
        print(f"Open that experiment in the app: {address}")
    if not (states := np.flatnonzero(report.differs).tolist()):
        return
    arrows = np.array([MOVES[move].arrow for move in grid.world.rules.moves])

    def shown(entry: np.ndarray) -> str:
        return "".join(arrows[entry]) if entry.ndim else f"{entry:z.{min(report.decimals, 15)}f}"

    print(f"\n{'cell':12}{'table':>14}  {'expected':>14}")
    for state in states[:CELLS_NAMED]:
        given, expected = shown(report.given[state]), shown(report.expected[state])
        print(f"{grid.cell_of(state)!s:12}{given:>14}  {expected:>14}")
    if len(states) > CELLS_NAMED:
        print(f"and {len(states) - CELLS_NAMED:,} more")
