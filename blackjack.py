#!/usr/bin/env python3
"""Blackjack for the terminal: play it, script it, or compare ways of playing it.

Each section of this file uses only those above it:

    Cards         Card, Hand, and the shoes that cards come from
    Rules         the rule sets, and who wins
    Odds          the next card, the hint and exact returns
    Players       what a player may see; Player, its subclasses, and Dealer
    Game          seats, observers, and the one loop that plays a round
    Simulation    records, margins and jobs
    Terminal      answers, HumanPlayer, and the three styles of output
    Command line  options and main()

Players decide, observers report, and only Game moves cards and money.

To add a player, subclass Player and write wants_card(). List the class in PLAYERS, or keep it
in a file of your own and seat it with --seats bold.py:Bold.
"""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import re
import sys
import time
from abc import ABC, abstractmethod
from collections import defaultdict, deque, namedtuple
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import accumulate, islice, pairwise
from math import ceil, floor, fsum, perm, sqrt
from operator import add, itemgetter
from random import Random
from types import ModuleType

# So that a game starts at once, modules that few runs need are imported where they are used, and
# `typing` is imported only by type checkers (hence namedtuple, and not NamedTuple or dataclass).
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any, NoReturn, TextIO, TypeVar

    Choice = TypeVar("Choice")  # what an answer is understood to mean

__all__ = ["Card", "Hand", "Shoe", "Rules", "Table", "Player", "AutoPlayer", "Dealer", "Game"]
__version__ = "1.0.0"


class BlackjackError(Exception):
    """A fault that the user can put right. Its text names the cause."""

    status = 2  # the exit status of a run that it ends


# ==== Cards =======================================================================================

BEST_TOTAL = 21  # the total to aim for; a higher one is bust
SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}  # each suit's letter and symbol
RANKS = {"A": 11, **{str(n): n for n in range(2, 11)}, "J": 10, "Q": 10, "K": 10}  # and values


class Card:
    """A playing card. It never changes, and equal cards are one object, so lookups are quick.

    >>> Card("A", "S"), Card("A", "S").value, Card("A", "S") == DECK[0]
    (S:A, 11, True)
    """

    __slots__ = ("rank", "suit", "value", "name")
    rank: str  # "A", "2" to "10", "J", "Q" or "K"; a number card's rank is its number
    suit: str  # "S", "H", "D" or "C"; a number card's is ""
    value: int  # what it counts, an ace as 11
    name: str  # how the assignments write it

    @cache  # type: ignore[misc]  # mypy cannot follow a decorated constructor
    def __new__(cls, rank: str, suit: str, /) -> Card:
        """Return the card of this `rank` and `suit`."""
        card = super().__new__(cls)
        value, name = (RANKS[rank], f"{suit}:{rank}") if suit else (int(rank), rank)
        for field, content in zip(cls.__slots__, (rank, suit, value, name)):
            object.__setattr__(card, field, content)
        return card

    def __setattr__(self, field: str, content: object = None) -> NoReturn:
        """Refuse any change to `field`."""
        raise AttributeError(f"a card's {field} cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[object, ...]:
        """Let a copy be the card itself."""
        return Card, (self.rank, self.suit)

    def __repr__(self) -> str:
        """Return the card's name."""
        return self.name


DECK = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)  # card n is DECK[n % 52]
NUMBER_CARDS = tuple(Card(str(n), "") for n in range(1, 12))  # the cards of the simple game


class Hand:
    """The cards that someone holds. A hand never changes: taking a card makes a new one.

    >>> hand = Hand().plus(Card("A", "S")).plus(Card("6", "H"))
    >>> print(hand, "then", hand.plus(Card("K", "D")))
    (S:A, H:6 -> 17) then (S:A, H:6, D:K -> 17)
    """

    __slots__ = ("_cards", "_soft", "_total")

    def __init__(self, cards: tuple[Card, ...] = (), total: int = 0, soft: bool = False) -> None:
        """Make a hand of `cards` whose `total` and `soft` are known; Hand() is empty."""
        self._cards = cards
        self._total = total
        self._soft = soft

    def plus(self, card: Card) -> Hand:
        """Return this hand with `card` added. An ace counts 11 unless that busts the hand."""
        total = self._total + card.value
        high_aces = self._soft + 1 if card.rank == "A" else self._soft
        while high_aces and total > BEST_TOTAL:
            total -= 10
            high_aces -= 1
        return Hand(self._cards + (card,), total, high_aces > 0)

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards, in the order dealt."""
        return self._cards

    @property
    def total(self) -> int:
        """The best total that the cards make."""
        return self._total

    @property
    def soft(self) -> bool:
        """Whether an ace is counting as 11."""
        return self._soft

    @property
    def score(self) -> tuple[int, bool]:
        """The total and whether it is soft: all that the rest of the game depends on."""
        return self._total, self._soft

    @property
    def listing(self) -> str:
        """The cards as text: S:A, S:6."""
        return ", ".join([card.name for card in self._cards])

    def __str__(self) -> str:
        """Write the cards and their total as the assignment does."""
        return f"({self.listing} -> {self._total})"

    __repr__ = __str__


class Openings(dict[Hand, dict[Card, Hand]]):
    """Remembers hand.plus(card) as [hand][card], for the few hands that every deal goes through."""

    def __missing__(self, hand: Hand) -> dict[Card, Hand]:
        """Work out what each card makes of `hand`, the first time that it is needed."""
        self[hand] = {card: hand.plus(card) for card in DECK + NUMBER_CARDS}
        return self[hand]


OPENINGS = Openings()  # the hands of one and two cards
ONE_CARD = OPENINGS[Hand()]  # the hand that each card makes alone


class CardSource(ABC):
    """Where a game's cards come from."""

    draw: Callable[[], Card]  # takes the next card; a bound method, as it is called so often

    @abstractmethod
    def shuffle_if_low(self) -> bool:
        """Make sure of enough cards for a game, and say whether that took a shuffle."""

    @abstractmethod
    def unseen(self, hidden: Card | None) -> dict[str, int]:
        """Count by rank the cards that nobody has seen, the face-down card `hidden` among them."""


