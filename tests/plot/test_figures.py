"""Boards as scenes, Plotly figures and thumbnails: the same cells, the same way up."""

from xml.etree import ElementTree

import numpy as np
import pytest

import gridlab as gl
from gridlab.plot import palette
from gridlab.plot.scene import Frame, Scene
from gridlab.worlds import presets
from gridlab.worlds.grid import Grid


def solved(world):
    return world, gl.solve(world.to_mdp(), gamma=0.9, tolerance=1e-9)


@pytest.mark.parametrize("numbering", ["rows", "columns"])
def test_a_map_that_is_not_square_has_the_same_cells_everywhere(numbering):
    world, solution = solved(gl.World(map=("G.#", "..L")).with_rules(numbering=numbering))
    figure = gl.plot.values(world, solution)
    as_drawn = np.array([[100, 100, np.nan], [100, 89.9, -100]])
    np.testing.assert_allclose(figure.data[0].z[::-1], as_drawn)
    [numbers] = figure.select_traces({"name": "numbers"})
    at = zip(numbers.x, np.round(numbers.y), numbers.text, strict=True)
    assert all(float(text) == as_drawn[-1 - int(y), x] for x, y, text in at)

    sent = Scene(Grid(world), Frame(values=solution.values), decimals=1).describe()
    on_canvas = np.append(sent["frame"]["numbers"], np.nan)[sent["states"]]
    np.testing.assert_allclose(on_canvas, as_drawn.ravel())


def test_arrows_around_an_exit_point_inward():
    figure = gl.plot.values(*solved(gl.World(map=("#.#", ".G.", "#.#"))))
    found = set()
    for arrows in figure.select_traces({"name": "arrows"}):
        for tail, tip, _ in np.column_stack([arrows.x, arrows.y]).reshape(-1, 3, 2):
            found.add((*tail.round(), *np.sign(tip - tail)))
    assert found == {(1, 2, 0, -1), (1, 0, 0, 1), (0, 1, 1, 0), (2, 1, -1, 0)}


def test_a_run_of_zeros_has_a_readable_chart():
    run = gl.Experiment(gl.World(map=(".",)).with_tile(".", reward=0)).run()
    figure = gl.plot.residuals(run, 1e-6)
    low, high = figure.layout.yaxis.range
    assert low < np.log10(figure.data[0].y[0]) < -6 < high


def test_the_solution_of_another_world_is_refused():
    with pytest.raises(gl.InputError, match="108"):
        gl.plot.values(gl.load("lava-lake"), solved(gl.load("zhao-2x2"))[1])


@pytest.mark.parametrize("name", presets.catalogue())
def test_every_preset_draws_itself_and_its_name_stays_text(name):
    world, solution = solved(gl.load(name).replace(name="<b>&"))
    assert ElementTree.fromstring(world._repr_svg_())[0].text == "<b>&"
    for figure in (gl.plot.q(world, solution), gl.plot.rewards(world)):
        assert figure.data[0].z.shape == (world.height, world.width)
        assert "<b>" not in figure.layout.title.text


@pytest.mark.parametrize("name", ["light", "dark"])
def test_numbers_keep_their_contrast_on_every_fill(name):
    def luminance(colour):
        channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return np.dot(linear, [0.2126, 0.7152, 0.0722]) + 0.05

    theme = palette.theme(name, "diverging")
    for pair in zip(theme.fills, theme.inks, strict=True):
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5
