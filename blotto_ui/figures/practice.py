"""A practice problem's worked solution, and a seed's problems as a sheet to print."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from blotto_check.practice import (
    KINDS,
    BestResponse,
    Marking,
    Problem,
    TwoChildren,
    WhoWins,
    make_problem,
)
from blotto_check.report.as_html import STYLE, section_html
from blotto_check.report.outline import Listings, Section
from blotto_core.course_ga.crossover import trace_crossover
from blotto_core.course_ga.history import History, narrate, narrate_row
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import BlottoError
from blotto_core.game import Game, format_allocation
from blotto_core.rules import Course
from blotto_core.strategy import Strategy
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.figures.drawings.canvas import drawing_style
from blotto_ui.figures.drawings.crossover import birth_picture
from blotto_ui.figures.drawings.movement import step_picture
from blotto_ui.figures.drawings.strategies import sum_page


class Working(NamedTuple):
    """One step of a worked solution."""

    sentence: str
    drawing: str


def _sum(game: Game, names: list[str], own: Strategy, other: Strategy) -> Working:
    drawn, sentence = sum_page(game, own, other, names, slice(None))
    return Working(sentence, drawn)


def _birth(game: Game, names: list[str], first: Strategy, second: Strategy) -> Working:
    birth = trace_crossover(first, second, rules=game.course.ga)
    return Working(narrate_row(birth, names, 0), birth_picture(birth, names, len(birth.order) + 1))


def worked_solution(problem: Problem) -> Iterator[Working]:
    """The pictures that the other pages would draw for it."""
    run, game = problem.run, problem.run.game
    if isinstance(problem, WhoWins):
        battle = problem.battle
        yield Working(battle_sentence(battle, run.names), battle_picture(battle, run.names))
    elif isinstance(problem, BestResponse):
        best, is_equilibrium = problem.answer
        sentence, drawn = _sum(game, ["the best", *run.names], Strategy.pure(best), *run.strategies)
        verdict = "not more than 1/2, so X is" if is_equilibrium else "more than 1/2, so X is not"
        yield Working(f"{sentence} That is {verdict} an equilibrium.", drawn)
    elif isinstance(problem, TwoChildren):
        yield _birth(game, run.names, *run.strategies)
    elif not run.operations:
        yield _sum(game, run.names, *run.strategies)
    else:
        history = History.start(run).replayed(run.operations)
        for number, step in enumerate(history.steps[1:], 1):
            yield Working(narrate(history, number), step_picture(history.steps[number - 1], step))
            if step.kind == OperationKind.CROSS:
                yield _birth(game, step.names[:2], *step.strategies[:2])


def answer_html(problem: Problem) -> str:
    """The answer and, for a best response, the list that shows it."""
    section = Section("", [Listings({"The answer": problem.answer_text.split("\n")})])
    if not isinstance(problem, BestResponse):
        return section_html(section)
    columns: dict[str, list[str]] = {}
    for each, wins in problem.listing.items():
        columns.setdefault(f"[{each[0]}, ...]", []).append(f"{format_allocation(each)} {wins}")
    about = "Every allocation, with its expected wins against X:"
    return section_html(Section("", [*section.blocks, about, Listings(columns)]))


def marking_html(marking: Marking) -> str:
    """A marking, to be shown under the reports' style."""
    tone, sign = ("right", "✓") if marking.is_right else ("wrong", "✗")
    verdict = f'<p class="verdict {tone}">{sign} {escape(marking.message)}</p>'
    return f'<div class="report">{verdict}</div>'


_SHEET_STYLE = (
    "body { font: 15px system-ui, sans-serif; max-width: 46em; margin: 1em auto; }"
    "section, figure { break-inside: avoid; margin: 0; } h1 { font-size: 1.4em; }"
    ".room { border: 1px solid #888; margin: 0.4em 0 1em; } svg { width: 100%; max-height: 13em; }"
    "* { print-color-adjust: exact; }"
)


def _printed(problem: Problem, is_key: bool) -> str:
    question = section_html(problem.section)
    if not is_key:
        height = 12 if problem.operations else 3
        return f'<section>{question}<div class="room" style="height:{height}em"></div></section>'
    figures = (
        f"<figure><p>{escape(sentence)}</p>{drawing}</figure>"
        for sentence, drawing in worked_solution(problem)
    )
    return f"<section>{question}{answer_html(problem)}</section>{''.join(figures)}"


def practice_sheet(seed: int, course: Course, is_key: bool = False) -> str:
    """A page of HTML with a seed's problems. Only the key has the answers."""
    parts = [f"<p>{escape(' '.join(course.sentences))}</p>"]
    for kind in KINDS:
        try:
            parts.append(_printed(make_problem(kind, seed, course), is_key))
        except BlottoError as error:
            parts.append(f"<p>{escape(str(error))}.</p>")
    title = f"Colonel Blotto practice, seed {seed}{': the key' if is_key else ''}"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{STYLE}{drawing_style()}{_SHEET_STYLE}</style><h1>{title}</h1>{''.join(parts)}"
    )
