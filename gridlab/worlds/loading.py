"""A world from whatever people have: a preset's name, a link, a world file or a bare map."""

from os import PathLike, fspath
from pathlib import Path, PurePath

from gridlab.errors import InputError
from gridlab.worlds import cells, files, links, maps, presets
from gridlab.worlds.cells import MAX_FILE, MAX_UPLOAD
from gridlab.worlds.world import World

__all__ = ["MAX_FILE", "MAX_UPLOAD", "file_bytes", "load", "read"]

_PLAIN = World(map=(".",))
_NOT_BARE = "like: only a bare map is read like a preset, and this has its own rules; leave it out"


def load(source: str | PathLike[str], like: str | None = None) -> World:
    """Return the world of a preset's name, a link or a file.

    A bare map gets the letters, rules and settings of the preset `like`.
    """
    model = None if like is None else presets.load(like.lower())
    named = isinstance(source, str) and (source in presets.catalogue() or links.is_link(source))
    source = fspath(source)
    if named and model:
        raise InputError(_NOT_BARE)
    if named:
        world = links.from_link(source) if links.is_link(source) else presets.load(source)
    elif source.replace("-", "").isalnum() and not Path(source).exists(follow_symlinks=False):
        try:
            world = presets.load(source.lower())
        except InputError as error:
            raise InputError(str(error).replace("no preset", "no file or preset")) from None
    else:
        data = file_bytes(source)
        try:
            if model and not _is_bare(data, source):
                raise InputError(_NOT_BARE)
            world = read(data, source, model, limit=MAX_FILE)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    # Only these can leave a valid drawing without an MDP, which is costly to build.
    tiles = world.tiles_in_use().values()
    if all(tile.wall for tile in tiles) or any(tile.then and not tile.final for tile in tiles):
        world.to_mdp()
    return world


def read(
    data: bytes, name: str = "", like: World | None = None, *, limit: int = MAX_UPLOAD
) -> World:
    """Return the world in an upload or in pasted text. No file is opened, whatever it says.

    A bare map is named after `name`, and gets the letters, rules and settings of `like`.
    """
    cells.check_size(data, limit)
    if not _is_bare(data, name):
        text = cells.as_text(data)
        return links.from_link(text) if links.is_link(text) else files.from_toml(text)
    model = like or _PLAIN
    if model.settings.painted:
        model = model.with_settings(policy="optimal")
    return model.replace(
        name="".join(filter(str.isprintable, PurePath(name).stem))[:200],
        source="",
        map=maps.read(data, model.tiles, limit),
    )


def file_bytes(path: str | PathLike[str]) -> bytes:
    """Return a file's content, or raise an InputError if it is missing, unreadable or too large."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {fspath(path)!r:.200}: {reason}. Check the path.") from None
    cells.check_size(data, MAX_FILE)
    return data


def _is_bare(data: bytes, name: str) -> bool:
    if cells.is_workbook(data):
        return True
    text = cells.as_text(data)
    return not (name.lower().endswith(".toml") or links.is_link(text) or files.is_world_file(text))
