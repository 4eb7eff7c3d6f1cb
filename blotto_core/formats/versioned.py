"""What our JSON files share: each names its format and version."""

import json
import re
from typing import TypeVar

import msgspec

from blotto_core import limits
from blotto_core.errors import BlottoError, error_location, quoted

T = TypeVar("T")


class Envelope(msgspec.Struct):
    format: str
    version: int


def format_name(kind: str) -> str:
    """What a file of this kind has under its "format" key."""
    return f"blotto-lab-{kind}"


def _in_plain_words(error: Exception) -> str:
    """What json or msgspec found wrong, and where."""
    if isinstance(error, json.JSONDecodeError):
        return f"it stops being valid JSON at line {error.lineno}, column {error.colno}"
    if not isinstance(error, msgspec.ValidationError):
        return "it cannot be read as JSON"
    problem, _, path = str(error).partition(" - at `$")
    place = quoted(path.strip(".`")) if path else "the file"
    if isinstance(error.__cause__, BlottoError):
        return f"in {place}, {error.__cause__}"
    if key := re.fullmatch(r"Object (missing required|contains unknown) field `(.*)`", problem):
        verb = "lacks the" if key[1] == "missing required" else "has the unknown"
        return f"{place} {verb} key {quoted(key[2])}"
    return f"{place} holds a value that is not allowed there"


def decode_versioned(data: bytes | str, source: str, kind: str, version: int, shape: type[T]) -> T:
    """One of our JSON files, refused clearly if it is another kind, newer or damaged."""
    with error_location(source):
        limits.FILE_BYTES.check(len(data))
        try:
            # json reads every encoding that JSON allows; msgspec then checks the types.
            text = msgspec.json.encode(json.loads(data))
            envelope = msgspec.json.decode(text, type=Envelope)
            if envelope.format != format_name(kind) or envelope.version < 1:
                raise BlottoError(f"this is not a Blotto Lab {kind}")
            if envelope.version > version:
                raise BlottoError(
                    f"this {kind} has format version {envelope.version}, from a newer Blotto Lab. "
                    f"Yours reads up to version {version}; upgrade Blotto Lab to open it"
                )
            return msgspec.json.decode(text, type=shape)
        except BlottoError:
            raise
        except (msgspec.MsgspecError, RecursionError, ValueError) as error:
            problem = f"this is damaged, or is not a Blotto Lab {kind}"
            raise BlottoError(f"{problem}: {_in_plain_words(error)}") from None
