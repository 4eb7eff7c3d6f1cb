"""Writing a site into a folder that may hold other files. Only those that we wrote are replaced."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from blotto_core.errors import BlottoError, listed
from blotto_core.formats.exports import write_atomically

MANIFEST = ".written-by-blotto-lab"
"""A line for each file that we wrote: its SHA-256, and its path."""


def _stamp(name: str, data: bytes) -> str:
    # Git may change the ends of lines, which is nobody's work.
    digest = hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
    return f"{digest} {name}"


def _write_manifest(folder: Path, stamps: set[str]) -> None:
    write_atomically(folder / MANIFEST, "".join(f"{each}\n" for each in sorted(stamps)).encode())


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all the files and remove an earlier site's others, or else change nothing."""
    folder, manifest = folder.resolve(), folder / MANIFEST
    earlier = set(manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else ())
    stamps = {_stamp(name, data) for name, data in files.items()}
    ours = earlier | stamps

    def is_inside(name: str) -> bool:
        """Whether the path leads there directly, and not through a link or a `..`."""
        return (folder / name).resolve() == folder / name and (folder / name).is_relative_to(folder)

    def is_ours(name: str) -> bool:
        path = folder / name
        return is_inside(name) and path.is_file() and _stamp(name, path.read_bytes()) in ours

    def is_free(name: str) -> bool:
        path = folder / name
        return is_inside(name) and not path.exists() and not any(map(Path.is_file, path.parents))

    if folder.is_file():
        raise BlottoError(f"{folder} is a file; expected a folder after --out")
    if theirs := [name for name in files if not (is_ours(name) or is_free(name))]:
        raise BlottoError(
            f"nothing was written, because it would replace {listed(theirs, 4)} in {folder}. We "
            "replace only what we wrote and nobody has changed. Move it, or choose another --out"
        )
    folder.mkdir(parents=True, exist_ok=True)
    # With both sites listed, the command can run again after it is cut off.
    _write_manifest(folder, ours)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, data)
    for name in filter(is_ours, {each.partition(" ")[2] for each in earlier} - files.keys()):
        (folder / name).unlink()
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _write_manifest(folder, stamps)
