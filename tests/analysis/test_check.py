"""Check's verdicts: the books' tables, each cause by hand, planted mistakes, policies, limits."""

import json
from pathlib import Path

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis.check import check
from gridlab.core.budget import budget
from tests.analysis import planted

REFERENCE = Path(__file__).parents[1] / "reference"
CORRIDOR = gl.World(
    map=["S.G"], tiles={".": {}, "S": {"entry": True}, "G": {"reward": 1, "then": "end"}}
)
BOOK = gl.load("cs188-book")


def published(name, label):
    checks = json.loads((REFERENCE / f"{name}.json").read_text(encoding="utf-8"))["checks"]
    return str(next(c["expected"] for c in checks if c["label"] == label)).encode()


def kinds(report):
    return {cause.kind for cause in report.causes}


def test_both_slides_pass_as_printed_and_say_what_they_match():
    lake = gl.load("lava-lake")
    assert check(lake, published("lava-lake", "slide 70")).match
    report = check(lake.with_settings(gamma=0.5), published("lava-lake", "slide 71"))
    assert (report.match, report.decimals, report.tolerance) == (True, 1, 0.05)
    assert "fixed point" in report.message


def test_one_slide_is_the_other_with_another_gamma():
    report = check(gl.load("lava-lake"), published("lava-lake", "slide 71"))
    assert [cause.message for cause in report.causes] == ["It uses γ = 0.5, not 0.9."]
    assert report.explanation == gl.load("lava-lake").with_settings(gamma=0.5)


def test_a_run_stopped_at_epsilon_matches_and_is_named():
    world = CORRIDOR.with_tile("G", then="hold").with_settings(gamma=0.99, epsilon=0.01)
    held = (1 - 0.99**460) / 0.01
    report = check(world, f"{held - 1:.4f} {held:.4f} {held:.4f}".encode())
    assert report.match
    assert "sweep 460" in report.message


def test_a_figure_of_the_book_is_its_sweep():
    report = check(BOOK, published("cs188-book", "k=7"))
    assert report.causes == (("sweeps", "This is sweep 7; it has not converged yet."),)
    assert report.explanation == BOOK.with_settings(sweeps=7)


def test_a_set_number_of_sweeps_is_what_is_asked_for():
    world = gl.load("sutton-4x4").with_settings(sweeps=2)
    assert check(world, published("sutton-4x4", "Fig 4.1 k=2")).match
    report = check(world, published("sutton-4x4", "Fig 4.1 k=3"))
    assert report.causes[0].message == "This is sweep 3, not sweep 2."


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("0.81 0.9 1", {"pay"}),
        ("1.71 1.9 1", {"double-count"}),
        ("9.0 10.0 10.0", {"terminals"}),
        ("0.50 1 0", {"gamma"}),
        ("0.0 1.0 0.0", {"sweeps"}),
        ("0 1 0.9", {"layout"}),
        ("8.1 9.0 10.0", {"pay", "terminals"}),
    ],
)
def test_causes_worked_out_by_hand(table, expected):
    report = check(CORRIDOR, table.encode())
    assert (report.match, kinds(report)) == (False, expected)


def test_the_editions_of_russell_and_norvig_differ_in_pay():
    report = check(gl.load("russell-norvig-4e"), published("russell-norvig-3e", "Fig 17.3"))
    assert kinds(report) == {"pay"}


def test_gamma_one_is_found_from_a_precise_table():
    world = gl.load("russell-norvig-3e").with_settings(gamma=0.9)
    report = check(world, published("russell-norvig-3e", "10 decimals"))
    assert report.explanation.settings.gamma == 1


def test_in_place_sweeps_are_told_from_synchronous_ones():
    world = gl.load("sutton-4x4")
    table = planted.table(world, {"sweeps": 1, "method": "in-place"})
    assert table[0].tolist() == [0, -1, -1.25, -1.3125]
    assert kinds(check(world, planted.printed(table, 4).encode())) == {"sweeps", "method"}


def test_the_world_of_a_double_count_gives_the_other_cells():
    explanation = check(CORRIDOR, b"1.71 1.9 1").explanation
    assert gl.Experiment(explanation).run().values[:2] == pytest.approx([1.71, 1.9])


def test_two_explanations_are_both_told():
    world = gl.load("cliff-walk")
    report = check(world, planted.printed(planted.table(world, {"double-count": True}), 1).encode())
    assert "counted twice" in report.message + report.causes[0].message


def test_a_cause_is_found_under_the_digits_that_a_run_left_unsettled():
    table = planted.table(BOOK, {"gamma": 0.95, "method": "in-place", "sweeps": 14})
    report = check(BOOK, str(table).encode())
    assert report.causes == (("gamma", "It uses γ = 0.95, not 0.9."),)
    assert "gives this table to within" in report.message


@pytest.mark.parametrize("change", [{"reward": -0.04}, {"reward": 0.01}, {"wind": (0, 1)}])
def test_a_mistake_that_check_does_not_know_gets_no_cause(change):
    report = check(BOOK, str(planted.table(BOOK.with_tile(".", **change), {})).encode())
    assert (report.match, report.causes) == (False, ())


def test_noise_gets_no_cause_where_the_right_values_dwarf_it():
    noise = np.random.default_rng(0).normal(size=(8, 17))
    world = gl.load("lava-lake").with_settings(gamma=0.9999, method="auto")
    assert check(world, planted.printed(noise, 2).encode()).causes == ()


