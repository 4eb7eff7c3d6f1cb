"""A lesson's slides as scenes: what is on the screen at each click."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from blotto_core.course_ga.crossover import trace_crossover
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import History, Individual, Step, ancestry
from blotto_core.dynamics.leading_shares import LeadingShares, leading_shares
from blotto_core.errors import BlottoError
from blotto_core.evolve.loop import Evolution
from blotto_core.evolve.settings import Settings
from blotto_core.game import Game, Objective
from blotto_core.matchup import format_expected_wins, format_fraction, terms
from blotto_core.population import Population
from blotto_core.solve.response import best_response
from blotto_core.solve.small_program import small_program
from blotto_core.strategy import Strategy
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_ui.figures.charts.dynamics import orbit_figure, shares_figure
from blotto_ui.figures.charts.frame import figure
from blotto_ui.figures.charts.heatmap import MOST_CLICKABLE, heatmap
from blotto_ui.figures.charts.timeline import MOST_RELATIVES, family_tree, fitness_lines, variety
from blotto_ui.figures.charts.units import spread_figure, triangle
from blotto_ui.figures.drawings.battle import battle_picture
from blotto_ui.figures.drawings.canvas import part_note
from blotto_ui.figures.drawings.crossover import MOST_ROWS, birth_picture
from blotto_ui.figures.drawings.linear_program import PROGRAM_STEPS, inequalities_picture
from blotto_ui.figures.drawings.movement import step_picture
from blotto_ui.figures.drawings.one_birth import STAGES, mating_scene
from blotto_ui.figures.drawings.strategies import (
    ROWS_A_PAGE,
    TERMS_A_PAGE,
    strategies_picture,
    sum_page,
    sum_picture,
)
from blotto_ui.figures.drawings.words import words_picture
from blotto_ui.figures.scene import Picture, Scene, picture_in

_RAREST_FIRST = "payoffs", "replicator", "birth", "variety", "response", "crossover", "sum"
_COVER_SCALE = 0.45
_MOST_WITH_FIGURES = 10
_MOST_ROWS = 14
"""As many as can be read from the back row. A slide has no second page."""


def _sum(game: Game, slide: Slide, own: Individual, other: Individual) -> str:
    count = len(own.strategy) * len(other.strategy)
    shown = terms(game, own.strategy, other.strategy, slice(max(1, min(slide.terms or count, 100))))
    total = format_expected_wins(game, own.strategy, other.strategy)
    if len(shown) < count:
        total = f"so far: {format_fraction(sum((term.wins for term in shown[1:]), shown[0].wins))}"
    note = part_note("pairs", range(len(shown))[-TERMS_A_PAGE:], count)
    return sum_picture(game, shown[-TERMS_A_PAGE:], (own.name, other.name), total, note)


def _pairs(game: Game, slide: Slide, own: Individual, other: Individual) -> str:
    """One page of the sum, or one battle, from the pair of rows that `terms` gives."""
    count, first = len(own.strategy) * len(other.strategy), slide.terms or 0
    if not 0 <= first < count:
        raise BlottoError(f"this slide shows pair {first} of rows, but there is no such pair")
    page, names = slice(first, first + TERMS_A_PAGE), (own.name, other.name)
    if slide.picture == "battle":
        return battle_picture(terms(game, own.strategy, other.strategy, page)[0].battle, names)
    return sum_page(game, own.strategy, other.strategy, names, page)[0]


def _strategies(game: Game, slide: Slide, step: Step, positions: Sequence[int]) -> str:
    labels, strategies = step.labels, [step.members[n].strategy for n in positions]
    first = slide.terms or 0
    if not 0 <= first < sum(map(len, strategies)):
        raise BlottoError(f"this slide starts at row {first}, but there is no such row")
    rows = slice(first, first + (_MOST_ROWS if slide.terms is None else ROWS_A_PAGE))
    return strategies_picture(game, [labels[n] for n in positions], strategies, rows)


def _crossover(game: Game, slide: Slide, own: Individual, other: Individual) -> str:
    if (rows := len(own.strategy) + len(other.strategy)) > MOST_ROWS:
        raise BlottoError(f"these parents have {rows:,} rows, and at most {MOST_ROWS} can be drawn")
    birth = trace_crossover(own.strategy, other.strategy, rules=game.course.ga)
    stage = rows + 1 if slide.terms is None else min(max(slide.terms, 0), rows + 1)
    return birth_picture(birth, (own.name, other.name), stage)


def _matchups(slide: Slide, step: Step) -> Picture:
    everyone, labels = range(len(step.members)), step.labels
    order = step.ranking if slide.terms else list(everyone)
    strategies = [step.members[n].strategy for n in order]
    grid = step.pool.binned(strategies, everyone, everyone, MOST_CLICKABLE)
    marked = None
    if slide.members and not grid.is_binned:
        marked = order.index(slide.members[0]), order.index(slide.members[-1])
    return heatmap(grid, [labels[n] for n in order], _MOST_WITH_FIGURES, marked)


def _family(step: Step) -> Picture:
    best = [step.members[position] for position in step.ranking[: MOST_RELATIVES // 2]]
    meaning = "alive" if len(best) == len(step.members) else f"the top {len(best)}"
    return family_tree(ancestry(best, MOST_RELATIVES), best, meaning, step.members)


def _response(game: Game, member: Individual) -> Picture:
    if game.battlefields == 3:
        return triangle(game, member.strategy, Objective.WIN)
    response = best_response(game, member.strategy, seconds=0)
    marked = {"best response" if response.exact else "best response found": response.allocation}
    return spread_figure(game, [(member.name, member.strategy)], marked)


def _birth(game: Game, slide: Slide, step: Step) -> Picture:
    evolution = Evolution(game, slide.settings or Settings())
    breeding = evolution.breed(first := evolution.first(step.strategies))
    if not 0 <= (stage := slide.terms or 0) < len(STAGES) * len(breeding.matings):
        raise BlottoError(
            f"this slide shows stage {stage} of the births, but there is no such stage"
        )
    return mating_scene(game, evolution.settings, first, breeding, stage).picture


# A slide is drawn again at every click on its page, and a Moran process is slow.
@lru_cache(maxsize=8)
def _shares(game: Game, strategies: tuple[Strategy, ...], model: str, until: int) -> LeadingShares:
    """The first strategy has a head start."""
    return leading_shares(Population(game, strategies), model, until, leader=0)


def _dynamics(game: Game, slide: Slide, members: list[Individual], model: str) -> Picture:
    until = min(max(slide.terms or 100, 1), 1_000)
    shares = _shares(game, tuple(each.strategy for each in members), model, until)
    names = [each.name for each in members]
    is_orbit = len(members) == 3 and slide.picture != "shares"
    return (orbit_figure if is_orbit else shares_figure)(shares, names)


def slide_picture(slide: Slide, run_history: Callable[[], History]) -> Picture:
    """The slide's words or snapshot, or its picture drawn from the run, which is read only then."""
    if slide.picture is None:
        return words_picture(slide.sentence, slide.answer)
    if isinstance(slide.picture, Snapshot):
        return picture_in(slide.picture)
    history = run_history()
    game, step = history.game, history.steps[slide.step]
    if not all(0 <= position < len(step.members) for position in slide.members):
        raise BlottoError(f"this slide names a member that step {slide.step} does not have")
    positions = slide.members or range(len(step.members))
    own, other = (step.members[positions[min(side, len(positions) - 1)]] for side in (0, 1))
    match slide.picture:
        case "strategies":
            return _strategies(game, slide, step, positions)
        case "pairs" | "battle":
            return _pairs(game, slide, own, other)
        case "matchups":
            return _matchups(slide, step)
        case "sum":
            return _sum(game, slide, own, other)
        case "step":
            return step_picture(history.steps[max(slide.step - 1, 0)], step)
        case "crossover":
            return _crossover(game, slide, own, other)
        case "variety":
            return variety(history, slide.step, bool(slide.terms))
        case "fitness":
            return fitness_lines(history, slide.step, bool(slide.terms))
        case "family":
            return _family(step)
        case "inequalities":
            return inequalities_picture(small_program(game), slide.terms)
        case "payoffs" | "solution" | "earnings":
            return PROGRAM_STEPS[slide.picture].draw(small_program(game))
        case "response":
            return _response(game, own)
        case "birth":
            return _birth(game, slide, step)
        case "shares" | "replicator" | "moran" | "fictitious play":
            model = "replicator" if slide.picture == "shares" else slide.picture
            return _dynamics(game, slide, [step.members[n] for n in positions], model)


