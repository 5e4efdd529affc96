#!/usr/bin/env python3
"""Blackjack for the terminal: play it, script it, or compare ways of playing it.

Part one is the whole game. Players decide, observers report, and only Game moves cards and money.

    Cards         Card, Hand, and the shoes that cards come from
    Rules         when the dealer hits, who wins, and what a win pays
    Players       the Table that they see; Player, Dealer and the bots
    Game          seats, observers, and the steps of a round

Part two is built on it. Each section uses only those above it.

    Odds          the next card, the hint and exact returns; all that part one borrows
    Player files  loading a student's class, and naming the line at fault
    Comparing     --simulate, --exact and --chart, each player in a process of its own
    Terminal      answers, reports, the three styles of output, and HumanPlayer
    Command line  options and main()

To add a player, subclass Player, write wants_card(), and list the class in PLAYERS; or keep it in
a file of your own and seat it with --seats bold.py. To add a house rule, subclass Rules, override
one method, and list it in RULES.
"""

from __future__ import annotations

import sys

if sys.version_info < (3, 10):  # noqa: UP036 (an older Python must hear why it cannot go on)
    sys.exit(f"blackjack: this needs Python 3.10 or later, not {sys.version.split()[0]}")

# Modules that few runs need are imported where they are used, so that a game starts at once.
import argparse
import atexit
import errno
import gc
import inspect
import io
import os
import random
import re
import signal
import time
from abc import ABC, abstractmethod
from argparse import Namespace
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, groupby
from math import ceil, floor, fsum, inf, perm, sqrt
from random import Random
from typing import Any, NamedTuple, NoReturn, TextIO

__all__ = ["Card", "Hand", "Shoe", "Rules", "Table", "Seat", "Observer", "Game"]
__all__ += ["Player", "Dealer", "AutoPlayer", "BasicPlayer"]
__version__ = "2.0.0"


class BlackjackError(Exception):
    """A fault that the user can put right. Its text names the cause."""

    status = 2  # the exit status of a run that it ends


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
    value: int = field(init=False)  # what it counts, an ace as 11

    def __post_init__(self) -> None:
        """Set the value, in the one way that a frozen dataclass allows."""
        object.__setattr__(self, "value", VALUES[self.rank])

    def __repr__(self) -> str:
        """Write the card as the assignments do: S:A, or 7."""
        return f"{self.suit}:{self.rank}" if self.suit else self.rank


DECK = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)  # card n is DECK[n % 52]
NUMBER_CARDS = tuple(Card(str(n)) for n in range(1, 12))  # the cards of the simple game


class Hand:
    """The cards that someone holds. A hand never changes: taking a card makes a new one.

    >>> hand = Hand((Card("A", "S"), Card("6", "H")))
    >>> print(hand, "then", hand.plus(Card("K", "D")))
    (S:A, H:6 -> 17) then (S:A, H:6, D:K -> 17)
    """

    __slots__ = ("_cards", "_soft", "_total")

    def __init__(self, cards: Sequence[Card] = ()) -> None:
        """Hold `cards`. An ace counts 11 unless that busts the hand."""
        total = high_aces = 0
        for card in cards:
            total += card.value
            if card.rank == "A":
                high_aces += 1
        while total > BEST_TOTAL and high_aces:
            total -= 10
            high_aces -= 1
        self._cards = tuple(cards)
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

    def plus(self, card: Card) -> Hand:
        """Return this hand with `card` added."""
        return Hand(self._cards + (card,))

    def __len__(self) -> int:
        """Return the number of cards."""
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        """Go through the cards in the order dealt."""
        return iter(self.cards)

    def __repr__(self) -> str:
        """Write the cards and their total as the assignment does."""
        return f"({', '.join(map(repr, self.cards))} -> {self._total})"


class CardSource(ABC):
    """Where a game's cards come from."""

    decks = 0  # how many decks it is made of
    reserve = 0  # fewer undealt cards than this call for a shuffle
    order: Sequence[int] = ()  # the card numbers as last shuffled, top first
    _undealt: list[Card]  # the cards to come, the next one last

    def __len__(self) -> int:
        """Return the number of undealt cards."""
        return len(self._undealt)

    @abstractmethod
    def draw(self) -> Card:
        """Take the next card."""

    @abstractmethod
    def shuffle_if_low(self) -> bool:
        """Make sure of enough cards for a game, and say whether that took a shuffle."""

    @abstractmethod
    def unseen(self, hidden: Card | None) -> dict[str, int]:
        """Count by rank the cards that nobody has seen, the face-down card `hidden` among them."""


