"""What can be wrong with an archive. None of these means that a log does not exist."""

from samedeal.protocol.errors import Refusal

_RETRY_MS = 5000


class BadArchiveUrl(Exception):
    """Its message is for the operator, and holds no secret."""


class ArchiveProblem(Refusal):
    """`cause` is for the operator, and holds no secret."""

    def __init__(self, refusal: Refusal, cause: str) -> None:
        super().__init__(*refusal.args)
        self.cause = cause


class ArchiveAway(ArchiveProblem):
    """It cannot be reached or written, or is not the one that this site's logs went to."""

    def __init__(self, cause: str) -> None:
        super().__init__(Refusal.of("archive_unavailable", retry_after_ms=_RETRY_MS), cause)


class NoArchive(ArchiveAway):
    def __init__(self) -> None:
        cause = "Some logs are in an archive. Name it with --archive."
        refusal = Refusal.of("archive_not_given", retry_after_ms=_RETRY_MS)
        ArchiveProblem.__init__(self, refusal, cause)


class BadCopy(ArchiveProblem):
    """The archive is there, but one log's copy is missing or damaged."""

    @classmethod
    def missing(cls, log_id: str, name: str) -> "BadCopy":
        refusal = Refusal.of("archive_copy_missing", retry_after_ms=_RETRY_MS, id=log_id)
        return cls(refusal, f"The archive has no file {name}.")

    @classmethod
    def damaged(cls, log_id: str, name: str) -> "BadCopy":
        refusal = Refusal.of("archive_copy_damaged", retry_after_ms=_RETRY_MS, id=log_id)
        return cls(refusal, f"The archive's file {name} is damaged.")
