"""Keeps the stocks of deals filled."""

from samedeal.features.deals.stocker import Stocker
from samedeal.web.feature import Feature

feature = Feature(__package__, background=[Stocker])
