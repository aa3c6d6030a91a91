"""A short Python script that reproduces the screen."""

from pprint import pformat

from gridlab.errors import InputError
from gridlab.worlds import presets
from gridlab.worlds.world import World

_FIGURES = frozendict(
    values="gl.plot.values(world, solution)",
    q="gl.plot.q(world, solution)",
    rewards="gl.plot.rewards(world)",
)


def script(world: World, layer: str = "values", sweep: int | None = None) -> str:
    """Return a script that solves `world`, or up to `sweep`, and shows the chart and one layer."""
    if layer not in _FIGURES:
        raise InputError(f"There is no layer {layer!r:.40}; use one of {', '.join(_FIGURES)}.")
    lines = ["import gridlab as gl", "", f"world = {_expression(world)}"]
    if layer != "rewards":
        run = f"gl.run(experiment.backup, experiment.estimates(), sweeps={sweep})"
        lines.append("experiment = gl.Experiment(world)")
        lines.append(f"solution = {'experiment.run()' if sweep is None else run}")
    lines.append("")
    if layer != "rewards" and world.settings.uses("epsilon"):
        lines.append(f"gl.plot.residuals(solution, epsilon={world.settings.epsilon!r}).show()")
    return "\n".join([*lines, f"{_FIGURES[layer]}.show()", ""])


def _expression(world: World) -> str:
    """Return Python for a world. Every text goes in as a literal, so none can become code."""
    for name in presets.catalogue():
        preset = presets.load(name)
        if preset.model_copy(update={"settings": world.settings}) == world:
            changed = [pair for pair in world.settings if pair not in preset.settings]
            arguments = ", ".join(f"{key}={value!r}" for key, value in changed)
            loaded = f"gl.load({name!r})"
            return f"{loaded}.with_settings({arguments})" if changed else loaded
    lines = ["gl.World("]
    for key, value in world.in_brief().items():
        if key == "map":
            lines += ["    map=[", *(f"        {row!r}," for row in value), "    ],"]
        elif value:
            literal = pformat(value, indent=4, width=88, sort_dicts=False, expand=True)
            lines.append(f"    {key}={literal},".replace("\n", "\n    "))
    return "\n".join([*lines, ")"])
