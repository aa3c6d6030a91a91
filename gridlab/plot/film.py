"""A run as scenes: which numbers, arrows and caption the board shows at each moment."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from gridlab import digits
from gridlab.analysis.improvement import not_greedy
from gridlab.analysis.playback import Moment, Playback
from gridlab.analysis.summary import step_name
from gridlab.plot.scene import Frame, Json, Scene, limit_of
from gridlab.worlds.model import Model

type Layer = Literal["values", "q", "rewards"]

WINDOW_BYTES = 3_000_000
"""The browser fetches frames about this many bytes at a time."""


class Style(Model):
    """How to show a run."""

    layer: Layer = "values"
    greedy: bool = False
    """Whether to highlight the greedy moves."""
    limit: float | None = None
    """The colour limit, where several boards share one."""


@dataclass(frozen=True)
class Film:
    """Draws a playback. Every frame has the last one's colours and digits, so nothing jumps."""

    playback: Playback
    style: Style = field(default_factory=Style)

    @cached_property
    def limit(self) -> float:
        if self.style.layer == "rewards":
            return limit_of(self.playback.experiment.grid.rewards)
        solution = self.playback.solution
        return self.style.limit or limit_of(
            solution.q if self.style.layer == "q" else solution.values
        )

    @cached_property
    def decimals(self) -> int:
        experiment = self.playback.experiment
        if self.style.layer == "rewards":
            return digits.exact_decimals(
                [t.reward for t in experiment.world.tiles_in_use().values()]
            )
        return self.value_decimals

    @cached_property
    def value_decimals(self) -> int:
        chosen = self.playback.experiment.settings.decimals
        return digits.suitable_decimals(self.playback.solution.values, chosen)

    @cached_property
    def result(self) -> Frame:
        """The last frame."""
        return self.frame(self.playback.at())

    def scene(self, index: int | None = None) -> Scene:
        """Return the scene of one moment, by default the last."""
        is_last = self.playback.clamp(index) == self.playback.last
        frame = self.result if is_last else self.frame(self.playback.at(index))
        return Scene(self.playback.experiment.grid, frame, self.limit, self.decimals)

    def frame(self, moment: Moment) -> Frame:
        experiment, shown, layer = self.playback.experiment, moment.solution, self.style.layer
        is_last = shown is self.playback.solution
        # A round of policy iteration shows the policy it evaluated; the result shows every tie.
        kept = None if is_last and shown.converged else shown.estimate.policy
        arrows = shown.policy if kept is None else kept
        marks = kept is not None or (
            experiment.settings.painted and not experiment.settings.optimal
        )
        return Frame(
            caption=self._caption(moment),
            values={"values": shown.values, "rewards": experiment.grid.rewards, "q": None}[layer],
            wedges=shown.q if layer == "q" else None,
            arrows=arrows,
            greedy=shown.best if self.style.greedy else None,
            marked=not_greedy(arrows, shown.best) & experiment.grid.steerable if marks else None,
            focus=moment.state,
            phase="stop" if is_last else "step" if moment.sweep else "start",
        )

    def frames(self, start: int, count: int) -> list[Json]:
        """Return up to `count` frames from `start` on, as the canvas takes them."""
        scene = self.scene()
        moments = islice(self.playback.starting_at(start), count)
        return [scene.describe_frame(self.frame(moment)) for moment in moments]

    def frames_in(self, size: int) -> int:
        """Return how many frames fit into `size` bytes; at least one."""
        mdp = self.playback.experiment.mdp
        per_move = 11 if self.style.layer == "q" else 2
        return max(1, size // (mdp.n_states * (10 + per_move * mdp.n_actions) + 2000))

    def _caption(self, moment: Moment) -> str:
        settings = self.playback.experiment.settings
        if self.style.layer == "rewards":
            return "Rewards"
        name = ("Q" if self.style.layer == "q" else "V") + ("*" if settings.optimal else "")
        if not settings.uses("sweeps"):
            return f"{name}, γ = {settings.gamma:.12g}"
        step = f"{step_name(settings)} {moment.sweep:,}"
        if moment.state is not None:
            step += f", s{moment.state + 1}"
        return f"{name}, γ = {settings.gamma:.12g}, {step}"
