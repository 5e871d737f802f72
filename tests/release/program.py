"""Makes every call of the Python client of 453d4c6, then prints where its modules came from."""

import asyncio
import sys
from contextlib import AsyncExitStack

from samedeal.rules import can_finish
from samedeal_client import Client, ClientError, Refused


async def main(url, seed, *line):
    async with AsyncExitStack() as stack:
        ann, bob, cy, dee = [
            await stack.enter_async_context(Client(url, name, bot=False, patience_s=5))
            for name in ("Ann", "Bob", "Cy", "Dee")
        ]
        await asyncio.gather(series(ann, bob, seed, line), match(cy, dee))
        await unknown_game(cy)
        async with Client(url, token=ann.token) as again:
            assert (await again.player()).name == "Ann"


async def series(ann, bob, seed, line):
    race = await ann.create("munger", seed=seed, seats=3, countdown_s=0, undo="free")
    async with bob.join(race.id):
        pass
    await bob.leave(race.id)
    async with Client(ann.url) as visitor, visitor.watch(ann.url + race.url) as watcher:
        assert watcher.race.seats == []
        heard = asyncio.create_task(messages(watcher))
        standings = await friendly(ann, bob, race.id, line)
        assert {"Joined", "Started", "Moved", "Undone", "SeatEnded", "Finished"} <= await heard
        assert await watcher.finished() == standings
    assert (await bob.race(race.id)).standings == standings
    assert (await bob.record(race.id))["format"] == "samedeal-record/1"
    assert await refusal(bob.race("222222222222")) == "not_found"

    rematch = await ann.rematch(race.id)
    assert (await bob.rematch(race.id)).id == rematch.id
    assert rematch.tally[(await ann.player()).id] == 1
    async with ann.join(rematch.id) as racer:
        bot = await ann.add_bot(rematch.id, "beginner")
        await racer.ready()
        await racer.start()
        await racer.started()
        assert [seat.level for seat in racer.race.seats if seat.seat == bot.seat] == ["beginner"]
        assert await racer.play(racer.legal_moves()[0])
        assert await racer.stop()


async def friendly(ann, bob, race_id, line):
    async with ann.join(race_id) as first:
        # Bob is absent for a while, which later servers tell the lobby.
        async with bob.join(race_id) as second:
            await second.ready()
        await first.ready()
        assert [seat.name for seat in (await ann.race(race_id)).seats] == ["Ann", "Bob"]
        async with bob.join(race_id) as second:
            await first.start()
            await asyncio.gather(first.started(), second.started())
            dealt = second.board
            assert await refusal(second.undo()) == "undo_not_allowed"
            assert await second.play(line[0])
            assert second.board != dealt
            assert await second.undo()
            assert second.board == dealt
            assert await second.stop()
        moves = iter(line)
        while not can_finish(first.table):
            assert await first.play(next(moves))
        assert await first.finish()
        standings = await first.finished()
    assert [(each.name, each.status) for each in standings] == [("Ann", "won"), ("Bob", "stopped")]
    return standings


async def match(*clients):
    async def run(client):
        async with client.quick_match("martha") as racer:
            await racer.ready()
            await racer.started()
            assert racer.race.rated
            assert await racer.stop()
            return await racer.finished()

    first, second = await asyncio.gather(*map(run, clients))
    assert first == second
    assert {each.name for each in first} == {"Cy", "Dee"}


async def unknown_game(client):
    race = await client.create("freecell", number=617)
    try:
        async with client.watch(race.id):
            raise AssertionError("It follows a game that it does not know.")
    except ClientError as error:
        problem = str(error)
    assert "does not know 'freecell'. Upgrade it." in problem, problem


async def messages(watcher):
    return {type(message).__name__ async for message in watcher}


async def refusal(call):
    try:
        await call
    except Refused as refused:
        return refused.code


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    for name, module in sys.modules.items():
        if name.startswith("samedeal"):
            print(module.__file__)
