"""Sparse linear systems by LU factorisation, without going deaf to Ctrl-C or the budget."""

from concurrent.futures import Future, wait
from threading import Thread

import numpy as np
lazy from scipy.sparse import csc_array, eye_array
lazy from scipy.sparse.linalg import splu

from gridlab.core.arrays import Floats, Values
from gridlab.core.budget import REPORT_EVERY, out_of_time
from gridlab.core.mdp import MDP

INSTANT = 500
"""So many equations are solved before anyone could interrupt."""


def closed_form(process: MDP, gamma: float) -> Values | None:
    """Return v = (I − γP)⁻¹ r, or None as `solve` does."""
    system = eye_array(process.n_states, format="csr") - gamma * process.transitions()
    return solve(system.tocsc(), process.rewards[:, 0])


def solve(matrix: csc_array, right: Floats) -> Floats | None:
    """Return x with matrix · x = right; None if time runs out or rounding makes it singular."""
    result: Future[Floats | None] = Future()

    def factorise() -> None:
        try:
            x = splu(matrix).solve(right)
            result.set_result(x + 0.0 if np.isfinite(x).all() else None)
        except RuntimeError:
            result.set_result(None)
        except Exception as error:
            result.set_exception(error)

    def doing() -> str:
        return f"Solving {len(right):,} equations"

    if len(right) <= INSTANT:
        factorise()
    elif not out_of_time(doing):
        # SuperLU cannot be interrupted, so it gets a thread that can be left behind.
        Thread(target=factorise, daemon=True).start()
        while wait([result], REPORT_EVERY).not_done and not out_of_time(doing):
            pass
    return result.result() if result.done() else None
