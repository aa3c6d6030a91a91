"""A map as people draw it: plain text, a Python list of strings, CSV or a spreadsheet."""

import re
from collections.abc import Collection, Sequence
from itertools import dropwhile

from gridlab.errors import InputError
from gridlab.worlds import cells
from gridlab.worlds.world import MAX_CELLS, OVER_THE_LIMIT

_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')

type Row = Sequence[str]
"""A list of cells, or a string with one cell a character."""


def from_drawing(drawing: str, letters: Collection[str]) -> tuple[str, ...]:
    """Return the rows of a world file's map, which may be indented or have spaces between cells."""
    lines = [words for line in drawing.splitlines() if (words := line.split())]
    rows = ["".join(words) for words in lines]
    if any(len(words) > 1 for words in lines):
        for number, (words, row) in enumerate(zip(lines, rows, strict=True), 1):
            if len(words) != len(row):
                raise InputError(
                    f"map: there are spaces between some cells, but not all in row {number}; a "
                    "space is no tile, so write . for floor, and one row a line"
                )
    return _in_known_case(rows, letters)


def read(data: bytes, letters: Collection[str], limit: int) -> tuple[str, ...]:
    """Return the rows of a bare map, less any title, labels and empty margins."""
    known = {*letters, *(letter.swapcase() for letter in letters)}
    quoted = []
    if not cells.is_workbook(data):
        text = cells.as_text(data)
        # Cutting a huge text into cells takes long, and counting its tiles does not.
        if (count := sum(map(text.count, known))) > MAX_CELLS * 1.01:
            raise InputError(f"map: has {count:,} cells, {OVER_THE_LIMIT}")
        quoted.append(_listed_strings(text))
    # Quoted strings are whole rows only if nothing reads better, so they come last.
    candidates = [_unlabelled(rows, known) for rows in [*cells.readings(data, limit), *quoted]]
    scores = [_score(rows, known) for rows in candidates]
    if cells.is_workbook(data) and sum(whole > 1 for whole, _ in scores) > 1:
        raise InputError("map: several sheets hold a map; keep only one of them")
    rows = _without_titles(candidates[scores.index(max(scores))], known)
    for number, row in enumerate(rows, 1):
        if not known.issuperset(row):
            raise InputError(f"map: row {number}{_fault(row, known, letters)}")
    return _in_known_case(["".join(row) for row in rows], letters)


def _listed_strings(text: str) -> cells.Rows:
    """Return the strings of a flat Python list or tuple, each as a row."""
    text = text.translate(_STRAIGHT_QUOTES)
    start = text.find("[") if "[" in text else text.find("(")
    if start < 0:
        return []
    code = re.sub(rf"({cells.QUOTED})|#.*", r"\1", text[start:])
    if re.match(r".\s*[(\[]", code):
        return []
    return [["".join(groups)] for groups in re.findall(cells.QUOTED, code)]


def _fault(row: Row, known: set[str], letters: Collection[str]) -> str:
    """Say what is wrong with a row, and the cure, in words that follow the row's number."""
    column, cell = next((i, cell) for i, cell in enumerate(row, 1) if cell not in known)
    if not cell:
        return f", column {column} is empty; write . for floor"
    if cell == " " or known.issuperset(cell):
        return " has a space or words among its tiles; write . for floor, and nothing beside a row"
    if "…" in cell:
        return " has …, which editors make of three dots; type the dots again"
    return (
        f", column {column} has {cell!r:.20}, which is no tile; use one of {' '.join(letters)}, "
        "or read the map like a preset that has its letters (--like on the command line)"
    )


def _in_known_case(rows: Sequence[str], letters: Collection[str]) -> tuple[str, ...]:
    """Read a letter that is no tile as the tile of its other case."""
    others = {letter.swapcase(): letter for letter in letters if letter.swapcase() not in letters}
    table = {ord(other): letter for other, letter in others.items() if len(other) == 1}
    return tuple(row.translate(table) for row in rows)


def _unlabelled(table: cells.Rows, known: set[str]) -> list[Row]:
    """Drop empty rows and margins and the numbers of rows and columns; spell out whole rows."""
    table = [row for row in table if any(row)]
    for row in table:
        while not row[-1]:
            row.pop()
    widest = max(map(len, table), default=0)
    full = [row for row in table if len(row) == widest]
    margin = min((next(i for i, cell in enumerate(row) if cell) for row in full), default=0)
    table = [row if any(row[:margin]) else row[margin:] for row in table]
    for top, row in enumerate(table[:5]):
        numbers = [cell for cell in row if cell]
        if len(numbers) > 1 and cells.is_counting(numbers) and not known.issuperset(numbers):
            table = table[top + 1 :]
            break
    first = [row[0] for row in table if len(row) > 1 and known.issuperset(row[1:])]
    if cells.is_counting(first) and len(first) > 1 and not known.issuperset(first):
        table = [row[1:] or row for row in table]
    if any(len(row) > 1 and known.issuperset(row) for row in table):
        return list(table)
    return [row[0] if len(row) == 1 else row for row in table]


def _score(rows: Sequence[Row], known: set[str]) -> tuple[int, int]:
    """Return how much of a map a reading is: the cells in rows of tiles, then tiles less others."""
    whole = sum(len(row) for row in rows if known.issuperset(row))
    mixed = (cell for row in rows if not known.issuperset(row) for cell in row)
    return whole, sum(1 if cell in known else -len(cell) for cell in mixed) if rows else -MAX_CELLS


def _without_titles(rows: list[Row], known: set[str]) -> list[Row]:
    """Drop the words above and below a map, but never a row with a wrong letter or a remark."""
    width = next((len(row) for row in rows if known.issuperset(row)), None)

    def is_title(row: Row) -> bool:
        text = "".join(row).replace("…", "...")
        if width and len(text) > width > 1 and known.issuperset(text[:width]):
            return False
        has_words = len(text) > len(row) + 1 or bool(re.search("[ =:]", text))
        mostly_tiles = sum(letter in known for letter in text) > 0.6 * len(text)
        return not mostly_tiles and (has_words or width not in (None, len(row)))

    from_below = list(dropwhile(is_title, reversed(list(dropwhile(is_title, rows)))))
    return from_below[::-1] or rows
