"""Under a path, behind a proxy, inside a course page, and from a wheel."""

import asyncio
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from playwright.sync_api import expect

from gridlab.worlds import links
from tests.browser.driver import ROOT, Server

STREAMLIT = (sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.port")


@contextmanager
def proxy(port, prefix):
    """Yield the address of a proxy that takes a prefix off each request's path."""

    async def pipe(reader, writer, change=bytes):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(change(data))
        writer.close()

    def stripped(data):
        return data.replace(f" {prefix}/".encode(), b" /", 1)

    async def relay(reader, writer):
        answers, questions = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pipe(reader, questions, stripped), pipe(answers, writer))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay, "127.0.0.1", 0)
    listener = asyncio.run_coroutine_threadsafe(starting, loop).result()
    yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}{prefix}"
    loop.call_soon_threadsafe(listener.close)


def use(app):
    """Paint, hover and play, which between them need every kind of request."""
    app.click(1, 1)
    expect(app.root.locator(".inspector").first).to_contain_text("Lava at (1, 1)")
    expect(app.press("Step forward").root.locator(".count")).to_have_text("0 / 94")
    expect(app.root.locator(".scatterlayer").first).to_be_visible()


def test_streamlit_run_serves_under_a_base_path(visitor):
    with Server(STREAMLIT, "/rl/grid", STREAMLIT_SERVER_BASE_URL_PATH="rl/grid") as server:
        app = visitor(server)
        use(app.open("/compare", backups="true"))
        use(app.open())


def test_a_proxy_may_add_a_path_that_the_server_knows_nothing_of(visitor, server):
    with proxy(server.port, "/course") as url:
        app = visitor(SimpleNamespace(url=url))
        use(app.open())
        use(app.open("/compare", backups="true"))
        assert all(request.removeprefix("blob:").startswith(url[:-7]) for request in app.requests)


def test_inside_another_site_the_link_can_be_copied(app, tmp_path):
    frame = f'<iframe src="{app.url}/?embed=true" width="1200" height="640"></iframe>'
    (tmp_path / "index.html").write_text(f"<input>{frame}")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        app.page.goto(f"http://localhost:{site.server_port}/")
        site.shutdown()
    app.root = app.page.frames[1]
    use(app.settle())
    app.press("Copy link").says("The link is copied")
    app.page.locator("input").press("Control+v")
    assert links.from_link(app.page.locator("input").input_value()).letter_at((1, 1)) == "L"


def test_the_wheel_runs_outside_the_checkout(visitor, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    subprocess.run([*install, "-t", tmp_path / "site", *tmp_path.glob("*.whl")], check=True)
    command = (sys.executable, tmp_path / "site/bin/gridlab", "--no-browser", "--port")
    with Server(command, cwd=tmp_path, PYTHONPATH=tmp_path / "site") as server:
        app = visitor(server)
        use(app.open())
        assert all(url.removeprefix("blob:").startswith(server.url) for url in app.requests)
    assert list((tmp_path / "site/gridlab/core/__pycache__").glob("*.nbi"))
