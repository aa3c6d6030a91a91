"""Returns: what a world's episodes collect, one at a time and on average."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gridlab.core import checks, episodes
from gridlab.core.arrays import Floats, Indices, Mask
from gridlab.core.episodes import Episode, Episodes, Simulator
from gridlab.core.solution import Solution
from gridlab.errors import InputError
from gridlab.worlds import dynamics
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.kinds import labels
from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import Cell

Z_95 = 1.96
"""So many standard errors either side of a mean make its 95% confidence band."""
FEWEST_STEPS, MOST_STEPS = 200, 2000
NEGLIGIBLE = 1e-6
"""Between those limits, episodes are cut off when the discount has fallen to this."""
CUT_OFF = "Cut off"


class Walker:
    """Walks a world by its policy: from a cell, else from its entries, else from anywhere."""

    def __init__(
        self,
        experiment: Experiment,
        start: Cell | None = None,
        max_steps: int | None = None,
        solution: Solution | None = None,
    ) -> None:
        """`solution` is the experiment's exact one, where that is at hand."""
        self.grid, self.settings, self.start = experiment.grid, experiment.settings, start
        self.solution = solution or experiment.exact()
        gamma = self.settings.gamma
        self.simulator = Simulator(experiment.mdp, self.solution.policy, gamma, self.grid.final)
        self.starts = self._starts()
        steps = self._long_enough() if max_steps is None else max_steps
        self.max_steps = checks.count(steps, "max_steps", 1)

    @property
    def value(self) -> float:
        """The expected return: V at the start, or its mean over the starts."""
        return _mean(self.solution.values[self.starts])

    def episode(self, number: int = 1) -> Episode:
        """Return one of the episodes that the world's seed gives."""
        rng = self._generator(number)
        return episodes.walk(self.simulator, int(rng.choice(self.starts)), rng, self.max_steps)

    def steered(self, cells: Sequence[Cell], number: int = 1) -> Episode:
        """Return an episode that takes one move towards each cell in turn. Moves can still slip."""
        rng, targets = self._generator(number), iter(cells)

        def steer(state: int) -> int | None:
            return None if (cell := next(targets, None)) is None else self._move_to(cell, state)

        return episodes.walk(self.simulator, int(rng.choice(self.starts)), rng, len(cells), steer)

    def sample(self, count: int = 2000) -> Sample:
        """Run many episodes."""
        rng = self._generator(0)
        starts = rng.choice(self.starts, checks.count(count, "count", 2))
        return Sample(self, episodes.simulate(self.simulator, starts, rng, self.max_steps))

    def _generator(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, number])

    def _starts(self) -> Indices:
        grid = self.grid
        if self.start is not None:
            if (state := grid.state_at(self.start)) is None:
                raise InputError(f"start: {self.start} is a wall or off the map; choose another")
            return np.array([state], np.int32)
        if len(grid.entries):
            return grid.entries
        return np.flatnonzero(~grid.final | grid.final.all()).astype(np.int32)

    def _long_enough(self) -> int:
        faded = self.settings.gamma ** np.arange(MOST_STEPS) <= NEGLIGIBLE
        steps = int(faded.argmax()) if faded.any() else MOST_STEPS
        across = 2 * (self.grid.world.width + self.grid.world.height)
        return -(-max(steps, across, FEWEST_STEPS) // 100) * 100

    def _move_to(self, cell: Cell, state: int) -> int:
        """Return a move that lands on the cell if there is one, and the most direct of those."""
        steps = np.array([MOVES[move][:2] for move in self.grid.world.rules.moves])
        lands = self._landings[:, state] == self.grid.state_at(cell)
        heading = np.subtract(cell, self.grid.cell_of(state))
        askew = np.hypot(*(_unit(steps) - _unit(heading)).T)
        return int(np.lexsort([askew, ~lands])[0])

    @cached_property
    def _landings(self) -> Indices:
        steps = [(MOVES[move].dx, MOVES[move].dy) for move in self.grid.world.rules.moves]
        return dynamics.landings(self.grid, steps)[0]


@dataclass(frozen=True)
class Sample:
    """What many episodes say about V."""

    walker: Walker
    episodes: Episodes

    @property
    def mean(self) -> float:
        return _mean(self.episodes.returns)

    @cached_property
    def running(self) -> tuple[Floats, Floats]:
        """The mean of the first n returns and the half-width of its band, for each n."""
        returns = self.episodes.returns
        n = np.arange(1.0, len(returns) + 1)
        with np.errstate(invalid="ignore"):
            # Measured from one of them, nearly equal returns keep their variance from rounding.
            offsets = returns - returns[0]
            means = offsets.cumsum() / n
            variances = ((offsets**2).cumsum() - n * means**2).clip(0) / (n - 1)
        return means + returns[0], Z_95 * np.sqrt(variances / n)

    @property
    def margin(self) -> float:
        """The half-width of the mean's 95% confidence band."""
        return float(self.running[1][-1])

    @property
    def bias_bound(self) -> float:
        """The most that cutting episodes off can have moved the mean; ∞ where there is no bound."""
        share = float(self.episodes.cut.mean())
        return share and share * self.walker.simulator.most_left_after(self.episodes.steps)

    @property
    def missed(self) -> float:
        """What the cut takes from the mean in expectation, by V where the episodes stopped."""
        run, walker = self.episodes, self.walker
        left = np.where(run.cut, walker.solution.values[run.last], 0)
        return float(walker.settings.gamma**run.steps * _mean(left))

    @cached_property
    def fates(self) -> dict[str, Mask]:
        """The episodes that reach each final tile on the map, by its name, and those cut off."""
        grid, run = self.walker.grid, self.episodes
        names, letters = labels(grid.world), list(grid.world.tiles)
        present = {letters[tile]: tile for tile in np.unique(grid.tile[grid.final])}
        reached = {
            name: grid.tile[run.last] == present[letter]
            for letter, name in names.items()
            if letter in present
        }
        return reached | ({CUT_OFF: run.cut} if run.cut.any() else {})


def _mean(numbers: Floats) -> float:
    with np.errstate(invalid="ignore"):  # ∞ − ∞
        return float(numbers.mean())


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1)
    return unit
