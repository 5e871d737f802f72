"""Where the browser client's files are, and which of its modules a page should preload."""

import posixpath
import re
from functools import cache
from pathlib import Path

_IN_WHEEL = Path(__file__).parent / "static"
STATIC = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "client" / "web"

_STATIC_IMPORT = re.compile(r'^(?:import|export|\}) (?:[^"\n]*\bfrom )?"(\.[^"]+)";$', re.MULTILINE)


@cache
def imports_of(*entries: str) -> tuple[str, ...]:
    """The entries and their static imports, recursively, as paths in the static folder."""
    found = list(entries)
    for module in found:
        source = (STATIC / module).read_text(encoding="utf-8")
        for relative in _STATIC_IMPORT.findall(source):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(module), relative))
            if imported not in found:
                found.append(imported)
    return tuple(found)
