"""A device in a few words, such as "Firefox on Windows", by which its owner can tell it."""

from collections.abc import Mapping

from starlette.requests import HTTPConnection

# Each claims to be those after it too, so the first that is found counts.
_BROWSERS = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser/": "Samsung Internet",
    "Firefox/": "Firefox",
    "FxiOS/": "Firefox",
    "CriOS/": "Chrome",
    "; wv)": "An app",
    "Chrome/": "Chrome",
    "Safari/": "Safari",
    "Mobile/": "An app",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Macintosh": "macOS",
    "Linux": "Linux",
}


def device_label(connection: HTTPConnection) -> str:
    return label_of(connection.headers.get("user-agent", ""))


def label_of(user_agent: str) -> str:
    """Always words from this module, never the sender's own."""
    if not user_agent.startswith("Mozilla/"):
        return "A program"
    browser, system = _first(_BROWSERS, user_agent) or "A browser", _first(_SYSTEMS, user_agent)
    return f"{browser} on {system}" if system else browser


def _first(names: Mapping[str, str], user_agent: str) -> str | None:
    return next((name for sign, name in names.items() if sign in user_agent), None)
