"""The worlds that come with gridlab: one world file each, listed in `_catalogue.toml`."""

import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from gridlab.errors import InputError
from gridlab.worlds import files, policy_tables
from gridlab.worlds.model import Model
from gridlab.worlds.world import World

FIRST = "lava-lake"
"""The app's first screen."""

_FOLDER = Path(__file__).parent


class Entry(Model):
    """What the gallery says of a preset, and the policy tables that its book names."""

    teaches: str
    policies: frozendict[str, str] = frozendict()


@cache
def catalogue() -> frozendict[str, Entry]:
    """Return every preset's entry by its name, in the gallery's order."""
    entries = tomllib.loads((_FOLDER / "_catalogue.toml").read_text(encoding="utf-8"))
    return frozendict({name: Entry.parse(entry) for name, entry in entries.items()})


@cache
def load(name: str) -> World:
    """Return the preset of this name."""
    if name not in catalogue():
        close = get_close_matches(name[:60].lower(), catalogue(), 1)
        cure = f"Did you mean {close[0]}?" if close else "`gridlab worlds` lists them."
        raise InputError(f"There is no preset named {name!r:.60}. {cure}")
    return files.from_toml((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def named_policies(world: World) -> frozendict[str, str]:
    """Return the book's policies for a world that still has its preset's name, size and moves."""

    def outline(world: World) -> tuple[object, ...]:
        return world.name, world.width, world.height, world.rules.moves

    for name, entry in catalogue().items():
        if entry.policies and outline(load(name)) == outline(world):
            return entry.policies
    return frozendict()


def book_name(world: World) -> str | None:
    """Return the name that a book gives to a world's painted policy, if it gives one."""
    if not world.settings.painted or not (named := named_policies(world)):
        return None
    words = policy_tables.words(world.settings.policy)
    return next((name for name in named if policy_tables.words(named[name]) == words), None)
