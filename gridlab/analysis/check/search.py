"""The fewest mistakes, up to two, that produce a table of values.

Every finding is an experiment that was run and gave the table, to the table's own digits. Most
candidates are ruled out by one backup: a table within t of a fixed point has |Bv − v| ≤ 2t.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, combinations, islice, product

import numpy as np

from gridlab.analysis.check import estimation, mistakes
from gridlab.analysis.check.mistakes import Mistake, layout_of
from gridlab.analysis.check.report import Kind
from gridlab.analysis.check.trials import Finding, Trials, endings, sweeps
from gridlab.core import kernels
from gridlab.core.arrays import Floats, Mask, Values
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.settings import POLICY_ITERATIONS

type Mistakes = tuple[Mistake, ...]

STARTS: frozendict[Kind, tuple[float, ...]] = frozendict(
    {
        "gamma": (0.2, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99),
        "slip": (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.9),
    }
)
"""Where the estimation of a number may start."""
_HIGHEST_GAMMA = 0.9995
"""Fixed points are fitted below γ = 1, where they jump; an estimate reaches 1 by rounding."""
_LAST_SWEEP = 10_000
"""A table is looked for among the sweeps up to this one."""
_ESTIMATED_SWEEPS = 200
"""A number is estimated together with a sweep up to this one."""
_TRIES = 3
"""The best starts that are followed; the misfit of a slip often has several minima."""
_ROUND_DIGITS = 2
"""A number of up to this many decimals is one that somebody may have chosen."""
_KEPT_VALUES = 2_000_000
_FAR = 1e100


def differing(given: Values, v: Values, tolerance: float) -> Mask:
    """Mark the states where a table has a number, and v is not within `tolerance` of it."""
    # A computed fixed point has an error of its own, which must not fail an exact table.
    slack = 2e-10 + kernels.ROUNDING * kernels.size(v)
    differs: Mask = ~np.isnan(given) & (given != v) & ~(np.abs(given - v) <= tolerance + slack)
    return differs


def backed_up(experiment: Experiment, given: Values) -> Values:
    """Return Bv − v for a table, or NaN where the table has no finite number."""
    backup, gaps = experiment.backup, ~np.isfinite(given)
    v = np.where(gaps, 0, given)
    if gaps.any():
        # Tables leave out cells whose values follow in one step: exits and teleports.
        holds = experiment.grid.per_state(lambda tile: tile.then == "hold")
        v = np.where(gaps, backup(v) / np.where(holds, 1 - backup.gamma or 1, 1), v)
        v[np.isinf(given)] = np.sign(given[np.isinf(given)]) * _FAR
    return np.where(gaps, np.nan, backup(v) - v)


class Search:
    """Looks for what produced one table, given as it reads in each layout that fits the map."""

    def __init__(self, trials: Trials, tables: Mapping[str, Floats], tolerance: float) -> None:
        self.trials, self.tables, self.tolerance = trials, tables, tolerance
        self.world = trials.world
        self.margin = tolerance + 1e-9 * (1 + kernels.size(next(iter(tables.values())).ravel()))
        """The tolerance with room for rounding, for tests that only rule candidates out."""
        self.known = [*mistakes.of_the_model(self.world), *mistakes.of_the_layout(tables)]
        self.lasting = [mistake for mistake in self.known if not mistake.primed]
        """The known mistakes that still show once the values have converged."""

    def findings(self) -> Iterator[Iterator[Finding]]:
        """Yield the findings with one mistake, then those with two."""
        yield chain(self._stopped_early(()), self._singles())
        yield chain(
            self._pairs(),
            *(self._stopped_early((m,)) for m in mistakes.of_the_sweeps(self.world)),
            *(self._stopped_early((m,)) for m in self.known),
            *(self._estimated((m,), (k,)) for m, k in product(self.lasting, STARTS) if m.kind != k),
            *(self._estimated((), (kind,), early=True) for kind in STARTS),
            self._estimated((), tuple(STARTS)),
        )

    def plain_findings(self) -> Iterator[Iterator[Finding]]:
        """Yield only the findings that leave next to nothing to fit: no sweep, no odd number."""
        yield (found for found in self._singles() if found.digits <= _ROUND_DIGITS)
        yield self._pairs()

    def _singles(self) -> Iterator[Finding]:
        for mistake in self.lasting:
            yield from self._finished((mistake,))
        for kind in STARTS:
            yield from self._estimated((), (kind,))

    def _pairs(self) -> Iterator[Finding]:
        for first, second in combinations(self.lasting, 2):
            if first.kind != second.kind:
                yield from self._finished((first, second))

    def _given(self, made: Mistakes, experiment: Experiment) -> Values:
        """Return the table in an experiment's state order, as these mistakes lay it out."""
        return experiment.grid.from_table(self.tables[layout_of(made)])

    def _finished(self, made: Mistakes) -> Iterator[Finding]:
        """Yield a finding if the table is the fixed point or the finished run of these mistakes."""
        if layout_of(made) not in self.tables:
            return
        plain = self.trials.make(made, sweeps=0)
        given = self._given(made, plain)
        if (
            self.world.settings.sweeps is None
            and kernels.size(backed_up(plain, given)) > self._slack
        ):
            return
        for solution, _ in endings(self.trials.make(made)):
            if not differing(given, solution.values, self.tolerance).any():
                yield Finding(made, miss=kernels.size(given - solution.values))
                return

    def _stopped_early(self, made: Mistakes) -> Iterator[Finding]:
        """Yield a finding if the table is one of the sweeps of these mistakes."""
        if layout_of(made) not in self.tables:
            return
        experiment = self.trials.make(made, sweeps=0)
        given = self._given(made, experiment)
        # Changes only shrink, and the sweep that made a table changed it by at least |Bv − v|.
        least = kernels.size(backed_up(experiment, given)) - 2 * self.margin
        if experiment.settings.method in POLICY_ITERATIONS:
            least = 0
        # At γ = 1 the values can grow for ever, but then they do not come back.
        reach = 10 * (kernels.size(given) + np.abs(experiment.grid.rewards).max() + 1)
        steps = sweeps(experiment, max(least, self.tolerance / 1e4, 1e-13))
        before = np.full(len(given), _FAR)
        for sweep, v in enumerate(islice(steps, _LAST_SWEEP + 1)):
            if experiment.settings.gamma == 1 and kernels.size(v) > reach:
                return
            is_close = kernels.distance(v, given) <= self.margin
            if is_close and not differing(given, v, self.tolerance).any():
                change = kernels.distance(before, v)
                early = mistakes.at_sweep(self.world, experiment.settings, sweep, change)
                yield Finding((early, *made), digits=min(sweep, 1))
                return
            before = v

    def _estimated(
        self, made: Mistakes, kinds: tuple[Kind, ...], *, early: bool = False
    ) -> Iterator[Finding]:
        """Yield a finding if some values of these numbers, with these mistakes, give the table."""
        if layout_of(made) not in self.tables:
            return
        settings, rules = self.world.settings, self.world.rules
        own = np.array([settings.gamma if kind == "gamma" else rules.slip for kind in kinds])
        upper = np.array([1.0 if kind == "gamma" else 1 - rules.slip_back for kind in kinds])

        def with_numbers(x: Floats) -> Mistakes:
            numbers = zip(kinds, x.tolist(), strict=True)
            return (*made, *(mistakes.with_number(self.world, *number) for number in numbers))

        test = self._stopped_early if early else self._finished
        tried = set()
        for digits, x in self._estimates(with_numbers, kinds, upper, early):
            if tuple(x) in tried or (x == own).any():
                continue
            tried.add(tuple(x))
            for found in test(with_numbers(x)):
                if digits <= _ROUND_DIGITS or self._matters(found.mistakes, kinds):
                    yield found._replace(digits=found.digits + digits * len(kinds))
                return

    def _estimates(
        self,
        with_numbers: Callable[[Floats], Mistakes],
        kinds: tuple[Kind, ...],
        upper: Floats,
        early: bool,
    ) -> Iterator[tuple[int, Floats]]:
        """Yield the numbers that may give the table, each with its digits, the roundest first."""
        starts = [np.minimum(x, upper) for x in product(*(STARTS[kind] for kind in kinds))]
        made = with_numbers(starts[0])
        given = self._given(made, self.trials.make(made))
        if not (known := np.isfinite(given)).any():
            return

        def misses_of(tables: Callable[[Mistakes], Floats]) -> estimation.Misses:
            return lambda x: np.nan_to_num(tables(with_numbers(x))[:, known]).clip(-_FAR, _FAR)

        centres, limits = [], upper
        if not early and self.world.settings.sweeps is None:
            bellman = misses_of(lambda m: backed_up(self.trials.make(m, sweeps=0), given)[None])
            fit = self._best_fit(bellman, starts, upper, self._slack)
            if fit.miss > self._slack:
                return
            centres.append(fit.x)
            limits = np.where([kind == "gamma" for kind in kinds], _HIGHEST_GAMMA, upper)
            starts = [np.minimum(fit.x, limits), *(starts if "slip" in kinds else ())]
        misses = misses_of(lambda made: self._tables(made, early) - given)
        fit = self._best_fit(misses, starts, limits, self.margin)
        centres += [*estimation.least_largest(misses, fit.x, limits, self.margin), fit.x]
        # A run that stopped at ε is only near its fixed point, so round numbers are always tried.
        for digits in range(1, 15 if fit.miss <= 2 * self.margin else 4):
            for x in centres:
                yield digits, np.minimum(x.round(digits), upper)
                if digits == 2:
                    thirds = (3 * x).round() / 3
                    near = np.where(abs(x - thirds) < 0.005, thirds, x.round(2))
                    yield digits, np.minimum(near, upper)

    def _best_fit(
        self, misses: estimation.Misses, starts: Sequence[Floats], upper: Floats, enough: float
    ) -> estimation.Fit:
        best = estimation.Fit(np.inf, starts[0])
        ranked = sorted(map(partial(estimation.at, misses), starts), key=lambda fit: fit.miss)
        for start in ranked[:_TRIES]:
            fit = estimation.least_squares(misses, start.x, upper, self.tolerance)
            if (best := min(best, fit, key=lambda fit: fit.miss)).miss <= enough:
                break
        return best

    def _tables(self, made: Mistakes, early: bool) -> Floats:
        """Return the tables that these mistakes may have given, one a row."""
        if not early:
            return next(endings(self.trials.make(made))).solution.values[None]
        experiment = self.trials.make(made, sweeps=0)
        count = min(_ESTIMATED_SWEEPS, _KEPT_VALUES // experiment.grid.n_states) + 1
        return np.array(list(islice(sweeps(experiment, self.tolerance / 100), count)))

    def _matters(self, made: Mistakes, kinds: tuple[Kind, ...]) -> bool:
        """Say whether odd numbers explain enough; a slip of the pen can be fitted too."""
        for kind in kinds:
            experiment = self.trials.make([mistake for mistake in made if mistake.kind != kind])
            without = next(endings(experiment)).solution
            given = self._given(made, experiment)
            if differing(given, without.values, 2 * self.tolerance).sum() <= len(kinds):
                return False
        return True

    @property
    def _slack(self) -> float:
        """The most that a backup changes a table which is a rounded, finished run."""
        return 2 * self.margin + self.world.settings.epsilon
