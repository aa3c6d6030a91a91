"""Bytes cut into rows of cells, in every way that they might be meant.

A comma may part two cells or be a decimal mark, and a title may hold anything. So nothing is
decided here: the caller knows what its cells look like, and picks the reading that has them.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from gridlab.errors import InputError
lazy from gridlab.worlds import sheets

type Rows = list[list[str]]

MAX_UPLOAD = 1_000_000
"""Bytes that a visitor may upload or paste."""
MAX_FILE = 100_000_000
"""Bytes that are read from a file on this computer."""

QUOTED = r"""[bu]?'([^'\n]*)'|[bu]?"([^"\n]*)\""""
"""A Python string; its text is in one of the two groups."""

_TERMINAL_MARKS = re.compile(r"\x1b\[[0-9;]*m|\b(In |Out)\[\d+\]:")
"""Colour codes, and a notebook's prompts."""
_SPACE_IN_LABEL = re.compile(r" ((?<=row )|(?<=col )|(?<=column ))(?=\d+:?(\s|$))", re.IGNORECASE)
_LATEX_SYMBOLS = frozendict(
    uparrow="↑",
    rightarrow="→",
    to="→",
    downarrow="↓",
    leftarrow="←",
    gets="←",
    nearrow="↗",
    searrow="↘",
    swarrow="↙",
    nwarrow="↖",
    circ="○",
    infty="∞",
)
_ENVIRONMENT = (r"\begin", r"\end")
_LATEX_LAYOUT = re.compile(
    r"\\begin\{(tabular|array)\}(\[\w\])?\{([^{}]|\{([^{}]|\{[^{}]*\})*\})*\}"
    r"|\\(begin|end|cline|cellcolor|rowcolor|textcolor|color|label|phantom)(\[\w*\])?\{[^{}]*\}"
    r"|\\caption.*"
)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def check_size(data: bytes, limit: int) -> None:
    """Raise an InputError if there are more than `limit` bytes."""
    if len(data) > limit:
        raise InputError(f"This is over the limit of {limit / 1e6:g} MB. Use a smaller file.")


def as_text(data: bytes) -> str:
    """Return UTF-8 bytes as text, or raise an InputError."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("This is neither UTF-8 text nor an xlsx file. Save it as one of the two.")
    return text


def readings(data: bytes, limit: int) -> list[Rows]:
    """Return a workbook's sheets, or else each way to cut the text into cells."""
    check_size(data, limit)
    return sheets.read(data, limit) if is_workbook(data) else list(_cuts(as_text(data)))


def is_counting(cells: Sequence[str]) -> bool:
    """Say whether cells number rows or columns: from 0 or 1 upwards, or down to there."""
    try:
        return len(cells) > 0 and any(
            all(float(cell) == number for number, cell in enumerate(order, first))
            for first in (0, 1)
            for order in (cells, cells[::-1])
        )
    except ValueError:
        return False


def _cuts(text: str) -> Iterator[Rows]:
    if "[" in text:
        text = _TERMINAL_MARKS.sub("", text)
    lines = text.splitlines()
    if re.search(r"[(\[]\s*\(", text):
        yield _bracketed(text, tuples=True)
    if "[" in text:
        yield _bracketed(text)
    if any(line.rstrip().endswith(" \\") for line in lines):
        yield _unwrapped(lines)
    if "&" in text or "\\\\" in text:
        yield _latex(lines)
    if "|" in text or "│" in text:
        yield [_piped(line) for line in lines]
    for separator in "\t;,":
        if separator in text or (separator == "," and '"' in text):
            yield [_separated(line, separator) for line in lines]
    yield [line.split() for line in _SPACE_IN_LABEL.sub("", text).splitlines()]


def _bracketed(text: str, *, tuples: bool = False) -> Rows:
    """A row is an innermost pair of brackets, over however many lines NumPy has wrapped it."""
    text = re.sub(r"\b(?:np\.\w+|tensor|float)\(([^()\[\]]*)\)", r"\1", text)
    if tuples:
        text = text.replace("(", "[").replace(")", "]")
    return [
        ["".join(groups) for groups in re.findall(rf"{QUOTED}|([^\s,]+)", row)]
        for inside in re.findall(r"\[([^\[\]]*)\]", text)
        # MATLAB parts its rows with semicolons.
        for row in ([inside] if re.search("['\"]", inside) else inside.split(";"))
    ]


def _unwrapped(lines: Sequence[str]) -> Rows:
    """Join the blocks in which pandas prints a wide frame; each repeats the rows' labels."""
    rows: dict[str, list[str]] = {}
    for before, words in pairwise([[], *map(str.split, lines)]):
        is_header = not before or words[-1:] == ["\\"]
        if words and not is_header:
            rows.setdefault(words[0], []).extend(words[1:])
    return [*rows.values()]


def _latex(lines: Sequence[str]) -> Rows:
    text = "\n".join(re.sub(r"(?<!\\)%.*", "", line) for line in lines)
    # What stands before or after an environment is no part of its first or last row.
    text = _LATEX_LAYOUT.sub(lambda found: r"\\" if found[0].startswith(_ENVIRONMENT) else "", text)
    plain = cache(_without_markup)
    return [
        [plain(cell) for cell in re.split(r"(?<!\\)&", row)]
        for row in re.split(r"\\\\(?:\[\w*\])?", text)
    ]


def _without_markup(cell: str) -> str:
    cell = re.sub(r"\\(?:times|cdot) *10\^", "e", cell)
    cell = re.sub(r"\\([A-Za-z]+)", lambda name: _LATEX_SYMBOLS.get(name[1].lower(), ""), cell)
    return re.sub(r"\\[,;!]|[\s${}()\\~]", "", cell)


def _piped(line: str) -> list[str]:
    """Return the cells of a Markdown row, or none for the rule under its header."""
    if "-" in line and not line.strip("|:- "):
        return []
    inner = line.replace("│", "|").strip().removeprefix("|").removesuffix("|")
    return [cell.strip().strip("*`$") for cell in inner.split("|")]


def _separated(line: str, separator: str) -> list[str]:
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip() for cell in row]
