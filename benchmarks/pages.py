"""How long a stroke takes on each page, beside an empty Streamlit round trip, in Chromium.

python -m benchmarks.pages
"""

import random
import sys
from statistics import mean

from playwright.sync_api import sync_playwright

import gridlab as gl
from benchmarks.report import ms, row, table
from benchmarks.solvers_inputs import scattered
from tests.browser.driver import ROOT, App, Server, launch

STROKES = 40
# Started in the checkout, the empty app has gridlab's own Streamlit settings.
EMPTY = (sys.executable, "-m", "streamlit", "run", ROOT / "benchmarks/empty/app.py")
EMPTY += ("--logger.hideWelcomeMessage=true", "--server.port")

STOPWATCH = """() => {
    const stages = {
        board: '[role=application][aria-busy="true"]',
        page: '[aria-busy="true"], [data-test-script-state="running"]',
    };
    window.lap = new Promise((resolve) => addEventListener("pointerdown", async (event) => {
        const times = {};
        while (!(performance.now() > times.page + 100)) {
            await new Promise(requestAnimationFrame);
            for (const [stage, busy] of Object.entries(stages)) {
                if (document.querySelector(busy)) delete times[stage];
                else times[stage] ??= performance.now();
            }
        }
        resolve([times.board, times.page].map((end) => (end - event.timeStamp) / 1000));
    }, { once: true }));
}"""
"""Times from the press to the frames that show the boards' new values, and the whole page."""

FRAME_RATE = """async () => {
    const count = document.querySelector(".count");
    const times = [];
    new MutationObserver(() => times.push(performance.now())).observe(count, { childList: true });
    document.querySelector('[aria-label="Play"]').click();
    while (document.querySelector('[aria-label="Pause"]')) await new Promise(requestAnimationFrame);
    return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
}"""

VIEWS = {
    "Compare": ("/compare", {}),
    **{f"Convergence, {s}": ("/convergence", {"study": s}) for s in ("bounds", "race")},
    **{f"Convergence, {s}": ("/convergence", {"study": s}) for s in ("discount", "contraction")},
    **{f"Equations, {f}": ("/equations", {"form": f}) for f in ("matrices", "cell")},
    **{f"Equations, {f}": ("/equations", {"form": f}) for f in ("system", "series")},
    "Returns": ("/returns", {}),
    "Check": ("/check", {}),
}


def timed_click(app, point):
    app.page.mouse.move(*point)
    app.page.wait_for_timeout(random.uniform(100, 117))
    app.page.evaluate(STOPWATCH)
    app.page.mouse.click(*point)
    return app.page.evaluate("lap")


def strokes(app, empty, world, count):
    """Return the times of an empty trip, the board and the page, taken in turns.

    Each time is a whole number of frames, so a median would jump where a mean does not.
    """
    floor = [(x, y) for y in range(world.height) for x in range(world.width)]
    floor = [cell for cell in floor if world.letter_at(cell) == "."]
    box, laps = empty.board().bounding_box(), []
    for cell in floor[:: len(floor) // (count + 2)][: count + 2]:
        nothing, _ = timed_click(empty, (box["x"] + 5, box["y"] + 5))
        laps.append((nothing, *timed_click(app, app.point(*cell))))
    return [mean(times) for times in zip(*laps[2:], strict=True)]


def like_the_lecture(size):
    return scattered(size, size).replace(settings=gl.load("lava-lake").settings)


def main():
    lake = gl.load("lava-lake")
    worlds = {"17x8": lake, "50x50": like_the_lecture(50), "200x200": like_the_lecture(200)}
    with Server() as ours, Server(EMPTY) as theirs, sync_playwright() as playwright:
        browser, screen = launch(playwright), {"width": 1280, "height": 720}
        app, empty = (App(browser.new_page(viewport=screen), s.url) for s in (ours, theirs))
        empty.open()

        def measure(name, path, size, count, **view):
            app.open(path, worlds[size], **view).page.wait_for_timeout(2000)
            nothing, *times = strokes(app, empty, worlds[size], count)
            row(name, size, ms(nothing), *(f"{ms(t)} ({t / nothing:.1f}x)" for t in times))

        table("A stroke", "Page", "World", "Empty trip, ms", "Board, ms", "Whole page, ms")
        for size in worlds:
            measure("Explore", "/", size, STROKES)
        for size, count in (("17x8", STROKES // 2), ("200x200", 3)):
            for name, (path, view) in VIEWS.items():
                measure(name, path, size, count, **view)

        table("Playback", "World", "Frames a second")
        for size, world in worlds.items():
            app.open(world=world).page.wait_for_timeout(1500)
            row(size, round(app.page.evaluate(FRAME_RATE)))


if __name__ == "__main__":
    main()
