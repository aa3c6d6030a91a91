"""Starting up, and each feature through the command line and the API, on small and large worlds.

python -m benchmarks.interfaces
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import gridlab as gl
from benchmarks.pages import EMPTY
from benchmarks.report import ms, row, table
from benchmarks.solvers_inputs import maze, windy
from gridlab.analysis import bounds, convergence, discounts
from gridlab.analysis.check import check
from gridlab.analysis.returns import Walker
from gridlab.plot import offline, tables
from gridlab.worlds import files
from tests.browser.driver import App, Server, launch

WORLDS = {
    "cliff-walk": gl.load("cliff-walk").with_settings(gamma=0.9),
    "wind 60x60": windy(60, slip=0.1),
    "maze 199x199": maze(199, slip=0.2),
}


def seconds(call, repeats=3):
    """Return the best time of a few calls."""

    def once():
        began = time.perf_counter()
        call()
        return time.perf_counter() - began

    return min(once() for _ in range(repeats))


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=False))


def starting(folder):
    table("Starting", "App", "Until it answers, ms", "First page load, ms")
    servers = {
        "An empty Streamlit app": Server(EMPTY),
        "gridlab, the first time": Server(NUMBA_CACHE_DIR=folder),
        "gridlab, later": Server(NUMBA_CACHE_DIR=folder),
    }
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name, server in servers.items():
            start = seconds(server.start, 1)
            row(name, ms(start), ms(seconds(App(browser.new_page(), server.url).open, 1)))
            server.kill()


def command_line(folder):
    table("The command line, ms", "Command", *WORLDS)
    for name, world in WORLDS.items():
        (folder / f"{name}.toml").write_text(files.to_toml(world), "utf-8")
        (folder / f"{name}.csv").write_text(early_table(world), "utf-8")
    row("`import numba`, for scale", ms(python("-c", "import numba")), "", "")
    for command in ("--help", "worlds"):
        row(f"`{command}`", ms(python("-m", "gridlab", command)), "", "")
    for command in ("link", "solve", "solve --format json", "solve --format html", "check"):
        times = []
        for name in WORLDS:
            given = [folder / f"{name}.toml", *[folder / f"{name}.csv"] * (command == "check")]
            times.append(python("-m", "gridlab", *command.split(), *given))
        row(f"`{command}`", *map(ms, times))


def early_table(world):
    early = gl.Experiment(world.with_settings(sweeps=7))
    return tables.render(early, early.run(), "csv")


def api():
    features = {
        "Sweeps to ε": lambda e: e.run(),
        "`gl.solve`": lambda e: gl.solve(e.mdp),
        "A frame": lambda e: e.to_frame(),
        "A Plotly heatmap": lambda e: gl.plot.values(e.world, e.run()),
        "The offline page": lambda e: offline.page(e, e.run()),
        "Banach's bounds": lambda e: bounds.banach(e, e.run()),
        "The race": convergence.race,
        "Policy changes along γ, 240 solves": lambda e: discounts.policy_changes(e.grid, 240),
        "2,000 episodes": lambda e: Walker(e).sample(2000),
        "Check": lambda e: check(e.world, early_table(e.world).encode()),
    }
    table("The API, from a world, ms", "Feature", *WORLDS)
    for name, use in features.items():
        times = [seconds(lambda w=w, use=use: use(gl.Experiment(w))) for w in WORLDS.values()]
        row(name, *map(ms, times))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        starting(name)
        command_line(Path(name))
    api()
