"""Returns: walk one episode, then see the mean of thousands close in on V."""

import streamlit as st

from gridlab.analysis import narration
from gridlab.plot import returns as pictures
from gridlab.plot.parts import board, chart, fold, group, player, table, text
from gridlab.ui import outcome, settings_panel, solving, visit, walking, world_panel
from gridlab.ui.controls import choice, view_key
from gridlab.ui.toolbar import toolbar

page = visit.current()
view, world = page.view(walking.ReturnsView), page.world
run = solving.exact(world)
walker = view.walker(run)
episode = view.walk(walker)

walk = group(
    "stack walk",
    walking.board(walker, episode),
    group(
        "row playing",
        player(pictures.last_frame(episode), "step"),
        walking.buttons(view, episode),
    ),
    text(narration.describe_episode(walker, episode, steered=bool(view.steer)), "lead"),
    outcome.inexact(run.solution) or outcome.infinite_cells(run),
    chart(pictures.running_return(walker, episode), "Return of this episode", frames_per_x=1),
    group("backstage", text(walking.HINT, "muted")),
    fold(
        "This episode, step by step",
        table(narration.LEDGER_HEAD, narration.ledger(walker, episode), "Steps"),
    ),
)
settings = group(
    "stack walk-settings", settings_panel.policy(page), settings_panel.gamma(world.settings)
)
layout = st.container(key="walks")
with layout:
    page.show("returns", toolbar(world, *walking.TOOLS), walk, settings)

sample = walker.sample(view.episodes)

cut = narration.describe_cut(sample)
many = group(
    "stack sample",
    chart(pictures.histogram(sample), "Histogram of the returns"),
    chart(pictures.running_mean(sample), "Mean return with its 95% confidence band"),
    text(narration.describe_sample(sample), "lead"),
    text(" ".join(filter(None, [narration.describe_fates(sample), cut]))),
    group("stack backstage", *walking.sampling(view, walker)),
    world_panel.basics(world),
)
counting = {False: "Visits", True: "Discounted time"}
time = group(
    "stack time-spent",
    board(pictures.time_scene(sample, discounted=view.discounted), "time"),
    text(narration.describe_time(sample, discounted=view.discounted), "lead"),
    group("row backstage", choice("Count", view_key("discounted"), view.discounted, counting)),
)
with layout:
    page.show("returns-sample", many, time)
