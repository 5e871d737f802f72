"""Serves the site under the path of `--public-url`."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class ServeUnderPath:
    """Takes the site's path off a request, unless the proxy has, and adds it to a redirect."""

    def __init__(self, app: ASGIApp, root: str) -> None:
        self._app = app
        self._root = root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_root(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if "location" in headers:
                    headers["location"] = self._with_root(headers["location"], scope)
            await send(message)

        if self._root:
            scope["path"] = self._without_root(scope["path"])
        await self._app(scope, receive, send_with_root if self._root else send)

    def _without_root(self, path: str) -> str:
        rest = path.removeprefix(self._root) or "/"
        # With the path doubled, a visitor would get round the proxy's rule that hides the metrics.
        return rest if rest.startswith("/") and not rest.startswith("/metrics") else path

    def _with_root(self, location: str, scope: Scope) -> str:
        """Starlette names the host when it redirects for a slash at the end."""
        url = urlsplit(location)
        if url.netloc not in ("", Headers(scope=scope).get("host")):
            return location
        path = self._root + self._without_root(url.path)
        return url._replace(scheme="", netloc="", path=path).geturl()