class Shoe(CardSource):
    """Decks shuffled together. The shoe lasts from game to game and never runs out inside one."""

    def __init__(self, decks: int, points: int, seed: str) -> None:
        """Await the first shuffle of `decks` decks by `seed`, for games of at most `points`."""
        lowest_first = sorted([1 if card.rank == "A" else card.value for card in DECK] * decks)
        enough = next(n for n, total in enumerate(accumulate(lowest_first), 1) if total >= points)
        self.reserve = max(enough, len(lowest_first) // 4)
        self.decks = decks
        self._undealt = []
        self.shuffles = 0  # how many there have been
        self._cards = DECK * decks  # every card, by number
        self._random = Random(seed)  # decides the shuffles
        # The steps of a shuffle: a place to fill, and how many cards could (a float, for speed).
        self._steps = [(last, last + 1.0) for last in range(len(self._cards) - 1, 0, -1)]
        self._ranks = dict.fromkeys(RANKS, len(SUITS) * decks)  # the undealt cards, as last counted
        self._counted = 0  # how many cards had been dealt at that count

    def draw(self) -> Card:
        """Take the top card."""
        return self._undealt.pop()

    def shuffle_if_low(self) -> bool:
        """Shuffle all the cards if fewer than the reserve remain, and say whether it did."""
        if len(self._undealt) >= self.reserve:
            return False
        self.order = self._random_order()
        self.shuffles += 1
        self._undealt = [self._cards[number] for number in reversed(self.order)]
        self._ranks, self._counted = dict.fromkeys(RANKS, len(SUITS) * self.decks), 0
        return True

    def _random_order(self) -> list[int]:
        """Shuffle the card numbers, using only random(), which is alike in every Python."""
        order, chance = list(range(len(self._cards))), self._random.random
        for last, choices in self._steps:
            pick = floor(chance() * choices)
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

    def __init__(self, seed: str, top: Sequence[int] = ()) -> None:
        """Deal the numbers in `top`, and then those that `seed` decides."""
        self._undealt = [NUMBER_CARDS[number - 1] for number in reversed(top)]
        self._random = Random(seed)  # picks the others

    def draw(self) -> Card:
        """Take the next number."""
        if self._undealt:
            return self._undealt.pop()
        return NUMBER_CARDS[floor(self._random.random() * len(NUMBER_CARDS))]

    def shuffle_if_low(self) -> bool:
        """Do nothing: there are always enough cards."""
        return False

    def unseen(self, hidden: Card | None) -> dict[str, int]:
        """Count one of each number, whatever is `hidden`: only the proportions mean anything."""
        return {card.rank: 1 for card in NUMBER_CARDS}


# ==== Rules =======================================================================================

# How a seat's game can end.
BLACKJACK = "blackjack"  # a two-card 21, paid at once
WIN = "win"  # the higher total, or the dealer is bust
DRAW = "draw"  # equal totals
LOSS = "loss"  # the lower total
BUST = "bust"  # over 21, lost at once
PAYOUTS = {BLACKJACK: 1, WIN: 1, DRAW: 0, LOSS: -1, BUST: -1}  # what each gains for a bet of 1


class Rules:
    """Casino blackjack as the first assignment's sample runs play it. All else follows these."""

    endless = False  # whether cards are the numbers 1 to 11, from no deck
    betting = True  # whether seats have funds and bet them
    tie = DRAW  # what equal totals mean for a seat
    games: int | None = None  # how many games make a run; None asks after each

    def dealer_hits(self, total: int, soft: bool) -> bool:
        """Say whether the dealer takes a card on `total`, which may be `soft`."""
        return total < 17

    def is_blackjack(self, total: int) -> bool:
        """Say whether a seat whose first two cards make `total` wins at once."""
        return total == BEST_TOTAL

    def outcome(self, total: int, dealer_total: int) -> str:
        """Judge a seat that stood on `total` against the dealer's final `dealer_total`."""
        if total > dealer_total or dealer_total > BEST_TOTAL:
            return WIN
        return self.tie if total == dealer_total else LOSS

    def payout(self, outcome: str) -> float:
        """Return what `outcome` gains for each dollar bet."""
        return PAYOUTS[outcome]

    def most_points(self, seats: int) -> int:
        """Return the most points (an ace as 1) that a game of `seats` seats can use."""
        # At worst, everyone draws a ten to the highest total on which they may draw.
        dealer_draws = [total for total in range(BEST_TOTAL) if self.dealer_hits(total, False)]
        return seats * (BEST_TOTAL - 1 + 10) + max([10, *dealer_draws]) + 10


class TotalsRules(Rules):
    """The first assignment as its prose has it."""

    def is_blackjack(self, total: int) -> bool:
        """Let no `total` win at once."""
        return False


class SimpleRules(TotalsRules):
    """The second assignment: numbers for cards, no bets, one game, and a tie is no win."""

    endless = True
    betting = False
    tie = LOSS
    games = 1


RULES = {"casino": Rules(), "totals": TotalsRules(), "simple": SimpleRules()}  # for --rules


def legal_bet(bet: object, funds: int) -> int:
    """Return `bet` if a seat with `funds` may make it, and refuse it if not."""
    if type(bet) is int and 1 <= bet <= funds:
        return bet
    fault = f"not from 1 to {funds}" if type(bet) is int else "not an int"
    raise BlackjackError(f"a bet of {bet!r:.30} is {fault}")


# ==== Players =====================================================================================

BOT_BET = 10  # what a bot bets, unless it has less


class Table:
    """All that a player may know beyond its own hand. It can be read, and not changed."""

    __slots__ = ("_game", "_solver")

    def __init__(self, game: Game) -> None:
        """Show `game` as its players see it."""
        self._game, self._solver = game, Solver.of(game.rules)

    @property
    def up_card(self) -> Card:
        """The dealer's face-up card."""
        return self._game.up_card()

    @property
    def hands(self) -> tuple[Hand, ...]:
        """The hands of all the seats in this game; none while the bets are placed."""
        return tuple(seat.hand for seat in self._game.seats if seat.hand)

    @property
    def unseen(self) -> dict[int, int]:
        """How many cards of each value are unseen, the dealer's hidden card among them."""
        unseen = dict.fromkeys(sorted(self._solver.values), 0)
        for rank, count in self._game.unseen().items():
            unseen[VALUES[rank]] += count
        return unseen

    @property
    def true_count(self) -> float:
        """The Hi-Lo count for each deck of unseen cards: high when tens and aces are due."""
        return self._solver.hi_lo(self.unseen)[1]

    def odds(self, hand: Hand) -> Odds:
        """Return the chances for the next card that `hand` draws."""
        return self._solver.odds(hand, self.unseen)

    def hint(self, hand: Hand) -> Hint:
        """Return the better move for `hand`, with the worth of both."""
        return self._solver.hint(hand, self.up_card.value, self.unseen)

    def should_hit(self, hand: Hand) -> bool:
        """Say whether the hint for `hand` is to hit; this is quicker than the whole hint."""
        return self._solver.should_hit(hand, self.up_card.value, self.unseen)

    def basic_hits(self, hand: Hand) -> bool:
        """Say whether hitting `hand` would be best if the shoe were endless."""
        return self._solver.basic_hits(hand.total, hand.soft, self.up_card.value)


class Player(ABC):
    """Someone who decides what to bet and when to take a card. A subclass writes wants_card()."""

    cards_only = False  # set by each class that uses no chance or memory, to allow --exact
    is_bot = True  # whether a program makes its choices; the dealer has none to make
    is_person = False  # whether its choices are typed
    table: Table  # where it sits
    _seed: str | None = None  # where its chance comes from

    @classmethod
    def seated(cls, table: Table, seed: str) -> Player:
        """Return a new player of this class at `table`, whose chance comes from `seed`."""
        player = cls.__new__(cls)  # not yet initialised, so that __init__ can use both
        player._seed = seed
        if not hasattr(cls, "table"):  # a subclass may have its own use for the name
            player.table = table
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
        return BOT_BET if funds > BOT_BET else funds

    def remark(self, hand: Hand) -> str:
        """Return anything to say about the last card of `hand`, if someone is listening."""
        return ""

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:  # noqa: B027
        """Hear that `hand` met `dealer_hand`, for a `gain` in dollars (1 or -1 with no bets)."""


class Dealer(Player):
    """The house's player, who has no choice."""

    is_bot = False

    def __init__(self, rules: Rules) -> None:
        """Play as `rules` dictate."""
        self._rules = rules

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Hit when the rules say so."""
        return self._rules.dealer_hits(hand.total, hand.soft)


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
        if len(hand) == 1:
            lines = self.FIRST
        rank = hand.cards[-1].rank
        name = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}.get(rank, rank)
        card = f"An {name}" if name in ("ace", "8", "11") else f"A {name}"
        return lines[floor(self.random.random() * len(lines))].format(card=card, total=hand.total)


class MartingalePlayer(AutoPlayer):
    """Plays as the automatic player does, and chases its losses."""

    LIMIT = 640  # the most that it bets
    _stake = BOT_BET  # what it means to bet next

    def bet(self, funds: int) -> int:
        """Bet the stake, or all its `funds` if they are less."""
        return min(self._stake, funds)

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:
        """Double the stake if `gain` is a loss, and start again if it is a win."""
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
        """Bet 10 for each whole point of the true count, from 10 to 80, within `funds`."""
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

NO_CARDS = Hand()  # what everyone holds before the deal


class Seat:
    """A place at the table. The cards and money are the seat's, out of its player's reach."""

    def __init__(self, name: str, kind: str, player: Player, funds: int = 0) -> None:
        """Seat `player`, of the `kind` that --seats names, under `name` and with `funds`."""
        self.name, self.kind, self.player, self.funds = name, kind, player, funds
        self.clear()

    def clear(self) -> None:
        """Get ready for a new game."""
        self.bet = 0  # part of the funds until it is lost
        self.hand = NO_CARDS  # its cards
        self.stands = False  # whether it has chosen to take no more
        self.outcome = ""  # how the game ended for it, once that is known
        self.gain = 0  # what that brought; a game with no bets is worth 1


class Observer:
    """Hears what happens in a game. A subclass overrides what it needs."""

    def shuffled(self) -> None:
        """Hear that the shoe has been shuffled."""

    def game_started(self) -> None:
        """Hear that a game begins."""

    def bet_placed(self, seat: Seat) -> None:
        """Hear that `seat` has bet."""

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Hear that `seats` have two cards each, and that the dealer shows one."""

    def decided(self, seat: Seat, hit: bool) -> None:
        """Hear whether `seat`, which may be the dealer's, chose to `hit`."""

    def card_drawn(self, seat: Seat) -> None:
        """Hear that `seat`, which may be the dealer's, has taken a card."""

    def hidden_card_shown(self) -> None:
        """Hear that the hidden card has joined the dealer's hand."""

    def settled(self, seat: Seat) -> None:
        """Hear that `seat` has its outcome, and has been paid; a blackjack or bust comes early."""

    def game_ended(self) -> None:
        """Hear that a game is over."""

    def game_abandoned(self) -> None:
        """Hear that a game will not be finished, and that its open bets stay with the seats."""

    def out_of_funds(self) -> None:
        """Hear that no seat can play on."""


class Game:
    """A table of blackjack. It alone moves cards and money, for people, bots and simulations."""

    def __init__(self, rules: Rules, shoe: CardSource, fixed_bet: int | None = None) -> None:
        """Play by `rules` with cards from `shoe`. With a `fixed_bet`, nobody is asked for one."""
        self.rules, self.shoe, self.fixed_bet = rules, shoe, fixed_bet
        self.seats: list[Seat] = []  # the players' seats, in order
        self.dealer = Seat("Dealer", "dealer", Dealer(rules))  # the house's seat
        self.table = Table(self)  # what players are shown
        self.observer = Observer()  # who is told what happens
        self.number = 0  # how many games have begun
        self.turn: Seat | None = None  # the seat in play, until the game is over
        self.cards_out = False  # whether a game has been dealt and is not yet over
        self._hidden: Card | None = None  # the face-down card, which is in no hand until shown

    def play(self, another_game: Callable[[], bool]) -> None:
        """Play a game, and more for as long as there are funds and `another_game` says so."""
        while True:
            self.play_round()
            if self.rules.betting and not any(seat.funds > 0 for seat in self.seats):
                self.observer.out_of_funds()
                return
            if not another_game():
                return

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
        self._hidden = None
        self.dealer.clear()
        for seat in self.seats:
            seat.clear()
        if self.shoe.shuffle_if_low():
            self.observer.shuffled()
        self.number += 1
        self.observer.game_started()

    def _take_bets(self) -> list[Seat]:
        """Take a bet from each seat that has funds, and return those seats."""
        seats = []
        for seat in self.seats:
            if seat.funds > 0:
                self.turn = seat
                if self.fixed_bet:
                    seat.bet = min(self.fixed_bet, seat.funds)
                else:
                    seat.bet = legal_bet(seat.player.bet(seat.funds), seat.funds)
                self.observer.bet_placed(seat)
                seats.append(seat)
        return seats

    def _deal(self, seats: list[Seat]) -> None:
        """Deal twice round `seats` and the dealer, whose second card is face down."""
        first_cards = {}
        for seat in seats:
            first_cards[seat] = self.shoe.draw()
        self.dealer.hand = Hand((self.shoe.draw(),))
        for seat in seats:
            seat.hand = Hand((first_cards[seat], self.shoe.draw()))
        self._hidden = self.shoe.draw()
        self.cards_out = True
        self.observer.hands_dealt(seats)

    def _pay_blackjacks(self, seats: list[Seat]) -> None:
        """Pay those of `seats` that win before anyone moves."""
        for seat in seats:
            if self.rules.is_blackjack(seat.hand.total):
                self.turn = seat
                self._settle(seat, BLACKJACK)

    def _play_hands(self, seats: list[Seat]) -> list[Seat]:
        """Give the rest of `seats` their turns, and return those standing. A bust loses at once."""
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
        """Give `seat` cards until it stands, makes 21 or busts."""
        self.turn = seat
        while seat.hand.total < BEST_TOTAL:
            hit = seat.player.wants_card(seat.hand, self.table)
            seat.stands = not hit
            self.observer.decided(seat, hit)
            if not hit:
                return
            seat.hand = seat.hand.plus(self.shoe.draw())
            self.observer.card_drawn(seat)

    def _show_hidden_card(self) -> None:
        """Turn the face-down card into the dealer's hand."""
        assert self._hidden is not None
        self.dealer.hand, self._hidden = self.dealer.hand.plus(self._hidden), None
        self.turn = self.dealer
        self.observer.hidden_card_shown()

    def _compare_totals(self, standing: list[Seat]) -> None:
        """Settle each of the `standing` seats against the dealer's total."""
        for seat in standing:
            self._settle(seat, self.rules.outcome(seat.hand.total, self.dealer.hand.total))

    def _settle(self, seat: Seat, outcome: str) -> None:
        """Pay or collect for the `outcome` at `seat`, in whole dollars rounded down."""
        seat.outcome = outcome
        gain = (seat.bet or 1) * self.rules.payout(outcome)
        # A float may fall just short of a whole number: 45 * 1.4 is 62.999...
        seat.gain = gain if isinstance(gain, int) else floor(round(gain, 6))
        if self.rules.betting:
            seat.funds += seat.gain
            self.dealer.funds -= seat.gain
        self.observer.settled(seat)

    def _finish(self, seats: list[Seat]) -> None:
        """End the game, and tell the players at `seats` how it went."""
        self.turn, self.cards_out = None, False
        self.observer.game_ended()
        for seat in seats:
            seat.player.after_game(seat.hand, self.dealer.hand, seat.gain)

    def abandon(self) -> None:
        """Give up any game under way. Its open bets never left the seats, so nothing is owed."""
        if self.cards_out:
            self.turn, self.cards_out = None, False
            self.observer.game_abandoned()

    def up_card(self) -> Card:
        """Return the dealer's face-up card."""
        if not self.dealer.hand:
            raise BlackjackError("there is no up card until the bets are placed")
        return self.dealer.hand.cards[0]

    def unseen(self) -> dict[str, int]:
        """Count by rank the cards that the players have not seen."""
        return self.shoe.unseen(self._hidden)


# ==== Odds ========================================================================================
#
# Part two begins here. Throughout this section `up` is the value of the dealer's up card.

Counts = tuple[int, ...]  # how many cards of each value are unseen, in the order of Solver.cards
Score = tuple[int, bool]  # all that the rules ask of a hand: its total, and whether that is soft
ROUNDING = 1e-12  # returns that differ by less than this are equal
FAR_OVER = BEST_TOTAL + 11  # a total that no hand passes; it stands for any ordinary bust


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


class DealerOdds:
    """The chances of the dealer's final totals from one up card, for any unseen cards.

    The chance of a hand depends on which cards it holds, not on their order. So the dealer's final
    hands are listed once, each weighted by the orders in which it can be drawn. Then, one card
    value at a time, each weight is multiplied by the ways to pick its cards of that value, and
    hands that differ in nothing else are merged. Shoes whose counts begin alike share that work.
    """

    def __init__(self, solver: Solver, up: int) -> None:
        """Prepare for the rules of `solver` and the up card `up`."""
        hands = self._final_hands(solver, up)
        self._endless = solver.endless  # whether drawn cards come back
        # For each card value: how many hands hold none of it, and so stay as they are; and for
        # each of the rest, which follow them, how many it holds and which one it is merged into.
        self._merges: list[tuple[int, list[tuple[int, int]]]] = []
        levels = [set(hands)]  # the hands' keys, as each value in turn is dropped from them
        for _ in solver.cards:
            levels.append({key[1:] for key in levels[-1]})
        keys = self._ends = sorted(levels.pop())  # all that is left at last: (cards drawn, total)
        for level in reversed(levels):
            places = {key: place for place, key in enumerate(keys)}
            holders = sorted(key for key in level if key[0])
            self._merges.insert(0, (len(keys), [(key[0], places[key[1:]]) for key in holders]))
            keys = [(0, *key) for key in keys] + holders
        self._orders = [float(hands.get(key, 0)) for key in keys]  # each hand's first weight

    @staticmethod
    def _final_hands(solver: Solver, up: int) -> dict[tuple[int, ...], int]:
        """Count the orders of the final hands from `up`, keyed (*cards held, cards drawn, total).

        The many busts that `solver` pays alike are left out: they have the chance that remains.
        """
        final: dict[tuple[int, ...], int] = defaultdict(int)
        drawing = {((0,) * len(solver.cards), solver.after[0, False][solver.values.index(up)]): 1}
        while drawing:
            hands, drawing = drawing, defaultdict(int)
            for (held, score), orders in hands.items():
                for index, (total, soft) in enumerate(solver.after[score]):
                    more = (*held[:index], held[index] + 1, *held[index + 1 :])
                    if total < BEST_TOTAL and solver.rules.dealer_hits(total, soft):
                        drawing[more, (total, soft)] += orders
                    elif total <= BEST_TOTAL or solver.pays[total] != solver.pays[FAR_OVER]:
                        final[(*more, sum(more), total)] += orders
        return final

    @staticmethod
    @lru_cache(maxsize=1024)
    def _picks(count: int, endless: bool) -> list[float]:
        """List the ways to pick 0, 1, 2, ... cards in order from `count`, `endless` or not."""
        return [float(count**n if endless else perm(count, n)) for n in range(BEST_TOTAL)]

    @lru_cache(maxsize=2048)
    def _weights(self, counts: Counts) -> list[float]:
        """Return the hands' weights once the first card values, with `counts`, are merged."""
        if not counts:
            return self._orders
        weights, picks = self._weights(counts[:-1]), self._picks(counts[-1], self._endless)
        size, merges = self._merges[len(counts) - 1]
        merged = weights[:size]
        for weight, (held, place) in zip(weights[size:], merges):
            merged[place] += weight * picks[held]
        return merged

    def chances(self, unseen: Counts) -> dict[int, float]:
        """Return the chance of each final total, given `unseen`."""
        picks = self._picks(sum(unseen), self._endless)
        chances: dict[int, float] = defaultdict(float)
        for weight, (drawn, total) in zip(self._weights(unseen), self._ends):
            if weight:
                chances[total] += weight / picks[drawn]
        chances[FAR_OVER] = 1 - fsum(chances.values())
        return chances


class Solver:
    """Exact answers about one rule set, from nothing but counts of unseen cards by value.

    Sums use fsum, which rounds alike in every Python, so that a seed always gives the same game.
    """

    def __init__(self, rules: Rules, endless: bool) -> None:
        """Solve `rules`, as if drawn cards came back when `endless` is set."""
        self.rules, self.endless = rules, endless
        self._deck = NUMBER_CARDS if rules.endless else DECK  # each card once
        # One card of each value. The low ones, whose counts vary most, come last for DealerOdds.
        self.cards = list({card.value: card for card in self._deck}.values())[::-1]
        self.values = [card.value for card in self.cards]  # and those values
        self.bust = rules.payout(BUST)  # what a bust gains

    @staticmethod
    @lru_cache(maxsize=8)
    def of(rules: Rules, endless: bool = False) -> Solver:
        """Return the shared solver for `rules`; `endless` pretends that the shoe is."""
        return Solver(rules, endless or rules.endless)

    @cached_property
    def after(self) -> dict[Score, list[Score]]:
        """What each card value makes of each score, as real hands show it."""
        after, hands = {}, [NO_CARDS]
        while hands:
            hand = hands.pop()
            if (hand.total, hand.soft) not in after and hand.total <= FAR_OVER:
                larger = [hand.plus(card) for card in self.cards]
                after[hand.total, hand.soft] = [(each.total, each.soft) for each in larger]
                hands += larger
        return after

    @cached_property
    def pays(self) -> list[list[float]]:
        """What standing gains, by the dealer's final total and then the seat's."""
        payout, outcome, totals = self.rules.payout, self.rules.outcome, range(BEST_TOTAL + 1)
        return [[payout(outcome(total, end)) for total in totals] for end in range(FAR_OVER + 1)]

    def full_shoe(self, decks: int) -> Counts:
        """Return the counts for `decks` whole decks."""
        return self.counts(Counter(card.value for card in self._deck * decks))

    def counts(self, unseen: dict[int, int]) -> Counts:
        """Put `unseen` in the solver's order."""
        return tuple([unseen[value] for value in self.values])

    def without(self, unseen: Counts, *cards: Card) -> Counts:
        """Return what is left of `unseen` once `cards` are drawn."""
        left = list(unseen)
        for card in () if self.endless else cards:
            left[self.values.index(card.value)] -= 1
        return tuple(left)

    @lru_cache(maxsize=4096)
    def draws(self, unseen: Counts) -> list[tuple[float, int, Counts]]:
        """List each way to draw from `unseen`: its chance, the value's index, and what is left."""
        size, taken = sum(unseen), 0 if self.endless else 1
        return [
            (count / size, index, (*unseen[:index], count - taken, *unseen[index + 1 :]))
            for index, count in enumerate(unseen)
            if count
        ]

    def hi_lo(self, unseen: dict[int, int]) -> tuple[int, float]:
        """Return the running and true counts that leave `unseen`: its surplus of high cards."""
        low, high = (0, 0) if self.endless else self._low_and_high(unseen)
        return high - low, (high - low) * len(DECK) / max(1, sum(unseen.values()))

    @staticmethod
    def _low_and_high(unseen: dict[int, int]) -> tuple[int, int]:
        """Count the cards in `unseen` that are worth 6 or less, and 10 or more."""
        return sum([n for value, n in unseen.items() if value <= 6]), unseen[10] + unseen[11]

    def odds(self, hand: Hand, unseen: dict[int, int]) -> Odds:
        """Return the chances for the next card that `hand` draws from `unseen`."""
        (low, high), size = self._low_and_high(unseen), sum(unseen.values())
        bust = self._bust_chance((hand.total, hand.soft), self.counts(unseen))
        return Odds(bust, low / size, (size - low - high) / size, high / size)

    def hint(self, hand: Hand, up: int, unseen: dict[int, int]) -> Hint:
        """Return the better move for `hand` given `unseen`, with the worth of both."""
        score, counts = (hand.total, hand.soft), self.counts(unseen)
        hit, stand = self._hit(score, up, counts, inf)[0], self.stand(hand.total, up, counts)
        return Hint("hit" if hit >= stand - ROUNDING else "stand", hit, stand)

    def should_hit(self, hand: Hand, up: int, unseen: dict[int, int]) -> bool:
        """Say whether hitting `hand` is at least as good as standing, given `unseen`."""
        return self._hits((hand.total, hand.soft), up, self.counts(unseen))

    @lru_cache(maxsize=1024)
    def basic_hits(self, total: int, soft: bool, up: int) -> bool:
        """Say whether to hit `total`, which may be `soft`, from an endless shoe."""
        return Solver.of(self.rules, endless=True)._hits((total, soft), up, self.full_shoe(1))

    @lru_cache(maxsize=64)
    def dealer(self, up: int) -> DealerOdds:
        """Return the dealer's odds when showing `up`."""
        return DealerOdds(self, up)

    @lru_cache(maxsize=8192)
    def stand(self, total: int, up: int, unseen: Counts) -> float:
        """Return what a bet of 1 is expected to gain by standing on `total`, given `unseen`."""
        if total > BEST_TOTAL:
            return self.bust
        ends = self.dealer(up).chances(unseen).items()
        return fsum([chance * self.pays[end][total] for end, chance in ends])

    def _hits(self, score: Score, up: int, unseen: Counts) -> bool:
        """Say whether hitting `score` is as good as standing, looking no further than need be."""
        if self._cannot_lose_by_card(score, unseen):
            return True
        stand, depth = self.stand(score[0], up, unseen) - ROUNDING, 0
        while True:
            least, most = self._hit(score, up, unseen, depth)
            if not least < stand <= most:
                return least >= stand
            depth += 1

    @lru_cache(maxsize=8192)
    def _hit(self, score: Score, up: int, unseen: Counts, depth: float) -> tuple[float, float]:
        """Bound what hitting `score` and then playing best gains, looking `depth` cards ahead."""
        if depth == 0:
            bust = self._bust_chance(score, unseen)
            return -inf, bust * self.bust + (1 - bust) * self._best_pay
        least = most = 0.0
        for chance, index, left in self.draws(unseen):
            low, high = self._best(self.after[score][index], up, left, depth - 1)
            least, most = least + chance * low, most + chance * high
        return least, most

    def _best(self, score: Score, up: int, unseen: Counts, depth: float) -> tuple[float, float]:
        """Bound what the best play of `score` gains, looking `depth` cards ahead."""
        if score[0] > BEST_TOTAL:
            return self.bust, self.bust
        if depth and self._cannot_lose_by_card(score, unseen):
            return self._hit(score, up, unseen, depth)
        stand = self.stand(score[0], up, unseen)
        if score[0] == BEST_TOTAL or self._hit(score, up, unseen, 0)[1] < stand:
            return stand, stand
        least, most = self._hit(score, up, unseen, depth)
        return max(stand, least), max(stand, most)

    def _cannot_lose_by_card(self, score: Score, unseen: Counts) -> bool:
        """Say whether `score` is as bad as any to stand on, and no card in `unseen` busts it."""
        return score[0] in self._worst_totals and not self._bust_chance(score, unseen)

    def _bust_chance(self, score: Score, unseen: Counts) -> float:
        """Return the chance that the next card from `unseen` busts a hand of `score`."""
        after = zip(unseen, self.after[score])
        return sum([count for count, (total, _) in after if total > BEST_TOTAL]) / sum(unseen)

    @cached_property
    def _best_pay(self) -> float:
        """The most that a hand which is played out can gain."""
        return max(map(max, self.pays))

    @cached_property
    def _worst_totals(self) -> set[int]:
        """The totals that do no better than any other, wherever the dealer stops."""
        hits = self.rules.dealer_hits
        ends = [self.pays[n] for n, soft in self.after if n >= BEST_TOTAL or not hits(n, soft)]
        return {total for total in range(BEST_TOTAL) if all(e[total] == min(e) for e in ends)}


class FacelessCard:
    """Stands for all the cards of one value. It tells that value, and refuses to tell more."""

    __slots__ = ("_looks", "_value")

    def __init__(self, value: int, looks: list[int]) -> None:
        """Stand for the cards worth `value`, and count in `looks[0]` each time that is read."""
        self._value, self._looks = value, looks

    @property
    def value(self) -> int:
        """What the cards count."""
        self._looks[0] += 1
        return self._value

    def _refuse(self, *question: object) -> NoReturn:
        """Refuse a `question` that cards of one value might answer differently."""
        raise BlackjackError("only card.value is known of a card here: use that, or --simulate")

    __getattr__ = __eq__ = __hash__ = __repr__ = _refuse


class FacelessHand(Hand):
    """Stands for all the hands with the same values in the same order."""

    __slots__ = ()

    def __init__(self, faces: tuple[Any, ...], score: Score) -> None:
        """Hold the faceless cards `faces`, which the solver has found to make `score`."""
        self._cards, (self._total, self._soft) = faces, score


class ImaginedTable(Table):
    """A table for one, with no game behind it."""

    def __init__(self, solver: Solver, hand: Hand, up: int, unseen: Counts) -> None:
        """Show `hand`, `up` and `unseen`, under the rules of `solver`."""
        self._solver = solver
        self.imagine(hand, up, unseen)

    def imagine(self, hand: Hand, up: int, unseen: Counts) -> None:
        """Show `hand`, `up` and `unseen` from now on."""
        self._hand, self._up, self._unseen = hand, up, unseen

    @property
    def up_card(self) -> Any:
        """The dealer's face-up card, by value alone."""
        return FacelessCard(self._up, [0])

    @property
    def hands(self) -> tuple[Hand, ...]:
        """The one hand."""
        return (self._hand,) if self._hand else ()

    @property
    def unseen(self) -> dict[int, int]:
        """How many cards of each value are unseen."""
        return dict(sorted(zip(self._solver.values, self._unseen)))


class Examiner(Player):
    """Asks a player about hands off the top of a shoe, and works out what its answers gain.

    Seated in real games, it stands in for that player and notes the answers, to ask them again.
    """

    ASKED = 10  # the player bets on each such game and hears how it ends, but plays one in ten

    def __init__(self, solver: Solver, shoe: Counts, new_player: Callable[[Table], Player]) -> None:
        """Examine the player that `new_player` seats, under `solver`, with the cards `shoe`."""
        self._solver, self._shoe = solver, shoe
        self._table = ImaginedTable(solver, NO_CARDS, 10, shoe)  # what the player is shown
        self._looks = [0]  # how often the player has looked at a card in its hand
        self._faces = [FacelessCard(value, self._looks) for value in solver.values]
        self._games = 0  # how many real games have ended
        self._known: dict[tuple[object, ...], float] = {}  # the positions already valued
        self.answers: list[tuple[Hand, Card, bool]] = []  # each real hand, up card and decision
        self.player = new_player(self._table)  # who is examined

    def bet(self, funds: int) -> int:
        """Ask what the player bets out of `funds`, with the shoe full."""
        self._table.imagine(NO_CARDS, 10, self._shoe)
        return self.player.bet(funds)

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Note the player's decision, or stand."""
        if self._games % self.ASKED:
            return False
        self.answers.append((hand, table.up_card, hit := self.hits(hand, table.up_card)))
        return hit

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:
        """Pass on the news."""
        self._games += 1
        self.player.after_game(hand, dealer_hand, gain)

    def hits(self, hand: Hand, up_card: Card) -> bool:
        """Ask whether the player hits `hand` against `up_card`."""
        faces = tuple(self._faces[self._solver.values.index(card.value)] for card in hand)
        unseen = self._solver.without(self._shoe, up_card, *hand)
        return self._ask(FacelessHand(faces, (hand.total, hand.soft)), up_card.value, unseen)

    def _ask(self, hand: Hand, up: int, unseen: Counts) -> bool:
        """Ask whether the player hits `hand`, with `unseen` left."""
        self._table.imagine(hand, up, unseen)
        return self.player.wants_card(hand, self._table)

    def gain(self, up_card: Card) -> float:
        """Return what a bet of 1 gains against `up_card`, over every way the cards can fall."""
        self._known.clear()
        return self._gain((), (0, False), up_card.value, self._solver.without(self._shoe, up_card))

    def _gain(self, faces: tuple[Any, ...], score: Score, up: int, unseen: Counts) -> float:
        """Return the expected gain from the cards `faces`, which make `score`, with `unseen` left.

        The same cards in another order are not valued again, unless the player looked at them.
        """
        solver, held, total, looks = self._solver, len(faces), score[0], self._looks[0]
        if held == 2 and solver.rules.is_blackjack(total):
            return solver.rules.payout(BLACKJACK)
        if (score, held, unseen) in self._known:
            return self._known[score, held, unseen]
        if held < 2 or (total < BEST_TOTAL and self._ask(FacelessHand(faces, score), up, unseen)):
            gain, after = 0.0, solver.after[score]
            for chance, index, left in solver.draws(unseen):
                if after[index][0] > BEST_TOTAL:
                    gain += chance * solver.bust
                else:
                    gain += chance * self._gain(
                        (*faces, self._faces[index]), after[index], up, left
                    )
        else:
            gain = solver.stand(total, up, unseen)
        if self._looks[0] == looks:
            self._known[score, held, unseen] = gain
        return gain


# ==== Player files ================================================================================

THIS_MODULE = sys.modules[__name__]  # what a student's `import blackjack` must find
METHODS = {  # what a student may define, and how
    "wants_card": "write wants_card(self, hand, table)",
    "bet": "write bet(self, funds), and find the table in self.table",
    "remark": "write remark(self, hand)",
    "after_game": "write after_game(self, hand, dealer_hand, gain)",
}


def is_library(module: str, folders: list[str]) -> bool:
    """Say whether `module` comes with Python or is installed in `folders`, and so is no user's."""
    from importlib.machinery import PathFinder

    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or package.startswith("__"):
        return True
    found = PathFinder.find_spec(package, folders)
    return package != "blackjack" and found is not None


class PlayerFile:
    """A student's Python file. Whatever goes wrong in it is reported by file, line and cause.

    Each file has its own import path and its own copies of the modules that are no libraries.
    These are swapped into `sys` when its code is to run, so that two helper.py never meet.
    """

    current: PlayerFile | None = None  # the file whose modules are in `sys`

    def __init__(self, path: str) -> None:
        """Stand for the file at `path`, which is not run until a class is wanted."""
        self.switch_to(None)
        self.path = path
        self.calls = 0  # how many times its code has been called
        near = [os.getcwd(), os.path.abspath(sys.path[0])]  # where other people's files may lie
        self._libraries = [place for place in sys.path if os.path.abspath(place) not in near]
        # The import path and the modules that are set aside: its own, or while it runs the host's.
        self._import_path = [*self._libraries, os.path.dirname(os.path.abspath(path)), *near]
        self._modules: dict[str, Any] = {}
        self._shared: set[str] = set()  # the modules that have been found to be libraries

    @staticmethod
    def switch_to(file: PlayerFile | None) -> None:
        """Let `file` see its own modules and no others; None gives the host back its own."""
        for each in filter(None, [PlayerFile.current, file]):
            names = sys.modules.keys() - each._shared
            each._shared |= {name for name in names if is_library(name, each._libraries)}
            leaving = {name: sys.modules.pop(name) for name in names - each._shared}
            sys.modules.update(each._modules)
            each._modules, each._import_path, sys.path = leaving, sys.path, each._import_path
        PlayerFile.current = file

    @cached_property
    def _classes(self) -> dict[str, type[Player]]:
        """The players in the file, by name. A copy of this program has a Player of its own."""
        if not os.path.isfile(self.path):
            raise BlackjackError(f"there is no file {self.path}")
        named = self.call(self, "_run").items()
        return {name: c for name, c in named if isinstance(c, type) and hasattr(c, "seated")}

    def _run(self) -> dict[str, Any]:
        """Run the file, and return what it defines."""
        from runpy import run_path

        sys.modules["blackjack"] = THIS_MODULE
        return run_path(self.path, run_name=self.path)

    def player_class(self, name: str) -> type[Player]:
        """Return the file's Player called `name`, or with no name its only one."""
        own = {key: c for key, c in self._classes.items() if c.__module__ == self.path}
        names = [key for key, c in own.items() if not inspect.isabstract(c)] or list(own)
        names = [key for key in names if "Dealer" not in own or key not in globals()]  # in a copy
        if name in self._classes or (not name and len(names) == 1):
            return self._classes[name or names[0]]
        fault = f"no Player named {name}" if name else "several Players" if names else "no Player"
        cure = " or ".join(f"{self.path}:{each}" for each in names[-3:])
        cure = f"seat {cure}" if names else f"write `class {name or 'Mine'}(Player):`"
        raise BlackjackError(f"{self.path} has {fault}: {cure}")

    def call(self, owner: object, name: str, *arguments: object, vet: Any = None) -> Any:
        """Call the method `name` of `owner` with `arguments`, and have `vet` check its answer."""
        if self is not PlayerFile.current:
            self.switch_to(self)
        self.calls += 1
        method, answered = None, False
        try:
            method = getattr(owner, name)
            if not callable(method):
                raise BlackjackError(f"`{name}` must stay a method: keep {method!r:.30} elsewhere")
            answer, answered = method(*arguments), True
            return vet(answer) if vet else answer
        except KeyboardInterrupt as error:
            raise KeyboardInterrupt(f"{self._place_of(error, method)}: interrupted") from None
        except BrokenPipeError:
            raise  # the player only printed after the reader had gone
        except BaseException as error:
            if isinstance(error, OSError) and error.errno and not error.filename:
                print(flush=True)  # if it is the output that has failed, let that be reported
            cause = self._cause_of(error, name)
            place = self._place_of(error.with_traceback(None) if answered else error, method)
            raise BlackjackError(f"{place}: {cause}") from error

    @staticmethod
    def _cause_of(error: BaseException, name: str) -> str:
        """Describe the `error` that came of calling the method `name`."""
        if isinstance(error, BlackjackError):
            return str(error)
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        never_began = not getattr(error.__traceback__, "tb_next", None)
        return f"{cause}; {METHODS[name]}" if never_began and name in METHODS else cause

    def _place_of(self, error: BaseException, method: object) -> str:
        """Name the last line in the file that `error` passed, or else the head of `method`."""
        from traceback import extract_tb

        code = getattr(method, "__code__", None)
        spots = [(code.co_filename, code.co_firstlineno)] if code else []
        spots += [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)[1:]]
        if isinstance(error, SyntaxError):
            spots.append((error.filename, error.lineno))
        return self.place(spots)

    def place(self, spots: Iterable[tuple[str, int | None]]) -> str:
        """Name the file, and the last of `spots` (each a file and a line) that is in it."""
        lines = [f", line {line}" for file, line in spots if file == self.path and line]
        return self.path + "".join(lines[-1:])


