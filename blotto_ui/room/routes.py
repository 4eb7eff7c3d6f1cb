"""The addresses that phones use, and the host link. The store is used off the event loop."""

from collections.abc import Awaitable, Callable
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from blotto_core.arena.room import Late, read_code
from blotto_core.errors import BlottoError
from blotto_ui.cookie import held_or_new, set_cookie
from blotto_ui.room.form import Typed
from blotto_ui.room.guards import WrongCodes, check_same_site, read_form
from blotto_ui.room.news import News
from blotto_ui.room.phone import code_page, room_page
from blotto_ui.room.players import Removed, Seat, check_open, enter, seat_of
from blotto_ui.room.rooms import NoRoom, Room, admit_host, find_room
from blotto_ui.state.store import Store, shared_store
from blotto_ui.state.visitor import Visitor

PLAYER_COOKIE = "blotto_lab_player"
ROOM_PARAMETER = "room"
_STATUSES: dict[type, int] = {Late: 409, Removed: 403}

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

    def _look_up(self, code: str, cookie: str) -> tuple[Room | None, Seat | None]:
        return find_room(self._store(), code), seat_of(self._store(), code, cookie)

    async def _admit(self, request: Request, cookie: str) -> tuple[Room, Seat | None]:
        code = read_code(request.path_params["code"])
        room, seat = await run_in_threadpool(self._look_up, code, cookie)
        if not (room and seat):
            await self.wrong_codes.admit(is_right=room is not None)
        assert room
        return room, seat

    async def _ask_for_code(self, request: Request) -> Response:
        if code := read_code(request.query_params.get("code", "")):
            return RedirectResponse(f"/join/{quote(code, safe='')}", 303)
        return code_page()

    async def _room(self, request: Request) -> Response:
        cookie = held_or_new(request, PLAYER_COOKIE)
        room, seat = await self._admit(request, cookie)
        if request.method == "POST":
            check_same_site(request, room.address)
            typed = Typed.from_form(await read_form(request), room)
            has_cookie = cookie == request.cookies.get(PLAYER_COOKIE)
            response = await run_in_threadpool(self._take, room, cookie, typed, has_cookie)
        else:
            response = await run_in_threadpool(room_page, self._store(), room, seat)
        set_cookie(response.headers, cookie, PLAYER_COOKIE, "/join")
        return response

    def _take(self, room: Room, cookie: str, typed: Typed, has_cookie: bool) -> Response:
        store = self._store()
        try:
            check_open(room, typed.round)
            enter(store, room.code, typed.round, cookie, typed.name, typed.allocation(room.game))
        except BlottoError as error:
            latest, seat = self._look_up(room.code, cookie)
            if latest is None:
                raise NoRoom from None
            refusal = f"Not entered: {error}."
            return room_page(store, latest, seat, typed, refusal, _STATUSES.get(type(error), 422))
        if not has_cookie:
            # The next page would not know them, and so could not say that the entry is in.
            return room_page(store, room, seat_of(store, room.code, cookie), has_cookie=False)
        # So that a refresh does not send it again.
        return RedirectResponse(f"/join/{room.code}", 303)

    async def _wait_for_news(self, request: Request) -> Response:
        room, _ = await self._admit(request, held_or_new(request, PLAYER_COOKIE))
        latest = await self.news.after(room, request.query_params.get("seen", ""))
        return PlainTextResponse(latest, headers={"cache-control": "no-store"})

    async def _admit_host(self, request: Request) -> Response:
        """By a redirect, so that the key never stands in the projector's address bar."""
        cookie, key = held_or_new(request), request.path_params["key"]
        code = await run_in_threadpool(lambda: admit_host(Visitor(self._store(), cookie), key))
        if code is None:
            cause = "This host link opens no room. The command blotto-lab room prints a new one."
            return PlainTextResponse(cause, 404)
        response = RedirectResponse(f"/room?{ROOM_PARAMETER}={code}", 303)
        set_cookie(response.headers, cookie)
        return response


DOOR = Door()
