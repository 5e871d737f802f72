"""Where the browser client's files are."""

from pathlib import Path

_IN_WHEEL = Path(__file__).parent / "static"
STATIC = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "client" / "web"
