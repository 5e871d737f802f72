"""A proxy on loopback that delays all bytes, as a long line does."""

import asyncio
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def slow_line(port, round_trip_ms):
    """Gives the address that leads to the server on `port`."""
    loop, writers = asyncio.get_running_loop(), []

    async def carry(reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while (item := await queue.get())[1]:
                await asyncio.sleep(item[0] - loop.time())
                if not writer.is_closing():
                    writer.write(item[1])
            writer.close()

        delivery = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(65536):
                queue.put_nowait((loop.time() + round_trip_ms / 2000, data))
        queue.put_nowait((0, b""))
        await delivery

    async def serve(near_reader, near_writer):
        with suppress(OSError, asyncio.CancelledError):
            writers.append(near_writer)
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            writers.append(far_writer)
            await asyncio.gather(carry(near_reader, far_writer), carry(far_reader, near_writer))
        near_writer.close()

    proxy = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
    finally:
        proxy.close()
        for writer in writers:
            writer.close()
