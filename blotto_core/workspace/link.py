"""A share link: the saved workspace itself, compressed into the address."""

import base64
import zlib
from dataclasses import replace

from blotto_core import limits
from blotto_core.errors import BlottoError, located
from blotto_core.workspace.document import Workspace
from blotto_core.workspace.saved_file import format_workspace, parse_workspace

PARAMETER = "w"
_SOURCE = "the link"


def format_link(address: str, workspace: Workspace) -> str:
    # Its readers have no use for spare files, and the own lesson has a link of its own.
    data = format_workspace(
        replace(workspace, document=replace(workspace.document, spare=(), own_lesson=None))
    )
    token = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    link = f"{address}?{PARAMETER}={token}"
    if len(link) > limits.LINK_CHARACTERS.most:
        raise BlottoError(
            f"This workspace would need a link of {len(link):,} characters, and those over "
            f"{limits.LINK_CHARACTERS.most:,} fail on many networks. Send the file instead."
        )
    return link


def parse_link(token: str) -> Workspace:
    with located(_SOURCE):
        limits.LINK_CHARACTERS.check(len(token))
        try:
            # Deflate cannot grow more than about 1,000 times, so this stays under the file limit.
            data = zlib.decompress(base64.urlsafe_b64decode(token + "=="))
        except (ValueError, zlib.error):
            raise BlottoError(
                "it is damaged or cut short; ask for it again, or for the file"
            ) from None
    return parse_workspace(data, _SOURCE)