def test_a_sweep_past_epsilon_is_not_called_unconverged():
    world = gl.load("sutton-4x4").with_settings(epsilon=1e-4)
    report = check(world, str(planted.table(world, {"sweeps": 200})).encode())
    assert "sweep 200; it has converged to ε = 0.0001" in report.causes[0].message


def test_a_table_of_zeros_is_the_start():
    report = check(gl.load("frozen-lake"), b"0 0 0 0\n" * 4)
    assert "starting values" in report.causes[0].message


def test_what_only_the_printing_may_spoil_gets_a_hint():
    lake = gl.load("lava-lake")
    table = np.array2string(planted.table(lake, {}), formatter={"float": "{:.3e}".format})
    assert "right to 4 significant digits" in check(lake, table.encode()).message
    assert "stand for moves" in check(BOOK, b"1 1 1 0\n0 0 0 0\n0 3 0 3").message


def test_a_typo_is_located_and_not_explained():
    report = check(BOOK, b"0.64 0.74 0.85 1\n0.57 # 0.57 -1\n0.49 0.13 0.48 0.28")
    grid = gl.Experiment(BOOK).grid
    assert (report.match, report.causes, report.explanation) == (False, (), None)
    assert np.flatnonzero(report.differs).tolist() == [report.worst] == [grid.state_at((1, 0))]
    assert "most violated at (1, 0)" in report.message
    # Left is best there, and both of its slips bump.
    assert report.violation[report.worst] == pytest.approx(0.9 * (0.8 * 0.49 + 0.2 * 0.13) - 0.13)


def test_rewards_printed_in_the_exits_are_pointed_out():
    world = gl.load("russell-norvig-4e")
    table = planted.table(world, {})
    table[:2, 3] = 1, -1
    assert "Only terminal cells" in check(world, planted.printed(table, 4).encode()).message


def test_cells_without_a_finite_value():
    world = gl.World(map=["S#.G"]).with_tile("G", then="end").with_settings(gamma=1)
    assert check(world, b"-inf # 10 0").match
    assert check(world, b"? # 10 0").match
    assert not check(world, b"inf # 10 0").match
    assert kinds(check(world, b"-5.0 # 10 0")) == {"sweeps"}


@pytest.mark.parametrize("number", ["1e308", "-1e999", "1e-999", "inf"])
def test_absurd_numbers_just_differ(number):
    report = check(BOOK, "\n".join([" ".join([number, "2", "-3", "7"])] * 3).encode())
    assert (report.match, report.causes) == (False, ())


def test_most_planted_mistakes_are_named_and_each_explanation_gives_the_table():
    rng, named = np.random.default_rng(3), []
    for plan in planted.PLANS * 2:
        case = planted.mistaken(rng, plan)
        report = case.check()
        named.append(kinds(report) == case.kinds)
        if report.explanation and not kinds(report) & {"layout", "double-count"}:
            assert check(report.explanation, case.text.encode()).match
    # The benchmark measures the rate; this sample is small, so it allows for chance.
    assert np.mean(named) >= 0.92


def test_right_tables_pass_and_noise_gets_no_cause():
    rng = np.random.default_rng(3)
    assert all(planted.right(rng).check().match for _ in range(40))
    assert not any(planted.noisy(rng).check().causes for _ in range(20))


def test_the_search_obeys_the_budget():
    case = planted.noisy(np.random.default_rng(3))

    def cancel(doing):
        if doing == "Looking for the cause":
            raise TimeoutError

    with budget(0), pytest.raises(gl.InputError, match="time allowed"):
        check(gl.load("lava-lake").with_settings(sweeps=90), published("lava-lake", "slide 70"))
    with budget(0):
        report = check(BOOK.with_settings(sweeps=0), published("cs188-book", "k=7"))
    assert "ran out of time" in report.message
    with budget(watcher=cancel), pytest.raises(TimeoutError):
        list(iter(case.check, None))


@pytest.mark.parametrize("move", ["→", "↓", "→↓"])
def test_every_tie_is_accepted(move):
    report = check(CORRIDOR.replace(map=["S.", ".G"]), f"{move} ↓\n→ G".encode())
    assert (report.kind, report.match) == ("policy", True)


def test_a_wrong_move_is_marked():
    report = check(BOOK, "→ → → G\n↑ # ↑ L\n↑ → ↑ ←".encode())
    assert (report.match, report.causes) == (False, ())
    assert np.flatnonzero(report.differs).tolist() == [report.worst] == [8]
    assert report.given[8].tolist() == [False, True, False, False]
    assert report.expected[8].tolist() == [False, False, False, True]


def test_moves_can_have_a_cause():
    assert kinds(check(BOOK, "↑ ← ↑ ←\n↑ # ↑ L\n→ → → G".encode())) == {"layout"}
    world = gl.load("near-and-far")
    short_sighted = "↓ ↓ ↓ ← → → → → ↓\nN ← ← ← → → → → G\n↑ ↑ ↑ ← → → → → ↑"
    assert kinds(check(world, short_sighted.encode())) == {"gamma"}


def test_beside_a_given_policy_the_optimal_moves_pass_too():
    world = gl.load("sutton-4x4")
    assert check(world, b"T < < <\n^ < < v\n^ ^ > v\n^ > > T").match
