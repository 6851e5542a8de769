"""What the tests of the `jorl serve` page share."""

import re
import time

import pytest

from tests.support import serving


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address


def wait_until(page, condition):
    """The page's policy forbids the `eval` that `wait_for_function` needs."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.evaluate("new Promise(requestAnimationFrame)")


class Held:
    """Holds the page's requests to a route, to answer them late and in any order."""

    def __init__(self, page, route):
        self._page, self._routes = page, []
        # With aborting off, a late answer does arrive, as one that is already on its way can.
        page.evaluate(
            """() => {
              const plain = (window.plainFetch ??= fetch);
              window.fetch = (url, options) => plain(url, { ...options, signal: null });
            }"""
        )
        page.route(re.compile(rf"/{route}(\?|$)"), lambda held: self._routes.append(held))

    def __getitem__(self, at):
        wait_until(self._page, lambda: len(self._routes) > at)
        return self._routes[at]

    def answer(self, at, **reply):
        """Returns once the page has had the answer."""
        route = self[at]
        with self._page.expect_request_finished(lambda request: request == route.request):
            route.fulfill(**reply or {"response": route.fetch()})
        for _ in range(5):
            self._page.evaluate("new Promise(requestAnimationFrame)")


def link(page, text):
    page.fill("#text", text)
    page.get_by_role("button", name="Link", exact=True).click()


def drop(page, *contents, name="export.csv", type_=""):
    page.evaluate(
        """([contents, name, type]) => {
          const dataTransfer = new DataTransfer();
          for (const x of contents) dataTransfer.items.add(new File([x], name, { type }));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [contents, name, type_],
    )


def forgive(trouble, cause):
    """Takes the browser's note of a failed request out of the test's trouble."""
    trouble[:] = [x for x in trouble if cause not in x]
