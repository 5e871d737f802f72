"""Where an archive's files are, from what `--archive` says."""

import os
import re
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from samedeal.infra.archive.folder import Folder
from samedeal.infra.archive.problems import BadArchiveUrl

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):/", re.IGNORECASE)
_FILE = re.compile(r"file://(?:localhost)?(/.*)", re.IGNORECASE)
_S3 = re.compile(r"s3://([\w.-]{3,63})((?:/[\w.=+-]+)*)/?", re.IGNORECASE | re.ASCII)


class Place(Protocol):
    """Its methods raise `OSError`. As text it names itself, without any secret."""

    async def create(self) -> None:
        """Before the first file is put. `put` never makes an archive that has gone."""

    async def get(self, name: str) -> bytes | None:
        """None if there is no such file."""

    async def put(self, name: str, data: bytes) -> None:
        """The file appears whole or not at all, and then outlasts a power cut."""

    def close(self) -> None: ...


def place_at(url: str) -> Place:
    """Connects to nothing. Raises `BadArchiveUrl`, which does not quote what may hold a secret."""
    if not _SCHEME.match(url):
        return Folder(Path(os.path.expanduser(url)).absolute())  # noqa: PTH111
    if file := _FILE.fullmatch(url):
        return Folder(Path(unquote(file[1])))
    if s3 := _S3.fullmatch(url):
        # Only a site with a bucket pays for loading obstore.
        from samedeal.infra.archive.bucket import Bucket

        return Bucket(s3[1], s3[2].lstrip("/"))
    raise BadArchiveUrl(
        "--archive must be a folder, file:///folder or s3://bucket/prefix. "
        "A store's endpoint and keys go in AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and "
        "AWS_SECRET_ACCESS_KEY."
    )
