"""Cancelling and unlisting races, and dealing with tournaments."""

import gzip

import pytest
from msgspec.structs import replace

from samedeal.features.matchmaking.conduct import walked_out
from samedeal.features.tournaments.moderated import set_name
from samedeal.hosting.backup.export import write_backup
from samedeal.live.unlisted import set_unlisted
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.race.commands import Close, Join
from samedeal.race.events import MODERATOR, Cancelled
from samedeal.race.policies import DAILY, MATCH
from samedeal.race.transitions import fold
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from tests.features.chat.support import Lobby
from tests.features.tournaments.support import ROUND, cup, open_races, refusal
from tests.records.logs import NOON, Log
from tests.support.clients import eventually
from tests.support.deals import winnable
from tests.support.seasons import finished


@pytest.mark.parametrize("stage", ["waiting", "countdown", "racing"])
@pytest.mark.parametrize("plan", [{"creator": "ann"}, {"policy": MATCH}])
@pytest.mark.parametrize("format_version", [1, 2])
def test_a_cancelled_race_verifies_and_blames_nobody(stage, plan, format_version):
    log = Log(Settings("munger", 2), **plan)
    log.events[0] = replace(log.events[0], format_version=format_version)
    log.race = fold(log.events)
    if stage == "waiting":
        log.do("ann", Join())
    else:
        log.start("ann", "bob")
        if stage == "countdown":
            del log.events[-1]
            log.race, log.now = fold(log.events), log.events[-1].at
    assert log.race.status == stage

    log.do(None, Close())

    assert judge(log.events).cancelled_by_moderator
    assert not walked_out(log.race, "ann")


def test_a_win_and_a_daily_try_stand():
    seed, line = winnable("munger")
    won = Log(Settings("munger", 2), seed)
    won.start("ann", "bob")
    won.play("ann", *line, pause=0)
    daily = Log(Settings("munger", 1), policy=DAILY, embargo_until=NOON + 86_400_000)
    daily.start("ann")

    for log, reason in ((won, "race_has_winner"), (daily, "only_try_begun")):
        with pytest.raises(Refusal) as refused:
            log.do(None, Close())
        assert refused.value.reason == reason
        with pytest.raises(Impossible):
            judge([*log.events, Cancelled(log.race.seq + 1, log.now, None, MODERATOR)])


async def test_racers_are_told_that_a_moderator_cancelled_their_race(api, mod):
    lobby = await Lobby.opened(api)
    ann, _ = await lobby.start()

    for _ in range(2):
        await mod.do(f"races/{lobby.id}/cancel", reason="Cheating")

    told = await ann.until("cancelled")
    assert (told["reason"], told["by_host"], told["by_moderator"]) == ("left", False, True)
    assert (await api.race(lobby.id))["cancelled_by_moderator"]
    assert [(each["action"], each["race"]) for each in await mod.actions()] == [
        ("cancel", lobby.id)
    ]


async def test_a_moderator_cannot_strike_out_what_they_play_in(api, mod):
    bob = await api.player("Bob")
    race = await api.start((await api.create(bob, seats=2))["id"], [mod.player, bob])
    event = await cup(api, ["Bob"])
    await event.ask("POST", "/join", mod.player)
    await event.start(1)

    assert refusal(await mod.ask(f"races/{race.id}/cancel")) == (403, "own_race")
    assert refusal(await mod.ask(f"tournaments/{event.id}/end")) == (403, "own_tournament")


async def test_an_unlisted_race_stays_off_the_lists_until_it_is_listed_again(api, mod):
    lobby = await Lobby.opened(api, listed=True)

    async def lists_with_it():
        paths = ("/", "/api/v1/races")
        return [path for path in paths if lobby.id in (await api.http.get(path)).text]

    assert lobby.id in [each["id"] for each in (await mod.get("races"))["races"]]
    await mod.do(f"races/{lobby.id}/unlist")
    assert await lists_with_it() == []
    await lobby.finish()
    assert await lists_with_it() == []
    [found] = (await mod.get("races", q=f"{api.url}/r/{lobby.id}/overlay?x=1"))["races"]
    assert (found["status"], found["unlisted"]) == ("finished", True)

    await mod.do(f"races/{lobby.id}/relist")
    assert await lists_with_it() == ["/", "/api/v1/races"]


async def test_what_a_moderator_has_changed_is_in_a_backup(node, tmp_path):
    [race_id] = await node.play(finished(*await node.players("Ann Bob"), listed=True))
    await set_unlisted(node.store.database, race_id, True)
    await set_name(node.store.database, race_id, "Plain Cup")

    with (tmp_path / "backup").open("wb") as file:
        await write_backup(node.store, file)

    kept = gzip.decompress((tmp_path / "backup").read_bytes())
    assert (b":unlisted" in kept, b":tournament-names" in kept) == (True, True)


async def test_a_tournament_is_renamed_unlisted_and_ended_and_still_verifies(api, mod):
    event = await cup(api, ["Ann", "Bob"], name="Vile Cup", listed=True, rounds=[ROUND] * 3)
    await event.play(open_races(await event.start(1))[0], winner=event.players[0])
    await event.until(lambda view: view["rounds"][0]["status"] == "ended")
    [race] = open_races(await event.start(2))
    socket, at = await event.socket(), f"tournaments/{event.id}"

    found = await mod.get("races", q=race["id"])
    assert [each["name"] for each in found["tournaments"]] == ["Vile Cup"]
    assert refusal(await mod.ask(f"races/{race['id']}/cancel"))[1] == "race_of_tournament"
    await mod.do(f"{at}/rename", name="Plain Cup")
    while "Plain Cup" not in str(await socket.next()):
        pass
    await mod.do(f"{at}/end")

    winner = event.players[0]["id"]
    pages = [f"/t/{event.id}{end}" for end in ("", "/screen", "/overlay")]
    for path in (*pages, f"/t/new?from={event.id}", f"/p/{winner}", "/"):

        async def is_renamed(path=path):
            page = (await api.http.get(path)).text
            return "Plain Cup" in page and "Vile" not in page

        await eventually(is_renamed)
    record = await api.get(f"/{at}/record")
    assert (await api.post("/verify", content=record.content)).json()["valid"]

    await mod.do(f"{at}/unlist")

    async def is_unlisted():
        return event.id not in (await api.get("/tournaments")).text

    await eventually(is_unlisted)
    assert (await api.get(f"/players/{winner}/podiums")).json() == {"podiums": []}
