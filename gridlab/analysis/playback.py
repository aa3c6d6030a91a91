"""A run as a sequence of moments: sweep by sweep or, in place, cell by cell.

Keeping every sweep of a large world would take gigabytes, so moments are computed again on demand.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gridlab.core.arrays import Values
from gridlab.core.budget import out_of_time
from gridlab.core.solution import Estimate, Solution
from gridlab.errors import InputError
from gridlab.worlds.experiment import Experiment


@dataclass(frozen=True)
class Moment:
    """The values at one point of a run."""

    solution: Solution
    sweep: int
    before: Values | None = None
    """The values when this sweep began."""
    state: int | None = None
    """The state just backed up, when stepping cell by cell."""


@dataclass(frozen=True)
class Playback:
    """The moments 0..last of a finished run."""

    experiment: Experiment
    solution: Solution
    by_cell: bool = False

    @property
    def per_sweep(self) -> int:
        in_place = self.experiment.settings.method == "in-place"
        return self.experiment.grid.n_states if self.by_cell and in_place else 1

    @property
    def last(self) -> int:
        has_sweeps = self.experiment.settings.uses("sweeps")
        return self.solution.sweeps * self.per_sweep if has_sweeps else 0

    def clamp(self, index: int | None) -> int:
        """Return the nearest moment that exists; None stands for the last."""
        return self.last if index is None else min(index, self.last)

    def at(self, index: int | None = None) -> Moment:
        """Return one moment. The last costs nothing, but does not know the values before it."""
        if self.clamp(index) == self.last:
            return Moment(self.solution, self.last // self.per_sweep)
        return next(self.starting_at(self.clamp(index)))

    def starting_at(self, start: int) -> Iterator[Moment]:
        """Yield the moments from `start` to the last."""
        backup, estimates = self.experiment.backup, self.experiment.estimates()
        sweep, before, after = 0, None, next(estimates)
        for index in range(start, self.last + 1):
            while sweep * self.per_sweep < index:
                sweep, before, after = sweep + 1, after.values, next(estimates, after)
                if out_of_time(lambda: "Replaying the sweeps"):
                    raise InputError("Replaying the run up to this sweep takes too long.")
            if index == self.last:
                yield Moment(self.solution, sweep, before)
            elif self.per_sweep == 1 or before is None:
                yield Moment(Solution(backup, after), sweep, before)
            else:
                done = self.experiment.order[: (index - 1) % self.per_sweep + 1]
                values = before.copy()
                values[done] = after.values[done]
                yield Moment(Solution(backup, Estimate(values)), sweep, before, int(done[-1]))

    def values_read(self, moment: Moment, state: int) -> Values | None:
        """Return the values from which one backup gave `state` its value, if that is so."""
        method, order = self.experiment.settings.method, self.experiment.order
        if moment.before is None or method not in ("sync", "in-place", "q-iteration"):
            return None
        if method != "in-place":
            return moment.before
        position = np.argsort(order)
        if moment.state is not None and position[state] > position[moment.state]:
            return None
        return np.where(position < position[state], moment.solution.values, moment.before)
