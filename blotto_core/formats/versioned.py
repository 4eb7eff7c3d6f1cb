"""What our JSON files share: each names its format and version."""

import json
from typing import TypeVar

import msgspec

from blotto_core import limits
from blotto_core.errors import BlottoError, error_location

T = TypeVar("T")


class Envelope(msgspec.Struct):
    format: str
    version: int


def format_name(kind: str) -> str:
    return f"blotto-lab-{kind}"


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
                    f"this {kind} has format version {envelope.version}, from a newer Blotto Lab; "
                    f"this one reads up to version {version}, so upgrade to open it"
                )
            return msgspec.json.decode(text, type=shape)
        except BlottoError:
            raise
        except (msgspec.MsgspecError, RecursionError, ValueError) as error:
            raise BlottoError(f"this is damaged, or is not a Blotto Lab {kind} ({error})") from None
