"""A client of a site that is behind a proxy with a certificate of its own."""

import httpx

from tests.support.clients import PATIENCE_S, Api


class SecureApi(Api):
    def __init__(self, site, address="127.0.0.1"):
        transport = httpx.AsyncHTTPTransport(verify=site.trust, local_address=address)
        super().__init__(site.url)
        self.http = httpx.AsyncClient(
            base_url=site.url,
            transport=transport,
            cookies=self.http.cookies.jar,
            timeout=PATIENCE_S,
        )
        self._trust = site.trust

    async def socket(self, *arguments, **options):
        return await super().socket(*arguments, ssl=self._trust, **options)
