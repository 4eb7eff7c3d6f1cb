"""Finding each student's work in what a course site delivers, or in a plain folder."""

import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from blotto_check.grading.submissions import (
    ARCHIVE_ENDING,
    Submission,
    entries,
    is_archive,
    is_code,
    is_makefile,
    unpack,
)
from blotto_core.course_ga.history import distinct_names
from blotto_core.errors import BlottoError, quoted
from blotto_core.formats.text import read_file
from blotto_core.limits import Limit

_CLASS = Limit(4 * 2**30, "bytes (4 GB) in a class's zip"), Limit(500_000, "files in a class's zip")
_CANVAS_END = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = (
    re.compile(rf"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^_]+)){_CANVAS_END}"),
    re.compile(rf"(?P<name>.*?)(?P<late>_(?i:late))?_(?P<id>\d+){_CANVAS_END}"),
)
_SENT_AGAIN = re.compile(r"(.+)-\d{1,3}((?:\.\w+)*)")
_MOODLE = re.compile(
    r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?:(?P<files>file)(?:_(?P<file>.*))?|.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+_.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]*: *(.*) \((.+)\)")
_METADATA = "submission_metadata.yml"
_EXPORT = re.compile(r"(.*[-_ ])?submissions|assignment_\d+_export", re.IGNORECASE)
_PROJECT_FOLDERS = {"src", "include", "tests"}


@dataclass(frozen=True)
class _Upload:
    """A file or folder whose name says whose it is."""

    path: Path
    student: str
    id: str
    file: str | None
    """Its original name. Empty for a folder of files, and None for a text, link or receipt."""
    attempt: str = ""
    late: bool = False
    attachment: int = 0
    """Canvas numbers files in the order that they were sent."""


def _moodle(paths: Sequence[Path]) -> Iterator[_Upload]:
    for path in paths:
        if found := _MOODLE.fullmatch(path.name):
            file = found["files"] and (found["file"] or "")
            yield _Upload(path, found["name"], found["id"], file)


def _blackboard(paths: Sequence[Path]) -> Iterator[_Upload]:
    named = {path: found for path in paths if (found := _BLACKBOARD.fullmatch(path.name))}
    # Both the title and a user name may hold underscores. A receipt tells them apart.
    common = os.path.commonprefix([each["prefix"] for each in named.values()])  # noqa: RUF071
    title, names = common[: common.rfind("_") + 1], {}
    for path, found in named.items():
        receipt = not found["file"] and _RECEIPT.match(read_file(path).decode(errors="replace"))
        if receipt and found["prefix"].endswith(f"_{receipt[2]}"):
            title, names[receipt[2]] = found["prefix"].removesuffix(receipt[2]), receipt[1]
    for path, found in named.items():
        user = found["prefix"].removeprefix(title)
        yield _Upload(path, names.get(user, user), user, found["file"], found["attempt"])


def _canvas(paths: Sequence[Path]) -> list[_Upload]:
    uploads = [
        _Upload(
            path,
            found["name"],
            found["id"],
            found["file"],
            late=bool(found["late"]),
            attachment=int(found["attachment"] or 0),
        )
        for path in filter(Path.is_file, paths)
        if (found := _CANVAS[0].fullmatch(path.name) or _CANVAS[1].fullmatch(path.name))
    ]
    # Canvas never repeats a number. Names such as hw_3_2026_ada.zip only look like its own.
    sent = [(each.student, each.id, each.attachment) for each in uploads if each.attachment]
    is_canvas = len(set(sent)) == len(sent)
    return uploads if is_canvas else []


def _original_name(upload: _Upload, uploads: Sequence[_Upload]) -> str:
    """Canvas adds -1 to a file sent again. But a name that the student's code uses is their own."""
    name = upload.file or ""
    if not upload.attachment or not (again := _SENT_AGAIN.fullmatch(name)):
        return name
    used = os.fsencode(name.removesuffix(again[2]) + ".")
    others = (each for each in uploads if each != upload and each.file)
    return name if any(used in read_file(each.path) for each in others) else again[1] + again[2]


def _gathered(uploads: Sequence[_Upload], folder: Path) -> Submission:
    """One student's latest attempt, in a new folder and under the original names."""
    attempt = max(each.attempt for each in uploads)
    latest = sorted((u for u in uploads if u.attempt == attempt), key=lambda u: u.attachment)
    folder.mkdir(parents=True)
    doubt = ""
    for upload in (each for each in latest if each.file is not None):
        copy = folder / _original_name(upload, latest)
        if upload.path.is_dir():
            shutil.copytree(upload.path, copy, symlinks=True, dirs_exist_ok=True)
            continue
        if copy.exists():
            doubt = f"We took {quoted(upload.file or '')} for a newer {quoted(copy.name)}."
        shutil.copyfile(upload.path, copy)
    first = latest[0]
    return Submission(
        first.student or first.id, folder, first.id, any(u.late for u in latest), doubt
    )


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Metadata(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter]