def slide_scenes(title: str, slide: Slide, run_history: Callable[[], History]) -> list[Scene]:
    """One scene, or for a question two: without its answer, and with it."""
    drawn = slide_picture(slide, run_history)
    if slide.picture is None:
        asked = Scene(title, "", drawn)
        answered = Scene(title, "", words_picture(slide.sentence, slide.answer, is_revealed=True))
    else:
        asked = Scene(title, slide.sentence, drawn)
        answered = Scene(title, f"{slide.sentence}\nAnswer: {slide.answer}", drawn)
    return [asked, answered] if slide.answer else [asked]


def cover_slide(lesson: Lesson) -> Slide:
    """The slide with the most unusual picture, so that lessons can be told apart."""
    telling = (each for name in _RAREST_FIRST for each in lesson.slides if each.picture == name)
    return next(telling, lesson.slides[0])


def cover_picture(lesson: Lesson, run_history: Callable[[], History]) -> Picture:
    """That slide's picture for a small card. A chart keeps only its shapes."""
    drawn = slide_picture(cover_slide(lesson), run_history)
    if isinstance(drawn, str):
        return drawn
    traces = []
    for trace in drawn["data"]:
        marker = trace.get("marker", {})
        small = marker | {"size": marker.get("size", 6) * _COVER_SCALE, "showscale": False}
        small.pop("colorbar", None)
        traces.append(trace | {"text": "", "hoverinfo": "skip", "marker": small})
    axes = {key: drawn["layout"][key] | {"visible": False} for key in ("xaxis", "yaxis")}
    return figure(traces, showlegend=False, margin=dict.fromkeys("lrtb", 2), **axes)


def _replayed(run: Run) -> History:
    return History.start(run).replayed(run.operations)


def lesson_scenes(
    lesson: Lesson, run: Run, history_of: Callable[[Run], History] = _replayed
) -> Iterator[Scene]:
    """A scene for every click. `run` serves the slides that have none of their own.

    A scene's sentence may hold line breaks. It is empty where the picture is the slide's words.
    """
    latest = lru_cache(maxsize=1)(history_of)
    for slide in lesson.slides:
        yield from slide_scenes(lesson.title, slide, partial(latest, slide.run or run))
