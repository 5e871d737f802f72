"""A program written for a release's Python client works with today's server."""

import subprocess
import sys
from pathlib import Path

from tests.support.deals import winnable
from tests.support.servers import PATIENCE_S, clean_environment


def test_the_released_client_races(release, server):
    seed, line = winnable("munger")
    archive = release / "client.zip"

    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("program.py"), server.url, seed, *line],
        env=clean_environment(PYTHONPATH=str(archive)),
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )

    assert done.returncode == 0, done.stderr
    assert {Path(module).is_relative_to(archive) for module in done.stdout.splitlines()} == {True}
