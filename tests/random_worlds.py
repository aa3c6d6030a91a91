"""Seeded random worlds that use every rule and every kind of tile, and random MDPs."""

import numpy as np

from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import World


def random_world(rng, *, max_width=5, max_height=4, **settings):
    """Return a small world that defines an MDP, drawn by a NumPy generator, with these settings."""
    width, height = rng.integers(1, [max_width + 1, max_height + 1])
    odds = rng.random(10) ** 2 * [0, 1, 1, 1.5, 1, 1, 1, 1, 0.5, 0.5]
    odds[0] = odds.sum()
    cells = rng.choice(list(".SLG#WBTRE"), (height, width), p=odds / odds.sum())
    if (cells == "R").any() or (cells == "#").all():
        cells[rng.integers(height), rng.integers(width)] = "S"
    open_cells = [
        [x, y] for x in range(width) for y in range(height) if cells[height - 1 - y, x] != "#"
    ]

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    floor = pick(0, 0, -0.1, -0.04, -1, -0.1)
    tiles = {
        ".": {"reward": floor},
        "S": {"reward": pick(floor, -1), "entry": True},
        "L": {"reward": pick(-10, -1, 0), "then": pick("hold", "end")},
        "G": {"reward": pick(10, 1, 0), "then": pick("hold", "end", "end")},
        "E": {"reward": pick(0, 5, -2), "then": "end"},
        "W": {"reward": floor, "wind": rng.integers(-2, 3, 2).tolist()},
        "B": {"reward": pick(0.05, 0.1, 5, -3)},
        "T": {"reward": pick(0, 2, -1), "then": [pick(*open_cells) for _ in range(pick(1, 2, 3))]},
        "R": {"reward": pick(-100, 0, 1), "then": "entry"},
    }
    names = list(MOVES)
    some = rng.permutation(names)[: rng.integers(1, 6)].tolist()
    slip, slip_back = pick((0, 0), (0, 0), (0.2, 0), (0.5, 0.25), (0, 0.1), (1, 0), (2 / 3, 0))
    rules = {
        "pay": pick("enter", "leave"),
        "moves": pick(names[:4], names[:4], [*names[:4], "stay"], names, some),
        "slip": slip,
        "slip_back": slip_back,
        "bump": pick(0, 0, 0, -1, 0.25),
        "bump_replaces": pick(False, False, True),
        "numbering": pick("rows", "columns"),
    }
    rows = ["".join(row) for row in cells]
    return World.parse({"map": rows, "tiles": tiles, "rules": rules, "settings": settings})


def random_policy_table(rng, world):
    """Return a table of arrows for a world: mostly one move a cell, sometimes a mix."""
    arrows = [MOVES[move].arrow for move in world.rules.moves]

    def word():
        return "".join(rng.permutation(arrows)[: rng.choice([0, 1, 1, 1, 1, 2])]) or "."

    return "\n".join(" ".join(word() for _ in row) for row in world.map)


def random_arrays(rng):
    """Return P[s, a, s'] and R[s, a] of an MDP with a few states that stay put and pay nothing."""
    n, n_actions, n_successors = rng.integers(1, [60, 6, 6])
    P = np.zeros((n, n_actions, n))
    for row in P.reshape(-1, n):
        np.add.at(row, rng.integers(n, size=n_successors), rng.dirichlet(np.ones(n_successors)))
    R = rng.integers(-3, rng.choice([0, 1, 3]), (n, n_actions)).astype(float)
    for s in rng.integers(n, size=rng.integers(4)):
        P[s], R[s] = np.eye(n)[s], 0
    return P, R
