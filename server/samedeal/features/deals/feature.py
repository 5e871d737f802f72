"""Keeps the stocks and reserves of deals filled."""

from samedeal.features.deals.reserves import Reserves
from samedeal.features.deals.stocker import Stocker
from samedeal.web.feature import Feature

feature = Feature(__package__, background=[Stocker, Reserves])
