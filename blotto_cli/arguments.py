"""Types for argparse, kept apart so that BlottoGA starts without it."""

from argparse import ArgumentTypeError
from contextlib import suppress

_LARGEST = 1_000_000


def positive_number(word: str) -> float:
    with suppress(ValueError):
        if 0 < (number := float(word)) <= _LARGEST:
            return number
    raise ArgumentTypeError(f"{word!r}; expected a number above 0 and at most {_LARGEST:,}")
