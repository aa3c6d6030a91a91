"""The topics of the Equations page. Each has its board, and notes that are computed later."""

from typing import Literal

import numpy as np
from pydantic import PositiveInt

from gridlab.analysis import equations, findings
from gridlab.analysis.equations import MatrixName, Series, System
from gridlab.analysis.summary import counted
from gridlab.plot import equations as pictures
from gridlab.plot import latex, parts
from gridlab.plot.parts import Part, chart, group, text
from gridlab.plot.typeset import titled
from gridlab.ui import outcome, solving
from gridlab.ui.controls import button, choice, slider, toggle, view_key
from gridlab.ui.desk import Notes, Topic
from gridlab.ui.views import View
from gridlab.worlds.moves import MOVES, MoveName
from gridlab.worlds.world import World

type Form = Literal["matrices", "cell", "system", "series"]

FORMS: frozendict[Form, str] = frozendict(
    {"matrices": "Matrices", "cell": "One cell", "system": "System", "series": "Neumann series"}
)
MATRICES: frozendict[MatrixName, str] = frozendict(
    {
        "policy": "Policy Π",
        "transitions": "Transitions T",
        "rewards": "Rewards R",
        "P": "Chain P",
        "r": "Its rewards r",
    }
)

WRITTEN_MATRIX, WRITTEN_SYSTEM = 12, 6
"""The most states for which one matrix, and the whole matrix equation, are written out."""
EQUATIONS_SHOWN, EQUATIONS_COPIED = 11, 1000
TERMS_COPIED = 50_000
WINDOWS = (1000, 100, 40, 12)
"""The numbers of states that a picture can zoom in to."""


class EquationsView(View):
    form: Form = "matrices"
    columns: bool = False
    """Whether the columns of P sum to one, rather than its rows."""
    matrix: MatrixName = "P"
    move: MoveName = "up"
    """The move whose transitions are shown."""
    window: PositiveInt | None = None
    """How many states around the pinned one a picture shows; without it, all."""
    drawn: bool = False
    """Whether even a small matrix is a picture."""
    terms: PositiveInt = 5
    newest: bool = False
    """Whether the board shows the series' newest term rather than its sum."""


def switch(view: EquationsView) -> Part:
    return choice("Topic", view_key("form"), view.form, FORMS)


def convention(view: EquationsView) -> Part:
    names = {False: "Rows (Zhao)", True: "Columns (Bauckhage)"}
    return choice("What sums to one in P", view_key("columns"), view.columns, names)


def solve(world: World) -> System:
    """Return a world's equations with their exact solution, whatever method it asks for."""
    run = solving.exact(world)
    return System(run.experiment, run.solution)


def topic(system: System, view: EquationsView) -> Topic:
    """Return the chosen topic, about the pinned cell or else one near an entry."""
    grid, values = system.experiment.grid, system.solution.values
    state = view.pinned(grid)
    if state is None:
        state = equations.telling_state(grid)
    caption = f"V, γ = {system.gamma:.12g}"
    match view.form:
        case "matrices":
            return _matrices(system, view, state)
        case "cell":
            scene = pictures.table(system, caption, values, values, state)
            notes = _cell(system, state)
        case "system":
            scene, notes = pictures.numbering(system, state), _system(system, view, state)
        case "series":
            series = equations.neumann(system, state, view.terms)
            shown, scale = series.total, values if np.isfinite(values).all() else series.total
            caption = f"Sum of {counted(series.stop, 'term')}"
            if view.newest:
                shown, scale, caption = series.newest, system.process[1], f"Term {series.stop:,}"
            scene = pictures.table(system, caption, shown, scale, state)
            notes = _series(system, series, view, state)
            return Topic([parts.board(scene)], _series_controls(series, view), notes)
    return Topic([parts.board(scene)], [], notes)


def _caveat(system: System) -> Part | None:
    run = solving.Run(system.experiment, system.solution)
    return outcome.inexact(run.solution) or outcome.infinite_cells(run)


