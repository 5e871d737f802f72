"""Gives the server's bots their seats, and takes them away."""

import asyncio
import secrets
from collections.abc import Iterable

from samedeal.live.hub import Hub
from samedeal.protocol.bots import LevelName, SeatedBot
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Leave, Ready
from samedeal.race import lobby
from samedeal.race.commands import Join
from samedeal.race.state import Race

_NAMES = "Abacus Bolt Cog Dial Dynamo Gasket Lever Piston Pulley Ratchet Rivet Spindle Sprocket"


async def add_bot(hub: Hub, race_id: str, asker: str, level: LevelName) -> SeatedBot:
    """The bot is ready at once, so nothing has to run for it until the countdown."""
    race, join = await hub.race(race_id), Join(bot=True, level=level)
    _require_say(race, asker)
    # A trial, so that a lobby that is full or closed leaves no player behind.
    lobby.join(race, "", join, race.at)

    players = hub.store.players
    name = _name(level, (await players.names(race.seat_of)).values())
    bot = await players.add(name, bot=True)
    # Asked together, the two go into the log together.
    joined, readied = await asyncio.gather(
        hub.command(race_id, bot.id, join),
        hub.command(race_id, bot.id, Ready()),
        return_exceptions=True,
    )
    if isinstance(joined, BaseException):
        raise joined
    if isinstance(readied, BaseException):
        raise readied
    return SeatedBot(joined.seat_of[bot.id], bot.id, name)


async def remove_bot(hub: Hub, race_id: str, asker: str, bot: str) -> None:
    race = await hub.race(race_id)
    _require_say(race, asker)
    if bot not in race.seat_of:
        return
    if not race.seats[race.seat_of[bot]].level:
        raise Refusal.of("not_a_server_bot")
    await hub.command(race_id, bot, Leave())


def _name(level: LevelName, taken: Iterable[str]) -> str:
    """It says the level, wherever a name is shown."""
    words = {word for name in taken for word in name.split()}
    unused = [each for each in _NAMES.split() if each not in words]
    return f"{level.title()} {secrets.choice(unused or _NAMES.split())}"


def _require_say(race: Race, player: str) -> None:
    if not race.policy.bots:
        raise Refusal.of("bots_not_allowed")
    if player != race.created.creator and player not in race.seat_of:
        raise Refusal.of("bots_chosen_by_racers")