def _gradescope(folder: Path, nothing: Path) -> tuple[list[Submission], set[Path]]:
    """Every member of a group gets the group's work. Also gives the paths that this explains."""
    import yaml  # type: ignore[import-untyped]

    try:
        # This loader makes only text, so Ruby's tags do no harm and an id keeps its zeros.
        with (folder / _METADATA).open("rb") as file:
            listed = msgspec.convert(yaml.load(file, yaml.BaseLoader), dict[str, _Metadata])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError):
        raise BlottoError(f"{_METADATA} is damaged. Export the submissions again") from None
    latest = {}
    # A later submission has a higher number.
    for name in sorted(listed, key=lambda name: (len(name), name)):
        path = folder / name if folder / name in entries(folder) else nothing
        for each in listed[name].submitters:
            known_as = each.sid or each.email or each.name or name
            latest[known_as, each.email] = Submission(each.name or known_as, path, known_as)
    taken = {folder / name for name, each in listed.items() if each.submitters}
    return list(latest.values()), {folder / _METADATA, *taken}


def _site_uploads(paths: Sequence[Path]) -> list[_Upload]:
    return list(_moodle(paths)) or list(_blackboard(paths)) or _canvas(paths)


def _is_submission(path: Path) -> bool:
    return path.is_dir() or is_archive(path)


def _is_project(paths: Sequence[Path]) -> bool:
    return any(is_makefile(path) or path.name in _PROJECT_FOLDERS for path in paths)


def _holds_a_class(folder: Path, is_zipped: bool) -> bool:
    """Whether a lone folder holds many students' work, and not one's."""
    paths = entries(folder)
    if _EXPORT.fullmatch(folder.name) or folder / _METADATA in paths or _site_uploads(paths):
        return True
    # Zipping a folder puts the folder itself in the zip. A loose file may be among the students.
    is_mostly_folders = sum(map(is_code, paths)) < sum(map(_is_submission, paths))
    return (
        is_zipped and is_mostly_folders and not _is_project(paths) and not _site_uploads([folder])
    )


def _as_text(name: str) -> str:
    """A file name that is not valid text still has to go into a CSV file."""
    return os.fsencode(name).decode(errors="replace")


def _with_distinct_names(found: Sequence[Submission]) -> list[Submission]:
    ordered = sorted(found, key=lambda each: (each.student.casefold(), each.student, each.id))
    counts = Counter(each.student for each in ordered)
    names = [
        f"{each.student} ({each.id})" if counts[each.student] > 1 and each.id else each.student
        for each in ordered
    ]
    return [
        replace(
            each,
            student=name,
            id=_as_text(each.id) or name,
            renamed=not each.id and name != each.student,
        )
        for each, name in zip(ordered, distinct_names(list(map(_as_text, names))), strict=True)
    ]


def find_submissions(source: Path, scratch: Path, out: Path) -> tuple[list[Submission], list[str]]:
    """One submission for each student, and the names of the files that belong to nobody."""
    if not source.exists():
        raise BlottoError(f"{source}: there is no such folder or zip")
    folder = source
    if not source.is_dir():
        unpack(source, folder := scratch / "class", _CLASS)
    while True:
        paths = [path for path in entries(folder) if path.resolve() != out.resolve()]
        if (
            len(paths) != 1
            or not paths[0].is_dir()
            or not _holds_a_class(paths[0], source.is_file())
        ):
            break
        folder = paths[0]
    (gathered := scratch / "gathered").mkdir()
    found, taken = _gradescope(folder, gathered) if folder / _METADATA in paths else ([], set())
    students = defaultdict(list)
    for upload in () if found else _site_uploads(paths):
        students[upload.student, upload.id].append(upload)
        taken.add(upload.path)
    found += [_gathered(each, gathered / str(n)) for n, each in enumerate(students.values())]
    rest = [path for path in paths if path not in taken]
    if not found and (_is_project(rest) or not any(map(_is_submission, rest))):
        raise BlottoError(
            f"{source}: expected the class's download, or a folder or a zip for each student "
            "inside it"
        )
    found += [
        Submission(path.name if path.is_dir() else ARCHIVE_ENDING.sub("", path.name), path)
        for path in filter(_is_submission, rest)
    ]
    return _with_distinct_names(found), [path.name for path in rest if not _is_submission(path)]
