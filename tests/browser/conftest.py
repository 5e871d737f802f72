"""One Chromium serves all these tests, so they and their async fixtures share its event loop."""

from pathlib import Path

import pytest
import pytest_asyncio

from tests.browser.profiles import Spares
from tests.browser.support import Visitors, chromium
from tests.support.clients import Api


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents and pytest_asyncio.is_async_test(item):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with chromium(thrifty=True) as launched:
        yield launched


@pytest.fixture(scope="session")
def spares():
    return Spares()


@pytest_asyncio.fixture(loop_scope="session")
async def api(server):
    async with Api(server.url) as client:
        yield client


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, server, spares):
    """`page = await visit("/")`. A console error or a CSP violation on any page fails the test."""
    visitors = Visitors(browser, server.url, spares)
    yield visitors
    errors = await visitors.close()
    assert not errors, "\n".join(errors)
