"""Check: why does my table not match the book's?"""

from gridlab.errors import InputError
from gridlab.plot import marking
from gridlab.plot.parts import board, group, text
from gridlab.ui import boards, checking, outcome, settings_panel, solving, visit, world_panel
from gridlab.ui.controls import choice, view_key
from gridlab.ui.toolbar import toolbar

page = visit.current()
view, world, settings = page.view(checking.CheckView), page.world, page.world.settings
run = solving.exact(world)

picture = boards.film_board(boards.film_of(run))
layers = None
verdict = outcome.inexact(run.solution) or text(
    "These are the right values. Paste your table to see where, and why, it differs.", "lead"
)
try:
    if report := checking.report(page):
        picture = board(marking.scene(run.experiment.grid, report, view.checked))
        layers = choice("Show", view_key("checked"), view.checked, marking.layers(report))
        verdict = checking.verdict(report)
except InputError as error:
    verdict = text(str(error), "warning")

stage = group("stage", toolbar(world), picture, group("row backstage", layers))
side = group(
    "side",
    checking.table_input(page),
    verdict,
    text("It is checked against", "heading"),
    settings_panel.policy(page),
    settings_panel.gamma(settings),
    settings_panel.epsilon(settings),
    group(
        "folds",
        world_panel.basics(world),
        settings_panel.method(settings),
        world_panel.rules(world),
    ),
)
page.show("check", group("workbench", stage, side))
