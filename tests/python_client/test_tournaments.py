"""Whole tournaments through the Python client."""

import asyncio
import csv
from random import Random

import pytest

from samedeal_client import Client, ClientError, Refused
from samedeal_client.address import Address, tournament_id
from tests.features.tournaments.support import ROUND
from tests.python_client.cable import Cable
from tests.support.clients import eventually


async def create(clients, kind="points", rounds=1, **rules):
    """Its organiser's client and controls, and its link."""
    olga = await clients.new("Olga")
    created = await olga.create_tournament("Cup", kind, [ROUND] * rounds, **rules)
    return olga, olga.organiser(created.id), olga.url + created.url


async def enter(clients, link, name):
    return await clients.enter((await clients.new(name)).enter(link))


async def play(entrant, move):
    """On the seed `example`, `t1-t3` scores and `draw` does not. Returns the rounds raced in."""
    rounds = []
    async for racer in entrant.races():
        rounds.append(racer.race.tournament.round)
        await racer.play(move)
    return rounds


async def until(condition):
    async def check():
        return condition()

    await eventually(check)


def table(standings):
    return [(each.place, each.name, each.points) for each in standings]


def test_a_tournaments_link_is_read():
    link = "https://example.org/cards/t/abc/projector?x=1"
    assert Address.read(link) == Address("https://example.org/cards", False, None, "abc")
    assert tournament_id(link) == tournament_id("abc") == "abc"
    with pytest.raises(ClientError, match="neither a tournament's id nor its link"):
        tournament_id("https://example.org/r/abc")


async def test_a_knockout_is_played_through_lost_connections(clients, monkeypatch):
    rng = Random(1)
    Cable(monkeypatch).cuts = lambda: rng.random() < 0.05
    olga, organiser, link = await create(clients, "knockout", best_of=3)
    follower = await clients.enter((await clients.new(url=link)).follow(link))
    ann, bob = [await enter(clients, link, name) for name in ("Ann", "Bob")]

    await organiser.start_round(1)

    assert await asyncio.gather(play(ann, "t1-t3"), play(bob, "draw")) == [[1, 1], [1, 1]]
    assert table(await follower.finished()) == [(1, "Ann", 1), (2, "Bob", 0)]
    assert follower.tournament == await olga.tournament(link)
    assert ann.tournament.you.standing.place == 1
    rows = csv.DictReader((await olga.standings_csv(link)).splitlines())
    assert [(row["place"], row["name"]) for row in rows] == [("1", "Ann"), ("2", "Bob")]


async def test_an_entrant_plays_on_after_a_void_round_and_a_change_of_plan(clients):
    _, organiser, link = await create(clients)
    ann, bob = [await enter(clients, link, name) for name in ("Ann", "Bob")]
    anns, bobs = asyncio.create_task(play(ann, "t1-t3")), bob.races()
    await organiser.start_round(1)
    racer = await anext(bobs)
    await until(lambda: any(seat.status == "stopped" for seat in racer.race.seats))

    await organiser.void_round(1)
    with pytest.raises(Refused, match="cancelled by its tournament"):
        await racer.finished()
    assert not await racer.play("draw")
    await organiser.plan_round(2, **ROUND)
    await organiser.start_round(1)
    assert (await anext(bobs)).race.id != racer.race.id
    rest = asyncio.create_task(anext(bobs, None))
    await until(lambda: ann.tournament.rounds[0].status == "ended")
    await organiser.pause()
    with pytest.raises(Refused, match="paused"):
        await organiser.start_round(2)
    await organiser.end()

    assert (await anns, await rest) == ([1, 1], None)
    assert table(await bob.finished()) == [(1, "Ann", 1), (2, "Bob", 0)]


async def test_an_entrant_who_was_marked_absent_comes_back(clients):
    _, organiser, link = await create(clients, rounds=3, ready_s=1)
    ann, bob = [await enter(clients, link, name) for name in ("Ann", "Bob")]
    for number in (1, 2):
        await organiser.start_round(number)
        await until(lambda n=number: ann.tournament.rounds[n - 1].status == "ended")
    assert ann.tournament.entrants == 0

    playing = asyncio.gather(play(ann, "draw"), play(bob, "draw"))
    await until(lambda: ann.tournament.entrants == 2)
    await organiser.end()
    assert await playing == [[], []]


async def test_the_races_end_with_a_withdrawal_or_a_removal(clients):
    olga, organiser, link = await create(clients)
    client = await clients.new("Ann")
    ann, bob = await clients.enter(client.enter(link)), await enter(clients, link, "Bob")
    await organiser.add_bots("expert", 2)
    assert [each.id for each in await client.own_tournaments()] == [ann.tournament.id]
    assert ann.tournament.id not in str(await client.listed_tournaments())
    await organiser.start_round(1)
    # Bob's lobby waits for Ann.
    bobs = asyncio.create_task(play(bob, "draw"))
    with pytest.raises(Refused) as refused:
        await client.organiser(link).end()
    assert refused.value.reason == "organiser_only"

    await organiser.remove(bob.tournament.you.standing.player)
    await client.withdraw(link)

    assert await asyncio.gather(bobs, play(ann, "draw")) == [[], []]
    statuses = sorted(each.status for each in (await olga.tournament(link)).standings)
    assert statuses == ["in", "in", "removed", "withdrawn"]
    await organiser.end()
    with pytest.raises(Refused, match="before any round"):
        await ann.finished()


async def test_the_organiser_moderates_the_chat(clients):
    _, organiser, link = await create(clients)
    chat = (await enter(clients, link, "Eve")).chat
    line = await chat.say("Buy my cards")

    await organiser.delete_line(line.id)
    await until(lambda: not chat.lines)
    await organiser.silence(line.player)
    with pytest.raises(Refused) as refused:
        await chat.say("Why?")
    assert refused.value.reason == "chat_silenced"
    await organiser.silence(line.player, silenced=False)
    await chat.say("Sorry")
    await organiser.set_chat(on=False)
    await until(lambda: chat.rules.mode == "off")


async def test_a_loop_that_is_left_early_closes_its_race(clients):
    _, organiser, link = await create(clients)
    await organiser.add_bots()
    async with Client(link) as client, client.enter(link) as entrant:
        await organiser.start_round(1)
        racer = await anext(entrant.races())
    with pytest.raises(ClientError, match="was closed"):
        await racer.finished()
    await organiser.end()
