import gc
import os
import shutil
import signal
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from hypothesis import HealthCheck, settings

from tests.programs import compile_ga, need
from tests.support import ROOT

# The tests already use every core, and each process would start a thread for each again.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Started in the background, the tests and all that they run would ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
# At the usual 700 objects, collecting slows every test down.
gc.set_threshold(500_000)


def needs_browser(item):
    return item.path.parent.name == "browser"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests of the shared tab, and one the site's, phones' and Firefox's."""
    for item in filter(needs_browser, items):
        item.add_marker(pytest.mark.xdist_group("tab" if "page" in item.fixturenames else "site"))
    # After a test with a server of its own, the tab has to load Streamlit again.
    items.sort(key=lambda item: "spare_port" in item.fixturenames)


def pytest_runtest_setup(item):
    """A browser test spends processor time while it waits, so the others give way to it."""
    if not needs_browser(item) and os.name == "posix":
        os.nice(max(0, 5 - os.nice(0)))


@pytest.fixture(scope="session", autouse=True)
def scratch_store(tmp_path_factory):
    """No test touches the store of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLOTTO_LAB_DATA", str(tmp_path_factory.mktemp("store")))
        yield


@pytest.fixture(scope="session")
def compiled_ga(tmp_path_factory):
    need("cc")
    return compile_ga(tmp_path_factory.mktemp("student") / "BlottoGA")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("wheel"))
    (built,) = WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"])
    return Path(built)


@pytest.fixture(scope="session")
def path_without_valgrind(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    tools = "sh make cc as ld cat cp dd dirname grep head mkdir rm sed setsid sleep tail tr"
    for path in filter(None, map(shutil.which, tools.split())):
        (folder / Path(path).name).symlink_to(path)
    return str(folder)


@pytest.fixture
def ga(compiled_ga, path_without_valgrind, monkeypatch):
    """The C program, with these faults on. Valgrind is slow, so it is hidden unless asked for."""

    def with_faults(*faults, valgrind=False):
        monkeypatch.setenv("FAULTS", ",".join(faults))
        if valgrind:
            need("valgrind")
        else:
            monkeypatch.setenv("PATH", path_without_valgrind)
        return compiled_ga

    return with_faults
