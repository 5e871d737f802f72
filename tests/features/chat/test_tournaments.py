"""A tournament's chat, on two nodes."""

from dataclasses import replace

import pytest

from tests.features.chat.support import heard, readable, say
from tests.features.tournaments.support import ROUND, cup, open_races, refusal
from tests.support.clients import Api
from tests.support.servers import RedisServer, Server

FOUR = ("Ann", "Bob", "Cy", "Di")
SECRET = {"game": "munger", "deal": "any", "countdown_s": 0}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cup-chat")
    with (
        RedisServer(folder / "redis") as redis,
        Server(folder / "one", redis_url=redis.url) as one,
        Server(folder / "two", redis_url=redis.url) as two,
    ):
        yield one, two


@pytest.fixture
async def apis(site):
    async with Api(site[0].url) as one, Api(site[1].url) as two:
        yield one, two


async def matches(apis, settings):
    """A knockout as each node serves it, and its two matches with their players."""
    here = await cup(apis[0], FOUR, format="knockout", rounds=[settings])
    races = open_races(await here.start(1))
    pairs = [(r["id"], [p for p in here.players if p["id"] in r["players"]]) for r in races]
    return here, replace(here, api=apis[1]), *pairs


async def until_shown(socket, text):
    """A void brings a new snapshot, and a line that is freed just before comes inside it."""
    while True:
        message = await socket.next()
        if any(line.get("text") == text for line in (message, *message.get("chat", ()))):
            return


async def test_lobbies_hear_everybody_and_racers_only_their_rivals(apis):
    here, there, (first, (ann, bob)), (second, (cy, _)) = await matches(apis, SECRET)
    organiser, ann_there = await there.socket(here.organiser), await there.socket(ann)
    nobody, cy_in_lobby = await there.socket(), await here.api.socket(second, cy)
    assert "entrant" not in await say(organiser, "Press Ready")
    for socket in (ann_there, cy_in_lobby):
        await socket.until("chat", text="Press Ready")
    assert await readable(await here.api.socket(first, ann)) == ["Press Ready"]

    ann_racing, bob_racing = (await here.api.start(first, [ann, bob])).sockets
    await say(organiser, "7H")
    assert (await say(cy_in_lobby, "8H"))["entrant"]
    await say(bob_racing, "Hard one")
    for socket in (ann_racing, ann_there):
        await socket.until("chat", text="Hard one")
        assert await readable(socket) == ["Press Ready", "Hard one"]

    await bob_racing.command("stop")
    await bob_racing.until("chat", text="7H")
    bob_there = await there.socket(bob)
    assert await readable(bob_there) == ["Press Ready", "7H", "8H", "Hard one"]
    assert (await say(bob_there, "9H"))["held"]
    assert "9H" not in await readable(nobody)
    assert heard(ann_there) == ["Press Ready", "Hard one"]

    await ann_racing.command("stop")
    for socket in (ann_racing, ann_there, nobody, cy_in_lobby):
        await socket.until("chat", text="9H")


async def test_one_deal_is_kept_from_those_yet_to_play_it_until_the_round_is_void(apis):
    here, there, (first, pair), (second, (cy, _)) = await matches(apis, ROUND)
    nobody, cy_in_lobby = await there.socket(), await there.api.socket(second, cy)
    ann, bob = (await here.api.start(first, pair)).sockets
    for socket in (ann, bob):
        await socket.command("stop")
    assert (await say(ann, "7H"))["held"]
    await say(await there.socket(here.organiser), "8H")
    assert await readable(nobody) == ["8H"]
    assert await readable(cy_in_lobby) == []

    await here.ask("POST", "/void", round=1)
    await until_shown(nobody, "7H")
    await until_shown(cy_in_lobby, "8H")


async def test_a_rematch_has_a_chat_of_its_own_and_lifts_no_guard(apis):
    here = await cup(apis[0], rounds=[ROUND, ROUND])
    ann, organiser = here.players[0], await here.socket(here.organiser)
    await say(organiser, "Welcome")
    [earlier] = open_races(await here.start(1))
    await here.play(earlier)
    await here.until(lambda view: not open_races(view))
    rematch = (await here.api.post(f"/races/{earlier['id']}/rematch", ann)).json()["id"]
    await here.api.start(open_races(await here.start(2))[0]["id"], here.players)

    in_rematch, in_earlier = [await apis[1].socket(each, ann) for each in (rematch, earlier["id"])]
    await say(organiser, "7H")
    await say(in_rematch, "Elsewhere")
    assert await readable(in_rematch) == ["Elsewhere"]
    assert "7H" not in await readable(in_earlier)
    assert await readable(organiser) == ["Welcome", "7H"]
    off = await here.api.request("PATCH", f"/races/{earlier['id']}/chat", ann, json={"on": False})
    assert refusal(off) == (403, "organiser_only")


async def test_a_new_name_waits_for_the_end_of_the_round(apis):
    here = await cup(apis[0], ("Ann", "Bob"))
    await here.start(1)
    assert (await here.api.request("PATCH", "/me", here.players[0], json={"name": "7H"})).is_success
    assert {row["name"] for row in (await here.view())["standings"]} == {"Ann", "Bob"}
    await here.ask("POST", "/void", round=1)
    assert {row["name"] for row in (await here.view())["standings"]} == {"7H", "Bob"}


async def test_the_organiser_moderates(apis):
    here = await cup(apis[0])
    (ann, bob, _), there = here.players, replace(here, api=apis[1])
    anns, bobs = await there.socket(ann), await there.socket(bob)
    assert (await anns.sync())["chat_rules"]["hosts"] == [here.organiser["id"]]
    line = await say(anns, "Spam")
    assert refusal(await here.ask("DELETE", f"/chat/{line['id']}", bob)) == (403, "organiser_only")
    await here.ask("DELETE", f"/chat/{line['id']}")
    await bobs.until("chat_deleted", ids=[line["id"]])

    await here.ask("PUT", f"/silenced/{ann['id']}")
    assert (await say(anns, "More"))["message"] == "The organiser has silenced you in this chat."
    await here.ask("DELETE", f"/silenced/{ann['id']}")
    await here.ask("DELETE", f"/entrants/{bob['id']}")
    assert (await say(bobs, "Why?"))["reason"] == "chat_removed"
    assert (await say(anns, "Sorry"))["type"] == "chat"
    await here.ask("PATCH", "/chat", on=False)
    assert (await say(anns, "Hello?"))["reason"] == "chat_off_by_host"

    own = await here.ask("PUT", f"/silenced/{here.organiser['id']}")
    assert refusal(own)[1] == "chat_host_not_silenced"
    assert refusal(await replace(here, id="nowhere").ask("PATCH", "/chat", on=True))[0] == 404
