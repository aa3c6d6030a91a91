"""A matrix as a picture: its entries, its orientation, its size and its links to the board."""

import json

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis.equations import System, around
from gridlab.plot import equations as pictures
from gridlab.plot import wire


@pytest.fixture(scope="module")
def lecture():
    return System.of(gl.Experiment(gl.load("lava-lake")))


@pytest.mark.parametrize(("columns", "axis"), [(False, 1), (True, 0)])
@pytest.mark.parametrize("name", ["policy", "transitions", "P"])
def test_the_lines_that_are_said_to_sum_to_one_do(lecture, name, columns, axis):
    heatmap, *_ = pictures.matrix(lecture, name, columns=columns)["data"]
    assert np.nansum(heatmap["z"], axis) == pytest.approx(np.ones(108))


def test_a_zoomed_picture_shows_the_states_around_one_and_pins_their_cells(lecture):
    heatmap, handles, _ = pictures.matrix(lecture, "P", states=around(107, 12, 108))["data"]
    assert np.nan_to_num(heatmap["z"]) == pytest.approx(lecture.process[0].toarray()[96:, 96:])
    assert handles["y"][-1] == 108
    assert json.loads(handles["customdata"][-1]) == [[["view", "pin"], "16,5"]]


def test_the_largest_world_makes_a_small_picture():
    settings = {"policy": "uniform", "gamma": 0.5}
    world = gl.World.parse({"map": ["." * 200] * 200, "settings": settings})
    picture = pictures.matrix(System.of(gl.Experiment(world)), "P")
    assert not np.isnan(picture["data"][0]["z"].diagonal()).any()
    assert len(wire.pack(picture)) < 200_000
