"""Tables out: the right numbers in the right cells, names as text, and readable by Check."""

import io
import json

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis.check import check
from gridlab.plot import tables
from gridlab.worlds import presets
from tests.random_worlds import random_world

CORRIDOR = gl.World(
    map=["S.G", "#.#"], tiles={".": {}, "S": {"entry": True}, "G": {"reward": 1, "then": "end"}}
)
SEALED = gl.World(map=["S#.G"]).with_tile("G", then="end").with_settings(gamma=1)


def render(world, format):
    experiment = gl.Experiment(world)
    return tables.render(experiment, experiment.run(), format)


def test_json():
    found = json.loads(render(CORRIDOR, "json"))
    assert found["map"] == ["S.G", "#.#"]
    assert found["values"] == [[0.9, 1, 0], [None, 0.9, None]]
    assert found["q"][0][0] == {"up": 0.81, "right": 0.9, "down": 0.81, "left": 0.81}
    assert found["best"][1] == [None, ["up"], None]
    assert (found["sweeps"], found["residuals"], found["converged"]) == (3, [1, 0.9, 0], True)
    assert 0 <= found["error_bound"] < 1e-12
    assert found["infinite"] == []


def test_cells_without_a_finite_value():
    found = json.loads(render(SEALED, "json"), parse_constant=pytest.fail)
    assert [found[table][0][0] for table in ("values", "q", "best")] == [None] * 3
    assert found["infinite"] == [[0, 0]]
    assert "-∞" in render(SEALED, "table")
    assert r"$-\infty$" in render(SEALED, "latex")


def test_csv_keeps_every_digit():
    experiment = gl.Experiment(gl.load("lava-lake"))
    found = np.genfromtxt(io.StringIO(render(experiment.world, "csv")), delimiter=",")
    np.testing.assert_array_equal(found, experiment.grid.to_table(experiment.run().values))


def test_the_table_rounds_as_the_book_does():
    lines = render(gl.load("sutton-4x4").with_settings(sweeps=2), "table").splitlines()
    assert lines[0].endswith("at γ = 1, after 2 sweeps")
    assert lines[2].split() == ["0.0", "-1.7", "-2.0", "-2.0"]


def test_names_stay_text():
    world = CORRIDOR.replace(name="=A1\n\x1b[2J<b>*x*</b> \\input{a} 5% & $")
    assert "\x1b" not in render(world, "table")
    assert "A1" not in render(world, "csv")
    assert r"\<b\>\*x\*\<\/b\>" in render(world, "markdown")
    assert r"\textbackslash{}input\{a\} 5\% \& \$" in render(world, "latex")
    assert tables.as_spreadsheet_text("\t=1+1") == "'=1+1"


@pytest.mark.parametrize("format", tables.FORMATS)
def test_check_reads_what_is_written(format):
    rng = np.random.default_rng(0)
    worlds = [*map(presets.load, presets.catalogue()), SEALED]
    worlds += [random_world(rng, gamma=gamma) for gamma in [0.9, 0.5, 1] * 15]
    for world in worlds:
        named = world.replace(name=rng.choice(["1 2 3 4", "[1, 2] | 3 & 4; 5", "Room 101", ""]))
        if not gl.Experiment(world).run().infinite.all():
            assert check(named, render(named, format).encode()).match, render(named, format)
