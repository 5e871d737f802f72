"""Opens an installation's Redis, for a server or for a command."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from samedeal.features.registry import EXTENSIONS, FEATURES
from samedeal.live.effects import OnArchive
from samedeal.live.store import Store, open_store


@asynccontextmanager
async def open_installation(
    url: str, replicas: int = 0, archive: str | None = None
) -> AsyncIterator[Store]:
    """A store whose writes also update the features' keys. It raises as `open_store` does."""
    async with open_store(url, replicas, archive) as store:
        store.logs.effects.on_archive += EXTENSIONS.of(OnArchive)
        for feature in FEATURES:
            store.logs.effects.indexes += feature.indexes
            store.logs.effects.on_finish += feature.finish_effects
            store.players.on_barred += (partial(each, store) for each in feature.barred_handlers)
        yield store
