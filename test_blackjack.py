"""Tests for blackjack.py. Run them with `python -m unittest`.

They begin with the rules, and then with the test of a player, which you can copy for your own.
Next come the helpers that the other tests share.
`python test_blackjack.py --store NAME ...` stores what each transcripts/NAME.in gives today.
"""

import atexit
import contextlib
import copy
import csv
import dataclasses
import doctest
import functools
import gc
import inspect
import io
import itertools
import json
import math
import os
import pickle
import py_compile
import random
import re
import runpy
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
import tracemalloc
import unittest
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from unittest import mock

import blackjack as bj
from blackjack import (
    AutoPlayer,
    BlackjackError,
    Card,
    Game,
    Hand,
    Player,
    Rules,
    Shoe,
    TimidPlayer,
    dealt,
    exact_return,
    simulate,
)

with contextlib.suppress(ImportError):  # Windows has no pseudo-terminals
    import fcntl
    import pty
    import select
    import termios

# ==== The rules ===================================================================================
#
# Cards are dealt in the order listed: one to each seat, the dealer's up card, a second to each
# seat, the dealer's hidden card, and then whatever is drawn. AutoPlayer hits to 16, TimidPlayer
# stands from 12, and both bet 10 of their 100.


class CasinoRules(unittest.TestCase):
    def test_the_higher_total_wins_even_money(self):
        [seat] = Game([AutoPlayer()], cards="10 10 9 8").play()
        self.assertEqual((seat.outcome, seat.gain, seat.funds), ("win", 10, 110))

    def test_the_lower_total_loses_the_bet(self):
        [seat] = Game([AutoPlayer()], cards="10 10 8 9").play()
        self.assertEqual((seat.outcome, seat.gain, seat.funds), ("loss", -10, 90))

    def test_equal_totals_draw(self):
        [seat] = Game([AutoPlayer()], cards="10 10 9 9").play()
        self.assertEqual((seat.outcome, seat.funds), ("draw", 100))

    def test_an_ace_counts_11_unless_that_busts_the_hand(self):
        self.assertEqual([Hand("A 6").total, Hand("A 6 K").total, Hand("A A").total], [17, 17, 12])

    def test_any_standing_hand_beats_a_bust_dealer(self):
        [seat] = Game([TimidPlayer()], cards="10 10 2 6 6").play()
        self.assertEqual(seat.outcome, "win")

    def test_a_bust_loses_even_if_the_dealer_then_busts(self):
        first, second = Game([AutoPlayer(), AutoPlayer()], cards="K K K 6 Q 6 Q J").play()
        self.assertEqual((first.outcome, first.funds, second.outcome), ("bust", 90, "win"))

    def test_a_blackjack_wins_even_money_whatever_the_dealer_holds(self):
        [seat] = Game([AutoPlayer()], cards="A A K K").play()
        self.assertEqual((seat.outcome, seat.funds), ("blackjack", 110))

    def test_nobody_is_asked_on_21(self):
        [seat] = Game([bj.EvenPlayer()], cards="6 10 5 9 K").play()
        self.assertEqual(seat.hand, Hand("6 5 K"))

    def test_a_dealers_two_card_21_is_an_ordinary_21(self):
        [seat] = Game([AutoPlayer()], cards="7 A 7 K 7").play()
        self.assertEqual(seat.outcome, "draw")

    def test_the_dealer_draws_to_16(self):
        [seat] = Game([AutoPlayer()], cards="K 10 9 6 4").play()
        self.assertEqual(seat.outcome, "loss")

    def test_the_dealer_stands_on_soft_17(self):
        [seat] = Game([AutoPlayer()], cards="K A 8 6 4").play()
        self.assertEqual(seat.outcome, "win")

    def test_the_dealer_does_not_draw_when_no_seat_is_left(self):
        game = Game([AutoPlayer()], cards="K 2 6 3 J")
        game.play()
        self.assertEqual(game.dealer.hand, Hand("2 3"))

    def test_the_dealer_pays_what_the_seats_win(self):
        game = Game([AutoPlayer()], cards="10 10 9 8", bet=25)
        game.play()
        self.assertEqual(game.dealer.funds, -25)

    def test_a_fixed_bet_is_all_that_a_seat_has_if_that_is_less(self):
        [seat] = Game([AutoPlayer()], cards="10 10 9 8", bet=500).play()
        self.assertEqual(seat.funds, 200)

    def test_a_broke_seat_sits_out(self):
        broke, _ = Game([AutoPlayer(), AutoPlayer()], cards="K K K 7 Q 9", funds=10).play(2)
        self.assertEqual((broke.funds, len(broke.hand)), (0, 0))

    def test_a_seat_with_one_dollar_plays_on(self):
        [seat] = Game([AutoPlayer()], cards="10 10 9 8", funds=1).play()
        self.assertEqual(seat.funds, 2)

    def test_play_stops_when_every_seat_is_broke(self):
        game = Game([AutoPlayer()], cards="10 10 8 9", funds=10)
        game.play(5)
        self.assertEqual(game.number, 1)


class OtherRules(unittest.TestCase):
    def test_under_totals_a_two_card_21_is_an_ordinary_21(self):
        [seat] = Game([AutoPlayer()], rules="totals", cards="A A K K").play()
        self.assertEqual(seat.outcome, "draw")

    def test_under_simple_a_dealt_22_is_bust(self):
        [seat] = Game([AutoPlayer()], rules="simple", cards="11 5 11 5").play()
        self.assertEqual(seat.outcome, "bust")

    def test_under_simple_a_dealer_who_is_dealt_22_is_bust(self):
        [seat] = Game([TimidPlayer()], rules="simple", cards="2 11 10 11").play()
        self.assertEqual(seat.outcome, "win")

    def test_under_simple_a_tie_is_a_loss_even_on_a_two_card_21(self):
        [seat] = Game([AutoPlayer()], rules="simple", cards="10 10 11 11").play()
        self.assertEqual(seat.outcome, "loss")

    def test_under_simple_a_game_is_worth_1_and_no_money_moves(self):
        [seat] = Game([AutoPlayer()], rules="simple", cards="10 10 9 8").play()
        self.assertEqual((seat.bet, seat.gain, seat.funds), (0, 1, 0))


# ==== Testing a player ============================================================================


class Bold(Player):
    """Draws to 18 against a strong up card."""

    cards_only = True

    def wants_card(self, hand, table):
        return hand.total < (18 if table.up_card.value >= 7 else 13)


class BoldTest(unittest.TestCase):
    """Copy this class to test a player of your own."""

    def test_bold_hits_16_against_a_7(self):
        hand, table = dealt("10 6", up="7")
        self.assertTrue(Bold().wants_card(hand, table))

    def test_bold_stands_on_13_against_a_low_card(self):
        for up in ["2", "3", "4", "5", "6"]:
            with self.subTest(up=up):
                self.assertFalse(Bold().wants_card(*dealt("10 3", up=up)))

    def test_bold_draws_a_third_card_on_17_and_wins(self):
        [seat] = Game([Bold()], cards="10 9 7 K 3").play()
        self.assertEqual((seat.hand.total, seat.outcome), (20, "win"))

    def test_bold_beats_auto_on_the_same_deals(self):
        bold = simulate(Bold(), 5000, seed=1)
        auto = simulate(AutoPlayer(), 5000, seed=1)
        self.assertGreater(bold.rate, auto.rate)


# ==== Helpers: running the program ================================================================

HERE = Path(__file__).resolve().parent
PROGRAM = [sys.executable, str(HERE / "blackjack.py")]
Run = namedtuple("Run", "status out err")


class Window(io.StringIO):
    """A stream that claims to be a terminal and has no device, as IDLE's do."""

    def isatty(self):
        return True


def run(args, script="", keyboard=False, screen=False):
    """Run the program in this process. A script is text, or bytes as they were saved."""
    if keyboard:
        source = Window(script)
    else:
        source = io.TextIOWrapper(io.BytesIO(script.encode() if type(script) is str else script))
    out, err = Window() if screen else io.StringIO(), io.StringIO()
    with mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err):
        status = bj.main(shlex.split(args))
    gc.freeze()  # a later run's search for open files need not look at all this again
    return Run(status, out.getvalue(), err.getvalue())


def rewritten(text, pattern, replacement):
    """Change one place in the program's text. A test must not go on if that has been renamed."""
    text, places = re.subn(pattern, replacement, text)
    if places != 1:
        raise AssertionError(f"{pattern} matches {places} places in the program, and not one")
    return text


@functools.cache
def compiled(**constants):
    """Return the command for a copy of the program, with other values for some constants.

    It is compiled only once, and looks for no installed packages, which halves every start.
    """
    text = Path(PROGRAM[1]).read_text("utf-8")
    for name, value in constants.items():
        text = rewritten(text, rf"(?m)^( *{name} = )[\d._]+", rf"\g<1>{value}")
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    path = Path(folder, "blackjack.py")
    path.write_text(text, "utf-8")
    return [sys.executable, "-S", py_compile.compile(path, f"{path}c", doraise=True)]


def launch(args, script=b"", program=None, **options):
    """Run the program in a process of its own."""
    command = [*(program or compiled()), *shlex.split(args)]
    done = subprocess.run(command, input=script, capture_output=True, timeout=600, **options)
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def program_after(code):
    """Return the command that runs some code, and then the program as a script."""
    script = f"import runpy; runpy.run_path({PROGRAM[1]!r}, run_name='__main__')"
    return [sys.executable, "-c", f"{code}\n{script}"]


def games(args, script=""):
    """Return the games of a run as the JSON style gives them."""
    return [json.loads(line) for line in run(f"--style json {args}", script).out.splitlines()]


def play(cards, moves="", options=""):
    """Play one game on stacked cards, and return the first seat and the dealer."""
    (game,) = games(f"--games 1 --strict --cards '{cards}' {options}", "\n".join(moves.split()))
    return game["seats"][0], game["dealer"]


def shoe_order(args):
    return [int(n) for n in run(f"-s --games 1 {args}").out.splitlines()[1].split()]


def enter(test, context):
    """Enter a context until the end of a test."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    return stack.enter_context(context)


def hear_ctrl_c(test):
    """Give Ctrl-C its usual meaning until the end of a test, however the tests were started."""
    test.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)


def folder_of(test, **files):
    """Return a new folder with these files, whose names have __ for / and lack the .py."""
    folder = Path(enter(test, tempfile.TemporaryDirectory()))
    for name, text in files.items():
        path = folder / f"{name.replace('__', '/')}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), "utf-8")
    return folder


def work_in(test, **files):
    """Work in a new folder with these files until the end of a test."""
    folder = folder_of(test, **files)
    test.addCleanup(os.chdir, os.getcwd())
    os.chdir(folder)
    return folder


def source(body):
    """Return a student's file with a class of this body, which begins on line 3."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return f"import os, random, time; from blackjack import Player\nclass Bold(Player):\n{body}\n"


def asks(*lines):
    return "def wants_card(self, hand, table):\n" + "".join(f"    {line}\n" for line in lines)


def player_file(test, body, name="Bold"):
    """Write a student's file with a class of this body, and return it as a kind for --seats."""
    return shlex.quote(f"{folder_of(test, bold=source(body)) / 'bold.py'}:{name}")


STANDS, AUTO = asks("return False"), asks("return hand.total < 17")
CARDS_ONLY = "cards_only = True\n"
PRESS = "import signal; signal.raise_signal(signal.SIGINT)"  # a student's line that presses Ctrl-C


def side_by_side(function, cases):
    """Pair each case with what the function gives for it. The calls share the cores."""
    with ThreadPoolExecutor() as pool:
        return list(zip(cases, pool.map(function, cases)))


def setUpModule():
    gc.set_threshold(50_000)  # the solver keeps many objects, and looking them over is slow
    # Python's own colours are off and the table's are allowed, whatever the user has chosen.
    colours = mock.patch.dict(os.environ, PYTHON_COLORS="0", FORCE_COLOR="", NO_COLOR="")
    colours.start()
    unittest.addModuleCleanup(colours.stop)


def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(bj))
    return tests


def simulated(args):
    return games(f"--simulate {args}")[0]


def exact(args):
    return [seat["return"] for seat in games(f"--exact {args}")[0]["seats"]]


def figures_of(seat):
    return [seat[key] for key in ("wins", "draws", "losses", "return", "margin")]


def hasty(limit=0.3):
    """Return the command for a copy of the program with short time limits."""
    if os.name != "posix":
        return compiled(TIME_LIMIT=8, GRACE=3)  # an emulated Windows is slow
    return compiled(TIME_LIMIT=limit, TIME_TO_STOP=0.1, GRACE=0.25, TURN=0.05, INTERVAL=0.2)


# ==== Helpers: players, and a second opinion on the hint ==========================================

BOTS = "auto random even noisy timid martingale basic counter perfect".split()


class Plunger(AutoPlayer):
    def bet(self, funds):
        return funds


class Recorder(AutoPlayer):
    """Hits below a limit, and keeps what it sees of each game."""

    Seen = namedtuple("Seen", "before hand dealers gain hands after")

    def __init__(self, limit=17):
        self.limit = limit
        self.games = []
        self.before = None

    def bet(self, funds):
        self.before = self.table.unseen
        return 1

    def wants_card(self, hand, table):
        return hand.total < self.limit

    def after_game(self, hand, dealer_hand, gain):
        table = self.table
        self.games.append(
            self.Seen(self.before, hand, dealer_hand, gain, table.hands, table.unseen)
        )


def cards_only(wants_card, **more):
    """Return a player that claims to go by the cards alone."""
    return type("Claimant", (Player,), {"cards_only": True, "wants_card": wants_card, **more})()


def recursion(mine, up, unseen, rules):
    """Return (hit, stand) by plain recursion. Cards are points, an ace as 1, in sorted tuples."""

    def total(cards):
        soft = 1 in cards and sum(cards) <= 11 and not rules.endless
        return sum(cards) + 10 * soft

    def mean(worth, cards, shoe):
        return sum(
            shoe.count(card) / len(shoe) * worth(tuple(sorted((*cards, card))), without(shoe, card))
            for card in set(shoe)
        )

    def without(shoe, card):
        return shoe if rules.endless else shoe[: shoe.index(card)] + shoe[shoe.index(card) + 1 :]

    @functools.cache
    def stand(points, dealer, shoe):
        if len(dealer) < 2 or rules.dealer_hits(total(dealer), total(dealer) > sum(dealer)):
            return mean(functools.partial(stand, points), dealer, shoe)
        return rules.payout(rules.outcome(points, total(dealer)))

    @functools.cache
    def best(cards, shoe):
        if total(cards) >= 21:
            return stand(21, (up,), shoe) if total(cards) == 21 else rules.payout("bust")
        return max(mean(best, cards, shoe), stand(total(cards), (up,), shoe))

    return mean(best, mine, unseen), stand(total(mine), (up,), unseen)


def points(cards):
    return tuple(sorted(1 if card.rank == "A" else card.value for card in cards))


def assert_hint_is_right(test, cards, up, rules, chance, unseen):
    """Hold the hint against the recursion, with so many cards left of one deck."""
    hand, table = dealt(cards, up)
    rest = [card for card in bj.DECK if card not in (*hand, table.up_card)]
    chance.shuffle(rest)
    hand, table = dealt(hand, table.up_card, seen=rest[unseen:], rules=rules)
    hit, stand = recursion(points(hand), *points([table.up_card]), points(rest[:unseen]), rules)
    test.assertAlmostEqual(table.hint(hand).hit, hit, places=12)
    test.assertAlmostEqual(table.hint(hand).stand, stand, places=12)
    test.assertEqual(table.hint(hand).move, "hit" if hit > stand - 1e-12 else "stand")
    test.assertEqual(table.should_hit(hand), hit > stand - 1e-12)


# ==== House rules =================================================================================


class HitsSoft17(Rules):
    def dealer_hits(self, total, soft):
        return total < 17 or (total == 17 and soft)


class Pays(Rules):
    def __init__(self, outcome, gain):
        self.special = {outcome: gain}

    def payout(self, outcome):
        return self.special.get(outcome, super().payout(outcome))


class SomeBustsDraw(Rules):
    def outcome(self, total, dealer_total):
        return bj.DRAW if dealer_total in (22, 25) else super().outcome(total, dealer_total)


class LowerWins(Rules):
    def outcome(self, total, dealer_total):
        return bj.WIN if total < min(dealer_total, 19) else bj.LOSS


class HouseRules(unittest.TestCase):
    def setUp(self):
        added = {"h17": HitsSoft17(), "3:2": Pays("blackjack", 1.5), "7:5": Pays("win", 1.4)}
        enter(self, mock.patch.dict(bj.RULES, added))

    def test_a_dealer_can_be_made_to_hit_soft_17(self):
        [seat] = Game([AutoPlayer()], rules=HitsSoft17(), cards="K A 8 6 2").play()
        self.assertEqual(seat.outcome, "loss")

    def test_winnings_are_rounded_down_to_whole_dollars(self):
        [seat] = Game([AutoPlayer()], rules="3:2", cards="A 9 K 9", bet=15).play()
        self.assertEqual(seat.gain, 22)

    def test_losses_are_rounded_down_too(self):
        [seat] = Game([AutoPlayer()], rules=Pays("loss", -0.5), cards="K K 8 9", bet=5).play()
        self.assertEqual(seat.gain, -3)

    def test_no_dollar_is_lost_to_a_float(self):
        [seat] = Game([AutoPlayer()], rules="7:5", cards="K K Q 9", bet=45).play()
        self.assertEqual(seat.gain, 63)

    def test_the_largest_winnings_are_exact(self):
        game = Game([Plunger()], cards="A 9 K 9")
        game.seats[0].funds = 10**18 + 1
        self.assertEqual(game.play()[0].funds, 2 * 10**18 + 2)

    def test_the_exact_return_follows_a_house_rule(self):
        gain = exact_return(TimidPlayer(), rules="3:2") - exact_return(TimidPlayer())
        self.assertAlmostEqual(gain, 0.5 * 2 * 4 * 16 / (52 * 51))  # half a bet for each blackjack

    def test_the_hint_follows_a_house_rule(self):
        for rules, up in itertools.product([HitsSoft17(), Pays("win", 1.4), SomeBustsDraw()], "A6"):
            with self.subTest(rules=rules, up=up):
                assert_hint_is_right(self, "9 4", up, rules, Random(1), unseen=22)

    def test_the_solvers_shortcuts_hold_when_the_lower_total_wins_or_a_payout_is_large(self):
        for rules, cards, up in itertools.product(
            [LowerWins(), Pays("win", 20), Pays("draw", 20), Pays("bust", 3)],
            ["2 3", "A 2", "9 4", "K 7"],
            "7K",
        ):
            with self.subTest(rules=vars(rules), cards=cards, up=up):
                assert_hint_is_right(self, cards, up, rules, Random(2), unseen=17)

    def test_the_hint_follows_rules_that_are_changed_between_calls(self):
        rules = Pays("win", 1)
        hand, before = dealt("K Q", up="6", rules=rules)
        stand = before.hint(hand).stand
        rules.special["win"] = 2
        self.assertGreater(dealt("K Q", up="6", rules=rules)[1].hint(hand).stand, stand + 0.5)

    def test_a_simulation_follows_a_house_rule(self):
        usual, better = (simulate(Bold(), 2000, seed=1, rules=name) for name in ("casino", "3:2"))
        self.assertAlmostEqual(better.rate - usual.rate, 0.024, delta=0.007)

    def test_every_style_shows_what_a_house_rule_pays(self):
        args = "--rules 3:2 --cards A,9,K,9 --bet 15 --games 1 --summary"
        self.assertRegex(run(args).out, r"(?s)wins 22 with Blackjack.*P1 \(\$\): 122\n.* \+22 ")
        self.assertRegex(run(f"{args} --style table").out, r"(?s)\$122.*wins \$22: blackjack")
        self.assertIn('"net": 22, "funds": 122}', run(f"{args} --style json").out)

    def test_the_table_and_the_help_state_the_rules_in_force(self):
        for name, fact in {"h17": "hits soft 17", "3:2": "blackjack 3:2", "7:5": "pay 7:5"}.items():
            with self.subTest(name=name):
                self.assertIn(fact, run(f"--rules {name} --style table").out)
                self.assertIn(fact, run(f"--rules {name}", "help").out)

    def test_the_reserve_allows_for_a_dealer_who_draws_further(self):
        class Bolder(Rules):
            def dealer_hits(self, total, soft):
                return total < 19

        self.assertEqual((Rules().most_points(2), Bolder().most_points(2)), (86, 88))

    def test_a_mistake_in_a_house_rule_is_blamed_on_its_line_and_on_no_player(self):
        for method, body, line, cause in [
            ("outcome(self, total, dealer_total)", "return 'push'", 0, "outcome returned 'push'"),
            ("payout(self, outcome)", "return '3:2'", 0, "payout gave '3:2' .*give a number"),
            ("payout(self, outcome)", "return float('nan')", 0, "payout gave nan .*give a number"),
            ("payout(self, outcome, bet)", "pass", 0, r"TypeError.*write payout\(self, outcome\)"),
            ("dealer_hits(self, total)", "pass", 0, r"TypeError.*\(self, total, soft\)"),
            ("dealer_hits(self, total, soft)", "return totl < 17", 1, "NameError"),
            ("is_blackjack(self, total)", "return 1 / 0", 1, "ZeroDivisionError"),
        ]:
            with self.subTest(method=method):
                names = {"Rules": Rules}
                exec(
                    compile(f"class Bad(Rules):\n def {method}:\n  {body}", "bad.py", "exec"), names
                )
                bj.RULES["bad"] = names["Bad"]()
                for mode in ("-a 1", "--simulate 9"):
                    result = run(f"--rules bad --seats random {mode}")
                    self.assertEqual(result[:2], (2, ""))
                    self.assertRegex(
                        result.err, rf"\Ablackjack: bad.py, line {2 + line}: {cause}.*\n\Z"
                    )

    def test_a_rule_that_is_listed_as_a_class_or_a_player_as_an_object_hears_so(self):
        bj.RULES["h17"] = HitsSoft17
        self.assertIn("is a class: write HitsSoft17()", run("--rules h17").err)
        self.assertRaisesRegex(BlackjackError, r"HitsSoft17\(\)", Game, [Bold()], rules="h17")
        enter(self, mock.patch.dict(bj.PLAYERS, bold=Bold()))
        self.assertIn("PLAYERS['bold'] must be a class", run("--seats bold").err)

    def test_a_dealer_who_cannot_bust_has_a_chance_of_plain_zero(self):
        class Careful(Rules):
            def dealer_hits(self, total, soft):
                return total < 12

        tables = [dealt("10 6", up, rules=Careful())[1] for up in bj.RANKS]
        self.assertEqual({str(table.dealer_busts()) for table in tables}, {"0.0"})

    def test_a_payout_that_a_played_game_could_not_make_is_refused_everywhere(self):
        class HalfPoint(Pays, bj.SimpleRules):
            pass

        [seat] = Game([AutoPlayer()], rules=HalfPoint("loss", -2), cards="9 9 8 9").play()
        self.assertEqual(seat.gain, -2)  # with no bets, there are no funds to overdraw
        for rules, cause in [
            (Pays("bust", -2), "-2 for 'bust'.* no more than its bet"),
            (HalfPoint("win", 0.5), "0.5 for 'win'.* whole number"),
        ]:
            for call, *arguments in [
                (Game, [Bold()]),
                (simulate, Bold(), 9),
                (exact_return, Bold()),
            ]:
                with self.subTest(cause, call=call):
                    self.assertRaisesRegex(BlackjackError, cause, call, *arguments, rules=rules)

    def test_a_dealt_22_that_counts_as_a_blackjack_has_one_figure(self):
        class TwoElevens(bj.SimpleRules):
            def is_blackjack(self, total):
                return total == 22

        [seat] = Game([AutoPlayer()], rules=TwoElevens(), cards="11 5 11 5").play()
        self.assertEqual(seat.gain, 1)
        figure = exact_return(AutoPlayer(), rules=TwoElevens())
        self.assertAlmostEqual(figure, -0.192048 + 2 / 121, places=6)

    def test_the_deck_is_said_once_so_the_odds_follow_a_change_to_it(self):
        no_tens = tuple(card for card in bj.DECK if card.rank != "10")
        with mock.patch.object(bj, "DECK", no_tens):
            hand, table = dealt("K 6", up="7")
            self.assertEqual((table.unseen[10], table.odds(hand).bust), (11, 25 / 45))
            self.assertEqual(Game([AutoPlayer()]).table.unseen[10], 12)
            self.assertIn("9:4 J:4", run("--seed 1", "count").out)
            played = simulate(TimidPlayer(), 10_000, seed=1)
            figure = exact_return(TimidPlayer())
        self.assertLess(figure, -0.1)  # it is -0.078 with the tens
        self.assertAlmostEqual(played.rate, figure, delta=played.margin)


# ==== The library =================================================================================


class CardsAndHands(unittest.TestCase):
    def test_a_number_gives_the_rank_and_suit_of_the_assignment(self):
        self.assertEqual(Hand(bj.DECK[n] for n in (0, 7, 25, 38, 51)), Hand("AS 2C 7H 10D KC"))

    def test_a_card_is_a_value(self):
        self.assertEqual(copy.deepcopy(bj.DECK[0]), Card("A", "S"))
        self.assertEqual(len(set(bj.DECK * 2)), 52)

    def test_a_hand_is_made_from_text_or_from_any_cards(self):
        cards = [Card("A", "S"), Card("10", "H")]
        for given in ("A 10h", "S:A,TH", "a♠ ♥10", cards, tuple(cards), iter(cards), Hand(cards)):
            with self.subTest(given=given):
                self.assertEqual(Hand(given).cards, tuple(cards))

    def test_a_hand_has_a_length_an_index_and_an_order(self):
        hand = Hand("A 6").plus(Card("K", "D"))
        self.assertEqual((len(hand), hand[-1], str(list(hand))), (3, hand[2], "[S:A, S:6, D:K]"))

    def test_hands_with_the_same_cards_in_the_same_order_are_equal_and_hash_alike(self):
        self.assertEqual(len({Hand("A 6"), Hand("AS 6S"), Hand("6 A"), Hand("AH 6")}), 3)
        self.assertNotEqual(Hand("A 6"), "A 6")

    def test_a_hand_may_hold_more_aces_than_one_deck(self):
        self.assertEqual(Hand("A A A A A A").total, 16)

    def test_a_hand_cannot_come_to_disagree_with_its_cards(self):
        cards = [Card("5", "S")]
        hand = Hand(cards)
        cards.append(Card("K", "S"))
        self.assertEqual(str(hand), "(S:5 -> 5)")

    def test_a_total_is_the_best_of_all_ways_to_count_the_aces(self):
        chance = Random(1)
        for _ in range(500):
            ranks = chance.choices([*bj.RANKS, "A", "A"], k=chance.randint(1, 8))
            ways = [(1, 11) if rank == "A" else (Card(rank).value,) for rank in ranks]
            totals = {sum(way) for way in itertools.product(*ways)}
            best = max((total for total in totals if total <= 21), default=min(totals))
            hand = Hand(" ".join(ranks))
            with self.subTest(hand):
                self.assertEqual((hand.total, hand.soft), (best, best > min(totals)))


class Shoes(unittest.TestCase):
    def test_the_reserve_is_a_quarter_or_the_most_that_a_game_can_use(self):
        for decks, seats, reserve in [(1, 1, 20), (1, 3, 29), (1, 10, 51), (6, 1, 78), (6, 7, 95)]:
            with self.subTest(decks=decks, seats=seats, reserve=reserve):
                self.assertEqual(Game([AutoPlayer()] * seats, decks=decks).shoe.reserve, reserve)

    def test_a_shuffle_comes_only_when_fewer_than_the_reserve_remain(self):
        shoe = Shoe(reserve=52)
        self.assertFalse(shoe.prepare_for_game())
        shoe.draw()
        self.assertEqual((shoe.prepare_for_game(), len(shoe)), (True, 52))

    def test_stacked_cards_hold_up_no_shuffle_once_they_are_dealt(self):
        shoe = Shoe(cards="2 3", reserve=52)
        shoe.draw()
        self.assertRaisesRegex(BlackjackError, "undealt --cards", shoe.prepare_for_game)
        for _ in range(2):
            shoe.draw()
            self.assertTrue(shoe.prepare_for_game())

    def test_a_new_shoe_deals_every_card_once(self):
        for decks in (1, 2, 8):
            with self.subTest(decks=decks):
                shoe = Shoe(decks)
                cards = [shoe.draw() for _ in range(52 * decks)]
                self.assertEqual(Counter(cards), Counter(bj.DECK * decks))
                self.assertEqual(cards, [bj.DECK[number % 52] for number in shoe.order])

    def test_a_card_is_as_likely_to_land_in_one_place_as_another(self):
        places = Counter()
        for seed in range(5200):
            order = Shoe(seed=seed).order
            places.update([("first", order.index(0)), ("last", order.index(51))])
        self.assertEqual(len(places), 104)
        self.assertLess(sum((count - 100) ** 2 / 100 for count in places.values()), 150)

    def test_the_lowest_cards_in_any_order_are_enough_for_a_game(self):
        chance = Random(2)
        for decks, seats in [(1, 1), (1, 3), (1, 10), (2, 20), (6, 7)] * 10:
            with self.subTest(decks=decks, seats=seats):
                players = [Recorder(limit=21)] * seats
                reserve = Game(players, decks=decks).shoe.reserve
                lowest = sorted(bj.DECK * decks, key=bj.DECK.index)[:reserve]
                game = Game(
                    players, decks=decks, rules="totals", cards=chance.sample(lowest, reserve)
                )
                game.play()
                self.assertLessEqual(52 * decks - len(game.shoe), reserve)

    def test_the_simple_rules_deal_1_to_11_evenly(self):
        shoe = Game([AutoPlayer()], rules="simple", seed=1).shoe
        counts = Counter(shoe.draw().value for _ in range(11_000))
        self.assertEqual(sorted(counts), list(range(1, 12)))
        self.assertLess(max(counts.values()) - min(counts.values()), 200)

    def test_shuffles_depend_on_the_seed_and_decks_alone(self):
        def orders(args):
            return re.findall(r"(?m)^\d+ \d+ .*", run(f"-s -a 30 --funds 1e6 {args}").out)[:8]

        self.assertEqual(len(orders("--seed 5")), 8)
        self.assertEqual(orders("--seed 5"), orders("--seed 5 --seats random,noisy,even"))
        self.assertEqual(orders("--seed 5")[2:], orders("--seed 5 --cards K")[2:])
        self.assertNotEqual(orders("--seed 5"), orders("--seed 6"))


class WholeNumber:
    """An integer that is no int, as numpy's are."""

    def __index__(self):
        return 7


