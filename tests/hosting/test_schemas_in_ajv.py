"""Ajv, the usual validator in JavaScript, takes the schemas in its default strict mode."""

import json
import subprocess
from pathlib import Path

import pytest

from samedeal.hosting.schemas import documents
from tests.records.logs import eventful

CLIENT = Path(__file__).parents[2] / "client"

VALIDATE = """
const Ajv = require("ajv/dist/2020");
const [schema, ...values] = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const validate = new Ajv().compile(schema);
console.log(JSON.stringify(values.map((value) => validate(value))));
"""


def verdicts(schema, *values):
    given = json.dumps([schema, *values])
    done = subprocess.run(
        ["node", "--input-type=commonjs", "--eval", VALIDATE],
        cwd=CLIENT,
        input=given,
        capture_output=True,
        text=True,
    )
    assert done.stderr == "", "Ajv failed or warned"
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("client-message.json", {"type": "move", "n": 1, "move": "draw"}),
        ("server-message.json", {"type": "pong", "t": 1, "now": 2}),
    ],
)
def test_messages_are_told_apart_by_their_type(name, message):
    schema = json.loads(documents()[name])
    wrong = [{"type": message["type"]}, message | {"type": "other"}]
    assert verdicts(schema, message, *wrong) == [True, False, False]


def test_a_record_fits_its_schema_and_that_of_the_api():
    record = eventful().signed()
    api = json.loads(documents()["openapi.json"].replace("#/components/schemas/", "#/$defs/"))
    definitions = api["components"]["schemas"]
    every_type = {"$defs": definitions, "anyOf": [{"$ref": f"#/$defs/{n}"} for n in definitions]}
    assert verdicts(every_type, record) == [True]
    for schema in (
        json.loads(documents()["record.json"]),
        {"$defs": definitions, "$ref": "#/$defs/Record"},
    ):
        assert verdicts(schema, record, record | {"events": [{}]}) == [True, False]
