"""Ready lessons: the list, and the picture on each slide."""

import streamlit as st

from blotto_core.document import Document
from blotto_core.errors import BlottoError
from blotto_core.game import Objective
from blotto_core.genetic.crossover import trace_crossover
from blotto_core.genetic.history import History, Individual
from blotto_core.lesson import Slide
from blotto_core.matchup import format_expected_wins, format_fraction, terms
from blotto_core.solve.response import describe_exploitability
from blotto_ui.figures.birth import MOST_ROWS, birth_picture
from blotto_ui.figures.heatmap import step_heatmap
from blotto_ui.figures.movement import step_picture
from blotto_ui.figures.tables import matchup_table, strategy_table
from blotto_ui.figures.timeline import variety
from blotto_ui.figures.units import spread_figure, triangle
from blotto_ui.samples import lessons
from blotto_ui.state.histories import history_of
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.solving import Respond
from blotto_ui.widgets.display import chart, svg, title
from blotto_ui.widgets.notices import intent
from blotto_ui.widgets.progress import result_of

_HEIGHT = 450
_MOST_CARDS, _MOST_TERMS = 4, 12


def _begin(tab: Tab, ready: Document) -> None:
    """The class and the settings stay."""
    tab.edit(lambda document: document.with_lesson(ready.run, ready.lesson))
    tab.turn_slides(-tab.slide_number)


def lesson_list(tab: Tab) -> None:
    for number, (column, ready) in enumerate(
        zip(st.columns(len(lessons())), lessons(), strict=True)
    ):
        assert ready.lesson is not None
        with column.container(border=True, height="stretch"):
            st.button(
                ready.lesson.title,
                on_click=intent(_begin),
                args=(tab, ready),
                type="primary",
                width="stretch",
            )
            last = history_of(ready.run).steps[-1]
            chart(step_heatmap(last, keyed=False), f"lesson-{number}", 270)
            st.text(ready.lesson.slides[0].sentence)
    st.caption(
        "A lesson replaces your run, and every page then works on it. Undo brings yours back."
    )


def _sum(history: History, slide: Slide, own: Individual, other: Individual) -> None:
    game, count = history.game, len(own.strategy) * len(other.strategy)
    shown = terms(
        game, own.strategy, other.strategy, slice(max(1, min(slide.terms or count, _MOST_TERMS)))
    )
    total = format_expected_wins(game, own.strategy, other.strategy)
    if len(shown) < count:
        total = f"so far: {format_fraction(sum((term.wins for term in shown[1:]), shown[0].wins))}"
    st.html(f'<div class="large">{matchup_table(game, shown, (own.name, other.name), total)}</div>')


def _response(history: History, member: Individual) -> None:
    game = history.game
    if response := result_of(Respond(game, member.strategy)):
        picture, details = st.columns([3, 2], gap="medium")
        with picture:
            marked = {"best response": response.allocation}
            three = game.battlefields == 3
            figure = (
                triangle(game, member.strategy, Objective.WIN)
                if three
                else spread_figure(game, [(member.name, member.strategy)], marked)
            )
            chart(figure, "lesson-response", _HEIGHT)
        with details:
            title(member.name)
            st.html(strategy_table(game, member.strategy, 9))
            st.text(f"Exploitability: {describe_exploitability(response)}")


def slide_picture(history: History, slide: Slide) -> None:
    step = history.steps[slide.step]
    if not all(0 <= position < len(step.members) for position in slide.members):
        raise BlottoError(f"this slide names a member that step {slide.step} does not have")
    members = [step.members[position] for position in slide.members] or list(step.members)
    own, other = members[0], members[min(1, len(members) - 1)]
    if slide.picture == "strategies":
        columns = st.columns(2)
        for number, member in enumerate(members[:_MOST_CARDS]):
            with columns[number % 2].container(border=True):
                title(member.name)
                st.html(
                    f'<div class="large">{strategy_table(history.game, member.strategy, 3)}</div>'
                )
    elif slide.picture == "sum":
        _sum(history, slide, own, other)
    elif slide.picture == "step":
        left, right = st.columns(2, gap="large")
        with left:
            chart(step_picture(history.steps[max(slide.step - 1, 0)], step), "lesson-step", _HEIGHT)
        with right:
            chart(step_heatmap(step, 10), "lesson-heatmap", _HEIGHT)
    elif slide.picture == "crossover":
        birth = trace_crossover(own.strategy, other.strategy)
        if len(birth.order) > MOST_ROWS:
            raise BlottoError(f"more than {MOST_ROWS} rows are too many to draw")
        svg(birth_picture(birth, (own.name, other.name), len(birth.order) + 1))
    elif slide.picture == "variety":
        chart(variety(history, slide.step), "lesson-variety", _HEIGHT)
    else:
        _response(history, own)
