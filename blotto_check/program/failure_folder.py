"""The folder in which a check leaves the failing inputs. Only our own files are replaced."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from blotto_check.report.model import Example, ProgramReport
from blotto_core.formats.own_files import (
    MANIFEST,
    files_in_the_way,
    untouched_files,
    write_own_files,
    written_stamps,
)

_NAME = "blotto-failure"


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


def _is_ours(folder: Path) -> bool:
    return not folder.is_symlink() and (folder / MANIFEST).is_file()


def _clear(folder: Path) -> None:
    write_own_files(folder, {})
    if [path.name for path in folder.iterdir()] == [MANIFEST]:
        (folder / MANIFEST).unlink()
        folder.rmdir()


def _has_room(folder: Path, files: Mapping[str, str]) -> bool:
    if not _is_ours(folder):
        return not folder.exists() and not folder.is_symlink()
    return not files_in_the_way(folder, files)


def _candidates(parent: Path) -> Iterator[Path]:
    yield parent / _NAME
    yield from (parent / f"{_NAME}-{number}" for number in count(2))


def leave_failures(parent: Path, files: Mapping[str, str]) -> Path | None:
    """Replace what an earlier check left. With no files, only clear that away."""
    target = next(each for each in _candidates(parent) if _has_room(each, files))
    # A folder in which someone has edited one of our files is theirs now, and is left whole.
    for folder in filter(_is_ours, parent.glob(f"{_NAME}*")):
        if (files and folder == target) or len(untouched_files(folder)) == len(
            written_stamps(folder)
        ):
            _clear(folder)
    if not files:
        return None
    write_own_files(target, files)
    return target
