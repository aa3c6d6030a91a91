"""What the browser asks for outside a page's run, and the budget of each request."""

import json
from http.client import HTTPConnection

import pytest

import gridlab as gl
from gridlab.core.solution import Status
from gridlab.ui import commands, limits, panels, routes, solving
from gridlab.worlds import links
from tests.browser.driver import Server

LAKE = gl.load("lava-lake")
QUESTION = {"link": "world=lava-lake", "style": {}, "by_cell": False, "cut_at": None, "index": 1}


@pytest.fixture(scope="module")
def ask():
    def post(route, body):
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("POST", f"/gridlab/{route}", json.dumps(body))
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    with Server() as server:
        yield post


def test_a_question_needs_no_session(ask):
    assert json.loads(ask("explain", QUESTION | {"cell": [16, 5]})[1])["total"] == "V = Q = 19.00"
    assert ask("explain", QUESTION | {"cell": [99, 0]}) == (200, "null")


def test_a_link_that_names_a_file_is_not_read(ask, tmp_path):
    (path := tmp_path / "private.toml").write_text('name = "secret"\nmap = "SG"')
    assert gl.load(path).name == "secret"
    for link in (str(path), f"world={path}", f"world={path.with_suffix('')}"):
        status, text = ask("frames", QUESTION | {"link": link})
        assert (status, "secret" in text) == (400, False)
    opened, problem = commands.carry_out(LAKE, [commands.call(commands.open_text, None, str(path))])
    assert (opened, bool(problem)) == (LAKE, True)


def test_what_is_too_large_or_malformed_is_refused_in_words(ask):
    wide = links.to_query(gl.World(map=("." * 201,)))
    assert "200x200" in ask("frames", QUESTION | {"link": wide})[1]
    assert ask("frames", QUESTION | {"index": -1})[0] == 400
    assert ask("qr", {"link": "x" * routes.MAX_QUESTION})[0] == 413


def test_past_its_budget_a_request_gets_the_result_so_far(monkeypatch):
    world = LAKE.with_settings(gamma=0.99999, epsilon=1e-9)
    monkeypatch.setattr(limits, "SECONDS", 0.05)
    with limits.request():
        run = solving.solve(world)
    assert run.solution.status is Status.OUT_OF_TIME
    assert solving.solve(world, run.solution.sweeps) is run


def test_a_model_too_large_for_a_shared_server_is_refused():
    world = gl.World(map=("S" * 30,) * 30 + ("L" * 30,) * 30).with_tile("L", then="entry")
    with pytest.raises(gl.InputError, match="transitions"):
        solving.solve(world)


def test_old_runs_make_room_for_new_ones(monkeypatch):
    monkeypatch.setattr(solving, "_runs", type(solving._runs)(300_000, solving._weight))
    first = solving.solve(LAKE)
    assert solving.solve(LAKE) is first
    for seed in range(1, 10):
        solving.solve(LAKE.with_settings(seed=seed))
    assert solving.solve(LAKE) is not first


def test_a_slow_panel_leaves_time_for_the_next(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.5)
    with limits.request():
        shown = panels.solve(LAKE.with_settings(seed=77), {"a_gamma": 0.9999999}, "AB")
    assert shown["A"].run.solution.status is Status.OUT_OF_TIME
    assert shown["B"].run.solution.sweeps == 94