class Shoe(CardSource):
    """Decks shuffled together. The shoe lasts from game to game and never runs out inside one."""

    def __init__(
        self, decks: int, points: int, random: Random, top: Sequence[int] = (), keep: bool = False
    ) -> None:
        """Fill a shoe with `decks` decks, for games that use at most `points` (an ace as 1).

        `random` decides the shuffles. The card numbers in `top` lead the first one, and `keep`
        forbids another until they have all been dealt.
        """
        self.decks = decks  # how many decks it holds
        self.reserve = self._reserve(decks, points)  # fewer cards than this call for a shuffle
        self.shuffles = 0  # how many there have been
        self.order: list[int] = []  # the card numbers as last shuffled, top first
        self._random = random.random  # the one stream that Python keeps stable across versions
        self._top = top  # the numbers to lead the first shuffle
        self._kept = len(top) if keep else 0  # how many cards to deal before the second shuffle
        self._cards = DECK * decks  # every card, by number
        self._numbers = list(range(len(self._cards)))  # their numbers, unshuffled
        # The steps of a shuffle: a place to fill, and how many cards could (a float, for speed).
        self._swaps = [(last, last + 1.0) for last in self._numbers[:0:-1]]
        self._undealt: list[Card] = []  # the cards to come, the next one last
        self._ranks: dict[str, int] = {}  # the undealt cards by rank, as last counted
        self._counted = 0  # how many cards had been dealt at that count
        self.draw = self._undealt.pop

    @staticmethod
    def _reserve(decks: int, points: int) -> int:
        """Return a quarter of the shoe or, if more, how many of its lowest cards make `points`."""
        lowest_first = sorted([1 if card.rank == "A" else card.value for card in DECK] * decks)
        enough = next(n for n, total in enumerate(accumulate(lowest_first), 1) if total >= points)
        return max(enough, len(lowest_first) // 4)

    def __len__(self) -> int:
        """Return the number of undealt cards."""
        return len(self._undealt)

    def shuffle_if_low(self) -> bool:
        """Shuffle all the cards if fewer than the reserve remain, and say whether it did."""
        if len(self._undealt) >= self.reserve:
            return False
        if self.shuffles == 1 and len(self.order) - len(self) < self._kept:
            raise BlackjackError("a shuffle would throw away undealt --cards: add decks with -d")
        self.order = self._random_order()
        if self._top and not self.shuffles:
            self.order = list(dict.fromkeys([*self._top, *self.order]))
        self.shuffles += 1
        self._undealt[:] = itemgetter(*self.order)(self._cards)
        self._undealt.reverse()
        self._ranks, self._counted = dict.fromkeys(RANKS, len(SUITS) * self.decks), 0
        return True

    def _random_order(self) -> list[int]:
        """Return the card numbers after a Fisher-Yates shuffle. Stored seeds depend on it."""
        random, order = self._random, self._numbers.copy()
        for last, choices in self._swaps:
            pick = floor(random() * choices)
            order[last], order[pick] = order[pick], order[last]
        return order

    def unseen(self, hidden: Card | None) -> dict[str, int]:
        """Count by rank the undealt cards and `hidden`."""
        dealt = len(self.order) - len(self)
        for number in self.order[self._counted : dealt]:
            self._ranks[self._cards[number].rank] -= 1
        self._counted = dealt
        unseen = self._ranks.copy()
        if hidden:
            unseen[hidden.rank] += 1
        return unseen


class EndlessShoe(CardSource):
    """The numbers 1 to 11 from no deck: each is always as likely as any other."""

    def __init__(self, random: Random, top: Sequence[int] = ()) -> None:
        """Deal the numbers in `top`, and then those that `random` picks."""
        self.draw = self._deal(random.random, top).__next__

    @staticmethod
    def _deal(random: Callable[[], float], top: Sequence[int]) -> Iterator[Card]:
        """Yield cards for ever."""
        yield from (NUMBER_CARDS[number - 1] for number in top)
        while True:
            yield NUMBER_CARDS[floor(random() * len(NUMBER_CARDS))]

    def shuffle_if_low(self) -> bool:
        """Do nothing: there are always enough cards."""
        return False

    def unseen(self, hidden: Card | None) -> dict[str, int]:
        """Count one of each number, since only their proportions mean anything."""
        return {card.rank: 1 for card in NUMBER_CARDS}


# ==== Rules =======================================================================================


class Outcome(namedtuple("Outcome", "name payout")):
    """How a seat's game ends."""

    __slots__ = ()
    name: str  # what it is called
    payout: int  # what it gains for each unit bet


BLACKJACK = Outcome("blackjack", 1)  # a two-card 21, paid at once
WIN = Outcome("win", 1)  # the higher total, or the dealer is bust
DRAW = Outcome("draw", 0)  # equal totals
LOSS = Outcome("loss", -1)  # the lower total
BUST = Outcome("bust", -1)  # over 21, lost at once


class Rules(namedtuple("Rules", "name endless betting pays_blackjack tie dealer_stands_on games")):
    """One way to play blackjack."""

    __slots__ = ()
    name: str  # what --rules calls it
    endless: bool  # whether cards are the numbers 1 to 11, from no deck
    betting: bool  # whether seats have funds and bet them
    pays_blackjack: bool  # whether a two-card 21 wins at once
    tie: Outcome  # what equal totals mean for a seat
    dealer_stands_on: int  # the lowest total at which the dealer stops, soft or hard
    games: int | None  # how many games make a run; None asks after each

    def is_blackjack(self, opening: Hand) -> bool:
        """Say whether a seat's `opening` two cards win at once."""
        return opening.total == BEST_TOTAL and self.pays_blackjack

    def outcome(self, total: int, dealer_total: int) -> Outcome:
        """Judge a seat that stood on `total` against the dealer's final `dealer_total`."""
        if total > dealer_total or dealer_total > BEST_TOTAL:
            return WIN
        return self.tie if total == dealer_total else LOSS

    def most_points(self, seats: int) -> int:
        """Return the most points (an ace as 1) that a game of `seats` seats can use.

        At worst, everyone draws a ten to the highest total on which they may draw.
        """
        return seats * (BEST_TOTAL - 1 + 10) + (self.dealer_stands_on - 1 + 10)


# The first assignment as its sample runs play, the same as its prose has it, and the second.
CASINO = Rules(
    "casino",
    endless=False,
    betting=True,
    pays_blackjack=True,
    tie=DRAW,
    dealer_stands_on=17,
    games=None,
)
TOTALS = CASINO._replace(name="totals", pays_blackjack=False)
SIMPLE = TOTALS._replace(name="simple", endless=True, betting=False, tie=LOSS, games=1)
RULES = {rules.name: rules for rules in (CASINO, TOTALS, SIMPLE)}  # what --rules offers


def legal_bet(bet: object, funds: int) -> int:
    """Return `bet` if a seat with `funds` may make it, and refuse it if not."""
    if type(bet) is int and 1 <= bet <= funds:
        return bet
    fault = f"not from 1 to {funds}" if type(bet) is int else "not an int"
    raise BlackjackError(f"a bet of {bet!r:.30} is {fault}")


# ==== Odds ========================================================================================

Counts = tuple[int, ...]  # how many cards of each value are unseen, in the order of Solver.cards
Score = tuple[int, bool]  # all that matters about a hand: its total, and whether that is soft
ROUNDING = 1e-12  # returns that differ by less than this are equal


class Odds(namedtuple("Odds", "bust low middle high")):
    """The chances for the next card."""

    bust: float  # that it busts the hand
    low: float  # that it is 6 or less
    middle: float  # that it is 7 to 9
    high: float  # that it is a ten, an ace or an 11


class Hint(namedtuple("Hint", "move hit stand")):
    """The better move, and what a bet of 1 is expected to gain by each."""

    move: str  # "hit" or "stand"
    hit: float  # by hitting, and then playing as well as possible
    stand: float  # by standing


class DealerOdds:
    """The chances of the dealer's final totals from one up card, for any unseen cards.

    The chance of a hand depends on which cards it holds, not on their order. So the hands on
    which the dealer stands are listed once, each weighted by the orders in which it can be drawn.
    Then, one card value at a time, each weight is multiplied by the ways to pick its cards of that
    value, and hands that differ in nothing else are merged. Shoes whose counts begin alike share
    that work.
    """

    def __init__(self, solver: Solver, up: int) -> None:
        """Prepare for the rules of `solver` and an up card of value `up`."""
        hands = self._standing_hands(solver, up)
        self._endless = solver.endless  # whether drawn cards come back
        self._orders = [float(orders) for orders in hands.values()]  # each hand's first weight
        # For each card value: how many of it each hand holds, and where that hand is merged.
        self._merges: list[list[tuple[int, int]]] = []
        self._sizes: list[int] = []  # how many hands each merge leaves
        keys = list(hands)
        for _ in solver.cards:
            places: dict[tuple[int, ...], int] = {}
            self._merges.append([(k[0], places.setdefault(k[1:], len(places))) for k in keys])
            self._sizes.append(len(places))
            keys = list(places)
        self._ends = keys  # all that is left of the hands at last: (cards drawn, total)

    @staticmethod
    def _standing_hands(solver: Solver, up: int) -> dict[tuple[int, ...], int]:
        """Count the orders of each unbust final hand, keyed (*cards held, cards drawn, total)."""
        standing: dict[tuple[int, ...], int] = defaultdict(int)
        start = solver.next_scores((0, False))[solver.values.index(up)]
        drawing = {((0,) * len(solver.cards), start): 1}
        while drawing:
            hands, drawing = drawing, defaultdict(int)
            for (held, score), orders in hands.items():
                for index, (total, soft) in enumerate(solver.next_scores(score)):
                    more = (*held[:index], held[index] + 1, *held[index + 1 :])
                    if total < solver.rules.dealer_stands_on:
                        drawing[more, (total, soft)] += orders
                    elif total <= BEST_TOTAL:
                        standing[(*more, sum(more), total)] += orders
        return standing

    @staticmethod
    @lru_cache(maxsize=1024)
    def _picks(count: int, endless: bool) -> list[float]:
        """List the ways to pick 0, 1, 2, ... cards in order out of `count`."""
        return [float(count**n if endless else perm(count, n)) for n in range(BEST_TOTAL)]

    @lru_cache(maxsize=2048)
    def _weights(self, counts: Counts) -> list[float]:
        """Return the hands' weights once the first card values, with `counts`, are merged."""
        if not counts:
            return self._orders
        step, picks = len(counts) - 1, self._picks(counts[-1], self._endless)
        merged = [0.0] * self._sizes[step]
        for weight, (held, place) in zip(self._weights(counts[:-1]), self._merges[step]):
            merged[place] += weight * picks[held]
        return merged

    def chances(self, unseen: Counts) -> dict[int, float]:
        """Return the chance of each final total, with 22 for every bust, given `unseen`."""
        picks = self._picks(sum(unseen), self._endless)
        chances: dict[int, float] = defaultdict(float)
        for weight, (drawn, total) in zip(self._weights(unseen), self._ends):
            if weight:
                chances[total] += weight / picks[drawn]
        chances[BEST_TOTAL + 1] = 1 - fsum(chances.values())
        return chances


class Solver:
    """Exact answers about one rule set, from nothing but counts of unseen cards.

    In its methods `up` is the value of the dealer's up card. Sums use fsum, which rounds alike in
    every version of Python, so that a seed always gives the same game.
    """

    def __init__(self, rules: Rules, endless: bool) -> None:
        """Solve `rules`, as if drawn cards came back when `endless` is set."""
        self.rules = rules  # the rules in force
        self.endless = endless  # whether drawn cards come back
        self.deck = NUMBER_CARDS if rules.endless else DECK  # each card once
        # One card of each value. The low ones, whose counts vary most, come last for DealerOdds.
        self.cards = list({card.value: card for card in self.deck}.values())[::-1]
        self.values = [card.value for card in self.cards]  # and those values
        self._index_of = {card.rank: self.values.index(card.value) for card in self.deck}  # by rank

    @staticmethod
    @lru_cache(maxsize=8)
    def of(rules: Rules, endless: bool = False) -> Solver:
        """Return the shared solver for `rules`; `endless` pretends that the shoe is."""
        return Solver(rules, endless or rules.endless)

    def counts(self, ranks: dict[str, int]) -> Counts:
        """Turn counts of `ranks` into counts of values."""
        counts = [0] * len(self.cards)
        for rank, count in ranks.items():
            counts[self._index_of[rank]] += count
        return tuple(counts)

    @lru_cache(maxsize=8)
    def full_shoe(self, decks: int) -> Counts:
        """Return the counts for `decks` whole decks."""
        return tuple(
            decks * sum(card.value == value for card in self.deck) for value in self.values
        )

    @lru_cache(maxsize=256)
    def next_scores(self, score: Score) -> list[Score]:
        """List what each card value would make of `score`."""
        return [hand.score for hand in map(Hand((), *score).plus, self.cards)]

    def draws(self, unseen: Counts) -> Iterator[tuple[float, int, Counts]]:
        """Yield each way to draw from `unseen`: its chance, the value's index, and what is left."""
        size = sum(unseen)
        for index, count in enumerate(unseen):
            if count:
                left = (
                    unseen if self.endless else (*unseen[:index], count - 1, *unseen[index + 1 :])
                )
                yield count / size, index, left

    def odds(self, score: Score, unseen: Counts) -> Odds:
        """Return the chances for the next card that a hand of `score` draws from `unseen`."""
        low = sum(count for count, value in zip(unseen, self.values) if value <= 6)
        high = sum(count for count, value in zip(unseen, self.values) if value >= 10)
        size = sum(unseen)
        return Odds(self._bust(score, unseen), low / size, (size - low - high) / size, high / size)

    def _bust(self, score: Score, unseen: Counts) -> float:
        """Return the chance that the next card busts a hand of `score`."""
        after = zip(unseen, self.next_scores(score))
        return sum([count for count, (total, _) in after if total > BEST_TOTAL]) / sum(unseen)

    @lru_cache(maxsize=64)
    def dealer(self, up: int) -> DealerOdds:
        """Return the dealer's odds when showing `up`."""
        return DealerOdds(self, up)

    @lru_cache(maxsize=8192)
    def stand(self, total: int, up: int, unseen: Counts) -> float:
        """Return what a bet of 1 is expected to gain by standing on `total`."""
        ends = self.dealer(up).chances(unseen).items()
        return fsum([chance * self.rules.outcome(total, end).payout for end, chance in ends])

    @lru_cache(maxsize=8192)
    def hit(self, score: Score, up: int, unseen: Counts) -> float:
        """Return what a bet of 1 is expected to gain by hitting `score`, then playing best."""
        after = self.next_scores(score)
        draws = self.draws(unseen)
        return fsum([chance * self._best(after[index], up, left) for chance, index, left in draws])

    def _best(self, score: Score, up: int, unseen: Counts) -> float:
        """Return what a bet of 1 is expected to gain by the best play of `score`."""
        total = score[0]
        if total > BEST_TOTAL:
            return BUST.payout
        if total < BEST_TOTAL and self.should_hit(score, up, unseen):
            return self.hit(score, up, unseen)
        return self.stand(total, up, unseen)

    @lru_cache(maxsize=8192)
    def should_hit(self, score: Score, up: int, unseen: Counts) -> bool:
        """Say whether hitting `score` is at least as good as standing."""
        total, bust = score[0], self._bust(score, unseen)
        if not bust and total < self.rules.dealer_stands_on:
            return True  # such a hand wins only if the dealer busts, and a card cannot spoil that
        stand = self.stand(total, up, unseen) - ROUNDING
        hit_at_best = bust * BUST.payout + (1 - bust) * WIN.payout  # often spares the search
        return hit_at_best >= stand and self.hit(score, up, unseen) >= stand

    def hint(self, score: Score, up: int, unseen: Counts) -> Hint:
        """Return the better move for `score`, with the worth of both."""
        move = "hit" if self.should_hit(score, up, unseen) else "stand"
        return Hint(move, self.hit(score, up, unseen), self.stand(score[0], up, unseen))


class FacelessCard:
    """Stands for all the cards of one value. It tells that value, and refuses to tell more."""

    def __init__(self, value: int, on_look: Callable[[], None] = lambda: None) -> None:
        """Stand for the cards worth `value`, and call `on_look` whenever it is read."""
        self._value = value
        self._on_look = on_look

    @property
    def value(self) -> int:
        """What the cards count."""
        self._on_look()
        return self._value

    def _refuse(self, *question: object) -> NoReturn:
        """Refuse a `question` that cards of one value might answer differently."""
        raise BlackjackError("--exact knows only card.value of a card: use that, or --simulate")

    __getattr__ = __eq__ = __hash__ = __repr__ = _refuse


class ExactReturn:
    """What a way of playing gains from one game, averaged over every way the cards can fall.

    The same cards in another order lead to the same gain, and are valued only once, unless the
    player has looked at the cards themselves.
    """

    def __init__(self, solver: Solver, wants_card: Callable[[Hand, Any, Counts], bool]) -> None:
        """Judge `wants_card`, which decides from a hand, the up card and the unseen counts."""
        self._solver = solver  # knows the rules, and the worth of standing
        self._wants_card = wants_card  # the way of playing
        self._known: dict[tuple[object, ...], float] = {}  # the positions already valued
        self._looks = 0  # how often the player has looked at a card in its hand
        # What the player is shown for each card in its hand.
        self._shown: dict[Card, Any] = {c: FacelessCard(c.value, self._look) for c in solver.cards}

    def _look(self) -> None:
        """Note that the player has looked at a card in its hand."""
        self._looks += 1

    def from_shoe(self, unseen: Counts) -> float:
        """Return the expected gain of a bet of 1, played alone from the cards `unseen`."""
        cards, draws = self._solver.cards, self._solver.draws(unseen)
        return fsum(chance * self._play(Hand(), cards[up], left) for chance, up, left in draws)

    def _play(self, hand: Hand, up_card: Card, unseen: Counts) -> float:
        """Return the expected gain from `hand` onwards, against `up_card`."""
        solver, total, held, looks = self._solver, hand.total, len(hand.cards), self._looks
        if total > BEST_TOTAL:
            return BUST.payout
        if held == 2 and solver.rules.is_blackjack(hand):
            return BLACKJACK.payout
        position = (hand.score, held, up_card, unseen)
        if position in self._known:
            return self._known[position]
        if held < 2 or (total < BEST_TOTAL and self._hits(hand, up_card, unseen)):
            gain = fsum(
                chance * self._play(hand.plus(solver.cards[index]), up_card, left)
                for chance, index, left in solver.draws(unseen)
            )
        else:
            gain = solver.stand(total, up_card.value, unseen)
        if self._looks == looks:
            self._known[position] = gain
        return gain

    def _hits(self, hand: Hand, up_card: Card, unseen: Counts) -> bool:
        """Ask the player about `hand` against `up_card`, with the cards `unseen`."""
        shown = Hand(tuple([self._shown[card] for card in hand.cards]), *hand.score)
        return self._wants_card(shown, FacelessCard(up_card.value), unseen)


# ==== Players =====================================================================================

BOT_BET = 10  # what a bot bets, unless it has less


class Table:
    """All that a player may know beyond its own hand. It can be read, and not changed."""

    __slots__ = ("_solver", "_unseen", "_up_card")

    def __init__(
        self, solver: Solver, up_card: Callable[[], Card], unseen: Callable[[], Counts]
    ) -> None:
        """Answer with `solver`, asking `up_card` and `unseen` how things stand."""
        self._solver = solver
        self._up_card = up_card
        self._unseen = unseen

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._solver.rules

    @property
    def up_card(self) -> Card:
        """The dealer's face-up card."""
        return self._up_card()

    @property
    def unseen(self) -> dict[int, int]:
        """How many cards of each value are unseen, the dealer's hidden card among them."""
        return dict(sorted(zip(self._solver.values, self._unseen())))

    def odds(self, hand: Hand) -> Odds:
        """Return the chances for the next card that `hand` draws."""
        return self._solver.odds(hand.score, self._unseen())

    def hint(self, hand: Hand) -> Hint:
        """Return the better move for `hand`, with the worth of both."""
        return self._solver.hint(hand.score, self.up_card.value, self._unseen())

    def should_hit(self, hand: Hand) -> bool:
        """Say whether the hint for `hand` is to hit; this is quicker than the whole hint."""
        return self._solver.should_hit(hand.score, self.up_card.value, self._unseen())


class Player(ABC):
    """Someone who decides what to bet and when to take a card. A subclass writes wants_card()."""

    cards_only = False  # set by each class that uses no chance or memory, to allow --exact
    _seed: str | None = None  # where its chance comes from

    @classmethod
    def seeded(cls, seed: str) -> Player:
        """Return a new player of this class whose chance comes from `seed`."""
        player = cls.__new__(cls)
        player._seed = seed  # before __init__, so that a subclass may use self.random there
        cls.__init__(player)
        return player

    @cached_property
    def random(self) -> Random:
        """This player's own source of chance."""
        return Random(self._seed)

    @abstractmethod
    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Say whether to hit `hand`, which is under 21, given what `table` shows."""

    def bet(self, funds: int) -> int:
        """Return a bet from 1 to `funds`."""
        return BOT_BET if funds > BOT_BET else funds  # quicker than min()

    def remark(self, hand: Hand) -> str:
        """Return anything to say about the last card of `hand`, if someone is listening."""
        return ""


class Dealer(Player):
    """The house's player, who has no choice."""

    def __init__(self, rules: Rules) -> None:
        """Play as `rules` dictate."""
        self._stands_on = rules.dealer_stands_on  # the lowest total at which to stop

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Hit until the rules say to stand."""
        return hand.total < self._stands_on


class AutoPlayer(Player):
    """The assignment's automatic player."""

    cards_only = True

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Hit to 16, and stand from 17."""
        return hand.total < 17


class RandomPlayer(Player):
    """Leaves it to luck."""

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Toss a coin."""
        return self.random.random() < 0.5


class EvenPlayer(Player):
    """Dislikes odd numbers."""

    cards_only = True

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Hit while the total is odd."""
        return hand.total % 2 == 1


class TimidPlayer(Player):
    """Dreads going bust."""

    cards_only = True

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Stand from 12."""
        return hand.total < 12


class NoisyPlayer(AutoPlayer):
    """Plays as the automatic player does, and remarks on every card."""

    cards_only = True
    FIRST = ("{card} to start with.", "{card}. Now find it a friend.", "{card}? Go on, then.")
    REMARKS = (  # what it may say of later cards, by the highest total that each row suits
        (11, ("Only {total}. Keep them coming!", "{card}, for {total}. Room to grow.")),
        (16, ("{card}? Nobody likes {total}.", "Ugh, {total}.", "{total}. Here comes trouble.")),
        (20, ("{card}, for {total}. That will do.", "{total}! Beat that, dealer.")),
        (21, ("{card}! Twenty-one!", "Twenty-one. I never doubted it.")),
    )
    REGRETS = ("{card}? That makes {total}!", "{total}. Who shuffled these?", "Bust. Typical.")

    def remark(self, hand: Hand) -> str:
        """Say something that suits the last card of `hand` and the total that it makes."""
        lines = next((row for most, row in self.REMARKS if hand.total <= most), self.REGRETS)
        if len(hand.cards) == 1:
            lines = self.FIRST
        rank = hand.cards[-1].rank
        name = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}.get(rank, rank)
        card = f"An {name}" if name in ("ace", "8", "11") else f"A {name}"
        return lines[floor(self.random.random() * len(lines))].format(card=card, total=hand.total)


