"""blotto-lab publish: write a course site, which runs in the students' browsers."""

import argparse
import re
from pathlib import Path

from blotto_check.program.assignments import assignment_named
from blotto_cli.console import DONE, progress_line, warn
from blotto_core.errors import counted
from blotto_core.formats.own_files import write_own_files
from blotto_core.formats.text import read_file
from blotto_core.rules import PUBLISHED, Course
from blotto_core.workspace.document import Document
from blotto_core.workspace.lesson import Lesson, aliases_in, with_aliases
from blotto_core.workspace.saved_file import parse_workspace
from blotto_ui.course_site.build import lessons_in, site_files
from blotto_ui.course_site.runtime import runtime_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", type=Path, help="the site's folder")
    parser.add_argument(
        "workspaces",
        nargs="*",
        metavar="WORKSPACE_OR_LESSON",
        help="a saved file; its lessons are published, or its run if it has no lesson",
    )


def _check_words(document: Document, lesson: Lesson) -> None:
    """Only a whole name becomes "entry 1", so warn of a part of one."""
    texts = {"its title": (lesson.title, document.aliases(lesson))}
    for number, slide in enumerate(lesson.slides, 1):
        if not slide.shows_names:
            names = document.aliases(lesson) | aliases_in(slide.run)
            texts[f"slide {number}"] = f"{slide.sentence} {slide.answer}", names
    for place, (text, names) in texts.items():
        rest, where = with_aliases(text, dict.fromkeys(names, " ")), f"{lesson.title}, {place}"
        # A part of a name may be an ordinary word, as Long is, so only the lecturer can tell.
        parts = {part for name in names for part in re.findall(r"[^\W\d_]{3,}", name.title())}
        if found := sorted(parts.intersection(re.findall(r"\w+", rest))):
            warn(
                f"{where} may name a student: {', '.join(found)}. We hide only whole names. If it "
                "does, change it and publish again before you upload the site"
            )


def _load(path: str, course: Course) -> Document:
    """Also says what of it will not be published as it is."""
    document = parse_workspace(read_file(path), path).document
    for lesson in lessons_in(document):
        _check_words(document, lesson)
    slides = [slide for lesson in lessons_in(document) for slide in lesson.slides]
    if named := sum(slide.shows_names for slide in slides):
        warn(f"{path}: left out {counted(named, 'slide')} with students' names in the picture")
    if not slides and not document.own_entries:
        warn(f"{path}: it has no lesson and no strategies of your own, so it adds nothing")
    if document.course not in (course, PUBLISHED):
        warn(f"{path}: it has other rules than the site; give the site's rules with --course")
    return document


def main(options: argparse.Namespace) -> int:
    documents = [_load(path, options.course) for path in options.workspaces]
    with progress_line("starting") as report:
        runtime = runtime_files(report)
        report("drawing the lessons")
        files = site_files(options.course, documents, runtime)
        write_own_files(options.out, files)
    for warning in assignment_named("ga", options.course).warnings(0):
        warn(warning)
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote the site to {options.out} ({megabytes:.1f} MB). Put it on any static web host.")
    print("To try it, go to that folder and run: python -m http.server --bind 127.0.0.1")
    return DONE
