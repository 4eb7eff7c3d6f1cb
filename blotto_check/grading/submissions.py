"""Finding each student's files, and making the copy that is built."""

import hashlib
import os
import shutil
import stat
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from blotto_core.course_ga.history import distinct_names
from blotto_core.errors import BlottoError
from blotto_core.formats.archive import ZIP_DAMAGE, member_name
from blotto_core.limits import Limit

_STUDENT = (
    Limit(200 * 2**20, "bytes (200 MB) in a submission"),
    Limit(5_000, "files in a submission"),
)
_CLASS = Limit(4 * 2**30, "bytes (4 GB) in a class's zip"), Limit(500_000, "files in a class's zip")
_MAKEFILES = {"makefile", "gnumakefile"}
_SOURCES = {".c", ".cc", ".cpp"}


@dataclass(frozen=True)
class Submission:
    student: str
    path: Path


def _is_junk(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _entries(folder: Path) -> list[Path]:
    kept = (path for path in folder.iterdir() if not _is_junk(path.name))
    return sorted(kept, key=lambda path: (path.name.casefold(), path.name))


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def _is_makefile(path: Path) -> bool:
    return path.name.lower() in _MAKEFILES


def _is_code(path: Path) -> bool:
    return _is_makefile(path) or path.suffix.lower() in {*_SOURCES, ".py", ".java"}


def _is_submission(path: Path) -> bool:
    return path.is_dir() or _is_zip(path)


def _holds_a_class(folder: Path) -> bool:
    """Whether it holds many students' work, and not one's. A loose file may be among it."""
    entries = _entries(folder)
    has_makefile = any(map(_is_makefile, entries))
    return not has_makefile and sum(map(_is_code, entries)) < sum(map(_is_submission, entries))


def _unzip(source: Path, target: Path, caps: tuple[Limit, Limit]) -> None:
    """A link in a zip becomes a plain file, so nothing can be written outside the target."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            caps[0].check(sum(member.file_size for member in members))
            caps[1].check(len(members))
            target.mkdir(exist_ok=True)
            for member in members:
                # Some Windows tools write backslashes. `extract` drops any .. and leading /.
                member.filename = member_name(member).replace("\\", "/")
                if "__MACOSX" not in PurePosixPath(member.filename).parts:
                    written = Path(archive.extract(member, target))
                    if (member.external_attr >> 16) & stat.S_IXUSR:
                        written.chmod(0o755)
    except BlottoError:
        raise
    except ZIP_DAMAGE:
        raise BlottoError(f"{source.name} is damaged, has a password or is not a zip") from None


def find_submissions(source: Path, scratch: Path, out: Path) -> tuple[list[Submission], list[str]]:
    """Each student's folder or zip, and the names of the other files there."""
    if not source.exists():
        raise BlottoError(f"{source}: there is no such folder or zip")
    folder = source
    if not source.is_dir():
        _unzip(source, folder := scratch / "class", _CLASS)
        # Zipping a folder puts the folder itself in the zip.
        only, *others = _entries(folder) or [folder]
        if not others and only.is_dir() and _holds_a_class(only):
            folder = only
    entries = [path for path in _entries(folder) if path.resolve() != out.resolve()]
    paths = list(filter(_is_submission, entries))
    if not paths or any(map(_is_makefile, entries)):
        raise BlottoError(f"{source}: expected a folder or a zip for each student inside it")
    names = [path.stem if _is_zip(path) else path.name for path in paths]
    # A name that is not valid text still has to go into a CSV file.
    names = distinct_names([os.fsencode(name).decode(errors="replace") for name in names])
    return list(map(Submission, names, paths)), [path.name for path in entries if path not in paths]


def _contents(root: Path) -> Iterator[Path]:
    """Folders, plain files, and links to files within the submission."""
    if not root.is_dir():
        yield root
        return
    size = files = 0
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(name for name in inner if not _is_junk(name))
        _STUDENT[1].check(files := files + 1)
        yield Path(folder)
        for path in (Path(folder, name) for name in sorted(names)):
            if path.is_file() and path.resolve().is_relative_to(root.resolve()):
                _STUDENT[0].check(size := size + path.stat().st_size)
                _STUDENT[1].check(files := files + 1)
                yield path


def fingerprint(submission: Submission) -> str:
    """A hash of its files' names and contents."""
    digest = hashlib.sha256()
    for path in _contents(submission.path):
        digest.update(os.fsencode(path.relative_to(submission.path)) + b"\0")
        if path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _remove_stale_builds(project: Path, executable: str) -> None:
    """What the student compiled may be for another system, or older than their source."""
    if sources := {path.stem for path in project.rglob("*") if path.suffix in _SOURCES}:
        built = [project / executable, project / f"{executable}.exe"]
        objects = (each for each in project.rglob("*.o") if each.stem in sources)
        for path in filter(Path.is_file, [*built, *objects]):
            if not path.read_bytes().startswith(b"#!"):
                path.unlink()


def copy_project(submission: Submission, target: Path, executable: str) -> Path:
    """Copy a submission, and return the folder to build in."""
    if submission.path.is_dir():
        for path in _contents(submission.path):
            copy = target / path.relative_to(submission.path)
            if path.is_dir():
                copy.mkdir()
                continue
            shutil.copyfile(path, copy)
            copy.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)
        # A course site gives each student a folder, with their zip inside it.
        inside = _entries(target)
        if not any(map(_is_code, inside)) and len(zips := list(filter(_is_zip, inside))) == 1:
            _unzip(zips[0], target, _STUDENT)
    else:
        _unzip(submission.path, target, _STUDENT)
    project = target
    while not any(_is_code(path) or path.name == executable for path in _entries(project)):
        folders = [path for path in _entries(project) if path.is_dir()]
        if len(folders) != 1:
            break
        project = folders[0]
    _remove_stale_builds(project, executable)
    return project
