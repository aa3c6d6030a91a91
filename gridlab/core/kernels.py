"""The Bellman backup and the compiled loops around it. Each does bounded work and returns.

`_look_ahead` is the backup, and `sweep` is all that the textbook methods need. The kernels from
`relax` on serve the `auto` method.
"""

import numpy as np

from gridlab.core.arrays import ActionValues, Floats, Indices, Values
from gridlab.core.compiling import (
    FLOAT,
    INDICES,
    INFLOWS,
    INTEGER,
    MODEL,
    VECTOR,
    WRITTEN_TABLE,
    WRITTEN_VECTOR,
    Inflows,
    Model,
    compiled,
    inlined,
    prefetch,
    reordered,
)

EPSILON = float(np.finfo(float).eps)

ROUNDING = 1e-12
"""Two sums of the same terms differ by less than this share of the terms' size."""

FEW_OUTCOMES = 20_000

QUICK_SWEEPS = 64
"""So many sweeps of a reward process cost about as much as solving it."""


@inlined
def _look_ahead(model: Model, gamma: float, v: Values, s: int, a: int, width: int) -> float:
    """The Bellman backup: q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′).

    `width` is the length of every row, or 0 to look it up.
    """
    rewards, starts, successors, probabilities, _ = model
    row = s * rewards.shape[1] + a
    first = row * width if width else starts[np.uint64(row)]
    k, end = np.uint64(first), np.uint64(first + width if width else starts[np.uint64(row + 1)])
    expected = 0.0
    while k < end:  # Numba makes quicker code of this than of a range.
        expected += probabilities[k] * v[np.uint32(successors[k])]
        k += np.uint64(1)
    return float(rewards[np.uint64(s), np.uint64(a)] + gamma * expected)


@inlined
def _maximum(model: Model, gamma: float, v: Values, s: int, n_actions: int, width: int) -> float:
    best = _look_ahead(model, gamma, v, s, 0, width)
    for a in range(1, n_actions):
        q = _look_ahead(model, gamma, v, s, a, width)
        best = max(best, q)
    return best


@inlined
def _best(model: Model, gamma: float, v: Values, s: int) -> float:
    """Return max q(s, ·). The commonest shapes are spelled out, so that their loops unroll."""
    rewards, _, successors, _, longest = model
    n_states, n_actions = rewards.shape
    if n_actions == 4 and len(successors) == 4 * n_states * longest:
        if longest == 1:
            return _maximum(model, gamma, v, s, 4, 1)
        if longest == 3:
            return _maximum(model, gamma, v, s, 4, 3)
    if n_actions == 1 and longest == 4 and len(successors) == 4 * n_states:
        return _maximum(model, gamma, v, s, 1, 4)
    return _maximum(model, gamma, v, s, n_actions, 0)


@inlined
def _bits(x: float) -> int:
    """Return the bits of |x|, or 0 if it is not finite.

    They are ordered as the numbers are, and a maximum over integers is taken several at a time.
    """
    return int(np.float64(abs(x)).view(np.int64)) if abs(x) < np.inf else 0


@inlined
def _float(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))


@compiled(MODEL, FLOAT, VECTOR, WRITTEN_VECTOR, INDICES)
def sweep(model: Model, gamma: float, old: Values, new: Values, order: Indices) -> None:
    """Set new[s] = max q(s, ·) for each s in `order`. One array as `old` and `new` is in place."""
    for s in order:
        new[np.uint32(s)] = _best(model, gamma, old, s)


@compiled(MODEL, FLOAT, VECTOR, WRITTEN_VECTOR, INDICES, brief=True)
def brief_sweep(model: Model, gamma: float, old: Values, new: Values, order: Indices) -> None:
    """`sweep`, for a model of at most FEW_OUTCOMES."""
    sweep(model, gamma, old, new, order)


@compiled(MODEL, FLOAT, VECTOR)
def action_values(model: Model, gamma: float, v: Values) -> ActionValues:
    """Return q(s, a) for every state and action."""
    q = np.empty(model[0].shape)
    for s in range(q.shape[0]):
        for a in range(q.shape[1]):
            q[s, a] = _look_ahead(model, gamma, v, s, a, 0)
    return q


@compiled(MODEL, FLOAT, VECTOR, WRITTEN_VECTOR)
def greedy_sweep(model: Model, gamma: float, old: Values, new: Values) -> Indices:
    """Set new[s] = max q(s, ·) for every state, and return the first actions that attain it."""
    actions = np.empty(len(old), np.int32)
    for s in range(len(old)):
        best, action = -np.inf, 0
        for a in range(model[0].shape[1]):
            q = _look_ahead(model, gamma, old, s, a, 0)
            action, best = (a, q) if q > best else (action, best)
        new[s], actions[s] = best, action
    return actions


@compiled(VECTOR, VECTOR, brief=True)
def distance(u: Floats, v: Floats) -> float:
    """Return max |u − v| over the entries that are finite in both."""
    largest = 0
    for i in range(len(u)):
        largest = max(largest, _bits(u[i] - v[i]))
    return _float(largest)


@compiled(VECTOR, brief=True)
def size(v: Floats) -> float:
    """Return max |v| over the finite entries."""
    largest = 0
    for i in range(len(v)):
        largest = max(largest, _bits(v[i]))
    return _float(largest)


@compiled(INDICES)
def longest_row(starts: Indices) -> int:
    """Return the most outcomes that one action has."""
    longest = 0
    for row in range(len(starts) - 1):
        longest = max(longest, starts[row + 1] - starts[row])
    return longest


