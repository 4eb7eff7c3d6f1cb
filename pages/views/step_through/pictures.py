"""The stepper's pictures of the present step."""

from dataclasses import replace

import streamlit as st

from blotto_core.course_ga.history import Individual, ancestry
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import counted
from blotto_ui.figures.charts.timeline import (
    MOST_RELATIVES,
    exploitability_lines,
    family_tree,
    fitness_lines,
    variety,
)
from blotto_ui.figures.drawings.movement import Movement, step_picture
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.solving import Track, TrackExploitability
from blotto_ui.widgets.controls import switch
from blotto_ui.widgets.matchups import clickable_heatmap
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.session import current_session
from blotto_ui.widgets.solving import is_refused, objective_choice
from blotto_ui.widgets.stage import Panel
from blotto_ui.widgets.strategies import strategy_pages

_HEIGHT = 370
_STEPS_AT_ONCE = 25
_AHEAD, _AHEAD_LABEL = "later-steps", "Show later steps too"


def _show_birth(tab: Tab, child: Individual | None) -> None:
    if child and child.born == tab.step_number:
        tab.choose("parents", "a-birth")
        tab.choose("birth", child.id - child.sibling)
        current_session().destination = "crossover.py"


def what_happened(tab: Tab) -> None:
    before, step = tab.history.steps[max(tab.step_number - 1, 0)], tab.step
    if step.kind != OperationKind.CROSS:
        picture(step_picture(before, step), "movement", _HEIGHT)
        return
    movement = Movement(before, step)

    def click(x: float, y: float) -> None:
        _show_birth(tab, movement.member_at(x, y))

    picture(
        movement.picture(),
        "movement",
        _HEIGHT - 40,
        on_click=(click, "Click a child for its crossover."),
    )
    first = step.members[len(before.members)]
    st.button(
        "See the first crossover",
        type="tertiary",
        icon=":material/call_split:",
        on_click=guarded_callback(_show_birth),
        args=(tab, first),
    )


def _expected_wins(tab: Tab) -> None:
    step = tab.step
    clickable_heatmap(step.pool, step.members, step.labels, "matchup", _HEIGHT, tab.step_number)


def _strategies(tab: Tab) -> None:
    strategy_pages(tab.game, tab.step.labels, tab.step.strategies, "step-rows", _HEIGHT - 45)


def _fitness(tab: Tab) -> None:
    step, best = tab.step, tab.step.ranking[0]
    leader = f"{step.describe(step.leader)} leads, with {step.win_rates[best]:.1%}"
    figure = fitness_lines(tab.history, tab.step_number, tab.chosen(_AHEAD, False))
    picture(figure, "fitness", _HEIGHT - 35, f"Win rates at each step: {leader}.")
    switch(_AHEAD_LABEL, _AHEAD)


def _variety(tab: Tab) -> None:
    alive = counted(
        tab.step.allocations_alive, "distinct allocation is", "distinct allocations are"
    )
    figure = variety(tab.history, tab.step_number, tab.chosen(_AHEAD, False))
    picture(figure, "variety", _HEIGHT - 35, f"{alive} alive. Crossover never adds one.")
    switch(_AHEAD_LABEL, _AHEAD)


def _family(tab: Tab) -> None:
    step = tab.step
    best = [step.members[position] for position in step.ranking[: MOST_RELATIVES // 2]]
    meaning = "alive" if len(best) == len(step.members) else f"the top {len(best)}"
    tree = family_tree(ancestry(best, MOST_RELATIVES), best, meaning, step.members)
    picture(tree, "family", _HEIGHT, "Each child is joined to its two parents.")


def _exploitability(tab: Tab) -> None:
    now, run = tab.step_number, tab.document.run
    first = now - now % _STEPS_AT_ONCE
    last = min(first + _STEPS_AT_ONCE - 1, tab.last_step)
    with st.container(horizontal=True, vertical_alignment="center"):
        objective = objective_choice()
        steps = range(first, 1 + (last if switch(_AHEAD_LABEL, _AHEAD) else now))
    if is_refused(run.game, objective):
        return

    def draw(track: Track, height: int = _HEIGHT - 110) -> None:
        points = [point for point in track.points if point.step in steps]
        sentence = (
            f"What the best single allocation gains against it ({objective}). Lower is safer."
        )
        picture(exploitability_lines(points, track.floor, steps, now), "gaps", height, sentence)

    so_far = replace(run, game=run.game.unnamed, operations=run.operations[:last])
    if track := result_of(TrackExploitability(so_far, first, objective), draw):
        draw(track, _HEIGHT - 70)


VIEWS = {
    "matchups": Panel("Matchups", _expected_wins),
    "strategies": Panel("Strategies", _strategies),
    "fitness": Panel("Win rates", _fitness),
    "variety": Panel("Variety", _variety),
    "family": Panel("Family", _family),
    "exploitability": Panel("Exploitability", _exploitability),
}
