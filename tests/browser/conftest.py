import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import driver, firefox
from tests.programs import need

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def playwright():
    if driver.CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def context(playwright, tmp_path_factory):
    return driver.lasting_context(playwright, tmp_path_factory.mktemp("chromium"))


@pytest.fixture(scope="session")
def running_firefox(tmp_path_factory):
    need(firefox.FIREFOX or "firefox-esr")
    folder = tmp_path_factory.mktemp("firefox")
    with firefox.firefox(folder / "profile", folder) as launched:
        yield launched


@pytest.fixture
def fox(running_firefox):
    yield running_firefox
    running_firefox.visit("about:blank")


@pytest.fixture(scope="session")
def browser(playwright):
    """For visitors outside the shared tab: phones, and students on the site."""
    return driver.launch_for_tests(playwright)


@pytest.fixture(scope="session")
def server():
    """Shared, as every test is a new visitor. A test may restart it."""
    with driver.Server(driver.dashboard_words()) as started:
        yield started


@pytest.fixture
def url(server):
    yield server.url
    server.end_tasks()


@pytest.fixture(scope="session")
def spare_port():
    """For a test's own server. At an address that it knows, Chromium reuses compiled scripts."""
    return driver.free_port()


@pytest.fixture
def page(context, url):
    """A new visitor, who must meet no traceback and send nothing off this machine.

    All tests use one tab, as a new one would compile Streamlit's scripts again.
    """
    page, requests = context.pages[0], []

    def note(request):
        requests.append(request.url)

    context.clear_cookies()
    # The browser fails any request for another machine.
    page.on("requestfailed", note)
    yield page
    tracebacks = page.get_by_test_id("stException").count()
    page.remove_listener("requestfailed", note)
    for other in context.pages[1:]:
        other.close()
    context.set_offline(False)
    page.unroute_all()
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(driver.SCREEN)
    if not page.url.startswith(url):
        page.goto(f"{url}/_stcore/health")
    local = ("http://127.0.0.1:", "http://blotto.localhost:", "blob:", "data:", "file:")
    assert (tracebacks, [each for each in requests if not each.startswith(local)]) == (0, [])
