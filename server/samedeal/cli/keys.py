"""`samedeal keys`"""

from typing import Annotated

import typer

from samedeal.cli.console import JsonOption, print_json
from samedeal.cli.storage import DataDirOption, RedisUrlOption, ReplicasOption, with_store
from samedeal.features.records.signing_keys import SigningKeys
from samedeal.live.store import Store
from samedeal.protocol.records import Keys


def keys(
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Retire the key in use, and sign with a new one.")
    ] = False,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the keys that sign this installation's records, or change to a new one."""

    async def job(store: Store) -> Keys:
        signing = SigningKeys(store.database)
        if rotate:
            await signing.rotate()
        return Keys(await signing.keys())

    listed = with_store(data_dir, redis_url, job, replicas=replicas)
    if as_json:
        print_json(listed)
        return
    for each in listed.keys:
        print(each.key, "retired" if each.retired else "in use")