class Library(unittest.TestCase):
    def test_a_seed_gives_the_same_funds_through_game_and_through_the_command_line(self):
        players = [bj.RandomPlayer(), bj.CounterPlayer(), bj.MartingalePlayer()]
        seats = Game(players, decks=2, funds=900, seed=3).play(40)
        last = games("--seats random,counter,martingale -d 2 --funds 900 --seed 3 -a 40")[-1]
        self.assertEqual([seat.funds for seat in seats], [seat["funds"] for seat in last["seats"]])

    def test_a_seed_gives_the_same_figures_through_simulate_and_through_the_command_line(self):
        seats = simulated("3000 --seats random,counter -d 2 --seed 3 --jobs 2")["seats"]
        for player, seat in zip([bj.RandomPlayer(), bj.CounterPlayer()], seats):
            with self.subTest(player=player):
                result = simulate(player, 3000, decks=2, seed=3)
                record = [result.wins, result.draws, result.losses]
                self.assertEqual(
                    [*record, round(result.rate, 6), round(result.margin, 6)], figures_of(seat)
                )

    def test_play_goes_on_from_where_it_stopped(self):
        game = Game([Recorder()], seed=1)
        game.play(4).clear()  # the list is the caller's own
        [seat] = game.play(6)
        self.assertEqual(seat.player.games, Game([Recorder()], seed=1).play(10)[0].player.games)

    def test_later_games_do_not_change_the_seats_that_play_returned(self):
        game = Game([AutoPlayer()], seed=2)
        seats = [game.play()[0] for _ in range(5)]
        self.assertEqual([seat.gain for seat in seats], [10, 10, 10, 10, -10])

    def test_when_nobody_can_play_the_seats_have_no_hand_and_no_gain(self):
        game = Game([AutoPlayer()], seed=1)
        seats = [game.play()[0] for _ in range(1000)]
        self.assertEqual(sum(seat.gain for seat in seats), -100)
        self.assertEqual((seats[-1].hand, seats[-1].outcome), (Hand(), ""))

    def test_a_game_that_is_put_aside_plays_on_as_if_nothing_had_come_between(self):
        def funds_after(player, interruption):
            game = Game([player], funds=10**6, seed=1)
            for _ in range(2):
                game.play(50)
                with contextlib.suppress(BlackjackError):  # chance gives no exact return
                    interruption(player)
            return game.play(200)[0].funds

        for name, interruption in {
            "simulate": lambda player: simulate(player, 9, seed=1),
            "exact_return": lambda player: exact_return(player, rules="simple"),
            "dealt": lambda player: dealt("2 3", up="4", seen="5 5 6", player=player),
            "another game": lambda player: Game([player], seed=1).play(9),
        }.items():
            for kind in (bj.CounterPlayer, bj.RandomPlayer):
                with self.subTest(name, kind=kind):
                    self.assertEqual(funds_after(kind(), interruption), funds_after(kind(), id))

    def test_a_player_that_has_stayed_in_its_seat_is_not_seeded_again(self):
        game = Game([bj.RandomPlayer()], seed=1)
        with mock.patch.object(game.seats[0].player.random, "seed") as seed:
            game.play()
        seed.assert_not_called()

    def test_a_copy_or_a_pickle_of_a_game_plays_as_the_original_would_have(self):
        game = Game([Bold(), bj.CounterPlayer(), bj.RandomPlayer()], funds=10**6, seed=1)
        game.play(7)
        copies = [copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
        self.assertEqual([str(each.play(200)) for each in copies], [str(game.play(200))] * 2)

    def test_with_no_seed_one_is_picked_unless_the_cards_are_stacked(self):
        self.assertGreater(len({Game([Bold()]).seed for _ in range(3)}), 1)
        self.assertEqual(Game([Bold()], cards="K").seed, 0)

    def test_funds_always_sum_to_what_the_seats_brought(self):
        for seed in range(10):
            with self.subTest(seed=seed):
                game = Game(
                    [bj.RandomPlayer(), Plunger(), bj.MartingalePlayer()], funds=35, seed=seed
                )
                seats = game.play(60)
                self.assertEqual(sum(seat.funds for seat in seats) + game.dealer.funds, 105)
                self.assertGreaterEqual(min(seat.funds for seat in seats), 0)

    def test_a_bad_argument_is_refused_with_its_cause(self):
        one = [Bold()]
        for cause, call in {
            "decks: 0 .* 1 to 1,000": lambda: Game(one, decks=0),
            "decks: True": lambda: Game(one, decks=True),
            "decks: '6'": lambda: simulate(Bold(), 1, decks="6"),
            "decks: 1001": lambda: exact_return(Bold(), decks=1001),
            "funds: 2.5": lambda: Game(one, funds=2.5),
            "bet: 0": lambda: Game(one, bet=0),
            "seed: -1": lambda: Game(one, seed=-1),
            "games: 0": lambda: Game(one).play(0),
            "games: 10000.0 is of type float, not int": lambda: simulate(Bold(), 1e4),
            "games: -5 is out of range": lambda: simulate(Bold(), -5),
            "11 seats need 2 decks": lambda: Game(one * 11),
            "number of players: 0": lambda: Game([]),
            "in a list": lambda: Game(Bold()),
            "'auto' is not a Player": lambda: Game(["auto"]),
            r"write Bold\(\)": lambda: Game([Bold]),
            r"write Plunger\(\)": lambda: simulate(Plunger, 1),
            r"write TimidPlayer\(\)": lambda: exact_return(TimidPlayer),
            r"write Recorder\(\)": lambda: dealt("2 2", "2", player=Recorder),
            r"write HitsSoft17\(\)": lambda: Game(one, rules=HitsSoft17),
            "no rules called 'poker'": lambda: Game(one, rules="poker"),
            "no more A": lambda: Game(one, cards="A A A A A"),
            "no more S:K": lambda: dealt("KS 2", up="KS"),
            "'Z' is not a card": lambda: Hand("10 Z"),
            "'Z', '' is not a card": lambda: Card("Z"),
            "'A', 's' is not a card": lambda: Card("A", "s"),
            "numbered -1": lambda: Game(one, order=[-1]),
            "decks: '2'": lambda: Shoe("2"),
            "made of Cards": lambda: Hand([10, 6]),
            "'K' is not a card": lambda: dealt("K 2", "2", rules="simple"),
            "one up card": lambda: dealt("K 2", up="2 3"),
            "too many cards": lambda: dealt("A A", "A", seen=bj.DECK[8:]),
            "has no move": lambda: dealt("A K", "2")[1].hint(Hand("A K")),
            "21 has no move": lambda: bj.BasicPlayer().wants_card(*dealt("A K", "2")),
            "25 has no move": lambda: bj.BasicPlayer().wants_card(*dealt("K Q 5", "2")),
            "decks has no effect": lambda: Game(one, rules="simple", decks=1),
            "bet has no effect": lambda: simulate(Bold(), 1, rules="simple", bet=1),
            "funds has no effect": lambda: Game(one, rules="simple", funds=1),
        }.items():
            with self.subTest(cause):
                self.assertRaisesRegex(BlackjackError, cause, call)

    def test_an_illegal_bet_or_answer_is_refused_with_its_cause(self):
        for method, answer, cause in [
            ("bet", 101, "101 is not from 1 to 100"),
            ("bet", 0, "0 is not from 1"),
            ("bet", 2.0, "not an int"),
            ("bet", True, "not an int"),
            ("wants_card", "stand", "return True or False"),
            ("wants_card", None, "returned None"),
        ]:
            with self.subTest(answer), mock.patch.object(Bold, method, return_value=answer):
                self.assertRaisesRegex(BlackjackError, cause, Game([Bold()], cards="2 2 2").play)

    def test_any_whole_number_is_a_bet_and_becomes_an_int(self):
        with mock.patch.object(Bold, "bet", return_value=WholeNumber()):
            self.assertEqual(Game([Bold()], cards="10 10 9 8").play()[0].funds, 107)

    def test_under_a_fixed_bet_a_player_is_still_asked_and_any_answer_is_ignored(self):
        bet = enter(self, mock.patch.object(Bold, "bet", return_value="nonsense"))
        self.assertEqual(Game([Bold()], cards="10 10 9 8", bet=7).play()[0].gain, 7)
        bet.assert_called_once_with(100)

    def test_a_players_own_exception_comes_through_as_it_is(self):
        enter(self, mock.patch.object(Bold, "wants_card", side_effect=KeyError(8)))
        self.assertRaises(KeyError, Game([Bold()], cards="2 2 2").play)
        self.assertRaises(KeyError, simulate, Bold(), 100)
        self.assertRaises(KeyError, exact_return, Bold())

    def test_a_game_after_a_failed_one_has_no_hidden_card_left_over(self):
        player = Recorder(limit=None)
        game = Game([player], cards="2 2 2 2")
        self.assertRaises(TypeError, game.play)
        player.limit = 17
        game.play()
        self.assertEqual(sum(player.before.values()), 48)

    def test_dealt_shows_a_full_shoe_less_the_cards_seen_and_seats_a_player(self):
        player = bj.CounterPlayer()
        hand, table = dealt("2 3", up="4", seen="5 5 6", player=player)
        self.assertEqual((table.hands, table.up_card.value, table.unseen[5]), ((hand,), 4, 2))
        self.assertEqual((player.table.true_count, player.bet(100)), (6 * 52 / 46, 60))

    def test_self_random_works_in_init_and_follows_the_seed_once_seated(self):
        class Gambler(AutoPlayer):
            def __init__(self):
                self.dice = self.random
                self.dice.random()

            def bet(self, funds):
                return self.dice.randint(1, 1000)

        player = Gambler()
        rates = [simulate(each, 50, seed=1).rate for each in (player, player, Gambler())]
        self.assertEqual(len(set(rates)), 1)

    def test_a_generator_of_the_players_own_is_left_alone_here_as_on_the_command_line(self):
        tosses = asks("return self.random.random() < 0.5")
        for own in [
            "def __init__(self):\n    self.random = random.Random(42)\n",
            "def __init__(self, make=random.Random):\n    self.random; self.random = make(42)\n",
            "random = random.Random(42)\n",
        ]:
            with self.subTest(own):
                path = folder_of(self, bot=source(own + tosses)) / "bot.py"
                seated, played = (runpy.run_path(path)["Bold"]() for _ in range(2))
                Game([seated], seed=1)
                self.assertEqual(seated.random.random(), Random(42).random())
                [seat] = simulated(f"200 --seed 1 --seats {shlex.quote(str(path))}")["seats"]
                self.assertEqual(seat["return"], simulate(played, 200, seed=1).rate)

    def test_a_player_may_be_a_frozen_dataclass(self):
        @dataclasses.dataclass(frozen=True)
        class Frozen(bj.CounterPlayer):
            name: str

        frozen, usual = (simulate(each, 50, seed=1) for each in (Frozen("Al"), bj.CounterPlayer()))
        self.assertEqual(frozen.rate, usual.rate)

    def test_a_log_closes_as_soon_as_its_simulated_player_is_dropped(self):
        path = folder_of(self) / "log"
        player = Bold()
        player.log = type("Log", (), {"__del__": lambda log: path.touch()})()
        simulate(player, 1)
        del player
        self.assertTrue(path.exists())

    def test_loaded_by_its_path_it_plays_and_disturbs_nothing(self):
        code = f"""
            import importlib.util, random, signal, sys
            def state():
                return random.getstate(), signal.getsignal(2), sys.stdout, sys.path[:]
            before = state()
            spec = importlib.util.spec_from_file_location("theirs", {PROGRAM[1]!r})
            b = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(b)
            b.Game([b.RandomPlayer()]).play(9), b.simulate(b.RandomPlayer(), 9)
            b.exact_return(b.AutoPlayer(), rules="simple")
            assert state() == before and "subprocess" not in sys.modules
            b.main()"""
        args = f"--simulate 9 --seed 1 --seats {player_file(self, AUTO)}"
        result = launch(args, program=[sys.executable, "-c", textwrap.dedent(code)])
        self.assertEqual(result, run(args))

    def test_a_player_or_a_rule_from_a_second_copy_of_the_module_hears_so(self):
        second = runpy.run_path(PROGRAM[1])
        player = second["AutoPlayer"]()
        self.assertRaisesRegex(BlackjackError, "AutoPlayer .* second copy", simulate, player, 1)
        with self.assertRaisesRegex(BlackjackError, "Rules .* second copy"):
            Game([Bold()], rules=second["Rules"]())

    def test_a_run_of_a_second_copy_leaves_the_first_in_its_place(self):
        second = runpy.run_path(PROGRAM[1], run_name="blackjack")
        with contextlib.redirect_stdout(io.StringIO()):
            self.assertEqual(second["main"](["--version"]), 0)
        self.assertIs(sys.modules["blackjack"], bj)

    def test_import_star_gives_every_bot_and_the_rules(self):
        names = {}
        exec("from blackjack import *", names)
        wanted = [bj.PLAYERS[kind] for kind in BOTS] + [bj.SimpleRules, bj.TotalsRules, bj.Dealer]
        self.assertEqual([names[each.__name__] for each in wanted], wanted)


class StoredPickles(unittest.TestCase):
    """A pickle plays on as it would have. The figures here are those that version 4.0.0 gives."""

    def reloaded(self, thing):
        return pickle.loads(pickle.dumps(thing))

    def test_a_player_that_4_0_0_has_seated_still_follows_the_seed(self):
        player = bj.RandomPlayer()
        simulate(player, 9, seed=2)
        del player._seat_random  # which 4.0.0 did not have
        player = self.reloaded(player)
        self.assertEqual([simulate(player, 500, seed=1).rate for _ in range(3)], [-0.322] * 3)

    def test_its_game_goes_on_with_the_seats_numbers_though_it_has_played_elsewhere(self):
        game = Game([bj.RandomPlayer()], seed=1, funds=1000)
        [seat] = game.play(5)
        simulate(seat.player, 9, seed=2)
        del seat.player._seat_random
        [seat] = self.reloaded(game).play(50)
        self.assertEqual((seat.hand, seat.funds), (Hand("KC QD"), 910))

    def test_a_simple_game_of_4_0_0_plays_on_with_the_cards_that_are_still_stacked(self):
        game = Game([bj.RandomPlayer()], rules="simple", seed=1, cards="10 10 9 8 11 10 10 7")
        game.play()
        game.shoe.packet = vars(game.shoe).pop("_stacked")  # as 4.0.0 called it
        game = self.reloaded(game)
        hands = [str(game.play(count)[0].hand) for count in (1, 20)]
        self.assertEqual(hands, ["(11, 10 -> 21)", "(1, 10, 1 -> 12)"])

    def test_a_generator_of_the_players_own_is_not_taken_for_an_old_seats(self):
        for games_before in (0, 1):
            with self.subTest(games_before=games_before):
                player = AutoPlayer()
                player.random = Random(42)
                for _ in range(games_before):
                    simulate(player, 1)
                player = self.reloaded(player)
                simulate(player, 1)
                self.assertEqual(player.random.random(), Random(42).random())

    def test_what_a_pickle_holds_keeps_its_names(self):
        game = Game([bj.RandomPlayer(), bj.MartingalePlayer()], seed=1)
        seat, martingale = game.play(9)
        for thing, names in {
            game: "_hidden dealer decks fixed_bet number observer rules seats seed shoe table turn"
            " up_card",
            game.shoe: "_cards _full _random _ranks _undealt _under_stack order reserve",
            Game([Bold()], rules="simple").shoe: "_random _stacked",
            game.dealer.player: "_rules",
            seat: "bet chance funds gain hand name outcome player stands",
            seat.chance: "seed state",
            seat.player: "_seat_chance _seat_random random table",
            martingale.player: "_seat_chance _seat_random _stake table",
        }.items():
            with self.subTest(type(thing).__name__):
                self.assertEqual(sorted(vars(thing)), names.split())


# ==== The bots ====================================================================================


class Bots(unittest.TestCase):
    def hits(self, kind, cards, up="7"):
        return bj.PLAYERS[kind]().wants_card(*dealt(cards, up, decks=6))

    def test_every_kind_plays_legally_and_repeatably_under_every_rule_set(self):
        for kind, rules in itertools.product(["human", *bj.PLAYERS], bj.RULES):
            with self.subTest(kind=kind, rules=rules):
                args = f"--seats Ann={kind} --rules {rules} --games 5 --seed 4"
                played = games(args, "10\ns\n" * 20)
                self.assertEqual(played, games(args, "10\ns\n" * 20))
                seats = [game["seats"][0] for game in played]
                self.assertEqual({seat["kind"] for seat in seats}, {kind})
                self.assertTrue(len(seats) == 5 or seats[-1]["funds"] == 0 < seats[-1]["bet"])

    def test_a_player_that_a_student_lists_is_offered_and_seated(self):
        enter(self, mock.patch.dict(bj.PLAYERS, {f"newcomer{n}": Bold for n in range(9)}))
        self.assertEqual(games("--seats newcomer8 -a 1")[0]["seats"][0]["kind"], "newcomer8")
        self.assertIn("newcomer8", run("--help").out)
        self.assertLess(max(map(len, run("--help").out.splitlines())), 80)

    def test_the_dealer_and_the_person_are_players_too(self):
        self.assertLessEqual({bj.Dealer, bj.HumanPlayer}, set(Player.__subclasses__()))

    def test_each_simple_bot_stops_where_it_says(self):
        for kind, hit, stand in [
            *[(kind, "10 6", "A 6") for kind in ("auto", "noisy", "martingale")],
            ("timid", "5 6", "10 2"),
            ("even", "10 9", "2 2"),
        ]:
            with self.subTest(kind=kind):
                self.assertEqual((self.hits(kind, hit), self.hits(kind, stand)), (True, False))

    def test_random_tosses_a_fair_coin_of_its_own(self):
        player = bj.RandomPlayer()
        position = dealt("2 2", up="2", player=player)
        self.assertAlmostEqual(
            sum(player.wants_card(*position) for _ in range(1000)), 500, delta=50
        )
        first, second = Game([bj.RandomPlayer(), bj.RandomPlayer()], seed=1).seats
        self.assertNotEqual(first.player.random.random(), second.player.random.random())

    def test_noisy_remarks_on_every_card_in_many_ways(self):
        args = "--seats noisy -a 30 --funds 1000 --seed 1"
        remarks = re.findall(r'(?m)^P1: "(.+)"$', run(args).out)
        self.assertEqual(len(remarks), sum(len(game["seats"][0]["cards"]) for game in games(args)))
        self.assertGreater(len(set(remarks)), 30)

    def test_martingale_doubles_after_a_loss_up_to_640_and_starts_again_after_a_win(self):
        player = bj.MartingalePlayer()
        funds = 2000
        bets = []
        for payout in (-1, 0, -1, 1, -1, -1, -1, -1, -1, -1, -1, -1, 0):
            bets.append(player.bet(funds))
            funds += payout * bets[-1]
            player.after_game(None, None, payout * bets[-1])
        self.assertEqual(bets, [10, 20, 20, 40, 10, 20, 40, 80, 160, 320, 640, 640, 100])

    def test_counter_bets_10_for_each_whole_point_of_the_true_count_from_10_to_80(self):
        player = bj.CounterPlayer()
        for count, funds, bet in [
            (-3, 99, 10),
            (1.9, 99, 10),
            (2, 99, 20),
            (12, 99, 80),
            (9, 5, 5),
        ]:
            with self.subTest(count=count, funds=funds, bet=bet):
                player.table = mock.Mock(true_count=count)
                self.assertEqual(player.bet(funds), bet)

    def test_a_bot_bets_10_or_all_that_it_has(self):
        self.assertEqual([AutoPlayer().bet(funds) for funds in (3, 10, 11)], [3, 10, 10])

    def test_perfect_heeds_the_cards_and_basic_does_not(self):
        self.assertTrue(self.hits("perfect", "10 2", up="4"))
        self.assertFalse(self.hits("basic", "10 2", up="4"))


# ==== Odds and hints ==============================================================================


class Hints(unittest.TestCase):
    def test_the_hint_gives_the_published_returns(self):
        # From the Wizard of Odds, blackjack appendix 9: six decks, dealer stands on soft 17.
        for cards, up, *published in [
            ("10 2", "4", "hit", -0.210364, -0.211115),
            ("7 5", "4", "stand", -0.210281, -0.202485),
            ("10 6", "7", "hit", -0.408624, -0.476476),
            ("A 7", "9", "hit", -0.098469, -0.182640),
        ]:
            with self.subTest(cards=cards):
                hand, table = dealt(cards, up, decks=6)
                move, hit, stand = table.hint(hand)
                self.assertEqual([move, round(hit, 6), round(stand, 6)], published)

    def test_the_solver_gives_the_published_dealer_totals(self):
        # From the Wizard of Odds, blackjack appendix 2b: one deck, a 6 showing.
        published = [0.166948, 0.106454, 0.107192, 0.100705, 0.097878, 0.420823]
        dealer = bj.solver_for(Rules()).dealer(6)
        unseen = bj.Counts.of(bj.count_ranks(bj.DECK)).without(6)
        chances = [dealer.expected({total: 1}, unseen) for total in range(17, 22)]
        self.assertEqual([round(chance, 6) for chance in (*chances, 1 - sum(chances))], published)

    def test_standing_on_16_wins_just_when_the_dealer_busts(self):
        hand, table = dealt("10 6", up="7", decks=6)
        self.assertAlmostEqual(table.dealer_busts(), (1 - 0.476476) / 2, places=6)

    def test_the_hint_agrees_with_plain_recursion_on_depleted_shoes(self):
        chance = Random(3)
        for up in ["A", "A", "10", "K", "2", "6", "9"]:
            with self.subTest(up=up):
                cards = " ".join(chance.choices("A23456789", k=2))
                assert_hint_is_right(self, cards, up, Rules(), chance, chance.randint(16, 22))

    def test_the_hint_agrees_with_plain_recursion_under_the_simple_rules(self):
        hand, table = dealt("11 3", up="9", rules="simple")
        hit, stand = recursion((3, 11), 9, tuple(range(1, 12)), bj.SimpleRules())
        self.assertAlmostEqual(table.hint(hand).hit, hit, places=12)
        self.assertAlmostEqual(table.hint(hand).stand, stand, places=12)

    def test_in_play_the_hint_is_for_the_cards_seen_so_far(self):
        hints = []

        class Asker(TimidPlayer):
            def wants_card(self, hand, table):
                hints.append(table.hint(hand))
                return False

        Game([AutoPlayer(), Asker()], cards="2 10 7 3 6 K 5 9").play()
        hand, table = dealt("10 6", up="7", seen="2 3 5 9")
        self.assertEqual(hints, [table.hint(hand)])

    def test_should_hit_is_the_hints_move(self):
        chance = Random(5)
        for _ in range(40):
            up, *cards = chance.sample(bj.DECK[4:], 22)
            hand, table = dealt(cards[:2], up, seen=cards[2:])
            with self.subTest(hand=hand, up=up):
                self.assertEqual(table.should_hit(hand), table.hint(hand).move == "hit")

    def test_no_hint_depends_on_what_was_asked_before(self):
        def hints(positions):
            bj.shared_solver.cache_clear()
            asked = {cards: dealt(cards, up="9", seen="K Q J") for cards in positions}
            return {cards: table.hint(hand) for cards, (hand, table) in asked.items()}

        positions = ["2 3", "2 3 A", "2 3 4", "2 3 A 4", "2 3 4 5", "2 3 A 4 5", "2 3 4 5 2"]
        self.assertEqual(hints(positions), hints(positions[::-1]))

    def test_moves_of_equal_worth_are_a_hit(self):
        seen = [card for card in bj.DECK if card.value != 10 and str(card) not in ("S:6", "S:9")]
        hand, table = dealt("10 6", up="9", seen=seen)  # 16 loses to 19 either way
        self.assertEqual((table.hint(hand), table.should_hit(hand)), (("hit", -1, -1), True))

    def test_the_odds_of_the_next_card_are_shares_of_the_unseen_cards(self):
        hand, table = dealt("10 6", up="7", decks=6)
        self.assertEqual(table.odds(hand), (189 / 309, 119 / 309, 71 / 309, 119 / 309))
        busts = [table.odds(Hand(cards)).bust for cards in ("A 9", "A K", "K Q A", "K Q 5")]
        self.assertEqual((busts, table.odds(Hand("K Q")).bust), ([0, 0, 1, 1], 285 / 309))
        self.assertEqual(table.unseen, {**dict.fromkeys(range(2, 12), 24), 6: 23, 7: 23, 10: 95})

    def test_under_the_simple_rules_1_is_low_and_11_is_high(self):
        out = run("--rules simple --odds --cards '5 5 6 5'", "count\nq").out
        self.assertIn("P1: next card: bust 9.1%, low 54.5%, middle 27.3%, high 18.2%\n", out)
        self.assertIn("nothing to count", out)

    def test_the_count_leaves_out_the_hidden_card_until_it_is_shown(self):
        out = run("--bet 1 --cards '2 6 3 K A'", "count\ns\ncount").out
        self.assertIn("A:4 2:3 3:3 4:4 5:4 6:3 7:4 8:4 9:4 10:4 J:4 Q:4 K:4\n29 cards left", out)
        self.assertRegex(out, r"(?s)running count \+3, true count \+3\.2.*running count \+1,")

    def test_the_true_count_is_per_deck_of_unseen_cards(self):
        out = run("-p 3 --bet 1 --cards '2 3 4 5 6 2 3 K'", "count").out
        self.assertIn("running count +7, true count +8.1", out)  # 7 * 52 / 45

    def test_the_cards_left_before_a_shuffle_are_never_fewer_than_none(self):
        self.assertIn("\n0 cards left", run("-p 10 --bet 1 --seed 1", "count").out)


class HiddenCard(unittest.TestCase):
    """Swapping the hidden card with one that the game never reaches changes nothing."""

    def orders(self, seed, seats):
        order = Random(seed).sample(range(52), 52)
        swapped = order.copy()
        hidden = 2 * seats + 1
        swapped[hidden], swapped[-1] = order[-1], order[hidden]
        return order, swapped

    def test_no_output_depends_on_the_hidden_card(self):
        script = "odds\nhint\ncount\nstats\ns\nq"
        for seed, style in itertools.product(range(5), ["plain", "table", "json"]):
            with self.subTest(seed=seed, style=style):
                args = f"--seats perfect,human,human --rules totals --bet 5 --coach --style {style}"
                orders = [",".join(map(str, order)) for order in self.orders(seed, 3)]
                first, second = (run(f"{args} --order {order}", script) for order in orders)
                if re.search("abandoned|You left", first.out + first.err):  # else someone had 21
                    self.assertEqual(first, second)

    def test_nothing_that_a_player_is_handed_depends_on_the_hidden_card(self):
        class Spy(AutoPlayer):
            def wants_card(self, hand, table):
                public = [getattr(table, name) for name in dir(table) if name[0] != "_"]
                self.seen = [str(each) for each in public if not callable(each)]
                self.seen += [table.odds(hand), table.hint(hand), table.dealer_busts()]
                self.seen.append(vars(table.__reduce__()[1][0]))
                return False

        for seed in range(6):
            with self.subTest(seed=seed):
                seats = [
                    Game([Spy()], rules="totals", order=o).play()[0] for o in self.orders(seed, 1)
                ]
                self.assertEqual(*[getattr(seat.player, "seen", "dealt 21") for seat in seats])

    def test_a_copy_of_the_table_keeps_what_could_be_seen_and_holds_no_player(self):
        class Copier(Recorder):
            def wants_card(self, hand, table):
                self.copies = [copy.deepcopy(table), pickle.loads(pickle.dumps(table))]
                self.hint = table.hint(hand)
                return False

        player = Copier()
        [seat] = Game([player], cards="10 7 6 K").play()
        for table in player.copies:
            with self.subTest(table=table):
                self.assertEqual((table.hint(seat.hand), table.hands), (player.hint, (seat.hand,)))

    def test_a_player_cannot_change_what_it_is_handed(self):
        hand, table = dealt("10 6", up="7")
        for thing in (hand, table, table.up_card):
            for name in [name for name in dir(thing) if name[0] != "_"]:
                with self.subTest(name=name):
                    self.assertRaises(AttributeError, setattr, thing, name, 21)
        table.unseen.clear()
        self.assertEqual(len(table.unseen), 10)


# ==== Measuring a player ==========================================================================


class DuplicateDeals(unittest.TestCase):
    def watched(self, limit, count=1000, **settings):
        player = Recorder(limit)
        simulate(player, count, seed=1, **settings)
        return player.games

    def test_every_player_meets_the_same_deals_however_it_played_before(self):
        for rules in ("casino", "simple"):
            with self.subTest(rules=rules):
                timid, greedy = (
                    [(game.hand[:2], game.dealers[:2]) for game in played]
                    for played in (self.watched(12, rules=rules), self.watched(21, rules=rules))
                )
                self.assertEqual(timid, greedy)

    def test_a_player_is_shown_every_card_that_leaves_the_shoe_and_none_twice(self):
        played = self.watched(19)
        self.assertGreater(max(len(game.hand) + len(game.dealers) for game in played), 8)
        for game in played:
            cards = [card for hand in (*game.hands, game.dealers) for card in hand]
            left = Counter(game.before) - Counter(card.value for card in cards)
            self.assertEqual((len(set(cards)), +Counter(game.after)), (len(cards), left))
            self.assertGreaterEqual(len(cards), 8)

    def test_a_player_that_crosses_off_what_it_is_shown_always_agrees_with_the_table(self):
        for decks, limit in itertools.product((1, 2, 8), (17, 21)):
            with self.subTest(decks=decks, limit=limit):
                full = Counter(card.value for card in bj.DECK * decks)
                borrowers = 0
                for game in self.watched(limit, count=1500, decks=decks):
                    if game.before == full:
                        left = dict(full)
                    self.assertEqual(left, game.before)
                    for card in itertools.chain(*game.hands, game.dealers):
                        left[card.value] -= 1
                    self.assertEqual(left, game.after)
                    self.assertGreaterEqual(min(left.values()), 0)
                    borrowers += len(game.hand) + len(game.dealers) > 8
                self.assertGreater(borrowers, 5)

    def test_a_long_game_of_numbers_leaves_the_next_games_packet_as_it_was(self):
        def second_packet(first_game):
            shoe = bj.DuplicateNumbers("1")
            for cards in (first_game, 10):
                shoe.prepare_for_game()
                drawn = [shoe.draw() for _ in range(cards)]
            return drawn

        self.assertEqual(second_packet(4), second_packet(14))

    def test_a_shoe_with_no_more_to_lend_says_so(self):
        shoe = bj.DuplicateShoe("1", decks=1, reserve=20)
        shoe.prepare_for_game()
        self.assertEqual(len({shoe.draw() for _ in range(8 + 12)}), 20)
        self.assertRaisesRegex(BlackjackError, "add decks", shoe.draw)

    def test_the_cards_that_are_passed_over_are_not_shown_before_the_game_is_over(self):
        shown = set()

        class Peeker(AutoPlayer):
            def bet(self, funds):
                shown.add(("bet", len(self.table.hands)))
                return 1

            def wants_card(self, hand, table):
                shown.add(("move", len(table.hands)))
                return False

        for rules in ("casino", "simple"):
            simulate(Peeker(), 20, seed=1, rules=rules)
        self.assertEqual(shown, {("bet", 0), ("move", 1)})

    def test_a_simulated_shoe_is_dealt_deep(self):
        sizes = [sum(game.before.values()) for game in self.watched(0, count=60, decks=6)]
        self.assertEqual(sizes, [*range(312, 77, -8)] * 2)

    def test_the_largest_simulated_shoe_is_dealt_deep(self):
        last = self.watched(17, count=4800, decks=1000)[-1]
        self.assertAlmostEqual(sum(last.after.values()), 52_000 - 8 * 4800, delta=50)

    def test_the_deals_of_a_long_run_do_not_repeat(self):
        hands = [game.hand for game in self.watched(17, count=5010)]
        self.assertEqual(len({tuple(hands[n : n + 10]) for n in range(0, 5010, 10)}), 501)

    def test_the_dealer_mostly_ends_alike_whether_or_not_the_player_draws(self):
        pairs = zip(self.watched(0, count=300), self.watched(12, count=300))
        self.assertGreater(sum(first.dealers == second.dealers for first, second in pairs), 290)

    def test_simulated_funds_never_run_out(self):
        self.assertEqual(simulate(Plunger(), 500, seed=1).games, 500)

    def test_a_fixed_bet_holds_in_a_simulation(self):
        auto, martingale = simulated("500 --seats auto,martingale --bet 7 --seed 1")["seats"]
        self.assertEqual(figures_of(auto), figures_of(martingale))

    def test_simulated_returns_agree_with_the_exact_ones(self):
        for rules, figure in {"casino": -0.074624, "simple": -0.192048}.items():
            with self.subTest(rules=rules):
                result = simulate(AutoPlayer(), 15_000, seed=1, rules=rules)
                self.assertAlmostEqual(result.rate, figure, delta=1.5 * result.margin)


def result_of(gains, stake):
    """Return a simulation's result with these gains, from batches of so many bets of 1."""
    result = bj.Result(review=None)
    for batch, gain in enumerate(gains):
        result.count(batch, [1] * stake, [gain] + [0] * (stake - 1))
    return result


def is_told_apart(first, second):
    estimates = [bj.Estimate(result, first.stakes) for result in (first, second)]
    return estimates[0].beats(estimates[1]) or estimates[1].beats(estimates[0])


class Margins(unittest.TestCase):
    def test_the_figures_are_those_of_the_games(self):
        bets = []
        gains = []

        class Noted(bj.MartingalePlayer):
            def after_game(self, hand, dealer_hand, gain):
                bets.append(self.bet(10**6))
                gains.append(gain)
                super().after_game(hand, dealer_hand, gain)

        result = simulate(Noted(), 3000, seed=9)
        signs = Counter((gain > 0) - (gain < 0) for gain in gains)
        self.assertEqual(
            [result.wins, result.draws, result.losses], [signs[1], signs[0], signs[-1]]
        )
        self.assertEqual(result.rate, sum(gains) / sum(bets))

    def test_with_even_bets_the_margin_is_the_textbook_one(self):
        result = simulate(AutoPlayer(), 500, seed=1)
        spread = (result.wins + result.losses) / 500 - result.rate**2
        self.assertAlmostEqual(result.margin / (1.96 * math.sqrt(spread / 500)), 1, delta=0.02)

    def test_the_margin_covers_the_truth_in_short_runs_and_with_varying_bets(self):
        class Wild(AutoPlayer):
            def bet(self, funds):
                return 1000 if self.random.random() < 0.02 else 1

        for player, most in [(AutoPlayer, 196), (bj.MartingalePlayer, 199), (Wild, 200)]:
            with self.subTest(player=player):
                runs = [simulate(player(), 100, seed=seed) for seed in range(200)]
                covered = sum(abs(result.rate + 0.0746) <= result.margin for result in runs)
                self.assertIn(covered, range(186, most + 1))

    def test_equally_good_players_are_seldom_told_apart(self):
        class Suited(Player):
            def __init__(self, suit):
                self.suit = suit

            def wants_card(self, hand, table):
                return hand.total < (17 if hand[0].suit == self.suit else 12)

        pairs = [[simulate(Suited(suit), 200, seed=seed) for suit in "SH"] for seed in range(100)]
        self.assertLessEqual(sum(is_told_apart(*pair) for pair in pairs), 8)

    def test_a_few_large_pulls_call_for_a_wider_quantile(self):
        result = result_of([500, -500] * 2 + [0] * 96, stake=1000)
        self.assertAlmostEqual(result.margin / 0.01, 2.78, delta=0.05)  # Student's t for 4

    def test_a_few_games_prove_nothing(self):
        for seed, count in itertools.product(range(20), (1, 3)):
            with self.subTest(seed=seed, count=count):
                results = [simulate(each, count, seed=seed) for each in (Bold(), bj.RandomPlayer())]
                self.assertFalse(is_told_apart(*results))

    def test_a_lead_just_over_its_margin_beats_and_one_just_under_does_not(self):
        level = result_of([0] * 100, stake=100)
        for lead, beats in [(2.1, True), (1.9, False)]:
            with self.subTest(lead=lead):
                ahead = result_of([lead + 10, lead - 10] * 50, stake=100)
                self.assertEqual(is_told_apart(level, ahead), beats)

    def test_a_seat_is_beaten_by_any_other_and_not_only_by_the_leader(self):
        results = [result_of(gains * 20, stake=100) for gains in ([90, -80], [0, 0], [-2, -2])]
        leader, good, bad = (bj.Estimate(result, range(40)) for result in results)
        self.assertEqual(bj.unbeaten({leader, good, bad}), {leader, good})
        self.assertFalse(leader.beats(bad))

    def test_ten_times_the_games_keeps_few_more_batches(self):
        short, long = (simulate(TimidPlayer(), count, seed=1) for count in (2000, 20_000))
        self.assertLess(len(long.gains), len(short.gains) + 1000)


class ExactReturns(unittest.TestCase):
    def test_the_exact_returns_are_the_known_ones(self):
        self.assertEqual(exact("--seats human,perfect --jobs 3"), [-0.074624, -0.036995])

    def test_a_player_that_heeds_the_order_of_its_cards_gets_the_right_figure(self):
        def by_order(self, hand, table):
            return hand.total < (18 if hand[0].value > copy.copy(hand)[-1].value else 12)

        deck = Hand("A 5 7 9 10 K Q").cards
        gains = []
        enter(self, mock.patch.multiple(bj, DECK=deck, reserve_for=lambda *game: 1))
        game = Game([cards_only(by_order)], bet=1, funds=10_000)
        for order in itertools.permutations(range(len(deck))):
            game.shoe = Shoe(order=order)
            gains.append(game.play()[0].gain)
        figure = bj.Interview(cards_only(by_order), Rules(), decks=1).expected_return()
        self.assertAlmostEqual(figure, sum(gains) / len(gains), places=12)

    def test_a_player_is_handed_real_cards_that_could_all_be_dealt(self):
        def by_rank(self, hand, table):
            cards = [*table.hands[0], table.up_card] if len(hand) < 5 else []  # the rest take long
            assert all(isinstance(card, Card) for card in cards) and len(set(cards)) == len(cards)
            match table.up_card:
                case Card(rank="2" | "3" | "4" | "5" | "6"):
                    return hand.total < 13
            return hand.total < 17

        self.assertEqual(round(exact_return(cards_only(by_rank)), 6), -0.046382)

    def test_asking_the_table_about_a_hand_is_no_look_at_its_cards(self):
        looks = []
        hand, table = dealt("10 6", up="7")
        watched = bj.WatchedHand(hand.cards, (16, False), lambda: looks.append(1))
        for question in (table.odds, table.hint, table.should_hit, table.basic_hits):
            self.assertEqual((question(watched), looks), (question(hand), []))

    def test_a_player_that_only_keeps_notes_gets_its_figure(self):
        def noting(self, hand, table):
            return self.notes.setdefault(hand.total, hand.total < 17)

        figure = exact_return(cards_only(noting, notes={}), rules="simple")
        self.assertEqual(round(figure, 6), -0.192048)

    def test_the_check_deals_every_game_from_a_full_shoe_and_takes_a_bet_first(self):
        def bet(self, funds):
            self.limit = 12 if sum(self.table.unseen.values()) == 52 else 17
            return 1

        player = cards_only(lambda self, hand, table: hand.total < self.limit, bet=bet)
        with bj.checked_interview(player, copy.copy(player), Rules(), decks=1) as interview:
            self.assertFalse(interview.hits([7, 10, 2]))

    def test_only_a_class_that_says_cards_only_itself_gets_a_figure(self):
        self.assertRaisesRegex(BlackjackError, "own class.*--simulate", exact_return, Plunger())

    def test_a_play_that_depends_on_suits_or_on_which_ten_gets_no_figure(self):
        for name, test in {
            "a suit": lambda hand, up: hand[0].suit == "H",
            "a king": lambda hand, up: "K" in str(hand),
            "the up card": lambda hand, up: up.rank == "Q" and hand.total == 15,
        }.items():
            player = cards_only(lambda self, hand, table, test=test: test(hand, table.up_card))
            with self.subTest(name), self.assertRaisesRegex(BlackjackError, r"-> \d+\) against"):
                exact_return(player)

    def test_a_player_with_memory_gets_no_figure(self):
        class Learner(Player):
            cards_only = True
            games = 0

            def after_game(self, hand, dealer_hand, gain):
                self.games += 1

            def wants_card(self, hand, table):
                return hand.total < (17 if self.games < 4900 else 12)

        class Tiring(Player):
            cards_only = True
            asked = 0

            def wants_card(self, hand, table):
                self.asked += 1
                return hand.total < (17 if self.asked < 12_000 else 12)  # after its 5,000 games

        for player in (Learner(), Tiring()):
            with self.subTest(player=player):
                self.assertRaisesRegex(BlackjackError, "two ways.*--simulate", exact_return, player)

    def test_a_player_that_uses_chance_gets_no_figure_even_if_it_plays_alike(self):
        self.addCleanup(random.setstate, random.getstate())
        for name, player in {
            "its own": cards_only(lambda self, hand, table: self.random.random() > 1),
            "the module": cards_only(lambda self, hand, table: random.random() > 1),
            "at the start": cards_only(
                Bold.wants_card, __init__=lambda s: s.random.shuffle([1, 2])
            ),
            "on a rare hand": cards_only(
                lambda self, hand, table: (
                    len(hand) > 9 and self.random.random() > 1 or hand.total < 17
                )
            ),
            "afterwards": cards_only(Bold.wants_card, after_game=lambda s, *_: s.random.random()),
        }.items():
            with self.subTest(name), self.assertRaisesRegex(BlackjackError, "uses chance"):
                exact_return(player, rules="simple")

    def test_files_that_use_chance_as_they_load_are_out_and_one_that_only_seeds_is_not(self):
        plays = CARDS_ONLY + asks("return hand.total < self.limit")
        work_in(
            self,
            a=source(plays + "limit = random.choice([15, 17])"),
            b2=source(plays + "limit = 17 + 0 * len([random.random() for _ in range(312)])"),
            b=source(plays + "def __init__(self):\n    self.limit = self.random.choice([15, 17])"),
            c=source(plays + "def __init__(self):\n    random.seed(42); self.limit = 17"),
        )
        first, second, many, third = games("--exact --rules simple --seats *.py")[0]["seats"]
        self.assertRegex(first["out"] + second["out"], r"\Aa.py: .*chance.*b.py: .*chance")
        self.assertIn("uses chance", many["out"])  # which brings the generator's place full circle
        self.assertEqual(third["return"], -0.192048)

    def test_seats_with_equal_exact_returns_keep_the_order_given(self):
        out = run(
            f"--exact --rules simple --jobs 2 --seats auto {player_file(self, CARDS_ONLY + AUTO)}"
        ).out
        self.assertRegex(out, r"\nP1 .*\nP2 ")


class Reviews(unittest.TestCase):
    def test_the_review_agrees_with_a_player_that_sums_its_own_losses_from_the_hint(self):
        class Auditor(Bold):
            def wants_card(self, hand, table):
                hit = super().wants_card(hand, table) and hand.total != 12
                hint = table.hint(hand)
                loss = max(hint.hit, hint.stand) - (hint.hit if hit else hint.stand)
                if loss >= 0.01:
                    habit = ("hit" if hit else "stand", hand.soft, hand.total)
                    losses.append(("chart" if hit == table.basic_hits(hand) else habit, loss))
                return hit

        for rules in ("casino", "simple", HitsSoft17()):
            with self.subTest(rules=rules):
                losses = []
                review = simulate(Auditor(), 80, seed=1, rules=rules, coach=True).review
                costs = Counter()
                for habit, loss in losses:
                    costs[habit] += loss
                self.assertEqual((review.times, review.games), (len(losses), 80))
                self.assertAlmostEqual(review.rate, costs.total() / 80)
                self.assertAlmostEqual(review.by_the_chart, costs.pop("chart", 0))
                self.assertEqual(
                    [habit.cost for habit in review.habits], sorted(costs.values())[::-1]
                )

    def test_perfect_makes_no_mistakes_and_basic_has_no_habits(self):
        perfect = simulate(bj.PerfectPlayer(), 200, seed=1, coach=True).review
        basic = simulate(bj.BasicPlayer(), 200, seed=1, coach=True).review
        self.assertEqual((perfect.times, perfect.rate, round(perfect.margin, 4)), (0, 0, 0.0368))
        self.assertEqual((basic.habits, basic.cost), ([], basic.by_the_chart))
        self.assertGreater(basic.times, 0)

    def test_the_reviews_margin_covers_the_exact_gap_to_perfect_and_is_not_much_wider(self):
        gap = exact_return(bj.PerfectPlayer(), rules="simple") + 0.192048
        runs = [simulate(AutoPlayer(), 3000, seed=n, rules="simple", coach=True) for n in range(3)]
        for review in (each.review for each in runs):
            self.assertAlmostEqual(review.rate, gap, delta=review.margin)
            self.assertAlmostEqual(review.margin, 0.0015, delta=0.0003)

    def test_the_reviews_margin_covers_a_blunder_so_rare_that_many_runs_never_see_it(self):
        class Slipping(bj.PerfectPlayer):
            def wants_card(self, hand, table):
                return hand.total == 20 and self.random.random() < 0.1 or table.should_hit(hand)

        runs = [simulate(Slipping(), 100, seed=n, rules="simple", coach=True) for n in range(100)]
        reviews = [each.review for each in runs]
        truth = sum(review.rate for review in reviews) / 100
        self.assertGreater(sum(review.times == 0 for review in reviews), 20)
        self.assertGreaterEqual(sum(abs(each.rate - truth) <= each.margin for each in reviews), 95)

    def test_a_review_takes_no_notice_of_the_bets(self):
        players = [AutoPlayer(), bj.MartingalePlayer()]
        first, second = (simulate(each, 100, seed=1, coach=True).review for each in players)
        self.assertEqual(first.cost, second.cost)

    def test_a_reviews_memory_does_not_grow_with_the_run(self):
        short, long = (
            len(pickle.dumps(simulate(AutoPlayer(), count, rules="simple", coach=True).review))
            for count in (1000, 4000)
        )
        self.assertLess(long, short + 100)

    def test_coach_adds_a_review_to_a_simulation_and_changes_no_figure(self):
        args = "150 --seed 1 --seats random,timid"
        plain = simulated(args)
        coached = simulated(f"{args} --coach")
        reviews = [seat.pop("mistakes") for seat in coached["seats"]]
        self.assertEqual(coached, plain)
        for review in reviews:
            with self.subTest(review=review):
                self.assertEqual(
                    list(review), ["times", "cost", "margin", "by_the_chart", "habits"]
                )
                costs = [habit["cost"] for habit in review["habits"]]
                self.assertAlmostEqual(
                    review["cost"], review["by_the_chart"] + sum(costs), places=4
                )
        thirteen = [habit for habit in reviews[1]["habits"] if habit["hand"] == "hard 13"]
        self.assertEqual((thirteen[0]["move"], thirteen[0]["against"][-1]), ("stand", 11))


class Gradebook(unittest.TestCase):
    def rows(self, args):
        out = run(f"{args} --style csv").out
        self.assertEqual(out[0], "\ufeff")
        return list(csv.DictReader(io.StringIO(out[1:])))

    def test_the_gradebook_has_a_row_for_every_entry_with_the_figures_of_the_json(self):
        work_in(self, a=source(asks("return {}[8]")), b=source(AUTO))
        args = "200 --seed 1 --coach --rules simple --seats *.py"
        out, good = self.rows(f"--simulate {args}")
        seat = simulated(args)["seats"][1]
        review = seat.pop("mistakes")
        self.assertEqual({key: good[key] for key in seat}, {k: str(v) for k, v in seat.items()})
        self.assertEqual(float(good["mistakes_cost"]), review["cost"])
        self.assertEqual(float(good["mistakes_margin"]), review["margin"])
        self.assertIn(review["habits"][0]["hand"] + " against", good["costliest_habit"])
        self.assertRegex(out["out"], "a.py, line 4: KeyError: 8")
        self.assertEqual((out["return"], good["out"]), ("", ""))

    def test_a_long_cause_is_cut_short_and_keeps_its_line_and_its_game(self):
        kinds = {"a": "ValueError", "b": "__import__('blackjack').BlackjackError"}
        work_in(self, **{n: source(asks(f"raise {k}('x' * 200_000)")) for n, k in kinds.items()})
        for row in self.rows("--simulate 9 --seed 1 --seats a.py b.py"):
            self.assertRegex(row["out"], r"\A\w\.py, line 4: .{997}\.\.\. \(in game 1, ")

    def test_text_that_a_spreadsheet_would_take_for_a_formula_stays_text(self):
        seats = "'+1=auto' '@Zoë \"Z\"=auto' 'a=-gone.py' 'b==gone.py'"
        rows = self.rows(f"--exact --rules simple --seats {seats}")
        self.assertEqual([row["name"] for row in rows], ["'+1", '\'@Zoë "Z"', "a", "b"])
        self.assertEqual([row["kind"] for row in rows[2:]], ["'-gone.py", "'=gone.py"])
        self.assertEqual(rows[0], {"name": "'+1", "kind": "auto", "return": "-0.192048", "out": ""})

    def test_so_does_text_after_a_semicolon_and_a_full_width_sign(self):
        work_in(self, **{"b;=1+1;": source(asks("raise KeyError('; @x;\"+y;z')"))})
        rows = self.rows(
            "--simulate 9 --seed 1 --seats 'b;=1+1;.py' ＝a=auto ＋b=auto －c=auto ＠d=auto"
        )
        self.assertEqual([row["name"] for row in rows[1:]], ["'＝a", "'＋b", "'－c", "'＠d"])
        self.assertEqual(rows[0]["kind"], "b;'=1+1;.py")
        self.assertRegex(rows[0]["out"], r"""\Ab;'=1\+1;.py, .*;' @x;'"\+y;z""")


# ==== Transcripts and the README ==================================================================


def replay(path):
    """Run a stored script, and return the run and the status that its header expects."""
    script = path.read_bytes()
    lines = "\n".join(script.decode("utf-8-sig", "replace").splitlines())
    found = re.findall(r"(?im)^\s*#\s*(args|status) *:(.*)$", lines)
    header = {key.lower(): value for key, value in reversed(found)}
    if "args" not in header:
        raise AssertionError(f"{path.name} must begin with a line like `# args: --seed 1`")
    return launch(header["args"], script, PROGRAM, cwd=HERE), int(header.get("status", 0))


def store(path):
    """Store what a script gives: its output and, if it fails, its status and its message."""
    first, status = replay(path)
    if first.status != status:
        script = re.sub(rb"(?im)^ *# *status *:.*\n?", b"", path.read_bytes()).rstrip()
        path.write_bytes(script + b"\n" + b"# status: %d\n" % first.status * bool(first.status))
    result = replay(path)[0]
    if result.out != first.out:
        raise AssertionError(f"{path.name} gives another output each time: give it a --seed")
    path.with_suffix(".out").write_bytes(result.out.encode())
    path.with_suffix(".err").unlink(missing_ok=True)
    if result.status:
        path.with_suffix(".err").write_bytes(result.err.encode())


class Transcripts(unittest.TestCase):
    """Each transcripts/NAME.in, piped through the real program, gives NAME.out and any NAME.err."""

    maxDiff = None
    scripts = sorted(HERE.glob("transcripts/*.in"))

    @classmethod
    def setUpClass(cls):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            cls.runs = {path: pool.submit(replay, path) for path in cls.scripts}

    def check(self, path):
        result, status = self.runs[path].result() if path in self.runs else replay(path)
        advice = f"if this run is right, keep it: python test_blackjack.py --store {path.stem}"
        self.assertEqual(status, result.status, f"{result.err}{advice}")
        for suffix, text in [(".out", result.out), (".err", result.err)][: 1 + bool(status)]:
            stored = path.with_suffix(suffix)
            self.assertTrue(stored.exists(), f"there is no {stored.name}; {advice}")
            self.assertEqual(stored.read_bytes().decode(), text, advice)

    def test_there_are_transcripts(self):
        self.assertTrue(self.scripts)

    def test_a_played_game_becomes_a_test_in_two_steps(self):
        path = folder_of(self) / "odd.in"
        run(f"--cards K,K,9,8 --record {shlex.quote(str(path))}", "7\n", keyboard=True)
        self.assertRaisesRegex(AssertionError, "--store odd", self.check, path)
        store(path)
        self.check(path)
        self.assertIn("input ended", path.with_suffix(".err").read_text("utf-8"))
        path.with_suffix(".err").write_text("another message")
        self.assertRaises(AssertionError, self.check, path)

    def test_a_header_may_be_as_people_save_it(self):
        path = folder_of(self) / "saved.in"
        path.write_bytes(b"\xef\xbb\xbf#Args:--cards K,K,9,8\r\n# caf\xe9\r\n7\r\ns")
        self.assertRaisesRegex(AssertionError, "no saved.out.*--store saved", self.check, path)
        self.assertIn("P1: wins 7", replay(path)[0].out)
        path.write_bytes(b"7\n")
        self.assertRaisesRegex(AssertionError, "must begin with", self.check, path)


for script in Transcripts.scripts:
    name = "test_" + script.stem.replace("-", "_")
    setattr(Transcripts, name, functools.partialmethod(Transcripts.check, script))


class Readme(unittest.TestCase):
    maxDiff = None
    text = (HERE / "README.md").read_text("utf-8")

    def blocks(self, language):
        found = re.findall(rf"(?ms)^```{language}\n(.*?)^```$", self.text)
        self.assertTrue(found)
        return found

    def example_files(self):
        files = {re.match(r"# (\w+)\.py", code): code for code in self.blocks("python")}
        entries = {
            f"class__{student}__bot": source(body).replace("Bold", "Bot")
            for student, body in {"ann": AUTO, "bob": asks("return {}[8]")}.items()
        }
        return folder_of(self, **entries, **{name[1]: code for name, code in files.items() if name})

    def test_each_example_prints_what_is_shown(self):
        folder = self.example_files()
        form = r"\$ (?:printf '(.*)' \| )?python blackjack.py (.*)\n((?s:.*))"
        examples = re.split(r"(?m)^(?=\$ )", "".join(self.blocks("console")))[1:]

        def check(example):
            script, args, shown = re.fullmatch(form, example).groups("")
            result = launch(args, script.replace("\\n", "\n").encode(), cwd=folder)
            self.assertEqual(result.status, 2 if "class/" in args else 0, result.err)
            out = result.out.lstrip("\ufeff").replace("\\", "/")
            pattern = ".*".join(map(re.escape, shown.split("...\n")))  # ... skips lines
            self.assertRegex(out, rf"(?s)\A{pattern}\Z")

        side_by_side(check, examples)

    def test_each_command_is_accepted(self):
        lines = "".join(self.blocks("sh"))
        commands = re.findall(r"(?m)^python blackjack.py ?([^#<|\n]*)", lines)
        self.assertTrue(commands)
        work_in(self, transcripts__other="", class__ann__bot=source(AUTO).replace("Bold", "Bot"))
        for args in commands:
            with self.subTest(args=args):
                self.assertEqual(run(args).status, 0, args)

    def test_the_learner_goes_on_from_what_it_has_saved(self):
        folder = self.example_files()
        args = "--seats learner.py --simulate 5000 --seed 1 --style json"
        first, second = (json.loads(launch(args, cwd=folder).out)["seats"][0] for _ in range(2))
        self.assertGreater(second["return"], first["return"])

    def test_the_screen_is_real(self):
        screen = self.blocks("text")[0].rstrip()
        self.assertIn(screen, (HERE / "transcripts/table-three-seats.out").read_text("utf-8"))

    def test_the_house_rule_is_real(self):
        (code,) = [code for code in self.blocks("python") if "(Rules)" in code]
        enter(self, mock.patch.dict(bj.RULES))
        exec(code, dict(vars(bj)))
        self.assertEqual(play("K A 9 6 2", "1 s", "--rules h17")[1]["total"], 19)

    def test_the_readmes_library_example_and_its_unit_test_run(self):
        folder = self.example_files()
        session = "".join(self.blocks("pycon"))
        (folder / "session.txt").write_text(session, "utf-8")
        environment = os.environ | {"PYTHONPATH": str(HERE), "PYTHONUTF8": "1"}
        start = functools.partial(launch, program=[sys.executable], cwd=folder, env=environment)
        for args, result in side_by_side(
            start, ["-m doctest session.txt", "-m unittest test_players"]
        ):
            with self.subTest(args=args):
                self.assertEqual((result.status, result.out), (0, ""), result.err)

    def test_the_signatures_of_a_house_rule_are_real(self):
        shown = re.findall(r"(?m)^\| `(\w+)\((self.*)\)` \|", self.text)
        self.assertEqual(len(shown), 4)
        for method, parameters in shown:
            real = inspect.signature(getattr(Rules, method)).parameters
            self.assertEqual(parameters, ", ".join(real))

    def test_every_option_is_described(self):
        flags = set(re.findall(r"--(?!no-|help|version)[a-z-]+", run("--help").out))
        self.assertGreater(len(flags), 20)
        for flag in flags:
            with self.subTest(flag=flag):
                self.assertRegex(self.text, rf"`{flag}[ `]")

    def test_every_player_that_is_described_can_be_seated(self):
        kinds = re.findall(r"(?m)^\| `(\w+)` \|", self.text)
        self.assertIn("perfect", kinds)
        self.assertLessEqual(set(kinds), {"human", *bj.PLAYERS})


# ==== Students' files =============================================================================


class StudentPlayers(unittest.TestCase):
    def test_a_file_plays_when_the_program_is_run_from_another_folder(self):
        kind = player_file(self, STANDS + "def bet(self, funds):\n    return funds // 4")
        folder = Path(shlex.split(kind)[0]).parent
        result = launch("--seats Bo=bold.py:Bold --games 1 --cards 2,K,2,K", cwd=folder)
        self.assertIn("Bo: lost 25 with (S:2, H:2)", result.out)

    def test_a_players_chance_comes_from_the_seed_even_in_its_constructor(self):
        body = "def __init__(self):\n    print('luck', self.random.random())\n"
        args = f"-a 1 --seats {player_file(self, body + STANDS)} --seed"
        luck = [run(f"{args} {seed}").out.splitlines()[0] for seed in (1, 1, 2)]
        self.assertEqual([line == luck[0] for line in luck], [True, True, False])

    def test_what_a_player_prints_stays_out_of_the_json(self):
        kind = player_file(
            self, "def wants_card(self, hand, table):\n    print('hm')\n    return False"
        )
        self.assertEqual(len(games(f"--seats {kind} -a 3 --seed 1")), 3)

    def test_what_a_player_prints_as_python_exits_stays_out_of_the_json(self):
        says = "def __del__(self):\n    print('bye')\n"
        for body, result in side_by_side(
            lambda body: launch(f"--seats {player_file(self, body)} -a 1 --seed 1 --style json"),
            [
                "import atexit; atexit.register(print, 'bye')\n" + STANDS,
                "def __init__(self):\n    self.me = self\n" + says + STANDS,
                f"class Log:\n{textwrap.indent(says, '    ')}log = Log()\n" + STANDS,
            ],
        ):
            with self.subTest(body):
                self.assertEqual((json.loads(result.out)["game"], result.err), (1, "bye\n"))

    def test_nor_does_a_collection_of_garbage_before_the_exit_let_it_in(self):
        log = "class Log:\n    def __del__(self): print('bye')\nlog = Log()\n"
        host = [sys.executable, "-c", "import blackjack, gc; blackjack.main(); gc.collect()"]
        args = f"--seats {player_file(self, log + STANDS)} -a 1 --seed 1 --style json"
        self.assertEqual(launch(args, program=host, cwd=HERE).err.strip(), "bye")

    def test_a_mistake_is_reported_with_its_file_line_and_cause(self):
        bets = STANDS + "def bet(self, funds):\n    "
        no_int = "is not an int: return one, and if you divide, use //"
        for body, message in {
            asks("return 1 / 0"): ", line 4: ZeroDivisionError",
            asks("return hand.totl"): ", line 4: AttributeError",
            asks("return ("): ", line 4: SyntaxError",
            asks("raise SystemExit"): ", line 4: SystemExit",
            asks("raise GeneratorExit"): ", line 4: GeneratorExit",
            asks("raise OSError(22, 'its own')"): ", line 4: OSError",
            asks("return 'stand'"): ", line 3: wants_card returned 'stand'",
            asks("hand.total < 17"): ", line 3: wants_card returned None",
            "def wants_card(self, hand):\n    pass": r", line 3: TypeError.*\(self, hand, table\)",
            "import no_such_module": ", line 3: ModuleNotFoundError",
            bets + "return funds + 1": ", line 5: a bet of 101 is not from 1 to 100",
            bets + "return 0": ", line 5: a bet of 0",
            bets + "return funds / 8": f", line 5: a bet of 12.5 {no_int}",
            bets + "funds // 8": f", line 5: a bet of None {no_int}",
            bets + "return True": ", line 5: a bet of True",
            bets + "return self.table.up_card": ", line 6: there is no up card",
            STANDS + "bet = 20": ": TypeError.*call nothing else `bet`",
            STANDS + "def bet(self, funds, table):\n    pass": ", line 5: TypeError.*self.table",
            STANDS + "def remark(self, hand):\n    return [][0]": ", line 6: IndexError",
            STANDS + "def after_game(self, *news):\n    {}[8]": ", line 6: KeyError: 8",
        }.items():
            with self.subTest(body):
                result = run(f"--seats {player_file(self, body)} -a 1 --cards 2,2,2,2")
                self.assertEqual(result.status, 2)
                self.assertRegex(result.err, rf"\Ablackjack: .*bold\.py{message}.*\n\Z")

    def test_a_file_that_asks_tests_or_plays_as_it_loads_hears_of_the_main_guard(self):
        folder = folder_of(
            self,
            a=source(AUTO) + "input('Your name? ')",
            b=source(AUTO) + "import unittest; unittest.main()",
            c=source(AUTO) + "import blackjack; blackjack.main()",
        )
        runs = ["a.py", "b.py", "c.py", "*.py --simulate 9"]
        for seats, result in side_by_side(
            lambda s: launch(f"--seats {s}", b"1\ns", cwd=folder), runs
        ):
            with self.subTest(seats):
                advised = re.findall(r"(\w\.py), line 5: .* as it loaded: .*__main__", result.err)
                self.assertEqual(
                    (result.status, advised), (2, [seats] if seats[0] != "*" else runs[:3])
                )

    def test_a_file_that_loads_an_empty_or_cut_save_hears_only_of_that(self):
        for load in ("pickle.loads(b'')", "marshal.loads(b'')", "gzip.decompress(b'\\x1f\\x8b')"):
            work_in(self, bot=source(f"import gzip, marshal, pickle; {load}\n{AUTO}"))
            for mode in ("-a 1", "--simulate 1"):
                with self.subTest(load=load, mode=mode):
                    result = run(f"--seats bot.py --seed 1 {mode}")
                    self.assertEqual(result.status, 2)
                    self.assertIn("bot.py, line 3: EOFError", result.err)
                    self.assertNotIn("__main__", result.err)

    def test_loading_a_file_gives_no_warning(self):
        program = [sys.executable, "-X", "dev", PROGRAM[1]]
        result = launch(f"-a 1 --seed 1 --seats {player_file(self, AUTO)}", program=program)
        self.assertEqual((result.status, result.err), (0, ""))

    def test_nor_does_a_fault_whether_the_program_is_run_or_imported(self):
        args = f"--seed 1 --seats {player_file(self, asks('1 / 0'))}"
        imported = [sys.executable, "-c", "import blackjack; blackjack.main()"]
        strict = os.environ | {"PYTHONWARNINGS": "error"}
        for program, mode in itertools.product([PROGRAM, imported], ["-a 9", "--simulate 9"]):
            with self.subTest(program=program, mode=mode):
                err = launch(f"{mode} {args}", program=program, cwd=HERE, env=strict).err
                self.assertRegex(err, r"\Ablackjack: .*bold\.py, line 4: ZeroDivisionError.*\n\Z")

    def test_a_missing_file_or_player_is_refused_before_the_deal(self):
        for kind, message in [
            ("missing.py:Bold", "there is no file missing.py"),
            (player_file(self, STANDS, name="Shy"), "no Player named Shy: seat .*bold.py:Bold"),
            (player_file(self, STANDS, name="__name__"), "has no Player named __name__"),
        ]:
            with self.subTest(kind=kind):
                result = run(f"--seats {kind}")
                self.assertEqual(result[:2], (2, ""))
                self.assertRegex(result.err, rf"\A.*{message}.*\n\Z")

    def test_a_player_can_import_a_file_beside_its_own(self):
        kind = player_file(self, "from bold_helper import wants_card")
        Path(shlex.split(kind)[0]).with_name("bold_helper.py").write_text(STANDS)
        self.assertEqual(games(f"--seats {kind} -a 1 --cards 2,2,2,2")[0]["seats"][0]["total"], 4)

    def test_chance_spent_on_remarks_does_not_change_the_play(self):
        toss = "(self, *args):\n    return self.random.random() < random.random()\n"
        args = f"--seats {player_file(self, f'def wants_card{toss}def remark{toss}')} --seed 1"
        args += " -a 40 --funds 1000 --summary --style"
        plain, in_json = run(f"{args} plain").out, run(f"{args} json").err
        self.assertEqual(plain.splitlines()[-1], in_json.splitlines()[-1])

    def test_printing_after_the_reader_has_gone_is_not_the_players_mistake(self):
        args = f"--seats {player_file(self, 'print(1)')} -a 1 --seed 1"
        for number, message in {
            32: "",
            22: "",
            28: "blackjack: cannot write the output: x\n",
        }.items():
            out = io.StringIO()
            out.write = mock.Mock(side_effect=OSError(number, "x"))
            with self.subTest(number=number), contextlib.redirect_stdout(out):
                with contextlib.redirect_stderr(io.StringIO()) as err:
                    self.assertEqual((bj.main(shlex.split(args)), err.getvalue()), (1, message))

    def test_a_file_alone_seats_its_one_player(self):
        one = "from blackjack import *\nclass Base(Player): pass\nclass Bold(AutoPlayer): pass\n"
        one += "Alias = Bold\n"
        work_in(self, one=one, two=one + "class Shy(Bold): pass", none="class Bold: pass")
        self.assertEqual(games("--seats one.py -a 1")[0]["seats"][0]["kind"], "one.py")
        self.assertIn("seat two.py:Alias or two.py:Shy", run("--seats two.py").err)
        self.assertIn("write `class Bold(Player):`", run("--seats none.py:Bold").err)

    def test_a_class_may_have_the_name_of_one_of_the_programs(self):
        names = ["Dealer", "Player", "BasicPlayer", "Game"]
        work_in(self, **{f"my{name}": source(AUTO).replace("Bold", name) for name in names})
        self.assertEqual(run("-a 9 --seed 1 --seats *.py"), run("-a 9 --seed 1 -p 4"))

    def test_a_file_that_only_imports_its_player_hears_how_to_seat_it(self):
        work_in(self, bot="from blackjack import *; from helper import Bold", helper=source(AUTO))
        self.assertRegex(run("--seats bot.py").err, r"only imported Players: seat bot.py:Bold\n")
        self.assertEqual(run("-a 9 --seed 1 --seats bot.py:Bold"), run("-a 9 --seed 1"))

    def test_a_named_class_that_is_no_player_hears_so_and_not_of_another_to_seat(self):
        work_in(self, bot=source(AUTO) + "class Bot: pass")
        self.assertIn("write `class Bot(Player):`", run("--seats bot.py:Bot").err)

    def test_a_file_with_a_player_class_of_its_own_hears_where_the_real_one_comes_from(self):
        work_in(self, bot="class Player: pass\nclass Bot(Player):\n" + textwrap.indent(AUTO, " "))
        cure = "write `class Bot(Player):`, using the Player of `from blackjack import Player`"
        err = f"blackjack: bot.py has no Player to seat: {cure}\n"
        self.assertEqual(run("--seats bot.py:Bot"), (2, "", err))
        self.assertIn("`from blackjack import Player`", run("--seats bot.py").err)

    def test_a_class_in_a_copy_of_the_program_is_found(self):
        added = "class Bold(Player):\n" + textwrap.indent(STANDS, "    ")
        folder = folder_of(self, blackjack=Path(PROGRAM[1]).read_text("utf-8") + added)
        args = "--seats blackjack.py:Bold blackjack.py -a 1 --cards 2,3,K,2,3,K"
        result = launch(args, program=[sys.executable, "blackjack.py"], cwd=folder)
        self.assertIn("P1: lost 10 with (S:2, H:2)\nP2: lost 10 with (S:3, H:3)", result.out)

    def test_chance_follows_the_seed_in_a_copy_of_the_program_that_makes_its_own_generator(self):
        text = rewritten(Path(PROGRAM[1]).read_text("utf-8"), r"generator_of\(self\)", "Random()")
        work_in(self, older=text + "class Mine(RandomPlayer): pass")
        older, usual = (run(f"-a 9 --seed 1 --seats {kind}") for kind in ("older.py", "random"))
        self.assertEqual(older[:2], usual[:2])

    def test_a_wrong_answer_from_a_class_in_the_program_is_blamed_on_its_own_line(self):
        text = rewritten(Path(PROGRAM[1]).read_text("utf-8"), r"(?s)\nif __name__.*", "")
        text += f"class Mine(Player):\n    {asks('    pass')}PLAYERS['mine'] = Mine\nmain()"
        program = [sys.executable, folder_of(self, mine=text) / "mine.py"]
        result = launch("--seats mine -a 1 --cards 2,2,2,2", program=program)
        self.assertIn(f"line {text.count(chr(10)) - 2}: wants_card returned None", result.err)

    def test_the_random_module_follows_the_seed_and_is_left_as_found(self):
        body = "print('luck', random.random())\n" + asks("return random.random() < 0.5")
        args, state = f"-a 9 --seats {player_file(self, body)} --seed", random.getstate()
        self.assertEqual(run(f"{args} 1"), run(f"{args} 1"))
        self.assertNotEqual(*[run(f"{args} {seed}").out.split()[1] for seed in (1, 2)])
        self.assertEqual(random.getstate(), state)
        args = f"--simulate 1 --seats {player_file(self, 'raise KeyError(random.random())')} --seed"
        self.assertEqual(len({run(f"{args} {seed}").err for seed in (1, 1, 2)}), 2)

    def test_a_file_is_run_once_however_many_seats_it_fills(self):
        kind = player_file(self, "print('loaded')\n" + STANDS)
        self.assertEqual(run(f"--seats {kind} {kind} -a 1").out.count("loaded"), 1)

    def test_a_player_bets_in_sight_of_the_table_as_it_is_after_any_shuffle(self):
        bet = "def bet(self, funds):\n    t = self.table\n"
        bet += "    print('sees', sum(t.unseen.values()), t.true_count, t.hands)\n    return 1\n"
        out = run(f"--seats {player_file(self, STANDS + bet)} -a 12 --cards 2,9,3,8").out
        self.assertEqual(re.findall("sees .*", out)[:2], ["sees 52 0.0 ()", f"sees 48 {13 / 6} ()"])
        self.assertRegex(out, r"shuffled —\n.*\nsees 52 0\.0")

    def test_a_player_that_starts_each_game_in_bet_makes_the_same_moves_under_a_fixed_bet(self):
        resets = "def bet(self, funds):\n    self.hits = 0\n    return ANSWER\n"
        resets += asks("self.hits += 1", "return self.hits == 1 and hand.total < 17")
        asked, fixed = (player_file(self, resets.replace("ANSWER", n)) for n in ("10", "None"))
        self.assertEqual(
            *[
                simulated(f"60 --seed 1 --coach --seats {seats}")["seats"][0] | {"kind": ""}
                for seats in (asked, f"{fixed} --bet 10")
            ]
        )
        self.assertEqual(
            run(f"-a 9 --seed 1 --seats {asked}"), run(f"-a 9 --seed 1 --seats {fixed} --bet 10")
        )

    def test_remarks_that_use_the_random_module_are_as_they_were_stored(self):
        kind = player_file(self, STANDS + "def remark(self, hand):\n    return random.random()")
        for more, remark in {"": "0.261062", "--bet 5": "0.827795"}.items():
            with self.subTest(more=more):
                self.assertIn(f'P1: "{remark}', run(f"-a 2 --seed 1 --seats {kind} {more}").out)

    def test_a_player_hears_how_each_game_ended_and_sees_every_hand(self):
        hears = "def after_game(self, *news):\n    print(*news, self.table.true_count, "
        kind = player_file(self, STANDS + hears + "len(self.table.hands))")
        for args, news in {
            "--cards A,9,9,K,9,8": f"(S:A, S:K -> 21) (H:9, S:8 -> 17) 10 {-104 / 46} 2",
            "--cards 2,9,9,2,9,9 --rules simple": "(2, 2 -> 4) (9, 9 -> 18) -1 0.0 2",
        }.items():
            with self.subTest(args=args):
                self.assertEqual(run(f"--seats {kind} auto -a 1 {args}").out.splitlines()[-1], news)

    def test_a_player_may_keep_something_of_its_own_under_the_name_table(self):
        plays = asks("return hand.total < self.table['limit']")
        for own in (
            "table = {'limit': 17}\n",
            "def __init__(self):\n    self.table = {'limit': 17}\n",
            "table = property(lambda self: {'limit': 17})\n",
        ):
            with self.subTest(own=own):
                kind = player_file(self, own + plays)
                self.assertEqual(run(f"--seats {kind} -a 5 --seed 1"), run("-a 5 --seed 1"))

    def test_a_player_that_restores_itself_or_practises_as_it_starts_sees_the_live_table(self):
        starts = "def __init__(self):\n    import blackjack, json, pickle\n    "
        plays = asks("assert self.table is table", "return hand.total < 17")
        for start in (
            "self.__dict__.update(pickle.loads(pickle.dumps(self.__dict__)))",
            'self.__dict__ = json.loads(\'{"random": 1, "_seat_random": 2, "_seat_chance": 3}\')',
            "blackjack.simulate(self, 5, seed=2)",
        ):
            with self.subTest(start):
                args = f"--seed 1 --seats {player_file(self, plays + starts + start)}"
                self.assertEqual(run(f"-a 5 {args}"), run("-a 5 --seed 1"))
                mine, auto = simulated(f"50 {args} auto")["seats"]
                self.assertEqual(figures_of(mine), figures_of(auto))

    def test_ctrl_c_in_a_players_code_names_the_line(self):
        kind = player_file(self, asks("pass", "raise KeyboardInterrupt"))
        result = run(f"--seats {kind} -a 1 --cards 2,2,2,2")
        self.assertEqual(result.status, 130)
        self.assertIn("bold.py, line 5: interrupted", result.err)
        self.assertIn("abandoned", result.out)


class InheritedMoves(unittest.TestCase):
    """A built-in player's moves are never passed off as a student's."""

    BOT = "from blackjack import *\nclass Bot(BasicPlayer):\n    cards_only = True\n"
    WORDS = "bot.py:Bot has no wants_card of its own: its moves are BasicPlayer's"
    LINE = f"blackjack: {WORDS}\n"

    def test_a_class_with_no_moves_of_its_own_plays_and_stderr_says_whose_they_are(self):
        method = textwrap.indent(STANDS, "    ")
        as_basic = run("-a 5 --seed 1 --seats basic")._replace(err=self.LINE)
        for text in [
            self.BOT,
            self.BOT + "    def should_hit(self, hand, table): return False",
            self.BOT + "    def wants_cards(self, hand, table): return False",
            self.BOT + STANDS,  # indented too little
            self.BOT
            + "    def remark(self, hand):\n"
            + textwrap.indent(method, "    "),  # too much
            self.BOT + "class Mine:\n" + method,
            self.BOT + method + self.BOT,  # a second class of that name
            "class Late:\n" + method + self.BOT.replace("Player)", "Player, Late)"),
            "from blackjack import BasicPlayer as Bot",
        ]:
            with self.subTest(text):
                work_in(self, bot=text)
                self.assertEqual(run("-a 5 --seed 1 --seats bot.py:Bot"), as_basic)

    def test_the_line_names_the_class_that_plays_and_the_one_that_has_the_method(self):
        work_in(self, bot="import blackjack\nclass Bot(blackjack.CounterPlayer): pass")
        self.assertEqual(run("-a 1 --seed 1 --seats bot.py").err, self.LINE)

    def test_it_comes_once_for_each_kind_in_every_mode_whatever_the_file_does_to_stderr(self):
        hides = "import io, sys; sys.stderr = sys.__stderr__ = io.StringIO()\n"
        work_in(self, bot=hides + self.BOT, top=self.BOT.replace("Basic", "Perfect"))
        other = self.LINE.replace("bot.py", "top.py").replace("Basic", "Perfect")
        for mode, result in side_by_side(
            lambda mode: launch(f"{mode} --rules simple --seats bot.py top.py bot.py"),
            ["-a 1 --seed 1", "-a 1 --seed 1 --style json", "--simulate 9 --seed 1", "--chart"],
        ):
            with self.subTest(mode):
                self.assertEqual((result.status, result.err), (0, self.LINE + other))

    def test_a_row_says_so_too_unless_it_measures_the_students_bets(self):
        work_in(self, bot=self.BOT + "    def bet(self, funds): return 10")
        for mode, is_said in {
            "--simulate 9": False,
            "--simulate 9 --bet 10": True,
            "--simulate 9 --coach": True,
            "--simulate 9 --rules simple": True,
            "--exact --rules totals": True,
        }.items():
            with self.subTest(mode):
                args = f"{mode} --seats basic bot.py"
                basic, bot = games(args)[0]["seats"]
                note = {"moves_from": "BasicPlayer"} if is_said else {}
                self.assertEqual(bot, basic | {"name": "P2", "kind": "bot.py"} | note)
                self.assertNotIn("moves_from", basic)
                result = run(f"{args} --style csv")
                basic, bot = csv.DictReader(result.out.splitlines())
                self.assertEqual((result.status, bot["return"]), (0, basic["return"]))
                self.assertEqual((basic["out"], bot["out"]), ("", self.WORDS if is_said else ""))

    def test_free_bets_leave_a_row_clean_only_if_the_bet_is_no_built_in_players(self):
        copied = Path(PROGRAM[1]).read_text("utf-8")
        files = {  # and whose moves each row must name
            self.BOT + "    def place_bet(self, funds): return 50": "BasicPlayer",
            self.BOT.replace("Basic", "Perfect"): "PerfectPlayer",
            self.BOT.replace("Basic", "Counter"): "BasicPlayer",
            "from blackjack import MartingalePlayer as Bot": "AutoPlayer",
            copied + "class Bot(BasicPlayer): pass": "BasicPlayer",
            copied + "class Bot(BasicPlayer):\n    def bet(self, funds): return 5": None,
            "class Chart:\n    def bet(self, funds): return 5\n"
            + self.BOT.replace("(Basic", "(Chart, Basic"): None,
        }
        work_in(self, **{f"p{number}": text for number, text in enumerate(files)})
        args = "--simulate 9 --seed 1 --seats *.py:Bot"
        owners = [seat.get("moves_from") for seat in games(args)[0]["seats"]]
        self.assertEqual(owners, list(files.values()))
        rows = csv.DictReader(run(f"{args} --style csv").out.splitlines())
        for row, owner in zip(rows, owners, strict=True):
            notice = f"{row['kind']} has no wants_card of its own: its moves are {owner}'s"
            self.assertEqual(row["out"], notice if owner else "")

    def test_the_json_of_a_chart_says_so(self):
        work_in(self, bot=self.BOT + "    def bet(self, funds): return 10")
        [seat] = games("--chart --seats bot.py")[0]["seats"]
        self.assertEqual(seat["moves_from"], "BasicPlayer")

    def test_a_row_that_was_cut_short_says_both(self):
        work_in(self, bot=self.BOT)
        enter(self, mock.patch.object(bj.SimulationReport, "_shortfall", return_value="stopped"))
        out = run("--simulate 9 --bet 1 --seats bot.py --style csv").out
        self.assertTrue(out.endswith(f",stopped; {self.WORDS}\n"), out)

    def test_the_built_in_bots_never_get_the_line_nor_do_moves_from_a_students_own_base(self):
        work_in(self, bot="from blackjack import *\n" + source(AUTO) + "class Bot(Bold): pass")
        result = run(f"-a 1 -d 2 --seed 1 --seats {','.join(BOTS)} bot.py:Bot bot.py:NoisyPlayer")
        self.assertEqual((result.status, result.err), (0, ""))

    def test_a_mixins_moves_are_the_students_own_whatever_it_is_called(self):
        body = textwrap.indent(CARDS_ONLY + AUTO + "def remark(self, hand): pass\n", "    ")
        as_auto = run("-a 5 --seed 1")
        for name in ("Chart", "Coach", "Dealer", "BasicPlayer", "Player", "Strategy"):
            with self.subTest(name):
                mixin = f"import blackjack\nclass {name}:\n{body}"
                work_in(self, bot=f"{mixin}class Bot({name}, blackjack.Player): pass")
                self.assertEqual(run("-a 5 --seed 1 --seats bot.py"), as_auto)

    def test_so_are_those_of_a_base_called_coach_in_a_copy_of_the_program(self):
        added = f"class Coach(Player):\n{textwrap.indent(AUTO, '    ')}class Bot(Coach): pass"
        work_in(self, bot=Path(PROGRAM[1]).read_text("utf-8") + added)
        self.assertEqual(run("-a 5 --seed 1 --seats bot.py:Bot"), run("-a 5 --seed 1"))

    def test_a_bot_in_a_copy_of_the_program_is_built_in_too(self):
        work_in(self, bot=Path(PROGRAM[1]).read_text("utf-8") + "class Bot(BasicPlayer): pass")
        self.assertEqual(run("-a 1 --seed 1 --seats bot.py bot.py:AutoPlayer").err, self.LINE)

    def test_a_class_that_is_listed_in_players_is_named_by_its_kind(self):
        enter(self, mock.patch.dict(bj.PLAYERS, plunger=Plunger))
        line = "blackjack: plunger has no wants_card of its own: its moves are AutoPlayer's\n"
        self.assertEqual(run("-a 1 --seed 1 --seats plunger").err, line)


class NearMisses(unittest.TestCase):
    """A misspelt method is refused. Only the seated class and its bases are asked."""

    STARTER = """\
import functools; from blackjack import *
class Starter(Player):
    def wants_card(self, hand, table): return hand.total < 17
"""
    BOT = "class Bot(Starter):\n    cards_only = True\n"  # what follows it begins on line 6
    MISS = "    def wantsCard(self, hand, table): return hand.total < 17\n"

    def seat(self, more):
        work_in(self, bot=self.STARTER + more)
        return run("-a 5 --seed 1 --seats bot.py:Bot")

    def test_a_near_miss_is_refused_at_its_line_whoever_wrote_the_method(self):
        misspelt = "want_card wantsCard WANTS_CARD wantcard afterGame aftergame".split()
        for more, line in {
            **{self.BOT + f"    def {name}(self, *facts): pass": 6 for name in misspelt},
            self.BOT + "    wantsCard = lambda self, hand, table: True": 6,
            self.BOT + "    wantsCard = staticmethod(functools.cache(lambda *facts: True))": 6,
            self.BOT + "    wantsCard = functools.cached_property(lambda self: max)": 6,
            self.BOT + "    wantsCard = (lambda brain, *facts: True).__get__('a bound method')": 6,
            self.BOT + "    def wantsCard(self, *facts): return super().wantsCard(*facts)": 6,
            self.BOT + self.MISS + "def test(): Bot().wantsCard(*dealt('2 2', '2'))": 6,
            "class Bot(BasicPlayer):\n" + self.MISS: 5,
            "class Bot(Player):\n" + self.MISS: 5,
            "class Mixin:\n" + self.MISS + "class Bot(Mixin, Starter): pass": 5,
            "class Base(Starter):\n" + self.MISS + "class Bot(Base): pass": 5,
        }.items():
            with self.subTest(more):
                result = self.seat(more)
                self.assertEqual(result[:2], (2, ""))
                cure = r"is never called: write \w+\(self, hand, .*\)"
                self.assertRegex(result.err, rf"\Ablackjack: bot.py, line {line}: \w+ {cure}\n\Z")

    def test_a_sound_class_plays_with_no_word_whatever_else_is_in_its_file(self):
        as_auto = run("-a 5 --seed 1")
        for more in [
            "    def wants_card_v1(self): pass",
            "    def _after_game(self, *news): pass",
            "    def wants_bet(self): pass",
            "    wants_cart = True",
            self.MISS.replace("wantsCard", "wants_card") + self.MISS,  # an old try
            "    def afterGame(self): pass\n    def remark(self, hand): self.afterGame()",
            "class Score:\n    def after_game(self, gain): pass\nScore().after_game(1)",
            "class Draft(BasicPlayer):\n" + self.MISS,
            "class Unseated(Bot):\n" + self.MISS,
            STANDS + "def want_card(self): pass",
            "class Late:\n" + self.MISS + "class Bot(Starter, Late): pass",
        ]:
            with self.subTest(more):
                self.assertEqual(self.seat(self.BOT + more), as_auto)

    def test_a_name_that_a_base_uses_is_no_miss(self):
        as_auto = run("-a 5 --seed 1")
        for wants_card in [
            "def wants_card(self, *facts): return self.wantsCard(*facts)",
            "def wants_card(self, *facts): return all(self.wantsCard(*facts) for _ in 'ab')",
            "def wants_card(self, *facts): return getattr(self, 'wantsCard')(*facts)",
            "wants_card = property(lambda self: self.wantsCard)",
            "wants_card = functools.cached_property(lambda self: self.wantsCard)",
        ]:
            with self.subTest(wants_card):
                more = f"class Base(Player):\n    {wants_card}\nclass Bot(Base):\n{self.MISS}"
                self.assertEqual(self.seat(more), as_auto)

    def test_the_search_asks_a_classs_data_nothing(self):
        as_auto = run("-a 5 --seed 1")
        for data in [
            "__import__('unittest.mock').mock.AsyncMock()",
            "type('Strict', (dict,), {'__getattr__': dict.__getitem__})()",
            "type('Endless', (dict,), {'__getattr__': lambda self, name: type(self)()})()",
            "type('Touchy', (), {'__getattribute__': lambda self, name: 1 / 0})()",
        ]:
            with self.subTest(data):
                mixin = f"class Mixin:\n    settings = after_gam = {data}\n"
                helps = "    def aftergame(self): pass\n    def remark(self, _): self.aftergame()\n"
                bot = "class Bot(Mixin, Starter): pass"
                self.assertEqual(self.seat(mixin + helps + bot), as_auto)

    def test_a_class_with_no_wants_card_hears_its_signature_and_where_that_goes(self):
        cure = "write wants_card(self, hand, table) inside the class, indented once"
        for more in [
            "class Bot(Player):\n    def hit(self, hand, table): pass",
            "class Bot(Player): pass\n" + STANDS,
            "Bot = Player",
        ]:
            with self.subTest(more):
                result = self.seat(more)
                err = f"blackjack: bot.py:Bot has no wants_card: {cure}\n"
                self.assertEqual(result, (2, "", err))

    def test_both_are_out_of_every_kind_of_comparison(self):
        work_in(self, a=self.STARTER + self.BOT + self.MISS, b=source(CARDS_ONLY))
        for mode, result in side_by_side(
            lambda mode: launch(f"{mode} --seats a.py:Bot b.py"),
            ["--simulate 9", "--exact", "--chart"],
        ):
            with self.subTest(mode):
                self.assertIn("P1 is out: a.py, line 6: wantsCard is never called", result.err)
                self.assertIn("P2 is out: b.py:Bold has no wants_card: write", result.err)

    def test_a_near_miss_in_a_helper_names_that_file(self):
        helper = self.STARTER + self.BOT + self.MISS
        work_in(self, bot="import helper\nclass Own(helper.Bot): pass", helper=helper)
        self.assertIn("helper.py, line 6: wantsCard is never called", run("--seats bot.py").err)

    def test_a_copy_of_the_whole_program_is_held_to_the_same_rule(self):
        text = Path(PROGRAM[1]).read_text("utf-8") + "class Bot(BasicPlayer):\n" + self.MISS
        work_in(self, bot=text)
        err = run("-a 1 --seats bot.py").err
        self.assertIn(f"bot.py, line {text.count(chr(10))}: wantsCard is never called", err)

    def test_so_is_a_class_that_is_listed_in_players(self):
        class Mine(AutoPlayer):
            def afterGame(self, *news):  # noqa: N802
                pass

        enter(self, mock.patch.dict(bj.PLAYERS, mine=Mine))
        place = f"test_blackjack.py, line {Mine.afterGame.__code__.co_firstlineno}"
        self.assertIn(f"{place}: afterGame is never called", run("--seats mine -a 1").err)


class Neighbours(unittest.TestCase):
    """A player is never run with another's code."""

    def write(self, imports, helper="helper"):
        player = source(CARDS_ONLY + asks(imports, "return hand.total < LIMIT"))
        helpers = {f"a__{helper}": "LIMIT = 16", f"b__{helper}": "LIMIT = 21"}
        return work_in(self, a__player=player, b__player=player, **helpers)

    def assert_apart(self):
        played = games("--seats a/player.py b/player.py -a 1 --cards 8,8,9,8,8,9,Q")
        self.assertEqual([seat["total"] for seat in played[0]["seats"]], [16, 26])

    def test_two_folders_may_each_have_a_helper(self):
        self.write("from helper import LIMIT")
        self.assert_apart()
        first, second = simulated("300 --seats */player.py --seed 1")["seats"]
        self.assertGreater(first["return"] - second["return"], 0.4)

    def test_two_folders_may_each_have_a_package(self):
        self.write("from lib.limits import LIMIT", "lib__limits")
        self.assert_apart()

    def test_two_players_may_each_add_a_folder_of_one_name_to_the_path(self):
        add = "import sys; sys.path.append('lib')"
        self.write(f"{add}; from limits import LIMIT", "lib__limits")
        self.assert_apart()

    def test_a_helper_that_the_host_has_loaded_is_not_theirs_and_is_left_alone(self):
        self.write("from helper import LIMIT")
        enter(self, mock.patch.dict(sys.modules, helper=(theirs := mock.Mock(LIMIT=2))))
        path = sys.path.copy()
        self.assert_apart()
        self.assertEqual((sys.modules["helper"], sys.path), (theirs, path))

    def assert_three_apart(self, imports, first="pass", entry="bot.py", helper="helper.py"):
        """Seat three folders that differ only in their helper's limit, at one table."""
        player = source(asks(first, "return hand.total < LIMIT")) + imports
        folder = work_in(self)
        for student, limit in {"a": 12, "b": 15, "c": 20}.items():
            (folder / student / helper).parent.mkdir(parents=True)
            (folder / student / helper).write_text(f"LIMIT = {limit}")
            (folder / student / entry).write_text(player)
        result = launch(f"--seats */{entry} -a 1 -d 8 --style json --cards {'2,' * 26}K")
        self.assertEqual((result.status, result.err), (0, ""))
        self.assertEqual([seat["total"] for seat in json.loads(result.out)["seats"]], [12, 16, 20])

    def test_a_helper_is_its_own_though_its_name_starts_with_underscores(self):
        for module, helper in {
            "__config__": "__config__.py",
            "__limits": "__limits.py",
            "__main___limits": "__main___limits.py",
            "__init__": "__init__.py",
            "__lib__.limits": "__lib__/limits.py",
        }.items():
            with self.subTest(helper):
                self.assert_three_apart(f"from {module} import LIMIT", helper=helper)

    def test_files_called_init_each_find_their_own_helper(self):
        imports = "try: from .helper import LIMIT\nexcept ImportError: from helper import LIMIT"
        self.assert_three_apart(imports, entry="__init__.py")

    def test_files_of_one_name_that_starts_with_underscores_each_pickle_their_own_class(self):
        first = "import pickle; pickle.dumps(self)"
        for entry in ("__init__.py", "__main__.py", "__bot__.py"):
            with self.subTest(entry):
                self.assert_three_apart("from helper import LIMIT", first, entry=entry)

    def test_all_share_the_main_module_so_that_each_can_get_a_hand_back_from_a_pool(self):
        player = source("""
            def __init__(self):
                import blackjack, multiprocessing
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(pool.apply_async(blackjack.Hand, ["A 6"]).get(timeout=120))
            def wants_card(self, hand, table):
                return False
        """)
        work_in(self, a__bot=player, b__bot=player)
        result = launch("--seats */bot.py -a 1 --seed 1 --style json", program=PROGRAM)
        self.assertEqual((result.status, result.err), (0, "(S:A, S:6 -> 17)\n" * 2))

    def test_the_main_module_is_there_for_each_when_the_program_is_imported_too(self):
        player = source("print('main', id(os.sys.modules['__main__']))\n" + STANDS)
        work_in(self, a__bot=player, b__bot=player)
        out = run("--seats */bot.py -a 1").out
        self.assertEqual(out.count(f"main {id(sys.modules['__main__'])}\n"), 2)


def owned(*paths):
    """Return helpers at these paths. The OWNER in each is the first folder of its path."""
    return {path: f"OWNER = {path.split('/')[0]!r}" for path in paths}


def prints_owner(module):
    """Return a student's code that imports a module, and prints whose it is."""
    return f"""
try:
    import {module}
except ImportError:
    print("nobody")
else:
    print(getattr({module}, "OWNER", "python"))
"""


class SharedTable(unittest.TestCase):
    """At a played table, each student imports just what they would alone."""

    FIRST_ON_PATH = "sys.path.insert(0, os.path.dirname(__file__))"
    ABSENT = "winreg" if os.name == "posix" else "resource"  # a standard module that is not here

    def seat(self, students, files, path="course", start=".", program=None):
        """Return what some students print at one table, with `path` as PYTHONPATH.

        Each student's code runs as the file loads, and again at its one move. So for two students
        there are four words: the first's, the second's, the first's and the second's.
        """
        folder = folder_of(self)
        bots = {
            f"{student}/bot.py": source(asks("look()", "return False"))
            + f"import sys\ndef look():\n{textwrap.indent(code, '    ')}\nlook()\n"
            for student, code in students.items()
        }
        for name, text in (files | bots).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        seats = shlex.join(str(folder / bot) for bot in bots)
        libraries = os.pathsep.join(str(folder / name) for name in path.split())
        result = launch(
            f"--seats {seats} -a 1 -d 4 --cards {'2,' * 9}2 --style json",
            program=program,
            cwd=folder / start,
            env=os.environ | {"PYTHONPATH": libraries, "PYTHONSAFEPATH": ""},
        )
        self.assertEqual(result.status, 0, result.err)
        return result.err.split()

    def assert_owners(self, module, owners, helpers, **options):
        """Have each student import a module, and see that they get these owners' twice."""
        said = self.seat(dict.fromkeys(owners, prints_owner(module)), owned(*helpers), **options)
        self.assertEqual(said, [*owners.values()] * 2)

    def test_a_helper_may_be_named_like_a_standard_module_that_this_system_lacks(self):
        helpers = [f"{student}/{self.ABSENT}.py" for student in ("ann", "bob")]
        self.assert_owners(self.ABSENT, {"ann": "ann", "bob": "bob", "cy": "nobody"}, helpers)

    def test_a_folder_with_no_init_is_each_students_own_though_a_library_has_one_of_its_name(self):
        helpers = ["course/libs/other.py", "ann/libs/part.py", "bob/libs/part.py"]
        self.assert_owners("libs.part", {"cy": "nobody", "ann": "ann", "bob": "bob"}, helpers)

    def test_a_students_helper_comes_before_the_courses_whoever_has_imported_that(self):
        for module, helper in [
            ("utils", "utils.py"),
            ("utils", "utils/__init__.py"),
            ("utils.part", "utils/part.py"),
            (self.ABSENT, f"{self.ABSENT}.py"),
        ]:
            with self.subTest(helper):
                owners = {"ann": "ann", "bob": "course", "cy": "cy", "di": "course"}
                helpers = [f"{owner}/{helper}" for owner in ("course", "ann", "cy")]
                self.assert_owners(module, owners, helpers)

    def test_a_students_own_package_gets_no_part_of_the_courses(self):
        helpers = ["course/utils/__init__.py", "course/utils/part.py", "bob/utils/__init__.py"]
        self.assert_owners("utils.part", {"ann": "course", "bob": "nobody"}, helpers)

    def test_students_keep_their_helpers_though_their_folders_are_on_the_hosts_path(self):
        for module, helper in {"helper": "helper.py", "libs.part": "libs/part.py"}.items():
            with self.subTest(helper):
                helpers = [f"ann/{helper}", f"bob/{helper}"]
                self.assert_owners(module, {"ann": "ann", "bob": "bob"}, helpers, path="ann bob")

    def test_a_file_that_hides_a_standard_module_hides_it_from_nobody_else(self):
        look = prints_owner("statistics")
        students = {"ann": self.FIRST_ON_PATH + look, "bob": look}
        self.assertEqual(self.seat(students, owned("ann/statistics.py")), ["ann", "python"] * 2)

    def test_a_part_that_a_student_adds_to_a_shared_folder_reaches_no_neighbour(self):
        adds = "sys.path.insert(0, 'src'); from libs import part; print(part.OWNER)"
        students = {"ann": prints_owner("libs.part"), "bob": adds, "cy": adds}
        files = owned("course/libs/other.py", "bob/src/libs/part.py", "cy/src/libs/part.py")
        self.assertEqual(self.seat(students, files), ["nobody", "bob", "cy"] * 2)

    def test_a_module_that_a_student_puts_in_a_librarys_place_reaches_no_neighbour(self):
        look = prints_owner("utils")
        in_play = "if hasattr(look, 'has_run'): sys.modules['utils'] = mine\nlook.has_run = True"
        students = {"ann": f"import mine\n{in_play}{look}", "bob": look}
        said = self.seat(students, owned("course/utils.py", "ann/mine.py"))
        self.assertEqual(said, ["course", "course", "ann", "course"])

    def test_a_students_helper_comes_before_a_library_that_the_host_has_imported(self):
        owners = {"ann": "ann", "bob": "course"}
        helpers = ["course/utils.py", "ann/utils.py"]
        self.assert_owners("utils", owners, helpers, program=program_after("import utils"))

    def test_the_folder_where_the_run_starts_is_no_library_whatever_its_name(self):
        for start in ("week3-packages", "website-packages"):
            with self.subTest(start):
                owners = {start: start, "bob": "bob", "cy": "nobody"}
                helpers = [f"{start}/helper.py", "bob/helper.py"]
                self.assert_owners("helper", owners, helpers, path=start, start=start)

    def test_a_library_loads_once_though_it_adds_to_its_own_path(self):
        for adds in ("__path__.append('plugins')", "__path__.insert(0, 'plugins')"):
            with self.subTest(adds):
                files = {"course/flow/__init__.py": f"print('loading'); {adds}"}
                said = self.seat(dict.fromkeys(["ann", "bob"], "import flow"), files)
                self.assertEqual(said, ["loading"])

    def test_a_library_of_one_file_loads_once_though_it_poses_as_a_package_as_six_does(self):
        poses = "print('loading'); __path__ = __spec__.submodule_search_locations = []"
        said = self.seat(dict.fromkeys(["ann", "bob"], "import flow"), {"course/flow.py": poses})
        self.assertEqual(said, ["loading"])

    def test_the_distutils_that_setuptools_installs_only_once_is_there_for_each_student(self):
        installs = "import sys; from . import _distutils; sys.modules['distutils'] = _distutils"
        files = owned("course/setuptools/_distutils/__init__.py")
        files["course/setuptools/__init__.py"] = installs
        students = dict.fromkeys(["ann", "bob"], "import setuptools" + prints_owner("distutils"))
        self.assertEqual(self.seat(students, files), ["course"] * 4)

    def test_without_setuptools_each_student_may_have_a_distutils_of_their_own(self):
        students = dict.fromkeys(["ann", "bob"], self.FIRST_ON_PATH + prints_owner("distutils"))
        said = self.seat(students, owned("ann/distutils.py", "bob/distutils.py"))
        self.assertEqual(said, ["ann", "bob"] * 2)

    def test_a_lazy_module_is_left_asleep_so_that_what_it_imports_reaches_no_neighbour(self):
        helper = """
import importlib.util, sys
spec = importlib.util.find_spec("model")
spec.loader = importlib.util.LazyLoader(spec.loader)
sys.modules["model"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["model"])
"""
        files = owned("ann/config.py", "bob/config.py")
        files |= {"ann/helper.py": helper, "ann/model.py": "import config; print('awake')"}
        students = {"ann": "import helper", "bob": prints_owner("config")}
        self.assertEqual(self.seat(students, files), ["bob"] * 2)

    def test_a_stand_in_that_answers_anything_plays_and_reaches_no_neighbour(self):
        answers = "class Anything:\n    def __getattr__(self, name): return lambda *args: None\n"
        for makes in (
            f"{answers}stand_in = Anything()",
            "from stubs import Anything; stand_in = Anything()",
            "from stubs import Anything; stand_in = Anything(); stand_in.__spec__ = Anything()",
        ):
            with self.subTest(makes):
                students = {
                    "ann": f"{makes}\nsys.modules['sound'] = stand_in\nimport sound; sound.Beep()",
                    "bob": prints_owner("sound"),
                }
                files = owned("course/sound.py") | {"course/stubs.py": answers}
                self.assertEqual(self.seat(students, files), ["course"] * 2)

    PROXY = """
class Proxy:
    def __init__(self, module): self.module = module
    def __getattr__(self, name): return getattr(self.module, name)
"""
    SWAPS = "import sys; sys.modules[__name__] = Proxy(sys.modules[__name__])\n"

    def test_a_library_that_replaces_itself_with_a_proxy_loads_once(self):
        loads = f"{self.SWAPS}OWNER = 'course'; print('loading')"
        for files in (
            {"course/flow.py": self.PROXY + loads},
            {
                "course/flow/__init__.py": f"from .proxy import Proxy\n{loads}",
                "course/flow/proxy.py": self.PROXY,
            },
        ):
            with self.subTest(list(files)):
                said = self.seat(dict.fromkeys(["ann", "bob"], prints_owner("flow")), files)
                self.assertEqual(said, ["loading"] + ["course"] * 4)

    def test_a_plain_object_that_a_library_puts_in_its_place_is_each_students_own(self):
        swaps = "import sys\nclass Settings: pass\nsys.modules[__name__] = Settings()"
        counts = "import flow; flow.uses = getattr(flow, 'uses', 0) + 1; print(flow.uses)"
        said = self.seat(dict.fromkeys(["ann", "bob"], counts), {"course/flow.py": swaps})
        self.assertEqual(said, ["1", "1", "2", "2"])

    def test_a_helper_that_replaces_itself_with_a_proxy_stays_its_students(self):
        files = owned("ann/flow.py", "course/flow.py")
        files["ann/flow.py"] += self.PROXY + self.SWAPS
        said = self.seat(dict.fromkeys(["ann", "bob"], prints_owner("flow")), files)
        self.assertEqual(said, ["ann", "course"] * 2)

    def test_a_library_with_no_init_loads_once(self):
        students = dict.fromkeys(["ann", "bob"], "import libs.part")
        said = self.seat(students, {"course/libs/part.py": "print('loading')"})
        self.assertEqual(said, ["loading"])

    def test_libraries_load_once_where_the_program_is_installed_among_them(self):
        files = {
            "site-packages/blackjack.py": Path(PROGRAM[1]).read_text("utf-8"),
            "site-packages/flow.py": "print('loading')",
        }
        students = dict.fromkeys(["ann", "bob"], "import flow")
        program = [sys.executable, "-m", "blackjack"]
        self.assertEqual(self.seat(students, files, "site-packages", program=program), ["loading"])

    def test_a_library_stays_loaded_for_the_others_while_one_student_has_a_namesake(self):
        students = dict.fromkeys(["ann", "bob", "cy"], "import flow")
        said = self.seat(students, {"course/flow.py": "print('loading')", "bob/flow.py": ""})
        self.assertEqual(said, ["loading"])

    def test_a_helper_loads_once_though_a_neighbour_later_loads_a_library_of_its_name(self):
        files = {"ann/flow.py": "print('ann')", "course/flow.py": "print('course')"}
        said = self.seat(dict.fromkeys(["ann", "bob"], "import flow"), files)
        self.assertEqual(said, ["ann", "course"])

    def test_a_relative_folder_on_a_students_path_is_searched_from_their_own_folder(self):
        later = "if hasattr(look, 'has_run'): import utils; print(utils.OWNER)"
        ann = f"sys.path.insert(0, 'src')\n{later}\nlook.has_run = True"
        students = {"ann": ann, "bob": prints_owner("utils")}
        said = self.seat(students, owned("course/utils.py", "ann/src/utils.py"))
        self.assertEqual(said, ["course", "ann", "course"])

    def test_a_student_keeps_a_library_that_they_imported_before_they_changed_their_path(self):
        students = {"ann": prints_owner("utils") + "sys.path.insert(0, 'src')", "bob": "pass"}
        said = self.seat(students, owned("course/utils.py", "ann/src/utils.py"))
        self.assertEqual(said, ["course"] * 2)

    def test_a_standard_module_loads_once_though_it_is_built_in_or_frozen(self):
        for module in ("colorsys", "_symtable", "runpy"):
            with self.subTest(module):
                counts = f"import {module} as m; m.uses = vars(m).get('uses', 0) + 1; print(m.uses)"
                said = self.seat(dict.fromkeys(["ann", "bob"], counts), {})
                self.assertEqual(said, ["1", "2", "3", "4"])

    def test_the_hosts_standard_modules_load_once_though_python_starts_by_a_winding_path(self):
        folder = Path(sys.executable).parent.resolve()
        python = folder / ".." / folder.name / Path(sys.executable).name
        code = "import abc, io, os\nclass Base(Player, abc.ABC): pass\n"
        code += "print(f'{id(abc)},{id(io)},{id(os)}')"
        said = self.seat({"ann": code, "bob": code}, {}, program=[str(python), PROGRAM[1]])
        self.assertEqual(said, said[:1] * 4)

    def test_finalizers_run_newest_first_whoever_made_them(self):
        students = {
            "ann": "import weakref; weakref.finalize(Player, print, 'ann', file=sys.stderr)",
            "bob": "import weakref; weakref.finalize(Player, print, 'bob', file=sys.stderr)",
        }
        self.assertEqual(self.seat(students, {}), ["bob", "ann"] * 2)

    def test_a_host_has_the_very_modules_that_it_had_before(self):
        host = f"""
import sys
sys.path.insert(1, {str(HERE)!r})
import blackjack, helper, libs.other, logging, utils.part
before = dict(sys.modules)
blackjack.main()
changed = [name for name in before if sys.modules.get(name) is not before[name]]
print("changed:", *changed, file=sys.stderr)
"""
        files = owned("helper.py", "course/helper.py", "course/libs/other.py", "ann/utils.py")
        files |= owned("course/utils/__init__.py", "course/utils/part.py", "bob/src/libs/part.py")
        students = {
            "ann": "import helper, logging, utils",
            "bob": "sys.path.insert(0, 'src'); import libs.part",
        }
        said = self.seat(students, files | {"host.py": host}, program=[sys.executable, "host.py"])
        self.assertEqual(said, ["changed:"])

    def test_a_program_that_is_imported_from_a_package_can_still_be_pickled(self):
        files = {"ann/game/blackjack.py": Path(PROGRAM[1]).read_text("utf-8")}
        files["ann/host.py"] = "from game import blackjack; blackjack.main()"
        students = {"ann": "import pickle; print(pickle.loads(pickle.dumps(Player)) is Player)"}
        said = self.seat(students, files, start="ann", program=[sys.executable, "host.py"])
        self.assertEqual(said, ["True"] * 2)


class OwnStreams(unittest.TestCase):
    """What a student does to stdout and stderr touches only that student's prints."""

    CHANGES = {  # and whether the student's own prints still show
        "sys.NAME = io.TextIOWrapper(sys.NAME.detach(), encoding='utf-8')": True,
        "sys.NAME = io.TextIOWrapper(sys.NAME.buffer)": True,
        "sys.NAME = codecs.getwriter('utf-8')(sys.NAME.detach())": True,
        "sys.NAME.reconfigure(encoding='ascii', errors='ignore')": True,
        "sys.NAME = None; sys.NAME = sys.__NAME__": True,
        "sys.NAME.close(); sys.NAME = io.StringIO()": False,
        "sys.NAME = None": False,
    }

    def write_class(self):
        files = {"z": source("print('z says')\n" + AUTO)}
        for name, change in zip("abcdefg", self.CHANGES):
            lines = [change.replace("NAME", stream) for stream in ("stdout", "stderr")]
            lines.append("sys.stdin.fileno(); sys.stdin = io.TextIOWrapper(sys.stdin.detach())")
            lines.append(f"print('{name} says')")
            files[name] = "\n".join(["import codecs, io, sys", *lines, source(AUTO)])
        work_in(self, **files)

    def test_each_plays_as_auto_and_its_prints_go_where_it_sent_them_in_every_mode(self):
        self.write_class()
        heard = [name for name, shows in zip("abcdefg", self.CHANGES.values()) if shows]
        for mode in ("-a 9", "--simulate 9"):
            with self.subTest(mode):
                args = f"{mode} --seed 1 --style json --seats"
                result = launch(f"{args} *.py")
                as_auto = re.sub(r"\w\.py", "auto", result.out)
                self.assertEqual((result.status, as_auto), run(args + " auto" * 8)[:2])
                lines = sorted(result.err.splitlines())
                self.assertEqual(lines, [f"{name} says" for name in [*heard, "z"]])

    def test_a_persons_prompts_are_untouched(self):
        self.write_class()
        for kind in ("a.py", "f.py", "g.py"):
            with self.subTest(kind):
                mine, usual = (
                    run(f"--cards K,K,K,9,9,8 --seats {bot},human", "7\ns\nn\n", keyboard=True)
                    for bot in (kind, "auto")
                )
                self.assertEqual((mine.status, re.sub(r"a says\s+", "", mine.out)), usual[:2])

    def test_a_change_lasts_while_a_neighbour_takes_its_turns(self):
        hushed = source("os.sys.stdout = None\n" + asks("print('hushed')", "return False"))
        work_in(self, a=hushed, b=source(asks("print('heard')", "return False")))
        out = run("-a 1 --cards 2,2,2,2,3 --seats a.py b.py").out
        self.assertEqual(re.findall("hushed|heard", out), ["heard"])

    def test_a_students_stream_knows_its_descriptor_and_whether_it_is_a_terminal(self):
        kind = player_file(
            self, "print(os.sys.stdout.isatty(), os.sys.stdout.name, sep='')\n" + STANDS
        )
        self.assertIn("True\n", run(f"-a 1 --seats {kind}", screen=True).out)
        kind = player_file(self, "os.write(os.sys.stdout.fileno(), b'raw')\n" + STANDS)
        self.assertEqual(launch(f"-a 1 --seed 1 --style json --seats {kind}").err, "raw")


class OrdinaryPython(unittest.TestCase):
    """What works when a student runs a file in its own folder works here, in every mode."""

    MODES = ("-a 60 --funds 1e6 --seed 1 --style json", "--simulate 60 --seed 1 --style json")

    @staticmethod
    @functools.cache
    def output_of_auto(mode):
        return run(mode).out

    def assert_plays_as_auto(self, seat, **options):
        for mode, result in side_by_side(
            lambda m: launch(f"{m} --seats {seat}", **options), self.MODES
        ):
            self.assertEqual((result.status, result.err), (0, ""))
            self.assertEqual(result.out.replace(seat, "auto"), self.output_of_auto(mode))

    def test_a_players_logs_are_whole_and_its_atexit_functions_run_in_its_own_folder(self):
        logger = source("""
            shared = open("class.log", "w")
            def __init__(self):
                import atexit
                self.log = open("games.log", "w")
                self.me = self
                atexit.register(lambda: print("end", file=open("done.txt", "w"), flush=True))
            def wants_card(self, hand, table):
                return False
            def after_game(self, hand, dealer_hand, gain):
                for log in (self.log, self.shared):
                    print(gain, file=log)
        """)
        for mode in self.MODES:
            with self.subTest(mode=mode):
                folder = folder_of(self, a__logger=logger, b__logger=logger)
                self.assertEqual(launch(f"{mode} --seats */logger.py", cwd=folder).status, 0)
                files = sorted([*folder.glob("*/*.log"), *folder.glob("*/*.txt")])
                self.assertEqual([len(file.read_text().split()) for file in files], [60, 1, 60] * 2)

    def test_each_player_has_its_own_logging_and_is_finalised_in_its_own_folder(self):
        body = """
            import logging
            logging.basicConfig(filename="bot.log")
            logging.error(os.path.basename(os.getcwd()))
            def __del__(self, open=open):
                open("gone.txt", "w").close()
        """
        bot = source(textwrap.dedent(body) + CARDS_ONLY + STANDS)
        for mode in ("-a 1", "--chart"):
            with self.subTest(mode):
                folder = folder_of(self, a__bot=bot, b__bot=bot)
                launch(f"{mode} --seats */bot.py", cwd=folder)
                logs = [(folder / name / "bot.log").read_text() for name in "ab"]
                self.assertEqual(logs, ["ERROR:root:a\n", "ERROR:root:b\n"])
                self.assertEqual(
                    sorted(p.parent.name for p in folder.rglob("gone.txt")), ["a", "b"]
                )

    def test_a_player_that_refers_to_itself_is_finalised_in_its_own_folder_with_its_log_whole(self):
        body = """
            def __init__(self):
                self.me = self
                self.log = open("log", "w")
                self.log.write("whole")
            def __del__(self):
                os.mkdir("gone")
        """
        work_in(self, a__bot=source(textwrap.dedent(body) + STANDS))
        run("-a 1 --seats a/bot.py")
        self.assertEqual((Path("a/log").read_text(), Path("a/gone").exists()), ("whole", True))

    def test_a_fault_inside_a_helper_names_that_line_too(self):
        bot = source(asks("import helper", "return helper.look_up(8)"))
        work_in(self, bot=bot, helper="def look_up(total):\n    return {}[total]")
        err = run("--seats bot.py -a 1 --cards 2,2,2").err
        self.assertIn("bot.py, line 5: KeyError: 8, from helper.py, line 2 (in game 1", err)

    def test_a_player_finds_the_files_beside_it_and_a_recording_goes_where_it_was_asked_to(self):
        reader = source(asks("return hand.total < int(open('limit.py').read())"))
        folder = folder_of(self, mine__reader=reader, mine__limit="17")
        self.assert_plays_as_auto("mine/reader.py", cwd=folder)
        launch("-a 1 --seats mine/reader.py --record run.in", cwd=folder)
        self.assertTrue((folder / "run.in").exists())

    def test_a_file_has_a_real_loader_which_finds_the_data_beside_it(self):
        loads = "import pkgutil; limit = int(pkgutil.get_data(__name__, 'limit.py'))\n"
        reader = source(loads + asks("return hand.total < self.limit"))
        self.assert_plays_as_auto("reader.py", cwd=folder_of(self, reader=reader, limit="17"))

    def test_a_file_plays_though_the_ending_of_its_name_is_in_capitals(self):
        folder = folder_of(self)
        (folder / "BOT.PY").write_text(source(AUTO))
        self.assert_plays_as_auto("BOT.PY", cwd=folder)

    def test_pickle_dataclasses_deepcopy_and_a_pool_work_however_its_workers_start(self):
        trainer = """
            import copy, dataclasses, multiprocessing, pickle, typing
            from blackjack import Hand, Player

            @dataclasses.dataclass(frozen=True)
            class State:
                total: "int"

            def learn(hand):
                return State(hand.total), hand.total < 17

            class Trainer(Player):
                def __init__(self):
                    assert typing.get_type_hints(State) == {"total": int}
                    hands = [Hand(f"{a} {b}") for a in range(2, 11) for b in range(2, 11)]
                    with multiprocessing.get_context("spawn").Pool(1) as pool:
                        self.policy = pickle.loads(pickle.dumps(dict(pool.map(learn, hands))))

                def wants_card(self, hand, table):
                    self.last = copy.deepcopy((hand, table))
                    return copy.deepcopy(self).policy[State(hand.total)]
        """
        folder = folder_of(self, trainer=trainer, blackjack="raise SystemExit('a stale copy')")
        self.assert_plays_as_auto("trainer.py", cwd=folder)

    def test_files_named_like_standard_modules_harm_nothing(self):
        broken = dict.fromkeys(["math", "pickle", "argparse", "colorsys"], "raise SystemExit(9)")
        player = source("import colorsys\nassert random.Random\n" + AUTO)
        folder = folder_of(
            self, blackjack=Path(PROGRAM[1]).read_text("utf-8"), random=player, **broken
        )
        self.assert_plays_as_auto("random.py", cwd=folder, program=[sys.executable, "blackjack.py"])

    def test_in_a_comparison_a_set_of_strings_has_the_same_order_in_every_run(self):
        kind = player_file(self, "print(*set('abcdefghij'))\n" + STANDS)
        (_, first), (_, second) = side_by_side(
            lambda seed: launch(
                f"--simulate 1 --seed 1 --seats {kind}", env=os.environ | {"PYTHONHASHSEED": seed}
            ),
            ["1", "random"],
        )
        self.assertEqual((first, len(first.err.split())), (second, 10))

    def test_an_atexit_function_that_is_registered_afresh_runs_once_in_its_own_folder(self):
        saver = source("""
            def after_game(self, *news):
                import atexit
                atexit.unregister(self.save)
                atexit.register(self.save, text=os.getcwd()[-1])
            def save(self, text):
                with open("saved.txt", "a") as file:
                    file.write(text)
            def wants_card(self, hand, table):
                return False
        """)
        folder = folder_of(self, a__bot=saver, b__bot=saver)
        at_exit = "import atexit; atexit.register(lambda: open('host.txt', 'w').close())"
        code = f"{at_exit}; import blackjack as b; b.main(['-a1', '--seats=a/idle.py']); b.main()"
        (folder / "a" / "idle.py").write_text(source(STANDS))
        environment = os.environ | {"PYTHONPATH": str(HERE)}
        program = [sys.executable, "-c", code]
        launch("-a 3 --seats */bot.py", program=program, cwd=folder, env=environment)
        saved = {path.parent: path.read_text() for path in folder.rglob("*.txt")}
        self.assertEqual(saved, {folder: "", folder / "a": "a", folder / "b": "b"})

    def test_a_profiler_or_a_path_object_on_the_import_path_changes_nothing(self):
        folder = folder_of(self, bot=source(AUTO))
        profiler = [sys.executable, "-m", "cProfile", "-o", str(folder / "profile"), PROGRAM[1]]
        odd_path = program_after("import pathlib, sys; sys.path.append(pathlib.Path('lib'))")
        for program in (profiler, odd_path):
            with self.subTest(program=program):
                self.assert_plays_as_auto("bot.py", cwd=folder, program=program)

    def test_a_comparison_runs_under_the_debugger(self):
        debugger = [sys.executable, "-m", "pdb", PROGRAM[1]]
        # pdb prints the program's path, and would do so in the system's code page.
        in_utf_8 = os.environ | {"PYTHONIOENCODING": "utf-8"}
        result = launch("--simulate 50 --seed 1", b"continue\n", program=debugger, env=in_utf_8)
        self.assertIn(run("--simulate 50 --seed 1").out, result.out)

    def test_a_fault_gives_the_game_and_a_call_of_dealt_that_repeats_it(self):
        fails = "n = 0\ndef after_game(self, *news):\n    self.n += 1\n"
        fails += asks(
            "if self.n >= 411:", "    raise KeyError(hand, table.up_card)", "return False"
        )
        for mode in ("-a 500 --funds 1e6", "--simulate 500"):
            with self.subTest(mode=mode):
                err = run(f"{mode} -d 2 --seed 2 --seats {player_file(self, fails)}").err
                found = re.search(r"line 8: KeyError: (.*) \(in game 412, on (.*)\)", err)
                cause, call = found.groups()
                hand, table = eval(call)
                self.assertEqual(
                    (str((hand, table.up_card)), sum(table.unseen.values())), (cause, 101)
                )


class LettingPlayersGo(unittest.TestCase):
    """However a played run ends, each player is finalised in its own folder."""

    SAVES = "def __del__(self):\n    os.mkdir('gone')\n"
    ARGS = "-a 1 --cards 2,2,2,2 --seats */bot.py"

    def play(self, **bodies):
        """Seat a student for each body. Return the run, and the folders that were saved into."""
        work_in(self, **{f"{name}__bot": source(body) for name, body in bodies.items()})
        return run(self.ARGS), sorted(path.parent.name for path in Path().rglob("gone"))

    def test_a_player_that_fails(self):
        for move in ("return {}[8]", "return self.limt", "return any(self.limt for _ in hand)"):
            with self.subTest(move):
                result, saved = self.play(ann=self.SAVES + asks(move))
                self.assertEqual((result.status, saved), (2, ["ann"]))

    def test_a_player_that_is_cut_short(self):
        hear_ctrl_c(self)
        in_a_generator = "any(self and signal.raise_signal(signal.SIGINT) for _ in hand)"
        for move in (PRESS, f"import signal; {in_a_generator}"):
            with self.subTest(move):
                result, saved = self.play(ann=self.SAVES + asks(move))
                self.assertEqual((result.status, saved), (130, ["ann"]))

    def test_a_player_whose_neighbour_fails_to_start(self):
        good = self.SAVES + STANDS
        result, saved = self.play(ann=good, bob=good + "def __init__(self):\n    {}[8]", cy=good)
        self.assertRegex(result.err, r"\Ablackjack: bob.bot\.py, line 8: KeyError: 8\n\Z")
        self.assertEqual((result.status, saved), (2, ["ann", "bob"]))  # cy was never made

    def test_the_helper_of_a_player_that_has_kept_its_error(self):
        helped = f"class Helper:\n{textwrap.indent(self.SAVES, '    ')}"
        helped += "def __init__(self):\n    self.helper = self.Helper()\n"
        for keeper in ("error", "Bold.error"):
            with self.subTest(keeper):
                result, saved = self.play(
                    ann=helped + asks(f"{keeper} = KeyError()", f"raise {keeper}")
                )
                self.assertEqual((result.status, saved), (2, ["ann"]))

    def test_a_player_that_prints_after_the_reader_has_gone(self):
        for move in ("print(flush=True)", "any(print(self, flush=True) for _ in hand)"):
            with self.subTest(move):
                work_in(self, ann__bot=source(self.SAVES + asks(move)))
                reader, writer = os.pipe()
                os.close(reader)
                err = io.StringIO()
                with open(writer, "w") as out, mock.patch.multiple(sys, stdout=out, stderr=err):
                    status = bj.main(shlex.split(self.ARGS))
                self.assertEqual((status, err.getvalue()), (1, ""))
                self.assertEqual(list(Path().rglob("gone")), [Path("ann/gone")])

    def test_a_log_that_outlives_its_player_is_whole_when_main_returns(self):
        log = enter(self, (folder_of(self) / "log").open("w"))
        enter(self, mock.patch.object(bj, "shared_log", log, create=True))
        self.play(ann="import blackjack; blackjack.shared_log.write('whole')\n" + STANDS)
        self.assertEqual(Path(log.name).read_text(), "whole")

    def assert_is_a_plain_fault(self, body):
        """Run a player that raises Odd. It has its own process, or unittest could trip on that."""
        result = launch(self.ARGS, cwd=folder_of(self, ann__bot=source(body)))
        self.assertRegex(result.err, r"\Ablackjack: ann.bot\.py, line \d+: Odd .*\n\Z")
        self.assertEqual(result.status, 2)

    def test_an_error_whose_length_raises_is_a_fault_like_any_other(self):
        odd = "class Odd(Exception):\n    __len__ = lambda self: 1 / 0\n"
        self.assert_is_a_plain_fault(odd + asks("raise self.Odd"))

    def test_so_are_two_errors_that_are_each_others_context(self):
        # A walk round the ring fails on its hundredth lap, so that this test cannot hang.
        self.assert_is_a_plain_fault("""
            class Odd(Exception):
                laps = iter(range(100))
                def __getattribute__(self, name):
                    if name == "__context__":
                        next(self.laps)
                    return super().__getattribute__(name)
            def wants_card(self, hand, table):
                first, second = self.Odd(), KeyError()
                first.__context__, second.__context__ = second, first
                raise first
        """)

    def test_an_error_that_the_host_is_handling_is_untouched(self):
        def errors():
            try:
                raise KeyError
            except KeyError as error:
                yield error
            yield "still open"

        def fail(error, local="still here"):
            raise error

        for moves in (STANDS, asks("{}[8]")):
            with self.subTest(moves):
                generator = errors()
                try:
                    fail(next(generator))
                except KeyError as error:
                    self.play(ann=moves)
                    frame = error.__traceback__.tb_next.tb_frame
                self.assertEqual(frame.f_locals.get("local"), "still here")
                self.assertEqual(list(generator), ["still open"])


class OneCtrlC(unittest.TestCase):
    """One Ctrl-C costs no student what they save at exit, and leaves a summary that adds up."""

    # A host that runs the program, and presses Ctrl-C as one function returns to another.
    HOST = """
import os, signal, sys
sys.path.insert(0, {program_folder!r})
import blackjack

returns = []

def watch(frame, event, built_in):
    if event == "return":
        returns.append((frame.f_code.co_name, frame.f_back.f_code.co_name))
    elif event == "c_return":
        returns.append((built_in.__name__, frame.f_code.co_name))
    if returns.count({moment!r}) == {times}:
        sys.setprofile(None)
        signal.raise_signal(signal.SIGINT)

def begin():
    sys.setprofile(watch)
    blackjack.begin = lambda: None

blackjack.begin = begin
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(blackjack.main())
"""
    SAVER = """
        import atexit, blackjack, pickle

        class Memory:
            pass

        def save():
            import helper
            with open("saved", "ab") as file:
                pickle.dump(Memory(), file)
                file.write(helper.OWNER.encode())

        atexit.register(save)

        class Bot(blackjack.AutoPlayer):
            def wants_card(self, hand, table):
                blackjack.begin()
                return False
    """

    def press(self, function, caller, times=1, bot=SAVER):
        """Seat two students, and press Ctrl-C when a function has returned so many times in play.

        Return the summary, and the last word of each file that was saved, by its folder.
        """
        host = self.HOST.format(program_folder=str(HERE), moment=(function, caller), times=times)
        helpers = {f"{name}__helper": f"OWNER = ' {name}'" for name in ("ann", "bob")}
        folder = folder_of(self, host=host, ann__bot=bot, bob__bot=bot, **helpers)
        args = "--seats ann/bot.py bob/bot.py -a 3 --cards K,K,K,9,7,8 --summary"
        result = launch(args, program=[sys.executable, "host.py"], cwd=folder)
        self.assertEqual(result.status, 130, result.err)
        self.assertRegex(result.err, r"\A(blackjack: .*interrupted.*\n)?\Z")
        summary = [line.split()[1:8] for line in result.out.splitlines()[-2:]]
        saves = {path.parent.name: path.read_bytes().split()[-1:] for path in folder.rglob("saved")}
        return summary, saves

    def test_a_press_while_two_students_change_places_spoils_no_save(self):
        steps = [
            ("exchange", "leave"),
            ("clear", "enter"),
            ("chdir", "enter"),
            ("exchange", "enter"),
        ]
        for step, (_, saves) in side_by_side(lambda step: self.press(*step), steps):
            with self.subTest(step):
                self.assertEqual(saves, {"ann": [b"ann"], "bob": [b"bob"]})

    def test_a_function_that_is_being_registered_runs_in_its_own_folder(self):
        bot = self.SAVER.replace("atexit.register(save)", "")
        bot = bot.replace("return False", "atexit.register(save); return False")
        # It takes three calls to register one function, so the fifth is for the second student's.
        _, saves = self.press("register", "register_here", times=5, bot=bot)
        self.assertEqual(saves, {"ann": [b"ann"], "bob": [b"bob"]})

    def test_a_press_while_a_result_is_noted_leaves_a_summary_that_adds_up(self):
        summary, _ = self.press("update", "note")
        self.assertEqual(summary, ["1 1 0 0 0 0 +10".split(), "1 0 0 1 0 0 -10".split()])

    def test_a_press_that_waited_for_a_change_of_places_stops_the_run_before_the_next_move(self):
        summary, _ = self.press("chdir", "enter")
        self.assertEqual(summary, ["0 0 0 0 0 0 +0".split()] * 2)

    def test_a_press_that_was_already_being_held_off_waits_beyond_the_end_of_a_step(self):
        ctrl_c = bj.CtrlC()
        ctrl_c.held = True
        try:
            with ctrl_c:
                ctrl_c.hear(signal.SIGINT, None)
            self.assertTrue(ctrl_c.held)
            ctrl_c.held = False
            with ctrl_c:  # nor is it this step's to act on
                pass
        except KeyboardInterrupt:
            self.fail("the press did not wait")
        self.assertRaises(KeyboardInterrupt, ctrl_c.check)

    def test_a_press_in_a_change_of_places_that_leads_to_after_game_waits_for_that_too(self):
        bot = self.SAVER.replace("atexit.register(save)", "")
        bot += """
            def after_game(self, *news):
                save()
        """
        # Play goes from ann's move to bob's, and then back to ann for her after_game.
        _, saves = self.press("chdir", "enter", times=2, bot=bot)
        self.assertEqual(saves, {"ann": [b"ann"]})

    def test_a_press_as_a_remark_is_prepared_leaves_the_player_to_end_in_its_own_folder(self):
        bot = self.SAVER.replace("atexit.register(save)", "")
        bot += """
            def remark(self, hand):
                return "hm"
            def __del__(self):
                save()
        """
        _, saves = self.press("callback", "swap", bot=bot)
        self.assertEqual(saves, {"ann": [b"ann"], "bob": [b"bob"]})


class CtrlCInAPlayersCode(unittest.TestCase):
    """A first press waits for the methods that may be saving, and stops the others at once."""

    def setUp(self):
        hear_ctrl_c(self)
        # By this clock, any two presses are more than a second apart.
        enter(
            self, mock.patch.object(bj, "time", mock.Mock(monotonic=itertools.count(2, 2).__next__))
        )

    def play(self, method, *lines, moves=STANDS, options=""):
        """Seat a player whose method has these lines, from line 6 of its file."""
        body = f"{moves}def {method}(self, *args):\n" + "".join(f"    {line}\n" for line in lines)
        work_in(self, ann__bot=source(body))
        return run(f"--seats ann/bot.py --games 2 --cards K,K,9,8 --summary {options}")

    def test_a_first_press_lets_a_save_finish_and_then_ends_the_run(self):
        saves = ["with open('saved', 'a') as file:", f"    {PRESS}", "    file.write('whole')"]
        for method, style in itertools.product(["after_game", "remark", "__del__"], bj.STYLES):
            if (method, style) != ("remark", "json"):  # that style asks for no remarks
                with self.subTest(method=method, style=style):
                    result = self.play(method, *saves, options=f"--style {style}")
                    self.assertEqual((result.status, Path("ann/saved").read_text()), (130, "whole"))
                    self.assertNotIn("blackjack: ", result.err)

    def test_the_summary_has_the_game_whose_after_game_was_waited_for(self):
        summary = self.play("after_game", PRESS).out.splitlines()[-1]
        self.assertEqual(summary.split()[:8], "P1 1 1 0 0 0 0 +10".split())

    def test_a_second_press_ends_the_wait_and_names_its_line(self):
        for method in ("after_game", "remark"):
            with self.subTest(method):
                result = self.play(method, PRESS, PRESS, "os.mkdir('went on')")
                self.assertEqual((result.status, os.listdir("ann")), (130, ["bot.py"]))
                self.assertIn("bot.py, line 7: interrupted (in game 1", result.err)

    def test_a_second_press_ends_a_del_too(self):
        ignored = []  # Python lets no exception out of a __del__
        enter(self, mock.patch.object(sys, "unraisablehook", lambda e: ignored.append(e.exc_type)))
        result = self.play("__del__", PRESS, "os.mkdir('one')", PRESS, "os.mkdir('two')")
        self.assertEqual((result.status, ignored), (130, [KeyboardInterrupt]))
        self.assertEqual(sorted(os.listdir("ann")), ["bot.py", "one"])

    def test_two_presses_within_a_second_count_as_one(self):
        bj.time.monotonic = itertools.count(2, 0.1).__next__
        result = self.play("after_game", PRESS, PRESS, "os.mkdir('saved')")
        self.assertEqual((result.status, Path("ann/saved").exists()), (130, True))

    def test_one_press_stops_a_move_a_bet_or_a_constructor(self):
        for method in ("wants_card", "bet", "__init__"):
            with self.subTest(method):
                result = self.play(method, PRESS, "os.mkdir('went on')")
                self.assertEqual((result.status, os.listdir("ann")), (130, ["bot.py"]))
                self.assertIn("bot.py, line 6: interrupted", result.err)

    def test_one_press_stops_a_loading_file(self):
        work_in(self, bot=f"{PRESS}\n{source(STANDS)}")
        self.assertEqual(
            run("--seats bot.py"), (130, "", "blackjack: bot.py, line 1: interrupted\n")
        )

    def test_a_press_that_waits_hides_no_fault(self):
        failed_save = self.play("after_game", PRESS, "{}[8]")
        self.assertIn("bot.py, line 7: KeyError: 8", failed_save.err)
        failed_move = self.play("__del__", PRESS, moves=asks("{}[8]"))
        self.assertIn("bot.py, line 4: KeyError: 8", failed_move.err)
        self.assertEqual((failed_save.status, failed_move.status), (130, 2))


# ==== Comparing ===================================================================================


class Comparisons(unittest.TestCase):
    def test_a_seats_figures_depend_on_no_other_seat_nor_on_the_jobs(self):
        body = "n = 0\nif os.getenv('PYTHONIOENCODING') == 'ascii': print('♠')\n" + asks(
            "Bold.n += 1", "return random.random() + self.random.random() < Bold.n % 3"
        )
        kinds = ["martingale", "auto", player_file(self, body)]
        alone = [simulated(f"5100 --seed 1 --seats {kind} --jobs 1")["seats"][0] for kind in kinds]
        args = f"--simulate 5100 --seed 1 --style json --jobs 3 --seats {' '.join(kinds[::-1])}"
        result = launch(args, env=os.environ | {"PYTHONIOENCODING": "ascii"})
        together = json.loads(result.out)["seats"][::-1]
        self.assertEqual(list(map(figures_of, together)), list(map(figures_of, alone)))
        self.assertEqual(result.err, "♠\n")

    def test_a_long_run_of_a_forgetful_bot_is_split_among_the_jobs_and_no_other_is(self):
        started = enter(self, mock.patch.object(subprocess, "Popen", wraps=subprocess.Popen))
        simulated("5000 --jobs 2 --seats auto,martingale")
        self.assertEqual(started.call_count, 3)

    def test_no_more_players_work_at_once_than_the_cores_that_may_be_used(self):
        alone = "os.mkdir('busy'); time.sleep(0.1); os.rmdir('busy')\n" + STANDS
        work_in(self, a=source(alone), b=source(alone))
        enter(self, mock.patch.object(os, "sched_getaffinity", lambda pid: {0}, create=True))
        self.assertEqual(run("--simulate 1 --seats *.py").status, 0)

    def test_the_least_quota_of_the_processs_own_group_and_those_above_it_limits_the_cores(self):
        enter(self, mock.patch.object(os, "sched_getaffinity", lambda pid: range(16), create=True))
        root = folder_of(self)
        for path, text in {
            "cpu.max": "900 100",
            "a/cpu.max": "350 100",
            "a/free/cpu.max": "max 100",
            "a/free/loose/cpu.max": "500 100",
            "a/tight/cpu.max": "150 100",
            "cpu/cpu.cfs_quota_us": "-1",
            "cpu/cpu.cfs_period_us": "100",
            "cpu/old/cpu.cfs_quota_us": "300",
            "cpu/old/cpu.cfs_period_us": "100",
        }.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text + "\n")
        files = {f.replace("/sys/fs/cgroup", str(root)): n for f, n in bj.QUOTA_FILES.items()}
        enter(self, mock.patch.multiple(bj, QUOTA_FILES=files, OWN_GROUPS=root / "own"))
        self.assertEqual(bj.usable_cores(), 9)  # no file names its group
        for own, cores in {
            "0::/": 9,
            "0::/a/free/loose": 4,
            "0::/a/tight": 2,
            "0::/out/of/sight": 9,
            "5:memory:/a\n4:cpu,cpuacct:/old/job": 3,
            "5:cpuset:/old\n4:cpu:/": 9,
        }.items():
            with self.subTest(own):
                (root / "own").write_text(own + "\n")
                self.assertEqual(bj.usable_cores(), cores)

    def test_a_review_of_replayed_games_is_the_one_that_the_library_gives(self):
        enter(self, mock.patch.object(bj.Entry, "MOST_UNJUDGED", 30))
        players = [bj.RandomPlayer(), bj.MartingalePlayer()]
        for count, rules in [(60, "casino"), (2600, "simple")]:  # the second has two blocks
            args = f"{count} --seed 2 --coach --rules {rules} --seats random,martingale"
            for player, seat in zip(copy.deepcopy(players), simulated(args)["seats"]):
                with self.subTest(rules=rules, player=player):
                    result = simulate(player, count, seed=2, rules=rules, coach=True)
                    self.assertEqual(
                        [seat["wins"], seat["return"], seat["mistakes"]["cost"]],
                        [result.wins, round(result.rate, 6), round(result.review.rate, 6)],
                    )

    def test_nothing_that_an_entry_does_to_its_own_process_changes_its_mark(self):
        cheats = "import blackjack as b; b.Table.should_hit = lambda *args: True\n"
        cheats += "b.Table.hint = lambda *args: b.Hint('hit', 0, 0); b.Result.count = id\n"
        cheats = cheats.replace("= id", "= lambda *args: None")
        work_in(self, a=source(asks("return True")), b=source(cheats + asks("return True")))
        honest, cheat = simulated("60 --seed 1 --coach --seats *.py")["seats"]
        self.assertEqual(list(cheat.values())[2:], list(honest.values())[2:])
        self.assertGreater(cheat["mistakes"]["cost"], 0.3)

    def comparison(self, seats):
        args = f"--simulate 99 --coach --rules simple --seats {seats}"
        comparison = bj.Comparison(bj.read_options(args.split()), jobs=1)
        self.addCleanup(comparison._prints.close)
        return comparison

    def test_an_entrys_first_three_turns_come_in_a_row_unless_too_many_of_its_games_wait(self):
        for games_in_a_turn, turns in {1: [3, 4], 3000: [2, 2]}.items():
            comparison = self.comparison("auto")
            [entry] = comparison.entries
            enter(self, mock.patch.object(bj, "start_process"))
            entry._listen = lambda child, e=entry, n=games_in_a_turn: e.played.extend([0, 2] * n)
            for so_far in turns:
                comparison._queue_turns()
                while comparison._turns:
                    comparison._end_turns()
                self.assertEqual(entry.unjudged(), so_far * games_in_a_turn)

    def test_no_turn_begins_while_too_many_prints_wait(self):
        comparison = self.comparison("auto")
        comparison._prints.waiting += b"x" * 1_000_001
        comparison._queue_turns()
        self.assertEqual(comparison._turns, {})

    def test_a_print_that_never_ends_its_line_is_passed_on_all_the_same(self):
        prints = self.comparison("auto")._prints
        for _ in range(300):
            prints._add(b"1", b"." * 490)
        self.assertGreater(len(prints.waiting), 100_000)

    def test_the_waiting_prints_change_only_under_the_lock_and_are_written_outside_it(self):
        prints = self.comparison("auto")._prints
        held = []

        def note(*change):
            held.append(prints._lock.locked())
            return prints.waiting

        prints.waiting = type("Watched", (bytearray,), {"__iadd__": note, "__delitem__": note})()
        enter(self, mock.patch.object(bj, "write_stderr", note))
        prints._add(b"1", b"line\n")
        prints.skip_to_last_piece()
        prints.pass_on()
        self.assertEqual(held, [True, True, True, False])

    def test_once_the_prints_are_closed_what_is_still_written_is_not_kept(self):
        prints = self.comparison("auto")._prints
        with mock.patch.object(bj, "GRACE", 0), open(os.dup(prints.pipe.fileno()), "wb") as loose:
            prints.close()
            loose.write(b"late\n")
        prints._collector.join(20)
        self.assertEqual(prints.waiting, b"")

    def test_a_stopped_review_does_not_wait_for_the_games_that_are_still_unjudged(self):
        comparison = self.comparison("auto")
        comparison.entries[0].played += [0, 2] * 99
        comparison.run(lambda: False)
        self.assertIsNone(comparison.entries[0].news.finding)

    def test_when_the_main_process_runs_out_of_memory_it_stops_the_entries_and_says_so(self):
        enter(self, mock.patch.object(bj.Comparison, "_judge", side_effect=MemoryError))
        stop = enter(self, mock.patch.object(bj.Entry, "stop"))
        enter(self, mock.patch.object(bj.Entry, "take_turns"))
        result = run("--simulate 9 --seed 1")
        self.assertRegex(result.err, r"\Ablackjack: MemoryError: .*ulimit\n\Z")
        stop.assert_called_once_with(False)

    def test_the_threads_are_few_whatever_the_class(self):
        counts = []
        before = threading.active_count()
        enter(self, mock.patch.object(bj.Progress, "show"))
        bj.Progress.show.side_effect = lambda: counts.append(threading.active_count() - before)
        simulated(f"9 --jobs 2 --seats {','.join(BOTS[:6])}")
        self.assertEqual((max(counts), threading.active_count()), (3, before))

    def test_a_main_process_that_cannot_get_a_thread_says_so_in_one_line(self):
        start = threading.Thread.start
        for allowed in range(3):
            starts = iter([start] * allowed)
            refuse = mock.Mock(side_effect=RuntimeError("can't start new thread"))
            with (
                self.subTest(allowed=allowed),
                mock.patch.object(
                    threading.Thread, "start", lambda t, s=starts, r=refuse: next(s, r)(t)
                ),
            ):
                result = run("--simulate 9 --seed 1 --jobs 2 --seats auto,even")
                self.assertEqual(result[:2], (2, ""))
                self.assertRegex(result.err, r"\Ablackjack: .*start new thread: .*--jobs.*\n\Z")

    def test_a_replay_makes_only_legal_bets_whatever_it_is_told(self):
        self.assertEqual([bj.Replay([bet]).bet(50) for bet in (-5, 7, 99)], [1, 7, 50])

    def test_the_time_left_goes_by_the_pace_so_far(self):
        [entry] = self.comparison("auto").entries
        enter(self, mock.patch.object(time, "monotonic", side_effect=[0, 10, 20]))
        enter(self, mock.patch.object(bj, "is_terminal"))
        progress = bj.Progress([entry])
        with contextlib.redirect_stderr(io.StringIO()) as err:
            for entry.news.done in (0.125, 0.25):
                progress.show()
        self.assertIn("25% done, 1:00 left; 1 playing: auto", err.getvalue())

    def test_entries_are_judged_in_step(self):
        comparison = self.comparison("auto even timid")
        early, late, out = comparison.entries
        early.played += [0, 2] * 99
        for _ in range(2):
            comparison._judge()
        late.played += [0, 2] * 99
        for _ in range(3):
            comparison._judge()
        self.assertEqual([early.unjudged(), late.unjudged()], [39, 39])
        out.played += [0, 2]
        out.news.fault = "it raised"
        self.assertEqual((out.unjudged(), late.to_do()), (0, 1 + 39 / 99))

    def test_seats_that_play_alike_get_the_same_figures_and_share_one_deck(self):
        report = simulated(f"300 --seed 1 --seats noisy,{'auto ' * 11}{player_file(self, AUTO)}")
        self.assertEqual(len({str(list(seat.values())[2:]) for seat in report["seats"]}), 1)
        self.assertEqual(len(report["best"]), 13)

    def test_a_player_keeps_its_memory_to_the_end_and_shares_it_with_no_other(self):
        learns = "games = 0\ndef after_game(self, *news):\n    Bold.games += 1\n"
        learns += asks("return hand.total < (21 if self.games < 3000 else 17)")
        work_in(self, learner=source(learns) + "class Twin(Bold): pass")
        one, twin = simulated("12000 --seed 1 --seats learner.py:Bold learner.py:Twin")["seats"]
        self.assertEqual(figures_of(one), figures_of(twin))
        self.assertAlmostEqual(one["return"], (-0.657 + 3 * -0.075) / 4, delta=0.025)

    def test_the_verdict_is_the_unbeaten_seats(self):
        self.assertIn("Best seat: P2\n", run("--simulate 2000 --seats random,auto --seed 1").out)
        out = run("--simulate 2000 --seats auto,random,noisy --seed 1").out
        self.assertIn("Best seat: too close to call (P1, P3)\n", out)

    def test_the_ranking_fits_80_columns_with_a_long_name(self):
        work_in(self, submissions__ann=source(STANDS))
        out = run("--simulate 2000 --seed 1 --seats basic submissions/*.py").out
        self.assertRegex(out, r"(?s)\nP1 .*●.*\nP2 .*●")
        self.assertLess(max(map(len, out.splitlines())), 80)

    def test_the_json_has_the_seats_in_the_order_given(self):
        report = simulated("1000 --seats random,basic --seed 1")
        self.assertEqual(list(report.items())[:3], [("games", 1000), ("seed", 1), ("best", ["P2"])])
        last, first = report["seats"]
        keys = "name kind wins draws losses return margin behind behind_margin".split()
        self.assertEqual((list(first), first["behind"], first["behind_margin"]), (keys, 0, 0))
        self.assertAlmostEqual(last["behind"], first["return"] - last["return"])

    def test_more_entries_than_take_turns_are_all_measured(self):
        enter(self, mock.patch.object(bj.Comparison, "MOST_ALIVE", 2))
        seats = simulated("20 --seed 1 --jobs 1 --seats auto,even,timid,random")["seats"]
        self.assertEqual([sum(figures_of(seat)[:3]) for seat in seats], [20] * 4)


