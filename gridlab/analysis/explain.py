"""One cell's backup, term by term, with the actual numbers."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from gridlab import digits
from gridlab.analysis.convergence import sweep_cost
from gridlab.analysis.playback import Moment, Playback
from gridlab.core.mdp import MDP
from gridlab.core.solution import Estimate, Solution
from gridlab.worlds.kinds import labels
from gridlab.worlds.moves import MOVES

TERMS_SHOWN = 4
QUICK_REPLAY = 100_000_000
"""An explanation replays a run to its sweep only if that reads at most so many transitions."""


@dataclass(frozen=True)
class MoveLine:
    """Q(s, a) = R(s, a) + γ Σ p · V(s′), written out."""

    move: str
    terms: str
    q: str
    best: bool


@dataclass(frozen=True)
class Explanation:
    title: str
    lines: list[MoveLine]
    total: str
    """How V follows from the lines."""
    note: str
    """Which values the backup reads."""
    successors: list[int]
    spoken: str
    """The cell's tile, value and best moves, for a screen reader."""


def successors(mdp: MDP, state: int, action: int) -> dict[int, float]:
    """Return p(s′ | s, a) for each s′ that can follow."""
    span = mdp.outcomes(state, action)
    chances: dict[int, float] = defaultdict(float)
    for successor, chance in zip(mdp.successors[span], mdp.probabilities[span], strict=True):
        if chance > 0:
            chances[int(successor)] += float(chance)
    return dict(chances)


def explain(
    playback: Playback, index: int | None, state: int, decimals: int, *, ahead: bool = False
) -> Explanation:
    """Explain a state's value at one moment; `ahead` asks for the next backup, as Q tables show."""
    experiment, moment = playback.experiment, playback.at(index)
    world, grid, mdp = experiment.world, experiment.grid, experiment.mdp
    reading, note = _reading(playback, moment, index, state, decimals, ahead)
    q, best = reading.q[state], reading.best[state]

    def number(value: float) -> str:
        return digits.show(value, decimals + 1).replace("-", "−")

    def terms(action: int) -> str:
        reward = f"{mdp.rewards[state, action]:.4g}".replace("-", "−")
        products = [
            ("" if math.isclose(chance, 1) else f"{chance:.3g} × ")
            + number(reading.values[successor])
            for successor, chance in successors(mdp, state, action).items()
        ]
        if not products:
            return f"{reward}, and the episode ends"
        if len(products) > TERMS_SHOWN:
            products[TERMS_SHOWN - 1 :] = [f"{len(products) - TERMS_SHOWN + 1:,} more"]
        return f"{reward} + {experiment.settings.gamma:.12g} × ({' + '.join(products)})"

    if grid.steerable[state]:
        lines = [
            MoveLine(MOVES[move].arrow, terms(a), number(q[a]), bool(best[a]))
            for a, move in enumerate(world.rules.moves)
        ]
    else:
        lines = [MoveLine("any", terms(0), number(q[0]), False)]

    policy = _policy(moment)
    if not grid.steerable[state]:
        total = f"V = Q = {number(q[0])}"
    elif policy is None:
        total = f"V = max Q = {number(q.max())}"
    else:
        taken = np.flatnonzero(policy[state])
        weighted = " + ".join(f"{policy[state, a]:.3g} × {number(q[a])}" for a in taken)
        total = f"V = Σ π·Q = {weighted} = {number(_value(reading, policy, state))}"

    x, y = grid.cell_of(state)
    tile = labels(world)[world.map[-1 - y][x]]
    value = digits.show(moment.solution.values[state], decimals)
    moves = [
        m for m, good in zip(world.rules.moves, moment.solution.best[state], strict=True) if good
    ]
    advice = f", best moves {', '.join(moves)}" if grid.steerable[state] else ""
    return Explanation(
        title=f"{tile} at ({x}, {y}), state s{state + 1}",
        lines=lines,
        total=total,
        note=note,
        successors=sorted({s for a in range(mdp.n_actions) for s in successors(mdp, state, a)}),
        spoken=f"{tile} at {x}, {y}: value {value}{advice}",
    )


def _policy(moment: Moment) -> np.ndarray | None:
    """Return the policy being evaluated at this moment, or None if the backup takes a maximum."""
    kept = moment.solution.estimate.policy
    return moment.solution.backup.policy if kept is None or moment.solution.converged else kept


def _value(reading: Solution, policy: np.ndarray | None, state: int) -> float:
    q = reading.q[state]
    if policy is None or not np.isfinite(q[policy[state] > 0]).all():
        return float(q.max() if policy is None else reading.values[state])
    return float(policy[state][policy[state] > 0] @ q[policy[state] > 0])


def _reading(
    playback: Playback, moment: Moment, index: int | None, state: int, decimals: int, ahead: bool
) -> tuple[Solution, str]:
    """Return the values that the explanation reads, and a note that says which they are."""
    shown = moment.solution
    after = _value(shown, _policy(moment), state)
    if digits.show(after, decimals + 1) == digits.show(shown.values[state], decimals + 1):
        return shown, "Each Q is R + γ × (expected V next), read off the board."
    if not ahead and 0 < moment.sweep * sweep_cost(playback.experiment) <= QUICK_REPLAY:
        replayed = next(playback.starting_at(playback.clamp(index)))
        if (read := playback.values_read(replayed, state)) is not None:
            in_place = playback.experiment.settings.method == "in-place"
            source = "the newest values then" if in_place else f"sweep {moment.sweep - 1}'s values"
            return Solution(shown.backup, Estimate(read)), f"Sweep {moment.sweep}, from {source}."
    return shown, "This is the next backup, from the values on the board."