class GuestPlayer(Player):
    """Stands in for a student's player, and passes on only what makes sense."""

    def __init__(self, file: PlayerFile, guest: type[Player], table: Table, seed: str) -> None:
        """Seat a player of the class `guest` from `file` at `table`, with chance from `seed`."""
        for written, meant in {"wantsCard": "wants_card", "afterGame": "after_game"}.items():
            if written in vars(guest) and meant not in vars(guest):
                raise BlackjackError(f"{file.path}: {written} is never called: {METHODS[meant]}")
        self._file, self._seed = file, seed
        self._guest: Player = file.call(guest, "seated", table, seed)  # who really decides
        self._chatter = Random(f"{seed}/remarks")  # chance for remarks, which not all styles hear
        self.random = self._guest.random

    @staticmethod
    def _yes_or_no(answer: object) -> bool:
        """Return `answer` if it is a decision. The word "stand" would pass for a yes."""
        if answer not in (True, False):
            raise BlackjackError(f"wants_card returned {answer!r:.30}: return True or False")
        return bool(answer)

    def wants_card(self, hand: Hand, table: Table) -> Any:
        """Pass on the guest's decision."""
        return self._file.call(self._guest, "wants_card", hand, table, vet=self._yes_or_no)

    def bet(self, funds: int) -> Any:
        """Pass on the guest's bet."""
        return self._file.call(self._guest, "bet", funds, vet=lambda bet: legal_bet(bet, funds))

    def remark(self, hand: Hand) -> Any:
        """Pass on the guest's remark, which must not use up the chance that it plays by."""
        if getattr(self._guest.remark, "__func__", None) is Player.remark:
            return ""
        own, shared = self._guest.random, random.getstate()
        vars(self._guest).update(random=self._chatter)
        random.seed(f"{self._seed}/{self._file.calls}")
        words = self._file.call(self._guest, "remark", hand, vet=lambda words: str(words or ""))
        vars(self._guest).update(random=own)
        random.setstate(shared)
        return words

    def after_game(self, hand: Hand, dealer_hand: Hand, gain: int) -> None:
        """Pass on the news."""
        self._file.call(self._guest, "after_game", hand, dealer_hand, gain)


class Kind:
    """A kind of bot that --seats names: a class in PLAYERS, or one in a student's file."""

    # The bots that are known to use no chance in play, and to remember nothing.
    FORGETFUL = ("auto", "even", "timid", "noisy", "basic", "counter", "perfect")

    def __init__(self, text: str, open_file: Callable[[str], PlayerFile] = PlayerFile) -> None:
        """Read `text`: a name in PLAYERS, FILE or FILE:CLASS. `open_file` provides the files."""
        self.text, self.forgetful = text, text in self.FORGETFUL
        self._listed = PLAYERS.get(text)  # its class, if no file need be run to find it
        path, self._name = split_class(text)
        self.file = open_file(inspect.getfile(self._listed.wants_card) if self._listed else path)

    def player_class(self) -> type[Player]:
        """Return the class."""
        return self._listed or self.file.player_class(self._name)

    def new_player(self, table: Table, seed: str) -> Player:
        """Seat one at `table`, with chance from `seed`. Any but those bots may be a student's."""
        if self.forgetful:
            return self.player_class().seated(table, seed)
        return GuestPlayer(self.file, self.player_class(), table, seed)


def split_class(text: str) -> tuple[str, str]:
    """Split `text`, which is FILE:CLASS or FILE alone, into the file and the class or nothing."""
    path, _, name = text.rpartition(":")
    return (path, name) if path and name.isidentifier() else (text, "")


# ==== Comparing: what is measured =================================================================

BANK = 10**12  # a measured player is lent this much whenever it has less
PACKET = 8  # how many cards are set aside for each simulated game
RECORD = ("wins", "draws", "losses")  # what a simulation counts
Figures = defaultdict[Any, defaultdict[Any, Any]]  # named tallies, which add up in any order
Row = dict[str, Any]  # what a report says of one seat


class Setup(NamedTuple):
    """What all the seats in a run have in common."""

    rules: Rules  # the rules in force
    decks: int  # how many decks the shoe holds
    seed: int  # where all chance comes from
    fixed_bet: int | None  # what every seat bets, if that is not their choice


def result_of(gain: int) -> str:
    """Return the part of RECORD that a game with this `gain` counts in."""
    return "wins" if gain > 0 else "losses" if gain < 0 else "draws"


def new_figures() -> Figures:
    """Return figures in which nothing has been counted."""
    return defaultdict(partial(defaultdict, int))


class DuplicateShoe(Shoe):
    """A shoe that gives every player the same games, however many cards each one takes.

    Each game has a packet of its own off the top, and what it leaves of that counts as seen. The
    rare game that needs more borrows at random from the rest, and gives those cards back.
    """

    def __init__(self, decks: int, points: int, seed: str) -> None:
        """Take `decks`, `points` and `seed` as any shoe does."""
        super().__init__(decks, points, seed)
        self._seed = seed
        self._packet: list[Card] = []  # what is left of this game's cards, the next one last
        self._borrowed: list[int] = []  # the places of the undealt cards that this game has used
        del self._steps[len(self._cards) - self.reserve + PACKET :]  # the rest is in no packet

    def _random_order(self) -> list[int]:
        """Put on top the cards that the shortened shuffle has placed."""
        return super()._random_order()[::-1]

    def shuffle_if_low(self) -> bool:
        """Shuffle as any shoe does, and take the next game's packet."""
        shuffled = len(self._undealt) < self.reserve and super().shuffle_if_low()
        self._packet = self._undealt[-PACKET:]
        del self._undealt[-PACKET:]
        self._borrowed.clear()
        return shuffled

    def turn_packet_over(self) -> None:
        """Deal the rest of this game from the packet's other end."""
        self._packet.reverse()

    def draw(self) -> Card:
        """Take the packet's next card, or borrow the one that any other player would."""
        if self._packet:
            return self._packet.pop()
        chance = Random(f"{self._seed}/{self.shuffles}/{len(self)}")
        place = floor(chance.random() * len(self))
        while place in self._borrowed:
            place = floor(chance.random() * len(self))
        self._borrowed.append(place)
        return self._undealt[place]

    def unseen(self, hidden: Card | None) -> dict[str, int]:
        """Count by rank the cards that are still to come, and `hidden`."""
        unseen = super().unseen(hidden)
        for card in self._packet:
            unseen[card.rank] += 1
        for place in self._borrowed:
            unseen[self._undealt[place].rank] -= 1
        return unseen


class DuplicateNumbers(EndlessShoe):
    """Endless numbers that give every player the same games: each has a packet of its own."""

    def __init__(self, seed: str) -> None:
        """Deal the numbers that `seed` decides."""
        super().__init__(f"{seed}/more")
        self._numbers = EndlessShoe(seed)  # where the packets come from

    def shuffle_if_low(self) -> bool:
        """Take the next game's packet, a larger one since numbers are lower than cards."""
        self._undealt = [self._numbers.draw() for _ in range(PACKET + 2)]
        return False

    def turn_packet_over(self) -> None:
        """Deal the rest of this game from the packet's other end."""
        self._undealt.reverse()


class Measure(ABC):
    """A question to put to each player. The work comes in numbered units, whose figures add up."""

    units: int  # how many units the whole question takes
    least: int  # how few of them make a figure worth reporting
    step: int  # how many a process is given at a time

    def __init__(self, setup: Setup) -> None:
        """Measure under `setup`."""
        self.setup = setup
        self.seed = f"{setup.seed}/player"  # for every player alike, so that no seat is special

    @abstractmethod
    def begin(self, kind: Kind) -> None:
        """Get ready to measure a player of `kind`, in that player's own process."""

    @abstractmethod
    def advance(self, units: range, figures: Figures) -> range:
        """Do the first few `units`, add what they find to `figures`, and return the rest."""

    @abstractmethod
    def rows(self, found: dict[str, Figures]) -> dict[str, Row]:
        """Turn the figures `found` for each kind of player into its row of the report."""


