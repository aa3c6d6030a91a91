"""Independent answers: the step rules one cell at a time, and small dense solvers.

Nothing here calls gridlab's solvers or its dynamics. P[s, a, s'] may sum to less than one: the
rest is the chance that the episode ends.
"""

from itertools import product

import numpy as np
from scipy.optimize import linprog

STEPS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0), "stay": (0, 0)}
STEPS |= {
    f"{vertical}-{side}": (STEPS[side][0], STEPS[vertical][1])
    for vertical, side in product(["up", "down"], ["left", "right"])
}


def tile_at(world, cell):
    return world.tiles[world.map[world.height - 1 - cell[1]][cell[0]]]


def cells(world):
    """Return the cells that are states, in state order."""
    found = [
        cell
        for cell in product(range(world.width), range(world.height))
        if not tile_at(world, cell).wall
    ]
    return found if world.rules.numbering == "columns" else sorted(found, key=lambda c: -c[1])


def sent_to(world, cell):
    """Return the equally likely cells after a tile's `then` has fired; None ends the episode."""
    match tile_at(world, cell).then:
        case None | "hold":
            return [cell]
        case "end":
            return [None]
        case "entry":
            return [entry for entry in cells(world) if tile_at(world, entry).entry]
        case targets:
            return list(targets)


def land(world, cell, step):
    """Return where a step from a cell ends, and whether it bumps."""
    wind = tile_at(world, cell).wind
    x, y = cell[0] + step[0] + wind[0], cell[1] + step[1] + wind[1]
    inside = min(max(x, 0), world.width - 1), min(max(y, 0), world.height - 1)
    return (cell, True) if tile_at(world, inside).wall else (inside, inside != (x, y))


def outcomes(world, cell, move):
    """Yield (probability, reward, next cell or None) for one move from one cell."""
    rules, tile = world.rules, tile_at(world, cell)
    if tile.then is None:
        dx, dy = STEPS[move]
        turns = [
            (1 - (rules.slip + rules.slip_back), (dx, dy)),
            (rules.slip / 2, (dy, -dx)),
            (rules.slip / 2, (-dy, dx)),
            (rules.slip_back, (-dx, -dy)),
        ]
        landings = [(chance, *land(world, cell, step)) for chance, step in turns]
    else:
        targets = sent_to(world, cell)
        landings = [(1 / len(targets), target, False) for target in targets]
    for chance, target, bumped in landings:
        if rules.pay == "leave":
            reward, following = tile.reward, [target]
        elif target is None:
            reward, following = 0, [None]
        else:
            reward, following = tile_at(world, target).reward, sent_to(world, target)
        if bumped:
            reward = rules.bump if rules.bump_replaces else reward + rules.bump
        for after in following:
            yield chance / len(following), reward, after


def arrays(world):
    """Return a world's P[s, a, s'] and R[s, a]."""
    state = {cell: s for s, cell in enumerate(cells(world))}
    P = np.zeros((len(state), len(world.rules.moves), len(state)))
    R = np.zeros(P.shape[:2])
    for (cell, s), (a, move) in product(state.items(), enumerate(world.rules.moves)):
        for chance, reward, after in outcomes(world, cell, move):
            R[s, a] += chance * reward
            if after is not None:
                P[s, a, state[after]] += chance
    return P, R


def worth_visiting(world):
    """Mark the states other than `end` tiles that were paid on entry, and so are worth 0.

    gridlab leads into those and ends the episode there. `arrays` ends it on the step onto one,
    and leads into one only by a teleport. The values are the same, but these columns of P differ.
    """
    ends = np.array([tile_at(world, cell).then == "end" for cell in cells(world)])
    return ~ends | (world.rules.pay == "leave")


def evaluate(P, R, gamma, policy):
    """Return a policy's values; at γ = 1 they are ±inf or NaN where no number is right."""
    P, r = np.einsum("sa,sat->st", policy, P), (policy * R).sum(axis=1)
    n = len(r)
    if gamma < 1:
        return _refined(np.eye(n) - gamma * _exactly(P), r)
    reach = np.linalg.matrix_power(np.eye(n, dtype=bool) | (P > 0), n)
    leaks = P.sum(axis=1) < 1 - 1e-9
    recurrent = (reach <= reach.T).all(axis=1) & ~(reach & leaks).any(axis=1)
    fate = np.zeros(n)
    for s in np.flatnonzero(recurrent):
        loop = reach[s]
        if np.abs(r[loop]).max() > 1e-14:
            balance = np.vstack([P[loop][:, loop].T - np.eye(loop.sum()), np.ones(loop.sum())])
            gain = np.linalg.lstsq(balance, np.eye(len(balance))[-1])[0] @ r[loop]
            fate[s] = np.nan if abs(gain) < 1e-11 else np.inf * gain
    v = np.array([sum(fate[row].tolist()) for row in reach])
    free = (v == 0) & ~recurrent
    v[free] = _refined(np.eye(free.sum()) - _exactly(P)[free][:, free], r[free])
    return v


def solve(P, R, gamma):
    """Return the optimal values below γ = 1, by policy iteration."""
    n, n_actions = R.shape
    actions = np.zeros(n, int)
    while True:
        v = evaluate(P, R, gamma, np.eye(n_actions)[actions])
        q = R + gamma * P @ v
        better = q.max(axis=1) > q[np.arange(n), actions] + 2e-15 * np.abs(q).max()
        if not better.any():
            return v
        actions = np.where(better, q.argmax(axis=1), actions)


def best_gains(P, R):
    """Return each state's best mean reward, by the multichain linear program (Puterman, 9.3)."""
    n, n_actions = R.shape
    flow = P.reshape(-1, n) - (own := np.eye(n).repeat(n_actions, axis=0))
    constraints = np.block([[flow, 0 * flow], [-own, flow]])
    limits = np.concatenate([np.zeros(R.size), -R.ravel()])
    return linprog(np.repeat([1, 0], n), constraints, limits, bounds=(None, None)).x[:n]


def solve_undiscounted(P, R, finite):
    """Return the optimal values of the `finite` states at γ = 1, by a linear program.

    They are the least v with v ≥ R + Pv that is at least 0 wherever the agent can rest.
    """
    usable = finite[:, None] & (P[:, :, ~finite].sum(axis=2) == 0)
    rests = finite
    for _ in finite:
        rests = (usable & (np.abs(R) < 1e-14) & (P[:, :, ~rests].sum(axis=2) == 0)).any(axis=1)
    flow = (P - np.eye(len(R))[:, None])[usable][:, finite]
    bounds = [(0 if rest else None, None) for rest in rests[finite]]
    return linprog(np.ones(finite.sum()), flow, -R[usable], bounds=bounds).x


def _exactly(P):
    """Return P in extended precision, with the rows that miss one only by rounding made whole.

    Near γ = 1 that rounding would move the values by more than a tight error bound has to spare.
    """
    P = P.astype(np.longdouble)
    totals = P.sum(axis=1, keepdims=True)
    return P / np.where(totals > 1 - 1e-12, totals, 1)


def _refined(matrix, right):
    """Solve to the last digit: refine with residuals in extended precision."""
    x = np.zeros(len(right), np.longdouble)
    for _ in range(3):
        x += np.linalg.solve(matrix.astype(float), (right - matrix @ x).astype(float))
    return x.astype(float)