class MartingalePlayer(AutoPlayer):
    """Plays as the automatic player does, and chases its losses."""

    LIMIT = 640  # the most that it bets
    _stake = BOT_BET  # what it means to bet
    _funds = 0  # what it had before the last game

    def bet(self, funds: int) -> int:
        """Double the bet after a loss, and start again after a win."""
        if funds < self._funds:
            self._stake = min(2 * self._stake, self.LIMIT)
        elif funds > self._funds:
            self._stake = BOT_BET
        self._funds = funds
        return min(self._stake, funds)


class BasicPlayer(Player):
    """Plays basic strategy, which takes no notice of the cards already dealt."""

    cards_only = True

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Make the play that would be best if the shoe were endless."""
        solver = Solver.of(table.rules, endless=True)
        return solver.should_hit(hand.score, table.up_card.value, solver.full_shoe(1))


class PerfectPlayer(Player):
    """Counts every card."""

    cards_only = True

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Follow the hint."""
        return table.should_hit(hand)


PLAYERS: dict[str, type[Player]] = {  # the bots that --seats offers
    "auto": AutoPlayer,
    "random": RandomPlayer,
    "even": EvenPlayer,
    "noisy": NoisyPlayer,
    "timid": TimidPlayer,
    "martingale": MartingalePlayer,
    "basic": BasicPlayer,
    "perfect": PerfectPlayer,
}


