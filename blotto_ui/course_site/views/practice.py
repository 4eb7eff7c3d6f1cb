"""#practice: a seed's five problems, each with its marking and its worked solution."""

from functools import partial
from html import escape

from blotto_check.practice import KINDS, LARGEST_SEED, Problem, make_problem, parse_seed
from blotto_check.report.as_html import section_html
from blotto_core.errors import BlottoError
from blotto_ui.course_site.markup import button, paragraph, picture_html
from blotto_ui.course_site.visit import Visit
from blotto_ui.figures.practice import answer_html, marking_html, worked_solution
from blotto_ui.state.packing import digest


def _seed(visit: Visit) -> int:
    return parse_seed(visit.fields.get("seed", "1"))


def _problem(kind: str, visit: Visit) -> tuple[Problem, str]:
    """Also the name of its answer's field, so that every problem keeps its own."""
    problem = make_problem(kind, _seed(visit), visit.course)
    return problem, f"answer-{digest(problem.run)}"


def _question(kind: str, visit: Visit) -> str:
    problem, name = _problem(kind, visit)
    box = f'name="{name}" placeholder="{escape(problem.example)}" aria-label="Your answer"'
    box = f'<textarea {box} rows="7"></textarea>' if problem.operations else f"<input {box}>"
    buttons = button("Mark my answer", "mark") + button("Worked solution", "solution", name)
    return f'{section_html(problem.section)}<div>{box}<div class="row">{buttons}</div></div>'


def _marking(kind: str, visit: Visit) -> str:
    try:
        problem, name = _problem(kind, visit)
    except BlottoError:
        return ""  # The question's place says why.
    try:
        html = marking_html(problem.mark(text)) if (text := visit.text(name)).strip() else ""
    except BlottoError as error:
        html = paragraph(str(error), "error")
    if visit.text(f"shows-{name}"):
        steps = (
            paragraph(words) + picture_html(drawn) for words, drawn in worked_solution(problem)
        )
        html += answer_html(problem) + "".join(steps)
    return html


def _show_or_hide(visit: Visit, name: str) -> None:
    visit.keep(f"shows-{name}", "" if visit.text(f"shows-{name}") else "yes")


def _next_seed(visit: Visit, _: str) -> None:
    visit.keep("seed", visit.number("seed", 1) % LARGEST_SEED + 1)


PANELS = {
    **{f"question_{kind}": partial(_question, kind) for kind in KINDS},
    **{f"marking_{kind}": partial(_marking, kind) for kind in KINDS},
}
EVENTS = {"solution": _show_or_hide, "next-seed": _next_seed}
