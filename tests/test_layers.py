"""Imports run one way, and what must start quickly loads nothing heavy."""

import ast
import subprocess
import sys
from pathlib import Path
from types import CodeType

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["core", "worlds", "analysis", "plot", "ui", "cli"]
DISPLAY_HOOK = ("world.py", "gridlab.plot.thumbnail")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_only_those_below_it(layer):
    above = [f"gridlab.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]]
    forbidden = (*above, *(["streamlit"] if layer != "ui" else []))
    assert not [
        (path.name, name)
        for path in (ROOT / "gridlab" / layer).rglob("*.py")
        for name in imports(path)
        if name.startswith(forbidden) and (path.name, name.rpartition(".")[0]) != DISPLAY_HOOK
    ]


def test_the_board_knows_no_streamlit():
    sources = {path.name: path.read_text("utf-8") for path in ROOT.glob("gridlab/plot/web/*")}
    assert "board.js" in sources
    assert not [name for name, text in sources.items() if "streamlit" in text.lower()]


@pytest.mark.parametrize(
    "arguments",
    [["-c", "import gridlab"], ["-m", "gridlab", "--help"], ["-m", "gridlab", "worlds"]],
)
def test_starting_loads_no_numba_streamlit_or_plotly(arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "gridlab" in loaded
    assert not loaded & {"numba", "streamlit", "plotly"}


@pytest.mark.parametrize("page", sorted((ROOT / "pages").glob("*.py")), ids=lambda path: path.stem)
def test_a_page_has_no_function_or_annotation_to_keep_its_run_alive(page):
    """Either refers back to the page's variables, and only a full collection frees that cycle."""
    constants = compile(page.read_text("utf-8"), page, "exec").co_consts
    assert [each.co_name for each in constants if isinstance(each, CodeType)] == []
