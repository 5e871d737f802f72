import pytest
from websockets.exceptions import InvalidStatus

from samedeal.rules import shuffle
from samedeal.rules.dealing import deck_text

DECK = list(deck_text(shuffle("example")))
WRONG = {"token": "wrong"}


def error_of(response):
    return response.status_code, response.json()["error"]["code"]


async def test_a_new_race_has_every_default_and_nothing_that_is_not_known_yet(api):
    response = await api.post("/races", await api.player(), json={"game": "martha"})
    race = response.json()

    assert response.status_code == 201
    assert race["settings"] == {
        "game": "martha",
        "seats": 2,
        "time_limit_s": 600,
        "countdown_s": 3,
        "after_win_s": 60,
        "undo": "safe",
        "watch": "live",
        "listed": False,
        "deal": "fair",
    }
    assert (race["url"], race["status"], race["seats"]) == (f"/r/{race['id']}", "waiting", [])
    assert race["known_deal"] is race["rated"] is False
    unknown = ("starts_at", "ends_at", "embargo_until", "standings", "reveal")
    assert [race[field] for field in unknown] == [None] * 5


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"game": "chess"}, "game"),
        ({"game": None}, "game"),
        ({"colour": "red"}, "colour"),
        ({"seats": 65}, "seats"),
        ({"seats": True}, "seats"),
        ({"time_limit_s": 0}, "time_limit_s"),
        ({"countdown_s": "3"}, "countdown_s"),
        ({"undo": "x" * 5000}, "undo"),
        ({"seed": "x" * 1001}, "seed"),
        ({"deck": DECK[1:]}, "deck"),
        ({"seed": "x", "deck": DECK}, "deck"),
        ({"seed": "x", "deal": "easy"}, "deal"),
    ],
)
async def test_a_wrong_setting_is_named(api, settings, named):
    response = await api.post("/races", await api.player(), json={"game": "munger", **settings})

    assert error_of(response) == (400, "bad_request")
    assert named in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("given", "seed"), [({"deck": DECK}, None), ({"seed": "example"}, "example")]
)
async def test_a_given_deal_is_marked_known_and_revealed_only_at_the_end(api, given, seed):
    race = await api.running(["Ann"], **given)
    view = await api.race(race.id)
    assert (view["known_deal"], view["reveal"]) == (True, None)
    assert not {"seed", "deck"} & view["settings"].keys()

    await race.sockets[0].play(["stop"])

    reveal = (await api.race(race.id))["reveal"]
    assert (reveal["seed"], reveal["deck"]) == (seed, DECK)


@pytest.mark.parametrize("name", ["", " ", "\u200b", "x" * 33, "a\nb", "\x1b[31m", "a\u202eb", 7])
async def test_a_name_that_cannot_be_shown_is_refused(api, name):
    response = await api.post("/players", json={"name": name})

    assert error_of(response) == (400, "bad_request")
    assert "name" in response.json()["error"]["message"]


async def test_errors_are_json(api):
    assert error_of(await api.get("/races/nowhere")) == (404, "not_found")
    assert error_of(await api.get("/nothing")) == (404, "not_found")
    assert error_of(await api.request("PUT", "/games")) == (405, "method_not_allowed")
    assert error_of(await api.post("/races", json={"game": "munger"})) == (401, "unauthorized")
    assert error_of(await api.post("/players", content=b"{")) == (400, "bad_request")


async def test_a_wrong_token_is_never_taken_for_a_spectator(api):
    race = await api.running()

    assert error_of(await api.get(f"/races/{race.id}", WRONG)) == (401, "unauthorized")
    with pytest.raises(InvalidStatus, match="401"):
        await api.socket(race.id, WRONG)
    with pytest.raises(InvalidStatus, match="404"):
        await api.socket("nowhere")


@pytest.mark.parametrize(
    "foreign",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_a_cookie_works_only_from_the_sites_own_origin(api, foreign):
    race = await api.running()
    cookie = {"Cookie": f"samedeal={race.players[0]['token']}"}
    own = cookie | {"Origin": api.url}

    assert (await api.post(f"/races/{race.id}/join", headers=own)).json() == {"seat": 0}
    assert (await api.socket(race.id, headers=own)).snapshot["you"] == 0
    assert (await api.post(f"/races/{race.id}/join", headers=cookie | foreign)).status_code == 401
    assert (await api.socket(race.id, headers=cookie | foreign)).snapshot["you"] is None


async def test_a_new_name_reaches_the_lobby(api):
    race = await api.running()

    await api.request("PATCH", "/me", race.players[0], json={"name": "Anne"})
    await race.sockets[0].sync()

    assert (await race.sockets[1].until("renamed"))["name"] == "Anne"
