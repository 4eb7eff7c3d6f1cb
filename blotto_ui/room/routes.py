"""Answering phones' requests, and the host link.

No limit goes by a phone's network address, which a whole class may share.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar
from urllib.parse import parse_qs, quote

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from blotto_core.errors import BlottoError
from blotto_ui.cookie import cookie_or_new, set_cookie
from blotto_ui.room.phone_pages import (
    EntryForm,
    Timeouts,
    code_page,
    no_news,
    page_version,
    room_page,
)
from blotto_ui.room.players import PlayerRemoved, check_open, enter, find_phone_player
from blotto_ui.room.rooms import Room, RoomNotFound, admit_host, find_room
from blotto_ui.room.rules import RoundClosed, RoundStage, normalize_code
from blotto_ui.state.store import Store, shared_store
from blotto_ui.state.visitor import Visitor

T = TypeVar("T")
Endpoint = Callable[[Request], Awaitable[Response]]

PLAYER_COOKIE = "blotto_lab_player"
ROOM_PARAMETER = "room"
_STATUSES: dict[type, int] = {RoundClosed: 409, PlayerRemoved: 403}
_MOST_BODY_BYTES, _SECONDS_FOR_A_BODY = 8 * 2**10, 20
_WRONG_CODES_A_MINUTE, _SECONDS_FOR_A_WRONG_CODE = 100, 0.25
_SECONDS_BETWEEN_READS = 0.2
# A tunnel may allow only 200 requests in flight. What we hold must leave room for entries.
_MOST_PROXIED_POLLS, _MOST_WRONG_CODES_HELD = 150, 10
# The pause of a phone whose poll cannot be held. It is short when the reveal is near.
_SECONDS_BETWEEN_POLLS = {RoundStage.OPEN: 6, RoundStage.CLOSED: 2, RoundStage.REVEALED: 6}

# One thread: more would only queue for the store's lock. It also means that the first phone after
# a reveal scores the round, and the others find that done.
_STORE_THREAD = ThreadPoolExecutor(1, "room")


async def run_in_store_thread(work: Callable[[], T]) -> T:
    """Using the store directly would block the event loop."""
    return await asyncio.get_running_loop().run_in_executor(_STORE_THREAD, work)


def _check_same_site(request: Request, public_address: str) -> None:
    """Browsers name the page that posted. A tunnel may change the Host, but not that."""
    if site := request.headers.get("sec-fetch-site"):
        is_ours = site in ("same-origin", "none")
    elif source := request.headers.get("origin") or request.headers.get("referer"):
        host = request.headers.get("host", "")
        ours = [f"http://{host}", f"https://{host}", *filter(None, [public_address])]
        is_ours = f"{source}/".lower().startswith(tuple(f"{each}/".lower() for each in ours))
    else:
        is_ours = True
    if not is_ours:
        raise HTTPException(
            403, "Another website sent this entry. Join the room, and send it here."
        )


async def _read_form(request: Request) -> dict[str, list[str]]:
    too_large = HTTPException(413, f"Your entry is over the limit of {_MOST_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > _MOST_BODY_BYTES:
        raise too_large
    if not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        raise HTTPException(415, "This is not an entry. Join the room, and use its form.")
    body = b""
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                if len(body := body + chunk) > _MOST_BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "Only part of your entry arrived. Send it again.") from None
    return parse_qs(body.decode(errors="replace"), keep_blank_values=True)


def _is_proxied(request: Request) -> bool:
    """A real phone is never on this computer, so a request from here came through a tunnel."""
    is_local = request.client is not None and request.client.host in ("127.0.0.1", "::1")
    return is_local or "x-forwarded-for" in request.headers or "forwarded" in request.headers


class WrongCodeLimit:
    """Slows the answers to wrong codes once there are many. A right code never comes here."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=_WRONG_CODES_A_MINUTE)
        self._held = 0

    async def refusal(self) -> HTTPException:
        """Counts a wrong code, and gives the answer to it."""
        cause = "No room has that code. Check it on the projector. The room may also have ended."
        if len(self._times) < _WRONG_CODES_A_MINUTE or time.monotonic() - self._times[0] > 60:
            self._times.append(time.monotonic())
            return HTTPException(404, cause)
        if self._held < _MOST_WRONG_CODES_HELD:
            self._held += 1
            try:
                await asyncio.sleep(_SECONDS_FOR_A_WRONG_CODE)
            finally:
                self._held -= 1
        return HTTPException(429, cause)


class LongPoll:
    """Holds a phone's request until the host does something.

    One task reads the store for all of a room's phones, so a class that waits costs almost nothing.
    """

    def __init__(self, store: Callable[[], Store], seconds: float) -> None:
        self.is_stopping = False
        self.proxied = 0
        """How many of the requests now held came through a proxy."""
        self._store, self._seconds = store, seconds
        self._watchers: dict[Room, asyncio.Task[bool]] = {}
        self._wanted_until: dict[Room, float] = {}

    async def _watch(self, room: Room) -> bool:
        try:
            while not self.is_stopping and time.monotonic() < self._wanted_until[room]:
                await asyncio.sleep(_SECONDS_BETWEEN_READS)
                if await run_in_store_thread(lambda: find_room(self._store(), room.code)) != room:
                    return True
            return False
        finally:
            del self._watchers[room], self._wanted_until[room]

    async def wait_for_change(self, room: Room, is_proxied: bool) -> bool:
        """True once the stored room differs from `room`, or False if the time runs out."""
        self._wanted_until[room] = time.monotonic() + self._seconds
        if room not in self._watchers:
            self._watchers[room] = asyncio.create_task(self._watch(room))
        self.proxied += is_proxied
        try:
            done, _ = await asyncio.wait([self._watchers[room]], timeout=self._seconds)
        finally:
            self.proxied -= is_proxied
        return any(watcher.result() for watcher in done)