class Simulation(Measure, Observer):
    """Many silent games, played alone and with funds that never run out. A unit is a game.

    Games are summed in batches, which are single games at first and then grow with the run, so
    that memory hardly does. Each step has its own shoe, so that it can be played anywhere.
    """

    def __init__(self, setup: Setup, games: int) -> None:
        """Play `games` games under `setup`."""
        super().__init__(setup)
        self.units, self.least, self.step = games, 1, max(2500, 50 * setup.decks)

    def begin(self, kind: Kind) -> None:
        """Seat a player of `kind`, who stays for all its games."""
        self.seat(lambda table: kind.new_player(table, self.seed))

    def seat(self, new_player: Callable[[Table], Player]) -> None:
        """Open the table for the player that `new_player` makes."""
        self._shoe = self._new_shoe(0)
        self._game = Game(self.setup.rules, self._shoe, self.setup.fixed_bet)
        self._game.seats.append(Seat("P1", "entry", new_player(self._game.table), 2 * BANK))
        self._game.observer = self

    def _new_shoe(self, first_game: int) -> DuplicateShoe | DuplicateNumbers:
        """Return the shoe for the step that begins with `first_game`."""
        rules, decks, seed = self.setup.rules, self.setup.decks, f"{self.setup.seed}/{first_game}"
        if rules.endless:
            return DuplicateNumbers(seed)
        return DuplicateShoe(decks, rules.most_points(1), seed)

    def hidden_card_shown(self) -> None:
        """Give the dealer cards that the player has not reached, so as to end alike for all."""
        self._shoe.turn_packet_over()

    def advance(self, units: range, figures: Figures) -> range:
        """Play the games in `units` that belong to one batch, and count them in `figures`."""
        game, seat = self._game, self._game.seats[0]
        if units.start % self.step == 0:
            game.shoe = self._shoe = self._new_shoe(units.start)
        size = 2 ** (units.start // 512).bit_length()  # doubles at games 512, 1,024, 2,048, ...
        batch, bets, gains = units.start - units.start % size, [], []
        for _ in range(units.start, min(units.stop, batch + size)):
            if seat.funds < BANK:
                seat.funds += BANK
            game.play_round()
            bets.append(seat.bet or 1)
            gains.append(seat.gain)
        figures["gains"][batch] += sum(gains)
        figures["stakes"][batch] += sum(bets)
        figures["sums"]["squares"] += sum([bet * bet for bet in bets])
        for gain, games in Counter(gains).items():
            figures["sums"][result_of(gain)] += games
        return units[len(gains) :]

    def rows(self, found: dict[str, Figures]) -> dict[str, Row]:
        """Give each kind in `found` its record and return, and set it against the others."""
        estimates = {kind: Estimate(figures) for kind, figures in found.items()}
        ranked = sorted(estimates.values(), key=lambda estimate: -estimate.rate)
        return {
            kind: {
                **{result: found[kind]["sums"][result] for result in RECORD},
                "return": estimate.rate,
                "margin": estimate.margin(),
                "behind": ranked[0].rate - estimate.rate,
                "behind_margin": estimate.margin_from(ranked[0]),
                "beaten": any(other.beats(estimate) for other in ranked),
            }
            for kind, estimate in estimates.items()
        }


class Estimate:
    """A simulated return, and how far the truth may lie from it, 95 times in 100.

    Every player's batches hold the same deals, so luck cancels out of the difference of two.
    """

    def __init__(self, figures: Figures) -> None:
        """Estimate from a simulation's `figures`."""
        gains, stakes, staked = figures["gains"], figures["stakes"], sum(figures["stakes"].values())
        self.games = staked**2 / figures["sums"]["squares"]  # as many as this, were bets equal
        self.rate = sum(gains.values()) / staked  # the return on the money bet
        # How far each batch pulled that rate.
        self._pulls = {n: (gains[n] - self.rate * stakes[n]) / staked for n in stakes}

    def margin(self) -> float:
        """Return the margin of the rate."""
        return self._margin(self._pulls.values(), self.games)

    def margin_from(self, other: Estimate) -> float:
        """Return the margin of the difference between this rate and that of `other`."""
        mine, theirs = self._pulls, other._pulls
        if (self.rate, mine) == (other.rate, theirs):
            return 0.0
        pulls = [mine.get(batch, 0) - theirs.get(batch, 0) for batch in mine.keys() | theirs.keys()]
        return self._margin(pulls, min(self.games, other.games))

    def beats(self, other: Estimate) -> bool:
        """Say whether this rate is ahead of that of `other` by more than their margin."""
        return self.rate > other.rate and self.rate - other.rate > self.margin_from(other)

    @staticmethod
    def _margin(pulls: Iterable[float], games: float) -> float:
        """Return the margin of a figure from `games` games that had these `pulls`."""
        # Games that all end alike prove little, so allow for one that went the other way.
        squares = [pull * pull for pull in (*pulls, 2 / games)]
        # A few large pulls are a small sample, however many games there were: use Student's t.
        sample = fsum(squares) ** 2 / fsum([square * square for square in squares])
        quantile = 1.96 + 2.4 / sample + 3 / sample**2  # the start of its series in 1 / sample
        return min(2.0, quantile * sqrt(fsum(squares)))  # no two returns are further apart


def is_used(chance: Any) -> bool:
    """Say whether the generator `chance` has moved on from the place where seeding leaves it."""
    return hasattr(chance, "getstate") and chance.getstate()[1][-1] != Random(0).getstate()[1][-1]


class Examination(Measure):
    """A question for players that go by the cards alone, which it checks. A unit is an up card."""

    TRIAL = 5000  # how many games a player is taken through, to see whether they change it

    def __init__(self, setup: Setup) -> None:
        """Examine under `setup`."""
        super().__init__(setup)
        self.units = self.least = len(Solver.of(setup.rules).cards)
        self.step = 1

    def begin(self, kind: Kind) -> None:
        """Seat a player of `kind`, and unless it is known to be forgetful give it a trial."""
        self._kind = kind
        self.solver = Solver.of(self.setup.rules)  # knows the rules and the cards
        self.shoe = self.solver.full_shoe(self.setup.decks)  # the cards, before any is dealt
        if not vars(kind.player_class()).get("cards_only"):
            self._refuse("its own class does not say `cards_only = True`")
        self._veteran, trial = self._new_examiner(), Simulation(self.setup, self.TRIAL)
        trial.seat(lambda table: self._veteran)
        games = range(0 if kind.forgetful else self.TRIAL)
        while games:
            games = trial.advance(games, new_figures())

    def _new_examiner(self) -> Examiner:
        """Seat a new player, and take its bet."""
        new_player = partial(self._kind.new_player, seed=self.seed)
        examiner = Examiner(self.solver, self.shoe, new_player)
        if self.setup.rules.betting:
            examiner.bet(BANK)
        return examiner

    def advance(self, units: range, figures: Figures) -> range:
        """Add the first up card of `units` to `figures`, and ask the trial's hands again."""
        up_card = self.solver.cards[units.start]
        self.examine(self._veteran, up_card, figures)
        answers = [each for each in self._veteran.answers if each[1].value == up_card.value]
        for examiner in (self._veteran, self._new_examiner()):
            alike = all(examiner.hits(hand, up) == hit for hand, up, hit in answers)
            if is_used(examiner.player.random) or is_used(random):
                self._refuse("it says `cards_only = True`, but uses chance")
            if not alike:
                self._refuse("it says `cards_only = True`, but plays the same cards in two ways")
        return units[1:]

    def _refuse(self, reason: str) -> NoReturn:
        """Put the player out for this `reason`."""
        raise BlackjackError(f"{self._kind.text}: {reason}: measure it with --simulate")

    @abstractmethod
    def examine(self, examiner: Examiner, up_card: Card, figures: Figures) -> None:
        """Add to `figures` what `examiner` finds against `up_card`."""


class ExactReturn(Examination):
    """What one game from a full shoe is expected to gain."""

    def examine(self, examiner: Examiner, up_card: Card, figures: Figures) -> None:
        """Add the gain against `up_card`, weighted by that card's chance."""
        chance = self.shoe[self.solver.cards.index(up_card)] / sum(self.shoe)
        figures["gains"][up_card.value] = chance * examiner.gain(up_card)

    def rows(self, found: dict[str, Figures]) -> dict[str, Row]:
        """Give each kind in `found` its return."""
        return {kind: {"return": fsum(each["gains"].values())} for kind, each in found.items()}


class Chart(Examination):
    """How a player plays its first two cards. Where hands of one total differ, most decide."""

    def examine(self, examiner: Examiner, up_card: Card, figures: Figures) -> None:
        """Let each pair of cards vote on its total against `up_card`, by its chance."""
        solver, unseen = self.solver, self.solver.without(self.shoe, up_card)
        for first_chance, first, left in solver.draws(unseen):
            for chance, second, _ in solver.draws(left):
                hand = Hand((solver.cards[first], solver.cards[second]))
                if hand.total < BEST_TOTAL:
                    vote = first_chance * chance * (1 if examiner.hits(hand, up_card) else -1)
                    figures[hand.soft, hand.total][up_card.value] += vote

    def rows(self, found: dict[str, Figures]) -> dict[str, Row]:
        """Give each kind in `found` its chart: for each total, H or S against each up card."""
        return {kind: {"chart": self._chart(figures)} for kind, figures in found.items()}

    @staticmethod
    def _chart(figures: Figures) -> dict[str, str]:
        """Count the votes in `figures`."""
        return {
            f"{'soft' if soft else 'hard'} {total}": "".join(
                "H" if votes[up] >= 0 else "S" for up in sorted(votes)
            )
            for (soft, total), votes in sorted(figures.items())
        }

    @classmethod
    def of_basic(cls, rules: Rules) -> dict[str, str]:
        """Return the chart of the basic player under `rules`."""
        chart, figures = cls(Setup(rules, 1, 0, None)), new_figures()
        chart.begin(Kind("basic"))
        for up_card in chart.solver.cards:
            chart.examine(chart._veteran, up_card, figures)
        return cls._chart(figures)


# ==== Comparing: the runner =======================================================================

TIME_LIMIT = 10  # the seconds that a player may take to load, or to give one answer
PULSE = 0.2  # the seconds between a busy process's signs of life


def write_utf8(stream: TextIO) -> None:
    """Make `stream` UTF-8 with the same line ends everywhere, and buffered even under -u."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        by_line = stream is sys.stderr or stream.isatty()
        stream.reconfigure(write_through=False, line_buffering=by_line)


class Worker:
    """Measures one player, in a process that runs no other. It sends (topic, content) pairs."""

    def __init__(self, measure: Measure, kind: Kind, pipe: Any) -> None:
        """Put `measure` to a player of `kind`, taking orders and sending news through `pipe`."""
        self._measure, self._kind, self._pipe = measure, kind, pipe
        self._busy = True  # whether it has work in hand

    def run(self) -> None:
        """Carry out orders, each a range of units, until killed or the player is out."""
        from threading import Lock, Thread, get_ident

        sys.stdout = sys.stderr = sys.__stderr__ or io.StringIO()  # a host's streams are its own
        write_utf8(sys.stderr)
        with suppress(OSError):
            os.dup2(2, 1)  # even what a player writes past sys.stdout stays out of the report
        gc.set_threshold(50_000)  # the solver keeps many objects, and looking them over is slow
        self._sending = Lock()  # keeps the two threads' messages apart
        Thread(target=self._watch, args=[get_ident()], daemon=True).start()
        self._send("alive", "")
        try:
            random.seed(f"{self._measure.seed}/module")
            self._measure.begin(self._kind)
            while True:
                self._work(self._pipe.recv())
        except BlackjackError as error:
            self._send("out", str(error))
        except BaseException as error:
            self._send("out", f"{self._kind.text}: {type(error).__name__}: {error}")

    def _work(self, units: range) -> None:
        """Do `units`, and send the figures now and then, so that a Ctrl-C loses few."""
        self._busy = True
        while units:
            figures, owed, due = new_figures(), len(units), time.monotonic() + PULSE
            while units and time.monotonic() < due:
                units = self._measure.advance(units, figures)
            sys.stderr.flush()  # what the player has printed must be out before it is killed
            self._send("figures", (owed - len(units), figures))
        self._busy = False

    def _watch(self, player_thread: int) -> None:
        """Tell where `player_thread` is if it stays in one call, and die with the parent."""
        from multiprocessing import parent_process
        from traceback import walk_stack

        parent: Any = parent_process()
        file, calls = self._kind.file, 0
        while parent.is_alive():
            if self._busy and 0 < file.calls == calls:
                frames = walk_stack(sys._current_frames()[player_thread])
                spots = [(frame.f_code.co_filename, line) for frame, line in frames]
                self._send("stuck", file.place(reversed(spots)))
            elif self._busy:
                self._send("alive", "")
            calls = file.calls
            parent.join(PULSE)
        os._exit(1)

    def _send(self, topic: str, content: object) -> None:
        """Send `topic` and `content`, if anyone still listens."""
        with self._sending, suppress(OSError):
            self._pipe.send((topic, content))


class Entry:
    """A kind of player in a comparison, and what is known of it so far."""

    def __init__(self, kind: Kind) -> None:
        """Enter `kind`."""
        self.kind = kind
        self.figures = new_figures()  # what has been found
        self.ordered = self.done = 0  # how many units have been handed out, and finished
        self.seconds = 0.0  # how long it has been worked on
        self.out = ""  # why it is out, if it is


class Job:
    """The runner's end of a Worker."""

    def __init__(self, measure: Measure, entry: Entry) -> None:
        """Start a process that puts `measure` to `entry`."""
        from multiprocessing import Pipe, Process

        self.entry = entry
        self.owed = 0  # how many units it has been ordered to do, and has not reported
        self._stuck_at = ""  # the line at which its player has been a while, if there is one
        self._waited = -inf  # the seconds since a sign of life; the first one starts the clock
        self.pipe, theirs = Pipe()  # carries orders and news
        with theirs:
            self._process = Process(target=Worker(measure, entry.kind, theirs).run, daemon=True)
            self._process.start()

    def order(self, units: range) -> None:
        """Have it do `units`. If its process has ended, the next news will tell."""
        self.owed, self.entry.ordered = len(units), units.stop
        with suppress(OSError):
            self.pipe.send(units)

    def hear(self) -> None:
        """Take one piece of news."""
        try:
            topic, content = self.pipe.recv()
        except (EOFError, OSError):
            topic, content = "out", f"{self.entry.kind.text}: its process ended without warning"
        if topic == "out":
            self.entry.out = content
        elif topic == "stuck":
            self._stuck_at = content
        else:
            self._waited, self._stuck_at = 0, ""
        if topic == "figures":
            units, figures = content
            for name, counts in figures.items():
                for key, count in counts.items():
                    self.entry.figures[name][key] += count
            self.owed, self.entry.done = self.owed - units, self.entry.done + units

    def count_time(self, seconds: float) -> None:
        """Let `seconds` pass, and put the player out if it has taken too long."""
        self._waited += seconds
        self.entry.seconds += seconds if self._waited > 0 else 0
        if self._waited > TIME_LIMIT:
            place = self._stuck_at or self.entry.kind.file.path
            self.entry.out = f"{place}: no answer in {TIME_LIMIT} seconds"

    def stop(self) -> None:
        """End its process. A player that is caught in a long call is out, and hears where."""
        if self._stuck_at and not self.entry.out and (self._waited > 1 or not self.entry.done):
            self.entry.out = f"{self._stuck_at}: interrupted"
        self._process.kill()
        self._process.join()
        self._process.close()
        self.pipe.close()


@contextmanager
def keyboard_withheld() -> Iterator[None]:
    """Keep Ctrl-C and stdin from the processes that start meanwhile: both are the runner's."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        release = partial(windll.kernel32.SetConsoleCtrlHandler, None, False)
    else:
        from multiprocessing import get_start_method, resource_tracker

        if get_start_method() != "fork":
            resource_tracker.ensure_running()  # as this starts, it lets Ctrl-C through again
        held = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        release = partial(signal.pthread_sigmask, signal.SIG_SETMASK, held)
    stdin, sys.stdin = sys.stdin, io.StringIO()  # a new process would close an editor's own
    try:
        yield
    finally:
        sys.stdin = stdin
        release()


class Runner:
    """Puts one measure to many players, each apart from the others.

    A player keeps its process, and so its memory, from start to end. The cores go a step at a time
    to whoever is furthest behind, and a forgetful player may have several.
    """

    MOST_JOBS = 60  # the most processes at once: Windows can wait for no more
    IN_STEP = 32  # how many players take turns at the cores; any others wait to begin

    def __init__(self, measure: Measure, kinds: Iterable[Kind], cores: int) -> None:
        """Put `measure` to `kinds`, with at most `cores` processes at work."""
        self.entries = [Entry(kind) for kind in kinds]  # all of them, in the order given
        self.playing = self.entries.copy()  # those that are neither finished nor out
        self._measure, self._cores = measure, cores
        self._goal = measure.units  # how many units each is to do
        self._jobs: list[Job] = []  # the processes that exist
        self._room = min(max(cores, self.IN_STEP), self.MOST_JOBS)  # how many there may be
        if sys.platform != "win32" and (files := os.sysconf("SC_OPEN_MAX")) > 0:
            self._room = min(self._room, max(1, files // 6))  # each takes three, and inherits all

    def run(self, show_progress: Callable[[Runner], None], stop: Callable[[], object]) -> None:
        """Measure them all, calling `show_progress` often. No process is left behind.

        Once `stop` says so, those that are behind get a moment to draw level, and no more.
        """
        # Starting a process can involve this attribute, which a notebook's `__main__` lacks.
        vars(sys.modules["__main__"]).setdefault("__spec__", None)
        deadline = inf
        try:
            while self.playing and time.monotonic() < deadline:
                self._hand_out_work()
                self._listen()
                if stop() and deadline == inf:
                    self._goal = max(entry.ordered for entry in self.entries)
                    deadline = time.monotonic() + 3 * PULSE
                self._retire()
                show_progress(self)
        finally:
            for job in self._jobs:
                job.stop()

    def _listen(self) -> None:
        """Wait a little for news from the jobs that are at work, and take it."""
        from multiprocessing.connection import wait

        start, busy = time.monotonic(), [job for job in self._jobs if job.owed]
        try:
            ready = wait([job.pipe for job in busy], PULSE)
        except InterruptedError:  # Windows ends the wait at a Ctrl-C
            return
        for job in busy:
            job.count_time(min(time.monotonic() - start, 2 * PULSE))  # any more was a Ctrl-Z
            if job.pipe in ready:
                job.hear()

    def _hand_out_work(self) -> None:
        """Give each free core a step of work."""
        while sum(job.owed > 0 for job in self._jobs) < self._cores and (job := self._free_job()):
            first = job.entry.ordered
            job.order(range(first, min(first + self._measure.step, self._goal)))

    def _free_job(self) -> Job | None:
        """Find or start a job for the entry that is furthest behind and can use one."""
        for entry in sorted(self.playing[: self._room], key=lambda entry: entry.ordered):
            if entry.ordered == self._goal:
                break
            jobs = [job for job in self._jobs if job.entry is entry]
            if idle := [job for job in jobs if not job.owed]:
                return idle[0]
            worth_another = entry.kind.forgetful and entry.seconds > 0.1
            if (not jobs or worth_another) and len(self._jobs) < self._room and self._start(entry):
                return self._jobs[-1]
        return None

    def _start(self, entry: Entry) -> bool:
        """Start a job for `entry` and say so, or else make do with the jobs that there are."""
        try:
            with keyboard_withheld():
                self._jobs.append(Job(self._measure, entry))
        except (OSError, EOFError) as error:
            if not self._jobs:
                raise BlackjackError(f"cannot start a process for a player: {error}") from error
            self._room = len(self._jobs)
            return False
        return True

    def _retire(self) -> None:
        """Stop the jobs of the entries that are finished or out."""
        for job in self._jobs.copy():
            if job.entry.out or job.entry.done == self._goal:
                self._jobs.remove(job)
                job.stop()
                with suppress(ValueError):
                    self.playing.remove(job.entry)

    def progress(self) -> tuple[float, float]:
        """Return the share of the work that is done, and a guess at the seconds that are left."""
        units, playing = self._measure.units, self.playing
        paces = {entry: entry.seconds / entry.done for entry in self.entries if entry.done}
        quickest = min(paces.values(), default=0)
        work = sum((units - entry.done) * paces.get(entry, quickest) for entry in playing)
        cores = sum(self._cores if entry.kind.forgetful else 1 for entry in playing)
        share = 1 - sum(units - entry.done for entry in playing) / (units * len(self.entries))
        return share, work / max(1, min(cores, self._cores))

    def rows(self) -> dict[str, Row]:
        """Return a row for each kind of player: its figures so far, or why it is out."""
        rows, found = {}, {}
        for entry in self.entries:
            if not entry.out and entry.done >= self._measure.least:
                found[entry.kind.text] = entry.figures
            else:
                rows[entry.kind.text] = {"out": entry.out or f"{entry.kind.text}: interrupted"}
        return rows | self._measure.rows(found)


# ==== Terminal: reading ===========================================================================

LONGEST_LINE = 10_000  # the most characters in a line of input
LONGEST_NUMBER = 1_000  # the most characters in a number
MOST_BLANKS = 1_000_000  # more blank lines in a row come from a script that will never answer
CONTROL_CHARACTERS = {  # what could move the cursor or reorder a line, and what is shown instead
    code: ascii(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


class Quit(Exception):
    """The person playing has asked to leave."""


class EndOfInput(BlackjackError):
    """There are no more answers."""

    status = 1


@lru_cache(maxsize=1024)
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


def is_terminal(stream: TextIO) -> bool:
    """Say whether `stream` is a terminal. An editor's window may claim so, but has no device."""
    try:
        return stream.isatty() and os.isatty(stream.fileno())
    except (OSError, ValueError):
        return False


def wait_for_enter(seconds: float) -> bool:
    """Wait up to `seconds` and say whether Enter cut that short. All that was typed is dropped."""
    if not is_terminal(sys.stdin):
        time.sleep(seconds)
        return False
    if sys.platform == "win32":
        import msvcrt

        keys, end = "", time.monotonic() + seconds
        while msvcrt.kbhit() or ("\r" not in keys and time.monotonic() < end):
            time.sleep(0.02)
            keys += msvcrt.getwch() if msvcrt.kbhit() else ""
        return "\r" in keys
    else:  # noqa: RET505 (mypy reads a platform test only as if and else)
        import termios
        from select import select

        with suppress(termios.error), ExitStack() as undo:  # a terminal that has gone has no keys
            modes = termios.tcgetattr(sys.stdin)
            undo.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, modes.copy())
            modes[3] &= ~termios.ECHO
            termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
            return bool(select([sys.stdin], [], [], seconds)[0])
        return False


