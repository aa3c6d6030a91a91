"""The fastest way to a model's values: rounds of whichever step suits it, until Bv ≈ v.

All start from the value of wandering for ever. On a grid that is right for most states until news
of an exit reaches them. Then:

1. Extrapolated sweeps under one policy, for as long as they converge quickly.
2. For optimality, backups of only the states whose successors changed, the best states first.
3. An exact evaluation (see `linear`): of a given policy, or of the greedy one when step 2 stalls.

The steps only propose values. What ends the rounds is the residual of the plain Bellman backup.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from gridlab.core import graphs, kernels, linear, rewriting
from gridlab.core.arrays import Floats, Indices, Policy, Values
from gridlab.core.budget import out_of_time
from gridlab.core.compiling import TABLE, Model, compiled
from gridlab.core.limits import OUTCOMES_A_CALL
from gridlab.core.mdp import MDP

MAX_ROUNDS = 2000

QUICK_ROUNDS = 20
"""If step 1 has not found the optimal values in so many rounds, it is the wrong step."""

STALLED = 100
"""Step 2 has stalled if so many backups a state fail to divide the residual by a hundred."""


class Result(NamedTuple):
    values: Values
    residuals: list[float]
    """‖Bv − v‖ at the start and after each round."""
    finished: bool
    """Whether the residual is as small as was asked, or as rounding allows."""


def wandering_value(mdp: MDP, gamma: float) -> float:
    """Return the value of earning the commonest reward for ever."""
    return _commonest_best(mdp.rewards) / (1 - gamma)


def values(
    mdp: MDP,
    gamma: float,
    target: float,
    *,
    rounding: Callable[[Values], float] | None = None,
    start: Values | None = None,
    choose: Callable[[Values], Policy] | None = None,
    rounds: int = MAX_ROUNDS,
) -> Result:
    """Return values whose residual, plus its `rounding`, is at most `target`.

    At γ = 1, `start` from below, and `choose` a greedy policy that is sure to end.
    """
    v = np.full(mdp.n_states, wandering_value(mdp, gamma)) if start is None else start
    search = _Search(mdp, gamma, v, choose)
    steps = search.evaluation() if mdp.n_actions == 1 else search.optimisation()
    residuals = search.residuals

    def doing() -> str:
        return f"Round {len(residuals):,}, residual {residuals[-1]:.2g}"

    while True:
        residual, noise = search.measure(), (rounding or mdp.rounding)(search.v)
        aim = max(target - noise, noise / 8)
        finished = residual <= aim or (residual <= 2 * noise and not search.gained(2))
        if finished or len(residuals) > rounds or out_of_time(doing):
            return Result(search.v, residuals, finished)
        # Without a discount nothing undoes a change made by rounding, so a loop would drift.
        search.small = aim / 2 if gamma < 1 else max(aim, noise) / 2
        search.v = next(steps)


class _Search:
    """The values so far, what a backup makes of them, and the steps that improve them."""

    def __init__(
        self, mdp: MDP, gamma: float, v: Values, choose: Callable[[Values], Policy] | None
    ) -> None:
        self.model, self.gamma, self.v, self.choose = mdp.arrays, gamma, v, choose
        self.backed_up = np.empty(len(v))
        self.residuals: list[float] = []
        self.small = 0.0
        """The residual that the next step aims for."""

    def measure(self) -> float:
        self.actions = kernels.greedy_sweep(self.model, self.gamma, self.v, self.backed_up)
        self.residuals.append(kernels.distance(self.backed_up, self.v))
        return self.residuals[-1]

    def gained(self, factor: float) -> bool:
        """Say whether the last round divided the residual by this much."""
        return len(self.residuals) == 1 or self.residuals[-1] * factor <= self.residuals[-2]

    def evaluation(self) -> Iterator[Values]:
        """Yield better and better values of a model with one action."""
        yield self._evaluated(self.model, self.small)
        while True:
            yield self._solved(self.model, self.v, self.small)

    def optimisation(self) -> Iterator[Values]:
        """Yield better and better optimal values."""
        unsettled = np.count_nonzero(abs(self.backed_up - self.v) > self.small)
        if self.gamma < 1 and unsettled > 0.9 * len(self.v):
            yield from self._quick_rounds()
        yield from self._queued_rounds()

    def _quick_rounds(self) -> Iterator[Values]:
        """Modified policy iteration. Early policies will change, so they are evaluated roughly."""
        for number in range(QUICK_ROUNDS):
            first, last = self.residuals[0], self.residuals[-1]
            rough = max(self.small, last * min(0.03, (last / first) ** 2))
            yield self._evaluated(self._greedy(), rough)
            if number > 5 and not self.gained(1.5):
                return

    def _queued_rounds(self) -> Iterator[Values]:
        """Rounds of growing length, between which the states are sorted by value again."""
        n, n_actions = self.model[0].shape
        simpler = rewriting.without_self_loops(self.model, self.gamma)
        into = graphs.inflows(self.model, n_actions)
        order: Indices = np.arange(n, dtype=np.int32)
        longest = min(16 * n, max(4 * n, OUTCOMES_A_CALL * n // (len(self.model[2]) + n)))
        spent, residual_before = 0, self.residuals[-1]
        for number in count():
            work = max(min(4 * n << number, longest), 20_000)
            kernels.relax(simpler, into, self.v, order, self.small, work)
            yield self.v
            if (spent := spent + work) >= STALLED * n:
                if self.residuals[-1] > residual_before / 100:
                    yield self._solved(self._greedy(), self.v, self.small)
                spent, residual_before = 0, self.residuals[-1]
            order = np.argsort(-self.v).astype(np.int32)

    def _greedy(self) -> Model:
        if self.choose:
            policy = self.choose(self.v)
        else:
            policy = np.eye(self.model[0].shape[1]).take(self.actions, axis=0)
        return MDP(*rewriting.follow(self.model, policy)).arrays

    def _evaluated(self, process: Model, small: float) -> Values:
        v, done = self.backed_up, False
        if self.gamma < 1:
            v, done = kernels.extrapolate(process, self.gamma, v, small)
        return v if done else self._solved(process, v, small)

    def _solved(self, process: Model, v: Values, small: float) -> Values:
        """Solve for the change in v, so that a second round repairs the first one's rounding."""
        gap = kernels.action_values(process, self.gamma, v) - v[:, None]
        small = max(small, kernels.ROUNDING * kernels.size(gap.ravel()))
        return v + linear.values((gap, *process[1:]), self.gamma, small)


@compiled(TABLE)
def _commonest_best(rewards: Floats) -> float:
    """Return the best reward that most of a sample of states share, by Boyer and Moore's vote."""
    leader, lead = 0.0, 0
    for s in range(0, len(rewards), 1 + len(rewards) // 200):
        best = -np.inf
        for a in range(rewards.shape[1]):
            best = max(best, rewards[s, a])
        leader = leader if lead else best
        lead += 1 if best == leader else -1
    return leader
