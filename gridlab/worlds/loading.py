"""`load`: a world from a preset's name, a link or a file."""

from os import PathLike
from pathlib import Path

from gridlab.worlds import files, links, presets
from gridlab.worlds.world import World


def load(source: str | PathLike[str]) -> World:
    """Return the world that `source` names."""
    if isinstance(source, str) and source in presets.catalogue():
        return presets.load(source)
    if isinstance(source, str) and "?" in source:
        return links.from_link(source)
    return files.from_toml(Path(source).read_text(encoding="utf-8-sig"))
