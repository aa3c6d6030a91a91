"""Check: is this table right, and if not, what would produce it?"""

from itertools import chain

import numpy as np

from gridlab.analysis.check import policies, reading, values
from gridlab.analysis.check.report import Cause, Report
from gridlab.analysis.check.trials import OutOfTimeError, endings
from gridlab.errors import InputError
from gridlab.worlds.cells import MAX_UPLOAD
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.world import World

__all__ = ["Cause", "Report", "check"]


def check(world: World, data: bytes, name: str = "", *, limit: int = MAX_UPLOAD) -> Report:
    """Return the verdict on a table of values or moves, of at most `limit` bytes.

    The table's form is told from its content; `name` only says in an error which one it was.
    """
    experiment = Experiment(world)
    grid, answers = experiment.grid, endings(experiment)
    try:
        first = next(answers)
        kind, entries = reading.read(data, grid, first.solution.infinite, limit)
        verdict = values.verdict if kind == "values" else policies.verdict
        # Tables hold infinities and absurd numbers, and what they spoil matches nothing.
        with np.errstate(all="ignore"):
            return verdict(experiment, chain([first], answers), entries)
    except InputError as error:
        raise InputError(f"{name:.200}: {error}" if name else str(error)) from None
    except OutOfTimeError:
        raise InputError(
            "This world could not be solved in the time allowed, so there is nothing to compare "
            "with. Use a smaller world or a lower γ, or run `gridlab check`."
        ) from None
