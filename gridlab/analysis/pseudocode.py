"""Each method as a lecture would write it."""

from typing import Literal

from gridlab.core.methods import EVALUATION_SWEEPS
from gridlab.worlds.settings import Settings

type Phase = Literal["start", "step", "stop"]

_LOOK_AHEAD = "R(s,a) + γ Σ p(s′|s,a)"


def pseudocode(settings: Settings) -> list[tuple[str, Phase | None]]:
    """Return the chosen method's lines, each with the phase of a run that it belongs to."""
    combine = "max_a" if settings.optimal else "Σ_a π(a|s)"
    body: list[tuple[str, Phase | None]]
    match settings.method:
        case "direct":
            return [("P, r ← the reward process of π", None), ("solve (I − γP) V = r", "stop")]
        case "auto":
            return [
                ("back up states in whatever order is fastest", None),
                ("until ‖BV − V‖ / (1 − γ) ≤ tolerance", "stop"),
            ]
        case "sync":
            body = [
                ("  V_old ← V", None),
                ("  for each state s", None),
                (f"    V(s) ← {combine} [{_LOOK_AHEAD} V_old(s′)]", "step"),
                ("until max |V − V_old| ≤ ε", "stop"),
            ]
        case "in-place":
            body = [
                ("  for each state s, in order", None),
                (f"    V(s) ← {combine} [{_LOOK_AHEAD} V(s′)]", "step"),
                ("until no V(s) changed by more than ε", "stop"),
            ]
        case "q-iteration":
            body = [
                (f"  Q(s,a) ← {_LOOK_AHEAD} V(s′), for all s, a", "step"),
                (f"  V(s) ← {combine} Q(s,a), for all s", "step"),
                ("until no Q(s,a) changed by more than ε", "stop"),
            ]
        case "policy-iteration" | "modified-policy-iteration":
            exact = settings.method == "policy-iteration"
            evaluation = (
                "(I − γP_π)⁻¹ r_π" if exact else f"r_π + γ P_π V, {EVALUATION_SWEEPS} times"
            )
            body = [
                (f"  π(s) ← argmax_a [{_LOOK_AHEAD} V(s′)]", "step"),
                (f"  V ← {evaluation}", "step"),
                (f"until {'π is stable or ' if exact else ''}V changed by at most ε", "stop"),
            ]
    return [("V ← the starting values", "start"), ("repeat", None), *body]
