"""The client: one player's requests, races and tournaments on one server."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any, Self

from msgspec import Struct

from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.bots import LevelName, SeatedBot
from samedeal.protocol.hosted import HostedRace, HostedRaces
from samedeal.protocol.listed_tournaments import ListedTournament, OwnTournaments, TournamentListing
from samedeal.protocol.results import FeedResult
from samedeal.protocol.series import SeriesReport
from samedeal.protocol.tournaments import Format, TournamentView
from samedeal.protocol.views import RaceView
from samedeal_client.address import Address, race_id, tournament_id
from samedeal_client.channel import Channel, RaceChannel
from samedeal_client.chat import Chat
from samedeal_client.errors import ClientError, Refused
from samedeal_client.following import Entrant, Follower
from samedeal_client.host import Host
from samedeal_client.http import Http
from samedeal_client.organiser import Organiser
from samedeal_client.racing import Racer, Watcher
from samedeal_client.results import follow_results
from samedeal_client.tournament_channel import TournamentChannel

_LEAVE_QUEUE_WITHIN_S = 2
_INVITATION_PATH = re.compile(r"/invite/\w{20,}")


class _Match(Struct):
    race: str


class Client:
    """Use it with `async with`. `url` is the server's address, or a link to something on it.

    Without a `token`, it becomes a new player when it first needs to be one, called `name` and
    labelled a bot unless `bot` is False. It outlasts an outage of up to `patience_s` seconds.
    On a site for members it needs a `token`, or an `invitation`, which its first request uses.
    An invitation's link will do as the `url`, for both.
    Wherever a method takes a `race` or a `tournament`, that is its id or its link.
    """

    def __init__(
        self,
        url: str,
        name: str | None = None,
        *,
        bot: bool = True,
        token: str | None = None,
        invitation: str | None = None,
        patience_s: float = 60,
    ) -> None:
        token = token and token.strip()
        if token and not (token.isascii() and token.isprintable()):
            raise ClientError("That is not a token: it holds characters that no token has.")
        if link := _INVITATION_PATH.search(url):
            url, invitation = url[: link.start()], invitation or link[0]
        self._http = Http(Address.read(url), token or None, patience_s)
        self._new_player = {"name": name, "bot": bot}
        if invitation is not None:
            self._new_player["invitation"] = invitation
        self._signing_up = asyncio.Lock()
        self._muted: set[str] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    @property
    def url(self) -> str:
        """The server's address. With a race's `url` after it, it makes the link to share."""
        return self._http.address.server

    @property
    def token(self) -> str | None:
        """Give it to a later client, to be the same player again."""
        return self._http.token

    async def player(self) -> Player:
        """Who this client is."""
        return self._http.decode(await self._as_player("GET", "/me"), Player)

    async def create(self, game: str, **settings: object) -> RaceView:
        """A new race, with the settings of `POST /races`. Creating takes no seat."""
        body = await self._as_player("POST", "/races", {"game": game, **settings}, once=True)
        return self._http.decode(body, RaceView)

    async def add_bot(self, race: str, level: LevelName = "casual") -> SeatedBot:
        """Seat one of the server's own bots."""
        body = await self._as_player("POST", f"{_path(race)}/bots", {"level": level}, once=True)
        return self._http.decode(body, SeatedBot)

    @asynccontextmanager
    async def join(self, race: str) -> AsyncIterator[Racer]:
        """Take a seat, or return to this player's. The seat stays taken after the block."""
        async with self._seat_in(await self._take_seat(race)) as racer:
            yield racer

    async def leave(self, race: str) -> None:
        """Give up a seat, or decline a reserved one, before the countdown."""
        await self._as_player("POST", f"{_path(race)}/leave")

    @asynccontextmanager
    async def quick_match(self, game: str) -> AsyncIterator[Racer]:
        """Wait for a rated opponent, however long that takes.

        Servers refuse this to bots, and for a while to a player who keeps leaving matches.
        """
        try:
            while not (body := await self._as_player("POST", "/queue", {"game": game})):
                pass
        except asyncio.CancelledError:
            with suppress(ClientError, TimeoutError):
                async with asyncio.timeout(_LEAVE_QUEUE_WITHIN_S):
                    await self._http.request("DELETE", "/queue")
            raise
        async with self.join(self._http.decode(body, _Match).race) as racer:
            yield racer

    @asynccontextmanager
    async def watch(self, race: str) -> AsyncIterator[Watcher]:
        """Follow a race without taking a seat."""
        await self.race(race)
        async with RaceChannel(self._http, race_id(race)).opened() as channel:
            yield Watcher(channel, self._chat(channel))

    async def race(self, race: str) -> RaceView:
        """A race as it is now."""
        return self._http.decode(await self._read(_path(race)), RaceView)

    def host(self, race: str) -> Host:
        """The controls of a race that this player hosts."""
        return Host(self._as_player, _path(race))

    async def rematch(self, race: str, **settings: object) -> RaceView:
        """The race that follows a finished one, the same for all who ask. It takes no seat.

        The host may change `settings` until its countdown.
        """
        body = await self._as_player("POST", f"{_path(race)}/rematch", settings or None)
        return self._http.decode(body, RaceView)

    async def series(self, series: str) -> SeriesReport:
        """A series of rematches, by its id or link or by those of any of its races."""
        body = await self._read(f"/series/{race_id(series)}")
        return self._http.decode(body, SeriesReport)

    async def hosted(self) -> list[HostedRace]:
        """The latest races that this player hosts, but for finished ones that they raced in."""
        return self._http.decode(await self._as_player("GET", "/me/races"), HostedRaces).races

    async def results(
        self, after: str | None = None, *, wait: bool = True
    ) -> AsyncIterator[FeedResult]:
        """Finished races, oldest first: the listed ones, and this player's own.

        `after` is a result's `cursor`, or "now". Without `wait` it ends at the latest race.
        """
        await self._use_invitation()
        async for result in follow_results(self._http, after, wait):
            yield result

    async def restart(self, race: str) -> RaceView:
        """End this player's practice, and begin its deal again. It has started, so `join` it."""
        return self._http.decode(await self._as_player("POST", f"{_path(race)}/restart"), RaceView)

    async def play_on(self, race: str) -> RaceView:
        """Unscored practice from where this player was cut off. It has started, so `join` it."""
        return self._http.decode(await self._as_player("POST", f"{_path(race)}/play-on"), RaceView)

    async def record(self, race: str) -> dict[str, Any]:
        """A finished race's signed record, whole, so that it verifies when saved as JSON."""
        body = await self._read(f"{_path(race)}/record")
        return self._http.decode(body, dict[str, Any])

    async def create_tournament(
        self,
        name: str,
        format: Format,  # noqa: A002
        rounds: Sequence[Mapping[str, object]],
        **rules: object,
    ) -> TournamentView:
        """A new tournament, with the fields of `POST /tournaments`. It enters nobody."""
        wanted = {"name": name, "format": format, "rounds": [*map(dict, rounds)], **rules}
        body = await self._as_player("POST", "/tournaments", wanted, once=True)
        return self._http.decode(body, TournamentView)

    async def tournament(self, tournament: str) -> TournamentView:
        """A tournament as it is now, with its whole table and all its races."""
        body = await self._read(_tournament_path(tournament))
        return self._http.decode(body, TournamentView)

    async def listed_tournaments(self) -> TournamentListing:
        """Those on the home page: `coming`, `running` and `finished`."""
        return self._http.decode(await self._read("/tournaments"), TournamentListing)

    async def own_tournaments(self) -> list[ListedTournament]:
        """Those that this player organises or is entered in, and that are not over."""
        body = await self._as_player("GET", "/me/tournaments")
        return self._http.decode(body, OwnTournaments).tournaments

    @asynccontextmanager
    async def enter(self, tournament: str) -> AsyncIterator[Entrant]:
        """Enter, or come back. The player stays entered after the block."""
        enter = partial(self._as_player, "POST", f"{_tournament_path(tournament)}/join")
        await enter()
        channel = TournamentChannel(self._http, tournament_id(tournament))
        async with channel.opened(), AsyncExitStack() as cleanup:
            whole = partial(self.tournament, tournament)
            yield Entrant(channel, self._chat(channel), whole, enter, self._seat_in, cleanup)

    async def withdraw(self, tournament: str) -> None:
        """Be left out until this player enters again. Their points stay."""
        await self._as_player("POST", f"{_tournament_path(tournament)}/withdraw")

    @asynccontextmanager
    async def follow(self, tournament: str) -> AsyncIterator[Follower]:
        """Follow a tournament without entering it."""
        await self.tournament(tournament)
        async with TournamentChannel(self._http, tournament_id(tournament)).opened() as channel:
            yield Follower(channel, self._chat(channel), partial(self.tournament, tournament))

    def organiser(self, tournament: str) -> Organiser:
        """The controls of a tournament that this player has created."""
        return Organiser(self._as_player, _tournament_path(tournament))

    async def standings_csv(self, tournament: str) -> str:
        """A tournament's table, as the text of a CSV file."""
        path = f"{_tournament_path(tournament)}/standings?format=csv"
        return (await self._read(path)).decode("utf-8-sig")

    async def tournament_record(self, tournament: str) -> dict[str, Any]:
        """A finished tournament's signed record, whole, so that it verifies when saved as JSON."""
        body = await self._read(f"{_tournament_path(tournament)}/record")
        return self._http.decode(body, dict[str, Any])

    def _chat(self, channel: Channel[Any, Any]) -> Chat:
        return Chat(channel, self._muted, self.player)

    @asynccontextmanager
    async def _seat_in(self, race: str) -> AsyncIterator[Racer]:
        async with RaceChannel(self._http, race).opened() as channel:
            yield Racer(channel, self._chat(channel))

    async def _take_seat(self, race: str) -> str:
        """The race's id, or that of the one which its host has replaced it by."""
        try:
            await self._as_player("POST", f"{_path(race)}/join")
        except Refused as refusal:
            if refusal.code == "race_cancelled" and (
                replacement := (await self.race(race)).rematch
            ):
                return await self._take_seat(replacement)
            raise
        return race_id(race)

    async def _read(self, path: str) -> bytes:
        await self._use_invitation()
        return await self._http.request("GET", path)

    async def _as_player(
        self, method: str, path: str, body: object = None, *, once: bool = False
    ) -> bytes:
        await self._sign_up()
        return await self._http.request(method, path, body, once=once)

    async def _use_invitation(self) -> None:
        """Reading needs no player, except on a site for members."""
        if "invitation" in self._new_player:
            await self._sign_up()

    async def _sign_up(self) -> None:
        async with self._signing_up:
            if self._http.token is None:
                player = await self._http.request("POST", "/players", self._new_player)
                self._http.token = self._http.decode(player, Credentials).token


def _path(race: str) -> str:
    return f"/races/{race_id(race)}"


def _tournament_path(tournament: str) -> str:
    return f"/tournaments/{tournament_id(tournament)}"
