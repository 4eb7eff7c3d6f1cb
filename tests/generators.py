"""Hypothesis generators shared by the property tests."""

from functools import cache
from itertools import pairwise

from hypothesis import strategies as st

from blotto_core import Game

# Totals on either side of the edges of int8 and int16, and the limit.
VALUES = st.one_of(
    st.integers(1, 5), st.sampled_from([63, 64, 127, 128, 16_384, 32_767, 32_768, 1_000_000])
)
UNITS = st.one_of(st.integers(0, 12), st.sampled_from([127, 128, 256, 40_000, 1_000_000]))
# Eighths add exactly, so doubles and fractions must print the same.
WEIGHTS = st.integers(1, 40).map(lambda eighths: eighths / 8)

games = st.builds(Game, st.lists(VALUES, min_size=1, max_size=6), UNITS)
small_games = st.builds(
    Game,
    st.lists(st.sampled_from([1, 1, 2, 3, 4, 100]), min_size=1, max_size=4),
    st.integers(0, 6),
)


@cache
def allocations(game):
    size = game.battlefields - 1
    cuts = st.lists(st.integers(0, game.units), min_size=size, max_size=size)
    return cuts.map(lambda c: tuple(b - a for a, b in pairwise([0, *sorted(c), game.units])))


@cache
def rows(game, most=4):
    return st.lists(st.tuples(allocations(game), WEIGHTS), min_size=1, max_size=most)


@st.composite
def operations(draw, size):
    chosen = []
    for _ in range(draw(st.integers(0, 6))):
        kind = draw(st.sampled_from(["-o", "-d", "-x"] if size > 1 else ["-o"]))
        count = 0
        if kind == "-d":
            count = draw(st.integers(1, size - 1))
            size -= count
        elif kind == "-x":
            count = draw(st.integers(2, min(size, 3)))
            size += count * (count - 1)
        chosen.append((kind, count))
    return chosen


@st.composite
def runs(draw):
    game = draw(games)
    files = draw(st.lists(rows(game), min_size=1, max_size=4))
    return game, files, draw(operations(len(files)))


def spelled(operations):
    return " ".join(kind if kind == "-o" else f"{kind} {count}" for kind, count in operations)
