import sys

import pytest

from tests.engines.drivers import firefox, webkit
from tests.engines.page import Page

_ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="WebKitGTK runs only on Linux")


@pytest.fixture(params=[firefox, pytest.param(webkit, marks=_ON_LINUX)])
async def page(request, tmp_path_factory):
    """In a new browser of each engine. An uncaught error fails the test."""
    with request.param(tmp_path_factory.mktemp("browser")) as driver:
        driver.set_window_rect(width=1280, height=880)
        page = Page(driver)
        yield page
        await page.assert_no_errors()
