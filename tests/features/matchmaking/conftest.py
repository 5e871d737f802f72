import pytest

from samedeal.features.matchmaking.queue import Queue


@pytest.fixture
def queue(node):
    """Its clock stands still, so no lease lapses on a slow machine."""
    now = node.store.clock.now()
    node.store.clock.now = lambda: now
    return Queue(node.store.database, node.store.clock)
