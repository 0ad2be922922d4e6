import pytest
from playwright.sync_api import sync_playwright

from tests.browser.browsers import CHROMIUM, Browsers
from tests.web.conftest import data, guest, server

__all__ = ["data", "guest", "server"]


# Not for the whole session: while Playwright runs, this thread can start no event loop.
@pytest.fixture(scope="module")
def playwright():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as started:
        yield started


@pytest.fixture
def browsers(playwright, tmp_path):
    launched = Browsers(playwright, tmp_path)
    yield launched
    launched.close()
    assert not launched.errors
