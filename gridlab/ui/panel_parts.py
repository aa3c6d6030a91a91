"""What Compare draws of each panel: its board and its controls."""

from collections.abc import Mapping

from gridlab.plot import parts
from gridlab.plot.film import Style
from gridlab.plot.parts import Part
from gridlab.plot.scene import Json, limit_of
from gridlab.ui import boards, outcome, panels, settings_panel, switches
from gridlab.ui.controls import Patch, button, entry, options
from gridlab.ui.panels import BASE, CompareView, Panel
from gridlab.ui.settings_panel import METHODS, POLICIES
from gridlab.ui.visit import Visit
from gridlab.worlds import kinds, presets

_FOLLOW = f"As {BASE}"


def side_by_side(shown: Mapping[str, Panel], view: CompareView, page: Visit) -> Part:
    """Return the panels in a row."""
    values = [panel.run.solution.values for panel in shown.values() if panel.run]
    style = Style(limit=limit_of(*values) if view.one_scale and values else None)
    return parts.group("panels", *(_panel(panel, view, style, page) for panel in shown.values()))


def player(shown: Mapping[str, Panel]) -> Part:
    """Return one player for all panels; a run that is over waits on its last sweep."""
    lasts = [boards.film_of(panel.run).playback.last for panel in shown.values() if panel.run]
    return parts.player(max(lasts, default=0))


def _panel(panel: Panel, view: CompareView, style: Style, page: Visit) -> Part:
    run, name = panel.run, panel.name
    if run:
        board = boards.film_board(boards.film_of(run, style), view.sweep, name)
    else:
        board = boards.unsolved_board(panel.world, name)
    return parts.group(
        "stack panel",
        parts.group(
            "panel-head",
            parts.text(name, "heading"),
            settings_panel.gamma(panel.world.settings, panel.path),
            parts.group("backstage", _policy(panel, page.input)),
        ),
        board,
        parts.text(panel.problem, "warning") if panel.problem else None,
        outcome.infinite_cells(run) if run else None,
        _settings(panel, page.keys) if view.unfolded else None,
        parts.inspector(name) if view.backups else None,
    )


def _policy(panel: Panel, inputs: Json) -> Part:
    world, is_base = panel.world, panel.name == BASE
    effects = {name: switches.policy(world, key, panel.path) for key, name in POLICIES.items()}
    for name, table in presets.named_policies(world).items():
        effects[name] = switches.policy(world, table if is_base else name, panel.path)
    if is_base:
        effects |= switches.painted_policy(world, inputs)
    return _menu(panel, "policy", effects, settings_panel.policy_label(world))


def _method(panel: Panel) -> Part:
    settings = panel.world.settings
    effects = {name: switches.method(settings, key, panel.path) for key, name in METHODS.items()}
    return _menu(panel, "method", effects, METHODS[settings.method])


def _menu(panel: Panel, key: str, effects: dict[str, Patch], chosen: str) -> Part:
    """A menu in which every panel but B can also follow B."""
    if panel.name != BASE:
        effects = {_FOLLOW: [(panel.path(key), None)]} | effects
        chosen = chosen if key in panel.own else _FOLLOW
    return options(key.capitalize(), effects, chosen, menu=True)


def _settings(panel: Panel, keys: Json) -> Part:
    world, settings = panel.world, panel.world.settings

    def field(label: str, key: str, value: float, *, disabled: bool = False) -> Part:
        follows = panel.name != BASE and key not in panel.own
        hint = "" if panel.name == BASE else f"as {BASE}"
        shown = None if follows else value
        return entry(label, panel.path(key), shown, placeholder=hint, disabled=disabled)

    rewards = [
        field(f"{label} pays", panels.reward_key(letter), world.tiles[letter].reward)
        for letter, label in kinds.labels(world).items()
        if not world.tiles[letter].wall
    ]
    alike = button(f"Make it like {BASE}", patch=panels.arrange(panel.name, keys))
    return parts.group(
        "stack backstage",
        _method(panel),
        parts.group(
            "pairs",
            field(
                "Stop threshold ε",
                "epsilon",
                settings.epsilon,
                disabled=not settings.uses("epsilon"),
            ),
            field("Slip sideways", "slip", world.rules.slip),
            *rewards,
        ),
        parts.text("B is the experiment of every page.", "muted") if panel.name == BASE else alike,
    )
