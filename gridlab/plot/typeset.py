"""Numbers, sums and tables as LaTeX that needs only amsmath. `latex` makes formulas of them."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from gridlab.core.arrays import Floats

TERMS_SHOWN = 5
"""A longer sum on screen ends in dots."""
FACTS_SHOWN = 10

NEWLINE = " \\\\\n"


def number(value: float, places: int = 4) -> str:
    """Return a number to so many significant digits; what is left of a rounded zero is 0."""
    if not math.isfinite(value):
        return r"\text{?}" if math.isnan(value) else r"\infty" if value > 0 else r"-\infty"
    mantissa, _, exponent = f"{round(value, 9) + 0.0:.{places}g}".partition("e")
    return rf"{mantissa}{{\times}}10^{{{int(exponent)}}}" if exponent else mantissa


@lru_cache(maxsize=256)
def chance(p: float, places: int = 4) -> str:
    """Return a probability: as a simple fraction if it is one and its decimals would not end."""
    fraction = Fraction(p).limit_denominator(36)
    if abs(fraction - p) < 1e-12 < abs(round(p, 4) - p):
        return rf"\tfrac{{{fraction.numerator}}}{{{fraction.denominator}}}"
    return number(p, places)


def state(s: int) -> str:
    return f"s_{{{s + 1}}}"


def factor(value: float) -> str:
    written = number(value)
    return f"({written})" if written.startswith("-") else written


def weighted(
    terms: Iterable[tuple[float, str]], most: int | None = TERMS_SHOWN, places: int = 4
) -> str:
    """Return Σ p · x, without the terms of chance zero and without a factor of one."""
    products = [
        x if math.isclose(p, 1) else rf"{chance(p, places)} \cdot {x}" for p, x in terms if p > 0
    ]
    if most and len(products) > most:
        products[most - 1 :] = [r"\dots"]
    return " + ".join(products)


def look_ahead(
    reward: float,
    gamma: float,
    following: Sequence[tuple[float, str]],
    most: int | None,
    places: int = 4,
) -> str:
    """Return reward + γ Σ p · value, or just the reward where the episode ends."""
    if not following:
        return number(reward, places)
    total = weighted(following, most, places)
    total = rf"\,\big({total}\big)" if len(following) > 1 else rf" \cdot {total}"
    return f"{number(reward, places)} + {number(gamma, 10)}{total}"


def equal(total: str, result: str) -> str:
    return result if total in (result, f"({result})") else f"{total} = {result}"


def aligned(lines: Iterable[str]) -> str:
    return rf"\begin{{aligned}} {NEWLINE.join(lines)} \end{{aligned}}"


def listed(facts: Iterable[str]) -> str:
    """Return short equations two a line."""
    cells = [fact.replace(" = ", " &= ", 1) for fact in facts]
    if len(cells) > FACTS_SHOWN:
        cells[FACTS_SHOWN - 1 :] = [rf"&\text{{and {len(cells) - FACTS_SHOWN + 1:,} more}}"]
    return aligned(" & ".join(cells[i : i + 2]) for i in range(0, len(cells), 2))


def bracketed(rows: Iterable[Iterable[str]]) -> str:
    return rf"\begin{{bmatrix}} {NEWLINE.join(map(' & '.join, rows))} \end{{bmatrix}}"


def vector(values: Floats) -> str:
    return bracketed([number(value)] for value in values.tolist())


def titled(title: str, formula: str) -> str:
    """Return a formula below a heading of ours."""
    return rf"\begin{{array}}{{l}} \textsf{{\textbf{{{title}}}}} \\ \quad {formula} \end{{array}}"
