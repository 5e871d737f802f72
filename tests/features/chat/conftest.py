import pytest

from tests.features.chat.support import Lobby


@pytest.fixture
async def lobby(api):
    return await Lobby.opened(api)
