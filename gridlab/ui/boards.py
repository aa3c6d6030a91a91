"""Boards whose playback and backups the browser fetches from `routes`."""

from pydantic import NonNegativeInt

from gridlab.analysis.explain import Explanation, explain
from gridlab.analysis.playback import Playback
from gridlab.plot import parts
from gridlab.plot.film import WINDOW_BYTES, Film, Style
from gridlab.plot.parts import Part
from gridlab.plot.scene import Scene
from gridlab.ui import solving
from gridlab.worlds import links
from gridlab.worlds.grid import Grid
from gridlab.worlds.model import Model
from gridlab.worlds.world import Cell, World

MOST_FRAMES_AT_ONCE = 64
SMALL_BOARD = 1000
"""States."""


class Source(Model):
    """All that the server needs to make a board's film again, since it keeps no session."""

    link: str
    style: Style
    by_cell: bool
    cut_at: NonNegativeInt | None

    def film(self) -> Film:
        world = links.from_link(self.link)
        links.check_app_size(world)
        return film_of(solving.solve(world, self.cut_at), self.style, by_cell=self.by_cell)


class Shown(Source):
    """One moment of a board's film."""

    index: NonNegativeInt


def film_of(run: solving.Run, style: Style | None = None, *, by_cell: bool = False) -> Film:
    return Film(Playback(run.experiment, run.solution, by_cell), style or Style())


def window(film: Film) -> int:
    """Return how many frames one request fetches."""
    return min(film.frames_in(WINDOW_BYTES), MOST_FRAMES_AT_ONCE)


def explanation(film: Film, index: int, cell: Cell) -> Explanation | None:
    """Return a cell's backup at one moment, or None if the cell is no state."""
    if (state := film.playback.experiment.grid.state_at(cell)) is None:
        return None
    return explain(film.playback, index, state, film.value_decimals, ahead=film.style.layer == "q")


def film_board(
    film: Film,
    index: int | None = None,
    name: str = "board",
    *,
    link: str = "",
    hover: Cell | None = None,
) -> Part:
    """Return a board that shows one moment of a run, plays the others and explains its cells.

    `link` is its world's query, if that is at hand. On a small board the backup of the `hover` cell
    comes along, which spares each stroke a request.
    """
    playback = film.playback
    source = Source(
        link=link or links.to_query(playback.experiment.world),
        style=film.style,
        by_cell=playback.by_cell,
        cut_at=solving.cut(playback.solution),
    )
    # A run that used up its budget has none left for replaying; the browser fetches that frame.
    index = playback.last if source.cut_at is not None else playback.clamp(index)
    reel = {"last": playback.last, "index": index, "window": window(film), "source": source}
    if hover and playback.experiment.grid.n_states <= SMALL_BOARD and source.cut_at is None:
        reel["explained"] = {"cell": hover, "explanation": explanation(film, index, hover)}
    return parts.board(film.scene(index), name) | {"film": reel}


def unsolved_board(world: World, name: str = "board") -> Part:
    """Return a board that shows only the tiles, for a drawing that defines no MDP."""
    return parts.board(Scene(Grid(world)), name)
