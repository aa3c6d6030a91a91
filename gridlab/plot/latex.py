"""A world's numbers in the lectures' formulas, as LaTeX that needs only amsmath.

No text of a user's goes in here: only numbers, states and moves. With `columns`, matrices are
written as in the convention where the columns of P sum to one.
"""

from gridlab.analysis.equations import MatrixName, Series, System, entries, payments
from gridlab.analysis.explain import successors
from gridlab.core.solution import Solution
from gridlab.plot.typeset import (
    NEWLINE,
    TERMS_SHOWN,
    aligned,
    bracketed,
    chance,
    equal,
    factor,
    listed,
    look_ahead,
    number,
    state,
    vector,
    weighted,
)
from gridlab.worlds.moves import MoveName

_ARROWS: frozendict[MoveName, str] = frozendict(
    {
        "up": r"\uparrow",
        "right": r"\rightarrow",
        "down": r"\downarrow",
        "left": r"\leftarrow",
        "up-right": r"\nearrow",
        "down-right": r"\searrow",
        "down-left": r"\swarrow",
        "up-left": r"\nwarrow",
        "stay": r"\circ",
    }
)
_LOOK_AHEAD = r"R(s, a) + \gamma \textstyle\sum_{s'} p(s' \mid s, a)\,"


def arrows(system: System) -> list[str]:
    """Return the symbol of each move."""
    return [f"{{{_ARROWS[move]}}}" for move in system.experiment.world.rules.moves]


def definition(system: System, name: MatrixName, move: int, *, columns: bool) -> str:
    """Return what a matrix holds, or what it is made from."""
    a, at = arrows(system)[move], "ji" if columns else "ij"
    by_move = "ai" if columns else "ia"
    match name:
        case "policy":
            return rf"\Pi_{{{by_move}}} = \pi(a \mid s_i)"
        case "transitions":
            return rf"[T_{a}]_{{{at}}} = p(s_j \mid s_i, {a})"
        case "rewards":
            return rf"R_{{{by_move}}} = \textstyle\sum_r p(r \mid s_i, a)\, r"
        case "P":
            mixed = rf"\textstyle\sum_a \Pi_{{{by_move}}}\, [T_a]_{{{at}}}"
            return rf"[P_\pi]_{{{at}}} = p(s_j \mid s_i) = {mixed}"
        case "r":
            return rf"r_\pi = (R \odot \Pi){r'^\top' * columns}\, \mathbf{{1}}"


def matrix(system: System, name: MatrixName, move: int, pinned: int, *, columns: bool) -> str:
    """Return a small matrix in full, with its states and moves named and one state's boxed."""
    write = number if name in ("rewards", "r") else chance
    states = [state(s) for s in range(system.size)]
    heads = {"policy": arrows(system), "rewards": arrows(system), "r": [r"r_\pi"]}.get(name, states)
    rows = [["", *heads]]
    for s, row in enumerate(system.matrix(name, move).toarray().tolist()):
        cells = [states[s], *map(write, row)]
        rows.append([rf"\boxed{{{cell}}}" for cell in cells] if s == pinned else cells)
    if columns and name != "r":
        rows = [list(column) for column in zip(*rows, strict=True)]
    head, *body = (" & ".join(row) for row in rows)
    shape = "c|" + "c" * (len(rows[0]) - 1)
    return rf"\begin{{array}}{{{shape}}} {head} \\ \hline {NEWLINE.join(body)} \end{{array}}"


def matrix_row(system: System, name: MatrixName, move: int, s: int) -> str:
    """Return one state's entries of a matrix; for P and r, with the sums that make them."""
    mdp, policy, here = system.experiment.mdp, system.solution.policy[s], state(s)
    moves = arrows(system)
    match name:
        case "policy":
            return listed(
                rf"\pi({a} \mid {here}) = {chance(p)}" for a, p in zip(moves, policy, strict=True)
            )
        case "rewards":
            return listed(
                f"R({here}, {a}) = {number(r)}" for a, r in zip(moves, mdp.rewards[s], strict=True)
            )
        case "r":
            total = weighted(zip(policy, map(factor, mdp.rewards[s]), strict=True), None)
            return rf"r_\pi({here}) = {equal(total, number(system.process[1][s]))}"
        case _ if system.ending[s]:
            return rf"p(s' \mid {here}) = 0 \text{{ for every }} s' \text{{: the episode ends}}"
        case "transitions":
            return listed(
                rf"p({state(t)} \mid {here}, {moves[move]}) = {chance(p)}"
                for t, p in sorted(successors(mdp, s, move).items())
            )
        case "P":
            by_move = [successors(mdp, s, a) for a in range(mdp.n_actions)]

            def mixed(t: int) -> str:
                ways = zip(policy, by_move, strict=True)
                return weighted(((pi, chance(to[t])) for pi, to in ways if t in to), None)

            return listed(
                rf"p({state(t)} \mid {here}) = {equal(mixed(t), chance(p))}"
                for t, p in entries(system.process[0], s).items()
            )


def expected_rewards(system: System, s: int) -> str:
    """Return R(s, a) for each move, from what its outcomes pay."""
    mdp = system.experiment.mdp
    lines = [r"R(s, a) &= \textstyle\sum_r p(r \mid s, a)\, r"]
    for a, arrow in _moves(system, s).items():
        total = weighted((p, factor(paid)) for paid, p in payments(mdp, s, a).items())
        lines.append(f"R({state(s)}, {arrow}) &= {equal(total, number(mdp.rewards[s, a]))}")
    return aligned(lines)