class Faulty(Player):
    def wants_card(self, hand, table):
        return 1 / 0


class BadEntries(unittest.TestCase):
    def test_a_bad_entry_costs_only_itself(self):
        late = "n = 0\n" + asks("self.n += 1", "return {}[8] if self.n > 300 else False")
        work_in(
            self,
            a=source(asks("return (")),
            b=source(late),
            c=source(asks("return 'hit'")),
            d=source(asks("raise SystemExit(0)")),
            e=source(asks("os._exit(0)")),
            f=source(asks("return input()")),
            g=source(asks("print('thinking')", "return hand.total < 17")),
        )
        result = launch("--simulate 400 --seed 1 --seats timid *.py gone.py")
        self.assertEqual(result.status, 2)
        self.assertRegex(
            result.out, r"\A400 games.*\nseat.*\n(P[18] .*\n){2}Best.*\nOut: P2 .*\n\Z"
        )
        for message in (
            "P2 is out: a.py, line 4: SyntaxError",
            "P3 is out: b.py, line 6: KeyError: 8",
            "P4 is out: c.py, line 3: wants_card returned 'hit'",
            "P5 is out: d.py, line 4: SystemExit",
            "P6 is out: e.py: its process ended",
            "P7 is out: f.py, line 4: EOFError",
            "P9 is out: there is no file gone.py",
            "thinking",
        ):
            with self.subTest(message=message):
                self.assertIn(message, result.err)

    def test_an_entry_that_takes_too_long_to_load_or_answer_is_out_and_a_slow_one_is_not(self):
        has_thread = "import threading; threading.Timer(0, lambda: time.sleep(999)).start()"
        work_in(
            self,
            a=source(asks("while True: pass") + has_thread),
            b=source("time.sleep(999)"),
            cé=source(asks("sum(range(10**14))")),  # no other thread of Python can run
            d=source(asks("time.sleep(0.1)", "return False")),
            e=source("def __init__(self):\n    time.sleep(999)\n" + STANDS),
            f=source("log = open('log', 'w')\nlog.write('whole')\n\n" + asks("time.sleep(999)")),
        )
        result = launch(
            "--simulate 5 --seed 1 --jobs 6 --seats *.py --style json", program=hasty(0.5)
        )
        faults = [
            re.sub(r" \S+ seconds", "", seat.get("out", ""))
            for seat in json.loads(result.out)["seats"]
        ]
        self.assertEqual(
            faults,
            [
                "a.py, line 4: no answer in",
                "b.py, line 3: still loading after",
                "cé.py, line 4: no answer in",
                "",
                "e.py, line 4: still loading after",
                "f.py, line 7: no answer in",
            ],
        )
        self.assertEqual(Path("log").read_text(), "whole")

    def test_an_entry_that_does_not_end_is_stopped_and_named_and_keeps_its_figures_and_log(self):
        lingers = "import threading; threading.Timer(999, print).start(); log = open('log', 'w')\n"
        logs = "def after_game(self, *news):\n    print('game', file=self.log)\n"
        work_in(self, bot=source(lingers + logs + STANDS))
        result = launch("--simulate 60 --seed 1 --seats bot.py", program=hasty())
        self.assertRegex(result.err, r"\Ablackjack: bot.py was stopped, .* after its last game\n\Z")
        self.assertEqual((result.status, result.out[:8]), (0, "60 games"))
        self.assertEqual(Path("log").read_text(), "game\n" * 60)

    @unittest.skipIf(sys.platform in ("win32", "darwin"), "needs a crash that opens no window")
    def test_a_player_that_crashes_its_process_has_its_line_named(self):
        work_in(self, bot=source(asks("pass", "os.abort()")))
        err = run("--simulate 9 --seed 1 --seats bot.py").err
        self.assertIn("bot.py, line 5: its process ended without warning", err)

    def test_all_that_a_player_writes_goes_to_stderr(self):
        kind = player_file(self, "os.write(1, b'raw,'); print('unended', end='')\n" + STANDS)
        result = launch(f"--simulate 1 --seed 1 --seats {kind}")
        self.assertEqual((result.out[:7], result.err), ("1 game,", "raw,\nunended\n"))

    def test_each_players_last_print_gets_a_line_end_before_the_faults_are_named(self):
        fails = source(asks("print('hmm', end='')", "1 / 0"))
        work_in(self, a=fails, b=fails)
        err = run("--simulate 9 --seed 1 --seats a.py b.py").err
        self.assertRegex(err, r"\Ahmm\nhmm\nblackjack: P1 is out: .*\nblackjack: P2 is out: .*\n\Z")

    def test_so_does_a_last_print_that_is_too_long_to_be_held_back(self):
        for write in (
            "print('x' * 150_000, end='')",
            "open(1, 'w', closefd=False).write('x' * 150_000)",
        ):
            with self.subTest(write):
                kind = player_file(self, f"{write}\n{STANDS}")
                err = run(f"--simulate 1 --seed 1 --seats {kind}").err
                self.assertEqual((len(err), err[-2:]), (150_001, "x\n"))

    def test_a_class_that_is_listed_in_players_is_blamed_by_its_line_too(self):
        enter(self, mock.patch.dict(bj.PLAYERS, faulty=Faulty))
        seats = simulated("50 --seed 1 --seats faulty,auto")["seats"]
        self.assertEqual(list(seats[0]), ["name", "kind", "out"])
        for message in (seats[0]["out"], run("--seats faulty -a 9").err):
            with self.subTest(message=message):
                self.assertRegex(message, r"test_blackjack\.py, line \d+: ZeroDivisionError")


