"""Two nodes behind the real Caddy, with the Caddyfile that hosts get."""

import asyncio
import json
import os
import re
import socket
import ssl
import subprocess
from pathlib import Path
from time import monotonic
from types import SimpleNamespace

import httpx
import pytest

from tests.deploy.caddy import caddy_environment, run_caddy
from tests.deploy.secure import SecureApi
from tests.faults.certificates import write_certificate
from tests.faults.processes import Node, lasting_port
from tests.support.clients import Api, eventually
from tests.support.servers import RedisServer

CADDYFILE = Path(__file__).parents[2] / "deploy" / "Caddyfile"


def caddy(folder, port, nodes, certificate, key):
    """The routes are the Caddyfile's. The certificate is ours, so no authority is asked or made."""
    environment = {
        **caddy_environment(folder),
        "SAMEDEAL_DOMAIN": f"https://127.0.0.1:{port}",
        "SAMEDEAL_NODES": " ".join(f"127.0.0.1:{each.port}" for each in nodes),
    }
    adapt = ["caddy", "adapt", "--config", CADDYFILE]
    config = json.loads(subprocess.check_output(adapt, env=environment))
    (server,) = config["apps"]["http"]["servers"].values()
    server["tls_connection_policies"] = [{}]
    loaded = {"load_files": [{"certificate": str(certificate), "key": str(key)}]}
    config["apps"]["tls"] = {"certificates": loaded}
    return run_caddy(folder, port, config)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("site"), lasting_port()
    certificate, key = write_certificate(folder)
    trust = ssl.create_default_context(cafile=certificate)
    flags = ("--trusted-proxies", "127.0.0.1")
    with (
        RedisServer(folder / "redis") as redis,
        Node(folder / "a", redis.url, *flags, rate_limits=True) as first,
        Node(folder / "b", redis.url, *flags, rate_limits=True) as second,
        caddy(folder, port, [first, second], certificate, key),
    ):
        yield SimpleNamespace(url=f"https://127.0.0.1:{port}", nodes=[first, second], trust=trust)


def open_sockets(node):
    metrics = httpx.get(f"{node.url}/metrics", trust_env=False).text
    return float(re.search(r"^samedeal_sockets (.+)", metrics, re.MULTILINE)[1])


async def test_a_race_goes_on_when_a_node_is_told_to_stop(site):
    """That node stays down. The other tests need only one."""
    async with SecureApi(site) as api:
        race = await api.running()
        ann, bob = race.sockets
        await ann.play(["draw"])
        await bob.until("progress", seat=0, moves=1)
        site.nodes.sort(key=open_sockets)
        leaving = site.nodes.pop()
        closings = [asyncio.create_task(each.websocket.wait_closed()) for each in race.sockets]

        told_at = monotonic()
        leaving.process.terminate()
        closed, staying = await asyncio.wait(closings, return_when=asyncio.FIRST_COMPLETED)
        seat = closings.index(closed.pop())
        moved = await api.socket(race.id, race.players[seat])
        await moved.play(["draw"])
        took_s = monotonic() - told_at

        assert race.sockets[seat].websocket.close_code == 1012
        overload = max(1, os.getloadavg()[0] / os.cpu_count())
        assert took_s < 2 * overload
        await moved.play(["stop"])
        await (await api.socket(race.id, race.players[1 - seat])).play(["stop"])
        await moved.until("finished")
        record = await api.get(f"/races/{race.id}/record")

        async def verdicts():
            """Two in a row, so Caddy has noticed that the node is gone."""
            answers = [await api.post("/verify", content=record.content) for _ in range(2)]
            return all(each.is_success for each in answers) and answers

        assert (await eventually(verdicts))[0].json()["valid"]
    await asyncio.gather(*staying)
    assert await asyncio.to_thread(leaving.stop) == 0


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "/%6detrics", "/metrics?x=1"])
async def test_metrics_stay_private(site, path):
    async with SecureApi(site) as outside, Api(site.nodes[0].url) as inside:
        assert (await outside.http.get(path)).status_code == 404
        assert "samedeal_sockets" in (await inside.http.get(path, follow_redirects=True)).text


async def test_a_node_knows_that_it_is_behind_tls(site):
    async with SecureApi(site) as api:
        answer = await api.post("/players", json={"name": "Ann"})
        link = (await api.post("/links", answer.json())).json()

    assert "Secure" in answer.headers["set-cookie"]
    assert "max-age" in answer.headers["strict-transport-security"]
    assert link["url"].startswith(f"{site.url}/")


async def test_each_visitor_has_limits_of_their_own_whatever_they_claim(site):
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this system has only one loopback address")

    async def sign_up(api, claimed):
        headers = {"X-Forwarded-For": f"127.0.1.{claimed % 250}"}
        return (await api.post("/players", json={"name": "Ann"}, headers=headers)).status_code

    async with SecureApi(site, "127.0.0.2") as greedy, SecureApi(site, "127.0.0.3") as other:
        statuses = [await sign_up(greedy, number) for number in range(300)]
        assert 429 in statuses
        assert {await sign_up(other, 1) for _ in range(10)} == {201}
