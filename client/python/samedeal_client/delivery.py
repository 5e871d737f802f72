"""Sends a message until it is answered, across lost connections."""

from collections.abc import Callable
from typing import Any

from samedeal.protocol.to_client import Moved, Rejected, SeatEnded, ServerMessage, Undone
from samedeal.protocol.to_server import ClientMessage, Finish, Numbered, Play, Say, Stop, Undo
from samedeal_client.backoff import Backoff
from samedeal_client.channel import Channel, RaceChannel
from samedeal_client.errors import Refused

_CONFLICT = {
    "conflict": "Another connection of this player moved first. The table shows its move.",
    "out_of_order": "The server has lost the latest moves. The table shows those that it has.",
}


async def deliver(
    channel: Channel[Any, Any], message: ClientMessage, done: Callable[[], object]
) -> None:
    """Send until `done`. Raises `Refused` if it is rejected for good, or for too long."""
    backoff = Backoff(channel.patience_s)
    while rejected := await _answer(channel, message, done):
        refusal = Refused(rejected.code, rejected.message, rejected.reason, rejected.values)
        final = rejected.retry_after_ms is None and rejected.code != "unavailable"
        if final or rejected.reason == "chat_unavailable":
            raise refusal
        await backoff.wait(refusal, (rejected.retry_after_ms or 0) / 1000)


async def deliver_command(channel: RaceChannel, command: Numbered) -> None:
    """It is sent again under the same number, so it is played once at most.

    On return, and after a `conflict`, the state shows what the server has stored.
    """
    acknowledged = False

    def listen(message: ServerMessage) -> None:
        nonlocal acknowledged
        acknowledged = acknowledged or _acknowledges(message, command, channel.state.you)

    try:
        with channel.listening(listen):
            await deliver(channel, command, lambda: acknowledged)
    except Refused as refusal:
        if refusal.code not in ("conflict", "out_of_order"):
            raise
        await channel.until(lambda: channel.socket)
        raise Refused("conflict", _CONFLICT[refusal.code], refusal.reason, refusal.values) from None


async def _answer(
    channel: Channel[Any, Any], message: ClientMessage, done: Callable[[], object]
) -> Rejected | None:
    """None once done. An open socket always answers, so it sends again only on a new one."""
    n = message.n if isinstance(message, Numbered) else None
    rejections: list[Rejected] = []

    def listen(answer: object) -> None:
        if not (isinstance(answer, Rejected) and answer.n == n):
            return
        # A line of the chat may be on its way at the same time as another message without a number.
        if isinstance(message, Say) or not answer.reason.startswith("chat_"):
            rejections.append(answer)

    def answered() -> object:
        return done() or rejections

    def needs_sending() -> bool:
        return channel.socket not in (None, sent_on)

    sent_on = None
    with channel.listening(listen):
        while not answered():
            if channel.socket and needs_sending():
                sent_on = channel.socket
                await sent_on.send(message)
            await channel.until(lambda: answered() or needs_sending())
    return None if done() else rejections[0]


def _acknowledges(message: ServerMessage, command: Numbered, you: int | None) -> bool:
    if isinstance(message, Rejected):
        return (message.code, message.n) == ("duplicate", command.n)
    if not isinstance(message, Moved | Undone | SeatEnded):
        return False
    return message.seat == you and _acknowledged_command(message) == command


def _acknowledged_command(message: Moved | Undone | SeatEnded) -> Numbered | None:
    match message:
        case Moved():
            return Play(message.n, message.move)
        case Undone():
            return Undo(message.n)
        case SeatEnded(status="stopped"):
            return Stop(message.n)
        case SeatEnded(status="won"):
            return Finish(message.n)
    return None
