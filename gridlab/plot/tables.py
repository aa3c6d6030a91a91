"""A solution as text: a plain table, JSON, CSV, Markdown or LaTeX. Check reads each of them."""

import re
import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
from pydantic_core import to_json

from gridlab import digits
from gridlab.analysis import summary
from gridlab.core.solution import Solution
from gridlab.errors import InputError
from gridlab.worlds import policy_tables
from gridlab.worlds.experiment import Experiment

_MARKDOWN_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in string.punctuation})
_LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "γ": r"$\gamma$"}
)


def render(experiment: Experiment, solution: Solution, format: str) -> str:
    """Return the values in one of the FORMATS, top row first, ending in a line break."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r:.40}; use one of {', '.join(FORMATS)}.")
    return "\n".join(chain(FORMATS[format](experiment, solution), [""]))


def one_line(text: str) -> str:
    """Return a user's text without line breaks, or codes that would steer a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def as_spreadsheet_text(text: str) -> str:
    """Return a user's text as a CSV cell that no spreadsheet takes for a formula."""
    return re.sub(r"^(?=[=+\-@])", "'", one_line(text))


def _plain(experiment: Experiment, solution: Solution) -> Iterator[str]:
    grid = experiment.grid
    yield f"{_title(experiment)}\n"
    yield from _aligned(_shown(experiment, solution, wall="#"))
    yield "\nBest moves" if experiment.settings.optimal else "\nGreedy moves"
    moves = solution.best & (grid.steerable & ~solution.infinite)[:, None]
    table = policy_tables.write(grid.to_table(moves, False), experiment.world.rules.moves)
    yield from _aligned(
        [
            [letter if word == "." else word for word, letter in zip(words, letters, strict=True)]
            for words, letters in zip(policy_tables.words(table), grid.world.map, strict=True)
        ]
    )
    yield f"\n{summary.describe(experiment, solution)}"
    if why := summary.describe_infinite(experiment, solution):
        yield why


def _json(experiment: Experiment, solution: Solution) -> Iterator[str]:
    grid, moves = experiment.grid, experiment.world.rules.moves
    # A cell without a finite value is null, as a wall is.
    states = np.where(grid.to_table(solution.infinite, True), -1, grid.states)
    ties = [
        [move for bit, move in enumerate(moves) if code >> bit & 1]
        for code in range(2 ** len(moves))
    ]
    codes = solution.best @ 2 ** np.arange(len(moves))

    def text(value: object) -> str:
        return to_json(value, inf_nan_mode="null").decode()

    def table(key: str, cells: Callable[[list[int]], Iterable[object]]) -> Iterator[str]:
        yield f' "{key}": ['
        for number, row in enumerate(map(np.ndarray.tolist, states), 1):
            found = [c if s >= 0 else None for s, c in zip(row, cells(row), strict=True)]
            yield f"  {text(found)}{',' if number < len(states) else '],'}"

    yield f'{{"map": {text(experiment.world.map)},'
    yield from table("values", lambda row: solution.values[row].tolist())
    yield from table(
        "q", lambda row: (dict(zip(moves, q, strict=True)) for q in solution.q[row].tolist())
    )
    yield from table("best", lambda row: (ties[code] for code in codes[row].tolist()))
    rest = {
        "sweeps": solution.sweeps,
        "residuals": solution.residuals.tolist(),
        "converged": solution.converged,
        "error_bound": solution.error_bound,
        "infinite": np.column_stack([grid.x, grid.y])[solution.infinite].tolist(),
    }
    yield ",\n".join(f' "{key}": {text(value)}' for key, value in rest.items()) + "}"


def _csv(experiment: Experiment, solution: Solution) -> Iterator[str]:
    for row in experiment.grid.to_table(solution.values + 0.0):
        # A JSON list of numbers is a CSV row, and is written many times faster.
        yield to_json(row.tolist(), inf_nan_mode="null").decode()[1:-1].replace("null", "") or '""'


def _markdown(experiment: Experiment, solution: Solution) -> Iterator[str]:
    world = experiment.world
    yield f"{_title(experiment, _MARKDOWN_ESCAPES)}\n"
    header = ["y, x", *map(str, range(world.width))]
    body = _shown(experiment, solution, wall="")
    rows = [header, ["--:"] * len(header)]
    rows += [[f"**{world.height - 1 - i}**", *row] for i, row in enumerate(body)]
    yield from (f"| {line} |" for line in _aligned(rows, " | "))


def _latex(experiment: Experiment, solution: Solution) -> Iterator[str]:
    width = experiment.world.width
    # Inside the table, a title would stretch its last column.
    yield f"{_title(experiment, _LATEX_ESCAPES)}\n"
    yield rf"\begin{{tabular}}{{|*{{{width}}}{{r|}}}} \hline"
    rows = [
        [f"${cell}$".replace("∞", r"\infty") if cell else "" for cell in row]
        for row in _shown(experiment, solution, wall="")
    ]
    yield from (rf"{line} \\ \hline" for line in _aligned(rows, " & "))
    yield r"\end{tabular}"


def _title(experiment: Experiment, escapes: Mapping[int, str] = frozendict()) -> str:
    settings, name = experiment.settings, one_line(experiment.world.name).translate(escapes)
    policy = "optimal" if settings.optimal else "given" if settings.painted else settings.policy
    title = f"{name}: values of the {policy} policy" if name else f"Values of the {policy} policy"
    if settings.explore and not settings.optimal:
        title += f" exploring {settings.explore:g}"
    title += f" at {'γ'.translate(escapes)} = {settings.gamma:.12g}"
    if settings.sweeps is not None and settings.uses("sweeps"):
        title += f", after {summary.counted(settings.sweeps, summary.step_name(settings))}"
    return title


def _shown(experiment: Experiment, solution: Solution, wall: str) -> list[list[str]]:
    """Return the table of values as the board prints them."""
    values = solution.values
    decimals = digits.suitable_decimals(values, experiment.settings.decimals)
    distinct, which = np.unique(digits.rounded(values, decimals), return_inverse=True)
    texts = [
        f"{value:.{decimals}f}" if is_finite else digits.show(value, decimals)
        for value, is_finite in zip(distinct.tolist(), np.isfinite(distinct).tolist(), strict=True)
    ]
    table = np.array([*texts, wall], object)[experiment.grid.to_table(which, -1)]
    return list(table.tolist())


def _aligned(rows: Sequence[Sequence[str]], between: str = "  ") -> Iterator[str]:
    width = max(max(map(len, row)) for row in rows)
    return (between.join([cell.rjust(width) for cell in row]) for row in rows)


FORMATS = frozendict(table=_plain, json=_json, csv=_csv, markdown=_markdown, latex=_latex)