@inlined
def _fetch_early(model: Model, into: Inflows, v: Values, s: int) -> None:
    """Start loading what `relax` will read for s; in a large model it would mostly be waiting."""
    rewards, _, successors, probabilities, longest = model
    n_outcomes = rewards.shape[1] * longest
    for k in (s * n_outcomes, (s + 1) * n_outcomes - 1):
        prefetch(successors, k)
        prefetch(probabilities, k)
    prefetch(rewards, s * rewards.shape[1])
    prefetch(v, s)
    prefetch(into[1], into[0][np.uint64(s)])


@compiled(MODEL, INFLOWS, WRITTEN_VECTOR, INDICES, FLOAT, INTEGER)
def relax(model: Model, into: Inflows, v: Values, order: Indices, small: float, work: int) -> None:
    """Back up the states in `order`, then those whose successors changed, at most `work` in all.

    γ is 1, and a change of at most `small` is not made.
    """
    starts, sources = into
    capacity = 1
    while capacity <= len(v):
        capacity *= 2
    queue, queued, wrap = np.zeros(capacity, np.int32), np.zeros(len(v), np.bool_), capacity - 1
    for i in range(len(order)):
        queue[i], queued[order[i]] = order[i], True
    head, tail = 0, len(order)
    while head < min(tail, work):
        _fetch_early(model, into, v, queue[np.uint64((head + 8) & wrap)])
        s, head = np.uint32(queue[np.uint64(head & wrap)]), head + 1
        queued[s] = False
        value = _best(model, 1.0, v, int(s))
        if abs(value - v[s]) > small:
            v[s] = value
            first, last = starts[s], starts[s + np.uint32(1)] - 1
            while first <= last:
                # Four at a time, repeating the last, so that the processor can guess the count.
                for k in range(4):
                    source = np.uint32(sources[np.uint64(min(first + k, last))])
                    queue[np.uint64(tail & wrap)] = source
                    tail += not queued[source]
                    queued[source] = True
                first += 4


@compiled(MODEL, FLOAT, VECTOR, FLOAT)
def extrapolate(process: Model, gamma: float, v: Values, small: float) -> tuple[Values, bool]:
    """Sweep a reward process while that is quick. Say whether the residual fell to `small`.

    Where states mix quickly, all soon change alike, and the rest of that change is a geometric
    sum (MacQueen, 1966). Where they do not, momentum speeds the sweeps up, unless there is a flow.
    """
    old, v, new = v.copy(), v.copy(), np.empty(len(v))
    pace = gamma / (1 + np.sqrt(1 - gamma**2))
    momentum, allowed, last, before_last = 0.0, np.inf, np.inf, np.inf
    for done in range(QUICK_SWEEPS):
        for s in range(len(v)):
            new[s] = _best(process, gamma, v, s)
        common, residual_bits, spread_bits = new[0] - v[0], 0, 0
        for s in range(len(v)):
            residual_bits = max(residual_bits, _bits(new[s] - v[s]))
            spread_bits = max(spread_bits, _bits(new[s] - v[s] - common))
            old[s] = new[s] + momentum * (new[s] - old[s])
        residual, spread = _float(residual_bits), _float(spread_bits)
        if residual <= small:
            return new, True
        if spread <= small / 2 and done:
            for s in range(len(v)):
                new[s] += common * gamma / (1 - gamma)
            return new, True
        rate, last, before_last = np.sqrt(spread / before_last), spread, last
        if residual > allowed:  # There is a flow: go on without momentum.
            momentum, allowed, pace = 0.0, np.inf, 1.0
        if momentum == 0 and rate > 0.8 * gamma:
            if residual * pace ** (QUICK_SWEEPS - done) < small:
                momentum, allowed = pace**2, 4 * residual
            elif spread * min(rate, gamma) ** (QUICK_SWEEPS - done) > small:
                break
        old, v, allowed = v, old, allowed * pace**0.7
    return new, False


@reordered
def _dot(u: Floats, v: Floats) -> float:
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total


@inlined
def _undone_by_sweep(process: Model, x: Floats, out: Floats) -> None:
    """Set out = x − Gx, where G is an in-place sweep of a process that pays nothing."""
    for i in range(len(x)):
        out[i] = x[i]
    for s in range(len(x)):
        out[s] = _look_ahead(process, 1.0, out, s, 0, 0)
    for i in range(len(x)):
        out[i] = x[i] - out[i]


@compiled(MODEL, WRITTEN_TABLE, FLOAT, INTEGER)
def bicgstab(process: Model, state: Floats, small: float, steps: int) -> float:
    """Take steps of BiCGSTAB (van der Vorst, 1992) on x − Gx = b; return the residual's size.

    `state` holds x, the residual, the direction, and a fixed vector to test them against.
    """
    x, r, p, shadow = state[0], state[1], state[2], state[3]
    u, w = np.empty(len(x)), np.empty(len(x))
    rho = _dot(shadow, r)
    for _ in range(steps):
        if size(r) <= small:
            break
        _undone_by_sweep(process, p, u)
        alpha = rho / _dot(shadow, u)
        for i in range(len(x)):
            x[i] += alpha * p[i]
            r[i] -= alpha * u[i]
        if size(r) <= small:
            break
        _undone_by_sweep(process, r, w)
        omega = _dot(w, r) / _dot(w, w)
        for i in range(len(x)):
            x[i] += omega * r[i]
            r[i] -= omega * w[i]
        rho, before = _dot(shadow, r), rho
        beta = rho / before * alpha / omega
        for i in range(len(x)):
            p[i] = r[i] + beta * (p[i] - omega * u[i])
    return size(r) if np.isfinite(_dot(x, r)) else np.inf
