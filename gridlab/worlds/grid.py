"""A world's cells as numbered states, and the way between state vectors and tables."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from gridlab.core.arrays import Floats, Indices, Mask
from gridlab.worlds.moves import MOVES
from gridlab.worlds.world import Cell, Tile, World
lazy from gridlab.core.mdp import MDP
lazy from gridlab.worlds import dynamics


class Grid:
    """The geometry of a world. Tables are (height, width), top row first."""

    def __init__(self, world: World) -> None:
        self.world = world
        letters = "".join(world.map).translate({ord(c): i for i, c in enumerate(world.tiles)})
        self.tile_table = np.frombuffer(letters.encode(), np.uint8).reshape(world.height, -1)
        """Each cell's position in `world.tiles`."""

        is_open = np.array([not tile.wall for tile in world.tiles.values()])[self.tile_table]
        if world.rules.numbering == "rows":
            rows, x = np.nonzero(is_open)
        else:
            x, y = np.nonzero(is_open[::-1].T)
            rows = world.height - 1 - y
        self.n_states = len(x)
        self.x: Indices = x.astype(np.int32)
        self.y: Indices = (world.height - 1 - rows).astype(np.int32)
        self.tile = self.tile_table[rows, x].astype(np.intp)
        """Each state's position in `world.tiles`."""
        self.states: Indices = np.full(is_open.shape, -1, np.int32)
        """Each cell's state, or -1 at a wall."""
        self.states[rows, x] = np.arange(self.n_states)

    def state_at(self, cell: Cell) -> int | None:
        """Return a cell's state, or None at a wall or outside the map."""
        if self.world.letter_at(cell) is None:
            return None
        state = int(self.states[-1 - cell[1], cell[0]])
        return state if state >= 0 else None

    def cell_of(self, state: int) -> Cell:
        return int(self.x[state]), int(self.y[state])

    def per_state(self, read: Callable[[Tile], object]) -> NDArray[Any]:
        """Return what `read` says of each state's tile."""
        return np.array([read(tile) for tile in self.world.tiles.values()]).take(self.tile, axis=0)

    def to_table(self, vector: NDArray[Any], at_walls: object = np.nan) -> NDArray[Any]:
        """Lay out an array whose first axis is the states as a table."""
        wall = np.full((1, *vector.shape[1:]), at_walls)
        return np.concatenate([vector, wall])[self.states]

    def from_table(self, table: NDArray[Any]) -> NDArray[Any]:
        """Return a table's entries in state order."""
        return table[-1 - self.y, self.x]

    def to_frame(self, **columns: NDArray[Any]) -> pd.DataFrame:
        """Return a row a state: its x, y and tile, then any vectors in state order."""
        letters = np.array(list(self.world.tiles))[self.tile]
        frame = pd.DataFrame({"x": self.x, "y": self.y, "tile": letters} | columns)
        return frame.rename_axis("state")

    @cached_property
    def rewards(self) -> Floats:
        """The reward of each state's tile."""
        return self.per_state(lambda tile: tile.reward)

    @cached_property
    def entries(self) -> Indices:
        """The states where episodes start."""
        return np.flatnonzero(self.per_state(lambda tile: tile.entry)).astype(np.int32)

    @cached_property
    def final(self) -> Mask:
        """The states that hold the agent or end the episode."""
        return self.per_state(lambda tile: tile.final)

    @cached_property
    def steerable(self) -> Mask:
        """The states where the choice of move matters: those without a `then`."""
        return self.per_state(lambda tile: tile.then is None)

    @cached_property
    def bumps(self) -> Mask:
        """bumps[s, a]: whether the move, without slip, hits a wall or the edge."""
        steps = [(MOVES[move].dx, MOVES[move].dy) for move in self.world.rules.moves]
        return dynamics.landings(self, steps)[1].T

    @cached_property
    def mdp(self) -> MDP:
        return dynamics.build_mdp(self)
