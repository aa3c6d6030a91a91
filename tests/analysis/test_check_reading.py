"""Tables as people have them give the clean table's numbers, or a message that names the cause."""

import io
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridlab as gl
from gridlab.analysis.check import check

BOOK = gl.load("cs188-book")
VALUES = np.array([[0.64, 0.74, 0.85, 1], [0.57, np.nan, 0.57, -1], [0.49, 0.43, 0.48, 0.28]])
FLAT = VALUES[~np.isnan(VALUES)]
CSV = "0.64,0.74,0.85,1.00\n0.57,,0.57,-1.00\n0.49,0.43,0.48,0.28\n"
SPACED = CSV.replace(",,", ",#,").replace(",", " ")


def workbook(rows, start=(1, 1)):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for y, row in enumerate(rows, start[0]):
        for x, cell in enumerate(row, start[1]):
            book.active.cell(y, x, None if cell != cell else cell)
    book.save(file)
    return file.getvalue()


FORMS = {
    "NumPy print": str(VALUES),
    "NumPy repr, wrapped": "V = " + np.array_repr(VALUES, max_line_width=24),
    "NumPy exponents": np.array2string(VALUES, formatter={"float": "{:.3e}".format}),
    "zero at the wall": str(np.nan_to_num(VALUES)),
    "a long number at the wall": SPACED.replace("#", "-999.123456"),
    "list": str(VALUES.tolist()).replace("nan", "None"),
    "list of NumPy floats": str([list(row) for row in VALUES]),
    "tuples": str(tuple(map(tuple, VALUES.tolist()))),
    "MATLAB": f"V = [{SPACED.strip().replace('\n', '; ').replace('#', 'NaN')}];",
    "notebook": f"In [12]: V\nOut[12]:\n{VALUES!r}",
    "numbered lines": "\n".join(f"V(s{s}) = {v}" for s, v in enumerate(FLAT, 1)),
    "pandas Series": str(pd.Series(VALUES.ravel())),
    "pandas, wrapped": "Values:\n" + pd.DataFrame(VALUES).to_string(line_width=16),
    "labels with spaces": str(pd.DataFrame(VALUES).add_prefix("col ").add_prefix("row ", axis=0)),
    "a value a state": str(FLAT.tolist()),
    "a value a cell": str(VALUES.ravel()),
    "a value a line": "\n".join(map(str, FLAT)),
    "CSV": CSV,
    "Windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": SPACED.replace(".", ","),
    "quoted decimal commas": pd.DataFrame(VALUES).to_csv(decimal=","),
    "tabs": CSV.replace(",", "\t"),
    "title and empty rows": "Values at gamma 0.9, by Ann\n,,,\n\n" + CSV + "\n,,,\nmade in 2027",
    "margins": "\n".join(f",,{line},," for line in CSV.splitlines()),
    "pandas CSV": pd.DataFrame(VALUES).to_csv(),
    "pandas print": str(pd.DataFrame(VALUES, index=[2, 1, 0], columns=[1, 2, 3, 4])),
    "named rows and columns": pd.DataFrame(VALUES, list("abc"), list("WXYZ")).to_csv(),
    "blank wall": SPACED.replace("#", " "),
    "word at the wall": SPACED.replace("#", "WALL"),
    "minus sign": SPACED.replace("-", "−"),
    "Markdown": "| 0.64 | 0.74 | 0.85 | **1** |\n|--|--|--|--|\n|0.57||0.57|-1|\n|.49|.43|.48|.28|",
    "LaTeX": r"""\begin{table}\caption{Sweep 100 & more}\begin{tabular}{*{4}{p{1cm}}}\hline
        $0.64$ & 0{,}74 & $8.5\times10^{-1}$ & \textbf{+1} \\ \hline % top & row
        0.57 & \cellcolor{gray!50} & 0.57 & $-1$ \\[2pt] 0.49 & 0.43 & 0.48 & 0.28
        \end{tabular}\end{table}""",
    "xlsx": workbook([["My values"], [], *VALUES.tolist()], start=(2, 3)),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    data = FORMS[form]
    report = check(BOOK, data if isinstance(data, bytes) else data.encode())
    assert report.given.tolist() == FLAT.tolist()
    assert (report.match, report.decimals) == (True, 2)


def test_exits_and_whole_rows_of_walls_may_be_left_out():
    walled = BOOK.replace(map=["######", *(f"#{row}#" for row in BOOK.map), "######"])
    assert check(walled, CSV.replace("-1.00", "L").replace("1.00", "G").encode()).match
    assert check(walled, workbook(VALUES.tolist(), start=(2, 2))).match


@pytest.mark.parametrize(
    ("table", "decimals"),
    [("-1.000e-03 1.000e+02", 3), ("1.50 2", 2), ("100. 20.", 0), ("1.25e+01 1e2", 1)],
)
def test_one_tolerance_serves_the_table(table, decimals):
    report = check(gl.World(map=[".."]), table.encode())
    assert (report.decimals, report.tolerance) == (decimals, pytest.approx(0.5 * 10**-decimals))


def test_two_sheets_of_values_are_ambiguous():
    book, file = openpyxl.load_workbook(io.BytesIO(FORMS["xlsx"])), io.BytesIO()
    book.copy_worksheet(book.active)["C4"] = 0.5
    book.save(file)
    with pytest.raises(gl.InputError, match="Several sheets"):
        check(BOOK, file.getvalue())


def test_the_label_of_a_single_row_is_no_value():
    report = check(gl.World(map=["SG#"]), b"|y|0|1|2|\n|0|100|100||")
    assert report.given.tolist() == [100, 100]


def test_thousands():
    world = gl.World(map=["GL"]).with_tile("G", reward=123.4)
    for table in ("1,234.0 -100.0", "1.234,0 -100,0", "1,234 -100.0", "1 234;-100"):
        assert check(world, table.encode()).given.tolist() == [1234, -100]
    with pytest.raises(gl.InputError, match="decimals or thousands"):
        check(world, b"1,234 -100")


@pytest.mark.parametrize(
    "table",
    [
        "→ → → G\n↑ # ↑ L\n↑ ← ↑ ←",
        "Policy 1\n>>>G\n^#^L\n^<^<",
        "R;R;R;+1\nU;;U;-1\nU;L;U;L",
        "[['right', 'right', 'right', None], ['up', None, 'up', None], ['Up', 'LEFT', 'u', 'l']]",
        r"$\rightarrow$ & $\to$ & $\to$ & \\ $\uparrow$ & & $\uparrow$ & \\ ↑ & ← & ↑ & ←",
    ],
)
def test_forms_of_a_policy(table):
    report = check(BOOK, table.encode())
    assert (report.kind, report.match) == ("policy", True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no table here"),
        (CSV.replace("0.64", ""), "Row 1, column 1 is empty"),
        (CSV.replace("0.64", "#DIV/0!"), "Row 1, column 1 has '#DIV/0!'"),
        (CSV.replace("0.43", "0.4x"), "Row 3, column 2 has '0.4x'"),
        (CSV.replace("-1.00", "(1.00)"), r"'\(1.00\)' is not a number"),
        ("{(0, 0): 0.49, (1, 0): 0.43}", "dictionary"),
        ("64% 74% 85% 100%\n57% # 57% -100%\n49% 43% 48% 28%", "has '64%'. Write a number"),
        ("E E E .\nN # N .\nN W N W", "Row 1, column 1 has 'E'"),
        (CSV + CSV, "4 cells wide and 6 high"),
        (SPACED.replace(" 0.28", ""), "Row 3 of the table has 3 cells"),
        (np.array2string(np.ones((50, 50))), "cut short"),
        ("→ → → G\n↑ # ↑ L\n↑ ← ↗ ←", "not one of this world's moves"),
        ("1\n" * 20_000, "far more rows"),
        ("1 " * 600_000, "limit of 1 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_is_named(table, message):
    with pytest.raises(gl.InputError, match=f"^ann.csv: .*{message}"):
        check(BOOK, table.encode(), "ann.csv")


PIECES = [*"[],;|&\n\n  \t#.\"'→v=-", "\\\\", "1", "0", "2.5", "1,5", "inf", "nan", "up", "1e9"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([["S.G"], ["G"], ["#", "."]])
)
def test_any_text_gives_a_report_or_a_message(pieces, rows):
    with suppress(gl.InputError):
        assert check(gl.World(map=rows), "".join(pieces).encode()).message
