"""The verdict on a table of moves."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np

from gridlab.analysis.check import mistakes, wording
from gridlab.analysis.check.conclusions import fewest
from gridlab.analysis.check.reading import AS_DRAWN, Entries
from gridlab.analysis.check.report import Kind, Report
from gridlab.analysis.check.trials import Ending, Finding, Trials, endings
from gridlab.core.arrays import Mask
from gridlab.core.solution import Solution
from gridlab.worlds import arrows
from gridlab.worlds.experiment import Experiment

_ROUND_NUMBERS: frozendict[Kind, tuple[float, ...]] = frozendict(
    {
        "gamma": (0.9, 0.99, 0.95, 1.0, 0.8, 0.5, 0.7, 0.6, 0.3, 0.1),
        "slip": (0.2, 0.1, 0.3, 0.5, 2 / 3),
    }
)
"""Moves fix γ and slip only within a range, so these are the ones tried."""
_BY_CHANCE = 1e-3
"""A cause is named only if fewer than this share of all tables would fit it."""


def verdict(experiment: Experiment, answers: Iterator[Ending], entries: Entries) -> Report:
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
    experiment, ending = min(candidates, key=lambda c: _wrong(tables[layout], c[1].solution).sum())

    def report_on(layout: str) -> Report:
        solution, given = ending.solution, tables[layout]
        differs = _wrong(given, solution)
        loss = solution.q.max(axis=1) - np.where(given, solution.q, np.inf).min(axis=1)
        worst = int(np.where(differs, loss, -1).argmax()) if differs.any() else None
        best = solution.best & grid.steerable[:, None]
        return Report("policy", False, "", given, best, differs, worst=worst)

    report = report_on(layout)
    if layout == AS_DRAWN and not report.differs.any():
        message = f"Every move in the table is a best move at {wording.answer(experiment, ending)}"
        whose = "" if experiment.settings.optimal else " of the given policy's values"
        return replace(report, match=True, message=f"{message}{whose}.")

    trials = Trials(experiment)
    # One wrong move is more likely a slip of the pen than anything else.
    is_telling = layout != AS_DRAWN or report.differs.sum() > 1
    conclusion = fewest([_findings(trials, tables)] if is_telling else [])
    report = report_on(conclusion.layout(tables))
    message, advice = wording.ONLY_TURNED, ""
    if layout == AS_DRAWN:
        message = f"In {wording.cells(report)} the table has a move that is not among the best."
    if report.worst is not None:
        advice = f"The costliest move is at {grid.cell_of(report.worst)}."
    return conclusion.added_to(replace(report, message=message), trials.world, advice)


def _wrong(given: Mask, solution: Solution) -> Mask:
    return (given & ~solution.best).any(axis=1) & ~solution.infinite


def _findings(trials: Trials, tables: Mapping[str, Mask]) -> Iterator[Finding]:
    """Yield each single mistake under which all of the table's moves are best."""
    world = trials.world
    for mistake in chain(
        mistakes.of_the_layout(tables),
        (m for m in mistakes.of_the_model(world) if m.kind != "policy" and not m.primed),
        (mistakes.with_number(world, kind, x) for kind, xs in _ROUND_NUMBERS.items() for x in xs),
    ):
        if mistake.layout in tables:
            experiment = trials.make([mistake])
            solution = next(endings(experiment)).solution
            chance = solution.best[experiment.grid.steerable & ~solution.infinite].mean(axis=1)
            if chance.prod() < _BY_CHANCE and not _wrong(tables[mistake.layout], solution).any():
                yield Finding((mistake,))
