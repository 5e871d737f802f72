"""Every game, as a spec for the one engine."""

from dataclasses import dataclass

from msgspec.structs import replace

from samedeal.rules.cards import PACK, SUITS
from samedeal.rules.errors import NotationError, quoted
from samedeal.rules.flat import Rules, rules_of, spec_of
from samedeal.rules.piles import STOCK, piles_of
from samedeal.rules.specs import GameSpec, PileSpec, Role


@dataclass(init=False, eq=False)
class Game:
    """A game's names, its `spec`, and what follows from the spec.

    `piles` names every pile in the order in which boards list them, and `pile[name]` describes one.
    `cards` is the size of the deck, and `aces_home` names the foundations that are dealt an Ace.
    `dealt_home` is how many cards start on the foundations. `stock_passes` is 0 without a stock,
    and None for any number. `draws` is how many cards a draw turns.
    """

    id: str
    name: str
    summary: str
    rules: Rules

    def __init__(self, id: str, name: str, summary: str, rules: GameSpec | Rules) -> None:  # noqa: A002
        self.id, self.name, self.summary = id, name, summary
        self.spec = rules if isinstance(rules, GameSpec) else spec_of(rules)
        self.rules = rules_of(self.spec)
        self.pile = {pile.name: pile for spec in self.spec.piles for pile in piles_of(spec)}
        self.piles = tuple(self.pile)
        self.tableau = self.names_of("tableau")
        self.foundations = self.names_of("foundation")
        self.cells = self.names_of("cell")
        self.reserves = self.names_of("reserve")
        self.tableau_spec = self.pile[self.tableau[0]].spec
        self.foundation_spec = self.pile[self.foundations[0]].spec
        self.foundations_of_suit = [
            [pile for pile in self.pile.values() if pile.suit == suit] for suit in range(len(SUITS))
        ]
        self.has_stock = STOCK in self.pile
        self.stock_passes = self.pile[STOCK].spec.passes if self.has_stock else 0
        self.draws = self.pile[STOCK].spec.draws if self.has_stock else 0
        self.packs = len(self.foundations) // len(SUITS)
        self.cards = self.packs * len(PACK)
        self.aces_home = tuple(name for name in self.piles if self.pile[name].spec.deal == "aces")
        self.has_base = self.foundation_spec.deal == "base"
        self.dealt_home = len(self.aces_home) + self.has_base
        self.dealt_face_down = sum(self.pile[name].faces.count("d") for name in self.tableau)

    def names_of(self, role: Role) -> tuple[str, ...]:
        return tuple(name for name, pile in self.pile.items() if pile.role == role)

    def __reduce__(self) -> tuple[object, ...]:
        """Tables go to worker processes, which need not build a known game again each time."""
        if GAMES.get(self.id) is self:
            return find_game, (self.id,)
        return Game, (self.id, self.name, self.summary, self.spec)


_FOUNDATIONS = PileSpec(role="foundation", count=4, takes="up_in_suit", empty_takes="ace")
_ACES_HOME = replace(_FOUNDATIONS, deal="aces")
_STOCK = PileSpec(role="stock", deal="rest", gives="nothing")
_WASTE = PileSpec(role="waste")
_MARTHA = PileSpec(role="tableau", count=12, deal=("dudu",), takes="down_alternating", gives="run")
_MUNGER = replace(_MARTHA, count=7, empty_takes="king")
_KLONDIKE = replace(_MUNGER, deal=tuple("d" * depth + "u" for depth in range(7)))
_OPEN = PileSpec(role="tableau", takes="down_any_suit")


def _game(game_id: str, name: str, summary: str, *piles: PileSpec) -> Game:
    return Game(game_id, name, summary, GameSpec(piles))


