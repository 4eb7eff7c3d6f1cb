"""#check: the report on one output, on a kit's results, or on two children."""

from collections.abc import Sequence
from functools import partial

from blotto_check.mistakes import Mistake
from blotto_check.output.check import check_output
from blotto_check.output.children import check_children, parse_children
from blotto_check.output.marks import Marked
from blotto_check.program.failure_folder import failure_files
from blotto_check.program.kit import parse_results
from blotto_check.report.as_html import report_html, section_html
from blotto_check.report.model import WrongBirth
from blotto_check.report.outline import Section, compared_children, diagnosis_section
from blotto_core.course_ga.crossover import Birth, trace_crossover
from blotto_core.course_ga.history import Individual, ancestry, narrate_row
from blotto_core.errors import counted
from blotto_core.formats.exports import run_files
from blotto_core.formats.text import decode
from blotto_core.formats.transcript import parse_transcript
from blotto_ui.course_site.markup import button, paragraph, picture_html, zip_link
from blotto_ui.course_site.views import inputs
from blotto_ui.course_site.visit import Visit
from blotto_ui.figures.charts.timeline import MOST_RELATIVES, family_tree
from blotto_ui.figures.drawings.crossover import birth_picture, can_draw
from blotto_ui.state.pairs import example_parents, typed_parents
from blotto_ui.state.uploads import Files, split_output


def _birth(birth: Birth, names: Sequence[str], marked: Sequence[Marked | None]) -> str:
    """On a phone the student's column is off the screen, so tables repeat it there."""
    tables = section_html(Section("", compared_children(marked)))
    if not can_draw(birth, marked):
        return tables
    drawn = picture_html(birth_picture(birth, names, len(birth.order) + 1, marked))
    return f'<div class="narrow-only">{tables}</div>{drawn}'


def _draw(subject: WrongBirth | Individual) -> str:
    if isinstance(subject, WrongBirth):
        names = [parent.name for parent in subject.children[0].parents]
        return _birth(subject.birth, names, subject.marked)
    return picture_html(family_tree(ancestry([subject], MOST_RELATIVES), [subject], "differs"), 240)


def _example_buttons(mistakes: Sequence[Mistake]) -> str:
    links = (
        zip_link(f"Smallest input that shows {each.id}", each.id, run_files(each.example))
        for each in mistakes
    )
    return f'<div class="row">{"".join(links)}</div>'


def _output_report(visit: Visit) -> str:
    if not (visit.members and (output := visit.text("output")).strip()):
        return paragraph("Add your files and your command, and paste your output.", "note")
    run = visit.run_to(visit.last_step)

    def draw() -> str:
        transcript = parse_transcript(output, "your output", run.game.battlefields)
        report = check_output(run, transcript.under(run.game))
        buttons = _example_buttons(report.diagnosis.mistakes if report.diagnosis else ())
        return "".join(report_html(report, _draw)) + buttons

    return visit.cache.get("output", (run, output), draw)


def _program_report(visit: Visit) -> str:
    if not (text := visit.text("results")):
        return paragraph("The report on your whole program will appear here.", "note")

    def draw() -> str:
        report = parse_results(text, "your results").report()
        files = failure_files(report)
        link = zip_link("Download the failing inputs", "blotto-failure", files) if files else ""
        return "".join(report_html(report, _draw)) + link

    return visit.cache.get("results", text, draw)


def _children_report(visit: Visit) -> str:
    parents = typed_parents(
        visit.text("first-parent"), visit.text("second-parent"), visit.course.ga
    )
    birth = trace_crossover(*parents.strategies, rules=visit.course.ga)
    if not (typed := visit.text("children")).strip():
        return paragraph(narrate_row(birth, parents.names, 0)) + _birth(birth, parents.names, ())
    report = check_children(parents, birth, parse_children(typed, "your children", parents.game))
    if report.faults:
        faults = counted(report.faults, "wrong or missing row")
        parts = [paragraph(f"Your children have {faults}.", "error")]
    else:
        parts = [paragraph("Your children are right.", "note")]
    parts.append(_birth(birth, parents.names, report.marked))
    if report.diagnosis:
        parts.append(section_html(diagnosis_section(report.diagnosis)))
        parts.append(_example_buttons(report.diagnosis.mistakes))
    return "".join(parts)


_REPORTS = {"output": _output_report, "program": _program_report, "children": _children_report}


def _report(visit: Visit) -> str:
    for name, text in zip(("first-parent", "second-parent"), example_parents(), strict=True):
        if name not in visit.fields:
            visit.keep(name, text)
    if visit.text("cancelled"):
        return paragraph("You cancelled this check.", "note") + button("Check again", "check")
    return _REPORTS.get(visit.text("mode"), _output_report)(visit)


def _take_output(visit: Visit, files: Files) -> Files:
    """Keep a program's output, and return the strategy files."""
    outputs, strategies = split_output(files)
    for name, data in outputs:
        mode = "children" if visit.text("mode") == "children" else "output"
        visit.keep(mode, decode(data, name))
        visit.keep("mode", mode)
        visit.notify(f"We took {name} as your {mode}.")
    return strategies


PANELS = {**inputs.PANELS, "report": _report}
EVENTS = {
    **inputs.EVENTS,
    **dict.fromkeys(["check", "mode", "output"], lambda visit, _: visit.keep("cancelled", "")),
    "files": inputs.with_new_notices(partial(inputs.take_files, sift=_take_output)),
}
