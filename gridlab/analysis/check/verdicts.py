"""The verdict on a table of values, and on a table of moves."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from gridlab.analysis import summary
from gridlab.analysis.check import mistakes, numbers
from gridlab.analysis.check.mistakes import Mistake
from gridlab.analysis.check.reading import AS_DRAWN
from gridlab.analysis.check.report import Kind, Report
from gridlab.analysis.check.search import Search, backed_up, differing
from gridlab.analysis.check.trials import Finding, OutOfTimeError, Trials, endings
from gridlab.core.arrays import Mask, Values
from gridlab.core.solution import Solution
from gridlab.worlds import arrows
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.world import World

type Entries = Mapping[str, list[str]]
type Ending = tuple[str, Solution]

_ROUND_NUMBERS: frozendict[Kind, tuple[float, ...]] = frozendict(
    {
        "gamma": (0.9, 0.99, 0.95, 1.0, 0.8, 0.5, 0.7, 0.6, 0.3, 0.1),
        "slip": (0.2, 0.1, 0.3, 0.5, 2 / 3),
    }
)
"""Moves fix γ and slip only within a range, so these are the ones tried."""
_BY_CHANCE = 1e-3
"""A cause for moves is named only if fewer than this share of all tables would fit it."""


def on_values(experiment: Experiment, answers: Iterable[Ending], entries: Entries) -> Report:
    """Compare values with each of the experiment's answers, then look for why they differ."""
    grid, answers = experiment.grid, iter(answers)
    first = next(answers)
    expected = first[1].values
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    # What stands at a wall is not counted, and the first layout is the likeliest.
    read = {layout: numbers.read(cells, largest) for layout, cells in entries.items()}
    decimals = next(iter(read.values()))[1]
    tolerance = 0.5 * 10.0**-decimals
    tables = {
        layout: np.array([read[layout][0].get(cell, np.nan) for cell in cells])
        for layout, cells in entries.items()
    }
    trials = Trials(experiment)

    def report_on(layout: str, expected: Values) -> Report:
        given = tables[layout]
        differs = differing(given, expected, tolerance)
        errors = np.abs(backed_up(Experiment(trials.world.with_settings(sweeps=0), grid), given))
        violation = np.where(errors < 1e90, errors, np.nan)
        blamed = violation if (violation > 2 * tolerance).any() else differs
        worst = int(np.nan_to_num(blamed).argmax()) if differs.any() else None
        report = Report("values", False, "", given, expected, differs, worst=worst)
        return replace(report, decimals=decimals, tolerance=tolerance, violation=violation)

    within = f"to within {tolerance:g}"
    for ending in chain([first], answers) if AS_DRAWN in tables else ():
        if not differing(tables[AS_DRAWN], ending[1].values, tolerance).any():
            message = f"The table matches {_name(experiment, ending)}, {within}."
            return replace(report_on(AS_DRAWN, ending[1].values), match=True, message=message)

    search = Search(trials, {name: grid.to_table(v) for name, v in tables.items()}, tolerance)
    # Two mistakes that change only one cell are less likely than a slip of the pen.
    is_one_cell = AS_DRAWN in tables and differing(tables[AS_DRAWN], expected, tolerance).sum() == 1
    findings, finished = _fewest(islice(search.findings(), 1 if is_one_cell else 2))
    report = report_on(_shown_layout(tables, findings), expected)
    message = _differences(experiment, first, report, f" by more than {tolerance:g}", entries)
    if not findings:
        message += f" {_unexplained(finished)} {_where(experiment, report)}"
    return _explained(replace(report, message=message), trials, findings)


def on_moves(experiment: Experiment, answers: Iterable[Ending], entries: Entries) -> Report:
    """Accept moves that are all among the best, ties included, then look for why they are not."""
    grid = experiment.grid
    tables = {layout: arrows.chosen(cells, grid) for layout, cells in entries.items()}
    for given in tables.values():
        given |= ~given.any(axis=1, keepdims=True)
        given &= grid.steerable[:, None]

    # Beside a given policy's greedy moves, the optimal ones are a right answer too.
    candidates = [(experiment, ending) for ending in answers]
    if not experiment.settings.optimal:
        optimal = experiment.with_settings(policy="optimal", method="auto")
        candidates.insert(0, (optimal, next(endings(optimal))))
    layout = next(iter(tables))
    experiment, ending = min(candidates, key=lambda c: _wrong(tables[layout], c[1][1]).sum())

    def report_on(layout: str) -> Report:
        solution, given = ending[1], tables[layout]
        differs = _wrong(given, solution)
        loss = solution.q.max(axis=1) - np.where(given, solution.q, np.inf).min(axis=1)
        worst = int(np.where(differs, loss, -1).argmax()) if differs.any() else None
        best = solution.best & grid.steerable[:, None]
        return Report("policy", False, "", given, best, differs, worst=worst)

    report = report_on(layout)
    if layout == AS_DRAWN and not report.differs.any():
        message = f"Every move in the table is a best move at {_name(experiment, ending)}"
        whose = "" if experiment.settings.optimal else " of the given policy's values"
        return replace(report, match=True, message=f"{message}{whose}.")

    trials = Trials(experiment)

    # One wrong move is more likely a slip of the pen than anything else.
    is_telling = layout != AS_DRAWN or report.differs.sum() > 1
    findings, finished = _fewest([_causes_of_moves(trials, tables)] if is_telling else [])
    report = report_on(_shown_layout(tables, findings))
    message = _differences(experiment, ending, report, "", entries)
    if not findings:
        message += f" {_unexplained(finished)}"
        if report.worst is not None:
            message += f" The costliest move is at {grid.cell_of(report.worst)}."
    return _explained(replace(report, message=message), trials, findings)