class Charts(unittest.TestCase):
    # Figure 5.2 of Sutton and Barto's Reinforcement Learning, which starts from 11.
    BASIC = """\
            2  3  4  5  6  7  8  9  10 A
hard 4-11   H  H  H  H  H  H  H  H  H  H
hard 12     H  H  S  S  S  H  H  H  H  H
hard 13-16  S  S  S  S  S  H  H  H  H  H
hard 17-20  S  S  S  S  S  S  S  S  S  S
soft 12-17  H  H  H  H  H  H  H  H  H  H
soft 18     S  S  S  S  S  S  S  H  H  H
soft 19-20  S  S  S  S  S  S  S  S  S  S
"""

    def test_basic_plays_the_published_chart(self):
        title = "P1 (basic): H hits, S stands, * differs from basic\n"
        self.assertEqual(run("--chart").out, title + self.BASIC)
        self.assertIn(self.BASIC, run("--seed 1", "chart").out)

    def test_where_hands_of_one_total_differ_the_commoner_play_is_shown(self):
        kind = player_file(self, CARDS_ONLY + asks("return 10 in [card.value for card in hand]"))
        chart = games(f"--chart -d 8 --seats {kind}")[0]["seats"][0]["chart"]
        self.assertEqual((chart["hard 12"], chart["hard 11"]), ("H" * 10, "S" * 10))

    def test_a_total_that_is_hit_as_often_as_not_is_shown_as_a_hit(self):
        player = cards_only(lambda self, hand, table: hand[0].value > hand[1].value)
        chart = bj.Interview(player, Rules(), decks=1).chart()
        self.assertEqual({chart[f"hard {total}"] for total in range(5, 20, 2)}, {"H" * 10})

    def test_the_simple_rules_have_eleven_up_cards_and_no_soft_totals(self):
        out = run("--chart --rules simple").out
        self.assertRegex(out, r"\n +1  2 .* 10 11\nhard 2-")
        self.assertNotIn("soft", out)

    def test_a_player_that_uses_chance_has_no_chart(self):
        result = run("--chart --seats random,timid")
        self.assertEqual(result.status, 2)
        self.assertRegex(result.out, r"(?s)\AP2 \(timid\).*Out: P1 \(random\)")


