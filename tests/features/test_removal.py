"""A feature can be removed by deleting its package and its line in the registry."""

import shutil
from pathlib import Path

import samedeal
from samedeal.race.policies import DAILY
from samedeal.web.assets import STATIC
from tests.records.logs import NOON
from tests.support.clients import Api
from tests.support.runs import against, alone
from tests.support.seasons import MATCH, finished
from tests.support.servers import Server


def copy_without(folder, *features):
    copy = shutil.copytree(Path(samedeal.__file__).parent, folder / "samedeal")
    (copy / "web" / "static").symlink_to(STATIC)
    registry = copy / "features" / "registry.py"
    for name in features:
        shutil.rmtree(copy / "features" / name)
        registry.write_text(registry.read_text().replace(f'"{name}.routes",', ""))
    return folder


async def test_without_three_features_the_site_works_and_their_races_open(node, redis, tmp_path):
    ann, bob = await node.players("Ann Bob")
    [source] = await node.play(alone(ann, after_ms=60_000))
    daily = finished(ann, policy=DAILY, embargo_until=NOON + 60_000)
    races = await node.play(daily, finished(ann, bob, **MATCH), against(source, bob))
    code = copy_without(tmp_path / "code", "daily", "ghosts", "matchmaking")

    with Server(tmp_path / "server", redis_url=redis.url, env={"PYTHONPATH": code}) as server:
        async with Api(server.url) as api:
            for path in ("/daily", "/api/v1/queue", "/api/v1/me/challenges"):
                assert (await api.http.get(path)).status_code == 404
            for path in ("/", "/rules/munger", "/leaderboards", f"/p/{ann}"):
                page = (await api.http.get(path)).raise_for_status().text
                assert 'href="/daily' not in page
                assert 'data-action="daily"' not in page
                assert 'data-action="match"' not in page
            for race in races:
                assert (await api.http.get(f"/r/{race}")).status_code == 200
                assert set((await api.get(f"/races/{race}/report")).json()) == {
                    "opening_moves",
                    "played_on",
                    "runs",
                }
                assert (await api.get(f"/races/{race}/record")).json()["events"]
