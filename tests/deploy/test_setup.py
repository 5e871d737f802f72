"""setup.sh on a pretended Debian, whose programs only note how they were called."""

import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[2] / "deploy/setup.sh"

PROGRAMS = {
    "apt-get": '[ "$1" = update ] || { echo "$@" >>installed; exit "$APT_STATUS"; }',
    "dpkg-query": 'grep -qw -- "$4" installed && echo install ok installed',
    "id": "echo 0",
    "service": "",
    "systemctl": "",
    "uname": "echo Linux",
}


def calls_of_setup(folder, goal, installed="", apt_status=0):
    """It ends after the system's packages, since this Debian never gets a Python."""
    for name in ("deploy", "bin"):
        (folder / name).mkdir()
    (folder / "installed").write_text(f"{installed}\n")
    for name, script in PROGRAMS.items():
        (folder / "bin" / name).write_text(f'#!/bin/sh\necho {name} "$@" >>calls\n{script}\n')
        (folder / "bin" / name).chmod(0o755)
    for name in ("cat", "cksum", "dirname", "env", "grep"):
        (folder / "bin" / name).symlink_to(shutil.which(name))
    command = ["/bin/sh", shutil.copy(SETUP, folder / "deploy"), goal]
    environment = {"PATH": str(folder / "bin"), "APT_STATUS": str(apt_status)}
    subprocess.run(command, env=environment, capture_output=True)
    return (folder / "calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("goal", "installed", "apt_status", "disabled"),
    [
        ("run", "", 0, ["redis-server"]),
        ("test", "", 0, ["redis-server", "caddy"]),
        ("test", "", 100, ["redis-server", "caddy"]),
        ("test", "caddy", 0, ["redis-server"]),
    ],
)
def test_only_the_services_that_it_brought_are_turned_off(
    tmp_path, goal, installed, apt_status, disabled
):
    calls = calls_of_setup(tmp_path, goal, installed, apt_status)
    assert [call.split()[-1] for call in calls if "--quiet disable" in call] == disabled


def test_the_tests_get_firefox_and_webkit(tmp_path):
    calls_of_setup(tmp_path, "test")
    installed = set((tmp_path / "installed").read_text().split())
    assert {"firefox-esr", "webkit2gtk-driver", "xvfb"} <= installed