def q_from_v(system: System, s: int) -> str:
    """Return Q(s, a) for each move, from the values of its successors."""
    mdp, solution = system.experiment.mdp, system.solution
    lines = [rf"Q_\pi(s, a) &= {_LOOK_AHEAD} V_\pi(s')"]
    for a, arrow in _moves(system, s).items():
        following = [(p, factor(solution.values[t])) for t, p in successors(mdp, s, a).items()]
        total = look_ahead(mdp.rewards[s, a], system.gamma, following, TERMS_SHOWN)
        lines.append(rf"Q_\pi({state(s)}, {arrow}) &= {equal(total, number(solution.q[s, a]))}")
    return aligned(lines)


def v_from_q(system: System, s: int) -> str:
    """Return V(s) as the policy's average of Q(s, ·)."""
    solution = system.solution
    total = weighted(zip(solution.policy[s], map(factor, solution.q[s]), strict=True), None)
    result = equal(total, number(solution.values[s])).replace(" = ", rf"{NEWLINE}&= ")
    return aligned(
        [
            r"V_\pi(s) &= \textstyle\sum_a \pi(a \mid s)\, Q_\pi(s, a)",
            rf"V_\pi({state(s)}) &= {result}",
        ]
    )


def optimality(system: System, optimal: Solution, s: int) -> str:
    """Return V*(s) as the largest Q*(s, ·), and the moves that attain it."""
    moves = _moves(system, s)
    options = r",\ ".join(number(optimal.q[s, a]) for a in moves)
    best = r",\ ".join(arrow for a, arrow in moves.items() if optimal.best[s, a])
    attained = rf",\quad \pi_*({state(s)}) \in \{{{best}\}}" if len(moves) > 1 else ""
    return aligned(
        [
            rf"Q_*(s, a) &= {_LOOK_AHEAD} \max_{{a'}} Q_*(s', a')",
            rf"V_*(s) &= \textstyle\max_a Q_*(s, a) = \max_a \big[{_LOOK_AHEAD} V_*(s')\big]",
            rf"V_*({state(s)}) &= \max\{{{options}\}} = {number(optimal.values[s])}{attained}",
        ]
    )


def equations(system: System, states: range) -> str:
    """Return some states' equations for the screen, with dots for the others."""
    dots = [r"&\;\;\vdots"]
    lines = [_equation(system, s, 4, TERMS_SHOWN) for s in states]
    return aligned(dots * (states.start > 0) + lines + dots * (states.stop < system.size))


def document(system: System, states: range | None = None) -> str:
    """Return the system of equations, or some of them, with every term, to paste into a text."""
    states = range(system.size) if states is None else states
    lines = NEWLINE.join(_equation(system, s, 10, None) for s in states)
    return f"{{\\allowdisplaybreaks\n\\begin{{align*}}\n{lines}\n\\end{{align*}}}}\n"


def bellman(system: System, *, columns: bool, in_full: bool) -> str:
    """Return v = r + γPv, with all its numbers if `in_full`."""
    p, r = system.process
    symbols = rf"v_\pi = r_\pi + \gamma {_p(columns)} v_\pi"
    if not in_full:
        return symbols
    shown = p.toarray().T if columns else p.toarray()
    written = bracketed(map(chance, row) for row in shown.tolist()) + r"^{\!\top}" * columns
    return rf"{symbols} = {vector(r)} + {number(system.gamma, 10)} {written} v_\pi"


def closed_form(system: System, s: int, *, columns: bool, in_full: bool) -> str:
    """Return v = (I − γP)⁻¹ r, with all its numbers if `in_full`, or else one state's value."""
    symbols = rf"v_\pi = (I - \gamma {_p(columns)})^{{-1}} r_\pi"
    if not in_full:
        return rf"{symbols}, \qquad v({state(s)}) = {number(system.solution.values[s])}"
    inverse = bracketed(map(number, row) for row in system.inverse().tolist())
    return f"{symbols} = {inverse} {vector(system.process[1])} = {vector(system.solution.values)}"


def series(system: System, found: Series, s: int, *, columns: bool) -> str:
    """Return the Neumann series, and its first terms in one state."""
    p = _p(columns)
    limit = rf"\;\longrightarrow\; (I - \gamma {p})^{{-1}} r_\pi" if system.invertible else ""
    terms = [factor(term) for term in found.terms[: found.stop].tolist()]
    if len(terms) > TERMS_SHOWN:
        terms[TERMS_SHOWN - 2 : -1] = [r"\dots"]
    total = equal(" + ".join(terms), number(found.total[s]))
    return aligned(
        [
            rf"v_k &= r_\pi + \gamma {p} r_\pi + \dots + (\gamma {p})^{{k-1}} r_\pi {limit}",
            rf"v_{{{found.stop}}}({state(s)}) &= {total}",
        ]
    )


def _equation(system: System, s: int, places: int, most: int | None) -> str:
    p, r = system.process
    following = [(weight, f"v({state(t)})") for t, weight in entries(p, s).items()]
    return f"v({state(s)}) &= {look_ahead(r[s], system.gamma, following, most, places)}"


def _moves(system: System, s: int) -> dict[int, str]:
    """Return the moves worth telling apart: on a tile with a `then`, any move a does the same."""
    return dict(enumerate(arrows(system))) if system.experiment.grid.steerable[s] else {0: "a"}


def _p(columns: bool) -> str:
    return r"P_\pi^\top" if columns else r"P_\pi"
