"""The files of a site: its page, with all that can be drawn in advance, and our Python source."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from blotto_check.program.assignments import assignment_named
from blotto_check.program.ga.public_tests import public_test_files
from blotto_check.program.kit import FOLDER, kit_zip
from blotto_check.report.as_html import STYLE
from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.errors import error_location
from blotto_core.formats.course_file import format_course
from blotto_core.formats.exports import zipped
from blotto_core.rules import Course
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson
from blotto_core.workspace.saved_file import encode_workspace
from blotto_ui.course_site.markup import options, picture_html
from blotto_ui.course_site.requests import Site
from blotto_ui.course_site.runtime import PYODIDE_FOLDER
from blotto_ui.course_site.visit import Reply
from blotto_ui.figures.first_battle import OPENING, RULES, SETTING
from blotto_ui.figures.slides import lesson_scenes
from blotto_ui.figures.style import CSS_COLOURS
from blotto_ui.paths import PACKAGE, SAMPLES, STATIC
from blotto_ui.samples import lessons, opening_sample, samples

_OWN = Path(__file__).with_name("static")
_TESTS = "blotto-tests"
_SOURCES = (
    "blotto_core/**/*.py blotto_check/**/*.py blotto_check/report/*.css blotto_ui/*.py "
    "blotto_ui/course_site/**/*.py blotto_ui/figures/**/*.py blotto_ui/state/*.py "
    "blotto_ui/tasks/*.py blotto_ui/static/drawing.css"
)
_SAMPLES = "sample_strategies/*/*.in sample_strategies/*/*.json sample_strategies/*.toml"


def _source_zip() -> bytes:
    """All that the browser's Python may import or read."""
    return zipped(
        {
            path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
            for root, patterns in ((PACKAGE.parent, _SOURCES), (SAMPLES.parent, _SAMPLES))
            for pattern in patterns.split()
            for path in sorted(root.glob(pattern))
        }
    )


def lessons_in(document: Document) -> list[Lesson]:
    """The one on show, and the author's own."""
    found = dict.fromkeys([document.lesson, *document.own_lessons])
    return [lesson for lesson in found if lesson and lesson.slides]


def _drawn_lessons(documents: Sequence[Document]) -> Iterator[dict[str, object]]:
    drawn: set[tuple[Lesson, Run | None]] = set()
    for document in documents:
        for lesson in lessons_in(document):
            if (key := (lesson, document.run if lesson.needs_run else None)) in drawn:
                continue
            drawn.add(key)
            with error_location(f"the lesson {lesson.title}"):
                scenes = list(lesson_scenes(lesson, document.run))
            slides = [[each.sentence, picture_html(each.picture, 440)] for each in scenes]
            yield {"title": lesson.title, "slides": slides}


def _as_data(value: object) -> str:
    """JSON that no text in it can break out of a script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _downloads(course: Course) -> dict[str, bytes]:
    ga, equilibrium = assignment_named("ga", course), assignment_named("equilibrium")
    tests = public_test_files(course)
    return {
        f"{FOLDER}.zip": kit_zip(ga, ga.inputs(0)),
        f"{_TESTS}.zip": zipped({f"{_TESTS}/{name}": text for name, text in tests.items()}),
        f"equilibrium/{FOLDER}.zip": kit_zip(equilibrium, equilibrium.inputs(0)),
    }


def site_files(
    course: Course, documents: Sequence[Document], runtime: dict[str, bytes]
) -> dict[str, bytes]:
    """Every file by its path. The documents' lessons and runs are published without names."""
    documents = [document.anonymous() for document in documents]
    runs = [each.run.as_sample() for each in documents if each.own_entries and not lessons_in(each)]
    examples = {f"The lecturer's run {n}": run for n, run in enumerate(runs, 1)}
    examples |= {each.title: each.run for each in samples().values()}
    saved = {
        title: encode_workspace(Workspace(Document(run))).decode()
        for title, run in examples.items()
        if course.battle.battlefields in (None, run.game.battlefields)
    }
    site, opening = Site(format_course(course), saved), Reply()
    for view in "battle", "run", "check", "practice":
        reply = site.respond(view, {}, [])
        opening.fields |= reply.fields
        opening.panels |= reply.panels

    styles = (STATIC / "style.css", STATIC / "drawing.css", _OWN / "site.css")
    own = {name: (_OWN / name).read_bytes() for name in ("site.js", "worker.js")}
    own["site.css"] = "".join(
        [CSS_COLOURS, STYLE, *(p.read_text("utf-8") for p in styles)]
    ).encode()
    own["blotto.zip"] = _source_zip()
    # In the addresses, so that no browser mixes the files of two versions.
    version = hashlib.sha256(b"".join([*own.values(), repr(course).encode()])).hexdigest()[:12]
    archives = [*(name for name in runtime if name.endswith(".whl")), "blotto.zip"]
    counted = [
        *archives,
        *(f"{PYODIDE_FOLDER}/{n}" for n in ("pyodide.asm.wasm", "python_stdlib.zip")),
    ]
    settings = {
        "version": version,
        "pyodide": PYODIDE_FOLDER,
        "archives": archives,
        "bytes": sum(len((runtime | own)[name]) for name in counted),
        "mostBytes": limits.FILE_BYTES.most,
        "course": format_course(course),
        "examples": saved,
        "fields": opening.fields,
    }
    units = (
        f'<label>{name} <input type="number" name="units-{n}" value="{count}" min="0" data-live>'
        "</label>"
        for n, (name, count) in enumerate(zip(opening_sample().game.names, OPENING, strict=True))
    )
    page = Template((_OWN / "index.html").read_text(encoding="utf-8")).substitute(
        opening.panels,
        version=version,
        rules=escape(f"{SETTING} More points wins." if course.battle.sentences else RULES),
        course=escape(
            " ".join(["This course's rules:", *course.sentences]) * any(course.sentences)
        ),
        units="".join(units),
        examples=options({title: title for title in saved}),
        settings=_as_data(settings),
        lessons=_as_data(list(_drawn_lessons([*documents, *lessons()]))),
    )
    # GitHub Pages would otherwise run the folder through Jekyll. The page comes last, so that
    # all that it needs is there before it.
    return runtime | own | _downloads(course) | {".nojekyll": b"", "index.html": page.encode()}