def _with_error_page(endpoint: Endpoint) -> Endpoint:
    async def handle(request: Request) -> Response:
        try:
            return await endpoint(request)
        except HTTPException as refusal:
            code = request.path_params.get("code", "")
            return code_page(refusal.detail, code, refusal.status_code)
        except BlottoError as error:
            return code_page(f"Sorry: {error}.", "", 500)

    return handle


class RoomRoutes:
    """The join pages and the host link. A server's two listeners share one of these."""

    def __init__(
        self, store: Callable[[], Store] = shared_store, timeouts: Timeouts | None = None
    ) -> None:
        self._store, self._timeouts = store, timeouts or Timeouts()
        self.wrong_codes = WrongCodeLimit()
        self.long_poll = LongPoll(store, self._timeouts.long_poll)
        room = _with_error_page(self._room)
        self.join_routes = [
            Route("/join", self._ask_for_code),
            Route("/join/", self._ask_for_code),
            Route("/join/{code}", room, methods=["GET", "POST"]),
            Route("/join/{code}/", room, methods=["GET", "POST"]),
            Route("/join/{code}/news", _with_error_page(self._wait_for_news)),
        ]
        self.host_route = Route("/host/{key}", _with_error_page(self._admit_host))

    def _room_at(self, code: str) -> Room:
        if room := find_room(self._store(), code):
            return room
        raise RoomNotFound

    async def _in_room(self, request: Request, work: Callable[[Room], T]) -> T:
        """Work, in the store's thread, on the room that the address names."""
        code = normalize_code(request.path_params["code"])
        try:
            return await run_in_store_thread(lambda: work(self._room_at(code)))
        except RoomNotFound:
            raise await self.wrong_codes.refusal() from None

    async def _ask_for_code(self, request: Request) -> Response:
        if code := normalize_code(request.query_params.get("code", "")):
            return RedirectResponse(f"/join/{quote(code, safe='')}", 303)
        return code_page()

    async def _room(self, request: Request) -> Response:
        cookie = cookie_or_new(request, PLAYER_COOKIE)
        form = await _read_form(request) if request.method == "POST" else None

        def answer(room: Room) -> Response:
            if form is None:
                return room_page(self._store(), self._timeouts, room, cookie)
            _check_same_site(request, room.address)
            has_cookie = cookie == request.cookies.get(PLAYER_COOKIE)
            return self._enter(room, cookie, EntryForm.from_form(form, room), has_cookie)

        response = await self._in_room(request, answer)
        set_cookie(response.headers, cookie, PLAYER_COOKIE, "/join")
        return response

    def _is_stored(self, room: Room, cookie: str, typed: EntryForm) -> bool:
        player = find_phone_player(self._store(), room, cookie)
        with suppress(BlottoError):
            entry = typed.round, typed.allocation(room.game)
            return player is not None and (player.entered_in, player.allocation) == entry
        return False

    def _enter(self, room: Room, cookie: str, typed: EntryForm, has_cookie: bool) -> Response:
        store = self._store()
        page = partial(room_page, store, self._timeouts)
        try:
            check_open(room, typed.round)
            enter(store, room.code, typed.round, cookie, typed.name, typed.allocation(room.game))
        except BlottoError as error:
            # A phone that lost our answer sends its entry again, perhaps after the close.
            if not (isinstance(error, RoundClosed) and self._is_stored(room, cookie, typed)):
                refusal = f"This entry was not accepted: {error}."
                status = _STATUSES.get(type(error), 422)
                return page(self._room_at(room.code), cookie, typed, refusal, status)
        if not has_cookie:
            # The next page would not know them, and so could not say that the entry is in.
            return page(room, cookie, has_cookie=False)
        # So that a refresh does not send it again.
        return RedirectResponse(f"/join/{room.code}", 303)

    async def _wait_for_news(self, request: Request) -> Response:
        """Answers with the new page itself, which spares the class a second request each."""
        store, cookie = self._store(), cookie_or_new(request, PLAYER_COOKIE)
        room, version = await self._in_room(
            request, lambda room: (room, page_version(room, find_phone_player(store, room, cookie)))
        )
        if version == request.query_params.get("seen"):
            is_proxied = _is_proxied(request)
            if is_proxied and self.long_poll.proxied >= _MOST_PROXIED_POLLS:
                return no_news(_SECONDS_BETWEEN_POLLS[room.stage])
            if not await self.long_poll.wait_for_change(room, is_proxied):
                return no_news()
        return await self._in_room(
            request, lambda latest: room_page(store, self._timeouts, latest, cookie)
        )

    async def _admit_host(self, request: Request) -> Response:
        """By a redirect, so that the key never stands in the projector's address bar."""
        cookie, key = cookie_or_new(request), request.path_params["key"]
        code = await run_in_store_thread(lambda: admit_host(Visitor(self._store(), cookie), key))
        if code is None:
            cause = "This host link is wrong or too old. Run blotto-lab room to get a new one."
            return PlainTextResponse(cause, 404)
        response = RedirectResponse(f"/room?{ROOM_PARAMETER}={code}", 303)
        set_cookie(response.headers, cookie)
        return response


ROOM_ROUTES = RoomRoutes()
