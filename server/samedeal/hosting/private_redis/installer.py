"""Finds the Redis server programs on this machine, or gets one."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from samedeal.hosting.private_redis.problems import RedisProblem

PROGRAM_NAMES = ("redis-server", "valkey-server")


def installed_paths() -> list[Path]:
    """The programs on PATH, then those that conda put in the user's cache folder."""
    folders = [*os.get_exec_path(), *sorted(map(str, user_cache_path("samedeal").glob("*/bin")))]
    found = (shutil.which(name, path=folder) for name in PROGRAM_NAMES for folder in folders)
    return [Path(path).absolute() for path in found if path]


def install(reason: str, advice: str, say: Callable[[str], None]) -> Path:
    """Gets conda-forge's build, or raises `RedisProblem` with the `advice`."""
    prefix = user_cache_path("samedeal") / "redis"
    program = prefix / "bin" / "redis-server"
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        raise RedisProblem(f"{reason} {advice}")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        if not program.exists():
            say(f"{reason} Installing conda-forge's redis-server into {prefix}")
            shutil.rmtree(prefix, ignore_errors=True)
            command = _conda_command(conda, prefix, "redis-server>=7")
            if subprocess.run(command, capture_output=True).returncode or not program.exists():
                raise RedisProblem(f"{conda} could not install Redis. {advice}")
    return program


def how_to_get(name: str, version: str) -> str:
    """Advice on how to install a version that the system's own packages may lack."""
    package = f"{name.lower()}-server"
    prefix = user_cache_path("samedeal") / f"{package}-{version}"
    command = shlex.join(_conda_command("micromamba", prefix, f"{package}>={version}"))
    return f"Put {name} {version} or later anywhere on PATH, or run: {command}"


def _conda_command(conda: str, prefix: Path, package: str) -> list[str]:
    where = ["--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
    return [conda, "create", "--yes", "--quiet", *where, package]


def system_command() -> str:
    if sys.platform == "darwin":
        return "brew install redis"
    if shutil.which("dnf"):
        return "sudo dnf install valkey"
    return "sudo apt-get install redis-server"