class PlayerFile:
    """A user's Python file. Whatever goes wrong in it is reported by file, line and cause."""

    def __init__(self, path: str) -> None:
        """Run the file at `path` as a module."""
        if not os.path.isfile(path):
            raise BlackjackError(f"there is no file {path}: write FILE.py:CLASS, or NAME=KIND")
        # When this program is run as a script, `from blackjack import Player` must still find
        # this very Player, and not a second copy or nothing at all.
        sys.modules.setdefault("blackjack", sys.modules[__name__])
        sys.path.append(os.path.dirname(os.path.abspath(path)))
        self._path = path
        self._module = sys.modules[path] = ModuleType(path)  # what the file defines
        self._module.__file__ = path
        self.call(self, "_run")

    def _run(self) -> None:
        """Run the file's code."""
        with open(self._path, "rb") as file:
            exec(compile(file.read(), self._path, "exec", dont_inherit=True), vars(self._module))

    def player_class(self, name: str) -> type[Player]:
        """Return the file's Player called `name`."""
        classes = {key: c for key, c in vars(self._module).items() if isinstance(c, type)}
        players = {
            key: c for key, c in classes.items() if issubclass(c, Player) and c is not Player
        }
        if name not in players:
            cure = " or ".join([*players, f"write `class {name}(Player):`"])
            raise BlackjackError(
                f"{self._path} has no Player named {name}: {'seat ' if players else ''}{cure}"
            )
        return players[name]

    def call(self, owner: object, name: str, *arguments: object, vet: Any = None) -> Any:
        """Call the method `name` of `owner` with `arguments`, and have `vet` check its answer."""
        method = None
        try:
            method = getattr(owner, name)
            if not callable(method):
                raise BlackjackError(
                    f"`{name}` must stay a method: store {method!r} by another name"
                )
            answer = method(*arguments)
            return vet(answer) if vet else answer
        except BrokenPipeError:
            raise  # the player only printed after the reader had gone
        except (Exception, SystemExit) as error:
            raise BlackjackError(self._blame(error, method)) from error

    def _blame(self, error: BaseException, method: object) -> str:
        """Describe `error` at its last line in the file, or else at the head of `method`."""
        from traceback import extract_tb

        code, cause = getattr(method, "__code__", None), str(error)
        spots = [(code.co_filename, code.co_firstlineno)] if code else []
        spots += [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            spots.append((error.filename, error.lineno))
        if not isinstance(error, BlackjackError):
            cause = f"{type(error).__name__}: {cause}"
        lines = [f", line {line}" for file, line in spots if file == self._path and line]
        return f"{self._path}{lines[-1] if lines else ''}: {cause}"


class GuestPlayer(Player):
    """Stands in for a player from a user's file, and passes on only what makes sense."""

    def __init__(self, file: PlayerFile, player_class: type[Player], seed: str) -> None:
        """Seat a `player_class` from `file`, with its chance from `seed`."""
        self._file = file
        self._player: Player = file.call(player_class, "seeded", seed)  # who really decides
        self._seed = f"{seed}/remarks"

    @staticmethod
    def _yes_or_no(answer: object) -> object:
        """Return `answer` if it is a decision. The word "stand" would pass for a yes."""
        if answer not in (True, False):
            raise BlackjackError(f"wants_card returned {answer!r}: return True or False")
        return answer

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Pass on the guest's decision."""
        return bool(self._file.call(self._player, "wants_card", hand, table, vet=self._yes_or_no))

    def bet(self, funds: int) -> int:
        """Pass on the guest's bet."""
        return int(self._file.call(self._player, "bet", funds, vet=partial(legal_bet, funds=funds)))

    def remark(self, hand: Hand) -> str:
        """Pass on the guest's remark. Not every style listens, so it gets chance of its own."""
        for_play = self._player.random
        vars(self._player).update(random=self.random)
        words = self._file.call(self._player, "remark", hand)
        vars(self._player).update(random=for_play)
        return str(words or "")


player_file = cache(PlayerFile)  # each file is run only once


def find_player(kind: str) -> tuple[type[Player], PlayerFile | None]:
    """Return the class for `kind`, a name in PLAYERS or FILE:CLASS, and any file it is from."""
    if kind in PLAYERS:
        return PLAYERS[kind], None
    path, _, name = kind.rpartition(":")
    return player_file(path).player_class(name), player_file(path)


def new_bot(kind: str, seed: str) -> Player:
    """Return a player of `kind`, with its chance from `seed`."""
    player_class, file = find_player(kind)
    return GuestPlayer(file, player_class, seed) if file else player_class.seeded(seed)


# ==== Game ========================================================================================

HUMAN = "human"  # the kind of a seat that a person plays


class Seat:
    """A place at the table. The cards and money are the seat's, out of its player's reach."""

    def __init__(self, name: str, kind: str, player: Player, funds: int = 0) -> None:
        """Seat `player`, of the `kind` that --seats names, under `name` and with `funds`."""
        self.name = name  # what the output calls it
        self.kind = kind  # what --seats calls its player
        self.player = player  # who decides
        self.funds = funds  # its money; a bet is part of this until it is lost
        self.bet = 0  # its latest bet
        self.hand = Hand()  # its latest cards


class Observer:
    """Hears what happens in a game. A subclass overrides what it needs."""

    def table_opened(self, game: Game) -> None:
        """Meet the `game` to be observed."""

    def shuffled(self) -> None:
        """Hear that the shoe has been shuffled."""

    def game_started(self) -> None:
        """Hear that a game begins."""

    def bet_placed(self, seat: Seat) -> None:
        """Hear that `seat` has bet."""

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Hear that `seats` have two cards each, and that the dealer shows one."""

    def decided(self, seat: Seat, hit: bool) -> None:
        """Hear whether `seat` chose to `hit`."""

    def card_drawn(self, seat: Seat) -> None:
        """Hear that `seat`, which may be the dealer's, has taken a card."""

    def hidden_card_shown(self) -> None:
        """Hear that the hidden card has joined the dealer's hand."""

    def settled(self, seat: Seat, outcome: Outcome) -> None:
        """Hear that `seat` has been paid for its `outcome`; a blackjack or bust comes early."""

    def game_ended(self) -> None:
        """Hear that a game is over."""

    def game_abandoned(self) -> None:
        """Hear that a game will not be finished, and that its open bets stay with the seats."""

    def out_of_funds(self) -> None:
        """Hear that no seat can play on."""


class Game:
    """A table of blackjack. It alone moves cards and money, for people, bots and simulations."""

    def __init__(
        self,
        rules: Rules,
        shoe: CardSource,
        seats: list[Seat],
        observer: Observer,
        fixed_bet: int | None = None,
        credit: int = 0,
    ) -> None:
        """Play `seats` by `rules`, with cards from `shoe`, and tell `observer` what happens.

        With a `fixed_bet`, no player is asked for one. With `credit`, the dealer advances that sum
        to any seat that has less.
        """
        self.rules = rules  # the rules in force
        self.shoe = shoe  # where the cards come from
        self.seats = seats  # the players' seats, in order
        self.dealer = Seat("Dealer", "dealer", Dealer(rules))  # the house's seat
        self.fixed_bet = fixed_bet  # what every seat bets, if that is not their choice
        self.number = 0  # how many games have begun
        self.cards_out = False  # whether a game has been dealt and not yet settled
        self._observer = observer  # who is told
        self._credit = credit  # the funds below which a seat gets an advance
        self._hidden: Card | None = None  # the face-down card, which is in no hand until shown
        solver = Solver.of(rules)
        self._table = Table(  # what players are shown
            solver, lambda: self.dealer.hand.cards[0], lambda: solver.counts(self.unseen())
        )
        observer.table_opened(self)

    def play(self, another_game: Callable[[], bool]) -> None:
        """Play a game, and more for as long as there are funds and `another_game` says so."""
        while True:
            self.play_round()
            if self.rules.betting and not any(seat.funds for seat in self.seats):
                self._observer.out_of_funds()
                return
            if not another_game():
                return

    def play_round(self) -> None:
        """Play one game, from the bets to the payments."""
        rules, dealer, observer = self.rules, self.dealer, self._observer
        if self.shoe.shuffle_if_low():
            observer.shuffled()
        self.number += 1
        observer.game_started()
        seats = self._take_bets() if rules.betting else self.seats
        hidden = self._deal(seats)

        playing = []  # a blackjack wins before anyone moves
        for seat in seats:
            if rules.is_blackjack(seat.hand):
                self._settle(seat, BLACKJACK)
            else:
                playing.append(seat)

        standing = []  # the others hit or stand in turn, and a bust loses at once
        for seat in playing:
            total = self._take_turn(seat)
            if total > BEST_TOTAL:
                self._settle(seat, BUST)
            else:
                standing.append((seat, total))

        dealer.hand, self._hidden = OPENINGS[dealer.hand][hidden], None
        observer.hidden_card_shown()
        if standing:  # the dealer draws only if there is someone to beat
            while dealer.player.wants_card(dealer.hand, self._table):
                dealer.hand = dealer.hand.plus(self.shoe.draw())
                observer.card_drawn(dealer)
            dealer_total = dealer.hand.total
            for seat, total in standing:
                self._settle(seat, rules.outcome(total, dealer_total))
        self.cards_out = False
        observer.game_ended()

    def _take_bets(self) -> list[Seat]:
        """Take a bet from each seat that has funds, and return those seats."""
        seats = []
        for seat in self.seats:
            if seat.funds < self._credit:
                self._pay(seat, self._credit)
            if funds := seat.funds:
                bet = min(self.fixed_bet, funds) if self.fixed_bet else seat.player.bet(funds)
                seat.bet = legal_bet(bet, funds)
                self._observer.bet_placed(seat)
                seats.append(seat)
        return seats

    def _deal(self, seats: list[Seat]) -> Card:
        """Deal twice round `seats` and the dealer, and return the dealer's hidden card."""
        draw = self.shoe.draw
        for seat in seats:
            seat.hand = ONE_CARD[draw()]
        self.dealer.hand = ONE_CARD[draw()]
        for seat in seats:
            seat.hand = OPENINGS[seat.hand][draw()]
        self._hidden = draw()
        self.cards_out = True
        self._observer.hands_dealt(seats)
        return self._hidden

    def _take_turn(self, seat: Seat) -> int:
        """Give `seat` cards until it stands, makes 21 or busts, and return its total."""
        while (total := seat.hand.total) < BEST_TOTAL:
            hit = seat.player.wants_card(seat.hand, self._table)
            self._observer.decided(seat, hit)
            if not hit:
                break
            seat.hand = seat.hand.plus(self.shoe.draw())
            self._observer.card_drawn(seat)
        return total

    def _settle(self, seat: Seat, outcome: Outcome) -> None:
        """Pay or collect the bet of `seat` according to `outcome`."""
        self._pay(seat, seat.bet * outcome.payout)
        self._observer.settled(seat, outcome)

    def _pay(self, seat: Seat, amount: int) -> None:
        """Move `amount`, which may be negative, from the dealer to `seat`."""
        seat.funds += amount
        self.dealer.funds -= amount

    def abandon(self) -> None:
        """Give up any game under way. Its open bets never left the seats, so nothing is owed."""
        if self.cards_out:
            self.cards_out = False
            self._observer.game_abandoned()

    def unseen(self) -> dict[str, int]:
        """Count by rank the cards that the players have not seen."""
        return self.shoe.unseen(self._hidden)


class Setup(namedtuple("Setup", "rules seats decks seed funds credit fixed_bet top keep_top")):
    """All that decides how a run goes, as plain values that can be sent to another process."""

    rules: Rules  # the rules in force
    seats: Sequence[tuple[str, str]]  # each seat's name and kind of player
    decks: int  # how many decks the shoe holds
    seed: int  # where all chance comes from
    funds: int  # what each seat brings
    credit: int  # as for Game
    fixed_bet: int | None  # as for Game
    top: Sequence[int]  # the numbers of the cards to be dealt first
    keep_top: bool  # whether a shuffle may not throw those away

    def new_game(
        self, observer: Observer, person: Callable[[int], Player] | None = None, block: int = 0
    ) -> Game:
        """Open a table for `observer`; `person` makes the player for the human seat at a place.

        The shoe and each bot get a generator of their own, so that none disturbs another. Each
        `block` of a simulation gets new ones.
        """
        seed, seats = f"{self.seed}/{block}", []
        for place, (name, kind) in enumerate(self.seats):
            player = person(place) if person and kind == HUMAN else new_bot(kind, f"{seed}/{place}")
            seats.append(Seat(name, kind, player, self.funds if self.rules.betting else 0))
        random, points = Random(f"{seed}/shoe"), self.rules.most_points(len(seats))
        if self.rules.endless:
            shoe: CardSource = EndlessShoe(random, self.top)
        else:
            shoe = Shoe(self.decks, points, random, self.top, self.keep_top)
        return Game(self.rules, shoe, seats, observer, self.fixed_bet, self.credit)


# ==== Simulation ==================================================================================

Z_95 = 1.96  # the standard errors on each side of a 95% margin
CREDIT = 10**12  # a simulated seat is topped up whenever it has less than this


class Record(
    namedtuple(
        "Record", "wins draws losses blackjacks busts staked net squares net_squares products"
    )
):
    """What a seat's games add up to: whole numbers, which add up alike in any order."""

    wins: int  # blackjacks among them
    draws: int  # games that nobody won
    losses: int  # busts among them
    blackjacks: int  # wins that were paid at once
    busts: int  # losses by going over 21
    staked: int  # the sum of the bets
    net: int  # the sum of the gains
    squares: int  # the sum of bet * bet, for the margin
    net_squares: int  # the sum of gain * gain, for the margin
    products: int  # the sum of bet * gain, for the margin

    def plus(self, other: Sequence[int]) -> Record:
        """Return the record of these games and those of `other`."""
        return Record._make(map(add, self, other))

    @staticmethod
    @lru_cache(maxsize=256)
    def of(outcome: Outcome, bet: int, games: int = 1) -> Record:
        """Return the record of `games` games with one `outcome` and `bet`; no bet counts as 1."""
        stake = bet or 1
        gain = stake * outcome.payout
        counts = (gain > 0, gain == 0, gain < 0, outcome == BLACKJACK, outcome == BUST)
        sums = (stake, gain, stake * stake, gain * gain, stake * gain)
        return Record._make(games * figure for figure in counts + sums)

    @property
    def games(self) -> int:
        """How many games were played."""
        return self.wins + self.draws + self.losses

    @property
    def rate(self) -> float:
        """The return on the money bet."""
        return self.net / self.staked

    @property
    def margin(self) -> float:
        """How far the true return may lie from the rate, 95 times in 100."""
        rate = self.rate  # a ratio of sums, whose error is the spread of gain - rate * bet
        spread = self.net_squares - 2 * rate * self.products + rate**2 * self.squares
        average_bet = self.staked / self.games
        spread = max(spread, (Z_95 * average_bet) ** 2)  # a few games that end alike prove little
        return min(Z_95 * sqrt(spread) / self.staked, WIN.payout - LOSS.payout)


NO_RECORD = Record._make([0] * len(Record._fields))  # the record of no games


class Tally(Observer):
    """Counts outcomes, and does nothing else that would slow a simulation."""

    def table_opened(self, game: Game) -> None:
        """Start a count for each seat of `game`."""
        self._counts: dict[Seat, dict[tuple[Outcome, int], int]]  # its games, by outcome and bet
        self._counts = {seat: defaultdict(int) for seat in game.seats}

    def settled(self, seat: Seat, outcome: Outcome) -> None:
        """Count `outcome` for `seat`."""
        self._counts[seat][outcome, seat.bet] += 1

    def records(self) -> list[Record]:
        """Return each seat's record."""
        return [
            reduce(Record.plus, [Record.of(*alike, games) for alike, games in counts.items()])
            for counts in self._counts.values()
        ]


class Simulation:
    """Many silent games, with funds that never run out.

    The games are cut into blocks, each at a fresh table with a seed of its own. The cut does not
    depend on the number of jobs, and so neither do the figures.
    """

    def __init__(self, setup: Setup, games: int) -> None:
        """Prepare to play `games` games as `setup` describes."""
        self.records = [NO_RECORD] * len(setup.seats)  # each seat's record so far
        self._setup = setup._replace(funds=2 * CREDIT, credit=CREDIT)  # the table for every block
        # A block is short enough to show progress, and long enough to last several shoes.
        size = max(100, max(2500, 50 * setup.decks) // len(setup.seats))
        self._count = ceil(games / size)  # how many blocks there are
        # The number and length of each block that is still to be played.
        self._blocks = ((n, min(size, games - n * size)) for n in range(self._count))

    def run(self, jobs: int | None, progress: Callable[[int], object]) -> None:
        """Play in `jobs` processes, or in as many as pay, telling `progress` the games done."""

        def collect(records: list[Sequence[int]]) -> None:
            self.records = list(map(Record.plus, self.records, records))
            progress(self.records[0].games)

        if jobs is None:
            start = time.perf_counter()
            collect(self.play_block(self._setup, *next(self._blocks)))
            seconds_left = (time.perf_counter() - start) * (self._count - 1)
            jobs = (os.cpu_count() or 1) if seconds_left > 0.5 else 1
        jobs = min(jobs, self._count, 61 if sys.platform == "win32" else jobs)  # Windows's limit
        if jobs > 1:
            self._play_in_pool(jobs, collect)
        for block in self._blocks:
            collect(self.play_block(self._setup, *block))

    @staticmethod
    def play_block(setup: Setup, block: int, games: int) -> list[Sequence[int]]:
        """Play `games` games as block number `block` of `setup`, and return each seat's record."""
        tally = Tally()
        game = setup.new_game(tally, block=block)
        for _ in range(games):
            game.play_round()
        return list(map(tuple, tally.records()))  # plain tuples travel best between processes

    def _play_in_pool(self, jobs: int, collect: Callable[[list[Sequence[int]]], None]) -> None:
        """Have `jobs` processes play the blocks, and `collect` each. No process is left behind."""
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import Pipe

        stop, order_stop = Pipe(duplex=False)
        orders = (self._setup, stop, sys.stdout is sys.stderr)
        with ProcessPoolExecutor(jobs, initializer=Job.start, initargs=orders) as pool:
            futures = (pool.submit(Job.play, *block) for block in self._blocks)
            try:
                Job.hold_ctrl_c(True)  # the first blocks start the jobs, which inherit this
                queue = deque(islice(futures, 4 * jobs))  # a few at a time keep memory flat
                Job.hold_ctrl_c(False)
                while queue:
                    collect(queue.popleft().result())
                    queue.extend(islice(futures, 1))
            except BrokenExecutor as error:
                raise BlackjackError("a job stopped without warning: try --jobs 1") from error
            finally:
                order_stop.send("stop")


class Job:
    """What a process of a simulation's pool does. Each process has its own copy of this class."""

    setup: Setup  # the table for every block
    playing = False  # whether it is inside a block, and so not in the middle of a reply

    @classmethod
    def start(cls, setup: Setup, stop: Any, print_aside: bool) -> None:
        """Get ready to play `setup` until told by the pipe `stop`; `print_aside` is to stderr."""
        from threading import Thread

        cls.setup = setup
        cls.hold_ctrl_c(True)
        Thread(target=cls._watch, args=[stop], daemon=True).start()
        if print_aside:
            sys.stdout = sys.stderr

    @classmethod
    def play(cls, block: int, games: int) -> list[Sequence[int]]:
        """Play `games` games as block number `block`, and return each seat's record."""
        cls.playing = True
        try:
            return Simulation.play_block(cls.setup, block, games)
        finally:
            cls.playing = False

    @classmethod
    def _watch(cls, stop: Any) -> None:
        """End this process when its parent has gone, or once it is safe after `stop`."""
        from multiprocessing import connection, parent_process

        parent: Any = parent_process()
        connection.wait([stop, parent.sentinel])
        while parent.is_alive() and not cls.playing:  # half a reply would hang the pool
            time.sleep(0.01)
        os._exit(1)

    @staticmethod
    def hold_ctrl_c(hold: bool) -> None:
        """Keep any Ctrl-C from this process if `hold` is set, and else let it through."""
        import signal

        if sys.platform == "win32":
            signal.signal(signal.SIGINT, signal.SIG_IGN if hold else signal.default_int_handler)
        else:
            signal.pthread_sigmask(
                signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT]
            )


def contenders(records: Sequence[Record]) -> list[int]:
    """Return the places in `records` of the best seat and any whose margin reaches its margin."""
    best = max(records, key=lambda record: record.rate)
    bar = best.rate - best.margin
    return [place for place, record in enumerate(records) if record.rate + record.margin >= bar]


def exact_return(kind: str, rules: Rules, decks: int) -> float:
    """Return what a player of `kind` expects from a bet of 1, alone and with `decks` full decks."""
    if not vars(find_player(kind)[0]).get("cards_only"):
        raise BlackjackError(
            f"--exact cannot judge {kind}: use --simulate. It serves a class that uses no chance "
            "or memory, and says so itself with `cards_only = True`"
        )
    player, solver = new_bot(kind, "exact"), Solver.of(rules)

    def wants_card(hand: Hand, up_card: Card, unseen: Counts) -> bool:
        return player.wants_card(hand, Table(solver, lambda: up_card, lambda: unseen))

    return ExactReturn(solver, wants_card).from_shoe(solver.full_shoe(decks))


# ==== Terminal: reading ===========================================================================

LONGEST_LINE = 10_000  # the most characters in a line of input
LONGEST_NUMBER = 1_000  # the most characters in a number
MOST_REFUSALS = 100  # this many in a row show that a script has lost its place
MOST_BLANKS = 1_000_000  # more blank lines in a row come from a script that will never answer
UNLIMITED_WIDTH = sys.maxsize  # the width of output that is not meant for a window
CONTROL_CHARACTERS = {  # what could move the cursor or reorder a line, and what is shown instead
    code: ascii(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


class Quit(Exception):
    """The person playing has asked to leave."""


class EndOfInput(BlackjackError):
    """There are no more answers."""

    status = 1


def printable(text: str) -> str:
    """Return `text` with its control characters spelled out."""
    return text.translate(CONTROL_CHARACTERS)


def quoted(text: str) -> str:
    """Quote a user's `text` for a message, shortened if it is long."""
    return repr(text if len(text) <= 30 else text[:27] + "...")


def whole_number(text: str) -> int:
    """Read `text` as a whole number, however people write one.

    >>> {whole_number(text) for text in ("1000", "1,000", "1_000", "1e3", "$1000", "1000.00")}
    {1000}
    """
    digits = text.strip().removeprefix("$").lstrip()
    if len(digits) > LONGEST_NUMBER:
        raise BlackjackError("it is too long")
    if digits.isdecimal():
        return int(digits)
    from fractions import Fraction

    # Fraction reads the number exactly. The form checks its separators and bounds its exponent.
    form = r"[-+]?([1-9]\d?\d?(,\d{3})+|\d+(_\d+)*)(\.\d*)?([eE][-+]?\d{1,3})?"
    well_formed = re.fullmatch(form, digits)
    # In much of the world 1.000 is a thousand, and 1,0 is one.
    if re.fullmatch(r"[-+]?\d{1,3}\.\d{3}" if well_formed else r"\d+([.,]\d+)+", digits):
        raise BlackjackError("it is ambiguous with that point or comma")
    number = Fraction(re.sub("[,_]", "", digits)) if well_formed else None
    if number is None or number.denominator != 1:
        raise BlackjackError("it cannot be read as a whole number")
    return number.numerator


class Console:
    """Where prompts go, and where answers come from: a keyboard, or a script."""

    def __init__(self, source: TextIO, out: TextIO, strict: bool = False) -> None:
        """Read from `source` and write to `out`. When `strict`, any wrong answer ends the run."""
        self.out = out  # where text goes
        self.keyboard = source.isatty()  # whether answers are typed live
        self.strict = strict  # whether a refused or unread answer ends the run
        self.line_number = 0  # how many lines have been read
        self._source = source  # where answers come from

    def ask(self, prompt: str) -> str:
        """Show `prompt` and return the answer. A script's answer is echoed, as if typed."""
        try:
            self.out.write(prompt)
            self.out.flush()
            answer = self._next_answer()
        except (BlackjackError, KeyboardInterrupt):
            self.out.write("\n")
            raise
        if not self.keyboard:
            self.out.write(printable(answer) + "\n")
        return answer

    def finish(self) -> None:
        """When strict, refuse a script that has answers left."""
        if self.strict and not self.keyboard:
            try:
                answer = quoted(self._next_answer())
            except EndOfInput:
                return
            raise BlackjackError(f"line {self.line_number}: {answer} was left unread")

    def _next_answer(self) -> str:
        """Return the next line without its padding and comment. A script's blanks are skipped."""
        for _ in range(MOST_BLANKS + 1):
            answer = self._next_line().partition("#")[0].strip()
            if answer or self.keyboard:
                return answer
        raise BlackjackError(
            f"over {MOST_BLANKS:,} blank lines in a row: a script must give answers"
        )

    def _next_line(self) -> str:
        """Return the next line, if it is text of a reasonable length."""
        self.line_number += 1
        try:
            line = self._source.readline(LONGEST_LINE + 1)
            line.encode()  # fails on the bytes that could not be decoded
        except UnicodeError:
            fault = "is not UTF-8: save the script as UTF-8"
        except OSError as error:
            fault = f"cannot be read: {error}"
        else:
            if not line:
                raise EndOfInput("the input ended before the game did")
            if len(line.rstrip("\n")) <= LONGEST_LINE:
                return line
            fault = f"has over {LONGEST_LINE:,} characters: give one answer a line"
        raise BlackjackError(f"line {self.line_number} of the input {fault}")


# ==== Terminal: reports ===========================================================================


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    """Return how many columns `text` takes on a screen, where colours take none."""
    return sum(map(columns_for, re.sub(r"\x1b\[\d*m", "", text)))


@lru_cache(maxsize=4096)
def columns_for(character: str) -> int:
    """Return how many columns `character` takes: none for an accent, two for a wide letter."""
    from unicodedata import category, east_asian_width

    return 0 if category(character) in ("Mn", "Cf") else 1 + (east_asian_width(character) in "WF")


def pad(text: str, width: int) -> str:
    """Fill `text` out to `width` columns."""
    return text + " " * (width - width_of(text))


def fold(pieces: Iterable[str], width: int, indent: str = "", gap: str = " ") -> list[str]:
    """Join `pieces` with `gap` into lines that fit `width`; all but the first have `indent`."""
    first, *rest = pieces
    lines = [first]
    for piece in rest:
        if width_of(lines[-1] + gap + piece) <= width:
            lines[-1] += gap + piece
        else:
            lines[-1] = lines[-1].rstrip()
            lines.append(indent + piece)
    return lines


def grid(rows: Sequence[Sequence[str]], align: str, width: int) -> list[str]:
    """Set `rows`, headings first, in columns that `align` marks < or >, or as lists if too wide."""
    sizes = [max(map(width_of, column)) for column in zip(*rows)]
    lines = []
    if sum(sizes) + 2 * (len(sizes) - 1) > width:
        for name, *cells in rows[1:]:
            labelled = [f"{heading} {cell}" for heading, cell in zip(rows[0][1:], cells)]
            lines += fold([f"{name}:", *labelled], width, indent="    ", gap="  ")
        return lines
    for row in rows:
        cells = [
            pad(cell, size) if side == "<" else pad("", size - width_of(cell)) + cell
            for cell, size, side in zip(row, sizes, align)
        ]
        lines.append("  ".join(cells).rstrip())
    return lines


def counted(number: int, noun: str) -> str:
    """Write `number` of `noun`: 1 deck, 2 decks."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: int) -> str:
    """Write `amount` as money: -$1,000."""
    return f"{'-' if amount < 0 else ''}${abs(amount):,}"


def odds_report(odds: Odds, places: int) -> str:
    """Write `odds` as percentages to so many decimal `places`."""
    return ", ".join([f"{name} {chance:.{places}%}" for name, chance in zip(odds._fields, odds)])


def count_report(game: Game) -> list[str]:
    """Describe the unseen cards of `game`, and what a card counter makes of them."""
    shoe, unseen = game.shoe, game.unseen()
    if not isinstance(shoe, Shoe):
        return ["There is nothing to count: each card from 1 to 11 is always equally likely."]
    # Hi-Lo adds one for each low card seen and takes one off for each high card. A whole shoe
    # balances, so the count is also the surplus of high cards among those unseen.
    running = sum(n * ((RANKS[rank] >= 10) - (RANKS[rank] <= 6)) for rank, n in unseen.items())
    spare = max(0, len(shoe) - shoe.reserve + 1)  # once these have gone, a shuffle is due
    return [
        "Unseen: " + " ".join(f"{rank}:{count}" for rank, count in unseen.items()),
        f"{counted(spare, 'card')} left before the next shuffle, of {len(shoe):,} in the shoe",
        f"Hi-Lo: running count {running:+}, true count "
        f"{running * len(DECK) / max(1, sum(unseen.values())):+.1f}",
    ]


class History:
    """A seat's record and the course of its fortunes, in memory that does not grow."""

    SAMPLES = 16  # the most points in the sparkline
    BARS = "▁▂▃▄▅▆▇█"  # its heights

    def __init__(self) -> None:
        """Start with no games."""
        self.record = NO_RECORD  # what the games add up to
        self._nets = [0]  # the net gain after every _stride games
        self._stride = 1  # doubles whenever the samples fill up

    def add(self, outcome: Outcome, bet: int) -> None:
        """Note a game with this `outcome` and `bet`."""
        self.record = self.record.plus(Record.of(outcome, bet))
        if self.record.games % self._stride == 0:
            self._nets.append(self.record.net)
            if len(self._nets) > self.SAMPLES:
                self._nets, self._stride = self._nets[::2], 2 * self._stride

    def sparkline(self) -> str:
        """Draw the net gain from the start until now."""
        nets = self._nets[:-1] if self.record.games % self._stride == 0 else self._nets
        nets = [*nets, self.record.net]
        low, span = min(nets), max(nets) - min(nets) or 1
        return "".join(self.BARS[(net - low) * (len(self.BARS) - 1) // span] for net in nets)


def summary_report(histories: dict[Seat, History], betting: bool, width: int) -> list[str]:
    """Tabulate the seats' `histories` within `width`. Without `betting`, a game is worth 1."""
    figures = ("games", "wins", "draws", "losses", "blackjacks", "busts")
    rows = [["seat", *figures, "net", "funds" if betting else "score"]]
    for seat, history in histories.items():
        counts = [f"{getattr(history.record, figure):,}" for figure in figures]
        rows.append(
            [printable(seat.name), *counts, f"{history.record.net:+,}", history.sparkline()]
        )
    return grid(rows, "<>>>>>>><", width)


def describe(setup: Setup) -> str:
    """Name the rules and the shoe of `setup`."""
    shoe = "" if setup.rules.endless else f", {counted(setup.decks, 'deck')}"
    return f"{setup.rules.name} rules{shoe}"


def to_json(**fields: object) -> str:
    """Write `fields` as one line of JSON."""
    import json

    return json.dumps(fields)


def simulation_report(setup: Setup, records: Sequence[Record]) -> str:
    """Tabulate the `records` of the seats in `setup`, and name the best."""
    if not records[0].games:
        return "No games were finished."
    spans = [
        (record.rate - record.margin, record.rate, record.rate + record.margin)
        for record in records
    ]
    low, high = min(map(min, spans)), max(map(max, spans))
    rows = [
        ["seat", "kind", "wins", "draws", "losses", "return", "margin", f"{low:<+9.1%}{high:+8.1%}"]
    ]
    for seat, record, span in zip(setup.seats, records, spans):
        left, middle, right = [round((end - low) / (high - low) * 16) for end in span]
        bar = " " * left + "─" * (middle - left) + "●" + "─" * (right - middle)
        counts = [f"{count:,}" for count in (record.wins, record.draws, record.losses)]
        rows.append(
            [*map(printable, seat), *counts, f"{record.rate:+.2%}", f"±{record.margin:.2%}", bar]
        )
    lines = [f"{counted(records[0].games, 'game')}, {describe(setup)}: returns with 95% margins"]
    lines += grid(rows, "<<>>>>><", UNLIMITED_WIDTH)
    best = [printable(setup.seats[place][0]) for place in contenders(records)]
    if len(records) > 1:
        verdict = best[0] if len(best) == 1 else f"too close to call ({', '.join(best)})"
        lines.append(f"Best seat: {verdict}")
    return "\n".join(lines)


def simulation_json(setup: Setup, records: Sequence[Record]) -> str:
    """Write the `records` of the seats in `setup` as JSON."""
    seats = [
        {"name": name, "kind": kind, "wins": r.wins, "draws": r.draws, "losses": r.losses}
        | {"return": round(r.rate, 6), "margin": round(r.margin, 6)}
        for (name, kind), r in zip(setup.seats, records)
        if r.games
    ]
    return to_json(games=records[0].games, seed=setup.seed, seats=seats)


def exact_report(setup: Setup, returns: dict[str, float]) -> str:
    """Tabulate the seats of `setup` with the `returns` of their kinds."""
    rows = [(*map(printable, seat), f"{returns[seat[1]]:+.6f}") for seat in setup.seats]
    lines = grid([("seat", "kind", "return"), *rows], "<<>", UNLIMITED_WIDTH)
    return "\n".join([f"One game alone, {describe(setup)}: exact returns", *lines])


def exact_json(setup: Setup, returns: dict[str, float]) -> str:
    """Write the seats of `setup`, with the `returns` of their kinds, as JSON."""
    seats = [
        {"name": n, "kind": kind, "return": round(returns[kind], 6)} for n, kind in setup.seats
    ]
    return to_json(seats=seats)


class Progress:
    """Shows how far a long run has got, on stderr if that is a terminal."""

    def __init__(self, games: int) -> None:
        """Start the clock for a run of `games` games."""
        self._games = games
        self._start = self._shown = time.monotonic()  # when it began, and was last shown

    def show(self, done: int) -> None:
        """Show, now and then, that `done` games are done."""
        if (now := time.monotonic()) - self._shown > 0.5 and sys.stderr.isatty():
            minutes, seconds = divmod(round((now - self._start) * (self._games / done - 1)), 60)
            line = f"{done / self._games:.0%} done, {minutes:,}:{seconds:02} left"
            print(f"\r{line:36}", end="", file=sys.stderr, flush=True)
            self._shown = now

    def erase(self) -> None:
        """Leave no trace."""
        if self._shown != self._start:
            print(f"\r{'':38}\r", end="", file=sys.stderr, flush=True)


# ==== Terminal: styles ============================================================================


AIM = "Get closer to 21 than the dealer without going over."  # the game, for a newcomer


class Display(namedtuple("Display", "show_shoe odds summary auto games")):
    """What the user has asked to see."""

    show_shoe: bool  # the order after every shuffle
    odds: bool  # the next card's odds before each person's decision
    summary: bool  # each seat's record at the end
    auto: bool  # whether this is an automatic run, whose games are numbered
    games: int | None  # how many games there will be, if that is known


class Style(Observer):
    """A way to show a game and put its questions. Alone, it shows only what is asked for."""

    width = UNLIMITED_WIDTH  # the columns that reports may use

    def __init__(self, console: Console, display: Display) -> None:
        """Show on `console` what `display` asks for."""
        self.console = console  # where text goes and answers come from
        self.display = display  # what to show
        self.outcomes: dict[Seat, Outcome] = {}  # how this game has ended for each seat so far

    def table_opened(self, game: Game) -> None:
        """Start a history for each seat of `game`."""
        self.game = game  # what is being shown
        self.histories = {seat: History() for seat in game.seats}  # for the summary
        self.names = {seat: printable(seat.name) for seat in (*game.seats, game.dealer)}  # to show

    def shuffled(self) -> None:
        """List the new order, if asked to."""
        if self.display.show_shoe:
            self.say(*self.shoe_listing())

    def game_started(self) -> None:
        """Forget the last game's outcomes."""
        self.outcomes = {}

    def settled(self, seat: Seat, outcome: Outcome) -> None:
        """Note the `outcome` for `seat`."""
        self.outcomes[seat] = outcome
        self.histories[seat].add(outcome, seat.bet)

    def game_abandoned(self) -> None:
        """Say that the game is off, and show any funds."""
        self.say("— game abandoned: open bets are returned —")
        if self.game.rules.betting:
            self.say_funds()

    def out_of_funds(self) -> None:
        """Say why the run ends."""
        self.say("All players are out of funds.")

    def close(self) -> None:
        """End with the summary, if asked to."""
        if self.display.summary:
            self.say("— summary —", *self.summary())

    def summary(self) -> list[str]:
        """Return each seat's record, with a column to spare for an indent."""
        return summary_report(self.histories, self.game.rules.betting, self.width - 1)

    def shoe_listing(self) -> list[str]:
        """Return the shoe's order, as the assignment prints it."""
        shoe = self.game.shoe
        assert isinstance(shoe, Shoe)  # nothing else is ever shuffled
        rows = [" ".join(map(str, shoe.order[n : n + 26])) for n in range(0, len(shoe.order), 26)]
        return [f"{shoe.decks} decks of cards in random order:", *rows]

    def remark(self, seat: Seat, hand: Hand) -> list[str]:
        """Return the line, if any, that the player at `seat` says of the last card in `hand`."""
        words = seat.player.remark(hand)
        return [f'{self.names[seat]}: "{printable(words)}"'] if words else []

    def opening_remarks(self, seat: Seat) -> list[str]:
        """Return what the player at `seat` says of its first two cards."""
        return self.remark(seat, ONE_CARD[seat.hand.cards[0]]) + self.remark(seat, seat.hand)

    def say(self, *lines: str) -> None:
        """Show `lines`."""
        self.console.out.write("\n".join(lines) + "\n")

    def say_funds(self) -> None:
        """Show what each seat has, the dealer's last."""
        funds = [f"{name} ($): {seat.funds}" for seat, name in self.names.items()]
        self.say("— display remaining funds —", *funds)

    def say_odds(self, seat: Seat, odds: Odds) -> None:
        """Show the `odds` for the next card at `seat`."""
        self.say(f"{self.names[seat]}: next card: {odds_report(odds, 1)}")

    def before_bet(self, seat: Seat) -> None:
        """Prepare the person at `seat` to bet."""

    def before_move(self, seat: Seat, odds: Odds) -> None:
        """Prepare the person at `seat` to decide on a card with these `odds`."""
        if self.display.odds:
            self.say_odds(seat, odds)

    def ask(self, prompt: str) -> str:
        """Show `prompt`, and return the answer."""
        return self.console.ask(prompt)

    def bet_prompt(self, seat: Seat) -> str:
        """Word the request for a bet from `seat`."""
        return f"{self.names[seat]}: place bet (max={seat.funds}) >>> "

    def move_prompt(self, seat: Seat) -> str:
        """Word the request for a decision from `seat`."""
        return f"{self.names[seat]}:{seat.hand!s} hit or stand? >>> "

    def again_prompt(self) -> str:
        """Word the offer of another game."""
        return "*** another game? "


class PlainStyle(Style):
    """The running commentary of the assignment's sample runs."""

    BETS = "— place your bets —"  # the headings; each is printed with the first line under it
    MOVES = "— hit or stand for players —"
    _heading = ""  # the heading last printed in this game

    def _under(self, heading: str, *lines: str) -> None:
        """Show `lines`, after `heading` unless they are already under it."""
        if heading != self._heading:
            self._heading, lines = heading, (heading, *lines)
        if lines:
            self.say(*lines)

    def _gets_card(self, seat: Seat, hand: Hand) -> list[str]:
        """Describe `seat` getting the last card of `hand`."""
        line = f"{self.names[seat]}: gets a card -> {hand.cards[-1].name} {hand!s}"
        return [line, *self.remark(seat, hand)]

    def shuffled(self) -> None:
        """Announce every shuffle but the first."""
        if self.game.number:
            self.say("— the cards are shuffled —")
        super().shuffled()

    def game_started(self) -> None:
        """Give the game's number, in an automatic run."""
        super().game_started()
        self._heading = ""
        if self.display.auto:
            self.say(f"====== auto game {self.game.number} ========")

    def before_bet(self, seat: Seat) -> None:
        """Put the bet under its heading."""
        self._under(self.BETS)

    def bet_placed(self, seat: Seat) -> None:
        """Show a bot's bet as if it had been typed."""
        if seat.kind != HUMAN and not (self.display.auto or self.game.fixed_bet):
            self._under(self.BETS, f"{self.bet_prompt(seat)}{seat.bet}")

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Tell the deal card by card."""
        dealer, lines = self.game.dealer, []
        for seat in (*seats, dealer):
            lines += self._gets_card(seat, ONE_CARD[seat.hand.cards[0]])
        for seat in seats:
            lines += self._gets_card(seat, seat.hand)
        hidden = f"Dealer: gets a card -> X:xx ({dealer.hand.listing}, hidden)"
        self._under("— everyone gets 2 cards —", *lines, hidden)

    def before_move(self, seat: Seat, odds: Odds) -> None:
        """Put the decision under its heading."""
        self._under(self.MOVES)
        super().before_move(seat, odds)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Show a bot's move as if it had been typed."""
        if seat.kind != HUMAN:
            self._under(self.MOVES, self.move_prompt(seat) + ("hit" if hit else "stand"))

    def card_drawn(self, seat: Seat) -> None:
        """Show the dealer's card. A player's appears in its next prompt or its result."""
        if lines := (self._gets_card if seat is self.game.dealer else self.remark)(seat, seat.hand):
            self.say(*lines)

    def hidden_card_shown(self) -> None:
        """Show the dealer's two cards."""
        heading = "— resolve the game with the remaining players —"
        self._under(heading, f"Dealer now has cards {self.game.dealer.hand!s}")

    def settled(self, seat: Seat, outcome: Outcome) -> None:
        """Show the `outcome` for `seat`."""
        super().settled(seat, outcome)
        self._show_result(seat, outcome)

    def _show_result(self, seat: Seat, outcome: Outcome) -> None:
        """Say what `seat` wins or loses by `outcome`."""
        name, cards = self.names[seat], seat.hand.listing
        if outcome is BLACKJACK:
            heading = "— winning outright by blackjack —"
            self._under(heading, f"{name}: wins {seat.bet} with Blackjack ({cards})")
        elif outcome is DRAW:
            self.say(f"{name}: draws with the dealer.")
        else:
            self.say(f"{name}: {'wins' if outcome is WIN else 'lost'} {seat.bet} with ({cards})")

    def game_ended(self) -> None:
        """Show the funds."""
        self.say_funds()


class NoBetsStyle(PlainStyle):
    """The plain style for a game without bets, as the second assignment asks for it."""

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Show all the hands, with X for the hidden card."""
        lines = []
        for seat in seats:
            lines += [f"{self.names[seat]}: {seat.hand}", *self.opening_remarks(seat)]
        self._under("— the hands —", *lines, f"Dealer: ({self.game.dealer.hand.listing}, X)")

    def _show_result(self, seat: Seat, outcome: Outcome) -> None:
        """Announce a bust. Other results wait for the list of winners."""
        if outcome is BUST:
            self._under(self.MOVES, f"{self.names[seat]}: busts with {seat.hand}")

    def game_ended(self) -> None:
        """List the winners and their hands."""
        winners = [seat for seat in self.game.seats if self.outcomes[seat].payout > 0]
        lines = [f"{self.names[seat]}: {seat.hand}" for seat in winners]
        self.say("— the winners —", *lines or ["Nobody beat the dealer."])


class JsonStyle(Style):
    """One line of JSON for each finished game. All other text goes to stderr."""

    def __init__(self, console: Console, display: Display) -> None:
        """Keep the output of `console` for JSON alone."""
        super().__init__(console, display)
        self._out, console.out = console.out, sys.stderr  # where the JSON goes

    def before_move(self, seat: Seat, odds: Odds) -> None:
        """Name the up card, which nothing else in this style would show in time."""
        self.say(f"Dealer shows {self.game.dealer.hand.listing}")
        super().before_move(seat, odds)

    def ask(self, prompt: str) -> str:
        """Let a program see all the finished games before it answers."""
        self._out.flush()
        return super().ask(prompt)

    def game_ended(self) -> None:
        """Write the game. Seats that sat out are not in it."""

        def holding(seat: Seat) -> dict[str, object]:
            return {"cards": [card.name for card in seat.hand.cards], "total": seat.hand.total}

        seats = [
            {"name": seat.name, "kind": seat.kind, "bet": seat.bet, **holding(seat)}
            | {"result": outcome.name, "net": seat.bet * outcome.payout, "funds": seat.funds}
            for seat in self.game.seats
            if (outcome := self.outcomes.get(seat))
        ]
        dealer = {**holding(self.game.dealer), "funds": self.game.dealer.funds}
        self._out.write(to_json(game=self.game.number, dealer=dealer, seats=seats) + "\n")


class Screen:
    """A terminal's window, redrawn from its top. Where that cannot be done, pictures follow on."""

    COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}  # their escape codes

    def __init__(self, out: TextIO) -> None:
        """Draw on `out`, with whatever it is capable of."""
        # Whether a picture can replace the last, and whether it can have colours.
        self.live = out.isatty() and os.environ.get("TERM") != "dumb" and self._obeys_escapes()
        self._coloured = self.live and not os.environ.get("NO_COLOR")
        self._out = out  # where pictures go
        self._shown: list[str] = []  # the last picture

    @staticmethod
    def _obeys_escapes() -> bool:
        """Say whether escape codes work. A Windows console is asked to obey them until exit."""
        if sys.platform == "win32":
            import atexit
            import ctypes

            kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
            stdout, virtual_terminal = ctypes.c_void_p(kernel.GetStdHandle(-11)), 4
            if not kernel.GetConsoleMode(stdout, ctypes.byref(mode)):
                return False
            atexit.register(kernel.SetConsoleMode, stdout, mode.value)
            return bool(kernel.SetConsoleMode(stdout, mode.value | virtual_terminal))
        return True

    def size(self) -> tuple[int, int]:
        """Return the usable columns and rows. A file counts as 80 by 24, so that it diffs alike."""
        from shutil import get_terminal_size

        columns, rows = get_terminal_size() if self._out.isatty() else (80, 24)
        return columns - 1, rows - 1  # some terminals wrap at the last column; Enter takes a row

    def paint(self, text: str, colour: str) -> str:
        """Return `text` in `colour`, where colour is allowed."""
        return f"\x1b[{self.COLOURS[colour]}m{text}\x1b[0m" if self._coloured else text

    def turn_page(self) -> None:
        """Push all that is on the screen into the scrollback, leaving no gap there."""
        if self.live:
            self._out.write("\n" * self.size()[1])

    def show(self, lines: list[str], notes: list[str]) -> None:
        """Show the picture `lines` in place of the last, with `notes` under it."""
        if self.live:
            self._out.write("\x1b[H" + "\x1b[K\n".join([*lines, *notes, "\x1b[J"]))
        else:
            news = notes if lines == self._shown else ["", *lines, *notes]
            self._out.write("\n".join([*news, ""]))
        self._shown = lines

    def pause(self, seconds: float) -> None:
        """Leave the picture up for `seconds`, if someone is watching."""
        if self.live:
            self._out.flush()
            time.sleep(seconds)


class Place(namedtuple("Place", "title funds bet cards total status")):
    """What there is to draw for one seat."""

    title: str  # its name, marked if it is its turn
    funds: str  # its money
    bet: str  # its bet
    cards: Sequence[Card | None]  # its cards, with None for one that is face down
    total: str  # what they count
    status: str  # its record, its last move, or its result and the reason


class Picture:
    """A game as it stands, drawn as lines of text."""

    BOX_WIDTH = 60  # the narrowest window in which cards are drawn as boxes
    BOX_MARGIN = 19  # the columns left of the boxes: enough that changing funds do not shift them
    CARD_ROOM = 18  # the columns kept for a row's cards: enough for most hands

    def __init__(self, style: Style, screen: Screen) -> None:
        """Draw the game that `style` is following, for `screen`."""
        self.active: Seat | None = None  # whose turn it is
        self.moves: dict[Seat, str] = {}  # the last move of each seat that has bet in this game
        self._style = style  # knows the names, the outcomes and the width
        self._game = style.game  # what is drawn
        self._paint = screen.paint  # colours a piece of text

    def heading(self) -> list[str]:
        """Return the lines that name the rules and the game."""
        rules, shoe, width = self._game.rules, self._game.shoe, self._style.width
        title, game = self._paint(" Blackjack", "bold"), f" game {self._game.number:,}"
        facts = [
            counted(shoe.decks, "deck") if isinstance(shoe, Shoe) else "cards 1 to 11",
            f"dealer stands on {rules.dealer_stands_on}",
            "wins pay 1:1" if rules.betting else "no bets",
        ]
        first, *rest = fold([title, *facts], width - len(game), indent=" ", gap=" · ")
        return [pad(first, width - len(game)) + game, *rest]

    def seats(self, seats: Sequence[Seat], height: int) -> list[str]:
        """Draw the dealer and `seats` in the handsomest way that fits the width and `height`."""
        places = [self._place(seat) for seat in (self._game.dealer, *seats)]
        layouts = [self._rows(places, self.CARD_ROOM), self._rows(places, 0), self._folded(places)]
        if 3 * len(places) <= height and self._style.width >= self.BOX_WIDTH:
            layouts.insert(0, self._boxes(places))
        for layout in layouts:
            lines = [line.rstrip() for line in layout]
            if max(map(width_of, lines)) <= self._style.width:
                break
        return lines

    def _boxes(self, places: list[Place]) -> Iterator[str]:
        """Draw each of `places` on three rows, with its cards side by side."""
        margin = max(
            self.BOX_MARGIN, *[width_of(f"{title}  {funds}  ") for title, funds, *_ in places]
        )
        for title, funds, bet, cards, total, status in places:
            faces = "".join([f"│{self._face(card, 3)}│" for card in cards])
            yield pad(f"{title}  {funds}", margin) + "┌───┐" * len(cards)
            yield pad(f"   {bet} ", margin) + "  ".join(filter(None, [faces, total, status]))
            yield " " * margin + "└───┘" * len(cards)

    def _rows(self, places: list[Place], card_room: int) -> Iterator[str]:
        """Draw each of `places` on one row. Spare `card_room` keeps the columns from shifting."""
        rows = []
        for title, funds, bet, cards, total, status in places:
            faces = pad(" ".join(map(self._face, cards)), card_room)
            points = pad(total, len("soft 17") if card_room else 0)
            rows.append([title, pad(funds, len("-$100")), bet, faces, points, status])
        yield from grid(rows, "<<<<<<", UNLIMITED_WIDTH)

    def _folded(self, places: list[Place]) -> Iterator[str]:
        """Draw each of `places` without columns, on as many rows as it takes."""
        width, indent = self._style.width, " " * 5
        for title, funds, bet, cards, total, status in places:
            ending = [status] if width_of(status) <= width - len(indent) else status.split()
            pieces = [title, funds, bet, *map(self._face, cards), total and f"= {total}", *ending]
            yield from fold(filter(None, pieces), width, indent)

    def _face(self, card: Card | None, size: int = 0) -> str:
        """Write `card`, or a card's back, in at least `size` columns."""
        if card is None:
            return self._paint("▒" * (size or 2), "dim")
        face = card.rank.ljust(size - 1) + SUITS[card.suit] if card.suit else card.rank.center(size)
        return self._paint(face, "red") if card.suit in ("H", "D") else face

    def _place(self, seat: Seat) -> Place:
        """Describe `seat` as it is now."""
        game, name, hand = self._game, self._style.names[seat], seat.hand
        title = self._paint(f" ▶ {name}", "bold") if seat is self.active else f"   {name}"
        funds = dollars(seat.funds) if game.rules.betting else ""
        bet = f"bet {dollars(seat.bet)}" if seat in self.moves and seat.bet else ""
        if seat is not game.dealer and seat not in self.moves and not seat.funds:
            return Place(title, funds, "", (), "", self._paint("out of funds", "dim"))
        if not (game.cards_out or self._style.outcomes):
            return Place(title, funds, bet, (), "", self._standing(seat))
        if len(hand.cards) == 1:
            return Place(title, funds, bet, (*hand.cards, None), "", "")
        total = f"soft {hand.total}" if hand.soft and hand.total < BEST_TOTAL else str(hand.total)
        status = "bust" if hand.total > BEST_TOTAL else self.moves.get(seat, "")
        if outcome := self._style.outcomes.get(seat):
            status = self._result(seat, outcome)
        return Place(title, funds, bet, hand.cards, total, status)

    def _standing(self, seat: Seat) -> str:
        """Say how `seat` has done so far, if it has played."""
        history = self._style.histories.get(seat)
        if not (history and history.record.games):
            return ""
        return self._paint(f"won {history.record.wins:,}, lost {history.record.losses:,}", "dim")

    def _result(self, seat: Seat, outcome: Outcome) -> str:
        """Say what `outcome` brings `seat`, and why."""
        low, high = sorted([seat.hand.total, self._game.dealer.hand.total])
        if outcome in (BLACKJACK, BUST):
            reason = outcome.name
        elif high > BEST_TOTAL:
            reason = "dealer busts"
        else:
            tie = "ties" if outcome is DRAW else "only ties"
            reason = f"{high} {'beats' if high > low else tie} {low}"
        verbs = {1: ("wins", "green"), 0: ("draws", "yellow"), -1: ("loses", "red")}
        verb, colour = verbs[outcome.payout]
        amount = f" {dollars(seat.bet)}" if seat.bet * outcome.payout else ""
        return self._paint(f"{verb}{amount}: {reason}", colour)


class TableStyle(Style):
    """The whole table at a glance, redrawn as the game goes."""

    BEAT = 0.7  # the seconds for which a move stays up before the next
    SPARE_ROWS = 3  # the rows under the table that are kept for the odds and remarks
    WELCOME = (  # what a newcomer needs to know
        AIM,
        "Type h to hit (take a card), s to stand, help for more, q to leave.",
    )

    def table_opened(self, game: Game) -> None:
        """Prepare to draw `game`, and greet any newcomer."""
        super().table_opened(game)
        people = any(seat.kind == HUMAN for seat in game.seats)
        self._screen = Screen(self.console.out)  # where the table is drawn
        self._picture = Picture(self, self._screen)  # draws it
        self._places = {seat: n for n, seat in enumerate(game.seats)}  # for finding a seat
        # How much of each pause to take: a long run that needs nobody hurries.
        self._pace = 1 if people else min(1, 10 / (self.display.games or 1))
        self._on_page = False  # whether the table is up and still to be redrawn
        self._unread = False  # whether the last game's result still needs time on the screen
        # What stays under the table until the next answer.
        self._notes = (
            [*self.WELCOME] if people else ["Bots are playing. Ctrl-C leaves at any time."]
        )
        self._remarks: list[str] = []  # what has been said in this game
        self._odds: list[str] = []  # the line of odds, while a move is being asked for
        self.width = self._screen.size()[0]

    def shuffled(self) -> None:
        """Keep the news for the game that follows."""
        if self.game.number:
            self._notes.append("The cards are shuffled.")
        super().shuffled()
        if self.display.show_shoe and self._screen.live:  # the listing is about to scroll away
            listing = self.shoe_listing()
            self._notes += listing if len(listing) <= 5 else ["Scroll up for the shoe's order."]

    def game_started(self) -> None:
        """Clear the table, once the last result has been up for long enough."""
        super().game_started()
        if self._unread:
            self._screen.pause(3 * self.BEAT * self._pace)
        self._screen.turn_page()
        self._on_page, self._remarks, self._picture.moves = True, [], {}

    def bet_placed(self, seat: Seat) -> None:
        """Note that `seat` is in the game."""
        self._picture.moves[seat] = ""

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Hear what is said about the opening hands of `seats`."""
        self._picture.moves = dict.fromkeys(seats, "")
        for seat in seats:
            if said := self.opening_remarks(seat):
                self._remarks += said
                self._linger(seat, beats=2)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Show whether `seat` chose to `hit`."""
        self._picture.moves[seat], self._odds = "hits" if hit else "stands", []
        if seat.kind != HUMAN:
            self._linger(seat)

    def card_drawn(self, seat: Seat) -> None:
        """Show the new card at `seat`, unless a move or a result is about to."""
        said, done = self.remark(seat, seat.hand), seat.hand.total == BEST_TOTAL
        self._picture.moves[seat] = "stands" if done else ""
        self._remarks += said
        if said or done or seat is self.game.dealer:
            self._linger(seat, beats=2 if said else 1)

    def hidden_card_shown(self) -> None:
        """Show the dealer's two cards."""
        self._linger(self.game.dealer)

    def settled(self, seat: Seat, outcome: Outcome) -> None:
        """Show a blackjack or a bust at once. Other results appear together."""
        super().settled(seat, outcome)
        if outcome in (BLACKJACK, BUST):
            self._linger(seat)

    def game_ended(self) -> None:
        """Leave the whole table on the screen, for the scrollback."""
        self._picture.active, self._on_page, self._unread = None, False, True
        self._draw()
        self._notes = []

    def game_abandoned(self) -> None:
        """Say that the game is off, and show any funds."""
        self._on_page = False
        super().game_abandoned()

    def close(self) -> None:
        """End with the summary, asked for or not, below whatever is on the screen."""
        self._on_page = False
        self.say("", *self.summary())

    def say(self, *lines: str) -> None:
        """Show `lines`: under the table until the next answer, if that is still being redrawn."""
        if self._on_page and self._screen.live:
            self._notes += lines
        else:
            super().say(*self._wrapped(lines))

    def before_bet(self, seat: Seat) -> None:
        """Mark `seat`."""
        self._picture.active = seat

    def before_move(self, seat: Seat, odds: Odds) -> None:
        """Mark `seat`, and put its `odds` above the prompt."""
        self._picture.active, self._odds = seat, [f"Next card: {odds_report(odds, 0)}"]

    def ask(self, prompt: str) -> str:
        """Show `prompt` under the table, and return the answer."""
        lines = self._wrapped(self._odds) + self._wrapped([prompt], room=len(" stand"))
        if self._on_page:
            self._draw(len(lines))
        if not self.console.keyboard:  # a script would answer before anyone could look
            self._screen.pause(self.BEAT * (3 if self._notes else 1))
        answer = super().ask("\n".join(lines) + " ")
        self._notes, self._unread = [], False
        if self._screen.live:  # an answer that was typed ahead leaves the prompt's line open
            self.console.out.write("\r\x1b[K")
        return answer

    def bet_prompt(self, seat: Seat) -> str:
        """Ask `seat` for a bet, offering its last one."""
        repeatable = self.console.keyboard and 0 < seat.bet <= seat.funds
        again = f", Enter for {seat.bet:,}" if repeatable else ""
        return f"{self.names[seat]}, your bet? (1 to {seat.funds:,}{again}) >>>"

    def move_prompt(self, seat: Seat) -> str:
        """Ask `seat` for a move."""
        return f"{self.names[seat]}, hit or stand? (h, s, hint, help) >>>"

    def again_prompt(self) -> str:
        """Offer another game."""
        return "Another game? (Enter or y, n, stats) >>>"

    def _linger(self, seat: Seat, beats: int = 1) -> None:
        """Mark `seat` and hold the picture for `beats`, or less if many others are waiting."""
        self._picture.active = seat
        crowd = 1 if seat is self.game.dealer else max(1, len(self.game.seats) / 5)
        seconds = beats * self.BEAT * self._pace / crowd
        if self._screen.live and seconds > 0.02:  # anything briefer would be a flicker
            self._draw()
            self._screen.pause(seconds)

    def _draw(self, prompt_rows: int = 1) -> None:
        """Draw the table and all that goes under it, leaving `prompt_rows` free."""
        self.width, height = self._screen.size()
        heading, notes = self._picture.heading(), self._wrapped(self._notes)
        height -= len(heading) + 2
        table = self._table(height - max(self.SPARE_ROWS + 1, len(notes) + prompt_rows))
        remarks = self._wrapped(self._remarks)
        room = height - len(table) - len(notes) - prompt_rows
        if self._on_page:  # the latest remarks that fit; the finished game has them all
            del remarks[: max(0, len(remarks) - room)]
            if room < 0:  # notes too long for the window scroll off its top, and the cards stay
                heading, notes = [*heading, *notes], []
        self._screen.show([*heading, "", *table, "", *remarks], notes)

    def _table(self, height: int) -> list[str]:
        """Draw the seats in `height` rows: in a crowd, those near the play until the game ends."""
        seats, active = self.game.seats, self._picture.active
        if not self._on_page:
            return self._picture.seats(seats, height)
        for shown in range(max(1, min(len(seats), height)), 0, -1):
            start = self._places.get(active, 0) // shown * shown if active else 0
            near = seats[start : start + shown]
            lines = self._picture.seats(near, height if shown == len(seats) else 0)
            if shown < len(seats):
                lines.append(f"   seats {start + 1:,} to {start + len(near):,} of {len(seats):,}")
            if len(lines) <= height:
                break
        return lines

    def _wrapped(self, texts: Iterable[str], room: int = 0) -> list[str]:
        """Return `texts` as lines that fit the window with `room` to spare."""
        width = self.width - room
        return [
            line for text in texts for line in fold(f" {text}".rstrip().split(" "), width, "   ")
        ]


STYLES = {"plain": PlainStyle, "table": TableStyle, "json": JsonStyle}  # what --style offers


# ==== Terminal: people ============================================================================


class Dialogue:
    """Puts questions until they are answered, and serves the commands that any prompt takes."""

    HELP = (  # follows a line about the question at hand
        AIM,
        "odds, hint: the next card's chances, and the better move (on your turn)",
        "count, stats: the unseen cards, and each seat's record",
        "quit: leave; open bets are returned",
    )

    def __init__(self, style: Style) -> None:
        """Talk through `style`."""
        self.style = style  # shows the questions and the replies

    def ask(self, prompt: str, advice: str, understand: Callable[[str], Choice | None]) -> Choice:
        """Ask `prompt` until `understand` finds a choice in an answer; `advice` says what would do.

        `understand` gets the answer in lower case. It refuses one by raising BlackjackError, and
        returns None for one that it has served without ending the question.
        """
        refusals = 0
        while True:
            answer = self.style.ask(prompt)
            if self._serve(answer.lower(), advice):
                continue
            try:
                choice = understand(answer.lower())
            except BlackjackError as fault:
                refusals += 1
                self._refuse(answer, str(fault), advice, refusals)
            else:
                if choice is not None:
                    return choice

    def _serve(self, word: str, advice: str) -> bool:
        """Carry out `word` and return True, if it is a command; `advice` begins the help."""
        if word in ("q", "quit", "exit"):
            raise Quit
        if word in ("?", "help"):
            self.style.say(f"Now: {advice}.", *self.HELP)
        elif word == "count":
            self.style.say(*count_report(self.style.game))
        elif word == "stats":
            self.style.say(*self.style.summary())
        else:
            return False
        return True

    def _refuse(self, answer: str, fault: str, advice: str, refusals: int) -> None:
        """Explain the `fault` in `answer`, with `advice`. Too many `refusals` end a script."""
        console = self.style.console
        if answer.lower().startswith(("double", "split", "insurance", "surrender")):
            fault = "these rules have no doubling, splitting, insurance or surrender"
        elif answer.lower() in ("odds", "hint"):
            fault = "it needs a hand to play"
        elif len(answer.removeprefix("$").split()) > 1:
            fault = "give one answer a line, with no spaces in it"
        message = f"{quoted(answer) if answer else 'Enter'}: {fault}; {advice}"
        if console.strict:
            raise BlackjackError(f"line {console.line_number}: {message}")
        self.style.say(f"! {message}.")
        if refusals == MOST_REFUSALS and not console.keyboard:
            raise BlackjackError(
                f"line {console.line_number}: {refusals} refusals in a row: check the script"
            )

    def another_game(self) -> bool:
        """Ask whether to play on."""

        def understand(word: str) -> bool:
            if word not in ("", "y", "yes", "n", "no"):
                raise BlackjackError("it is neither yes nor no")
            return not word.startswith("n")

        return self.ask(self.style.again_prompt(), "type y to play on or n to stop", understand)


class HumanPlayer(Player):
    """A person, or the script that stands in for one."""

    def __init__(self, dialogue: Dialogue, place: int) -> None:
        """Answer through `dialogue` for the seat at `place`, counting from 0."""
        self._dialogue = dialogue
        self._place = place

    @property
    def _seat(self) -> Seat:
        """The seat that the prompts name."""
        return self._dialogue.style.game.seats[self._place]

    def bet(self, funds: int) -> int:
        """Ask for a bet from 1 to `funds`."""

        def understand(word: str) -> int:
            if word in ("max", "all"):
                return funds
            if not word and not self._seat.bet:
                raise BlackjackError("there is no last bet to repeat")
            return legal_bet(whole_number(word) if word else self._seat.bet, funds)

        self._dialogue.style.before_bet(self._seat)
        prompt = self._dialogue.style.bet_prompt(self._seat)
        return self._dialogue.ask(prompt, f"type a bet up to {funds}, or max", understand)

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Ask whether to hit `hand`, giving the odds or the hint from `table` on request."""
        style, seat = self._dialogue.style, self._seat

        def understand(word: str) -> bool | None:
            if word in ("h", "hit", "s", "stand", "stay", "pass"):
                return word.startswith("h")
            if word == "odds":
                style.say_odds(seat, table.odds(hand))
            elif word == "hint":
                move, hit, stand = table.hint(hand)
                returns = f"hit {hit:.4f}, stand {stand:.4f}".replace("-0.0000", "0.0000")
                style.say(f"{style.names[seat]}: hint: {move} (expected return: {returns})")
            else:
                raise BlackjackError("it is not a move")
            return None

        style.before_move(seat, table.odds(hand))
        advice = "type h to hit (take a card) or s to stand"
        return self._dialogue.ask(style.move_prompt(seat), advice, understand)


# ==== Command line ================================================================================

MOST_SEATS = 10_000  # the limit on seats in all
SEATS_PER_DECK = 10  # few enough that the reserve always fits in the shoe
LARGEST = 10**12  # the limit on funds, bets and numbers of games
KINDS = (HUMAN, *PLAYERS)  # what --seats offers by name

# Each option under its heading: its flags, its help, and what its value may be, if it has one.
OPTIONS: dict[str, list[tuple[str, str, Any]]] = {
    "the table": [
        ("-p --players", "human seats (1; at most 10 a deck)", (1, MOST_SEATS)),
        ("--seats", "or kinds in order: human,even,Ann=human", "LIST"),
        ("-d --decks", "decks in the shoe (1; at most 1,000)", (1, 1000)),
        ("--rules", f"{', '.join(RULES)} (casino)", RULES),
        ("--funds", "each seat's starting funds (100)", (1, LARGEST)),
        ("--bet", "every seat bets N, unasked", (1, LARGEST)),
        ("--games", "stop after N games, unasked", (1, LARGEST)),
        ("-a --auto", "play N games without input", (0, LARGEST)),
    ],
    "scripts and output": [
        ("--seed", "fix the shuffles", (0, None)),
        ("--cards", 'deal these first: "S:A 10h K"', "LIST"),
        ("--order", "the same, as the numbers that -s prints", "LIST"),
        ("--strict", "stop at a refused or unread answer", None),
        ("--style", f"{', '.join(STYLES)} (table at a terminal)", STYLES),
        ("-s --show-shoe", "print the order after every shuffle", None),
        ("--odds", "print the next card's odds before each decision", None),
        ("--summary", "print each seat's record at the end", None),
    ],
    "comparing players": [
        ("--simulate", "estimate returns from N silent games", (1, LARGEST)),
        ("--jobs", "in N processes (as many as pay)", (1, 256)),
        ("--exact", "work out returns with no sampling", None),
    ],
}
EXAMPLES = """\
examples:
  python blackjack.py -p 3 -d 2          (or /p:3 /d:2; also /s and /a:20)
  python blackjack.py --seed 1 --strict < script.txt
  python blackjack.py --seats auto,basic,bold.py:Bold --simulate 100000"""  # ends the help


class Options:
    """The command line, as OPTIONS explains it. An instance holds only what was given."""

    players, decks, funds = 1, 1, 100
    auto = games = simulate = 0
    rules, style = CASINO.name, ""
    show_shoe = odds = summary = strict = exact = False
    seats: str | None = None
    cards: str | None = None
    order: str | None = None
    bet: int | None = None
    seed: int | None = None
    jobs: int | None = None


class Parser(argparse.ArgumentParser):
    """Reads the command line, in the assignment's slash forms too."""

    def __init__(self) -> None:
        """Declare the options."""
        super().__init__(
            usage="python blackjack.py [options] [-h | --help | /?] [--version]",
            formatter_class=partial(argparse.RawTextHelpFormatter, max_help_position=25, width=80),
            add_help=False,
            allow_abbrev=False,  # an abbreviation would break when a later option shared it
        )
        version = f"blackjack {__version__}"
        self.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)
        self.add_argument("--version", action="version", version=version, help=argparse.SUPPRESS)
        self._takes_value: list[str] = []  # the flags that a value follows
        for heading, options in OPTIONS.items():
            group = self.add_argument_group(heading)
            for flags, text, value in options:
                declare = partial(group.add_argument, *flags.split(), help=text)
                if value is None:
                    declare(action="store_true")
                    continue
                self._takes_value += flags.split()
                if isinstance(value, tuple):
                    declare(metavar="N", type=partial(read_number, flags.split()[0], value))
                elif isinstance(value, dict):
                    declare(metavar="NAME", type=str.lower, choices=value)
                else:
                    declare(metavar=value)

    def read(self, words: Sequence[str]) -> Options:
        """Return the options that `words` give."""
        dashed = [
            word if word.startswith("-") or before in self._takes_value else self._dashed(word)
            for before, word in zip(["", *words], words)
        ]
        return self.parse_args(dashed, Options())

    @staticmethod
    def _dashed(word: str) -> str:
        """Return the usual form of `word` if it is a slash option, even one mangled by Git Bash."""
        if match := re.fullmatch(r"(?i)(?:/(?=.$)|(?=.:/))([pdash?])(?::/)?", word):  # /s or S:/
            return "-" + match[1].lower().replace("?", "h")
        if match := re.fullmatch(r"(?i)(?:/|(?=.:))([pda])(?:[:=]|(?=\d))(.+)", word):  # /p:3 p:3
            return f"-{match[1].lower()}={match[2]}"
        return word

    def format_help(self) -> str:
        """Return the help, which ends with the kinds of player and some examples."""
        self.epilog = "\n".join([*fold(["kinds:", *KINDS, "FILE:CLASS"], 79, "  "), EXAMPLES])
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        """Refuse the command line with `message`, and without a screen of usage."""
        raise BlackjackError(f"{message} (--help lists the options)")


def read_number(flag: str, limits: tuple[int, int | None], text: str) -> int:
    """Read `text`, given with `flag`, as a whole number within `limits`; None is no limit."""
    least, most = limits
    try:
        number = whole_number(text)
        if number < least or (most and number > most):
            raise BlackjackError("it is out of range")
    except BlackjackError as fault:
        wanted = f"give a whole number from {least}" + (f" to {most:,}" if most else "")
        raise BlackjackError(f"{flag} {quoted(text)}: {fault}; {wanted}") from None
    return number


def refuse_ignored(options: Options, rules: Rules, people: bool) -> None:
    """Refuse any of `options` that would have no effect, given the `rules` and any `people`."""
    given = {name for name in vars(options) if name != "auto" or options.auto}  # -a 0 is off
    for_play = "auto games funds show_shoe cards order odds summary strict"
    for applies, reason, names in (
        ("seats" in given, "with --seats", "players"),
        ("cards" in given, "with --cards", "order"),
        ("exact" in given, "with --exact", f"{for_play} simulate jobs seed bet"),
        ("simulate" in given, "with --simulate", for_play),
        ("simulate" not in given, "without --simulate", "jobs"),
        ("auto" in given, "with -a", "games"),
        (rules.endless, "under rules with no deck", "decks show_shoe order"),
        (not rules.betting, "under rules with no bets", "bet funds"),
        (not people, "when no person is playing", "odds"),
    ):
        if applies and (ignored := given.intersection(names.split())):
            flag = "--" + min(ignored).replace("_", "-")
            raise BlackjackError(f"{flag} has no effect {reason}: leave it out")


def read_seats(options: Options) -> list[tuple[str, str]]:
    """Return the name and kind of each seat that `options` ask for."""
    entries = [HUMAN] * options.players if options.seats is None else options.seats.split(",")
    if len(entries) > MOST_SEATS:
        raise BlackjackError(f"--seats: the list is too long: give at most {MOST_SEATS:,}")
    seats = {}
    for number, entry in enumerate(entries, 1):
        name, kind = map(str.strip, entry.split("=", 1) if "=" in entry else (f"P{number}", entry))
        if not name or name in seats or name.lower() == "dealer":
            raise BlackjackError(f"--seats: the name {name!r} is taken or empty: choose another")
        if kind.lower() in KINDS:
            kind = kind.lower()
        elif re.fullmatch(r".+:\w+", kind):
            find_player(kind)  # so that a faulty file is refused along with the other options
        else:
            cure = "add :CLASS" if kind.endswith(".py") else f"use {', '.join(KINDS)} or FILE:CLASS"
            raise BlackjackError(f"--seats: unknown player {kind!r}: {cure}")
        unattended = options.auto or options.simulate or options.exact
        seats[name] = "auto" if kind == HUMAN and unattended else kind
    return list(seats.items())


def read_card(text: str) -> tuple[str, str]:
    """Return the rank and the suit, if it has one, of the card written `text`."""
    letters = str.maketrans("".join(SUITS.values()), "".join(SUITS), "\ufe0f")  # an emoji's mark
    word = text.upper().translate(letters).replace("T", "10")
    match = re.fullmatch(r"(?:([SHDC]):?)?(10|[2-9AJQK])(?(1)|([SHDC]?))", word)  # S:A, AS or A
    if not match:
        raise BlackjackError(f"--cards: {quoted(text)} is not a card: write S:A, AS, 10h, K or 7")
    return match[2], match[1] or match[3]


def number_cards(words: list[str], decks: int) -> list[int]:
    """Give each card in `words` the lowest free number in `decks` that fits, suited ones first."""
    cards = [read_card(word) for word in words]
    fitting: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, card in enumerate(DECK * decks):
        fitting[card.rank, card.suit].append(number)
        fitting[card.rank, ""].append(number)
    untried = {card: iter(numbers) for card, numbers in fitting.items()}
    places: dict[int, int] = {}  # where in the list each number that is taken goes
    for place in sorted(range(len(cards)), key=lambda place: not cards[place][1]):
        free = next((number for number in untried[cards[place]] if number not in places), None)
        if free is None:
            raise BlackjackError(
                f"--cards: the shoe has no more of {words[place]}: add decks with -d"
            )
        places[free] = place
    return sorted(places, key=places.__getitem__)


def read_top(options: Options, rules: Rules) -> list[int]:
    """Return the numbers of the cards that `options` put on top of the shoe, under `rules`."""
    flag, text = ("--cards", options.cards) if options.order is None else ("--order", options.order)
    if text is None:
        return []
    words = text.replace(",", " ").split()
    if not words:
        raise BlackjackError(f"{flag}: the list is empty: name some cards, or leave it out")
    if rules.endless:
        return [read_number(flag, (1, len(NUMBER_CARDS)), word) for word in words]
    if options.order is None:
        return number_cards(words, options.decks)
    numbers = [read_number(flag, (0, len(DECK) * options.decks - 1), word) for word in words]
    for number, following in pairwise(sorted(numbers)):
        if number == following:
            raise BlackjackError(f"--order: the shoe has one card numbered {number}: list it once")
    return numbers


def read_setup(options: Options) -> Setup:
    """Return the table that `options` describe, or refuse it."""
    rules, seats, seed = RULES[options.rules], read_seats(options), options.seed
    refuse_ignored(options, rules, people=any(kind == HUMAN for _, kind in seats))
    if not (rules.endless or options.exact) and len(seats) > SEATS_PER_DECK * options.decks:
        needed = ceil(len(seats) / SEATS_PER_DECK)
        raise BlackjackError(f"{len(seats):,} seats need {needed:,} decks or more: use -d {needed}")
    top = read_top(options, rules)
    if seed is None:
        seed = 0 if top or options.exact else Random().randrange(1, 10**9)
    return Setup(
        rules,
        seats,
        options.decks,
        seed,
        options.funds,
        credit=0,
        fixed_bet=options.bet,
        top=top,
        keep_top=options.order is None,  # --order may list a whole shoe
    )


def run_games(options: Options, setup: Setup, out: TextIO) -> None:
    """Play at the table `setup`, writing to `out` in the way that `options` ask."""
    games = options.auto or options.games or setup.rules.games
    console = Console(sys.stdin, out, options.strict)
    chosen = STYLES[options.style or ("table" if console.keyboard and out.isatty() else "plain")]
    if chosen is PlainStyle and not setup.rules.betting:
        chosen = NoBetsStyle
    display = Display(options.show_shoe, options.odds, options.summary, options.auto > 0, games)
    style = chosen(console, display)
    dialogue = Dialogue(style)
    game = setup.new_game(style, partial(HumanPlayer, dialogue))
    try:
        game.play((lambda: game.number < games) if games else dialogue.another_game)
    except (Quit, EndOfInput, KeyboardInterrupt) as ending:
        failed = game.cards_out and isinstance(ending, EndOfInput)
        game.abandon()
        if failed or isinstance(ending, KeyboardInterrupt):
            style.close()
            raise
    style.close()
    out.flush()
    console.finish()


def run_simulation(options: Options, setup: Setup, out: TextIO) -> None:
    """Simulate the table `setup`, and write to `out` the figures for the games that finish."""
    simulation, progress = Simulation(setup, options.simulate), Progress(options.simulate)
    report = simulation_json if options.style == "json" else simulation_report
    try:
        try:
            simulation.run(options.jobs, progress.show)
        finally:
            progress.erase()
    except KeyboardInterrupt:
        print(report(setup, simulation.records), file=out)
        raise
    print(report(setup, simulation.records), file=out)


def run_exact(options: Options, setup: Setup, out: TextIO) -> None:
    """Write to `out` the exact return of each seat in `setup`, in the style that `options` ask."""
    kinds = dict.fromkeys(kind for _, kind in setup.seats)
    returns = {kind: exact_return(kind, setup.rules, setup.decks) for kind in kinds}
    print((exact_json if options.style == "json" else exact_report)(setup, returns), file=out)


def prepare_streams() -> None:
    """Make the standard streams UTF-8, with the same line ends on every platform."""
    sys.stdin, sys.stderr = sys.stdin or io.StringIO(), sys.stderr or io.StringIO()  # if closed
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
            # Even under `python -u`, a file or pipe is written in blocks; every prompt is flushed.
            stream.reconfigure(write_through=stream is sys.stderr or stream.isatty())


def give_up(stream: TextIO) -> None:
    """Send the rest of `stream` nowhere, so that the flush at Python's exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def to_stderr(message: object) -> None:
    """Write `message` on stderr, if that can be done."""
    try:
        print(f"blackjack: {printable(str(message))}", file=sys.stderr, flush=True)
    except OSError:
        give_up(sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run with the arguments `argv`, or else those of the process, and return the exit status."""
    prepare_streams()
    status, picked_seed, out = 0, 0, sys.stdout
    if out is None:
        to_stderr("cannot write the output: stdout is closed")
        return 1
    try:
        try:
            options = Parser().read(sys.argv[1:] if argv is None else argv)
            if options.style == "json":
                sys.stdout = sys.stderr  # for whatever a user's player prints
            setup = read_setup(options)
            picked_seed = setup.seed if options.seed is None else 0  # stacked cards have seed 0
            run = run_exact if options.exact else run_simulation if options.simulate else run_games
            run(options, setup, out)
        finally:
            sys.stdout = out
            out.flush()
    except SystemExit:  # after --help or --version
        pass
    except KeyboardInterrupt:
        status = 130
    except BlackjackError as error:
        to_stderr(error)
        status = error.status
    except OSError as error:
        give_up(out)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows calls a broken pipe EINVAL
            to_stderr(f"cannot write the output: {error.strerror}")
        return 1
    if picked_seed:
        to_stderr(f"to repeat this run, add --seed {picked_seed}")
    return status


if __name__ == "__main__":
    gc.freeze()  # all of the above lasts until exit, so spare the collector from going through it
    sys.exit(main())
