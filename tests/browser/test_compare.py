"""Compare, in the browser."""

from playwright.sync_api import expect

import gridlab as gl
from tests.analysis.test_comparison import two_exits

STRIP = ".strip .plot"


def click_on(app, mark):
    """Plotly takes a click on what it last saw the mouse over."""
    mark.hover(force=True)
    app.root.locator(f"{STRIP} .hovertext").wait_for()
    app.page.mouse.down()
    app.page.mouse.up()


def test_it_opens_on_the_two_slides_and_one_stroke_paints_both(app):
    app.open("/compare")
    app.says("A (γ 0.5) converges in 15 sweeps; B (γ 0.9) converges in 94 sweeps.")
    app.says("The optimal policy is the same")
    expect(app.root.locator(".race .chart")).to_be_in_viewport(ratio=0.9)

    app.root.get_by_label("Backups").check()
    app.settle().click(2, 7, number=0)
    assert app.world().letter_at((2, 7)) == "L"
    in_a, in_b = app.root.locator(".inspector").all()
    expect(in_a).to_contain_text("Lava at (2, 7)")
    expect(in_a).to_contain_text("−10 + 0.5 ×")
    expect(in_b).to_contain_text("−10 + 0.9 ×")

    for _ in range(2):
        app.page.keyboard.press("PageDown")
    expect(in_a).to_contain_text("V = Q = −15.00")
    expect(in_b).to_contain_text("V = Q = −19.00")

    app.press("Open a world with a near and a far exit")
    app.says("at γ = 0.6687 in cell (2, 1)")


def test_a_click_on_the_strip_goes_to_a_change_or_to_a_discount(app):
    app.open("/compare", two_exits())
    app.says("at γ = 0.5848 in cell (1, 0)")
    click_on(app, app.root.locator(f"{STRIP} .scatterlayer .point").last)
    app.says("the best move changes in 1 cell")
    app.says("A (γ 0.58) converges")
    assert app.world().settings.gamma == 0.59

    app.settle().page.mouse.move(0, 0)
    expect(app.root.locator(STRIP)).to_have_attribute("aria-busy", "false")
    click_on(app, app.root.locator(f"{STRIP} .barlayer .point").nth(30))
    app.says("B (γ 0.3) converges")
    app.says("no best move changes")


def test_a_double_click_on_the_strip_goes_where_a_single_one_does(app):
    app.open("/compare", two_exits())
    # Plotly looks up what is under the pointer at most every 50 ms.
    app.root.locator(f"{STRIP} .barlayer .point").nth(10).dblclick(force=True, delay=70)
    assert app.settle().world().settings.gamma == 0.1


def test_one_click_sets_three_policies_side_by_side_and_the_link_keeps_them(app):
    app.open("/compare", backups="true", pin="0,1").press("Three policies of zhao-2x2")
    app.says("C (Half and half)")
    app.page.goto(f"{app.link()}&pin=0,1")
    totals = app.settle().root.locator(".inspector .total")
    expect(totals).to_contain_text(["= 9.00", "= 8.00", "= 8.50"])

    app.root.get_by_label("ε, method, slip, rewards").check()
    app.settle().type("Tile T pays", 2)
    expect(totals).to_contain_text(["= 18.00", "= 8.00", "= 8.50"])


def test_a_painted_policy_waits_while_another_is_shown(app):
    painted = gl.World(map=("..G",)).with_settings(policy="← → .")
    app.open("/compare", painted)
    policy = app.root.get_by_role("combobox", name="Policy").last
    policy.select_option(label="Optimal")
    assert app.settle().world().settings.optimal
    policy.select_option(label="Painted")
    assert app.settle().world() == painted
