"""A semaphore for each key, kept only while somebody holds it or waits for it."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Semaphores:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._by_key: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Semaphore:
        return self._by_key.setdefault(key, asyncio.Semaphore(self._at_once))
