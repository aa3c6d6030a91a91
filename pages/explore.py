"""Explore: paint a world and see it solved."""

from gridlab.analysis import summary
from gridlab.analysis.pseudocode import pseudocode
from gridlab.errors import InputError
from gridlab.plot import charts
from gridlab.plot.film import Film
from gridlab.plot.parts import chart, fold, group, inspector, player, text
from gridlab.plot.parts import pseudocode as listing
from gridlab.ui import boards, commands, settings_panel, solving, visit, world_panel
from gridlab.ui.controls import button, choice, toggle, view_key
from gridlab.ui.toolbar import toolbar
from gridlab.ui.views import ExploreView

page = visit.current()
view, world, settings = page.view(ExploreView), page.world, page.world.settings
step = summary.step_name(settings)

try:
    run = solving.solve(world)
except InputError as error:
    # The drawing defines no MDP, say because it is all wall. It stays on the board, to be mended.
    board, sentence, warning = boards.unsolved_board(world), text(str(error), "warning"), None
    last, per_sweep, residuals = 0, 1, {}
else:
    playback = view.playback(run.experiment, run.solution)
    board = boards.film_board(Film(playback, view.style), view.sweep)
    sentence = text(summary.describe(run.experiment, run.solution), "lead")
    last, per_sweep = playback.last, playback.per_sweep
    residuals = {"Residual": run.solution.residuals}
    warning = None
    if endless := summary.describe_infinite(run.experiment, run.solution):
        cure = button(
            "Make them end the episode", command=commands.call(commands.set_finals, "end")
        )
        is_held = run.solution.infinite[run.experiment.grid.final].any()
        warning = group("advice", text(endless, "warning"), cure if is_held else None)

epsilon = settings.epsilon if settings.uses("epsilon") else None
layers = {"values": "Values", "q": "Q", "rewards": "Rewards"}
in_place = settings.method == "in-place"

stage = group(
    "stage",
    toolbar(world),
    board,
    player(last, step),
    group(
        "row backstage",
        choice("Show", view_key("layer"), view.layer, layers),
        toggle("Greedy moves", view_key("greedy"), view.greedy),
        settings_panel.improve(settings),
        settings_panel.decimals(settings),
        toggle("Pseudocode", view_key("code"), view.code),
        toggle("Cell by cell", view_key("cells"), view.cells) if in_place else None,
    ),
    sentence,
    warning,
)
side = group(
    "side",
    settings_panel.policy(page),
    settings_panel.gamma(settings),
    settings_panel.epsilon(settings),
    chart(
        charts.residuals(residuals, epsilon, log=not view.linear, step=step),
        f"Residual of each {step}",
        frames_per_x=per_sweep,
    ),
    group(
        "backstage",
        choice(
            "Residual axis", view_key("linear"), view.linear, {False: "Logarithmic", True: "Linear"}
        ),
    ),
    listing(pseudocode(settings)) if view.code else None,
    inspector(),
)
more = group(
    "columns backstage",
    fold("World: size, rewards and slip", *world_panel.basics(world)),
    fold("Method and starting values", *settings_panel.method(settings)),
    fold("Rules and moves", *world_panel.rules(world)),
    fold("Tiles", *world_panel.tiles(world)),
)
page.show("explore", group("workbench", stage, side), more)
