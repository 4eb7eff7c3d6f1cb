"""What a request must pass. None of it goes by the peer's address, which a class may share."""

import asyncio
import time
from collections import deque
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

MOST_BODY_BYTES = 8 * 2**10
WRONG_CODES_A_MINUTE = 100
_SECONDS_FOR_A_BODY = 20
_MOST_WAITING, _SECONDS_TO_WAIT = 50, 0.25


def check_same_site(request: Request, public_address: str) -> None:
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
        raise HTTPException(403, "This entry was sent from another site, so it was refused.")


async def read_form(request: Request) -> dict[str, list[str]]:
    too_large = HTTPException(413, f"An entry is at most {MOST_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MOST_BODY_BYTES:
        raise too_large
    if not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        raise HTTPException(415, "An entry must be sent by this page's form.")
    body = b""
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                if len(body := body + chunk) > MOST_BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The entry did not arrive whole. Send it again.") from None
    return parse_qs(body.decode(errors="replace"), keep_blank_values=True)


class WrongCodes:
    """Slows guessing without shutting out a class that shares the guesser's address.

    Past the limit, all but a room's own players wait a moment for any answer, right or wrong,
    and only so many may wait at once. That bounds the guesses a second, however they are sent.
    """

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=WRONG_CODES_A_MINUTE)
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
        cause = "No room has that code. It may be mistyped, or the room may have ended."
        if self.is_past_limit:
            return HTTPException(429, f"{cause} Many wrong codes have been tried.")
        self._times.append(time.monotonic())
        return HTTPException(404, cause)
