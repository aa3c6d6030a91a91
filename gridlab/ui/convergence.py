"""The topics of the Convergence page. Each has its boards, and notes that are computed later."""

from typing import Literal

from gridlab.analysis import bounds, convergence, findings
from gridlab.analysis.summary import counted, step_name
from gridlab.core.solution import Status
from gridlab.plot import convergence as pictures
from gridlab.plot import parts
from gridlab.plot.film import Style
from gridlab.plot.parts import Part, chart, group, text
from gridlab.plot.scene import limit_of
from gridlab.ui import boards, outcome, solving
from gridlab.ui.controls import choice, options, setting, view_key
from gridlab.ui.desk import Notes, Topic
from gridlab.ui.settings_panel import METHODS, STARTS
from gridlab.ui.views import View
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.settings import POLICY_ITERATIONS, Init, Settings
from gridlab.worlds.world import World

type Study = Literal["bounds", "race", "discount", "contraction"]

STUDIES: frozendict[Study, str] = frozendict(
    {"bounds": "Bounds", "race": "Race", "discount": "Sweeps by γ", "contraction": "Contraction"}
)

_SWEEP_BOUNDS = r"""\|v_k - v_\infty\| \le
\underbrace{\tfrac{\gamma}{1 - \gamma}\, \|v_k - v_{k-1}\|}_{\text{after the fact}} \le
\underbrace{\tfrac{\gamma^k}{1 - \gamma}\, \|v_1 - v_0\|}_{\text{before the fact}}"""
_ROUND_BOUNDS = r"""\|v_k - v_\infty\| \le \min \Big\{
\underbrace{\tfrac{1}{1 - \gamma}\, \|B v_k - v_k\|}_{\text{after the fact}},\
\underbrace{\tfrac{2 \gamma^k}{1 - \gamma}\, \|B v_0 - v_0\|}_{\text{before the fact}} \Big\}"""
_CONTRACTION = r"\|B u - B v\|_\infty \le \gamma\, \|u - v\|_\infty"


class ConvergenceView(View):
    study: Study = "bounds"
    errors: bool = False
    """Whether the race shows true errors rather than residuals."""
    rival: Init = "random"
    """The contraction's second starting table."""


def switch(view: ConvergenceView) -> Part:
    """The choice of a topic. Only the contraction opens on the starting tables."""
    effects = {
        name: [(view_key("study"), key), (view_key("sweep"), 0 if key == "contraction" else None)]
        for key, name in STUDIES.items()
    }
    return options("Topic", effects, STUDIES[view.study])


def topic(world: World, view: ConvergenceView) -> Topic:
    """Return the chosen topic for a world that sweeps until ε."""
    match view.study:
        case "race":
            experiment = solving.experiment(world)
            scene = pictures.last_changes(experiment.grid, convergence.last_changes(experiment))
            names = {False: "Residual", True: "True error"}
            measure = choice("Race by", view_key("errors"), view.errors, names)
            return Topic([parts.board(scene)], [measure], _race(experiment, view))
        case "contraction":
            return _two_tables(world, view)
        case "bounds" | "discount":
            run = solving.solve(world)
            board = boards.film_board(boards.film_of(run), view.sweep)
            player = parts.player(run.solution.sweeps, step_name(world.settings))
            return Topic([board], [player], (_bounds if view.study == "bounds" else _discount)(run))


def departure(chosen: Settings, studied: Settings) -> Part | None:
    """Say so if the page sweeps otherwise than the settings ask."""
    if chosen.method != studied.method:
        return text(f"“{METHODS[chosen.method]}” has no sweeps; these are synchronous.", "muted")
    if chosen.sweeps is not None:
        return text(f"This page runs until ε, rather than to sweep {chosen.sweeps:,}.", "muted")
    return None


