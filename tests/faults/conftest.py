import pytest

from tests.faults.topologies import Cluster


@pytest.fixture
def cluster(tmp_path):
    """Three empty primaries."""
    with Cluster(tmp_path / "cluster") as running:
        yield running
