import gc

import pytest
from hypothesis import HealthCheck, settings

from samedeal.hosting.installation import open_installation
from samedeal.infra.workers import Workers
from tests.support.clients import Api
from tests.support.forks import FORK_SERVER
from tests.support.servers import RedisServer, Server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# For services in the tests' own process. A server starts its workers in the usual way.
Workers.start_method = FORK_SERVER.get_start_method()


def pytest_collection_finish():
    """The tests and all that they import stay to the end, so the collector need not read them."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by all tests, without rate limits. A traceback in its log fails the run."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running.stocked()


@pytest.fixture
async def api(server):
    async with Api(server.url) as client:
        yield client


@pytest.fixture
def redis(tmp_path):
    """An empty Redis of this test's own."""
    with RedisServer(tmp_path / "redis") as running:
        yield running


@pytest.fixture
async def store(redis):
    async with open_installation(redis.url) as opened:
        yield opened
