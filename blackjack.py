#!/usr/bin/env python3
"""Blackjack for the terminal: play it, script it, or compare ways of playing it.

It is a library with a command line on top. This plays one game, from cards that we choose:

>>> game = Game([AutoPlayer()], cards="10 10 9 8")
>>> [seat] = game.play()
>>> seat.hand, seat.outcome, seat.funds
((S:10, S:9 -> 19), 'win', 110)

Part one is the whole game: read it first. Players decide, observers report, and only Game deals
cards and settles bets. Each section uses only those above it, with two exceptions: the game leaves
its checks and bookkeeping to the two sections after it, and the Table asks the solver.

    Cards               Card, Hand and the shoes
    Rules               when the dealer hits, who wins, and what a win pays
    Players             the Table that they see; Player, Dealer and the bots
    Game                seats, observers, and the steps of a round
    Arguments           defaults, limits and checks; reading cards from text
    Bookkeeping         what a seated player is handed, unseen cards, dealt(), and old pickles

Part two measures.

    Odds                the chances of the next card, and the hint
    Measuring a player  the review of its mistakes, simulate() and exact_return()

Part three is the program.

    Options, messages   what a run is to do, how it writes on stderr, and how it hears Ctrl-C
    Players' files      importing a student's file, and naming the line at fault
    Comparing           one process for each entry of --simulate, --exact or --chart
    Terminal            answers, reports, the styles of output, HumanPlayer and Session
    Command line        reading the options, and main()

To add a player, subclass Player and write wants_card(). To add a house rule, subclass Rules and
override one method. The command line offers those that are listed in PLAYERS and RULES.
"""

import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036 (an older Python must hear why it cannot go on)
    sys.exit(f"blackjack: this needs Python 3.10 or later, not {sys.version.split()[0]}")


# This page is only start-up. A first reading can skip to the banner "Cards".
def is_outside_stdlib(folder: object) -> bool:
    """Say whether a folder on the import path is outside the standard library."""
    standard = (os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "DLLs"))
    return not str(folder).startswith(standard) or "-packages" in str(folder)


IS_SCRIPT = __name__ == "__main__"  # whether this file is being run, and not imported
if IS_SCRIPT:
    # Search the standard library first, so that a random.py beside this file cannot hide Python's.
    sys.path.sort(key=is_outside_stdlib)

# Modules that few runs need are imported where they are used, so that a game starts at once.
import argparse
import atexit
import codecs
import errno
import faulthandler
import gc
import io
import marshal
import random
import re
import signal
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial, reduce
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from inspect import currentframe, getattr_static, isabstract, signature, unwrap
from itertools import accumulate, groupby, product
from math import ceil, dist, floor, fsum, inf, isfinite, perm, prod, sqrt
from operator import index, itemgetter, mul, sub
from random import Random
from types import BuiltinFunctionType, CodeType, MethodType, ModuleType
from typing import (
    IO,
    TYPE_CHECKING,
    Generic,
    NamedTuple,
    NoReturn,
    SupportsFloat,
    SupportsIndex,
    TextIO,
    TypeVar,
    cast,
)

if TYPE_CHECKING:
    import subprocess
    from concurrent.futures import Future

__all__ = [
    "BLACKJACK", "BUST", "DRAW", "LOSS", "PLAYERS", "RULES", "WIN",
    "AutoPlayer", "BasicPlayer", "CounterPlayer", "EvenPlayer", "MartingalePlayer", "NoisyPlayer",
    "PerfectPlayer", "RandomPlayer", "TimidPlayer",
    "BlackjackError", "Card", "Dealer", "Game", "Hand", "Observer", "Player", "Seat", "Shoe",
    "Table", "Rules", "SimpleRules", "TotalsRules", "dealt", "exact_return", "simulate",
]  # fmt: skip
__version__ = "6.0.5"


# ==== Cards =======================================================================================

BEST_TOTAL = 21  # the total to aim for; a higher one is bust
SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}  # each suit's letter and symbol
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")  # in a deck's order
VALUES = {"A": 11, "J": 10, "Q": 10, "K": 10} | {str(n): n for n in range(1, 12)}  # by rank


@dataclass(frozen=True)
class Card:
    """A playing card, or one of the simple game's numbers."""

    rank: str  # one of RANKS, or a number
    suit: str = ""  # one of SUITS; a number has none

    def __post_init__(self) -> None:
        """Refuse a rank or a suit that no card has."""
        if self.rank not in VALUES or self.suit not in ("", *SUITS):
            raise BlackjackError(
                f"{self.rank!r}, {self.suit!r} is not a card: write Card('A', 'S')"
            )

    @property
    def value(self) -> int:
        """What the card counts. An ace is 11."""
        return VALUES[self.rank]

    @cached_property
    def name(self) -> str:
        """The card as the assignments write it: S:A, or 7."""
        return f"{self.suit}:{self.rank}" if self.suit else self.rank

    def __repr__(self) -> str:
        """Write the card's name."""
        return self.name


DECK = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)  # what one deck holds
NUMBER_CARDS = tuple(Card(str(n)) for n in range(1, 12))  # the cards of the simple game
Cards = str | Iterable[Card]  # some cards, or text that lists them: "S:A 10h K"
Item = TypeVar("Item")  # stands for any type, so long as it is the same one each time


class Hand:
    """The cards that someone holds. A hand never changes: taking a card makes a new one.

    >>> hand = Hand("A 6h")
    >>> print(hand, "then", hand.plus(Card("K", "D")))
    (S:A, H:6 -> 17) then (S:A, H:6, D:K -> 17)
    """

    __slots__ = ("_cards", "_soft", "_total")

    def __init__(self, cards: Cards = ()) -> None:
        """Hold the cards and add them up. An ace counts 11 unless that busts the hand."""
        if isinstance(cards, str):
            cards = read_cards(cards)
        total = 0
        high_aces = 0
        try:
            self._cards = tuple(cards)
            for card in self._cards:
                rank = card.rank
                total += VALUES[rank]
                if rank == "A":
                    high_aces += 1
        except (AttributeError, TypeError) as error:
            raise BlackjackError("a hand is made of Cards, or of text like 'A 10h'") from error
        while high_aces and total > BEST_TOTAL:
            total -= 10
            high_aces -= 1
        self._total = total
        self._soft = high_aces > 0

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

    def plus(self, card: Card) -> "Hand":
        """Return this hand with one more card."""
        return Hand(self._cards + (card,))

    def __len__(self) -> int:
        """Return the number of cards."""
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        """Go through the cards in the order dealt."""
        return iter(self._cards)

    def __getitem__(self, place: int) -> Card:
        """Return one card: hand[0] is the first that was dealt."""
        return self._cards[place]

    def __eq__(self, other: object) -> bool:
        """Say whether two hands have the same cards in the same order."""
        return isinstance(other, Hand) and self._cards == other._cards

    def __hash__(self) -> int:
        """Let a hand be a key. Equal hands hash alike."""
        return hash(self._cards)

    def __repr__(self) -> str:
        """Write the cards and their total as the assignment does."""
        names = ", ".join([card.name for card in self._cards])
        return f"({names} -> {self._total})"


NO_CARDS = Hand()  # what everyone holds before the deal


class CardSource(ABC):
    """Where a game's cards come from."""

    passed_over: Sequence[Card] = ()  # cards shown but dealt to nobody; only a simulation has any

    @abstractmethod
    def draw(self) -> Card:
        """Take the next card."""

    @abstractmethod
    def prepare_for_game(self) -> bool:
        """Get enough cards ready for the next game, and say whether that took a shuffle."""

    @abstractmethod
    def unseen(self) -> dict[str, int]:
        """Count by rank the cards that are still to come."""


class Shoe(CardSource):
    """Decks shuffled together. Each card has a number: 0 to 51 in the first deck, and so on.

    >>> shoe = Shoe(decks=2, cards="K 7h")
    >>> shoe.draw(), shoe.draw(), len(shoe)
    (S:K, H:7, 102)
    """

    def __init__(
        self,
        decks: int = 1,
        seed: int | None = None,
        cards: Cards = (),
        order: Sequence[int] = (),
        reserve: int = 1,
    ) -> None:
        """Shuffle, and stack some cards on top: `cards` names them, or `order` numbers them."""
        self.reserve = reserve  # fewer undealt cards than this call for a shuffle
        self._cards = DECK * DECKS.read(decks)  # every card, by its number
        self._full = count_ranks(self._cards)  # how many there are of each rank
        self._random = Random(None if seed is None else shoe_seed(seed))  # decides the shuffles
        check_order(order, len(self._cards))
        stacked = card_numbers(cards, decks)
        self._shuffle(top=stacked or order)
        self._under_stack -= len(stacked)

    def __len__(self) -> int:
        """Return the number of undealt cards."""
        return len(self._undealt)

    def draw(self) -> Card:
        """Take the top card."""
        card = self._undealt.pop()
        self._ranks[card.rank] -= 1
        return card

    def prepare_for_game(self) -> bool:
        """Shuffle all the cards if fewer than the reserve remain, and say whether it did."""
        if len(self._undealt) >= self.reserve:
            return False
        if len(self) > self._under_stack:
            raise BlackjackError("a shuffle would throw away undealt --cards: add decks with -d")
        self._shuffle()
        return True

    def _shuffle(self, top: Sequence[int] = ()) -> None:
        """Put all the cards in a random order, except for the numbers that are to be on top."""
        order = list(range(len(self._cards)))
        shuffle(order, self._random)
        if top:
            order = list(dict.fromkeys([*top, *order]))  # the top ones, and then all the others
        self.order = order  # the cards' numbers as they were last shuffled, top first
        self._undealt = [self._cards[number] for number in reversed(order)]  # the next one last
        self._ranks = self._full.copy()  # how many of each rank are undealt
        self._under_stack: int = len(order)  # how many cards lie under any that were stacked

    def unseen(self) -> dict[str, int]:
        """Count by rank the undealt cards."""
        return self._ranks.copy()


class EndlessShoe(CardSource):
    """The numbers 1 to 11 from no deck: each is always as likely as any other."""

    def __init__(self, seed: str, cards: Cards = ()) -> None:
        """Deal the given cards first, and then those that the seed decides."""
        self._stacked = read_number_cards(cards)[::-1]  # those to deal first, the next one last
        self._random = Random(seed)  # picks the others

    def draw(self) -> Card:
        """Take the next number."""
        if self._stacked:
            return self._stacked.pop()
        return NUMBER_CARDS[floor(self._random.random() * len(NUMBER_CARDS))]

    def prepare_for_game(self) -> bool:
        """Do nothing: there are always enough cards."""
        return False

    def unseen(self) -> dict[str, int]:
        """Count one of each number, since only the proportions mean anything."""
        return count_ranks(NUMBER_CARDS)


def shuffle(pile: list[Item], chance: Random, down_to: int = 0) -> None:
    """Shuffle a pile, from its end. To save time, `down_to` stops it at that place.

    Python's own shuffle may change between versions. Only random() is sure to repeat a seed.
    """
    fraction = chance.random  # each call gives a number from 0 up to 1
    for place in range(len(pile) - 1, down_to, -1):
        pick = floor(fraction() * (place + 1))
        pile[place], pile[pick] = pile[pick], pile[place]


def shoe_seed(seed: int) -> str:
    """Return the text that seeds a game's shoe. Changing it would change every seed's games."""
    return f"{seed}/0/shoe"


def count_ranks(cards: Iterable[Card]) -> dict[str, int]:
    """Count how many of the cards have each rank."""
    return dict(Counter(card.rank for card in cards))


# ==== Rules =======================================================================================

# How a seat's game can end.
BLACKJACK = "blackjack"  # a two-card 21, paid at once
WIN = "win"  # the higher total, or the dealer is bust
DRAW = "draw"  # equal totals
LOSS = "loss"  # the lower total
BUST = "bust"  # over 21, lost at once
PAYOUTS = {BLACKJACK: 1, WIN: 1, DRAW: 0, LOSS: -1, BUST: -1}  # what each gains for a bet of 1


class Rules:
    """Casino blackjack, as the first assignment's sample runs play it. A house rule is a subclass.

    >>> class BlackjackPaysMore(Rules):
    ...     def payout(self, outcome):
    ...         return 1.5 if outcome == BLACKJACK else super().payout(outcome)
    >>> [seat] = Game([AutoPlayer()], rules=BlackjackPaysMore(), cards="A 9 K 9").play()
    >>> seat.bet, seat.outcome, seat.gain
    (10, 'blackjack', 15)
    """

    endless = False  # whether cards are the numbers 1 to 11, from no deck
    betting = True  # whether seats have funds and bet them
    tie = DRAW  # what equal totals mean for a seat
    games: int | None = None  # how many games the command line plays; None asks after each

    def dealer_hits(self, total: int, soft: bool) -> bool:
        """Say whether the dealer takes a card."""
        return total < 17

    def is_blackjack(self, total: int) -> bool:
        """Say whether a seat whose first two cards make this total wins at once."""
        return total == BEST_TOTAL

    def outcome(self, total: int, dealer_total: int) -> str:
        """Judge a seat that has stood, once the dealer has finished."""
        if total > dealer_total or dealer_total > BEST_TOTAL:
            return WIN
        if total == dealer_total:
            return self.tie
        return LOSS

    def payout(self, outcome: str) -> float:
        """Return what an outcome gains for each dollar bet."""
        return PAYOUTS[outcome]

    def most_points(self, seats: int) -> int:
        """Return the most points that one game can take from the shoe, counting an ace as 1.

        The last card that anyone takes is worth 10 at most. Before it a seat has at most 20, and
        the dealer at most 16, so a seat uses at most 30 points and the dealer 26. A shoe that
        holds that many points cannot run out, whatever order its cards are in.
        """
        dealer_draws_on = [total for total in range(BEST_TOTAL) if self.dealer_hits(total, False)]
        dealer = max([10, *dealer_draws_on]) + 10  # any dealer takes a second card
        return 30 * seats + dealer


class TotalsRules(Rules):
    """The first assignment as its prose has it: only the totals count."""

    def is_blackjack(self, total: int) -> bool:
        """Let nobody win at once."""
        return False


class SimpleRules(TotalsRules):
    """The second assignment: numbers for cards, no bets, one game, and a tie is no win."""

    endless = True
    betting = False
    tie = LOSS
    games = 1


RULES = {"casino": Rules(), "totals": TotalsRules(), "simple": SimpleRules()}  # by name
USUAL_RULES = "casino"  # the name of those that are played unless others are asked for


def points_of(card: Card) -> int:
    """Return the least that a card can count."""
    return 1 if card.rank == "A" else card.value


def reserve_for(rules: Rules, decks: int, seats: int) -> int:
    """Return the cards that a game must start with: a quarter of the shoe, or more if need be."""
    lowest_first = sorted([points_of(card) for card in DECK] * decks)
    most_points = rules.most_points(seats)
    for cards, points in enumerate(accumulate(lowest_first), 1):
        if points >= most_points:
            return max(cards, len(lowest_first) // 4)
    raise BlackjackError("the shoe could run out inside a game: add decks")


# ==== Players =====================================================================================

BOT_BET = 10  # what a bot bets, unless it has less


class Table:
    """All that a player may know beyond its own hand. It can be read, but not changed.

    >>> hand, table = dealt("10 6", up="7")
    >>> table.up_card, table.unseen[10], round(table.odds(hand).bust, 2)
    (S:7, 15, 0.59)
    """

    __slots__ = ("_game", "_solver")

    def __init__(self, game: "Game | Position") -> None:
        """Show a game as its players see it."""
        self._game = game
        self._solver = solver_for(game.rules)

    @property
    def up_card(self) -> Card:
        """The dealer's face-up card."""
        card = self._game.up_card
        if card is None:
            raise BlackjackError("there is no up card until the bets are placed")
        return card

    @property
    def hands(self) -> tuple[Hand, ...]:
        """The hands of all the seats in this game. There are none while the bets are placed."""
        return self._game.hands

    @property
    def unseen(self) -> dict[int, int]:
        """How many cards of each value are unseen, the dealer's hidden card among them."""
        counts = self._game.unseen
        return {value: counts[value] for value in self._solver.values}

    @property
    def true_count(self) -> float:
        """The Hi-Lo count for each deck of unseen cards. It is high when tens and aces are due."""
        if self._game.rules.endless:
            return 0.0
        unseen = self._game.unseen
        low, high = low_and_high(unseen)
        return (high - low) * len(DECK) / max(1, sum(unseen))

    def odds(self, hand: Hand) -> "Odds":
        """Return the chances for the next card that a hand draws."""
        return self._solver.odds(hand, self._game.unseen)

    def dealer_busts(self) -> float:
        """Return the chance that the dealer busts from the up card."""
        return self._solver.dealer_busts(self.up_card.value, self._game.unseen)

    def hint(self, hand: Hand) -> "Hint":
        """Return the better move for a hand, and what each move is worth."""
        return self._solver.hint(score_of(hand), self.up_card.value, self._game.unseen)

    def should_hit(self, hand: Hand) -> bool:
        """Say whether the hint is to hit. This is quicker than the whole hint."""
        return self._solver.should_hit(score_of(hand), self.up_card.value, self._game.unseen)

    def basic_hits(self, hand: Hand) -> bool:
        """Say whether hitting would be best if the shoe were endless."""
        return self._solver.basic_hits(hand.total, hand.soft, self.up_card.value)

    def __reduce__(self) -> tuple[type["Table"], tuple["Position"]]:
        """Tell copy and pickle to take what can be seen, and not the shoe or the other players."""
        game = self._game
        return Table, (Position(game.rules, game.up_card, game.hands, game.unseen),)


class Player(ABC):
    """Someone who decides what to bet and when to take a card. A subclass writes wants_card().

    >>> class Careful(Player):
    ...     def wants_card(self, hand, table):
    ...         return hand.total < 15
    >>> [seat] = Game([Careful()], cards="10 10 2 7 6").play()
    >>> seat.hand, seat.outcome
    ((S:10, S:2, S:6 -> 18), 'win')
    """

    cards_only = False  # a class that uses no chance or memory sets this, to allow --exact
    table: Table  # where it sits

    @abstractmethod
    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Say whether to hit. A player is asked only while its hand is under 21."""

    def bet(self, funds: int) -> int:
        """Return a bet from 1 to the seat's funds."""
        return BOT_BET if funds > BOT_BET else funds

    def remark(self, hand: Hand) -> str:
        """Return anything that there is to say about the hand's last card."""
        return ""

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:  # noqa: B027
        """Hear how a game ended. The gain is in dollars, or is 1 or -1 where there are no bets."""

    @cached_property
    def random(self) -> Random:
        """This player's own source of chance. Once it has a seat, this follows the game's seed."""
        return generator_of(self)

    def sit_down(self, table: Table, chance: "Chance") -> None:
        """Take a seat: set self.table, and make self.random give that seat's numbers."""
        show_table(self, table)
        chance.lend_to(self)


class Dealer(Player):
    """The house's player, who has no choice."""

    def __init__(self, rules: Rules) -> None:
        """Play as the rules dictate."""
        self._rules = rules

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Hit when the rules say so."""
        return bool(self._rules.dealer_hits(hand.total, hand.soft))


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

    def remark(self, hand: Hand) -> str:
        """Say something that suits the last card and the total that it makes."""
        rank = hand[-1].rank
        name = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}.get(rank, rank)
        article = "An" if name in ("ace", "8", "11") else "A"
        lines = self._lines_for(hand)
        line = lines[floor(self.random.random() * len(lines))]
        return line.format(card=f"{article} {name}", total=hand.total)

    def _lines_for(self, hand: Hand) -> list[str]:
        """List the things that it might say."""
        if len(hand) == 1:
            return [
                "{card} to start with.",
                "{card}. Now find it a friend.",
                "{card}? Go on, then.",
            ]
        if hand.total <= 11:
            return ["Only {total}. Keep them coming!", "{card}, for {total}. Room to grow."]
        if hand.total <= 16:
            return [
                "{card}? Nobody likes {total}.",
                "Ugh, {total}.",
                "{total}. Here comes trouble.",
            ]
        if hand.total <= 20:
            return ["{card}, for {total}. That will do.", "{total}! Beat that, dealer."]
        if hand.total == 21:
            return ["{card}! Twenty-one!", "Twenty-one. I never doubted it."]
        return ["{card}? That makes {total}!", "{total}. Who shuffled these?", "Bust. Typical."]


class MartingalePlayer(AutoPlayer):
    """Plays as the automatic player does, and chases its losses."""

    LIMIT = 640  # the most that it bets
    _stake = BOT_BET  # what it means to bet next

    def bet(self, funds: int) -> int:
        """Bet the stake, or all its funds if they are less."""
        return min(self._stake, funds)

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:
        """Double the stake after a loss, and start again after a win."""
        if gain < 0:
            self._stake = min(2 * self._stake, self.LIMIT)
        elif gain > 0:
            self._stake = BOT_BET


class BasicPlayer(Player):
    """Plays basic strategy, which takes no notice of the cards already dealt."""

    cards_only = True

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Make the play that would be best if the shoe were endless."""
        return table.basic_hits(hand)


class CounterPlayer(BasicPlayer):
    """Plays basic strategy, and bets more when the unseen cards are high."""

    cards_only = True

    def bet(self, funds: int) -> int:
        """Bet 10 for each whole point of the true count, from 10 to 80."""
        points = min(max(1, floor(self.table.true_count)), 8)
        return min(BOT_BET * points, funds)


class PerfectPlayer(Player):
    """Heeds every card that has been seen."""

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
    "counter": CounterPlayer,
    "perfect": PerfectPlayer,
}


# ==== Game ========================================================================================


class Seat:
    """A place at the table. The cards and money are the seat's, out of its player's reach."""

    def __init__(self, name: str, player: Player, funds: int, chance: "Chance") -> None:
        """Give a player its place and its money."""
        self.name = name
        self.player = player
        self.funds = funds
        self.chance = chance
        self.clear()

    def clear(self) -> None:
        """Get ready for a new game."""
        self.bet = 0  # it stays part of the funds until it is lost
        self.hand = NO_CARDS  # its cards
        self.stands = False  # whether it has chosen to take no more
        self.outcome = ""  # how the game ended for it, once that is known
        self.gain = 0  # what it won, or lost if negative; a game with no bets is worth 1

    def __repr__(self) -> str:
        """Show how the seat stands."""
        return f"<Seat {self.name}: {self.hand}, outcome={self.outcome!r}, funds={self.funds}>"


class Observer:
    """Hears what happens in a game. A subclass overrides what it needs."""

    def game_started(self, shuffled: bool) -> None:
        """Hear that a game begins, and whether the cards have been shuffled since the last."""

    def bet_placed(self, seat: Seat) -> None:
        """Hear that a seat has bet."""

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Hear that the seats have two cards each, and that the dealer shows one."""

    def decided(self, seat: Seat, hit: bool) -> None:
        """Hear whether a seat, which may be the dealer's, has chosen to hit."""

    def card_drawn(self, seat: Seat) -> None:
        """Hear that a seat, which may be the dealer's, has taken a card."""

    def hidden_card_shown(self) -> None:
        """Hear that the hidden card has been turned over, and the dealer has a hand."""

    def settled(self, seat: Seat) -> None:
        """Hear that a seat has its outcome and has been paid. A blackjack or bust comes early."""

    def game_ended(self) -> None:
        """Hear that a game is over."""


class Game:
    """A table of blackjack. It alone deals cards and settles bets, whoever is playing.

    >>> game = Game([AutoPlayer(), TimidPlayer()], decks=2, funds=500, seed=1)
    >>> [seat.funds for seat in game.play(20)], game.dealer.funds
    ([470, 440], 90)
    """

    def __init__(
        self,
        players: Iterable[Player],
        *,
        rules: str | Rules = USUAL_RULES,
        decks: int | None = None,
        funds: int | None = None,
        bet: int | None = None,
        seed: int | None = None,
        cards: Cards | None = None,
        order: Sequence[int] = (),
        seed_suffix: str = "",
    ) -> None:
        """Seat the players in order. Each keyword means what the option of its name does.

        `seed_suffix` is only for a simulation: added to the seed, it seeds the player's chance.
        """
        self.rules = find_rules(rules)
        self.decks = DECKS.read(decks, applies=not self.rules.endless)
        self.fixed_bet = BET.read(bet, applies=self.rules.betting)
        self.seed = choose_seed(seed, must_repeat=bool(cards or order))
        self.seats = self._new_seats(players, funds, seed_suffix)  # the players' seats, in order
        self.dealer = Seat("Dealer", Dealer(self.rules), 0, Chance())  # the house's seat
        self.table = Table(self)  # what the players are shown
        self.observer = Observer()  # who is told what happens
        self.number = 0  # how many games have begun
        self.shoe = self._new_shoe(cards or (), order)  # where the cards come from
        self.turn: Seat | None = None  # the seat in play, until the game is over
        self.up_card: Card | None = None  # the dealer's face-up card
        self._hidden: Card | None = None  # the face-down card, which is in no hand until shown
        self._seat_players()

    def play(self, games: int = 1) -> list[Seat]:
        """Play so many more games, or until every seat is broke. Return copies of the seats."""
        games = GAMES.read(games)
        self._seat_players()
        for _ in range(games):
            if not self.can_play(self.seats):
                break
            self.play_round()
        return [copy(seat) for seat in self.seats]

    def _seat_players(self) -> None:
        """Clear the seats and sit the players down, as they may have played elsewhere since."""
        for seat in self.seats:
            seat.clear()
            seat.player.sit_down(self.table, seat.chance)

    def can_play(self, seats: Iterable[Seat]) -> bool:
        """Say whether any of these seats would be dealt into the next game."""
        for seat in seats:  # noqa: SIM110 (any() would slow a silent game by 4%)
            if seat.funds > 0 or not self.rules.betting:
                return True
        return False

    def play_round(self) -> None:
        """Play one game, from the bets to the payments."""
        self._clear_table()
        seats = self._take_bets() if self.rules.betting else self.seats
        self._deal(seats)
        self._pay_blackjacks(seats)
        standing = self._play_hands(seats)
        self._show_hidden_card()
        if standing:
            self._take_turn(self.dealer)
            self._compare_totals(standing)
        self._finish(seats)

    def _clear_table(self) -> None:
        """Take away the last game's cards, and shuffle if the shoe is low."""
        self.up_card = None
        self._hidden = None
        self.dealer.clear()
        for seat in self.seats:
            seat.clear()
        shuffled = self.shoe.prepare_for_game()
        self.number += 1
        self.observer.game_started(shuffled)

    def _take_bets(self) -> list[Seat]:
        """Take a bet from each seat that has funds, and return those seats."""
        seats = []
        for seat in self.seats:
            if seat.funds > 0:
                self.turn = seat
                bet = seat.player.bet(seat.funds)  # asked even if the bet is fixed
                if self.fixed_bet:
                    bet = min(self.fixed_bet, seat.funds)
                seat.bet = legal_bet(bet, seat.funds)
                self.observer.bet_placed(seat)
                seats.append(seat)
        return seats

    def _deal(self, seats: list[Seat]) -> None:
        """Deal twice round the table. The dealer's second card is face down."""
        self.turn = self.dealer
        first_cards = {}
        for seat in seats:
            first_cards[seat] = self.shoe.draw()
        self.up_card = self.shoe.draw()
        for seat in seats:
            seat.hand = Hand((first_cards[seat], self.shoe.draw()))
        self._hidden = self.shoe.draw()
        self.observer.hands_dealt(seats)

    def _pay_blackjacks(self, seats: list[Seat]) -> None:
        """Pay the seats that win before anyone moves."""
        for seat in seats:
            if self.rules.is_blackjack(seat.hand.total):
                self.turn = seat
                self._settle(seat, BLACKJACK)

    def _play_hands(self, seats: list[Seat]) -> list[Seat]:
        """Give the other seats their turns, and return those that stand. A bust loses at once."""
        standing = []
        for seat in seats:
            if not seat.outcome:
                self._take_turn(seat)
                if seat.hand.total > BEST_TOTAL:
                    self._settle(seat, BUST)
                else:
                    standing.append(seat)
        return standing

    def _take_turn(self, seat: Seat) -> None:
        """Give a seat cards until it stands, makes 21 or busts."""
        self.turn = seat
        while seat.hand.total < BEST_TOTAL:
            hit = legal_move(seat.player.wants_card(seat.hand, self.table))
            seat.stands = not hit
            self.observer.decided(seat, hit)
            if not hit:
                return
            seat.hand = seat.hand.plus(self.shoe.draw())
            self.observer.card_drawn(seat)

    def _show_hidden_card(self) -> None:
        """Turn the face-down card over. Only now do the dealer's two cards make a hand."""
        assert self.up_card and self._hidden
        self.dealer.hand = Hand((self.up_card, self._hidden))
        self._hidden = None
        self.turn = self.dealer
        self.observer.hidden_card_shown()

    def _compare_totals(self, standing: list[Seat]) -> None:
        """Settle each seat that stood against the dealer's total."""
        for seat in standing:
            self._settle(seat, self.rules.outcome(seat.hand.total, self.dealer.hand.total))

    def _settle(self, seat: Seat, outcome: str) -> None:
        """Pay a seat or collect its bet, in whole dollars rounded down."""
        gain = (seat.bet or 1) * self.rules.payout(outcome)
        if not isinstance(gain, int):
            gain = floor(round(gain, 6))  # rounded first, since 45 * 1.4 comes to 62.999...
        seat.outcome = outcome
        seat.gain = gain
        if self.rules.betting:
            seat.funds += gain
            self.dealer.funds -= gain
        self.observer.settled(seat)

    def _finish(self, seats: list[Seat]) -> None:
        """End the game, and tell the players how it went."""
        self.turn = None
        self.observer.game_ended()
        for seat in seats:
            seat.player.after_game(seat.hand, self.dealer.hand, seat.gain)

    @property
    def hands(self) -> tuple[Hand, ...]:
        """The hands that the seats hold. Any cards that were passed over make one more."""
        hands = [seat.hand for seat in self.seats] + [Hand(self.shoe.passed_over)]
        return tuple(hand for hand in hands if hand)

    @property
    def unseen(self) -> "Counts":
        """How many cards of each value the players have not seen."""
        return Counts.of(self.unseen_ranks())

    def unseen_ranks(self) -> dict[str, int]:
        """Count by rank the cards that the players have not seen, the hidden one among them."""
        unseen = self.shoe.unseen()
        if self._hidden and not self.rules.endless:
            unseen[self._hidden.rank] += 1
        return unseen

    def _new_seats(
        self, players: Iterable[Player], funds: int | None, seed_suffix: str
    ) -> list[Seat]:
        """Make a seat for each player."""
        if not isinstance(players, Iterable):
            raise BlackjackError("the players must be in a list: write Game([player])")
        funds = FUNDS.read(funds, applies=self.rules.betting)
        if not self.rules.betting:
            funds = 0
        seats = []
        for place, player in enumerate(players):
            check_player(player)
            suffix = seed_suffix or f"0/{place}"
            seats.append(Seat(f"P{place + 1}", player, funds, Chance(f"{self.seed}/{suffix}")))
        SEATS.read(len(seats))
        return seats

    def _new_shoe(self, cards: Cards, order: Sequence[int]) -> CardSource:
        """Make the shoe that the rules and the number of seats call for."""
        if self.rules.endless:
            return EndlessShoe(shoe_seed(self.seed), cards)
        seats = len(self.seats)
        needed = ceil(seats / SEATS_PER_DECK)
        if needed > self.decks:
            raise BlackjackError(f"{seats:,} seats need {needed:,} decks or more: use -d {needed}")
        return Shoe(self.decks, self.seed, cards, order, reserve_for(self.rules, self.decks, seats))

    def __setstate__(self, attributes: dict[str, object]) -> None:
        """Give a copied or unpickled game a new Table, since a copied Table is only a snapshot."""
        vars(self).update(attributes)
        self.table = Table(self)
        upgrade_shoe(self.shoe)


