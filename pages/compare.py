"""Compare: two or three experiments on one map, side by side."""

import streamlit as st

from gridlab.analysis.comparison import describe_runs
from gridlab.core import budget
from gridlab.plot import comparison as pictures
from gridlab.plot.parts import chart, group, text
from gridlab.ui import panel_analyses, panel_parts, panels, settings_panel, visit, world_panel
from gridlab.ui.controls import toggle, view_key
from gridlab.ui.toolbar import toolbar

page = visit.current()
view, world = page.view(panels.CompareView), page.world
with budget.share(0.6):  # The rest is for the exact solutions below.
    shown = panels.solve(world, page.keys, view.names)
runs = {title: shown[name].outcome for name, title in panels.titles(shown).items()}
solved = {title: run for title, run in runs.items() if run}

page.show(
    "compare",
    toolbar(world),
    panel_parts.side_by_side(shown, view, page),
    group(
        "row playing",
        panel_parts.player(shown),
        group(
            "row backstage",
            toggle("ε, method, slip, rewards", view_key("unfolded"), view.unfolded),
            toggle("Third panel", view_key("third"), view.third),
            toggle("One colour scale", view_key("one_scale"), view.one_scale),
            toggle("Backups", view_key("backups"), view.backups),
        ),
    ),
)

left, right = st.columns(2)
with left:
    residuals = chart(pictures.residuals(runs, log=not view.linear), "Residuals", frames_per_x=1)
    sentence = text(describe_runs(solved), "lead") if solved else None
    page.show("compare-residuals", group("stack race", sentence, residuals))

below_left, below_right = st.columns(2)
with below_right:
    more = group(
        "stack backstage",
        text("Comparisons to try", "muted"),
        panel_analyses.examples(page.keys),
        settings_panel.residual_axis(view.linear),
        settings_panel.decimals(world.settings),
        world_panel.basics(world),
        settings_panel.method(world.settings, "B's method and starting values"),
    )
    page.show("compare-more", more)

# The exact solutions take longest, so they come last.
with below_left:
    page.show("compare-difference", panel_analyses.difference(shown, view))
with right:
    page.show("compare-strip", panel_analyses.strip(shown, page.keys))
