"""WORLD and the options that override its settings, generated from `Settings`."""

import argparse
import os
import sys
from collections.abc import Collection, Mapping
from typing import get_args

from gridlab.errors import InputError
from gridlab.worlds import loading, presets
from gridlab.worlds.settings import NAMED_POLICIES, POLICY_ITERATIONS, Method, Settings
from gridlab.worlds.world import World
lazy from gridlab.worlds import arrows
lazy from gridlab.worlds.grid import Grid

_HELP = frozendict(
    policy="optimal, uniform, unblocked, a name from the preset's book, or a file of moves"
)
"""Where an option takes more than the setting does."""


def add_world(command: argparse.ArgumentParser, without: Collection[str] = ()) -> None:
    """Give a command its WORLD, `--like`, and one option for each setting."""
    command.add_argument("world", metavar="WORLD", help="a preset, a world file, a map or a link")
    command.add_argument(
        "--like", metavar="PRESET", help="read a bare map with this preset's letters and rules"
    )
    group = command.add_argument_group("settings", "Each overrides the world's [settings].")
    for name, field in Settings.model_fields.items():
        if name not in without:
            choices = get_args(getattr(field.annotation, "__value__", None))
            listed = f": {', '.join(choices)}" if choices else ""
            default = "" if field.default is None else f" (default: {field.default})"
            group.add_argument(
                f"--{name}",
                type=str.lower if choices else str,
                default=argparse.SUPPRESS,
                help=f"{_HELP.get(name, field.description)}{listed}{default}",
            )


def chosen_world(options: argparse.Namespace) -> World:
    """Return WORLD with the given options, or raise an InputError if one would have no effect."""
    world = loading.load(options.world, options.like)
    given = {name: value for name, value in vars(options).items() if name in Settings.model_fields}
    if "policy" in given:
        given["policy"] = _policy(given["policy"], world)
    # A stopping threshold on the command line overrides a number of sweeps in the file.
    reset = {"sweeps": None} if "epsilon" in given else {}
    try:
        world = world.with_settings(**reset | given)
    except InputError as error:
        raise InputError(f"--{error}") from None
    _check_use(world.settings, given)
    return world


def note(message: str) -> None:
    """Tell the user something that is no part of the output."""
    print(f"gridlab: {message}", file=sys.stderr)


def _policy(text: str, world: World) -> str:
    """Return the policy that `--policy` names: by a name, by a file, or as the table itself."""
    books = {name.lower(): table for name, table in presets.named_policies(world).items()}
    if text.lower() in (*NAMED_POLICIES, *books):
        return books.get(text.lower(), text)
    # Unlike Path.exists, this takes any text for a path, however long or odd.
    if not os.path.lexists(text) and set(text) & set("↑→↓←↗↘↙↖○^><\n"):
        return text
    if not os.path.lexists(text):
        names = ", ".join([*NAMED_POLICIES, *books])
        raise InputError(f"--policy: there is no file {text!r:.200}; give a file or one of {names}")
    data = loading.file_bytes(text)
    try:
        return arrows.read_policy(data, Grid(world), loading.MAX_FILE)
    except InputError as error:
        raise InputError(f"{text}: {error}") from None


def _check_use(settings: Settings, given: Mapping[str, object]) -> None:
    method = settings.method + ("" if "method" in given else ", which this world is set to use,")
    if settings.method in POLICY_ITERATIONS and settings.policy != "optimal":
        if "policy" in given:
            raise InputError(
                f"--policy: the method {method} always finds the optimal policy; "
                "leave the option out, or use --method sync"
            )
        note(f"{settings.method} finds the optimal policy, so the world's own policy is not used")
    if settings.method == "direct" and settings.optimal:
        raise InputError(
            f"the method {method} needs a given policy; add one, such as --policy uniform, "
            "or use --method auto"
        )
    for name in given:
        if name == "explore" and not settings.uses(name):
            raise InputError(
                "--explore needs a given policy, such as --policy uniform, and a method that "
                "evaluates it; leave it out to find the optimal one"
            )
        if not settings.uses(name):
            users = [m for m in get_args(Method.__value__) if Settings(method=m).uses(name)]
            raise InputError(
                f"--{name}: the method {method} cannot use it; leave it out, "
                f"or use --method {' or '.join(users[:2])}"
            )
    if settings.sweeps is not None and not settings.uses("sweeps"):
        note(f"{settings.method} does no sweeps, so the world's own sweeps is not used")
