"""Answering phones' requests, and the host link.

No check goes by a phone's network address, which a whole class may share.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from urllib.parse import parse_qs, quote

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from blotto_core.errors import BlottoError
from blotto_ui.cookie import cookie_or_new, set_cookie
from blotto_ui.room.phone_pages import EntryForm, code_page, page_version, room_page
from blotto_ui.room.players import PlayerRemoved, check_open, enter, find_phone_player
from blotto_ui.room.rooms import Room, RoomNotFound, admit_host, find_room
from blotto_ui.room.rules import RoundClosed, normalize_code
from blotto_ui.state.store import Store, shared_store
from blotto_ui.state.visitor import Visitor

T = TypeVar("T")

# One thread: more would only queue for the store's lock. It also means that the first phone after
# a reveal scores the round, and the others find that done.
_STORE_THREAD = ThreadPoolExecutor(1, "room")


async def run_in_store_thread(work: Callable[[], T]) -> T:
    """Using the store directly would block the event loop."""
    return await asyncio.get_running_loop().run_in_executor(_STORE_THREAD, work)


_MOST_BODY_BYTES = 8 * 2**10
_WRONG_CODES_A_MINUTE = 100
_SECONDS_FOR_A_BODY = 20
_MOST_WAITING, _SECONDS_TO_WAIT = 50, 0.25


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


class WrongCodeLimit:
    """Slows guessing without shutting out a class that shares the guesser's address.

    Past the limit, all but a room's own players wait a moment for any answer, right or wrong,
    and only so many may wait at once. That bounds the guesses a second, however they are sent.
    """

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=_WRONG_CODES_A_MINUTE)
        self._waiting = 0

    @property
    def is_past_limit(self) -> bool:
        return len(self._times) == self._times.maxlen and time.monotonic() - self._times[0] < 60

    async def wait(self) -> None:
        if self._waiting >= _MOST_WAITING:
            raise HTTPException(429, "Too many codes are being tried. Try again in a moment.")
        self._waiting += 1
        try:
            await asyncio.sleep(_SECONDS_TO_WAIT)
        finally:
            self._waiting -= 1

    def refusal(self) -> HTTPException:
        """Counts a wrong code."""
        cause = "No room has that code. Check it on the projector. The room may also have ended."
        if self.is_past_limit:
            return HTTPException(429, cause)
        self._times.append(time.monotonic())
        return HTTPException(404, cause)


_SECONDS_HELD = 25
_SECONDS_BETWEEN_READS = 0.2


class LongPoll:
    """Holds a phone's request until its page is out of date.

    One task reads the store for all of a room's phones, so a class that waits costs almost nothing.
    """

    def __init__(self, store: Callable[[], Store]) -> None:
        self.is_stopping = False
        self._store = store
        self._watchers: dict[tuple[str, str], asyncio.Task[bool]] = {}
        self._wanted_until: dict[tuple[str, str], float] = {}

    async def _watch(self, code: str, seen: str) -> bool:
        try:
            while not self.is_stopping and time.monotonic() < self._wanted_until[code, seen]:
                await asyncio.sleep(_SECONDS_BETWEEN_READS)
                room = await run_in_store_thread(lambda: find_room(self._store(), code))
                if page_version(room) != seen:
                    return True
            return False
        finally:
            del self._watchers[code, seen], self._wanted_until[code, seen]

    async def wait_for_change(self, room: Room, seen: str) -> bool:
        """True once the page's version is not `seen`, or False if the time runs out."""
        if page_version(room) != seen:
            return True
        self._wanted_until[key := (room.code, seen)] = time.monotonic() + _SECONDS_HELD
        if key not in self._watchers:
            self._watchers[key] = asyncio.create_task(self._watch(*key))
        done, _ = await asyncio.wait([self._watchers[key]], timeout=_SECONDS_HELD)
        return any(watcher.result() for watcher in done)


PLAYER_COOKIE = "blotto_lab_player"
ROOM_PARAMETER = "room"
_STATUSES: dict[type, int] = {RoundClosed: 409, PlayerRemoved: 403}

