"""Folders of inputs for a student, such as the failing ones. Only our own files are replaced."""

import contextlib
import hashlib
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from blotto_check.report.model import Example, ProgramReport
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import write_atomically

_NAME = "blotto-failure"
_MANIFEST = ".written-by-blotto-lab"


def _example_files(example: Example, executable: str) -> dict[str, str]:
    given = example.test_run.input
    files = given.all_files | {
        "command.txt": given.command(executable) + "\n",
        "yours.txt": example.test_run.outcome.output,
    }
    return files if example.expected is None else files | {"expected.txt": example.expected}


def failure_files(report: ProgramReport) -> dict[str, str]:
    """The first example at the top, and each further one in a folder named for it."""
    return {
        f"{name}/{file}" if number else file: text
        for number, (name, example) in enumerate(report.examples.items())
        for file, text in _example_files(example, report.executable).items()
    }


def _stamp(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()} {name}"


def _untouched(folder: Path) -> set[Path]:
    """The files that we wrote and that nobody has changed since."""
    stamps = set((folder / _MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines())
    names = {stamp.partition(" ")[2] for stamp in stamps}
    return {
        path
        for path in folder.rglob("*")
        if (name := path.relative_to(folder).as_posix()) in names
        and path.is_file()
        and not path.is_symlink()
        and _stamp(name, path.read_bytes()) in stamps
    }


def _is_ours(folder: Path) -> bool:
    return not folder.is_symlink() and (folder / _MANIFEST).is_file()


def _remove_untouched(folder: Path) -> None:
    for path in _untouched(folder):
        path.unlink()
        with contextlib.suppress(OSError):
            path.parent.rmdir()


def _clear(folder: Path) -> None:
    _remove_untouched(folder)
    if [path.name for path in folder.iterdir()] == [_MANIFEST]:
        (folder / _MANIFEST).unlink()
        folder.rmdir()


def _in_the_way(folder: Path, files: Mapping[str, str]) -> Path | None:
    """Something of someone else's that writing these files would replace."""
    untouched = _untouched(folder) if _is_ours(folder) else set()
    for path in (folder / name for name in files):
        if path.parent != folder and (path.parent.is_symlink() or path.parent.is_file()):
            return path.parent
        if path.is_symlink() or (path.exists() and path not in untouched):
            return path
    return None


def _has_room(folder: Path, files: Mapping[str, str]) -> bool:
    if not _is_ours(folder):
        return not folder.exists() and not folder.is_symlink()
    return not _in_the_way(folder, files)


def write_own_files(folder: Path, files: Mapping[str, str]) -> None:
    """Write files in place of those that we wrote there before. Nobody else's are touched."""
    folder = folder.resolve()
    if taken := _in_the_way(folder, files):
        raise BlottoError(
            f"{taken} already exists, and is not as we wrote it. Move it, or choose another folder"
        )
    if _is_ours(folder):
        _remove_untouched(folder)
    folder.mkdir(parents=True, exist_ok=True)
    stamps = "".join(_stamp(name, text.encode()) + "\n" for name, text in files.items())
    write_atomically(folder / _MANIFEST, stamps.encode())
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())


def _candidates(parent: Path) -> Iterator[Path]:
    yield parent / _NAME
    yield from (parent / f"{_NAME}-{number}" for number in count(2))


def leave_failures(parent: Path, files: Mapping[str, str]) -> Path | None:
    """Replace what an earlier check left. With no files, only clear that away."""
    target = next(each for each in _candidates(parent) if _has_room(each, files))
    # A folder in which someone has edited one of our files is theirs now, and is left whole.
    for folder in filter(_is_ours, parent.glob(f"{_NAME}*")):
        written = (folder / _MANIFEST).read_bytes().count(b"\n")
        if (files and folder == target) or len(_untouched(folder)) == written:
            _clear(folder)
    if not files:
        return None
    write_own_files(target, files)
    return target
