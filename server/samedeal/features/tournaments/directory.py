"""Finds tournaments in the index: those for the home page, a player's own, and their podiums."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from time import monotonic

from msgspec import ValidationError, msgpack

from samedeal.features.tournaments import index
from samedeal.features.tournaments.index import MOST_LISTED, Brief, Scope
from samedeal.features.tournaments.logs import TournamentKeys
from samedeal.features.tournaments.moderated import overrides_of
from samedeal.infra.keys import PARTITIONS, partition_key
from samedeal.live.store import Store
from samedeal.protocol.listed_tournaments import ListedTournament, Podium, TournamentListing
from samedeal.protocol.views import NamedPlayer
from samedeal.tournament.views import tournament_url

MOST_OWN = MOST_PODIUMS = 20
PEOPLE_FOR_A_MEDAL = 4

_HOUR_MS = 60 * 60 * 1000
# Longer than a lobby and a race can last. It is listed again as soon as anything happens in it.
_IDLE_AFTER_MS = 3 * _HOUR_MS
_MOST_BY_AN_ORGANISER = 2
_MOST_CONSIDERED = 200
_MOST_WINNERS = 3
_LISTING_KEPT_S = 1

_read_brief = msgpack.Decoder(Brief).decode


class Directory:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._reading = asyncio.Lock()
        self._listing = TournamentListing([], [], [])
        self._stale_at = 0.0

    async def listing(self) -> TournamentListing:
        """It is read once a second at most, however many visitors ask."""
        async with self._reading:
            if monotonic() >= self._stale_at:
                self._listing = await self.read_listing(self._store.clock.now())
                self._stale_at = monotonic() + _LISTING_KEPT_S
            return self._listing

    async def read_listing(self, now: int) -> TournamentListing:
        soonest = ("BYSCORE", "LIMIT", 0, MOST_LISTED, "WITHSCORES")
        pages = await asyncio.gather(
            self._ranges(index.OPEN, now, now - _IDLE_AFTER_MS, "REV", *soonest),
            self._ranges(index.OPEN, f"({now}", "+inf", *soonest),
            self._ranges(index.FINISHED, 0, -1, "WITHSCORES"),
        )
        briefs = await self.briefs({each for page in pages for each in _nearest(page, now)})
        organisers = {each.organiser for each in briefs}
        barred = await self._store.players.barred(organisers) if briefs else set()
        shown = [each for each in briefs if each.listed and each.organiser not in barred]
        columns = _columns(shown, now)
        return TournamentListing(*await asyncio.gather(*map(self._named, columns)))

    async def own(self, player: str) -> list[ListedTournament]:
        """Those that the player organises or is entered in and that are not over, nearest first."""
        briefs, now = await self.briefs(await self.ids_with(player)), self._store.clock.now()
        return await self._named(sorted(briefs, key=lambda each: abs(each.time - now))[:MOST_OWN])

    async def ids_with(self, player: str) -> list[str]:
        bounds = (f"({player}:", f"({player};", "BYLEX", "LIMIT", 0, MOST_OWN)
        return [*map(_id_in, await self._ranges(index.MEMBERS, *bounds))]

    async def podiums(self, player: str, viewer: str | None) -> list[Podium]:
        """The latest first. Only the player sees those of unlisted tournaments."""
        scope: Scope = "all" if viewer == player else "listed"
        bounds = (f"({player}:{scope};", f"({player}:{scope}:", "BYLEX", "REV")
        entries = await self._ranges(index.PODIUMS, *bounds, "LIMIT", 0, MOST_PODIUMS)
        briefs = await self.briefs(map(_id_in, sorted(entries, reverse=True)[:MOST_PODIUMS]))
        shown = (each for each in briefs if each.listed or scope == "all")
        return [_podium(each, player) for each in shown if player in each.podium]

    async def briefs(self, ids: Iterable[str]) -> list[Brief]:
        return await read_briefs(self._store, ids)

    async def _ranges(self, name: str, *bounds: str | int) -> list[str]:
        """The same range of every partition's sorted set, end to end."""
        call, keys = self._store.database.call, (partition_key(each, name) for each in PARTITIONS)
        pages = await asyncio.gather(*(call("ZRANGE", key, *bounds) for key in keys))
        return [item.decode() for page in pages for item in page]

    async def _named(self, briefs: Collection[Brief]) -> list[ListedTournament]:
        players = {player for each in briefs for player in (each.organiser, *_winners(each))}
        names = await self._store.players.names(players)
        return [
            ListedTournament(
                id=each.id,
                url=tournament_url(each.id),
                name=each.name,
                format=each.format,
                status=each.status,
                organiser=NamedPlayer(each.organiser, names[each.organiser]),
                entrants=each.entrants,
                round=each.round,
                rounds=each.rounds,
                next_round_at=each.next_round_at,
                paused=each.paused,
                at=each.at,
                winners=[NamedPlayer(player, names[player]) for player in _winners(each)],
            )
            for each in briefs
        ]


