"""The Check page's table: where it is kept, how it is read, and the verdict on it."""

from gridlab import digits
from gridlab.analysis.check import Report, check
from gridlab.analysis.convergence import by_method
from gridlab.plot import marking
from gridlab.plot.parts import Part, group, link, text
from gridlab.ui import solving
from gridlab.ui.commands import Upload
from gridlab.ui.controls import button, paste, upload
from gridlab.ui.views import View
from gridlab.ui.visit import Visit
from gridlab.worlds import links
from gridlab.worlds.world import World

_TABLE = ("input", "table")
"""Pasted text or an upload, whichever came last."""

_EXAMPLE_SWEEP = 7
_LARGEST_EXAMPLE = 400
"""Cells."""


class CheckView(View):
    checked: marking.Layer = "given"


def report(visit: Visit) -> Report | None:
    """Check the visitor's table, if there is one."""
    match visit.input.get(_TABLE[1]):
        case str(pasted) if pasted.strip():
            return check(visit.world, pasted.encode(errors="replace"))
        case dict(sent):
            file = Upload.parse(sent)
            return check(visit.world, file.data, file.name)
    return None


def table_input(visit: Visit) -> Part:
    pasted = visit.input.get(_TABLE[1])
    hint = "Values or arrows:\nNumPy, a list, CSV,\nMarkdown or LaTeX"
    return group(
        "stack",
        paste("Paste your table", _TABLE, pasted if isinstance(pasted, str) else "", hint),
        group("toolbar", upload("Or open a file", _TABLE), _example(visit.world)),
    )


def verdict(report: Report) -> Part:
    """The verdict, each cause, and a link to the experiment that gives the table."""
    causes = [text(cause.message, "lead") for cause in report.causes]
    query = report.explanation and links.to_query(report.explanation)
    return group(
        "stack",
        text(report.message, "good" if report.match else "warning"),
        group("stack", *causes),
        link("Open the experiment that gives your table", f"./?{query}") if query else None,
    )


def _example(world: World) -> Part | None:
    """A button that pastes this world's table as it stands after a few sweeps."""
    if world.width * world.height > _LARGEST_EXAMPLE:
        return None
    early = solving.solve(by_method(world, "sync").with_settings(sweeps=_EXAMPLE_SWEEP))
    rows = early.experiment.grid.to_table(digits.rounded(early.solution.values, 2))
    table = "\n".join(" ".join(f"{value:6.2f}" for value in row) for row in rows)
    return button("Try an example", patch=[(_TABLE, table)])
