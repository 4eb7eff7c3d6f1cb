"""Typed values as the bytes that the store holds: MessagePack, compressed."""

import hashlib
import zlib
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import msgspec
import numpy as np
from msgspec import inspect

from blotto_core.stored_ids import STORED_IDS
from blotto_core.strategy import Strategy, from_legal_rows

DAMAGE = (zlib.error, msgspec.MsgspecError, ValueError, TypeError)
"""What unpacking raises for bytes that are not as they were written."""


_type_info = cache(inspect.type_info)


def _with_ids(value: Any) -> Any:
    """Plain lists and dictionaries, in which each field goes by its stored id."""
    if isinstance(value, int | float | str):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, Strategy):
        return value.rows
    if isinstance(value, tuple | list):
        return [_with_ids(each) for each in value]
    if isinstance(value, dict):
        return {key: _with_ids(each) for key, each in value.items()}
    if is_dataclass(value):
        ids = STORED_IDS[type(value)]
        held = {name: getattr(value, name) for name in ids}
        return {
            ids[name]: _with_ids(each)
            for name, each in held.items()
            if not (ids[name].endswith("?") and each == getattr(type(value), name))
        }
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _with_names(value: Any, kind: inspect.Type) -> Any:
    """The reverse of `_with_ids`: each field goes by the name that it has in the code today."""
    match kind, value:
        case inspect.DataclassType(), dict():
            ids = STORED_IDS[kind.cls]
            held = (field for field in kind.fields if ids[field.name] in value)
            return {each.name: _with_names(value[ids[each.name]], each.type) for each in held}
        case inspect.CollectionType(), list([dict() | list(), *_]):
            return [_with_names(each, kind.item_type) for each in value]
        case inspect.NamedTupleType(), list():
            return list(map(_with_names, value, (field.type for field in kind.fields)))
        case inspect.TupleType(), list() if len(value) == len(kind.item_types):
            return list(map(_with_names, value, kind.item_types))
        case inspect.DictType(), dict():
            return {key: _with_names(each, kind.value_type) for key, each in value.items()}
        case inspect.UnionType(), _:
            for member in kind.types:
                value = _with_names(value, member)
    return value


def _rich(kind: Any, value: Any) -> Any:
    if kind is Strategy:
        return from_legal_rows((tuple(counts), weight) for counts, weight in value)
    return np.array(value, dtype=float)


def pack(value: object) -> bytes:
    """The bytes to store. Every dataclass in the value must be marked `@stored`."""
    return zlib.compress(msgspec.msgpack.encode(_with_ids(value)), 1)


def unpack(data: bytes, kind: Any) -> Any:
    """The value of type `kind` that `pack` was given. Raises one of DAMAGE if it is not."""
    plain = _with_names(msgspec.msgpack.decode(zlib.decompress(data)), _type_info(kind))
    return msgspec.convert(plain, kind, dec_hook=_rich)


def digest(*values: object) -> str:
    """A short name that equal values share, in any process and any release."""
    return hashlib.sha256(msgspec.msgpack.encode(_with_ids(values))).hexdigest()[:24]
