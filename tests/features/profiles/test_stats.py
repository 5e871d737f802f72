"""The packed rows answer as a plain count of the results does."""

from collections import Counter
from random import Random

from samedeal.features.profiles.histories import Histories
from samedeal.features.profiles.stats import CURVE_POINTS
from samedeal.features.results.result import Result, Run
from samedeal.infra.keys import new_id
from samedeal.live.unlisted import set_unlisted
from samedeal.protocol.api import Player
from tests.support.ladders import match_result
from tests.support.seasons import finished


def random_result(random, players):
    racers = random.sample(players, random.choice([1, 2, 2, 3, 9]))
    places = sorted(random.randint(1, 3) for _ in racers)
    runs = tuple(
        Run(seat, player, False, None, place - places[0] + 1, *ending, False)
        for seat, (player, place) in enumerate(zip(racers, places, strict=True))
        for ending in [(random.choice(["won", "stopped"]), 0, 0, random.randrange(3_600_000))]
    )
    listed = random.random() < 0.5
    return Result(new_id(), 0, "munger", "friendly", listed, False, False, None, runs, creator="")


def records_in(results, player):
    outcomes = Counter(
        (rival.player, (own.place > rival.place) + 2 * (own.place == rival.place))
        for result in results
        if len(result.runs) <= 8
        for own in [result.run_of(player)]
        for rival in result.runs
        if rival is not own
    )
    return {rival: [outcomes[rival, each] for each in range(3)] for rival, _ in outcomes}


async def test_totals_rivals_and_histories_for_each_viewer(node):
    random, players = Random(1), await node.players("A B C D E F G H I J K L")
    results = [random_result(random, players) for _ in range(120)]
    await node.results.append(results)
    await node.recorder.count()

    for player in players:
        own = [each for each in results if each.has_racer(player)]
        for viewer in (player, None):
            seen = [each for each in own if each.listed or viewer]
            profile = await node.profiles.profile(Player(player, "", False), viewer, 3)
            wins = [each for each in seen if each.run_of(player).status == "won"]
            best = min(wins, key=lambda each: each.run_of(player).time_ms)
            [game] = profile.games
            assert (game.races, game.cleared, game.best.race) == (len(seen), len(wins), best.race)
            records = records_in(seen, player)
            top = sorted(records, key=lambda each: (sum(records[each]), each), reverse=True)[:3]
            shown = [(each.id, [each.wins, each.losses, each.draws]) for each in profile.rivals]
            assert shown == [(each, records[each]) for each in top]
        for viewer in (player, None, players[0]):
            known = [
                results.index(each) + 1 for each in own if each.listed or each.has_racer(viewer)
            ]
            for before in (None, 60, 1):
                earlier = [each for each in known if each < (before or 999)]
                page = await node.services[Histories].page(player, viewer, before, 7)
                assert page == earlier[::-1][:7]


async def test_the_curve_keeps_the_latest_ratings(node):
    ann, bob = await node.players("Ann Bob")
    await node.results.append([match_result(ann, bob, race=new_id()) for _ in range(102)])
    await node.counter.catch_up(node.derived)

    [game] = (await node.profiles.profile(Player(ann, "", False), None, 1)).games

    assert (game.rating.races, len(game.rating.curve)) == (102, CURVE_POINTS)
    assert game.rating.curve[-1][1] == game.rating.rating


async def test_a_race_that_a_moderator_unlisted_stays_only_in_its_racers_view(node):
    ann, bob, cy = await node.players("Ann Bob Cy")
    [race] = await node.play(finished(ann, bob, listed=True))
    await set_unlisted(node.store.database, race, True)

    for viewer, shown in ((ann, [False]), (bob, [False]), (cy, []), (None, [])):
        history = await node.profiles.history(Player(ann, "", False), viewer, None, 5)
        assert [each.listed for each in history.races] == shown
