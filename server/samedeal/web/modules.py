"""Which of the client's modules a page needs, so that the browser can fetch them all at once."""

import posixpath
import re
from functools import cache

from samedeal.web.assets import STATIC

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
