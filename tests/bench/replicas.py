"""What `--redis-replicas` adds to a round trip: python -m tests.bench.replicas"""

import asyncio
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from samedeal.live.store import open_store
from tests.faults.topologies import Single

ROUNDS = 300


async def round_trip_ms(url, replicas, *command):
    times = []
    async with open_store(url, replicas) as store:
        for _ in range(ROUNDS):
            began = perf_counter()
            await store.database.call(*command)
            times.append((perf_counter() - began) * 1000)
    return median(times)


async def main():
    with tempfile.TemporaryDirectory() as folder, Single(Path(folder), replicas=1) as redis:
        print("Redis", redis.members[0].info("INFO", "server")["redis_version"])
        for replicas in (0, 1):
            write = await round_trip_ms(redis.url, replicas, "SET", "sd:key", 1)
            read = await round_trip_ms(redis.url, replicas, "GET", "sd:key")
            print(f"--redis-replicas {replicas}: a write {write:.2f} ms, a read {read:.2f} ms")


if __name__ == "__main__":
    asyncio.run(main())
