"""TLS to a Redis whose certificate names a host, when all that we have is its address."""

import ssl
from collections.abc import Mapping
from typing import Any

from redis.asyncio.connection import SSLConnection
from redis.exceptions import ConnectionError as Unreachable

# OpenSSL's codes for a certificate that is in order, but for another host or another address.
_WRONG_NAME = (62, 64)


class NamedConnection(SSLConnection):
    """The certificate must be valid for one of `names`. The name that fits is moved first."""

    def __init__(self, names: list[str], **options: Any) -> None:
        super().__init__(**options)
        self._names = names
        self._name = names[0]

    def _connection_arguments(self) -> Mapping[str, Any]:
        return {**super()._connection_arguments(), "server_hostname": self._name}

    async def _connect(self) -> None:
        # OpenSSL checks one name in a handshake. No password is sent until one has passed.
        for name in tuple(self._names):
            self._name = name
            try:
                await super()._connect()  # type: ignore[no-untyped-call]
            except ssl.SSLCertVerificationError as error:
                if error.verify_code not in _WRONG_NAME:
                    raise
            else:
                self._names.sort(key=name.__ne__)
                return
        raise Unreachable(
            f"The certificate of {self.host}:{self.port} is not for {' or '.join(self._names)}. "
            "Give its name in the Redis URL, as ?ssl_names=one.example.org,two.example.org."
        )
