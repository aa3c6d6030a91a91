"""Numbers as tables print them, and how many decimal places they claim."""

import re
from collections.abc import Set

from gridlab.errors import InputError

_NUMBER = re.compile(
    r"(?P<sign>[-+−–]?) ?(?:"
    r"(?P<digits>[0-9]+[.,]?[0-9]*|[.,][0-9]+"
    r"|[0-9]{1,3}(?:[,. '’\u00a0\u202f][0-9]{3})+(?:[.,][0-9]+)?)"
    r"(?:e(?P<exponent>[-+−]?[0-9]{1,3}))?|inf|infinity|∞)",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
"""1,234 and 1.234: one thousand and more, or one and a bit."""
_LONGEST = 60


def is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST and not cell.endswith(",") and bool(_NUMBER.fullmatch(cell))


def read(cells: Set[str], largest: float) -> tuple[dict[str, float], int]:
    """Return each number's value, and the finest decimal place that any of them uses.

    `largest` is the size of the values that are expected, and says if thousands are likely.
    """
    numbers = {cell: found for cell in cells if (found := _NUMBER.fullmatch(cell))}
    # A letter may stand for an exit's value, but a misprinted number must not go unchecked.
    if odd := [cell for cell in cells - numbers.keys() if re.search(r"\d", cell)]:
        raise InputError(f"{min(odd)!r:.30} is not a number. Write it as in -1.25.")
    written = {found["digits"] for found in numbers.values()} - {None}
    marks = {_decimal_mark(digits) for digits in written if not _GROUPED.fullmatch(digits)} - {""}
    unsure = sorted(digits for digits in written if _GROUPED.fullmatch(digits) and "," in digits)
    if unsure and not marks and largest >= 999.5:
        raise InputError(
            f"The comma in {unsure[0]} may mark decimals or thousands. "
            "Write the table with decimal points and without thousands separators."
        )
    values, decimals = {}, 0
    for cell, found in numbers.items():
        size, places = float("inf"), 0
        if digits := found["digits"]:
            mark = _decimal_mark(digits)
            if marks and mark not in marks and _GROUPED.fullmatch(digits):
                mark = ""
            whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
            exponent = int((found["exponent"] or "0").replace("−", "-"))
            size = float(f"{re.sub(r'\D', '', whole)}.{fraction}e{exponent}")
            # NumPy pads a mantissa with zeros that say nothing of the table's precision.
            places = len(fraction.rstrip("0") if found["exponent"] else fraction) - exponent
        values[cell] = size if found["sign"] in ("", "+") else -size
        decimals = max(decimals, places)
    return values, decimals


def _decimal_mark(digits: str) -> str:
    """Return the last point or comma, unless it is repeated, as only a thousands separator is."""
    marks = re.sub("[^.,]", "", digits)
    return marks[-1:] if marks.count(marks[-1:]) == 1 else ""
