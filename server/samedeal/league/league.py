"""The league's parts in one server process."""

import asyncio

from samedeal.hub.dealer import Dealer
from samedeal.hub.hub import Hub
from samedeal.hub.workers import Workers
from samedeal.league.daily import DailyDeals
from samedeal.league.ghosts import Ghosts
from samedeal.league.leaderboards import Leaderboards
from samedeal.league.matchmaking import Matchmaker
from samedeal.league.profiles import Profiles
from samedeal.league.referee import Referee
from samedeal.league.scorer import Scorer
from samedeal.store.boards import Boards
from samedeal.store.careers import Careers
from samedeal.store.results import Results
from samedeal.store.tables import Tables


class League:
    def __init__(self, hub: Hub, dealer: Dealer, workers: Workers, stopping: asyncio.Event) -> None:
        store = hub.store
        results, tables = Results(store.database), Tables(store.database)
        boards = Boards(tables)
        self.scorer = Scorer(Referee(store.logs, workers), results, tables)
        self.matchmaker = Matchmaker(hub, dealer, boards, stopping)
        self.leaderboards = Leaderboards(boards, results, store.players)
        self.profiles = Profiles(Careers(tables), boards, store.players)
        self.dailies = DailyDeals(hub, dealer, boards, self.leaderboards)
        self.ghosts = Ghosts(hub)
        store.logs.on_finished = self.scorer.note_finished
