"""The command line, as its users call it."""

import csv
import io
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gridlab as gl
from gridlab.cli import commands, main
from gridlab.worlds import presets

ROOT = Path(__file__).parents[1]
RIGHT = "0.64 0.74 0.85 1\n0.57 # 0.57 -1\n0.49 0.43 0.48 0.28"
SWEEP_2 = "0 0 0.72 1\n0 # 0 -1\n0 0 0 0"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


def start(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, *arguments], cwd=ROOT, stdout=pipe, stderr=pipe)


@pytest.mark.parametrize(("options", "sweeps", "first"), [("", 94, 9), ("--gamma 0.5", 15, 5)])
def test_the_slides(run, options, sweeps, first):
    status, out, err = run(f"solve lava-lake --format json {options}")
    found = json.loads(out)
    assert (status, err, found["sweeps"]) == (0, "", sweeps)
    assert found["residuals"][0] == pytest.approx(first)


@pytest.mark.parametrize(("policy", "value"), [("around", 9), ("through", 8), ("half", 8.5)])
def test_a_policy_by_name_or_from_a_file(run, policy, value):
    line = f"solve zhao-2x2 --method direct --format csv --policy {policy}"
    assert float(run(line, half=">v v\n> o")[1].split(",")[0]) == pytest.approx(value)


def test_a_bare_map_like_a_preset(run):
    out = run("solve lake --like frozen-lake", lake="SFFF\nFHFH\nFFFH\nHFFG")[1]
    assert out.splitlines()[2].split()[0] == "0.542"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve nowhere", "no file or preset"),
        ("solve maze --gamma 2", "--gamma: should be less"),
        ("solve maze --gamma 0,9", "--gamma: should be a number such as 0.5"),
        ("solve maze --epsilon -1e-3", "--epsilon"),
        ("solve maze --method fast", "--method: should be 'sync'"),
        ("solve maze --method direct", "needs a given policy"),
        ("solve maze --explore 0.1", "needs a given policy"),
        ("solve maze --order reversed", "--order: .* --method in-place"),
        ("solve maze --tolerance 0.1", "--method auto"),
        ("solve maze --method auto --sweeps 3", "--sweeps: the method auto cannot"),
        ("solve maze --method policy-iteration --policy uniform", "always finds the optimal"),
        ("solve maze --policy nowhere.txt", "no file 'nowhere.txt'"),
        ("solve maze --like frozen-lake", "only a bare map"),
        ("solve walls", "every cell is a wall"),
        ("link walls", "every cell is a wall"),
        ("link wide", "200x200"),
        ("link maze --method direct", "needs a given policy"),
        ("check maze nowhere.csv", "Cannot read"),
        ("serve --port 70000", "1 to 65535"),
    ],
)
def test_bad_input(run, line, message):
    status, out, err = run(line, walls="##", wide="." * 201)
    assert (status, out) == (2, "")
    assert re.search(message, err)


def test_a_method_that_overrules_the_worlds_policy_says_so(run):
    status, out, err = run("solve lava-lake --method policy-iteration")
    assert (status, "optimal policy" in out, "is not used" in err) == (0, True, True)


def test_epsilon_overrides_the_files_sweeps(run):
    out = run("solve w --epsilon 1e-3", w="map = 'S.G'\nsettings.sweeps = 1\nformat = 1")[1]
    assert "Converged" in out


def test_no_finite_answer_is_status_3_but_a_set_number_of_sweeps_is_not(run):
    status, out, err = run("solve lava-lake --gamma 1 --format json")
    assert (status, [0, 5] in json.loads(out)["infinite"], "for ever" in err) == (3, True, True)
    status, out, _ = run("solve lava-lake --gamma 1 --sweeps 2 --format json")
    assert (status, json.loads(out)["converged"]) == (0, False)


def test_html(run):
    status, out, _ = run("solve zhao-2x2 --format html")
    assert (status, out.lower().startswith("<!doctype html")) == (0, True)


def test_a_link_opens_the_same_experiment(run):
    link = run("link sutton-4x4 --sweeps 3")[1]
    assert link.startswith("http://localhost:8501/?v=1&w=")
    assert gl.load(link) == gl.load("sutton-4x4").with_settings(sweeps=3)


def test_check_one_table(run):
    assert run("check cs188-book a", a=RIGHT)[0] == 0
    status, out, _ = run("check cs188-book b --format json", b=SWEEP_2)
    found = json.loads(out)
    assert (status, found["match"], [c["kind"] for c in found["causes"]]) == (1, False, ["sweeps"])
    assert gl.load(found["link"]).settings.sweeps == 2
    assert re.search(r"\(0, 2\) +0.00 +0.64", run("check cs188-book b")[1])
    assert re.search(r"\(0, 0\) +→ +↑", run("check cs188-book c", c=">>>G\n^#^L\n><^<")[1])


def test_check_marks_many_tables_and_goes_on_past_a_broken_one(run):
    files = {"ann": RIGHT, "=bob": "no idea", "cy": SWEEP_2}
    status, out, _ = run("check cs188-book ann =bob cy --format csv", **files)
    assert status == 2
    assert [row[:3] for row in csv.reader(io.StringIO(out))][1:] == [
        ["ann", "matches", ""],
        ["'=bob", "unreadable", ""],
        ["cy", "differs", "sweeps"],
    ]
    status, out, _ = run("check cs188-book ann --gamma 0.9 cy")
    assert (status, len(out.splitlines())) == (1, 2)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {"port": None, "browser": True, "lan": False}),
        ("--no-browser", {"port": None, "browser": False, "lan": False}),
        ("serve --port 9000 --lan", {"port": 9000, "browser": True, "lan": True}),
    ],
)
def test_serve_passes_its_options_on(run, monkeypatch, line, expected):
    calls = []
    monkeypatch.setitem(vars(commands), "start_app", lambda **options: calls.append(options) or 0)
    assert (run(line)[0], calls) == (0, [expected])


@pytest.mark.parametrize("command", ["--help", "worlds", "link maze"])
def test_light_commands_load_nothing_heavy(command):
    out, err = start("-X", "importtime", "-m", "gridlab", *command.split()).communicate()
    loaded = {line.split("|")[-1].strip() for line in err.decode().splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"numba", "streamlit", "plotly"}
    assert command != "worlds" or len(out.splitlines()) == len(presets.catalogue())


def test_a_closed_pipe_ends_quietly():
    with start("-m", "gridlab", "worlds") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_ctrl_c_ends_quietly(tmp_path):
    (path := tmp_path / "slow.toml").write_text(
        f"map = {['.' * 300] * 300}\n[settings]\ngamma = 0.99999\npolicy = 'uniform'"
    )
    method = ["--method", "modified-policy-iteration"]
    with start("-m", "gridlab", "solve", str(path), *method) as process:
        assert b"is not used" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == (b"gridlab: interrupted", 130)
