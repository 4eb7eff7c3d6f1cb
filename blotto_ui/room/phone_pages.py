"""The pages that a phone gets, and their form: plain HTML that also works without its script."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response

from blotto_core import limits
from blotto_core.errors import BlottoError, counted, error_location
from blotto_core.formats.text import parse_whole
from blotto_core.game import Allocation, Game, checked_allocation
from blotto_ui.room.players import PhonePlayer, find_phone_player, round_result
from blotto_ui.room.rooms import Room
from blotto_ui.room.rules import CODE_LENGTH
from blotto_ui.state.packing import digest
from blotto_ui.state.store import Store


@dataclass(frozen=True)
class Timeouts:
    """How long the server and a phone wait for each other, in seconds."""

    long_poll: float = 25
    """The server holds a request for news this long. Proxies give up after 30 s or more."""
    answer: float = 10
    """A phone gives up on an answer that is this late."""
    retry: float = 1
    """A phone's pause after one failure. Each further failure doubles it, up to ten times this."""


def _box_labels(game: Game) -> list[str]:
    names = game.names or ("",) * game.battlefields
    return [name or f"Battlefield {number}" for number, name in enumerate(names, 1)]


@dataclass(frozen=True)
class EntryForm:
    """What a phone typed, as text, so that a refused entry can be shown again."""

    name: str
    units: tuple[str, ...]
    round: int

    @staticmethod
    def from_form(form: Mapping[str, list[str]], room: Room) -> "EntryForm":
        """Read a posted form. One that names no round is for the present round."""
        named = form.get("round", [""])[0]
        number = int(named) if named.isdecimal() and len(named) < 5 else room.round
        return EntryForm(form.get("name", [""])[0], tuple(form.get("units", ())), number)

    def allocation(self, game: Game) -> Allocation:
        """The typed units, checked against the game. An empty box means 0."""
        if len(self.units) != game.battlefields:
            sent = counted(len(self.units), "unit count")
            raise BlottoError(
                f"it has {sent}; expected {game.battlefields}, one for each battlefield"
            )
        counts: list[int] = []
        for label, text in zip(_box_labels(game), self.units, strict=True):
            with error_location(label):
                counts += checked_allocation([parse_whole(text.strip() or "0")])
        if extra := sum(counts) - game.units:
            fix = f"remove {extra:,}" if extra > 0 else f"add {-extra:,} more"
            raise BlottoError(
                f"your units add up to {sum(counts):,} and must add up to {game.units:,}, so {fix}"
            )
        return tuple(counts)


_FOLDER = Path(__file__).with_name("templates")
_STYLE, _SCRIPT = ((_FOLDER / name).read_text("utf-8") for name in ("phone.css", "phone.js"))
_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(style=_STYLE, script=_SCRIPT, counted=counted, zip=zip, limits=limits)


def _csp_hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


_HEADERS = {
    "cache-control": "private, no-store",
    "content-security-policy": (
        f"default-src 'none'; style-src {_csp_hash(_STYLE)}; script-src {_csp_hash(_SCRIPT)}; "
        "img-src data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    # A phone trusts no answer without this: a tunnel or a Wi-Fi login may answer in our place.
    "x-blotto-lab": "room",
    "x-content-type-options": "nosniff",
}


def code_page(refusal: str = "", code: str = "", status: int = 200) -> HTMLResponse:
    """The page that asks for a room's code, with the reason if a request was refused."""
    template = _TEMPLATES.get_template("code.html")
    page = template.render(refusal=refusal, code=code[: 2 * CODE_LENGTH])
    return HTMLResponse(page, status, _HEADERS)


def no_news(pause: int = 0) -> Response:
    """Tells a phone that its page is up to date, and how many seconds to wait before it asks."""
    return Response(status_code=204, headers=_HEADERS | {"retry-after": str(pause)})


def page_version(room: Room, player: PhonePlayer | None) -> str:
    """Changes with everything that a phone's page says: the host's actions, and its own entry."""
    return digest(room.revision, player)


def room_page(
    store: Store,
    timeouts: Timeouts,
    room: Room,
    cookie: str,
    typed: EntryForm | None = None,
    refusal: str = "",
    status: int = 200,
    has_cookie: bool = True,
) -> HTMLResponse:
    """The room as one phone sees it. The form holds `typed`, or else the latest entry."""
    found = find_phone_player(store, room, cookie)
    player = found if found and found.name else None
    if typed is None:
        units = tuple(map(str, player.allocation or ())) if player else ()
        typed = EntryForm((player and player.typed_name) or "", units, room.round)
    boxes, revealed = room.game.battlefields, room.revealed_rounds
    has_row = bool(player and player.entered_in == room.round)
    page = _TEMPLATES.get_template("room.html").render(
        room=room,
        labels=_box_labels(room.game),
        # Without a cookie, the next request will not know the player, and that is no news.
        version=page_version(room, found if has_cookie else None),
        timeouts=timeouts,
        is_removed=bool(found and found.removed_in == room.round),
        is_entered=player and has_row and player.allocation is not None,
        is_damaged=player and has_row and player.allocation is None,
        is_kept=store.is_on_disk,
        has_cookie=has_cookie,
        player=player,
        name=typed.name,
        units=(*typed.units, *[""] * boxes)[:boxes],
        refusal=refusal,
        result=round_result(store, room, revealed[-1]) if player and revealed else None,
    )
    return HTMLResponse(page, status, _HEADERS)
