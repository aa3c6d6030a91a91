"""View keys: the part of a link that says what is looked at, rather than what is solved."""

from typing import Self

from pydantic import (
    ConfigDict,
    NonNegativeInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

from gridlab.plot.film import Layer, Style
from gridlab.worlds.grid import Grid
from gridlab.worlds.model import Model


class View(Model):
    """The keys of every page. An unknown key is ignored, and a bad value means the default."""

    model_config = ConfigDict(extra="ignore")

    sweep: NonNegativeInt | None = None
    """The frame of the playback; without it, the last."""
    pin: str = ""
    """The pinned cell, as x,y."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls: type[Self], value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value)
        except ValidationError:
            raise PydanticUseDefault from None

    def pinned(self, grid: Grid) -> int | None:
        """Return the pinned state, if the pin is on one."""
        return state_named(self.pin, grid)


def state_named(cell: str, grid: Grid) -> int | None:
    """Return the state at a cell that a board reported as "x,y", if there is one."""
    try:
        x, y = map(int, cell.split(","))
    except ValueError:
        return None
    return grid.state_at((x, y))


class ExploreView(View):
    layer: Layer = "values"
    greedy: bool = False
    linear: bool = False
    """Whether the residual's axis is linear."""
    cells: bool = False
    """Whether an in-place sweep is played cell by cell."""
    code: bool = False
    """Whether the pseudocode is shown."""

    @property
    def style(self) -> Style:
        return Style(layer=self.layer, greedy=self.greedy)
