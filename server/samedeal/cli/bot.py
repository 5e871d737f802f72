"""`samedeal bot`"""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer
from msgspec.structs import replace

from samedeal.cli.console import fail, say, show
from samedeal.features.bots.bot import Bot
from samedeal.features.bots.levels import LEVELS, Level
from samedeal.features.bots.planning import plan
from samedeal.protocol.bots import LevelName
from samedeal.protocol.tournaments import TournamentStanding
from samedeal.protocol.views import Standing
from samedeal_client import Client, ClientError, Racer, Refused
from samedeal_client.address import Address

_WITHDRAW_WITHIN_S = 2
_INTERRUPTED = 130


def bot(
    url: Annotated[str, typer.Argument(help="A race's or a tournament's link, on any server.")],
    level: Annotated[LevelName, typer.Option(help="How well and how fast it plays.")] = "casual",
    name: Annotated[str | None, typer.Option(help="The name of the new player.")] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="SAMEDEAL_TOKEN", help="Play as this player, who must be a bot."),
    ] = None,
    invitation: Annotated[
        str | None, typer.Option(help="An invitation's link, for a site that is for members only.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Do not pause between moves.")] = False,
) -> None:
    """Join a race or a tournament as a bot, play it, and print the standings."""
    chosen = replace(LEVELS[level], beat_s=0) if fast else LEVELS[level]
    try:
        address = Address.read(url)
        if not (address.race or address.tournament):
            if "/invite/" in url:
                fail("That is an invitation. Give it as --invitation, beside a race's link.")
            fail(
                "That is not a race's link or a tournament's, which look like "
                "https://cards.example.org/r/<id> and https://cards.example.org/t/<id>."
            )
        name = f"{level.title()} Bot" if name is None else name
        client = Client(url, name, token=token, invitation=invitation)
        play = _race if address.race else _tournament
        lines = asyncio.run(_as_bot(client, partial(play, client, url, chosen)))
    except ClientError as error:
        if isinstance(error, Refused) and error.reason == "invitation_needed":
            fail("That site is for its members. Give --invitation, or a bot's --token.")
        fail(str(error))
    except (KeyboardInterrupt, asyncio.CancelledError):
        raise typer.Exit(_INTERRUPTED) from None
    show(lines)


def standing_text(standing: Standing) -> str:
    minutes, seconds = divmod(standing.time_ms // 1000, 60)
    ending = "won in" if standing.status == "won" else f"{standing.home} home after"
    result = f"{ending} {minutes}:{seconds:02}, {standing.score} points"
    return f"{standing.place}. {standing.name}: {result}"


def row_text(row: TournamentStanding) -> str:
    points = f"{row.points:g} point{'' if row.points == 1 else 's'}"
    final = f", place {row.final_place} in the final" if row.final_place else ""
    return f"{row.place}. {row.name}: {points}{final}"


async def _as_bot(client: Client, play: Callable[[], Awaitable[list[str]]]) -> list[str]:
    if task := asyncio.current_task():
        # Not by `add_signal_handler`, which Windows lacks.
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
    async with client:
        if not (await client.player()).bot:
            raise ClientError("That token is a person's. A bot must be labelled as one.")
        return await play()


async def _race(client: Client, link: str, level: Level) -> list[str]:
    async with client.join(link) as racer:
        say(f"{racer.seat.name} has a seat at {client.url}{racer.race.url}")
        try:
            await racer.ready()
            await racer.started()
            await play_run(racer, level)
        except asyncio.CancelledError:
            await _give_up(racer.stop() if racer.racing else client.leave(racer.race.id))
            raise
        if racer.race.status != "finished":
            say(f"It has ended with {racer.seat.home} cards home. Waiting for the others.")
        return [*map(standing_text, await racer.finished())]


async def _tournament(client: Client, link: str, level: Level) -> list[str]:
    async with client.enter(link) as entrant:
        say(f"{(await client.player()).name} has entered {client.url}{entrant.tournament.url}")
        racer = None
        try:
            async for racer in entrant.races():
                say(f"Round {entrant.tournament.round}: {client.url}{racer.race.url}")
                await play_run(racer, level)
        except asyncio.CancelledError:
            running = [racer.stop()] if racer and racer.racing else []
            await _give_up(client.withdraw(link), *running)
            raise
        if entrant.tournament.status in ("waiting", "running"):
            raise ClientError("It was removed from the tournament, or has withdrawn elsewhere.")
        return [*map(row_text, await entrant.finished())]


async def play_run(racer: Racer, level: Level) -> None:
    player = Bot(racer, level, lambda *given: asyncio.to_thread(plan, *given), asyncio.sleep)
    while racer.racing:
        try:
            await player.run()
        except Refused as refusal:
            if refusal.code == "rate_limited":  # The run has reached its limit of moves.
                await racer.stop()
            elif refusal.code != "conflict":
                raise


async def _give_up(*steps: Awaitable[object]) -> None:
    """So that nobody waits for a bot that has gone."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_WITHDRAW_WITHIN_S):
            await asyncio.gather(*steps, return_exceptions=True)
