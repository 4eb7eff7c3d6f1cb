"""A BlottoGA command line: values, files and operations."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import Operation, parse_operations, plan_sizes
from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.text import base_name, is_number, parse_whole, read_file
from blotto_core.game import Game, checked_values
from blotto_core.population import Population
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED, Course

USAGE = "BlottoGA VALUE... FILE... [-o | -d N | -x N]..."

# What slides and word processors make of dashes and quotes.
_TYPOGRAPHY = str.maketrans("\u2010\u2011\u2013\u2014\u2212\u201c\u201d", '-----""')
_SHELL_TAIL = re.compile(r"[0-9]?[<>|&;].*")
_PLAIN_WINDOWS_WORD = re.compile(r"[\w.:/\\-]+")


def shell_line(words: Sequence[str], platform: str = sys.platform) -> str:
    """A command to paste into that system's shell. Windows' does not know single quotes."""
    if platform != "win32":
        return shlex.join(words)
    return " ".join(word if _PLAIN_WINDOWS_WORD.fullmatch(word) else f'"{word}"' for word in words)


@dataclass(frozen=True)
class Command:
    """A BlottoGA command whose files have not been read yet."""

    values: tuple[int, ...]
    files: tuple[str, ...]
    operations: tuple[Operation, ...] = ()

    @property
    def arguments(self) -> list[str]:
        operations = (word for operation in self.operations for word in operation.words)
        return [*map(str, self.values), *self.files, *operations]

    def __str__(self) -> str:
        return shell_line(["BlottoGA", *self.arguments])

    def load(self, read: Callable[[str], bytes] = read_file, course: Course = PUBLISHED) -> Run:
        """Read the files, and check that they fit one game."""
        plan_sizes(len(self.files), self.operations, course.ga)
        entries: dict[str, Entry] = {}
        population = None
        for file in dict.fromkeys(self.files):
            units = None if population is None else population.game.units
            entry = parse_entry(_read(file, read), file, len(self.values), units)
            entries[file] = replace(entry, file=file)
            if population is None:
                population = Population(
                    Game(self.values, entries[file].strategy.units, course=course)
                )
            with error_location(file):
                population.append(entries[file].strategy)
        assert population is not None
        limits.ROWS.check(sum(len(entries[file].strategy) for file in self.files))
        return Run(population.game, tuple(entries[file] for file in self.files), self.operations)


def _read(file: str, read: Callable[[str], bytes]) -> bytes:
    try:
        return read(file)
    except BlottoError as error:
        if is_number(file):
            raise BlottoError(f"{error}; a value must be a positive whole number") from None
        if file.translate(_TYPOGRAPHY).startswith("-"):
            raise BlottoError(
                f"{error}; if this is an operation, type it again with a plain dash (-)"
            ) from None
        raise


def parse_command(arguments: Sequence[str]) -> Command:
    """BlottoGA's arguments, without the program's name."""
    words = list(takewhile(re.compile(r"0*[1-9][0-9]*").fullmatch, arguments))
    rest = arguments[len(words) :]
    files = tuple(takewhile(lambda word: not word.startswith("-"), rest))
    if not words or not files:
        missing = "a strategy file" if words else "a battlefield value (a positive whole number)"
        found = quoted(rest[0]) if rest else "nothing"
        raise BlottoError(f"found {found} where {missing} should be; expected {USAGE}")
    values = checked_values(parse_whole(word, "the value") for word in words)
    return Command(values, files, parse_operations(rest[len(files) :]))


def typed_words(text: str) -> list[str]:
    """The words of a line copied from a terminal or a slide, up to any redirection."""
    limits.FILE_BYTES.check(len(text))
    lexer = shlex.shlex(re.sub(r"\\\r?\n", " ", text.translate(_TYPOGRAPHY)), posix=True)
    lexer.whitespace += "\u00a0"
    lexer.whitespace_split = True
    lexer.commenters = ""
    # A backslash escapes a space in a shell but separates folders on Windows.
    lexer.escape = "\\" if "\\ " in text else ""
    try:
        return list(takewhile(lambda word: not _SHELL_TAIL.fullmatch(word), lexer))
    except ValueError:
        raise BlottoError(
            "a quote is never closed; add the closing quote, or remove the opening one"
        ) from None


def without_program(words: Sequence[str]) -> Sequence[str]:
    """The arguments, less any prompt and program name in front of them."""
    for position, word in enumerate(words):
        if base_name(word).lower().removesuffix(".exe") in ("blottoga", "a.out"):
            return words[position + 1 :]
    return words


def parse_typed_command(text: str) -> Command:
    """A command line as someone pastes it, perhaps with a prompt and a redirection."""
    return parse_command(without_program(typed_words(text)))
