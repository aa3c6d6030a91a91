"""Who can reach the app. Only configuration is checked: no test listens beyond loopback."""

import socket
import tomllib

import pytest
from streamlit import config, net_util
from streamlit.web import bootstrap
from streamlit.web.server.server_util import is_url_from_allowed_origins

from gridlab import cli
from gridlab.ui import origins, serve, sharing

LINK = "http://localhost:8501/compare?v=1&w=abc"


@pytest.fixture
def started(monkeypatch):
    """Return a function that runs `gridlab serve` up to the point where it would listen."""
    seen = {}

    def note_options(*_, **__):
        names = ("server.address", "browser.serverAddress", "browser.gatherUsageStats")
        seen.update({name: config.get_option(name) for name in names})

    def start(*options):
        assert cli.main(["serve", "--no-browser", *options]) == 0
        return seen

    def bind_to_loopback(sock, address, bind=socket.socket.bind):
        assert address[0] == "127.0.0.1"
        bind(sock, address)

    monkeypatch.setattr(socket.socket, "bind", bind_to_loopback)
    monkeypatch.setattr(bootstrap, "run_asgi_app", note_options)
    monkeypatch.setattr(sharing, "room_addresses", lambda: ["192.0.2.7"])
    yield start
    config.get_config_options(force_reparse=True)


def test_the_app_stays_on_this_computer_whatever_the_environment_says(started, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
    assert started()["server.address"] == "127.0.0.1"


def test_lan_opens_it_to_the_room_and_to_nothing_else(started, capsys):
    assert started("--lan") == {
        "server.address": "0.0.0.0",
        "browser.serverAddress": "localhost",
        "browser.gatherUsageStats": False,
    }
    printed = capsys.readouterr().out
    assert "http://192.0.2.7:" in printed
    assert "█" in printed


def test_streamlit_run_has_the_same_defaults():
    settings = tomllib.loads((serve.ROOT / ".streamlit/config.toml").read_text("utf-8"))
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["browser"]["gatherUsageStats"] is False


def test_a_port_that_is_taken_gets_a_plain_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli.main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "is not free" in capsys.readouterr().err


@pytest.mark.parametrize("origin", ["http://localhost:3000", "http://127.0.0.1"])
def test_a_welcome_origin_needs_no_look_up(origin, monkeypatch):
    for look_up in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, look_up, pytest.fail)
    assert origins.is_welcome(origin, "192.0.2.7:8501")
    assert is_url_from_allowed_origins(origin)


def test_only_our_own_pages_may_connect():
    assert origins.is_welcome("http://192.0.2.7:8501", "192.0.2.7:8501")
    for origin in ("https://example.org", "null", "http://["):
        assert not origins.is_welcome(origin, "localhost:8501")


def test_the_qr_code_leads_to_the_experiment_or_else_to_the_app(monkeypatch):
    encoded, make = [], sharing.segno.make_qr
    monkeypatch.setattr(
        sharing.segno, "make_qr", lambda text, **how: encoded.append(text) or make(text, **how)
    )
    sharing.invitation(LINK, "192.0.2.7")
    assert "too large" in sharing.invitation(LINK + "d" * 3000, "192.0.2.7")["message"]
    assert encoded == ["http://192.0.2.7:8501/compare?v=1&w=abc", "http://192.0.2.7:8501/compare"]
    assert "--lan" in sharing.invitation(LINK, None)["message"]
