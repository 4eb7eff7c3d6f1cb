"""blotto-lab publish: write a course site, which runs in the students' browsers."""

import argparse
from pathlib import Path

from blotto_check.program.assignments import assignment_named
from blotto_cli.console import DONE, progress_line, warn
from blotto_core.errors import counted
from blotto_core.formats.text import read_file
from blotto_core.rules import PUBLISHED, Course
from blotto_core.workspace.document import Document
from blotto_core.workspace.saved_file import parse_workspace
from blotto_ui.course_site.build import lessons_in, site_files
from blotto_ui.course_site.folder import write_site
from blotto_ui.course_site.runtime import runtime_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", type=Path, help="the site's folder")
    parser.add_argument(
        "workspaces",
        nargs="*",
        metavar="WORKSPACE_OR_LESSON",
        help="a saved file; its lessons are published, or its run if it has no lesson",
    )


def _load(path: str, course: Course) -> Document:
    """Also says what of it will not be published as it is."""
    document = parse_workspace(read_file(path), path).document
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
        write_site(options.out, files)
    for warning in assignment_named("ga", options.course).warnings(0):
        warn(warning)
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote the site to {options.out} ({megabytes:.1f} MB). Put it on any static web host.")
    print("To try it, go to that folder and run: python -m http.server --bind 127.0.0.1")
    return DONE
