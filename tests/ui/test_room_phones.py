"""The join pages over plain HTTP, on a real listener and store."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest

from blotto_core import BlottoError, Game, Strategy, limits
from blotto_core.rules import BattleRules, Course
from blotto_ui.room import rooms, routes
from blotto_ui.room.host import Host, sync_hide_names
from blotto_ui.room.players import count_entries_and_players, damaged_entries, enter, round_result
from blotto_ui.room.results import overall_standings
from blotto_ui.room.rooms import admit_host, hosted_rooms, launch_room, open_room
from blotto_ui.room.routes import RoomRoutes
from blotto_ui.room.rules import RoundStage
from blotto_ui.room.server import closing_idle_connections
from blotto_ui.state.packing import pack
from blotto_ui.state.store import Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
from tests.classroom import Classroom, listening
from tests.phones import FORM, Phone
from tests.support import GAME, HOSTILE_NAMES, A
from tests.tunnel import Tunnel
from tests.ui.screen import eventually

TEAMS = {"a": (4, 2, 2, 2), "b": (1, 2, 4, 3), "c": (5, 5, 0, 0), "d": (5, 0, 4, 1)}


def connect(port):
    return socket.create_connection(("127.0.0.1", port), timeout=20)


@pytest.fixture(scope="module")
def listener():
    serving = SimpleNamespace(routes=RoomRoutes(lambda: serving.store))
    with listening(serving.routes) as serving.port:
        yield serving


@pytest.fixture
def live(listener, tab):
    listener.store, listener.routes.wrong_codes = tab.visitor.store, routes.WrongCodeLimit()
    return Classroom(tab.visitor, listener.port)


def test_a_cookie_is_the_player_and_a_new_entry_replaces_the_old(live):
    phone = Phone(live.port, live.code.lower())
    phone.cookies.clear()
    assert "Share 10 units" in phone.get().text
    assert phone.send("Ana", (4, 2, 2, 2)).headers["location"] == f"/join/{live.code}"
    phone.send("Ana B", ("5", " 5", "", ""))
    page = phone.get()
    assert (page.boxes("name"), page.boxes("units")) == (["Ana B"], ["5", "5", "0", "0"])
    assert "Your entry is in: 5 5 0 0." in page.text
    assert (count_entries_and_players(live.store, live.room), live.phone().get().boxes("name")) == (
        (1, 1),
        [""],
    )
    assert not any(
        phone.cookies["blotto_lab_player"].encode() in path.read_bytes()
        for path in live.store.path.parent.iterdir()
    )


def test_the_form_states_rules_that_differ_from_the_published_ones(live):
    game = replace(GAME, course=Course(BattleRules(ties="nobody")))
    plain = live.phone().get().text
    other = Classroom(live.visitor, live.port, game).phone().get().text
    assert ("each gets half" in plain, "changes those rules" in plain) == (True, False)
    assert ("each gets half" in other, "gives no points." in other) == (False, True)


def test_a_browser_without_cookies_is_still_told_that_it_is_in(live):
    (phone := live.phone()).cookies.clear()
    answer = phone.send("Ana", TEAMS["a"])
    assert (answer.status, live.names) == (200, ["Ana"])
    assert re.search("Your entry is in: 4 2 2 2.*Allow cookies", answer.text)


@pytest.mark.parametrize(
    ("name", "units", "cause"),
    [
        ("Ana", ["4", "3", "2", "2"], "add up to 11 and must add up to 10, so remove 1"),
        ("Ana", ["4", "3", "", ""], "add up to 7 and must add up to 10, so add 3 more"),
        ("Ana", ["11", "-1", "0", "0"], "Battlefield 2: the unit count -1 is negative"),
        ("Ana", ["4.5", "5.5", "0", "0"], "'4.5' is a fraction"),
        ("Ana", ['"><b>', "0", "0", "0"], "is not a number"),
        ("Ana", ["9" * 300, "0", "0", "0"], "past the limit"),
        ("Ana", ["5", "5"], "2 unit counts; expected 4"),
        (" ", ["4", "3", "2", "1"], "the name is empty"),
        ("x" * 31, ["4", "3", "2", "1"], "30 characters"),
    ],
)
def test_a_refusal_gives_the_cause_and_what_was_typed(live, name, units, cause):
    (phone,) = live.join([("Old", TEAMS["a"])])
    answer = phone.send(name, units)
    assert (answer.status, cause in answer.text) == (422, True)
    assert (answer.boxes("name"), answer.boxes("units")[: len(units)]) == ([name], units)
    assert "earlier entry is in: 4 2 2 2" in answer.text
    assert live.names == ["Old"]


def test_results_come_only_with_the_reveal(live):
    a, b, c, _ = live.join([(f"team {name}", units) for name, units in TEAMS.items()])
    with pytest.raises(BlottoError, match="before it closes"):
        round_result(live.store, live.room, 1)
    live.host.move_to(RoundStage.CLOSED)
    assert not re.search("team [bcd]|Place|5 5 0 0", a.get().text)
    live.host.move_to(RoundStage.REVEALED)
    live.host.move_to(RoundStage.OPEN)
    assert "Place 1 of 4 2 wins, 0 losses and 1 tie: a win rate of 83.3%." in c.get().text
    assert "Place 3 of 4 1 win, 2 losses and 0 ties" in a.get().text
    assert "You beat team b." in a.get().text
    assert "You beat nobody." in b.get().text
    assert "would have done better" in b.get().text
    assert "no entry in this round" in live.phone().get().text


def test_a_form_from_an_earlier_round_is_late(live):
    (phone,) = live.join([("Ana", TEAMS["a"])])
    live.reveal()
    seen = live.host
    seen.open_next_round()
    seen.open_next_round()
    seen.move_to(RoundStage.CLOSED)
    answer = phone.send("Ana", TEAMS["c"], round=1)
    assert (answer.status, "round 1 has closed" in answer.text) == (409, True)
    assert (answer.boxes("round"), answer.boxes("units")) == (["2"], ["5", "5", "0", "0"])
    assert count_entries_and_players(live.store, live.room) == (0, 1)


def test_an_entry_that_races_the_close_is_in_or_told(live):
    def send(number):
        if number == 30:
            live.host.move_to(RoundStage.CLOSED)
        return live.phone().send(f"n{number}", TEAMS["a"]).status

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(send, range(60)))
    assert set(statuses) == {303, 409}
    accepted = {f"n{number}" for number, status in enumerate(statuses) if status == 303}
    assert set(round_result(live.store, live.room, 1).roster().names) == accepted


def test_an_entry_that_is_sent_again_after_the_close_is_not_called_late(live):
    (phone,) = live.join([("Ana", TEAMS["a"])])
    live.host.move_to(RoundStage.CLOSED)
    assert [phone.send("Ana", TEAMS[team], round=1).status for team in "ab"] == [303, 409]


def test_a_waiting_phone_hears_of_its_removal_and_of_the_close(live, listener):
    ana, bo = live.join([("Ana", TEAMS["a"]), ("Bo", TEAMS["b"])])
    with ThreadPoolExecutor() as pool:
        for phone, action, words in (
            (bo, lambda: live.host.remove(2), "The host removed you"),
            (ana, lambda: live.host.move_to(RoundStage.CLOSED), "Round 1 is closed Ana"),
        ):
            news = pool.submit(phone.get, phone.news_path())
            eventually(lambda: listener.routes.long_poll.proxied)
            action()
            assert words in news.result(5).text
    assert "Your entry is in" not in bo.get().text


def test_a_phone_hears_when_its_entry_was_changed_from_another_tab(live):
    (phone,) = live.join([("Ana", TEAMS["a"])])
    waiting = phone.news_path()
    phone.send("Ana", TEAMS["c"])
    assert "Your entry is in: 5 5 0 0" in phone.get(waiting).text


def test_entries_get_through_a_tunnel_while_more_phones_wait_than_it_allows(live, listener):
    with Tunnel(live.port) as tunnel, ExitStack() as stack:
        request = f"GET {live.phone().news_path()} HTTP/1.1\r\nhost: here\r\n\r\n".encode()
        waiting = []
        for count in range(25, 251, 25):
            for _ in range(25):
                waiting.append(stack.enter_context(connect(tunnel.port)))
                waiting[-1].sendall(request)
            if count > 150:
                for each in waiting[-25:]:
                    assert re.match(rb"(?s)HTTP/1.1 204 .*retry-after: 6", each.recv(4096))
            else:
                eventually(lambda count=count: listener.routes.long_poll.proxied == count)
        assert Phone(tunnel.port, live.code).send("Ana", TEAMS["a"]).status == 303
        live.host.move_to(RoundStage.CLOSED)
        assert {each.recv(12) for each in waiting[:150]} == {b"HTTP/1.1 200"}
        assert (tunnel.refused, live.names) == (0, ["Ana"])


def test_connections_that_send_no_request_are_closed_but_a_long_poll_is_not(live, listener):
    with closing_idle_connections(seconds=0.2), ThreadPoolExecutor() as pool:
        news = pool.submit(live.phone().get, live.phone().news_path())
        eventually(lambda: listener.routes.long_poll.proxied)
        with connect(live.port) as silent, connect(live.port) as half, connect(live.port) as used:
            half.sendall(b"GET /join HTTP/1.1\r\n")
            used.sendall(b"HEAD /join HTTP/1.1\r\nhost: here\r\n\r\n")
            assert used.recv(4096).startswith(b"HTTP/1.1 200")
            used.sendall(b"GET /jo")
            assert [each.recv(1) for each in (silent, half, used)] == [b""] * 3
        live.host.move_to(RoundStage.CLOSED)
        assert "Round 1 is closed" in news.result().text


def test_too_many_silent_connections_push_out_the_oldest(live):
    with closing_idle_connections(seconds=600, most=5), ExitStack() as stack:
        silent = [stack.enter_context(connect(live.port)) for _ in range(20)]
        assert live.phone().send("Ana", TEAMS["a"]).status == 303
        assert [each.recv(1) for each in silent[:15]] == [b""] * 15


@pytest.mark.parametrize(
    "data", [b"junk", "text", pack([]), pack(Strategy.pure((9, 9, 9, 9))), pack([[(10, 0), 1]])]
)
def test_a_damaged_entry_troubles_only_its_owner(live, data):
    ana, bo, cy = live.join([("Ana", TEAMS["a"]), ("Bo", TEAMS["b"]), ("Cy", TEAMS["c"])])
    live.store.change("UPDATE room_entries SET strategy = ? WHERE player > 1", data)
    assert [each.name for each in damaged_entries(live.store, live.room, 1)] == ["Bo", "Cy"]
    assert "does not play. Send it again." in bo.get().text
    assert bo.send("Bo", TEAMS["b"]).status == 303
    live.reveal()
    assert ("Place 1 of 2" in ana.get().text, "damaged" in ana.get().text) == (True, False)
    assert "does not play. Tell the host." in cy.get().text
    live.host.open_next_round()
    assert "You have no result in round 1: your entry was damaged" in cy.get().text
    assert (cy.send("Cy", TEAMS["c"]).status, live.store.is_on_disk) == (303, True)


def test_a_player_who_changes_their_name_stands_once(live):
    ana, _ = live.join([("Ana", TEAMS["a"]), ("Bo", TEAMS["b"])])
    live.reveal()
    live.host.open_next_round()
    first = round_result(live.store, live.room, 1)
    ana.send("Anna", TEAMS["a"])
    live.reveal()
    overall = overall_standings([first, round_result(live.store, live.room, 2)])
    assert [(each.player.name, each.places) for each in overall] == [
        ("Anna", (1, 1)),
        ("Bo", (2, None)),
    ]


def test_hide_names_reaches_waiting_phones_and_a_second_tab_does_not_undo_it(live, tab):
    ana, _ = live.join([("Ana", TEAMS["a"]), ("Bo", TEAMS["b"])])
    live.reveal()
    live.host.open_next_round()
    other_tab, stranger = Tab(tab.visitor), Classroom(Visitor(live.store, "stranger"), live.port)
    for is_on, words in ((True, "You beat player 2."), (False, "You beat Bo.")):
        waiting = ana.news_path()
        tab.set_view(hide_names=is_on)
        sync_hide_names(tab)
        sync_hide_names(other_tab)
        assert (words in ana.get(waiting).text, stranger.room.hides_names) == (True, False)


def test_equal_names_stay_distinct_and_keep_their_numbers(live):
    phones = live.join([(name, TEAMS["a"]) for name in ("Sam", "sam", "Samuel", "Sam")])
    phones[1].send("sam", TEAMS["b"])
    assert live.names == ["Sam", "sam (2)", "Samuel", "Sam (3)"]
    assert "Sam (3) · player 4 · room" in phones[3].get().text
    live.reveal()
    assert ["Place 1 of 4, shared" in each.get().text for each in phones] == [1, 0, 1, 1]


def test_names_stay_text(live):
    names = [name[:30].strip() for name in HOSTILE_NAMES]
    *phones, winner = live.join([*((name, (0, 0, 0, 10)) for name in names), ("w", TEAMS["c"])])
    assert [phone.get().boxes("name")[0] for phone in phones] == names
    live.reveal()
    page = winner.get()
    assert f"You beat {', '.join(names)}." in page.text
    assert ("<img" in page.html, page.html.count("</script>")) == (False, 1)


def test_a_rename_sticks_and_a_removal_lasts_the_round(live):
    rude, gone = live.join([("rude", TEAMS["a"]), ("gone", TEAMS["b"])])
    live.host.rename(1, "polite")
    live.host.remove(2)
    assert (rude.send("rude", TEAMS["c"]).status, gone.send("x", TEAMS["c"]).status) == (303, 403)
    assert (live.names, "host removed you" in gone.get().text) == (["polite"], True)
    live.reveal()
    live.host.open_next_round()
    assert (gone.send("back", TEAMS["c"]).status, live.names) == (303, ["polite", "back"])


def test_the_hosts_players_play_on_and_a_double_click_adds_them_once(live):
    seen = live.host
    for _ in range(2):
        seen.add_practice_players()
        seen.enter_marked("best", A)
    live.reveal()
    with pytest.raises(BlottoError, match="revealed"):
        live.host.enter_marked("late", A)
    live.host.remove(1)
    live.host.open_next_round()
    live.reveal()
    second = round_result(live.store, live.room, 2)
    assert second.roster().names == [*(f"☆ practice {n}" for n in range(2, 13)), "★ best"]
    assert second.strategies[-1] == A


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "https://class.example.elsewhere.example"}, 403),
        ({"referer": "http://elsewhere.example/page"}, 403),
        ({"sec_fetch_site": "cross-site"}, 403),
        ({"sec_fetch_site": "same-site"}, 403),
        ({"origin": "http://127.0.0.1:{port}"}, 303),
        ({"origin": "https://class.example"}, 303),
        ({"origin": "https://tunnel.example", "sec_fetch_site": "same-origin"}, 303),
    ],
)
def test_only_our_own_page_can_post(live, headers, status):
    live.host.set_address("https://class.example", is_typed=True)
    headers = {name: value.format(port=live.port) for name, value in headers.items()}
    assert live.phone().send("Ana", TEAMS["a"], **headers).status == status
    assert live.names == (["Ana"] if status == 303 else [])


def test_bodies_are_small_forms(live):
    phone = live.phone()
    assert phone.send("x" * 9_000, TEAMS["a"]).status == 413
    chunked = iter([b"name=" + b"x" * 9_000])
    assert phone.request("POST", phone.path, chunked, content_type=FORM).status == 413
    assert phone.request("POST", phone.path, "{}", content_type="application/json").status == 415
    assert phone.request("POST", phone.path, b"\xff&&=%", content_type=FORM).status == 422


def test_wrong_codes_are_limited_and_right_ones_never_are(live):
    guess = Phone(live.port, "AAAAAA").get
    assert [guess().status for _ in range(100)] == [404] * 100

    def arrive(number):
        return (guess() if number % 3 else live.phone().send(f"n{number}", TEAMS["a"])).status

    with ThreadPoolExecutor(120) as pool:
        assert list(pool.map(arrive, range(180))) == [303, 429, 429] * 60


def test_the_listener_has_only_the_join_pages(live):
    _, key = launch_room(live.store, live.room, live.port)
    paths = ["/", "/room", "/_stcore/health", "/_stcore/stream", f"/host/{key}", "/join/../room"]
    assert {live.phone().get(path).status for path in paths} == {404}
    typed = live.phone().get(f"/join?code=+{live.code.lower()}")
    assert typed.headers["location"] == f"/join/{live.code}"


@pytest.mark.slow
def test_a_full_room_takes_no_more_but_its_own(live):
    (phone,) = live.join([("first", TEAMS["c"])])
    for number in range(1_999):
        enter(live.store, live.code, 1, str(number), f"{number:é<30}", (0, 0, 0, 10))
    refused = live.phone().send("one more", TEAMS["a"])
    assert (refused.status, "2,000 players" in refused.text) == (422, True)
    assert phone.send("still in", TEAMS["a"]).status == 303
    live.reveal()
    page = phone.get()
    assert ("and 1,969 more" in page.text, len(page.html.encode()) < 50_000) == (True, True)


@pytest.mark.slow
def test_the_largest_game_is_still_a_small_page(live):
    game = Game([1_000_000] * 100, 1_000_000, [f"{n:é<40}" for n in range(100)])
    large = Classroom(live.visitor, live.port, game)
    phone, _ = large.join([("wide", (10_000,) * 100), ("deep", (10**6,) + (0,) * 99)])
    large.reveal()
    results = phone.get()
    large.host.open_next_round()
    for page in (results, phone.get()):
        assert ("You beat deep." in page.text, game.names[99] in page.text) == (True, True)
        assert len(page.html.encode()) < 50_000


def test_rounds_and_rooms_are_limited(live):
    live.host.enter_marked("best", A)
    for _ in range(limits.ROOM_ROUNDS.most - 1):
        live.reveal()
        live.host.open_next_round()
    live.reveal()
    with pytest.raises(BlottoError, match="20 rounds"):
        live.host.open_next_round()
    for _ in range(9):
        open_room(live.visitor, GAME)
    with pytest.raises(BlottoError, match="10 rooms for one browser"):
        open_room(live.visitor, GAME)
    for number in range(190):
        open_room(Visitor(live.store, str(number)), GAME)
    with pytest.raises(BlottoError, match="200 rooms"):
        open_room(Visitor(live.store, "one more"), GAME)
    assert launch_room(live.store, GAME, 1)[0].round == 1


def test_only_the_opener_and_the_host_link_control_a_room(live):
    stranger = Visitor(live.store, "stranger")
    assert admit_host(stranger, live.code) is None
    with pytest.raises(BlottoError):
        Host(stranger, live.room).move_to(RoundStage.CLOSED)
    assert (hosted_rooms(stranger), live.room.stage) == ([], RoundStage.OPEN)
    assert admit_host(stranger, launch_room(live.store, live.room, 1)[1]) == live.code
    Host(stranger, live.room).move_to(RoundStage.CLOSED)
    stranger.erase()
    assert (hosted_rooms(stranger), live.room.stage) == ([], RoundStage.CLOSED)


def expire(live):
    live.store.change("UPDATE rooms SET expires = expires - ?", rooms.ROOM_DAYS * 86_400)
    assert live.phone().get().status == 404
    live.visitor.first_meets("any later visit")
    live.store.read("PRAGMA wal_checkpoint(TRUNCATE)")


@pytest.mark.parametrize(
    "end", [lambda live: live.host.delete(), lambda live: live.visitor.erase(), expire]
)
def test_a_room_that_ends_leaves_no_name_behind(live, end):
    (phone,) = live.join([("Telltale", TEAMS["a"])])
    end(live)
    assert phone.send("Telltale", TEAMS["a"]).status == 404
    folder = live.store.path.parent
    assert not any(b"telltale" in path.read_bytes().lower() for path in folder.iterdir())
    assert Store(folder).read("SELECT count(*) FROM room_entries") == [(0,)]


def test_a_phone_is_told_when_its_entry_is_only_in_memory(live):
    live.store.leave_file("the disk is full")
    (phone,) = live.join([("Ana", TEAMS["a"])])
    assert "cannot save it" in phone.get().text
