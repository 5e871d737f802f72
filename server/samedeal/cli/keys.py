"""`samedeal keys`"""

from typing import Annotated

import typer

from samedeal.cli.console import JsonOption, output
from samedeal.cli.storage import store_command
from samedeal.features.records.signing_keys import SigningKeys
from samedeal.live.store import Store
from samedeal.protocol.records import Keys


@store_command(writes=True)
async def keys(
    store: Store,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Retire the key in use, and sign with a new one.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """List the keys that sign this installation's records, or change to a new one."""
    signing = SigningKeys(store.database)
    if rotate:
        await signing.rotate()
    listed = await signing.keys()
    lines = (f"{each.key} {'retired' if each.retired else 'in use'}" for each in listed)
    output(as_json, Keys(listed), lines)
