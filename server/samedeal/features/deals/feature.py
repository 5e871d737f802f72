"""Keeps the pools of deals filled."""

from samedeal.features.deals.dealer import Dealer
from samedeal.web.feature import Feature

feature = Feature(__package__, background=[Dealer])