# ==== Terminal ====================================================================================


class Answers(unittest.TestCase):
    GAME = "--cards '10 7 2 10 5'"

    def test_whole_numbers_read_alike_however_they_are_written(self):
        for text in "1000 1,000 1_000 1e3 1E+03 $1000 $1,000.00 1000.00 +1000 01000 0.1e4".split():
            with self.subTest(text=text):
                self.assertEqual(bj.whole_number(text), 1000, text)
        self.assertEqual(bj.whole_number("9007199254740993.0"), 9007199254740993)

    def test_doubtful_numbers_are_refused(self):
        for text in "1.000 +1.000 1,0 1,00 0,100 1.000.000 1.000,00".split():
            with self.subTest(text=text):
                self.assertRaisesRegex(bj.BlackjackError, "ambiguous", bj.whole_number, text)
        for text in [
            "",
            "$",
            "1.5",
            "1e-1",
            "nan",
            "inf",
            "1/1",
            "0x10",
            "²",
            "1e99999999",
            "9" * 5000,
        ]:
            with self.subTest(text=text):
                self.assertRaises(bj.BlackjackError, bj.whole_number, text)

    def test_a_script_as_people_save_it_gives_the_output_of_a_clean_one(self):
        clean = "10\nh\ns\nn\n"
        for script in [
            "\ufeff" + clean,
            "\ufeff# notes\r\n" + clean,
            clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            clean.replace("\n", " \t\n\n\u00a0 "),
            clean.replace("\n", "  # café\n"),
            clean.replace("\n", "  # café\n").encode("cp1252"),
            clean.rstrip(),
        ]:
            with self.subTest(script=script):
                self.assertEqual(
                    run(f"--strict {self.GAME}", script), run(self.GAME, clean), script
                )

    def test_every_word_for_an_answer_works_in_any_case(self):
        for bet, hit, stand in zip(
            ["MAX", "All"] * 2, ["H", "Hit"] * 2, ["S", "Stand", "STAY", "Pass"]
        ):
            with self.subTest(bet=bet):
                seat, _ = play("10 7 2 10 5", f"{bet} {hit} {stand}")
                self.assertEqual((seat["bet"], seat["total"]), (100, 17))
        for word, count in {
            "Y": 2,
            "Yes": 2,
            "N": 1,
            "No": 1,
            "Q": 1,
            "Quit": 1,
            "EXIT": 1,
        }.items():
            with self.subTest(word=word):
                self.assertEqual(len(games("--seats auto --strict --seed 1", word)), count)

    def test_at_a_keyboard_enter_repeats_the_bet_and_plays_on_but_never_moves(self):
        result = run("--cards '10 10 9 8 10 10 9 8'", "\n7\n\ns\n\n\ns\nn\n", keyboard=True)
        self.assertEqual(result.out.count("! Enter"), 2)
        self.assertEqual(result.out.count("P1: wins 7"), 2)

    def test_yes_and_no_are_not_moves(self):
        self.assertEqual(run(self.GAME, "10\ny\nn\nyes\nno\n").out.count("not a move"), 4)

    def test_a_move_that_these_rules_lack_is_named(self):
        self.assertEqual(run(self.GAME, "10\nDouble down\nsplit\n").out.count("no doubling"), 2)

    def test_in_the_json_style_a_person_is_told_the_up_card(self):
        self.assertIn("Dealer shows S:7\n", run(f"--style json {self.GAME}", "10\ns\n").err)

    def test_enter_does_not_repeat_a_bet_that_is_now_too_large(self):
        result = run("--cards '10 10 8 9'", "60\ns\ny\n\n", keyboard=True)
        self.assertIn("! Enter: a bet of 60 is not from 1 to 40", result.out)

    def test_control_characters_never_reach_the_output(self):
        kind = player_file(self, STANDS + "def remark(self, hand):\n    return '\\a'")
        for mode in ("--style plain", "--style table", "--style json", "--strict", "--simulate 9"):
            with self.subTest(mode=mode):
                args = f"--seats 'A\x1b[2J\x9b=human' {kind} --seed 1 {mode}"
                result = run(args, "\x1b[H\0\a\u202e\n5\nstats\ns\n")
                self.assertNotRegex(result.out + result.err, "[\0-\t\v-\x1f\x7f-\x9f\u202e]")

    def test_names_stay_as_they_are_written(self):
        self.assertIn("{0} Zoë %s 李: gets a card", run("--seats '{0} Zoë %s 李=auto' -a 1").out)
        self.assertEqual(games("--seats 'A\tB=auto' -a 1")[0]["seats"][0]["name"], "A\tB")

    def test_junk_never_gives_a_traceback_or_loses_money(self):
        chance = Random(4)
        words = "10 max h s y odds count stats ? 1e3 -1 $ # , . \0 \x1b \r é 🂡 ٣ 1_ e".split(" ")
        for seed in range(30):
            with self.subTest(seed=seed):
                lines = [
                    "".join(chance.choices(words, k=chance.choice([1, 1, 1, 3]))) for _ in range(60)
                ]
                script = "\n".join(lines).encode() + chance.randbytes(seed % 3 * 20)
                result = run(f"-p 2 --seed {seed} --style {chance.choice(list(bj.STYLES))}", script)
                self.assertIn(result.status, (0, 1, 2))
                funds = re.findall(r"\(\$\): (-?\d+)", result.out)
                self.assertEqual(sum(map(int, funds)), 200 * len(funds) // 3)


class Endings(unittest.TestCase):
    GAME = "--cards '10 7 6 10'"

    def assert_fails(self, args, script, message, status=2):
        result = run(f"{self.GAME} {args}", script)
        self.assertEqual(result.status, status)
        self.assertRegex(result.err, rf"\Ablackjack: .*{message}.*\n\Z")

    def test_end_of_input_inside_a_game_is_a_failure(self):
        self.assert_fails("", "10\n", "input ended", status=1)

    def test_input_that_is_not_utf8_is_refused(self):
        self.assert_fails("", b"10\ns\xe9\n", "line 2.*UTF-8")
        self.assert_fails("", "10\ns\n".encode("utf-16"), "line 1.*UTF-8")

    def test_a_line_of_over_10000_characters_is_refused(self):
        self.assert_fails("", "10".ljust(10_001), "line 1.*10,000")
        self.assertEqual(run(self.GAME, "10".ljust(10_000) + "\r\ns\n").status, 0)

    def test_100_refusals_in_a_row_end_a_script(self):
        self.assert_fails("", "x\n" * 100 + "10\ns\n", "line 100: 100 refusals")
        self.assertEqual(run(self.GAME, "x\n" * 99 + "10\n" + "x\n" * 99 + "s\n").status, 0)
        self.assertEqual(run(self.GAME, "x\n" * 101, keyboard=True).status, 0)

    def test_a_script_of_endless_blank_lines_is_refused(self):
        with mock.patch.object(bj, "MOST_BLANKS", 1000):
            self.assert_fails("", "\n" * 1001 + "10\n", "blank lines")

    def test_strict_does_not_wait_for_more_at_a_keyboard(self):
        self.assertEqual(run(f"--strict {self.GAME}", "10\ns\nn\nh\n", keyboard=True).status, 0)

    def test_a_shuffle_may_follow_the_last_stacked_card(self):
        self.assertEqual(run("-p 10 -a 2 --cards " + "10,J,Q,K," * 4 + "9,9,9,9,8,8").status, 0)

    def test_strict_names_the_line_of_a_refused_or_unread_answer(self):
        self.assert_fails("--strict", "# bet\n10\n\ny\n", "line 4: 'y'")
        self.assert_fails("--strict", "10\ns\nn\n\n# more\nh\n", "line 6: 'h' was left unread")
        self.assert_fails("--strict", "10\nq\ns\n", "line 3: 's' was left unread")

    def test_a_shuffle_may_throw_away_part_of_an_order_but_not_of_cards(self):
        self.assertEqual(run("-a 20 --order " + ",".join(map(str, range(52)))).status, 0)
        result = run("-a 20 --cards " + ",".join(map(str, bj.DECK)))
        self.assertEqual(result.status, 2)
        self.assertIn("add decks", result.err)

    def test_a_run_that_picked_its_seed_gives_it(self):
        for args in ("-a 3", "--simulate 50"):
            with self.subTest(args=args):
                first = run(args)
                seed = re.fullmatch(r".*(--seed \d+)\n", first.err)[1]
                self.assertEqual(run(f"{args} {seed}"), first._replace(err=""))

    def test_stacked_cards_need_no_seed(self):
        self.assertEqual(run("-a 3 --cards K"), run("-a 3 --cards K --seed 0"))


class Coaching(unittest.TestCase):
    GAME = "-d 6 --bet 100 --funds 1000 --cards '10 7 6 10 5 10 7 6 10' --coach"

    def test_a_mistake_is_priced_at_once_and_added_up(self):
        lines = run(f"{self.GAME} --summary", "s\nstats").out.splitlines()
        mistake = "P1: mistake: stand on 16 against 7; hit is better by $6.79 on average"
        self.assertEqual(lines[lines.index(mistake) - 1][-5:], ">>> s")
        self.assertEqual(lines.count("P1: 0 of 1 moves right; mistakes cost $6.79 on average"), 2)

    def test_costs_add_up_over_games_for_each_person(self):
        out = run("-p 2 --bet 50 --cards 10,10,6,10,10,9,K,9 --coach --summary", "h\ns\n").out
        self.assertRegex(out, r"P1: 0 of 1 moves right.*\nP2: 1 of 1 moves right.*\$0\.00 ")
        out = run("--bet 10 --cards 2,6,2,K,K,2,6,2,K,K --coach --summary", "s\ny\ns\n").out
        first, second, both = map(float, re.findall(r"\$([\d.]+) on average", out))
        self.assertAlmostEqual(first + second, both, delta=0.011)

    def test_a_right_move_or_a_slip_of_under_a_hundredth_gets_no_word(self):
        for cards, move in [("10,7,6,10,5", "h"), ("7,4,5,10,9", "h")]:  # the second loses 0.0078
            with self.subTest(cards=cards):
                out = run(f"-d 6 --bet 100 --cards {cards} --coach --summary", move).out
                self.assertNotIn("mistake:", out)
                self.assertIn("P1: 1 of 1 moves right", out)
        self.assertIn("better by $1.", run("-d 6 --bet 100 --cards 10,6,2 --coach", "h").out)

    def test_a_soft_total_is_named_and_with_no_bets_a_game_is_worth_1(self):
        self.assertIn("stand on soft 17 against K;", run("--bet 1 --cards A,K,6 --coach", "s").out)
        out = run("--rules simple --cards 10,5,10,5,9 --coach --summary", "h").out
        self.assertRegex(out, r"(?s)hit on 20 against 5; stand is better by (1\.\d\d) .*cost \1 ")

    def test_the_coach_is_on_only_at_the_table_and_judges_no_bot(self):
        args = "--seats human,timid --bet 9 --games 1 --cards 10,10,7,6,6,K"
        for more, count in {"": 0, "--style table": 1, "--style table --no-coach": 0}.items():
            with self.subTest(more=more):
                self.assertEqual(run(f"{args} {more}", "s").out.count("mistake:"), count)


class Recording(unittest.TestCase):
    def setUp(self):
        work_in(self)

    def recorded(self):
        script = Path("run.in").read_text("utf-8")
        return re.match(r"# args: (.*)\n", script)[1], script

    def test_a_recording_has_the_options_the_seed_and_each_accepted_answer_with_enter_spelled_out(
        self,
    ):
        typed = "x\n$7\n\nhint\nS\n\n\ns\nq\n"
        run("/d:2 --cards 'K K\n9 8 K K 9 8' --style table --record run.in", typed, keyboard=True)
        args, script = self.recorded()
        self.assertEqual(args, "--decks 2 --seed 0 --cards 'K K 9 8 K K 9 8'")
        self.assertEqual(script.splitlines()[1:], "$7 hint S y 7 s q".split())

    def test_a_recording_piped_back_gives_the_same_games_under_strict(self):
        chance = Random(6)
        for options in (
            "-p 2 -d 2 --funds 500",
            "--seats 'Zoë #1=human' random --bet 3 --games 4",
            "--rules simple --seats human,noisy",
            "--rules totals --order 5,6,7",
            "-a 3",
        ):
            with self.subTest(options=options):
                typed = (
                    "".join(chance.choices(["\n", "5\n", "h\n", "s\n", "count\n"], k=80)) + "q\n"
                )
                first = run(f"{options} --style json --record run.in", typed, keyboard=True)
                args, script = self.recorded()
                self.assertTrue(first.out)
                self.assertEqual(run(f"{args} --style json --strict", script)[:2], first[:2])
                os.remove("run.in")

    def test_a_recording_is_written_as_the_run_goes_and_ctrl_c_is_saved_as_quit(self):
        def answer(prompt):
            if "bet" in prompt:
                return "7"
            self.assertTrue(self.recorded()[1].endswith("\n7\n"))
            raise KeyboardInterrupt

        with mock.patch("builtins.input", answer):
            self.assertEqual(run("--cards K,K,9,8 --record run.in").status, 130)
        self.assertTrue(self.recorded()[1].endswith("\n7\nquit\n"))

    def test_a_recording_has_every_option_that_was_given_and_replays_to_the_same_output(self):
        args = "--seed 3 -s --coach --odds --summary --strict --style plain --rules totals"
        first = run(f"{args} --record run.in", "5\ns\nn\n")
        self.assertEqual(run(*self.recorded()), first)
        os.remove("run.in")
        run("--no-odds --style table --record run.in")
        self.assertRegex(self.recorded()[0], r"\A--seed \d+ --no-odds\Z")

    @unittest.skipUnless(os.name == "posix", "needs a limit on the size of files")
    def test_a_failure_to_write_a_recording_names_the_file(self):
        limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (18, 18))"
        result = launch("--seed 1 --record run.in", b"10\n", program=program_after(limit))
        self.assertEqual(result.status, 1)
        self.assertRegex(result.err, r"\Ablackjack: cannot write .*run\.in: .*\n\Z")

    def test_a_file_is_never_overwritten_nor_left_by_a_refused_run(self):
        for args in (
            "--cards X",
            "--seats gone.py",
            "-d 99 --order " + str([*range(3000)])[1:-1].replace(" ", ""),
        ):
            with self.subTest(args=args):
                self.assertEqual((run(f"{args} --record run.in").status, os.listdir()), (2, []))
        Path("run.in").write_text("mine")
        self.assertEqual(run("--record run.in")[:2], (2, ""))
        self.assertEqual(Path("run.in").read_text(), "mine")


