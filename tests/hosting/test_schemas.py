import json
import re
from pathlib import Path

from jsonschema import Draft202012Validator

from samedeal.hosting.schemas import documents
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


async def test_a_request_body_is_marked_required_unless_it_may_be_left_out(api):
    paths = json.loads((SCHEMAS / "openapi.json").read_text())["paths"]
    player = await api.player()
    marked, needed = {}, {}
    for path, operations in paths.items():
        for method, operation in operations.items():
            if "requestBody" in operation:
                marked[method, path] = operation["requestBody"]["required"]
                answer = await api.request(method, re.sub(r"{\w+}", "unknown", path), player)
                needed[method, path] = answer.status_code == 400

    assert marked["post", "/verify"]
    assert marked == needed
