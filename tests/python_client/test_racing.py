import asyncio
import json
from random import Random

import pytest
from msgspec.structs import replace

from samedeal.records.verifier import verify
from samedeal.rules import GAMES, can_finish
from samedeal_client import Client, ClientError, IllegalMove, NotationError, Refused
from tests.race.playing import NUMBERED, Driven
from tests.records.frozen import frozen_win
from tests.support.clients import eventually
from tests.support.deals import winnable


async def test_a_race_is_created_won_and_its_record_verifies(clients):
    client = await clients.new("Zoë")
    racer, moves = await clients.solo(client)
    for move in moves:
        assert await racer.play(move)

    assert (racer.racing, racer.seat.status, racer.legal_moves()) == (False, "won", [])
    assert [(each.name, each.home) for each in await racer.finished()] == [("Zoë", 52)]
    assert racer.seat.bot
    verdict = verify(json.dumps(await client.record(racer.race.id)).encode())
    assert verdict.valid
    assert verdict.signed_by


async def test_the_board_and_the_legal_moves_are_those_of_the_deal(clients):
    client = await clients.new(bot=False)
    race = await client.create("munger", seed="example", seats=1, countdown_s=0)
    async with client.join(client.url + race.url + "#ready") as racer:
        with pytest.raises(Refused, match="not started"):
            await racer.play("draw")
        await racer.ready()
        await racer.started()
        assert racer.board["t1"] == ["##", "9D", "##", "3H"]
        assert sorted(map(str, racer.legal_moves())) == ["draw", "t1-t3", "t2-t1"]
        await racer.play("DRAW")
        assert racer.board["w"] == ["KH"]
        assert not racer.seat.bot

        with pytest.raises(IllegalMove, match="reserve"):
            await racer.play("t1-r")
        with pytest.raises(NotationError):
            await racer.play("pass")
        with pytest.raises(Refused) as refused:
            await racer.undo()
        assert refused.value.code == "undo_not_allowed"
        assert racer.seat.moves == 1
    with pytest.raises(ClientError, match="closed"):
        await racer.play("draw")


async def test_finish_sends_the_rest_home(clients):
    racer, moves = await clients.solo(game="martha")
    with pytest.raises(Refused, match="face down"):
        await racer.finish()
    for move in moves:
        if can_finish(racer.table):
            break
        await racer.play(move)
    assert await racer.finish()
    assert (racer.seat.status, racer.table.won) == ("won", True)


async def test_a_command_after_the_end_of_the_run_says_so_and_raises_nothing(clients):
    racer, moves = await clients.solo(time_limit_s=1)
    [standing] = await racer.finished()
    assert standing.status == "timed_out"
    assert (await racer.play(moves[0]), await racer.stop()) == (False, False)


async def test_commands_given_at_once_are_played_in_order(clients):
    racer, moves = await clients.solo()
    assert all(await asyncio.gather(*map(racer.play, moves)))
    assert racer.seat.status == "won"


@pytest.mark.parametrize(
    ("game", "watch", "undo"),
    [("klondike", "live", "free"), ("minerva", "sealed", "safe"), ("martha", "live", "off")],
)
async def test_what_each_viewer_keeps_is_what_the_server_would_tell_it(clients, game, watch, undo):
    ann, bob, fan = [await clients.new(name) for name in ("Ann", "Bob", "Fan")]
    race = await ann.create(game, seed="example", countdown_s=0, watch=watch, undo=undo)
    watcher = await clients.enter(fan.watch(race.id))
    racers = [await clients.enter(each.join(race.id)) for each in (ann, bob)]

    async def all_agree():
        kept = [each.race for each in (*racers, watcher)]
        told = [await each.race(race.id) for each in (ann, bob, fan)]
        return [replace(each, watching=0) for each in kept] == [
            replace(each, watching=0) for each in told
        ]

    for racer in racers:
        await eventually(all_agree)
        await racer.ready()
    rng = Random(1)
    for racer in racers:
        await racer.started()
        for step in range(60):
            if racer.seat.undoable and rng.random() < 0.2:
                await racer.undo()
            elif moves := racer.legal_moves():
                await racer.play(moves[0] if rng.random() < 0.7 else rng.choice(moves))
            if step % 20 == 0:
                await eventually(all_agree)
        await racer.stop()
        await eventually(all_agree)


