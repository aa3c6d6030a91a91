"""Tables with planted mistakes, computed by the dense solvers and not by the code under test."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from gridlab.analysis.check import check
from gridlab.worlds import presets
from gridlab.worlds.world import World
from tests import dense
from tests.random_worlds import random_world

SINGLES = ("sweeps", "gamma", "policy", "pay", "terminals", "double-count", "slip", "layout")
PLANS = [
    *((kind,) for kind in SINGLES),
    ("sweeps", "method"),
    ("sweeps", "init"),
    *combinations(SINGLES, 2),
]
TURNS = (np.flipud, np.fliplr, np.transpose, np.rot90, lambda table: np.rot90(table, -1))


class Case(NamedTuple):
    world: World
    text: str
    kinds: frozenset

    def check(self):
        return check(self.world, self.text.encode())


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def some_world(rng):
    """Return a preset one time in five, and else a random world with six cells to steer from."""
    if rng.random() < 0.2:
        return presets.load(pick(rng, *presets.catalogue()))
    while True:
        world = random_world(
            rng,
            max_width=7,
            max_height=6,
            gamma=pick(rng, 0.5, 0.8, 0.9, 0.9, 0.95, 0.99),
            policy=pick(rng, "optimal", "optimal", "uniform", "unblocked"),
            method=pick(rng, "sync", "sync", "in-place"),
            init=pick(rng, "zeros", "zeros", "rewards"),
        )
        if sum(dense.tile_at(world, cell).then is None for cell in dense.cells(world)) >= 6:
            return world


def draw(rng, world, kind):
    """Return the particulars of one mistake. A quarter of the numbers are not round."""
    settings, rules = world.settings, world.rules
    odd = rng.random() < 0.25
    match kind:
        case "sweeps":
            return int(rng.integers(1, pick(rng, 6, 13, 40)))
        case "gamma":
            others = {0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 1.0} - {settings.gamma}
            return rng.uniform(0.3, 0.99) if odd else pick(rng, *sorted(others))
        case "slip":
            others = {0, 0.05, 0.1, 0.2, 0.3, 0.4, 2 / 3} - {rules.slip}
            return rng.uniform(0, 0.7) if odd else pick(rng, *sorted(others))
        case "policy":
            return pick(rng, *sorted({"optimal", "uniform", "unblocked"} - {settings.policy}))
        case "pay":
            return "leave" if rules.pay == "enter" else "enter"
        case "terminals":
            return pick(rng, "hold", "end")
        case "method":
            return "sync" if settings.method == "in-place" else "in-place"
        case "init":
            return "zeros" if settings.init == "rewards" else "rewards"
        case "layout":
            return pick(rng, *TURNS)
        case "double-count":
            return True


def table(world, made):
    """Return the table that the mistakes give, NaN at walls, or None if it has no finite values."""
    world = world.with_settings(**{k: made[k] for k in ("gamma", "policy", "method") if k in made})
    world = world.with_rules(**{k: made[k] for k in ("pay", "slip") if k in made})
    for letter, tile in world.tiles.items():
        if tile.final and "terminals" in made:
            world = world.with_tile(letter, then=made["terminals"])
    cells, settings = dense.cells(world), world.settings
    tiles = [dense.tile_at(world, cell) for cell in cells]
    rewards, ends = np.array([t.reward for t in tiles]), np.array([t.then == "end" for t in tiles])
    P, R = dense.arrays(world)
    if world.rules.pay == "enter":
        # The dense model ends the episode on the way in; here the end cell's value is read too.
        holding = {c: t.replace(then="hold") for c, t in world.tiles.items() if t.then == "end"}
        P = dense.arrays(world.replace(tiles=world.tiles | holding))[0] * ~ends[:, None, None]
    if "double-count" in made:
        R = R + ((rewards * ends)[:, None] if world.rules.pay == "enter" else P @ (rewards * ends))
    if settings.policy != "optimal":
        policy = np.ones(R.shape)
        for s, cell in enumerate(cells if settings.policy == "unblocked" else ()):
            free = [not dense.land(world, cell, dense.STEPS[m])[1] for m in world.rules.moves]
            policy[s] = free if any(free) else 1
        policy /= policy.sum(axis=1, keepdims=True)
        P, R = np.einsum("sa,sat->st", policy, P)[:, None], (policy * R).sum(axis=1)[:, None]

    v = np.zeros(len(cells))
    if "sweeps" in made:
        if made.get("init", settings.init) == "rewards":
            v = np.where(ends & (world.rules.pay == "enter"), 0.0, rewards)
        for _ in range(made["sweeps"]):
            old = v if settings.method == "in-place" else v.copy()
            for s in range(len(v)):
                v[s] = (R[s] + settings.gamma * P[s] @ old).max()
    elif settings.gamma < 1:
        v = dense.solve(P, R, settings.gamma)
    else:
        for _ in range(3000):
            v, old = (R + P @ v).max(axis=1), v
            if np.abs(v - old).max() < 1e-13:
                break
        else:
            return None
    drawn = np.full((world.height, world.width), np.nan)
    for (x, y), value in zip(cells, v, strict=True):
        drawn[-1 - y, x] = value
    return made.get("layout", np.asarray)(drawn)


def printed(values, decimals):
    return "\n".join(" ".join(f"{v:.{decimals}f}".replace("nan", "#") for v in r) for r in values)


def looks_like(rounded, other, decimals):
    return (
        other is not None
        and rounded.shape == other.shape
        and np.allclose(rounded, other, 0, 0.5 * 10.0**-decimals + 1e-9, equal_nan=True)
    )


def mistaken(rng, kinds):
    """Return a case in which each mistake shows: undoing one, or all, changes a printed digit.

    Beside `sweeps`, a mistake shows only if no neighbouring sweep gives the table without it.
    A start from the rewards, for one, is often just one sweep ahead of a start from zeros.
    """
    while True:
        world, decimals = some_world(rng), pick(rng, 1, 2, 2, 3, 4, 6)
        made = {kind: draw(rng, world, kind) for kind in kinds}
        if (values := table(world, made)) is None:
            continue
        fewer = [{}, *({kind: made[kind]} for kind in kinds if len(kinds) > 1)]
        if "sweeps" in made and len(kinds) > 1:
            fewer += [{"sweeps": made["sweeps"] + shift} for shift in (-1, 1)]
        if not any(looks_like(values.round(decimals), table(world, m), decimals) for m in fewer):
            return Case(world, printed(values, decimals), frozenset(kinds))


def right(rng):
    world = some_world(rng)
    return Case(world, printed(table(world, {}), rng.integers(0, 9)), frozenset())


def noisy(rng):
    """Return a right table with noise of 3 to 1,000 units of its last digit in every cell."""
    world, decimals = some_world(rng), pick(rng, 1, 2, 2, 3, 4, 6)
    values = table(world, {})
    values = values + rng.normal(size=values.shape) * pick(rng, 3, 30, 1000) * 10.0**-decimals
    return Case(world, printed(values, decimals), frozenset())


def foreign(rng):
    """Return a table with a mistake that Check does not know: one tile's reward is another."""
    while True:
        world, decimals = some_world(rng), pick(rng, 1, 2, 2, 3, 4, 6)
        letter, tile = pick(rng, *world.tiles_in_use().items())
        other = world.with_tile(letter, reward=tile.reward + pick(rng, -5, -1, -0.1, 0.5))
        values = table(other, {})
        if values is not None and not looks_like(values, table(world, {}), decimals):
            return Case(world, printed(values, decimals), frozenset())


def mistyped(rng):
    """Return a right table with one cell off by 1 to 90 units of its last digit."""
    world, decimals = some_world(rng), pick(rng, 1, 2, 2, 3, 4, 6)
    values = table(world, {}).round(decimals)
    cell = tuple(pick(rng, *np.argwhere(~np.isnan(values))))
    values[cell] += pick(rng, -1, 1) * pick(rng, 1, 2, 5, 9, 10, 90) * 10.0**-decimals
    return Case(world, printed(values, decimals), frozenset())
