"""Chooses the program for a data folder. Not every Redis or Valkey reads another's data."""

import os
import re
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import MsgspecError, Struct, json

from samedeal.hosting import aof
from samedeal.hosting.private_redis.installer import (
    PROGRAM_NAMES,
    how_to_get,
    install,
    installed_paths,
    system_command,
)
from samedeal.hosting.private_redis.problems import RedisProblem
from samedeal.infra.redis.health import OLDEST_VERSION

_NOTE = "redis-program.json"
_ANSWER_S = 30


class Program(Struct, frozen=True):
    name: Literal["Redis", "Valkey"]
    version: tuple[int, int, int]
    path: str = ""

    def must_read(self, writer: "Program") -> bool:
        """Whether this program can read the writer's format. If it then fails, the data is bad."""
        return self.name == writer.name and self.version[:2] >= writer.version[:2]

    def __str__(self) -> str:
        where = f" at {self.path}" if self.path else ""
        return f"{self.name} {'.'.join(map(str, self.version))}{where}"


def last_writer(folder: Path) -> Program | None:
    """The program that last wrote the folder, from its note or else its snapshot's header."""
    with suppress(OSError, MsgspecError, UnicodeDecodeError), (folder / _NOTE).open("rb") as file:
        noted = json.decode(file.read(), type=Program)
        # Only our own note may name a path, or anybody who can write here could run a program.
        trusted = os.fstat(file.fileno()).st_uid == os.geteuid()
        if trusted and Path(noted.path).name in PROGRAM_NAMES:
            return noted
        return Program(noted.name, noted.version)
    for base in aof.listed_files(folder / aof.FOLDER_NAME, "b"):
        with base.open("rb") as file:
            header = file.read(64).decode("latin-1")
        return _parse(r"(redis|valkey)-ver.", header, path="")
    return None


def note_writer(folder: Path, program: Program) -> None:
    """Records the program in the folder. Errors are ignored, so a full disk stops no export."""
    note, partial, text = folder / _NOTE, folder / f"{_NOTE}.partial", json.encode(program)
    with suppress(OSError):
        if not (note.exists() and note.read_bytes() == text):
            partial.write_bytes(text)
            partial.replace(note)


def candidates(writer: Program | None, say: Callable[[str], None]) -> list[Program]:
    """The programs to try, the one most like the writer first. Raises `RedisProblem`."""
    noted = [Path(writer.path)] if writer and writer.path else []
    # One program can have several paths, as /bin is often a link to /usr/bin.
    paths: dict[Path, Path] = {}
    for path in (*noted, *installed_paths()):
        paths.setdefault(path.resolve(), path)
    found = list(filter(None, map(_identify, paths.values())))
    # An older Redis would not see the data, and would start empty.
    usable = [program for program in found if program.version[0] >= OLDEST_VERSION]
    if writer and usable:
        return sorted(usable, key=lambda program: _distance(program, writer))
    if usable:
        return usable
    if found:
        path = install(f"{found[0]} is too old.", how_to_get("Redis", f"{OLDEST_VERSION}.0"), say)
    else:
        path = install("Redis is not installed.", f"Run: {system_command()}", say)
    if program := _identify(path):
        return [program]
    raise RedisProblem(f"{path} does not run. Delete {path.parents[1]}, and start again.")


def no_reader(folder: Path, writer: Program, tried: list[Program]) -> RedisProblem:
    advice = how_to_get(writer.name, "{}.{}".format(*writer.version))
    return RedisProblem(
        f"{folder} was written by {writer}, and {' and '.join(map(str, tried))} cannot read it. "
        f"The data is unharmed. {advice}",
        "No installed version of Redis can read its data.",
    )


def _distance(program: Program, writer: Program) -> tuple[bool, bool, bool]:
    """The same version is best: a newer one would rewrite the data in its own format."""
    ours, theirs = program.version[:2], writer.version[:2]
    return program.name != writer.name, ours != theirs, ours < theirs


def _identify(path: Path) -> Program | None:
    with suppress(OSError, subprocess.TimeoutExpired):
        answer = subprocess.run([path, "--version"], capture_output=True, timeout=_ANSWER_S)
        # Valkey 7 gives no name.
        text = re.sub(r"^Server ", "Valkey server ", answer.stdout.decode(errors="replace"))
        return _parse(r"(Redis|Valkey) server v=", text, str(path))
    return None


def _parse(name_pattern: str, text: str, path: str) -> Program | None:
    found = re.search(name_pattern + r"(\d+)\.(\d+)\.(\d+)", text, re.DOTALL)
    if not found:
        return None
    version = (int(found[2]), int(found[3]), int(found[4]))
    return Program("Valkey" if found[1].lower() == "valkey" else "Redis", version, path)
