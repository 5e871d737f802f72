"""How deeply a small JSON text nests, found without parsing it."""

import re
from itertools import accumulate

from samedeal.protocol.limits import NESTING

# The closing quote is optional, so that an unfinished string is passed over once and not rescanned.
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)


def is_too_deep(text: bytes) -> bool:
    if text.count(b"[") + text.count(b"{") <= NESTING:
        return False
    steps = (len(opens) - len(closes) for opens, closes in _STRING_OR_BRACKET.findall(text))
    return max(accumulate(steps)) > NESTING
