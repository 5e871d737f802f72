"""Starts the system's Firefox and WebKit for Selenium. Playwright drives only its own builds."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import psutil
from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from xvfbwrapper import Xvfb

from tests.engines.marionette import Marionette
from tests.faults.processes import lasting_port
from tests.support.servers import PATIENCE_S, wait_for

_FIREFOXES = ("firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox")
_FIREFOX_PREFERENCES = {
    # Marionette turns off most of Firefox's calls home. Without DNS the rest cannot be made.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # Fewer processes, and so a faster start.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


@contextmanager
def firefox(folder):
    """Headless, with a new profile in `folder`."""
    port = lasting_port()
    preferences = _FIREFOX_PREFERENCES | {"marionette.port": port}
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    (folder / "user.js").write_text("\n".join(lines))
    program = next(filter(None, map(shutil.which, _FIREFOXES)), "firefox")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with (
        _running(command, folder, port),
        webdriver.Remote(Marionette(port), options=webdriver.FirefoxOptions()) as driver,
    ):
        yield driver


@contextmanager
def webkit(folder):
    """WebKitGTK's MiniBrowser. It has no headless mode, so it gets a virtual display."""
    port = lasting_port()
    environment = {
        "GDK_BACKEND": "x11",
        "GIO_USE_PROXY_RESOLVER": "dummy",
        "NO_AT_BRIDGE": "1",
        # Without a GPU, compositing takes most of the processor.
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    direct = Proxy({"proxyType": "direct"})
    connection = RemoteConnection(
        client_config=ClientConfig(f"http://127.0.0.1:{port}", proxy=direct, timeout=PATIENCE_S * 2)
    )
    with (
        Xvfb(1600, 1200, tempdir=folder, environ=environment),
        _running(["WebKitWebDriver", f"--port={port}"], folder, port, **environment),
        webdriver.Remote(connection, options=webdriver.WebKitGTKOptions()) as driver,
    ):
        yield driver


@contextmanager
def _running(command, folder, port, **environment):
    """A program that listens on `port`, and keeps its files and its output in `folder`."""
    homes = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    environment = os.environ | dict.fromkeys(homes, str(folder)) | environment
    log = folder / "output.log"
    with log.open("w") as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, env=environment)

    def listens():
        assert process.poll() is None, log.read_text()
        return any(each.laddr.port == port for each in process.net_connections("tcp"))

    try:
        wait_for(listens, f"{command[0]} to start")
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()
