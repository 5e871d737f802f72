"""The real Caddy, on loopback."""

import json
import os
import subprocess
from contextlib import contextmanager

from tests.support.servers import wait_until_listening


def caddy_environment(folder):
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    return {"PATH": os.environ["PATH"], **homes}


@contextmanager
def run_caddy(folder, port, config):
    """`config` is Caddy's JSON, with one server. It asks no authority for a certificate."""
    (server,) = config["apps"]["http"]["servers"].values()
    server |= {"listen": [f"127.0.0.1:{port}"], "protocols": ["h1", "h2"]}
    server |= {"automatic_https": {"disable": True}}
    config["admin"] = {"disabled": True, "config": {"persist": False}}
    (folder / "caddy.json").write_text(json.dumps(config))

    command = ["caddy", "run", "--config", folder / "caddy.json"]
    with subprocess.Popen(command, env=caddy_environment(folder)) as process:
        try:
            wait_until_listening(process, port, "Caddy")
            yield
        finally:
            process.kill()
