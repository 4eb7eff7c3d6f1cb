import csv
import io
import random
from fractions import Fraction

import pytest

from blotto_core import BlottoError, Game, Strategy
from blotto_core.game import random_allocation
from blotto_ui.room.results import RoundResult, changed_entries, overall_standings, rounds_csv
from blotto_ui.room.rules import (
    Player,
    PlayerKind,
    checked_name,
    distinct_name,
    name_key,
    new_code,
    practice_allocations,
)
from tests import naive
from tests.support import GAME, A

TEAMS = {1: (4, 2, 2, 2), 2: (1, 2, 4, 3), 3: (5, 5, 0, 0), 4: (5, 0, 4, 1)}


BLANK_NAMES = [
    " \u200d",
    "\u3164",
    "\u2800 \uffa0",
    "\ufe0f",
    "\u115f\u1160",
    "\u0301",
    "\U000e0041",
]


def played(allocations, number=1, game=GAME, name="team {}"):
    players = tuple(Player(n, name.format(n)) for n in allocations)
    return RoundResult(game, number, players, tuple(map(Strategy.pure, allocations.values())))


def test_codes_have_no_look_alikes():
    codes = {new_code() for _ in range(300)}
    assert len(codes) > 295
    assert set("".join(codes)).isdisjoint("0OQ1IL2Z5S8BGU")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ana \n\t María ", "Ana María"),
        ("Jose\u0301", "José"),
        ("\u202eSam\u200b\0", "Sam"),
        ("Sam\u3164", "Sam"),
        ("❤\ufe0f", "❤\ufe0f"),
        ("अनु", "अनु"),
        ("★ equilibrium", "equilibrium"),
        ("👩\u200d🔬", "👩\u200d🔬"),
    ],
)
def test_names_are_tidied(typed, name):
    assert checked_name(typed) == name


@pytest.mark.parametrize(
    ("typed", "cause"), [("x" * 31, "30 characters")] + [(blank, "empty") for blank in BLANK_NAMES]
)
def test_names_are_refused(typed, cause):
    with pytest.raises(BlottoError, match=cause):
        checked_name(typed)


def test_equal_names_are_numbered():
    names = []
    for typed in ("Sam", "Sam (2)", "SAM", "\uff33am", "Sam (2)"):
        names.append(distinct_name(typed, set(map(name_key, names))))
    assert names == ["Sam", "Sam (2)", "SAM (3)", "\uff33am (4)", "Sam (2) (2)"]


@pytest.mark.parametrize("game", [GAME, Game([1], 0), Game(range(1, 11), 100)])
def test_practice_players_are_legal_and_seeded(game):
    allocations = practice_allocations(game, 12, "seed")
    assert allocations == practice_allocations(game, 12, "seed")
    assert all(sum(each) == game.units and min(each) >= 0 for each in allocations)
    assert len(set(allocations)) > 6 or not game.units


@pytest.mark.parametrize(
    ("game", "size"), [(GAME, 2), (GAME, 3), (GAME, 25), (Game(range(1, 11), 100), 12)]
)
def test_each_players_report_follows_the_rules(game, size):
    rng = random.Random(size)
    allocations = {n: random_allocation(game, rng) for n in range(size)}
    result = played(allocations, game=game)
    for entry, own in allocations.items():
        others = {n: each for n, each in allocations.items() if n != entry}

        def rate(allocation, others=others):
            wins = sum(naive.payoff(game.values, allocation, each) for each in others.values())
            return Fraction(wins) / len(others)

        beaten = {n for n, each in others.items() if naive.payoff(game.values, own, each) == 1}
        assert {player.number for player in result.beaten_by(entry)} == beaten
        if better := result.better_than(entry):
            assert better.win_rate == pytest.approx(rate(game.check(better.allocation)))
            assert rate(better.allocation) > rate(own)
        else:
            assert rate(own) == 1 or rate(own) == max(map(rate, naive.all_allocations(4, 10)))


def test_a_missed_round_counts_as_lost():
    first, second = played(TEAMS), played({1: (5, 5, 0, 0), 2: TEAMS[2], 5: (0, 0, 0, 10)}, 2)
    # Round 1 is the known class: 2/6, 1/6, 5/6 and 4/6. In round 2, 1 beats 2 and both beat 5.
    assert [(o.rank, o.player.number, o.places) for o in overall_standings([first, second])] == [
        (1, 1, (3, 1)),
        (2, 3, (1, None)),
        (3, 2, (4, 2)),
        (3, 4, (2, None)),
        (5, 5, (None, 3)),
    ]
    rates = [each.win_rate for each in overall_standings([first, second])]
    assert rates == pytest.approx([2 / 3, 5 / 12, 1 / 3, 1 / 3, 0])
    assert changed_entries(first, second) == (1, 2)


def test_the_csv_holds_every_round_and_no_formula():
    marked = RoundResult(GAME, 2, (Player(9, "best", PlayerKind.MARKED),), (A,))
    rounds = [played(TEAMS, name="={}+1"), marked, played({}, 3)]
    rows = list(csv.reader(io.StringIO(rounds_csv(rounds, hide_names=False))))
    assert rows[1][:9] == ["1", "3", "phone", "1", "'=3+1", "5 5 0 0", "2", "0", "1"]
    assert [row[1] for row in rows] == ["player", "3", "4", "1", "2", "9"]
    hidden = list(csv.DictReader(io.StringIO(rounds_csv(rounds, hide_names=True))))
    assert [row["name"] for row in hidden[3:]] == ["player 2", "★ best"]
    assert marked.class_only.players == ()
