"""The base of every validated value, and its errors in plain words."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from gridlab.errors import InputError


class Model(BaseModel):
    """A frozen, hashable value whose fields are checked whenever one is made."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, data: object) -> Self:
        """Return the value that `data` describes, or raise an InputError that names the key."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(_describe(error.errors()[0], cls)) from None

    def replace(self, **changes: Any) -> Self:
        """Return a checked copy with some fields changed."""
        return self.parse(dict(self) | changes)


def _describe(error: ErrorDetails, model: type[Model]) -> str:
    key = ".".join(str(part) for part in error["loc"])
    match error["type"]:
        case "extra_forbidden":
            close = get_close_matches(str(error["loc"][-1]), _keys(model.model_json_schema()), 1)
            problem = (
                f"unknown key; did you mean {close[0]}?" if close else "unknown key; remove it"
            )
        case "value_error":
            problem = str(error["ctx"]["error"])
        case "missing":
            problem = "this key is required; add it"
        case _:
            problem = f"{error['msg'].removeprefix('Input ')}, not {error['input']!r:.40}"
    return f"{key:.60}: {problem}" if key else problem


def _keys(schema: Mapping[str, Any]) -> list[str]:
    tables = [schema, *schema.get("$defs", {}).values()]
    return [key for table in tables for key in table.get("properties", ())]
