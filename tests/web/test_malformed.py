"""Whatever comes in, the answer is a refusal in the protocol's form and never a crash."""

import json
import re
from urllib.parse import quote

import httpx
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from samedeal.features.registry import FEATURES
from samedeal.hosting.schemas import documents
from samedeal.protocol.errors import ErrorAnswer
from samedeal.protocol.to_client import ServerMessage
from samedeal.web.routing import PREFIX
from tests.support.clients import bearer
from tests.support.servers import samedeal

ENDPOINTS = [each for feature in FEATURES for each in feature.endpoints]
PAGES = [each for feature in FEATURES for each in feature.pages]
# Real names and values take malformed input past the first check.
FIELDS = sorted(set(re.findall(r'"(\w+)": \{|"name": "(\w+)"', "".join(documents().values()))))
KEYS = st.sampled_from(["".join(each) for each in FIELDS if "".join(each).islower()])
WORDS = st.sampled_from(
    ["munger", "draw", "t1-t3", "any", "expert", "csv", "AS", "", "-1", "1e999"]
)
SCALARS = st.one_of(
    WORDS, st.integers(-2, 3), st.integers(), st.floats(), st.text(max_size=8), st.none()
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)
HOSTILE = st.sampled_from(
    [
        b"[" * 3000,
        b'{"x":' + b"[" * 1900 + b"]" * 1900 + b"}",
        b'{"type":"ping","name":"\\ud800","t":"\\ud800","game":"munger","seed":"\\ud800"}',
        b'{"type":"move","n":' + b"9" * 3000 + b"}",
        b'{"name":"\xff","type":"\xff"}',
        b"\x00",
    ]
)


def bodies(keys):
    objects = st.fixed_dictionaries({}, optional=keys)
    return (objects | VALUES).map(lambda value: json.dumps(value).encode()) | HOSTILE | st.binary()


def fields_of(kind):
    names = getattr(kind, "__struct_encode_fields__", ("game", "seed", "deck", "moves", "format"))
    return dict.fromkeys(names, VALUES)


@pytest.fixture(scope="module")
def http(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


def new_player(http):
    player = http.post(f"{PREFIX}/players").json()
    http.cookies.clear()
    return player


def socket_to(http, race_id, player):
    url = f"{http.base_url.copy_with(scheme='ws')}{PREFIX}/races/{race_id}/ws"
    return connect(url, additional_headers=bearer(player), proxy=None, max_queue=None)


def solo_race(http, player, *commands):
    wanted = {"game": "munger", "seed": "example", "seats": 1, "countdown_s": 0}
    race_id = http.post(f"{PREFIX}/races", json=wanted, headers=bearer(player)).json()["id"]
    http.post(f"{PREFIX}/races/{race_id}/join", headers=bearer(player))
    with socket_to(http, race_id, player) as websocket:
        for command in commands:
            websocket.send(json.dumps(command))
        assert answers(websocket)
    return race_id


def answers(websocket):
    """All that the server has to say to what was sent."""
    websocket.send('{"type": "undo", "n": 999999}')
    found = []
    while not found or getattr(found[-1], "n", None) != 999999:
        found.append(msgspec.json.decode(websocket.recv(60), type=ServerMessage))
    return found


@pytest.fixture(scope="module")
def world(http, server):
    """A player, and ids to put in paths: its own, and its races in each state."""
    player, ready, stop = new_player(http), {"type": "ready"}, {"type": "stop", "n": 1}
    # Or the moderators' routes would refuse before they had read anything.
    assert samedeal("moderators", "add", player["id"], *server.storage).returncode == 0
    races = [solo_race(http, player, *commands) for commands in ([], [ready], [ready, stop])]
    return player, [*races, player["id"], "munger", "0"]


def paths(template, ids):
    parts = st.sampled_from(ids) | st.text(min_size=1, max_size=6).map(lambda t: quote(t, safe=""))
    slots = len(re.findall("{", template))
    pattern = re.sub(r"{[^}]*}", "{}", template)
    return st.lists(parts, min_size=slots, max_size=slots).map(lambda each: pattern.format(*each))


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda each: f"{each.method} {each.path}")
@settings(max_examples=15)
@given(data=st.data())
def test_every_route(http, world, endpoint, data):
    player, ids = world
    if endpoint.method == "DELETE" or (
        "/moderation/" not in endpoint.path and data.draw(st.booleans())
    ):
        player = new_player(http)
    query = dict.fromkeys(fields_of(endpoint.hints.get("query")), SCALARS.map(str))
    body = data.draw(bodies(fields_of(endpoint.hints.get("body"))))
    params = data.draw(st.fixed_dictionaries({}, optional=query))
    if endpoint.path == "/results":
        params["wait"] = "0"
    if endpoint.path == "/queue":
        body = body.replace(b"munger", b"")  # A request that is in order would wait for a rival.

    response = http.request(
        endpoint.method,
        PREFIX + data.draw(paths(endpoint.path, ids)),
        params=params,
        content=body,
        headers=bearer(player),
    )
    http.cookies.clear()

    assert response.status_code < 500, response.text
    if response.is_error:
        assert msgspec.json.decode(response.content, type=ErrorAnswer).error.message


@pytest.mark.parametrize("route", PAGES, ids=lambda each: each.path)
@settings(max_examples=10)
@given(data=st.data())
def test_every_page(http, world, route, data):
    query = data.draw(
        st.dictionaries(
            KEYS | st.sampled_from(["game", "page", "day"]), SCALARS.map(str), max_size=3
        )
    )
    hosts = st.sampled_from(["localhost", "[", "a:b", "x" * 3000, "<b>"])
    headers = {
        "Host": data.draw(hosts),
        "Cookie": data.draw(st.sampled_from(["", "samedeal=\\0;="])),
    }

    response = http.get(data.draw(paths(route.path, world[1])), params=query, headers=headers)

    assert response.status_code < 500, response.text


TYPES = st.sampled_from(["ready", "start", "move", "undo", "finish", "sync", "ping", "moved"])


@settings(max_examples=25)
@given(st.lists(bodies({"type": TYPES, "n": SCALARS, "move": VALUES, "t": VALUES}), max_size=20))
def test_the_socket(http, world, frames):
    player, (_, racing, *_) = world
    with socket_to(http, racing, player) as websocket:
        for frame in frames:
            websocket.send(frame, text=frame.isascii())

        assert answers(websocket)[-1].next_n >= 1
