import asyncio
import json

import pytest
from websockets.frames import Frame, Opcode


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
