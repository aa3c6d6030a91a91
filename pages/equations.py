"""Equations: this world's own numbers in the lectures' formulas."""

from gridlab.plot.parts import group
from gridlab.ui import desk, equations, settings_panel, visit
from gridlab.ui.toolbar import toolbar

page = visit.current()
view, world = page.view(equations.EquationsView), page.world
topic = equations.topic(equations.solve(world), view)

desk.lay_out(
    page,
    "equations",
    bar=[equations.switch(view), toolbar(world, pin_reruns=True)],
    topic=topic,
    settings=[
        settings_panel.policy(page),
        settings_panel.gamma(world.settings),
        group("backstage", equations.convention(view)),
    ],
)
