"""A world's rules turned into an MDP, for all states at once.

One step: slip turns the move, wind is added, the result is clamped to the grid per axis, and only
that final cell is tested for a wall. From a tile with a `then`, every action does just that.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gridlab.core.arrays import Floats, Indices, Mask
from gridlab.core.dust import without_dust
from gridlab.errors import InputError
from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import Rules
lazy from gridlab.core.mdp import MDP
lazy from gridlab.worlds.grid import Grid

MAX_TELEPORT_OUTCOMES = 2_000_000
"""Teleports multiply outcomes: every way onto one, times every place that it leads to."""

type Step = tuple[int, int]


def build_mdp(grid: Grid) -> MDP:
    """Return the MDP of a grid, or raise an InputError if its drawing defines none."""
    if grid.n_states == 0:
        raise InputError("map: every cell is a wall; make at least one of them floor")
    rules = grid.world.rules
    targets = teleport_targets(grid)
    steps, turned, chances = _slips(rules)
    landed, bumped = landings(grid, steps)

    paid = grid.rewards.take(landed) if rules.pay == "enter" else grid.rewards
    paid = np.where(bumped, rules.bump if rules.bump_replaces else paid + rules.bump, paid)
    ends = grid.per_state(lambda tile: tile.then == "end")
    if rules.pay == "enter":
        paid[:, ends] = 0
        for tile, states in targets.items():
            there = grid.rewards[states]
            paid[:, grid.tile == tile] = without_dust(there.mean(), np.abs(there).mean())

    payments = np.ascontiguousarray(paid.T).take(turned, axis=1)
    probabilities = np.tile(chances, (grid.n_states, 1, 1))
    probabilities[~grid.steerable] = np.eye(chances.shape[1])[0]
    rewards = np.einsum("sak,sak->sa", probabilities, payments, order="C")
    if chances.shape[1] > 1:
        rewards = without_dust(rewards, np.einsum("sak,sak->sa", probabilities, np.abs(payments)))
    probabilities[ends] = 0
    mdp = MDP(
        rewards=rewards,
        starts=np.arange(0, payments.size + 1, chances.shape[1], dtype=np.int32),
        successors=np.ascontiguousarray(landed.T).take(turned, axis=1).ravel(),
        probabilities=probabilities.ravel(),
        payments=payments.ravel(),
        actions=rules.moves,
    )
    return _with_teleports(mdp, grid, targets) if targets else mdp


def landings(grid: Grid, steps: Sequence[Step]) -> tuple[Indices, Mask]:
    """Return where each step leads from each state, and whether it bumps; both (steps, S)."""
    world = grid.world
    dx, dy = np.array(steps, np.int32).T[:, :, None]
    x, y = grid.x + dx, grid.y + dy
    if any(tile.wind != (0, 0) for tile in world.tiles.values()):
        wind = grid.per_state(lambda tile: tile.wind).astype(np.int32)
        x, y = x + wind[:, 0], y + wind[:, 1]
    inside_x, inside_y = x.clip(0, world.width - 1), y.clip(0, world.height - 1)
    landed = grid.states.take((world.height - 1 - inside_y) * world.width + inside_x)
    moves_on = (landed >= 0) & grid.steerable
    bumped = ((landed < 0) | (x != inside_x) | (y != inside_y)) & grid.steerable
    return np.where(moves_on, landed, np.arange(grid.n_states, dtype=np.int32)), bumped


def teleport_targets(grid: Grid) -> dict[int, Indices]:
    """Return the states that each teleporting tile on the map leads to, by the tile's position."""
    targets = {}
    for position, (letter, tile) in enumerate(grid.world.tiles.items()):
        if tile.then is None or tile.final or position not in grid.tile:
            continue
        if isinstance(tile.then, tuple):
            states = [grid.state_at(cell) for cell in tile.then]
            if None in states:
                raise InputError(
                    f"tiles.{letter}.then: {tile.then[states.index(None)]} is a wall or off the "
                    "map; make it floor, or send the agent to another cell"
                )
            targets[position] = np.array(states, np.int32)
        elif len(grid.entries):
            targets[position] = grid.entries
        else:
            raise InputError(
                f"tiles.{letter}.then: it sends the agent to an entry, but the map has none; "
                "add one"
            )
    return targets


@lru_cache(16)
def _slips(rules: Rules) -> tuple[list[Step], Indices, Floats]:
    """Return the steps that can happen, and for each move which they are and how likely."""
    odds = np.array([1 - (rules.slip + rules.slip_back), *[rules.slip / 2] * 2, rules.slip_back])
    turns = np.array(
        [[(x, y), (-y, x), (y, -x), (-x, -y)] for x, y, _ in (MOVES[m] for m in rules.moves)]
    )[:, odds > 0]
    steps = sorted({(x, y) for x, y in turns.reshape(-1, 2).tolist()})
    turned = [[steps.index((x, y)) for x, y in move] for move in turns.tolist()]
    return steps, np.array(turned, np.int32), np.tile(odds[odds > 0], (len(turns), 1))


def _with_teleports(mdp: MDP, grid: Grid, targets: dict[int, Indices]) -> MDP:
    """Fire each teleport on the step out of it and, with pay = "enter", on the step onto it."""
    teleports = np.isin(grid.tile, list(targets))
    leaving = np.repeat(teleports, len(mdp.successors) // grid.n_states)
    mdp, fired = _fire(mdp, grid, targets, leaving)
    if grid.world.rules.pay == "leave":
        return mdp
    assert mdp.payments is not None
    mdp.payments[fired] = grid.rewards[mdp.successors[fired]]
    return _fire(mdp, grid, targets, teleports[mdp.successors])[0]


def _fire(mdp: MDP, grid: Grid, targets: dict[int, Indices], firing: Mask) -> tuple[MDP, Mask]:
    """Split each `firing` outcome evenly among the targets of the teleport that it leads to."""
    assert mdp.payments is not None
    firing = firing & (mdp.probabilities > 0)
    tiles = grid.tile[mdp.successors[firing]]
    fan_out = np.array([len(targets.get(tile, ())) for tile in range(len(grid.world.tiles))])
    if (added := int((fan_out[tiles] - 1).sum())) > MAX_TELEPORT_OUTCOMES:
        raise InputError(
            f"tiles: the teleports add {added:,} transitions, and the limit is "
            f"{MAX_TELEPORT_OUTCOMES:,}; use fewer of them, or fewer entries or targets"
        )
    copies = np.ones(len(firing), np.int32)
    copies[firing] = fan_out[tiles]
    fired, successors = firing.repeat(copies), mdp.successors.repeat(copies)
    source, led_to = tiles.repeat(fan_out[tiles]), successors[fired]
    for tile, states in targets.items():
        led_to[source == tile] = np.tile(states, np.count_nonzero(tiles == tile))
    successors[fired] = led_to
    split = replace(
        mdp,
        starts=np.cumulative_sum(copies, dtype=np.int32, include_initial=True)[mdp.starts],
        successors=successors,
        probabilities=(mdp.probabilities / copies).repeat(copies),
        payments=mdp.payments.repeat(copies),
    )
    return split, fired
