"""Writing into a folder that may hold other files. Only those that we wrote are replaced."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from blotto_core.errors import BlottoError, listed
from blotto_core.formats.exports import write_atomically

MANIFEST = ".written-by-blotto-lab"
"""A line for each file that we wrote: its SHA-256, and its path."""


def _stamp(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()} {name}"


def _is_inside(folder: Path, name: str) -> bool:
    """Whether the path leads there directly, and not through a link or a `..`."""
    path = folder.resolve() / name
    return path.resolve() == path and path.is_relative_to(folder.resolve())


def written_stamps(folder: Path) -> set[str]:
    """The lines of the folder's manifest, if it has one."""
    manifest = folder / MANIFEST
    return set(manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else ())


def untouched_files(folder: Path) -> set[str]:
    """The files that we wrote, and that nobody has changed since."""
    stamps = written_stamps(folder)

    def is_as_written(name: str) -> bool:
        data = (folder / name).read_bytes()
        # Git may change the ends of lines, which is nobody's work.
        return any(_stamp(name, each) in stamps for each in (data, data.replace(b"\r\n", b"\n")))

    names = {stamp.partition(" ")[2] for stamp in stamps}
    present = (name for name in names if _is_inside(folder, name) and (folder / name).is_file())
    return set(filter(is_as_written, present))


def files_in_the_way(folder: Path, names: Iterable[str]) -> list[str]:
    """The names that cannot be written without replacing something of someone else's."""

    def is_free(name: str) -> bool:
        path = folder / name
        return _is_inside(folder, name) and not (
            path.exists() or any(map(Path.is_file, path.parents))
        )

    ours = untouched_files(folder)
    return [name for name in names if not (name in ours or is_free(name))]


def _write_manifest(folder: Path, stamps: set[str]) -> None:
    write_atomically(folder / MANIFEST, "".join(f"{each}\n" for each in sorted(stamps)).encode())


def write_own_files(folder: Path, files: Mapping[str, bytes | str]) -> None:
    """Write all the files and remove our earlier ones, or else change nothing."""
    if folder.is_file():
        raise BlottoError(f"{folder} is a file; expected a folder after --out")
    if theirs := files_in_the_way(folder, files):
        raise BlottoError(
            f"nothing was written, because it would replace {listed(theirs, 4)} in {folder}. We "
            "replace only what we wrote and nobody has changed. Move it, or choose another --out"
        )
    datas = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    stamps = {_stamp(name, data) for name, data in datas.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # With the old and the new both listed, a command can run again after it is cut off.
    _write_manifest(folder, written_stamps(folder) | stamps)
    for name, data in datas.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, data)
    for name in untouched_files(folder) - datas.keys():
        (folder / name).unlink()
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _write_manifest(folder, stamps)
