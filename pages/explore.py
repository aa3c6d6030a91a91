"""Explore: paint a world and see it solved."""

from gridlab.analysis.pseudocode import pseudocode
from gridlab.analysis.summary import step_name
from gridlab.errors import InputError
from gridlab.plot import charts
from gridlab.plot.parts import chart, group, inspector, listing, player, text
from gridlab.ui import boards, outcome, settings_panel, solving, visit, world_panel
from gridlab.ui.controls import choice, toggle, view_key
from gridlab.ui.toolbar import toolbar
from gridlab.ui.views import ExploreView

LAYERS = {"values": "Values", "q": "Q", "rewards": "Rewards"}

page = visit.current()
view, world, settings = page.view(ExploreView), page.world, page.world.settings
step = step_name(settings)

try:
    run = solving.solve(world)
except InputError as error:
    # The drawing defines no MDP, say because it is all wall. It stays on the board, to be mended.
    board, last, per_sweep, residuals = boards.unsolved_board(world), 0, 1, {}
    remarks = group("stack", text(str(error), "warning"))
else:
    film = boards.film_of(run, view.style, by_cell=view.cells)
    board = boards.film_board(film, view.sweep, link=page.link, hover=page.hover)
    last, per_sweep = film.playback.last, film.playback.per_sweep
    residuals = {"Residual": run.solution.residuals}
    remarks = group("stack", outcome.sentence(run, film.result), outcome.infinite_cells(run))

epsilon = settings.epsilon if settings.uses("epsilon") else None
curve = charts.residuals(residuals, epsilon, log=not view.linear, step=step)
by_cell = toggle("Cell by cell", view_key("cells"), view.cells)

stage = group(
    "stage",
    toolbar(world),
    board,
    player(last, step),
    group(
        "row backstage",
        choice("Show", view_key("layer"), view.layer, LAYERS),
        toggle("Greedy moves", view_key("greedy"), view.greedy),
        settings_panel.improve(settings),
        settings_panel.decimals(settings),
        toggle("Pseudocode", view_key("code"), view.code),
        by_cell if settings.method == "in-place" else None,
    ),
    remarks,
)
side = group(
    "side",
    settings_panel.policy(page),
    settings_panel.gamma(settings),
    settings_panel.epsilon(settings),
    chart(curve, f"Residual of each {step}", frames_per_x=per_sweep),
    group("backstage", settings_panel.residual_axis(view.linear)),
    listing(pseudocode(settings)) if view.code else None,
    inspector(),
    group(
        "folds",
        world_panel.basics(world),
        settings_panel.method(settings),
        world_panel.rules(world),
        world_panel.tiles(world),
    ),
)
page.show("explore", group("workbench", stage, side))
