"""A lesson: slides, each of them words with or without a picture."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError
from blotto_core.evolve.settings import Settings
from blotto_core.roster import Roster

SnapshotKind = Literal["chart", "drawing"]
PictureName = (
    Literal["strategies", "sum", "step", "crossover", "variety", "response", "birth"]
    | Literal["shares", "replicator", "moran", "fictitious play"]
    | Literal["matchups", "pairs", "battle", "fitness", "family"]
    | Literal["payoffs", "inequalities", "solution", "earnings"]
)


@dataclass(frozen=True)
class Snapshot:
    """A picture as it was on some page, which no later change to the run can make untrue."""

    kind: SnapshotKind
    content: str
    """Plotly's JSON, or SVG."""
    shows_names: bool = False


def aliases_in(roster: Roster | None) -> dict[str, str]:
    """What Hide names calls each person. One letter names nobody."""
    pairs = zip(roster.names, roster.anonymous().names, strict=True) if roster else ()
    return {name: alias for name, alias in pairs if len(name.strip()) > 1 and name != alias}


def with_aliases(text: str, aliases: Mapping[str, str]) -> str:
    """The text with an alias for each whole name."""
    present = sorted((name for name in aliases if name.lower() in text.lower()), key=len)[::-1]
    # In any capitals, but a name of one letter is not the article that starts a sentence.
    groups = (f"((?{'i' * (len(name) > 1)}:{re.escape(name)}))" for name in present)
    pattern = rf"(?<!\w)(?:{'|'.join(groups)})(?!\w)"
    if not present:
        return text
    return re.sub(pattern, lambda found: aliases[present[(found.lastindex or 1) - 1]], text)


@dataclass(frozen=True)
class Slide:
    """Its picture is a snapshot or the name of one to draw from a run. A text slide has none."""

    sentence: str
    picture: PictureName | Snapshot | None = None
    step: int = 0
    members: tuple[int, ...] = ()
    """Positions in that step's population. The picture takes the first ones by default."""
    terms: int | None = None
    """Which part or stage of the picture to show. docs/formats.md says it for each."""
    settings: Settings | None = None
    """For a birth, the evolution that starts from that step's population."""
    answer: str = ""
    """With one, the sentence is a question, and the next click reveals this."""
    run: Run | None = None
    """Its own copy. Without one, the picture is drawn from the document's run."""

    @property
    def needs_run(self) -> bool:
        """Whether it is drawn from the document's run."""
        return isinstance(self.picture, str) and self.run is None

    @property
    def shows_names(self) -> bool:
        """Whether it has names that cannot be taken out."""
        return isinstance(self.picture, Snapshot) and self.picture.shows_names

    def keeping(self, run: Run) -> "Slide":
        """With its own copy of the run, if it needs one, so that it stays true."""
        if not self.needs_run:
            return self
        entries = tuple(replace(each, file=None, is_from_link=False) for each in run.entries)
        return replace(self, run=replace(run, entries=entries))

    def anonymous(self, aliases: Mapping[str, str]) -> "Slide":
        """With aliases in its words and in its own run, for these people and that run's."""
        run, own = self.run, aliases_in(self.run)
        if run:
            entries = (
                replace(hidden, name=hidden.name if entry.name in own else entry.name)
                for entry, hidden in zip(run.entries, run.anonymous().entries, strict=True)
            )
            run = replace(run, entries=tuple(entries))
        # Another run's people may have the names of this one's samples.
        others = {name: aliases[name] for name in aliases.keys() - set(run.names if run else ())}
        sentence, answer = (with_aliases(t, others | own) for t in (self.sentence, self.answer))
        return replace(self, sentence=sentence, answer=answer, run=run)


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...] = ()

    @property
    def needs_run(self) -> bool:
        return any(slide.needs_run for slide in self.slides)

    def check(self, run: Run) -> None:
        """Refuse a slide whose step is not in its run."""
        for number, slide in enumerate(self.slides):
            last = len((slide.run or run).operations)
            if isinstance(slide.picture, str) and not 0 <= slide.step <= last:
                raise BlottoError(f"slide {number} shows step {slide.step}, which the run lacks")

    def anonymous(self, aliases: Mapping[str, str]) -> "Lesson | None":
        """With no student's name. Snapshots that show one are left out: None if all slides are."""
        slides = tuple(slide.anonymous(aliases) for slide in self.slides if not slide.shows_names)
        hidden = Lesson(with_aliases(self.title, aliases), slides)
        return hidden if slides or not self.slides else None

    def adding(self, slides: Iterable[Slide]) -> "Lesson":
        """With these at the end, but for any that are there already."""
        added = (*self.slides, *(slide for slide in slides if slide not in self.slides))
        limits.SLIDES.check(len(added))
        return replace(self, slides=added)

    def replacing(self, position: int, slide: Slide, *new: Slide, by: int = 0) -> "Lesson":
        """With these slides, or none, `by` places on from where that one still is."""
        if self.slides[position : position + 1] != (slide,):
            raise BlottoError("that slide has been changed since; nothing was done")
        slides = list(self.slides)
        del slides[position]
        slides[position + by : position + by] = new
        return replace(self, slides=tuple(slides))
