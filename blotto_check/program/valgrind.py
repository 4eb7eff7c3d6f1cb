"""Valgrind: when it can be used, and what its XML report says."""

import contextlib
import mmap
import re
import shutil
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
SANITIZER_MARK = "__asan_init"
_LIBRARY = re.compile(r".*\.(so(\.[0-9.]+)?|dylib)")


@dataclass(frozen=True)
class MemoryFault:
    what: str
    place: str
    """The innermost line of the student's own code."""
    is_leak: bool


@dataclass(frozen=True)
class Memcheck:
    started: bool
    memory_faults: tuple[MemoryFault, ...]


def obstacle(program: Path) -> Ending | None:
    """Why valgrind cannot check this program, if it cannot."""
    with (
        contextlib.suppress(OSError, ValueError),
        program.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if data[:2] == b"#!":
            return Ending.SCRIPT
        if data.find(SANITIZER_MARK.encode()) >= 0:
            return Ending.SANITIZED
        # A dynamically linked program names its loader, such as /lib64/ld-linux, at its start.
        if data[:4] == b"\x7fELF" and b"/ld" not in data[:4096]:
            return Ending.STATIC
    return None if shutil.which("valgrind") else Ending.NO_VALGRIND


def _place(error: Element) -> str:
    frames = error.findall("stack[1]/frame")
    own = next((each for each in frames if not _LIBRARY.fullmatch(each.findtext("obj", ""))), None)
    if own is None:
        return "inside a library"
    function = own.findtext("fn", "an unnamed function")
    if not (line := own.findtext("line")):
        return f"in {function} (compile with -g to see the line)"
    return f"at {PurePosixPath(own.findtext('file', '')).name}:{line}, in {function}"


def parse_memcheck(report: str) -> Memcheck:
    """All that can be read of a report, which may have been cut short."""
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
                what = "You never free the memory that you allocate"
            elif kind and not kind.startswith("Leak_"):
                what = element.findtext("what") or element.findtext("xwhat/text") or kind
            else:
                continue
            memory_faults.append(MemoryFault(what, _place(element), is_leak))
    return Memcheck(started, tuple(dict.fromkeys(memory_faults)))
