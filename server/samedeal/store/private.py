"""A Redis of the server's own: on a Unix socket, with its files in the data folder."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import RedisError
from redis.retry import Retry

from samedeal.store.installing import RedisProblem, redis_program

_SETTINGS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    # A stream keeps a whole node allocated for its tail, which by default doubles a short log.
    "stream-node-max-bytes": "1024",
    "logfile": "redis.log",
    "pidfile": "redis.pid",
}
_LONGEST_SOCKET_PATH = 100
_POLL_S = 0.02
_STOP_S = 20
_RESTART_S = 1.0


class FolderInUse(RedisProblem):
    pass


def private_url(folder: Path) -> str:
    return f"unix://{quote(str(_socket_path(folder.resolve())))}"


@contextmanager
def private_redis(folder: Path, say: Callable[[str], None]) -> Iterator[str]:
    """Runs Redis, starts it again should it die, and yields its URL. Raises `RedisProblem`."""
    program, folder = redis_program(say), folder.resolve()
    lock = FileLock(folder / "samedeal.lock", blocking=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise FolderInUse(
            f"Another Samedeal server is using {folder}. Stop it, or choose another --data-dir."
        ) from None
    except OSError as error:
        raise RedisProblem(f"Cannot use {folder} as the data folder: {error.strerror}.") from None
    redis = _Process(program, folder)
    try:
        redis.start()
        yield private_url(folder)
    finally:
        redis.stop()
        lock.release()


class _Process:
    def __init__(self, program: str, folder: Path) -> None:
        self._folder = folder
        self._socket = _socket_path(folder)
        settings = {**_SETTINGS, "dir": str(folder), "unixsocket": str(self._socket)}
        self._command = [program]
        for name, value in settings.items():
            self._command += (f"--{name}", value)
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()
        self._keeper = threading.Thread(target=self._keep_alive, daemon=True)

    def start(self) -> None:
        self._stop_leftover()
        process = self._spawn()
        while not self._answers():
            if process.poll() is not None:
                raise RedisProblem(f"Redis did not start. {self._last_words()}")
            time.sleep(_POLL_S)
        self._keeper.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._keeper.is_alive():
            self._keeper.join()
        if process := self._process:
            process.terminate()
            try:
                process.wait(_STOP_S)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def _spawn(self) -> subprocess.Popen[bytes]:
        with (self._folder / "redis.log").open("ab") as log:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        return self._process

    def _keep_alive(self) -> None:
        while not self._stopping.wait(_RESTART_S):
            if self._process and self._process.poll() is not None:
                self._spawn()

    def _stop_leftover(self) -> None:
        """A server that was killed leaves its Redis running, and two must not share the files."""
        give_up_at = time.monotonic() + _STOP_S
        while time.monotonic() < give_up_at:
            with self._client() as client:
                try:
                    client.connection_pool.get_connection()
                except Unreachable:
                    return
                except RedisError:
                    continue
                with suppress(RedisError):
                    client.shutdown()
            time.sleep(_POLL_S)
        raise RedisProblem(f"An old Redis will not stop. Its id is in {self._folder}/redis.pid.")

    def _answers(self) -> bool:
        with suppress(RedisError), self._client() as client:
            return bool(client.ping())
        return False

    def _client(self) -> Redis:
        once = Retry(NoBackoff(), 0)
        return Redis(unix_socket_path=str(self._socket), socket_timeout=5, retry=once, protocol=2)

    def _last_words(self) -> str:
        log = self._folder / "redis.log"
        lines = log.read_text(errors="replace").strip().splitlines()
        return f"{log} ends with: {lines[-1]}" if lines else f"See {log}."


def _socket_path(folder: Path) -> Path:
    """In the data folder, unless that is too deep for the name of a socket."""
    path = folder / "redis.sock"
    if len(bytes(path)) <= _LONGEST_SOCKET_PATH:
        return path
    shallow = Path("/tmp" if Path("/tmp").is_dir() else tempfile.gettempdir())
    shallow /= f"samedeal-{sha256(bytes(folder)).hexdigest()[:16]}"
    shallow.mkdir(mode=0o700, exist_ok=True)
    if shallow.is_symlink() or shallow.stat().st_uid != os.getuid():
        raise RedisProblem(f"{shallow} belongs to somebody else. Choose a shorter --data-dir.")
    return shallow / "redis.sock"
