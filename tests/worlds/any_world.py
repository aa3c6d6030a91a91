"""A Hypothesis strategy for valid worlds, as odd as they can be."""

from typing import get_args

from hypothesis import strategies as st

from gridlab.worlds.moves import MOVES
from gridlab.worlds.settings import NAMED_POLICIES, Method
from gridlab.worlds.world import DEFAULT_TILES, World

LETTERS = st.sampled_from("'\"\\sgxX=[],`ßİ") | st.characters().filter(
    lambda letter: letter.isprintable() and not letter.isspace()
)
TEXTS = st.text(st.sampled_from("'\"\\\n\r\t\x00\x1b\x7f%<&=") | st.characters(codec="utf-8"))
REWARDS = st.floats(-1e9, 1e9)
PAIRS = st.tuples(st.integers(-3, 3), st.integers(-3, 3))
THENS = st.sampled_from(["hold", "end", "entry"]) | st.lists(PAIRS, min_size=1, max_size=2)


def some_of(**keys):
    return st.fixed_dictionaries({}, optional=keys)


TILES = some_of(reward=REWARDS, wall=st.booleans(), then=THENS, wind=PAIRS) | some_of(
    entry=st.booleans()
)
RULES = some_of(
    pay=st.just("leave"),
    slip=st.floats(0, 0.5),
    slip_back=st.floats(0, 0.5),
    bump=REWARDS,
    bump_replaces=st.booleans(),
    numbering=st.just("columns"),
)
SETTINGS = some_of(
    gamma=st.floats(0, 1),
    explore=st.floats(0, 1),
    method=st.sampled_from(get_args(Method.__value__)),
    epsilon=st.floats(0, 1e300, exclude_min=True),
    sweeps=st.integers(0, 1000),
    init=st.just("random"),
    order=st.just("from-exits"),
    seed=st.integers(0, 2**53 - 1),
    decimals=st.integers(0, 6),
    tolerance=st.floats(1e-12, 1),
)


@st.composite
def any_world(draw):
    tiles = draw(st.dictionaries(LETTERS | st.sampled_from(".SLG#"), TILES, max_size=4))
    width, height = draw(st.integers(1, 5)), draw(st.integers(1, 3))

    def table(cells, between):
        row = st.lists(cells, min_size=width, max_size=width).map(between.join)
        return st.lists(row, min_size=height, max_size=height)

    moves = draw(st.lists(st.sampled_from(list(MOVES)), min_size=1, unique=True))
    words = st.text([*(MOVES[move].arrow for move in moves), ".", "#"], min_size=1, max_size=3)
    policy = draw(st.sampled_from(NAMED_POLICIES) | table(words, " ").map("\n".join))
    letters = draw(st.lists(st.sampled_from([*tiles, *DEFAULT_TILES]), min_size=1))
    return World(
        name=draw(TEXTS)[:200],
        source=draw(TEXTS)[:200],
        map=draw(table(st.sampled_from(letters), "")),
        tiles=tiles,
        rules=draw(RULES) | {"moves": moves},
        settings=draw(SETTINGS) | {"policy": policy},
    )
