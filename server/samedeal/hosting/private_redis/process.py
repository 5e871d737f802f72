"""One run of the private Redis, from its start to the reason that it ended."""

import os
import re
import shutil
import signal
import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import RedisError
from redis.retry import Retry

from samedeal.hosting.private_redis.problems import RedisProblem, UnreadableFormat, disk_full
from samedeal.hosting.private_redis.programs import Program
from samedeal.hosting.private_redis.sockets import socket_path, starting_socket_path

_SETTINGS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    # Torn writes are removed before each start. Redis's own way of doing that can damage races.
    "aof-load-truncated": "no",
    "save": "",
    "maxmemory-policy": "noeviction",
    # A stream keeps a whole node allocated for its tail, which by default doubles a short log.
    "stream-node-max-bytes": "1024",
    "pidfile": "redis.pid",
}
_POLL_S = 0.02
_STOP_S = 20
_LAST_LINES = 6
_FULL_BELOW_BYTES = 1024 * 1024

_NO_ROOM = re.compile(r"No space left on device|Dis[ck] quota exceeded")
_OTHER_FORMAT = re.compile(
    r"Can't handle RDB format version|Wrong signature|Bad file format .*\.rdb"
)
_WARNING = re.compile(r"\d+:\w .*? # (?!WARNING)(.*)")
# On a file that has an open transaction in its middle, `--fix` deletes all that follows.
_HARMFUL_ADVICE = re.compile(r"(\. You can|: make a backup).*-check-aof.*")


class RedisProcess:
    """Its output comes through a pipe, so that its last lines can be read even on a full disk."""

    def __init__(self, program: Program, folder: Path) -> None:
        self._folder = folder
        self._socket = starting_socket_path(folder)
        settings = {**_SETTINGS, "dir": str(folder), "unixsocket": str(self._socket)}
        command = [program.path]
        for name, value in settings.items():
            command += (f"--{name}", value)
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Redis exits if the environment names a locale that this machine lacks.
            env={**os.environ, "LC_ALL": "C"},
        )
        self._last_lines: deque[str] = deque(maxlen=_LAST_LINES)
        self._reader = threading.Thread(target=self._copy_output, daemon=True)
        self._reader.start()

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def ends_soon(self) -> bool:
        """A Redis that dies closes its sockets a moment before it has ended."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        return self.status is not None

    def wait_until_loaded(self, stopping: threading.Event) -> None:
        """Raises `RedisProblem`."""
        while not stopping.wait(_POLL_S):
            with suppress(RedisError), _client(self._socket) as client:
                client.ping()
                return
            if self.status is not None:
                raise self.cause_of_death()
        raise RedisProblem("The server is stopping.")

    def execute(self, *command: str | bytes | int) -> None:
        """Runs a command before clients are admitted. Raises `RedisProblem`."""
        try:
            with _client(self._socket) as client:
                client.execute_command(*command)
        except RedisError as error:
            if self.ends_soon():
                raise self.cause_of_death() from None
            raise RedisProblem(f"Redis does not take a write. {error}") from None

    def admit_clients(self) -> None:
        self._socket.replace(socket_path(self._folder))

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(_STOP_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._reader.join(1)

    def cause_of_death(self) -> RedisProblem:
        status = self._process.wait()
        # A child that Redis forked can hold the pipe open.
        self._reader.join(1)
        lines = tuple(self._last_lines)
        output = "\n".join(lines)
        if status < 0:
            usually = " The system may be short of memory." if status == -signal.SIGKILL else ""
            summary = f"It was ended by signal {-status} ({signal.strsignal(-status)}).{usually}"
            return RedisProblem(f"Redis has stopped. {summary}", summary)
        if status == 0:
            return RedisProblem("Redis was told to shut down.", "It was told to shut down.")
        warnings = [_HARMFUL_ADVICE.sub(".", each) for each in _WARNING.findall(output)]
        words = " ".join(warnings[-3:] or lines[-3:])
        message = f"Redis has stopped with status {status}. It said: {words or 'nothing.'}"
        if _OTHER_FORMAT.search(output):
            return UnreadableFormat(message)
        # After a write that only partly fitted, Redis does not say why.
        if _NO_ROOM.search(output) or ("Short write" in output and is_disk_full(self._folder)):
            return disk_full(self._folder)
        if "AOF write error" in output:
            return RedisProblem(message, "It cannot write to its disk.")
        return RedisProblem(message)

    def _copy_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self._last_lines.append(line.decode(errors="replace").strip())
                with suppress(OSError), (self._folder / "redis.log").open("ab") as log:
                    log.write(line)


def is_disk_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _FULL_BELOW_BYTES


def stop_leftover(folder: Path) -> None:
    """Stops a Redis that a killed server left running, since two must not share the files."""
    give_up_at = time.monotonic() + _STOP_S
    for path in (starting_socket_path(folder), socket_path(folder)):
        while _ask_to_stop(path):
            if time.monotonic() > give_up_at:
                raise RedisProblem(f"An old Redis will not stop. Its id is in {folder}/redis.pid.")
            time.sleep(_POLL_S)


def _ask_to_stop(path: Path) -> bool:
    """Returns whether a Redis was listening at the path."""
    with suppress(RedisError), _client(path) as client:
        try:
            client.connection_pool.get_connection()
        except Unreachable:
            return False
        client.shutdown()
    return True


def _client(path: Path) -> Redis:
    once = Retry(NoBackoff(), 0)
    return Redis(unix_socket_path=str(path), socket_timeout=5, retry=once, protocol=2)
