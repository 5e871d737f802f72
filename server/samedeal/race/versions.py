"""How a node tells that something stored is the work of a newer release."""

from samedeal.protocol.errors import Refusal

RETRY_AFTER_MS = 5000


class NeedsNewerVersion(Refusal):
    """A newer release wrote this race or result. It is not damaged, and must be left as it is.

    `unknown` names what this release does not know, such as "ruleset 2". A visitor is told to try
    again, because during an upgrade the next request may reach a newer node.
    """

    def __init__(self, unknown: str) -> None:
        refusal = Refusal.of("needs_newer_version", unknown=unknown, retry_after_ms=RETRY_AFTER_MS)
        super().__init__(*refusal.args)
        self.unknown = unknown
        self.args = (unknown,)  # What pickle passes to `__init__`, on the way back from a worker.