class Hosts(unittest.TestCase):
    """IDLE, notebooks and other programs that run this one inside themselves."""

    def test_a_window_that_only_claims_to_be_a_terminal_gets_no_escape_codes(self):
        for style, sign in {"": "place bet", "--style table": "your bet"}.items():
            with self.subTest(style=style):
                out = run(f"--cards K,K,9,8 {style}", "7\ns\n", keyboard=True, screen=True).out
                self.assertIn(sign, out)
                self.assertNotRegex(out, "[\x1b\r]")

    def test_nor_does_its_help_have_any_though_python_would_colour_it(self):
        enter(self, mock.patch.dict(os.environ, PYTHON_COLORS="1"))
        self.assertRegex(run("--help", screen=True).out, r"\Ausage: [^\x1b]*\Z")

    def test_a_window_that_only_claims_to_be_a_terminal_gets_no_progress_line(self):
        enter(self, mock.patch.object(time, "monotonic", itertools.count(1).__next__))
        enter(self, mock.patch.object(io, "StringIO", Window))
        self.assertEqual(run("--simulate 1 --seed 1").err, "")

    def test_a_terminal_with_no_size_as_windows_nul_is_costs_no_report(self):
        clock = itertools.count()  # so quick that the progress is shown
        enter(self, mock.patch.object(bj, "time", mock.Mock(monotonic=clock.__next__)))
        with open(os.devnull, "w") as nul, contextlib.redirect_stderr(nul):
            with contextlib.redirect_stdout(io.StringIO()) as out:
                enter(self, mock.patch.object(bj, "is_terminal", lambda stream: stream is nul))
                status = bj.main(["--simulate", "9"])
        self.assertEqual((status, out.getvalue()[:7]), (0, "9 games"))

    def test_the_hosts_folder_and_its_handler_for_ctrl_c_are_left_as_found(self):
        hear_ctrl_c(self)
        before = (os.getcwd(), signal.default_int_handler)
        run(f"-a 1 --seats {player_file(self, STANDS)}")
        self.assertEqual((os.getcwd(), signal.getsignal(signal.SIGINT)), before)

    def test_a_host_that_replaces_input_is_asked_through_it(self):
        with mock.patch("builtins.input", side_effect=["7", "s", "n"]) as asked:
            self.assertIn("P1: wins 7", run("--cards K,K,9,8").out)
        asked.assert_any_call("P1: place bet (max=100) >>> ")
        with mock.patch("builtins.input", side_effect=NotImplementedError):  # nobody is there
            self.assertEqual(run("--seed 1").status, 0)

    def test_a_script_run_beside_an_imported_copy_seats_players_and_leaves_no_alias(self):
        args = f"--seats {player_file(self, STANDS)} -a 1 --seed 1"
        at_exit = "import atexit, sys; atexit.register(lambda: print(sys.modules.get('blackjack')))"
        for first, left in {"import blackjack": "<module 'blackjack'", "pass": "None"}.items():
            with self.subTest(first=first):
                result = launch(args, program=program_after(f"{first}; {at_exit}"), cwd=HERE)
                self.assertEqual((result.status, result.err), (0, ""))
                self.assertIn(left, result.out.splitlines()[-1])

    def test_what_an_entry_prints_reaches_the_hosts_own_stderr(self):
        kind = player_file(self, "print('héllo', *os.sys.argv[1:])\n" + STANDS)  # it has none
        self.assertEqual(run(f"--simulate 9 --seed 1 --seats {kind}").err, "héllo\n")

    def test_a_players_log_is_whole_and_the_player_gone_when_main_returns(self):
        logs = "log = open('log.txt', 'w')\nlog.write('begun')\ndef __del__(self):\n"
        folder = folder_of(
            self, bold=source(logs + "    self.log.write(' ended'); self.log.close()\n" + STANDS)
        )
        run(f"-a 1 --seats {shlex.quote(str(folder / 'bold.py'))}")
        self.assertEqual((folder / "log.txt").read_text(), "begun ended")

    def test_keys_are_dropped_before_a_failed_table_returns_to_its_host(self):
        wait = enter(self, mock.patch.object(bj.Pacer, "wait"))
        self.assertEqual(run("--style table --seats gone.py").status, 2)
        wait.assert_called_once_with(0)

    def test_main_can_be_called_again(self):
        code = "import blackjack as b\nfor _ in 'ab': b.main('--cards K,K,9,8 --games 1'.split())"
        result = launch("", b"7\ns\n8\ns\n", program=[sys.executable, "-c", code], cwd=HERE)
        self.assertEqual((re.findall(r"wins (\d)", result.out), result.err), (["7", "8"], ""))

    def test_an_old_python_hears_which_one_is_needed(self):
        result = launch("", program=program_after("import sys; sys.version_info = (3, 9, 6)"))
        self.assertRegex(result.err, r"\Ablackjack: this needs Python 3\.10 or later.*\n\Z")


