"""The controls for how a world is solved."""

from functools import lru_cache

from gridlab.analysis.comparison import policy_name
from gridlab.plot import parts, wire
from gridlab.plot.parts import Part
from gridlab.ui import commands, switches
from gridlab.ui.controls import (
    button,
    choice,
    entry,
    options,
    setting,
    slider,
    view_key,
)
from gridlab.ui.visit import Visit
from gridlab.worlds import presets
from gridlab.worlds.settings import Method, Settings
from gridlab.worlds.world import World

POLICIES = frozendict({"unblocked": "Random walk", "uniform": "Uniform", "optimal": "Optimal"})
METHODS: frozendict[Method, str] = frozendict(
    {
        "sync": "Synchronous sweeps",
        "in-place": "In-place sweeps",
        "direct": "Closed form",
        "q-iteration": "Q-iteration",
        "policy-iteration": "Policy iteration",
        "modified-policy-iteration": "Modified policy iteration",
        "auto": "Fastest (auto)",
    }
)
STARTS = frozendict({"zeros": "Zeros", "rewards": "Rewards", "random": "Random"})
ORDERS = frozendict(
    {
        "states": "By state",
        "reversed": "Reversed",
        "from-exits": "From the exits",
        "random": "Random",
    }
)


def gamma(settings: Settings, place: switches.Place = setting) -> Part:
    return slider("Discount γ", place("gamma"), settings.gamma, 0, 1, 0.01)


def epsilon(settings: Settings) -> Part:
    """ε, or the tolerance for the method that stops by that."""
    name, label = "epsilon", "Stop threshold ε"
    if settings.uses("tolerance"):
        name, label = "tolerance", "Largest error"
    value, idle = getattr(settings, name), not settings.uses(name)
    return slider(label, setting(name), value, 1e-10, 10, 0.1, log=True, disabled=idle)


def policy(visit: Visit) -> Part:
    """The switch between policies, and between the book's named ones."""
    world = visit.world
    effects = {name: switches.policy(world, key) for key, name in POLICIES.items()}
    effects |= switches.painted_policy(world, visit.input)
    named = presets.named_policies(world)
    by_name = {name: switches.policy(world, table) for name, table in named.items()}
    return parts.group(
        "stack",
        options("Policy", effects, policy_label(world)),
        options("Book's", by_name, policy_label(world)) if named else None,
    )


def policy_label(world: World) -> str:
    name = policy_name(world)
    return (POLICIES | {"painted": "Painted"}).get(name, name)


def improve(settings: Settings) -> Part:
    command = commands.call(commands.improve_policy)
    rewind = [(view_key("sweep"), None)]
    return button("Improve", patch=rewind, command=command, keys=["M"], disabled=settings.optimal)


@lru_cache(16)
def method(settings: Settings, label: str = "Method and starting values") -> Part:
    """The fold with the method and whatever it uses."""

    def if_used(name: str, part: Part) -> Part | None:
        return part if settings.uses(name) else None

    effects = {name: switches.method(settings, key) for key, name in METHODS.items()}
    fold = parts.fold(
        label,
        options("Method", effects, METHODS[settings.method], menu=True),
        if_used(
            "order", choice("Sweep order", setting("order"), settings.order, ORDERS, menu=True)
        ),
        if_used("init", choice("Starting values", setting("init"), settings.init, STARTS)),
        if_used(
            "sweeps",
            entry("Stop after sweep", setting("sweeps"), settings.sweeps, placeholder="by ε"),
        ),
        if_used("explore", slider("Exploration", setting("explore"), settings.explore, 0, 1, 0.01)),
        entry("Random seed", setting("seed"), settings.seed),
    )
    return wire.prepacked(fold)


def decimals(settings: Settings) -> Part:
    names = {places: "Auto" if places is None else str(places) for places in (None, *range(7))}
    return choice("Decimals", setting("decimals"), settings.decimals, names, menu=True)


def residual_axis(linear: bool) -> Part:
    names = {False: "Logarithmic", True: "Linear"}
    return choice("Residual axis", view_key("linear"), linear, names)
