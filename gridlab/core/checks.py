"""What callers pass to the core, turned into what the kernels take, or refused in plain words."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gridlab.core.arrays import Floats, Indices, Policy, Values
from gridlab.core.compiling import FLOAT, TABLE, compiled
from gridlab.errors import InputError

SLACK = 1e-6
"""Probabilities may miss a sum of one by this much, as they do in single precision."""


def number(value: float, name: str, wanted: str, low: float, high: float) -> float:
    """Return a number from `low` to `high` as a float."""
    try:
        if low <= value <= high:
            return float(value)
    except TypeError, ValueError:
        pass
    raise InputError(f"{name}: should be {wanted}, not {value!r:.40}")


def discount(gamma: float) -> float:
    return number(gamma, "gamma", "a number from 0 to 1", 0, 1)


def positive(value: float, name: str) -> float:
    return number(value, name, "a positive number", math.ulp(0), math.inf)


def count(value: int, name: str, least: int) -> int:
    wanted = f"a whole number, at least {least}"
    if number(value, name, wanted, least, 2**53) % 1:
        raise InputError(f"{name}: should be {wanted}, not {value!r}")
    return int(value)


def floats(array: ArrayLike, name: str) -> Floats:
    """Return any array of numbers as contiguous doubles."""
    try:
        return np.ascontiguousarray(array, float)
    except TypeError, ValueError:
        raise InputError(f"{name}: should be an array of numbers with equally long rows") from None


def values(v: ArrayLike, n_states: int) -> Values:
    """Return one value a state. The kernels do not check their indices, so the length must fit."""
    if (v := floats(v, "values")).shape != (n_states,):
        raise InputError(f"values: the shape is {v.shape}; give one for each of {n_states} states")
    return v


def indices(array: ArrayLike, name: str, noun: str, limit: int) -> Indices:
    """Return a list of whole numbers below `limit`."""
    given = np.asarray(array)
    if given.ndim != 1 or given.dtype.kind not in "iuf":
        raise InputError(f"{name}: should be a list of {noun}s, each from 0 to {limit - 1}")
    whole = given.dtype.kind != "f" or (given == given.round()).all()
    if not (whole and 0 <= given.min(initial=0) <= given.max(initial=0) < limit):
        at = np.isin(given, np.arange(limit)).argmin()
        raise InputError(f"{name}[{at}] is {given[at]}; the {noun}s are 0 to {limit - 1}")
    return np.ascontiguousarray(given, np.int32)


def policy(given: ArrayLike, n_states: int, n_actions: int) -> Policy:
    """Return a new π[s, a], from a table of probabilities or from one action a state."""
    table = floats(given, "policy")
    if table.shape == (n_states,):
        return np.eye(n_actions)[indices(table, "policy", "action", n_actions)]
    if table.shape != (n_states, n_actions):
        raise InputError(
            f"policy: the shape is {table.shape}; give probabilities of shape "
            f"{(n_states, n_actions)}, or one action for each of {n_states} states"
        )
    normalised, s = _normalised(table, SLACK)
    if s < 0:
        return normalised
    if not (fine := table[s] >= 0).all():
        a = fine.argmin()
        raise InputError(f"policy: state {s}, action {a} has {table[s, a]}; give a probability")
    raise InputError(f"policy: state {s} sums to {table[s].sum():.9g}; make its row sum to 1")


@compiled(TABLE, FLOAT)
def _normalised(table: Floats, slack: float) -> tuple[Floats, int]:
    """Return the rows scaled to sum to one, and the first that is no distribution, or −1."""
    scaled = np.empty(table.shape)
    for s in range(len(table)):
        total = 0.0
        for a in range(table.shape[1]):
            total += table[s, a] if table[s, a] >= 0 else np.inf
        if abs(total - 1) > slack:
            return scaled, s
        scale = 1.0 if abs(total - 1) < 1e-15 else 1 / total
        for a in range(table.shape[1]):
            scaled[s, a] = table[s, a] * scale
    return scaled, -1
