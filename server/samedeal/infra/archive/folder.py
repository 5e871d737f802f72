"""An archive's files in a folder.

obstore's own local store does not sync a file, so a power cut could empty a copy after Redis has
let go of its log. It also makes a folder that has gone.
"""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from samedeal.infra.disk import sync_folder
from samedeal.infra.keys import new_id

_THREADS = 32


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._synced: set[Path] = set()
        # Threads of its own, so that a network mount which hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(_THREADS, "archive")

    def __str__(self) -> str:
        return str(self._root)

    async def create(self) -> None:
        await asyncio.wrap_future(self._threads.submit(self._create))

    async def get(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return await asyncio.wrap_future(self._threads.submit((self._root / name).read_bytes))
        return None

    async def put(self, name: str, data: bytes) -> None:
        await asyncio.wrap_future(self._threads.submit(self._put, Path(name), data))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _create(self) -> None:
        # Logs hold the seeds of daily deals that may still be secret.
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        sync_folder(self._root.parent)

    def _put(self, name: Path, data: bytes) -> None:
        folder = self._made(name.parent)
        unfinished = folder / f".{new_id()}.tmp"
        try:
            with unfinished.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(self._root / name)
        except OSError:
            unfinished.unlink(missing_ok=True)
            raise
        sync_folder(folder)

    def _made(self, name: Path) -> Path:
        """A folder inside the root. One that exists may be new, and not yet on the disk."""
        folder = self._root / name
        if name.parts and not (name in self._synced and folder.is_dir()):
            parent = self._made(name.parent)
            folder.mkdir(exist_ok=True)
            sync_folder(parent)
            self._synced.add(name)
        return folder
