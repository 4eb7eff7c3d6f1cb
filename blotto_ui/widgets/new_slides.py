"""A page's picture as a slide: the run and the view where it can be, or else a snapshot.

A view is taken only if it draws the very picture that is on the page, so a slide is never wrong.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from blotto_core.errors import BlottoError
from blotto_core.workspace.lesson import PictureName, Slide
from blotto_ui.figures.charts.frame import with_layout
from blotto_ui.figures.drawings.strategies import ROWS_A_PAGE, TERMS_A_PAGE
from blotto_ui.figures.scene import Picture, Scene, take_snapshot
from blotto_ui.figures.slides import slide_picture, slide_scenes
from blotto_ui.state.pairs import chosen_pair
from blotto_ui.state.tab import Tab

_MOST_ROWS = 500
"""A run with more starting rows takes more room than a snapshot."""
_MOST_PAGES = 25
_WHOLE: Sequence[PictureName] = "step", "payoffs", "inequalities", "solution", "earnings"


def _parents(tab: Tab) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Steps and positions: of the chosen two, and of the chosen birth's and the first birth's."""
    yield tab.step_number, tuple(chosen_pair(tab.members, "parents", tab.chosen))
    steps = tab.history.steps
    for child_id in {tab.chosen("birth", -1), len(tab.run.entries)}:
        born = (step for step in steps if len(tab.run.entries) + step.births > child_id)
        for child in next(born, steps[0]).members:
            if child.id == child_id and child.parents:
                yield child.born, tuple(map(steps[child.born].members.index, child.parents))


def _views(tab: Tab, is_chart: bool) -> Iterator[Slide]:
    """What Step through, Matchups, Crossover and Find may be showing."""
    view = partial(Slide, "", step=tab.step_number)
    pair = tuple(chosen_pair(tab.members, "matchup", tab.chosen))
    if is_chart:
        yield view("family")
        for option in (None, 1):
            yield from (view(name, terms=option) for name in ("matchups", "fitness", "variety"))
            yield view("matchups", members=pair, terms=option)
        return
    yield from map(view, _WHOLE)
    for step, parents in _parents(tab):
        for stage in (None, tab.chosen("reveal", ("", None))[1]):
            yield Slide("", "crossover", step, parents, stage)
    for page in range(_MOST_PAGES):
        yield view("strategies", terms=page * ROWS_A_PAGE)
        yield view("pairs", members=pair, terms=page * TERMS_A_PAGE)
        yield view("battle", members=pair, terms=page)


def _as_seen(picture: Picture) -> Picture:
    return picture if isinstance(picture, str) else with_layout(picture, meta=None)


def slide_of(tab: Tab, scene: Scene, names: Sequence[str]) -> Slide:
    """A slide that no later change can make untrue. A snapshot notes if it shows the `names`."""
    if tab.lesson and tab.lesson.title == scene.title:
        slide = tab.shown_lesson(tab.lesson).slides[tab.slide_number]
        if scene in slide_scenes(scene.title, slide, partial(tab.history_for, slide)):
            return slide.keeping(tab.run)
    if 0 < tab.run.row_count <= _MOST_ROWS:
        for view in _views(tab, is_chart=not isinstance(scene.picture, str)):
            with suppress(BlottoError):
                if _as_seen(slide_picture(view, lambda: tab.history)) == _as_seen(scene.picture):
                    return replace(view, sentence=scene.sentence).keeping(tab.run)
    return Slide(scene.sentence, take_snapshot(scene.picture, scene.mentions(names)))
