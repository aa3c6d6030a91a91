"""Each step of the lesson opens on what it says."""

import re

from tests.browser.driver import ROOT


def test_each_link_of_the_lesson_shows_its_words(app):
    lesson = (ROOT / "docs/lesson.md").read_text("utf-8")
    steps = re.findall(r"\(http://localhost:8501([^)]+)\)[^*]+\*([^*]+)\*", lesson)
    assert len(steps) == lesson.count("http://") > 0
    for address, words in steps:
        app.page.goto(app.url + address)
        app.says(words)
