"""A Redis of the server's own: on a Unix socket, with its files in the data folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from samedeal.hosting.private_redis.problems import FolderInUse, RedisProblem, unusable
from samedeal.hosting.private_redis.sockets import socket_path
from samedeal.hosting.private_redis.watchdog import Watchdog
from samedeal.infra.redis.database import Unavailable

__all__ = ["FolderInUse", "RedisProblem", "private_redis", "private_url"]


def private_url(folder: Path) -> str:
    return f"unix://{quote(str(socket_path(folder.resolve())))}"


@contextmanager
def private_redis(folder: Path, say: Callable[[str], None], serving: bool = True) -> Iterator[str]:
    """Runs Redis and yields its URL. While `serving`, a Redis that dies is started again.

    Raises `RedisProblem`, also in place of an `Unavailable` that Redis's death has caused.
    """
    folder = folder.resolve()
    lock = FileLock(folder / "samedeal.lock", blocking=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise FolderInUse(
            f"Another Samedeal server is using {folder}. Stop it, or choose another --data-dir."
        ) from None
    except OSError as error:
        raise unusable(folder, error) from None
    watchdog = Watchdog(folder)
    try:
        watchdog.start(say, serving)
        yield private_url(folder)
    except Unavailable as trouble:
        raise watchdog.cause_of_death() or trouble from None
    finally:
        watchdog.stop()
        lock.release()
