"""The files that the app hands out."""

import re
from typing import Literal

from gridlab.plot import offline, script, tables
from gridlab.ui import solving
from gridlab.ui.views import ExploreView
from gridlab.worlds import files
from gridlab.worlds.world import World

type Kind = Literal["toml", "python", "html", "csv", "markdown", "latex"]

_SUFFIXES = frozendict({"python": "py", "markdown": "md", "latex": "tex"})


def export(kind: Kind, world: World, view: ExploreView) -> tuple[str, str]:
    """Return a file's name and text. A table or a script holds the sweep that is on screen."""
    stem = re.sub(r"[^a-z0-9]+", "-", world.name.lower()).strip("-")[:60] or "world"
    # A script named gridlab.py or numpy.py would import itself; a hyphen rules that out.
    name = f"{stem}{'-figure' if kind == 'python' else ''}.{_SUFFIXES.get(kind, kind)}"
    if kind == "toml":
        return name, files.to_toml(world)
    run = solving.solve(world)
    if kind == "html":
        return name, offline.page(run.experiment, run.solution, view.style)
    playback = view.playback(run.experiment, run.solution)
    if playback.clamp(view.sweep) < playback.last:
        world = world.with_settings(sweeps=playback.clamp(view.sweep) // playback.per_sweep)
        run = solving.solve(world)
    if kind == "python":
        return name, script.script(world, view.layer)
    return name, tables.render(run.experiment, run.solution, kind)
