"""A lesson: a sentence and a picture for each of its steps, over a saved run."""

from dataclasses import dataclass
from typing import Literal

from blotto_core.errors import BlottoError
from blotto_core.genetic.run import Run


@dataclass(frozen=True)
class Slide:
    sentence: str
    picture: Literal["strategies", "sum", "step", "crossover", "variety", "response"]
    step: int = 0
    members: tuple[int, ...] = ()
    """Positions in that step's population. The picture takes the first ones by default."""
    terms: int | None = None
    """How much of a sum to show."""


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]

    def check(self, run: Run, slide_shown: int) -> None:
        if not 0 <= slide_shown < len(self.slides):
            raise BlottoError(f"the lesson has no slide {slide_shown}")
        for number, slide in enumerate(self.slides):
            if not 0 <= slide.step <= len(run.operations):
                raise BlottoError(f"slide {number} shows step {slide.step}, which the run lacks")
