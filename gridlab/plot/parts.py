"""The parts of a page that only show something, as the descriptions that `web/render.js` draws.

The app and the offline page are both built from them. Text is always drawn as text, never as HTML.
"""

from collections.abc import Sequence
from typing import Literal

from gridlab.analysis.pseudocode import Phase
from gridlab.plot.charts import Chart
from gridlab.plot.scene import Json, Scene

type Part = Json
type Tone = Literal["plain", "lead", "muted", "warning", "good", "heading"]


def group(style: str, *children: Part | None) -> Part:
    """Lay out parts by a class of `web/layout.css`, such as "row", "stack" or "pairs".

    A None keeps a place free, so that the parts after it are not drawn anew when it fills.
    """
    return {"type": "group", "style": style, "children": children}


def fold(label: str, *children: Part | None) -> Part:
    """Parts that stay folded away until they are asked for."""
    return {"type": "fold", "label": label, "children": children}


def text(words: str, tone: Tone = "plain") -> Part:
    return {"type": "text", "text": words, "tone": tone}


def table(head: Sequence[str], rows: Sequence[Sequence[str]], label: str) -> Part:
    return {"type": "table", "head": head, "rows": rows, "label": label}


def link(label: str, address: str) -> Part:
    """A link that opens in a new tab."""
    return {"type": "link", "label": label, "address": address}


def listing(lines: Sequence[tuple[str, Phase | None]]) -> Part:
    """A method's lines; those that the board's frame belongs to light up."""
    return {"type": "listing", "lines": lines}


def board(
    scene: Scene,
    name: str = "board",
    *,
    frames: Sequence[Json] | None = None,
    paintable: bool = True,
) -> Part:
    """A board. `frames`, from `Scene.describe_frame`, are laid over its frame in playback."""
    film = None if frames is None else {"last": len(frames) - 1, "frames": frames}
    return {
        "type": "board",
        "name": name,
        "scene": scene.describe(),
        "film": film,
        "paintable": paintable,
    }


def inspector(board_name: str = "board") -> Part:
    """The backup of the cell that is pointed at or pinned on a board."""
    return {"type": "inspector", "board": board_name}


def player(last: int, noun: str = "sweep", speed: Literal[2, 10, 60] | None = None) -> Part:
    """Play, pause, step and scrub through frames 0..last of every board on the page."""
    return {"type": "player", "last": last, "noun": noun, "speed": speed}


def chart(
    figure: Chart, label: str, *, frames_per_x: float | None = None, clickable: bool = False
) -> Part:
    """A Plotly chart, which `label` names for screen readers and downloads.

    With `frames_per_x` a cursor follows the playback. In a clickable chart each point's
    `customdata` is the patch, as JSON, that a click on it applies.
    """
    return {
        "type": "chart",
        "figure": figure,
        "label": label,
        "framesPerX": frames_per_x,
        "clickable": clickable,
    }
