import re
from collections import Counter
from html import unescape

import pytest

from blotto_core import Game
from blotto_core.evolve.recording import Recording
from blotto_ui.room.host import Host
from blotto_ui.room.players import enter, round_result
from blotto_ui.room.rooms import hosted_rooms, open_room
from blotto_ui.room.rules import PlayerKind, RoundStage
from blotto_ui.room.server import http_address
from pages.views.room.results import result_views
from tests import naive, naive_rules
from tests.support import GAME, case_run, labelled, page_text
from tests.ui.screen import click, everything_drawn, figures, finished

NAMES = ["Telltale", "<img src=x>", "**c**", "=1+1"]
FIRST = [(4, 2, 2, 2), (1, 2, 4, 3), (5, 5, 0, 0), (5, 0, 4, 1)]
SECOND = [(6, 4, 0, 0), (4, 3, 2, 1), (5, 5, 0, 0), (5, 0, 4, 1)]


def host_of(tab):
    return Host(tab.visitor, hosted_rooms(tab.visitor)[0])


def fill(tab, allocations):
    room = host_of(tab).room
    for name, allocation in zip(NAMES, allocations, strict=True):
        enter(tab.visitor.store, room.code, room.round, name, name, allocation)


def play(tab, *rounds):
    open_room(tab.visitor, GAME)
    for allocations in rounds:
        host_of(tab).open_next_round()
        fill(tab, allocations)
        host_of(tab).move_to(RoundStage.CLOSED)
        host_of(tab).move_to(RoundStage.REVEALED)


def look_at(test, tab, view):
    tab.choose("room-view", view)
    return finished(test.run())


def test_a_server_that_phones_cannot_reach_says_how_to_fix_it(app, tab, monkeypatch):
    monkeypatch.setattr("pages.views.room.join.server_addresses", lambda url: [])
    test = click(app("room", case_run("handout_1")), "Open a room")
    room = host_of(tab).room
    assert (room.game, "cannot reach" in test.warning[0].value) == (GAME, True)
    assert test.code[0].value == f"blotto-lab room --code {room.code}"
    labelled(test.text_input, "A public address").set_value("localhost:1").run()
    assert "the phone itself" in test.error[0].value
    assert "QR code for" not in everything_drawn(test.main)
    labelled(test.text_input, "A public address").set_value("class.example").run()
    assert f"QR code for https://class.example/join/{room.code}" in everything_drawn(test.main)


def test_the_lecturer_can_choose_another_address(app, tab, monkeypatch):
    offered = [http_address(host, 8601) for host in ("192.168.1.7", "10.0.0.9")]
    monkeypatch.setattr("pages.views.room.join.server_addresses", lambda url: offered)
    play(tab)
    test = look_at(app("room"), tab, "manage")
    labelled(test.selectbox, "This computer").set_value(offered[1]).run()
    assert f"QR code for {offered[1]}/join/" in everything_drawn(look_at(test, tab, "join").main)


def test_the_clicker_goes_through_a_round_and_shows_no_entry_early(app, tab):
    play(tab)
    fill(tab, FIRST)
    test = app("room")
    assert "Telltale" not in everything_drawn(test.main)
    stages = [
        click(test, button) and host_of(tab).room.stage for button in ("Next", "Back", "Next")
    ]
    assert stages == [RoundStage.CLOSED, RoundStage.OPEN, RoundStage.CLOSED]
    assert "Place 3 goes to Telltale, with 33.3%" in page_text(click(test, "Next"))
    assert "Place 2 goes to =1+1, with 66.7%" in page_text(click(test, "Next"))
    assert "**c**" not in everything_drawn(test.main)
    assert "**c** leads 4 entries with 83.3%" in page_text(click(test, "Next"))
    look_at(test, tab, [*result_views(1)][-1])
    assert "Round 2" in page_text(click(test, "Next"))
    assert "**c** leads" in page_text(click(test, "Back"))
    assert (host_of(tab).room.round, host_of(tab).room.stage) == (2, RoundStage.OPEN)


def test_three_who_tie_for_second_are_announced_together(app, tab):
    play(tab)
    fill(tab, [(1, 2, 4, 3)] * 3 + [(4, 2, 2, 2)])
    test = click(click(app("room"), "Next"), "Next")
    # Each has two ties and a loss.
    assert "2 is shared by Telltale, <img src=x> and **c**, with 33.3%" in unescape(page_text(test))
    assert "=1+1" not in everything_drawn(test.main)
    assert "=1+1 leads" in page_text(click(test, "Next"))


def test_a_search_does_not_carry_into_the_next_round(app, tab):
    play(tab, FIRST)
    test = app("room")
    labelled(test.text_input, "Search").set_value("tell").run()
    assert list(test.dataframe[0].value["name"]) == ["Telltale"]
    click(test, "Open round 2")
    fill(tab, SECOND)
    click(click(test, "Close round 2"), "Reveal round 2")
    assert (labelled(test.text_input, "Search").value, len(test.dataframe[0].value)) == ("", 4)


