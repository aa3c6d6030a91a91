"""The view keys, tools and controls of Returns."""

import re
from typing import Annotated

from pydantic import Field

from gridlab.analysis.returns import Walker
from gridlab.core.episodes import Episode
from gridlab.plot import parts, returns
from gridlab.plot.parts import Part
from gridlab.ui import solving
from gridlab.ui.controls import Patch, button, choice, entry, setting, view_key
from gridlab.ui.toolbar import picker
from gridlab.ui.views import View, state_named
from gridlab.worlds.world import Cell

COUNTS = (100, 2_000, 10_000, 100_000)
CUTS = (10, 50, 200, 1_000, 5_000)
NOT_YET_MOVED = "-"
"""As the value of `steer`: the agent waits at the start."""

_REWIND: Patch = [(view_key("sweep"), None)]
_LET_GO: Patch = [(view_key("steer"), None), *_REWIND]

TOOLS = (
    picker("Start", "play", "S", "walk_from", patch=_LET_GO),
    picker("Steer", "steer", "T", "steer", append=True, patch=_REWIND),
)
HINT = (
    "Start chooses the first cell. With Steer you take over from the ringed cell: "
    "each click is one move towards the cell clicked, and it can still slip."
)


class ReturnsView(View):
    walk_from: str = ""
    """The cell where episodes start, as x,y."""
    steer: str = ""
    """The cells that were clicked to steer, as x,y;x,y."""
    episode: Annotated[int, Field(ge=1, le=10**9)] = 1
    """Which of the seed's episodes is walked."""
    episodes: Annotated[int, Field(ge=2, le=COUNTS[-1])] = COUNTS[1]
    cut_after: Annotated[int, Field(ge=1, le=CUTS[-1])] | None = None
    discounted: bool = False
    """Whether the map of time is discounted."""

    @property
    def clicks(self) -> list[Cell]:
        cells = re.findall(r"\b([0-9]{1,3}),([0-9]{1,3})\b", self.steer)
        return [(int(x), int(y)) for x, y in cells[: CUTS[-1]]]

    def walker(self, run: solving.Run) -> Walker:
        grid = run.experiment.grid
        state = state_named(self.walk_from, grid)
        start = None if state is None else grid.cell_of(state)
        return Walker(run.experiment, start, self.cut_after, run.solution)

    def walk(self, walker: Walker) -> Episode:
        if self.steer:
            return walker.steered(self.clicks, self.episode)
        return walker.episode(self.episode)


def board(walker: Walker, episode: Episode) -> Part:
    """Return the board on which the episode plays."""
    frames = returns.walk_frames(episode)
    scene = returns.walk_scene(walker, frames[-1])
    return parts.board(scene, frames=[scene.describe_frame(frame) for frame in frames])


def buttons(view: ReturnsView, episode: Episode) -> Part:
    """Return what can be done with the walk: take another, or go back on the steering."""
    another = [(view_key("episode"), view.episode + 1), *_LET_GO]
    earlier = ";".join(f"{x},{y}" for x, y in view.clicks[: max(episode.steps - 1, 0)])
    back = [(view_key("steer"), earlier or NOT_YET_MOVED), *_REWIND]
    anywhere = [(view_key("walk_from"), None), *_LET_GO]
    return parts.group(
        "tight",
        button("Take back a step", patch=back, disabled=not episode.steps) if view.steer else None,
        button("Forget the start", patch=anywhere) if view.walk_from else None,
        button("New episode", patch=another, keys=["N"]),
    )


def sampling(view: ReturnsView, walker: Walker) -> list[Part]:
    """Return the controls for how many episodes run, for how long, and from which seed."""
    counts = {count: f"{count:,}" for count in sorted({*COUNTS, view.episodes})}
    lengths = [None, *sorted({*CUTS, view.cut_after or CUTS[0]})]
    cuts = {cut: f"{cut:,} steps" if cut else "Enough steps for γ" for cut in lengths}
    return [
        choice("Episodes", view_key("episodes"), view.episodes, counts),
        choice("Cut off after", view_key("cut_after"), view.cut_after, cuts, menu=True),
        entry("Random seed", setting("seed"), walker.settings.seed),
    ]