async def test_a_watcher_gets_every_message_until_the_end(clients):
    ann, fan = await clients.new(), await clients.new("Fan")
    seed, moves = winnable("munger")
    race = await ann.create("munger", seed=seed, seats=1, countdown_s=0)

    async def race_through():
        async with ann.join(race.id) as racer:
            await racer.ready()
            await racer.started()
            for move in moves:
                await racer.play(move)

    async with fan.watch(race.id) as watcher, asyncio.TaskGroup() as tasks:
        tasks.create_task(race_through())
        heard = [message async for message in watcher]
    assert tuple(each.move for each in heard if hasattr(each, "move")) == moves
    assert watcher.race.standings[0].status == "won"
    assert fan.token is None


async def test_a_seat_that_an_early_start_drops_is_told(clients):
    ann, bob = await clients.new(), await clients.new("Bob")
    race = await ann.create("munger", seed="example", countdown_s=0)
    async with ann.join(race.id) as first, bob.join(race.id) as late:
        await first.ready()
        await first.start()
        await first.started()
        with pytest.raises(Refused, match="no longer have a seat"):
            await late.started()
        assert (first.racing, late.racing) == (True, False)


async def test_a_token_returns_to_the_same_seat_and_position(clients):
    ann = await clients.new()
    racer, moves = await clients.solo(ann)
    await racer.play(moves[0])
    async with Client(ann.url, token=f" {ann.token}\n") as again, again.join(racer.race.id) as same:
        assert same.board == racer.board
        assert await same.play(moves[1])


async def test_leaving_frees_the_seat_and_a_rematch_follows_a_race(clients):
    ann = await clients.new()
    racer, _ = await clients.solo(ann)
    await racer.stop()
    await racer.finished()
    rematch = await ann.rematch(racer.race.id)
    async with ann.join(rematch.id):
        await ann.leave(rematch.id)
    assert (await ann.race(rematch.id)).seats == []


async def test_quick_match_seats_two_strangers_in_one_rated_race(clients):
    async def matched(client):
        async with client.quick_match("martha-classic") as racer:
            await racer.ready()
            await racer.started()
            return racer.race

    players = [await clients.new(name, bot=False) for name in ("Ann", "Bob")]
    first, second = await asyncio.gather(*map(matched, players))
    assert (first.id, first.kind) == (second.id, "match")


async def test_refusals_carry_the_servers_code_and_words(clients):
    ann = await clients.new()
    racer, _ = await clients.solo(ann)
    stranger, forger = await clients.new("Bob"), await clients.new(token="wrong")
    garbled = await clients.new("\udcff")
    for request, code, words in [
        (lambda: ann.create("munger", seats=65), "bad_request", "seats"),
        (lambda: ann.create("spider"), "bad_request", "no game"),
        (lambda: ann.record(racer.race.id), "not_finished", "not finished"),
        (lambda: clients.enter(ann.watch("nosuchrace")), "not_found", "no such race"),
        (lambda: clients.enter(stranger.join(racer.race.id)), "race_started", "started"),
        (garbled.player, "bad_request", "JSON"),
        (forger.player, "unauthorized", "token"),
    ]:
        with pytest.raises(Refused, match=words) as refused:
            await request()
        assert refused.value.code == code


async def test_a_refused_request_has_its_reason_and_values(server):
    async with Client(server.url, "x" * 33) as client:
        with pytest.raises(Refused) as refused:
            await client.player()
    assert vars(refused.value) == {
        "code": "bad_request",
        "message": "A name has at most 32 characters.",
        "reason": "name_too_long",
        "values": {"limit": 32},
    }


@pytest.mark.parametrize("game", ["double-minerva", "canfield", "klondike-3", "freecell"])
async def test_the_table_follows_twins_refills_draws_of_three_and_cells(clients, game):
    client, (deal, commands) = await clients.new(), frozen_win(game)
    race = await client.create(game, **deal, seats=1, countdown_s=0, undo="free")
    racer = await clients.enter(client.join(race.id))
    await racer.ready()
    await racer.started()
    known = Driven(*deal.values(), game=game, undo="free").started("a", "b")

    for command in commands:
        assert await (getattr(racer, command)() if command in NUMBERED else racer.play(command))
        assert racer.board == known.play("a", command).seat("a").table.board(), command

    assert [(each.status, each.home) for each in await racer.finished()] == [
        ("won", GAMES[game].cards)
    ]