def _bounds(run: solving.Run) -> Notes:
    experiment, solution, settings = run.experiment, run.solution, run.experiment.settings
    found = bounds.banach(experiment, solution)
    figure = pictures.bounds(solution.residuals, found, settings.epsilon, step_name(settings))
    yield text(findings.of_bounds(experiment, solution, found), "lead")
    yield group("tall", chart(figure, "Residual, true error and bounds", frames_per_x=1))
    yield outcome.infinite_cells(run)
    if settings.gamma < 1:
        yield _ROUND_BOUNDS if settings.method in POLICY_ITERATIONS else _SWEEP_BOUNDS


def _race(experiment: Experiment, view: ConvergenceView) -> Notes:
    lanes = convergence.race(experiment)
    is_held = convergence.held_cells_decide(experiment, [*lanes.values()])
    figure = pictures.race(lanes, experiment.settings.epsilon, errors=view.errors)
    rows = [_result(name, lane) for name, lane in lanes.items()]
    if not experiment.settings.optimal:
        rows.append(["Closed form", "", "one linear solve", ""])
    yield group(
        "advice roomy",
        text(findings.of_race(experiment, lanes), "lead"),
        outcome.END_EPISODES if is_held else None,
    )
    yield group("medium", chart(figure, "The methods, by backups done"))
    yield parts.table(["Method", "Sweeps or rounds", "Backups", "True error"], rows, "The race")
    if lanes:
        yield outcome.infinite_cells(solving.Run(experiment, lanes["Synchronous"].solution))
    if any(lane.solution.status is Status.OUT_OF_TIME for lane in lanes.values()) or not lanes:
        yield text(findings.OUT_OF_TIME, "warning")


def _result(name: str, lane: convergence.Lane) -> list[str]:
    run = lane.solution
    endings = {Status.CONVERGED: "", Status.ELSEWHERE: ", to other values"}
    solves = f" and {counted(lane.solves, 'solve')}" if lane.solves else ""
    return [
        name,
        f"{run.sweeps:,}{endings.get(run.status, ', unfinished')}",
        f"{lane.backups[-1]:,.0f}{solves}",
        f"{lane.errors[-1]:.2g}",
    ]


def _discount(run: solving.Run) -> Notes:
    experiment, solution = run.experiment, run.solution
    gamma, step = experiment.settings.gamma, step_name(experiment.settings)
    efforts = convergence.efforts(experiment)
    ratios = convergence.ratios(solution.residuals, solution.values)
    yield text(findings.of_ratios(experiment, solution), "lead")
    yield group(
        "stack halves",
        chart(pictures.efforts(efforts, gamma, step), "Sweeps needed against γ", clickable=True),
        chart(pictures.ratios(ratios, gamma, step), "Ratio of residuals", frames_per_x=1),
    )
    yield outcome.infinite_cells(run)
    if len(efforts) < len({*convergence.GAMMAS, gamma}):
        yield text(findings.OUT_OF_TIME, "warning")
    elif not all(effort.finished for effort in efforts):
        yield text("A triangle marks a run that was stopped before it reached ε.", "muted")


def _two_tables(world: World, view: ConvergenceView) -> Topic:
    first, second = runs = [solving.solve(w) for w in convergence.two_starts(world, view.rival)]
    style = Style(limit=limit_of(*(run.solution.values for run in runs)))
    last = max(run.solution.sweeps for run in runs)

    def notes() -> Notes:
        distances = convergence.distances(first.experiment, second.experiment, last)
        figure = pictures.contraction(distances, world.settings.gamma)
        yield text(findings.of_contraction(first.solution, distances), "lead")
        yield group("low", chart(figure, "Distance between the two tables", frames_per_x=1))
        yield outcome.infinite_cells(first)
        yield text(findings.OUT_OF_TIME, "warning") if len(distances) <= last else None
        yield _CONTRACTION

    starts = group(
        "row backstage",
        choice("Left starts at", setting("init"), world.settings.init, STARTS),
        choice("Right at", view_key("rival"), second.experiment.settings.init, STARTS),
    )
    shown = [
        boards.film_board(boards.film_of(run, style), view.sweep, name)
        for run, name in zip(runs, ("board", "rival"), strict=True)
    ]
    return Topic(shown, [parts.player(last, speed=10), starts], notes())
