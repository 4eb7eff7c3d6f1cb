"""From bytes to text, and from words to numbers, for every reader."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from charset_normalizer import from_bytes

from blotto_core import limits
from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.game import Allocation, Game, checked_values
from blotto_core.strategy import checked_weight

_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,4})?")
_CONTENT = re.compile(r"^[^\S\n]*([^\s#][^#\n]*)", re.MULTILINE)
_RANGE = re.compile(r"([0-9]{1,9})(?:[-\u2013]|\.\.)([0-9]{1,9})")
_PLAIN_WEIGHT = re.compile(
    r"[0-9]{1,30}(?:\.[0-9]{0,30}|,(?![0-9]{3}$)[0-9]{1,30})?(?:e-?[0-9]{1,3})?"
)
_GROUPED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
# The typeset minus, and the wide digits and point that East Asian keyboards type.
_PLAIN_DIGITS = {0x2212: "-", 0xFF0E: ".", **{0xFF10 + digit: str(digit) for digit in range(10)}}
_LONGEST_NUMBER = 400
_LONGEST_PLAIN_COUNT = 18


def read_stream(stream: BinaryIO) -> bytes:
    """One byte more than the limit at the most, so that a huge file is refused unread."""
    return stream.read(limits.FILE_BYTES.most + 1)


def read_file(path: str | Path) -> bytes:
    """A file's bytes, or enough of them to show that it is past the limit."""
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise BlottoError(f"{path}: cannot be read ({error.strerror})") from None
    except ValueError:
        raise BlottoError(
            f"{quoted(str(path))} has a character that no file name can have"
        ) from None


def decode(data: bytes | str, source: str) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    with error_location(source):
        limits.FILE_BYTES.check(len(data))
        if isinstance(data, str):
            return data
        match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
        if match is None or "\0" in (text := str(match)):
            raise BlottoError("this is not a text file; save it as plain text (UTF-8)")
        return text


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them; str.splitlines also breaks at form feeds and the like."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, less blanks and # comments."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    number, position = 1, 0
    for found in _CONTENT.finditer(text):
        number, position = number + text.count("\n", position, found.start()), found.start()
        yield number, found[1].rstrip()


def base_name(path: str) -> str:
    """The last part of a path written for any system."""
    return PureWindowsPath(path).name or path


def stem(path: str) -> str:
    """A file's name without its folders and its ending."""
    return PureWindowsPath(path).stem or path


def is_number(word: str) -> bool:
    return len(word) <= _LONGEST_NUMBER and bool(_NUMBER.fullmatch(word.translate(_PLAIN_DIGITS)))


def as_decimal(word: str) -> Decimal:
    """A word for which `is_number` holds."""
    return Decimal(word.translate(_PLAIN_DIGITS).replace(",", "."))


def parse_decimal(word: str, what: str, expected: str) -> Decimal:
    """A number with a decimal point or comma. `what` and `expected` go into the message."""
    if not is_number(word):
        raise BlottoError(f"{what} {quoted(word)} is not a number; expected {expected}")
    if _GROUPED_THOUSANDS.fullmatch(word):
        raise BlottoError(
            f"{what} {quoted(word)} could mean {word.replace(',', '')} or "
            f"{word.replace(',', '.')}; write it as one of those"
        )
    return as_decimal(word)


def parse_whole(word: str, what: str = "the unit count") -> int:
    """A whole number, which may be written as 4.0 or 4,0."""
    if word.isascii() and word.isdigit() and len(word) <= _LONGEST_PLAIN_COUNT:
        return int(word)
    number = parse_decimal(word, what, "a whole number")
    if number != number.to_integral_value():
        raise BlottoError(f"{what} {quoted(word)} is a fraction; expected a whole number")
    if number.adjusted() >= _LONGEST_PLAIN_COUNT and number:
        raise BlottoError(f"{what} {quoted(word)} is past the limit of {limits.UNITS.most:,}")
    return int(number)


def parse_weight(word: str) -> float:
    if _PLAIN_WEIGHT.fullmatch(word):
        return checked_weight(float(word.replace(",", ".")))
    return checked_weight(float(parse_decimal(word, "the weight", "a finite number above 0")))


def split_numbers(text: str) -> list[str]:
    """The words of a typed list such as 4 3 2 1 or [4, 3, 2, 1]."""
    return re.findall(r"[^\s,;\[\]()]+", text)


def split_counts(text: str) -> list[str]:
    """The words of a typed allocation, which may also be written 3/2/5 or 3-2-5."""
    return split_numbers(re.sub(r"/|(?<=[0-9])-(?=[0-9])", " ", text))


def parse_values(text: str) -> tuple[int, ...]:
    """Values such as 4 3 2 1, among which 1-10 stands for those ten."""
    values: list[int] = []
    for word in split_numbers(text):
        ends = span.groups() if (span := _RANGE.fullmatch(word)) else (word, word)
        first, last = (parse_whole(end, "the value") for end in ends)
        limits.BATTLEFIELDS.check(len(values) + abs(last - first) + 1)
        values += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return checked_values(values)


def parse_allocation(text: str, game: Game) -> Allocation:
    """A typed allocation, if it is legal in the game."""
    return game.check(map(parse_whole, split_counts(text)))


def format_number(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")
