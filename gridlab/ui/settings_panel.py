"""The controls for how a world is solved."""

from gridlab.errors import InputError
from gridlab.plot import parts
from gridlab.plot.parts import Part
from gridlab.ui import commands
from gridlab.ui.controls import (
    Patch,
    button,
    choice,
    copied_from,
    entry,
    options,
    setting,
    slider,
    view_key,
)
from gridlab.ui.visit import Visit
from gridlab.worlds import policy_tables, presets
from gridlab.worlds.settings import POLICY_ITERATIONS, Method, Settings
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

_KEPT_POLICY = ("input", "painted")
"""Where a painted policy waits while another is shown."""


def gamma(settings: Settings) -> Part:
    return slider("Discount γ", setting("gamma"), settings.gamma, 0, 1, 0.01)


def epsilon(settings: Settings) -> Part:
    """ε, or the tolerance for the method that stops by that."""
    name, label = "epsilon", "Stop threshold ε"
    if settings.uses("tolerance"):
        name, label = "tolerance", "Largest error"
    value, idle = getattr(settings, name), not settings.uses(name)
    return slider(label, setting(name), value, 1e-10, 10, 0.1, log=True, disabled=idle)


def policy(visit: Visit) -> Part:
    """The switch between policies, the book's named ones, and Improve."""
    world, settings = visit.world, visit.world.settings
    named = presets.named_policies(world)
    words = policy_tables.words(settings.policy) if named and settings.painted else None
    by_book = next(
        (name for name, table in named.items() if policy_tables.words(table) == words), None
    )
    own = settings.painted and not by_book

    def switch(to: object) -> Patch:
        clashes = ("direct",) if to == "optimal" else POLICY_ITERATIONS
        return [
            *([(_KEPT_POLICY, copied_from(setting("policy")))] if own else []),
            *([(setting("method"), "sync")] if settings.method in clashes else []),
            (setting("policy"), to),
        ]

    effects = {name: switch(key) for key, name in POLICIES.items()}
    if own:
        effects["Painted"] = switch(copied_from(setting("policy")))
    elif _fits(visit.input.get(_KEPT_POLICY[1]), world):
        effects["Painted"] = switch(copied_from(_KEPT_POLICY))
    chosen = "Optimal" if settings.optimal else by_book or POLICIES.get(settings.policy, "Painted")
    by_name = {name: switch(table) for name, table in named.items()}
    return parts.group(
        "stack",
        options("Policy", effects, chosen),
        options("Book's", by_name, chosen) if named else None,
    )


def improve(settings: Settings) -> Part:
    command = commands.call(commands.improve_policy)
    rewind = [(view_key("sweep"), None)]
    return button("Improve", patch=rewind, command=command, keys=["M"], disabled=settings.optimal)


def method(settings: Settings) -> list[Part | None]:
    """The method and whatever it uses."""

    def switch(to: Method) -> Patch:
        needs_policy = to == "direct" and settings.policy == "optimal"
        return [
            (setting("method"), to),
            *([(setting("policy"), "unblocked")] if needs_policy else []),
        ]

    def if_used(name: str, part: Part) -> Part | None:
        return part if settings.uses(name) else None

    effects = {name: switch(key) for key, name in METHODS.items()}
    return [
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
    ]


def decimals(settings: Settings) -> Part:
    names = {places: "Auto" if places is None else str(places) for places in (None, *range(7))}
    return choice("Decimals", setting("decimals"), settings.decimals, names, menu=True)


def _fits(table: object, world: World) -> bool:
    if not isinstance(table, str):
        return False
    try:
        policy_tables.check(table, world.width, world.height, world.rules.moves)
    except InputError:
        return False
    return True
