"""The addresses that phones use, and the host link."""

from collections.abc import Awaitable, Callable
from typing import TypeVar
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from blotto_core.errors import BlottoError
from blotto_ui.cookie import held_or_new, set_cookie
from blotto_ui.room.clerk import in_turn
from blotto_ui.room.form import Typed
from blotto_ui.room.guards import WrongCodes, check_same_site, read_form
from blotto_ui.room.long_poll import News
from blotto_ui.room.phone import code_page, room_page
from blotto_ui.room.players import Removed, check_open, enter, seat_of
from blotto_ui.room.rooms import NoRoom, Room, admit_host, find_room
from blotto_ui.room.rules import Late, read_code
from blotto_ui.state.store import Store, shared_store
from blotto_ui.state.visitor import Visitor

PLAYER_COOKIE = "blotto_lab_player"
ROOM_PARAMETER = "room"
_STATUSES: dict[type, int] = {Late: 409, Removed: 403}

T = TypeVar("T")
Endpoint = Callable[[Request], Awaitable[Response]]


def _explained(endpoint: Endpoint) -> Endpoint:
    async def handle(request: Request) -> Response:
        try:
            return await endpoint(request)
        except HTTPException as refusal:
            code = request.path_params.get("code", "")
            return code_page(refusal.detail, code, refusal.status_code)
        except BlottoError as error:
            return code_page(f"Sorry: {error}.", "", 404 if isinstance(error, NoRoom) else 500)

    return handle


class Door:
    """One for a server, whichever of its listeners a phone comes by."""

    def __init__(self, store: Callable[[], Store] = shared_store) -> None:
        self._store = store
        self.wrong_codes = WrongCodes()
        self.news = News(store)

    @property
    def join_routes(self) -> list[Route]:
        room = _explained(self._room)
        return [
            Route("/join", self._ask_for_code),
            Route("/join/", self._ask_for_code),
            Route("/join/{code}", room, methods=["GET", "POST"]),
            Route("/join/{code}/", room, methods=["GET", "POST"]),
            Route("/join/{code}/news", _explained(self._wait_for_news)),
        ]

    @property
    def host_route(self) -> Route:
        return Route("/host/{key}", _explained(self._admit_host))

    def _room_at(self, code: str) -> Room:
        if room := find_room(self._store(), code):
            return room
        raise NoRoom

    def _page(self, room: Room, cookie: str) -> Response:
        return room_page(self._store(), room, seat_of(self._store(), room.code, cookie))

    async def _in_room(self, request: Request, cookie: str, work: Callable[[Room], T]) -> T:
        """Work on the room that the address names, once the request has been let in."""
        code, wrong_codes = read_code(request.path_params["code"]), self.wrong_codes

        def attempt() -> T:
            try:
                return work(self._room_at(code))
            except NoRoom:
                raise wrong_codes.refusal() from None

        def attempt_unless_held() -> T | None:
            # Asked in turn, as a burst of guesses is all queued before the first is counted.
            is_held = wrong_codes.is_past_limit and not seat_of(self._store(), code, cookie)
            return None if is_held else attempt()

        if (done := await in_turn(attempt_unless_held)) is not None:
            return done
        await wrong_codes.wait()
        return await in_turn(attempt)

    async def _ask_for_code(self, request: Request) -> Response:
        if code := read_code(request.query_params.get("code", "")):
            return RedirectResponse(f"/join/{quote(code, safe='')}", 303)
        return code_page()

    async def _room(self, request: Request) -> Response:
        cookie = held_or_new(request, PLAYER_COOKIE)
        form = await read_form(request) if request.method == "POST" else None

        def answer(room: Room) -> Response:
            if form is None:
                return self._page(room, cookie)
            check_same_site(request, room.address)
            has_cookie = cookie == request.cookies.get(PLAYER_COOKIE)
            return self._take(room, cookie, Typed.from_form(form, room), has_cookie)

        response = await self._in_room(request, cookie, answer)
        set_cookie(response.headers, cookie, PLAYER_COOKIE, "/join")
        return response

    def _take(self, room: Room, cookie: str, typed: Typed, has_cookie: bool) -> Response:
        store = self._store()
        try:
            check_open(room, typed.round)
            enter(store, room.code, typed.round, cookie, typed.name, typed.allocation(room.game))
        except BlottoError as error:
            latest, seat = self._room_at(room.code), seat_of(store, room.code, cookie)
            refusal = f"Not entered: {error}."
            return room_page(store, latest, seat, typed, refusal, _STATUSES.get(type(error), 422))
        if not has_cookie:
            # The next page would not know them, and so could not say that the entry is in.
            return room_page(store, room, seat_of(store, room.code, cookie), has_cookie=False)
        # So that a refresh does not send it again.
        return RedirectResponse(f"/join/{room.code}", 303)

    async def _wait_for_news(self, request: Request) -> Response:
        """The new page itself, which spares a whole class asking for it at the same moment."""
        cookie = held_or_new(request, PLAYER_COOKIE)
        room = await self._in_room(request, cookie, lambda each: each)
        if not await self.news.has_come(room, request.query_params.get("seen", "")):
            return Response(status_code=204, headers={"cache-control": "no-store"})
        return await in_turn(lambda: self._page(self._room_at(room.code), cookie))

    async def _admit_host(self, request: Request) -> Response:
        """By a redirect, so that the key never stands in the projector's address bar."""
        cookie, key = held_or_new(request), request.path_params["key"]
        code = await in_turn(lambda: admit_host(Visitor(self._store(), cookie), key))
        if code is None:
            cause = "This host link opens no room. The command blotto-lab room prints a new one."
            return PlainTextResponse(cause, 404)
        response = RedirectResponse(f"/room?{ROOM_PARAMETER}={code}", 303)
        set_cookie(response.headers, cookie)
        return response


DOOR = Door()