def _wrong(given: Mask, solution: Solution) -> Mask:
    return (given & ~solution.best).any(axis=1) & ~solution.infinite


def _causes_of_moves(trials: Trials, tables: Mapping[str, Mask]) -> Iterator[Finding]:
    """Yield each single mistake under which all of the table's moves are best."""
    world = trials.world
    for mistake in chain(
        (mistakes.of_the_layout(name) for name in tables if name != AS_DRAWN),
        (m for m in mistakes.of_the_model(world) if m.kind != "policy" and not m.primed),
        (mistakes.with_number(world, kind, x) for kind, xs in _ROUND_NUMBERS.items() for x in xs),
    ):
        if mistake.layout in tables:
            experiment = trials.make([mistake])
            _, solution = next(endings(experiment))
            chance = solution.best[experiment.grid.steerable & ~solution.infinite].mean(axis=1)
            if chance.prod() < _BY_CHANCE and not _wrong(tables[mistake.layout], solution).any():
                yield Finding((mistake,))


def _fewest(levels: Iterable[Iterable[Finding]]) -> tuple[list[Finding], bool]:
    """Return the first level's findings that has any, likeliest first, and if time sufficed."""
    findings: list[Finding] = []
    finished = True
    try:
        for level in levels:
            # Extending keeps what was found before the time runs out.
            findings.extend(level)
            if findings:
                break
    except OutOfTimeError:
        finished = False
    return sorted(findings, key=lambda finding: finding.digits), finished


def _shown_layout(layouts: Iterable[str], findings: list[Finding]) -> str:
    """Return the layout as drawn if the table fits that way, or else the one that explains it."""
    turned = [m.layout for found in findings[:1] for m in found.mistakes if m.kind == "layout"]
    first = next(iter(layouts))
    return first if first == AS_DRAWN or not turned else turned[0]


def _explained(report: Report, trials: Trials, findings: list[Finding]) -> Report:
    if not findings:
        return report
    best = findings[0].mistakes
    message = f"{report.message} {'One change' if len(best) == 1 else 'Two changes'} to the "
    message += f"experiment {'gives' if len(best) == 1 else 'give'} exactly this table."
    kinds = {mistake.kind for mistake in best}
    for other in findings:
        if {mistake.kind for mistake in other.mistakes} != kinds:
            said = " ".join(mistake.message for mistake in other.mistakes)
            message += f" At these digits there is another explanation too: {said}"
            break
    causes = tuple(mistake.cause for mistake in best)
    return replace(report, message=message, causes=causes, explanation=_as_world(trials, best))


def _as_world(trials: Trials, made: tuple[Mistake, ...]) -> World | None:
    """Return the world that shows these mistakes, or None if none can."""
    world = trials.world
    for mistake in made:
        world = mistake.change(world)
    primed = any(mistake.primed for mistake in made)
    if any(mistake.kind == "double-count" for mistake in made):
        # A larger reward is there from the first sweep, as a primed double count is.
        same_sweeps = primed and world.rules.pay == "enter" and world.settings.init == "zeros"
        is_same = world.settings.gamma > 0 and (world.settings.sweeps is None or same_sweeps)
        return mistakes.as_one_payment(world) if is_same else None
    return None if primed else world


def _name(experiment: Experiment, ending: Ending) -> str:
    settings, (which, solution) = experiment.settings, ending
    step = summary.step_name(settings)
    if which == "fixed point":
        return "the fixed point"
    if settings.method == "auto":
        return f"the solution at tolerance {settings.tolerance:g}"
    if settings.sweeps is not None:
        return f"{step} {settings.sweeps:,}"
    return f"the run stopped at ε = {settings.epsilon:g} ({step} {solution.sweeps:,})"


def _differences(
    experiment: Experiment, ending: Ending, report: Report, by: str, entries: Entries
) -> str:
    if AS_DRAWN not in entries:
        return "As drawn, the table has gaps or the wrong shape; it fits the map only when turned."
    count = summary.counted(int(report.differs.sum()), "cell")
    if report.kind == "policy":
        return f"In {count} the table has a move that is not among the best."
    return f"In {count} the table differs from {_name(experiment, ending)}{by}."


def _unexplained(finished: bool) -> str:
    if finished:
        return "None of the usual mistakes explains it."
    return "The search for a cause ran out of time."


def _where(experiment: Experiment, report: Report) -> str:
    """Say where to look for the fault in a table of values that nothing explains."""
    if report.worst is None or report.violation is None:
        return ""
    grid, gaps = experiment.grid, np.abs(report.given - report.expected)
    if grid.final[report.differs].all():
        state = int(report.differs.argmax())
        return (
            f"Only terminal cells differ: here {grid.cell_of(state)} is worth "
            f"{report.expected[state]:g}. Books often print a reward or 0 there; leave them blank."
        )
    if not (error := report.violation[report.worst]) > 2 * report.tolerance:
        return (
            "It meets its Bellman equation as far as its digits show, yet is off by up to "
            f"{gaps[report.differs].max():.3g}."
        )
    return (
        f"Its Bellman equation is most violated at {grid.cell_of(report.worst)}: one backup from "
        f"the table's own numbers changes that value by {error:.3g}."
    )
