import os

import pytest
from playwright.sync_api import expect

from tests import driver

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    with driver.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    """Shared, as every page is a new visitor. A test may restart it."""
    with driver.Server(driver.dashboard_words()) as started:
        yield started


@pytest.fixture
def url(server):
    return server.url


@pytest.fixture(scope="session")
def context(browser):
    """Shared for its cache, without which a first page takes three times as long."""
    return browser.new_context(viewport={"width": 1280, "height": 720})


@pytest.fixture
def page(context):
    """A new visitor, who must meet no traceback and send nothing off this machine."""
    context.clear_cookies()
    page = context.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    for other in context.pages:
        if other is not page:
            other.close()
    context.set_offline(False)
    assert page.get_by_test_id("stException").count() == 0
    local = ("http://127.0.0.1:", "blob:", "data:", "file:")
    assert [address for address in requests if not address.startswith(local)] == []
    page.close()
