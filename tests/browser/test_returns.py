"""Returns, in the browser."""

from playwright.sync_api import expect

import gridlab as gl


def test_the_mean_closes_in_on_v_and_the_walk_plays(app):
    sample = app.open("/returns").root.locator(".sample")
    expect(sample).to_contain_text("2,000 episodes from (8, 0)")
    expect(sample).to_contain_text("V is −41.1, inside this 95% band")
    expect(sample).to_contain_text("They reach: Lava 99")
    expect(sample.locator(".chart").last).to_be_in_viewport(ratio=1)

    at_the_end = app.board().screenshot()
    app.press("Step forward")
    expect(app.root.locator(".walk .chart .cursor")).to_be_visible()
    assert app.board().screenshot() != at_the_end

    app.press("Optimal")
    expect(sample).to_contain_text("Lava 0%, Exit 100%")


def test_a_student_chooses_a_start_and_steers_into_the_exit(app):
    walk = app.open("/returns").root.locator(".walk")
    app.press("Start").click(14, 5)
    expect(app.root.locator(".sample")).to_contain_text("episodes from (14, 5)")

    app.press("Steer").click(14, 6)
    expect(walk).to_contain_text("After 1 step G = −0.1.")
    app.press("Take back a step").click(15, 5).click(16, 5)
    told = "holds the agent, so the tail is exact: G = 8.9 + 0.81 × 10 / (1 − 0.9) = 89.9."
    expect(walk).to_contain_text(told)
    assert app.world() == gl.load("lava-lake")
    app.page.reload()
    expect(walk).to_contain_text(told)


def test_an_episode_that_never_ends_is_cut_off_and_says_so(app):
    app.open("/returns", gl.World(map=("S.",)).with_settings(policy="→ ←"), cut_after=10)
    expect(app.root.locator(".walk")).to_contain_text("Cut off after 10 steps")
    expect(app.root.locator(".sample")).to_contain_text("can bias the mean by at most 3.5")
