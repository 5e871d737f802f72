"""An archive's files in an S3-compatible store, which the usual AWS variables describe."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from urllib.parse import urlsplit

from obstore.exceptions import BaseError
from obstore.store import S3Store

from samedeal.infra.archive.problems import BadArchiveUrl

_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
# Each of these names a service that hands out keys.
_KEY_SOURCES = (
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_METADATA_ENDPOINT",
)
_ENDPOINTS = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
_SECRETS = (*_KEYS, "AWS_SESSION_TOKEN", "AWS_TOKEN")


class Bucket:
    def __init__(self, bucket: str, prefix: str) -> None:
        self._url = f"s3://{bucket}/{prefix}".rstrip("/")
        _require_keys()
        try:
            self._store = S3Store(
                bucket,
                prefix=prefix or None,
                client_options={"allow_http": _is_plain_http(), "connect_timeout": "2s"},
                retry_config={
                    "max_retries": 2,
                    "retry_timeout": timedelta(seconds=3),
                    "backoff": {"init_backoff": timedelta(milliseconds=50)},
                },
            )
        except (BaseError, ValueError) as error:
            raise BadArchiveUrl(f"Cannot use the archive {self}: {_summary(error)}") from None

    def __str__(self) -> str:
        return self._url

    async def create(self) -> None:
        """The operator makes the bucket, and a prefix needs no making."""

    async def get(self, name: str) -> bytes | None:
        with _as_os_error(), suppress(FileNotFoundError):
            return bytes(await (await self._store.get_async(name)).bytes_async())
        return None

    async def put(self, name: str, data: bytes) -> None:
        with _as_os_error():
            await self._store.put_async(name, data, use_multipart=False)

    def close(self) -> None:
        """Its connections end with the process."""


def _require_keys() -> None:
    """Without any, obstore would ask a cloud's metadata address, and fail slowly elsewhere."""
    if not (all(map(os.environ.get, _KEYS)) or any(map(os.environ.get, _KEY_SOURCES))):
        raise BadArchiveUrl(f"An s3:// archive needs keys. Set {' and '.join(_KEYS)}.")


def _is_plain_http() -> bool:
    """Raises `BadArchiveUrl` for an endpoint that cannot work, or that errors must not quote."""
    for variable in filter(os.environ.__contains__, _ENDPOINTS):
        endpoint = os.environ[variable]
        with suppress(ValueError):
            parts = urlsplit(endpoint)
            if re.fullmatch(r"https?://[\w.:/\[\]-]+", endpoint, re.ASCII) and parts.port != 0:
                return parts.scheme == "http"
        raise BadArchiveUrl(f"{variable} must be like https://s3.example.org, with no password.")
    return False


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise OSError(_summary(error)) from None


def _summary(error: Exception) -> str:
    """A store's own answer can quote the signed request, so only its code and message are kept."""
    text = str(error)
    summary = re.split(r"[\n<]", text, maxsplit=1)[0].rstrip(": ")
    summary = ": ".join([summary, *re.findall(r"<(?:Code|Message)>([^<\\]*)<", text)[:2]])
    for secret in filter(None, map(os.environ.get, _SECRETS)):
        summary = summary.replace(secret, "…")
    return summary
