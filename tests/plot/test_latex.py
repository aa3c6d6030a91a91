"""The formulas hold this world's numbers, and their arithmetic is right."""

import re

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis.equations import System
from gridlab.plot import latex, typeset
from gridlab.worlds import presets
from tests import dense
from tests.random_worlds import random_world


def system_of(world):
    return System.of(gl.Experiment(world))


def as_python(formula):
    for pattern, python in (
        (r"\\tfrac\{(\d+)\}\{(\d+)\}", r"(\1/\2)"),
        (r"\{\\times\}10\^\{(-?\d+)\}", r"e\1"),
        (r"v\(s_\{(\d+)\}\)", r"v[\1-1]"),
        (r"\\cdot|\\,", "*"),
        (r"\\big|\\\\", ""),
    ):
        formula = re.sub(pattern, python, formula)
    return formula.strip()


def test_the_copied_equations_are_solved_by_the_true_values():
    rng = np.random.default_rng(0)
    for _ in range(40):
        world = random_world(rng, policy="unblocked", explore=0.13, gamma=0.937)
        system = system_of(world)
        v = dense.evaluate(*dense.arrays(world), 0.937, system.solution.policy)
        lines = [line for line in latex.document(system).splitlines() if "&=" in line]
        sides = [[eval(as_python(side), {"v": v}) for side in line.split("&=")] for line in lines]
        assert pytest.approx(np.array([v, v]), abs=1e-6) == np.array(sides).T


def test_the_notes_example_is_written_in_both_conventions():
    world = gl.load("zhao-2x2")
    mixed = [*presets.named_policies(world).values()][-1]
    system = system_of(world.with_settings(policy=mixed))
    rows, columns = (latex.bellman(system, columns=c, in_full=True) for c in (False, True))
    assert r"\begin{bmatrix} -0.5 \\ 1 \\ 1 \\ 1 \end{bmatrix}" in " ".join(rows.split())
    assert r"\begin{bmatrix} 0 & 0.5 & 0.5 & 0 \\" in rows
    assert r"0 & 1 & 1 & 1 \end{bmatrix}^{\!\top}" in columns
    assert r"\begin{bmatrix} 8.5 \\" in latex.closed_form(system, 0, columns=False, in_full=True)


def test_the_slippery_steps_expected_reward():
    formula = latex.expected_rewards(system_of(gl.load("slippery-step")), 1)
    assert r"{\rightarrow}) &= 0.9 \cdot 10 + 0.1 \cdot (-10) = 8" in formula


def test_a_cells_v_and_q_follow_from_each_other():
    system = system_of(gl.load("russell-norvig-3e").with_settings(policy="uniform", gamma=0.9))
    for state in range(system.size):
        formulas = latex.q_from_v(system, state) + latex.v_from_q(system, state)
        sums = re.findall(r"&= ([-(\d].*?) = (\S+)", formulas.replace(" \\\\\n&=", " ="))
        assert sums
        for total, result in sums:
            assert eval(as_python(total)) == pytest.approx(float(result), abs=1e-3)


@pytest.mark.parametrize(
    ("value", "written"),
    [(-1e-17, "0"), (123456, r"1.235{\times}10^{5}"), (-np.inf, r"-\infty"), (np.nan, r"\text{?}")],
)
def test_numbers(value, written):
    assert typeset.number(value) == written
