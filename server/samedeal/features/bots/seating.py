"""Gives the server's bots their seats, and takes them away."""

import asyncio
import random
from collections.abc import Collection, Iterator
from itertools import count
from typing import get_args

from samedeal.live.hub import Hub
from samedeal.protocol.bots import LevelName, SeatedBot
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import server_bot_id
from samedeal.protocol.to_server import Leave, Ready
from samedeal.race.commands import Join
from samedeal.race.state import Race

_NAMES = "Abacus Bolt Cog Dial Dynamo Gasket Lever Piston Pulley Ratchet Rivet Spindle Sprocket"
_WORDS = _NAMES.split()


async def add_bot(hub: Hub, race_id: str, asker: str, level: LevelName) -> SeatedBot:
    """The bot is ready at once, so nothing has to run for it until the countdown."""
    race = await hub.race(race_id)
    _require_may_choose_bots(race, asker)
    taken = await hub.store.players.names(race.seat_of)
    names = free_names(level, taken.values())
    while True:
        try:
            return await _seat(hub, race_id, next(names), level)
        except Refusal as refusal:
            # Another request took this name first. The loop ends when the seats run out.
            if refusal.reason != "bot_seated":
                raise


async def remove_bot(hub: Hub, race_id: str, asker: str, bot: str) -> None:
    race = await hub.race(race_id)
    _require_may_choose_bots(race, asker)
    if bot not in race.seat_of:
        return
    if not race.seats[race.seat_of[bot]].level:
        raise Refusal.of("not_a_server_bot")
    await hub.command(race_id, bot, Leave())


def is_bot_name(name: str) -> bool:
    """Whether it has the form of the names that the server gives its bots."""
    level, _, word = name.partition(" ")
    return level.lower() in get_args(LevelName) and word in _WORDS


async def _seat(hub: Hub, race_id: str, name: str, level: LevelName) -> SeatedBot:
    bot = server_bot_id(name)
    # Sent at once, the two commands are stored in one append.
    race, _ = await asyncio.gather(
        hub.command(race_id, bot, Join(bot=True, level=level)), hub.command(race_id, bot, Ready())
    )
    return SeatedBot(race.seat_of[bot], bot, name)


def free_names(level: LevelName, taken: Collection[str]) -> Iterator[str]:
    """Each says the level. Words that nobody in the race has come first, and numbers last."""
    used = {word for name in taken for word in name.split()}
    words = sorted(random.sample(_WORDS, len(_WORDS)), key=used.__contains__)
    for number in count(1):
        suffix = f" {number}" if number > 1 else ""
        names = (f"{level.title()} {word}{suffix}" for word in words)
        yield from (name for name in names if name not in taken)


def _require_may_choose_bots(race: Race, player: str) -> None:
    if not race.policy.bots or race.policy.seating != "open":
        raise Refusal.of("bots_not_allowed")
    if race.is_host(player):
        return
    # Bots that fill the last seats start the race.
    if race.terms.host_starts or race.lobby.locked:
        raise Refusal.of("bots_chosen_by_host")
    if player not in race.seat_of:
        raise Refusal.of("bots_chosen_by_racers")
