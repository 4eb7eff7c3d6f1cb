"""One student's files, and the copy of them that is built."""

import contextlib
import hashlib
import os
import re
import shutil
import stat
import tarfile
import time
import unicodedata
import zipfile
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from blotto_core.errors import BlottoError, listed
from blotto_core.formats.archive import ZIP_DAMAGE, member_name
from blotto_core.limits import Limit

_STUDENT = (
    Limit(200 * 2**20, "bytes (200 MB) in a submission"),
    Limit(5_000, "files in a submission"),
)
# We cannot open the last two, but whoever sent one is still a student.
ARCHIVE_ENDING = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz)|rar|7z)$", re.IGNORECASE)
_MAKEFILES = {"makefile", "gnumakefile"}
_SOURCES = {".c", ".cc", ".cpp"}
_HEADERS = {".h", ".hpp"}
# How a compiled file starts on Linux, macOS and Windows.
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ")
_NESTED_ARCHIVES = 3


@dataclass(frozen=True)
class Submission:
    student: str
    path: Path
    """A folder or an archive."""
    id: str = ""
    """What the course site calls the student."""
    late: bool = False
    doubt: str = ""
    """A choice that we made among their files, which may be why a build fails."""
    renamed: bool = False
    """Whether the name of its folder or archive could not be used as the student's."""


