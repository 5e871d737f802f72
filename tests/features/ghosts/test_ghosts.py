import json

from samedeal.records.positions import rewind
from samedeal.rules import shuffle
from samedeal.rules.dealing import deck_text
from tests.support.seasons import finished, put


async def make_ghost(api, race_id, player, **body):
    return await api.post(f"/races/{race_id}/ghost", player, json=body)


async def test_a_friend_races_the_same_deal_and_only_then_learns_the_source(api, backstage):
    ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    log = finished(ann["id"], bob["id"], won_in_ms=187_400)
    source = await put(backstage.store, log)
    ghost = (await make_ghost(api, source, ann)).json()
    assert (ghost["name"], ghost["status"], ghost["time_ms"]) == ("Ann", "won", 187_400)

    created = await api.post(f"/ghosts/{ghost['id']}/races", cy)
    race = created.json()
    assert (created.status_code, race["kind"], race["rated"]) == (201, "ghost", False)
    assert [seat["name"] for seat in race["seats"]] == ["Cy"]
    [socket] = (await api.start(race["id"], [cy])).sockets
    assert socket.received[-1]["board"] == log.race.opening.board()
    await socket.play(["draw"])
    paths = [f"/ghosts/{ghost['id']}", f"/races/{race['id']}", f"/races/{race['id']}/pace"]
    texts = [(await api.get(path, cy)).text for path in paths]
    texts += [(await api.http.get(path)).text for path in (ghost["url"], race["url"])]
    everything = "".join([*texts, created.text, json.dumps(socket.received)])
    for secret in (source, ann["id"], log.race.created.commitment, log.race.dealt.salt):
        assert secret not in everything

    await socket.play(["stop"])
    assert (await api.race(race["id"]))["source"] == {"race": source, "seat": 0}
    record = await api.get(f"/races/{race['id']}/record")
    assert (await api.post("/verify", content=record.content)).json()["valid"]


async def test_the_pace_is_that_of_the_recorded_run(api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    log = finished(ann["id"], bob["id"], won_in_ms=5000)
    source = await put(backstage.store, log)
    for seat in (0, 1):
        ghost = (await make_ghost(api, source, ann, seat=seat)).json()
        race = (await api.post(f"/ghosts/{ghost['id']}/races", bob)).json()
        answer = (await api.get(f"/races/{race['id']}/pace")).json()
        assert answer["pace"][0] == [0, log.race.opening.home, 0]
        assert answer["pace"][-1][1:] == [ghost["home"], ghost["score"]]
        for at_ms, standing in {at: rest for at, *rest in answer["pace"]}.items():
            then = rewind(log.race, seat, at_ms=at_ms)
            assert standing == [then.table.home, then.score]


async def test_a_run_has_one_ghost_by_default_ones_own_or_else_the_best(api, backstage):
    ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    source = await put(backstage.store, finished(ann["id"], bob["id"]))
    ghosts = [(await make_ghost(api, source, each)).json() for each in (ann, bob, cy)]
    assert [each["name"] for each in ghosts] == ["Ann", "Bob", "Ann"]
    assert ghosts[0] == ghosts[2]
    assert (await make_ghost(api, source, ann, seat=5)).status_code == 400
    assert (await api.get(f"/ghosts/{source}")).status_code == 404


async def test_a_ghost_keeps_a_given_deck_and_a_practice_position(api, backstage):
    deck = list(deck_text(shuffle("example")))
    running = await api.running(names=["Ann"], deck=deck, undo="free", time_limit_s=900)
    [ann], [socket] = running.players, running.sockets
    assert (await make_ghost(api, running.id, ann)).json()["error"]["code"] == "not_finished"
    await socket.play(["t2-t1", "stop"])
    practice = (await api.post(f"/races/{running.id}/practice", ann, json={"move": 1})).json()
    await (await api.start(practice["id"], [ann])).sockets[0].play(["stop"])

    for source_id in (running.id, practice["id"]):
        ghost = (await make_ghost(api, source_id, ann)).json()
        race_id = (await api.post(f"/ghosts/{ghost['id']}/races", ann)).json()["id"]
        source, race = await backstage.hub.race(source_id), await backstage.hub.race(race_id)
        assert race.opening.open_board() == source.opening.open_board()
        assert race.settings.time_limit_s == source.settings.time_limit_s
        assert race.settings.undo == source.settings.undo
    assert race.dealt.opening == ("t2-t1",)
