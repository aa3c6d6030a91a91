"""How a world is to be solved: the one table of settings behind files, links, CLI and app."""

import re
from typing import Literal

from pydantic import Field, field_validator

from gridlab.core.limits import MAX_SWEEPS
from gridlab.worlds import policy_tables
from gridlab.worlds.model import Model

type Method = Literal[
    "sync",
    "in-place",
    "q-iteration",
    "direct",
    "policy-iteration",
    "modified-policy-iteration",
    "auto",
]
type Init = Literal["zeros", "rewards", "random"]
type Order = Literal["states", "reversed", "from-exits", "random"]

NAMED_POLICIES = ("optimal", "uniform", "unblocked")
POLICY_ITERATIONS = ("policy-iteration", "modified-policy-iteration")

_SWEEPING = frozenset({"epsilon", "sweeps", "init", "seed"})
_USED_BY: frozendict[Method, frozenset[str]] = frozendict(
    {
        "sync": _SWEEPING,
        "in-place": _SWEEPING | {"order"},
        "q-iteration": _SWEEPING,
        "direct": frozenset(),
        "policy-iteration": _SWEEPING,
        "modified-policy-iteration": _SWEEPING,
        "auto": frozenset({"tolerance"}),
    }
)


class Settings(Model):
    """The `[settings]` of a world file, which are also the command line's options."""

    gamma: float = Field(0.9, ge=0, le=1, description="the discount γ, from 0 to 1")
    policy: str = Field("optimal", description="optimal, uniform, unblocked, or a table of arrows")
    explore: float = Field(
        0.0, ge=0, le=1, description="the share of a given policy to spread over all moves"
    )
    method: Method = Field("sync", description="how to solve")
    epsilon: float = Field(
        1e-6, gt=0, description="stop after the first sweep whose largest change is at most this"
    )
    sweeps: int | None = Field(
        None, ge=0, le=MAX_SWEEPS, description="do exactly this many sweeps instead"
    )
    init: Init = Field("zeros", description="the starting values")
    order: Order = Field("states", description="the order of an in-place sweep")
    seed: int = Field(0, ge=0, lt=2**53, description="the seed of everything random")
    decimals: int | None = Field(None, ge=0, le=6, description="decimal places shown")
    tolerance: float = Field(1e-6, gt=0, description="for auto: the largest error allowed")

    @field_validator("policy")
    @classmethod
    def _one_spelling(cls, policy: str) -> str:
        name = policy.strip().lower()
        if name in NAMED_POLICIES:
            return name
        if re.fullmatch(r"[a-z][a-z_. /-]*", name) and name.strip("vo. "):
            raise ValueError(
                f"{policy!r:.40} is unknown; use optimal, uniform, unblocked or a table of arrows"
            )
        return policy_tables.tidied(policy)

    @property
    def optimal(self) -> bool:
        """Whether the optimal values are sought, as they always are by policy iteration."""
        return self.policy == "optimal" or self.method in POLICY_ITERATIONS

    @property
    def painted(self) -> bool:
        """Whether the policy is a table rather than a name."""
        return self.policy not in NAMED_POLICIES

    def uses(self, name: str) -> bool:
        """Say whether the setting `name` has any effect, given the method and the policy."""
        if name == "explore":
            return not self.optimal
        return name in {"gamma", "policy", "method", "decimals"} | _USED_BY[self.method]
