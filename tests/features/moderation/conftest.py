import pytest

from samedeal.features.moderation.reports import Reports
from tests.features.moderation.support import Moderator
from tests.support.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server for these tests alone, since they read what the whole site lists."""
    with Server(tmp_path_factory.mktemp("moderated")) as running:
        yield running.stocked()


@pytest.fixture
async def mod(api, backstage):
    reports = Reports(backstage.store)
    await reports.close(await reports.all())
    return await Moderator.appointed(api, backstage.store, "Mona")
