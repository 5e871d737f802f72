"""The records that hold each ruleset in place."""

import json
from functools import cache
from pathlib import Path
from zipfile import ZipFile

_COMMANDS = {"undone": "undo", "sent_home": "finish", "stopped": "stop"}


@cache
def records_in(path):
    with ZipFile(path) as archive:
        return [json.loads(archive.read(name)) for name in archive.namelist()]


def frozen_records(version=1):
    return records_in(Path(__file__).with_name(f"ruleset-{version}.zip"))


def frozen_win(game):
    """The setting that gives a deal, and commands that win it if any move may be undone."""
    events = next(each["events"] for each in frozen_records(3) if each["events"][0]["game"] == game)
    deal = {key: events[1][key] for key in ("seed", "number") if events[1].get(key)}
    winner = [each for each in events if "n" in each and each["seat"] == 0]
    return deal, [each.get("move") or _COMMANDS[each["type"]] for each in winner]
