"""Checks on what a caller passes to the public functions of solve, evolve and dynamics."""

import math
import reprlib
from collections.abc import Iterable
from numbers import Integral, Real

from blotto_core.errors import BlottoError
from blotto_core.game import Objective
from blotto_core.strategy import Strategy, mixture


def bad_argument(name: str, given: object, expected: str) -> BlottoError:
    """The error that says what an argument is, and what it should be."""
    return BlottoError(f"{name} is {reprlib.repr(given)}; expected {expected}")


def check_type(name: str, given: object, *kinds: type) -> None:
    """Raise BlottoError unless the argument is of one of these classes."""
    if not isinstance(given, kinds):
        raise bad_argument(name, given, " or ".join(f"a {kind.__name__}" for kind in kinds))


def checked_integer(name: str, given: object, least: int, most: float = math.inf) -> int:
    """The argument as an int from `least` to `most`. A float such as 20.0 is refused."""
    if not isinstance(given, Integral) or not least <= int(given) <= most:
        span = f", {least} or more" if most == math.inf else f" from {least} to {most:,}"
        raise bad_argument(name, given, f"a whole number (an int){span}")
    return int(given)


def _as_float(number: Real) -> float:
    try:
        return float(number)
    except OverflowError:
        return -math.inf if number < 0 else math.inf


def checked_number(name: str, given: object, most: float = math.inf) -> float:
    """The argument as a float from 0 to `most`."""
    if not isinstance(given, Real) or not 0 <= (number := _as_float(given)) <= most:
        span = ", 0 or more" if most == math.inf else f" from 0 to {most:g}"
        raise bad_argument(name, given, f"a number{span}")
    return number


def checked_objective(given: object) -> Objective:
    """The objective of this name."""
    if not isinstance(given, str):
        raise bad_argument("objective", given, '"win", "score" or "lottery"')
    return Objective(given)


def checked_seed(seed: object) -> int:
    """The seed as an int. Any whole number will do."""
    if not isinstance(seed, Integral):
        raise bad_argument("seed", seed, "a whole number (an int)")
    return int(seed)


def checked_strategies(name: str, given: object) -> list[Strategy]:
    """A population, or any other collection of strategies, as a list."""
    if isinstance(given, Iterable):
        members = list(given)
        if all(isinstance(member, Strategy) for member in members):
            return members
    raise bad_argument(name, given, "a Population or a list of Strategy objects")


def checked_opponent(name: str, given: object) -> Strategy:
    """A strategy as it is, and a collection of strategies as their even mixture."""
    if isinstance(given, Strategy):
        return given
    try:
        members = checked_strategies(name, given)
    except BlottoError:
        raise bad_argument(name, given, "a Strategy or a Population") from None
    return mixture(members)