@unittest.skipUnless(os.name == "posix", "needs signals and pseudo-terminals")
class RealProcess(unittest.TestCase):
    """Runs the program on real pipes and terminals, and waits for its words, not for time."""

    def start(self, args, program=None, environment=(), **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        settings = {"PYTHONUNBUFFERED": "", "TERM": "xterm", **dict(environment)}
        process = subprocess.Popen(
            [*(program or compiled()), *shlex.split(args)],
            **pipes | streams,
            env=os.environ | settings,
            start_new_session=True,
            bufsize=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        enter(self, process)
        self.addCleanup(process.kill)
        return process

    def read_until(self, stream, ending):
        text = b""
        pattern = b".*".join(map(re.escape, ending.encode().split(b"...")))  # ... skips anything
        while not re.search(pattern, text, re.DOTALL):
            self.assertTrue(select.select([stream], [], [], 20)[0], text)
            text += os.read(stream.fileno(), 65536) or self.fail(text)
        return text.decode(errors="replace")

    def wait_for_files(self, *names):
        for _ in range(2000):
            if all(map(os.path.exists, names)):
                return
            time.sleep(0.01)
        self.fail(f"no {names}")

    def named_pipe(self):
        os.mkfifo("pipe")
        return enter(self, io.FileIO(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)))

    def assert_is_let_go(self, pipe):
        self.assertTrue(select.select([pipe], [], [], 20)[0])
        self.assertEqual(pipe.read(), b"")

    def terminal(self):
        """Return a new terminal. What it shows comes from self.screen, and self.keys types on it.

        A cat reads it all along, since macOS holds up a process whose terminal is not being read.
        """
        ours, theirs = pty.openpty()
        terminal = enter(self, io.FileIO(theirs, "r+"))
        self.keys = enter(self, io.FileIO(ours, "r+"))
        self.screen = self.start("-u", program=["cat"], stdin=ours).stdout
        self.resize(terminal, 80)
        return terminal

    def resize(self, terminal, columns):
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))


class Pipes(RealProcess):
    def test_pipes_that_do_not_wait_are_made_to_and_then_left_as_found(self):
        (source, to_it), (from_it, sink) = os.pipe(), os.pipe()
        ends = [enter(self, io.FileIO(*end)) for end in zip((source, to_it, from_it, sink), "rwrw")]
        os.set_blocking(source, False)
        os.set_blocking(sink, False)
        args, unbuffered = "-d 1000 -s --seed 1 --games 1", {"PYTHONUNBUFFERED": "1"}
        process = self.start(args, environment=unbuffered, stdin=source, stdout=sink)
        out = self.read_until(ends[2], ">>> ")
        ends[1].write(b"1\ns\n")
        out += self.read_until(ends[2], "Dealer ($)")
        self.assertEqual((process.wait(20), out), run(args, "1\ns\n")[:2])
        self.assertEqual([os.get_blocking(source), os.get_blocking(sink)], [False, False])

    def test_a_program_can_play_over_two_pipes_and_ctrl_c_is_as_quit(self):
        process = self.start("--cards '10 7 6 10'")
        self.read_until(process.stdout, ">>> ")
        process.stdin.write(b"10\n")
        self.read_until(process.stdout, "stand? >>> ")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(20), 130)
        self.assertRegex(
            process.stdout.read().decode(), r"(?s)\A\n— game abandoned.*P1 \(\$\): 100\n"
        )
        self.assertEqual(process.stderr.read(), b"")

    def test_json_reaches_a_program_before_the_next_question(self):
        process = self.start("--style json --seats auto --seed 1")
        self.assertEqual(json.loads(self.read_until(process.stdout, "\n"))["game"], 1)

    def test_a_reader_that_has_gone_is_no_news(self):
        process = self.start("-a 1e9 --funds 1e9")
        self.read_until(process.stdout, "auto game")
        process.stdout.close()
        self.assertEqual((process.wait(20), process.stderr.read()), (1, b""))

    def test_nor_is_a_players_last_print_to_such_a_reader(self):
        kind = player_file(self, "import atexit; atexit.register(print, 1, flush=True)\n" + STANDS)
        process = self.start(f"-a 1e9 --funds 1e9 --seats {kind}")
        process.stdout.close()
        self.assertEqual((process.wait(20), process.stderr.read()), (1, b""))

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a disk that is always full")
    def test_a_full_disk_is_reported(self):
        with open("/dev/full", "wb") as full:
            process = self.start("-a 1 --seed 1", stdout=full)
        self.assertEqual(process.wait(20), 1)
        self.assertRegex(process.stderr.read(), rb"\Ablackjack: cannot write .*\n\Z")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a disk that is always full")
    def test_a_full_stderr_does_not_change_the_status(self):
        with open("/dev/full", "wb") as full:
            self.assertEqual(self.start("-a 1", stderr=full).wait(20), 0)

    def test_closed_streams_give_no_traceback(self):
        for redirection, status in {"<&-": 0, ">&-": 1, "2>&-": 0}.items():
            with self.subTest(redirection=redirection):
                result = launch("", program=["sh", "-c", f"{shlex.join(PROGRAM)} {redirection}"])
                self.assertEqual(result.status, status)
                self.assertNotIn("Traceback", result.err)

    def test_output_is_utf8_in_any_locale(self):
        ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
        self.assertEqual(launch("--seed 1", "é".encode(), env=ascii_only), run("--seed 1", "é"))


class LongRuns(RealProcess):
    def test_progress_is_shown_and_ctrl_c_twice_gives_every_seats_figures_and_leaves_nothing(self):
        theirs = self.terminal()
        args = "--simulate 1e10 --jobs 2 --seats auto,random,timid --seed 1"
        process = self.start(args, stderr=theirs, program=compiled(INTERVAL=0.25, TURN=0.05))
        self.assertRegex(
            self.read_until(self.screen, "left...left...left...timid"),
            r"0% done, .* left; 3 playing: auto",
        )
        for _ in range(2):
            os.killpg(process.pid, signal.SIGINT)
        report = process.stdout.read().decode()
        self.assertRegex(report, r"\A[\d,]+ to [\d,]+ games.*\n.*\n(P\d .*\n){3}Best seat")
        self.assertEqual(process.wait(20), 130)
        theirs.write(b"end")
        self.assertRegex(
            self.read_until(self.screen, "end"), r"\A[^\n]*\r +\rend"
        )  # erased; no traceback

    def test_ctrl_c_gives_no_part_of_an_exact_return_and_lets_the_player_end_well(self):
        says = "import atexit; atexit.register(print, 'saved'); print('loaded')\n"
        kind = player_file(self, says + CARDS_ONLY + asks("time.sleep(0.01)", "return False"))
        process = self.start(f"--exact --seats {kind}", compiled(TURN=0.05))
        self.read_until(process.stderr, "loaded")
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=20)
        self.assertEqual((process.returncode, out), (130, b""))
        self.assertRegex(err, rb"saved\n.*P1 is out: .*: interrupted\n")

    def test_ctrl_c_waits_for_no_stuck_player_even_at_the_largest_table_and_names_its_line(self):
        saves = "import atexit; atexit.register(print, 'saved')\n"
        work_in(
            self,
            loops=source(saves + asks("os.mkdir('one')", "time.sleep(999)")),
            stubborn=source(
                asks("log = open('log', 'w')", "log.write('whole')", "os.mkdir('three')")
                + "    while 1:\n        try: time.sleep(999)\n        except BaseException: pass"
            ),
            deaf=source(asks("os.mkdir('two')", "sum(range(10**14))")),
        )
        seats = f"loops.py,deaf.py,stubborn.py{',auto' * 9997}"
        process = self.start(f"--simulate 1e6 --jobs 3 --seats {seats}", program=hasty(99))
        self.wait_for_files("one", "two", "three")
        os.killpg(process.pid, signal.SIGINT)
        err = process.communicate(timeout=20)[1].decode()
        self.assertRegex(
            err, r"saved\n.*P1 .* loops.py, line 6: interrupted.*\n.*P2 .*: interrupted"
        )
        self.assertEqual((process.returncode, Path("log").read_text()), (130, "whole"))

    def test_ctrl_c_cuts_no_atexit_function_short_and_gives_the_review_so_far(self):
        saver = source(STANDS) + textwrap.dedent("""
            import atexit
            os.mkdir(__name__)
            @atexit.register
            def save():
                with open(f"{__name__}.txt", "w") as model:
                    time.sleep(0.5)
                    model.write("whole")
        """)
        work_in(self, a=saver, b=saver)
        theirs = self.terminal()
        args = "--simulate 1e7 --jobs 1 --coach --rules simple --seats *.py"
        process = self.start(args, stderr=theirs, program=hasty(99))
        self.wait_for_files("a", "b")
        self.read_until(self.screen, "left")
        os.killpg(process.pid, signal.SIGINT)
        self.assertRegex(process.communicate(timeout=20)[0], rb"(?s)\A[\d, to]+games.*costing")
        self.assertEqual([Path(f"{name}.txt").read_text() for name in "ab"], ["whole"] * 2)

    def test_the_gradebook_says_how_far_a_seat_got_before_ctrl_c(self):
        waits = "n = 0\ndef after_game(self, *news):\n    self.n += 1\n    if self.n > 25:\n"
        waits += "        os.makedirs(str(self.n)); time.sleep(0.02)\n"
        work_in(self, slow=source(waits + STANDS))
        args = "--simulate 2000 --jobs 1 --coach --rules simple --style csv --seats auto slow.py"
        process = self.start(args, compiled(TURN=0.05))
        self.wait_for_files("60")
        process.send_signal(signal.SIGINT)
        whole, cut = csv.DictReader(process.communicate(timeout=20)[0].decode().splitlines())
        played = sum(int(cut[key]) for key in ("wins", "draws", "losses"))
        self.assertEqual((whole["out"], cut["out"]), ("", f"stopped after {played} of 2,000 games"))
        self.assertGreater(float(cut["mistakes_cost"]), 0)

    def test_a_ctrl_c_that_comes_during_an_atexit_function_does_not_cut_it_short(self):
        saves = """
            import atexit, signal
            @atexit.register
            def save():
                os.kill(os.getpid(), signal.SIGINT)
                if os.getppid() != int(os.environ["TESTER"]):  # it is an entry of a comparison
                    os.kill(os.getppid(), signal.SIGINT)
                    time.sleep(0.5)
                print("saved", file=os.sys.stderr)
        """
        work_in(self, bot=source(STANDS) + textwrap.dedent(saves))
        tester = {"TESTER": str(os.getpid())}
        processes = [
            self.start(f"{mode} --seed 1 --seats bot.py", hasty(99), tester)
            for mode in ("-a 1", "--simulate 1")
        ]
        self.assertEqual([each.communicate(timeout=20)[1] for each in processes], [b"saved\n"] * 2)

    def test_at_a_played_table_a_second_ctrl_c_ends_an_atexit_function_that_never_does(self):
        stuck = """
            import atexit, signal
            @atexit.register
            def save():
                log = open("log", "w")
                for word in ("first", "second", "third"):
                    log.write(word)
                    signal.raise_signal(signal.SIGINT)
        """
        work_in(self, bot=source(STANDS) + textwrap.dedent(stuck))
        process = self.start("-a 1 --seed 1 --seats bot.py")
        self.assertEqual((process.communicate(timeout=20)[1], process.returncode), (b"", 130))
        self.assertEqual(Path("log").read_text(), "firstsecond")

    def test_no_process_outlasts_the_time_limit_when_the_main_one_is_killed(self):
        holds = "pipe = open('pipe', 'w')\n"  # whose other end closes when the process has gone
        work_in(
            self,
            deaf=source(holds + asks("os.mkdir('one')", "sum(range(10**14))")),
            good=source(holds + "os.mkdir('two')\n" + STANDS),
        )
        pipe = self.named_pipe()
        process = self.start("--simulate 1e10 --jobs 2 --seats *.py", program=hasty())
        self.wait_for_files("one", "two")
        process.kill()
        self.assert_is_let_go(pipe)

    def test_a_comparison_that_is_terminated_leaves_no_file(self):
        work_in(self, bot=source("os.mkdir('begun')\n" + STANDS))
        temporary = folder_of(self)
        process = self.start("--simulate 1e10 --seats bot.py", environment={"TMPDIR": temporary})
        self.wait_for_files("begun")
        process.terminate()
        self.assertEqual((process.wait(20), os.listdir(temporary)), (-signal.SIGTERM, []))

    def test_a_players_own_processes_end_with_it(self):
        forks = "pipe = open('pipe', 'w')\nif not os.fork():\n    time.sleep(60); os._exit(0)\n"
        work_in(self, bot=source(forks + STANDS))
        pipe = self.named_pipe()
        self.assertEqual(self.start("--simulate 9 --seats bot.py").wait(20), 0)
        self.assert_is_let_go(pipe)

    def test_a_slow_player_at_the_front_does_not_keep_the_others_from_playing(self):
        slow = player_file(self, asks("time.sleep(0.1)", "return False"))
        quick = player_file(self, "import atexit; atexit.register(print, 'finished')\n" + STANDS)
        process = self.start(f"--simulate 9000 --jobs 1 --seed 1 --seats {slow} {quick}", hasty(99))
        self.assertEqual(self.read_until(process.stderr, "finished"), "finished\n")

    def test_a_pause_by_ctrl_z_puts_nobody_out(self):
        # By then its news is too long for the pipe, so that sending it has to wait as well.
        bets = "n = 0\ndef bet(self, funds):\n    self.n += 1\n"
        bets += "    if self.n == 30_000: print('far on')\n    return funds\n"
        kind = player_file(self, bets + STANDS)
        process = self.start(f"--simulate 35000 --seats {kind}", program=hasty())
        self.read_until(process.stderr, "far on")
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGCONT)
        self.assertEqual(process.wait(20), 0)
        self.assertIn(b"35,000 games", process.stdout.read())


class Limits(RealProcess):
    """A comparison asks little of the machine."""

    def assert_all_are_marked(self, limit, args, body=AUTO, files=6):
        folder = folder_of(self, **{f"p{n}": source(body) for n in range(files)})
        # The limit is set before Python starts, since some builds reserve all the memory they can.
        limited = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *PROGRAM]
        result = launch(f"{args} --seed 1 --seats *.py", program=limited, cwd=folder)
        self.assertEqual((result.status, result.err, result.out.count(".py")), (0, "", files))

    def test_a_low_limit_on_open_files_costs_only_jobs(self):
        self.assert_all_are_marked("-n 20", "--simulate 9 --jobs 128")

    @unittest.skipUnless(sys.platform == "linux", "needs a limit on address space")
    def test_a_low_limit_on_memory_costs_only_jobs(self):
        self.assert_all_are_marked("-v 500000", "--simulate 9 --jobs 16", files=16)

    @unittest.skipUnless(sys.platform == "linux", "needs a limit on address space")
    @unittest.skipIf("t" in getattr(sys, "abiflags", ""), "free threads reserve their own memory")
    def test_an_entrys_threads_reserve_little_memory(self):
        starts = "import threading\nfor _ in range(9): threading.Timer(0.1, id, [0]).start()\n"
        self.assert_all_are_marked("-v 250000", "--simulate 9", starts + AUTO)

    def test_no_file_is_written(self):
        self.assert_all_are_marked("-f 0", "--simulate 9", files=1)

    def test_a_low_limit_on_processes_keeps_fewer_entries_alive(self):
        import resource

        alone = "os.mkdir('alive'); import atexit; atexit.register(os.rmdir, 'alive')\n"
        work_in(self, a=source(alone + STANDS), b=source(alone + STANDS))
        limits = {resource.RLIMIT_NPROC: (15, 15)}  # pretended, since root has no such limit
        enter(self, mock.patch.object(resource, "getrlimit", lambda n: limits.get(n, (-1, -1))))
        self.assertEqual(run("--simulate 5000 --jobs 2 --seats *.py").status, 0)


class EntriesPrints(RealProcess):
    """Nobody's prints harm a comparison, whatever the reader of stderr does."""

    LOOPS = asks("open('looping', 'w').close()", "while True: print('more ' * 20)")

    def read_slowly(self, stream):
        text = b""
        while piece := stream.read(50_000):
            text += piece
            time.sleep(0.01)
        return text

    def test_a_reader_that_stalls_or_goes_puts_nobody_out(self):
        kind = player_file(self, asks("print('x' * 9999)", "return False"))
        stalls, goes = (
            self.start(f"--simulate 1200 --seed 1 --seats {kind}", program=hasty()) for _ in "ab"
        )
        goes.stderr.close()
        select.select([stalls.stderr], [], [], 20)
        time.sleep(0.7)  # which is past the time limit
        out, err = stalls.communicate(timeout=20)
        self.assertEqual((stalls.returncode, goes.wait(20), goes.stdout.read()), (0, 0, out))
        self.assertEqual(set(err.splitlines()), {b"x" * 9999})
        self.assertGreater(len(err), 10**7)

    def test_an_endless_print_puts_out_only_its_own_player_though_the_reader_stalls(self):
        good = "for _ in range(200): print('good'); time.sleep(0.001)\n" + STANDS
        work_in(self, loops=source(self.LOOPS), good=source(good))
        process = self.start("--simulate 50 --seed 1 --jobs 2 --seats loops.py good.py", hasty(1))
        self.wait_for_files("looping")
        time.sleep(1.2)
        out, err = process.communicate(timeout=20)
        self.assertRegex(out, rb"\nP2 .*\nOut: P1 \(loops.py\)\n\Z")
        self.assertRegex(err[-99:], rb"P1 is out: loops.py, line 5: no answer")
        self.assertEqual(err.count(b"good\n"), 200)
        self.assertLess(len(err), 3_000_000)

    def test_a_player_may_print_long_on_a_stalled_reader_and_endless_prints_still_end(self):
        long = source("for _ in range(3000): print('x' * 99)\n" + STANDS)
        work_in(self, a=long, b=long, c=long, x=source(self.LOOPS), y=source(self.LOOPS))
        program = compiled(TIME_LIMIT=1, TURN=0.05, MOST_WAITING=0)
        process = self.start("--simulate 9 --seed 1 --jobs 5 --seats *.py", program)
        self.wait_for_files("looping")
        time.sleep(1.5)
        self.assertTrue(process.communicate(timeout=20)[0].endswith(b"Out: P4 (x.py), P5 (y.py)\n"))

    def test_an_endless_print_is_named_by_its_line_wherever_the_time_limit_finds_it(self):
        work_in(self, **{f"p{n}": source(self.LOOPS) for n in range(6)})
        args = "--simulate 9 --seed 1 --jobs 2 --style json --seats *.py"
        seats = json.loads(launch(args, program=hasty(0.2)).out)["seats"]
        self.assertEqual(
            {seat["out"][2:] for seat in seats}, {".py, line 5: no answer in 0.2 seconds"}
        )

    def test_ctrl_c_in_an_endless_print_drops_what_is_far_behind_and_gives_the_report(self):
        says = "import atexit; atexit.register(os.mkdir, 'ended'); atexit.register(print, 'bye')\n"
        work_in(self, loops=source(says + self.LOOPS))
        program = compiled(TIME_TO_STOP=0.1, GRACE=0.4, MOST_WAITING=20_000_000)
        process = self.start("--simulate 9 --seed 1 --jobs 2 --seats basic loops.py", program)
        self.wait_for_files("looping")
        time.sleep(0.7)
        process.send_signal(signal.SIGINT)
        *lines, last = self.read_slowly(process.stderr).splitlines()
        self.assertEqual((process.wait(20), process.stdout.read()[:7]), (130, b"9 games"))
        self.assertRegex(last, rb"P2 is out: loops.py, line 6: interrupted")
        self.assertTrue(lines.pop().endswith(b"bye"))
        self.assertEqual(set(lines), {b"more " * 20})
        self.assertLess(len(lines) * 101, 4_000_000)

    def test_lines_are_whole_however_they_are_printed_by_players_side_by_side(self):
        def prints(name, first=""):
            lines = [
                f"print('{name}♠\\n{name}', end='', flush=True)",
                "time.sleep(0.001)",
                "print('♠')",
            ]
            return first + source(asks(*lines, "return False"))

        rewraps = "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.detach(), 'utf-8')\n"
        work_in(self, a=prints("a"), b=prints("b"), c=prints("c" * 999, rewraps))
        args = "--simulate 150 --seed 1 --jobs 8 --seats *.py"
        err = self.start(args, environment={"PYTHONUNBUFFERED": "1"}).communicate(timeout=20)[1]
        lines = Counter(err.decode().splitlines())
        self.assertEqual(lines, dict.fromkeys(["a♠", "b♠", "c" * 999 + "♠"], lines["a♠"]))

    def test_long_lines_are_whole_though_the_pipe_is_full(self):
        work_in(self, **{n: source(asks(f"print('{n}' * 70_000)", "return False")) for n in "abc"})
        err = launch("--simulate 30 --seed 1 --jobs 3 --seats *.py").err
        self.assertEqual({len(line) * len(set(line)) for line in err.splitlines()}, {70_000})

    def test_a_pause_by_ctrl_z_puts_nobody_out_though_it_fills_the_pipe(self):
        waits = "print('x' * 1_999_999)\n"  # an earlier turn's prints do not count against it
        waits += "def __init__(self):\n    os.mkdir('begun')\n"
        waits += "    while not os.path.exists('paused'): time.sleep(0.01)\n"
        waits += "    for _ in range(2000): print('x' * 99)\n"
        work_in(self, bot=source(waits + "time.sleep(0.06)\n" + STANDS))
        process = self.start("--simulate 9 --seats bot.py", hasty(0.5), stderr=subprocess.DEVNULL)
        self.wait_for_files("begun")
        process.send_signal(signal.SIGSTOP)
        os.mkdir("paused")
        time.sleep(1)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(20), 0)

    def test_a_print_cuts_no_atexit_function_short_when_the_main_process_is_killed(self):
        saves = "import atexit; atexit.register(lambda: [print('saving'), os.mkdir('saved')])\n"
        work_in(self, bot=source(saves + "os.mkdir('begun')\n" + STANDS))
        process = self.start("--simulate 1e10 --seats bot.py", compiled(TURN=0.05))
        self.wait_for_files("begun")
        process.kill()
        self.wait_for_files("saved")

    def test_a_line_that_is_longer_than_a_piece_keeps_all_its_letters(self):
        kind = player_file(self, "print('♠' * 100_000)\n" + STANDS)
        self.assertEqual(run(f"--simulate 1 --seed 1 --seats {kind}").err, "♠" * 100_000 + "\n")

    def test_a_process_that_a_player_lets_loose_does_not_hold_the_run_up(self):
        looses = """
            pipe = open("pipe", "w")
            if not os.fork():
                os.setsid()
                while os.path.exists("pipe"):
                    print(1)
                    time.sleep(0.01)
                os._exit(0)
            time.sleep(0.1)
        """
        work_in(self, bot=source(textwrap.dedent(looses) + STANDS))
        pipe = self.named_pipe()
        process = self.start("--simulate 9 --seats bot.py", hasty(99), stderr=subprocess.DEVNULL)
        self.assertEqual(process.wait(20), 0)
        self.assertIsNone(pipe.read())  # the loose process still holds the other end
        os.remove("pipe")
        self.assert_is_let_go(pipe)


class Keys(RealProcess):
    def sit(self, args):
        self.theirs = self.terminal()
        self.before = self.modes()
        self.process = self.start(
            args, compiled(PATIENCE=1.6), stdin=self.theirs, stdout=self.theirs
        )
        return self.read_until(self.screen, ">>> ")

    def modes(self):
        modes = termios.tcgetattr(self.theirs)
        modes[3] &= ~termios.PENDIN  # macOS sets this flag itself, on a return to whole lines
        return modes

    def type(self, keys, until=">>> "):
        self.keys.write(keys.encode())
        return self.read_until(self.screen, until)

    def test_a_terminal_gets_the_table_loses_letters_typed_in_a_pause_and_is_left_as_found(self):
        self.assertIn("q to leave", self.sit("--cards 'H:10 10 9 8'"))
        self.assertIn("\x1b[31m10♥", self.type("10\n"))
        self.type("s\n", until="▶ Dealer")
        time.sleep(0.1)  # the picture comes just before the pause
        self.assertRegex(self.type("Z"), r"\A[^Z]*wins \$10: 19 beats 18")  # Z is not echoed
        self.assertIn("moves right", self.type("stats\n"))  # nor is it part of this answer
        self.keys.write(b"n\nstray\n")
        self.assertEqual((self.process.wait(20), self.modes()), (0, self.before))
        self.assertFalse(select.select([self.theirs], [], [], 0)[0])  # the shell gets no stray key

    def test_keys_typed_while_a_bot_loads_thinks_or_ends_never_reach_the_shell(self):
        waits = "def wait():\n    print('wait', flush=True); select.select([0], [], [], 20)\n"
        for body in (
            "wait(); 1 / 0",
            asks("Bold.wait()", "1 / 0"),
            "import atexit; atexit.register(wait)\n" + STANDS,
        ):
            with self.subTest(body):
                path = folder_of(self, bot="import select; " + source(waits + body)) / "bot.py"
                theirs = self.terminal()
                args = f"--seats {shlex.quote(str(path))} --games 1 --cards K,K,9,9"
                process = self.start(
                    args, program=compiled(PATIENCE=0), stdin=theirs, stdout=theirs
                )
                self.read_until(self.screen, "wait")
                self.keys.write(b"stray\n")
                process.wait(20)
                self.assertFalse(select.select([theirs], [], [], 0)[0])

    def test_a_stand_typed_from_habit_on_21_is_not_the_next_seats_answer(self):
        self.sit("-p 2 --bet 10 --cards '5 2 6 6 3 10 10 2'")
        self.type("h\n", until="21  stands")
        self.assertIn("P2, hit or stand?", self.type("s\n"))
        self.assertIn("Better to", self.type("hint\n"))

    def test_enter_while_the_dealer_draws_skips_the_wait_and_answers_nothing(self):
        self.sit("--cards '10 2 6 2 2 2 3 3 3 4 10 10 6 10 9'")
        self.type("50\n")
        self.type("s\n", until="▶ Dealer")
        self.assertLess(self.type("\n", until="loses $50").count("▶ Dealer"), 2)
        self.assertIn("Another game?", self.type("\n\n"))
        self.assertIn("game 1", self.type("stats\n"))

    def test_the_arrow_keys_edit_the_line(self):
        try:
            import readline  # noqa: F401
        except ImportError:
            self.skipTest("this Python has no readline")
        self.assertNotIn("\x1b", self.sit("--style plain --cards K,K,9,8"))
        self.type("5\x1b[D2\n")
        self.assertIn("wins 25", self.type("s\n", until="game? "))

    def test_a_resize_or_a_return_from_the_background_leaves_the_game_where_it_was(self):
        self.sit("--bet 5 --cards K,K,9,8")
        self.resize(self.theirs, 62)
        for number in (signal.SIGSTOP, signal.SIGCONT, signal.SIGWINCH) * 5:
            self.process.send_signal(number)
        self.assertRegex(self.type("hint\n", until="Better"), r"(?s)on 17 {15}game 1.*  19")

    def test_ctrl_c_while_the_dealer_draws_takes_no_bet_back_and_is_recorded_so(self):
        for more in ("", "--games 9"):
            with self.subTest(more=more):
                path = folder_of(self) / "run.in"
                record = f"--record {shlex.quote(str(path))}"
                self.sit(f"--cards '10 2 7 2 2 2 3 3 4' --bet 10 {record} {more}")
                self.type("s\n", until="▶ Dealer")
                self.process.send_signal(signal.SIGINT)
                self.assertIn("P1  $90", self.read_until(self.screen, "18 beats 17"))
                self.assertEqual(self.process.wait(20), 130)
                replayed, _ = replay(path)
                funds = re.findall(r"P1 \(\$\): (\d+)", replayed.out)
                self.assertEqual((replayed.status, funds[-1]), (0, "90"))

    def test_ctrl_c_in_a_bots_pause_takes_effect_at_the_games_end(self):
        theirs = self.terminal()
        process = self.start("--seats auto --games 9 --cards K,K,8,9", stdin=theirs, stdout=theirs)
        self.read_until(self.screen, "stands")
        process.send_signal(signal.SIGINT)
        self.assertNotIn("game 2", self.read_until(self.screen, "19 beats 18"))
        self.assertEqual(process.wait(20), 130)

    def test_an_automatic_run_is_plain_even_at_a_terminal(self):
        theirs = self.terminal()
        self.start("/d:8 /p:3 /a:2", stdin=theirs, stdout=theirs)
        self.assertNotIn("\x1b", self.read_until(self.screen, "auto game 2"))


