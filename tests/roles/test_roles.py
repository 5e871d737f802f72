"""Every route, socket and page against each role, on an open site and on a closed one."""

import re
from typing import get_args

import pytest
from starlette.routing import Mount, WebSocketRoute

from samedeal.features.registry import FEATURES
from samedeal.hosting.backup.contents import is_left_out
from samedeal.protocol.to_server import ClientMessage
from samedeal.web.app import create_app
from tests.faults.topologies import Cluster, Single
from tests.roles.asking import ask, ways_to_be
from tests.roles.scene import SURNAME, Scene, Site
from tests.roles.table import ROLES, ROWS
from tests.support.clients import Api, eventually
from tests.support.seasons import open_node
from tests.support.servers import Server

_READERS = {
    b"string": ("GET",),
    b"hash": ("HGETALL",),
    b"set": ("SMEMBERS",),
    b"list": ("LRANGE", 0, -1),
    b"zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    b"stream": ("XRANGE", "-", "+"),
}


@pytest.fixture(params=["open", "closed"])
async def site(request, tmp_path):
    """The closed site is on a cluster, which refuses a script whose keys lie in two slots."""
    closed = request.param == "closed"
    with (
        (Cluster if closed else Single)(tmp_path / "redis", replicas=0) as redis,
        Server(tmp_path, *["--members-only"] * closed, redis_url=redis.url) as server,
    ):
        async with Api(server.url) as api, open_node(redis.url) as node:
            site = Site(api, node, closed)
            await site.open()
            yield site
            for task in site.waiting:
                task.cancel()


def split(site, row):
    """The roles that are let in, and those that are refused."""
    roles = ROLES - row.who.unasked - (set() if site.closed else {"overlay"})
    let_in = row.who.closed if site.closed else row.who.open
    return sorted(roles & let_in), sorted(roles - let_in)


def methods(row):
    return [row.method, "HEAD"] if row.method == "GET" else [row.method]


def faults_in(answer, expected, site, role, path):
    if answer.status not in expected:
        yield f"gave {answer.status} {answer.text!r:.200}"
    if site.closed and role in ("stranger", "banned"):
        secrets = (each for each in (SURNAME, *site.ids) if each not in path)
        yield from (f"told of {each}" for each in secrets if each in answer.text)


async def stored(database):
    """All but what a server writes by itself, such as heartbeats and timers."""
    found = {}
    async for key in database.scan("*"):
        if not is_left_out(key) or re.search(":(link|chat|chat-rules|hints):|seeds", key):
            command, *arguments = _READERS[await database.call("TYPE", key)]
            value = await database.call(command, key, *arguments)
            if command == "HGETALL":
                value = dict(zip(value[::2], value[1::2], strict=True))
            found[key] = set(value) if command == "SMEMBERS" else value
    return found


async def test_the_table_has_every_route_and_command(redis):
    async with open_node(redis.url) as node:
        app = create_app(node.services, FEATURES)
    served = set()
    for route in app.routes:
        if isinstance(route, Mount):
            served |= {(method, f"{route.path}/{{}}") for method in ("GET", "HEAD")}
        else:
            verbs = ["SOCKET"] if isinstance(route, WebSocketRoute) else route.methods
            served |= {(verb, re.sub(r"\{.*?\}", "{}", route.path)) for verb in verbs}
    paths = {row.path: re.sub(r"\$\w+", "{}", row.path.partition("?")[0]) for row in ROWS}
    assert served == {(method, paths[row.path]) for row in ROWS for method in methods(row)}

    sent = {re.search(r'"type": "(\w+)"', row.body)[1] for row in ROWS if row.verb == "SEND"}
    assert sent == {each.__struct_config__.tag for each in get_args(ClientMessage)}


async def test_those_who_may_succeed(site):
    ways = {role: await ways_to_be(site, role) for role in ROLES}
    shared, faults = Scene(site, "member"), []
    for row in ROWS:
        let_in, _ = split(site, row)
        for number, role in enumerate(let_in):
            # Whoever shows a token on one site shows a cookie on the other.
            turn = (sorted(ROLES).index(role) + site.closed) % len(ways[role])
            shown, way = [*ways[role].items()][turn]
            scene = Scene(site, role, shared if row.only_reads else None)
            path, body = await scene.fill(row.path), await scene.fill(row.body)
            expected = row.successes | ({403} if role in row.who.either else set())
            for method in methods(row) if number == 0 else [row.method]:
                answer = await ask(site, method, path, body, way)
                for fault in faults_in(answer, expected, site, role, path):
                    faults.append(f"{row}: {method} as {role}, by {shown}, {fault}")
    assert not faults, "\n".join(faults)


async def test_the_others_are_refused_and_change_nothing(site):
    ways = {role: await ways_to_be(site, role) for role in ROLES}
    scene, faults = Scene(site, "member"), []
    requests = [(row, await scene.fill(row.path), await scene.fill(row.body)) for row in ROWS]

    async def is_quiet():
        return not await site.node.outboxes()

    await eventually(is_quiet)
    before = await stored(site.store.database)
    for row, path, body in requests:
        for role in split(site, row)[1]:
            for number, (shown, way) in enumerate(ways[role].items()):
                for method in methods(row) if number == 0 else [row.method]:
                    answer = await ask(site, method, path, body, way)
                    for fault in faults_in(answer, (401, 403), site, role, path):
                        faults.append(f"{row}: {method} as {role}, by {shown}, {fault}")
    after = await stored(site.store.database)
    faults += [f"{key} changed" for key in before | after if before.get(key) != after.get(key)]
    assert not faults, "\n".join(faults)
