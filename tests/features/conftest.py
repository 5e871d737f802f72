import pytest

from samedeal.hosting.private_redis import private_url
from tests.support.seasons import open_node


@pytest.fixture
async def node(redis):
    async with open_node(redis.url) as opened:
        yield opened


@pytest.fixture
async def backstage(server):
    """A way into the shared server's Redis."""
    async with open_node(private_url(server.data_dir)) as opened:
        yield opened
