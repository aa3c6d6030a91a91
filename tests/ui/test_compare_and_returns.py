"""The two page scripts on awkward worlds and links, without a browser."""

import re
import runpy

import numpy as np
import pytest

import gridlab as gl
from gridlab.plot import wire
from gridlab.ui import component, visit
from gridlab.ui.serve import ROOT
from gridlab.worlds import edits, links
from tests.random_worlds import random_world

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LAKE = gl.load("lava-lake")
UNPAID = {letter: tile.replace(reward=0) for letter, tile in LAKE.tiles.items()}
AWKWARD = {
    "gamma 0": LAKE.with_settings(gamma=0),
    "gamma 1, held": LAKE.with_settings(gamma=1),
    "gamma 1, ending": edits.with_finals(LAKE, "end").with_settings(gamma=1),
    "gamma 1, sealed": gl.World(map=("S#G",)).with_settings(gamma=1),
    "no entry": gl.World(map=("L..G",)),
    "one cell": gl.World(map=(".",)),
    "one exit": gl.World(map=("G",)),
    "no rewards": LAKE.replace(tiles=UNPAID),
    "no rewards, gamma 1": LAKE.replace(tiles=UNPAID).with_settings(gamma=1),
}


@pytest.fixture
def read(monkeypatch):
    """Return a function that runs a page and returns its sentences and captions."""

    def words(part):
        if part is None:
            return []
        own = [part.get("text"), part.get("scene", {}).get("frame", {}).get("caption")]
        return [
            *filter(None, own),
            *(w for child in part.get("children", ()) for w in words(child)),
        ]

    def run(page, world, **keys):
        shown = []
        monkeypatch.setattr(component, "mount", lambda key, seq, parts: shown.extend(parts))
        arrived = visit.Visit(world, links.to_query(world), keys=keys)
        monkeypatch.setattr(visit, "current", lambda: arrived)
        runpy.run_path(ROOT / "pages" / f"{page}.py")
        wire.pack(shown)
        text = "\n".join(w for part in shown for w in words(part))
        assert not re.search(r"\b(nan|inf|None)\b", text), text
        return text

    return run


@pytest.mark.parametrize(
    ("name", "compare", "returns"),
    [
        ("gamma 0", "B (γ 0) converges in 2 sweeps", "return −0.1; V is −0.1"),
        ("gamma 1, held", "hold the agent pay for ever", "there is no finite mean"),
        ("gamma 1, ending", "B (γ 1) converges in", "this 95% band"),
        ("gamma 1, sealed", "No cell has a finite value in both", "has no finite sum"),
        ("no entry", "most at (0, 0), by −80", "a random cell (there is no entry)"),
        ("one cell", "by −0.8; no best move changes", "100% are cut off"),
        ("one exit", "by +80", "They reach: Exit 100%"),
        ("no rewards", "have the same values", "return 0; V is 0"),
        ("no rewards, gamma 1", "have the same values", "return 0; V is 0"),
    ],
)
def test_both_pages_make_sense_of_awkward_worlds(read, name, compare, returns):
    assert compare in read("compare", AWKWARD[name], unfolded="true")
    assert returns in read("returns", AWKWARD[name])


@pytest.mark.parametrize("seed", range(30))
def test_both_pages_answer_on_random_worlds(read, seed):
    rng = np.random.default_rng(seed)
    settings = {"gamma": (0, 0.6, 1, 1)[seed % 4], "policy": ("optimal", "uniform")[seed % 3 % 2]}
    world = random_world(rng, **settings)
    assert "V of B − V of A" in read("compare", world, one_scale=True, a_slip=0)
    keys = {"episodes": 50, "cut_after": 30, "discounted": seed % 5 < 2}
    assert "50 episodes" in read("returns", world, **keys)
    assert "After " in read("returns", world, steer="0,0;1,1;3,0", **keys)


def test_a_panel_differs_in_just_what_its_keys_say(read):
    keys = {"a_gamma": "same", "a_reward_L": "0", "third": "true", "c_gamma": 0.9, "c_epsilon": 0.1}
    text = read("compare", LAKE, pair="BC", **keys)
    assert "A (ε 0.0005, Lava 0) converges in 94 sweeps" in text
    assert "C (ε 0.1, Lava −10) converges in 44 sweeps" in text
    assert "B and C have the same values" in text


@pytest.mark.parametrize(
    "junk", ["", "x", "-1", "NaN", "1e999", "9" * 5000, "0,0", "<b>;,", [1], {}]
)
def test_junk_in_any_key_leaves_both_pages_standing(read, junk):
    names = "third one_scale unfolded pair a_gamma a_epsilon a_policy a_method a_slip a_reward_Q a_"
    assert "converges in 94 sweeps" in read("compare", LAKE, **dict.fromkeys(names.split(), junk))
    names = "walk_from steer episode episodes cut_after discounted sweep"
    assert "2,000 episodes from (8, 0)" in read(
        "returns", LAKE, **dict.fromkeys(names.split(), junk)
    )


def test_a_panel_that_cannot_be_solved_says_why_and_spares_the_others(read):
    text = read("compare", LAKE, a_gamma=2, a_policy="optimal", a_method="direct")
    assert "direct needs a given policy" in text
    assert "converges in 94 sweeps" in text
    assert "less than or equal to 1, not 2. A follows B" in read("compare", LAKE, a_gamma=2)
    assert "every cell is a wall" in read("compare", gl.World(map=("#",)))
