"""Changing the policy or the method, which may take the other along: not every pair can run."""

from collections.abc import Callable

from gridlab.errors import InputError
from gridlab.plot.scene import Json
from gridlab.ui.controls import Patch, Path, copied_from, setting
from gridlab.worlds import policy_tables, presets
from gridlab.worlds.settings import POLICY_ITERATIONS, Method, Settings
from gridlab.worlds.world import World

type Place = Callable[[str], Path]
"""Where a setting is written: into the world, or into the keys of one of Compare's panels."""

_KEPT_POLICY = ("input", "painted")
"""Where a painted policy waits while another is shown."""


def fitting_method(settings: Settings, *, optimal: bool, place: Place = setting) -> Patch:
    """Return the patch that leaves a method which cannot find the values of the next policy."""
    clashes = ("direct",) if optimal else POLICY_ITERATIONS
    return [(place("method"), "sync")] if settings.method in clashes else []


def policy(world: World, to: object, place: Place = setting) -> Patch:
    """Return the patch that chooses a policy."""
    is_lost = place("policy") == setting("policy") and _is_own(world)
    return [
        *([(_KEPT_POLICY, copied_from(setting("policy")))] if is_lost else []),
        *fitting_method(world.settings, optimal=to == "optimal", place=place),
        (place("policy"), to),
    ]


def painted_policy(world: World, inputs: Json) -> dict[str, Patch]:
    """Return the option that brings back the visitor's own policy, if one fits this world."""
    if _is_own(world):
        return {"Painted": policy(world, copied_from(setting("policy")))}
    if not isinstance(kept := inputs.get(_KEPT_POLICY[1]), str):
        return {}
    try:
        policy_tables.check(kept, world.width, world.height, world.rules.moves)
    except InputError:
        return {}
    return {"Painted": policy(world, copied_from(_KEPT_POLICY))}


def method(settings: Settings, to: Method, place: Place = setting) -> Patch:
    """Return the patch that chooses a method."""
    needs_policy = to == "direct" and settings.policy == "optimal"
    return [(place("method"), to), *([(place("policy"), "unblocked")] if needs_policy else [])]


def _is_own(world: World) -> bool:
    return world.settings.painted and presets.book_name(world) is None