def test_the_host_is_told_of_a_damaged_entry_and_of_a_damaged_room(app, tab):
    lost, store = open_room(tab.visitor, GAME), tab.visitor.store
    store.change("UPDATE rooms SET game = x'00'")
    play(tab)
    fill(tab, FIRST)
    store.change("UPDATE room_entries SET strategy = x'00' WHERE player = 1")
    test = click(click(app("room"), "Close round 1"), "Reveal round 1")
    assert f"room {lost} is damaged" in test.error[0].value
    assert "Round 1 leaves out Telltale" in test.warning[0].value
    assert (len(test.dataframe[0].value), store.is_on_disk) == (3, True)


@pytest.mark.slow
def test_names_are_text_in_every_view_and_hide_in_all(app, tab):
    play(tab, FIRST, SECOND)
    test = app("room")
    for hidden in (False, True):
        labelled(test.toggle, "Hide names").set_value(hidden).run()
        tab.choose(f"player in {host_of(tab).room.code}", 1)
        for view in [*result_views(2), "manage"]:
            drawn = everything_drawn(look_at(test, tab, view).main)
            markup = page_text(test) + " ".join(each.value for each in test.markdown)
            assert ("<img" in markup, list(test.error)) == (False, [])
            assert not (hidden and "Telltale" in drawn), view
        assert ("Telltale" in drawn, host_of(tab).room.hides_names) == (not hidden, hidden)
    labelled(test.toggle, "Hide names").set_value(False).run()
    assert not host_of(tab).room.hides_names


def test_later_rounds_show_the_rules_numbers(app, tab):
    play(tab, FIRST, SECOND)
    test = app("room")
    moves = page_text(look_at(test, tab, "moves"))
    assert (
        "2 of 4 changed their entry. The average on battlefield 1 (worth 4) rose most, by 1.2 units"
    ) in moves
    gaps = [float(naive.exploitability(GAME.values, Counter(each))) for each in (FIRST, SECOND)]
    assert figures(look_at(test, tab, "exploitability"))[0][0]["y"] == pytest.approx(gaps)
    rounds = [naive.fitness(GAME.values, [{a: 1} for a in each]) for each in (FIRST, SECOND)]
    means = {name: f"{float(a + b) / 6:.1%}" for name, a, b in zip(NAMES, *rounds, strict=True)}
    table = look_at(test, tab, "standings").dataframe[0].value
    assert dict(zip(table["name"], table["mean win rate"], strict=True)) == means


@pytest.mark.slow
def test_one_person_rehearses_with_marked_players_and_sends_the_class_on(app, tab):
    play(tab)
    test = look_at(click(app("room"), "Add practice players"), tab, "manage")
    for who in ("the equilibrium", "the GA's best"):
        finished(click(test, f"Enter {who}"))
    labelled(test.selectbox, "Player").set_value(1).run()
    labelled(test.text_input, "New name").set_value("Renamed").run()
    labelled(test.selectbox, "Player").set_value(2).run()
    for button in ("Remove", "Close round 1", "Reveal round 1"):
        click(test, button)
    result = round_result(tab.visitor.store, host_of(tab).room, 1)
    names = result.roster().names
    assert names[:2] + names[-2:] == [
        "☆ Renamed",
        "☆ practice 3",
        "★ equilibrium (win)",
        "★ GA's best",
    ]
    assert naive.exploitability(GAME.values, naive.strategy(result.strategies[-2].rows)) < 1e-6

    assert re.search("leads? 13 entries", page_text(look_at(test, tab, "leaderboard")))
    for view in ("units", "challenge"):
        assert re.search(
            "Without the ★ players, .* 11 entries", page_text(look_at(test, tab, view))
        )

    practice = [
        s
        for p, s in zip(result.players, result.strategies, strict=True)
        if p.kind != PlayerKind.MARKED
    ]
    assert "11 strategies" in page_text(click(test, "Step through"))
    assert list(tab.run.strategies) == practice
    finished(click(app("room"), "Evolve"))
    (name,) = (each.name for each in tab.activities.listed() if each.name.startswith("evolution:"))
    assert Counter(tab.activities.get(name, Recording).keyframes[0].members) == Counter(practice)

    click(look_at(test := app("room"), tab, "manage"), "Delete this room")
    assert (hosted_rooms(tab.visitor), labelled(test.button, "Open a room").disabled) == ([], False)


def test_hide_names_reaches_the_phones_from_any_page_and_numbers_outlast_send_to(app, tab):
    play(tab, FIRST)
    host_of(tab).remove(1)
    click(app("room"), "Step through")
    labelled(app("matchups").toggle, "Hide names").set_value(True).run()
    result = round_result(tab.visitor.store, host_of(tab).room, 1)
    assert host_of(tab).room.hides_names
    assert tab.run.names == result.roster(hide_names=True).names
    assert [name[-1] for name in tab.run.names] == ["2", "3", "4"]


def test_a_room_plays_by_its_courses_rules_and_says_so(app, tab):
    open_room(tab.visitor, Game(GAME.values, GAME.units, rule={"first_to": 4}))
    fill(tab, FIRST)
    for stage in (RoundStage.CLOSED, RoundStage.REVEALED):
        host_of(tab).move_to(stage)
    rates = [
        sum(naive_rules.payoff(GAME.values, a, b, {"first_to": 4}) for b in FIRST if b != a) / 3
        for a in FIRST
    ]
    result = round_result(tab.visitor.store, host_of(tab).room, 1)
    assert result.standings.win_rates.tolist() == pytest.approx(rates)
    assert "The battle stops when a side has 4 points." in page_text(app("room"))
