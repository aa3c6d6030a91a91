"""A world: its map, tiles, rules and settings. This one value is a whole experiment's state."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidatorFunctionWrapHandler, field_validator, model_validator

from gridlab.worlds import policy_tables
from gridlab.worlds.model import Model
from gridlab.worlds.moves import MoveName
from gridlab.worlds.settings import Settings
lazy from gridlab.core.mdp import MDP
lazy from gridlab.plot.thumbnail import thumbnail
lazy from gridlab.worlds.grid import Grid

FORMAT = 1
MAX_CELLS = 4_000_000
MAX_TILES = 64
OVER_THE_LIMIT = f"and the limit is {MAX_CELLS:,} (4 million); use a smaller map"

type Cell = tuple[int, int]
"""(x, y), with (0, 0) at the bottom left."""

type Reward = Annotated[float, Field(ge=-1e9, le=1e9)]
type Offset = Annotated[int, Field(ge=-MAX_CELLS, le=MAX_CELLS)]
type Chance = Annotated[float, Field(ge=0, le=1)]


class Tile(Model):
    """What a letter of the map means."""

    reward: Reward = 0.0
    wall: bool = False
    entry: bool = False
    then: (
        Literal["hold", "end", "entry"] | Annotated[tuple[Cell, ...], Field(min_length=1)] | None
    ) = None
    wind: tuple[Offset, Offset] = (0, 0)

    @field_validator("then", mode="wrap")
    @classmethod
    def _one_message(cls, value: object, handler: ValidatorFunctionWrapHandler) -> object:
        try:
            return handler(value)
        except ValueError:
            raise ValueError(
                'should be "hold", "end", "entry" or a list of cells, such as [[1, 0]]'
            ) from None

    @model_validator(mode="after")
    def _wall_is_no_entry(self) -> Self:
        if self.wall and self.entry:
            raise ValueError("a wall cannot be an entry; choose one of the two")
        return self

    @property
    def final(self) -> bool:
        """Whether the agent never moves on from here."""
        return self.then in ("hold", "end")


DEFAULT_TILES = frozendict(
    {
        ".": Tile(reward=-0.1),
        "S": Tile(reward=-1, entry=True),
        "L": Tile(reward=-10, then="hold"),
        "G": Tile(reward=10, then="hold"),
        "#": Tile(wall=True),
    }
)


class Rules(Model):
    """How the agent moves and when it is paid."""

    pay: Literal["enter", "leave"] = "enter"
    moves: Annotated[tuple[MoveName, ...], Field(min_length=1)] = ("up", "right", "down", "left")
    slip: Chance = 0.0
    slip_back: Chance = 0.0
    bump: Reward = 0.0
    bump_replaces: bool = False
    numbering: Literal["rows", "columns"] = "rows"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.slip + self.slip_back > 1:
            raise ValueError("slip and slip_back add up to more than 1; lower one of them")
        if len(set(self.moves)) < len(self.moves):
            raise ValueError("moves names a move twice; list each once")
        return self


class World(Model):
    """Everything that a world file or a link holds."""

    name: str = Field("", max_length=200)
    source: str = Field("", max_length=1000)
    map: tuple[str, ...]
    """One string a row, top row first."""
    rules: Rules = Rules()
    tiles: frozendict[str, Tile] = DEFAULT_TILES
    settings: Settings = Settings()

    @field_validator("map")
    @classmethod
    def _rectangular(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        if not rows or not rows[0]:
            raise ValueError("is empty; draw at least one cell")
        if (cells := sum(len(row) for row in rows)) > MAX_CELLS:
            raise ValueError(f"has {cells:,} cells, {OVER_THE_LIMIT}")
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise ValueError(
                    f"row {number} has {len(row)} cells but row 1 has {len(rows[0])}; "
                    "make all rows equally long"
                )
        return rows

    @field_validator("tiles")
    @classmethod
    def _with_default_tiles(cls, tiles: Mapping[str, Tile]) -> frozendict[str, Tile]:
        for letter in tiles:
            if len(letter) != 1 or letter.isspace() or not letter.isprintable():
                raise ValueError(f"{letter!r:.20} is not a letter; name a tile by one character")
        if len(merged := DEFAULT_TILES | frozendict(tiles)) > MAX_TILES:
            raise ValueError(f"there are {len(merged)}, and the limit is {MAX_TILES}")
        return merged

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        cells = "".join(self.map)
        if unknown := cells.lstrip("".join(self.tiles)):
            row, column = divmod(cells.index(unknown[0]), self.width)
            raise ValueError(
                f"map: row {row + 1}, column {column + 1} has {unknown[0]!r}, which is no tile; "
                f"use one of {' '.join(self.tiles)} or define it under [tiles]"
            )
        if self.settings.painted:
            policy_tables.check(self.settings.policy, self.width, self.height, self.rules.moves)
        return self

    @property
    def width(self) -> int:
        return len(self.map[0])

    @property
    def height(self) -> int:
        return len(self.map)

    def letter_at(self, cell: Cell) -> str | None:
        """Return the letter of a cell, or None outside the map."""
        x, y = cell
        return self.map[-1 - y][x] if 0 <= x < self.width and 0 <= y < self.height else None

    def tiles_in_use(self) -> dict[str, Tile]:
        """Return the tiles that stand on the map."""
        cells = "".join(self.map)
        return {letter: tile for letter, tile in self.tiles.items() if letter in cells}

    def in_brief(self) -> dict[str, Any]:
        """Return the JSON data of this world, without the keys and tiles that are as by default."""
        unchanged = {letter for letter, tile in DEFAULT_TILES.items() if self.tiles[letter] == tile}
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"tiles": unchanged})

    def with_settings(self, **changes: Any) -> Self:
        """Return this world with some settings changed."""
        return self.replace(settings=self.settings.replace(**changes))

    def with_rules(self, **changes: Any) -> Self:
        """Return this world with some rules changed."""
        return self.replace(rules=self.rules.replace(**changes))

    def with_tile(self, letter: str, **changes: Any) -> Self:
        """Return this world with some keys of one tile changed, or with a new tile."""
        tile = self.tiles.get(letter, Tile()).replace(**changes)
        return self.replace(tiles=self.tiles | {letter: tile})

    def to_mdp(self) -> MDP:
        """Return the MDP that the map, tiles and rules define."""
        return Grid(self).mdp

    def _repr_svg_(self) -> str:
        return thumbnail(self)
