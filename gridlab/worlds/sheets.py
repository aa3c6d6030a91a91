"""The cells of an xlsx workbook, as text.

Calamine lays a sheet out as one dense block and copies a shared text into each cell that uses it,
so a tiny file can ask for any amount of memory. It sees only parts that were measured first.
"""

import io
import re
import zipfile
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gridlab.errors import InputError
from gridlab.worlds.world import MAX_CELLS

UNPACKS_TO = 8
"""A workbook may unpack to this many times the limit on its size."""
MAX_EXTENT = MAX_CELLS + 100_000
"""Cells from A1 to the last one filled, in all sheets: the largest map, with titles and labels."""
MAX_TEXT = 500_000_000
"""The longest text times the number of filled cells."""


def read(data: bytes, limit: int) -> list[list[list[str]]]:
    """Return the rows of each visible sheet, from a file of at most `limit` bytes."""
    try:
        workbook = CalamineWorkbook.from_filelike(_measured(data, limit))
        tables = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except InputError:
        raise
    except Exception:  # Zip, each of its codecs, XML and calamine all have errors of their own.
        raise InputError(
            "This is no xlsx file, or a damaged one. Save it as xlsx or CSV."
        ) from None
    return [[[_as_text(cell) for cell in row] for row in table] for table in tables] or [[]]


def _as_text(cell: object) -> str:
    # A spreadsheet shows 15 digits, which hides the rounding of its own arithmetic.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def _measured(data: bytes, limit: int) -> io.BytesIO:
    """Return a new archive of the workbook's XML, or raise an InputError if that is too large."""
    packed, gauge = io.BytesIO(), _Gauge(min(limit, MAX_EXTENT))
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as copy:
        wanted = r"(xl|_rels)/.*\.(xml|rels)|_rels/\.rels"
        parts = {p.filename: p for p in source.infolist() if re.fullmatch(wanted, p.filename)}
        if sum(part.file_size for part in parts.values()) > UNPACKS_TO * limit:
            raise InputError(
                f"This workbook unpacks past the limit of {UNPACKS_TO * limit / 1e6:g} MB. "
                "Copy the table into a new one, or save it as CSV."
            )
        for name, part in parts.items():
            with source.open(part) as stream:
                content = stream.read(part.file_size)
            gauge.measure(content)
            copy.writestr(name, content)
    packed.seek(0)
    return packed


class _Gauge:
    """Follows a workbook's XML, and refuses it as soon as its cells would take too much room."""

    def __init__(self, max_extent: int) -> None:
        self.max_extent = max_extent
        self.sheets = self.largest = self.filled = self.longest = 0

    def measure(self, xml: bytes) -> None:
        self.row = self.column = self.height = self.width = self.length = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
        parser.StartDoctypeDeclHandler = self._doctype
        parser.Parse(xml, True)
        self._check()

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        match name.rpartition(":")[2]:
            case "sheet":
                self.sheets += 1
            case "sst":
                self.largest = max(self.largest, int(attributes.get("uniqueCount", 0)))
            case "si":
                self.length = 0
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
                self._check()
            case "c":
                self.length = 0
                self.column += 1
                if place := re.match(r"([A-Z]{1,9})(\d+)$", attributes.get("r", "").upper()):
                    digits = enumerate(reversed(place[1]))
                    self.column = sum((ord(letter) - 64) * 26**power for power, letter in digits)
                    self.row = int(place[2])
                elif "r" in attributes:
                    raise expat.ExpatError
            case "v" | "is":
                self.filled += 1
                self.height, self.width = max(self.height, self.row), max(self.width, self.column)

    def _text(self, text: str) -> None:
        self.length += len(text)
        self.longest = max(self.longest, self.length)

    def _doctype(self, *_: object) -> None:
        raise expat.ExpatError

    def _check(self) -> None:
        self.largest = max(self.largest, self.height * self.width)
        # Every sheet that the workbook lists may point at its largest part.
        if self.largest * max(self.sheets, 1) > self.max_extent:
            raise InputError(
                f"This workbook spreads over more than the limit of {self.max_extent:,} cells. "
                "Copy the table to cell A1 of a new one."
            )
        if self.filled * self.longest * max(self.sheets, 1) > MAX_TEXT:
            raise InputError("This workbook holds too much text. Copy the table into a new one.")