def _matrices(system: System, view: EquationsView, state: int) -> Topic:
    moves, name, columns = system.experiment.world.rules.moves, view.matrix, view.columns
    move = moves.index(view.move) if view.move in moves else 0
    is_small = system.size <= WRITTEN_MATRIX
    windows: dict[int | None, str] = {None: "All"}
    windows |= {n: f"{n:,}" for n in WINDOWS if n < system.size}
    window = view.window if view.window in windows else None

    def notes() -> Notes:
        yield choice("Matrix", view_key("matrix"), name, MATRICES)
        yield text(findings.of_matrix(system, name, move, state, columns=columns), "lead")
        yield outcome.inexact(system.solution)
        yield latex.definition(system, name, move, columns=columns)
        if is_small and not view.drawn:
            yield latex.matrix(system, name, move, state, columns=columns)
        else:
            states = equations.around(state, window or system.size, system.size)
            figure = pictures.matrix(system, name, move, state, states, columns=columns)
            yield group("square", chart(figure, MATRICES[name], clickable=True))
        yield latex.matrix_row(system, name, move, state)

    arrows = {move: MOVES[move].arrow for move in moves}
    controls = group(
        "row",
        toggle("Matrix as a picture", view_key("drawn"), view.drawn)
        if is_small
        else choice("Zoom to states", view_key("window"), window, windows),
        choice("Move", view_key("move"), moves[move], arrows) if name == "transitions" else None,
    )
    return Topic([parts.board(pictures.numbering(system, state))], [controls], notes())


def _cell(system: System, state: int) -> Notes:
    optimal = solve(system.experiment.world.with_settings(policy="optimal"))
    yield text(findings.of_cell(system, optimal.solution, state), "lead")
    yield outcome.inexact(optimal.solution) or _caveat(system)
    yield titled("Expected reward", latex.expected_rewards(system, state))
    yield titled("Q from V", latex.q_from_v(system, state))
    yield titled("V from Q", latex.v_from_q(system, state))
    yield titled("Optimality", latex.optimality(system, optimal.solution, state))


def _system(system: System, view: EquationsView, state: int) -> Notes:
    longest = int(np.diff(system.process[0].indptr).max(initial=1))
    count = np.clip(TERMS_COPIED // longest, 1, EQUATIONS_COPIED)
    copied = equations.around(state, int(count), system.size)
    which = "" if len(copied) == system.size else f" s{copied.start + 1} to s{copied.stop}"
    copy = button(f"Copy{which} as LaTeX", action="copy", argument=latex.document(system, copied))
    in_full = system.size <= WRITTEN_SYSTEM
    yield group("advice", text(findings.of_system(system, columns=view.columns), "lead"), copy)
    yield _caveat(system)
    yield latex.equations(system, equations.around(state, EQUATIONS_SHOWN, system.size))
    yield latex.bellman(system, columns=view.columns, in_full=in_full)
    if system.invertible:
        yield latex.closed_form(system, state, columns=view.columns, in_full=in_full)


def _series_controls(series: Series, view: EquationsView) -> list[Part]:
    terms, stop, last = view_key("terms"), series.stop, len(series.terms)
    back, forward = [(terms, max(stop - 1, 1))], [(terms, stop % last + 1)]
    return [
        group(
            "stepper",
            button("One term fewer", patch=back, icon="back", bare=True, keys=["PageUp"]),
            button("One term more", patch=forward, icon="forward", bare=True, keys=["PageDown"]),
            slider("Terms", terms, stop, 1, last, 1),
        ),
        group(
            "backstage",
            choice("Show", view_key("newest"), view.newest, {False: "Sum", True: "Newest term"}),
        ),
    ]


def _series(system: System, series: Series, view: EquationsView, state: int) -> Notes:
    yield text(findings.of_series(system, series, state), "lead")
    yield group(
        "stack thirds",
        chart(pictures.partial_sums(system, series, state), "Terms and their sum in one cell"),
        chart(pictures.series_errors(series), "Distance to the closed form"),
    )
    yield _caveat(system)
    yield latex.series(system, series, state, columns=view.columns)
