"""The script builds the same world, whatever its texts say, and draws it."""

import plotly.graph_objects as go
import pytest
from hypothesis import given, settings

import gridlab as gl
from gridlab.plot.script import script
from tests.worlds.any_world import any_world


@settings(max_examples=40, deadline=None, derandomize=True)
@given(any_world())
def test_the_script_builds_the_same_world(world):
    names = {}
    exec(script(world, "rewards").removesuffix("gl.plot.rewards(world).show()\n"), names)
    assert names["world"] == world


@pytest.mark.parametrize(("layer", "figures"), [("values", 2), ("q", 2), ("rewards", 1)])
def test_the_script_runs(layer, figures, monkeypatch):
    shown, names = [], {}
    monkeypatch.setattr(go.Figure, "show", lambda figure: shown.append(figure))
    world = gl.load("lava-lake").with_settings(gamma=0.5)
    text = script(world, layer)
    exec(text, names)
    assert "gl.load('lava-lake').with_settings(gamma=0.5)" in text
    assert (names["world"], len(shown)) == (world, figures)
