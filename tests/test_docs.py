"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

import plotly.graph_objects as go
import pytest

import gridlab as gl
from gridlab import cli

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|sh|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [path for path in DOCS if BLOCK.search(path.read_text("utf-8"))]


def run(line):
    words = shlex.split(line, comments=True)
    arguments, target = (words[1:-2], words[-1]) if ">" in words else (words[1:], "printed")
    with Path(target).open("w", encoding="utf-8") as output, redirect_stdout(output):
        assert cli.main(arguments) == 0, line


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.name)
def test_the_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(go.Figure, "show", go.Figure.to_json)
    monkeypatch.setattr("gridlab.cli.commands.start_app", lambda **options: 0)
    names = {}
    for language, code in BLOCK.findall(path.read_text("utf-8")):
        if language == "python":
            exec(code, names)
        elif language == "toml":
            Path("example.toml").write_text(code, "utf-8")
            gl.load("example.toml").to_mdp()
        else:
            for line in re.findall(r"^gridlab\b.*", code, re.MULTILINE):
                run(line)


def test_every_page_is_listed_and_every_link_leads_to_a_file():
    linked = {
        (path.name, (path.parent / target).resolve())
        for path in DOCS
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))
    }
    assert not [link for link in linked if not link[1].exists()]
    assert {target for source, target in linked if source == "README.md"} >= set(DOCS[1:])
