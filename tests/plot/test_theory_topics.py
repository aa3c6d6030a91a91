"""Every topic of Convergence and Equations, on the worlds that break formulas."""

import re
from itertools import product

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis.convergence import sweeping
from gridlab.core.budget import budget
from gridlab.plot import wire
from gridlab.ui import convergence, equations
from gridlab.ui.settings_panel import METHODS
from tests.random_worlds import random_world

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LECTURE = gl.load("lava-lake")
ZERO = {letter: {"reward": 0} for letter in ".SG"}
AWKWARD = {
    "γ 0": LECTURE.with_settings(gamma=0),
    "γ 1, held": LECTURE.with_settings(gamma=1),
    "γ 1, ending": gl.load("russell-norvig-3e"),
    "γ 1, sealed": gl.World.parse({"map": ["S#G"], "settings": {"gamma": 1}}),
    "no entry": gl.World.parse({"map": ["..G", "L.."]}),
    "one cell": gl.World.parse({"map": ["."]}),
    "one cell that ends": gl.World.parse({"map": ["G"], "tiles": {"G": {"then": "end"}}}),
    "no rewards": gl.World.parse({"map": ["S.G"], "tiles": ZERO}),
}


def topics(world):
    for study in convergence.STUDIES:
        yield convergence.topic(sweeping(world), convergence.ConvergenceView(study=study))
    system = equations.solve(world)
    views = [{"form": form} for form in equations.FORMS]
    for matrix, turned in product(equations.MATRICES, [False, True]):
        views.append({"matrix": matrix, "columns": turned, "drawn": turned})
    for view in views:
        yield equations.topic(system, equations.EquationsView(**view))


def flattened(parts):
    for part in filter(None, parts):
        yield part
        if not isinstance(part, str):
            yield from flattened(part.get("children", ()))


def check(world):
    """Assert that each topic has a board, one sentence and no broken number; return the charts."""
    charts = []
    for topic in topics(world):
        notes = list(flattened(topic.notes))
        parts = [note for note in notes if not isinstance(note, str)]
        (sentence,) = (part["text"] for part in parts if part.get("tone") == "lead")
        words = " ".join([sentence, *(note for note in notes if isinstance(note, str))])
        assert not re.search(r"\b(nan|inf|None)\b", words)
        assert topic.boards
        assert wire.pack([topic.boards, topic.controls, parts])
        charts += [part["figure"] for part in parts if part["type"] == "chart"]
    for chart in charts:
        assert np.isfinite(chart["layout"]["yaxis"].get("range", 0)).all()
    return charts


@pytest.mark.parametrize("policy", ["optimal", "uniform"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_worlds(name, policy):
    check(AWKWARD[name].with_settings(policy=policy, epsilon=0.01))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_on_random_worlds(method):
    rng = np.random.default_rng(list(method.encode()))
    for gamma in (0, 0.8, 1):
        check(random_world(rng, gamma=gamma, method=method, policy="unblocked", epsilon=0.01))


def test_with_no_time_left_each_topic_shows_what_it_has():
    with budget(0):
        check(LECTURE.with_settings(gamma=0.93, policy="optimal"))


def test_a_notebook_gets_every_chart_as_a_figure():
    for chart in check(gl.load("near-and-far")):
        assert len(gl.plot.figure(chart).data) == len(chart["data"]) > 0


@pytest.mark.parametrize("kind", [convergence.ConvergenceView, equations.EquationsView])
def test_garbage_in_a_link_means_the_defaults(kind):
    keys = dict.fromkeys(kind.model_fields.keys() - {"pin"}, "-1e999<b>")
    assert kind.model_validate(keys) == kind()
