"""What Check says about a table."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gridlab.core.arrays import Floats, Mask
from gridlab.worlds.world import World

type Kind = Literal[
    "sweeps",
    "method",
    "init",
    "gamma",
    "policy",
    "pay",
    "terminals",
    "double-count",
    "slip",
    "layout",
]


class Cause(NamedTuple):
    """One way in which the table's experiment differs from the world's."""

    kind: Kind
    message: str


@dataclass(frozen=True, eq=False)
class Report:
    """The verdict on one table. Its arrays are in the state order of `Grid(world)`."""

    kind: Literal["values", "policy"]
    match: bool
    message: str
    """The verdict in plain text, without the causes' own messages."""
    given: Floats | Mask
    """The table's values, NaN where it has none; for a policy its moves, shape (S, A)."""
    expected: Floats | Mask
    """What it was compared with; for a policy the best moves, shape (S, A)."""
    differs: Mask
    causes: tuple[Cause, ...] = ()
    explanation: World | None = None
    """The experiment that produces the table, if there are causes and a world can express them.

    A layout leaves it as it is: the table is that experiment's, turned. A double count becomes a
    larger reward on the end tiles, which gives the table's values in all other cells.
    """
    decimals: int = 0
    """The finest decimal place that the table uses."""
    tolerance: float = 0.0
    violation: Floats | None = None
    """|Bv − v| of the table's values; None for a policy."""
    worst: int | None = None
    """The state to look at first, or None if no cell differs."""
