"""Caddy in front of a server, set up badly on purpose."""

from contextlib import contextmanager

from tests.browser.support import INSECURE_HOST
from tests.deploy.caddy import run_caddy
from tests.faults.processes import lasting_port


@contextmanager
def proxy(folder, server, **request_headers):
    """Gives its address. `request_headers` are Caddy's operations: `set`, `delete`."""
    port = lasting_port()
    handler = {
        "handler": "reverse_proxy",
        "upstreams": [{"dial": f"127.0.0.1:{server.port}"}],
        "headers": {"request": request_headers},
    }
    site = {"routes": [{"handle": [handler]}]}
    with run_caddy(folder, port, {"apps": {"http": {"servers": {"site": site}}}}):
        yield f"http://{INSECURE_HOST}:{port}"
