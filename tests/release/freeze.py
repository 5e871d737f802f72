"""Freezes what a release stores and answers, and its Python client. Needs Linux and `cc`.

    python -m tests.release.freeze CHECKOUT tests/release/COMMIT

The evening is played three days ago, and the answers are taken from its data today. By then every
embargo and time limit has passed, so the answers are the same on any later day. Use the oldest
Redis that is supported, since none reads the files of a later one.
"""

import asyncio
import gzip
import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from samedeal.rules import GAMES
from tests.release.evening import NAMES, Evening
from tests.release.frozen import ask, until_settled
from tests.support.clients import Api
from tests.support.servers import Server, samedeal


async def freeze(checkout, target, scratch):
    release = {"PYTHONPATH": f"{checkout}/server:{checkout}/client/python"}
    shim = scratch / "earlier.so"
    compiler = ["cc", "-shared", "-fPIC", "-o", shim, Path(__file__).with_name("earlier.c")]
    await asyncio.to_thread(subprocess.run, compiler, check=True)
    earlier = release | {"LD_PRELOAD": str(shim)}

    def command(*words):
        done = samedeal(*words, "--data-dir", scratch / "data", **earlier)
        assert done.returncode == 0, done.stderr

    with Server(scratch, env=earlier) as server:
        async with Api(server.url) as api:
            evening = Evening(server, api, command)
            await evening.play()
    command("export", target / "backup.samedeal", "--force")
    _archive(target / "data.zip", _files(server.data_dir, "appendonlydir/*"))
    _archive(target / "client.zip", _client(checkout))

    with Server(scratch, env=release) as server:
        async with Api(server.url) as api:
            await until_settled(api, evening.races, evening.ann)
            records = {"before the rotation": evening.first_record}
            for name, race in evening.races.items():
                if name != "lobby":
                    answer = await api.get(f"/races/{race}/record")
                    records[name] = answer.raise_for_status().content
            verdicts = {
                name: (await api.post("/verify", content=record)).json()
                for name, record in records.items()
            }
            daily = await api.race(evening.races["daily of ann"])
            day = datetime.fromtimestamp(daily["created_at"] / 1000, UTC).date()
            answers = [
                [role, path, await ask(api, path, evening.players.get(role), evening.races)]
                for role, path in _questions(evening, day)
            ]
    _archive(target / "records.zip", {f"{name}.json": text for name, text in records.items()})
    seen = {"players": evening.players, "races": evening.races}
    seen |= {"verdicts": verdicts, "answers": answers}
    (target / "answers.json.gz").write_bytes(gzip.compress(json.dumps(seen).encode(), mtime=0))


def _questions(evening, day):
    """Who asks, and for what."""
    yield from ((role, "/me") for role in evening.players)
    yield from (("visitor", f"/ghosts/{ghost}") for ghost in evening.ghosts)
    yield "visitor", "/keys"
    yield "bob", f"/races/{evening.races['ghost']}/pace"
    for game in GAMES:
        yield "visitor", f"/leaderboard?game={game}"
        yield "visitor", f"/leaderboard/fastest?game={game}"
    for name, race in evening.races.items():
        for part in ("", "/ratings", "/position?move=1"):
            yield "visitor", f"/races/{race}{part}"
        if name != "unfinished":
            yield "visitor", f"/races/{race}/record"
    for viewer in ("visitor", "ann", "bob"):
        yield viewer, f"/daily?game=munger&day={day}"
        for role in NAMES:
            for part in ("", "/races?limit=5", "/export"):
                yield viewer, f"/players/{evening.players[role]['id']}{part}"


def _client(checkout):
    server = ("samedeal/__init__.py", "samedeal/rules/*.py", "samedeal/protocol/*.py")
    client = _files(checkout / "client/python", "samedeal_client/*.py")
    return client | _files(checkout / "server", *server)


def _files(root, *patterns):
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _archive(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


if __name__ == "__main__":
    checkout, target = (Path(word).resolve() for word in sys.argv[1:])
    target.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        asyncio.run(freeze(checkout, target, Path(scratch)))