def _is_junk(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in order, without hidden files and those that a system adds."""
    kept = (path for path in folder.iterdir() if not _is_junk(path.name))
    return sorted(kept, key=lambda path: (path.name.casefold(), path.name))


def is_archive(path: Path) -> bool:
    return bool(ARCHIVE_ENDING.search(path.name)) and not path.is_dir()


def is_makefile(path: Path) -> bool:
    return path.name.lower() in _MAKEFILES


def is_code(path: Path) -> bool:
    return is_makefile(path) or path.suffix.lower() in {*_SOURCES, ".py", ".java"}


def _unzip(source: Path, target: Path, caps: tuple[Limit, Limit]) -> None:
    with zipfile.ZipFile(source) as archive:
        members = archive.infolist()
        caps[0].check(sum(member.file_size for member in members))
        caps[1].check(len(members))
        target.mkdir(exist_ok=True)
        for member in members:
            # Some Windows tools write backslashes. `extract` drops any .. and leading /.
            member.filename = member_name(member).replace("\\", "/")
            written = Path(archive.extract(member, target))
            if (member.external_attr >> 16) & stat.S_IXUSR:
                written.chmod(0o755)


def _untar(source: Path, target: Path, caps: tuple[Limit, Limit]) -> None:
    with tarfile.open(source) as archive:
        target.mkdir(exist_ok=True)
        size = 0
        for count, member in enumerate(archive, 1):
            caps[1].check(count)
            parts = PurePosixPath(unicodedata.normalize("NFC", member.name).lstrip("/")).parts
            path = target.joinpath(*(part for part in parts if part != ".."))
            if member.isdir():
                path.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(KeyError):  # A link to something outside the archive.
                if stream := archive.extractfile(member):
                    caps[0].check(size := size + stream.seek(0, os.SEEK_END))
                    stream.seek(0)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with path.open("wb") as file:
                        shutil.copyfileobj(stream, file)
                    path.chmod(0o755 if member.mode & stat.S_IXUSR else 0o644)


def unpack(source: Path, target: Path, caps: tuple[Limit, Limit] = _STUDENT) -> None:
    """Unpack a zip or a tar. A link becomes a plain file, so nothing lands outside the target."""
    try:
        (_untar if tarfile.is_tarfile(source) else _unzip)(source, target, caps)
    except BlottoError:
        raise
    except (*ZIP_DAMAGE, tarfile.TarError):
        raise BlottoError(
            f"{source.name} is damaged, has a password, or is not a zip or a .tar.gz"
        ) from None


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


def fingerprint(root: Path) -> str:
    """A hash of a folder's or an archive's file names and contents."""
    digest = hashlib.sha256()
    for path in _contents(root):
        digest.update(os.fsencode(path.relative_to(root)) + b"\0")
        if path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files(folder: Path) -> list[Path]:
    return [path for path in _contents(folder) if path.is_file() and not _is_junk(path.name)]


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _copy(source: Path, target: Path) -> None:
    for path in _contents(source):
        copy = target / path.relative_to(source)
        if path.is_dir():
            copy.mkdir(exist_ok=True)
        else:
            shutil.copyfile(path, copy)
            copy.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)


def has_c_source(folder: Path) -> bool:
    return any(path.suffix in _SOURCES for path in _files(folder))


def _unpack_inner(folder: Path, uses_make: bool) -> None:
    """Open the archives that a student sent, unless what is outside them can be built."""
    for _ in range(_NESTED_ARCHIVES):
        code = [path for path in _files(folder) if is_code(path)]
        if any(map(is_makefile, code)) and len(code) > 1:
            return
        if not uses_make and has_c_source(folder):
            return
        archives = list(filter(is_archive, _files(folder)))
        for path in archives:
            unpack(path, path.with_suffix("") if len(archives) > 1 else path.parent)
            path.unlink()


def _code_in(folder: Path) -> set[tuple[str, bytes]]:
    code = (path for path in _files(folder) if is_code(path) or path.suffix in _HEADERS)
    return {(path.name, path.read_bytes()) for path in code}


def _project_in(root: Path, executable: str, uses_make: bool) -> Path:
    """The folder to build in: the first that holds code, or else the one with the makefile."""
    project = root
    while not (found := any(is_code(p) or p.name == executable for p in entries(project))):
        folders = [path for path in entries(project) if path.is_dir()]
        if len(folders) != 1:
            break
        project = folders[0]
    if any(map(is_makefile, entries(project))) or (found and not uses_make):
        return project
    ranks = {
        path.parent: (
            executable.encode() not in path.read_bytes(),
            len(path.parts),
            path.parent.name.lower().startswith("test"),
        )
        for path in filter(is_makefile, _files(project))
    }
    best = [folder for folder, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) > 1:
        names = listed([str(folder.relative_to(root)) for folder in best], most=4)
        raise BlottoError(f"{names} each hold a makefile, and we cannot tell which to use")
    return best[0] if best and not (found and ranks[best[0]][0]) else project


def _remove_stale_builds(project: Path, executable: str) -> None:
    """What the student compiled may be for another system, or older than their source."""
    files = _files(project)
    sources = {path.stem for path in files if path.suffix in _SOURCES}
    for path in files if sources else ():
        start = _start_of(path)
        is_program = path.suffix in ("", ".exe", ".out") and start.startswith(_COMPILED)
        is_object = path.suffix == ".o" and path.stem in sources
        if is_program or is_object or (path == project / executable and start[:2] != b"#!"):
            path.unlink()


def _level(root: Path, program: Path) -> None:
    """Give files the dates and rights that they would have however they were packed."""
    date = time.time() - 60
    for path in _files(root):
        # A launcher script is older than the rest, so that make does not call it up to date.
        os.utime(path, (date, date - 60 if path == program else date))
        if path == program or _start_of(path)[:2] == b"#!":
            path.chmod(0o755)


def _mend_scripts(root: Path) -> None:
    """A script that was saved on Windows does not start, because of its line endings."""
    for path in _files(root):
        if path.suffix == ".sh" or _start_of(path).startswith((b"#!", BOM_UTF8 + b"#")):
            text = path.read_bytes().removeprefix(BOM_UTF8)
            is_windows = text.partition(b"\n")[0].endswith(b"\r")
            path.write_bytes(text.replace(b"\r\n", b"\n") if is_windows else text)


def _provide(provided: Path, root: Path, project: Path) -> None:
    """Add the course's files, and replace the student's copies wherever they keep them."""
    ours, theirs = _files(provided), _files(root)
    counts = Counter(path.name for path in ours)
    for path in (each for each in ours if counts[each.name] == 1 and not is_makefile(each)):
        # Beside their main.c, a tests/main.c is another file. But any header may be included.
        if path.suffix in _HEADERS or project / path.relative_to(provided) not in theirs:
            for copy in (each for each in theirs if each.name == path.name):
                shutil.copyfile(path, copy)
    _copy(provided, project)


def _program_without_source(project: Path, executable: str) -> Path | None:
    files = _files(project)
    has_source = any(is_code(path) and not is_makefile(path) for path in files)
    suspects = (path for path in files if not has_source or path == project / executable)
    return next((path for path in suspects if _start_of(path).startswith(_COMPILED)), None)


@dataclass(frozen=True)
class Project:
    """The copy of a submission that is built."""

    folder: Path
    unused: Sequence[str]
    """The archives that stay closed, and the code sent beside an archive that is not built."""
    sourceless: str
    """The name of a compiled program that came without its source."""


def copy_project(
    submission: Submission,
    target: Path,
    executable: str,
    provided: Path | None = None,
    uses_make: bool = True,
) -> Project:
    """Copy a submission with the `provided` files over it, and find the folder to build in."""
    (_copy if submission.path.is_dir() else unpack)(submission.path, target)
    loose = _code_in(target) if any(map(is_archive, _files(target))) else set()
    _unpack_inner(target, uses_make)
    if not _files(target):
        raise BlottoError("it holds no files. It may be only a text or a link")
    project = _project_in(target, executable, uses_make)
    unused = [path.name for path in filter(is_archive, _files(target))]
    unused += sorted({name for name, _ in loose - _code_in(project)} if loose else ())
    _mend_scripts(target)
    _remove_stale_builds(project, executable)
    sourceless = _program_without_source(project, executable)
    if provided:
        _provide(provided, target, project)
    _level(target, project / executable)
    return Project(project, unused, sourceless.name if sourceless else "")
