import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from samedeal.infra.redis import barrier

TOOLS = Path(__file__).parents[3] / ".tools" / "bin"


@pytest.fixture
def newer_redis(monkeypatch):
    """From here on, the Redis that is started has WAITAOF, and a WAIT that ignores reads."""
    for program in filter(
        None, (shutil.which("redis-server", path=each) for each in (None, TOOLS))
    ):
        version = re.search(rb"v=(\d+)\.(\d+)", subprocess.check_output([program, "--version"]))
        if tuple(map(int, version.groups())) >= (7, 2):
            monkeypatch.setenv("PATH", str(Path(program).parent), prepend=os.pathsep)
            return
    pytest.skip("There is no Redis 7.2 or later.")


@pytest.fixture(params=["system", "newer"])
def either_redis(request):
    if request.param == "newer":
        request.getfixturevalue("newer_redis")


@pytest.fixture
def impatient(monkeypatch):
    """Call it to make new connections give up on a replica at once."""
    return lambda: monkeypatch.setattr(barrier, "_REPLICA_WAIT_MS", 10)
