"""The files in deploy/ agree with each other and with the server. No container is started."""

import configparser
import re
import shlex
from ipaddress import ip_network
from pathlib import Path

import pytest
import typer
import yaml

from samedeal.cli.serve import serve
from samedeal.infra.redis.health import weaknesses
from samedeal.live.store import open_store
from tests.faults.processes import Member

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", " ")
COMPOSE = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
UNIT = (ROOT / "deploy/samedeal.service").read_text()
SERVICES = COMPOSE["services"]


def test_every_variable_is_one_that_serve_reads():
    app = typer.Typer()
    app.command()(serve)
    known = {parameter.envvar for parameter in typer.main.get_command(app).params}

    used = {*re.findall(r"SAMEDEAL_\w+", DOCKERFILE + UNIT), *SERVICES["node1"]["environment"]}

    assert "SAMEDEAL_REDIS_URL" in used
    assert used <= known


def test_the_image_copies_just_what_the_ignore_file_lets_through():
    copies = re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.MULTILINE)
    sources = {source for line in copies for source in line.split()}
    ignore = (ROOT / "deploy/Dockerfile.dockerignore").read_text()

    assert sources == set(re.findall(r"^!(.+)$", ignore, re.MULTILINE))
    assert all((ROOT / source).exists() for source in sources)


def test_nothing_runs_as_root():
    unit = configparser.ConfigParser(strict=False)
    unit.read_string(UNIT)

    assert re.findall(r"^USER (.+)$", DOCKERFILE.rpartition("FROM ")[2], re.MULTILINE) == [
        "10001:10001"
    ]
    assert unit["Service"]["User"] == "samedeal"


def test_only_caddy_is_reachable_and_the_nodes_trust_it():
    inside = COMPOSE["networks"]["inside"]
    nodes = [
        each.partition(":")[0]
        for each in SERVICES["caddy"]["environment"]["SAMEDEAL_NODES"].split()
    ]

    assert [name for name, service in SERVICES.items() if "ports" in service] == ["caddy"]
    assert inside["internal"]
    assert len(nodes) == 2
    for name in nodes:
        trusted = ip_network(SERVICES[name]["environment"]["SAMEDEAL_TRUSTED_PROXIES"])
        assert trusted == ip_network(inside["ipam"]["config"][0]["subnet"])


def test_caddy_has_an_ipv6_address_of_its_own_which_is_not_public():
    outside = COMPOSE["networks"]["outside"]

    assert "outside" in SERVICES["caddy"]["networks"]
    assert outside["enable_ipv6"]
    assert ip_network(outside["ipam"]["config"][0]["subnet"]).subnet_of(ip_network("fd00::/8"))


@pytest.mark.parametrize("variable", ["SAMEDEAL_ARCHIVE", "SAMEDEAL_BACKUP_DIR"])
def test_the_nodes_share_a_volume_that_their_user_owns(variable):
    def mount(node):
        (found,) = (v for v in node["volumes"] if v.endswith(f":{node['environment'][variable]}"))
        return found.split(":")

    volume, folder = mount(SERVICES["node1"])

    assert mount(SERVICES["node2"]) == [volume, folder]
    assert volume in COMPOSE["volumes"]
    assert folder in re.search(r"install --directory --owner samedeal (.*)", DOCKERFILE)[1].split()


async def test_the_compose_files_redis_keeps_the_promise(tmp_path):
    with_defaults = re.sub(r"\$\{\w+:-(\w+)\}", r"\1", SERVICES["redis"]["command"])
    redis = Member(tmp_path / "redis", [], flags=shlex.split(with_defaults)[1:])
    try:
        async with open_store(f"redis://127.0.0.1:{redis.start().port}") as store:
            assert await weaknesses(store.database) == []
    finally:
        redis.kill()
