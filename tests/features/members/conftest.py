import pytest

from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_url
from tests.support.clients import Api
from tests.support.servers import Server


@pytest.fixture(scope="session")
def club(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club"), "--members-only") as running:
        yield running


@pytest.fixture
async def api(club):
    async with Api(club.url) as client:
        yield client


@pytest.fixture
async def office(club):
    """A way into the club's Redis."""
    async with open_installation(private_url(club.data_dir)) as store:
        yield store
