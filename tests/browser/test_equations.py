"""The Equations page, as a student uses it. Any formula that KaTeX rejects fails a test."""

from playwright.sync_api import expect

import gridlab as gl


def formulas(app):
    expect(app.page.locator(".katex").first).to_be_visible()
    assert app.page.locator(".katex-error").count() == 0
    return " ".join(app.page.locator(".katex annotation").all_text_contents())


def test_a_row_and_its_cell_are_linked_both_ways(app):
    app.open("/equations").press("Inspect").click(16, 5)
    app.says("The marked row is s108 at (16, 5)")
    app.press("12").press("Columns (Bauckhage)")
    app.says("Each column is a state")
    expect(app.page.locator(".plot")).to_have_attribute("aria-busy", "false")
    app.page.locator(".barlayer .point").nth(10).click(force=True)
    expect(app.page.locator(".lead")).to_contain_text("The marked column is s107 at (15, 7)")


def test_a_small_world_is_written_out_and_copied(visitor, server):
    app = visitor(server, permissions=["clipboard-read"]).open("/equations", "zhao-2x2")
    for matrix in ("Policy Π", "Transitions T", "Rewards R", "Its rewards r"):
        assert r"\boxed{s_{1}}" in formulas(app.press(matrix))
    assert r"V_*(s_{1}) &= \max" in formulas(app.press("One cell"))
    assert r"= \begin{bmatrix} 9 \\" in formulas(app.press("System"))
    copied = app.press("Copy as LaTeX").page.evaluate("navigator.clipboard.readText()")
    assert r"v(s_{4}) &= 1 + 0.9 \cdot v(s_{4})" in copied


def test_a_clicker_adds_the_series_term_by_term(app):
    app.open("/equations", "zhao-2x2", form="series", terms=2)
    app.says("the sum in s1 at (0, 1) is 0.9; the closed form gives 9.")
    app.page.keyboard.press("PageDown")
    assert "0 + 0.9 + 0.81 = 1.71" in formulas(app.settle())


def test_without_discount_it_says_what_is_left_of_the_equations(app):
    app.open("/equations", gl.load("lava-lake").with_settings(gamma=1), form="system")
    app.says("I − P has no inverse")
    assert r"\text{?}" in formulas(app.press("One cell"))
    app.press("Neumann series").says("no finite limit")
    app.press("Make them end the episode").says("the closed form gives")
