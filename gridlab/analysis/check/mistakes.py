"""The mistakes that Check knows, each as a change to the experiment."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gridlab.analysis import summary
from gridlab.analysis.check.reading import AS_DRAWN
from gridlab.analysis.check.report import Cause, Kind
from gridlab.core.arrays import Values
from gridlab.worlds import presets
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.grid import Grid
from gridlab.worlds.settings import POLICY_ITERATIONS, Order, Settings
from gridlab.worlds.world import World


@dataclass(frozen=True)
class Mistake:
    """A cause, and what it does to a world. A layout and `primed` are beyond what a world holds."""

    kind: Kind
    message: str
    change: Callable[[World], World] = lambda world: world
    layout: str = AS_DRAWN
    primed: bool = False
    """Whether lava and exits start at their reward, whatever the other cells start at."""

    @property
    def cause(self) -> Cause:
        return Cause(self.kind, self.message)


class Mistaken(Experiment):
    """An experiment that also makes the mistakes which no world can express."""

    def __init__(self, world: World, grid: Grid, mistakes: Sequence[Mistake]) -> None:
        super().__init__(world, grid)
        self.mistakes = mistakes
        if any(mistake.kind == "double-count" for mistake in mistakes):
            self.mdp = replace(self.mdp, rewards=self.mdp.rewards + self._second_payment())

    @cached_property
    def start(self) -> Values:
        start = Experiment(self.world, self.grid).start
        if any(mistake.primed for mistake in self.mistakes):
            return np.where(self.grid.final, self.grid.rewards, start)
        return start

    def _second_payment(self) -> Values:
        """Return what R(s, a) gains if an end tile pays both on the way in and on the way out."""
        prizes = self.grid.per_state(lambda tile: tile.reward * (tile.then == "end"))
        if self.world.rules.pay == "enter":
            return prizes[:, None]
        return np.reshape(self.mdp.transitions() @ prizes, self.mdp.rewards.shape)


def changed(world: World, made: Sequence[Mistake]) -> World:
    """Return the world with as much of these mistakes as a world holds."""
    for mistake in made:
        world = mistake.change(world)
    return world


def layout_of(made: Sequence[Mistake]) -> str:
    return next((mistake.layout for mistake in made if mistake.kind == "layout"), AS_DRAWN)


def as_world(world: World, made: Sequence[Mistake]) -> World | None:
    """Return the world that shows these mistakes, or None if none can."""
    world = changed(world, made)
    primed = any(mistake.primed for mistake in made)
    if any(mistake.kind == "double-count" for mistake in made):
        # A larger reward is there from the first sweep, as a primed double count is.
        same_sweeps = primed and world.rules.pay == "enter" and world.settings.init == "zeros"
        is_same = world.settings.gamma > 0 and (world.settings.sweeps is None or same_sweeps)
        return _as_one_payment(world) if is_same else None
    return None if primed else world


def _as_one_payment(world: World) -> World:
    """Return the world whose end tiles give the other cells what a double count gives them."""
    gamma = world.settings.gamma
    factor = 1 + (gamma if world.rules.pay == "enter" else 1 / gamma)
    for letter, tile in world.tiles_in_use().items():
        if tile.then == "end" and abs(reward := tile.reward * factor) <= 1e9:
            world = world.with_tile(letter, reward=float(f"{reward:.15g}"))
    return world


def of_the_model(world: World) -> Iterator[Mistake]:
    """Yield the mistakes that change the fixed point, but for a γ or slip still to be estimated."""
    yield from _policies(world)
    pay = "leave" if world.rules.pay == "enter" else "enter"
    when = {"enter": "the cell it lands on", "leave": "the cell it starts from"}
    yield Mistake(
        "pay",
        f"Each step is paid the reward of {when[pay]}; this world pays {when[world.rules.pay]}.",
        partial(World.with_rules, pay=pay),
    )
    finals = [tile for tile in world.tiles_in_use().values() if tile.final and not tile.wall]
    does = {"hold": "hold the agent and pay for ever", "end": "end the episode"}
    for old, new in (("hold", "end"), ("end", "hold")):
        if any(tile.then == old for tile in finals):
            message = f"Its terminal cells {does[new]}; in this world they {does[old]}."
            yield Mistake("terminals", message, partial(_with_then, old=old, new=new))
    if any(tile.reward for tile in finals):
        twice = (
            "A terminal reward is counted twice: it is paid on the step into the cell, "
            "and again as that cell's value."
        )
        yield Mistake("double-count", twice)
        yield Mistake("double-count", twice, primed=True)
    yield from _slips(world)


def of_the_sweeps(world: World) -> Iterator[Mistake]:
    """Yield the mistakes that show only before the values have converged."""
    settings = world.settings
    in_place = settings.method == "in-place"
    if settings.method not in ("sync", "q-iteration"):
        message = "Its sweeps are synchronous: each reads only the values of the sweep before."
        yield Mistake("method", message, partial(World.with_settings, method="sync"))
    orders: dict[tuple[Order, str], str] = {
        ("states", "rows"): "row by row from the top left",
        ("states", "columns"): "column by column from the bottom left",
        ("reversed", "rows"): "row by row from the bottom right",
        ("reversed", "columns"): "column by column from the top right",
    }
    for order, numbering in sorted(orders, key=lambda key: key[1] != world.rules.numbering):
        if not in_place or (order, numbering) != (settings.order, world.rules.numbering):
            message = (
                f"Its sweeps are in place, {orders[order, numbering]}: each cell already sees "
                "the new values of those before it."
            )
            yield Mistake("method", message, partial(_in_place, order=order, numbering=numbering))
    starts = {"zeros": "zeros", "rewards": "each cell's reward", "random": "random values"}
    for init, start in starts.items():
        if init != settings.init:
            message = f"It started from {start}, not from {starts[settings.init]}."
            yield Mistake("init", message, partial(World.with_settings, init=init))
    message = "It started with the terminal cells at their rewards, and the others at zero."
    yield Mistake("init", message, partial(World.with_settings, init="zeros"), primed=True)


def of_the_layout(fitting: Iterable[str]) -> Iterator[Mistake]:
    """Yield a mistake for each way in which the table fits the map when turned."""
    for layout in fitting:
        if layout != AS_DRAWN:
            yield Mistake("layout", f"The table is {layout}.", layout=layout)


def at_sweep(world: World, swept: Settings, sweep: int, change: float) -> Mistake:
    """Return the mistake of stopping at this sweep, whose largest change was `change`."""
    step, asked = summary.step_name(swept), world.settings
    if asked.sweeps is not None:
        message = f"This is {step} {sweep:,}, not {step} {asked.sweeps:,}."
    elif not sweep:
        message = f"These are the starting values; no {step} has been done yet."
    elif change <= asked.epsilon:
        message = (
            f"This is {step} {sweep:,}; it has converged to ε = {asked.epsilon:g}, "
            "but not to all the digits that it prints."
        )
    else:
        message = f"This is {step} {sweep:,}; it has not converged yet."
    return Mistake("sweeps", message, partial(World.with_settings, sweeps=sweep))


def with_number(world: World, kind: Kind, value: float) -> Mistake:
    """Return the mistake of using this γ or this slip."""
    if kind == "gamma":
        # An estimate's last digits only make up for a run that was stopped.
        own, short = world.settings.gamma, round(value, 4)
        used = f"= {value:.12g}" if short in (value, round(own, 4)) else f"≈ {short:g}"
        message = f"It uses γ {used}, not {own:.12g}."
        return Mistake(kind, message, partial(World.with_settings, gamma=value))
    message = f"Its moves slip sideways with chance {value:.6g}, not {world.rules.slip:.6g}."
    return Mistake(kind, message, partial(_with_slip, slip=value))


def _policies(world: World) -> Iterator[Mistake]:
    settings = world.settings
    names = {
        "optimal": "the optimal policy",
        "uniform": "a random walk over all moves",
        "unblocked": "a random walk over the moves that do not bump",
    } | {table: f"the policy “{name}”" for name, table in presets.named_policies(world).items()}
    own = "optimal" if settings.optimal else settings.policy
    method = "sync" if settings.method in POLICY_ITERATIONS else settings.method
    for policy, name in names.items():
        if policy != own:
            message = f"These are the values of {name}, not of {names.get(own, 'the given one')}."
            explore = 0 if settings.optimal else settings.explore
            change = partial(World.with_settings, policy=policy, method=method, explore=explore)
            yield Mistake("policy", message, change)
    if settings.explore and not settings.optimal:
        message = f"Its policy does not explore; this one does, with {settings.explore:g}."
        yield Mistake("policy", message, partial(World.with_settings, explore=0))


def _slips(world: World) -> Iterator[Mistake]:
    """Yield the other ways in which books share out the chance of a slip."""
    chance = world.rules.slip + world.rules.slip_back
    spreads = {
        "Its moves never slip": (0.0, 0.0),
        "Its slips go to any of the three other directions": (chance * 2 / 3, chance / 3),
        "Its slips go to any of the four directions, the intended one too": (
            chance / 2,
            chance / 4,
        ),
        "Its slips go only sideways": (chance, 0.0),
        "Its slips go only backwards": (0.0, chance),
    }
    here = f"{world.rules.slip:.6g} sideways and {world.rules.slip_back:.6g} backwards"
    for how, (slip, back) in spreads.items():
        if (slip, back) != (world.rules.slip, world.rules.slip_back):
            change = partial(World.with_rules, slip=slip, slip_back=back)
            yield Mistake("slip", f"{how}; this world's chances are {here}.", change)


def _with_slip(world: World, slip: float) -> World:
    return world.with_rules(slip=slip, slip_back=min(world.rules.slip_back, 1 - slip))


def _with_then(world: World, old: str, new: str) -> World:
    for letter, tile in world.tiles_in_use().items():
        if tile.then == old:
            world = world.with_tile(letter, then=new)
    return world


def _in_place(world: World, order: Order, numbering: str) -> World:
    return world.with_rules(numbering=numbering).with_settings(method="in-place", order=order)
