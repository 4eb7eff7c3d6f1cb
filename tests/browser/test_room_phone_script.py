"""A phone behind a tunnel that goes wrong. The same steps run in Chromium and in Firefox."""

import json
from types import SimpleNamespace

import pytest

from blotto_ui.room.phone_pages import Timeouts
from blotto_ui.room.routes import RoomRoutes
from blotto_ui.room.rules import RoundStage
from blotto_ui.state.store import Store
from blotto_ui.state.visitor import Visitor
from tests import driver
from tests.classroom import Classroom, listening
from tests.tunnel import Tunnel
from tests.ui.screen import eventually

QUICK = Timeouts(long_poll=0.3, answer=0.7, retry=0.05)
# With these, a phone that recovers within a test did not do it by running out of time.
ENDLESS = Timeouts(long_poll=600, answer=600, retry=0.05)


class PhoneBrowser:
    def __init__(self, browser):
        self.visit, self.evaluate = browser.visit, browser.evaluate

    def reads(self, words):
        eventually(lambda: words in self.evaluate("document.body.innerText"))

    def type(self, *texts):
        self.evaluate(
            f"{json.dumps(texts)}.forEach((text, n) => {{"
            "  const box = document.querySelectorAll('input:not([type=hidden])')[n];"
            "  box.value = text; box.focus();"
            "  box.dispatchEvent(new Event('input', {bubbles: true}));"
            "})"
        )

    def send(self):
        self.evaluate("document.querySelector('.send').click()")

    @property
    def typed(self):
        boxes = "[...document.querySelectorAll('input:not([type=hidden])')]"
        return self.evaluate(f"{boxes}.map(box => box.value).join()")


@pytest.fixture(scope="module", params=["Chromium", "Firefox"])
def phone(request):
    if request.param == "Chromium":
        page = driver.new_page(request.getfixturevalue("browser"), 390, 760)
        yield PhoneBrowser(SimpleNamespace(visit=page.goto, evaluate=page.evaluate))
        page.context.close()
        return
    yield PhoneBrowser(request.getfixturevalue("running_firefox"))


@pytest.fixture
def live(request, phone, tmp_path):
    """A room that the phone has open, through `live.tunnel`."""
    store = Store(tmp_path)
    routes = RoomRoutes(lambda: store, getattr(request, "param", QUICK))
    with listening(routes) as port, Tunnel(port) as tunnel:
        room = Classroom(Visitor(store, "host"), port)
        room.tunnel, room.url = tunnel, f"http://127.0.0.1:{tunnel.port}/join/{room.code}"
        phone.visit(room.url)
        yield room
        phone.visit("about:blank")


def test_an_entry_gets_in_by_itself_after_each_fault(phone, live):
    for units, fault in enumerate((404, 200, 429, 502, "silent")):
        phone.type("Ana", 10 - units, units, 0, 0)
        live.tunnel.fault = fault
        phone.send()
        phone.reads("Your entry may not be in yet")
        assert phone.typed == f"Ana,{10 - units},{units},0,0"
        live.tunnel.fault = None
        phone.reads(f"Your entry is in: {10 - units} {units} 0 0")
    assert phone.evaluate("document.querySelector('#connection').innerText") == ""
    live.join([("Bo", (0, 0, 0, 10))])
    live.reveal()
    phone.reads("Ana · player 1")
    phone.reads("You beat Bo.")


def test_an_entry_whose_answer_is_lost_is_in_even_if_the_round_then_closes(phone, live):
    phone.type("Ana", 4, 3, 2, 1)
    live.tunnel.fault = "answer lost"
    phone.send()
    phone.reads("Your entry may not be in yet")
    eventually(lambda: live.names == ["Ana"])
    live.host.move_to(RoundStage.CLOSED)
    live.tunnel.fault = None
    phone.reads("Your entry is in: 4 3 2 1")
    assert "not accepted" not in phone.evaluate("document.body.innerText")


def test_typing_outlasts_faults_news_a_reload_and_the_close(phone, live):
    phone.type("Ana", 4, 3)
    for fault in (404, "silent"):
        live.tunnel.fault = fault
        phone.reads("No connection to the room")
        live.tunnel.fault = None
        eventually(lambda: "No connection" not in phone.evaluate("document.body.innerText"))
    assert (phone.typed, phone.evaluate("document.activeElement.id")) == ("Ana,4,3,,", "u2")
    phone.visit(live.url)
    phone.reads("3 units left")
    live.host.move_to(RoundStage.CLOSED)
    phone.reads("Round 1 is closed")
    live.host.move_to(RoundStage.OPEN)
    phone.reads("3 units left")
    phone.send()
    phone.reads("so add 3 more")
    phone.type("Ana", 4, 3, 3)
    phone.send()
    phone.reads("Your entry is in: 4 3 3 0")
    live.host.remove(1)
    phone.reads("The host removed you")
    live.host.delete()
    phone.reads("No room has that code")


def test_a_phone_backs_off(phone, live):
    phone.evaluate(
        "(() => { const wait = setTimeout; window.pauses = []; Math.random = () => 1;"
        "window.setTimeout = (f, ms) => ms < 700 ? (pauses.push(ms), wait(f)) : wait(f, ms)"
        "})()"
    )
    live.tunnel.fault = 502
    eventually(lambda: len(live.tunnel.failed) > 7)
    assert "50,100,200,400,500,500" in phone.evaluate("pauses.map(Math.round).join()")


@pytest.mark.parametrize("live", [ENDLESS], indirect=True)
@pytest.mark.parametrize(
    "waking",
    [
        "document.dispatchEvent(new Event('visibilitychange'))",
        "(now => { Date.now = () => now() + 3600e3 })(Date.now)",
    ],
    ids=["the page is shown", "the clock jumps"],
)
def test_a_phone_that_wakes_gives_up_its_dead_request(phone, live, waking):
    phone.type("Ana", 4, 3, 2, 1)
    live.tunnel.fault = "silent"
    phone.send()
    eventually(lambda: "POST" in live.tunnel.failed)
    live.tunnel.fault = None
    phone.evaluate(waking)
    phone.reads("Your entry is in: 4 3 2 1")