GAMES = {
    game.id: game
    for game in (
        _game(
            "martha",
            "Martha",
            "Twelve piles and no stock. An emptied pile stays empty, so every move counts.",
            _MARTHA,
            _ACES_HOME,
        ),
        _game(
            "munger",
            "Munger",
            "Seven piles, an open reserve, and a single pass through the stock.",
            _MUNGER,
            _FOUNDATIONS,
            PileSpec(role="reserve", deal=("u" * 7,)),
            replace(_STOCK, passes=1),
            _WASTE,
        ),
        _game(
            "martha-classic",
            "Martha classic",
            "Martha at her kindest: any single card may fill an empty pile.",
            replace(_MARTHA, empty_takes="single_card"),
            _ACES_HOME,
        ),
        _game(
            "stewart",
            "Stewart",
            "Martha classic, one card at a time.",
            replace(_MARTHA, empty_takes="single_card", gives="top"),
            _ACES_HOME,
        ),
        _game(
            "minerva",
            "Minerva",
            "Munger with a deep, closed reserve and two passes through the stock.",
            _MUNGER,
            _FOUNDATIONS,
            PileSpec(role="reserve", deal=("d" * 10 + "u",)),
            replace(_STOCK, passes=2),
            _WASTE,
        ),
        _game(
            "athena",
            "Athena",
            "Klondike on a checkered deal, where half of the tableau shows from the start.",
            _MUNGER,
            _FOUNDATIONS,
            _STOCK,
            _WASTE,
        ),
        _game(
            "klondike",
            "Klondike",
            "The one that everybody knows, drawing one card at a time.",
            _KLONDIKE,
            _FOUNDATIONS,
            _STOCK,
            _WASTE,
        ),
        _game(
            "bakers-dozen",
            "Baker's Dozen",
            "Thirteen open piles, built down in any suit. Nothing is hidden.",
            replace(_OPEN, count=13, deal=("uuuu",), kings_sink=True),
            _FOUNDATIONS,
        ),
        _game(
            "beleaguered-castle",
            "Beleaguered Castle",
            "Eight open piles, and no way back from the foundations. A game of pure planning.",
            replace(_OPEN, count=8, deal=("uuuuuu",), empty_takes="single_card"),
            replace(_ACES_HOME, gives="nothing"),
        ),
        _game(
            "double-minerva",
            "Double Minerva",
            "Minerva with two packs: nine piles, an open reserve and eight foundations.",
            replace(_MUNGER, count=9),
            replace(_FOUNDATIONS, count=8),
            PileSpec(role="reserve", deal=("u" * 13,)),
            replace(_STOCK, passes=2),
            _WASTE,
        ),
        _game(
            "canfield",
            "Canfield",
            "Four piles and a reserve of thirteen. The first card says where foundations start.",
            PileSpec(
                role="tableau",
                count=4,
                deal=("u",),
                takes="down_alternating",
                empty_takes="any",
                gives="top_or_all",
                wraps=True,
                refills=True,
            ),
            replace(_FOUNDATIONS, deal="base", empty_takes="base", gives="nothing", wraps=True),
            PileSpec(role="reserve", deal=("d" * 12 + "u",)),
            replace(_STOCK, draws=3),
            _WASTE,
        ),
        _game(
            "klondike-3",
            "Klondike by threes",
            "Klondike, drawing three cards at a time. Each one taken changes the next pass.",
            _KLONDIKE,
            _FOUNDATIONS,
            replace(_STOCK, draws=3),
            _WASTE,
        ),
        _game(
            "freecell",
            "FreeCell",
            "Eight open piles and four cells. Nearly every deal can be won by thinking.",
            PileSpec(
                role="tableau",
                count=8,
                deal=("u" * 7,) * 4 + ("u" * 6,) * 4,
                takes="down_alternating",
                empty_takes="any",
                gives="run",
                needs_room=True,
            ),
            replace(_FOUNDATIONS, gives="nothing"),
            PileSpec(role="cell", count=4, empty_takes="single_card"),
        ),
    )
}


def find_game(game_id: str) -> Game:
    game = GAMES.get(game_id.strip().lower())
    if game is None:
        raise NotationError(f"There is no game {quoted(game_id)}. Choose from {', '.join(GAMES)}.")
    return game