async def read_briefs(store: Store, ids: Iterable[str]) -> list[Brief]:
    """In the same order, but for any that was cancelled, or has a format of a newer release."""
    keys, briefs = map(TournamentKeys, ids), []
    reads = (store.database.call("HGET", each.shared(index.BRIEFS), each.id) for each in keys)
    for stored in filter(None, await asyncio.gather(*reads)):
        with suppress(ValidationError):
            briefs.append(_read_brief(stored))
    overrides = await overrides_of(store.database, [each.id for each in briefs])
    for brief, (name, unlisted) in zip(briefs, overrides, strict=True):
        brief.name, brief.listed = name or brief.name, brief.listed and not unlisted
    return briefs


def _nearest(page: list[str], now: int) -> list[str]:
    """The ids of a range with scores, those whose time is nearest first."""
    times = dict(zip(page[::2], map(float, page[1::2]), strict=True))
    return sorted(times, key=lambda each: abs(times[each] - now))[:_MOST_CONSIDERED]


def _columns(briefs: list[Brief], now: int) -> list[list[Brief]]:
    """Coming, running and finished."""
    finished = [each for each in briefs if each.status == "finished"]
    running = [each for each in briefs if each.status == "running" and each.time < now + _HOUR_MS]
    others = {each.id for each in finished + running}
    coming = [each for each in briefs if each.id not in others]

    def waits_for(brief: Brief) -> int:
        """One without a time or a field goes after those of the next day."""
        vague = brief.next_round_at is None and brief.entrants < 2
        return abs(brief.time - now) + vague * 24 * _HOUR_MS

    coming.sort(key=waits_for)
    running.sort(key=lambda each: (each.paused, now - each.time > _HOUR_MS, -each.entrants))
    finished.sort(key=lambda each: -each.at)
    return [_fair_share(column) for column in (coming, running, finished)]


def _fair_share(briefs: list[Brief]) -> list[Brief]:
    seen, shown = Counter[str](), []
    for each in briefs:
        seen[each.organiser] += 1
        if seen[each.organiser] <= _MOST_BY_AN_ORGANISER:
            shown.append(each)
    return shown[:MOST_LISTED]


def _winners(brief: Brief) -> list[str]:
    return [player for player, place in brief.podium.items() if place == 1][:_MOST_WINNERS]


def _podium(brief: Brief, player: str) -> Podium:
    return Podium(
        id=brief.id,
        url=tournament_url(brief.id),
        name=brief.name,
        format=brief.format,
        listed=brief.listed,
        at=brief.at,
        place=brief.podium[player],
        people=brief.people,
        bots=brief.bots,
        own=brief.organiser == player,
        known_deal=brief.known_deal,
        medal=brief.people >= PEOPLE_FOR_A_MEDAL and not brief.known_deal,
    )


def _id_in(entry: str) -> str:
    return entry.rpartition(":")[2]
