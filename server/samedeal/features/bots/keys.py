"""Registers the keys that bots keep."""

from samedeal.features.bots.storage import index_bot_race
from samedeal.web.feature import Feature

feature = Feature(__package__)
feature.index(index_bot_race)
feature.leave_out_of_backups(r"\{\d+\}:(bots|(hints|bots-lease):.*)")