# ==== Arguments ===================================================================================
#
# These check what callers and players hand over. None of them is needed to follow a round.


class BlackjackError(Exception):
    """A fault that the user can put right. Its text names the cause."""

    status = 2  # the exit status of a run that it ends


class Setting(NamedTuple):
    """A whole number that the user may choose, in the library and on the command line alike."""

    name: str  # what messages call it
    default: int  # what it is unless it is chosen
    least: int = 1  # the lowest that it may be
    most: float = 10**12  # the highest

    def read(self, value: int | None, applies: bool = True) -> int:
        """Return the value, or the default for None. Refuse one that is wrong or does not apply."""
        if value is None:
            return self.default
        if not applies:
            raise BlackjackError(f"{self.name} has no effect under these rules: leave it out")
        if isinstance(value, bool) or not hasattr(value, "__index__"):
            fault = f"is of type {type(value).__name__}, not int"
        elif self.least <= value <= self.most:
            return index(value)
        else:
            fault = "is out of range"
        span = f"from {self.least} to {self.most:,}".removesuffix(" to inf")
        raise BlackjackError(f"{self.name}: {value!r:.30} {fault}: give a whole number {span}")


SEATS = Setting("the number of players", default=1, most=10_000)
DECKS = Setting("decks", default=1, most=1000)
FUNDS = Setting("funds", default=100)
BET = Setting("bet", default=0)  # 0 means that each player is asked
GAMES = Setting("games", default=1)
SEED = Setting("seed", default=0, least=0, most=inf)
SEATS_PER_DECK = 10  # few enough that the reserve fits in the shoe


def choose_seed(seed: int | None, must_repeat: bool) -> int:
    """Return the seed. With none, a run that must repeat gets 0, and any other a random one."""
    if seed is None and not must_repeat:
        return Random().randrange(1, 10**9)
    return SEED.read(seed)


def find_rules(rules: str | Rules) -> Rules:
    """Return the rules with this name, or the rules themselves if that is what was given."""
    found = RULES.get(rules.lower()) if isinstance(rules, str) else rules
    if isinstance(found, Rules):
        return found
    refuse_lookalike(found, Rules)
    raise BlackjackError(f"there are no rules called {rules!r}: use {', '.join(RULES)}")


def refuse_lookalike(thing: object, wanted: type) -> None:
    """Refuse what only looks like an object of the wanted class, and say what is wrong with it."""
    if isinstance(thing, type):
        raise BlackjackError(f"{thing.__name__} is a class: write {thing.__name__}()")
    if wanted.__name__ in [base.__name__ for base in type(thing).__mro__]:
        raise BlackjackError(
            f"{type(thing).__name__} was built on a second copy of blackjack, as after %run or a"
            " reload: restart Python, and use only `import blackjack`"
        )


def check_player(player: object) -> None:
    """Refuse anything but a Player object."""
    if not isinstance(player, Player):
        refuse_lookalike(player, Player)
        raise BlackjackError(f"{player!r:.30} is not a Player: give one such as AutoPlayer()")


def legal_bet(bet: SupportsIndex, funds: int) -> int:
    """Return a player's bet as an int, or refuse it. Numpy's whole numbers will do too."""
    if isinstance(bet, bool) or not hasattr(bet, "__index__"):
        raise BlackjackError(
            f"a bet of {bet!r:.30} is not an int: return one, and if you divide, use //"
        )
    amount = index(bet)
    if not 1 <= amount <= funds:
        raise BlackjackError(f"a bet of {amount!r:.30} is not from 1 to {funds}")
    return amount


def legal_move(hit: bool) -> bool:
    """Return a player's True or False. Refuse all else: text like "stand" would count as true."""
    if hit not in (True, False):
        raise BlackjackError(f"wants_card returned {hit!r:.30}: return True or False")
    return hit


def check_order(order: Sequence[int], size: int) -> None:
    """Refuse an order that has a number twice, or one that no card of the shoe has."""
    for number, count in Counter(order).items():
        if count > 1 or number not in range(size):
            raise BlackjackError(
                f"the order cannot have this card numbered {number}:"
                f" list each number from 0 to {size - 1} once at most"
            )


def words_of(cards: Cards) -> list[str]:
    """Return a word for each of the cards. Text is split at commas and white space."""
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        return str(cards).replace(",", " ").split()
    return [str(card) for card in cards]


def read_card(word: str) -> Card:
    """Read S:A, AS, A♠, 10h or TH as a card. A bare rank, like K, gets no suit."""
    text = word.upper().replace("T", "10").replace("\ufe0f", "")  # that mark makes ♠ an emoji
    for letter, symbol in SUITS.items():
        text = text.replace(symbol, letter)
    if suit_first := re.fullmatch(r"([SHDC]):?(10|[2-9AJQK])", text):
        return Card(rank=suit_first[2], suit=suit_first[1])
    if rank_first := re.fullmatch(r"(10|[2-9AJQK])([SHDC]?)", text):
        return Card(rank=rank_first[1], suit=rank_first[2])
    raise BlackjackError(f"{word!r:.30} is not a card: write S:A, AS, 10h, K or 7")


def card_numbers(cards: Cards, decks: int) -> list[int]:
    """Give each card the lowest free number that fits it. Cards with a suit choose first."""
    wanted = [read_card(word) for word in words_of(cards)]
    free = list(range(len(DECK)))  # for each card of a deck, the lowest number that is still free
    size = len(DECK) * decks
    numbers = [0] * len(wanted)
    suited_first = sorted(enumerate(wanted), key=lambda pair: pair[1].suit == "")
    for place, card in suited_first:
        fitting = [
            number
            for number, other in zip(free, DECK)
            if other.rank == card.rank and card.suit in (other.suit, "")
        ]
        number = min(fitting, default=size)
        if number >= size:
            raise BlackjackError(f"the shoe has no more {card}: add decks, or list fewer")
        numbers[place] = number
        free[number % len(DECK)] += len(DECK)  # the same card in the next deck
    return numbers


def read_cards(text: str) -> list[Card]:
    """Return the cards that the text lists, as they would come out of plenty of decks."""
    return [DECK[number % len(DECK)] for number in card_numbers(text, decks=len(text))]


def read_number_cards(cards: Cards) -> list[Card]:
    """Read the cards of the simple game."""
    by_rank = {card.rank: card for card in NUMBER_CARDS}
    try:
        return [by_rank[word] for word in words_of(cards)]
    except KeyError as unknown:
        raise BlackjackError(f"{unknown} is not a card: give numbers from 1 to 11") from None


# ==== Bookkeeping =================================================================================
#
# These stand behind a player's self.random and its Table. You can follow a round without them.


class Chance:
    """The random numbers that one seat's player is given."""

    def __init__(self, seed: str = "0") -> None:
        """Start with none of the numbers used."""
        self.seed = seed  # decides the numbers
        self.state: tuple[object, ...] = ()  # how far the player had got, if it has left the seat

    def lend_to(self, player: Player) -> None:
        """Make a player's generator give these numbers, from wherever it last stopped in them."""
        generator = generator_of(player)
        last = vars(player).get("_seat_chance")
        if last is self:
            return
        if last:  # it is leaving another seat, so note how far it had got there
            last.state = generator.getstate()
        vars(player)["_seat_chance"] = self
        generator.seed(self.seed)
        if self.state:
            generator.setstate(self.state)


def generator_of(player: Player) -> Random:
    """Return the generator that seats seed. It is self.random, unless a subclass has its own."""
    attributes = vars(player)  # these can be set even if the subclass is frozen
    if "_seat_random" not in attributes:
        attributes["_seat_random"] = first_generator(attributes)
    return cast(Random, attributes["_seat_random"])


def show_table(player: Player, table: Table) -> None:
    """Set a player's `table`, unless it keeps something else under that name."""
    present = getattr(type(player), "table", vars(player).get("table", table))
    if isinstance(present, Table):
        vars(player)["table"] = table


NO_COUNTS: tuple[int, ...] = (0,) * 12  # no cards of any value up to 11


class Counts(tuple[int, ...]):
    """How many cards there are of each value: counts[10] is the number of tens."""

    parent: "Counts | None" = None  # the counts one card earlier, whose sums the solver reuses
    drawn = 0  # the value of that card

    @staticmethod
    def of(ranks: dict[str, int]) -> "Counts":
        """Turn counts by rank into counts by value."""
        counts = list(NO_COUNTS)
        for rank, count in ranks.items():
            counts[VALUES[rank]] += count
        return Counts(counts)

    def without(self, value: int) -> "Counts":
        """Return what is left when one card of a value has been drawn."""
        counts = list(self)
        counts[value] -= 1
        left = Counts(counts)
        left.parent = self
        left.drawn = value
        return left


@dataclass
class Position:
    """What can be seen of a game at one moment, with no game going on behind it."""

    rules: Rules  # the rules in force
    up_card: Card | None  # the dealer's face-up card, once there is one
    hands: tuple[Hand, ...]  # the seats' hands
    unseen: Counts  # how many cards of each value are unseen


def dealt(
    hand: Cards,
    up: str | Card,
    *,
    player: Player | None = None,
    seen: Cards = (),
    decks: int | None = None,
    rules: str | Rules = USUAL_RULES,
) -> tuple[Hand, Table]:
    """Return the hand and the table that a player would be handed, to see what it does.

    The shoe is full, less these cards and those already `seen`. A `player` is seated there.

    >>> hand, table = dealt("10 6", up="7")
    >>> TimidPlayer().wants_card(hand, table), table.hint(hand).move
    (False, 'hit')
    """
    held = words_of(hand)
    if not held or len(words_of(str(up))) != 1:
        raise BlackjackError("give a hand and one up card: dealt('10 6', up='7')")
    seen_before = words_of(seen)
    listed = " ".join([*held, str(up), *seen_before])
    game = Game([AutoPlayer()], rules=rules, decks=decks, cards=listed)  # it is never played
    [seat] = game.seats
    seat.hand = Hand(game.shoe.draw() for _ in held)
    game.up_card = game.shoe.draw()
    points = game.decks * sum(map(points_of, DECK))  # what the shoe holds for this game
    for _ in seen_before:
        points -= points_of(game.shoe.draw())
    if not game.rules.endless and points < game.rules.most_points(1):
        raise BlackjackError("too many cards have been seen to finish a game: add decks")
    if player is not None:
        check_player(player)
        player.sit_down(game.table, Chance())
    return seat.hand, game.table


# ==== Bookkeeping: old pickles ====================================================================
#
# A pickle must play on in every later release. Those of version 4.0.0 hold two things differently.


def first_generator(attributes: dict[str, object]) -> Random:
    """Return a new generator or, for a player that 4.0.0 has seated, the one that it has."""
    generator = attributes.get("random")
    if "_seat_chance" in attributes and isinstance(generator, Random):
        return generator
    return Random()


def upgrade_shoe(shoe: CardSource) -> None:
    """Give an old endless shoe's stacked cards their present name."""
    if isinstance(shoe, EndlessShoe) and "packet" in vars(shoe):
        shoe._stacked = vars(shoe).pop("packet")


# ==== Odds ========================================================================================
#
# Part two begins here. Throughout this section, `up` is the value of the dealer's up card.

Score = tuple[int, bool]  # all that the rules ask of a hand: its total, and whether that is soft
Bounds = tuple[float, float]  # the least and the most that something can be worth
Gains = tuple[float, ...]  # what a seat gains by standing, for each of its totals from 0 to 21
ROUNDING = 1e-12  # returns that differ by less than this are equal
DIGITS = 13  # the decimals kept in an answer; later ones depend on what was asked before


class Odds(NamedTuple):
    """The chances for the next card."""

    bust: float  # that it busts the hand
    low: float  # that it is 6 or less
    middle: float  # that it is 7 to 9
    high: float  # that it is a ten, an ace or an 11


class Hint(NamedTuple):
    """The better move, and what a bet of 1 is expected to gain by each."""

    move: str  # "hit" or "stand"
    hit: float  # by hitting, and then playing as well as possible
    stand: float  # by standing


class Terms(NamedTuple):
    """All that the solver needs to know of some rules. Rules with equal terms share a solver."""

    cards: tuple[Card, ...]  # one card of each value, lowest first
    deck: Counts  # what one deck holds
    endless: bool  # whether drawn cards come back
    dealer_draws: frozenset[Score]  # the scores on which the dealer takes a card
    pays: tuple[tuple[int, Gains], ...]  # each total that the dealer can end on, and what it pays
    bust: float  # what a bust gains
    blackjack: float  # what a blackjack gains


def terms_of(rules: Rules) -> Terms:
    """Tabulate the rules for the solver. This also brings out any mistake in a house rule."""
    deck = NUMBER_CARDS if rules.endless else DECK
    by_value = {card.value: card for card in deck}
    cards = tuple(by_value[value] for value in sorted(by_value))
    after = next_scores(cards)
    payout = cache(partial(checked_payout, rules))
    draws = {score for score in after if consult(rules, "dealer_hits", *score)}
    # The dealer takes a card on any first card's score, and then on each score in `draws`.
    reached = {
        new for score in [*after[0, False].values(), *draws] for new in after[score].values()
    }
    ends = {total for total, _ in reached - draws}  # the totals on which the dealer stops
    # No two cards make the lowest totals, so the rules are asked about the least real one instead.
    totals = [max(total, 2 * min(by_value)) for total in range(BEST_TOTAL + 1)]
    consult(rules, "is_blackjack", BEST_TOTAL)  # only to bring out a mistake in it
    return Terms(
        cards=cards,
        deck=Counts.of(count_ranks(deck)),
        endless=rules.endless,
        dealer_draws=frozenset(draws),
        bust=payout(BUST),
        blackjack=payout(BLACKJACK),
        pays=tuple(
            (end, tuple(payout(consult(rules, "outcome", total, end)) for total in totals))
            for end in sorted(ends)
        ),
    )


def checked_payout(rules: Rules, outcome: object) -> float:
    """Return what an outcome gains. Refuse an amount that a played game could not pay."""
    if outcome not in PAYOUTS and type(rules).payout is Rules.payout:
        cause = f"outcome returned {outcome!r:.30}: return WIN, DRAW or LOSS"
        raise rule_fault(rules, "outcome", cause)
    answer = consult(rules, "payout", outcome)
    gain = float(answer) if isinstance(answer, SupportsFloat) else inf
    if not isfinite(gain):
        cause = "give a number"
    elif rules.betting and gain < -1:
        cause = "a seat can lose no more than its bet"
    elif not rules.betting and gain % 1:
        cause = "with no bets, give a whole number"
    else:
        return gain
    raise rule_fault(rules, "payout", f"payout gave {answer!r:.30} for {outcome!r}: {cause}")


def consult(rules: Rules, method: str, *facts: object) -> object:
    """Call a method of the rules. If that fails, name the line and the cause."""
    try:
        return getattr(rules, method)(*facts)
    except Exception as error:
        inside = error.__traceback__ and error.__traceback__.tb_next  # None if the call was wrong
        if inside:
            raise rule_fault(rules, method, cause_of(error), inside.tb_lineno) from error
        parameters = ", ".join(signature(getattr(Rules, method)).parameters)
        cause = f"{cause_of(error)}; write {method}({parameters})"
        raise rule_fault(rules, method, cause) from error


def rule_fault(rules: Rules, method: str, cause: str, line: int = 0) -> BlackjackError:
    """Return the error for a mistake in one method of a house rule."""
    place = type(rules).__name__
    if code := getattr(getattr(rules, method), "__code__", None):
        place = f"{code.co_filename}, line {line or code.co_firstlineno}"
    return BlackjackError(f"{place}: {cause}")


def cause_of(error: BaseException) -> str:
    """Describe an exception in 1,000 characters at most."""
    cause = str(error)
    if not isinstance(error, BlackjackError):
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    return cause if len(cause) <= 1000 else cause[:997] + "..."


@lru_cache
def next_scores(cards: tuple[Card, ...]) -> dict[Score, dict[int, Score]]:
    """Find what a card of each value makes of each score under 21, by trying real hands."""
    after = {}
    hands = [NO_CARDS]
    while hands:
        hand = hands.pop()
        if hand.total < BEST_TOTAL and (hand.total, hand.soft) not in after:
            larger = [hand.plus(card) for card in cards]
            after[hand.total, hand.soft] = {new[-1].value: (new.total, new.soft) for new in larger}
            hands += larger
    return after


Drawn = tuple[int, ...]  # how many cards of each value the dealer has drawn
FinalHands = dict[int, Counter[Drawn]]  # for each total, its hands and their numbers of orders
Column = Sequence[float]  # a number for each of the dealer's final hands
Picker = Callable[[Sequence[float]], Column]  # picks out the items at some places of a list


class DealerWays:
    """The chances of the dealer's final totals from one up card, for any unseen cards.

    Each final hand is listed once, with the number of orders in which it can be drawn. If it holds
    h cards of a value of which n are unseen, they can be picked in perm(n, h) ways. Its ways are
    its orders times all those picks, and its chance is its share of all the ways to draw as many
    cards. When the player then takes one of the n, the hand loses h / n of its ways. So only the
    first question is multiplied out, and each card after it costs one sum for each total.
    """

    def __init__(self, by_total: FinalHands, values: list[int], endless: bool) -> None:
        """Lay the final hands out in one list, a total at a time."""
        self._values = values  # those that a card can have
        self._endless = endless
        # The first hand is a blank that adds nothing to any sum. See _holders().
        self._hands = [NO_COUNTS]
        self._orders = [0.0]  # in how many orders each hand can be drawn
        self._places: dict[int, slice] = {}  # where each total's hands are in those lists
        for total, orders in by_total.items():
            start = len(self._hands)
            self._hands += orders
            self._orders += orders.values()
            self._places[total] = slice(start, len(self._hands))
        # These turn a short list into a column: each hand looks up its size, or its h of one value.
        self._by_size: Picker = itemgetter(*map(sum, self._hands))
        self._by_held: list[Picker] = [itemgetter(*held) for held in zip(*self._hands)]

    def expected(self, worth: dict[int, float], unseen: Counts) -> float:
        """Add up the chances of some totals, each times what it is worth."""
        shares, chances = self._shares(unseen.parent or unseen, sum(unseen))
        gain = 0.0
        for total, amount in worth.items():
            gain += amount * chances[total]
            if unseen.parent:
                lost = sum(self._holders(total, unseen.drawn)(shares))
                gain -= amount * lost / unseen.parent[unseen.drawn]
        return gain

    @lru_cache(maxsize=64)
    def _shares(self, unseen: Counts, cards: int) -> tuple[Column, dict[int, float]]:
        """Divide the hands' ways by all the ways to draw from so many cards, and sum by total."""
        shares = list(map(mul, self._ways(unseen), self._one_in(cards)))
        return shares, {total: sum(shares[place]) for total, place in self._places.items()}

    @lru_cache(maxsize=64)
    def _ways(self, unseen: Counts) -> Column:
        """Return the ways to draw each hand."""
        if parent := unseen.parent:
            kept = self._kept(unseen.drawn, parent[unseen.drawn])
            return list(map(mul, self._ways(parent), kept))
        columns = [self._picked(value, unseen[value]) for value in self._values]
        return list(map(prod, zip(self._orders, *columns)))

    @lru_cache(maxsize=4096)
    def _picked(self, value: int, n: int) -> Column:
        """Return the ways to pick each hand's cards of one value, when n of them are unseen."""
        return self._by_held[value](picks(n, self._endless))

    @lru_cache(maxsize=2048)
    def _kept(self, value: int, n: int) -> Column:
        """Return the part of its ways that each hand keeps when one of those n is taken."""
        return self._by_held[value]([(n - h) / n for h in range(BEST_TOTAL)])

    @lru_cache(maxsize=2048)
    def _one_in(self, cards: int) -> Column:
        """Return 1 over all the ways to draw a hand of each size, or 0 if the cards are too few."""
        return self._by_size([1 / ways if ways else 0 for ways in picks(cards, self._endless)])

    @lru_cache(maxsize=2048)
    def _holders(self, total: int, value: int) -> Picker:
        """Return a picker of one total's hands. A hand with h cards of the value comes h times."""
        places = [0, 0]  # the blank hand twice, since itemgetter gives a tuple only for two or more
        for place in range(len(self._hands))[self._places[total]]:
            places += [place] * self._hands[place][value]
        return itemgetter(*places)


@lru_cache(maxsize=1024)
def picks(cards: int, endless: bool) -> list[float]:
    """List the ways to pick none, one, two, ... of so many cards, in order."""
    return [float(cards**n if endless else perm(cards, n)) for n in range(BEST_TOTAL)]


class Solver:
    """Exact answers under one set of rules, from nothing but counts of the unseen cards."""

    def __init__(self, terms: Terms) -> None:
        """Arrange the terms for quick answers."""
        self.terms = terms
        self.values = [card.value for card in terms.cards]  # lowest first
        self.after = next_scores(terms.cards)  # what each value makes of each score
        self._pays = dict(terms.pays)  # what standing gains, by the dealer's final total
        _, self._bust_pays = terms.pays[-1]  # what it gains against the highest of those
        self._best_pay = max(map(max, self._pays.values()))
        self._worst_totals = {  # those that gain the least by standing, wherever the dealer ends
            total
            for total in range(BEST_TOTAL)
            if all(gains[total] == min(gains) for gains in self._pays.values())
        }

    def odds(self, hand: Hand, unseen: Counts) -> Odds:
        """Return the chances for the next card that a hand draws."""
        low, high = low_and_high(unseen)
        size = sum(unseen)
        bust = self._bust_chance((hand.total, hand.soft), unseen)
        return Odds(bust, low / size, (size - low - high) / size, high / size)

    def dealer_busts(self, up: int, unseen: Counts) -> float:
        """Return the chance that the dealer busts."""
        standing = {end: 1.0 for end in self._pays if end <= BEST_TOTAL}
        return max(0.0, round(1 - self.dealer(up).expected(standing, unseen), DIGITS))

    def hint(self, score: Score, up: int, unseen: Counts) -> Hint:
        """Return the better move, and what each move is worth. Equal moves count as a hit."""
        hit, _ = self._hit(score, up, unseen, inf)
        stand = self.stand(score[0], up, unseen)
        move = "hit" if hit >= stand - ROUNDING else "stand"
        return Hint(move, round(hit, DIGITS), round(stand, DIGITS))

    @lru_cache(maxsize=1024)
    def basic_hits(self, total: int, soft: bool, up: int) -> bool:
        """Say whether hitting would be as good as standing if the shoe were endless."""
        if total >= BEST_TOTAL:
            raise BlackjackError(f"{total} has no move: a player is asked only under 21")
        endless = shared_solver(self.terms._replace(endless=True))
        return endless.should_hit((total, soft), up, self.terms.deck)

    def left(self, unseen: Counts, value: int) -> Counts:
        """Return the cards that are unseen once one has been drawn."""
        return unseen if self.terms.endless else unseen.without(value)

    @lru_cache
    def dealer(self, up: int) -> DealerWays:
        """List the dealer's final hands from an up card, but for the busts that all pay alike."""
        final: FinalHands = {
            end: Counter()
            for end, gains in self._pays.items()
            if end <= BEST_TOTAL or gains != self._bust_pays
        }
        # For each hand that must draw again, with its score: in how many orders it can be drawn.
        drawing = {(NO_COUNTS, self.after[0, False][up]): 1}
        while drawing:
            hands = drawing
            drawing = Counter()
            for (cards, score), orders in hands.items():
                for value, new_score in self.after[score].items():
                    more = list(cards)
                    more[value] += 1
                    if new_score in self.terms.dealer_draws:
                        drawing[tuple(more), new_score] += orders
                    elif new_score[0] in final:
                        final[new_score[0]][tuple(more)] += orders
        return DealerWays(final, self.values, self.terms.endless)

    @lru_cache(maxsize=8192)
    def stand(self, total: int, up: int, unseen: Counts) -> float:
        """Return what a bet of 1 is expected to gain by standing."""
        if total > BEST_TOTAL:
            return self.terms.bust
        return self._bust_pays[total] + self.dealer(up).expected(self._differences(total), unseen)

    @lru_cache
    def _differences(self, total: int) -> dict[int, float]:
        """Find how much more a total gains against each dealer's total than against a bust."""
        usual = self._bust_pays[total]
        return {
            end: gains[total] - usual for end, gains in self._pays.items() if gains[total] != usual
        }

    @lru_cache(maxsize=8192)
    def should_hit(self, score: Score, up: int, unseen: Counts) -> bool:
        """Say whether hitting is as good as standing, looking no further ahead than it takes."""
        total = score[0]
        if total in self._worst_totals and not self._bust_chance(score, unseen):
            return True  # a card can do no harm
        stand = self.stand(total, up, unseen) - ROUNDING
        least = -inf
        most = self._best_hope(score, unseen)
        depth = 0
        while least < stand <= most:
            depth += 1
            least, most = self._hit(score, up, unseen, depth)
        return least >= stand

    @lru_cache(maxsize=8192)
    def _hit(self, score: Score, up: int, unseen: Counts, depth: float) -> Bounds:
        """Bound the gain from a hit and best play after it, looking `depth` cards ahead."""
        least = most = 0.0
        for value, new_score in self.after[score].items():
            count = unseen[value]
            low = high = self.terms.bust
            if count and new_score[0] <= BEST_TOTAL:
                low, high = self._best(new_score, up, self.left(unseen, value), depth - 1)
            least += count * low
            most += count * high
        size = sum(unseen)
        return least / size, most / size

    def _best(self, score: Score, up: int, unseen: Counts, depth: float) -> Bounds:
        """Bound the gain from the better move, looking `depth` cards ahead."""
        total = score[0]
        stand = self.stand(total, up, unseen)
        if total == BEST_TOTAL:
            return stand, stand
        hope = self._best_hope(score, unseen)
        if hope < stand:
            return stand, stand
        if depth == 0:
            return stand, hope
        if depth == inf and not self.should_hit(score, up, unseen):  # a short look may settle it
            return stand, stand
        least, most = self._hit(score, up, unseen, depth)
        return max(stand, least), max(stand, most)

    def _best_hope(self, score: Score, unseen: Counts) -> float:
        """Return what a hit would gain if every card that did not bust brought the best pay."""
        bust = self._bust_chance(score, unseen)
        return bust * self.terms.bust + (1 - bust) * self._best_pay

    def _bust_chance(self, score: Score, unseen: Counts) -> float:
        """Return the chance that the next card busts a hand."""
        return sum([unseen[value] for value in self._busting(score)]) / sum(unseen)

    @lru_cache
    def _busting(self, score: Score) -> list[int]:
        """List the values that would bust a hand. No card busts a soft one."""
        total, soft = score
        if soft:
            return []
        return [card.value for card in self.terms.cards if total + points_of(card) > BEST_TOTAL]


