"""What a release stored opens whole with today's code."""

import json
from time import monotonic
from zipfile import ZipFile

import msgspec

from samedeal.cli.audit import audit
from samedeal.cli.import_ import import_
from samedeal.cli.rebuild import rebuild
from samedeal.records.verifier import verify
from tests.release.frozen import ask, until_settled
from tests.support.clients import PATIENCE_S, Api
from tests.support.commands import succeed
from tests.support.servers import Server


def test_every_record_verifies_to_the_same_standings(release, frozen):
    with ZipFile(release / "records.zip") as archive:
        records = {name: archive.read(f"{name}.json") for name in frozen["verdicts"]}

    verdicts = {name: json.loads(msgspec.json.encode(verify(r))) for name, r in records.items()}

    assert list(differences(frozen["verdicts"], verdicts)) == []
    assert all(verdict["valid"] for verdict in verdicts.values())
    assert len({verdict["signed_by"] for verdict in verdicts.values()}) == 2


async def test_the_data_folder_gives_the_same_answers(release, frozen, tmp_path):
    server = Server(tmp_path)
    with ZipFile(release / "data.zip") as archive:
        archive.extractall(server.data_dir)

    with server:
        async with Api(server.url) as api:
            await check_installation(server, api, frozen)
            rebuilt = succeed(rebuild, *server.storage)

            assert rebuilt == f"Rebuilt. Finished races: {len(frozen['races']) - 1}.\n"
            assert await changed_answers(api, frozen) == []


async def test_the_backup_gives_the_same_answers(release, frozen, tmp_path):
    server = Server(tmp_path)
    succeed(import_, release / "backup.samedeal", *server.storage)

    with server:
        async with Api(server.url) as api:
            await check_installation(server, api, frozen)


async def check_installation(server, api, frozen):
    ann = frozen["players"]["ann"]
    await until_settled(api, frozen["races"], ann)

    # Earlier results are corrected in the background.
    give_up_at = monotonic() + PATIENCE_S
    while changes := await changed_answers(api, frozen):
        assert monotonic() < give_up_at, "\n".join(changes)

    me = await api.get("/me", headers={"Cookie": f"samedeal={ann['token']}"})
    assert me.json().get("id") == ann["id"]

    races = frozen["races"]
    series = (await api.get(f"/series/{races['munger']}")).json()
    assert [race["id"] for race in series["races"]] == [races["munger"], races["tied rematch"]]
    assert [each["wins"] for each in series["standings"]] == [1, 0]

    found = json.loads(succeed(audit, "--json", *server.storage))
    assert (found["races"], found["faults"]) == (len(frozen["races"]), {})


async def changed_answers(api, frozen):
    changes = []
    for role, path, answer in frozen["answers"]:
        today = await ask(api, path, frozen["players"].get(role), frozen["races"])
        expected = without_banned_name(corrected(frozen, role, path, answer))
        changes += differences(expected, today, f"{role}: {path} ")
    return changes


def corrected(frozen, role, path, answer):
    """453d4c6 counted Ann's win from a practice position, which only she can see, as cleared."""
    if (role, path) != ("ann", f"/players/{frozen['players']['ann']['id']}"):
        return answer
    games = [
        game | {"cleared": game["cleared"] - 1} if game["game"] == "munger" else game
        for game in answer["body"]["games"]
    ]
    return answer | {"body": answer["body"] | {"games": games}}


def without_banned_name(answer):
    """453d4c6 still showed Dee, who is banned. A record's signature covers its names."""
    hidden = json.loads(json.dumps(answer).replace('"Dee"', '"Banned player"'))
    if hidden != answer and "signature" in hidden["body"]:
        del hidden["body"]["signature"]["value"]
    return hidden


def differences(old, new, where=""):
    """A new field is no difference."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key, ...), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif type(old) is not type(new) or old != new:
        yield f"{where} was {old!r}, and is {'missing' if new is ... else repr(new)}"
