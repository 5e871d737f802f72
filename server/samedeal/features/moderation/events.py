"""What a moderator can do to a race or a tournament."""

from contextlib import suppress

from samedeal.features.moderation.actions import ActionLog, Actor, Words
from samedeal.features.moderation.search import id_in
from samedeal.features.moderation.wire import FoundEvents, FoundRace, FoundTournament
from samedeal.features.races.listing import ListingCache
from samedeal.features.tournaments import moderated
from samedeal.features.tournaments.directory import Directory
from samedeal.features.tournaments.logs import NoSuchTournament
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.live.names import announce_name
from samedeal.live.unlisted import set_unlisted, unlisted_among
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import TOURNAMENT_NAME_CHARACTERS
from samedeal.protocol.names import readable_name
from samedeal.protocol.views import NamedPlayer
from samedeal.race import commands as race_commands
from samedeal.race.views import race_url
from samedeal.tournament import commands as tournament_commands


class EventSearch:
    def __init__(
        self, hub: Hub, tournaments: Tournaments, listing: ListingCache, directory: Directory
    ) -> None:
        self._hub = hub
        self._store = hub.store
        self._tournaments = tournaments
        self._listing = listing
        self._directory = directory

    async def find(self, text: str) -> FoundEvents:
        """By a link or an id. Without any text, what the home page lists."""
        if not text.strip():
            return FoundEvents(await self._listed_races(), await self._listed_tournaments())
        found, wanted = FoundEvents([], []), id_in(text)
        with suppress(NoSuchRace):
            found.races.append(race := await self._race(wanted))
            wanted = race.tournament or wanted
        with suppress(NoSuchTournament):
            found.tournaments.append(await self._tournament(wanted))
        return found

    async def _listed_races(self) -> list[FoundRace]:
        listing = await self._listing.read()
        return [
            FoundRace(each.id, each.url, each.game, each.status, True, False, players)
            for each in listing.open + listing.racing + listing.finished
            for players in ([NamedPlayer(seat.player, seat.name) for seat in each.seats],)
        ]

    async def _listed_tournaments(self) -> list[FoundTournament]:
        listing = await self._directory.read_listing(self._store.clock.now())
        return [
            FoundTournament(each.id, each.url, each.name, each.status, True, False, each.organiser)
            for each in listing.coming + listing.running + listing.finished
        ]

    async def _race(self, race_id: str) -> FoundRace:
        race = await self._hub.race(race_id)
        names = await self._store.players.names(sorted(race.participants))
        assignment = race.created.assignment
        return FoundRace(
            id=race_id,
            url=race_url(race_id),
            game=race.created.game,
            status=race.status,
            listed=race.settings.listed,
            unlisted=bool(await unlisted_among(self._store.database, [race_id])),
            players=[NamedPlayer(*each) for each in names.items()],
            tournament=assignment.tournament if assignment else None,
        )

    async def _tournament(self, tournament_id: str) -> FoundTournament:
        listed = (await self._tournaments.state(tournament_id)).rules.listed
        view = await self._tournaments.view(tournament_id, None)
        unlisted = listed and not view.listed
        return FoundTournament(
            view.id, view.url, view.name, view.status, listed, unlisted, view.organiser
        )


class EventActions:
    """Its methods raise `Refusal`. One that changes nothing is not recorded."""

    def __init__(self, hub: Hub, tournaments: Tournaments, actions: ActionLog) -> None:
        self._hub = hub
        self._database = hub.store.database
        self._tournaments = tournaments
        self._actions = actions

    async def unlist_race(self, actor: Actor, race_id: str, unlisted: bool) -> None:
        await self._hub.race(race_id)
        await self._unlist(actor, race_id, unlisted, race=race_id)

    async def cancel_race(self, actor: Actor, race_id: str) -> None:
        race = await self._hub.race(race_id)
        if race.status == "cancelled":
            return
        # A moderator who is losing must not be able to strike the race out.
        if race.status == "racing" and actor.by in race.seat_of:
            raise Refusal.of("own_race")
        if (await self._hub.command(race_id, None, race_commands.Close())).cancelled_by_moderator:
            await self._actions.add(actor.by, "cancel", Words(actor.reason), race=race_id)

    async def unlist_tournament(self, actor: Actor, tournament_id: str, unlisted: bool) -> None:
        await self._tournaments.state(tournament_id)
        await self._unlist(actor, tournament_id, unlisted, tournament=tournament_id)
        await announce_name(self._database, tournament_id)

    async def rename_tournament(self, actor: Actor, tournament_id: str, text: str) -> None:
        name = readable_name(text, TOURNAMENT_NAME_CHARACTERS)
        view = await self._tournaments.view(tournament_id, None)
        if name != view.name:
            await moderated.set_name(self._database, tournament_id, name)
            words = Words(actor.reason, view.name, name)
            await self._actions.add(actor.by, "rename", words, tournament=tournament_id)
        await announce_name(self._database, tournament_id)

    async def end_tournament(self, actor: Actor, tournament_id: str) -> None:
        state = await self._tournaments.state(tournament_id)
        if state.over:
            return
        if state.rounds and actor.by in state.active:
            raise Refusal.of("own_tournament")
        await self._tournaments.command(tournament_id, None, tournament_commands.Close())
        await self._actions.add(actor.by, "end", Words(actor.reason), tournament=tournament_id)

    async def _unlist(self, actor: Actor, log_id: str, unlisted: bool, **on: str) -> None:
        if await set_unlisted(self._database, log_id, unlisted):
            await self._actions.add(
                actor.by, "unlist" if unlisted else "relist", Words(actor.reason), **on
            )
