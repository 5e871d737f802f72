"""Tells a bug in a Lua script from an outage of Redis."""

import re

from redis.exceptions import ResponseError

# Redis gives an outage a code of its own, such as OOM or READONLY, also from inside a script.
_BUG_CODES = ("ERR", "WRONGTYPE", "CROSSSLOT")
# These have the code ERR, but are caused by a cluster in flux or by how the host set Redis up.
_NOT_BUGS = re.compile(
    "cluster is down|non local key|rehashing of slot|Script killed"
    "|ACL failure|user executing the script|^unknown command"
)


class ScriptError(Exception):
    """A bug in a Lua script. It is no refusal, so it is logged with its traceback."""


def raise_if_script_bug(reply: ResponseError, script_name: str) -> None:
    if reply.status_code in _BUG_CODES and not _NOT_BUGS.search(str(reply)):
        raise ScriptError(f"{script_name} failed: {reply}")
