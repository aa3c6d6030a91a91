"""The edits that the browser asks Python to make. Each takes a world and returns one."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import Base64Bytes, ValidationError, validate_call

from gridlab.analysis.improvement import improve
from gridlab.errors import InputError
from gridlab.ui import solving
from gridlab.worlds import edits, links, loading, presets
from gridlab.worlds.model import Model
from gridlab.worlds.moves import MOVES, MoveName
from gridlab.worlds.world import World


class Command(Model):
    name: str
    args: tuple[Any, ...] = ()


class Upload(Model):
    """A file, as the browser sends it."""

    name: str = ""
    data: Base64Bytes


_COMMANDS: dict[str, Callable[..., World]] = {}


def _command[F: Callable[..., World]](function: F) -> F:
    _COMMANDS[function.__name__] = validate_call(function)
    return function


def call(function: Callable[..., World], *args: object) -> Command:
    """Return the request to call a command. A control adds its value as the last argument."""
    return Command(name=function.__name__, args=args)


def carry_out(world: World, commands: Sequence[Command]) -> tuple[World, str | None]:
    """Return the edited world, and what went wrong if a command failed and was left out."""
    problem = None
    for command in commands:
        try:
            edited = _COMMANDS[command.name](world, *command.args)
            links.check_app_size(edited)
            links.to_query(edited)  # Raises if boards could not name this world to the server.
            world = edited
        except InputError as error:
            problem = str(error)
        except KeyError, ValidationError:
            problem = "That value cannot be used here, so nothing was changed."
    return world, problem


@_command
def open_preset(_: World, name: str) -> World:
    return presets.load(name)


@_command
def open_file(_: World, like: str | None, file: Upload) -> World:
    return loading.read(file.data, file.name, presets.load(like) if like else None)


@_command
def open_text(world: World, like: str | None, text: str) -> World:
    return open_file(world, like, Upload.model_construct(data=text.encode(errors="replace")))


@_command
def resize(world: World, side: Literal["width", "height"], size: object) -> World:
    if not isinstance(size, int) or not 1 <= size <= links.MAX_APP_SIDE:
        raise InputError(f"The {side} must be a whole number from 1 to {links.MAX_APP_SIDE}.")
    return edits.resize(world, **{"width": world.width, "height": world.height, side: size})


@_command
def set_move(world: World, move: MoveName, allowed: bool) -> World:
    chosen = {*world.rules.moves, move} if allowed else set(world.rules.moves) - {move}
    if not chosen:
        raise InputError("A world needs at least one move.")
    return edits.with_moves(world, [name for name in MOVES if name in chosen])


@_command
def set_targets(world: World, letter: str, cells: str) -> World:
    numbers = [int(number) for number in re.findall(r"-?\d{1,9}", cells)]
    if not numbers or len(numbers) % 2:
        raise InputError("Write the cells as pairs of x and y, such as (1, 0) (3, 2).")
    return world.with_tile(letter, then=tuple(zip(numbers[::2], numbers[1::2], strict=True)))


@_command
def improve_policy(world: World) -> World:
    return improve(solving.experiment(world))


clear = _command(edits.clear)
set_finals = _command(edits.with_finals)
add_tile = _command(edits.add_tile)
remove_tile = _command(edits.remove_tile)
