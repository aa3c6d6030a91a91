"""Walks, steering, and what many episodes say about V."""

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import narration
from gridlab.analysis.returns import Walker
from gridlab.plot import returns as pictures
from gridlab.worlds import edits, presets

LAKE = gl.load("lava-lake")


def walker_of(world, start=None, max_steps=None, **settings):
    return Walker(gl.Experiment(world.with_settings(**settings)), start, max_steps)


@pytest.mark.parametrize("name", presets.catalogue())
def test_the_mean_return_closes_in_on_v_in_every_preset(name):
    sample = walker_of(presets.load(name)).sample(1000)
    assert abs(sample.mean + sample.missed - sample.walker.value) <= 2 * sample.margin + 1e-8
    assert abs(sample.missed) <= sample.bias_bound * (1 + 1e-6)
    assert sum(reached.mean() for reached in sample.fates.values()) == pytest.approx(1)


def test_the_band_holds_the_lectures_value_19_times_in_20():
    samples = [walker_of(LAKE, seed=seed).sample(300) for seed in range(200)]
    held = np.mean([abs(sample.mean + 41.13) <= sample.margin for sample in samples])
    assert 0.91 <= held <= 0.99


def test_the_running_band_is_that_of_the_episodes_so_far():
    sample = walker_of(LAKE).sample(500)
    first = sample.episodes.returns[:50]
    expected = first.mean(), 1.96 * first.std(ddof=1) / 50**0.5
    assert [series[49] for series in sample.running] == pytest.approx(expected)


def test_the_shares_are_those_of_the_gamblers_ruin():
    world = gl.World(map=("LS..G",))
    sample = walker_of(world, policy="unblocked").sample(20_000)
    assert sample.fates["Exit"].mean() == pytest.approx(1 / 4, abs=0.01)
    assert sample.episodes.visits[1:4] == pytest.approx([1.5, 1, 0.5], abs=0.04)


def test_a_seed_fixes_the_episodes():
    first, again, other = (walker_of(LAKE, seed=s).sample(50).episodes.returns for s in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    ("gamma", "said"),
    [(0.9, "can bias the mean by at most 0.35"), (1, "what they leave out has no finite sum")],
)
def test_an_episode_that_never_ends_is_cut_off_and_says_so(gamma, said):
    walker = walker_of(gl.World(map=("..",)), (0, 0), 10, policy="→ ←", gamma=gamma)
    assert narration.describe_episode(walker, walker.episode()).startswith("Cut off after 10 steps")
    cut = narration.describe_cut(walker.sample(10))
    assert cut.startswith("100% are cut off after 10 steps")
    assert said in cut


def test_at_gamma_1_the_cut_is_measured_by_v():
    sample = walker_of(gl.load("sutton-4x4"), (1, 2), 5).sample(20_000)
    assert sample.mean + sample.missed == pytest.approx(-18, abs=0.2)
    assert "nothing bounds the bias" in narration.describe_cut(sample)


def test_at_gamma_1_ties_still_lead_to_the_exit():
    tiles = {".": {}, "S": {"entry": True}, "G": {"reward": 1, "then": "end"}}
    sample = walker_of(gl.World.parse({"map": ["S.G"], "tiles": tiles}), gamma=1).sample(100)
    assert (sample.episodes.steps, sample.mean) == (2, 1)


def test_an_exit_pays_once_whether_entered_or_left():
    world = edits.with_finals(gl.World(map=("S.G",)), "end")
    assert walker_of(world).episode().total == pytest.approx(-0.1 + 0.9 * 10)
    left = walker_of(world.with_rules(pay="leave")).episode()
    assert left.total == pytest.approx(-1 - 0.09 + 0.81 * 10)


def test_steering_takes_one_move_a_click_and_stops_in_the_lava():
    walker = walker_of(LAKE)
    waiting = walker.steered([(8, 1), (15, 2)])
    assert [walker.grid.cell_of(s) for s in waiting.states] == [(8, 0), (8, 1), (9, 1)]
    assert "0.81 × (−47.72)" in narration.describe_episode(walker, waiting, steered=True)
    burnt = walker.steered([(8, 7)] * 6)
    assert (burnt.steps, burnt.total) == (3, pytest.approx(-0.19 - 81))
    assert narration.ledger(walker, burnt)[-1] == (
        "Tail",
        "",
        "",
        "−100",
        "0.729",
        "−72.9",
        "−81.19",
    )


def test_steered_moves_slip_and_earlier_steps_stay_as_they_were():
    walker = walker_of(gl.World(map=("." * 9,) * 9).with_rules(slip=0.5), (0, 4))
    short, long = (walker.steered([(199, 4)] * clicks) for clicks in (6, 12))
    assert long.states[:7].tolist() == short.states.tolist()
    assert set(long.actions) == {1}
    assert len(set(walker.grid.y[long.states])) > 1


def test_without_an_entry_episodes_start_anywhere_but_in_lava_or_exit():
    walker = walker_of(gl.World(map=("L..G",)))
    assert walker.starts.tolist() == [1, 2]
    assert walker.value == pytest.approx((89.9 + 100) / 2)
    with pytest.raises(gl.InputError, match="wall or off the map"):
        walker_of(LAKE, (0, 0))


@pytest.mark.parametrize(
    ("fraction", "text"), [(0, "0%"), (0.5, "50.0%"), (1e-5, "0.001%"), (0.9995, "99.95%")]
)
def test_a_rare_share_is_not_rounded_away(fraction, text):
    assert narration.share(fraction) == text


def test_a_notebook_gets_every_picture():
    walker = walker_of(LAKE)
    episode, sample = walker.episode(), walker.sample(500)
    assert sum(sum(bar.y) for bar in gl.plot.figure(pictures.histogram(sample)).data) == 500
    assert gl.plot.figure(pictures.running_mean(sample)).data[1].y[-1] == sample.running[0][-1]
    assert gl.plot.figure(pictures.running_return(walker, episode)).data[1].y[-1] == episode.total
    time = gl.plot.figure(pictures.time_scene(sample, discounted=True)).data[0].z
    assert np.nansum(time) == pytest.approx(10)
    walk = gl.plot.figure(pictures.walk_scene(walker, pictures.walk_frames(episode)[0]))
    assert walk.layout.title.text == "Lava lake: Start: G = 0"
