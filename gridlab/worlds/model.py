"""The base of every validated value, and its errors in plain words."""

from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from gridlab.errors import InputError

_OTHER_NAMES = frozendict(discount="gamma", theta="epsilon", noise="slip", terminal="then")
"""What other programs call our keys."""


class Model(BaseModel):
    """A frozen, hashable value whose fields are checked whenever one is made."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, data: object, *, strict: bool = False) -> Self:
        """Return the value that `data` describes, or raise an InputError that names the key.

        With `strict` nothing is converted: neither true nor "1" is a number, and a list no tuple.
        """
        try:
            return cls.model_validate(data, strict=strict)
        except ValidationError as error:
            raise InputError(_describe(error.errors()[0], cls)) from None

    def replace(self, **changes: Any) -> Self:
        """Return a checked copy with some fields changed."""
        return self.parse(dict(self) | changes)


def _describe(error: ErrorDetails, model: type[Model]) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(part if part.isidentifier() else f"{part!a:.30}" for part in path)
    found = f"{error['input']!r:.40}"
    match error["type"]:
        case "extra_forbidden":
            problem = f"unknown key; {_cure_for_key(path[-1], model)}"
        case "value_error":
            problem = str(error["ctx"]["error"])
        case "missing" if isinstance(error["loc"][-1], str):
            problem = "this key is required; add it"
        case "missing":
            problem = "should be two numbers, such as [0, 1]"
        case "too_short":
            problem = "is empty; list at least one"
        case "too_long":
            problem = f"should have at most {error['ctx']['max_length']} items"
        case "tuple_type":
            problem = f"should be a list in [brackets], not {found}"
        case "model_type" | "dict_type" | "frozen_dict_type":
            problem = f"should be a table of keys and values, not {found}"
        case "float_type" | "int_type" | "bool_type" if isinstance(error["input"], str):
            problem = f"{error['msg'].removeprefix('Input ')}, without quotes, not the text {found}"
        case "float_type" | "int_type" if error["input"] is None:
            problem = "is empty; give a number"
        case "int_from_float":
            problem = f"should be a whole number, not {found}"
        case "float_parsing" | "int_parsing":
            example = "0.5" if error["type"] == "float_parsing" else "10"
            problem = f"should be a number such as {example}, not {found}"
        case _:
            problem = f"{error['msg'].removeprefix('Input ')}, not {found}"
    return f"{key:.60}: {problem}" if key else problem


def _cure_for_key(key: str, model: type[Model]) -> str:
    schema = model.model_json_schema()
    homes = dict.fromkeys(schema["properties"], "at the top, before any [section]")
    for title, table in schema.get("$defs", {}).items():
        home = "in a tile under [tiles]" if title == "Tile" else f"under [{title.lower()}]"
        homes |= dict.fromkeys(table.get("properties", ()), home)
    if key in homes:
        return f"it belongs {homes[key]}"
    close = get_close_matches(_OTHER_NAMES.get(key, key[:60]), homes, 1)
    return f"did you mean {close[0]}, {homes[close[0]]}?" if close else "remove it"
