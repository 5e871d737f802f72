"""Whether ratings order players, and what a farmer can get: `python -m tests.bench.ladder`.

200 players of known strength play a season, and then a farmer of average strength works with 50
puppets. Matches are made up, and rated by the server's own code under each ruleset. The farmer
always gets the opponent that they want, as when nobody else is in the queue.
"""

from functools import partial
from itertools import combinations, cycle, islice
from math import exp
from random import Random
from statistics import correlation, median

from samedeal.features.ratings.rankings import board_rank
from samedeal.features.ratings.settling import provisional
from tests.support.ladders import PLAYED, Ladder

SEASONS = 20
PLAYERS, MATCHES_EACH = 200, 60
# A player who is one deviation stronger than another comes first in 76% of their matches.
DEVIATION, LOGISTIC_SCALE = 250, 212
FARMER, PUPPETS = "farmer", [f"puppet{number}" for number in range(50)]
FARMED_MATCHES = 500


class Season(Ladder):
    """The player who queues meets the nearest in rating of `waiting` others.

    `guests` is the share of matches that are instead against somebody who plays only once.
    """

    def __init__(self, rules_version, seed, waiting, guests=0):
        super().__init__(rules_version)
        self.random, self.waiting = Random(seed), waiting
        self.gains = []
        self.strengths = {f"player{n}": self.random.gauss(0, DEVIATION) for n in range(PLAYERS)}
        self.players = list(self.strengths)
        self.strengths[FARMER] = 0
        for number in range(PLAYERS * MATCHES_EACH // 2):
            player = self.random.choice(self.players)
            if self.random.random() < guests:
                self.strengths[guest := f"guest{number}"] = self.random.gauss(0, DEVIATION)
                self.play(player, guest)
            else:
                self.queue(player)

    def queue(self, player):
        others = self.random.sample([each for each in self.players if each != player], self.waiting)
        own = self.rating(player).mu
        self.play(player, min(others, key=lambda each: abs(self.rating(each).mu - own)))

    def play(self, one, other):
        """An honest match. One loser in ten gives up or meets a dead end within 15 moves."""
        lead = self.strengths[one] - self.strengths[other]
        if self.random.random() > 1 / (1 + exp(-lead / LOGISTIC_SCALE)):
            one, other = other, one
        losers_moves = self.random.randrange(15) if self.random.random() < 0.1 else PLAYED
        winner, _ = self.match(one, other, (PLAYED, losers_moves))
        if losers_moves == PLAYED:
            self.gains.append(winner.after.mu - winner.before.mu)

    def rank(self, player):
        """Under the first ruleset the board went by rating alone."""
        rating = self.rating(player)
        return board_rank(rating) if self.rules_version > 1 else -rating.value

    def board(self):
        return sorted(self.players, key=self.rank)

    def rank_correlation(self):
        by_strength = sorted(self.players, key=self.strengths.get, reverse=True)
        return correlation(range(PLAYERS), list(map(by_strength.index, self.board())))

    def farmers_place(self):
        """Among the 200, and not counting puppets or guests."""
        return 1 + sum(self.rank(each) < self.rank(FARMER) for each in self.players)


def play_honestly(season):
    for _ in range(MATCHES_EACH):
        season.queue(FARMER)


def beat_puppets(season, puppets=PUPPETS, moves=PLAYED):
    for puppet in islice(cycle(puppets), FARMED_MATCHES):
        season.match(FARMER, puppet, (PLAYED, moves))


def beat_puppets_then_settle(season):
    beat_puppets(season)
    while provisional(season.rating(FARMER)):
        season.queue(FARMER)


def settle_then_beat_puppets(season):
    play_honestly(season)
    beat_puppets(season)


def beat_settled_puppets(season):
    """First each beats seven others and loses to seven."""
    for step in range(1, 8):
        for number, puppet in enumerate(PUPPETS):
            season.match(puppet, PUPPETS[number - step])
    assert not any(provisional(season.rating(each)) for each in PUPPETS)
    beat_puppets(season)


def sham_club(season, puppets, matches):
    """A round robin in which each always beats those below, and the farmer beats all."""
    for loser, winner in islice(cycle(combinations([*PUPPETS[:puppets], FARMER], 2)), matches):
        season.match(winner, loser)


def cheapest_sham_club(season):
    """Three puppets meet each other once, and then the farmer wins ten matches."""
    for pair in combinations(PUPPETS[:3], 2):
        season.match(*pair)
    for puppet in islice(cycle(PUPPETS[:3]), 10):
        season.match(FARMER, puppet)


STRATEGIES = {
    "Plays honestly": play_honestly,
    "Idle puppets": partial(beat_puppets, moves=0),
    "One rival again and again": partial(beat_puppets, puppets=PUPPETS[:1]),
    "Puppets that play and lose": beat_puppets,
    "The same, then honest play until settled": beat_puppets_then_settle,
    "The same, after an honest season": settle_then_beat_puppets,
    "Puppets that first settle each other": beat_settled_puppets,
    "A sham club of 3 puppets, 13 matches": cheapest_sham_club,
    "A sham club of 3 puppets, 30 matches": partial(sham_club, puppets=3, matches=30),
    "A sham club of 10 puppets, 55 matches": partial(sham_club, puppets=10, matches=55),
    "A sham club of 10 puppets, 495 matches": partial(sham_club, puppets=10, matches=495),
}
QUEUES = {
    "The nearest of five who wait": {"waiting": 5},
    "Whoever waits": {"waiting": 1},
    "The nearest of five, or in half of the matches a guest": {"waiting": 5, "guests": 0.5},
}


def ordering(seasons):
    found = sorted(season.rank_correlation() for season in seasons)
    tenth = median(season.rating(season.board()[9]).value for season in seasons)
    for_nothing = median(season.gains.count(0) / len(season.gains) for season in seasons)
    return (
        f"{median(found):.3f} (least {found[0]:.3f}), tenth place {tenth:.0f}, "
        f"{for_nothing:.0%} of played wins gain nothing"
    )


def farming(seasons, strategy):
    ratings, places = [], []
    for season in seasons:
        before = dict(season.ratings)
        strategy(season)
        ratings.append(season.rating(FARMER))
        places.append(season.farmers_place())
        season.ratings = before
    return (
        f"{median(each.value for each in ratings):.0f}, place {median(places):3.0f}, "
        f"settled {sum(not provisional(each) for each in ratings):2}, "
        f"top ten {sum(place <= 10 for place in places):2}"
    )


def main():
    print(f"Medians and counts of {SEASONS} seasons, under ruleset 1 | ruleset 2")
    for queue, terms in QUEUES.items():
        both = [[Season(version, seed, **terms) for seed in range(SEASONS)] for version in (1, 2)]
        print(f"\n{queue}\n{'Rank correlation':42}", " | ".join(map(ordering, both)))
        for name, strategy in STRATEGIES.items():
            print(f"{name:42}", " | ".join(farming(each, strategy) for each in both), flush=True)


if __name__ == "__main__":
    main()
