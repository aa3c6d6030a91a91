"""The files that the app hands out."""

import re
from collections.abc import Sequence
from typing import Literal

from gridlab.analysis.playback import Playback
from gridlab.core.solution import Status
from gridlab.errors import InputError
from gridlab.plot import offline, script, tables
from gridlab.ui import boards, solving
from gridlab.worlds import files, links
from gridlab.worlds.world import World

type Kind = Literal["toml", "python", "html", "csv", "markdown", "latex"]

_SUFFIXES = frozendict({"python": "py", "markdown": "md", "latex": "tex"})


def file_name(kind: Kind, world: World) -> str:
    stem = re.sub(r"[^a-z0-9]+", "-", world.name.lower()).strip("-")[:60] or "world"
    # A script named gridlab.py or numpy.py would import itself; a hyphen rules that out.
    return f"{stem}{'-figure' if kind == 'python' else ''}.{_SUFFIXES.get(kind, kind)}"


def text(kind: Kind, world: World, shown: Sequence[boards.Shown]) -> str:
    """Return a file. If a board plays this world's run, a table or a script holds its sweep."""
    if kind == "toml":
        return files.to_toml(world)
    link = links.to_query(world)
    board = next((board for board in shown if board.link == link), None)
    film = board.film() if board else boards.film_of(solving.solve(world))
    playback, experiment = film.playback, film.playback.experiment
    if kind == "html":
        return offline.page(experiment, playback.solution, film.style)
    sweep = _early_sweep(playback, board.index if board else None)
    if kind == "python":
        return script.script(world, film.style.layer, sweep)
    if sweep is None:
        return tables.render(experiment, playback.solution, kind)
    solution = playback.at(sweep * playback.per_sweep).solution
    return tables.render(experiment.with_settings(sweeps=sweep), solution, kind)


def _early_sweep(playback: Playback, index: int | None) -> int | None:
    """Return the last whole sweep of a moment, or None if that is the run's proper end."""
    index, is_cut = playback.clamp(index), playback.solution.status is Status.OUT_OF_TIME
    if is_cut and not playback.last:
        raise InputError("Time ran out. Save the world file, and use `gridlab solve` on it.")
    return index // playback.per_sweep if is_cut or index < playback.last else None