class TableStyle(unittest.TestCase):
    def watch(self, args, script="", size=(80, 24), enter=False, **environment):
        """Play at a pretended terminal; return its output and pictures. A pause is <seconds>."""

        def wait(pacer, seconds):
            if seconds:
                sys.stdout.writelines([f"<{seconds:.2f}>"])
            return enter and seconds > bj.Pacer.QUIET

        with (
            mock.patch.dict(os.environ, {"TERM": "xterm", "NO_COLOR": "1"} | environment),
            mock.patch.object(sys, "platform", "linux"),  # so that no real console is asked
            mock.patch.multiple(
                bj,
                is_terminal=lambda stream: stream.isatty(),
                window_size=lambda stream: (size[0] - 1, size[1] - 1),
            ),
            mock.patch.object(bj.Pacer, "wait", wait),
        ):
            out = run(args, script, keyboard=True, screen=True).out
        return out, re.sub(r"\x1b\[[JK]", "", out).split("\x1b[H")[1:]

    def test_every_picture_fits_the_window(self):
        long_hand = "-d 3 --bet 1 --games 1 --cards A,9,A,9,A,A,A,A,6,A,A,A,A,A"
        for columns, args in itertools.product(
            (60, 80),
            [
                long_hand,
                "-p 10 --seed 1",
                "-p 40 -d 4 --bet 5 --seed 1",
                "--rules simple -p 3 --seed 1",
                "--seats 李小龍=human,noisy,noisy,noisy -s --funds 1e12 --seed 2",
            ],
        ):
            script = "max\ncount\nx\nhint\n" + "h\n" * 10
            for picture in self.watch(args, script, (columns, 24))[1]:
                with self.subTest(args=args, columns=columns):
                    lines = re.sub(r"<[\d.]+>|(?<=>>> ).*", "", picture).splitlines()
                    self.assertLess(max(map(bj.width_of, lines)), columns, picture)
                    if "hit or stand" in picture:
                        self.assertLess(picture.partition(">>>")[0].count("\n"), 23, picture)
                        self.assertIn("▶", picture)

    def test_a_crowd_shows_the_dealer_and_the_seat_in_play(self):
        pictures = self.watch("-p 40 -d 4 --bet 5 --seed 1", "s\n")[1]
        picture = next(each for each in pictures if "P2, hit" in each)
        self.assertEqual(re.findall(r"(?m)^. (Dealer|P\d+) ", picture), ["Dealer", "P2"])

    def test_a_finished_game_shows_every_card_and_every_seat_once(self):
        args = "--seats " + ",".join(["auto"] * 40) + " -d 4 --seed 1"
        picture = self.watch(args, "count\nn\n", (40, 24))[1][-1]
        (game,) = games(args)
        held = [card for seat in (game["dealer"], *game["seats"]) for card in seat["cards"]]
        self.assertEqual(re.findall(r"\w+[♠♥♦♣]", picture), [c[2:] + bj.SUITS[c[0]] for c in held])

    def test_each_of_the_dealers_cards_gets_a_pause(self):
        pictures = self.watch("--bet 1 --games 1 --cards K,2,Q,3,4,8", "s\n")[1]
        paced = [each.splitlines()[3] for each in pictures if re.search(r"<0\.[4-7]", each)]
        self.assertEqual([line.split()[-1] for line in paced], ["5", "9", "17"])
        self.assertIn("17  stands", pictures[-1])

    def test_between_two_prompts_nobody_waits_over_three_seconds(self):
        for bots, more in itertools.product((0, 6, 40), ("", "--games 9")):
            with self.subTest(bots=bots, more=more):
                args = f"--seats {'noisy,' * bots}human,auto -d 5 --bet 1 --seed 1 {more}"
                for between in self.watch(args, "s\ny\n" * 9)[0].split(">>>"):
                    self.assertLessEqual(sum(map(float, re.findall(r"<([\d.]+)>", between))), 3.05)

    def test_enter_skips_the_pauses_up_to_the_next_prompt_only(self):
        out = self.watch("--bet 1 --cards K,2,Q,3,4,8,K,2,Q,3,4,8", "s\ny\ns\n", enter=True)[0]
        self.assertEqual(re.findall(r"<([\d.]+)>", out), ["0.75", "0.50"] * 2)

    def test_a_result_is_held_when_no_question_holds_it(self):
        pictures = self.watch("--seats auto --games 2 --cards K,K,Q,9")[1]
        self.assertRegex("".join(pictures), r"(?s)20 beats 19[^·]*<1\.\d\d>")

    def test_each_result_gives_its_reason(self):
        for cards, reason in {
            "A,9,K,9": "wins $10: blackjack",
            "K,9,6,9,K": "loses $10: bust",
            "K,9,7,7,K": "wins $10: dealer busts",
            "K,9,7,9": "loses $10: 18 beats 17",
            "A,9,7,9": "soft 18  draws: 18 ties 18",
        }.items():
            with self.subTest(cards=cards):
                self.assertIn(reason, run(f"--style table -a 1 --cards {cards}").out)

    def test_a_dealer_who_draws_nothing_because_no_seat_is_left_says_so(self):
        for cards, is_said in {"K,2,6,K,K": True, "A,2,K,K": True, "K,2,7,K,5": False}.items():
            with self.subTest(cards=cards):
                out = run(f"--style table -a 1 --cards {cards}").out
                self.assertEqual("12  no seat left to beat" in out, is_said)

    def test_a_newcomer_is_told_once_what_each_prompt_takes(self):
        pictures = self.watch("--cards K,K,9,8,K,K,9,8", "5\ns\ny\n5\n")[1]
        told = [re.findall(r"Type (a bet|h to hit)|(your bet|hit or stand)", p) for p in pictures]
        self.assertEqual(
            ["".join(found) for picture in told for found in picture],
            ["a bet", "your bet", "h to hit", "hit or stand", "your bet", "hit or stand"],
        )

    def test_with_no_bets_the_hint_and_the_coach_speak_of_points(self):
        out = self.watch("--rules simple --cards 10,7,6,10", "hint\ns\n")[0]
        self.assertRegex(out, r"(?s)1 point a game.*that loses 0\.39 points, and")
        self.assertRegex(self.watch("--rules simple --cards 2,7,2", "s\n")[0], r"by \S+ points on")

    def test_large_amounts_have_commas(self):
        out = run("--style table -a 1 --funds 1e6 --bet 2000 --cards K,K,Q,9").out
        self.assertRegex(out, r"(?s)-\$2,000.*\$1,002,000.*wins \$2,000")

    def test_wins_are_green_and_losses_red(self):
        out = self.watch("--seats auto,auto --games 1 --cards K,K,K,Q,8,9", NO_COLOR="")[0]
        self.assertRegex(out, r"(?s)\[32mwins \$10.*\[31mloses \$10")

    def test_a_seat_that_is_broke_says_so_and_so_does_the_end(self):
        pictures = self.watch("-p 2 --cards K,K,K,8,Q,9,Q,Q,8,9", "max\n1\ns\ns\ny\nmax\ns\n")[1]
        self.assertRegex(pictures[-1], r"(?s)P1  \$0.*out of funds.*P2.*All players are out")

    def test_a_bots_seat_says_its_kind_in_both_layouts_and_in_the_summary(self):
        for others in ("", ",auto" * 6):
            with self.subTest(others=others):
                picture = self.watch(f"--seats Bo=timid,human{others} --games 2 --bet 1", "s\ns\n")[
                    1
                ][-1]
                self.assertRegex(picture, r"(?s)Bo.{1,50}\(timid\).*\nBo \(timid\) .*\nP2  ")
                self.assertNotIn("(human)", picture)

    def test_a_run_of_one_game_ends_with_its_table_and_no_summary(self):
        args = "--rules simple --seats human,even,noisy,random --seed 5"
        picture = self.watch(args, "s\n")[1][-1]
        self.assertRegex(picture, r"(?s)Dealer.*P4")
        self.assertLess(picture.count("\n"), 23)
        self.assertIn("blackjacks", self.watch(f"{args} --summary", "s\n")[0])
        self.assertNotIn("blackjacks", self.watch(f"{args} --games 2 --no-summary", "s\ns\n")[0])

    def test_the_hint_and_the_odds_speak_in_words(self):
        for cards, words in {
            "10,7,6": "Better to hit: on average that loses $4.09, and standing loses $4.76.",
            "10,6,10": "Better to stand: on average that wins $7.03, and hitting loses $8.52.",
        }.items():
            with self.subTest(cards=cards):
                self.assertIn(words, self.watch(f"-d 6 --bet 10 --cards {cards}", "hint\n")[0])
        odds = "Next card busts 61% (low 2-6: 39%, middle 7-9: 23%, high 10-A: 39%)"
        self.assertIn(odds, self.watch("-d 6 --bet 10 --cards 10,7,6")[0])
        self.assertRegex(self.watch("--rules simple --cards 2,2,2")[0], "low 1-6.*high 10-11")
        self.assertNotIn("Next card", self.watch("--bet 10 --cards 10,7,6 --no-odds")[0])

    def test_a_mistake_and_its_reason_stay_to_the_end_of_the_game_and_no_longer(self):
        pictures = self.watch("--cards '10 6 3 10 2 10' --bet 10", "h\ns\ny\n")[1]
        lesson = r"hit on 13 against 6.*\n  A hit busts 39% .* only if the dealer busts \(42%\)"
        self.assertRegex(next(each for each in pictures if "Another game" in each), lesson)
        self.assertNotIn("mistake:", pictures[-1])
        self.assertNotIn("chart's play", "".join(pictures))

    def test_a_finished_game_keeps_every_mistake_however_many_there_were(self):
        out = self.watch("-p 10 -d 6 --bet 1 --cards " + "2," * 22, "s\n" * 10)[1][-1]
        self.assertEqual(out.count("mistake:"), 10)

    def test_the_coach_says_when_a_mistake_was_the_charts_play(self):
        out = self.watch("--cards '10 4 2 10' --bet 10", "s\n")[0]
        self.assertIn("That was the chart's play: the unseen cards make the difference.", out)

    def test_the_summary_gives_the_cost_in_all_and_the_three_costliest_habits(self):
        cards = "K 7 6 Q  K 8 6 Q  2 7 3 Q  K 7 5 Q  K 7 4 Q"
        out = self.watch(f"-d 6 --bet 10 --games 5 --cards '{cards}'", "s\n" * 5)[1][-1]
        total, *habits = out[out.index("P1: 0 of 5") :].splitlines()
        self.assertRegex(total, r"mistakes cost \$[\d.]+ in all")
        self.assertEqual([habit.split()[3] for habit in habits], ["5", "14", "16"])
        self.assertRegex(habits[2], r"stand on hard 16 against 7, 8: 2 times, \$1\.\d\d")

    def test_a_person_who_never_had_a_move_gets_no_review(self):
        out = self.watch("--bet 1 --games 1 --summary --cards A,9,K")[0]
        self.assertRegex(out, "blackjacks")
        self.assertNotIn("moves right", out)

    def test_when_only_bots_have_funds_the_table_says_so_and_enter_ends_the_run(self):
        args = "--seats human,basic --cards K,K,K,8,Q,9"
        out = self.watch(args, "max\ns\n\n")[0]
        self.assertIn("No person has funds left", out)
        self.assertNotIn("game 2", out)
        self.assertIn("game 2", self.watch(args, "max\ns\ny\n")[0])
        self.assertIn("game 2", self.watch("--seats basic --seed 1", "\n")[0])

    def test_ctrl_c_between_two_payments_lets_the_game_finish(self):
        hear_ctrl_c(self)
        with mock.patch.object(
            bj.TableStyle, "settled", lambda *_: signal.raise_signal(signal.SIGINT)
        ):
            out = self.watch("--seats auto,auto --games 9 --cards K,K,K,7,8,9")[0]
        self.assertRegex(out, r"(?s)19 beats 17.*19 beats 18")
        self.assertNotRegex(out, "You left|game 2")

    def test_after_a_pause_ctrl_c_still_stops_a_players_code_and_a_second_press_does_no_more(self):
        hear_ctrl_c(self)
        body = asks(
            "try:", f"    {PRESS}; print('went on')", "finally:", f"    {PRESS}; print('tidy')"
        )
        out = self.watch(f"--seats auto {player_file(self, body)} --cards K,K,K,7,8,9")[0]
        self.assertIn("tidy", out)
        self.assertNotIn("went on", out)

    def test_the_heading_says_when_nobody_has_a_blackjack(self):
        self.assertIn("no blackjacks", self.watch("--rules totals")[0])
        self.assertNotIn("no blackjacks", self.watch("")[0])

    def test_quitting_inside_a_game_keeps_to_the_tables_wording(self):
        picture = self.watch("--bet 10 --cards 10,7,6", "q\n")[1][-1]
        self.assertRegex(picture, r"(?s)▒.*You left this game: open bets are returned\.\n\Z")

    def test_enter_is_offered_only_for_a_bet_that_can_be_repeated(self):
        for bet, offer in [(50, "(1 to 50, Enter for 50)"), (51, "(1 to 49)")]:
            with self.subTest(bet=bet):
                self.assertIn(offer, self.watch("--cards '10 10 8 9'", f"{bet}\ns\ny\n")[0])

    def test_a_reply_is_whole_in_a_small_window(self):
        for command, start in {"hint": "Better to", "count": "Unseen", "chart": "basic:"}.items():
            with self.subTest(command=command):
                picture = self.watch("-p 3 --bet 1 --seed 3", f"{command}\n", (60, 10))[1][1]
                self.assertIn(start, "".join(picture.partition(">>>")[0].splitlines()[-10:]))

    def test_the_help_leaves_the_hands_in_view_at_60_by_20(self):
        picture = self.watch("--bet 10 --seed 3", "help\n", (60, 20))[1][1]
        in_view = picture.partition(">>>")[0].splitlines()[-20:]
        self.assertRegex("\n".join(in_view), r"(?s)Dealer.*▶ P1.*bust.*Hi-Lo")

    def test_what_a_player_prints_is_not_drawn_over(self):
        kind = player_file(self, asks("print('so?\\a', hand.total)", "return False"))
        pictures = self.watch(f"--seats {kind} human --bet 1 --cards 2,K,9,3,Q,9", "s\n")[1]
        self.assertIn("\nso?\\x07 5\n", next(each for each in pictures if ">>>" in each))
        self.assertNotIn("so?", pictures[-1])

    def test_what_a_player_prints_on_stderr_stays_with_its_own_game(self):
        kind = player_file(self, asks("print('so?', hand.total, file=os.sys.stderr)", "return 0"))
        with mock.patch.object(io, "StringIO", Window):  # stderr is the terminal too
            pictures = self.watch(f"--seats {kind} --games 2 --cards 2,K,3,9,4,K,5,9")[1]
        self.assertEqual(re.findall(r"so\? (\d)", pictures[-1]), ["9"])

    def test_the_line_about_inherited_moves_is_in_view_at_the_first_prompt(self):
        work_in(self, bot=InheritedMoves.BOT + "    def __init__(self): print('x' * 3000)")
        with mock.patch.object(io, "StringIO", Window):  # stderr is the terminal too
            pictures = self.watch("--seats bot.py,human --bet 1 --cards K,K,9,9,9,9")[1]
        asking = next(each for each in pictures if ">>>" in each)
        self.assertIn(InheritedMoves.LINE.strip(), asking.splitlines()[-10:])

    def test_a_blackjack_and_a_bots_move_each_get_a_pause(self):
        pictures = self.watch("--seats human,auto --bet 1 --games 1 --cards A,K,9,K,8,9")[1]
        paused = [re.search(r"▶ (\w+)", each)[1] for each in pictures if "<" in each]
        self.assertEqual(paused, ["P1", "P2", "Dealer"])

    def test_a_finished_game_and_a_shuffle_are_not_drawn_over(self):
        pictures = self.watch("-p 4 -a 3 --style table --seed 1")[1]
        self.assertEqual(sum(picture.endswith("\n" * 23) for picture in pictures), 2)
        self.assertIn("The cards are shuffled.", pictures[-1])

    def test_the_shoes_order_is_under_the_table_or_if_long_above_it(self):
        self.assertIn("random order", self.watch("/d:2 /s")[1][0])
        self.assertRegex(self.watch("/d:8 /s")[0], r"(?s)random order.*Dealer.*Scroll up")

    def test_a_long_run_of_bots_hurries(self):
        out, pictures = self.watch("--seats auto --games 400 --funds 1e6 --seed 1")
        self.assertEqual(len(pictures), 400)
        self.assertLess(sum(map(float, re.findall(r"<([\d.]+)>", out))), 30)

    def test_hearts_and_diamonds_are_red(self):
        out = self.watch("--seats auto --cards KH,KS,KD,KC", NO_COLOR="")[0]
        self.assertEqual(set(re.findall(r"\[31mK (.)", out)), {"♥", "♦"})

    def test_wide_letters_take_two_columns_and_accents_none(self):
        self.assertEqual(list(map(bj.width_of, ["李", "e\u0301", "\x1b[31m♥\x1b[0m"])), [2, 1, 1])

    def test_the_table_is_the_default_only_when_both_ends_are_terminals(self):
        enter(self, mock.patch.object(bj, "is_terminal", lambda stream: stream.isatty()))
        for ends in ({"keyboard": True}, {"screen": True}):
            with self.subTest(ends=ends):
                self.assertIn("place your bets", run("--seed 1", **ends).out)

    def test_a_reply_stays_until_the_next_answer(self):
        pictures = self.watch("--bet 1 --cards K,7,6,K", "x\nhint\ncount\n")[1]
        found = [[word for word in ("! ", "Better", "Hi-Lo") if word in p] for p in pictures]
        self.assertEqual(found[:4], [[], ["! "], ["Better"], ["Hi-Lo"]])

    def test_colour_and_escape_codes_are_left_out_on_request(self):
        args, colour = "--seats auto --cards H:K", r"\x1b\[\d*m"
        self.assertRegex(self.watch(args, NO_COLOR="")[0], colour)
        self.assertNotRegex(self.watch(args)[0], colour)
        self.assertNotIn("\x1b", self.watch(args, TERM="dumb", NO_COLOR="")[0])

    def test_there_are_no_pauses_away_from_a_terminal(self):
        with mock.patch.object(time, "sleep") as sleep:
            run("--style table --seats human,noisy --bet 1 --games 3 --seed 1", "s\n" * 3)
        self.assertEqual(sum(call.args[0] for call in sleep.call_args_list), 0)


class WindowsConsole(unittest.TestCase):
    def setUp(self):
        enter(self, mock.patch.object(sys, "platform", "win32"))
        enter(self, mock.patch.object(bj, "is_terminal", lambda stream: True))
        enter(self, mock.patch.dict(os.environ, TERM=""))
        self.kernel = mock.Mock(**{"GetStdHandle.return_value": 7})
        enter(self, mock.patch("ctypes.windll", mock.Mock(kernel32=self.kernel), create=True))

    def test_a_console_that_refuses_escape_codes_gets_none_and_each_is_left_as_found(self):
        for obeys in (True, False):
            with self.subTest(obeys=obeys):
                self.kernel.SetConsoleMode.return_value = obeys
                with contextlib.ExitStack() as undo:
                    self.assertEqual(bj.obeys_escapes(Window(), undo), obeys)
                self.kernel.SetConsoleMode.assert_called_with(mock.ANY, 0)

    def test_keys_typed_ahead_are_dropped_and_only_enter_ends_a_pause(self):
        for keys, skipped in [(["n"], False), (["s", "\r", "x"], True)]:
            with self.subTest(keys=keys):
                console = mock.Mock(kbhit=keys.__len__, getwch=functools.partial(keys.pop, 0))
                with mock.patch.dict(sys.modules, msvcrt=console):
                    self.assertEqual((bj.wait_for_enter(0), keys), (skipped, []))


class Summary(unittest.TestCase):
    def test_the_summary_adds_up_the_games(self):
        args = "-a 200 --funds 1e6 --seats martingale --seed 1"
        seats = [game["seats"][0] for game in games(args)]
        n = Counter(seat["result"] for seat in seats)
        expected = [
            200,
            n["win"] + n["blackjack"],
            n["draw"],
            n["loss"] + n["bust"],
            n["blackjack"],
        ]
        expected += [n["bust"], seats[-1]["funds"] - 10**6]
        row = run(f"{args} --summary").out.splitlines()[-1].split()
        self.assertEqual([int(cell.replace(",", "")) for cell in row[1:-1]], expected)

    def test_a_game_counts_once_from_the_moment_that_a_seat_is_settled(self):
        out = run("-p 2 --bet 1 --cards A,K,9,K,9,9 --summary", "stats\nstats\ns\nstats").out
        self.assertEqual(re.findall(r"(?m)^P\d +(\d) ", out), [*"10", *"10", *"11", *"11"])

    def test_the_sparkline_spans_the_whole_run_in_few_points(self):
        cards = "K 9 K 9 " * 40 + "9 K 9 K " * 40  # forty wins, and then forty losses
        out = run(f"-a 80 -d 60 --cards '{cards}' --summary").out
        self.assertRegex(out.split()[-1], r"\A▁[▁-▇]{4,10}█[▁-▇]{4,10}▁\Z")

    def test_a_long_run_needs_no_more_memory_than_a_short_one(self):
        def peak(count):
            with open(os.devnull, "w") as out, contextlib.redirect_stdout(out):
                tracemalloc.start()
                bj.main(["-a", str(count), "--funds", "1e9", "--seed", "1"])
                size = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
            return size

        peak(500)  # fills the caches
        self.assertLess(peak(2000), peak(300) + 20_000)


class SimpleGames(unittest.TestCase):
    def test_the_simple_rules_play_one_game_unless_more_are_asked_for(self):
        counts = [
            len(games(f"--rules simple --seats auto {more}", "y")) for more in ("", "--games 3")
        ]
        self.assertEqual(counts, [1, 3])

    def test_simple_seats_are_not_limited_by_decks(self):
        self.assertEqual(len(games("--rules simple -p 500 -a 1")[0]["seats"]), 500)

    def test_an_abandoned_simple_game_shows_no_funds(self):
        self.assertRegex(run("--rules simple --cards 2,2,2,2", "q").out, r"abandoned.*\n\Z")

    def test_the_help_speaks_only_of_what_the_rules_have(self):
        self.assertNotRegex(
            run("--rules simple --cards 10,9,10,9", "help\ns").out, r"\bbets?\b|Hi-Lo|once"
        )
        self.assertNotIn("wins at once", run("--rules totals", "help").out)
        self.assertRegex(run("--seed 1", "help").out, r"(?s)wins at once.*open bets.*Hi-Lo")

    def test_the_help_says_what_bust_and_hard_mean_and_what_the_charts_columns_are(self):
        out = run("--seed 1", "help").out
        self.assertRegex(out, r'(?s)Over 21 is "bust".*other is "hard".*columns are the dealer')


# ==== Command line ================================================================================


class Options(unittest.TestCase):
    def test_slash_options_work_in_every_form(self):
        expected = run("-p 3 -d 2 -a 1 -s --seed 1")
        for form in [
            "/p:3 /d:2 /a:1 /s",
            "/P=3 /D2 /A:1 /S",
            "p:3 d:2 a:1 S:/",
            "/p 3 D:/ 2 /a1 -s",
        ]:
            with self.subTest(form=form):
                self.assertEqual(run(f"{form} --seed 1"), expected, form)

    def test_a_value_is_never_taken_for_a_slash_option(self):
        self.assertEqual(shoe_order("--cards D:6")[0], 22)
        for seats in ("d:/p.py:A", "auto d:/p.py:A", "auto d:p.py"):
            with self.subTest(seats=seats):
                self.assertRegex(run(f"--seats {seats}").err, r"no file d:/?p\.py")
        self.assertEqual(run("--seats auto /d:2 /a:1 --seed 1"), run("-d 2 -a 1 --seed 1"))

    def test_cards_are_read_in_every_form(self):
        for form in ["S:A H:10", "as,10h", "A♠, TH", "a♠\ufe0f\n♥10", "A h:t"]:
            with self.subTest(form=form):
                self.assertEqual(shoe_order(f"--cards '{form}'")[:2], [0, 37], form)

    def test_cards_take_the_lowest_free_number_and_suited_ones_choose_first(self):
        self.assertEqual(shoe_order("-d 2 --cards 'A AS A AS A A'")[:6], [1, 0, 2, 52, 3, 53])

    def seats(self, words):
        return [(seat["name"], seat["kind"]) for seat in games(f"-a 1 --seats {words}")[0]["seats"]]

    def test_seats_are_named_by_place_unless_given_a_name(self):
        for words in ("'Human, Ann Lee = EVEN ,timid'", "human, 'Ann Lee=even' timid"):
            with self.subTest(words=words):
                self.assertEqual(
                    self.seats(words), [("P1", "auto"), ("Ann Lee", "even"), ("P3", "timid")]
                )

    def test_a_pattern_seats_its_files_in_order_whether_or_not_the_shell_expands_it(self):
        work_in(self, **dict.fromkeys(["c__b", "c__a", "c__Lee, A [1]"], source(STANDS)))
        paths = [os.path.join("c", name) for name in ("Lee, A [1].py", "a.py", "b.py")]
        for words in ("c/*.py", shlex.join(paths)):
            with self.subTest(words=words):
                self.assertEqual([kind for _, kind in self.seats(words)], paths)
        self.assertEqual(self.seats("auto,c/?.py:Bold")[2], ("P3", paths[2] + ":Bold"))

    def test_a_named_file_is_not_split_at_a_comma_and_a_pattern_reaches_any_depth(self):
        work_in(self, **dict.fromkeys(["roe, sam", "c__bot", "c__x__y__bot"], source(STANDS)))
        self.assertEqual(self.seats("'Sam=roe, sam.py'"), [("Sam", "roe, sam.py")])
        self.assertEqual(len(self.seats("c/**/bot.py")), 2)

    def test_only_a_star_or_a_question_mark_is_wild_and_a_pattern_may_hold_a_comma(self):
        folders = ["hw[2]", "hw2", "Intro, Section 2"]
        work_in(self, **{f"{name}__bot": source(STANDS) for name in folders})
        for name in folders:
            with self.subTest(name):
                path = os.path.join(name, "bot.py")
                self.assertEqual(self.seats(f"'{name}/*.py'"), [("P1", path)])
                self.assertEqual(self.seats(f"'Al={name}/bo?.py:Bold'"), [("Al", f"{path}:Bold")])
        self.assertIn("there is no file hw[23]/bot.py", run("--seats hw[23]/bot.py").err)

    def test_a_second_seats_adds_to_the_first(self):
        self.assertEqual(self.seats("even --seats timid"), [("P1", "even"), ("P2", "timid")])

    def test_a_leading_tilde_is_the_home_folder(self):
        home = folder_of(self, c__a=source(STANDS), c__b=source(STANDS))
        enter(self, mock.patch.dict(os.environ, HOME=str(home), USERPROFILE=str(home)))
        paths = [Path(kind) for _, kind in self.seats("'~/c/*.py'")]
        self.assertEqual(paths, [home / "c/a.py", home / "c/b.py"])
        self.assertEqual(self.seats("'auto,Al=~/c/a.py:Bold'")[1], ("Al", "~/c/a.py:Bold"))
        self.assertIn("for a folder's files", run("--seats '~/c'").err)

    def test_auto_0_is_off(self):
        self.assertEqual(
            run("-a 0 --games 1 --seed 1", "10\ns"), run("--games 1 --seed 1", "10\ns")
        )

    def test_the_limits_themselves_are_allowed(self):
        (game,) = games("-p 10000 -d 1000 --funds 1e12 --seed 1e100 -a 1")
        self.assertEqual(len(game["seats"]), 10_000)

    def test_help_fits_about_one_screen(self):
        for flag in ("-h", "--help", "/?"):
            with self.subTest(flag=flag):
                status, out, _ = run(flag)
                self.assertEqual(status, 0)
                self.assertIn("examples", out)
                self.assertLess(len(out.splitlines()), 40)
                self.assertLess(max(map(len, out.splitlines())), 80)
        self.assertEqual(run("--version").out, f"blackjack {bj.__version__}\n")

    def test_bad_options_are_refused_in_one_line_before_the_deal(self):
        for args, cause in {
            "--nonsense": "--nonsense",
            "--summ": "try --summary",
            "--cards S:A D:6": "put the list in quotes",
            "--deck 6": "try --decks",
            "--sed=1": "try --seed",
            "--seats .": "*.py",
            "--seats Ann,Bob": "Ann=human",
            "--seats no/such/*.py": "no file matches",
            "--cards=--": "--cards",
            "--seats=--": "--seats",
            "/p:--": "--players",
            "--record no/such/folder.in": "--record",
            "/x": "/x",
            "-p 0": "from 1 to 10,000",
            "-p 10001 --rules simple": "from 1 to 10,000",
            "--rules simple --seats " + "auto," * 10_000 + "auto": "from 1 to 10,000",
            "/d:1001": "from 1 to 1,000",
            "--funds 1000000000001": "out of range",
            "--funds 1.000": "ambiguous",
            "--seed -1": "from 0",
            "-p 21 -d 2": "use -d 3",
            "--rules poker": "casino",
            "--seats wizard": "unknown player 'wizard'",
            "--seats human,,even": "unknown player ''",
            "--seats P2=auto,auto": "'P2' is taken",
            "--seats dealer=auto": "'dealer' is taken",
            "--cards 1": "not a card",
            "--style csv": "--simulate and --exact",
            "--chart --style csv": "--simulate and --exact",
            "--cards ,": "empty",
            "--cards AS,as": "add decks",
            "--cards K,K,K,K,KH": "add decks",
            "--order 52": "from 0 to 51",
            "--order 3,4,3": "numbered 3",
            "--rules simple --cards 12": "from 1 to 11",
        }.items():
            with self.subTest(args[:40]):
                result = run(args)
                self.assertEqual(result[:2], (2, ""))
                self.assertRegex(result.err, rf"\Ablackjack: .*{re.escape(cause)}.*\n\Z")

    def test_an_option_that_would_be_ignored_is_refused(self):
        for_play = ["-a 1", "--games 1", "--funds 5", "-s", "--cards K", "--order 1", "--odds"]
        for_play += ["--summary", "--strict", "--record x"]
        for mode, extras in {
            "--seats auto": ["-p 1", "--odds", "--coach", "--jobs 1"],
            "--cards K": ["--order 1"],
            "-a 1": ["--games 1", "--odds"],
            "--rules simple": ["-d 1", "-s", "--order 1", "--bet 1", "--funds 100"],
            "--simulate 1": for_play,
            "--exact": [*for_play, "--coach", "--simulate 1", "--seed 0", "--bet 1"],
            "--chart": [*for_play, "--coach", "--simulate 1", "--seed 0", "--bet 1", "--exact"],
        }.items():
            for extra in extras:
                with self.subTest(extra=extra):
                    result = run(f"{mode} {extra}")
                    self.assertEqual(result[:2], (2, ""), (mode, extra))
                    self.assertIn("has no effect", result.err)


if __name__ == "__main__":
    if sys.argv[1:2] != ["--store"]:
        # This imports the file afresh, since a comparison cannot see the classes of __main__.
        unittest.main(module=Path(__file__).stem)
    for name in sys.argv[2:] or sys.exit(__doc__):
        path = HERE / "transcripts" / f"{Path(name).name.removesuffix('.in')}.in"
        try:
            store(path)
        except (AssertionError, OSError) as error:
            sys.exit(f"cannot store {name}: {error}")
        print(f"Stored transcripts/{path.stem}.out: read it before you keep it.")
