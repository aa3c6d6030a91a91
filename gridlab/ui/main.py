"""What runs for every change: read the browser's message, then run the page on a budget."""

import gc
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import streamlit as st

from gridlab.errors import InputError
from gridlab.plot import parts
from gridlab.ui import boards, limits, routes, solving, toolbar, visit
from gridlab.ui.serve import ROOT
from gridlab.worlds import presets

PAGES = ("Explore", "Compare", "Convergence", "Equations", "Returns", "Check")
PROGRESS_EVERY = 0.3
"""Seconds."""

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">'
    '<path d="M0 0h2v2H0z" fill="#e4e2db"/>'
    '<path d="M0 1h1v1H0z" fill="#d9541e"/><path d="M1 0h1v1H1z" fill="#2b7bc4"/></svg>'
)


def page() -> None:
    """Run the page that the address names."""
    chosen = _navigate()
    with _request():
        visitor = visit.arrive()
        try:
            chosen.run()
        except InputError as error:
            world = visitor.world
            tools, board = toolbar.toolbar(world), boards.unsolved_board(world)
            visitor.show("unsolved", parts.text(str(error), "warning"), tools, board)


def _navigate() -> st.Page:
    """Return the chosen page. Setting pages up reads the disk, so a stroke does not repeat it."""
    kept = st.session_state
    if "pages" not in kept:
        kept.pages = [st.Page(ROOT / "pages" / f"{name.lower()}.py", title=name) for name in PAGES]
    chosen = st.navigation(kept.pages, position="top")
    if kept.get("page") != chosen.title:
        title = f"{chosen.title} · gridlab"
        st.set_page_config(title, _ICON, layout="wide", initial_sidebar_state="collapsed")
        kept.page = chosen.title
    return chosen


@contextmanager
def _request() -> Iterator[None]:
    """Run on a request's budget, with a progress bar if it takes a while."""
    place, shown_at = st.empty(), 0.0

    def report(spent: float, doing: str) -> None:
        nonlocal shown_at
        # Touching the session state is where Streamlit stops a run that a newer one has replaced.
        st.session_state.get("world")
        if spent >= shown_at + PROGRESS_EVERY:
            place.progress(min(spent / limits.SECONDS, 1), doing)
            shown_at = spent

    with limits.request(report, is_page=True):
        yield
    if shown_at:
        place.empty()


@asynccontextmanager
async def warm_up(_: object) -> AsyncIterator[None]:
    """Load everything before the first visitor, so that no click waits for an import."""
    for name, method in (("lava-lake", "direct"), ("lava-lake", "auto"), ("maze", "auto")):
        world = presets.load(name).with_settings(method=method)
        boards.film_board(boards.film_of(solving.solve(world)))
    routes.packed_plotly()
    # What is loaded by now stays for good; the collector need not look at it again.
    gc.freeze()
    # A collection stops every visitor, so young ones are small and frequent. Full ones come about
    # once a minute in a class, since Streamlit leaves a reference cycle behind at every stroke.
    gc.set_threshold(700, 4, 100)
    yield
