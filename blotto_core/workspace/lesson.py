"""A lesson: slides, each a sentence and a picture."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError
from blotto_core.evolve.settings import Settings

SnapshotKind = Literal["chart", "drawing"]
PictureName = (
    Literal["strategies", "sum", "step", "crossover", "variety", "response", "birth"]
    | Literal["shares", "replicator", "moran", "fictitious play"]
)


@dataclass(frozen=True)
class Snapshot:
    """A picture as it was on some page, which no later change to the run can make untrue."""

    kind: SnapshotKind
    content: str
    """Plotly's JSON, or SVG."""
    shows_names: bool = False


@dataclass(frozen=True)
class Slide:
    """Its picture is a snapshot, or the name of one to draw from the run."""

    sentence: str
    picture: PictureName | Snapshot
    step: int = 0
    members: tuple[int, ...] = ()
    """Positions in that step's population. The picture takes the first ones by default."""
    terms: int | None = None
    """How much of a sum to show, which stage of a birth, or how long the dynamics run."""
    settings: Settings | None = None
    """For a birth, the evolution that starts from that step's population."""

    @property
    def shows_names(self) -> bool:
        return isinstance(self.picture, Snapshot) and self.picture.shows_names


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]

    @property
    def needs_run(self) -> bool:
        return not all(isinstance(slide.picture, Snapshot) for slide in self.slides)

    def check(self, run: Run, slide_shown: int = 0) -> None:
        if not 0 <= slide_shown < len(self.slides):
            raise BlottoError(f"the lesson has no slide {slide_shown}")
        for number, slide in enumerate(self.slides):
            if isinstance(slide.picture, str) and not 0 <= slide.step <= len(run.operations):
                raise BlottoError(f"slide {number} shows step {slide.step}, which the run lacks")

    def anonymous(self) -> "Lesson | None":
        """Without the slides that show students' names, or None if all do."""
        slides = tuple(slide for slide in self.slides if not slide.shows_names)
        return replace(self, slides=slides) if slides else None

    def adding(self, slides: Iterable[Slide]) -> "Lesson":
        """With these at the end, but for any that are there already."""
        added = (*self.slides, *(slide for slide in slides if slide not in self.slides))
        limits.SLIDES.check(len(added))
        return replace(self, slides=added)

    def replacing(self, slide: Slide, *new: Slide, by: int = 0) -> "Lesson":
        """With these slides, or none, `by` places on from where one was."""
        if slide not in self.slides:
            raise BlottoError("that slide has been changed since; nothing was done")
        slides = list(self.slides)
        position = slides.index(slide)
        del slides[position]
        slides[position + by : position + by] = new
        return replace(self, slides=tuple(slides))
