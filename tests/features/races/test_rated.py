"""Races that their creator makes rated, on a site for members only."""

import pytest
from msgspec import to_builtins

from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_url
from tests.support.clients import Api, eventually
from tests.support.servers import Server

RATED = {"game": "munger", "deal": "any", "watch": "sealed", "rated": True, "countdown_s": 0}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club"), "--members-only") as running:
        yield running


@pytest.fixture
async def members(club):
    """A client, three people and a bot."""
    async with open_installation(private_url(club.data_dir)) as store, Api(club.url) as api:
        people = [await store.players.add(name) for name in ("Ann", "Bob", "Cy")]
        yield api, *to_builtins([*people, await store.players.add("Cog", bot=True)])


def reason(answer):
    return answer.json()["error"]["reason"]


async def finished(api, race, players):
    running = await api.start(race["id"], players)
    for socket in running.sockets:
        await socket.play(["stop"])
    await running.sockets[0].until("finished")


async def test_a_race_of_three_is_rated_and_its_record_verifies(members):
    api, *people, _ = members
    race = await api.create(people[0], seats=3, listed=True, **RATED)
    assert (race["rated"], race["policy"]["title"]) == (True, "Rated race")
    assert race["id"] in (await api.get("/races", people[1])).text

    await finished(api, race, people)

    async def changes():
        return (await api.get(f"/races/{race['id']}/ratings", people[0])).json().get("ratings")

    ratings = await eventually(changes)
    assert {each["player"] for each in ratings} == {each["id"] for each in people}
    assert "a match with each rival" in ratings[0]["notes"][0]
    record = await api.get(f"/races/{race['id']}/record", people[0])
    assert (await api.post("/verify", people[0], content=record.content)).json()["valid"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"watch": "live"}, "rated_needs_sealed"),
        ({"seats": 1}, "rated_needs_rivals"),
        ({"seed": "known"}, "rated_needs_secret_deal"),
        ({"game": "freecell", "number": 1}, "rated_needs_secret_deal"),
    ],
)
async def test_a_race_whose_cards_could_be_known_is_not_rated(members, change, expected):
    api, ann, *_ = members
    wanted = {"game": "munger", "watch": "sealed", "rated": True, **change}
    answer = await api.post("/races", ann, json=wanted)
    assert (answer.status_code, reason(answer)) == (400, expected)


def test_the_server_says_how_to_invite_the_first_member(club):
    assert f"run: samedeal invite --data-dir {club.data_dir}\n" in club.output


async def test_no_bot_sits_in_a_rated_race(members):
    api, ann, *_, bot = members
    path = f"/races/{(await api.create(ann, **RATED))['id']}"
    assert reason(await api.post(f"{path}/join", bot)) == "bot_in_rated_race"
    assert reason(await api.post(f"{path}/bots", ann, json={})) == "bots_not_allowed"


async def test_a_rematch_stays_rated_until_its_host_says_otherwise(members):
    api, ann, bob, *_ = members
    race = await api.create(ann, first_to=3, **RATED)
    await finished(api, race, [ann, bob])

    async def rematch(player, **changes):
        return await api.post(f"/races/{race['id']}/rematch", player, json=changes)

    assert (await rematch(bob)).json()["rated"]
    assert reason(await rematch(bob, rated=False)) == "settings_for_host"
    assert reason(await rematch(ann, watch="live")) == "rated_needs_sealed"
    assert not (await rematch(ann, watch="live", rated=False)).json()["rated"]


async def test_an_open_site_rates_no_race_of_ones_own(api):
    ann, bob = await api.player(), await api.player("Bob")
    assert reason(await api.post("/races", ann, json=RATED)) == "rated_needs_members"
    race = await api.create(ann, watch="sealed")
    await finished(api, race, [ann, bob])
    rematch = await api.post(f"/races/{race['id']}/rematch", ann, json={"rated": True})
    assert reason(rematch) == "rated_needs_members"
