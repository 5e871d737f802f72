import sys

import pytest

from tests.engines.drivers import firefox, webkit
from tests.engines.page import Page

_ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="WebKitGTK runs only on Linux")


@pytest.fixture(scope="module", params=[firefox, pytest.param(webkit, marks=_ON_LINUX)])
def driver(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as started:
        started.set_window_rect(width=1280, height=880)
        yield started


@pytest.fixture
async def page(driver):
    """A new visitor in each engine. An uncaught error fails the test."""
    page = Page(driver)
    yield page
    try:
        await page.assert_no_errors()
    finally:
        driver.delete_all_cookies()
        driver.get("about:blank")
