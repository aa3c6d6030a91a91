"""Bare maps, workbooks and policy files as people save them, and the limits on all of them."""

import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridlab as gl
from gridlab.worlds import arrows, loading
from gridlab.worlds.grid import Grid

MAP = ("#..G", ".#.L", "S...")
PLAIN = "\n".join(MAP)
CSV = "\n".join(",".join(row) for row in MAP)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for cells in sheets:
        sheet = book.create_sheet()
        for place, value in cells.items():
            sheet[place] = value
    book.save(file)
    return file.getvalue()


def with_part(data, name, content):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for part, text in ({n: old.read(n) for n in old.namelist()} | {name: content}).items():
            new.writestr(part, text)
    return file.getvalue()


SHEET = {f"{'CDEF'[x]}{y + 4}": cell for y, row in enumerate(MAP) for x, cell in enumerate(row)}
FORMS = {
    "plain": PLAIN,
    "Windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "lower case, indented": "  " + PLAIN.lower().replace("\n", " \n\n  "),
    "spaces": CSV.replace(",", " "),
    "title": f"My first level\n\n{PLAIN}\ndrawn by Ann",
    "comment": f"# a small maze\n{PLAIN}",
    "list": str(list(MAP)),
    "assigned list": 'MAP = [  # it\'s small\n "#..G",\n ".#.L",  # "middle"\n "S...",\n]',
    "nested list": str([list(row) for row in MAP]),
    "quoted lines": "\n".join(f'"{row}",' for row in MAP),
    "CSV": CSV,
    "semicolons": "sep=;\nMaze;;;\n;;;\n" + CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "numbered": ",0,1,2,3\n" + "\n".join(f"{i},{','.join(row)}" for i, row in enumerate(MAP)),
    "Markdown": "|#|.|.|G|\n|:-:|-|-|-|\n|.|#|.|L|\n|S|.|.|.|",
    "tuple": f"MAP = {MAP}",
    "curly quotes": "[“#..G”, “.#.L”, “S...”]",
    "coloured, as Gymnasium renders it": PLAIN.replace("S", "\x1b[41mS\x1b[0m"),
    "xlsx": workbook(SHEET | {"A1": "My maze"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_map(form):
    data = FORMS[form]
    world = loading.read(data if isinstance(data, bytes) else data.encode(), "maps/maze.txt")
    assert world == gl.World(name="maze", map=MAP)


def test_like_gives_a_presets_letters_rules_and_settings(tmp_path):
    (path := tmp_path / "lake.txt").write_text('["SFF", "FHG"]')
    lake = gl.load("frozen-lake")
    assert gl.load(path, "frozen-lake") == lake.replace(name="lake", source="", map=["SFF", "FHG"])
    with pytest.raises(gl.InputError, match=r"lake.txt: map: row 1, column 2 has 'F'.* preset"):
        gl.load(path)
    with pytest.raises(gl.InputError, match="only a bare map"):
        gl.load("maze", "frozen-lake")


def test_digits_that_are_tiles_are_not_labels():
    assert loading.read(
        workbook({"A1": 1, "B1": 2, "A2": 2, "B2": "G"}), like=gl.load("windy")
    ).map == ("12", "2G")


def test_a_painted_policy_is_not_passed_on_to_a_new_map():
    like = gl.World(map=["SG"], settings={"policy": "> ."})
    assert loading.read(PLAIN.encode(), like=like).settings.policy == "optimal"


BOOK = workbook(SHEET)
SHEET_XML = "xl/worksheets/sheet2.xml"
REFUSED = {
    "empty": (b"", "is empty"),
    "a wrong letter is no title": (b"#.XG\n.#.L\nS...", "row 1, column 3 has 'X'"),
    "nor is an unknown wall": (b"XXXX\n.#.L\nS...", "row 1, column 1 has 'X'"),
    "nor is a row with a remark": (b"#..G  # top\n.#.L\nS...", "row 1 has a space or words"),
    "nor one whose dots were joined": ("#..G\n.#.L\nS…".encode(), "row 3 has …"),
    "spaces for floor": (b"#####\n#S G#\n#####", "row 2 has a space"),
    "a key beside a list": (b"map = ['S.G']\ngamma = 0.5", r"gamma: .* under \[settings\]"),
    "a tile in the other case": (b"map = 'S.G'\ntiles.g.reward = 1", "tiles.g: the map has G"),
    "a short row": (b"#.G\n.#.L\nS...", "row 2 has 4 cells"),
    "an empty cell": (CSV.replace(".,#", ",#").encode(), "row 2, column 1 is empty"),
    "a path": (b"tests/samples/format-1.toml", "is no tile"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0", "neither UTF-8"),
    "UTF-16": (PLAIN.encode("utf-16"), "neither UTF-8"),
    "too long": (b"." * (loading.MAX_UPLOAD + 1), "limit of 1 MB"),
    "two maps": (workbook(SHEET, SHEET), "several sheets"),
    "cut short": (BOOK[:900], "damaged"),
    "broken XML": (with_part(BOOK, SHEET_XML, "<a"), "damaged"),
    "entities": (with_part(BOOK, SHEET_XML, '<!DOCTYPE a [<!ENTITY b "c">]><a/>'), "damaged"),
    "unpacks too far": (with_part(BOOK, SHEET_XML, " " * 9_000_000), "unpacks past"),
    "a far cell": (workbook(SHEET | {"XFD1048576": "."}), "spreads over"),
    "a false count": (
        with_part(BOOK, "xl/sharedStrings.xml", '<sst uniqueCount="99999999999"/>'),
        "spreads over",
    ),
    "one long text in many cells": (
        workbook({f"A{row}": "." * 30_000 if row == 1 else 1 for row in range(1, 9000)}),
        "too much text",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_refused(case):
    data, message = REFUSED[case]
    with pytest.raises(gl.InputError, match=message):
        loading.read(data)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text("S.G#x01 ,;\t\n\r[]'\"|&\\=", max_size=20))
def test_any_text_gives_a_world_or_a_message(text):
    with suppress(gl.InputError):
        assert set("".join(loading.read(text.encode()).map)) <= set(text)


def test_files_load_up_to_the_limit_on_cells(tmp_path):
    (path := tmp_path / "large.txt").write_text(("." * 2000 + "\n") * 2000)
    assert gl.load(path).height == 2000
    for rows in (2001, 3000):
        path.write_text(("." * 2000 + "\n") * rows)
        with pytest.raises(gl.InputError, match="limit is 4,000,000"):
            gl.load(path)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("lava-lak", "no file or preset .* Did you mean lava-lake"),
        ("missing.toml", "Cannot read 'missing.toml'"),
        (".", "Cannot read"),
        ("", "Cannot read"),
        ("a\0b", "Cannot read"),
        ("x" * 5000, "no file or preset"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_what_names_nothing(source, message):
    with pytest.raises(gl.InputError, match=message):
        gl.load(source)


@pytest.mark.parametrize("text", ["map = '##'", "map = 'T#'\ntiles.T.then = [[1, 0]]"])
def test_a_drawing_without_an_mdp_is_read_but_not_loaded(text, tmp_path):
    (path := tmp_path / "world.toml").write_text(text)
    assert loading.read(text.encode()).width == 2
    with pytest.raises(gl.InputError, match="wall"):
        gl.load(path)


@pytest.mark.parametrize(
    "text",
    ["→↓ ↓\n→ ○", "My policy\r\n\r\n>V;v\r\n>;O", "right/down,down\nRight,stay", "RD D\nR o"],
)
def test_forms_of_a_policy_file(text):
    assert arrows.read_policy(text.encode(), Grid(gl.load("zhao-2x2"))) == "→↓ ↓\n→ ○"
