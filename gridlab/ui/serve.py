"""`gridlab serve`: start the app, on this computer only unless the room is invited."""

import threading
import time
import webbrowser
from contextlib import closing, suppress
from http.client import HTTPConnection
from io import StringIO
from pathlib import Path
from socket import create_server

lazy import segno
lazy from streamlit.web import cli

from gridlab.errors import InputError
lazy from gridlab.ui import sharing

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent
"""Holds `streamlit_app.py` and `pages/`: a folder inside the wheel, or the checkout."""

USUAL_PORTS = range(8501, 8601)


def serve(port: int | None, browser: bool, lan: bool) -> int:
    """Run the app until it is interrupted."""
    port = _free_port(USUAL_PORTS if port is None else range(port, port + 1))
    print(f"gridlab is starting at http://localhost:{port}  (Ctrl-C stops it)", flush=True)
    if lan:
        print(room_notice(port), flush=True)
    if browser:
        threading.Thread(target=_open_when_ready, args=[port], daemon=True).start()
    cli.main(arguments(port, lan), standalone_mode=False)
    return 0


def arguments(port: int, lan: bool) -> list[str]:
    """Return Streamlit's command line. A flag beats any setting in the user's environment."""
    return [
        "run",
        str(ROOT / "streamlit_app.py"),
        f"--server.address={'0.0.0.0' if lan else '127.0.0.1'}",
        f"--server.port={port}",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
    ]


def room_notice(port: int) -> str:
    """Return the addresses at which the room reaches the app, and the first as a QR code."""
    addresses = [f"http://{address}:{port}" for address in sharing.room_addresses()]
    if not addresses:
        return "This computer is on no network, so nobody else can reach the app yet."
    code = StringIO()
    segno.make_qr(addresses[0]).terminal(code, compact=True)
    return f"{code.getvalue()}Anyone on this network can open {' or '.join(addresses)}"


def _free_port(ports: range) -> int:
    for port in ports:
        with suppress(OSError, OverflowError), create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(f"Port {ports[0]} is not free; choose another with --port.")


def _open_when_ready(port: int) -> None:
    # The port opens before the solvers are compiled, but the first answer waits for them.
    while True:
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("HEAD", "/")
            connection.getresponse()
            break
        time.sleep(0.1)
    webbrowser.open(f"http://localhost:{port}")
