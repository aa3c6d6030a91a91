"""What Compare finds by exact solutions, and the comparisons that it has ready."""

import json
import math
import threading
from collections.abc import Mapping
from functools import cache
from hashlib import sha256

from cachetools import LRUCache

from gridlab.analysis import comparison, discounts
from gridlab.analysis.discounts import Change, Search
from gridlab.plot import comparison as pictures
from gridlab.plot import parts
from gridlab.plot.parts import Part
from gridlab.plot.scene import Json
from gridlab.ui import commands, panels, switches
from gridlab.ui.controls import Patch, button, choice, options, setting, view_key
from gridlab.ui.menu import FRESH_VIEW
from gridlab.ui.panels import BASE, CompareView, Panel
from gridlab.worlds import links, presets
from gridlab.worlds.grid import Grid
from gridlab.worlds.world import World

MOST_SOLVES, FEWEST_SOLVES = 240, 24
WORK = 30_000_000
"""The strip solves a model so often that its transitions add up to this, within those limits."""

_PAIRS = frozendict({"AB": "B − A", "BC": "C − B", "AC": "C − A"})

_searches: LRUCache[bytes, Search] = LRUCache(64)
_lock = threading.Lock()


def difference(shown: Mapping[str, Panel], view: CompareView) -> Part | None:
    """Return the difference map and what it shows."""
    first, second = view.compared
    before, after = shown[first].run, shown[second].run
    if not (before and after):
        return None
    found = comparison.difference(before.experiment, after.experiment)
    sentence = comparison.describe_difference(found, first, second)
    if not found.exact:
        return parts.text(sentence, "warning")
    key = "Flagged cells show the move before, and in yellow the move after."
    return parts.group(
        "stack difference",
        parts.board(pictures.difference_scene(found, first, second), "difference"),
        parts.text(sentence, "lead"),
        parts.text(key, "muted") if found.changed.any() else None,
        choice("Difference", view_key("pair"), view.pair, _PAIRS) if view.third else None,
    )


def strip(shown: Mapping[str, Panel], keys: Json) -> Part | None:
    """Return the strip along γ for B's world, on which a click goes to a discount or a change."""
    if (run := shown[BASE].run) is None:
        return None
    grid = run.experiment.grid
    search = _search(grid)

    def go_to(place: float | Change) -> Patch:
        if not isinstance(place, Change):
            return [(setting("gamma"), place)]
        below, above = _either_side(place, search)
        settings = [(setting("gamma"), above), *switches.policy(grid.world, "optimal")]
        view = [(view_key("pair"), None), (view_key("sweep"), None)]
        return [*panels.arrange("A", keys, gamma=below), *settings, *view]

    marks = {name: panel.world.settings.gamma for name, panel in shown.items()}
    figure = pictures.strip(search, grid, marks, lambda place: json.dumps(go_to(place)))
    stops = {f"γ = {change}": go_to(change) for change in search.changes}
    if stops:
        offer = options(
            "Put A and B either side of", {"a change": [], **stops}, "a change", menu=True
        )
    else:
        offer = _near_and_far("Open a world with a near and a far exit", keys)
    one_model = len({_model(panel.world) for panel in shown.values()}) == 1
    whose = "" if one_model else f" This is with {BASE}'s slip and rewards."
    return parts.group(
        "stack strip",
        parts.chart(figure, "Where along γ the optimal policy changes", clickable=True),
        parts.text(discounts.describe(search, grid) + whose, "lead"),
        parts.group("row backstage", offer),
    )


def examples(keys: Json) -> Part:
    """Return the buttons that each set up a whole comparison."""
    around, through, half = presets.catalogue()["zhao-2x2"].policies
    three = [
        *panels.arrange("A", keys, policy=around),
        *panels.arrange("C", keys, policy=half),
        (view_key("third"), True),
    ]
    return parts.group(
        "tight",
        _example("The lecture: γ 0.5 and 0.9", _link("lava-lake"), _opening(keys)),
        _near_and_far("A near and a far exit", keys),
        _example("Three policies of zhao-2x2", _link("zhao-2x2", through), three),
    )


def _near_and_far(label: str, keys: Json) -> Part:
    return _example(label, _link("near-and-far"), _opening(keys))


def _opening(keys: Json) -> Patch:
    return [*panels.arrange("A", keys, gamma=None), (view_key("third"), None)]


def _example(label: str, link: str, patch: Patch) -> Part:
    command = commands.call(commands.open_text, None, link)
    return button(label, patch=[*FRESH_VIEW, *patch], command=command)


@cache
def _link(preset: str, policy: str | None = None) -> str:
    world = presets.load(preset)
    if policy:
        world = world.with_settings(policy=presets.named_policies(world)[policy])
    return links.to_query(world)


def _model(world: World) -> bytes:
    """Return a digest of what defines a world's MDP."""
    return sha256(world.model_dump_json(include={"map", "rules", "tiles"}).encode()).digest()


def _search(grid: Grid) -> Search:
    """Search a model once: dragging γ or ε leaves it as it is."""
    key = _model(grid.world)
    with _lock:
        known = _searches.get(key)
    if known:
        return known
    solves = min(max(WORK // len(grid.mdp.successors), FEWEST_SOLVES), MOST_SOLVES)
    search = discounts.policy_changes(grid, solves)
    if search.in_time:
        with _lock:
            _searches[key] = search
    return search


def _either_side(change: Change, search: Search) -> tuple[float, float]:
    """Return the roundest discounts just below and above a change, short of its neighbours."""
    floor = max((other.high for other in search.changes if other.low < change.low), default=0)
    ceiling = min((other.low for other in search.changes if other.low > change.low), default=1)
    for scale in (10**places for places in range(2, 7)):
        # A change at a round discount is a tie there, so the lower side stays clear of it.
        below = (math.ceil((change.low - discounts.PRECISION) * scale) - 1) / scale
        above = (math.floor(change.high * scale) + 1) / scale
        if floor <= below and above < ceiling:
            return below, above
    return change.low, change.high
