"""World files: TOML in, a World out."""

import tomllib

from gridlab.errors import InputError
from gridlab.worlds.world import FORMAT, World


def from_toml(text: str) -> World:
    """Return the world that a world file describes."""
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"line {error.lineno}: {error.msg}") from None
    if data.pop("format", FORMAT) != FORMAT:
        raise InputError(f"format: this gridlab reads format {FORMAT}; update gridlab")
    if isinstance(data.get("map"), str):
        data["map"] = data["map"].split()
    return World.parse(data)
