"""Reads a frozen release, and asks a server what that release was asked."""

import gzip
import json
from pathlib import Path

from tests.support.clients import eventually

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.json.gz"))


def read_answers(release):
    return json.loads(gzip.decompress((release / "answers.json.gz").read_bytes()))


async def ask(api, path, player, races):
    """An answer without the server's port, the wording of a refusal, or the time of this run."""

    def undated(fields):
        # The unfinished race ends when a server next starts.
        if fields.get("id") == races["unfinished"]:
            fields.pop("at", None)
        return fields

    answer = await api.get(path, player)
    body = json.loads(answer.text.replace(api.url, "http://server"), object_hook=undated)
    return {"status": answer.status_code, "body": body.get("error", {}).get("code") or body}


async def until_settled(api, races, ann):
    """Wait until the clock has ended what was left unfinished, and that has been counted."""

    async def settled():
        history = (await api.get(f"/players/{ann['id']}/races", ann)).json()["races"]
        lobby = await api.race(races["lobby"])
        return history[0]["id"] == races["unfinished"] and lobby["status"] == "cancelled"

    await eventually(settled)
