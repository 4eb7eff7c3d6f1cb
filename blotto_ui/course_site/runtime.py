"""Other people's code that a site carries: fetched once with npm and pip, and checked by hash."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path

import platformdirs
from plotly.offline import get_plotlyjs

from blotto_core.errors import BlottoError

_PYODIDE, _LICENCE_TEXTS = "pyodide-314.0.8.tgz", "spdx-license-list-6.12.0.tgz"
_PYTHON, _PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
_COMPILED, _PURE = f"cp314-cp314-{_PLATFORM}.whl", "py3-none-any.whl"
PINNED = {
    _PYODIDE: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    _LICENCE_TEXTS: "54cc8d13086187333ca1457c8edaa06d9a412144f076aa7f7c1b59c4f3b0a1ef",
    # No final release of NumPy has a wheel for this platform yet.
    f"numpy-2.6.0rc1-{_COMPILED}": (
        "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8"
    ),
    f"msgspec-0.23.0-{_COMPILED}": (
        "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"
    ),
    f"charset_normalizer-3.5.3-{_COMPILED}": (
        "2e7fbd98443f28a5ed8004f0b058edcc4720a3d344adf007c0b7f1adbff2f59f"
    ),
    f"python_dateutil-4.0.0-{_PURE}": (
        "a5e246f79eb80475e691bf93862cead98decd8a498cf53ba0516fcdc0f50dc1c"
    ),
    f"cachetools-8.0.5-{_PURE}": "bfde872a3964b249d4d8ff61a426010e44b2fa95c1984685831f84ceb678dca6",
    f"platformdirs-4.16.0-{_PURE}": (
        "b1e850499b77dd0c1d949a34c72f54efa964c59e66eb94bcc9ea05ceeb33dc18"
    ),
}
"""Each file that is fetched, with its SHA-256."""
PYODIDE_FOLDER = _PYODIDE.removesuffix(".tgz")
_PYODIDE_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
_LICENCE_FILES = "licenses/MPL-2.0.json licenses/Python-2.0.1.json"
_NOTICE = f"""This site carries other people's code, unchanged. Their licences are in this folder.

{PYODIDE_FOLDER}/  Pyodide, under MPL-2.0.txt. Its source is at https://github.com/pyodide/pyodide
    It holds CPython, copyright the Python Software Foundation, under Python-2.0.1.txt
plotly.js  plotly.js, under the MIT licence in plotly.txt
wheels/  Python packages, each under the licences in the folder with its name
"""


def cache_folder() -> Path:
    """Where the fetched files are kept."""
    return platformdirs.user_cache_path("blotto-lab", appauthor=False) / "site"


def _is_pinned(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == PINNED[path.name]


def _fetch_command(name: str, folder: str) -> list[str]:
    if name.endswith(".whl"):
        options = f"--no-deps --only-binary=:all: --platform {_PLATFORM} --python-version {_PYTHON}"
        requirement = "==".join(name.split("-")[:2])
        return [
            sys.executable,
            "-m",
            "pip",
            "download",
            *options.split(),
            "-d",
            folder,
            requirement,
        ]
    if not (npm := shutil.which("npm")):
        raise BlottoError(
            "npm is not installed, and we need it once to fetch Pyodide. Install Node.js, which "
            "includes npm, and run this command again"
        )
    package = "@".join(name.removesuffix(".tgz").rsplit("-", 1))
    return [npm, "pack", "--ignore-scripts", "--pack-destination", folder, package]


def _fetch(path: Path) -> None:
    tool = "pip" if path.suffix == ".whl" else "npm"
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        words = _fetch_command(path.name, folder)
        done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL)
        fetched = Path(folder, path.name)
        if done.returncode or not fetched.is_file():
            said = done.stderr.decode(errors="replace").strip().splitlines()[-3:]
            raise BlottoError(
                f"{tool} could not fetch {path.name}. Check your network and your settings for "
                f"{tool}, and run this command again. It said: {' '.join(said) or 'nothing'}"
            )
        if not _is_pinned(fetched):
            raise BlottoError(
                f"{tool} fetched a {path.name} with the wrong SHA-256, so we did not use it. "
                f"Check which package source your settings for {tool} name"
            )
        fetched.replace(path)


def _unpacked(archive: Path, paths: str) -> dict[str, bytes]:
    """Some files of an npm package, by their names. One pass, as going back unpacks it again."""
    wanted = {f"package/{path}" for path in paths.split()}
    with tarfile.open(archive) as package:
        return {
            Path(member.name).name: file.read()
            for member in package
            if member.name in wanted and (file := package.extractfile(member))
        }


def runtime_files(report: Callable[[str], None]) -> dict[str, bytes]:
    """Pyodide, the wheels, plotly.js and their licences, by their paths in a site."""
    cache = cache_folder()
    for name in PINNED:
        if not _is_pinned(cache / name):
            report(f"fetching {name}")
            _fetch(cache / name)
    # Many file servers do not know .mjs, and a browser refuses a module of an unknown type.
    files = {
        f"{PYODIDE_FOLDER}/{name.replace('.mjs', '.js')}": data
        for name, data in _unpacked(cache / _PYODIDE, _PYODIDE_FILES).items()
    }
    for name, data in _unpacked(cache / _LICENCE_TEXTS, _LICENCE_FILES).items():
        files[f"licences/{Path(name).stem}.txt"] = json.loads(data)["licenseText"].encode()
    for name in (name for name in PINNED if name.endswith(".whl")):
        files[f"wheels/{name}"] = (cache / name).read_bytes()
        with zipfile.ZipFile(cache / name) as wheel:
            for member in wheel.namelist():
                if (path := member.partition(".dist-info/licenses/")[2]) and member[-1] != "/":
                    files[f"licences/{name.split('-')[0]}/{path}"] = wheel.read(member)
    plotly_licence = distribution("plotly").read_text("licenses/LICENSE.txt") or ""
    texts = {
        "plotly.js": get_plotlyjs(),
        "licences/plotly.txt": plotly_licence,
        "licences/README.txt": _NOTICE,
    }
    return files | {name: text.encode() for name, text in texts.items()}