shared_solver = lru_cache(maxsize=8)(Solver)  # gives equal terms one solver, and so one memory


def solver_for(rules: Rules) -> Solver:
    """Return the solver for the rules as they are now."""
    return shared_solver(terms_of(rules))


def score_of(hand: Hand) -> Score:
    """Return the score of a hand that has a move to make, and refuse any other hand."""
    if len(hand) < 2 or hand.total >= BEST_TOTAL:
        raise BlackjackError(f"{hand} has no move: that takes two cards or more, under 21")
    return hand.total, hand.soft


def low_and_high(unseen: Counts) -> tuple[int, int]:
    """Count the cards that are worth 6 or less, and those that are worth 10 or more."""
    return sum(unseen[:7]), sum(unseen[10:])


# ==== Measuring a player: the review ==============================================================


class Mistake(NamedTuple):
    """A move that gave away a hundredth of the bet or more."""

    move: str  # "hit" or "stand"
    better: str  # the other one
    loss: float  # the share of the bet that it gave away, on average
    by_the_chart: bool  # whether it was basic strategy, which the unseen cards overruled


@dataclass
class Habit:
    """One wrong move on one kind of hand, however often it was made."""

    move: str  # "hit" or "stand"
    hand: str  # such as "hard 17"
    against: set[Card]  # the up cards that it was made against
    times: int = 0  # how often
    cost: float = 0.0  # what it gave away in all


class Review:
    """The tally of one player's mistakes, a person's or a bot's. Each move is held to the hint."""

    LEAST_LOSS = 0.01  # a move that gives away a smaller share of the bet is no mistake

    def __init__(self) -> None:
        """Start with no moves."""
        self.moves = 0  # how many moves have been judged
        self.times = 0  # how many of them were mistakes
        self.cost = 0.0  # what the mistakes gave away in all
        self.by_the_chart = 0.0  # the part of that cost which came from following the chart
        self.games = 0  # how many games have ended
        self._habits: dict[tuple[str, str], Habit] = {}  # the other mistakes, by move and hand
        self._game_cost = 0.0  # the cost in the present game
        # A run may be too short to show a rare blunder. So that the margin allows for one, these
        # sums start with an imagined mistake that cost a whole bet.
        self._squares = 1.0  # the sum of the squares of each game's cost
        self._fourths = 1.0  # and of their fourth powers

    def judge(self, hand: Hand, hit: bool, table: Table, bet: int = 1) -> Mistake | None:
        """Tally a move that is about to be made, and return what is wrong with it, if anything."""
        self.moves += 1
        if hit == table.should_hit(hand):  # most moves are right, and need no exact price
            return None
        hint = table.hint(hand)
        loss = abs(hint.hit - hint.stand)
        if loss < self.LEAST_LOSS:
            return None
        move = "hit" if hit else "stand"
        mistake = Mistake(move, hint.move, loss, by_the_chart=hit == table.basic_hits(hand))
        cost = loss * bet
        self.times += 1
        self.cost += cost
        self._game_cost += cost
        if mistake.by_the_chart:
            self.by_the_chart += cost
        else:
            kind = kind_of_hand(hand.soft, hand.total)
            habit = self._habits.setdefault((move, kind), Habit(move, kind, against=set()))
            habit.against.add(table.up_card)
            habit.times += 1
            habit.cost += cost
        return mistake

    def end_game(self) -> None:
        """Note that a game is over."""
        self.games += 1
        self._squares += self._game_cost**2
        self._fourths += self._game_cost**4
        self._game_cost = 0.0

    @property
    def habits(self) -> list[Habit]:
        """The habits, costliest first."""
        return sorted(self._habits.values(), key=lambda habit: -habit.cost)

    @property
    def rate(self) -> float:
        """What the mistakes cost in an average game."""
        return self.cost / self.games

    @property
    def margin(self) -> float:
        """How far the true cost of a game may lie from `rate`, 95 times in 100."""
        spread = self._squares - self.cost * self.rate
        return quantile(self._squares, self._fourths) * sqrt(spread) / self.games

    def __repr__(self) -> str:
        """Show the main figures."""
        return f"<Review of {self.moves:,} moves: {self.times:,} mistakes cost {self.cost:.2f}>"


def kind_of_hand(soft: bool, total: int) -> str:
    """Name a hand as a chart does: hard 16, soft 18."""
    return f"{'soft' if soft else 'hard'} {total}"


def quantile(squares: float, fourths: float) -> float:
    """Return how many standard errors make a 95% margin: 1.96, and more for a small sample.

    The sums of the terms' squares and fourth powers give the size of the sample: a few large terms
    are a small one, however many games there were. The formula approximates Student's t.
    """
    sample = squares**2 / fourths
    return 1.96 + 2.4 / sample + 3 / sample**2


# ==== Measuring a player: simulation ==============================================================

BANK = 10**12  # a measured player is lent this much whenever it has less
PACKET = 8  # how many cards are set aside for each simulated game


class PacketShoe(CardSource):
    """Deals each game from a packet of its own, so that all players meet the same games."""

    _packet: list[Card]  # what is left of this game's cards, the next one last

    def turn_packet_round(self) -> None:
        """Deal the rest of the packet from its other end."""
        self._packet.reverse()

    def pass_over_packet(self) -> None:
        """Lay the rest of the packet face up, until the next game."""
        self.passed_over = self._packet
        self._packet = []


class DuplicateShoe(PacketShoe):
    """Decks that are dealt in packets.

    The rare game that needs more than its packet borrows from the cards at the bottom, which no
    packet takes. Borrowed cards stay out until the next shuffle.
    """

    def __init__(self, seed: str, decks: int, reserve: int) -> None:
        """Shuffle the cards."""
        self._packet = []
        self._reserve = reserve
        self._cards = DECK * decks  # all of them, in their first order
        self._random = Random(seed)  # decides the shuffles
        # How many cards are left when the last packet has been taken. These can be borrowed.
        self._bottom = reserve - PACKET + (len(self._cards) - reserve) % PACKET
        self._full = count_ranks(self._cards)  # how many there are of each rank
        self._shuffle()

    def prepare_for_game(self) -> bool:
        """Shuffle if fewer than the reserve are left, and take the next game's packet."""
        is_low = self._left < self._reserve
        if is_low:
            self._shuffle()
        self._left -= PACKET
        self._packet = self._pile[self._left : self._left + PACKET]
        self.passed_over = ()
        return is_low

    def _shuffle(self) -> None:
        """Shuffle as far down as the packets can reach."""
        self._pile = list(self._cards)  # the cards as last shuffled, the first packet last
        shuffle(self._pile, self._random, down_to=max(0, self._reserve - PACKET - 1))
        self._left = len(self._pile)  # how many of them are not yet in a packet
        self._borrowed: set[int] = set()  # the places of those that have been borrowed
        # Few players count, so the ranks are brought up to date only when they are asked for.
        self._ranks = self._full.copy()  # how many of each rank were left, when last counted
        self._counted = self._left  # what _left was then

    def draw(self) -> Card:
        """Take the packet's next card, or borrow one."""
        if self._packet:
            return self._packet.pop()
        # The game's packet decides the order of trying, so that all players borrow alike.
        chance = Random(str([card.rank for card in self._pile[self._left : self._left + PACKET]]))
        while len(self._borrowed) < self._bottom:
            place = floor(chance.random() * self._bottom)
            if place not in self._borrowed:
                self._borrowed.add(place)
                self._ranks[self._pile[place].rank] -= 1
                return self._pile[place]
        raise BlackjackError("these rules have emptied a simulated shoe: add decks")

    def unseen(self) -> dict[str, int]:
        """Count by rank the cards that are still to come."""
        for card in self._pile[self._left : self._counted]:
            self._ranks[card.rank] -= 1
        self._counted = self._left
        unseen = self._ranks.copy()
        for card in self._packet:
            unseen[card.rank] += 1
        return unseen


class DuplicateNumbers(PacketShoe):
    """The simple game's numbers, dealt in packets."""

    def __init__(self, seed: str) -> None:
        """Start the two streams of numbers."""
        self._packet = []
        self._numbers = EndlessShoe(seed)  # fills the packets
        self._spares = EndlessShoe(f"{seed}/more")  # for the rare game that needs more

    def prepare_for_game(self) -> bool:
        """Take the next game's packet. It is larger, since the numbers are lower than cards."""
        self._packet = [self._numbers.draw() for _ in range(PACKET + 2)]
        self.passed_over = ()
        return False

    def draw(self) -> Card:
        """Take the packet's next number, or a spare one."""
        if self._packet:
            return self._packet.pop()
        return self._spares.draw()

    def unseen(self) -> dict[str, int]:
        """Count one of each number, as any endless shoe does."""
        return self._numbers.unseen()


class Result:
    """What a simulation has found.

    For the margin, the games are summed in batches. A batch is one game at first. Later batches
    are larger, so that a long run needs little more memory than a short one.
    """

    def __init__(self, review: Review | None) -> None:
        """Start with no games."""
        self.games = 0
        self.wins = 0
        self.draws = 0
        self.review = review  # the player's mistakes, if they were asked for
        self.gains: Counter[int] = Counter()  # what each batch gained, by its first game's number
        self.stakes: Counter[int] = Counter()  # what each batch bet
        self.squares = 0  # the sum of the squares of all the bets

    def count(self, batch: int, bets: list[int], gains: list[int]) -> None:
        """Count some games of one batch."""
        self.games += len(gains)
        self.wins += len([gain for gain in gains if gain > 0])
        self.draws += gains.count(0)
        self.gains[batch] += sum(gains)
        self.stakes[batch] += sum(bets)
        self.squares += sum([bet * bet for bet in bets])

    def add(self, other: "Result") -> "Result":
        """Add another share of the same run to this one, and return it. Reviews are not added."""
        self.games += other.games
        self.wins += other.wins
        self.draws += other.draws
        self.gains.update(other.gains)
        self.stakes.update(other.stakes)
        self.squares += other.squares
        return self

    @property
    def losses(self) -> int:
        """How many games were lost."""
        return self.games - self.wins - self.draws

    @property
    def rate(self) -> float:
        """The return on the money bet."""
        return self.gains.total() / self.stakes.total()

    @property
    def margin(self) -> float:
        """How far the true return may lie from `rate`, 95 times in 100."""
        return Estimate(self, self.stakes).margin

    def __repr__(self) -> str:
        """Show the main figures."""
        return f"<Result of {self.games:,} games: {self.rate:+.2%} ±{self.margin:.2%}>"


class Estimate:
    """A simulated return, with all that is needed to hold it against another.

    A batch's pull is what it gained beyond the run's own rate, as a share of all the money bet.
    The margin comes from the size of the pulls. Every player's batches hold the same deals, so
    luck cancels out when one player's pulls are taken from another's.
    """

    def __init__(self, result: Result, batches: Iterable[int]) -> None:
        """Find how far each batch pulled the return. Rivals must be given the same batches."""
        staked = result.stakes.total()
        self.result = result
        self.rate = result.rate
        self._games = staked**2 / result.squares  # how many equal bets would tell as much
        self._pulls = tuple(
            (result.gains[batch] - self.rate * result.stakes[batch]) / staked for batch in batches
        )
        self.margin = margin_of(self._pulls, self._games)

    def margin_from(self, other: "Estimate") -> float:
        """Return the margin of the difference between two returns."""
        if self.rate == other.rate and self._pulls == other._pulls:
            return 0.0
        differences = map(sub, self._pulls, other._pulls)
        return margin_of(differences, min(self._games, other._games))

    def beats(self, other: "Estimate") -> bool:
        """Say whether this return is ahead of another by more than the margin between them."""
        lead = self.rate - other.rate
        if lead <= min(2.0, 1.96 * dist(self._pulls, other._pulls)):
            return False  # the margin is at least that much, and is far slower to find
        return lead > self.margin_from(other)


def margin_of(pulls: Iterable[float], games: float) -> float:
    """Return the margin of a figure that had these pulls. It is 2 at most: a win less a loss."""
    # Games that all end alike prove little, so allow for one that went the other way.
    pulls = [*pulls, 2 / games]
    squares = fsum(pull**2 for pull in pulls)
    fourths = fsum(pull**4 for pull in pulls)
    return min(2.0, quantile(squares, fourths) * sqrt(squares))


def unbeaten(estimates: set[Estimate]) -> set[Estimate]:
    """Return those of the estimates that no other is surely ahead of."""
    return {each for each in estimates if not any(rival.beats(each) for rival in estimates)}


def ignore(*news: object) -> None:
    """Take no notice. This stands in where nobody wants to hear of progress."""