class Console:
    """Where prompts go, and where answers come from: a person, or a script."""

    def __init__(self, strict: bool) -> None:
        """Talk over the standard streams. When `strict`, any wrong answer ends the run."""
        self.strict = strict
        self.out = sys.stdout  # where text goes
        # Whether a person types the answers. A host that replaces input() has one behind it.
        self.live = sys.stdin.isatty() or not inspect.isbuiltin(input)
        self.line_number = 0  # how many lines have been read
        self.recording: TextIO | None = None  # where accepted answers are saved

    def ask(self, prompt: str) -> str:
        """Show `prompt` and return the answer. A script's answer is echoed, as if typed."""
        try:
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

    def record(self, answer: str) -> None:
        """Save `answer`, if the run is being recorded."""
        if self.recording:
            print(answer, file=self.recording, flush=True)

    def finish(self) -> None:
        """When strict, refuse a script that has answers left."""
        if self.strict and not self.live:
            try:
                answer = quoted(self._next_in_script())
            except EndOfInput:
                return
            raise BlackjackError(f"line {self.line_number}: {answer} was left unread")

    def _typed_line(self, prompt: str) -> str:
        """Show `prompt`, and return the line that a person types, or nothing at the input's end."""
        if is_terminal(sys.stdin) and is_terminal(self.out):
            with suppress(ImportError):
                import readline  # noqa: F401 (loading it lets input() edit the line)
        try:
            with redirect_stdout(self.out):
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
        """Return `line` without its padding and comment, if it is text of a reasonable length."""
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


# ==== Terminal: reports ===========================================================================

COLOUR_CODE = r"\x1b\[\d*m"  # matches what switches a colour on or off
AIM = "Get closer to 21 than the dealer without going over."  # the game, for a newcomer


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    """Return how many columns `text` takes: two for a wide letter, none for an accent or colour."""
    from unicodedata import category, east_asian_width

    letters = re.sub(COLOUR_CODE, "", text)
    others = [c for c in letters if c > "~"]
    wide = sum(east_asian_width(c) in "WF" for c in others)
    return len(letters) + wide - sum(category(c) in ("Mn", "Cf") for c in others)


def pad(text: str, width: int) -> str:
    """Fill `text` out to `width` columns."""
    return text + " " * (width - width_of(text))


def fold(pieces: Iterable[str], width: int, gap: str = " ") -> list[str]:
    """Join `pieces` with `gap` into lines that fit `width`, indenting all but the first."""
    lines: list[str] = []
    for piece in pieces:
        if lines and width_of(lines[-1] + gap + piece) <= width:
            lines[-1] += gap + piece
        else:
            lines.append(f"  {piece}" if lines else piece)
    return lines


def wrap(texts: Iterable[str], width: int) -> list[str]:
    """Return `texts` as lines, breaking between words those that are wider than `width`."""
    lines = []
    for text in texts:
        lines += [text] if width_of(text) <= width else fold(re.findall(r"^ *\S+|\S+", text), width)
    return lines


def grid(rows: Sequence[Sequence[str]], align: str, width: int) -> list[str]:
    """Set `rows` in columns that `align` marks < or >, closer together if `width` is short."""
    sizes = [max(map(width_of, column)) for column in zip(*rows)]
    gap = "  " if sum(sizes) + 2 * (len(sizes) - 1) <= width else " "
    return [
        gap.join(
            pad(cell, size) if side == "<" else pad("", size - width_of(cell)) + cell
            for cell, size, side in zip(row, sizes, align)
        ).rstrip()
        for row in rows
    ]


