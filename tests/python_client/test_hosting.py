"""A host, a series and its chat, through the Python client alone."""

import asyncio
from time import time_ns

import pytest

from samedeal.protocol.settings import Settings
from samedeal.race.host import IDLE_MS
from samedeal_client import Refused
from tests.records import logs
from tests.support.clients import eventually


async def reason(awaitable):
    with pytest.raises(Refused) as refused:
        await awaitable
    return refused.value.reason


async def comes_true(condition):
    async def check():
        return condition()

    await eventually(check)


async def racing(clients, race, *players):
    racers = [await clients.enter(player.join(race.id)) for player in players]
    for racer in racers:
        await racer.ready()
    await asyncio.gather(*(racer.started() for racer in racers))
    return racers


async def test_a_host_who_does_not_race_runs_a_lobby(clients):
    hal, ann, eve = [await clients.new(name) for name in ("Hal", "Ann", "Eve")]
    race = await hal.create("munger", seed="example", countdown_s=0, host_starts=True)
    host, watcher = hal.host(race.id), await clients.enter(hal.watch(race.id))
    racer, stranger = [await clients.enter(each.join(race.id)) for each in (ann, eve)]
    assert await reason(eve.host(race.id).cancel()) == "host_only"

    await stranger.ready()
    assert await reason(stranger.start()) == "host_starts"
    await host.remove(stranger.seat.seat, stranger.seat.player)
    assert await reason(stranger.started()) == "not_seated"
    await host.set_seats(3)
    await host.lock()
    await host.readmit((await eve.player()).id)
    assert await reason(clients.enter(eve.join(race.id))) == "lobby_locked"

    assert [each.id for each in await hal.hosted()] == [race.id]
    await racer.ready()
    await watcher.start()
    await racer.started()
    assert (racer.race.settings.seats, racer.race.lobby.removed) == (3, [])
    await host.hand_on(racer.seat.player)
    await ann.host(race.id).cancel()
    with pytest.raises(Refused, match="cancelled by its host"):
        await racer.finished()
    assert not await racer.play("draw")


async def test_a_waiting_racer_is_taken_along_to_the_hosts_next_game(clients):
    ann, bob = await clients.new("Ann"), await clients.new("Bob")
    first = await ann.create("munger", deal="any", countdown_s=0)
    for racer in await racing(clients, first, ann, bob):
        await racer.stop()
    replaced = await bob.rematch(first.id)
    waiting = await clients.enter(bob.join(replaced.id))
    await waiting.ready()
    started = asyncio.create_task(waiting.started())

    race = await ann.rematch(first.id, game="martha")
    await racing(clients, replaced, ann)
    await started
    assert (waiting.race.id, waiting.race.game, waiting.racing) == (race.id, "martha", True)
    assert await waiting.play(waiting.legal_moves()[0])
    series = await bob.series(race.id)
    assert (series.current, [each.game for each in series.races]) == (race.id, ["munger", "martha"])
    assert await bob.series(bob.url + series.url) == series


async def test_practice_is_restarted(clients):
    ann = await clients.new()
    first, moves = await clients.solo(ann)
    dealt = first.board
    await first.play(moves[0])
    again = await clients.enter(ann.join((await ann.restart(first.race.id)).id))
    await again.started()
    assert (again.board, again.race.known_deal) == (dealt, True)


async def test_a_warning_is_dismissed(clients, server):
    hal, ann = await clients.new("Hal"), await clients.new("Ann")
    host, player = (await hal.player()).id, (await ann.player()).id
    began = time_ns() // 10**6 - IDLE_MS - 1000
    log = logs.Log(Settings("munger", seats=1, countdown_s=0), at=began, creator=host)
    log.start(player)
    race_id = await logs.stored(server, log)
    racer = await clients.enter(ann.join(race_id))
    await hal.host(race_id).remove(0)
    await comes_true(lambda: racer.warned_until)
    await racer.here()
    assert (racer.warned_until, racer.racing) == (None, True)
    assert await reason(hal.host(race_id).remove(0)) == "not_idle"


async def test_a_spectators_line_waits_for_the_end_of_a_run(clients):
    ann, bob, sam = [await clients.new(name) for name in ("Ann", "Bob", "Sam")]
    race = await ann.create("munger", seed="example", countdown_s=0)
    spectator = await clients.enter(sam.watch(race.id))
    first, second = await racing(clients, race, ann, bob)
    heard = aiter(first.chat)

    card = await spectator.chat.say("The King is under t3")
    luck = await second.chat.say("Good luck")
    assert (await anext(heard)).id == luck.id
    assert [line.text for line in first.chat.lines] == ["Good luck"]
    await first.stop()
    assert ((await anext(heard)).id, card.name) == (card.id, "Sam")
    assert [line.text for line in second.chat.lines] == ["Good luck"]


async def test_lines_are_muted_deleted_and_refused(clients):
    ann, eve = await clients.new("Ann"), await clients.new("Eve")
    race = await ann.create("munger", seed="example")
    host = ann.host(race.id)
    mine, hers = [(await clients.enter(each.watch(race.id))).chat for each in (ann, eve)]
    line = await hers.say("Buy my cards")
    await comes_true(lambda: mine.lines)
    mine.muted.add(line.player)
    assert (mine.lines, hers.lines) == ([], [line])

    await host.delete_line(line.id)
    await comes_true(lambda: not hers.lines)
    assert await reason(hers.say("x" * 5000)) == "chat_too_long"
    await host.silence(line.player)
    assert await reason(hers.say("Why?")) == "chat_silenced"
    await host.silence(line.player, silenced=False)
    await hers.say("Sorry")
    await host.set_chat(on=False)
    await comes_true(lambda: hers.rules.mode == "off")
