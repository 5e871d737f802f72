"""Finds a Redis server program, or gets one."""

import shutil
import subprocess
import sys
from collections.abc import Callable

from filelock import FileLock
from platformdirs import user_cache_path


class RedisProblem(Exception):
    """A private Redis cannot run. The message is one line, for the host."""


def redis_program(say: Callable[[str], None]) -> str:
    """From PATH, or else conda-forge's build in the user's cache folder."""
    if found := shutil.which("redis-server") or shutil.which("valkey-server"):
        return found
    prefix = user_cache_path("samedeal") / "redis"
    program = prefix / "bin" / "redis-server"
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None and not program.exists():
        raise RedisProblem(f"Redis is not installed. Run: {_install_command()}")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        if conda and not program.exists():
            say(f"Redis is not on PATH. Installing conda-forge's redis-server into {prefix}")
            shutil.rmtree(prefix, ignore_errors=True)
            where = ["--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
            command = [conda, "create", "--yes", "--quiet", *where, "redis-server>=7"]
            if subprocess.run(command, capture_output=True).returncode or not program.exists():
                raise RedisProblem(f"{conda} could not install Redis. Run: {_install_command()}")
    return str(program)


def _install_command() -> str:
    if sys.platform == "darwin":
        return "brew install redis"
    if shutil.which("dnf"):
        return "sudo dnf install valkey"
    return "sudo apt-get install redis-server"