Endpoint = Callable[[Request], Awaitable[Response]]


def _with_error_page(endpoint: Endpoint) -> Endpoint:
    async def handle(request: Request) -> Response:
        try:
            return await endpoint(request)
        except HTTPException as refusal:
            code = request.path_params.get("code", "")
            return code_page(refusal.detail, code, refusal.status_code)
        except BlottoError as error:
            return code_page(
                f"Sorry: {error}.", "", 404 if isinstance(error, RoomNotFound) else 500
            )

    return handle


class RoomRoutes:
    """The join pages and the host link. A server's two listeners share one of these."""

    def __init__(self, store: Callable[[], Store] = shared_store) -> None:
        self._store = store
        self.wrong_codes = WrongCodeLimit()
        self.long_poll = LongPoll(store)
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

    def _page(self, room: Room, cookie: str) -> Response:
        return room_page(self._store(), room, find_phone_player(self._store(), room.code, cookie))

    async def _in_room(self, request: Request, cookie: str, work: Callable[[Room], T]) -> T:
        """Work on the room that the address names, once the request has been let in."""
        code, wrong_codes = normalize_code(request.path_params["code"]), self.wrong_codes

        def attempt() -> T:
            try:
                return work(self._room_at(code))
            except RoomNotFound:
                raise wrong_codes.refusal() from None

        def attempt_unless_held() -> T | None:
            # Asked in turn, as a burst of guesses is all queued before the first is counted.
            is_held = wrong_codes.is_past_limit and not find_phone_player(
                self._store(), code, cookie
            )
            return None if is_held else attempt()

        if (done := await run_in_store_thread(attempt_unless_held)) is not None:
            return done
        await wrong_codes.wait()
        return await run_in_store_thread(attempt)

    async def _ask_for_code(self, request: Request) -> Response:
        if code := normalize_code(request.query_params.get("code", "")):
            return RedirectResponse(f"/join/{quote(code, safe='')}", 303)
        return code_page()

    async def _room(self, request: Request) -> Response:
        cookie = cookie_or_new(request, PLAYER_COOKIE)
        form = await _read_form(request) if request.method == "POST" else None

        def answer(room: Room) -> Response:
            if form is None:
                return self._page(room, cookie)
            _check_same_site(request, room.address)
            has_cookie = cookie == request.cookies.get(PLAYER_COOKIE)
            return self._enter(room, cookie, EntryForm.from_form(form, room), has_cookie)

        response = await self._in_room(request, cookie, answer)
        set_cookie(response.headers, cookie, PLAYER_COOKIE, "/join")
        return response

    def _enter(self, room: Room, cookie: str, typed: EntryForm, has_cookie: bool) -> Response:
        store = self._store()
        try:
            check_open(room, typed.round)
            enter(store, room.code, typed.round, cookie, typed.name, typed.allocation(room.game))
        except BlottoError as error:
            latest, player = self._room_at(room.code), find_phone_player(store, room.code, cookie)
            refusal = f"This entry was not accepted: {error}."
            return room_page(store, latest, player, typed, refusal, _STATUSES.get(type(error), 422))
        if not has_cookie:
            # The next page would not know them, and so could not say that the entry is in.
            return room_page(
                store, room, find_phone_player(store, room.code, cookie), has_cookie=False
            )
        # So that a refresh does not send it again.
        return RedirectResponse(f"/join/{room.code}", 303)

    async def _wait_for_news(self, request: Request) -> Response:
        """The new page itself, which spares a whole class asking for it at the same moment."""
        cookie = cookie_or_new(request, PLAYER_COOKIE)
        room = await self._in_room(request, cookie, lambda each: each)
        if not await self.long_poll.wait_for_change(room, request.query_params.get("seen", "")):
            return Response(status_code=204, headers={"cache-control": "no-store"})
        return await run_in_store_thread(lambda: self._page(self._room_at(room.code), cookie))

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
