"""Typed values as the bytes that the store holds: MessagePack, compressed."""

import hashlib
import zlib
from typing import Any

import msgspec
import numpy as np

from blotto_core.strategy import Strategy, from_legal_rows

DAMAGE = (zlib.error, msgspec.MsgspecError, ValueError, TypeError)
"""What unpacking raises for bytes that are not as they were written."""


def _plain(value: Any) -> Any:
    if isinstance(value, Strategy):
        return value.rows
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError(type(value))


def _rich(kind: Any, value: Any) -> Any:
    if kind is Strategy:
        return from_legal_rows((tuple(counts), weight) for counts, weight in value)
    return np.array(value, dtype=float)


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value, enc_hook=_plain), 1)


def unpack(data: bytes, kind: Any) -> Any:
    return msgspec.msgpack.decode(zlib.decompress(data), type=kind, dec_hook=_rich)


def digest(*values: object) -> str:
    """A short name that equal values share, in any process."""
    return hashlib.sha256(msgspec.msgpack.encode(values, enc_hook=_plain)).hexdigest()[:24]