class Simulation(Observer):
    """Silent games for one player, alone and with funds that never run out.

    The games come in blocks. Each block has a shoe of its own, so it can be played anywhere.
    A simulation does more than observe: it changes the game's shoe, tells that shoe when to turn
    its packet round or pass it over, and lends the seat money.
    """

    STRETCH = 100  # the most games between two reports of progress

    def __init__(
        self,
        player: Player,
        rules: str | Rules,
        decks: int | None,
        bet: int | None,
        seed: int | None,
        coach: bool = False,
    ) -> None:
        """Seat the player at a game of its own, and observe that game."""
        self.game = Game(
            [player], rules=rules, decks=decks, bet=bet, seed=seed, seed_suffix="player"
        )
        self.game.observer = self
        self.game.seats[0].funds = 2 * BANK
        self.reserve = reserve_for(self.game.rules, self.game.decks, seats=1)  # for each shoe
        self.result = Result(Review() if coach else None)  # what has been found so far
        self.played: list[int] | None = None  # if set, gets each game's bet and number of cards
        self._block_size = block_size(self.game.decks)

    def run(
        self,
        games: int,
        share: int = 0,
        shares: int = 1,
        report: Callable[[float, Result], None] = ignore,
    ) -> Result:
        """Play one share of the blocks, and report now and then what part of it is done."""
        game = self.game
        game.number = share * self._block_size
        try:
            while game.number < games:
                self.play_stretch(games)
                report(game.number / games, self.result)
                if game.number % self._block_size == 0:  # skip the blocks of the other shares
                    game.number += (shares - 1) * self._block_size
        finally:
            game.seats = []  # let go of the player, so its files close when its owner does
        return self.result

    def play_stretch(self, end: int) -> None:
        """Play a few games, all of one batch and one block, but none after game number `end`."""
        game = self.game
        first = game.number
        block = first - first % self._block_size
        if first == block:
            self._shoe = self._new_shoe(f"{game.seed}/{block}")
            game.shoe = self._shoe
        doublings = (first // 512).bit_length()  # one at game 512, two at 1,024, and so on
        batch_size = 2**doublings
        batch = first - first % batch_size
        end = min(end, block + self._block_size, batch + batch_size, first + self.STRETCH)
        seat = game.seats[0]
        bets = []
        gains = []
        for _ in range(first, end):
            if seat.funds < BANK:
                seat.funds += BANK
            game.play_round()
            bets.append(seat.bet or 1)
            gains.append(seat.gain)
            if self.played is not None:
                self.played += (seat.bet, len(seat.hand))
        self.result.count(batch, bets, gains)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Review the player's move."""
        if self.result.review and seat is not self.game.dealer:
            self.result.review.judge(seat.hand, hit, self.game.table)

    def hidden_card_shown(self) -> None:
        """Have the dealer draw from the packet's other end, whatever the player has taken."""
        self._shoe.turn_packet_round()

    def game_ended(self) -> None:
        """Pass over the rest of the packet, face up."""
        self._shoe.pass_over_packet()
        if self.result.review:
            self.result.review.end_game()

    def _new_shoe(self, seed: str) -> PacketShoe:
        """Make the shoe for one block."""
        if self.game.rules.endless:
            return DuplicateNumbers(seed)
        return DuplicateShoe(seed, self.game.decks, self.reserve)


def block_size(decks: int) -> int:
    """Return the games in a simulation's block: enough to deal deep into any shoe."""
    return max(2500, 50 * decks)


def simulate(
    player: Player,
    games: int,
    *,
    rules: str | Rules = USUAL_RULES,
    decks: int | None = None,
    bet: int | None = None,
    seed: int | None = None,
    coach: bool = False,
) -> Result:
    """Have this very player play the games that --simulate deals, and return what they show.

    >>> simulate(AutoPlayer(), 1000, seed=1)
    <Result of 1,000 games: -6.90% ±5.97%>
    """
    return Simulation(player, rules, decks, bet, seed, coach).run(GAMES.read(games))


# ==== Measuring a player: exact figures ===========================================================

Chart = dict[str, str]  # for each kind of hand, an H or an S against each up card, lowest first


class WatchedHand(Hand):
    """A real hand that says when its cards are looked at, and not just its total or length."""

    __slots__ = ("_held", "_on_look")

    def __init__(self, cards: tuple[Card, ...], score: Score, on_look: Callable[[], None]) -> None:
        """Hold cards that the solver has already added up."""
        self._held = cards
        self._total, self._soft = score
        self._on_look = on_look

    @property
    def _cards(self) -> tuple[Card, ...]:  # type: ignore[override]
        """The cards. All that a hand tells about them comes through here."""
        self._on_look()
        return self._held

    def __len__(self) -> int:
        """Return the number of cards, which gives nothing away about their order."""
        return len(self._held)

    def __reduce__(self) -> tuple[type[Hand], tuple[Cards]]:
        """Tell copy and pickle to make an ordinary hand."""
        return Hand, (self._cards,)


class Interview:
    """Asks a player about hands off the top of a full shoe, and finds what its answers gain."""

    def __init__(self, player: Player, rules: Rules, decks: int) -> None:
        """Seat the player, and take its bet."""
        self._player = player
        self._solver = solver_for(rules)
        self._left = lru_cache(8192)(self._solver.left)  # the same cards come in many orders
        self._shoe = Counts(count * decks for count in self._solver.terms.deck)  # when it is full
        self._faces: dict[int, list[Card]] = defaultdict(list)  # the real cards of each value
        for card in NUMBER_CARDS if rules.endless else DECK:
            self._faces[card.value].append(card)
        self._position = Position(rules, None, (), self._shoe)
        self._table = Table(self._position)
        self._looks = 0  # how often it has looked at the cards in a hand
        self._known: dict[tuple[Score, int, Counts], float] = {}  # the hands already valued
        player.sit_down(self._table, Chance())
        if rules.betting:
            legal_bet(player.bet(BANK), BANK)

    def hits(self, values: Sequence[int]) -> bool:
        """Ask whether the player hits. The first value is the up card, and the rest the hand."""
        unseen = self._shoe
        cards = []
        for value in values:
            unseen = self._left(unseen, value)
            cards.append(self._face(value, unseen))
        self._position.up_card = cards[0]
        return self._ask(Hand(cards[1:]), unseen)

    def expected_return(self, report: Callable[[float], None] = ignore) -> float:
        """Return what a bet of 1 gains over every way that the cards can fall."""
        gain = 0.0
        for up in self._solver.values:
            report(up / 12)  # roughly the part that is done, as the values go up to 11
            unseen = self._left(self._shoe, up)
            self._position.up_card = self._face(up, unseen)
            self._known.clear()
            gain += self._shoe[up] * self._gain((), (0, False), up, unseen)
        return round(gain / sum(self._shoe), DIGITS)

    def chart(self) -> Chart:
        """Return the commoner play for each two-card total. A tie is a hit."""
        solver = self._solver
        votes: dict[tuple[bool, int], Counter[int]] = defaultdict(Counter)
        for up, first, second in product(solver.values, repeat=3):
            unseen = self._left(self._shoe, up)
            ways = unseen[first] * self._left(unseen, first)[second]  # whole, so a tie is exact
            total, soft = solver.after[solver.after[0, False][first]][second]
            if ways and total < BEST_TOTAL:
                votes[soft, total][up] += ways if self.hits([up, first, second]) else -ways
        return {
            kind_of_hand(*score): "".join("H" if row[up] >= 0 else "S" for up in solver.values)
            for score, row in sorted(votes.items())
        }

    def _gain(self, cards: tuple[Card, ...], score: Score, up: int, unseen: Counts) -> float:
        """Return the expected gain from the cards that the player holds so far.

        The same cards in another order are not valued again, unless the player looked at them.
        """
        solver = self._solver
        total = score[0]
        if len(cards) == 2 and self._position.rules.is_blackjack(total):
            return solver.terms.blackjack
        key = (score, len(cards), unseen)
        if key in self._known:
            return self._known[key]
        looks = self._looks
        if len(cards) < 2 or (
            total < BEST_TOTAL and self._ask(WatchedHand(cards, score, self._note_look), unseen)
        ):
            gain = 0.0
            for value, new_score in solver.after[score].items():
                if new_score[0] > BEST_TOTAL and len(cards) >= 2:  # two cards might be a blackjack
                    gain += unseen[value] * solver.terms.bust
                elif unseen[value]:
                    left = self._left(unseen, value)
                    more = (*cards, self._face(value, left))
                    gain += unseen[value] * self._gain(more, new_score, up, left)
            gain /= sum(unseen)
        else:
            gain = solver.stand(total, up, unseen)
        if self._looks == looks:
            self._known[key] = gain
        return gain

    def _ask(self, hand: Hand, unseen: Counts) -> bool:
        """Show the player a hand, and ask whether it hits."""
        self._position.hands = (hand,)
        self._position.unseen = unseen
        return legal_move(self._player.wants_card(hand, self._table))

    def _face(self, value: int, left: Counts) -> Card:
        """Choose a real card for a value just drawn. The count that is left picks a new one."""
        faces = self._faces[value]
        return faces[left[value] % len(faces)]

    def _note_look(self) -> None:
        """Note that the player has looked at its cards."""
        self._looks += 1


class NotCardsOnly(BlackjackError):
    """A player has no exact figure, since it may go by more than the values of the cards."""

    def __init__(self, reason: str) -> None:
        """Give the reason, and the advice that always goes with it."""
        super().__init__(f"{reason}: measure it with --simulate, or simulate()")


class Trial(Simulation):
    """Real games, each from a full shoe, in which a player must always answer a hand alike."""

    GAMES = 5000  # how many there are

    def __init__(self, player: Player, rules: str | Rules, decks: int | None) -> None:
        """Seat the player."""
        super().__init__(player, rules, decks, bet=None, seed=0)
        self.reserve = len(DECK) * self.game.decks
        # For the values of an up card and a hand: such a card and hand, and whether it hit.
        self.answers: dict[tuple[int, ...], tuple[Card, Hand, bool]] = {}

    def decided(self, seat: Seat, hit: bool) -> None:
        """Note the player's answer."""
        if seat is not self.game.dealer:
            self.note(self.game.table.up_card, seat.hand, hit)

    def note(self, up_card: Card, hand: Hand, hit: bool) -> None:
        """Keep an answer, or refuse the player if it has given the other one before."""
        values = tuple([card.value for card in (up_card, *hand)])
        _, _, before = self.answers.setdefault(values, (up_card, hand, hit))
        if hit != before:
            position = f"{hand} against {up_card}"
            raise NotCardsOnly(f"it says `cards_only = True`, but plays {position} in two ways")


@contextmanager
def checked_interview(
    veteran: Player, newcomer: Player, rules: str | Rules, decks: int | None
) -> Iterator[Interview]:
    """Give an interview, and check that `cards_only = True` is true, as students copy that line.

    A veteran plays a trial. A newcomer of the same class does the interview, and afterwards must
    answer about the trial's hands as the veteran did. Neither may use chance.
    """
    refuse_chance(veteran.random)  # before a seat gives it a fresh start
    trial = Trial(veteran, rules, decks)
    module_chance = random.getstate()  # it changes if they use the random module
    interview = Interview(newcomer, trial.game.rules, trial.game.decks)
    trial.run(Trial.GAMES)
    refuse_chance(veteran.random)
    yield interview
    for values, (up_card, hand, _) in trial.answers.items():
        trial.note(up_card, hand, interview.hits(values))
    refuse_chance(newcomer.random)
    if random.getstate() != module_chance:
        raise NotCardsOnly(USES_CHANCE)


USES_CHANCE = "it says `cards_only = True`, but uses chance"  # one reason for no exact figure


def refuse_chance(chance: object) -> None:
    """Refuse a player if its generator has been used since it was seeded.

    Every seed leaves the same first number in a generator's state, and the first use changes it.
    """
    if hasattr(chance, "getstate") and chance.getstate()[1][0] != Random(0).getstate()[1][0]:
        raise NotCardsOnly(USES_CHANCE)


def require_cards_only(player_class: type[Player]) -> None:
    """Refuse a class that does not make the claim itself. A parent's claim is no evidence."""
    if not vars(player_class).get("cards_only"):
        raise NotCardsOnly("its own class does not say `cards_only = True`")


def exact_return(
    player: Player, *, rules: str | Rules = USUAL_RULES, decks: int | None = None
) -> float:
    """Return what a bet of 1 gains in one game from a full shoe, with no sampling at all.

    >>> round(exact_return(AutoPlayer(), rules="simple"), 6)
    -0.192048
    """
    check_player(player)
    require_cards_only(type(player))
    try:
        newcomer = deepcopy(player)
    except TypeError as error:
        raise BlackjackError(f"exact_return needs a copy of the player: {error}") from error
    with checked_interview(player, newcomer, rules, decks) as interview:
        return interview.expected_return()


# ==== Options, messages and Ctrl-C ================================================================
#
# Part three begins here. All of it works from one Options, which the command line fills in.


class Options(NamedTuple):
    """What a run is to do, with everything checked and every default worked out."""

    seats: dict[str, str]  # the kind of each seat, by its name
    mode: str  # "simulate", "exact" or "chart" for a comparison, and empty for a played game
    rules: Rules
    rules_name: str
    decks: int | None  # None means the usual one, or none at all, as the rules have it
    bet: int | None  # everyone's bet, if it is fixed
    keywords: str  # such as ", decks=2", for the call of dealt() in a fault's message
    seed: int
    is_seed_picked: bool  # whether it was left to chance
    games: int | None  # how many to play or simulate; None asks after each
    style: str  # the name of the style
    coach: bool  # whether moves are judged
    jobs: int | None  # how many cores a comparison uses; None means all
    # The rest are only for a played game.
    funds: int | None  # None means the usual ones
    cards: str | None  # the cards to put on top of the shoe
    order: list[int]  # or their numbers
    automatic: bool  # whether it is a run of -a
    show_shoe: bool  # whether to list the order after every shuffle
    odds: bool  # whether a person is told the odds before each move
    summary_from: float  # how many games a run must have, to end with a summary
    strict: bool  # whether a wrong or unread answer ends the run
    record: str | None  # the file in which to save the run
    words: list[str]  # the options that would repeat it


CONTROL_CHARACTERS = {  # what could move the cursor or reorder a line, and what is shown instead
    code: ascii(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


def printable(text: str) -> str:
    """Return the text with its control characters spelled out."""
    return text.translate(CONTROL_CHARACTERS)


def write_utf8(stream: TextIO) -> None:
    """Make a stream UTF-8 with the same line ends everywhere, and buffered even under -u."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(
            encoding="utf-8",
            errors="backslashreplace",
            newline="\n",
            write_through=False,
            line_buffering=stream is sys.stderr or stream.isatty(),
        )


def write_stderr(text: str) -> None:
    """Write on stderr, if that can be done."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:  # write no more there, or Python would try again at its exit, and fail
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115


def to_stderr(message: str) -> None:
    """Write a message on stderr, unless it is empty."""
    if message:
        write_stderr(f"blackjack: {printable(message)}\n")


class CtrlC:
    """Hears Ctrl-C, and can put it off to a safe moment. Presses within a second count as one.

    A step that must not be left half done goes in a `with ctrl_c:` block, and such blocks can nest.
    A first press waits for them to end. A second does not, since the step may be stuck.
    """

    held = False  # whether every press is only noted, to be acted on later
    pressed = 0.0  # when it was last pressed, if ever
    _blocks = 0  # how many blocks are open
    _is_waiting = False  # whether a press is waiting for them to end

    def hear(self, signal_number: int, frame: object) -> None:
        """Handle the signal."""
        is_first = not self.pressed
        if is_first or time.monotonic() > self.pressed + 1:
            self.pressed = time.monotonic()
            if self.held:
                return
            if not (is_first and self._blocks):
                raise KeyboardInterrupt
            self._is_waiting = True

    def check(self) -> None:
        """Act on any press that was put off."""
        if self.pressed:
            raise KeyboardInterrupt

    def __enter__(self) -> None:
        """Begin a step that a first press must wait for."""
        self._blocks += 1

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        """After the outermost block, act on a press that has waited. Keep any error's message."""
        self._blocks -= 1
        if self._is_waiting and not self._blocks:
            self._is_waiting = False
            raise KeyboardInterrupt(error or "")


# ==== Players' files: their surroundings ==========================================================


def swap(owner: object, name: str, stand_in: object, undo: ExitStack) -> None:
    """Replace an attribute until `undo` closes."""
    undo.callback(vars(owner).update, {name: getattr(owner, name)})
    vars(owner)[name] = stand_in


def flush_open_files() -> None:
    """Flush the files that players have left open. Python may lose their last lines at its exit."""
    kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    for thing in gc.get_objects():
        if type(thing) in kinds:
            with suppress(OSError, ValueError):
                thing.flush()


@cache  # so that it happens only once
def flush_at_exit() -> None:
    """Have the open files flushed at Python's exit, after any function that a student registers."""
    atexit.register(flush_open_files)


class Outlet(io.BufferedIOBase):
    """What lies under a student's stdout or stderr. Closing it leaves the real stream open."""

    def __init__(self, out: TextIO) -> None:
        """Lead to one of this program's streams."""
        self._out = out
        self.name = getattr(out, "name", "")  # such as <stdout>

    def write(self, printed: bytes) -> int:  # type: ignore[override]
        """Pass text on, unless the stream has been closed."""
        data = bytes(printed)
        with suppress(ValueError):
            self._out.write(data.decode(errors="replace"))
        return len(data)

    def flush(self) -> None:
        """Flush the stream, unless it has been closed."""
        with suppress(ValueError):
            self._out.flush()

    def writable(self) -> bool:
        """Say that it takes output."""
        return True

    def fileno(self) -> int:
        """Return the stream's descriptor."""
        return self._out.fileno()

    def isatty(self) -> bool:
        """Say whether the stream is a terminal."""
        return self._out.isatty()


def own_stream(out: TextIO) -> TextIO:
    """Return a stream that prints on another, and that a student may do anything to."""
    outlet = cast(IO[bytes], Outlet(out))
    return io.TextIOWrapper(outlet, "utf-8", "backslashreplace", "\n", write_through=True)


# Loaded modules, by package and then by name. A module that stands alone counts as a package.
Packages = dict[str, dict[str, ModuleType]]


def loaded_packages() -> Packages:
    """Return the modules that are in sys.modules, grouped by package."""
    packages: Packages = defaultdict(dict)
    for name, module in sys.modules.copy().items():  # a copy, since a thread may be importing
        packages[name.partition(".")[0]][name] = module
    return packages


def exchange(names: Iterable[str], old: Packages, new: Packages) -> None:
    """For each package named, take its old modules out of sys.modules, and put its new ones in."""
    for name in names:
        for module in old.get(name, {}):
            sys.modules.pop(module, None)
        sys.modules.update(new.get(name, {}))


def is_proxy_for(name: str, stand_in: type) -> bool:
    """Say whether a class was written in the package of this name, to answer in its place."""
    return hasattr(stand_in, "__getattr__") and stand_in.__module__.partition(".")[0] == name


def spec_of(name: str) -> ModuleSpec:
    """Return where a loaded module came from. Asking the module itself could run its code."""
    module = sys.modules.get(name)
    spec = getattr_static(module, "__spec__", None)
    if spec is None and is_proxy_for(name, type(module)):  # the package has replaced itself
        spec = PathFinder.find_spec(name)
    return spec if isinstance(spec, ModuleSpec) else ModuleSpec(name, None)


def places_of(spec: ModuleSpec) -> list[str]:
    """Return a module's file, or a package's folder. One with no __init__.py can have several."""
    if spec.origin and spec.submodule_search_locations:
        return [os.path.dirname(spec.origin)]  # that of its __init__.py, whatever its __path__ says
    return list(spec.submodule_search_locations or [str(spec.origin)])


SETTINGS = ("path", "stdout", "stderr", "__stdout__", "__stderr__")  # what a file may change in sys


@dataclass
class Workspace:
    """The surroundings in which a student's file runs, or else this program."""

    folder: str  # the current folder
    settings: Sequence[object]  # what it has under each name in SETTINGS
    own: Packages  # the packages that it does not share, with no modules for any not yet loaded
    known: int = 0  # how many libraries had been loaded when it last ran


class Libraries:
    """Shares each standard or installed package among the workspaces that have none of its name."""

    # While a workspace is active, sys.modules holds its own packages, and every shared package
    # of another name. No other workspace's packages are there: they wait in its `own`.
    # Two notes keep a switch quick. A workspace's `known` saves searching its path twice for one
    # library's name, and `_as_entered` saves sorting out sys.modules when nothing has changed.

    def __init__(self) -> None:
        """Start with no libraries but those that the host has loaded."""
        # The host's standard modules are shared wherever they lie, and so is the main module.
        self._common = (sys.modules.keys() & sys.stdlib_module_names) | {"__main__", "__mp_main__"}
        self._shared: Packages = {}  # all that is shared
        self._places: dict[str, list[str]] = {}  # where each other library was found, oldest first
        self._find_spec = cache(PathFinder.find_spec)  # a crowded folder is slow to search
        self._as_entered: list[ModuleType] = []  # what was loaded when a workspace last came in

    @cached_property
    def folders(self) -> list[str]:
        """Where libraries lie: on the host's import path, but not among the host's own files."""
        host_folders = (os.getcwd(), os.path.dirname(os.path.realpath(__file__)))
        return [
            path
            for path in map(str, sys.path)
            if os.path.basename(path) in ("site-packages", "dist-packages")
            or os.path.realpath(path) not in host_folders
        ]

    def enter(self, workspace: Workspace) -> None:
        """Bring out a workspace's own packages, in place of any shared ones of their names."""
        self._look_for_namesakes(workspace)
        exchange(workspace.own, self._shared, workspace.own)
        self._as_entered = list(sys.modules.values())

    def leave(self, workspace: Workspace) -> None:
        """Put a workspace's own packages away, and bring the shared ones back."""
        if list(sys.modules.values()) != self._as_entered:
            self._sort_out(workspace)
        workspace.known = len(self._places)
        exchange(workspace.own, workspace.own, self._shared)

    def _look_for_namesakes(self, workspace: Workspace) -> None:
        """Make a new library's name the workspace's own, if its path leads to another package."""
        for name in list(self._places)[workspace.known :]:
            spec = self._find_spec(name, tuple(map(str, sys.path)))
            if spec and places_of(spec) != self._places[name]:
                workspace.own.setdefault(name, {})

    def _sort_out(self, workspace: Workspace) -> None:
        """Decide by where each loaded package was found whether it is shared or the workspace's."""
        loaded = loaded_packages()
        if "setuptools" in loaded:  # it installs a distutils of its own, and can do so only once
            self._common.add("distutils")
        for name in set(loaded).difference(self._common, workspace.own):
            spec = spec_of(name)
            if all(os.path.dirname(place) in self.folders for place in places_of(spec)):
                self._places[name] = places_of(spec)
            elif spec.origin not in ("built-in", "frozen"):
                workspace.own[name] = {}
                self._shared.pop(name, None)  # it may have been a library until this one changed it
        workspace.own = {name: loaded.pop(name, {}) for name in workspace.own}
        self._shared |= loaded


class Workspaces:
    """Gives each file its own folder, modules and streams, so that none meets another's."""

    def __init__(self, ctrl_c: CtrlC) -> None:
        """Start in the workspace of the host, who runs this program."""
        self.host = Workspace(".", [], {})  # where the run began
        self.active = self.host  # the one that is in force
        self.stdout = sys.stdout  # the host's, which no student can change
        self._libraries = Libraries()
        self._ctrl_c = ctrl_c

    def route_exit_functions(self, undo: ExitStack) -> None:
        """Until `undo` closes, make each new atexit function run in its own workspace."""
        register = atexit.register

        def register_here(
            function: Callable[..., object], /, *args: object, **keywords: object
        ) -> object:
            """Register a function between the way out and the way in, as atexit runs backwards."""
            register(self.enter, self.host)
            try:
                register(function, *args, **keywords)
            finally:  # even after Ctrl-C, or the function would run in the host's folder
                register(self.enter, self.active)
            return function

        swap(atexit, "register", register_here, undo)

    def new(self, folder: str) -> Workspace:
        """Make a workspace that imports from its folder, and from the host's libraries."""
        import_path = sorted([folder, *self._libraries.folders], key=is_outside_stdlib)
        flush_at_exit()
        streams = [own_stream(sys.stdout), own_stream(sys.stderr)]
        own: Packages = {
            # The running program is there as `blackjack`, and for pickle under its own name too.
            "blackjack": dict.fromkeys(["blackjack", __name__], sys.modules[__name__]),
            "logging": {},  # each student may send logging to another file
        }
        return Workspace(folder, [import_path, *streams, *streams], own)

    def enter(self, workspace: Workspace) -> None:
        """Put the active workspace away, and bring out another."""
        leaving = self.active
        if workspace is leaving:
            return
        with self._ctrl_c:  # half a switch would mix up two students' modules and folders
            self._libraries.leave(leaving)
            leaving.settings = [getattr(sys, name) for name in SETTINGS]
            vars(sys).update(zip(SETTINGS, workspace.settings))
            sys.path_importer_cache.clear()  # it may know another's folder by a relative name
            with suppress(OSError):  # a folder may be gone by the time that Python exits
                leaving.folder = os.getcwd()
                os.chdir(workspace.folder)
            self._libraries.enter(workspace)
            self.active = workspace


# ==== Players' files: finding and calling a player ================================================

SIGNATURES = {  # what a student may define, and how
    "wants_card": "write wants_card(self, hand, table)",
    "bet": "write bet(self, funds), find the table in self.table, and call nothing else `bet`",
    "remark": "write remark(self, hand)",
    "after_game": "write after_game(self, hand, dealer_hand, gain)",
}
NO_ANSWER = "EOFError: EOF when reading a line"  # what input() raises; an empty pickle's differs
USE_MAIN_GUARD = 'put what asks, tests or plays under `if __name__ == "__main__":`'
# The bots that are known to use no chance in play, and to remember nothing.
FORGETFUL = ("auto", "even", "timid", "noisy", "basic", "counter", "perfect")


def is_player_class(thing: object) -> bool:
    """Say whether something is a kind of Player. A mixin is not, though it has the same methods."""
    # A student's copy of this program has a Player of its own, so issubclass() will not do.
    return isinstance(thing, type) and any(
        base.__name__ == "Player" and ABC in base.__bases__ and "cards_only" in vars(base)
        for base in thing.__mro__
    )


def players_in(module: ModuleType) -> dict[str, type[Player]]:
    """Return the Player classes that a module has written or imported, by their names there."""
    return {name: thing for name, thing in vars(module).items() if is_player_class(thing)}


def is_built_in(some_class: type) -> bool:
    """Say whether a class is a player that came with this program, or with a student's copy."""
    if issubclass(some_class, Player):
        return some_class.__module__ == __name__ and some_class.__name__ in __all__
    names = [*__all__, "Guest", "HumanPlayer", "Replay"]  # the last three are not for import
    return is_player_class(some_class) and some_class.__name__ in names


def owner_of(player_class: type[Player], name: str) -> type:
    """Return the class from which a player gets one of its methods."""
    return next((base for base in player_class.__mro__ if name in vars(base)), Player)


@cache
def is_near_miss(name: str, method: str) -> bool:
    """Say whether a name looks like a slip for a method's: wantsCard, but not wants_card_v1."""
    from difflib import SequenceMatcher

    return method not in name and SequenceMatcher(a=name.lower(), b=method).ratio() >= 0.85


def code_of(member: Callable[..., object]) -> CodeType | None:
    """Return the code of something that a class holds, if it is a function or a property."""
    # Their types have __get__, except a bound method's. Data is not asked, since it could raise.
    if not hasattr(type(member), "__get__") and type(member) is not MethodType:
        return None
    if isinstance(member, cached_property):
        member = member.func
    function = getattr(member, "fget", member)
    return getattr(unwrap(function), "__code__", None)


def mentions(code: object, name: str) -> bool:
    """Say whether some code, or a function inside it, has a name in it, even in quotes."""
    if not isinstance(code, CodeType):
        return code == name
    return name in code.co_names or any(mentions(part, name) for part in code.co_consts)


def is_used(name: str, player_class: type[Player]) -> bool:
    """Say whether any other method of a class, or of its bases, uses a name."""
    return any(
        other != name and mentions(code_of(member), name)
        for base in player_class.__mro__
        for other, member in vars(base).items()
    )


class PlayerFile:
    """A file that holds players. Whatever goes wrong in it is reported by file, line and cause."""

    def __init__(
        self, path: str, workspaces: Workspaces, pulse: Callable[[], None] = ignore
    ) -> None:
        """Prepare for the file's code to run. `pulse` is called before each piece of it."""
        self.path = path  # as the user wrote it
        self.calls = 0  # how many times its code has been called, which seeds any remark
        self._source = os.path.abspath(path)
        self._workspaces = workspaces
        self._workspace = workspaces.host
        self._pulse = pulse

    def enter(self) -> None:
        """Get ready to call the file's code."""
        self.calls += 1
        self._pulse()
        if self._workspaces.active is not self._workspace:
            self._workspaces.enter(self._workspace)

    def fault(self, error: BaseException, method: object = None, when: str = "") -> BaseException:
        """Return an exception that names the file, the line and the cause of an error.

        `method` is the one that was called, if any, and `when` is added to the message.
        """
        from traceback import walk_tb

        if isinstance(error, OSError) and error.errno and not error.filename:
            try:  # if it is the output that has failed, let that be reported
                print(file=self._workspaces.stdout, flush=True)
            except OSError as failure:
                return OSError(*failure.args)  # a fresh one, which does not hold on to the player
        line: int | None = None  # the last line of this file that is to blame
        code = getattr(method, "__code__", None)
        if code and code.co_filename == self._source:
            line = code.co_firstlineno
        helper = ""  # the line in a file beside this one, if the error began there
        for frame, number in walk_tb(error.__traceback__):
            source = frame.f_code.co_filename
            # If the player was written into this program, only its own method is to blame.
            if source == self._source and (source != __file__ or frame.f_code is code):
                line = number
                helper = ""
            elif source != __file__ and source.startswith(self._workspace.folder + os.sep):
                helper = f", from {os.path.basename(source)}, line {number}"
        if isinstance(error, SyntaxError) and error.filename == self._source:
            line = error.lineno
        place = self.path
        if line:
            place += f", line {line}"
        if isinstance(error, KeyboardInterrupt):
            return KeyboardInterrupt(f"{place}: interrupted{helper}{when}")
        return BlackjackError(f"{place}: {cause_of(error)}{helper}{when}")

    def player_class(self, name: str) -> type[Player]:
        """Return the Player with this name or, given no name, the file's only one."""
        classes = players_in(self._module)
        names = {thing: key for key, thing in classes.items() if not is_built_in(thing)}  # one each
        own = [key for thing, key in names.items() if thing.__module__ == self._module.__name__]
        # Pass over any base class, unless there is no other: then its fault is worth hearing.
        own = [key for key in own if not isabstract(classes[key])] or own
        if not name and len(own) == 1:
            name = own[0]
        if name in classes:
            return classes[name]
        if not names or isinstance(vars(self._module).get(name), type):
            example = f"class {name or 'Mine'}(Player):"
            raise BlackjackError(
                f"{self.path} has no Player to seat: write `{example}`, using the Player of"
                " `from blackjack import Player`"
            )
        fault = "several Players" if own else "only imported Players"
        if name:
            fault = f"no Player named {name}"
        choices = " or ".join(f"{self.path}:{key}" for key in (own or [*names.values()])[-3:])
        raise BlackjackError(f"{self.path} has {fault}: seat {choices}")

    def refuse_near_miss(self, player_class: type[Player], method: str) -> None:
        """Refuse an unused function that would override a method, if only its name were right."""
        for base in player_class.__mro__:
            if method in vars(base):
                return
            for name, member in vars(base).items():
                code = code_of(member) if is_near_miss(name, method) else None
                if code and not is_used(name, player_class):
                    path = self.path if code.co_filename == self._source else code.co_filename
                    raise BlackjackError(
                        f"{path}, line {code.co_firstlineno}: {name} is never called:"
                        f" {SIGNATURES[method]}"
                    )

    @cached_property
    def _module(self) -> ModuleType:
        """The file, imported in its own folder. The host's workspace must be the active one."""
        from importlib.util import module_from_spec, spec_from_loader

        if not os.path.isfile(self._source):
            raise BlackjackError(f"there is no file {self.path}")
        folder, file_name = os.path.split(self._source)
        self._workspace = self._workspaces.new(folder)
        self.enter()
        name = os.path.splitext(file_name)[0].replace(".", "_")
        if name in sys.modules or name in sys.stdlib_module_names:
            name += "_player"
        spec = spec_from_loader(name, SourceFileLoader(name, self._source))  # whatever its ending
        assert spec
        module = sys.modules[name] = module_from_spec(spec)
        try:
            with open(self._source, "rb") as source:  # not a cached copy, which could be stale
                code = compile(source.read(), self._source, "exec")
            with ExitStack() as undo:  # a file that is loading may not take answers or start a run
                nothing = undo.enter_context(open(os.devnull, "rb"))
                no_input = io.TextIOWrapper(nothing)  # kept until its file is closed, or it warns
                swap(sys, "stdin", no_input, undo)
                swap(sys.modules["blackjack"], "main", lambda argv=None: sys.exit(), undo)
                exec(code, vars(module))
        except BaseException as error:
            if isinstance(error, SystemExit) or cause_of(error) == NO_ANSWER:
                raise self.fault(error, when=f" as it loaded: {USE_MAIN_GUARD}") from error
            raise self.fault(error) from error
        return module


class Guest(Player):
    """Stands in for a student's player: calls it in its own folder, and places any blame."""

    def __init__(
        self, file: PlayerFile, player_class: type[Player], options: Options, ctrl_c: CtrlC
    ) -> None:
        """Note the player's class. The player itself is made when it sits down."""
        self._file = file
        self._class = player_class
        self._options = options
        self._ctrl_c = ctrl_c
        self._game = 1  # the number of the game that it is in

    def sit_down(self, table: Table, chance: Chance) -> None:
        """Make the player. It is seated before its __init__ runs, so that this can use the seed."""

        def start() -> None:
            """Make an empty player, seat it, and then run its __init__."""
            self._player = self._class.__new__(self._class)  # who really decides
            if is_built_in(owner_of(self._class, "random")):  # a copy of Player might make another
                vars(self._player)["random"] = generator_of(self._player)
            Player.sit_down(self._player, table, chance)
            self._class.__init__(self._player)
            show_table(self._player, table)  # it may have loaded a saved table, or played elsewhere

        self.table = table
        self._seed = chance.seed  # where its chance comes from
        self._chatter = Random(f"{chance.seed}/remarks")  # the chance for its remarks
        self._call("__init__", NO_CARDS, start)
        self.random = self._player.random

    def bet(self, funds: int) -> int:
        """Pass on the player's bet. Where the bet is fixed, any answer will do."""
        if self._options.bet:
            # _call() adds 1 to the file's calls, and remark() seeds its chance from that count.
            # Take this call off again, or a run stored with a fixed bet would get other remarks.
            self._file.calls -= 1
            return self._call("bet", NO_CARDS, lambda: self._player.bet(funds))
        return self._call("bet", NO_CARDS, lambda: legal_bet(self._player.bet(funds), funds))

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Pass on the player's decision."""
        return self._call(
            "wants_card", hand, lambda: legal_move(self._player.wants_card(hand, table))
        )

    def remark(self, hand: Hand) -> str:
        """Pass on the player's remark.

        Not every style asks for remarks, and the play must be the same in all. So while it makes
        one, the player's chance is set aside, and it is lent some other.
        """
        if getattr(self._player.remark, "__func__", None) is Player.remark:
            return ""
        with self._ctrl_c, ExitStack() as undo:  # a swap that is cut short keeps the player alive
            swap(self._player, "random", self._chatter, undo)
            undo.callback(random.setstate, random.getstate())
            random.seed(f"{self._seed}/{self._file.calls}")
            return self._call("remark", hand, lambda: str(self._player.remark(hand) or ""))

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:
        """Pass on the news. A first Ctrl-C waits, since the player may be saving its work."""
        with self._ctrl_c:
            self._call("after_game", hand, lambda: self._player.after_game(hand, dealer_hand, gain))
        self._game += 1

    def leave(self) -> None:
        """Let go of the player in its own folder, where any __del__ of its own must run."""
        self._file.enter()
        vars(self).pop("_player", None)  # there is none if the run ended before it sat down
        if hasattr(self._class, "__del__"):  # if it refers to itself, only a collection ends it
            flush_open_files()
            gc.collect()

    def _call(self, method: str, hand: Hand, call: Callable[[], Item]) -> Item:
        """Make a call of one of the player's methods, and describe any error that comes of it.

        The error itself goes no further. It would keep the player alive after leave().
        """
        self._file.enter()
        try:
            return call()
        except BaseException as error:
            from traceback import clear_frames

            when = self._when(error, method, hand) if method in SIGNATURES else ""
            fault = self._file.fault(error, getattr(self._class, method), when)
            clear_frames(error.__traceback__)  # the student's code may have kept the error
        raise fault

    def _when(self, error: BaseException, method: str, hand: Hand) -> str:
        """Name the game of an error, and give the call that sets up the same position."""
        from traceback import walk_tb

        when = f"in game {self._game}"
        if hand:
            cards = " ".join(map(repr, hand))
            when += f", on dealt('{cards}', up='{self.table.up_card}'{self._options.keywords})"
        frames = list(walk_tb(error.__traceback__))
        never_began = len(frames) == 2  # only _call() and its lambda ran
        if never_began and isinstance(error, TypeError):
            return f"; {SIGNATURES[method]} ({when})"
        return f" ({when})"


class InheritedMoves(NamedTuple):
    """Which built-in player makes a student's moves. Both texts are empty if none does."""

    owner: str = ""  # the class whose wants_card it is
    notice: str = ""  # the sentence that says so
    has_own_bet: bool = False  # whether the bets, at least, are the student's work


class Kind:
    """A kind of bot that --seats names: a class in PLAYERS, or one in a student's file."""

    def __init__(self, text: str) -> None:
        """Read a name in PLAYERS, FILE or FILE:CLASS."""
        self.text = text  # as the user wrote it
        self.listed = PLAYERS.get(text)  # its class, if that is in PLAYERS
        self.path, self.class_name = split_class(text)  # its file, and any class named there
        if isinstance(self.listed, Player):
            raise BlackjackError(f"PLAYERS[{text!r}] must be a class: leave out its ()")
        if self.listed:
            self.path = self.listed.wants_card.__code__.co_filename

    def player_class(self, file: PlayerFile) -> type[Player]:
        """Return its class, loading the file if need be."""
        return self.listed or file.player_class(self.class_name)

    def examine(self, file: PlayerFile) -> InheritedMoves:
        """Refuse a class with a misspelt or missing method, and find out whose moves it makes."""
        player_class = self.player_class(file)
        name = self.class_name or player_class.__name__
        # A built-in bot needs no check, unless a file has renamed it, as in `Bot = PerfectPlayer`.
        if is_built_in(player_class) and name == player_class.__name__:
            return InheritedMoves()
        file.refuse_near_miss(player_class, "wants_card")
        file.refuse_near_miss(player_class, "after_game")
        who = self.text if self.listed else f"{self.path}:{name}"
        if "wants_card" in getattr(player_class, "__abstractmethods__", ()):
            raise BlackjackError(
                f"{who} has no wants_card: {SIGNATURES['wants_card']} inside the class,"
                " indented once"
            )
        owner = owner_of(player_class, "wants_card")
        if is_built_in(owner):
            notice = f"{who} has no wants_card of its own: its moves are {owner.__name__}'s"
            has_own_bet = not is_built_in(owner_of(player_class, "bet"))
            return InheritedMoves(owner.__name__, notice, has_own_bet)
        return InheritedMoves()

    def new_player(self, file: PlayerFile, options: Options, ctrl_c: CtrlC) -> Player:
        """Return a new player. Unless it is one of the FORGETFUL bots, a Guest watches over it."""
        if self.text in FORGETFUL:
            return self.player_class(file)()
        return Guest(file, self.player_class(file), options, ctrl_c)


def split_class(text: str) -> tuple[str, str]:
    """Split FILE:CLASS into its two parts, or FILE into itself and "". A leading ~ is home."""
    text = os.path.expanduser(text)
    path, _, name = text.rpartition(":")
    if path and name.isidentifier():
        return path, name
    return text, ""


# ==== Comparing: inside an entry's process ========================================================
#
# An entry is a process that measures one player. Entries take turns at the cores: each works for a
# moment, sends News on its stdout, and waits for a byte on its stdin. The end of stdin means stop.

TIME_LIMIT = 10  # the seconds that a player may take to load, to give one answer, or to end
TURN = 0.2  # the seconds that an entry works before it reports, and waits for its next turn
TIME_TO_STOP = 1.25  # the seconds that it has to stop when told, before it is interrupted
GRACE = 0.75  # the seconds after that, or after the time limit, before it is killed
AS_ENTRY = "entry"  # the argument that tells main() that this is an entry's process
Finding = Result | float | Chart  # what --simulate, --exact and --chart find for one player


class Task(NamedTuple):
    """What one process is to find out."""

    kind: Kind  # who is measured
    options: Options
    share: int  # which share of the work this process plays
    shares: int  # how many shares there are

    def simulation(self, player: Player, coach: bool) -> Simulation:
        """Seat a player for this task's games."""
        options = self.options
        return Simulation(player, options.rules, options.decks, options.bet, options.seed, coach)


@dataclass
class News:
    """What a process tells after each turn."""

    played: list[int]  # for a review: the bet, and then the number of cards, of each new game
    done: float = 0  # what part of its task is done
    finding: Finding | None = None  # what it has found so far
    fault: str = ""  # why its player is out, if it is
    inherited: InheritedMoves = InheritedMoves()  # whose moves its player makes, if not its own
    is_last: bool = False  # whether it needs no more turns


class SharedPipe(io.FileIO):
    """An entry's stderr, which is the same pipe for all the entries.

    The system keeps only a short write in one piece. So prints go as short records, each signed by
    its process, and Prints makes lines of them again.
    """

    MARK = b"\xff"  # comes before and after a record's signature; no UTF-8 has this byte
    NEWLINE = b"\xfe"  # nor this one, which stands for a line end inside a record
    LONGEST = 490  # the most of a print in one record, since macOS keeps only 512 bytes whole
    RATE = 400_000  # the bytes that count as one second of a player's time

    excused = 0.0  # the seconds that writes have taken, beyond what their bytes count as
    _began = inf  # when the write that is under way began, if there is one

    def write(self, printed: bytes) -> int:  # type: ignore[override]
        """Write one record. That never fails, so a player ends well if the main process is gone."""
        piece = bytes(printed[: self.LONGEST]).replace(b"\n", self.NEWLINE)
        self._began = time.monotonic()
        try:
            super().write(b"%b%d%b%b\n" % (self.MARK, os.getpid(), self.MARK, piece))
        except OSError:
            pass
        finally:
            self.excused += time.monotonic() - self._began - len(piece) / self.RATE
            self._began = inf
        return len(piece)

    def delay(self) -> float:
        """Return the seconds that a full pipe has cost the player, as when the run is paused."""
        return self.excused + max(0, time.monotonic() - self._began)


class Link:
    """An entry's line to the main process. It keeps the turns and the time limit."""

    def __init__(self) -> None:
        """Take over stdin and stdout. The player gets no input, and its output goes to stderr."""
        from queue import SimpleQueue
        from threading import Thread

        self.news = News([])  # what is to be told next
        self._orders = os.dup(0)  # gives a byte for each turn, and ends when it is time to stop
        self._out = os.fdopen(os.dup(1), "wb")  # takes the news
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._prints = SharedPipe(2, "w", closefd=False)
        sys.stdout = sys.stderr = io.TextIOWrapper(io.BufferedWriter(self._prints))
        write_utf8(sys.stderr)
        if sys.platform != "win32":  # the line must close with this process, whatever it has forked
            os.register_at_fork(after_in_child=self._out.close)
        faulthandler.enable(self._out)  # so that a crash names its line
        self._turns: SimpleQueue[bool] = SimpleQueue()  # True for each turn, and at last False
        Thread(target=self._listen, daemon=True).start()
        self._start_clock()

    def report(self, done: float, finding: Finding | None = None) -> None:
        """Note how far the task has got."""
        self.news.done = done
        self.news.finding = finding
        self.pulse()

    def pulse(self) -> None:
        """If the turn is over, tell the news and wait for the next. Exit if none will come."""
        if time.monotonic() > self._turn_ends:
            self._tell()
            if not self._turns.get():
                sys.exit()
            self._start_clock()

    def finish(self) -> None:
        """Tell the last news. From now on only the time limit may cut the player short."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.news.is_last = True
        self._tell()
        self._start_clock()

    def _tell(self) -> None:
        """Stop the clock, since the main process may be held up, and send the news."""
        import pickle

        self._alarm.cancel()
        faulthandler.cancel_dump_traceback_later()
        send(self._out, pickle.dumps(self.news))
        self.news.played.clear()

    def _start_clock(self) -> None:
        """Begin a turn."""
        self._turn_ends = time.monotonic() + TURN
        self._prints.excused = 0
        self._set_alarm(TURN + TIME_LIMIT)

    def _set_alarm(self, seconds: float) -> None:
        """Allow so many seconds. Then faulthandler lists the lines in progress, and exits."""
        from threading import Timer

        self._alarm = Timer(seconds, self._time_out)
        self._alarm.daemon = True
        self._alarm.start()
        # That alarm needs Python to run, which a player's endless sum() would not let it.
        faulthandler.dump_traceback_later(seconds + GRACE, exit=True, file=self._out)

    def _time_out(self) -> None:
        """Give back the time that a full pipe took. If it took none, save the files and stop."""
        owed = self._turn_ends + TIME_LIMIT + self._prints.delay() - time.monotonic()
        if owed > TURN:
            self._set_alarm(owed)
        else:
            flush_open_files()
            send(self._out, b"Timeout\n")  # as faulthandler's own alarm would
            faulthandler.dump_traceback(self._out)  # but the player stands still for this one
            os._exit(1)

    def _listen(self) -> None:
        """Pass on each turn, and at last the order to stop. Then interrupt a stuck player."""
        while os.read(self._orders, 1):
            self._turns.put(True)
        self._turns.put(False)
        time.sleep(TIME_TO_STOP)
        if not self.news.is_last:
            flush_open_files()
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                os.kill(os.getpid(), signal.SIGINT)  # here, raise_signal() would not end a sleep


def serve() -> NoReturn:
    """Carry out the task that comes on stdin, and end as any program does."""
    import pickle

    sys.argv.remove(AS_ENTRY)
    order = marshal.load(sys.stdin.buffer)
    link = Link()
    gc.set_threshold(50_000)  # the solver keeps many objects, and looking them over is slow
    try:
        link.news.finding = carry_out(pickle.loads(order), link)
    except (BlackjackError, KeyboardInterrupt) as error:
        link.news.fault = str(error)
    except Exception as error:
        link.news.fault = cause_of(error)
    finally:
        link.finish()
    sys.exit()


def carry_out(task: Task, link: Link) -> Finding:
    """Load a player, and measure it."""
    kind, options, share, shares = task
    random.seed(f"{options.seed}/player/module")
    ctrl_c = CtrlC()  # it hears no press, since the main process tells an entry when to stop
    file = PlayerFile(kind.path, Workspaces(ctrl_c), link.pulse)
    link.news.inherited = kind.examine(file)
    new_player = partial(kind.new_player, file, options, ctrl_c)
    if options.mode == "simulate":
        simulation = task.simulation(new_player(), coach=False)  # the main process does any review
        if options.coach:
            simulation.played = link.news.played
        return simulation.run(GAMES.read(options.games), share, shares, link.report)
    ask: Callable[[Interview], Finding] = Interview.chart
    if options.mode == "exact":
        ask = partial(Interview.expected_return, report=link.report)
    if kind.text in FORGETFUL:
        return ask(Interview(new_player(), options.rules, DECKS.read(options.decks)))
    try:
        require_cards_only(kind.player_class(file))
        with checked_interview(
            new_player(), new_player(), options.rules, options.decks
        ) as interview:
            finding = ask(interview)
        refuse_chance(random)  # the file may have used that module as it loaded
    except NotCardsOnly as error:
        raise BlackjackError(f"{kind.text}: {error}") from error
    return finding


def send(pipe: IO[bytes] | None, message: bytes) -> None:
    """Write to another process. It is no fault if the pipe has been closed, at either end."""
    assert pipe
    with suppress(OSError, ValueError):
        pipe.write(message)
        pipe.flush()


# ==== Comparing: the main process =================================================================

POLL = 0.03  # the seconds between two looks at something that is being waited for
PROGRAM_CODE = currentframe().f_code  # type: ignore[union-attr]  # this file, already compiled
# What each process is started with. It is sent that code, which saves compiling the file again.
STARTER = """
import marshal, sys
sys.path, __name__, __file__, code = marshal.load(sys.stdin.buffer)
sys.modules[__name__] = sys.modules["__main__"]
exec(marshal.loads(code))
main()
"""


class Prints:
    """One pipe into which all the entries print, and what waits to go from there to stderr.

    A thread empties the pipe, so that a slow reader of stderr seldom holds a player up. That thread
    adds to the end of `waiting` and the main thread takes from its start, each under a lock.
    """

    PIECE = 100_000  # the most bytes that are passed on at a time, and that wait for a line end
    MOST_WAITING = 1_000_000  # while more bytes than this wait, the entries must be held back
    SIP = 16_384  # the bytes that are still read then between two pauses, so that turns can end

    def __init__(self) -> None:
        """Make the pipe, and start to empty it."""
        from threading import Lock, Thread

        source, sink = os.pipe()
        self.pipe = io.FileIO(sink, "w")  # the end that the entries are given
        self.waiting = bytearray()
        self._lock = Lock()
        self._begun: dict[bytes, bytearray] = defaultdict(bytearray)  # each process's unended line
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._is_open = True
        self._collector = Thread(target=self._collect, args=[source], daemon=True)
        self._collector.start()

    def is_far_behind(self) -> bool:
        """Say whether the reader of stderr has too much to catch up on."""
        return len(self.waiting) > self.MOST_WAITING

    def pass_on(self) -> None:
        """Write one piece on stderr, in whole lines if it has any."""
        with self._lock:
            piece = self.waiting[: self.PIECE]
            size = piece.rfind(b"\n") + 1 or len(piece)
            del self.waiting[:size]
        write_stderr(self._decoder.decode(piece[:size]))

    def skip_to_last_piece(self) -> None:
        """Drop all but the last lines."""
        with self._lock:
            del self.waiting[: self.waiting.rfind(b"\n", 0, -self.PIECE) + 1]

    def close(self) -> None:
        """Collect what is left, but do not wait long for a process that a player has let loose."""
        self.pipe.close()
        self._collector.join(GRACE)
        self._is_open = False

    def _collect(self, source: int) -> None:
        """Read the records of SharedPipe to their end. A print that is in none is unsigned."""
        sipped = 0
        with open(source, "rb") as pipe:
            while (record := pipe.readline(self.PIECE)) and self._is_open:
                unsigned, _, signed = record.partition(SharedPipe.MARK)
                signature, _, piece = signed[:-1].partition(SharedPipe.MARK)
                self._add(b"", unsigned)
                self._add(signature, piece.replace(SharedPipe.NEWLINE, b"\n"))
                sipped += len(record)
                if sipped > self.SIP and self.is_far_behind():
                    sipped = 0
                    time.sleep(POLL)
        for signature, line in list(self._begun.items()):
            if line:  # a process's last print, which no line end has followed
                self._add(signature, b"\n")

    def _add(self, signature: bytes, printed: bytes) -> None:
        """Add to one process's line. What is then whole, or very long, goes to wait."""
        lines, line_end, rest = printed.rpartition(b"\n")
        if line_end or (rest and len(self._begun[signature]) > self.PIECE):
            with self._lock:
                self.waiting += self._begun.pop(signature, b"") + lines + line_end
        self._begun[signature] += rest


class Entry:
    """One ordinary process, which carries out one task in turns.

    take_turns() runs on a thread of the pool, and on only one at a time. It alone starts the
    process, reads from it, sets `news` and `notice`, and adds to the end of `played`. The main
    thread may read those at any moment, take from the start of `played`, and call stop().
    """

    MOST_UNJUDGED = 5000  # it pauses while more of its games than this are still to be judged
    FIRST_TURNS = 3  # these come in a row, so that a quick task ends before the next one loads

    def __init__(self, task: Task, prints: IO[bytes]) -> None:
        """Prepare the task. The process starts at its first turn, and prints into the pipe."""
        self.task = task
        self._prints = prints
        self.news = News([])  # the latest
        self.notice = ""  # what the user must hear of its end, though it keeps its figures
        self.played: deque[int] = deque()  # the bet and the number of cards of each unjudged game
        self._child: subprocess.Popen[bytes] | None = None
        self._turns = 0  # how many it has had
        self._must_stop = False  # whether it has been told to stop
        self._is_busy = False  # whether it is in a turn that began before it was told to stop

    def wants_turn(self) -> bool:
        """Say whether it has more to do, and is not too far ahead of the judge."""
        return not self.news.is_last and self.unjudged() <= self.MOST_UNJUDGED

    def take_turns(self) -> None:
        """Take one turn, or the first few."""
        try:
            self._take_turn()
            while self._turns < self.FIRST_TURNS and self.wants_turn():
                self._take_turn()
        except Exception as error:
            self.stop(force=True)
            self.news = News(
                [], fault=f"{self.task.kind.text}: its process failed: {error}", is_last=True
            )

    def _take_turn(self) -> None:
        """Let the process work until its next news. After the last, wait for it to end."""
        self._turns += 1
        self._is_busy = not self._must_stop
        if self._child:
            send(self._child.stdin, b"g")  # any byte grants a turn
        elif self._must_stop:
            self.news.is_last = True
            return
        else:
            self._child = start_process(self.task, self._prints)
        self._listen(self._child)
        self._is_busy = False

    def _listen(self, child: "subprocess.Popen[bytes]") -> None:
        """Read on to the next news or, if there is to be no more, to the end of the process."""
        import pickle

        out = cast(io.BufferedReader, child.stdout)
        dump = ""  # all that is not news is from faulthandler
        while start := out.peek():
            if start.startswith(pickle.PROTO):
                self.news = pickle.load(out)
                self.played += self.news.played
                self.news.played.clear()
                if not self.news.is_last:
                    return
            else:
                dump += out.readline().decode(errors="replace")
        with suppress(OSError), child:
            pass  # leaving this block closes its pipes, and waits for it to end
        kill(child)  # for any process that its player has left behind
        if not self.news.is_last:
            self.news = News([], fault=self._last_words(dump), is_last=True)
        elif "Timeout" in dump:
            kind = self.task.kind.text
            self.notice = f"{kind} was stopped, {TIME_LIMIT} seconds after its last game"

    def _last_words(self, dump: str) -> str:
        """Say where and why a process ended without news, given what faulthandler wrote."""
        place = self.task.kind.path
        source = os.path.abspath(place).encode("ascii", "backslashreplace").decode()
        threads, _, _ = dump.partition("C stack trace")  # Python 3.14 adds that to a crash
        _, _, main_thread = threads.rpartition("most recent call first")
        if line := re.search(rf'File "{re.escape(source)}"(, line \d+)', main_thread):
            place += line[1]
        if "Timeout" not in dump:
            cause = "interrupted" if self._must_stop else "its process ended without warning"
        elif re.search(r" in (_module|sit_down)\b", main_thread):
            cause = f"still loading after {TIME_LIMIT} seconds"
        else:
            cause = f"no answer in {TIME_LIMIT} seconds"
        return f"{place}: {cause}"

    def stop(self, force: bool) -> None:
        """Tell the process to stop. With force, kill it if its player is stuck."""
        self._must_stop = True
        if self._child and self._child.stdin:
            with suppress(OSError):
                self._child.stdin.close()
            if force and self._is_busy and not self.news.is_last:
                kill(self._child)

    def unjudged(self) -> int:
        """Return how many of its games wait to be judged. None do once it is out or stopped."""
        return 0 if self.news.fault or self._must_stop else len(self.played) // 2

    def to_do(self) -> float:
        """Return what part of the task is still to be played or judged."""
        to_play = 0 if self.news.is_last else 1 - self.news.done
        return to_play + self.unjudged() / (self.task.options.games or 1)


def start_process(task: Task, prints: IO[bytes]) -> "subprocess.Popen[bytes]":
    """Start a Python on a task, in a group of its own that the keyboard's Ctrl-C does not reach."""
    import pickle
    import subprocess

    child = subprocess.Popen(
        [sys.executable, "-c", STARTER, AS_ENTRY],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=prints,
        # The first gives a set of strings one order in every run. The second keeps glibc from
        # reserving 64 MB for each thread.
        env=os.environ | {"PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    # The code and the task each go as one piece of bytes, which is unpacked only when it is needed.
    # Marshal takes only a plain str, and a debugger's __file__ is none.
    program = (list(map(str, sys.path)), __name__, str(__file__), marshal.dumps(PROGRAM_CODE))
    send(child.stdin, marshal.dumps(program) + marshal.dumps(pickle.dumps(task)))
    return child


def kill(child: "subprocess.Popen[bytes]") -> None:
    """End a process, and any that its player has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


class Replay(Player):
    """Plays an entry's games again, so that they can be judged out of that entry's reach."""

    def __init__(self, played: deque[int]) -> None:
        """Take the bet, and then the number of cards, of each game that is to come."""
        self._played = played

    def bet(self, funds: int) -> int:
        """Bet what the entry did, as far as that is legal."""
        return min(max(1, self._played[0]), funds)

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Take as many cards as the entry did."""
        return len(hand) < self._played[1]

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:
        """Move on to the next game."""
        self._played.popleft()
        self._played.popleft()


class Comparison:
    """Gives the entries turns at the cores, and reviews their games if that is asked for."""

    MOST_ALIVE = 32  # how many entries take turns; any others wait to begin
    STEP = 20  # how many games of one entry are judged before the same games of the next

    def __init__(self, options: Options, jobs: int) -> None:
        """Make an entry for each kind of seat, or for each share of one, to run on `jobs` cores."""
        from concurrent.futures import ThreadPoolExecutor

        # A thread reserves much memory, and a live entry has a few open files and a few threads.
        self._cores = ThreadPoolExecutor(min(jobs, room_for("RLIMIT_AS", 200_000_000)))
        self._most_alive = min(
            max(jobs, self.MOST_ALIVE), room_for("RLIMIT_NOFILE", 8), room_for("RLIMIT_NPROC", 8)
        )
        self._prints = Prints()
        brief = options._replace(seats={}, words=[])  # no entry need hear of the whole class
        self.entries = [
            Entry(task, self._prints.pipe)
            for kind in dict.fromkeys(options.seats.values())  # one kind has one set of figures
            for task in tasks_for(Kind(kind), brief, jobs)
        ]
        self._replays = {  # where the games of each entry are judged
            entry: entry.task.simulation(Replay(entry.played), coach=True)
            for entry in self.entries
            if options.coach
        }
        self._unfinished = self.entries.copy()  # those that have not ended; the first are alive
        self._turns: dict[Future[None], Entry] = {}  # the turns that are queued or under way

    def run(self, goes_on: Callable[[], bool]) -> None:
        """Carry out the tasks. Stop early if `goes_on`, which is asked often, returns False."""
        deadline = inf  # when a run that is stopping turns to force
        try:
            while self._unfinished or self._unjudged() or self._prints.waiting:
                if not goes_on():
                    deadline = min(deadline, time.monotonic() + TIME_TO_STOP + GRACE)
                    self._stop(force=time.monotonic() > deadline)
                self._queue_turns()
                self._prints.pass_on()
                self._judge()
                self._end_turns()
        finally:
            self._stop(force=False)
            self._cores.shutdown()
            self._prints.close()
        for entry, replay in self._replays.items():  # so that all figures are of the same games
            entry.news.finding = replay.result if replay.game.number else None

    def _queue_turns(self) -> None:
        """Queue a turn for each live entry that wants one, unless too many prints are waiting."""
        if self._prints.is_far_behind():
            return
        queued = set(self._turns.values())
        for entry in self._unfinished[: self._most_alive]:
            if entry not in queued and entry.wants_turn():
                self._turns[self._cores.submit(entry.take_turns)] = entry

    def _end_turns(self) -> None:
        """Note the turns that are over. With nothing else to do, wait a moment for one."""
        from concurrent.futures import FIRST_COMPLETED, wait

        patience = 0 if self._prints.waiting or self._unjudged() else POLL
        for turn in wait(self._turns, patience, FIRST_COMPLETED).done:
            entry = self._turns.pop(turn)
            if entry.news.is_last:
                to_stderr(entry.notice)
                self._unfinished.remove(entry)
                if not self._unfinished:
                    self._prints.close()

    def _stop(self, force: bool) -> None:
        """Tell the entries to stop. With force, kill any that is stuck, and drop older prints."""
        for entry in self.entries:
            entry.stop(force)
        if force:
            self._prints.skip_to_last_piece()

    def _unjudged(self) -> list[Entry]:
        """List the entries whose games wait to be judged."""
        return [entry for entry in self._replays if entry.unjudged()]

    def _judge(self) -> None:
        """Review a few games of the entries that are furthest behind, if any are waiting.

        All the entries meet the same deals, so in step the solver can answer from memory.
        """
        waiting = self._unjudged()
        start = min((self._replays[entry].game.number for entry in waiting), default=0)
        for entry in waiting:
            replay = self._replays[entry]
            end = min(start + self.STEP, replay.game.number + entry.unjudged())
            while replay.game.number < end:
                replay.play_stretch(end)


def room_for(limit: str, need: int) -> int:
    """Return how many things fit under one of the limits of ulimit, if each needs so much of it."""
    if sys.platform != "win32":
        import resource

        most, _ = resource.getrlimit(getattr(resource, limit))
        if most > 0:
            return max(1, most // need)
    return sys.maxsize


def tasks_for(kind: Kind, options: Options, jobs: int) -> list[Task]:
    """Make one task or, for a long simulation of a forgetful bot, a share of one for each job."""
    shares = 1
    if kind.text in FORGETFUL and options.games and not options.coach:
        shares = min(jobs, ceil(options.games / block_size(DECKS.read(options.decks))))
    return [Task(kind, options, share, shares) for share in range(shares)]


# ==== Terminal: reading ===========================================================================

LONGEST_LINE = 10_000  # the most characters in a line of input
LONGEST_NUMBER = 1_000  # the most characters in a number
MOST_BLANKS = 1_000_000  # more blank lines in a row come from a script that will never answer


class Quit(Exception):
    """The person playing has asked to leave."""


class EndOfInput(BlackjackError):
    """There are no more answers."""

    status = 1


class CannotRecord(BlackjackError):
    """The file that --record names cannot take any more."""

    status = 1


def quoted(text: str) -> str:
    """Quote a user's text for a message, shortened if it is long."""
    return repr(text if len(text) <= 30 else text[:27] + "...")


def whole_number(text: str) -> int:
    """Read a whole number, however people write one.

    >>> {whole_number(text) for text in ("1000", "1,000", "1_000", "1e3", "$1000", "1000.00")}
    {1000}
    """
    digits = text.strip().removeprefix("$").lstrip()
    if len(digits) > LONGEST_NUMBER:
        raise BlackjackError("it is too long")
    if digits.isdecimal():
        return int(digits)
    from fractions import Fraction

    # A sign, digits with any commas or underscores, decimals, and an exponent that is not huge.
    if re.fullmatch(r"[-+]?([1-9]\d?\d?(,\d{3})+|\d+(_\d+)*)(\.\d*)?([eE][-+]?\d{1,3})?", digits):
        ambiguous = re.fullmatch(r"[-+]?\d{1,3}\.\d{3}", digits)  # to many, 1.000 is a thousand
        number = Fraction(re.sub("[,_]", "", digits))  # exact, as a float would not be
        if number.denominator == 1 and not ambiguous:
            return number.numerator
    else:
        ambiguous = re.fullmatch(r"\d+([.,]\d+)+", digits)  # and to many, 1,0 is 1.0
    if ambiguous:
        raise BlackjackError("it is ambiguous with that point or comma")
    raise BlackjackError("it cannot be read as a whole number")


def is_terminal(stream: TextIO) -> bool:
    """Say whether a stream is a terminal. An editor's window may claim so, but has no device."""
    try:
        return stream.isatty() and os.isatty(stream.fileno())
    except (OSError, ValueError):
        return False


def hide_keys(undo: ExitStack) -> None:
    """Hide what is typed until `undo` closes, and then throw it away.

    Windows needs no such care, since it shows keys only at a prompt.
    """
    if sys.platform != "win32" and is_terminal(sys.stdin):
        import termios

        undo.enter_context(suppress(termios.error))  # a terminal that has gone has no keys
        modes = termios.tcgetattr(sys.stdin)
        undo.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, modes.copy())
        modes[3] &= ~termios.ECHO  # item 3 holds the flags, and this clears one
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)


def wait_for_enter(seconds: float) -> bool:
    """Wait a moment, and say whether Enter has been pressed."""
    if not is_terminal(sys.stdin):
        time.sleep(seconds)
        return False
    if sys.platform == "win32":
        import msvcrt

        time.sleep(seconds)
        keys = ""
        while msvcrt.kbhit():
            keys += msvcrt.getwch()
        return "\r" in keys
    else:  # noqa: RET505 (mypy reads a test of the platform only as if and else)
        from select import select

        return bool(select([sys.stdin], [], [], seconds)[0])


class Tee:
    """Takes the place of stdout for players. It remembers the end of what they have printed."""

    def __init__(self, out: TextIO) -> None:
        """Pass everything on to the real stream."""
        self._out = out
        self.printed = ""  # the table shows this again, since a new picture would cover it

    def write(self, text: str) -> int:
        """Write the text, and remember it."""
        self.printed = (self.printed + text)[-2000:]
        return self._out.write(text)

    def __getattr__(self, name: str) -> object:
        """Leave all else, such as flush(), to the real stream."""
        return getattr(self._out, name)


class Console:
    """Where prompts go, and where answers come from: a person, or a script."""

    def __init__(self, out: TextIO, redraws: bool, strict: bool, ctrl_c: CtrlC) -> None:
        """Talk on `out`, and listen on stdin."""
        self.stdout = sys.stdout  # the real one, which the json style keeps for its games
        self.out = out  # where text goes
        self.tee = Tee(out)  # where players' text goes
        self.redraws = redraws  # whether a picture can replace the last one
        self.strict = strict  # whether a wrong or unread answer ends the run
        self.ctrl_c = ctrl_c
        # Whether a person types the answers: at a terminal, or in a notebook that replaces input().
        self.live = sys.stdin.isatty() or not isinstance(input, BuiltinFunctionType)
        self.line_number = 0  # how many lines have been read
        self._recording = ""  # the file in which accepted answers are saved, if there is one

    def ask(self, prompt: str) -> str:
        """Show a prompt and return the answer. A script's answer is echoed, as if typed."""
        self.stdout.flush()  # a program must see all the finished games before it answers
        try:
            self.ctrl_c.check()
            if self.live:
                return self._answer_in(self._typed_line(prompt))
            self.out.write(prompt)
            self.out.flush()
            answer = self._next_in_script()
        except (BlackjackError, KeyboardInterrupt):
            self.out.write("\n")
            raise
        self.out.write(printable(answer) + "\n")
        return answer

    def start_recording(self, path: str, words: list[str]) -> None:
        """Create the file for --record, and begin it with the options that repeat the run."""
        import shlex

        line = printable(f"# args: {shlex.join(words)}")
        if len(line) > LONGEST_LINE:
            raise BlackjackError(
                f"--record: the options would take over {LONGEST_LINE:,} characters"
            )
        try:
            open(path, "x").close()
        except OSError as error:
            raise BlackjackError(f"--record {path}: {error.strerror}: choose another") from None
        self._recording = os.path.abspath(path)  # since players change the folder
        self.record(line)

    def record(self, line: str) -> None:
        """Add a line to the recording, if there is one."""
        if self._recording:
            try:
                with open(self._recording, "ab") as file:
                    file.write(f"{line}\n".encode(errors="replace"))
            except OSError as error:
                raise CannotRecord(f"cannot write {self._recording}: {error.strerror}") from error

    def finish(self) -> None:
        """End the run. Under --strict, refuse a script that has answers left."""
        self.out.flush()
        if self.strict and not self.live:
            with suppress(EndOfInput):
                answer = quoted(self._next_in_script())
                raise BlackjackError(f"line {self.line_number}: {answer} was left unread")

    def _typed_line(self, prompt: str) -> str:
        """Show a prompt, and return the line that a person types, or "" if the input has ended."""
        if is_terminal(sys.stdin) and is_terminal(self.out):
            with suppress(ImportError):
                import readline  # noqa: F401 (loading it lets input() edit the line)
        try:
            with redirect_stdout(self.out), redirect_stderr(self.out):  # not a student's streams
                return input(prompt) + "\n"
        except (EOFError, NotImplementedError):  # the second is from a notebook that runs unwatched
            return ""

    def _next_in_script(self) -> str:
        """Return the answer on the script's next line that has one."""
        for _ in range(MOST_BLANKS + 1):
            try:
                line = sys.stdin.readline(LONGEST_LINE + 1)
            except OSError as error:
                raise BlackjackError(f"the input cannot be read: {error}") from error
            if answer := self._answer_in(line):
                return answer
        raise BlackjackError(f"over {MOST_BLANKS:,} blank lines in a row: a script must answer")

    def _answer_in(self, line: str) -> str:
        """Return a line without its padding and comment. Refuse one that cannot be an answer."""
        if not line:
            raise EndOfInput("the input ended before the game did")
        self.line_number += 1
        answer = line.partition("#")[0].strip()
        if re.search("[\udc80-\udcff]", answer):  # the bytes that could not be decoded
            fault = "is not UTF-8: save the script as UTF-8"
        elif len(line.rstrip("\n")) > LONGEST_LINE:
            fault = f"has over {LONGEST_LINE:,} characters: give one answer a line"
        else:
            return answer
        raise BlackjackError(f"line {self.line_number} of the input {fault}")


# ==== Terminal: laying out text ===================================================================

COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32}  # and their escape codes
COLOUR_CODE = r"\x1b\[\d*m"  # matches what switches a colour on or off


def paint(text: str, colour: str) -> str:
    """Return the text in a colour. A screen without colours takes them out again."""
    return f"\x1b[{COLOURS[colour]}m{text}\x1b[0m"


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    """Return the columns that text takes. Its colours take none."""
    return sum(map(letter_width, re.sub(COLOUR_CODE, "", text)))


@lru_cache
def letter_width(letter: str) -> int:
    """Return the columns that a letter takes: two for a wide one, and none for an accent."""
    from unicodedata import category, east_asian_width

    is_wide = east_asian_width(letter) in "WF"
    is_unseen = category(letter) in ("Mn", "Cf")
    return 1 + is_wide - is_unseen


def pad(text: str, width: int, side: str = "<") -> str:
    """Fill text out to a width, keeping it to the left (<) or to the right (>)."""
    spaces = " " * (width - width_of(text))
    return text + spaces if side == "<" else spaces + text


def join_nonempty(gap: str, *pieces: str) -> str:
    """Join those of the pieces that are not empty."""
    return gap.join(filter(None, pieces))


def fold(pieces: Iterable[str], width: int, gap: str = " ") -> list[str]:
    """Join pieces into lines that fit a width, and indent all the lines but the first."""
    lines: list[str] = []
    for piece in pieces:
        if not lines:
            lines.append(piece)
        elif width_of(lines[-1] + gap + piece) <= width:
            lines[-1] += gap + piece
        else:
            lines.append(f"  {piece}")
    return lines


def wrap(lines: Iterable[str], width: int) -> list[str]:
    """Break the lines that are too wide between their words."""
    wrapped = []
    for line in lines:
        if width_of(line) <= width:
            wrapped.append(line)
        else:
            wrapped += fold(re.findall(r"^ *\S+|\S+", line), width)
    return wrapped


def grid(rows: Sequence[Sequence[str]], sides: str, width: float = inf) -> list[str]:
    """Line rows up in columns, two spaces apart, or one if that would be too wide.

    `sides` has a < for each column that keeps to the left, and a > for each on the right.
    """
    sizes = [max(map(width_of, column)) for column in zip(*rows)]
    gap = "  " if sum(sizes) + 2 * (len(sizes) - 1) <= width else " "
    return [gap.join(map(pad, row, sizes, sides)).rstrip() for row in rows]


def window_size(stream: TextIO) -> tuple[int, int]:
    """Return the usable columns and rows. A file has 80 by 24, so that it is the same anywhere."""
    columns = rows = 0
    with suppress(OSError, ValueError):  # it is a file, or Windows' NUL, which has no size
        columns, rows = os.get_terminal_size(stream.fileno())
    # Some terminals wrap a line that reaches the last column, and pressing Enter takes a row.
    return (columns or 80) - 1, (rows or 24) - 1


def counted(number: int, noun: str) -> str:
    """Write a number of things: 1 deck, 2 decks."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: int) -> str:
    """Write an amount of money: -$1,000."""
    return f"${amount:,}".replace("$-", "-$")


def total_of(hand: Hand) -> str:
    """Write a hand's total as players say it: 17, or soft 17. With no cards there is none."""
    if hand.soft and hand.total < BEST_TOTAL:
        return f"soft {hand.total}"
    return str(hand.total or "")


def value_names(cards: Iterable[Card]) -> list[str]:
    """Name each value among the cards once, lowest first: 7, 10, A."""
    names = {card.value: "A" if card.rank == "A" else str(card.value) for card in cards}
    return [names[value] for value in sorted(names)]


def to_json(fields: object) -> str:
    """Write one line of JSON."""
    import json

    return json.dumps(fields)


# ==== Terminal: reports on a game =================================================================


@lru_cache
def ratio(payout: float) -> str:
    """Write a payout as casinos do: 3:2."""
    from fractions import Fraction

    fraction = Fraction(payout).limit_denominator(100)
    return f"{fraction.numerator}:{fraction.denominator}"


def house_rules(rules: Rules) -> list[str]:
    """Say where the dealer stands, and what wins pay."""
    stop = 4  # the search starts from the lowest hand, two 2s
    while stop < BEST_TOTAL and rules.dealer_hits(stop, False):
        stop += 1
    facts = [f"dealer stands on {stop}"]
    if stop < BEST_TOTAL and rules.dealer_hits(stop, True):
        facts = [f"dealer hits soft {stop}"]
    if rules.betting:
        pays = f"wins pay {ratio(rules.payout(WIN))}"
        if rules.payout(BLACKJACK) != rules.payout(WIN):
            pays += f", blackjack {ratio(rules.payout(BLACKJACK))}"
        facts.append(pays)
    return facts


def help_report(rules: Rules) -> list[str]:
    """Explain the rules and the commands, leaving out what these rules lack."""
    facts = house_rules(rules)
    if rules.is_blackjack(BEST_TOTAL):
        facts.append("a two-card 21 wins at once")
    facts.append(f"a tie is a {rules.outcome(20, 20)}")
    if rules.endless:
        cards = ['Cards are the numbers 1 to 11, all equally likely. Every total is "hard".']
        counting = []
    else:
        cards = [
            "J, Q and K count 10. An ace counts 11, or 1 if that busts.",
            'A total with an ace as 11 is "soft". Any other is "hard".',
        ]
        counting = [
            "count: the unseen cards, and the Hi-Lo count (the true count is per deck left)",
            "Hi-Lo adds 1 for each 2 to 6 that is seen, and takes 1 for each ten or ace.",
        ]
    return [
        'Get nearer 21 than the dealer. Over 21 is "bust": you lose.',
        *cards,
        "; ".join(facts).capitalize() + ".",
        "odds, hint: the next card's chances, and the better move",
        "chart: the basic plays; the columns are the dealer's card",
        "stats: each seat's record",
        "quit: leave; open bets are returned" if rules.betting else "quit: leave",
        *counting,
    ]


def count_report(game: Game) -> list[str]:
    """Describe the unseen cards, and what a card counter makes of them."""
    shoe = game.shoe
    if not isinstance(shoe, Shoe):
        return ["There is nothing to count: each card from 1 to 11 is always equally likely."]
    low, high = low_and_high(game.unseen)
    spare = max(0, len(shoe) - shoe.reserve + 1)  # once these have gone, a shuffle is due
    return [
        "Unseen: " + " ".join(f"{rank}:{count}" for rank, count in game.unseen_ranks().items()),
        f"{counted(spare, 'card')} left before the next shuffle, of {len(shoe):,} in the shoe",
        f"Hi-Lo: running count {high - low:+}, true count {game.table.true_count:+.1f}",
    ]


def basic_chart(rules: Rules) -> Chart:
    """Return the chart of the basic player."""
    return Interview(BasicPlayer(), rules, decks=1).chart()


def chart_report(chart: Chart, rules: Rules) -> list[str]:
    """Lay out a chart. Rows that are alike are joined, and a star marks what is not basic."""
    basic = basic_chart(rules)

    def row_for(hand: str) -> tuple[bool, list[str]]:
        """Return what two rows must share to be joined: their softness and their marked plays."""
        pairs = zip(chart[hand], basic[hand])
        return "soft" in hand, [play if play == best else f"{play}*" for play, best in pairs]

    lines = [chart_line("", value_names(terms_of(rules).cards))]
    for (_, plays), hands in groupby(chart, row_for):
        label, *others = hands
        if others:
            label += "-" + others[-1].split()[1]  # hard 13 to hard 16 make hard 13-16
        lines.append(chart_line(label, plays))
    return lines


def chart_line(label: str, cells: list[str]) -> str:
    """Set out one row of a chart."""
    columns = "".join(cell.ljust(3) for cell in cells)
    return label.ljust(12) + columns.rstrip()


def habit_name(habit: Habit) -> str:
    """Describe a habit: hit on hard 17 against 7, 10, A."""
    return f"{habit.move} on {habit.hand} against {', '.join(value_names(habit.against))}"


def habits_report(review: Review, price: Callable[[float], str]) -> list[str]:
    """List the three costliest habits, and the cost of following the chart."""
    lines = [
        f"  {habit_name(habit)}: {counted(habit.times, 'time')}, {price(habit.cost)}"
        for habit in review.habits[:3]
    ]
    if review.by_the_chart:
        lines.append(f"  the chart's play, against the unseen cards: {price(review.by_the_chart)}")
    return lines


class History:
    """A seat's record and the course of its fortunes, in memory that does not grow."""

    STEPS = 16  # the most steps in the sparkline
    BARS = "▁▂▃▄▅▆▇█"  # its heights
    COUNTS = ("games", "wins", "draws", "losses", "blackjacks", "busts")  # what is counted

    def __init__(self) -> None:
        """Start with no games."""
        self._counts: Counter[str] = Counter()
        self._nets = [0]  # the net gain after each step of the sparkline; the last is up to date
        self._stride = 1  # the games in one step

    def note(self, seat: Seat, game: int) -> None:
        """Count a seat's result in the game with this number, unless it is counted already."""
        noted = self._counts["games"]  # a seat misses no game until it is broke
        if not seat.outcome or game == noted:
            return
        self._counts.update(
            games=1,
            wins=seat.gain > 0,
            draws=seat.gain == 0,
            losses=seat.gain < 0,
            blackjacks=seat.outcome == BLACKJACK,
            busts=seat.outcome == BUST,
        )
        if noted % self._stride == 0:  # this game begins a step
            self._nets.append(self._nets[-1])
        self._nets[-1] += seat.gain
        if game == self.STEPS * self._stride:  # the sparkline is full, so join its steps in pairs
            del self._nets[1::2]
            self._stride *= 2

    def cells(self) -> list[str]:
        """Return the counts, the net gain, and a sparkline of that gain."""
        counts = [f"{self._counts[name]:,}" for name in self.COUNTS]
        low = min(self._nets)
        span = max(self._nets) - low or 1
        bars = [self.BARS[(net - low) * (len(self.BARS) - 1) // span] for net in self._nets]
        return [*counts, f"{self._nets[-1]:+,}", "".join(bars)]


# ==== Terminal: reports on a comparison ===========================================================

Fields = dict[str, object]  # one object of JSON, or one row of CSV


class Report(ABC, Generic[Item]):
    """What a comparison has found: one row for each seat, written as text, JSON or CSV."""

    COLUMNS: tuple[str, ...] = ()  # the names of a seat's figures

    def __init__(self, options: Options, entries: list[Entry]) -> None:
        """Gather the entries' last news."""
        self.faults: dict[str, str] = {}  # each kind that is out, and the reason
        self._options = options
        self._inherited: dict[str, InheritedMoves] = {}  # what each kind's row says of its moves
        self._found: dict[str, list[Item]] = defaultdict(list)  # each share's finding, by kind
        for entry in entries:
            kind = entry.task.kind.text
            self._inherited[kind] = told_in_row(entry.news.inherited, options)
            if entry.news.fault:
                self.faults[kind] = entry.news.fault
            elif entry.news.finding is not None:
                self._found[kind].append(cast(Item, entry.news.finding))
            elif kind not in self._found:  # only a simulation has a figure when it is cut short
                self.faults[kind] = f"{kind}: interrupted"
        self._ranked = {  # the seats that are not out, and their kinds
            name: kind for name, kind in options.seats.items() if kind not in self.faults
        }
        self._setting = f"{options.rules_name} rules"  # for the heading
        if not options.rules.endless:
            self._setting += f", {counted(DECKS.read(options.decks), 'deck')}"

    def _figures(self, name: str) -> Sequence[object]:
        """Return what stands under COLUMNS for a seat that is not out."""
        return self._found[self._ranked[name]]

    @abstractmethod
    def _lines(self) -> list[str]:
        """Describe the seats that are not out. There is at least one."""

    def _heading(self) -> Fields:
        """Return what JSON says before the seats."""
        return {}

    def _review(self, name: str) -> Review | None:
        """Return the review of a seat that is not out, if there is one."""
        return None

    def _shortfall(self, name: str) -> str:
        """Say how far a seat got, if it has figures but Ctrl-C cut them short."""
        return ""

    def text(self) -> str:
        """Write the report for a person."""
        if not self._ranked:
            return ""
        lines = self._lines()
        out = [self._label(name) for name in self._options.seats if name not in self._ranked]
        if out:
            lines.append(f"Out: {', '.join(out)}")
        return "\n".join(map(printable, lines)) + "\n"

    def json(self) -> str:
        """Write the report as one object, with the seats in the order given."""
        return to_json(self._heading() | {"seats": self._rows(review_for_json)}) + "\n"

    def csv(self) -> str:
        """Write the report as a gradebook. Its byte-order mark makes Excel read it as UTF-8."""
        import csv

        columns = ["name", "kind", *self.COLUMNS, "out"]
        if self._options.coach:
            columns += REVIEW_COLUMNS
        out = io.StringIO()
        writer = csv.DictWriter(out, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        for name, row in zip(self._options.seats, self._rows(review_for_csv)):
            if name in self._ranked:
                whose_moves = self._inherited[self._ranked[name]].notice
                row["out"] = join_nonempty("; ", self._shortfall(name), whose_moves)
            writer.writerow({column: as_cell(value) for column, value in row.items()})
        return "\ufeff" + out.getvalue()

    def _rows(self, review_fields: Callable[[Review], Fields]) -> list[Fields]:
        """Return each seat's figures and any review, or else why it is out."""
        rows = []
        for name, kind in self._options.seats.items():
            row: Fields = {"name": name, "kind": kind}
            if kind in self.faults:
                row["out"] = self.faults[kind]
            else:
                row.update(zip(self.COLUMNS, map(rounded, self._figures(name))))
                if owner := self._inherited[kind].owner:
                    row["moves_from"] = owner
                if review := self._review(name):
                    row.update(review_fields(review))
            rows.append(row)
        return rows

    def _label(self, name: str) -> str:
        """Name a seat and its kind."""
        return f"{name} ({self._options.seats[name]})"


def told_in_row(inherited: InheritedMoves, options: Options) -> InheritedMoves:
    """Return what a row says of inherited moves: nothing, if it measures the student's own bets."""
    has_free_bets = options.mode == "simulate" and options.rules.betting and not options.bet
    if has_free_bets and inherited.has_own_bet and not options.coach:
        return InheritedMoves()
    return inherited


def rounded(figure: object) -> object:
    """Round a fraction to six places, and leave anything else as it is."""
    return round(figure, 6) if isinstance(figure, float) else figure


def as_cell(value: object) -> object:
    """Put a ' before text that a spreadsheet would take for a formula.

    That goes for text after a semicolon too, since some spreadsheets start a new cell there.
    """
    if not isinstance(value, str):
        return value
    return printable(re.sub(r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])""", r"\1'", value))


REVIEW_COLUMNS = ("mistakes_cost", "mistakes_margin", "costliest_habit")  # what --coach adds to CSV


def review_for_csv(review: Review) -> Fields:
    """Give what a gradebook says of a bot's mistakes."""
    costliest = habit_name(review.habits[0]) if review.habits else ""
    return dict(zip(REVIEW_COLUMNS, [rounded(review.rate), rounded(review.margin), costliest]))


def review_for_json(review: Review) -> Fields:
    """Give all that is known of a bot's mistakes. Each cost is for one game."""
    habits = [
        {
            "move": habit.move,
            "hand": habit.hand,
            "against": sorted({card.value for card in habit.against}),
            "times": habit.times,
            "cost": rounded(habit.cost / review.games),
        }
        for habit in review.habits
    ]
    mistakes = {
        "times": review.times,
        "cost": rounded(review.rate),
        "margin": rounded(review.margin),
        "by_the_chart": rounded(review.by_the_chart / review.games),
        "habits": habits,
    }
    return {"mistakes": mistakes}


class SimulationReport(Report[Result]):
    """Ranks simulated seats, and gives the verdict."""

    COLUMNS = ("wins", "draws", "losses", "return", "margin", "behind", "behind_margin")
    FORMATS = ("{:,}", "{:,}", "{:,}", "{:+.2%}", "±{:.2%}", "{:.2%}", "±{:.2%}")  # for a person

    def __init__(self, options: Options, entries: list[Entry]) -> None:
        """Add up the shares of each kind's run, and rank the seats by their returns."""
        super().__init__(options, entries)
        results = {kind: reduce(Result.add, shares) for kind, shares in self._found.items()}
        batches = {batch for result in results.values() for batch in result.stakes}
        estimates = {kind: Estimate(result, batches) for kind, result in results.items()}
        self._estimates = {name: estimates[kind] for name, kind in self._ranked.items()}  # by seat
        self._names = sorted(self._ranked, key=lambda name: -self._estimates[name].rate)  # in order
        self._games = [result.games for result in results.values()]

    def _figures(self, name: str) -> Sequence[object]:
        """Return the record, the return and the gap to the leader."""
        estimate = self._estimates[name]
        leader = self._estimates[self._names[0]]
        return [
            estimate.result.wins,
            estimate.result.draws,
            estimate.result.losses,
            estimate.rate,
            estimate.margin,
            leader.rate - estimate.rate,
            estimate.margin_from(leader),
        ]

    def _heading(self) -> Fields:
        """Return the length of the run, its seed and the verdict."""
        best = self._unbeaten(self._ranked)
        return {"games": max(self._games, default=0), "seed": self._options.seed, "best": best}

    def _review(self, name: str) -> Review | None:
        """Return the review of a seat's moves, if there is one."""
        return self._estimates[name].result.review

    def _shortfall(self, name: str) -> str:
        """Say how many games a seat played, unless it played them all."""
        games = self._estimates[name].result.games
        if games == self._options.games:
            return ""
        return f"stopped after {games:,} of {self._options.games:,} games"

    def _lines(self) -> list[str]:
        """Give the ranking, the verdict, and any reviews."""
        played = counted(max(self._games), "game")
        if min(self._games) < max(self._games):
            played = f"{min(self._games):,} to {played}"
        lines = [f"{played}, {self._setting}: returns with 95% margins", *self._table()]
        best = self._unbeaten(self._names)
        if len(best) > 1:
            lines.append(f"Best seat: too close to call ({', '.join(best)})")
        elif len(self._names) > 1:
            lines.append(f"Best seat: {best[0]}")
        for name in self._names:
            if review := self._review(name):
                lines += review_report(self._label(name), review)
        return lines

    def _table(self) -> list[str]:
        """Set out the figures, and draw each return as a bar in the room that they leave."""
        rows = [["seat", "kind", *self.COLUMNS[:-1], "margin"]]
        for name in self._names:
            cells = map(str.format, self.FORMATS, self._figures(name))
            rows.append([printable(name), printable(self._ranked[name]), *cells])
        rows[1][-2:] = ["", ""]  # the leader is behind nobody
        narrowest = width_of(grid(rows, "<<>>>>>>>", width=0)[0])
        length = min(max(4, 77 - narrowest), 11)  # what is left of 80 columns, from 4 to 11
        bars = draw_bars([self._estimates[name] for name in self._names], length)
        return grid([[*row, bar] for row, bar in zip(rows, bars)], "<<>>>>>>><", width=79)

    def _unbeaten(self, names: Iterable[str]) -> list[str]:
        """Return those of the seats that no other is surely ahead of."""
        best = unbeaten(set(self._estimates.values()))
        return [name for name in names if self._estimates[name] in best]


def review_report(label: str, review: Review) -> list[str]:
    """Say what a bot's mistakes cost, as shares of one bet for each game."""
    cost = f"{review.rate:.2%} ±{review.margin:.2%} of a bet a game"
    habits = habits_report(review, lambda cost: f"{cost / review.games:.2%}")
    return [f"{label}: {counted(review.times, 'mistake')}, costing {cost}", *habits]


def draw_bars(estimates: list[Estimate], length: int) -> list[str]:
    """Draw a scale, and under it each return as a dot with its margin to either side."""
    spans = [(each.rate - each.margin, each.rate, each.rate + each.margin) for each in estimates]
    low = min(map(min, spans))
    high = max(map(max, spans))
    scale = f"{low:+.0%}".ljust(length - 4) + f"{high:+5.0%}"
    bars = [scale if length > 8 else ""]  # a short bar has no room for two figures
    for span in spans:
        left, dot, right = (round((point - low) / (high - low) * length) for point in span)
        bars.append(" " * left + "─" * (dot - left) + "●" + "─" * (right - dot))
    return bars


class ExactReport(Report[float]):
    """Ranks seats by their exact returns."""

    COLUMNS = ("return",)

    def _lines(self) -> list[str]:
        """Give the ranking."""
        rows = [["seat", "kind", "return"]]
        for name, kind in sorted(self._ranked.items(), key=lambda seat: -self._found[seat[1]][0]):
            rows.append([printable(name), printable(kind), f"{self._found[kind][0]:+.6f}"])
        return [f"One game alone, {self._setting}: exact returns", *grid(rows, "<<>", width=79)]


class ChartReport(Report[Chart]):
    """Shows how each seat plays."""

    COLUMNS = ("chart",)

    def _lines(self) -> list[str]:
        """Give the charts, with a blank line between them."""
        lines = []
        for name, kind in self._ranked.items():
            title = f"{self._label(name)}: H hits, S stands, * differs from basic"
            lines += ["", title, *chart_report(self._found[kind][0], self._options.rules)]
        return lines[1:]


# The report of each mode of comparison.
REPORTS: dict[str, type[ChartReport | ExactReport | SimulationReport]] = {
    "chart": ChartReport,
    "exact": ExactReport,
    "simulate": SimulationReport,
}


class Progress:
    """Shows how far a long comparison has got, on stderr if that is a terminal."""

    INTERVAL = 0.5  # the seconds between two lines

    def __init__(self, entries: list[Entry]) -> None:
        """Start the clock."""
        self._entries = entries
        self._shown = time.monotonic()  # when the line was last shown
        self._line = ""  # what it says
        # The pace changes when an entry ends, so it is timed from then. For each number of entries
        # still playing, this has the time and the work to do when that number was first seen.
        self._starts: dict[int, tuple[float, float]] = {}

    def show(self) -> None:
        """Bring the line up to date, if that is due."""
        now = time.monotonic()
        if now < self._shown + self.INTERVAL or not is_terminal(sys.stderr):
            return
        self._shown = now
        playing = [entry for entry in self._entries if entry.to_do()]
        to_do = sum(entry.to_do() for entry in playing) / len(self._entries)
        then, to_do_then = self._starts.setdefault(len(playing), (now, to_do))
        clock = ""
        if to_do < to_do_then:
            minutes, seconds = divmod(ceil((now - then) * to_do / (to_do_then - to_do)), 60)
            clock = f", {minutes:,}:{seconds:02} left"
        kinds = dict.fromkeys(printable(entry.task.kind.text) for entry in playing)
        self.write(
            f"{1 - to_do:.0%} done{clock}; {len(kinds):,} playing: {', '.join([*kinds][:9])}"
        )

    def write(self, line: str) -> None:
        """Put a line in place of the last, cut to fit the window. An empty one leaves no trace."""
        if line or self._line:
            columns, _ = window_size(sys.stderr)
            line = fold(line.split(" "), columns)[0]
            write_stderr(f"\r{pad(line, width_of(self._line))}\r")
            self._line = line


# ==== Terminal: styles ============================================================================


HUMAN = "human"  # the kind of a seat that a person plays


class Coach:
    """Judges people's moves, and words the hint, their mistakes and the verdict on them."""

    UNIT = ""  # what follows an amount where there are no bets

    def __init__(self, game: Game, pupils: Iterable[Seat]) -> None:
        """Start a review for each seat whose moves are to be judged."""
        self.game = game
        self._reviews = {seat: Review() for seat in pupils}

    def judge(self, seat: Seat, hit: bool) -> Mistake | None:
        """Review the move that a seat has chosen, and return the mistake if it is one."""
        if seat not in self._reviews:
            return None
        return self._reviews[seat].judge(seat.hand, hit, self.game.table, seat.bet or 1)

    def verdicts(self) -> list[str]:
        """Sum up everyone's moves."""
        lines = []
        for seat, review in self._reviews.items():
            right = f"{review.moves - review.times:,} of {review.moves:,} moves right"
            score = f"{seat.name}: {right}; mistakes cost {self.price(review.cost)}"
            lines += self.verdict(score, review)
        return lines

    def hint(self, seat: Seat) -> str:
        """Give a seat's better move."""
        move, hit, stand = self.game.table.hint(seat.hand)
        returns = f"hit {hit:.4f}, stand {stand:.4f}".replace("-0.0000", "0.0000")
        return f"{seat.name}: hint: {move} (expected return: {returns})"

    def lesson(self, seat: Seat, mistake: Mistake) -> list[str]:
        """Name a mistake and its price."""
        move = f"{mistake.move} on {total_of(seat.hand)} against {self.game.table.up_card.rank}"
        better = f"{mistake.better} is better by {self.price(mistake.loss * (seat.bet or 1))}"
        return [f"{seat.name}: mistake: {move}; {better} on average"]

    def verdict(self, score: str, review: Review) -> list[str]:
        """Sum up one person's moves, beginning with the score."""
        return [f"{score} on average"]

    def price(self, amount: float) -> str:
        """Write the size of an average gain or loss. With no bets, a game is worth 1."""
        if self.game.rules.betting:
            return f"${abs(amount):,.2f}"
        return f"{abs(amount):.2f}{self.UNIT}"


class Style(Observer):
    """A way to show a game and word its prompts. Each subclass tells of the play in its own way."""

    COACH = Coach  # the kind of coach whose wording suits this style

    def __init__(self, game: Game, console: Console, options: Options) -> None:
        """Show a game on a console."""
        self.game = game
        self.console = console
        self.options = options
        self.people: list[Seat] = []  # the seats that people play
        self.bots: dict[Seat, str] = {}  # the other seats, each with its kind in brackets
        for seat, kind in zip(game.seats, options.seats.values()):
            if kind == HUMAN:
                self.people.append(seat)
            else:
                self.bots[seat] = printable(f"({kind})")

    def game_started(self, shuffled: bool) -> None:
        """List a new order of the cards as the assignment does, if asked to."""
        shoe = self.game.shoe
        is_new_order = shuffled or self.game.number == 1
        if self.options.show_shoe and is_new_order and isinstance(shoe, Shoe):
            self.say(f"{self.game.decks} decks of cards in random order:")
            for start in range(0, len(shoe.order), 26):
                self.say(" ".join(map(str, shoe.order[start : start + 26])))

    def game_abandoned(self) -> None:
        """Say that the game is off, and show any funds."""
        self.say("— game abandoned: open bets are returned —")
        if self.game.rules.betting:
            self.say_funds()

    def close(self, summary: list[str]) -> None:
        """End the run, with the summary if there is one."""
        if summary:
            self.say("— summary —", *summary)

    def label(self, seat: Seat) -> str:
        """Name a seat in the summary."""
        return seat.name

    def width(self) -> float:
        """Return the columns that the summary may use."""
        return inf

    def remark(self, seat: Seat, hand: Hand) -> list[str]:
        """Return the line, if any, that a seat's player says about a hand's last card."""
        words = seat.player.remark(hand)
        return [f'{seat.name}: "{printable(words)}"'] if words else []

    def opening_remarks(self, seat: Seat) -> list[str]:
        """Return what a seat's player says about its first two cards."""
        return self.remark(seat, Hand(seat.hand.cards[:1])) + self.remark(seat, seat.hand)

    def say(self, *lines: str) -> None:
        """Show some lines."""
        self.console.out.write("\n".join(lines) + "\n")

    def say_funds(self) -> None:
        """Show what each seat has, the dealer's last."""
        seats = (*self.game.seats, self.game.dealer)
        funds = [f"{seat.name} ($): {seat.funds}" for seat in seats]
        self.say("— display remaining funds —", *funds)

    def say_odds(self, seat: Seat) -> None:
        """Show the odds for a seat's next card."""
        bust, low, middle, high = self.game.table.odds(seat.hand)
        chances = f"bust {bust:.1%}, low {low:.1%}, middle {middle:.1%}, high {high:.1%}"
        self.say(f"{seat.name}: next card: {chances}")

    def teach(self, lesson: list[str]) -> None:
        """Show what the coach says of a mistake."""
        self.say(*lesson)

    def ask(self, prompt: str) -> str:
        """Show a prompt, and return the answer."""
        return self.console.ask(prompt)

    def bet_prompt(self, seat: Seat, last_bet: int = 0) -> str:
        """Return the prompt for a seat's bet. A subclass may first say something."""
        return f"{seat.name}: place bet (max={seat.funds}) >>> "

    def move_prompt(self, seat: Seat) -> str:
        """Return the prompt for a seat's move. A subclass may first say something."""
        return f"{seat.name}:{seat.hand!r} hit or stand? >>> "

    def again_prompt(self) -> tuple[str, str]:
        """Return the prompt for another game, and the answer that Enter stands for."""
        return "*** another game? ", "y"


class PlainStyle(Style):
    """The running commentary of the assignments' sample runs. Bots' answers look as if typed."""

    MOVES = "— hit or stand for players —"  # the heading over the players' turns
    _heading = ""  # the heading last printed in this game

    def _begin(self, heading: str) -> None:
        """Show a heading, unless the last lines are already under it."""
        if heading != self._heading:
            self._heading = heading
            self.say(heading)

    def _gets_card(self, seat: Seat, hand: Hand) -> list[str]:
        """Describe a seat getting the last card of a hand."""
        line = f"{seat.name}: gets a card -> {hand[-1].name} {hand!r}"
        return [line, *self.remark(seat, hand)]

    def game_started(self, shuffled: bool) -> None:
        """Announce a shuffle and, in an automatic run, the game's number."""
        self._heading = ""
        if shuffled:
            self.say("— the cards are shuffled —")
        super().game_started(shuffled)
        if self.options.automatic:
            self.say(f"====== auto game {self.game.number} ========")

    def bet_prompt(self, seat: Seat, last_bet: int = 0) -> str:
        """Put the bet under its heading."""
        self._begin("— place your bets —")
        return super().bet_prompt(seat)

    def bet_placed(self, seat: Seat) -> None:
        """Show a bot's bet."""
        if seat in self.bots and not (self.options.automatic or self.game.fixed_bet):
            self.say(f"{self.bet_prompt(seat)}{seat.bet}")

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Tell the deal card by card or, with no bets, as the second assignment does."""
        up_card = self.game.table.up_card
        lines = []
        if self.game.rules.betting:
            for seat in seats:
                lines += self._gets_card(seat, Hand(seat.hand.cards[:1]))
            lines += self._gets_card(self.game.dealer, Hand([up_card]))
            for seat in seats:
                lines += self._gets_card(seat, seat.hand)
            hidden = f"Dealer: gets a card -> X:xx ({up_card!r}, hidden)"
            self.say("— everyone gets 2 cards —", *lines, hidden)
        else:
            for seat in seats:
                lines += [f"{seat.name}: {seat.hand}", *self.opening_remarks(seat)]
            self.say("— the hands —", *lines, f"Dealer: ({up_card!r}, X)")

    def move_prompt(self, seat: Seat) -> str:
        """Put the move under its heading."""
        self._begin(self.MOVES)
        return super().move_prompt(seat)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Show a bot's move."""
        if seat in self.bots:
            self.say(self.move_prompt(seat) + ("hit" if hit else "stand"))

    def card_drawn(self, seat: Seat) -> None:
        """Show the dealer's card. A player's appears in its next prompt, or in its result."""
        if seat is self.game.dealer:
            self.say(*self._gets_card(seat, seat.hand))
        elif remark := self.remark(seat, seat.hand):
            self.say(*remark)

    def hidden_card_shown(self) -> None:
        """Show the dealer's two cards."""
        heading = "— resolve the game with the remaining players —"
        self.say(heading, f"Dealer now has cards {self.game.dealer.hand!r}")

    def settled(self, seat: Seat) -> None:
        """Say what a seat wins or loses. With no bets, only a bust is told before the end."""
        result = f"{'lost' if seat.gain < 0 else 'wins'} {abs(seat.gain)} with"
        cards = ", ".join([card.name for card in seat.hand])
        if not self.game.rules.betting:
            if seat.outcome == BUST:
                self._begin(self.MOVES)
                self.say(f"{seat.name}: busts with {seat.hand}")
        elif seat.outcome == BLACKJACK:
            self._begin("— winning outright by blackjack —")
            self.say(f"{seat.name}: {result} Blackjack ({cards})")
        elif seat.gain:
            self.say(f"{seat.name}: {result} ({cards})")
        else:
            self.say(f"{seat.name}: draws with the dealer.")

    def game_ended(self) -> None:
        """Show the funds or, with no bets, the winners and their hands."""
        if self.game.rules.betting:
            self.say_funds()
        else:
            winners = [f"{seat.name}: {seat.hand}" for seat in self.game.seats if seat.gain > 0]
            self.say("— the winners —", *(winners or ["Nobody beat the dealer."]))


class JsonStyle(Style):
    """One line of JSON on stdout for each finished game. Its console is on stderr."""

    def move_prompt(self, seat: Seat) -> str:
        """Name the up card, which nothing else in this style would show in time."""
        self.say(f"Dealer shows {self.game.up_card}")
        return super().move_prompt(seat)

    def game_ended(self) -> None:
        """Write the game. Seats that sat out are not in it."""
        dealer = self.game.dealer
        seats = [
            {
                "name": name,  # just as it was given
                "kind": kind,
                "bet": seat.bet,
                **self._holding(seat),
                "result": seat.outcome,
                "net": seat.gain if seat.bet else 0,
                "funds": seat.funds,
            }
            for seat, (name, kind) in zip(self.game.seats, self.options.seats.items())
            if seat.outcome
        ]
        game = {
            "game": self.game.number,
            "dealer": {**self._holding(dealer), "funds": dealer.funds},
            "seats": seats,
        }
        self.console.stdout.write(to_json(game) + "\n")

    @staticmethod
    def _holding(seat: Seat) -> Fields:
        """Describe a seat's hand."""
        return {"cards": [card.name for card in seat.hand], "total": seat.hand.total}


# ==== Terminal: the table =========================================================================


class Picture:
    """A game as it stands, drawn as lines of text."""

    def __init__(self, game: Game, bots: dict[Seat, str], width: int) -> None:
        """Draw a game in so many columns. `bots` gives the kind of each bot's seat."""
        self._game = game
        self._bots = bots
        self._width = width

    def seats(self, height: int) -> list[str]:
        """Draw boxes if they fit, or else rows, or else only the dealer and the seat in play."""
        game = self._game
        seats = [game.dealer, *game.seats]
        if 3 * len(seats) <= height:
            boxes = self._boxes(seats)
            if max(map(width_of, boxes)) <= self._width:
                return boxes
        # The seats are counted first, since it would be slow to draw a crowd just to measure it.
        if game.turn and (len(seats) > height or len(self._rows(seats)) > height):
            seats = list(dict.fromkeys([game.dealer, game.turn]))  # the turn may be the dealer's
        return self._rows(seats)

    def title(self) -> str:
        """Write the top line: as many of the rules as fit, and the game's number."""
        rules = self._game.rules
        cards = "cards 1 to 11" if rules.endless else counted(self._game.decks, "deck")
        facts = [paint("Blackjack", "bold"), cards, *house_rules(rules)]
        if not rules.betting:
            facts.append("1 point a game")
        elif not rules.is_blackjack(BEST_TOTAL):
            facts.insert(2, "no blackjacks")
        number = f" game {self._game.number:,}"
        room = self._width - len(number)
        return pad(fold(facts, room, " · ")[0], room) + number

    def _boxes(self, seats: list[Seat]) -> list[str]:
        """Draw each seat on three rows, with its cards side by side."""
        rows = []
        for seat in seats:
            faces = [f"│{face}│" for face in self._faces(seat, size=3)]
            state = join_nonempty("  ", "".join(faces), total_of(seat.hand), self._status(seat))
            # A kind and a bet go under the name. If either is missing, the blank comes last.
            labels = [*filter(None, [self._kind(seat), self._bet(seat)]), "", ""]
            rows.append([pad(f"{self._name(seat)}  {self._funds(seat)}", 16), "┌───┐" * len(faces)])
            rows.append([f"  {labels[0]}", state])
            rows.append([f"  {labels[1]}", "└───┘" * len(faces)])
        return grid(rows, "<<")

    def _rows(self, seats: list[Seat]) -> list[str]:
        """Draw each seat on one row, or on more where the window is too narrow for it."""
        rows = []
        for seat in seats:
            who = join_nonempty(" ", self._name(seat), self._kind(seat))
            faces = pad(" ".join(self._faces(seat, size=0)), 15)
            state = self._status(seat)
            if not seat.outcome:
                state = join_nonempty(", ", self._bet(seat), state)
            rows.append([who, self._funds(seat), faces, total_of(seat.hand), state])
        return wrap(grid(rows, "<><><", self._width), self._width)

    def _name(self, seat: Seat) -> str:
        """Write a seat's name, marked if it is in play."""
        return paint(f"▶ {seat.name}", "bold") if seat is self._game.turn else f"  {seat.name}"

    def _kind(self, seat: Seat) -> str:
        """Write a bot's kind."""
        return paint(self._bots[seat], "dim") if seat in self._bots else ""

    def _funds(self, seat: Seat) -> str:
        """Write a seat's funds, if there are funds."""
        return dollars(seat.funds) if self._game.rules.betting else ""

    @staticmethod
    def _bet(seat: Seat) -> str:
        """Write a seat's bet, once it has one."""
        return f"bet {dollars(seat.bet)}" if seat.bet else ""

    def _faces(self, seat: Seat, size: int) -> list[str]:
        """Write a seat's cards, each in at least `size` columns, and any that is face down."""
        cards = seat.hand.cards
        if seat is self._game.dealer and self._game.up_card and not cards:
            cards = (self._game.up_card,)
        faces = []
        for card in cards:
            face = card.rank.center(size)
            if card.suit:
                face = card.rank.ljust(size - 1) + SUITS[card.suit]
            if card.suit in ("H", "D"):
                face = paint(face, "red")
            faces.append(face)
        if len(faces) == 1:  # only the dealer ever shows one card alone
            faces.append(paint("▒" * (size or 2), "dim"))
        return faces

    def _status(self, seat: Seat) -> str:
        """Say how things stand for a seat."""
        if seat.outcome:
            return self._result(seat)
        if seat.hand.total > BEST_TOTAL:
            return "bust"
        if seat.stands or seat.hand.total == BEST_TOTAL:
            return "stands"
        if seat is not self._game.dealer:
            return "" if self._game.can_play([seat]) else paint("out of funds", "dim")
        if seat.hand and not self._game.turn:  # the game is over, and the dealer had no turn
            return "no seat left to beat"
        return ""

    def _result(self, seat: Seat) -> str:
        """Say what a seat has won or lost, and why."""
        amount = f" {dollars(abs(seat.gain))}" if seat.bet else ""
        reason = self._reason(seat)
        if seat.gain > 0:
            return paint(f"wins{amount}: {reason}", "green")
        if seat.gain < 0:
            return paint(f"loses{amount}: {reason}", "red")
        return f"draws: {reason}"

    def _reason(self, seat: Seat) -> str:
        """Give the reason for a seat's result."""
        low, high = sorted([seat.hand.total, self._game.dealer.hand.total])
        if seat.outcome in (BLACKJACK, BUST):
            return seat.outcome
        if high > BEST_TOTAL:
            return "dealer busts"
        if high > low:
            return f"{high} beats {low}"
        return f"{high} {'only ties' if seat.gain < 0 else 'ties'} {low}"


def obeys_escapes(stream: TextIO, undo: ExitStack) -> bool:
    """Say whether escape codes work on a stream. Windows is asked to obey until `undo` closes."""
    if not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from ctypes import byref, c_ulong, c_void_p, windll

        kernel = windll.kernel32
        console = c_void_p(kernel.GetStdHandle(-11))  # that of stdout
        mode = c_ulong()
        if not kernel.GetConsoleMode(console, byref(mode)):
            return False
        undo.callback(kernel.SetConsoleMode, console, mode.value)
        return bool(kernel.SetConsoleMode(console, mode.value | 4))  # 4 is "virtual terminal"
    return True


class Pacer:
    """Makes the table's pauses.

    A person has a few seconds of patience between two prompts. Each pause takes a share of what is
    left, so the pauses grow shorter, and the whole wait is never long.
    """

    PATIENCE = 3.0  # the seconds of pauses between two prompts, at most
    QUIET = 0.5  # after Enter has skipped a pause, a prompt waits until it has rested this long
    SLICE = 0.05  # the seconds between two looks for a key

    def __init__(self, console: Console) -> None:
        """Pause only where someone can watch the table change."""
        self.patience = self.PATIENCE  # the seconds that pauses may still take
        self._console = console
        self._skipping = False  # whether Enter has been pressed since the last prompt

    def would_pause(self, share: float) -> bool:
        """Say whether a pause would be long enough to see."""
        return self._console.redraws and not self._skipping and share * self.patience > 0.03

    def pause(self, share: float) -> None:
        """Spend a share of the patience that is left."""
        if self.would_pause(share):
            self._skipping = self.wait(share * self.patience)
            self.patience *= 1 - share

    def await_quiet(self) -> None:
        """Get ready for a prompt: drop what has been typed, and renew the patience.

        If someone is pressing Enter to hurry, wait until that stops, or it would answer the prompt.
        """
        if not self._console.live:
            self.pause(1 / 3)  # a script would answer before anyone could look
        while self.wait(self.QUIET if self._skipping else 0):
            self._skipping = True
        self._skipping = False
        self.patience = self.PATIENCE

    def wait(self, seconds: float) -> bool:
        """Wait, drop what is typed, and say whether Enter cut that short. Ctrl-C ends it too."""
        slices = max(1, ceil(seconds / self.SLICE))
        with ExitStack() as undo:
            hide_keys(undo)
            for _ in range(slices):
                if wait_for_enter(seconds / slices):
                    return True
                if self._console.ctrl_c.pressed:
                    break
        return False


class TableCoach(Coach):
    """The coach at the table, who speaks in sentences and gives reasons."""

    UNIT = " points"

    def hint(self, seat: Seat) -> str:
        """Say which move is better, and what each is worth."""
        hint = self.game.table.hint(seat.hand)
        bet = seat.bet or 1
        hit = self._expected(hint.hit * bet)
        stand = self._expected(hint.stand * bet)
        if hint.move == "hit":
            return f"Better to hit: on average that {hit}, and standing {stand}."
        return f"Better to stand: on average that {stand}, and hitting {hit}."

    def _expected(self, gain: float) -> str:
        """Say what a move comes to: loses $4.09."""
        return f"{'wins' if gain > 0 else 'loses'} {self.price(gain)}"

    def lesson(self, seat: Seat, mistake: Mistake) -> list[str]:
        """Name a mistake and its price, and give the reason."""
        table = self.game.table
        risk = f"A hit busts {table.odds(seat.hand).bust:.0%} of the time"
        busts = f"{table.dealer_busts():.0%}"
        hope = f"the dealer busts {busts} from that card"
        if self.game.rules.dealer_hits(seat.hand.total, False):
            hope = f"standing wins only if the dealer busts ({busts})"
        lines = [*super().lesson(seat, mistake), f"  {risk}; {hope}."]
        if mistake.by_the_chart:
            lines.append("  That was the chart's play: the unseen cards make the difference.")
        return lines

    def verdict(self, score: str, review: Review) -> list[str]:
        """List the costliest habits too. Say nothing of a person who has not moved."""
        if not review.moves:
            return []
        return [f"{score} in all", *habits_report(review, self.price)]


class TableStyle(Style):
    """The whole table at a glance, redrawn from the top of the window as the game goes."""

    COACH = TableCoach
    SPARE_ROWS = 3  # the rows kept under the table, so that it seldom has to change its layout
    BOTS_ALONE = 30  # the most seconds of pauses in a whole run that no person is playing in

    def __init__(self, game: Game, console: Console, options: Options) -> None:
        """Start with nothing drawn."""
        super().__init__(game, console, options)
        self._pacer = Pacer(console)
        self._remarks: list[str] = []  # what the players have said in this game
        self._lessons: list[str] = []  # what stays under the table to the end of this game
        self._odds: list[str] = []  # what stays there while a move is being asked for
        self._notes: list[str] = []  # what stays there until the next answer
        self._picture: list[str] = []  # what was last drawn above the notes, if it still stands
        self._explained: set[str] = set()  # the answers that a newcomer has been told of

    def game_started(self, shuffled: bool) -> None:
        """Begin a new page, and greet a newcomer."""
        self._remarks = []
        self._lessons = []
        super().game_started(shuffled)
        if self.console.redraws:
            if len(self._notes) > 5:  # a long listing of the shoe goes above the page
                super().say(*self._notes)
                self._notes = ["Scroll up for the shoe's order."]
            _, rows = window_size(self.console.out)
            self.console.out.write("\n" * rows)  # this pushes the last game into the scrollback
        if shuffled:
            self._notes.insert(0, "The cards are shuffled.")
        if not self.game.can_play(self.people):
            share = self.BOTS_ALONE / (self.options.games or 1)
            self._pacer.patience = min(Pacer.PATIENCE, share)
        elif self.game.number == 1:
            self.say("Get closer to 21 than the dealer without going over.")

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Hear what is said about the opening hands."""
        for seat in seats:
            self._remarks += self.opening_remarks(seat)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Hold the picture for a bot's move."""
        self._odds = []
        if seat in self.bots:
            self._linger(seat)

    def card_drawn(self, seat: Seat) -> None:
        """Hold the picture for the dealer's card, and for a card that makes 21 or busts."""
        self._remarks += self.remark(seat, seat.hand)
        if seat is self.game.dealer or seat.hand.total >= BEST_TOTAL:
            self._linger(seat)

    def hidden_card_shown(self) -> None:
        """Hold the picture for the dealer's cards. From now on no Ctrl-C may take a bet back."""
        self.console.ctrl_c.held = True
        self._linger(self.game.dealer)

    def settled(self, seat: Seat) -> None:
        """Hold the picture for a blackjack. Other results appear with the next picture."""
        if seat.outcome == BLACKJACK:
            self._linger(seat)

    def game_ended(self) -> None:
        """Pause on the results, if another game follows without a prompt."""
        if self._people_are_broke() and self.game.can_play(self.bots):
            self._lessons.append("No person has funds left: only the bots can play on.")
        self._picture = []  # the results have yet to be drawn
        if self.game.number < (self.options.games or 0):
            self._draw()
            self._pacer.pause(2 / 3)
            self._clear_notes()
        self.console.ctrl_c.held = False

    def game_abandoned(self) -> None:
        """Say that the game is off."""
        self._odds = []
        bets = ": open bets are returned" if self.game.rules.betting else ""
        self.say(f"You left this game{bets}.")

    def close(self, summary: list[str]) -> None:
        """Leave the last game on the screen, and below it the summary, if there is one."""
        if self._notes or not self._picture:
            self._draw()
        if summary:
            super().say("", *summary)

    def label(self, seat: Seat) -> str:
        """Name a seat, and a bot's kind."""
        return join_nonempty(" ", seat.name, self.bots.get(seat, ""))

    def width(self) -> int:
        """Return the columns that the window has now."""
        return window_size(self.console.out)[0]

    def say(self, *lines: str) -> None:
        """Keep some lines under the table until the next answer."""
        self._notes += lines

    def say_odds(self, seat: Seat) -> None:
        """Keep a seat's odds under the table until it has moved."""
        bust, low, middle, high = self.game.table.odds(seat.hand)
        least, *_, most = value_names(terms_of(self.game.rules).cards)
        kinds = f"low {least}-6: {low:.0%}, middle 7-9: {middle:.0%}, high 10-{most}: {high:.0%}"
        self._odds = [f"Next card busts {bust:.0%} ({kinds})"]

    def teach(self, lesson: list[str]) -> None:
        """Keep what the coach says of a mistake under the table, to the end of the game."""
        self._lessons += lesson

    def ask(self, prompt: str) -> str:
        """Show a prompt under the table, and return an answer that was typed after it appeared."""
        self._draw()
        try:
            self._pacer.await_quiet()
            return super().ask(prompt)
        finally:
            self._clear_notes()

    def bet_prompt(self, seat: Seat, last_bet: int = 0) -> str:
        """Ask for a bet, and offer the last one again if the seat can afford it."""
        self._explain_once("a bet")
        choices = f"1 to {seat.funds:,}"
        if self.console.live and 0 < last_bet <= seat.funds:
            choices += f", Enter for {last_bet:,}"
        return f"{seat.name}, your bet? ({choices}) >>> "

    def move_prompt(self, seat: Seat) -> str:
        """Ask for a move."""
        self._explain_once("h to hit (take a card), s to stand")
        return f"{seat.name}, hit or stand? (h, s, hint, help) >>> "

    def again_prompt(self) -> tuple[str, str]:
        """Offer another game. Enter takes it, unless the bots would play alone."""
        if self._people_are_broke():
            return "Another game? (y, Enter or n, stats) >>> ", "n"
        return "Another game? (Enter or y, n, stats) >>> ", "y"

    def _explain_once(self, answers: str) -> None:
        """Tell a newcomer what to type, at the first prompt of each kind."""
        if answers not in self._explained:
            self._explained.add(answers)
            self.say(f"Type {answers}, help for more, q to leave.")

    def _people_are_broke(self) -> bool:
        """Say whether there are people, and none of them can play on."""
        return bool(self.people) and not self.game.can_play(self.people)

    def _linger(self, seat: Seat) -> None:
        """Hold the picture for a seat. A Ctrl-C in the pause only cuts it short, for now."""
        share = 1 / 4  # the dealer's
        if seat in self.bots:
            share /= len(self.game.seats)
        elif seat in self.people:
            share = 1 / 3  # the longest, since a person may go on typing from habit
        if self._pacer.would_pause(share):
            ctrl_c = self.console.ctrl_c
            was_held = ctrl_c.held
            ctrl_c.held = True
            self._draw()
            self._pacer.pause(share)
            ctrl_c.held = was_held

    def _clear_notes(self) -> None:
        """Forget the lines that have had their time on the screen."""
        self._notes = []
        self.console.tee.printed = ""

    def _draw(self) -> None:
        """Draw the table in the room that the lines below it leave."""
        width, height = window_size(self.console.out)
        printed = []
        if self.console.redraws:  # the picture will cover what the players have printed
            printed = self.console.tee.printed.expandtabs().splitlines()
        notes = wrap([*map(printable, printed), *self._odds, *self._notes], width)
        lessons = wrap(self._lessons, width)
        room = height - 4  # the title, two blank lines and the prompt take the other rows
        picture = Picture(self.game, self.bots, width)
        seats = picture.seats(room - max(self.SPARE_ROWS, len(lessons + notes)))
        room -= len(seats + notes)  # the rest is for the latest remarks and lessons
        if not self.game.turn:  # a finished game keeps all its lessons, however tall that makes it
            room = max(room, len(lessons))
        talk = wrap(self._remarks, width) + lessons
        latest = talk[max(0, len(talk) - room) :]
        self._show([picture.title(), "", *seats, "", *latest], notes, height)

    def _show(self, picture: list[str], notes: list[str], height: int) -> None:
        """Draw over the last picture if that can be done. If not, print only what is new."""
        is_new = picture != self._picture
        self._picture = picture
        if self.console.redraws and (is_new or len(picture) < height):
            # Go to the top, and clear the rest of each line and then of the window.
            text = "\x1b[H" + "\x1b[K\n".join([*picture, *notes, "\x1b[J"])
        elif is_new:
            text = "\n".join(["", *picture, *notes, ""])
        else:
            text = "\n".join([*notes, ""])
        if not self.console.redraws or os.environ.get("NO_COLOR"):
            text = re.sub(COLOUR_CODE, "", text)
        self.console.out.write(text)
        self.console.out.flush()


STYLES = {"plain": PlainStyle, "table": TableStyle, "json": JsonStyle}  # the styles of a game


# ==== Terminal: people ============================================================================


class Question:
    """A question that is put to a person until it is answered. Commands such as help work too."""

    MOST_REFUSALS = 100  # this many in a row show that a script has lost its place

    def __init__(self, session: "Session", prompt: str, advice: str, enter: str = "") -> None:
        """Prepare to ask. `advice` says what to type, and `enter` is what Enter stands for."""
        self._session = session
        self._style = session.style
        self._console = session.console
        self._prompt = prompt
        self._advice = advice
        self._enter = enter
        self._refusals = 0  # how many there have been

    def ask(self, read: Callable[[str], Item]) -> Item:
        """Return the meaning of the first answer that `read` does not refuse."""
        while True:
            try:
                answer = self._style.ask(self._prompt)
            except KeyboardInterrupt:
                self._console.record("quit")
                raise
            word = answer.lower() or self._enter
            if word in ("q", "quit", "exit"):
                self._console.record(answer)
                raise Quit
            if self._obey(word):
                self._console.record(answer)
                continue
            try:
                meaning = read(word)
            except BlackjackError as fault:
                self._refuse(answer, str(fault))
            else:
                self._console.record(answer or word)
                return meaning

    def _obey(self, word: str) -> bool:
        """Reply to a command, and say whether the word was one."""
        say = self._style.say
        game = self._session.game
        mover = self._session.mover()
        if word in ("?", "help"):
            say(f"Now: {self._advice}.", *help_report(game.rules))
        elif word == "count":
            say(*count_report(game))
        elif word == "stats":
            say(*self._session.summary())
        elif word == "chart":
            say("basic: H hits, S stands", *chart_report(basic_chart(game.rules), game.rules))
        elif word == "odds" and mover:
            self._style.say_odds(mover)
        elif word == "hint" and mover:
            say(self._session.coach.hint(mover))
        else:
            return False
        return True

    def _refuse(self, answer: str, fault: str) -> None:
        """Explain what is wrong with an answer. Too many refusals end a script."""
        if answer.lower().startswith(("double", "split", "insurance", "surrender")):
            fault = "these rules have no doubling, splitting, insurance or surrender"
        elif answer.lower() in ("odds", "hint"):
            fault = "it needs a hand to play"
        elif len(answer.removeprefix("$").split()) > 1:
            fault = "give one answer a line, with no spaces in it"
        message = f"{quoted(answer) if answer else 'Enter'}: {fault}; {self._advice}"
        line = f"line {self._console.line_number}"
        if self._console.strict:
            raise BlackjackError(f"{line}: {message}")
        self._style.say(f"! {message}.")
        self._refusals += 1
        if self._refusals == self.MOST_REFUSALS and not self._console.live:
            raise BlackjackError(f"{line}: {self._refusals} refusals in a row: check the script")


def read_bet(word: str, funds: int) -> int:
    """Return the bet that an answer means."""
    if word in ("max", "all"):
        return funds
    if not word:
        raise BlackjackError("there is no last bet to repeat")
    return legal_bet(whole_number(word), funds)


def read_move(word: str) -> bool:
    """Say whether an answer means to hit."""
    if word not in ("h", "hit", "s", "stand", "stay", "pass"):
        raise BlackjackError("it is not a move")
    return word in ("h", "hit")


def read_yes(word: str) -> bool:
    """Say whether an answer means yes."""
    if word not in ("y", "yes", "n", "no"):
        raise BlackjackError("it is neither yes nor no")
    return word in ("y", "yes")


class HumanPlayer(Player):
    """A person, or the script that stands in for one."""

    def __init__(self, session: "Session") -> None:
        """Play in a session, which has the means to ask."""
        self._session = session
        self._last_bet = 0  # what Enter repeats

    def bet(self, funds: int) -> int:
        """Ask for a bet, unless it is fixed."""
        session = self._session
        if session.game.fixed_bet:
            return funds
        assert session.game.turn
        prompt = session.style.bet_prompt(session.game.turn, self._last_bet)
        advice = f"type a bet up to {funds}, or max"
        question = Question(session, prompt, advice, enter=str(self._last_bet or ""))
        self._last_bet = question.ask(partial(read_bet, funds=funds))
        return self._last_bet

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Ask whether to hit, and let the coach judge the answer."""
        session = self._session
        seat = session.mover()
        assert seat
        prompt = session.style.move_prompt(seat)
        if session.options.odds:
            session.style.say_odds(seat)
        hit = Question(session, prompt, "type h to hit (take a card) or s to stand").ask(read_move)
        if mistake := session.coach.judge(seat, hit):
            session.style.teach(session.coach.lesson(seat, mistake))
        return hit


class Session:
    """One run at a table. It has the game, plays it to the end, and keeps each seat's record."""

    def __init__(
        self, options: Options, console: Console, new_bot: Callable[[str], Player]
    ) -> None:
        """Seat the people and the bots, and show their game in the style that is asked for."""
        self.options = options
        self.console = console
        kinds = options.seats.values()
        self.game = Game(
            [HumanPlayer(self) if kind == HUMAN else new_bot(kind) for kind in kinds],
            rules=options.rules,
            decks=options.decks,
            funds=options.funds,
            bet=options.bet,
            seed=options.seed,
            cards=options.cards,
            order=options.order,
        )
        for seat, name in zip(self.game.seats, options.seats):
            seat.name = printable(name)
        self.style = STYLES[options.style](self.game, console, options)
        self.game.observer = self.style
        self.coach = self.style.COACH(self.game, self.style.people if options.coach else [])
        self._histories = {seat: History() for seat in self.game.seats}

    def play(self) -> int:
        """Play until the run ends, and return the exit status."""
        try:
            self.game.play_round()
            while self._goes_on():
                self._note_results()
                self.game.play_round()
            self.console.ctrl_c.check()
        except Quit:
            pass
        except EndOfInput:
            if self.mover():  # between games, the input may end
                self._close()
                raise
        except KeyboardInterrupt:
            self._close()
            raise
        self._close()
        self.console.finish()
        return 0

    def mover(self) -> Seat | None:
        """Return the seat whose turn it is, if the cards are dealt and the game is not over."""
        return self.game.turn if self.game.up_card else None

    def summary(self) -> list[str]:
        """Return each seat's record, and what the coach makes of each person."""
        self._note_results()
        rows = [["seat", *History.COUNTS, "net", "funds" if self.game.rules.betting else "score"]]
        for seat, history in self._histories.items():
            rows.append([self.style.label(seat), *history.cells()])
        return grid(rows, "<>>>>>>><", self.style.width()) + self.coach.verdicts()

    def _goes_on(self) -> bool:
        """Say whether to play another game. If no number of games was given, ask."""
        game = self.game
        if not game.can_play(game.seats):
            self.style.say("All players are out of funds.")
            return False
        if self.options.games:
            # A recording saves Ctrl-C as the answer "quit", so there it must wait for a prompt.
            if not (self.options.record and game.can_play(self.style.people)):
                self.console.ctrl_c.check()
            return game.number < self.options.games
        prompt, enter = self.style.again_prompt()
        return Question(self, prompt, "type y to play on or n to stop", enter).ask(read_yes)

    def _note_results(self) -> None:
        """Bring the records up to date with the present game."""
        with self.console.ctrl_c:  # a result that is half noted would not add up
            for seat, history in self._histories.items():
                history.note(seat, self.game.number)

    def _close(self) -> None:
        """Abandon any unfinished game, and end the run, with the summary if one is wanted."""
        if self.mover():
            self.game.turn = None  # its open bets never left the seats, so nothing is owed
            self.style.game_abandoned()
        self.style.close(self.summary() if self.game.number >= self.options.summary_from else [])


# ==== Command line: reading the options ===========================================================

EXAMPLES = """\
examples:
  python blackjack.py -p 3 -d 2          (or /p:3 /d:2; also /s and /a:20)
  python blackjack.py --seed 1 --strict < script.txt
  python blackjack.py --seats basic "class/*.py" --simulate 2000 --coach"""  # ends the help
# The assignment's options. Git Bash drops the slash of /p:3, and turns /s into S:/.
SLASH_FORM = r"""(?x)
    (?!.*\.py)                                      # no player's file, such as d:bot.py
    (?: / | (?=.:) ) ([pdash?])                     # the option's letter, and then
    (?: :/ | (?<=[pda]) (?:[:=]|(?=\d)) ([^/\\]+) )?  # any value: /p:3, /p=3 or /p3
"""


def read_number(setting: Setting, text: str) -> int:
    """Read a whole number within the limits of a setting, which is named after its option."""
    try:
        number = whole_number(text)
    except BlackjackError as fault:
        raise BlackjackError(
            f"{setting.name} {quoted(text)}: {fault}: give a whole number"
        ) from None
    return setting.read(number)


class Parser(argparse.ArgumentParser):
    """Reads the command line, in the assignment's slash forms too."""

    def __init__(self) -> None:
        """Declare the options."""
        super().__init__(
            usage="python blackjack.py [options] [/?] [--version]",
            epilog=EXAMPLES,
            formatter_class=partial(
                argparse.RawDescriptionHelpFormatter, max_help_position=27, width=79
            ),
            allow_abbrev=False,  # an abbreviation would break when a later option shared it
        )
        self.color = is_terminal(sys.stdout)  # from 3.14, argparse would send IDLE escape codes too

        def add_number(flags: str, setting: Setting, help: str) -> None:
            """Add an option whose value is a whole number. Its help may quote the setting."""
            read = partial(read_number, setting._replace(name=flags.split()[-1]))
            add(*flags.split(), metavar="N", type=read, help=help.format(setting))

        add = self.add_argument  # adds to one group of the help, and is then moved on to the next
        add(
            "--version",
            action="version",
            version=f"blackjack {__version__}",
            help=argparse.SUPPRESS,
        )
        add_number("-p --players", SEATS, f"human seats (1; at most {SEATS_PER_DECK} a deck)")
        add(
            "--seats",
            action="extend",
            nargs="+",
            metavar="KIND",
            help="or kinds in order, as in human,even,Ann=human:"
            f" human, {', '.join(PLAYERS)}, FILE.py, FILE.py:CLASS",
        )
        add_number("-d --decks", DECKS, "decks in the shoe ({0.default}; at most {0.most:,})")
        add("--rules", type=str.lower, choices=RULES, help=f"the game to play ({USUAL_RULES})")
        add_number("--funds", FUNDS, "each seat's starting funds ({0.default})")
        add_number("--bet", BET, "every seat bets N, unasked")
        add_number("--games", GAMES, "stop after N games, unasked")
        add_number("-a --auto", GAMES._replace(least=0), "play N games without input")

        add = self.add_argument_group("scripts and output").add_argument
        add_number("--seed", SEED, "fix the shuffles")
        add("--cards", metavar="LIST", help='deal these first: "S:A 10h K"')
        add("--order", metavar="LIST", help="the same, as the numbers that -s prints")
        add("--record", metavar="FILE", help="save the run as a script")
        add("--strict", action="store_const", const=True, help="stop at a wrong or unread answer")
        add(
            "--style",
            type=str.lower,
            choices=[*STYLES, "csv"],
            help="table at a terminal, or else plain",
        )
        add("-s", "--show-shoe", action="store_const", const=True, help="list each shuffle")
        add("--odds", action=argparse.BooleanOptionalAction, help="give the next card's odds")
        add("--coach", action=argparse.BooleanOptionalAction, help="price mistakes and habits")
        add("--summary", action=argparse.BooleanOptionalAction, help="end with each seat's record")

        add = self.add_argument_group("comparing players").add_argument
        add_number("--simulate", GAMES, "rank the seats on the same N deals")
        add("--exact", action="store_const", const=True, help="rank them with no sampling")
        add("--chart", action="store_const", const=True, help="show how each one plays")
        add_number("--jobs", GAMES._replace(most=256), "use N cores (all)")

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        """Return the options as they were given. One that was left out is None."""
        dashed: list[str] = []
        for word in words:
            is_value = dashed and dashed[-1] in ("--seats", "--cards", "--order", "--record")
            is_card = "--cards" in dashed[-2:] and re.fullmatch(r"D:\d+", word)  # not /d:6
            dashed.append(word if is_value or is_card else with_dash(word))
        given, unknown = self.parse_known_args(dashed)
        if unknown:
            from difflib import get_close_matches

            flags = re.findall(r"--?[a-z][a-z-]*", self.format_help())
            near = get_close_matches(unknown[0].partition("=")[0].lower(), flags, 1, 0.7)
            cure = f"try {near[0]}" if near else "if it belongs to a list, put the list in quotes"
            self.error(f"unknown option {unknown[0]}: {cure}")
        for name, value in vars(given).items():
            if words_of(value) in ([], ["--"]):  # some versions of argparse let --name=-- through
                self.error(f"--{name} is empty: give it a value, or leave it out")
        return given

    def error(self, message: str) -> NoReturn:
        """Refuse the command line in one line, without a screen of usage."""
        raise BlackjackError(f"{message} (--help lists the options)")


def with_dash(word: str) -> str:
    """Return the usual form of a slash option, and any other word as it is."""
    form = re.fullmatch(SLASH_FORM, word.lower())
    if not form:
        return word
    flag = "-" + form[1].replace("?", "h")
    return join_nonempty("=", flag, form[2])


def read_options(words: Sequence[str]) -> Options:
    """Read and check the command line, and work out all that it leaves unsaid."""
    given = Parser().read(words)
    rules_name = given.rules or USUAL_RULES
    rules = find_rules(rules_name)
    terms_of(rules)  # a mistake in a house rule must show now, or a player would be blamed
    mode = next((mode for mode in REPORTS if getattr(given, mode)), "")
    seats = read_seats(given, mode)
    refuse_ignored(given, rules, mode, has_people=HUMAN in seats.values())
    seed = choose_seed(given.seed, any([given.cards, given.order, given.exact, given.chart]))
    is_watched = is_terminal(sys.stdin) and is_terminal(sys.stdout) and not given.auto
    style = given.style or ("table" if is_watched else "plain")
    at_table = style == "table" and not mode  # there the extras come unless they are turned off
    summary_from = inf
    if given.summary:
        summary_from = 0
    elif at_table and given.summary is None:
        summary_from = 2
    setting = {"decks": given.decks, "rules": given.rules}
    return Options(
        seats=seats,
        mode=mode,
        rules=rules,
        rules_name=rules_name,
        decks=given.decks,
        bet=given.bet,
        keywords="".join(f", {name}={value!r}" for name, value in setting.items() if value),
        seed=seed,
        is_seed_picked=given.seed is None and seed > 0,
        style=style,
        coach=at_table if given.coach is None else given.coach,
        funds=given.funds,
        cards=cards_for(rules, given.cards),
        order=read_numbers(Setting("--order", 0, least=0), given.order or ""),
        games=given.simulate or given.auto or given.games or rules.games,
        automatic=bool(given.auto),
        show_shoe=bool(given.show_shoe),
        odds=at_table if given.odds is None else given.odds,
        summary_from=summary_from,
        strict=bool(given.strict),
        record=given.record,
        words=words_to_repeat(given, seed),
        jobs=given.jobs,
    )


def words_to_repeat(given: argparse.Namespace, seed: int) -> list[str]:
    """List the options that repeat a run from a script."""
    words = []
    for name, value in (vars(given) | {"seed": seed, "record": None}).items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is False:
            words.append(f"--no-{name}")
        elif isinstance(value, list):
            words += [flag, *value]
        elif value not in (None, "table"):
            words += [flag, " ".join(str(value).split())]
    return words


def refuse_ignored(given: argparse.Namespace, rules: Rules, mode: str, has_people: bool) -> None:
    """Refuse any option that would have no effect."""
    chosen = {name.replace("_", "-") for name, value in vars(given).items() if value}
    if given.seed == 0:  # that is a choice, unlike -a 0 or --no-odds
        chosen.add("seed")
    for_play = "auto cards funds games odds order record show-shoe strict summary"
    for applies, reason, names in (  # in each of these cases, the named options are ignored
        (given.seats, "with --seats", "players"),
        (given.cards, "with --cards", "order"),
        (given.chart, "with --chart", f"{for_play} bet coach exact seed simulate"),
        (given.exact, "with --exact", f"{for_play} bet coach seed simulate"),
        (given.simulate, "with --simulate", for_play),
        (not mode, "without --simulate, --exact or --chart", "jobs"),
        (given.auto, "with -a", "games"),
        (rules.endless, "under rules with no deck", "decks order show-shoe"),
        (not rules.betting, "under rules with no bets", "bet funds"),
        (not has_people and not given.simulate, "when no person is playing", "coach odds"),
    ):
        for name in names.split():
            if applies and name in chosen:
                raise BlackjackError(f"--{name} has no effect {reason}: leave it out")
    if given.style == "csv" and not (given.simulate or given.exact):
        raise BlackjackError("--style csv is for --simulate and --exact: use json here")


def read_seats(given: argparse.Namespace, mode: str) -> dict[str, str]:
    """Return the kind of each seat, by its name."""
    person = HUMAN  # who plays the human seats
    if given.chart:
        person = "basic"
    elif given.auto or mode:
        person = "auto"
    seats: dict[str, str] = {}
    for word in given.seats or [HUMAN] * SEATS.read(given.players):
        for name, text in split_seats(word):
            for kind in read_kinds(text):
                seats[seat_name(name, seats)] = person if kind == HUMAN else kind
    SEATS._replace(name="the number of --seats").read(len(seats))
    return seats


def seat_name(name: str | None, seats: dict[str, str]) -> str:
    """Return the name of the next seat: the one that it was given, or else P and its number."""
    if name is None:
        name = f"P{len(seats) + 1}"
    if not name or name in seats or name.lower() == "dealer":
        raise BlackjackError(f"--seats: the name {name!r} is taken or empty: choose another")
    return name


def split_seats(word: str) -> Iterator[tuple[str | None, str]]:
    """Split a word of --seats into names and kinds. A file's name may hold a comma or an =."""
    name, _, text = word.partition("=")
    if files_for(word):
        yield None, word
    elif files_for(text) and "," not in name:
        yield name.strip(), text
    else:
        for entry in word.strip(", ").split(","):
            name, has_name, text = entry.partition("=")
            if has_name:
                yield name.strip(), text.strip()
            else:
                yield None, entry.strip()


def files_for(text: str) -> list[str]:
    """List the files that FILE or FILE:CLASS names or matches. Only * and ? are wild."""
    from glob import glob

    path, class_name = split_class(text)
    if os.path.isfile(path):
        return [text]
    paths = filter(os.path.isfile, glob(path.replace("[", "[[]"), recursive=True))
    return [join_nonempty(":", path, class_name) for path in sorted(set(paths))]


def read_kinds(text: str) -> list[str]:
    """Return the kinds of player that the text names: one, or one for each file that it matches."""
    known = [HUMAN, *PLAYERS]
    for kind in (text, text.lower()):
        if kind in known:
            return [kind]
    path, class_name = split_class(text)
    if re.search("[*?]", path):
        if files := files_for(text):
            return files
        raise BlackjackError(f"--seats: no file matches {path}")
    if class_name or path.lower().endswith(".py"):
        return [text]
    cure = f"use {', '.join(known)} or FILE.py, or write {text or 'NAME'}=human for a person"
    if os.path.isdir(path):
        cure = f"for a folder's files, write {os.path.join(text, '*.py')}"
    raise BlackjackError(f"--seats: unknown player {text!r}: {cure}")


def read_numbers(setting: Setting, text: str) -> list[int]:
    """Read a list of numbers within a setting's limits."""
    return [read_number(setting, word) for word in words_of(text)]


def cards_for(rules: Rules, text: str | None) -> str | None:
    """Return --cards as a Game takes it. Cards that are numbers may be written as any number is."""
    if text and rules.endless:
        numbers = read_numbers(Setting("--cards", 0, most=len(NUMBER_CARDS)), text)
        return " ".join(map(str, numbers))
    return text


# ==== Command line: running =======================================================================


def open_console(options: Options, ctrl_c: CtrlC, undo: ExitStack) -> Console:
    """Return the console for a style, and send what players print there until `undo` closes."""
    out = sys.stderr if options.style == "json" else sys.stdout
    redraws = options.style == "table" and obeys_escapes(out, undo)
    console = Console(out, redraws, options.strict, ctrl_c)
    undo.enter_context(redirect_stdout(console.tee))  # type: ignore[type-var]
    if options.style == "table":  # nothing typed ahead may reach the shell, even as players tidy up
        drop_keys = partial(Pacer(console).wait, 0)
        undo.callback(drop_keys)
        atexit.register(drop_keys)
    if redraws and is_terminal(sys.stderr):
        undo.enter_context(redirect_stderr(console.tee))  # type: ignore[type-var]
    return console


def open_table(options: Options, ctrl_c: CtrlC, undo: ExitStack) -> Session:
    """Set up the game that the options describe, until `undo` closes."""
    console = open_console(options, ctrl_c, undo)
    undo.callback(random.setstate, random.getstate())
    random.seed(f"{options.seed}/module")  # for the players that use it
    workspaces = Workspaces(ctrl_c)
    guests: list[Guest] = []  # the players that may be students' work
    if options.style == "json":
        undo.callback(keep_exit_off_stdout, guests)
    workspaces.route_exit_functions(undo)
    undo.callback(workspaces.enter, workspaces.host)
    undo.callback(let_players_go, guests, ctrl_c)
    file_at = cache(PlayerFile)  # a file is loaded once, however many seats it fills
    notices: dict[str, str] = {}  # what must be said of each kind's moves, if anything

    def new_bot(text: str) -> Player:
        """Return a new player of the kind that the text names."""
        workspaces.enter(workspaces.host)  # its path is relative to that folder
        kind = Kind(text)
        file = file_at(kind.path, workspaces)
        notices[text] = kind.examine(file).notice
        player = kind.new_player(file, options, ctrl_c)
        if isinstance(player, Guest):
            guests.append(player)
        return player

    session = Session(options, console, new_bot)
    workspaces.enter(workspaces.host)  # for its stderr, and for the folder of any recording
    for notice in notices.values():
        to_stderr(notice)
    if options.record:
        console.start_recording(options.record, options.words)
    return session


def let_players_go(guests: list[Guest], ctrl_c: CtrlC) -> None:
    """See that all that the players wrote is saved, even if Python goes on running."""
    if not guests:
        return
    # A press is left for main() to act on. Raised here, it would hide a fault that ended the run.
    with suppress(KeyboardInterrupt), ctrl_c:
        for guest in guests:
            guest.leave()
        flush_open_files()


def keep_exit_off_stdout(guests: list[Guest]) -> None:
    """Send to stderr what the players' last objects print when Python ends them."""
    if guests:
        flush_at_exit()
        atexit.register(ignore, guests)  # being an argument keeps them alive until the exit
        atexit.register(vars(sys).update, stdout=sys.__stderr__, __stdout__=sys.__stderr__)


OWN_GROUPS = "/proc/self/cgroup"  # where Linux names the control groups that this process is in
CPU_GROUP = r"(?m)^\d+:(?:|[^:]*\bcpu\b[^:]*):/(.*)"  # a line there: 0::/a/b or 4:cpu,cpuacct:/a/b
QUOTA_FILES = {  # for each version of Linux's groups: their folder, and the files of a quota
    "/sys/fs/cgroup": ["cpu.max"],
    "/sys/fs/cgroup/cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"],
}


def usable_cores() -> int:
    """Return how many cores this process may use, under its group's quota and any above that."""
    from pathlib import Path

    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    groups = {Path()}
    with suppress(OSError, ValueError):
        for own in re.findall(CPU_GROUP, Path(OWN_GROUPS).read_text()):
            groups.update([Path(own), *Path(own).parents])
    for group, (folder, names) in product(groups, QUOTA_FILES.items()):
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            text = " ".join(Path(folder, group, name).read_text() for name in names)
            quota, period = map(int, text.split())
            if quota > 0:
                cores = min(cores, ceil(quota / period))
    return cores


def compare(options: Options, ctrl_c: CtrlC) -> int:
    """Measure the seats, or do so until Ctrl-C, and print the report. Return the exit status."""

    def goes_on() -> bool:
        """Show the progress, and say whether the run is to go on."""
        progress.show()
        return not ctrl_c.pressed

    try:
        comparison = Comparison(options, options.jobs or usable_cores())
        progress = Progress(comparison.entries)
        ctrl_c.held = True
        comparison.run(goes_on)
    except (MemoryError, RuntimeError) as error:  # the second is for a thread that cannot start
        raise BlackjackError(f"{cause_of(error)}: use fewer --jobs, or raise the ulimit") from error
    ctrl_c.held = False
    progress.write("")
    report = REPORTS[options.mode](options, comparison.entries)
    for entry in comparison.entries:
        to_stderr(entry.news.inherited.notice)
    for name, kind in options.seats.items():
        if kind in report.faults:
            to_stderr(f"{name} is out: {report.faults[kind]}")
    write = {"json": report.json, "csv": report.csv}.get(options.style, report.text)
    sys.stdout.write(write())
    return 2 if report.faults else 0


def register_program() -> None:
    """Let pickle and students find this module by its name, as they cannot under a profiler."""
    if getattr(sys.modules.get(__name__), "Player", None) is not Player:
        program = ModuleType(__name__)
        vars(program).update(globals())
        sys.modules[__name__] = program


def prepare_streams(undo: ExitStack) -> None:
    """Make the standard streams UTF-8 and, until `undo` closes, make them wait when not ready."""
    if sys.stdout is None:
        raise OSError(errno.EBADF, "stdout is closed")
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):  # a stream that has been read stays as it is
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    write_utf8(sys.stdout)
    write_utf8(sys.stderr)
    for descriptor in (0, 1, 2):
        with suppress(OSError):
            if sys.platform != "win32" and not os.get_blocking(descriptor):
                os.set_blocking(descriptor, True)
                undo.callback(os.set_blocking, descriptor, False)
    undo.callback(sys.stdout.flush)


def let_exit_finish(signal_number: int, frame: object) -> None:
    """Hear a first Ctrl-C as Python exits. It must not cut a player's last work short."""
    signal.signal(signal.SIGINT, exit_now)


def exit_now(signal_number: int, frame: object) -> NoReturn:
    """Hear a second one, which ends an atexit function that is stuck."""
    try:
        flush_open_files()
    finally:
        os._exit(130)


def listen_for_ctrl_c(undo: ExitStack) -> CtrlC:
    """Take the place of Python's own handler until `undo` closes."""
    ctrl_c = CtrlC()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with suppress(ValueError):  # only the main thread has signals
            signal.signal(signal.SIGINT, ctrl_c.hear)
            undo.callback(atexit.register, signal.signal, signal.SIGINT, let_exit_finish)
            undo.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
    return ctrl_c


def main(argv: Sequence[str] | None = None) -> int:
    """Run with these arguments, or else with those of the process, and return the exit status."""
    if sys.argv == ["-c", AS_ENTRY]:
        serve()
    sys.stdin = sys.stdin or io.StringIO()  # a stream that is closed is None
    sys.stderr = sys.stderr or io.StringIO()
    last_words = ""  # how to repeat the run, once it is under way
    try:
        with ExitStack() as undo:
            prepare_streams(undo)
            ctrl_c = listen_for_ctrl_c(undo)
            undo.callback(sys.modules.update, sys.modules.copy())  # a host gets its modules back
            register_program()
            options = read_options(sys.argv[1:] if argv is None else argv)
            if options.mode:
                run: Callable[[], int] = partial(compare, options, ctrl_c)
            else:
                run = open_table(options, ctrl_c, undo).play
            if options.is_seed_picked:
                last_words = f"to repeat this run, add --seed {options.seed}"
            status = run()
        ctrl_c.check()
    except SystemExit as ending:  # after --help or --version
        status = int(ending.code or 0)
    except (BlackjackError, KeyboardInterrupt) as error:
        to_stderr(str(error))
        status = getattr(error, "status", 130)  # that is the usual one for Ctrl-C
    except OSError as error:
        with suppress(OSError, AttributeError):
            sys.stdout.close()  # or Python would try again at its exit
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows calls a broken pipe EINVAL
            to_stderr(f"cannot write the output: {error.strerror}")
        return 1
    to_stderr(last_words)
    return status


if __name__ == "__main__":
    # Where a student's Pool starts its workers afresh, each runs this file again, as __mp_main__.
    # It must find the file by its path, even after python -m, and offer it to the student's code.
    globals()["__spec__"] = None
    sys.exit(main())
elif __name__ == "__mp_main__":
    sys.modules["blackjack"] = sys.modules[__name__]
