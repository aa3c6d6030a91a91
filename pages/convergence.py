"""Convergence: how fast the sweeps close in on the values, and why."""

from gridlab.analysis.convergence import sweeping
from gridlab.ui import convergence, desk, settings_panel, visit
from gridlab.ui.toolbar import toolbar

page = visit.current()
view, world = page.view(convergence.ConvergenceView), sweeping(page.world)
topic = convergence.topic(world, view)

desk.lay_out(
    page,
    "convergence",
    bar=[convergence.switch(view), toolbar(page.world)],
    topic=topic,
    settings=[
        settings_panel.policy(page),
        settings_panel.gamma(world.settings),
        settings_panel.epsilon(world.settings),
        convergence.departure(page.world.settings, world.settings),
    ],
    folds=[settings_panel.method(page.world.settings)],
)
