import pytest

from tests.support.seasons import open_node


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
async def node(redis, folder):
    async with open_node(redis.url, archive=str(folder), archive_after_s=0) as opened:
        yield opened
