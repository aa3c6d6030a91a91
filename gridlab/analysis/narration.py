"""Episodes and their returns, in words and as a ledger."""

import math

import numpy as np

from gridlab import digits
from gridlab.analysis.returns import CUT_OFF, Sample, Walker
from gridlab.analysis.summary import counted
from gridlab.core.episodes import Episode
from gridlab.core.solution import Status
from gridlab.digits import rounded_up
from gridlab.worlds.kinds import labels
from gridlab.worlds.moves import MOVES

LEDGER_ROWS = 200
LEDGER_HEAD = ("Step", "Move", "To", "Reward", "Discount", "Adds", "Return")


def number(value: float, figures: int = 4) -> str:
    """Return a number to so many significant figures, with a true minus sign."""
    if not math.isfinite(value):
        return digits.show(value, 0).replace("-", "−")
    return f"{float(f'{value:.{figures}g}') + 0.0:.12g}".replace("-", "−")


def share(fraction: float) -> str:
    """Return a percentage that is 0% or 100% only if it is exactly that."""
    rest = min(fraction, 1 - fraction)
    return f"{fraction:.{max(1, -math.floor(math.log10(rest)) - 2) if rest else 0}%}"


def origin(walker: Walker) -> str:
    """Say where episodes start."""
    if len(walker.starts) == 1:
        return str(walker.grid.cell_of(walker.starts[0]))
    return "a random entry" if len(walker.grid.entries) else "a random cell (there is no entry)"


def describe_episode(walker: Walker, episode: Episode, *, steered: bool = False) -> str:
    """Say how an episode ends, and how its return comes about."""
    last, steps = int(episode.states[-1]), counted(episode.steps, "step")
    so_far, total = number(episode.running[-1]), number(episode.total)
    discount = number(episode.discounts[-1])
    if episode.tail is None and steered:
        value = walker.solution.values[last]
        hope = number(episode.total + episode.discounts[-1] * value)
        return (
            f"After {steps} G = {so_far}. With the policy from here on, expect "
            f"G + γᵗV = {so_far} + {discount} × {_factor(value)} = {hope}."
        )
    if episode.tail is None:
        most = walker.simulator.most_left_after(episode.steps)
        rest = f"by at most {rounded_up(most)}" if most < math.inf else "without limit, since γ = 1"
        return f"Cut off after {steps} with G = {total}; the steps left out can change it {rest}."
    x, y = walker.grid.cell_of(last)
    tile = labels(walker.grid.world)[walker.grid.world.map[-1 - y][x]]
    place, reward = f"{tile} at ({x}, {y})", walker.simulator.rewards[last]
    if not walker.simulator.held[last]:
        paid = f"{so_far} + {discount} × {_factor(reward)} = " if reward else ""
        return f"After {steps}, {place} ends the episode: G = {paid}{total}."
    holds = f"After {steps}, {place} holds the agent"
    if episode.gamma == 1:
        return f"{holds} and pays {number(reward)} for ever: G = {total}."
    tail = f"{discount} × {_factor(reward)} / (1 − {episode.gamma:.12g})"
    return f"{holds}, so the tail is exact: G = {so_far} + {tail} = {total}."


def ledger(walker: Walker, episode: Episode) -> list[tuple[str, ...]]:
    """Return the rows below `LEDGER_HEAD`: the first steps, the rest in one, and the tail."""
    grid, discounts, running = walker.grid, episode.discounts, episode.running

    def row(t: int, reward: float, total: float) -> tuple[str, ...]:
        return tuple(map(number, (reward, discounts[t], discounts[t] * reward, total)))

    def move(t: int) -> str:
        chosen = MOVES[grid.world.rules.moves[episode.actions[t]]]
        return chosen.arrow if grid.steerable[episode.states[t]] else "any"

    rows = [
        (f"{t + 1}", move(t), str(grid.cell_of(state)), *row(t, episode.rewards[t], running[t + 1]))
        for t, state in enumerate(episode.states[1 : LEDGER_ROWS + 1])
    ]
    if episode.steps > LEDGER_ROWS:
        rows.append((f"{episode.steps - LEDGER_ROWS:,} more", *[""] * 5, number(running[-1])))
    if episode.tail:
        rows.append(("Tail", "", "", *row(episode.steps, episode.tail, episode.total)))
    return rows


def describe_sample(sample: Sample) -> str:
    """Say how near the mean return is to V."""
    walker, returns = sample.walker, sample.episodes.returns
    episodes, value = f"{len(returns):,} episodes from {origin(walker)}", walker.value
    if endless := int(np.isinf(returns).sum()):
        return f"Of {episodes}, {endless:,} are paid for ever: at γ = 1 there is no finite mean."
    late = ", as far as time allowed" if walker.solution.status is Status.OUT_OF_TIME else ""
    rounding = 1e-9 * max(abs(sample.mean), 1)
    if sample.margin <= rounding:
        return f"All {episodes} return {number(sample.mean)}; V is {number(value)}{late}."
    inside = abs(sample.mean - value) <= sample.margin + rounding
    places = max(1 - math.floor(math.log10(sample.margin)), 0)
    mean, margin, exact = (
        digits.show(each, places).replace("-", "−") for each in (sample.mean, sample.margin, value)
    )
    said = f"{episodes} return {mean} ± {margin} on average; V is {exact}{late}"
    if inside:
        return f"{said}, inside this 95% band."
    why = "That happens by chance, and more often where a rare outcome matters"
    return f"{said}, outside this 95% band." + ("" if sample.episodes.cut.any() else f" {why}.")


def describe_fates(sample: Sample) -> str:
    """Say which shares of the episodes reach each final tile."""
    shares = [
        f"{name} {share(reached.mean())}"
        for name, reached in sample.fates.items()
        if name != CUT_OFF
    ]
    return f"They reach: {', '.join(shares)}." if shares else "No tile ends an episode here."


def describe_cut(sample: Sample) -> str | None:
    """Say how many episodes were cut off and what that does to the mean, if any were."""
    run = sample.episodes
    if not run.cut.any():
        return None
    late = ", when time ran out" if run.steps < sample.walker.max_steps else ""
    cut = f"{share(run.cut.mean())} are cut off after {counted(run.steps, 'step')}{late}"
    if sample.bias_bound < math.inf:
        return f"{cut}, which can bias the mean by at most {rounded_up(sample.bias_bound)}."
    if not math.isfinite(sample.missed):
        return f"{cut}. At γ = 1 what they leave out has no finite sum."
    return (
        f"{cut}. At γ = 1 nothing bounds the bias; by V, the mean lacks {number(sample.missed, 2)}."
    )


def describe_time(sample: Sample, *, discounted: bool = False) -> str:
    """Say where the agent spends the most time."""
    grid, run = sample.walker.grid, sample.episodes
    time = run.discounted_visits if discounted else run.visits
    cell, most = grid.cell_of(int(time.argmax())), number(time.max(), 3)
    if discounted:
        return f"Counting step t as γᵗ, tails included, the agent is longest at {cell}: {most}."
    length = number(run.visits[~grid.final].sum())
    return f"The mean episode has length {length}, and is at {cell} most often: {most} times."


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)
