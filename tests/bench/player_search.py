"""How long a moderator's search of 100,000 players takes: `python -m tests.bench.player_search`."""

import asyncio
import time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from samedeal.features.moderation.search import find_players
from samedeal.infra.keys import new_id
from samedeal.infra.players import NAMES
from samedeal.live.store import open_store
from samedeal.protocol.names import made_up_name
from tests.support.servers import RedisServer

PLAYERS, AT_ONCE = 100_000, 1000


async def main(url):
    async with open_store(url) as store:
        for batch in range(PLAYERS // AT_ONCE):
            # A name that is not ASCII costs more to compare, and a tenth are such.
            accent = "é" * (batch % 10 == 0)
            pairs = ((new_id(), f"{made_up_name()}{accent} {n}") for n in range(AT_ONCE))
            await store.database.call("HSET", NAMES, *chain(*pairs))
        for text in ("swift otter", "e"):
            began = time.process_time()
            found = await find_players(store, text)
            print(f"{text!r}: {found.total:,} found in {time.process_time() - began:.2f} s of CPU")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, RedisServer(Path(folder)) as redis:
        asyncio.run(main(redis.url))
