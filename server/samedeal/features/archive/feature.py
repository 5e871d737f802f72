from samedeal.features.archive.archiver import Archiver
from samedeal.web.feature import Feature

feature = Feature(
    __package__,
    background=[Archiver],
    # A backup holds the archived logs themselves, and can be imported with any archive or none.
    keys_not_backed_up=[r"\{\d+\}:(to-archive|archived-(races|tournaments))", r"\{archive\}:label"],
)
