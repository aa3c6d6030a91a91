"""One self-contained HTML page with the board, the chart and playback, for use without a server."""

import json
import re
from base64 import b64encode
from html import escape
from string import Template

from gridlab.analysis import summary
from gridlab.analysis.playback import Playback
from gridlab.core.solution import Solution
from gridlab.errors import InputError
from gridlab.plot import charts, parts, wire
from gridlab.plot.assets import WEB, plotly_script
from gridlab.plot.film import Film, Style
from gridlab.worlds.experiment import Experiment

FRAME_BYTES = 12_000_000
"""A longer run keeps as many of its first sweeps as fit into this, and its last."""


def page(experiment: Experiment, solution: Solution, style: Style | None = None) -> str:
    """Return the page of a run."""
    film = Film(Playback(experiment, solution), style or Style())
    if film.frames_in(FRAME_BYTES) < 2:
        raise InputError("This world is too large for an HTML page; write it as CSV instead.")
    world, settings, scene = experiment.world, experiment.settings, film.scene()
    kept = min(film.playback.last, film.frames_in(FRAME_BYTES) - 1)
    frames = [*film.frames(0, kept), scene.describe_frame(scene.frame)]
    step = summary.step_name(settings)
    sentences = [
        summary.describe(experiment, solution),
        summary.describe_infinite(experiment, solution),
    ]
    if kept < film.playback.last:
        sentences.append(
            f"Playback skips from {step} {kept - 1:,} to the last, to keep this file small."
        )
    epsilon = settings.epsilon if settings.uses("epsilon") else None
    residuals = charts.residuals({"Residual": solution.residuals}, epsilon, step=step)
    content = parts.group(
        "workbench",
        parts.group(
            "stage",
            parts.board(scene, frames=frames, paintable=False),
            parts.player(kept, step),
            parts.text(" ".join(filter(None, sentences)), "lead"),
        ),
        parts.group("side", parts.chart(residuals, f"Residual of each {step}", frames_per_x=1)),
    )
    return Template((WEB / "offline.html").read_text(encoding="utf-8")).substitute(
        name=escape(world.name or "Grid world"),
        source=escape(world.source),
        styles="\n".join(path.read_text(encoding="utf-8") for path in sorted(WEB.glob("*.css"))),
        plotly=_data_url(plotly_script().read_text(encoding="utf-8")),
        modules=json.dumps({"imports": _modules()}),
        content=b64encode(wire.pack(content)).decode(),
    )


def _modules() -> dict[str, str]:
    """Return an import map of the modules. A data URL has no folder, so each gets a name."""
    return {
        f"gridlab/{path.name}": _data_url(
            re.sub(r'from "\./', 'from "gridlab/', path.read_text(encoding="utf-8"))
        )
        for path in sorted(WEB.glob("*.js"))
    }


def _data_url(script: str) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(script.encode()).decode()}"
