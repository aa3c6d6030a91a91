"""Starts the real app on this computer, and uses it in Chromium as a person would."""

import math
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from gridlab.worlds import links

ROOT = Path(__file__).parents[2]
CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
BOARD = '[role="application"]'
NOTE_WRITING = """{
    const { prototype } = CanvasRenderingContext2D;
    const { clearRect, fillText } = prototype;
    prototype.clearRect = function (...box) {
        this.canvas.written = [];
        clearRect.apply(this, box);
    };
    prototype.fillText = function (text, x, y, ...room) {
        this.canvas.written.push([text, x, y]);
        fillText.call(this, text, x, y, ...room);
    };
}"""
"""Makes each canvas remember the texts of its current picture, for `App.numbers`."""
SERVE = (sys.executable, "-m", "gridlab", "serve", "--no-browser", "--port")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """The app in a process of its own. `command` gets the port as its last argument."""

    def __init__(self, command=SERVE, path="", cwd=ROOT, **environment):
        self.command, self.path, self.cwd, self.environment = command, path, cwd, environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{path}"

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, str(self.port)], cwd=self.cwd, env=os.environ | self.environment
        )
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), closing(HTTPConnection("127.0.0.1", self.port)) as connection:
                connection.request("GET", f"{self.path}/_stcore/health")
                if connection.getresponse().status == 200:
                    return self
            time.sleep(0.05)
        self.kill()
        raise RuntimeError("the app did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class App:
    """One visitor's tab. `root` is the page, or the frame that holds the app."""

    def __init__(self, page, url):
        self.page = self.root = page
        self.url = url
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: "BidiComponent" in m.text and self.errors.append(m.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path="/", world=None, **view):
        """Open a page on a preset's name or a World, with view keys."""
        query = f"world={world}" if isinstance(world, str) else world and links.to_query(world)
        self.page.goto(f"{self.url}{path}?{'&'.join(filter(None, [query, urlencode(view)]))}")
        return self.settle()

    def settle(self):
        """Wait until every board shows the values of what is painted, and the page has run."""
        self.root.wait_for_function(
            f"""() => document.querySelector('{BOARD}')
                && !document.querySelector('{BOARD}:not([aria-busy="false"])')
                && document.querySelector('[data-test-script-state="notRunning"]')"""
        )
        return self

    def board(self, number=0):
        return self.root.locator(BOARD).nth(number)

    def layout(self, number=0):
        """A board's columns, rows and pixels a cell, while it is not zoomed."""
        return self.board(number).evaluate(
            """async (board) => {
                const source = new URL("gridlab/plot/web/camera.js", location);
                const { Camera } = await import(source.href);
                const [columns, rows] = board.ariaLabel.match(/\\d+/g).map(Number);
                const em = parseFloat(getComputedStyle(board).fontSize);
                const { clientWidth: width, clientHeight: height } = board;
                const sizes = { columns, rows, em, width, height };
                return [columns, rows, Object.assign(new Camera(), sizes).size];
            }"""
        )

    def point(self, x, y, number=0):
        """The centre of a cell on the screen."""
        self.board(number).scroll_into_view_if_needed()
        (columns, rows, size), box = self.layout(number), self.board(number).bounding_box()
        return (
            box["x"] + box["width"] / 2 + (x + 0.5 - columns / 2) * size,
            box["y"] + box["height"] / 2 - (y + 0.5 - rows / 2) * size,
        )

    def written(self, number=0):
        """Each text on a board after the next frame, with its place."""
        return self.board(number).evaluate(
            """async (board) => {
                await new Promise(requestAnimationFrame);
                return board.firstChild.written;
            }"""
        )

    def caption(self, number=0):
        return next(text for text, _, _ in self.written(number) if "γ" in text)

    def numbers(self, number=0):
        """The number that is drawn in each cell, by (x, y)."""
        (columns, rows, size), box = self.layout(number), self.board(number).bounding_box()
        found = {}
        for text, left, top in self.written(number):
            x = math.floor((left - box["width"] / 2) / size + columns / 2)
            y = math.floor((box["height"] / 2 - top) / size + rows / 2)
            if 0 <= x < columns and 0 <= y < rows and re.fullmatch(r"−?([\d.]+|∞)", text):
                found[x, y] = float(text.replace("−", "-").replace("∞", "inf"))
        return found

    def covered(self):
        """The share of the grid that strokes cover in the next frame, until they are solved."""
        (columns, rows, size), pixels = (
            self.layout(),
            self.board().evaluate(
                """async ({ lastChild: overlay }) => {
                await new Promise(requestAnimationFrame);
                const { width, height } = overlay;
                const { data } = overlay.getContext("2d").getImageData(0, 0, width, height);
                return data.filter((alpha, i) => i % 4 === 3 && alpha === 255).length;
            }"""
            ),
        )
        return pixels / (columns * rows * size**2)

    def download(self, button):
        """Click a button, and return the path of the file that it hands out."""
        with self.page.expect_download() as started:
            button.click()
        path = started.value.path()
        return path.rename(path.with_name(started.value.suggested_filename))

    def says(self, words):
        expect(self.root.locator("p", has_text=words).first).to_be_visible()
        return self

    def click(self, x, y, number=0):
        self.page.mouse.click(*self.point(x, y, number))
        return self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.point(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(*end))
        self.page.mouse.up()
        return self.settle()

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).first.click()
        return self.settle()

    def type(self, label, value):
        field = self.root.get_by_label(label, exact=True).first
        field.fill(str(value))
        field.blur()
        return self.settle()

    def choose(self, label, option):
        self.root.get_by_role("combobox", name=label).first.select_option(label=option)
        return self.settle()

    def unfold(self, label):
        self.root.locator("summary", has_text=label).first.click()
        return self

    def link(self):
        """The address, once the writer's short pause is over."""
        self.root.evaluate("new Promise((resolve) => setTimeout(resolve, 120))")
        return self.root.url

    def world(self):
        """The experiment that the address bar holds, which may be one that cannot be solved."""
        return links.from_link(self.link())
