"""Valgrind, and the sanitizers that stand in for it: when each can be used, and what it says."""

import contextlib
import mmap
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from blotto_check.program.runs import Ending

OPTIONS = (
    "--xml=yes",
    "--leak-check=full",
    "--show-leak-kinds=definite",
    "--child-silent-after-fork=yes",
    "--read-inline-info=no",
    "--vgdb=no",
)
KEPT_REPORT = 100_000
SLOWDOWN = 6
# Valgrind cannot run beside any of these sanitizers, but the first two find leaks themselves.
LEAK_SANITIZERS, OTHER_SANITIZERS = "__[al]san_init", "__[mt]san_init"
LEAK_ENVIRONMENT = {"LSAN_OPTIONS": "detect_leaks=1:abort_on_error=0:exitcode=0:symbolize=1"}
SANITIZER_HEADING = "sanitizer"
"""The first line of a report that is a sanitizer's stderr, and not valgrind's XML."""
_SANITIZER_FAULT = re.compile(
    r"^(?:Direct leak of|==\d+==ERROR: \w+Sanitizer: (?!detected memory)(.+?)(?: on | \(|:|$))"
    r".*\n(?:(?! +#).+\n)*((?: +#.*\n)*)",
    re.MULTILINE,
)
_SANITIZER_FRAME = re.compile(r"#\d+ \S+ in (\S+) (?:(.+?):(\d+))?")
_RUNTIME_FRAME = re.compile(
    r" in (_|operator )|sanitizer|compiler-rt|sysdeps|\.so\b| in \w*alloc \("
)
_SANITIZER_GAVE_UP = re.compile("Sanitizer has encountered a fatal|detect_leaks is not supported")
_LEAK = "You do not free all of the memory that you allocate"
# By the start of valgrind's name for the kind of error.
_PLAIN_WORDS = {
    "InvalidRead": "You read memory that is outside your arrays, or already freed",
    "InvalidWrite": "You write to memory that is outside your arrays, or already freed",
    "InvalidFree": "You free memory that is already freed, or was never allocated",
    "Uninit": "You use a value that was never set",
}
# Only newer versions report it, and a mark must not depend on the version.
_IGNORED = "ReallocSizeZero"
_LIBRARY = re.compile(r".*\.(so(\.[0-9.]+)?|dylib)")

Frame = tuple[str, ...]
"""A function, its file and the line. The last two are empty without debug information."""


@dataclass(frozen=True)
class MemoryFault:
    what: str
    place: str
    """The innermost line of the student's own code and, for a leak, the line that called it."""
    is_leak: bool


@dataclass(frozen=True)
class Memcheck:
    started: bool
    memory_faults: tuple[MemoryFault, ...]
    tool: str = "Valgrind"
    ended_the_run: bool = False
    """A sanitizer stops the program at its first error."""


def _holds(program: Path, pattern: str) -> bool:
    with (
        contextlib.suppress(OSError, ValueError),
        program.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        return bool(re.search(pattern.encode(), data))
    return False


def finds_own_leaks(program: Path) -> bool:
    """Whether it was built with a sanitizer that can take valgrind's place."""
    return _holds(program, LEAK_SANITIZERS)


def obstacle(program: Path) -> Ending | None:
    """Why this program's memory use cannot be checked, if it cannot."""
    if _holds(program, r"\A#!"):
        return Ending.SCRIPT
    if finds_own_leaks(program):
        return None
    if _holds(program, OTHER_SANITIZERS):
        return Ending.SANITIZED
    # A dynamically linked program names its loader, such as /lib64/ld-linux, at its start.
    if _holds(program, r"(?s)\A\x7fELF(?!.{0,4096}/ld)"):
        return Ending.STATIC
    return None if shutil.which("valgrind") else Ending.NO_VALGRIND


def _described_frame(function: str, file: str, line: str) -> str:
    if not line:
        return f"in {function}"
    return f"at {PurePosixPath(file).name}:{line}, in {function}"


def _described_stack(frames: Sequence[Frame], is_leak: bool) -> str:
    """One function may allocate for the whole program, so a leak needs its caller too."""
    place = ", called ".join(_described_frame(*frame) for frame in frames[: 1 + is_leak])
    return place if frames[0][2] else f"{place} (compile with gcc -g to see the line)"


def _parse_sanitizer(report: str) -> Memcheck:
    memory_faults = []
    for error, stack in _SANITIZER_FAULT.findall(report + "\n"):
        lines = (line for line in stack.splitlines() if not _RUNTIME_FRAME.search(line))
        own = [frame.groups("") for frame in map(_SANITIZER_FRAME.search, lines) if frame]
        place = _described_stack(own, not error) if own else "in a place that it does not name"
        what = f"The sanitizer reports {error}" if error else _LEAK
        memory_faults.append(MemoryFault(what, place, is_leak=not error))
    started, ended = (
        not _SANITIZER_GAVE_UP.search(report),
        any(not f.is_leak for f in memory_faults),
    )
    return Memcheck(started, tuple(dict.fromkeys(memory_faults)), "The sanitizer", ended)


def _where(error: Element, is_leak: bool) -> str:
    own = [
        (
            each.findtext("fn", "an unnamed function"),
            each.findtext("file", ""),
            each.findtext("line", ""),
        )
        for each in error.findall("stack[1]/frame")
        if not _LIBRARY.fullmatch(each.findtext("obj", ""))
    ]
    return _described_stack(own, is_leak) if own else "inside a library"


def _what(error: Element, kind: str) -> str:
    said = error.findtext("what") or error.findtext("xwhat/text") or kind
    plain = next((words for start, words in _PLAIN_WORDS.items() if kind.startswith(start)), None)
    return f'{plain} (valgrind says "{said}")' if plain else said


def parse_memcheck(report: str) -> Memcheck:
    """All that can be read of a report, which may have been cut short."""
    if report.startswith(SANITIZER_HEADING):
        return _parse_sanitizer(report)
    parser: XMLPullParser[Element] = XMLPullParser()
    started, memory_faults = False, []
    with contextlib.suppress(ParseError, ValueError):
        # Valgrind declares no entities, so nothing that does is its report.
        parser.feed("" if "<!DOCTYPE" in report else report.lstrip())
        for *_, element in parser.read_events():
            assert isinstance(element, Element)
            started |= element.tag == "status"
            kind = element.findtext("kind", "") if element.tag == "error" else ""
            if is_leak := kind == "Leak_DefinitelyLost":
                what = _LEAK
            elif kind and not kind.startswith(("Leak_", _IGNORED)):
                what = _what(element, kind)
            else:
                continue
            memory_faults.append(MemoryFault(what, _where(element, is_leak), is_leak))
    return Memcheck(started, tuple(dict.fromkeys(memory_faults)))
