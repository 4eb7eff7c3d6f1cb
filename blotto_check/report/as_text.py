"""A report as plain text, for a terminal or Gradescope."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from blotto_check.report.model import OutputReport, Report
from blotto_check.report.outline import (
    Block,
    Illustration,
    Labelled,
    LinePair,
    Listings,
    PartsTable,
    Section,
    ShellCommand,
    SideBySide,
    outline,
    printable,
    summary,
)

_WIDTH = 100
_FILES_IN_A_ROW = 4


def _columns(rows: Sequence[Sequence[str]], indent: str = "    ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]


def _lines(block: Block) -> Iterator[str]:
    match block:
        case str():
            yield from textwrap.wrap(block, _WIDTH, break_on_hyphens=False, break_long_words=False)
        case Labelled(label, text):
            yield from _lines(f"{label}: {text}")
        case ShellCommand(text):
            yield f"    $ {text}"
        case Listings(listings):
            files = [[name, *lines] for name, lines in listings.items()]
            for start in range(0, len(files), _FILES_IN_A_ROW):
                rows = zip_longest(*files[start : start + _FILES_IN_A_ROW], fillvalue="")
                yield from ["", *filter(None, _columns([[f"{x}  " for x in row] for row in rows]))]
        case SideBySide(pairs, heading):
            yield from ["", *_columns([LinePair(heading, "", "yours", ""), *pairs]), ""]
        case PartsTable(parts):
            cells = []
            for part in parts:
                ids = [
                    f"({each})"
                    for each in (*(mistake.id for mistake in part.mistakes), *part.causes)
                ]
                ids += ["(needs review)"] if part.review else []
                cells.append([part.title, part.status, " ".join([part.detail, *ids])])
            yield from [*_columns(cells, indent=""), ""]


def sections_text(sections: Iterable[Section | Illustration]) -> str:
    """Sections with a blank line between them. An illustration is replaced by its tables."""
    lines = []
    for each in sections:
        section = each if isinstance(each, Section) else Section("", each.fallback)
        lines += ["", f"== {section.title} =="] if section.title else [""]
        lines += [line for block in section.blocks for line in _lines(block)]
    return re.sub(r"\n{3,}", "\n\n", printable("\n".join(lines))).strip("\n")


def report_text(report: Report) -> str:
    """A program's report is long, so its table and summary come last, where a terminal stops."""
    verdict, sections = Section("", [summary(report)]), outline(report)
    if isinstance(report, OutputReport):
        return sections_text([verdict, *sections])
    return sections_text([*sections[1:], sections[0], verdict])