def counted(number: int, noun: str) -> str:
    """Write `number` of `noun`: 1 deck, 2 decks."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: int) -> str:
    """Write `amount` as money: -$1,000."""
    return f"{'-' if amount < 0 else ''}${abs(amount):,}"


def worth(share: float, bet: int) -> str:
    """Write the size of a `share` of `bet` in dollars and cents; with no bet a game is worth 1."""
    return f"${abs(share) * bet:,.2f}" if bet else f"{abs(share):.2f}"


def listing(hand: Hand) -> str:
    """Write the cards of `hand`: S:A, S:6."""
    return ", ".join(map(repr, hand))


def total_of(hand: Hand) -> str:
    """Write the total of `hand` as players say it: 17, or soft 17."""
    return f"soft {hand.total}" if hand.soft and hand.total < BEST_TOTAL else str(hand.total)


def to_json(**fields: object) -> str:
    """Write `fields` as one line of JSON."""
    import json

    return json.dumps(fields)


@lru_cache(maxsize=8)
def house_rules(rules: Rules) -> list[str]:
    """Describe where the dealer stands under `rules`, and what wins pay."""
    from fractions import Fraction

    stop = next((n for n in range(4, BEST_TOTAL) if not rules.dealer_hits(n, False)), BEST_TOTAL)
    soft = stop < BEST_TOTAL and rules.dealer_hits(stop, True)
    win, blackjack = (
        "{}:{}".format(*Fraction(rules.payout(outcome)).limit_denominator(100).as_integer_ratio())
        for outcome in (WIN, BLACKJACK)
    )
    pays = f"wins pay {win}" + (f", blackjack {blackjack}" if blackjack != win else "")
    dealer = f"dealer hits soft {stop}" if soft else f"dealer stands on {stop}"
    return [dealer, pays if rules.betting else "no bets"]


def help_report(rules: Rules) -> list[str]:
    """Explain `rules` and the commands."""
    cards = 'J, Q and K count 10. An ace counts 11 (a "soft" total), or 1 if that busts.'
    at_once = ["a two-card 21 wins at once"] if rules.is_blackjack(BEST_TOTAL) else []
    facts = [*house_rules(rules), *at_once, f"a tie is a {rules.outcome(20, 20)}"]
    return [
        AIM,
        "Cards are the numbers 1 to 11, all equally likely." if rules.endless else cards,
        "; ".join(facts).capitalize() + ".",
        "odds, hint: the next card's chances, and the better move (on your turn)",
        "chart, stats: the basic play for each total, and each seat's record",
        "quit: leave; open bets are returned",
        "count: the unseen cards, and the Hi-Lo count (the true count is per deck left)",
        "Hi-Lo adds 1 for each 2 to 6 that is seen, and takes 1 for each ten or ace.",
    ]


def count_report(game: Game) -> list[str]:
    """Describe the unseen cards of `game`, and what a card counter makes of them."""
    if game.rules.endless:
        return ["There is nothing to count: each card from 1 to 11 is always equally likely."]
    shoe, (running, true) = game.shoe, Solver.of(game.rules).hi_lo(game.table.unseen)
    spare = max(0, len(shoe) - shoe.reserve + 1)  # once these have gone, a shuffle is due
    return [
        "Unseen: " + " ".join(f"{rank}:{number}" for rank, number in game.unseen().items()),
        f"{counted(spare, 'card')} left before the next shuffle, of {len(shoe):,} in the shoe",
        f"Hi-Lo: running count {running:+}, true count {true:+.1f}",
    ]


def chart_report(chart: Row, basic: Row, rules: Rules, width: int = sys.maxsize) -> list[str]:
    """Set `chart` of `rules` in `width`, joining like rows and starring plays not in `basic`."""
    cards = sorted(Solver.of(rules).cards, key=lambda card: card.value)
    ups = [f"{'A' if card.rank == 'A' else card.value:<3}" for card in cards]
    margin = 12 if width >= 40 else 11

    def cells(hand: str) -> tuple[str, str]:
        """Return whether `hand` is hard or soft, and its row."""
        plays = [
            play if play == best else f"{play}*" for play, best in zip(chart[hand], basic[hand])
        ]
        return hand.split()[0], "".join(play.ljust(3) for play in plays)

    lines = [" " * margin + "".join(ups)]
    for (softness, row), hands in groupby(chart, cells):
        totals = [hand.split()[1] for hand in hands]
        span = "-".join(dict.fromkeys([totals[0], totals[-1]]))
        lines.append(f"{softness} {span}".ljust(margin) + row)
    return [line.rstrip() for line in lines]


class History:
    """A seat's record and the course of its fortunes, in memory that does not grow."""

    SAMPLES = 16  # the most points in the sparkline
    BARS = "▁▂▃▄▅▆▇█"  # its heights
    HEADINGS = ("games", *RECORD, "blackjacks", "busts", "net")  # of its cells

    def __init__(self) -> None:
        """Start with no games."""
        self._figures = dict.fromkeys(self.HEADINGS, 0)  # what stands under each of HEADINGS
        self._nets = [0]  # the net gain after every _stride games
        self._stride = 1  # doubles whenever the samples fill up

    def add(self, seat: Seat) -> None:
        """Note the game that has just ended for `seat`."""
        figures = self._figures
        figures["games"] += 1
        figures[result_of(seat.gain)] += 1
        figures["blackjacks"] += seat.outcome == BLACKJACK
        figures["busts"] += seat.outcome == BUST
        figures["net"] += seat.gain
        if figures["games"] % self._stride == 0:
            self._nets.append(figures["net"])
            if len(self._nets) > self.SAMPLES:
                self._nets, self._stride = self._nets[::2], 2 * self._stride

    def cells(self) -> list[str]:
        """Return the figures under HEADINGS, and a sparkline of the net gain."""
        *counts, gain = (self._figures[heading] for heading in self.HEADINGS)
        nets = [*self._nets, gain] if self._figures["games"] % self._stride else self._nets
        low, span = min(nets), max(nets) - min(nets) or 1
        line = "".join(self.BARS[(net - low) * (len(self.BARS) - 1) // span] for net in nets)
        return [*(f"{count:,}" for count in counts), f"{gain:+,}", line]


class Coach:
    """Holds one person's moves against the hint."""

    MISTAKE = 0.01  # the least share of the bet that a mistake gives away

    def __init__(self) -> None:
        """Start with no moves."""
        self._moves = self._right = 0  # how many have been judged, and were no mistake
        self._cost = 0.0  # what the mistakes gave away, on average

    def judge(self, seat: Seat, hit: bool, table: Table) -> str:
        """Judge whether `seat` should have chosen to `hit` at `table`, and word any mistake."""
        hint = table.hint(seat.hand)
        loss = max(hint.hit, hint.stand) - (hint.hit if hit else hint.stand)
        self._moves += 1
        if loss < self.MISTAKE:
            self._right += 1
            return ""
        self._cost += loss * (seat.bet or 1)
        move = f"{'hit' if hit else 'stand'} on {total_of(seat.hand)} against {table.up_card.rank}"
        return f"mistake: {move}; {hint.move} is better by {worth(loss, seat.bet)} on average"

    def verdict(self, betting: bool) -> str:
        """Sum up the moves so far, in dollars if there is `betting`."""
        cost = worth(self._cost, int(betting))
        return f"{self._right:,} of {self._moves:,} moves right; mistakes cost {cost} on average"


def simulation_report(rows: list[Row], setting: str) -> list[str]:
    """Rank the simulated `rows` under a heading that names the `setting`, and give the verdict."""
    rows = sorted(rows, key=lambda row: -row["return"])
    low = min(row["return"] - row["margin"] for row in rows)
    high = max(row["return"] + row["margin"] for row in rows)
    table = [["seat", "kind", "wins", "draws", "losses", "return", "margin", "behind", "margin"]]
    for row in rows:
        counts = [f"{row[key]:,}" for key in RECORD]
        own = [f"{row['return']:+.2%}", f"±{row['margin']:.2%}"]
        gap = (
            ["", ""] if row is rows[0] else [f"{row['behind']:.2%}", f"±{row['behind_margin']:.2%}"]
        )
        table.append([printable(row["name"]), printable(row["kind"]), *counts, *own, *gap])
    room = min(max(4, 77 - width_of(grid(table, "<<>>>>>>>", 0)[0])), 11)  # for a bar, less one
    table[0].append(f"{low:+.0%}".ljust(room - 4) + f"{high:+5.0%}" if room > 8 else "")
    for row, cells in zip(rows, table[1:]):
        ends = [row["return"] + side * row["margin"] for side in (-1, 0, 1)]
        left, middle, right = [round((end - low) / (high - low) * room) for end in ends]
        cells.append(" " * left + "─" * (middle - left) + "●" + "─" * (right - middle))
    games = [games_in(row) for row in rows]
    played = counted(max(games), "game")
    played = played if min(games) == max(games) else f"{min(games):,} to {played}"
    best = [printable(row["name"]) for row in rows if not row["beaten"]]
    verdict = best[0] if len(best) == 1 else f"too close to call ({', '.join(best)})"
    lines = [f"{played}, {setting}: returns with 95% margins", *grid(table, "<<>>>>>>><", 79)]
    return [*lines, f"Best seat: {verdict}"] if len(rows) > 1 else lines


def games_in(row: Row) -> int:
    """Return how many games a simulated `row` stands for."""
    return sum(row.get(key, 0) for key in RECORD)


def exact_report(rows: list[Row], setting: str) -> list[str]:
    """Rank the exact `rows` under a heading that names the `setting`."""
    table = [["seat", "kind", "return"]]
    for row in sorted(rows, key=lambda row: -row["return"]):
        table.append([printable(row["name"]), printable(row["kind"]), f"{row['return']:+.6f}"])
    return [f"One game alone, {setting}: exact returns", *grid(table, "<<>", 79)]


def charts_report(rows: list[Row], rules: Rules) -> list[str]:
    """Lay out the chart in each of `rows`, beside the basic play under `rules`."""
    lines, basic = [], Chart.of_basic(rules)
    for row in rows:
        title = f"{row['name']} ({row['kind']}): H hits, S stands, * differs from basic"
        lines += ["", printable(title), *chart_report(row["chart"], basic, rules)]
    return lines[1:]


class Progress:
    """Shows how far a long run has got, on stderr if that is a terminal."""

    def __init__(self) -> None:
        """Start the clock."""
        self._shown = time.monotonic()  # when it was last shown
        self._line = ""  # what is shown

    def show(self, runner: Runner) -> None:
        """Show, now and then, how `runner` is getting on."""
        if time.monotonic() - self._shown > 0.5 and is_terminal(sys.stderr):
            self._shown, (done, left) = time.monotonic(), runner.progress()
            clock = f", {left // 60:,.0f}:{left % 60 // 1:02.0f} left" if left else ""
            who = ", ".join(printable(entry.kind.text) for entry in runner.playing[:9])
            self._write(f"{done:.0%} done{clock}; {len(runner.playing):,} playing: {who}")

    def erase(self) -> None:
        """Leave no trace."""
        if self._line:
            self._write("")

    def _write(self, line: str) -> None:
        """Put `line` in place of the last, cut to fit the window."""
        line = fold(line.split(" "), window_size(sys.stderr)[0])[0]
        print(f"\r{pad(line, width_of(self._line))}\r", end="", file=sys.stderr, flush=True)
        self._line = line


def window_size(stream: TextIO) -> tuple[int, int]:
    """Return the usable columns and rows at `stream`. A file has 80 by 24, so as to diff alike."""
    columns = rows = 0
    with suppress(OSError, ValueError):
        columns, rows = os.get_terminal_size(stream.fileno()) if stream.isatty() else (0, 0)
    return (columns or 80) - 1, (rows or 24) - 1  # some wrap at the last column; Enter takes a row


# ==== Terminal: styles ============================================================================


class Style(Observer):
    """A way to show a game and put its questions. Alone, it shows only what is asked for."""

    by_default = False  # whether the odds, the coach and the summary come unasked
    width = sys.maxsize  # the columns that reports may use

    def __init__(self, game: Game, console: Console, options: Namespace) -> None:
        """Show `game` on `console`, as the command line's `options` ask."""
        self.game, self.console, self.options = game, console, options
        self._histories: dict[Seat, History] = defaultdict(History)  # for the summary
        self._coaches: dict[Seat, Coach] = defaultdict(Coach)  # for each person

    def wants(self, option: str) -> bool:
        """Say whether the extra that is called `option` is on."""
        chosen = getattr(self.options, option)
        return self.by_default if chosen is None else bool(chosen)

    def take_over(self, undo: ExitStack) -> None:
        """Send what players print to where this style wants it, until `undo` closes."""
        undo.enter_context(redirect_stdout(self.console.out))

    def shuffled(self) -> None:
        """List the new order as the assignment does, if asked to."""
        if self.options.show_shoe:
            order = self.game.shoe.order
            rows = [" ".join(map(str, order[n : n + 26])) for n in range(0, len(order), 26)]
            self.say(f"{self.game.shoe.decks} decks of cards in random order:", *rows)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Let the coach judge a person's move."""
        if seat.player.is_person and self.wants("coach"):
            mistake = self._coaches[seat].judge(seat, hit, self.game.table)
            if mistake:
                self.say(f"{printable(seat.name)}: {mistake}")

    def settled(self, seat: Seat) -> None:
        """Note the game at `seat`."""
        self._histories[seat].add(seat)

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
        if self.wants("summary"):
            self.say("— summary —", *self.summary())

    def label(self, seat: Seat) -> str:
        """Name `seat` in the summary."""
        return printable(seat.name)

    def summary(self) -> list[str]:
        """Return each seat's record, as lists if columns are too wide, and the coach's verdicts."""
        seats, betting = self.game.seats, self.game.rules.betting
        headings = ["seat", *History.HEADINGS, "funds" if betting else "score"]
        rows = [[self.label(seat), *self._histories[seat].cells()] for seat in seats]
        lines = grid([headings, *rows], "<>>>>>>><", self.width)
        if max(map(width_of, lines)) > self.width:
            lists = [[row[0], *map(" ".join, zip(headings[1:], row[1:]))] for row in rows]
            lines = [line for pieces in lists for line in fold(pieces, self.width, gap="  ")]
        coached = [seat for seat in seats if seat.player.is_person and self.wants("coach")]
        return lines + [f"{self.label(s)}: {self._coaches[s].verdict(betting)}" for s in coached]

    def remark(self, seat: Seat, hand: Hand) -> list[str]:
        """Return the line, if any, that the player at `seat` says of the last card in `hand`."""
        words = seat.player.remark(hand)
        return [f'{printable(seat.name)}: "{printable(words)}"'] if words else []

    def opening_remarks(self, seat: Seat) -> list[str]:
        """Return what the player at `seat` says of its first two cards."""
        return self.remark(seat, Hand(seat.hand.cards[:1])) + self.remark(seat, seat.hand)

    def say(self, *lines: str) -> None:
        """Show `lines`."""
        self.console.out.write("\n".join(lines) + "\n")

    def say_funds(self) -> None:
        """Show what each seat has, the dealer's last."""
        seats = (*self.game.seats, self.game.dealer)
        funds = [f"{printable(seat.name)} ($): {seat.funds}" for seat in seats]
        self.say("— display remaining funds —", *funds)

    def say_odds(self, seat: Seat) -> None:
        """Show the odds for the next card at `seat`."""
        odds = self.game.table.odds(seat.hand)
        chances = ", ".join(f"{name} {chance:.1%}" for name, chance in zip(odds._fields, odds))
        self.say(f"{printable(seat.name)}: next card: {chances}")

    def say_hint(self, seat: Seat) -> None:
        """Show the better move for `seat`."""
        move, hit, stand = self.game.table.hint(seat.hand)
        returns = f"hit {hit:.4f}, stand {stand:.4f}".replace("-0.0000", "0.0000")
        self.say(f"{printable(seat.name)}: hint: {move} (expected return: {returns})")

    def say_chart(self) -> None:
        """Show the basic player's chart."""
        chart = Chart.of_basic(self.game.rules)
        self.say(
            "basic: H hits, S stands", *chart_report(chart, chart, self.game.rules, self.width)
        )

    def ask(self, prompt: str) -> str:
        """Show `prompt`, and return the answer."""
        return self.console.ask(prompt)

    def bet_prompt(self, seat: Seat, last: int = 0) -> str:
        """Lead up to a bet from `seat`, whose `last` one Enter repeats, and word the request."""
        return f"{printable(seat.name)}: place bet (max={seat.funds}) >>> "

    def move_prompt(self, seat: Seat) -> str:
        """Lead up to a decision from `seat`, and word the request."""
        if seat.player.is_person and self.wants("odds"):
            self.say_odds(seat)
        return f"{printable(seat.name)}:{seat.hand!r} hit or stand? >>> "

    def again_prompt(self) -> str:
        """Word the offer of another game."""
        return "*** another game? "


class PlainStyle(Style):
    """The running commentary of the assignments' sample runs. Bots' answers look as if typed."""

    MOVES = "— hit or stand for players —"  # the heading over the players' turns
    _heading = ""  # the heading last printed in this game

    def _under(self, heading: str, *lines: str) -> None:
        """Show `lines`, after `heading` unless they are already under it."""
        if heading != self._heading:
            self._heading, lines = heading, (heading, *lines)
        if lines:
            self.say(*lines)

    def _gets_card(self, seat: Seat, hand: Hand) -> list[str]:
        """Describe `seat` getting the last card of `hand`."""
        line = f"{printable(seat.name)}: gets a card -> {hand.cards[-1]!r} {hand!r}"
        return [line, *self.remark(seat, hand)]

    def shuffled(self) -> None:
        """Announce every shuffle but the first."""
        if self.game.number:
            self.say("— the cards are shuffled —")
        super().shuffled()

    def game_started(self) -> None:
        """Give the game's number, in an automatic run."""
        self._heading = ""
        if self.options.auto:
            self.say(f"====== auto game {self.game.number} ========")

    def bet_prompt(self, seat: Seat, last: int = 0) -> str:
        """Put the bet under its heading."""
        self._under("— place your bets —")
        return super().bet_prompt(seat)

    def bet_placed(self, seat: Seat) -> None:
        """Show a bot's bet."""
        if seat.player.is_bot and not (self.options.auto or self.game.fixed_bet):
            self.say(f"{self.bet_prompt(seat)}{seat.bet}")

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Tell the deal card by card; or with no bets, as the second assignment does."""
        dealer, lines = self.game.dealer, []
        if self.game.rules.betting:
            for seat in (*seats, dealer):
                lines += self._gets_card(seat, Hand(seat.hand.cards[:1]))
            for seat in seats:
                lines += self._gets_card(seat, seat.hand)
            hidden = f"Dealer: gets a card -> X:xx ({listing(dealer.hand)}, hidden)"
            self._under("— everyone gets 2 cards —", *lines, hidden)
        else:
            for seat in seats:
                lines += [f"{printable(seat.name)}: {seat.hand}", *self.opening_remarks(seat)]
            self._under("— the hands —", *lines, f"Dealer: ({listing(dealer.hand)}, X)")

    def move_prompt(self, seat: Seat) -> str:
        """Put the decision under its heading."""
        self._under(self.MOVES)
        return super().move_prompt(seat)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Show a bot's move."""
        super().decided(seat, hit)
        if seat.player.is_bot:
            self.say(self.move_prompt(seat) + ("hit" if hit else "stand"))

    def card_drawn(self, seat: Seat) -> None:
        """Show the dealer's card. A player's appears in its next prompt or its result."""
        if seat is self.game.dealer:
            self.say(*self._gets_card(seat, seat.hand))
        elif remark := self.remark(seat, seat.hand):
            self.say(*remark)

    def hidden_card_shown(self) -> None:
        """Show the dealer's two cards."""
        heading = "— resolve the game with the remaining players —"
        self._under(heading, f"Dealer now has cards {self.game.dealer.hand!r}")

    def settled(self, seat: Seat) -> None:
        """Say what `seat` wins or loses. With no bets only a bust is told before the end."""
        super().settled(seat)
        name, cards = printable(seat.name), listing(seat.hand)
        result = f"{'lost' if seat.gain < 0 else 'wins'} {abs(seat.gain)} with"
        if not self.game.rules.betting:
            if seat.outcome == BUST:
                self._under(self.MOVES, f"{name}: busts with {seat.hand}")
        elif seat.outcome == BLACKJACK:
            heading = "— winning outright by blackjack —"
            self._under(heading, f"{name}: {result} Blackjack ({cards})")
        elif seat.gain:
            self.say(f"{name}: {result} ({cards})")
        else:
            self.say(f"{name}: draws with the dealer.")

    def game_ended(self) -> None:
        """Show the funds, or with no bets the winners and their hands."""
        if self.game.rules.betting:
            self.say_funds()
        else:
            winners = [f"{printable(s.name)}: {s.hand}" for s in self.game.seats if s.gain > 0]
            self.say("— the winners —", *winners or ["Nobody beat the dealer."])


class JsonStyle(Style):
    """One line of JSON for each finished game. All other text goes to stderr."""

    def take_over(self, undo: ExitStack) -> None:
        """Keep stdout for JSON alone, until `undo` closes."""
        self._out, self.console.out = self.console.out, sys.stderr  # where the JSON goes
        super().take_over(undo)

    def move_prompt(self, seat: Seat) -> str:
        """Name the up card, which nothing else in this style would show in time."""
        self.say(f"Dealer shows {self.game.up_card()}")
        return super().move_prompt(seat)

    def ask(self, prompt: str) -> str:
        """Let a program see all the finished games before it answers."""
        self._out.flush()
        return super().ask(prompt)

    def game_ended(self) -> None:
        """Write the game. Seats that sat out are not in it."""

        def holding(seat: Seat) -> dict[str, object]:
            """Describe the hand at `seat`."""
            return {"cards": [repr(card) for card in seat.hand], "total": seat.hand.total}

        seats = [
            {"name": seat.name, "kind": seat.kind, "bet": seat.bet, **holding(seat)}
            | {"result": seat.outcome, "net": seat.gain if seat.bet else 0, "funds": seat.funds}
            for seat in self.game.seats
            if seat.outcome
        ]
        dealer = {**holding(self.game.dealer), "funds": self.game.dealer.funds}
        self._out.write(to_json(game=self.game.number, dealer=dealer, seats=seats) + "\n")


# ==== Terminal: the table =========================================================================

COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}  # and their escape codes


def paint(text: str, colour: str) -> str:
    """Return `text` in `colour`. A screen without colours takes them out again."""
    return f"\x1b[{COLOURS[colour]}m{text}\x1b[0m"


class Picture:
    """A game as it stands, drawn as lines of text."""

    def __init__(self, game: Game, width: int) -> None:
        """Draw `game` in `width` columns."""
        self._game, self._width = game, width

    def lines(self, height: int) -> list[str]:
        """Draw boxes if they fit `height`, else rows, else only the dealer and the seat in play."""
        game, heading = self._game, self._heading()
        seats, height = [game.dealer, *game.seats], height - len(heading)
        if 3 * len(seats) <= height:
            boxes = self._boxes(seats)
            if max(map(width_of, boxes)) <= self._width:
                return heading + boxes
        if game.turn and (len(seats) > height or len(self._rows(seats)) > height):
            seats = list(dict.fromkeys([game.dealer, game.turn]))
        return heading + self._rows(seats)

    def _heading(self) -> list[str]:
        """Name the rules and the game."""
        game, number = self._game, f" game {self._game.number:,}"
        cards = "cards 1 to 11" if game.rules.endless else counted(game.shoe.decks, "deck")
        room = self._width - len(number)
        title = fold([paint("Blackjack", "bold"), cards, *house_rules(game.rules)], room, " · ")[0]
        return [pad(title, room) + number, ""]

    def _boxes(self, seats: list[Seat]) -> list[str]:
        """Draw each of `seats` on three rows, with its cards side by side."""
        rows = []
        for seat in seats:
            name, kind, funds, bet, total = self._labels(seat)
            faces = [f"│{face}│" for face in self._faces(seat, 3)]
            state = "  ".join(filter(None, ["".join(faces), total, self._status(seat)]))
            rows.append([pad(f"{name}  {funds}", 16), "┌───┐" * len(faces)])
            rows += [[f"  {kind or bet}", state], [f"  {kind and bet}", "└───┘" * len(faces)]]
        return grid(rows, "<<", sys.maxsize)

    def _rows(self, seats: list[Seat]) -> list[str]:
        """Draw each of `seats` on one row, or on more where the window is too narrow for it."""
        rows = []
        for seat in seats:
            name, kind, funds, bet, total = self._labels(seat)
            state = ", ".join(filter(None, ["" if seat.outcome else bet, self._status(seat)]))
            faces = pad(" ".join(self._faces(seat, 0)), 15 if self._width > 70 else 0)
            rows.append([f"{name} {kind}".rstrip(), funds, faces, total, state])
        return wrap(grid(rows, "<><><", self._width), self._width)

    def _labels(self, seat: Seat) -> tuple[str, str, str, str, str]:
        """Write the name, kind, funds, bet and total of `seat`; those that it lacks are empty."""
        name = printable(seat.name)
        return (
            paint(f"▶ {name}", "bold") if seat is self._game.turn else f"  {name}",
            paint(f"({printable(seat.kind)})", "dim") if seat.player.is_bot else "",
            dollars(seat.funds) if self._game.rules.betting else "",
            f"bet {dollars(seat.bet)}" if seat.bet else "",
            total_of(seat.hand) if len(seat.hand) > 1 else "",
        )

    @staticmethod
    def _faces(seat: Seat, size: int) -> list[str]:
        """Write the cards at `seat`, each in `size` columns or more, and any that is face down."""
        faces = []
        for card in seat.hand:
            suited = card.rank.ljust(size - 1) + SUITS.get(card.suit, "")
            face = suited if card.suit else card.rank.center(size)
            faces.append(paint(face, "red") if card.suit in ("H", "D") else face)
        return [*faces, paint("▒" * (size or 2), "dim")] if len(faces) == 1 else faces

    def _status(self, seat: Seat) -> str:
        """Say how things stand for `seat`."""
        if seat.outcome:
            return self._result(seat, seat.outcome)
        if seat.hand.total > BEST_TOTAL:
            return "bust"
        if seat.stands or seat.hand.total == BEST_TOTAL:
            return "stands"
        is_out = self._game.rules.betting and seat.funds <= 0 and seat is not self._game.dealer
        return paint("out of funds", "dim") if is_out else ""

    def _result(self, seat: Seat, outcome: str) -> str:
        """Say what `outcome` brings `seat`, and why."""
        low, high = sorted([seat.hand.total, self._game.dealer.hand.total])
        if outcome in (BLACKJACK, BUST):
            reason = outcome
        elif high > BEST_TOTAL:
            reason = "dealer busts"
        else:
            verb = "beats" if high > low else "only ties" if seat.gain < 0 else "ties"
            reason = f"{high} {verb} {low}"
        amount = f" {dollars(abs(seat.gain))}" if seat.bet else ""
        if seat.gain > 0:
            return paint(f"wins{amount}: {reason}", "green")
        return paint(f"loses{amount}: {reason}", "red") if seat.gain else f"draws: {reason}"


def obeys_escapes(stream: TextIO, undo: ExitStack) -> bool:
    """Say whether escape codes work at `stream`. Windows is asked to obey until `undo` closes."""
    if not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from ctypes import byref, c_ulong, c_void_p, windll

        kernel, mode, virtual_terminal = windll.kernel32, c_ulong(), 4
        console = c_void_p(kernel.GetStdHandle(-11))
        if not kernel.GetConsoleMode(console, byref(mode)):
            return False
        undo.callback(kernel.SetConsoleMode, console, mode.value)
        return bool(kernel.SetConsoleMode(console, mode.value | virtual_terminal))
    return True


class Disturbed(Exception):
    """The window has been resized, or has shown something else, while a prompt was up."""


class Screen:
    """A terminal's window, redrawn from its top. Where that cannot be done, pictures follow on."""

    def __init__(self, out: TextIO, undo: ExitStack) -> None:
        """Draw on `out`, with whatever it is capable of, until `undo` closes."""
        self.live = obeys_escapes(out, undo)  # whether a picture can replace the last
        self._asking = False  # whether a prompt is up, which a disturbance must renew
        self.printed = ""  # the end of what players have printed, which a picture would cover
        self._out = out
        self._shown: list[str] = []  # the last picture
        if self.live:  # stand in for the streams that players print to
            undo.enter_context(redirect_stdout(self))
            if is_terminal(sys.stderr):
                undo.enter_context(redirect_stderr(self))
            for name in {"SIGWINCH", "SIGCONT"} & vars(signal).keys():
                number = getattr(signal, name)
                before = signal.signal(number, self._disturb)
                undo.callback(signal.signal, number, before or signal.SIG_DFL)

    @contextmanager
    def open_to_disturbance(self) -> Iterator[None]:
        """Let a resize, or a return from the background, raise Disturbed once meanwhile."""
        self._asking = True
        try:
            yield
        finally:
            self._asking = False

    def _disturb(self, *signal_and_frame: object) -> None:
        """Break off the prompt that is up, if one is; `signal_and_frame` do not matter."""
        if self._asking:
            self._asking = False
            raise Disturbed

    def write(self, text: str) -> int:
        """Show a player's `text` now, and keep it for the next picture."""
        self.printed = (self.printed + text)[-2000:]
        return self._out.write(text)

    def __getattr__(self, name: str) -> Any:
        """Leave `name`, and all else that a stream does, to the real one."""
        return getattr(self._out, name)

    def turn_page(self) -> None:
        """Push all that is on the screen into the scrollback, leaving no gap there."""
        if self.live:
            self._out.write("\n" * window_size(self._out)[1])

    def show(self, picture: list[str], notes: list[str]) -> None:
        """Show `picture` in place of the last, with `notes` under it. A tall one comes once."""
        is_news, self._shown = picture != self._shown, picture
        if self.live and (is_news or len(picture) < window_size(self._out)[1]):
            text = "\x1b[H" + "\x1b[K\n".join([*picture, *notes, "\x1b[J"])
        else:
            text = "\n".join(["", *picture, *notes, ""] if is_news else [*notes, ""])
        if not self.live or os.environ.get("NO_COLOR"):
            text = re.sub(COLOUR_CODE, "", text)
        self._out.write(text)


class TableStyle(Style):
    """The whole table at a glance, redrawn as the game goes.

    Each pause takes a share of the patience that is left, and each answer renews the patience, so
    that no wait between two prompts is long.
    """

    PATIENCE = 3.0  # the seconds of pauses between two prompts, at most
    QUIET = 0.5  # once Enter has skipped the pauses, the seconds without it before a prompt
    SPARE_ROWS = 4  # the rows kept under the table, so that it seldom has to change its layout
    by_default = True

    def take_over(self, undo: ExitStack) -> None:
        """Take the screen until `undo` closes."""
        self._screen = Screen(self.console.out, undo)  # where the table is drawn
        self._notes: list[str] = []  # what stays under the table until the next answer
        self._remarks: list[str] = []  # what has been said in this game
        self._odds: list[str] = []  # the line of odds, while a move is being asked for
        self._patience = self.PATIENCE  # the seconds that pauses may still take
        self._skipping = False  # whether Enter has been pressed in a pause since the last prompt
        self._unshown = False  # whether a game has ended and has not been drawn so

    @property
    def width(self) -> int:  # type: ignore[override]
        """The columns that the window has now."""
        return window_size(self.console.out)[0]

    def shuffled(self) -> None:
        """Keep the news for the game that follows. A long listing goes above its page."""
        super().shuffled()
        if len(self._notes) > 5 and self._screen.live:
            super().say(*self._notes)
            self._notes = ["Scroll up for the shoe's order."]
        if self.game.number:
            self._notes.insert(0, "The cards are shuffled.")

    def game_started(self) -> None:
        """Begin a new page, and greet a newcomer. Bots alone share 30 seconds among their games."""
        self._screen.turn_page()
        self._remarks, seats = [], self.game.seats
        people = any(s.player.is_person and (s.funds or not self.game.rules.betting) for s in seats)
        if not people:
            self._patience = min(self.PATIENCE, 30 / (self.options.games or 1))
        if people and self.game.number == 1:
            self.say(AIM, "Type h to hit (take a card), s to stand, help for more, q to leave.")

    def hands_dealt(self, seats: list[Seat]) -> None:
        """Hear what is said about the opening hands of `seats`."""
        for seat in seats:
            self._remarks += self.opening_remarks(seat)

    def decided(self, seat: Seat, hit: bool) -> None:
        """Hold the picture for a bot's move."""
        self._odds = []
        super().decided(seat, hit)
        if seat.player.is_bot:
            self._linger(seat)

    def card_drawn(self, seat: Seat) -> None:
        """Hold the picture for the dealer's card, and for one that ends a turn unasked."""
        self._remarks += self.remark(seat, seat.hand)
        if seat is self.game.dealer or seat.hand.total >= BEST_TOTAL:
            self._linger(seat)

    def hidden_card_shown(self) -> None:
        """Hold the picture for the dealer's two cards."""
        self._linger(self.game.dealer)

    def settled(self, seat: Seat) -> None:
        """Hold the picture for a blackjack. Other results appear with the next one."""
        super().settled(seat)
        if seat.outcome == BLACKJACK:
            self._linger(seat)

    def game_ended(self) -> None:
        """Hold the results, unless a question or the end of the run is about to."""
        self._unshown = True
        if self.game.number < (self.options.games or 0):
            self._draw()
            self._wait(2 / 3)
            self._notes, self._screen.printed = [], ""

    def game_abandoned(self) -> None:
        """Say that the game is off."""
        self._odds, self._unshown = [], True
        bets = ": open bets are returned" if self.game.rules.betting else ""
        self.say(f"You left this game{bets}.")

    def out_of_funds(self) -> None:
        """Say why the run ends, under the last picture."""
        super().out_of_funds()
        self._unshown = True

    def close(self) -> None:
        """Leave the last game on the screen, and below it the summary of a longer run."""
        if self._unshown:
            self._draw()
        if self.options.summary or (self.wants("summary") and self.game.number > 1):
            super().say("", *wrap(self.summary(), self.width))
        wait_for_enter(0)  # what was typed ahead is not meant for the shell either

    def label(self, seat: Seat) -> str:
        """Name `seat`, and a bot's kind."""
        return printable(f"{seat.name} ({seat.kind})" if seat.player.is_bot else seat.name)

    def say(self, *lines: str) -> None:
        """Keep `lines` under the table until the next answer."""
        self._notes += lines

    def say_odds(self, seat: Seat) -> None:
        """Keep the odds for `seat` under the table until it has moved."""
        bust, low, middle, high = self.game.table.odds(seat.hand)
        least, most = (1, 11) if self.game.rules.endless else (2, "A")
        kinds = f"low {least}-6: {low:.0%}, middle 7-9: {middle:.0%}, high 10-{most}: {high:.0%}"
        self._odds = [f"Next card busts {bust:.0%} ({kinds})"]

    def say_hint(self, seat: Seat) -> None:
        """Say what the better move and the other are worth to `seat`."""
        hint = self.game.table.hint(seat.hand)
        worse, better = sorted([hint.hit, hint.stand])
        first, second = ("wins" if gain > 0 else "loses" for gain in (better, worse))
        other = "standing" if hint.move == "hit" else "hitting"
        other += "" if first == second else f" {second}"
        advice = f"{hint.move.title()}: it {first} {worth(better, seat.bet)} on average"
        self.say(f"{advice}, and {other} {worth(worse, seat.bet)}.")

    def ask(self, prompt: str) -> str:
        """Show `prompt` under the table, and return an answer that was typed after it appeared."""
        brief = re.sub(r" \([^(]*>>> $", " >>> ", prompt)  # for a narrow window
        try:
            while True:
                with suppress(Disturbed), self._screen.open_to_disturbance():
                    self._draw()
                    self._await_quiet()
                    return super().ask(prompt if width_of(prompt) + 5 <= self.width else brief)
        finally:
            self._notes, self._screen.printed, self._patience = [], "", self.PATIENCE

    def bet_prompt(self, seat: Seat, last: int = 0) -> str:
        """Ask `seat` for a bet, offering its `last` one."""
        again = f", Enter for {last:,}" if self.console.live and 0 < last <= seat.funds else ""
        return f"{printable(seat.name)}, your bet? (1 to {seat.funds:,}{again}) >>> "

    def move_prompt(self, seat: Seat) -> str:
        """Ask `seat` for a move."""
        if self.wants("odds"):
            self.say_odds(seat)
        return f"{printable(seat.name)}, hit or stand? (h, s, hint, help) >>> "

    def again_prompt(self) -> str:
        """Offer another game."""
        return "Another game? (Enter or y, n, stats) >>> "

    def _linger(self, seat: Seat) -> None:
        """Hold the picture for `seat`: longest for a person, who may yet type from habit."""
        share = 1 / 3 if seat.player.is_person else 1 / 4
        if seat.player.is_bot:
            share /= len(self.game.seats)
        if self._screen.live and share * self._patience > 0.03 and not self._skipping:
            self._draw()
            self._wait(share)

    def _wait(self, share: float) -> None:
        """Spend a `share` of the patience that is left, if someone is watching."""
        if self._screen.live and not self._skipping:
            self.console.out.flush()
            self._skipping = wait_for_enter(share * self._patience)
            self._patience *= 1 - share

    def _await_quiet(self) -> None:
        """Drop all that has been typed. Someone who is pressing Enter to hurry must stop first."""
        if not self.console.live:
            self._wait(1 / 3)  # a script would answer before anyone could look
        self.console.out.flush()
        while wait_for_enter(self.QUIET if self._skipping else 0):
            self._skipping = True
        self._skipping = False

    def _draw(self) -> None:
        """Draw the table in the room that the notes leave, and the latest remarks in any over."""
        width, height = window_size(self.console.out)
        printed = map(printable, self._screen.printed.expandtabs().splitlines())
        notes = wrap([*printed, *self._odds, *self._notes], width)
        picture = Picture(self.game, width).lines(height - 2 - max(self.SPARE_ROWS - 1, len(notes)))
        remarks, room = wrap(self._remarks, width), height - 2 - len(picture) - len(notes)
        self._screen.show([*picture, "", *remarks[max(0, len(remarks) - room) :]], notes)
        self._unshown = False


STYLES = {"plain": PlainStyle, "table": TableStyle, "json": JsonStyle}  # what --style offers


# ==== Terminal: people ============================================================================


class Question:
    """One question to a person, put until it is answered. It serves the commands of any prompt."""

    MOST_REFUSALS = 100  # this many in a row show that a script has lost its place

    def __init__(self, style: Style, prompt: str, advice: str) -> None:
        """Ask `prompt` through `style`; `advice` says what would do as an answer."""
        self._style, self._console = style, style.console
        self._prompt, self._advice = prompt, advice
        self._answer = ""  # the latest, as it was typed
        self._refusals = 0  # how many there have been

    def ask(self) -> str:
        """Return the next answer that is no general command, in lower case."""
        while True:
            try:
                self._answer = self._style.ask(self._prompt)
            except KeyboardInterrupt:
                self._console.record("quit")
                raise
            word = self._answer.lower()
            if word in ("q", "quit", "exit"):
                self.accept()
                raise Quit
            if word in ("?", "help"):
                self._style.say(f"Now: {self._advice}.", *help_report(self._style.game.rules))
            elif word == "count":
                self._style.say(*count_report(self._style.game))
            elif word == "stats":
                self._style.say(*self._style.summary())
            elif word == "chart":
                self._style.say_chart()
            else:
                return word
            self.accept()

    def accept(self, enter_means: object = "") -> None:
        """Take the latest answer as good; if it was only Enter, it stands for `enter_means`."""
        self._console.record(self._answer or str(enter_means))

    def refuse(self, fault: str) -> None:
        """Explain the `fault` in the latest answer. Too many refusals end a script."""
        answer, line = self._answer, f"line {self._console.line_number}"
        if answer.lower().startswith(("double", "split", "insurance", "surrender")):
            fault = "these rules have no doubling, splitting, insurance or surrender"
        elif answer.lower() in ("odds", "hint"):
            fault = "it needs a hand to play"
        elif len(answer.removeprefix("$").split()) > 1:
            fault = "give one answer a line, with no spaces in it"
        message = f"{quoted(answer) if answer else 'Enter'}: {fault}; {self._advice}"
        if self._console.strict:
            raise BlackjackError(f"{line}: {message}")
        self._style.say(f"! {message}.")
        self._refusals += 1
        if self._refusals == self.MOST_REFUSALS and not self._console.live:
            raise BlackjackError(f"{line}: {self._refusals} refusals in a row: check the script")


class HumanPlayer(Player):
    """A person, or the script that stands in for one."""

    is_bot = False
    is_person = True

    def __init__(self, style: Style, name: str, funds: int) -> None:
        """Take a seat under `name` with `funds`, and answer through `style`."""
        self.seat = Seat(name, "human", self, funds)  # what the prompts are about
        self._style = style
        self._last_bet = 0  # what Enter repeats

    def bet(self, funds: int) -> int:
        """Ask for a bet from 1 to `funds`."""
        prompt = self._style.bet_prompt(self.seat, self._last_bet)
        question = Question(self._style, prompt, f"type a bet up to {funds}, or max")
        while True:
            word = question.ask()
            try:
                self._last_bet = legal_bet(self._amount(word, funds), funds)
            except BlackjackError as fault:
                question.refuse(str(fault))
            else:
                question.accept(self._last_bet)
                return self._last_bet

    def _amount(self, word: str, funds: int) -> int:
        """Return the bet that `word` means for someone with `funds`."""
        if word in ("max", "all"):
            return funds
        if not word and not self._last_bet:
            raise BlackjackError("there is no last bet to repeat")
        return whole_number(word) if word else self._last_bet

    def wants_card(self, hand: Hand, table: Table) -> bool:
        """Ask whether to hit, giving the odds or the hint on request."""
        prompt = self._style.move_prompt(self.seat)
        question = Question(self._style, prompt, "type h to hit (take a card) or s to stand")
        replies = {"odds": self._style.say_odds, "hint": self._style.say_hint}
        while (word := question.ask()) not in ("h", "hit", "s", "stand", "stay", "pass"):
            if word in replies:
                question.accept()
                replies[word](self.seat)
            else:
                question.refuse("it is not a move")
        question.accept()
        return word in ("h", "hit")


def ask_another_game(style: Style) -> bool:
    """Ask through `style` whether to play on."""
    question = Question(style, style.again_prompt(), "type y to play on or n to stop")
    while (word := question.ask()) not in ("", "y", "yes", "n", "no"):
        question.refuse("it is neither yes nor no")
    question.accept("y")
    return word not in ("n", "no")


# ==== Command line ================================================================================

HUMAN = "human"  # the kind of a seat that a person plays
MOST_SEATS = 10_000  # the limit on seats in all
SEATS_PER_DECK = 10  # few enough that the reserve always fits in the shoe
LARGEST = 10**12  # the limit on funds, bets and numbers of games
EXAMPLES = """\
examples:
  python blackjack.py -p 3 -d 2          (or /p:3 /d:2; also /s and /a:20)
  python blackjack.py --seed 1 --strict < script.txt
  python blackjack.py --seats basic bold.py class/*.py --simulate 20000"""  # ends the help


def read_number(text: str, least: int = 1, most: int | None = LARGEST) -> int:
    """Read `text` as a whole number from `least` to `most`; None is no limit."""
    try:
        number = whole_number(text)
        if number < least or (most and number > most):
            raise BlackjackError("it is out of range")
    except BlackjackError as fault:
        wanted = f"give a whole number from {least}" + (f" to {most:,}" if most else "")
        raise argparse.ArgumentTypeError(f"{quoted(text)}: {fault}; {wanted}") from None
    return number


class Parser(argparse.ArgumentParser):
    """Reads the command line, in the assignment's slash forms too. An option not given is None."""

    def __init__(self) -> None:
        """Declare the options."""
        kinds = fold(["kinds:", HUMAN, *PLAYERS, "FILE.py", "FILE.py:CLASS"], 79)
        super().__init__(
            usage="python blackjack.py [options] [-h | --help | /?] [--version]",
            epilog="\n".join([*kinds, EXAMPLES]),
            formatter_class=partial(argparse.RawTextHelpFormatter, max_help_position=27, width=80),
            add_help=False,
            allow_abbrev=False,  # an abbreviation would break when a later option shared it
        )
        version = f"blackjack {__version__}"
        self.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)
        self.add_argument("--version", action="version", version=version, help=argparse.SUPPRESS)

        def number(least: int = 1, most: int | None = LARGEST) -> dict[str, Any]:
            """Declare a value from `least` to `most`."""
            return {"metavar": "N", "type": partial(read_number, least=least, most=most)}

        def name(choices: Iterable[str]) -> dict[str, Any]:
            """Declare a value that is one of `choices`."""
            return {"metavar": "NAME", "type": str.lower, "choices": choices}

        add = self.add_argument_group("the table").add_argument
        add("-p", "--players", **number(1, MOST_SEATS), help="human seats (1; at most 10 a deck)")
        add("--seats", nargs="+", metavar="KIND", help="or kinds in order: human,even,Ann=human")
        add("-d", "--decks", **number(1, 1000), help="decks in the shoe (1; at most 1,000)")
        add("--rules", **name(RULES), default="casino", help=f"{', '.join(RULES)} (casino)")
        add("--funds", **number(), help="each seat's starting funds (100)")
        add("--bet", **number(), help="every seat bets N, unasked")
        add("--games", **number(), help="stop after N games, unasked")
        add("-a", "--auto", **number(0), help="play N games without input")

        add = self.add_argument_group("scripts and output").add_argument
        add("--seed", **number(0, None), help="fix the shuffles")
        add("--cards", metavar="LIST", help='deal these first: "S:A 10h K"')
        add("--order", metavar="LIST", help="the same, as the numbers that -s prints")
        add("--record", metavar="FILE", help="save the run as a script")
        add("--strict", action="store_true", help="stop at a refused or unread answer")
        add("--style", **name(STYLES), help=f"{', '.join(STYLES)} (table at a terminal)")
        add("-s", "--show-shoe", action="store_true", help="print the order after every shuffle")
        add("--odds", action=argparse.BooleanOptionalAction, help="give the next card's odds")
        add("--coach", action=argparse.BooleanOptionalAction, help="price each mistake")
        add("--summary", action=argparse.BooleanOptionalAction, help="end with each seat's record")

        add = self.add_argument_group("comparing players").add_argument
        add("--simulate", **number(), help="rank the seats on the same N deals")
        add("--exact", action="store_true", help="rank them with no sampling")
        add("--chart", action="store_true", help="show how each one plays")
        add("--jobs", **number(1, 256), help="use N cores (all)")

    def read(self, words: Sequence[str]) -> Namespace:
        """Return the options that `words` give."""
        flags = {flag: action for action in self._actions for flag in action.option_strings}
        dashed: list[str] = []
        for before, word in zip(["", *words], words):
            is_value = before in flags and flags[before].nargs != 0
            is_card = "--cards" in dashed[-2:] and re.fullmatch(r"D:\d+", word)  # not Git Bash's
            dashed.append(word if is_value or is_card else self._dashed(word))
        options, unknown = self.parse_known_args(dashed)
        if unknown:
            from difflib import get_close_matches

            near = get_close_matches(unknown[0].partition("=")[0].lower(), flags, 1, 0.7)
            cure = f"try {near[0]}" if near else "if it belongs to a list, put the list in quotes"
            self.error(f"unknown option {unknown[0]}: {cure}")
        for name, value in vars(options).items():
            if value in ([], "--", ["--"]):  # each version of argparse has its way with --name=--
                self.error(f"argument --{name}: expected a value")
        return options

    @staticmethod
    def _dashed(word: str) -> str:
        """Return the usual form of `word` if it is a slash option, even one mangled by Git Bash."""
        if match := re.fullmatch(r"(?i)(?:/(?=.$)|(?=.:/))([pdash?])(?::/)?", word):  # /s or S:/
            return "-" + match[1].lower().replace("?", "h")
        match = re.fullmatch(r"(?i)(?:/|(?=.:))([pda])(?:[:=]|(?=\d))([^/\\]+)", word)  # /p:3 p:3
        return f"-{match[1].lower()}={match[2]}" if match and ".py" not in word else word

    def error(self, message: str) -> NoReturn:
        """Refuse the command line with `message`, and without a screen of usage."""
        raise BlackjackError(f"{message} (--help lists the options)")


