import pytest

from samedeal.features.moderation.reports import Reports
from samedeal.hosting.private_redis import private_url
from tests.features.moderation.support import Moderator
from tests.support.clients import Api
from tests.support.seasons import open_node
from tests.support.servers import Server


@pytest.fixture(scope="session")
def moderated(tmp_path_factory):
    """A server for these tests alone, since they read what the whole site lists."""
    with Server(tmp_path_factory.mktemp("moderated")) as running:
        yield running.stocked()


@pytest.fixture
async def api(moderated):
    async with Api(moderated.url) as client:
        yield client


@pytest.fixture
async def backstage(moderated):
    """Another process than the server, as the command line or a second node is."""
    async with open_node(private_url(moderated.data_dir)) as opened:
        yield opened


@pytest.fixture
async def mod(api, backstage):
    reports = Reports(backstage.store)
    await reports.close(await reports.all())
    return await Moderator.appointed(api, backstage.store, "Mona")
