"""An examination in words, for the terminal, the page and a student's feedback alike."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from blotto_check.program.examination import Examination, Example, PartResult, Probe, Status
from blotto_check.report.output import Verdict
from blotto_core.errors import counted, listed

_MOST_LINES = 30
_LONGEST_LINE = 120
_WIDTH = 100
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A program's text without the codes that a terminal would obey."""
    return _CONTROL.sub("?", text.replace("\r\n", "\n"))


def _clause(names: list[str], singular: str, plural: str) -> str:
    return f"{listed(names)} {singular if len(names) == 1 else plural}" if names else ""


def summary(examination: Examination) -> str:
    if examination.idle:
        return f"Mismatch. {examination.idle}"
    clauses = [
        _clause(examination.having(Status.FAIL), "fails", "fail"),
        _clause(examination.having(Status.BLOCKED), "is blocked", "are blocked"),
    ]
    faults = "; ".join(filter(None, clauses))
    if examination.verdict == Verdict.FORMAT:
        return f"The numbers are right, but {faults}."
    if examination.verdict != Verdict.MATCH:
        undecided = "some runs have too many orders of ties to try"
        return f"{examination.verdict.title()}: {faults or undecided}."
    if faults:
        return f"The required outputs are right, but {faults}."
    if skipped := _clause(examination.having(Status.SKIPPED), "was skipped", "were skipped"):
        return f"Match: every part that was tried passes; {skipped}."
    return "Match: every part passes."


def tally(examination: Examination) -> str:
    outputs = f"{counted(examination.outputs, 'output')} for valid input"
    if not examination.wrong:
        return f"No wrong result among {outputs}."
    wrong = f"Wrong: {examination.wrong} of {outputs}."
    if not examination.unexplained:
        return f"{wrong} Known mistakes explain them all."
    return f"{wrong} Unexplained by any known mistake, in all parts: {examination.unexplained}."


def redirection(probe: Probe) -> str:
    return " < strategy.csv" if probe.stdin else ""


def command_text(probe: Probe, executable: str) -> str:
    """As typed in a POSIX shell, beside the input's files."""
    return shlex.join([f"./{executable}", *probe.arguments]) + redirection(probe)


def input_files(probe: Probe) -> dict[str, str]:
    return dict(probe.files) | ({"strategy.csv": probe.stdin} if probe.stdin else {})


def clipped_lines(text: str) -> list[str]:
    lines = [line[:_LONGEST_LINE] for line in printable(text).splitlines()]
    if len(lines) > _MOST_LINES:
        return [*lines[:_MOST_LINES], f"... and {counted(len(lines) - _MOST_LINES, 'more line')}"]
    return lines


def file_lines(text: str) -> list[str]:
    if not text:
        return ["(empty)"]
    return clipped_lines(text) + ([] if text.endswith("\n") else ["(no newline at the end)"])


def _numbers(line: str) -> list[float]:
    return [round(float(each), 3) for each in _NUMBER.findall(line)]


def compared(example: Example) -> list[tuple[str, str, bool]]:
    """Our lines beside theirs, an individual at a time, and whether they differ.

    A difference in looks alone is marked only if no number differs, or it would hide those.
    """

    def blocks(text: str) -> list[list[str]]:
        parts = re.split(r"(?m)^(?=INDIVIDUAL)", printable(text))
        return [[line[:_LONGEST_LINE] for line in each.splitlines()] for each in parts if each]

    ours, theirs = blocks(example.expected or ""), blocks(example.trial.outcome.output)
    pairs = [
        pair
        for both in zip_longest(ours, theirs, fillvalue=list[str]())
        for pair in zip_longest(*both, fillvalue="")
    ]
    lines = [(left, right, _numbers(left) != _numbers(right)) for left, right in pairs]
    if not any(differs for _, _, differs in lines):
        lines = [(left, right, left != right) for left, right in pairs]
    first = next((number for number, line in enumerate(lines) if line[2]), 0)
    start = max(0, min(first - _MOST_LINES // 3, len(lines) - _MOST_LINES))
    gap = [("...", "...", False)]
    before, after = (gap if start else []), (gap if start + _MOST_LINES < len(lines) else [])
    return [*before, *lines[start : start + _MOST_LINES], *after]


def _example_lines(example: Example, executable: str) -> Iterator[str]:
    probe, output = example.trial.probe, example.trial.outcome.output
    yield from filter(None, [example.note])
    yield f"$ {command_text(probe, executable)}"
    for name, text in input_files(probe).items():
        yield textwrap.shorten(f"{name}: {' / '.join(file_lines(text))}", _WIDTH, placeholder="...")
    if example.expected is not None and output:
        rows = [("expected", "yours", False), *compared(example)]
        width = max(len(row[0]) for row in rows)
        for ours, theirs, differs in rows:
            yield f"{ours:{width}}  {'!' if differs else ' '}  {theirs}".rstrip()


def part_lines(part: PartResult, executable: str) -> list[str]:
    """What a part has to say beyond its one line."""
    lines = list(part.facts)
    for mistake in part.mistakes:
        for text in (f"{mistake.id}: {mistake.explanation}", f"  Look at: {mistake.where}"):
            lines += textwrap.wrap(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        lines += [f"    {line}" for line in _example_lines(mistake.example, executable)]
    if part.example:
        example = _example_lines(part.example, executable)
        lines += [f"    {line}" for line in example if line not in part.facts]
    return [printable(line) for line in lines]


def report_lines(examination: Examination, executable: str) -> list[str]:
    lines = []
    for part in examination.parts:
        if details := part_lines(part, executable):
            lines += [f"== {part.name} ==", *details, ""]
    lines += [f"Remark: {remark}" for remark in examination.remarks]
    lines += [""] if examination.remarks else []
    width = max(len(part.name) for part in examination.parts)
    for part in examination.parts:
        names = ", ".join(mistake.id for mistake in part.mistakes)
        extra = " (optional)" if part.optional else ""
        lines.append(f"{part.name:{width}}  {part.status:7}  {part.detail}{extra} {names}".rstrip())
    return [printable(line) for line in (*lines, "", tally(examination), summary(examination))]
