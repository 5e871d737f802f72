"""Requests to a server's API, made again where that is safe and may help."""

from collections.abc import Awaitable
from http.cookiejar import CookieJar, DefaultCookiePolicy
from json import dumps
from ssl import PROTOCOL_TLS_CLIENT, SSLContext
from typing import Protocol, TypeVar

import httpx
from msgspec import DecodeError, json

from samedeal.protocol.errors import ErrorAnswer
from samedeal_client.address import Address
from samedeal_client.backoff import Backoff
from samedeal_client.errors import ClientError, Refused, Unreachable

Answer = TypeVar("Answer")

# The longest silence. An older server says nothing for up to 90 s while it finds a rare deal.
_TIMEOUT = httpx.Timeout(100, connect=10)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Request(Protocol):
    def __call__(
        self, method: str, path: str, body: object = None, *, once: bool = False
    ) -> Awaitable[bytes]: ...


class Http:
    """Until the server has answered once, a failure is final: the address is probably wrong."""

    def __init__(self, address: Address, token: str | None, patience_s: float) -> None:
        self.address = address
        self.token = token
        self.patience_s = patience_s
        self._has_answered = False
        self._session = httpx.AsyncClient(
            base_url=f"{address.server}/api/v1",
            headers={"Content-Type": "application/json"},
            timeout=_TIMEOUT,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            trust_env=not address.is_local,
            # Loading the certificates takes longer than all the rest, so only https does it.
            verify=address.server.startswith("https:") or SSLContext(PROTOCOL_TLS_CLIENT),
        )

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    async def request(
        self, method: str, path: str, body: object = None, *, once: bool = False
    ) -> bytes:
        """The answer's body. With `once`, nothing is sent again that may have had its effect."""
        backoff = Backoff(self.patience_s)
        # In ASCII, so that text which is not even Unicode gets the server's own refusal.
        content = None if body is None else dumps(body)
        while True:
            try:
                response = await self._session.request(
                    method, path, content=content, headers=self.headers
                )
            except httpx.RequestError as error:
                cause = str(error) or type(error).__name__
                failure = Unreachable(f"Cannot reach {self.address.server}: {cause}")
                if not self._has_answered or (once and not isinstance(error, _NEVER_SENT)):
                    raise failure from None
                await backoff.wait(failure)
                continue
            if response.is_success:
                self._has_answered = True
                return response.content
            status, asked_pause = response.status_code, response.headers.get("retry-after", "")
            refusal = self.refusal(status, response.content, response.headers.get("location"))
            if not (status == 429 and asked_pause.isdecimal()) and (once or status < 502):
                raise refusal
            await backoff.wait(refusal, int(asked_pause) if asked_pause.isdecimal() else 0)

    def decode(self, body: bytes, kind: type[Answer]) -> Answer:
        try:
            return json.decode(body, type=kind)
        except (DecodeError, UnicodeDecodeError) as error:
            server = self.address.server
            raise ClientError(f"{server} does not answer as Samedeal does: {error}") from None

    def refusal(self, status: int, body: bytes, location: str | None = None) -> ClientError:
        server = self.address.server
        try:
            error = json.decode(body, type=ErrorAnswer).error
        except (DecodeError, UnicodeDecodeError):
            if location:
                return ClientError(f"{server} redirects to {location}. Use that server's address.")
            if status >= 500:
                return Unreachable(f"Cannot reach {server}: it answers with status {status}.")
            return ClientError(f"{server} does not answer as Samedeal does: status {status}.")
        return Refused(error.code, error.message, error.reason, error.values)

    async def aclose(self) -> None:
        await self._session.aclose()
