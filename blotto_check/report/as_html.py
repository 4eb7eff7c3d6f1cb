"""A report as HTML, for the Check page and a student's feedback page. All text is escaped."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from html import escape
from pathlib import Path

from blotto_check.report.model import (
    PartResult,
    PartStatus,
    ProgramReport,
    Report,
    Verdict,
    WrongBirth,
)
from blotto_check.report.outline import (
    Block,
    Labelled,
    Listings,
    PartsTable,
    Section,
    ShellCommand,
    SideBySide,
    outline,
    printable,
    summary,
)
from blotto_core.course_ga.history import Individual

STYLE = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
Draw = Callable[[WrongBirth | Individual], str | None]
"""Gives the HTML of a wrong birth or of a family tree, or None to have tables in its place."""

_MOST_UNSCROLLED_LINES = 40
_SIGNS = {
    PartStatus.PASS: "✓",
    PartStatus.FAIL: "✗",
    PartStatus.BLOCKED: "⊘",
    PartStatus.SKIPPED: "–",
}


def _text(text: str) -> str:
    return escape(printable(text))


def _table(kind: str, headings: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th>{_text(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table class="{kind}"><tr>{head}</tr>{body}</table>'


def _cell(text: str, remark: str) -> str:
    if not remark:
        return f"<td>{_text(text)}</td>"
    return f'<td class="fault">{_text(text)} <small>{_text(remark)}</small></td>'


def _part_row(part: PartResult, points: Mapping[str, str] | None) -> str:
    earned = f"<td>{_text(points[part.name])}</td>" if points else ""
    mistakes = "".join(
        f" {_text(each.first_sentence)} <code>{_text(each.id)}</code>" for each in part.mistakes
    )
    mistakes += "".join(f" <code>{_text(cause)}</code>" for cause in part.causes)
    mistakes += " <b>Needs review.</b>" if part.review else ""
    kind = "fault" if part.status == PartStatus.FAIL else ""
    status = f'<td class="{kind}">{_SIGNS[part.status]} {part.status}</td>'
    return f"<td>{_text(part.title)}</td>{status}{earned}<td>{_text(part.detail)}{mistakes}</td>"


def _listing(name: str, lines: list[str]) -> str:
    body = "\n".join(map(_text, lines))
    kind = ' class="long"' if len(lines) > _MOST_UNSCROLLED_LINES else ""
    return f"<div><small>{_text(name)}</small><pre{kind}>{body}</pre></div>"


def _block(block: Block, points: Mapping[str, str] | None) -> str:
    match block:
        case str():
            return f"<p>{_text(block)}</p>"
        case Labelled(label, text):
            return f"<p><b>{_text(label)}:</b> {_text(text)}</p>"
        case ShellCommand(text):
            return f"<pre>{_text(text)}</pre>"
        case Listings(listings):
            return (
                f'<div class="listings">{"".join(map(_listing, listings, listings.values()))}</div>'
            )
        case SideBySide(pairs, heading):
            rows = (_cell(*pair[:2]) + _cell(*pair[2:]) for pair in pairs)
            return _table("difference", [heading, "yours"], rows)
        case PartsTable(parts):
            headings = ["part", "result", *(["points"] if points else []), "why"]
            return _table("parts", headings, (_part_row(part, points) for part in parts))


def section_html(section: Section, points: Mapping[str, str] | None = None) -> str:
    body = "".join(_block(block, points) for block in section.blocks)
    if section.is_folded:
        body = f"<details><summary>{_text(section.title)}</summary>{body}</details>"
    elif section.title:
        body = f"<h2>{_text(section.title)}</h2>{body}"
    return f'<div class="report">{body}</div>'


def _tone(report: Report) -> str:
    if isinstance(report, ProgramReport):
        faults = report.having(PartStatus.FAIL) + report.having(PartStatus.BLOCKED)
        return "wrong" if faults else "right" if report.verdict == Verdict.MATCH else "unsure"
    return {Verdict.MATCH: "right", Verdict.MISMATCH: "wrong"}.get(report.verdict, "unsure")


def report_html(
    report: Report,
    draw: Draw | None = None,
    points: Mapping[str, str] | None = None,
    example_label: str = "",
) -> Iterator[str]:
    """Pieces of HTML, to be shown in order under `STYLE`. `draw` is called as its turn comes.

    `points` adds a column to a program's parts. `example_label` marks a report as only an example.
    """
    label = f"<b>{_text(example_label)}</b> " if example_label else ""
    tone = "example" if example_label else _tone(report)
    yield f'<div class="report"><p class="verdict {tone}">{label}{_text(summary(report))}</p></div>'
    for each in outline(report):
        if isinstance(each, Section):
            yield section_html(each, points)
        elif (drawing := draw(each.subject) if draw else None) is not None:
            yield drawing
        elif each.fallback:
            yield section_html(Section("", each.fallback))
