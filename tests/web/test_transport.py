import asyncio
import gc
import json
import socket
import weakref

import pytest
from websockets.frames import Frame, Opcode

from samedeal.live import pings
from samedeal.live.connection import EncodedMessage
from samedeal.protocol.to_client import Close, Rematch, Watching
from samedeal.web import transport


def close_frame(code):
    return Frame(Opcode.CLOSE, code.to_bytes(2)).serialize(mask=False)


async def next_ping(reader):
    assert await reader.readexactly(2) == b"\x89\x04"
    return await reader.readexactly(4)


def frame(text, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, text, fin).serialize(mask=True)


def ping(t):
    return json.dumps({"type": "ping", "t": t}).encode()


# The middle of this frame, masked with zeros, would pass for a whole short frame by itself.
DECOY = b"\x81\x82abcdef"
START = b'{"type": "ping", "t": 1, "unknown": "'
WITH_DECOY = b"\x82%c\0\0\0\0%b" % (0x80 + len(START + DECOY + b'"}'), START)


@pytest.mark.parametrize(
    "packets",
    [
        [frame(ping(1))],
        [frame(ping(0)) + frame(ping(1))],
        [frame(ping(1))[:1], frame(ping(1))[1:2] + b"\0" * 4, ping(1)],
        [frame(ping(1)[:5], fin=False), frame(b"", Opcode.PING), frame(ping(1)[5:], Opcode.CONT)],
        [frame(ping("x" * 200)), frame(ping(1))],
        [WITH_DECOY, DECOY, b'"}'],
    ],
    ids=["alone", "together", "split", "fragmented", "long", "decoy"],
)
async def test_frames_are_read_however_they_fall_into_packets(api, packets):
    (ann,) = (await api.running(["Ann"])).sockets

    for packet in packets:
        ann.websocket.transport.write(packet)
        await asyncio.sleep(0.02)  # So that the packets are unlikely to merge; either must work.

    await ann.until("pong", t=1)
    assert (await ann.command("draw"))["type"] == "moved"
    assert [each for each in ann.received if each["type"] == "rejected"] == []


@pytest.fixture
async def linked(monkeypatch):
    """A link on one end of a socket pair, and streams on the other. Its pings come quickly."""
    monkeypatch.setattr(pings, "_KEEP_ALIVE_EVERY_S", 0.01)
    ours, theirs = socket.socketpair()
    wire, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, sock=ours)
    reader, writer = await asyncio.open_connection(sock=theirs)
    link, closed = transport.SocketLink(wire, set()), asyncio.Event()
    link.listen(lambda message: None, closed.set)
    yield link, reader, writer
    writer.close()
    await closed.wait()


async def test_a_client_that_answers_pings_gets_more_and_one_that_stops_is_closed(
    linked, monkeypatch
):
    _, reader, writer = linked
    payload = await next_ping(reader)
    monkeypatch.setattr(transport, "DEAD_PEER_S", 0.01)

    writer.write(frame(payload, Opcode.PONG))

    assert await next_ping(reader) != payload
    assert await reader.read() == close_frame(1011)


async def test_the_round_trip_is_the_least_of_the_last_three_answered_pings(linked, monkeypatch):
    link, reader, writer = linked
    now, measured = 0, []
    monkeypatch.setattr(pings, "monotonic", lambda: now)
    payload = await next_ping(reader)

    for seconds in (0.5, 0.125, 0.75, 0.25, 1):
        writer.write(frame(b"else", Opcode.PONG) + frame(b"", Opcode.PING))
        assert await reader.readexactly(2) == b"\x8a\0"
        now += seconds
        writer.write(frame(payload, Opcode.PONG))
        payload = await next_ping(reader)
        measured.append(link.pings.current_ms)
    now += 3

    assert measured == [500, 125, 125, 125, 250]
    assert (link.pings.current_ms, link.pings.round_trip_ms) == (None, 250)


@pytest.mark.parametrize("closed_first", [False, True])
async def test_a_client_that_neither_reads_nor_hangs_up_is_let_go(monkeypatch, closed_first):
    monkeypatch.setattr(pings, "_KEEP_ALIVE_EVERY_S", 0.01)
    monkeypatch.setattr(transport, "DEAD_PEER_S", 0.01)
    ours, theirs = socket.socketpair()
    wire, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, sock=ours)
    link, closed = transport.SocketLink(wire, set()), asyncio.Event()
    link.listen(lambda message: None, closed.set)

    with theirs:
        link.send(EncodedMessage([Rematch("x" * (transport.OUTBOX_BYTES // 2))]))
        link.flush()
        assert wire.get_write_buffer_size()
        if closed_first:
            link.close(Close.UNAUTHORIZED)

        assert await asyncio.wait_for(closed.wait(), 5)


async def test_what_was_sent_before_a_close_arrives_before_it(linked):
    link, reader, _ = linked
    messages = [EncodedMessage([Watching(count)]) for count in (1, 2)]

    for message in messages:
        link.send(message)
    link.close(Close.NOT_FOUND)
    link.send(messages[0])

    sent = b"".join(message.frames() for message in messages)
    assert await reader.read() == sent + close_frame(Close.NOT_FOUND)


async def test_a_closed_link_is_freed_without_the_garbage_collector():
    ours, theirs = socket.socketpair()
    wire, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, sock=ours)
    link, freed = transport.SocketLink(wire, set()), asyncio.Event()
    link.listen(link.data_received, link.flush)
    weakref.finalize(link._parser, freed.set)
    gc.disable()
    try:
        del link
        theirs.close()
        assert await asyncio.wait_for(freed.wait(), 10)
    finally:
        gc.enable()