def refuse_ignored(options: Namespace, people: bool) -> None:
    """Refuse any of `options` that would have no effect, given whether `people` play."""
    given = {name for name, value in vars(options).items() if value or value == ""}
    given |= {"seed"} if options.seed == 0 else set()
    for_play = "auto games funds show_shoe cards order odds coach summary strict record"
    for applies, reason, names in (
        (options.seats, "with --seats", "players"),
        (options.cards, "with --cards", "order"),
        (options.chart, "with --chart", f"{for_play} simulate seed bet exact"),
        (options.exact, "with --exact", f"{for_play} simulate seed bet"),
        (options.simulate, "with --simulate", for_play),
        (not is_comparison(options), "without --simulate, --exact or --chart", "jobs"),
        (options.auto, "with -a", "games"),
        (RULES[options.rules].endless, "under rules with no deck", "decks show_shoe order"),
        (not RULES[options.rules].betting, "under rules with no bets", "bet funds"),
        (not people, "when no person is playing", "odds coach"),
    ):
        if applies and (ignored := given.intersection(names.split())):
            flag = "--" + min(ignored).replace("_", "-")
            raise BlackjackError(f"{flag} has no effect {reason}: leave it out")


def is_comparison(options: Namespace) -> bool:
    """Say whether `options` ask for players to be measured, and not for a game."""
    return bool(options.simulate or options.exact or options.chart)


