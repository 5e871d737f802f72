"""`samedeal bot`"""

import asyncio
import signal
from contextlib import suppress
from typing import Annotated

import typer
from msgspec.structs import replace

from samedeal.cli.console import fail, say, show
from samedeal.features.bots.bot import Bot
from samedeal.features.bots.levels import LEVELS, Level
from samedeal.features.bots.planning import plan
from samedeal.protocol.bots import LevelName
from samedeal.protocol.views import Standing
from samedeal_client import Client, ClientError, Racer, Refused
from samedeal_client.address import Address

_WITHDRAW_WITHIN_S = 2
_INTERRUPTED = 130


def bot(
    url: Annotated[str, typer.Argument(help="The race's link, on any server.")],
    level: Annotated[LevelName, typer.Option(help="How well and how fast it plays.")] = "casual",
    name: Annotated[str | None, typer.Option(help="The name of the new player.")] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="SAMEDEAL_TOKEN", help="Play as this player, who must be a bot."),
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Do not pause between moves.")] = False,
) -> None:
    """Join a race as a bot, play it, and print the standings."""
    chosen = replace(LEVELS[level], beat_s=0) if fast else LEVELS[level]
    try:
        if Address.read(url).race is None:
            fail("That is not a race's link, which looks like https://cards.example.org/r/<id>.")
        client = Client(url, f"{level.title()} Bot" if name is None else name, token=token)
        standings = asyncio.run(_race(client, url, chosen))
    except ClientError as error:
        fail(str(error))
    except (KeyboardInterrupt, asyncio.CancelledError):
        raise typer.Exit(_INTERRUPTED) from None
    show(map(standing_text, standings))


def standing_text(standing: Standing) -> str:
    minutes, seconds = divmod(standing.time_ms // 1000, 60)
    ending = "won in" if standing.status == "won" else f"{standing.home} home after"
    result = f"{ending} {minutes}:{seconds:02}, {standing.score} points"
    return f"{standing.place}. {standing.name}: {result}"


async def _race(client: Client, link: str, level: Level) -> list[Standing]:
    if task := asyncio.current_task():
        # Not by `add_signal_handler`, which Windows lacks.
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
    async with client:
        if not (await client.player()).bot:
            raise ClientError("That token is a person's. A bot must be labelled as one.")
        async with client.join(link) as racer:
            say(f"{racer.seat.name} has a seat at {client.url}{racer.race.url}")
            try:
                await _play(racer, level)
            except asyncio.CancelledError:
                await _withdraw(client, racer)
                raise
            if racer.race.status != "finished":
                say(f"It has ended with {racer.seat.home} cards home. Waiting for the others.")
            return await racer.finished()


async def _play(racer: Racer, level: Level) -> None:
    player = Bot(racer, level, lambda *given: asyncio.to_thread(plan, *given), asyncio.sleep)
    await racer.ready()
    await racer.started()
    while racer.racing:
        try:
            await player.run()
        except Refused as refusal:
            if refusal.code == "rate_limited":  # The run has reached its limit of moves.
                await racer.stop()
            elif refusal.code != "conflict":
                raise


async def _withdraw(client: Client, racer: Racer) -> None:
    """Stop the run or give up the seat, so that nobody waits for a bot that has gone."""
    with suppress(ClientError, TimeoutError):
        async with asyncio.timeout(_WITHDRAW_WITHIN_S):
            await (racer.stop() if racer.racing else client.leave(racer.race.id))
