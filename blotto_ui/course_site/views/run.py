"""#run: a run step by step, with its pictures, its births and its text."""

from collections.abc import Callable

from blotto_core.course_ga.crossover import trace_crossover
from blotto_core.course_ga.history import narrate, narrate_row
from blotto_core.formats.exports import run_files, zipped
from blotto_core.formats.population_text import format_population
from blotto_ui.course_site.markup import button, listing, paragraph, picture_html, select
from blotto_ui.course_site.views import battle, inputs
from blotto_ui.course_site.visit import Visit
from blotto_ui.figures.charts.timeline import fitness_lines
from blotto_ui.figures.drawings.crossover import birth_picture, can_draw
from blotto_ui.figures.drawings.movement import step_picture
from blotto_ui.figures.tables import operation_strip

_MOST_ROWS_SHOWN = 5_000


def _narration(visit: Visit) -> str:
    history, now = visit.history, visit.step_number
    sentence = f"Step {now} of {visit.last_step}. {narrate(history, now)}"
    parts = [operation_strip(history, now, 3), paragraph(sentence, "headline")]
    parts += (paragraph(f"Note: {note}.", "muted") for note in visit.run_to(now).notes)
    return "".join(parts)


def _timeline(visit: Visit) -> str:
    visit.keep("step", visit.step_number)
    return f'<input type="range" name="step" max="{visit.last_step}" aria-label="Step" data-live>'


def _movement(visit: Visit) -> str:
    before = visit.history.steps[max(visit.step_number - 1, 0)]
    return picture_html(step_picture(before, visit.step), 330)


def _fitness(visit: Visit) -> str:
    chart = picture_html(fitness_lines(visit.history, visit.step_number), 300)
    return chart + paragraph("Each individual's win rate at each step.", "muted")


def _birth(visit: Visit) -> str:
    """Any birth can be seen at the step of its -x, and for as long as a child of it lives."""
    born = {each.id - each.sibling: each for each in visit.members if each.parents}
    if not born:
        return paragraph("Nobody here was born in this run. Step to a -x.", "muted")
    latest = min(born, key=lambda number: (-born[number].born, number))
    chosen = number if (number := visit.number("birth", latest)) in born else latest
    labels = {
        n: "Step {}: the children of {} and {}".format(each.born, *(p.name for p in each.parents))
        for n, each in sorted(born.items())
    }
    parents, rules = born[chosen].parents, visit.course.ga
    birth = trace_crossover(parents[0].strategy, parents[1].strategy, rules=rules)
    names = [parent.name for parent in parents]
    if not can_draw(birth, ()):
        drawn = listing(format_population(birth.children, rules.decimals))
    else:
        drawn = picture_html(birth_picture(birth, names, len(birth.order) + 1))
    return (
        select("Birth", "birth", labels, chosen) + paragraph(narrate_row(birth, names, 0)) + drawn
    )


def _text(visit: Visit) -> str:
    return format_population(visit.step.strategies, visit.course.ga.decimals)


def _printed(visit: Visit) -> str:
    buttons = button("Download the text", "text") + button("Download the run's files", "zip")
    if sum(map(len, visit.step.strategies)) > _MOST_ROWS_SHOWN:
        shown = paragraph(f"More than {_MOST_ROWS_SHOWN:,} rows are too many to show.", "note")
    else:
        shown = listing(_text(visit))
    return f'<div class="row">{buttons}</div>{shown}'


def _download_text(visit: Visit, _: str) -> None:
    visit.download(f"step-{visit.step_number}.txt", _text(visit).encode())


def _download_run(visit: Visit, _: str) -> None:
    files = run_files(visit.run_to(visit.step_number))
    visit.download(f"run-to-step-{visit.step_number}.zip", zipped(files))


def _unless_empty(draw: Callable[[Visit], str]) -> Callable[[Visit], str]:
    return lambda visit: draw(visit) if visit.members else ""


_OF_A_STEP = {
    "timeline": _timeline,
    "narration": _narration,
    "movement": _movement,
    "fitness": _fitness,
    "births": _birth,
    "printed": _printed,
}
PANELS = {
    **inputs.PANELS,
    **battle.MATCHUP_PANELS,
    **{name: _unless_empty(draw) for name, draw in _OF_A_STEP.items()},
}
EVENTS = {
    **inputs.EVENTS,
    **battle.EVENTS,
    "step": lambda visit, step: visit.go_to(int(step)),
    "move": lambda visit, by: visit.move(int(by)),
    "text": _download_text,
    "zip": _download_run,
}
