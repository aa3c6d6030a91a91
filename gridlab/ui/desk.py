"""The layout that Convergence and Equations share: a board beside the notes on one topic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import streamlit as st

from gridlab.plot.parts import Part, group
from gridlab.ui import world_panel
from gridlab.ui.visit import Visit

type Notes = Iterable[Part | str | None]
"""Parts, and formulas in LaTeX between them."""


@dataclass(frozen=True)
class Topic:
    boards: Sequence[Part]
    controls: Sequence[Part | None]
    notes: Notes
    """A generator, so that its work starts only when the boards are on their way."""


def lay_out(
    page: Visit,
    key: str,
    *,
    bar: Sequence[Part],
    topic: Topic,
    settings: Sequence[Part | None],
    folds: Sequence[Part] = (),
) -> None:
    """Draw the boards and controls, and only then ask for the notes, which may take a while."""
    world = page.world
    folded = [*folds, world_panel.basics(world), world_panel.rules(world), world_panel.tiles(world)]
    with st.container(key="desk"):
        page.show(
            key,
            group("desk-bar", *bar),
            group("desk-boards", *topic.boards),
            group("desk-controls stack", group("stack", *topic.controls), *settings),
            group("desk-folds backstage", *folded),
        )
        with st.container(key="desk-notes"):
            _write(page, key, topic.notes)


def _write(page: Visit, key: str, notes: Notes) -> None:
    """Draw formulas by Streamlit, and the parts between two of them as one component."""
    waiting: list[Part | None] = []
    for place, note in enumerate([*notes, ""]):
        if not isinstance(note, str):
            waiting.append(note)
            continue
        if waiting:
            page.show(f"{key}-notes-{place - len(waiting)}", *waiting)
            waiting = []
        if note:
            st.latex(note)
