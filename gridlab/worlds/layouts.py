"""A table laid over a map: which of its cells belongs to which state.

Tables come with titles, numbered rows and columns, and anything or nothing at the walls. What
tells them apart is the map: its shape, and the cells where an entry has to be.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, product

import numpy as np

from gridlab.core.arrays import Indices, Mask
from gridlab.worlds.cells import Rows, is_counting


class Table:
    """The rows of one reading that hold entries, be those numbers or moves."""

    def __init__(self, rows: Rows, is_entry: Callable[[str], bool]) -> None:
        self.entries = {cell for cell in set().union(*rows) if is_entry(cell)}
        self.rows = [row for row in rows if not self.entries.isdisjoint(row)]
        self._all_rows = rows
        self.size = sum(sum(map(self.entries.__contains__, row)) for row in self.rows)
        self.rank = -self.size, sum(sum(map(bool, row)) for row in self.rows)
        """Sorts first the reading with the most entries, and then with the fewest other cells."""
        self._wordless = [self._is_data(row) for row in self.rows]
        self._margins = list(map(self._may_be_margin, self.rows, self._wordless, strict=True))
        self.body_size = sum(
            sum(map(self.entries.__contains__, row[1:]))
            for row, margin in zip(self.rows, self._margins, strict=True)
            if not margin
        )
        """The entries that are neither in a margin nor, as a row's label might be, first."""

    def lay(self, states: Indices, needed: Mask) -> list[str] | None:
        """Return each state's cell of the table, or None if the table does not fit.

        `states` is the map as a table of states, −1 at walls. A `needed` state must have an entry.
        """
        is_open = states >= 0
        wanted = is_open & needed[states]
        # The cells that a table fills: all, all but the walls, or only those that it must.
        fillings = (np.ones_like(is_open), is_open, wanted)
        for by_place, filling in product((True, False), fillings):
            lines = np.flatnonzero(filling.any(axis=1))
            for block in self._blocks(len(lines)):
                placed = []
                for row, line in zip(block, lines, strict=True):
                    cells = self._place(row, [mask[line] for mask in fillings], by_place)
                    if cells is None:
                        break
                    placed.append(cells)
                else:
                    return _by_state(placed, states[lines], len(needed))
        return None

    def as_list(self) -> list[str] | None:
        """Return the cells of a table that is one row or one column, or else None."""
        labels = ["".join(filter(str.isdecimal, "".join(row[:-1]))) for row in self.rows]
        if len(labels) > 1 and labels[0] in ("0", "1") and is_counting(labels):
            # Lines such as "V(3) = 0.5", or those of a pandas Series.
            return [row[-1] for row in self.rows]
        for row in (block[0] for block in self._blocks(1)):
            if len(row) > 1 and self._is_data(row):
                return row
        rows = [row for row in self.rows if len(row) == 1]
        is_column = all(len(row) == 1 or not self._is_data(row) for row in self.rows)
        return [row[0] for row in rows] if is_column and rows else None

    def misfit(self, states: Indices, needed: Mask, entry: str) -> str:
        """Say why the table does not fit, where `entry` names what a cell should hold."""
        height, width = states.shape
        # Rows of the right width are the table, even if none of their cells can be read.
        as_wide = [row for row in self._all_rows if len(row) == width and any(row)]
        if not self.rows and (width == 1 or len(as_wide) != height):
            return f"There is no table here. Write {height} rows of {width} cells, top row first."
        if any("..." in row for row in self.rows):
            return 'The table is cut short with "...". Print all of it, or save it as CSV.'
        blocks = [b for b in self._blocks(height) if len(b[0]) == width or len(b[-1]) == width]
        rows = blocks[0] if blocks else list(compress(self.rows, self._wordless))
        if len(rows) != height == len(as_wide):
            rows = as_wide
        if len(rows) == height:
            for number, (row, line) in enumerate(zip(rows, states, strict=True), 1):
                if len(row) != width:
                    return (
                        f"Row {number} of the table has {len(row)} cells but the map is {width} "
                        "wide. Write one for each, with # at a wall."
                    )
                for column, (cell, state) in enumerate(zip(row, line, strict=True), 1):
                    if state >= 0 and needed[state] and cell not in self.entries:
                        found = f"has {cell!r:.20}" if cell else "is empty"
                        return f"Row {number}, column {column} {found}. Write {entry} there."
        rows = rows or self.rows
        return (
            f"The table is {max(map(len, rows))} cells wide and {len(rows)} high, but the map is "
            f"{width} wide and {height} high. Give one table, of this world."
        )

    def _is_data(self, row: Sequence[str]) -> bool:
        """Say whether a row has no words but the kind that stands for a wall."""
        words = {cell.lower() for cell in set(row) - self.entries if len(cell) > 1}
        return not any(any(map(str.isalpha, word)) for word in words - _WALL_WORDS)

    def _may_be_margin(self, row: Sequence[str], is_wordless: bool) -> bool:
        entries = list(filter(self.entries.__contains__, row))
        is_prose = "=" in row or not is_wordless
        return is_counting(entries) or (is_prose and 2 * len(entries) <= sum(map(bool, row)))

    def _blocks(self, height: int) -> Iterator[Rows]:
        """Yield each run of rows that has only margins around it, with and without row labels."""
        body = [i for i, margin in enumerate(self._margins) if not margin] or [len(self.rows), -1]
        tops = range(max(body[-1] + 1 - height, 0), min(body[0], len(self.rows) - height) + 1)
        # A header stands above its table, and words are less likely part of it than numbers are.
        tops = tops[:_MARGIN_ROWS][::-1]
        for top in sorted(tops, key=lambda top: -sum(self._wordless[top : top + height])):
            block = self.rows[top : top + height]
            starts = [next(i for i, cell in enumerate(row) if cell) for row in block]
            labels = [row[start] for row, start in zip(block, starts, strict=True)]
            unlabelled = [row[start + 1 :] for row, start in zip(block, starts, strict=True)]
            header = [cell for cell in self.rows[top - 1] if cell in self.entries] if top else []
            is_headed = 1 < len(header) < len(block[0]) and is_counting(header)
            if not (is_headed and is_counting(labels)):
                yield block
            if is_counting(labels) or self.entries.isdisjoint(labels):
                yield unlabelled

    def _place(self, row: list[str], fillings: list[Mask], by_place: bool) -> list[str] | None:
        """Return a row's cells, one for each cell of the map's row."""
        wanted = fillings[-1]
        if len(row) >= len(wanted) and not any(row[len(wanted) :]):
            row = row[: len(wanted)]
            return row if self.entries.issuperset(compress(row, wanted)) else None
        places = [i for i, cell in enumerate(row) if cell in self.entries]
        if by_place or sum(map(bool, row)) - len(places) > (~wanted).sum() + 1:
            return None
        for filling in fillings:
            # A row with empty cells keeps its distances; one cut at spaces has lost them.
            gaps = np.diff(np.flatnonzero(filling))
            if filling.sum() == len(places) and (all(row) or (np.diff(places) == gaps).all()):
                remaining = iter(places)
                return [row[next(remaining)] if filled else "" for filled in filling]
        return None


_MARGIN_ROWS = 20
"""A table starts within this many rows of titles that hold a number."""
_WALL_WORDS = frozenset({"nan", "none", "null", "wall", "na", "n/a", "#n/a", "xx", "xxx"})


def _by_state(rows: Rows, states: Indices, count: int) -> list[str]:
    # The spare last place takes what stands at the walls.
    entries = np.full(count + 1, "", object)
    entries[states] = np.array(rows, object).reshape(states.shape)
    return list(entries[:count])
