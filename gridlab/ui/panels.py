"""Compare's panels. B is the experiment that all pages share; A and C say how they differ from it.

Each difference is a view key that begins with the panel's letter: `a_gamma`, `c_policy`, or
`a_reward_L` for the tile L. A panel follows B in whatever it has no key for.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from gridlab.analysis import comparison
from gridlab.core import budget
from gridlab.core.solution import Solution
from gridlab.errors import InputError
from gridlab.plot.scene import Json
from gridlab.ui import solving
from gridlab.ui.controls import Patch, Path, rule, setting, view_key
from gridlab.ui.views import View
from gridlab.worlds import presets
from gridlab.worlds.settings import NAMED_POLICIES, Settings
from gridlab.worlds.world import World

BASE = "B"
SAME = "same"
"""As a key's value: follow B, where the default is not to."""
OPENING = frozendict({"a_gamma": 0.5, "c_gamma": 0.99})
"""Beside the lecture's γ 0.9, A opens on its other slide."""

_SETTINGS = ("gamma", "epsilon", "policy", "method")
_REWARD = "reward_"


class CompareView(View):
    third: bool = False
    """Whether there is a panel C."""
    one_scale: bool = False
    unfolded: bool = False
    """Whether the panels show all their settings."""
    backups: bool = False
    pair: Literal["AB", "BC", "AC"] = "AB"
    linear: bool = False

    @property
    def names(self) -> str:
        return "ABC" if self.third else "AB"

    @property
    def compared(self) -> tuple[str, str]:
        """The panels of the difference map."""
        pair = self.pair if self.third else "AB"
        return pair[0], pair[1]


@dataclass(frozen=True)
class Panel:
    name: str
    world: World
    own: Mapping[str, object]
    """The differences from B that are in force, by key without the panel's letter."""
    run: solving.Run | None
    problem: str | None

    @property
    def outcome(self) -> tuple[Settings, Solution] | None:
        return (self.world.settings, self.run.solution) if self.run else None

    def path(self, key: str) -> Path:
        """Return where a control puts this panel's new value for a key."""
        if self.name != BASE:
            return view_key(_prefix(self.name) + key)
        if key.startswith(_REWARD):
            return "world", "tiles", key.removeprefix(_REWARD), "reward"
        return setting(key) if key in _SETTINGS else rule(key)


def solve(world: World, keys: Json, names: str) -> dict[str, Panel]:
    """Return the named panels, each with its run or with the reason why it has none."""
    given = OPENING | {key: value for key, value in keys.items() if value not in (None, "")}
    panels: dict[str, Panel] = {}
    for done, name in enumerate(names):
        with budget.share(1 / (len(names) - done)):
            panels[name] = _panel(name, world, {} if name == BASE else _own(name, given))
    return panels


def titles(panels: Mapping[str, Panel]) -> dict[str, str]:
    """Return each panel's name with what sets it apart."""
    apart = comparison.distinctions([panel.world for panel in panels.values()])
    return {
        name: f"{name} ({words})" if words else name
        for name, words in zip(panels, apart, strict=True)
    }


def reward_key(letter: str) -> str:
    return _REWARD + letter


def arrange(name: str, keys: Json, **differences: object) -> Patch:
    """Return the patch after which a panel differs from B in just these ways."""
    wanted = dict.fromkeys(_own(name, keys)) | {"gamma": SAME} | differences
    return [(view_key(_prefix(name) + key), value) for key, value in wanted.items()]


def _prefix(name: str) -> str:
    return f"{name.lower()}_"


def _own(name: str, keys: Mapping[str, Any]) -> Json:
    prefix = _prefix(name)
    return {k.removeprefix(prefix): value for k, value in keys.items() if k.startswith(prefix)}


def _panel(name: str, world: World, wanted: Json) -> Panel:
    own, problem = {}, None
    for key, value in wanted.items():
        try:
            with suppress(KeyError):  # The key is unknown, or meant for another world.
                world, own[key] = _changed(world, key, value), value
        except InputError as error:
            problem = f"{error}. {name} follows {BASE} in this."
    try:
        return Panel(name, world, own, solving.solve(world), problem)
    except InputError as error:
        return Panel(name, world, own, None, str(error))


def _changed(world: World, key: str, value: object) -> World:
    if value == SAME:
        raise KeyError(key)
    if key == "policy" and value not in NAMED_POLICIES:
        return world.with_settings(policy=presets.named_policies(world)[str(value)])
    if key in _SETTINGS:
        return world.with_settings(**{key: value})
    if key == "slip":
        return world.with_rules(slip=value)
    letter = {reward_key(letter): letter for letter in world.tiles}[key]
    return world.with_tile(letter, reward=value)
