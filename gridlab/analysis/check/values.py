"""The verdict on a table of values."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

import numpy as np

from gridlab.analysis.check import numbers, wording
from gridlab.analysis.check.conclusions import Conclusion, fewest
from gridlab.analysis.check.reading import AS_DRAWN, Entries
from gridlab.analysis.check.report import Report
from gridlab.analysis.check.search import Search, backed_up, differing
from gridlab.analysis.check.trials import Ending, Trials
from gridlab.core import kernels
from gridlab.core.arrays import Values
from gridlab.worlds.experiment import Experiment

_FINEST = 1e-9
"""No match is claimed beyond this, since the answer has a rounding error of its own."""
_LEFT_OVER = 0.01
"""What causes may leave unexplained, as a share of a table's difference and of its values."""
_FEW_CELLS = 3
"""So many cells may be off by mere slips of the pen."""


def verdict(experiment: Experiment, answers: Iterator[Ending], entries: Entries) -> Report:
    """Compare values with each of the experiment's answers, then look for why they differ."""
    first = next(answers)
    expected = first.solution.values
    tables, decimals = _as_numbers(entries, expected)
    tolerance = 0.5 * 10.0**-decimals
    trials = Trials(experiment)

    def report_on(layout: str, expected: Values) -> Report:
        given = tables[layout]
        differs = differing(given, expected, tolerance)
        plain = Experiment(trials.world.with_settings(sweeps=0), experiment.grid)
        errors = np.abs(backed_up(plain, given))
        violation = np.where(errors < 1e90, errors, np.nan)
        blamed = violation if (violation > 2 * tolerance).any() else differs
        worst = int(np.nan_to_num(blamed).argmax()) if differs.any() else None
        report = Report("values", False, "", given, expected, differs, worst=worst)
        return replace(report, decimals=decimals, tolerance=tolerance, violation=violation)

    for ending in chain([first], answers) if AS_DRAWN in tables else ():
        if not differing(tables[AS_DRAWN], ending.solution.values, tolerance).any():
            name = wording.answer(experiment, ending)
            message = f"The table matches {name}, to within {max(tolerance, _FINEST):g}."
            return replace(report_on(AS_DRAWN, ending.solution.values), match=True, message=message)

    conclusion = _search(trials, experiment, tables, expected, tolerance)
    report = report_on(conclusion.layout(tables), expected)
    message = wording.ONLY_TURNED
    if AS_DRAWN in tables:
        message = (
            f"In {wording.cells(report)} the table differs from "
            f"{wording.answer(experiment, first)} by more than {tolerance:g}."
        )
    advice = wording.where_to_look(experiment, report)
    return conclusion.added_to(replace(report, message=message), trials.world, advice)


def _as_numbers(entries: Entries, expected: Values) -> tuple[dict[str, Values], int]:
    """Return each layout's values, NaN where it has none, and the table's decimal places."""
    # The layouts mostly hold the same cells, in another order.
    read = cache(partial(numbers.read, largest=kernels.size(expected)))
    tables, decimals = {}, []
    for layout, cells in entries.items():
        values, places = read(frozenset(cells))
        tables[layout] = np.array([values.get(cell, np.nan) for cell in cells])
        decimals.append(places)
    # What stands at a wall is not counted, and the first layout is the likeliest.
    return tables, decimals[0]


def _search(
    trials: Trials,
    experiment: Experiment,
    tables: Mapping[str, Values],
    expected: Values,
    tolerance: float,
) -> Conclusion:
    drawn = {layout: experiment.grid.to_table(v) for layout, v in tables.items()}
    given = next(iter(tables.values()))
    gaps = np.sort(np.abs(given - expected)[differing(given, expected, tolerance)])
    # Two mistakes that change only one cell are less likely than a slip of the pen.
    levels = 1 if AS_DRAWN in tables and len(gaps) == 1 else 2
    exact = fewest(islice(Search(trials, drawn, tolerance).findings(), levels))
    if exact.findings or not exact.finished or len(gaps) <= _FEW_CELLS:
        return exact
    # A program stops at a threshold of its own and prints more digits than that has settled.
    sizes = np.abs(given[np.isfinite(given) & (given != 0)])
    typical = np.median(sizes) if len(sizes) else 0
    within = float(_LEFT_OVER * min(gaps[-1 - _FEW_CELLS], typical))
    if not within > tolerance:
        return exact
    return fewest(Search(trials, drawn, within).plain_findings())._replace(exact=False)
