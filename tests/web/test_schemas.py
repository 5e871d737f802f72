import json
from pathlib import Path

from jsonschema import Draft202012Validator

from samedeal.web.schemas import documents
from tests.support.deals import winnable

SCHEMAS = Path(__file__).parents[2] / "schemas"


def validator(name, pointer=None):
    schema = json.loads((SCHEMAS / name).read_text())
    return Draft202012Validator({"$ref": pointer, **schema} if pointer else schema)


def test_the_schemas_are_current():
    written = {path.name: path.read_text() for path in SCHEMAS.iterdir()}

    assert written == documents(), "run `make schemas`"


async def test_a_real_race_fits_the_schemas(api):
    seed, line = winnable("munger")
    race = await api.running(seed=seed, undo="free")
    ann, bob = race.sockets
    await bob.command("s-f1")
    await bob.play([line[0], "undo", "stop"])
    await ann.play(line)
    await bob.until("finished")
    messages = validator("server-message.json")

    assert not messages.is_valid({"type": "moved"})
    for message in {each["type"]: each for each in ann.received + bob.received}.values():
        messages.validate(message)
    validator("record.json").validate((await api.get(f"/races/{race.id}/record")).json())
    validator("openapi.json", "#/components/schemas/RaceView").validate(await api.race(race.id))
    validator("client-message.json").validate({"type": "move", "n": 1, "move": "draw"})
