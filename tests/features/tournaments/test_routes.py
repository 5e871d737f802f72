import asyncio

import pytest

from tests.features.tournaments.support import ROUND, cup, open_races, refusal, table


async def test_a_points_event_with_a_final_is_played_through(api):
    event = await cup(api, rounds=[ROUND, ROUND | {"game": "Munger"}], final=2)
    ann, bob, cy = event.players
    socket = await event.socket(bob)
    assert refusal(await event.ask("POST", "/rounds", ann, round=1)) == (403, "organiser_only")
    for number, winner in ((1, bob), (2, cy)):
        first, second = await asyncio.gather(event.start(number), event.start(number))
        [race] = open_races(first)
        assert first["races"] == second["races"]
        assert refusal(await event.ask("POST", "/rounds", round=number + 1))[0] == 409
        while (await socket.until("you"))["you"]["race"] != race["id"]:
            pass
        view = await api.race(race["id"])
        assert [seat["player"] for seat in view["seats"]] == race["players"]
        assert (view["known_deal"], view["settings"]["watch"]) == (True, "sealed")
        assert (view["kind"], view["tournament"]) == ("friendly", {"id": event.id, "round": number})
        await event.play(race, winner)
        view = await event.until(lambda view: not open_races(view))
    assert table(view) == [(1, "Bob", 4.5), (1, "Cy", 4.5), (3, "Ann", 3)]

    [final] = open_races(await event.start(3))
    assert set(final["players"]) == {bob["id"], cy["id"]}
    assert not (await api.race(final["id"]))["known_deal"]
    for racer in (await api.start(final["id"], [bob, cy])).sockets:
        await racer.play(["draw", "stop"] if racer.snapshot["you"] else ["stop"])
    view = await event.until(lambda view: view["status"] == "finished")
    assert view["standings"][0]["player"] == final["players"][1]
    assert (await event.start(3))["races"] == view["races"]


async def test_only_the_organiser_sees_a_named_seed_beforehand(api):
    event = await cup(api)
    socket = await event.socket(event.players[0])
    assert (await event.view(event.organiser))["rounds"][0]["seed"] == "example"
    assert "example" not in str([await event.view(event.players[0]), socket.received])


async def test_a_round_goes_on_without_who_is_not_ready_in_time(api):
    event = await cup(api, ready_s=5)
    ann, bob, _ = event.players
    [race] = open_races(await event.start(1))
    stranger = await api.post(f"/races/{race['id']}/join", await api.player())
    assert refusal(stranger) == (409, "race_full")
    await event.play(race | {"players": [ann["id"], bob["id"]]}, winner=ann)
    view = await event.until(lambda view: view["status"] == "finished")
    assert table(view) == [(1, "Ann", 2), (2, "Bob", 1), (3, "Cy", 0)]


async def test_a_knockout_runs_by_itself_and_a_withdrawal_forfeits_at_once(api):
    now = (await (await cup(api, names=())).socket()).snapshot["now"]
    event = await cup(api, format="knockout", best_of=3, starts_at=now + 3_600_000, break_s=0)
    [race] = open_races(await event.start(1))
    stays, goes = (each for each in event.players if each["id"] in race["players"])
    await event.ask("POST", "/withdraw", goes)
    for played in range(2):
        view = await event.until(
            lambda view, n=played: view["round"] == 2 and len(view["races"]) == 2 + n
        )
        await event.play(open_races(view)[0], winner=stays)
    view = await event.until(lambda view: view["status"] == "finished")
    assert [each["decided_by"] for each in view["matches"]] == ["bye", "forfeit", "wins"]
    assert (view["standings"][0]["player"], view["standings"][2]["player"]) == (
        stays["id"],
        goes["id"],
    )


async def test_a_void_rounds_races_are_called_off(api):
    event = await cup(api)
    watcher = await event.socket()
    [race] = open_races(await event.start(1))
    running = await api.start(race["id"], event.players)
    assert (await event.ask("POST", "/void", round=1)).json()["round"] == 0
    assert (await running.sockets[0].until("cancelled"))["by_host"]
    await watcher.until("snapshot")
    view = await event.start(1)
    assert [each["status"] for each in view["races"]] == ["void", "open"]


async def test_bots_are_entered_and_cannot_be_taken_out_of_a_race_by_a_rival(api):
    event = await cup(api, names=["Ann"])
    [ann] = event.players
    assert refusal(await event.ask("POST", "/bots", ann)) == (403, "organiser_only")
    view = (await event.ask("POST", "/bots", level="expert", count=2)).json()
    bots = [each["player"] for each in view["standings"] if each["bot"]]
    [race] = open_races(await event.start(1))
    answer = await api.request("DELETE", f"/races/{race['id']}/bots/{bots[0]}", ann)
    assert refusal(answer) == (403, "bots_not_allowed")
    for player in (*bots, ann["id"]):
        assert (await event.ask("DELETE", f"/entrants/{player}")).status_code == 204
    assert (await api.race(race["id"]))["status"] == "cancelled"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"name": " "}, "name_invisible"),
        ({"name": "x" * 61}, "name_too_long"),
        ({"name": "a\nb"}, "name_has_controls"),
        ({"format": "swiss"}, "invalid_field"),
        ({"rounds": []}, "invalid_field"),
        ({"rounds": [ROUND] * 21}, "invalid_field"),
        ({"rounds": [ROUND | {"seats": 2}]}, "invalid_field"),
        ({"rounds": [{"game": "chess"}]}, "invalid_field"),
        ({"rounds": [ROUND | {"deal": "hard"}]}, "deal_given_twice"),
        ({"best_of": 3}, "best_of_in_points"),
        ({"format": "knockout", "best_of": 2}, "invalid_field"),
        ({"format": "knockout", "final": 4}, "final_in_knockout"),
        ({"starts_at": 1_800_000_000}, "start_out_of_range"),
    ],
)
async def test_a_bad_form_is_refused_with_its_cause(api, changes, reason):
    body = {"name": "Cup", "format": "points", "rounds": [ROUND]} | changes
    assert refusal(await api.post("/tournaments", await api.player(), json=body)) == (400, reason)


async def test_a_race_and_a_tournament_are_not_taken_for_each_other(api):
    event = await cup(api, names=["Ann"])
    race = await api.create(event.organiser)
    assert refusal(await api.get(f"/races/{event.id}")) == (404, "no_such_race")
    for wrong in (race["id"], "nonsense"):
        assert refusal(await api.get(f"/tournaments/{wrong}")) == (404, "no_such_tournament")
    socket = await event.socket(event.players[0])
    await socket.send("move", n=1, move="draw")
    assert (await socket.until("rejected"))["reason"] == "not_for_tournaments"