def read_kinds(text: str) -> list[str]:
    """Return the kinds of player that `text` names: one, or one for each file that it matches."""
    known, (path, name) = [HUMAN, *PLAYERS], split_class(text)
    if text in known or text.lower() in known:
        return [text if text in known else text.lower()]
    if re.search(r"[*?[]", path) and not os.path.isfile(path):
        from glob import glob

        if paths := sorted(glob(path)):
            return [f"{path}:{name}" if name else path for path in paths]
        raise BlackjackError(f"--seats: no file matches {path}")
    if name or path.lower().endswith(".py"):
        return [text]
    cure = f"use {', '.join(known)} or FILE.py, or write {text or 'NAME'}=human for a person"
    if os.path.isdir(text):
        cure = f"for a folder's files, write {os.path.join(text, '*.py')}"
    raise BlackjackError(f"--seats: unknown player {text!r}: {cure}")


def read_seats(options: Namespace) -> dict[str, str]:
    """Return the kind of each seat that `options` ask for, by its name."""
    entries: list[tuple[str | None, str]] = []
    for word in options.seats or [HUMAN] * (options.players or 1):
        if word.endswith(".py") and os.path.isfile(word):  # its name may hold a comma
            entries.append((None, word))
            continue
        for entry in word.strip(", ").split(","):
            name, text = entry.split("=", 1) if "=" in entry else (None, entry)
            entries += [(name, kind) for kind in read_kinds(text.strip())]
    if len(entries) > MOST_SEATS:
        raise BlackjackError(f"--seats: the list is too long: give at most {MOST_SEATS:,}")
    unattended = options.auto or is_comparison(options)
    person = "basic" if options.chart else "auto" if unattended else HUMAN
    seats = {}
    for number, (name, kind) in enumerate(entries, 1):
        name = f"P{number}" if name is None else name.strip()
        if not name or name in seats or name.lower() == "dealer":
            raise BlackjackError(f"--seats: the name {name!r} is taken or empty: choose another")
        seats[name] = person if kind == HUMAN else kind
    return seats


def read_card(text: str) -> Card:
    """Return the card written `text`, with no suit if none is given."""
    letters = str.maketrans("".join(SUITS.values()), "".join(SUITS), "\ufe0f")  # an emoji's mark
    word = text.upper().translate(letters).replace("T", "10")
    match = re.fullmatch(r"(?:([SHDC]):?)?(10|[2-9AJQK])(?(1)|([SHDC]?))", word)  # S:A, AS or A
    if not match:
        raise BlackjackError(f"--cards: {quoted(text)} is not a card: write S:A, AS, 10h, K or 7")
    return Card(match[2], match[1] or match[3])


def number_cards(words: list[str], decks: int) -> list[int]:
    """Give each card in `words` the lowest free number in `decks` that fits, suited ones first."""
    cards = [read_card(word) for word in words]
    fitting: dict[Card, deque[int]] = defaultdict(deque)
    for number, card in enumerate(DECK * decks):
        fitting[card].append(number)
        fitting[Card(card.rank)].append(number)
    places: dict[int, int] = {}  # where in the list each number that is taken goes
    for place in sorted(range(len(cards)), key=lambda place: not cards[place].suit):
        free = fitting[cards[place]]
        while free and free[0] in places:
            free.popleft()
        if not free:
            raise BlackjackError(f"--cards: the shoe has no more {words[place]}: add decks with -d")
        places[free[0]] = place
    return sorted(places, key=places.__getitem__)


def read_top(options: Namespace, setup: Setup) -> list[int]:
    """Return the numbers of the cards that `options` put on top of the shoe of `setup`."""
    flag, text = ("--cards", options.cards) if options.order is None else ("--order", options.order)
    words = (text or "").replace(",", " ").split()
    if text is not None and not words:
        raise BlackjackError(f"{flag}: the list is empty: name some cards, or leave it out")
    try:
        if setup.rules.endless:
            return [read_number(word, 1, len(NUMBER_CARDS)) for word in words]
        if options.cards:
            return number_cards(words, setup.decks)
        numbers = [read_number(word, 0, len(DECK) * setup.decks - 1) for word in words]
    except argparse.ArgumentTypeError as fault:
        raise BlackjackError(f"{flag}: {fault}") from None
    for number, count in Counter(numbers).items():
        if count > 1:
            raise BlackjackError(f"--order: the shoe has one card numbered {number}: list it once")
    return numbers


class StackedShoe(Shoe):
    """A shoe whose first cards have been chosen."""

    def __init__(self, decks: int, points: int, seed: str, top: list[int], keep: bool) -> None:
        """Put the numbers in `top` first; `keep` forbids a shuffle until they have been dealt."""
        super().__init__(decks, points, seed)
        self._top, self._keep = top, keep

    def _random_order(self) -> list[int]:
        """Shuffle as any shoe does, and the first time move the chosen cards to the top."""
        if self._keep and self.shuffles == 1 and len(self.order) - len(self) < len(self._top):
            raise BlackjackError("a shuffle would throw away undealt --cards: add decks with -d")
        order = super()._random_order()
        return order if self.shuffles else list(dict.fromkeys([*self._top, *order]))


def new_shoe(options: Namespace, setup: Setup, seats: int) -> CardSource:
    """Return the shoe for `seats` seats under `setup`, stacked as `options` ask."""
    seed, top = f"{setup.seed}/0/shoe", read_top(options, setup)
    if setup.rules.endless:
        return EndlessShoe(seed, top)
    if (needed := ceil(seats / SEATS_PER_DECK)) > setup.decks:
        raise BlackjackError(f"{seats:,} seats need {needed:,} decks or more: use -d {needed}")
    return StackedShoe(setup.decks, setup.rules.most_points(seats), seed, top, bool(options.cards))


def start_recording(options: Namespace, seed: int) -> TextIO:
    """Create the file that `options` name, and begin it with them and `seed`."""
    import shlex

    words = ["--seats", *options.seats] if options.seats else []
    for name in ("players", "decks", "rules", "funds", "bet", "games", "auto", "cards", "order"):
        if value := getattr(options, name):
            words += [f"--{name}", " ".join(str(value).split())]
    line = printable(f"# args: {shlex.join([*words, '--seed', str(seed)])}")
    if len(line) > LONGEST_LINE:
        raise BlackjackError(f"--record: the options would take over {LONGEST_LINE:,} characters")
    try:
        file = open(options.record, "x", encoding="utf-8", errors="replace", newline="\n")  # noqa: SIM115
    except OSError as error:
        raise BlackjackError(
            f"--record {options.record}: {error.strerror}: choose another"
        ) from None
    print(line, file=file, flush=True)
    return file


def open_table(options: Namespace, setup: Setup, seats: dict[str, str], undo: ExitStack) -> Style:
    """Set up a game of `seats` as `options` and `setup` describe, until `undo` closes."""
    game = Game(setup.rules, new_shoe(options, setup, len(seats)), setup.fixed_bet)
    watched = is_terminal(sys.stdin) and is_terminal(sys.stdout) and not options.auto
    chosen = STYLES[options.style or ("table" if watched else "plain")]
    game.observer = style = chosen(game, Console(options.strict), options)
    style.take_over(undo)
    undo.callback(PlayerFile.switch_to, None)
    undo.callback(random.setstate, random.getstate())
    random.seed(f"{setup.seed}/module")  # for the players that use it
    funds, open_file = (options.funds or 100) if setup.rules.betting else 0, cache(PlayerFile)
    for place, (name, kind) in enumerate(seats.items()):
        if kind == HUMAN:
            game.seats.append(HumanPlayer(style, name, funds).seat)
        else:
            player = Kind(kind, open_file).new_player(game.table, f"{setup.seed}/0/{place}")
            game.seats.append(Seat(name, kind, player, funds))
    if options.record is not None:
        style.console.recording = undo.enter_context(start_recording(options, setup.seed))
    options.games = options.auto or options.games or setup.rules.games
    return style


def play(style: Style) -> int:
    """Play the game that `style` shows until the run ends, and return the exit status."""
    game, games = style.game, style.options.games
    try:
        game.play(lambda: game.number < games if games else ask_another_game(style))
    except (Quit, EndOfInput, KeyboardInterrupt) as ending:
        failed = game.cards_out and isinstance(ending, EndOfInput)
        game.abandon()
        if failed or isinstance(ending, KeyboardInterrupt):
            style.close()
            raise
    style.close()
    style.console.out.flush()
    style.console.finish()
    return 0


class CtrlC:
    """Raises KeyboardInterrupt as Python does, but takes presses in quick succession as one."""

    def __init__(self) -> None:
        """Take the place of Python's own handler, and of no other."""
        self.pressed = 0.0  # when it was last pressed, if ever
        self.raises = True  # whether a press raises, or is only noted
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            with suppress(ValueError):  # only the main thread has signals
                signal.signal(signal.SIGINT, self)

    def __call__(self, *signal_and_frame: object) -> None:
        """Hear a press; `signal_and_frame` do not matter."""
        if not self.pressed or time.monotonic() - self.pressed > 1:
            self.pressed = time.monotonic()
            if self.raises:
                raise KeyboardInterrupt

    def retire(self) -> None:
        """Give way to Python's handler, unless the next of several presses may be on its way."""
        if not self.pressed and signal.getsignal(signal.SIGINT) is self:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def compare(options: Namespace, setup: Setup, seats: dict[str, str], ctrl_c: CtrlC) -> int:
    """Report on `seats` under `setup` as `options` ask, or until `ctrl_c`; return the status."""
    shoe = "" if setup.rules.endless else f", {counted(setup.decks, 'deck')}"
    setting = f"{options.rules} rules{shoe}"
    measure: Measure
    if options.simulate:
        measure = Simulation(setup, options.simulate)
        report = partial(simulation_report, setting=setting)
    elif options.exact:
        measure, report = ExactReturn(setup), partial(exact_report, setting=setting)
    else:
        measure, report = Chart(setup), partial(charts_report, rules=setup.rules)
    kinds = map(Kind, dict.fromkeys(seats.values()))  # seats of one kind have the same figures
    runner, progress = Runner(measure, kinds, options.jobs or os.cpu_count() or 1), Progress()
    ctrl_c.raises = False
    runner.run(progress.show, stop=lambda: ctrl_c.pressed)
    ctrl_c.raises = True
    progress.erase()
    found = runner.rows()
    rows = [{"name": name, "kind": kind, **found[kind]} for name, kind in seats.items()]
    ranked, out = [row for row in rows if "out" not in row], [row for row in rows if "out" in row]
    for row in out:
        to_stderr(f"{row['name']} is out: {row['out']}")
    if options.style == "json":
        print(comparison_json(rows, setup.seed if options.simulate else None))
    elif ranked:
        print(*report(ranked), sep="\n")
        if out:
            print("Out:", printable(", ".join(f"{row['name']} ({row['kind']})" for row in out)))
    return 130 if ctrl_c.pressed else 2 if out else 0


def comparison_json(rows: list[Row], seed: int | None) -> str:
    """Write `rows` as JSON, after the verdict if they are from a simulation with a `seed`."""
    best = [row["name"] for row in rows if not row.get("beaten", True)]
    head = {"games": max(map(games_in, rows)), "seed": seed, "best": best}
    seats = [
        {key: round(v, 6) if type(v) is float else v for key, v in row.items() if key != "beaten"}
        for row in rows
    ]
    return to_json(**({} if seed is None else head), seats=seats)


def prepare(words: Sequence[str], undo: ExitStack) -> tuple[Callable[[], int], int]:
    """Return the run that `words` ask for, set up until `undo` closes, and any seed it picked."""
    ctrl_c = CtrlC()
    undo.callback(ctrl_c.retire)
    options = Parser().read(words)
    seats = read_seats(options)
    refuse_ignored(options, people=HUMAN in seats.values())
    needs_seed = options.seed is None and not (options.exact or options.chart)
    picked = (
        Random().randrange(1, 10**9) if needs_seed and not (options.cards or options.order) else 0
    )
    setup = Setup(RULES[options.rules], options.decks or 1, options.seed or picked, options.bet)
    if is_comparison(options):
        return partial(compare, options, setup, seats, ctrl_c), picked
    return partial(play, open_table(options, setup, seats, undo)), picked


def prepare_streams() -> None:
    """Make the standard streams UTF-8, and make them wait when a pipe is full or empty."""
    sys.stdin, sys.stderr = sys.stdin or io.StringIO(), sys.stderr or io.StringIO()  # if closed
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):  # a stream that has been read stays as it is
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    write_utf8(sys.stdout)
    write_utf8(sys.stderr)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):  # not every stream has a device
            os.set_blocking(stream.fileno(), True)  # type: ignore[attr-defined, unused-ignore]


def give_up(stream: TextIO) -> None:
    """Send the rest of `stream` nowhere, so that the flush at Python's exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def to_stderr(message: object) -> None:
    """Write `message`, unless it is empty, on stderr, if that can be done."""
    try:
        if str(message):
            print(f"blackjack: {printable(str(message))}", file=sys.stderr, flush=True)
    except OSError:
        give_up(sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run with the arguments `argv`, or else those of the process, and return the exit status."""
    prepare_streams()
    if sys.stdout is None:
        to_stderr("cannot write the output: stdout is closed")
        return 1
    status = picked_seed = 0
    try:
        with ExitStack() as undo:
            undo.callback(sys.stdout.flush)
            run, picked_seed = prepare(sys.argv[1:] if argv is None else argv, undo)
            status = run()
    except SystemExit:  # after --help or --version
        pass
    except (BlackjackError, KeyboardInterrupt) as error:
        to_stderr(error)
        status = getattr(error, "status", 130)
    except OSError as error:
        give_up(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows calls a broken pipe EINVAL
            to_stderr(f"cannot write the output: {error.strerror}")
        return 1
    if picked_seed:
        to_stderr(f"to repeat this run, add --seed {picked_seed}")
    return status


if __name__ == "__main__":
    atexit.register(gc.freeze)  # nothing need be collected at exit, and a short run feels the wait
    atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)  # too late for a Ctrl-C
    sys.exit(main())
