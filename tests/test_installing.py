"""Installed outside the checkout, the package serves the same race."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.clients import Api
from tests.support.servers import Server

ROOT = Path(__file__).parents[1]


def run(*command, cwd=None):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_of_project(folder):
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def wheel(project):
    """Built from the source distribution, so that this is checked too."""
    run(sys.executable, "-m", "build", "--no-isolation", project)
    return next(project.glob("dist/*.whl"))


def git_url(project):
    run("git", "init", cwd=project)
    run("git", "add", ".", cwd=project)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run("git", *identity, "-c", "commit.gpgsign=false", "commit", "-m", "Copy", cwd=project)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_an_installed_copy_serves_a_race(tmp_path, source):
    project, site = copy_of_project(tmp_path / "project"), tmp_path / "site"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, source(project))
    shutil.rmtree(project)
    (site / "samedeal/web/static/installed.txt").write_text("this copy")
    command = [sys.executable, site / "bin/samedeal"]

    with Server(tmp_path / "server", command=command, env={"PYTHONPATH": str(site)}) as server:
        async with Api(server.url) as api:
            race = await api.running(game="klondike", deal="fair")

            assert (await race.sockets[0].command("draw"))["type"] == "moved"
            assert (await api.http.get("/static/installed.txt")).text == "this copy"
            assert (await api.http.get("/static/pages/race.js")).is_success
            assert (await api.http.get(f"/r/{race.id}")).is_success
    assert (site / "samedeal_client/py.typed").exists()
