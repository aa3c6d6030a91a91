"""The seeded worlds and models that the solver benchmark runs on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

import gridlab as gl


class Job(NamedTuple):
    """A model to solve. `policy` is optimal, uniform, or best or random with one move a state."""

    name: str
    build: Callable[[], gl.MDP]
    policy: str
    gamma: float
    target: float = 1
    """How many times as fast as the better peer gridlab is meant to be."""


def world_of(cells, tiles=None, **rules) -> gl.World:
    rows = ["".join(row) for row in cells.tolist()]
    return gl.World.parse({"map": rows, "rules": rules, "tiles": tiles or {}})


def scattered(width, height, **rules) -> gl.World:
    """20% walls, 5% lava and one exit, with the default tiles."""
    cells = np.random.default_rng(0).choice(list(".#L"), (height, width), p=[0.75, 0.2, 0.05])
    cells[height // 2 - 1 : height // 2 + 2, -3:] = "."
    cells[height // 2, -1], cells[0, 0] = "G", "S"
    return world_of(cells, **rules)


def maze(size, **rules) -> gl.World:
    """A maze without loops, dug depth first, so that its passages are long."""
    rng, cells, path = np.random.default_rng(0), np.full((size, size), "#"), [(0, 0)]
    cells[0, 0] = "G"
    while path:
        y, x = path[-1]
        near = [(y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2)]
        if new := [c for c in near if min(c) >= 0 and max(c) < size and cells[c] == "#"]:
            path.append(cell := new[rng.integers(len(new))])
            cells[cell] = cells[(y + cell[0]) // 2, (x + cell[1]) // 2] = "."
        else:
            path.pop()
    return world_of(cells, {"G": {"reward": 10, "then": "end"}}, **rules)


def room(width, height, exit_tile=None, **rules) -> gl.World:
    """Open floor with an exit two thirds of the way along."""
    cells = np.full((height, width), ".")
    cells[height // 2, 2 * width // 3] = "G"
    return world_of(cells, {"G": exit_tile or {"reward": 10, "then": "end"}}, **rules)


def windy(size, **rules) -> gl.World:
    """Columns of upward wind, of strength 0, 1 or 2."""
    cells = np.tile(np.random.default_rng(0).choice(list("..12"), size), (size, 1))
    cells[size // 2, 2 * size // 3] = "G"
    tiles = {str(n): {"reward": -0.1, "wind": [0, n]} for n in (1, 2)}
    return world_of(cells, tiles | {"G": {"reward": 10, "then": "end"}}, **rules)


def random_mdp(n_states, n_actions, n_successors) -> gl.MDP:
    rng, rows = np.random.default_rng(0), n_states * n_actions
    chances = rng.dirichlet(np.ones(n_successors), rows).ravel()
    successors = rng.integers(n_states, size=len(chances))
    P = csr_array((chances, successors, np.arange(rows + 1) * n_successors), (rows, n_states))
    return gl.MDP.from_arrays(P, rng.normal(size=(n_states, n_actions)))


def model(make, *arguments, **rules) -> Callable[[], gl.MDP]:
    return lambda: make(*arguments, **rules).to_mdp()


def scattered_jobs(sizes) -> Iterator[Job]:
    for policy, slip, gamma in (
        ("uniform", 0, 0.9),
        ("uniform", 0, 0.99),
        ("optimal", 0, 0.99),
        ("optimal", 0.2, 0.99),
    ):
        for width, height in sizes:
            build = model(scattered, width, height, slip=slip)
            yield Job(
                f"{width}x{height}, slip {slip}", build, policy, gamma, 5 if width > 17 else 2
            )


def varied_jobs() -> Iterator[Job]:
    reward_loop = {"reward": 5, "then": [[0, 0]]}
    models = {
        "maze 101x101": model(maze, 101),
        "maze 101x101, slip 0.2": model(maze, 101, slip=0.2),
        "corridor 3000x1, slip back 0.2": model(room, 3000, 1, slip_back=0.2),
        "room 80x80, slip 0.2": model(room, 80, 80, slip=0.2),
        "room 60x60, endless teleport": model(room, 60, 60, reward_loop, slip=0.2),
        "wind 80x80, slip 0.1": model(windy, 80, slip=0.1),
        "random 5000x4, 5 successors": partial(random_mdp, 5000, 4, 5),
        "random 2000x4, 2 successors": partial(random_mdp, 2000, 4, 2),
        "random 200x10, 100 successors": partial(random_mdp, 200, 10, 100),
    }
    for name, build in models.items():
        for policy, gamma in (
            ("optimal", 0.5),
            ("optimal", 0.95),
            ("optimal", 0.999),
            ("uniform", 0.5),
            ("uniform", 0.999),
            ("best", 0.99),
            ("random", 0.99),
        ):
            yield Job(name, build, policy, gamma)
