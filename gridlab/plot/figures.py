"""Plotly figures for notebooks and scripts."""

import plotly.graph_objects as go

from gridlab import digits
from gridlab.core.solution import Solution
from gridlab.errors import InputError
from gridlab.plot import charts
from gridlab.plot.heatmap import heatmap
from gridlab.plot.scene import Frame, Scene, limit_of
from gridlab.worlds.grid import Grid
from gridlab.worlds.world import World


def figure(picture: Scene | charts.Chart) -> go.Figure:
    """Return any board or chart of the app as a Plotly figure."""
    chart = heatmap(picture) if isinstance(picture, Scene) else picture
    return go.Figure(chart).update_layout(template="plotly_white")


def values(world: World, solution: Solution) -> go.Figure:
    """Return the value heatmap, with the policy's arrows."""
    return _solved(world, solution, Frame("V", values=solution.values, arrows=solution.policy))


def q(world: World, solution: Solution) -> go.Figure:
    """Return the Q table, as one wedge a move."""
    return _solved(world, solution, Frame("Q", wedges=solution.q))


def rewards(world: World) -> go.Figure:
    """Return each cell's reward as a heatmap."""
    grid = Grid(world)
    decimals = digits.exact_decimals(set(grid.rewards.tolist()))
    return figure(Scene(grid, Frame("Rewards", grid.rewards), limit_of(grid.rewards), decimals))


def residuals(solution: Solution, epsilon: float | None = None, *, log: bool = True) -> go.Figure:
    """Return the residual of each sweep, with ε marked if it is given."""
    return figure(charts.residuals({"Residual": solution.residuals}, epsilon, log=log))


def _solved(world: World, solution: Solution, frame: Frame) -> go.Figure:
    grid = Grid(world)
    if solution.q.shape != (grid.n_states, len(world.rules.moves)):
        raise InputError(
            f"The solution has {len(solution.q)} states and {solution.q.shape[1]} actions, but "
            f"the world has {grid.n_states} and {len(world.rules.moves)}; solve world.to_mdp()."
        )
    decimals = digits.suitable_decimals(solution.values, world.settings.decimals)
    shown = solution.values if frame.wedges is None else frame.wedges
    return figure(Scene(grid, frame, limit_of(shown), decimals))
