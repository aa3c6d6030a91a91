"""Every table in tests/reference, from the book's own world file and from the preset."""

import json
from pathlib import Path

import pytest

import gridlab as gl

REFERENCE = Path(__file__).parents[1] / "reference"
CHECKS = [
    pytest.param(check, id=f"{path.stem}: {check['label']}")
    for path in sorted(REFERENCE.glob("*.json"))
    for check in json.loads(path.read_text(encoding="utf-8"))["checks"]
]


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("origin", ["file", "preset"])
def test_table(check, origin):
    path = REFERENCE / check["world"]
    world = gl.load(path if origin == "file" else path.stem).with_settings(**check["options"])
    experiment = gl.Experiment(world)
    solution = experiment.run() if "sweeps" in check["options"] else experiment.exact()
    table = experiment.grid.to_table(getattr(solution, check["field"]))
    for row, expected_row in zip(table, check["expected"], strict=True):
        for found, expected in zip(row, expected_row, strict=True):
            if isinstance(expected, dict):
                found = dict(zip(world.rules.moves, found, strict=True))
            if expected is not None:
                assert found == pytest.approx(expected, abs=check["tolerance"])
