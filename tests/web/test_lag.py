"""Lag as the server measures it. A busy machine only adds to it, so these check lower bounds."""

from tests.support.clients import Api
from tests.support.slow_line import slow_line


async def test_a_slow_line_is_measured_shown_and_credited_from_the_start(api, server):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race_id = (await api.create(ann))["id"]
    async with slow_line(server.port, 120) as url, Api(url) as far:
        for player in (ann, bob):
            await api.join(race_id, player)
        slow, quick = await far.socket(race_id, ann), await api.socket(race_id, bob)
        while "0" not in (told := await quick.until("round_trips"))["seats"]:
            pass
        assert told["seats"]["0"] >= 120
        assert (await api.race(race_id))["seats"][0]["round_trip_ms"] >= 120
        for socket in (slow, quick):
            await socket.send("ready")
        await slow.until("started")
        await slow.play(["draw", "draw", "stop"])
    await quick.command("stop")

    sums = [each["lag_ms"] for each in slow.received if each["type"] == "credited"]
    record = (await api.get(f"/races/{race_id}/record")).json()
    commands = [each for each in record["events"] if each.get("seat") == 0 and "n" in each]
    verdict = (await api.post("/verify", json=record)).json()
    [standing] = [each for each in verdict["standings"] if each["seat"] == 0]
    starts_at = (await api.race(race_id))["starts_at"]

    assert [119 <= each["lag_ms"] <= 300 for each in commands] == [True] * 3
    assert standing["lag_ms"] == sums[-1] == sum(each["lag_ms"] for each in commands)
    assert standing["time_ms"] == commands[-1]["at"] - starts_at - standing["lag_ms"]
