"""Links come from visitors: any content gives a World or an InputError, and quickly."""

import base64
import json
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridlab as gl
from gridlab.worlds import links, policy_tables
from gridlab.worlds.moves import MOVES

LAKE = gl.load("lava-lake")
QUERY = links.to_query(LAKE)


def packed(data):
    return f"v=1&w={base64.urlsafe_b64encode(zlib.compress(data), padded=False).decode()}"


@pytest.mark.parametrize(
    "link",
    [
        QUERY,
        "http://localhost:8501/?world=lava-lake",
        f"https://example.org/course/compare?layer=q&{QUERY}&note=why?#top",
        f" <http://localhost:8501/?{QUERY[:70]}\n{QUERY[70:]}>\n",
    ],
)
def test_links_as_they_are_passed_on(link):
    assert gl.load(link) == LAKE


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("http://localhost:8501/", "holds no world"),
        (QUERY[:-9], "cut short"),
        (QUERY.replace("v=1", "v=2"), "format '2'"),
        ("v=1&w=é", "damaged"),
        ("world=../presets/blank", "no preset"),
        ("v=1&w=" + "A" * (links.MAX_LINK + 1), "over the limit"),
        (packed(b" " * 50_000_000), "unpacks past"),
        (packed(b"[" * 500_000), "damaged"),
        (packed(b"\xff\xfe\xfd"), "damaged"),
        (packed(b'{"map": "tests/samples/format-1.toml"}'), "map: should be a list"),
        (packed(b'{"map": ["."], "name": "\\ud800"}'), "name"),
        (packed(b'{"map": ["."], "settings": {"gamma": NaN}}'), "gamma"),
    ],
    ids=lambda text: text[:30],
)
def test_broken_links(link, message):
    with pytest.raises(gl.InputError, match=message):
        links.from_link(link)


KEYS = st.sampled_from(
    ["map", "tiles", "rules", "settings", "policy", "then", "wind", ".", "\ud800"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.dictionaries(KEYS, JUNK, max_size=2))
def test_any_content_gives_a_world_or_a_message(junk):
    with suppress(gl.InputError):
        world = links.from_link(packed(json.dumps({"map": ["."]} | junk).encode()))
        assert links.from_link(links.to_query(world)) == world


def test_the_worst_that_the_app_can_paint_comes_back_though_it_is_no_address():
    rng, side = np.random.default_rng(0), links.MAX_APP_SIDE
    letters = [chr(0x1F600 + i) for i in range(59)]
    world = gl.World(
        map=["".join(row) for row in rng.choice(letters, (side, side))],
        tiles={letter: {} for letter in letters},
        rules={"moves": list(MOVES)},
    )
    for share in (0.5, 1):
        table = policy_tables.write(rng.random((side, side, 9)) < share, list(MOVES))
        painted = world.with_settings(policy=table)
        assert links.from_link(links.to_query(painted)) == painted
        assert links.local_address(painted) is None


def test_a_link_that_could_not_be_read_is_not_written():
    with pytest.raises(gl.InputError, match="too large for a link"):
        links.to_query(gl.World(map=["." * 2000] * 1500))
