"""Starts the dealer with the host's pool size."""

from samedeal.features.deals.dealer import Dealer
from samedeal.features.deals.stock import Seeds
from samedeal.infra.jobs import JobQueue
from samedeal.web.feature import Feature
from samedeal.web.services import Services

feature = Feature(__package__)
feature.run_in_background(Dealer)


@feature.on_start
def add_dealer(services: Services) -> None:
    services.add(Dealer(services[Seeds], services[JobQueue], services.config.deal_pool))
