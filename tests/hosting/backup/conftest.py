from tests.faults.conftest import cluster

__all__ = ["cluster"]
