"""Lets Selenium talk straight to Firefox, since Debian has no geckodriver to stand between them.

Firefox's own protocol, Marionette, has WebDriver's commands under slightly different names. A
message is its length, a colon, and JSON.
"""

import json
import socket
from itertools import count

from selenium.webdriver.remote.command import Command

from tests.support.servers import PATIENCE_S

_NAMES = {
    Command.NEW_SESSION: "NewSession",
    Command.QUIT: "DeleteSession",
    Command.GET: "Navigate",
    Command.REFRESH: "Refresh",
    Command.GO_BACK: "Back",
    Command.GET_CURRENT_URL: "GetCurrentURL",
    Command.SET_WINDOW_RECT: "SetWindowRect",
    Command.ADD_COOKIE: "AddCookie",
    Command.GET_ALL_COOKIES: "GetCookies",
    Command.DELETE_ALL_COOKIES: "DeleteAllCookies",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
    Command.W3C_ACTIONS: "PerformActions",
    Command.SCREENSHOT: "TakeScreenshot",
}


class Marionette:
    """A `command_executor` for `selenium.webdriver.Remote`."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_S * 2)
        self._incoming = self._socket.makefile("rb")
        self._ids = count(1)
        self._receive()  # Firefox's greeting.

    def execute(self, command, parameters):
        message = json.dumps([0, next(self._ids), f"WebDriver:{_NAMES[command]}", parameters or {}])
        self._socket.sendall(f"{len(message)}:{message}".encode())
        _, _, error, result = self._receive()
        if error:
            # In the shape of a failed HTTP answer, from which Selenium raises its own exception.
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self):
        self._incoming.close()
        self._socket.close()

    def _receive(self):
        length = b""
        while (digit := self._incoming.read(1)) != b":":
            if not digit:
                raise ConnectionError("Firefox closed the connection.")
            length += digit
        return json.loads(self._incoming.read(int(length)))
