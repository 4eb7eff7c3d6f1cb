"""Changing page without the menu, for tests that are not about the menu."""

from tests.driver import settle

# As the Back button does it.
SWITCH_PAGE = """path => {
  history.pushState({}, "", path + location.search);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


def switch_to(page, name):
    """It keeps the session, and so costs far less than a visit."""
    before = page.locator(".headline").inner_text()
    page.evaluate(SWITCH_PAGE, f"/{name}")
    changed = "before => (document.querySelector('.headline')?.innerText ?? before) !== before"
    page.wait_for_function(changed, arg=before)
    settle(page)
