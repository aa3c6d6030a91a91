"""Grid worlds and finite MDPs, solved exactly and explained.

Every name is imported on first use, so `import gridlab` loads no Numba, Plotly or Streamlit.
"""

lazy import gridlab.plot as plot
lazy from gridlab.core.auto import evaluate, solve
lazy from gridlab.core.bellman import Backup
lazy from gridlab.core.loop import run
lazy from gridlab.core.mdp import MDP
lazy from gridlab.core.methods import (
    in_place_sweeps,
    modified_policy_iteration,
    policy_iteration,
    q_iteration,
    synchronous_sweeps,
)
lazy from gridlab.core.policies import uniform_policy
lazy from gridlab.core.solution import Solution
lazy from gridlab.errors import InputError
lazy from gridlab.worlds.experiment import Experiment
lazy from gridlab.worlds.loading import load
lazy from gridlab.worlds.world import World

__all__ = [
    "MDP",
    "Backup",
    "Experiment",
    "InputError",
    "Solution",
    "World",
    "evaluate",
    "in_place_sweeps",
    "load",
    "modified_policy_iteration",
    "plot",
    "policy_iteration",
    "q_iteration",
    "run",
    "solve",
    "synchronous_sweeps",
    "uniform_policy",
]
