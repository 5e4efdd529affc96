"""Tests for blackjack.py. Run them with `python -m unittest`.

`python test_blackjack.py --store NAME ...` stores what each transcripts/NAME.in gives today.
"""

import contextlib
import copy
import doctest
import functools
import io
import itertools
import json
import math
import multiprocessing
import os
import re
import shlex
import signal
import struct
import subprocess
import sys
import tempfile
import textwrap
import time
import tracemalloc
import unittest
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from unittest import mock

import blackjack as bj

with contextlib.suppress(ImportError):  # Windows has no pseudo-terminals
    import fcntl
    import pty
    import select
    import termios

HERE = Path(__file__).resolve().parent
PROGRAM = [sys.executable, str(HERE / "blackjack.py")]
posix_only = unittest.skipUnless(os.name == "posix", "needs signals and pseudo-terminals")
CASINO = bj.RULES["casino"]


# ==== Helpers =====================================================================================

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
    return Run(status, out.getvalue(), err.getvalue())


def launch(args, script=b"", program=PROGRAM, **options):
    """Run the real program in a process of its own."""
    command = [*program, *shlex.split(args)]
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


def hand(ranks):
    return bj.Hand(tuple(bj.Card(rank, "S") for rank in ranks.split()))


def table(mine, up, decks=6, unseen=None):
    """Return a hand and its table, at which only it and the up card are seen, unless told."""
    solver, held, up_card = bj.Solver.of(CASINO), hand(mine), bj.Card(up, "S")
    counts = solver.without(solver.full_shoe(decks), up_card, *held)
    if unseen:
        counts = solver.counts(Counter(card.value for card in unseen))
    return held, bj.ImaginedTable(solver, held, up_card.value, counts)


class Cards(bj.EndlessShoe):
    """Deals the cards that it is given, and no more."""

    def __init__(self, cards):
        self.draw = iter(cards).__next__


def game_of(players, shoe, rules=CASINO, funds=100):
    game = bj.Game(rules, shoe)
    game.seats += [bj.Seat(f"P{n}", "test", each, funds) for n, each in enumerate(players, 1)]
    return game


def shoe_order(args):
    return [int(n) for n in run(f"-s --games 1 {args}").out.splitlines()[1].split()]


def enter(test, context):
    """Enter a context until the end of a test."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    return stack.enter_context(context)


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


def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(bj))
    return tests


# ==== Transcripts and the README ==================================================================


def replay(path):
    """Run a stored script, and return the run and the status that its header expects."""
    script = path.read_bytes()
    lines = "\n".join(script.decode("utf-8-sig", "replace").splitlines())
    found = re.findall(r"(?im)^\s*#\s*(args|status) *:(.*)$", lines)
    header = {key.lower(): value for key, value in reversed(found)}
    if "args" not in header:
        raise AssertionError(f"{path.name} must begin with a line like `# args: --seed 1`")
    return launch(header["args"], script, cwd=HERE), int(header.get("status", 0))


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

    def test_each_example_prints_what_is_shown(self):
        files = {re.match(r"# (\w+)\.py", code): code for code in self.blocks("python")}
        folder = folder_of(self, **{name[1]: code for name, code in files.items() if name})
        form = r"\$ (?:printf '(.*)' \| )?python blackjack.py (.*)\n((?s:.*))"
        examples = re.split(r"(?m)^(?=\$ )", "".join(self.blocks("console")))[1:]

        def check(example):
            script, args, shown = re.fullmatch(form, example).groups("")
            result = launch(args, script.replace("\\n", "\n").encode(), cwd=folder)
            self.assertEqual(result.status, 0, result.err)
            pattern = ".*".join(map(re.escape, shown.split("...\n")))  # ... skips lines
            self.assertRegex(result.out, rf"(?s)\A{pattern}\Z")

        list(enter(self, ThreadPoolExecutor()).map(check, examples))

    def test_each_command_is_accepted(self):
        lines = "".join(self.blocks("sh"))
        commands = re.findall(r"(?m)^python blackjack.py ?([^#<|\n]*)", lines)
        self.assertTrue(commands)
        work_in(self, transcripts__other="")
        for args in commands:
            self.assertEqual(run(args).status, 0, args)

    def test_the_screen_is_real(self):
        screen = self.blocks("text")[0].rstrip()
        self.assertIn(screen, (HERE / "transcripts/table-three-seats.out").read_text("utf-8"))

    def test_the_house_rule_is_real(self):
        (code,) = [code for code in self.blocks("python") if "(Rules)" in code]
        enter(self, mock.patch.dict(bj.RULES))
        exec(code, dict(vars(bj)))
        self.assertEqual(play("K A 9 6 2", "1 s", "--rules h17")[1]["total"], 19)

    def test_every_option_is_described(self):
        flags = set(re.findall(r"--(?!no-|help|version)[a-z-]+", run("--help").out))
        self.assertGreater(len(flags), 20)
        for flag in flags:
            self.assertRegex(self.text, rf"`{flag}[ `]")

    def test_every_player_that_is_described_can_be_seated(self):
        kinds = re.findall(r"(?m)^\| `(\w+)` \|", self.text)
        self.assertIn("perfect", kinds)
        self.assertLessEqual(set(kinds), {"human", *bj.PLAYERS})


# ==== Cards =======================================================================================


class CardsAndHands(unittest.TestCase):
    def test_a_number_gives_the_rank_and_suit_of_the_assignment(self):
        self.assertEqual(
            [str(bj.DECK[n]) for n in (0, 7, 25, 38, 51)], "S:A C:2 H:7 D:10 C:K".split()
        )

    def test_a_card_is_a_value(self):
        self.assertEqual(copy.deepcopy(bj.DECK[0]), bj.Card("A", "S"))
        self.assertEqual(len(set(bj.DECK * 2)), 52)

    def test_a_hand_has_a_length_and_gives_its_cards_in_order(self):
        held = hand("A 6").plus(bj.Card("K", "D"))
        self.assertEqual((len(held), list(map(str, held))), (3, ["S:A", "S:6", "D:K"]))

    def test_a_hand_cannot_come_to_disagree_with_its_cards(self):
        held = bj.Hand(cards := [bj.Card("5", "S")])
        cards.append(bj.Card("K", "S"))
        self.assertEqual(str(held), "(S:5 -> 5)")

    def test_a_total_is_the_best_of_all_ways_to_count_the_aces(self):
        random = Random(1)
        for _ in range(2000):
            ranks = random.choices([*bj.RANKS, "A", "A"], k=random.randint(1, 8))
            ways = [(1, 11) if r == "A" else (10,) if r in "JQK" else (int(r),) for r in ranks]
            totals = {sum(way) for way in itertools.product(*ways)}
            best = max((total for total in totals if total <= 21), default=min(totals))
            held = hand(" ".join(ranks))
            self.assertEqual((held.total, held.soft), (best, best > min(totals)), ranks)


class Shoes(unittest.TestCase):
    def shoe(self, decks, seats=1, seed=0):
        shoe = bj.Shoe(decks, CASINO.most_points(seats), str(seed))
        shoe.shuffle_if_low()
        return shoe

    def test_the_reserve_is_a_quarter_or_the_most_that_a_game_can_use(self):
        cases = {(1, 1): 20, (1, 3): 29, (1, 10): 51, (6, 1): 78, (6, 7): 95}
        self.assertEqual({case: self.shoe(*case).reserve for case in cases}, cases)

    def test_the_reserve_allows_for_a_dealer_who_draws_further(self):
        class Bolder(bj.Rules):
            def dealer_hits(self, total, soft):
                return total < 19

        self.assertEqual(Bolder().most_points(2), 30 + 30 + 28)
        with mock.patch.object(Bolder, "dealer_hits", return_value=False):
            self.assertEqual(Bolder().most_points(1), 30 + 20)  # two cards are dealt regardless

    def test_a_shuffle_comes_only_when_fewer_than_the_reserve_remain(self):
        shoe = self.shoe(1)
        for _ in range(32):
            shoe.draw()
        self.assertFalse(shoe.shuffle_if_low())
        shoe.draw()
        self.assertTrue(shoe.shuffle_if_low())
        self.assertEqual(len(shoe), 52)

    def test_no_card_is_dealt_twice(self):
        for decks in (1, 2, 8):
            shoe = self.shoe(decks, seed=decks)
            for _ in range(3):
                dealt = [shoe.draw() for _ in range(52 * decks)]
                self.assertEqual(Counter(dealt), Counter(bj.DECK * decks))
                self.assertEqual(dealt, [bj.DECK[number % 52] for number in shoe.order])
                shoe.shuffle_if_low()

    def test_a_card_is_as_likely_to_land_in_one_place_as_another(self):
        places = Counter()
        for seed in range(5200):
            order = self.shoe(1, seed=seed).order
            places.update([("first", order.index(0)), ("last", order.index(51))])
        self.assertEqual(len(places), 104)
        self.assertLess(sum((count - 100) ** 2 / 100 for count in places.values()), 150)

    def test_the_worst_order_of_cards_cannot_empty_the_shoe(self):
        class Greedy(bj.Player):
            def wants_card(self, hand, table):
                return True

        random = Random(2)
        for decks, seats in [(1, 1), (1, 3), (1, 10), (2, 20), (6, 7)] * 40:
            lowest = sorted(bj.DECK * decks, key=bj.DECK.index)[: self.shoe(decks, seats).reserve]
            cards = random.choice([lowest, lowest[::-1], random.sample(lowest, len(lowest))])
            game = game_of([Greedy()] * seats, Cards(cards), bj.RULES["totals"])
            game.play_round()
            self.assertTrue(all(seat.outcome for seat in game.seats))

    def test_the_unseen_cards_are_the_undealt_ones_and_the_hidden_one(self):
        shoe = self.shoe(2)
        for _ in range(3):
            left = Counter(card.rank for card in bj.DECK * 2)
            while len(shoe) >= shoe.reserve:
                card = shoe.draw()
                self.assertEqual(shoe.unseen(card), dict(left))
                left[card.rank] -= 1
                self.assertEqual(shoe.unseen(None), dict(left))
            shoe.shuffle_if_low()

    def test_the_endless_shoe_deals_1_to_11_evenly(self):
        shoe = bj.EndlessShoe("1")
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


# ==== Rules =======================================================================================


class CasinoRules(unittest.TestCase):
    def assert_ends(self, cards, moves, result, net, options=""):
        seat, dealer = play(cards, moves, options)
        self.assertEqual((seat["result"], seat["net"]), (result, net))
        self.assertEqual((seat["funds"], dealer["funds"]), (100 + net, -net))

    def test_the_higher_total_wins_even_money(self):
        self.assert_ends("10 10 9 8", "7 s", "win", 7)

    def test_the_lower_total_loses(self):
        self.assert_ends("10 10 8 9", "7 s", "loss", -7)

    def test_equal_totals_draw(self):
        self.assert_ends("10 10 9 9", "7 s", "draw", 0)

    def test_any_standing_hand_beats_a_bust_dealer(self):
        self.assert_ends("2 10 2 6 6", "7 s", "win", 7)

    def test_a_bust_loses_even_if_the_dealer_then_busts(self):
        seat, dealer = play("K K K Q Q 6 2 J", "7 7 h s", "-p 2")
        self.assertEqual((seat["result"], seat["funds"], dealer["total"]), ("bust", 93, 26))

    def test_blackjack_wins_even_money_whatever_the_dealer_holds(self):
        self.assert_ends("A A K K", "7", "blackjack", 7)

    def test_21_stands_unasked_and_draws_with_a_dealers_two_card_21(self):
        self.assert_ends("7 A 7 K 7", "7 h", "draw", 0)

    def test_under_totals_a_two_card_21_is_an_ordinary_21(self):
        self.assert_ends("A 5 K 6 K", "7", "draw", 0, "--rules totals")

    def test_the_dealer_draws_to_16_and_stands_on_any_17(self):
        for dealt, total in {"10 6 2": 18, "10 7 2": 17, "A 5 2": 18, "A 6 2": 17}.items():
            up, rest = dealt.split(" ", 1)
            self.assertEqual(play(f"K {up} Q {rest}", "1 s")[1]["total"], total)

    def test_the_dealer_does_not_draw_when_no_seat_is_left(self):
        self.assertEqual(play("K 2 Q 3 J", "1 h")[1]["cards"], ["S:2", "S:3"])

    def test_a_fixed_bet_is_all_that_a_seat_has_if_that_is_less(self):
        self.assert_ends("10 10 9 8", "s", "win", 100, "--bet 500")

    def test_a_fixed_bet_is_neither_asked_nor_shown(self):
        self.assertNotIn("bet", run("--seats human,auto --bet 5 --cards '10 10 10 9 9 9'", "s").out)

    def test_a_game_that_follows_an_abandoned_one_has_no_hidden_card_left_over(self):
        player = mock.Mock(**{"bet.return_value": 1, "wants_card.side_effect": KeyboardInterrupt})
        game = game_of([player], bj.StackedShoe(1, 56, "", [4, 5, 6, 7], False))
        self.assertRaises(KeyboardInterrupt, game.play_round)
        game.abandon()
        player.bet.side_effect = KeyboardInterrupt
        self.assertRaises(KeyboardInterrupt, game.play_round)
        self.assertEqual(sum(game.table.unseen.values()), 48)

    def test_the_largest_winnings_are_exact(self):
        cards = [bj.Card(rank, "S") for rank in "A 9 K 9".split()]
        game = game_of([bj.AutoPlayer()], Cards(cards), funds=10**18 + 1)
        game.fixed_bet = 10**19
        game.play_round()
        self.assertEqual(game.seats[0].funds, 2 * 10**18 + 2)

    def test_a_game_refuses_an_illegal_bet_from_any_player(self):
        game = game_of([bj.AutoPlayer()], Cards(bj.DECK))
        game.seats[0].player.bet = lambda funds: funds + 1
        self.assertRaises(bj.BlackjackError, game.play_round)

    def test_funds_always_sum_to_what_the_seats_brought(self):
        for seed in range(10):
            funds = dict.fromkeys(["P1", "P2", "P3", "P4"], 35)
            for game in games(
                f"--seats random,even,martingale,auto --funds 35 -a 60 --seed {seed}"
            ):
                self.assertEqual([s["name"] for s in game["seats"]], [n for n in funds if funds[n]])
                for seat in game["seats"]:
                    self.assertIn(seat["bet"], range(1, funds[seat["name"]] + 1))
                    funds[seat["name"]] += seat["net"]
                    self.assertEqual(seat["funds"], funds[seat["name"]])
                self.assertEqual(sum(funds.values()) + game["dealer"]["funds"], 140)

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


class SimpleRules(unittest.TestCase):
    def result(self, cards, moves=""):
        return play(cards, moves, "--rules simple")[0]["result"]

    def test_a_dealt_22_is_bust(self):
        self.assertEqual(self.result("11 5 11 5"), "bust")

    def test_a_dealer_who_is_dealt_22_is_bust(self):
        self.assertEqual(self.result("2 11 2 11", "s"), "win")

    def test_a_tie_is_a_loss(self):
        self.assertEqual(self.result("10 10 8 8", "s"), "loss")

    def test_a_two_card_21_does_not_win_at_once(self):
        self.assertEqual(self.result("10 10 11 11"), "loss")

    def test_there_is_one_game_unless_more_are_asked_for(self):
        counts = [
            len(games(f"--rules simple --seats auto {more}", "y")) for more in ("", "--games 3")
        ]
        self.assertEqual(counts, [1, 3])

    def test_seats_are_not_limited_by_decks(self):
        self.assertEqual(len(games("--rules simple -p 500 -a 1")[0]["seats"]), 500)

    def test_an_abandoned_game_shows_no_funds(self):
        self.assertRegex(run("--rules simple --cards 2,2,2,2", "q").out, r"abandoned.*\n\Z")


class HitsSoft17(bj.Rules):
    def dealer_hits(self, total, soft):
        return total < 17 or (total == 17 and soft)


class ThreeToTwo(bj.Rules):
    def payout(self, outcome):
        return 1.5 if outcome == bj.BLACKJACK else super().payout(outcome)


class SevenToFive(bj.Rules):
    def payout(self, outcome):
        return 1.4 if outcome == bj.WIN else super().payout(outcome)


class Dealer22Draws(bj.Rules):
    def outcome(self, total, dealer_total):
        return bj.DRAW if dealer_total == 22 else super().outcome(total, dealer_total)


class HouseRules(unittest.TestCase):
    """One short method changes the play, the hint, the exact return and every style."""

    def setUp(self):
        added = {"h17": HitsSoft17(), "3:2": ThreeToTwo(), "7:5": SevenToFive()}
        enter(self, mock.patch.dict(bj.RULES, added, d22=Dealer22Draws()))

    def test_the_exact_return_follows(self):
        self.assertEqual(exact("--rules h17") + exact("--rules 3:2"), [-0.079483, -0.050491])

    def test_the_dealer_hits_soft_17_and_no_other(self):
        self.assertEqual(play("K A 9 6 2", "1 s", "--rules h17")[1]["total"], 19)
        self.assertEqual(play("K Q 9 7 2", "1 s", "--rules h17")[1]["total"], 17)

    def test_the_hint_follows(self):
        unseen = Random(1).sample(bj.DECK, 22)
        for name, up in itertools.product(["h17", "7:5", "d22"], "A6"):
            solver, counts = bj.Solver.of(bj.RULES[name]), Counter(card.value for card in unseen)
            hint = solver.hint(hand("9 4"), bj.VALUES[up], counts)
            shoe = tuple(sorted(map(points, unseen)))
            hit, stand = recursion((4, 9), points(bj.Card(up)), shoe, bj.RULES[name])
            self.assertAlmostEqual(hint.hit, hit, places=12)
            self.assertAlmostEqual(hint.stand, stand, places=12)

    def test_every_style_shows_what_is_paid_in_whole_dollars_rounded_down(self):
        args = "--rules 3:2 --cards A,9,K,9 --bet 15 --games 1 --summary"
        self.assertRegex(run(args).out, r"(?s)wins 22 with Blackjack.*P1 \(\$\): 122\n.* \+22 ")
        self.assertRegex(run(f"{args} --style table").out, r"(?s)\$122.*wins \$22: blackjack")
        self.assertIn('"net": 22, "funds": 122}', run(f"{args} --style json").out)
        self.assertEqual(play("K K Q 9", "45 s", "--rules 7:5")[0]["net"], 63)

    def test_the_table_and_the_help_state_the_rules_in_force(self):
        for name, fact in {"h17": "hits soft 17", "3:2": "blackjack 3:2", "7:5": "pay 7:5"}.items():
            self.assertIn(fact, run(f"--rules {name} --style table").out)
            self.assertIn(fact, run(f"--rules {name}", "help").out)

    def test_the_help_names_a_blackjack_only_where_there_is_one(self):
        said = ["wins at once" in run(f"--rules {name}", "help").out for name in ("3:2", "totals")]
        self.assertEqual(said, [True, False])

    def test_a_simulation_follows(self):
        usual, better = (simulate(f"2000 --seed 1 --rules {name}") for name in ("casino", "3:2"))
        gap = better["seats"][0]["return"] - usual["seats"][0]["return"]
        self.assertAlmostEqual(gap, 0.024, delta=0.007)


# ==== Odds ========================================================================================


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
            return stand(21, (up,), shoe) if total(cards) == 21 else -1
        return max(mean(best, cards, shoe), stand(total(cards), (up,), shoe))

    return mean(best, mine, unseen), stand(total(mine), (up,), unseen)


def points(card):
    return 1 if card.rank == "A" else card.value


class Hints(unittest.TestCase):
    def test_the_published_returns(self):
        # From the Wizard of Odds, blackjack appendix 9: six decks, dealer stands on soft 17.
        for mine, up, *published in [
            ("10 2", "4", "hit", -0.210364, -0.211115),
            ("7 5", "4", "stand", -0.210281, -0.202485),
            ("10 6", "7", "hit", -0.408624, -0.476476),
            ("A 7", "9", "hit", -0.098469, -0.182640),
        ]:
            held, view = table(mine, up)
            move, hit, stand = view.hint(held)
            self.assertEqual([move, round(hit, 6), round(stand, 6)], published)

    def test_the_published_dealer_totals(self):
        # From the Wizard of Odds, blackjack appendix 2b: one deck, a 6 showing.
        published = [0.166948, 0.106454, 0.107192, 0.100705, 0.097878, 0.420823]
        solver = bj.Solver.of(CASINO)
        chances = solver.dealer(6).chances(solver.without(solver.full_shoe(1), bj.Card("6")))
        self.assertEqual([round(chances[total], 6) for total in sorted(chances)], published)

    def assert_agrees(self, held, view, unseen, rules=CASINO):
        up = 1 if view.up_card.value == 11 and not rules.endless else view.up_card.value
        shoe = tuple(sorted(map(points, unseen)))
        hit, stand = recursion(tuple(map(points, held)), up, shoe, rules)
        hint = view.hint(held)
        self.assertAlmostEqual(hint.hit, hit, places=12)
        self.assertAlmostEqual(hint.stand, stand, places=12)
        self.assertEqual(hint.move, "hit" if hit > stand - 1e-12 else "stand")

    def test_agreement_with_plain_recursion_on_depleted_shoes(self):
        random = Random(3)
        for up in ["A", "10", "K", "2", "6", "9"] * 2:
            unseen = random.sample(bj.DECK * 2, random.randint(16, 24))
            held, view = table(" ".join(random.choices("A23456789", k=2)), up, unseen=unseen)
            with self.subTest(hand=str(held), up=up, unseen=unseen):
                self.assert_agrees(held, view, unseen)

    def test_agreement_with_plain_recursion_in_play(self):
        assert_agrees = self.assert_agrees

        class Checker(bj.AutoPlayer):
            def wants_card(self, held, view):
                unseen = bj.NUMBER_CARDS
                if not game.rules.endless:
                    hidden = shoe.order[start + 2 * len(game.seats) + 1]
                    unseen = [bj.DECK[n] for n in (hidden, *shoe.order[-len(shoe) :])]
                if held.total > 12 and not held.soft:  # the others take the recursion too long
                    assert_agrees(held, view, unseen, game.rules)
                    checked.append(held)
                return super().wants_card(held, view)

        for rules, shoe in [("casino", bj.Shoe(1, 116, "2")), ("simple", bj.EndlessShoe("2"))]:
            game = game_of([bj.EvenPlayer(), Checker(), bj.TimidPlayer()], shoe, bj.RULES[rules])
            checked = []
            for _ in range(5):
                shoe.shuffle_if_low()
                start = len(shoe.order) - len(shoe)
                game.play_round()
            self.assertTrue(checked)

    def test_the_quick_answer_is_the_hints_move(self):
        random = Random(5)
        for _ in range(80):
            unseen, ranks = random.sample(bj.DECK * 2, 30), random.choices(bj.RANKS[1:], k=2)
            held, view = table(" ".join(ranks), random.choice(bj.RANKS), unseen=unseen)
            self.assertEqual(view.should_hit(held), view.hint(held).move == "hit")

    def test_moves_of_equal_worth_are_a_hit(self):
        held, view = table("10 6", "9", unseen=[bj.Card("K")] * 9)  # 16 loses to 19 either way
        self.assertEqual((view.hint(held), view.should_hit(held)), (("hit", -1, -1), True))

    def test_the_odds_of_the_next_card(self):
        held, view = table("10 6", "7")
        self.assertEqual(view.odds(held), (189 / 309, 119 / 309, 71 / 309, 119 / 309))
        self.assertEqual(view.odds(hand("A 9")).bust, 0)
        self.assertEqual(view.unseen, {**dict.fromkeys(range(2, 12), 24), 6: 23, 7: 23, 10: 95})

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

    def test_what_the_solver_remembers_is_bounded(self):
        methods = [getattr(c, name) for c in (bj.Solver, bj.DealerOdds) for name in vars(c)]
        sizes = [each.cache_info().maxsize for each in methods if hasattr(each, "cache_info")]
        self.assertTrue(sizes and all(sizes))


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
            out = run(f"-d 6 --bet 100 --cards {cards} --coach --summary", move).out
            self.assertNotIn("mistake:", out)
            self.assertIn("P1: 1 of 1 moves right", out)
        self.assertIn("better by $1.", run("-d 6 --bet 100 --cards 10,6,2 --coach", "h").out)

    def test_a_soft_total_is_named_and_with_no_bets_a_game_is_worth_1(self):
        self.assertIn("stand on soft 17 against K;", run("--bet 1 --cards A,K,6 --coach", "s").out)
        out = run("--rules simple --cards 10,5,10,5,9 --coach --summary", "h").out
        self.assertRegex(out, r"(?s)hit on 20 against 5; stand is better by (1\.\d\d) .*cost \1 ")

    def test_it_is_on_only_at_the_table_and_judges_no_bot(self):
        args = "--seats human,timid --bet 9 --games 1 --cards 10,10,7,6,6,K"
        for more, count in {"": 0, "--style table": 1, "--style table --no-coach": 0}.items():
            self.assertEqual(run(f"{args} {more}", "s").out.count("mistake:"), count)

    def test_a_script_without_it_solves_nothing(self):
        with mock.patch.object(bj, "DealerOdds") as solving:
            bj.Solver.of.cache_clear()
            run("--bet 1 --games 5 --seed 1", "s\n" * 5)
        solving.assert_not_called()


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

    def test_the_simple_rules_have_eleven_up_cards_and_no_soft_totals(self):
        out = run("--chart --rules simple").out
        self.assertRegex(out, r"\n +1  2 .* 10 11\nhard 2-")
        self.assertNotIn("soft", out)

    def test_a_player_that_uses_chance_has_none(self):
        result = run("--chart --seats random,timid")
        self.assertEqual(result.status, 2)
        self.assertRegex(result.out, r"(?s)\AP2 \(timid\).*Out: P1 \(random\)")


class HiddenCard(unittest.TestCase):
    """Swapping the hidden card with one that the game never reaches changes nothing."""

    def orders(self, seed, seats):
        order = Random(seed).sample(range(52), 52)
        swapped, hidden = order.copy(), 2 * seats + 1
        swapped[hidden], swapped[-1] = order[-1], order[hidden]
        return ["--order " + ",".join(map(str, cards)) for cards in (order, swapped)]

    def test_no_output_changes(self):
        script = "odds\nhint\ncount\nstats\nchart\nq"
        for seed, style in itertools.product(range(6), bj.STYLES):
            args = f"--seats perfect,noisy,human --rules totals --bet 5 --style {style}"
            first, second = (run(f"{args} {order}", script) for order in self.orders(seed, 3))
            if "abandoned" in first.out + first.err:  # else the person was dealt 21
                self.assertEqual(first, second)
                self.assertRegex(first.out + first.err, "hint: |on average")

    def test_nothing_that_a_player_or_observer_is_handed_changes(self):
        def public(thing):
            fields = {name: getattr(thing, name) for name in dir(thing) if name[0] != "_"}
            return {name: repr(field) for name, field in fields.items() if not callable(field)}

        class Spy(bj.Observer, bj.AutoPlayer):
            def wants_card(self, held, view):
                seen.append([public(held), public(view), view.odds(held), view.hint(held)])
                return super().wants_card(held, view)

            def hands_dealt(self, seats):
                seen.append([public(game.dealer.hand), list(game.unseen().items())])

        for seed in range(6):
            views = []
            for order in self.orders(seed, 1):
                top = list(map(int, re.findall(r"\d+", order)))
                game, seen = game_of([Spy()], bj.StackedShoe(1, 56, "", top, False)), []
                game.observer = Spy()
                game.play_round()
                views.append(seen)
            self.assertEqual(*views)

    def test_a_player_cannot_change_what_it_is_handed(self):
        game = game_of([bj.TimidPlayer()], bj.StackedShoe(1, 56, "", [36, 24, 20, 40], False))
        game.play_round()
        held, view = game.seats[0].hand, game.table
        for thing in (held, view, view.up_card):
            for name in [name for name in dir(thing) if name[0] != "_"]:
                self.assertRaises(AttributeError, setattr, thing, name, 21)
                self.assertRaises(AttributeError, delattr, thing, name)
        view.unseen.clear()
        held.plus(bj.Card("5", "S"))
        self.assertEqual((held.total, len(view.unseen)), (16, 10))


# ==== Players =====================================================================================


class Bots(unittest.TestCase):
    def hits(self, kind, mine, up="7"):
        held, view = table(mine, up)
        return bj.PLAYERS[kind].seated(view, "seed").wants_card(held, view)

    def test_every_kind_plays_legally_and_repeatably_under_every_rule_set(self):
        for kind, rules in itertools.product(["human", *bj.PLAYERS], bj.RULES):
            with self.subTest(kind=kind, rules=rules):
                args = f"--seats Ann={kind} --rules {rules} --games 5 --seed 4"
                played = games(args, "10\ns\n" * 20)
                self.assertEqual(played, games(args, "10\ns\n" * 20))
                seats = [game["seats"][0] for game in played]
                self.assertEqual({seat["kind"] for seat in seats}, {kind})
                self.assertTrue(len(seats) == 5 or seats[-1]["funds"] == 0 < seats[-1]["bet"])
                for seat in seats:
                    self.assertEqual(seat["total"] > 21, seat["result"] == "bust")

    def test_every_bot_answers_true_or_false(self):
        for kind, mine in itertools.product(bj.PLAYERS, ["2 3", "A 6", "10 6", "10 10"]):
            self.assertIn(self.hits(kind, mine), [True, False], f"{kind} holding {mine}")

    def test_a_player_that_a_student_adds_is_offered_and_seated(self):
        added = {f"newcomer{n}": bj.TimidPlayer for n in range(9)}
        enter(self, mock.patch.dict(bj.PLAYERS, added))
        self.assertEqual(games("--seats newcomer8 -a 1")[0]["seats"][0]["kind"], "newcomer8")
        self.assertIn("newcomer8", run("--help").out)
        self.assertLess(max(map(len, run("--help").out.splitlines())), 80)

    def test_the_dealer_and_the_person_are_players_too(self):
        self.assertLessEqual({bj.Dealer, bj.HumanPlayer}, set(bj.Player.__subclasses__()))

    def test_each_simple_bot_stops_where_it_says(self):
        for kind, hit, stand in [
            *[(kind, "10 6", "A 6") for kind in ("auto", "noisy", "martingale")],
            ("timid", "5 6", "10 2"),
            ("even", "10 9", "2 2"),
        ]:
            self.assertEqual((self.hits(kind, hit), self.hits(kind, stand)), (True, False), kind)

    def test_random_tosses_a_fair_coin_of_its_own(self):
        def tosses(seed):
            player = bj.RandomPlayer.seated(None, seed)
            return [player.wants_card(None, None) for _ in range(1000)]

        self.assertAlmostEqual(sum(tosses("1")), 500, delta=50)
        out = run("--seats random,random -a 30 --funds 999 --seed 1").out
        first, second = (re.findall(rf"{name}:.*>>> (\w+)", out)[:20] for name in ("P1", "P2"))
        self.assertNotEqual(first, second)

    def test_noisy_remarks_on_every_card_in_many_ways(self):
        args = "--seats noisy -a 30 --funds 1000 --seed 1"
        remarks = re.findall(r'(?m)^P1: "(.+)"$', run(args).out)
        self.assertEqual(len(remarks), sum(len(game["seats"][0]["cards"]) for game in games(args)))
        self.assertGreater(len(set(remarks)), 30)

    def test_martingale_doubles_after_a_loss_up_to_640_and_starts_again_after_a_win(self):
        player, funds, bets = bj.MartingalePlayer(), 2000, []
        for payout in (-1, 0, -1, 1, -1, -1, -1, -1, -1, -1, -1, -1, 0):
            bets.append(player.bet(funds))
            funds += payout * bets[-1]
            player.after_game(None, None, payout * bets[-1])
        self.assertEqual(bets, [10, 20, 20, 40, 10, 20, 40, 80, 160, 320, 640, 640, 100])

    def test_counter_bets_10_for_each_whole_point_of_the_true_count_from_10_to_80(self):
        bets = [
            bj.CounterPlayer.seated(mock.Mock(true_count=count), "").bet(funds)
            for count, funds in [(-3, 99), (1.9, 99), (2, 99), (3.7, 99), (12, 99), (12, 45)]
        ]
        self.assertEqual(bets, [10, 10, 20, 30, 80, 45])
        self.assertFalse(self.hits("counter", "10 3", "5"))

    def test_a_bot_bets_10_or_all_that_it_has(self):
        self.assertEqual([bj.AutoPlayer().bet(funds) for funds in (3, 10, 11)], [3, 10, 10])

    def test_basic_plays_the_known_chart(self):
        chart = {"10 2": "2 3 7 8 9 10 A", "10 3": "7 8 9 10 A", "10 7": "", "A 7": "9 10 A"}
        ups = "2 3 4 5 6 7 8 9 10 A".split()
        for mine, hits_against in chart.items():
            self.assertEqual(
                [up for up in ups if self.hits("basic", mine, up)], hits_against.split()
            )

    def test_perfect_heeds_the_cards_and_basic_does_not(self):
        moves = [self.hits(kind, "10 2", "4") for kind in ("perfect", "basic")]
        self.assertEqual(moves, [True, False])


class StudentPlayers(unittest.TestCase):
    def test_a_file_plays_when_the_program_is_run_from_another_folder(self):
        kind = player_file(self, STANDS + "def bet(self, funds):\n    return funds // 4")
        folder = Path(shlex.split(kind)[0]).parent
        result = launch("--seats Bo=bold.py:Bold --games 1 --cards 2,K,2,K", cwd=folder)
        self.assertIn("Bo: lost 25 with (S:2, H:2)", result.out)

    def test_its_chance_comes_from_the_seed_even_in_its_constructor(self):
        body = "def __init__(self):\n    print('luck', self.random.random())\n"
        args = f"-a 1 --seats {player_file(self, body + STANDS)} --seed"
        luck = [run(f"{args} {seed}").out.splitlines()[0] for seed in (1, 1, 2)]
        self.assertEqual([line == luck[0] for line in luck], [True, True, False])

    def test_what_it_prints_stays_out_of_the_json(self):
        kind = player_file(
            self, "def wants_card(self, hand, table):\n    print('hm')\n    return False"
        )
        self.assertEqual(len(games(f"--seats {kind} -a 3 --seed 1")), 3)

    def test_a_mistake_is_reported_with_its_file_line_and_cause(self):
        bets = STANDS + "def bet(self, funds):\n    "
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
            "def want_card(self, hand, table):\n    pass": ": TypeError.*wants_card",
            "def wantsCard(self, hand, table):\n    pass": ": wantsCard .*write wants_card",
            STANDS + "def afterGame(self):\n    pass": ": afterGame .*write after_game",
            "import no_such_module": ", line 3: ModuleNotFoundError",
            bets + "return funds + 1": ", line 5: a bet of 101 is not from 1 to 100",
            bets + "return 0": ", line 5: a bet of 0",
            bets + "return funds / 8": ", line 5: a bet of 12.5 is not an int",
            bets + "return True": ", line 5: a bet of True",
            bets + "return self.table.up_card": ", line 6: there is no up card",
            STANDS + "bet = 20": ": `bet` must stay a method",
            STANDS + "def bet(self, funds, table):\n    pass": ", line 5: TypeError.*self.table",
            STANDS + "def remark(self, hand):\n    return [][0]": ", line 6: IndexError",
            STANDS + "def after_game(self, *news):\n    {}[8]": ", line 6: KeyError: 8",
        }.items():
            with self.subTest(body):
                result = run(f"--seats {player_file(self, body)} -a 1 --cards 2,2,2,2")
                self.assertEqual(result.status, 2)
                self.assertRegex(result.err, rf"\Ablackjack: .*bold\.py{message}.*\n\Z")

    def test_a_missing_file_or_player_is_refused_before_the_deal(self):
        for kind, message in [
            ("missing.py:Bold", "there is no file missing.py"),
            (player_file(self, STANDS, name="Shy"), "no Player named Shy: seat .*bold.py:Bold"),
            (player_file(self, STANDS, name="__name__"), "has no Player named __name__"),
        ]:
            result = run(f"--seats {kind}")
            self.assertEqual(result[:2], (2, ""))
            self.assertRegex(result.err, rf"\A.*{message}.*\n\Z")

    def test_it_can_import_a_file_beside_its_own(self):
        kind = player_file(self, "from bold_helper import wants_card")
        Path(shlex.split(kind)[0]).with_name("bold_helper.py").write_text(STANDS)
        self.assertEqual(games(f"--seats {kind} -a 1 --cards 2,2,2,2")[0]["seats"][0]["total"], 4)

    def test_chance_spent_on_remarks_does_not_change_its_play(self):
        toss = "(self, *args):\n    return self.random.random() < random.random()\n"
        args = f"--seats {player_file(self, f'def wants_card{toss}def remark{toss}')} --seed 1"
        args += " -a 40 --funds 1000 --summary --style"
        plain, in_json = run(f"{args} plain").out, run(f"{args} json").err
        self.assertEqual(plain.splitlines()[-1], in_json.splitlines()[-1])

    def test_printing_after_the_reader_has_gone_is_not_its_mistake(self):
        args = f"--seats {player_file(self, asks('print(1, flush=True)'))} -a 1 --cards 2,2,2,2"
        for number, message in {
            32: "",
            22: "",
            28: "blackjack: cannot write the output: x\n",
        }.items():
            code = "import builtins, sys\nsay = print\ndef fail(*args, file=None, **more):\n"
            code += f"    if not file: raise OSError({number}, 'x')\n    say(*args, file=file)\n"
            result = launch(args, program=program_after(code + "builtins.print = fail"))
            self.assertEqual((result.status, result.err), (1, message))

    def test_a_file_alone_seats_its_one_player(self):
        one = "from blackjack import *\nclass Base(Player): pass\nclass Bold(AutoPlayer): pass\n"
        work_in(self, one=one, two=one + "class Shy(Bold): pass", none="class Bold: pass")
        self.assertEqual(games("--seats one.py -a 1")[0]["seats"][0]["kind"], "one.py")
        self.assertIn("seat two.py:Bold or two.py:Shy", run("--seats two.py").err)
        self.assertIn("write `class Bold(Player):`", run("--seats none.py:Bold").err)

    def test_a_class_in_a_copy_of_the_program_is_found(self):
        added = "class Bold(Player):\n" + textwrap.indent(STANDS, "    ")
        folder = folder_of(self, blackjack=Path(PROGRAM[1]).read_text("utf-8") + added)
        args = "--seats blackjack.py:Bold blackjack.py -a 1 --cards 2,3,K,2,3,K"
        result = launch(args, program=[sys.executable, "blackjack.py"], cwd=folder)
        self.assertIn("P1: lost 10 with (S:2, H:2)\nP2: lost 10 with (S:3, H:3)", result.out)

    def test_a_wrong_answer_from_a_class_in_the_program_is_blamed_on_its_own_line(self):
        text = Path(PROGRAM[1]).read_text("utf-8").partition("\nif __name__")[0]
        text += f"class Mine(Player):\n    {asks('    pass')}PLAYERS['mine'] = Mine\nmain()"
        program = [sys.executable, folder_of(self, mine=text) / "mine.py"]
        result = launch("--seats mine -a 1 --cards 2,2,2,2", program=program)
        self.assertIn(f"line {text.count(chr(10)) - 2}: wants_card returned None", result.err)

    def test_the_random_module_follows_the_seed_and_is_left_as_found(self):
        body = "print('luck', random.random())\n" + asks("return random.random() < 0.5")
        args, state = f"-a 9 --seats {player_file(self, body)} --seed", bj.random.getstate()
        self.assertEqual(run(f"{args} 1"), run(f"{args} 1"))
        self.assertNotEqual(*[run(f"{args} {seed}").out.split()[1] for seed in (1, 2)])
        self.assertEqual(bj.random.getstate(), state)
        args = f"--simulate 1 --seats {player_file(self, 'raise KeyError(random.random())')} --seed"
        self.assertEqual(len({run(f"{args} {seed}").err for seed in (1, 1, 2)}), 2)

    def test_a_file_is_run_once_however_many_seats_it_fills(self):
        kind = player_file(self, "print('loaded')\n" + STANDS)
        self.assertEqual(run(f"--seats {kind} {kind} -a 1").out.count("loaded"), 1)

    def test_it_bets_in_sight_of_the_table_as_it_is_after_any_shuffle(self):
        bet = "def bet(self, funds):\n    t = self.table\n"
        bet += "    print('sees', sum(t.unseen.values()), t.true_count, t.hands)\n    return 1\n"
        out = run(f"--seats {player_file(self, STANDS + bet)} -a 12 --cards 2,9,3,8").out
        self.assertEqual(re.findall("sees .*", out)[:2], ["sees 52 0.0 ()", f"sees 48 {13 / 6} ()"])
        self.assertRegex(out, r"shuffled —\n.*\nsees 52 0\.0")

    def test_it_hears_how_each_game_ended_and_sees_every_hand(self):
        hears = "def after_game(self, *news):\n    print(*news, self.table.true_count, "
        kind = player_file(self, STANDS + hears + "len(self.table.hands))")
        for args, news in {
            "--cards A,9,9,K,9,8": f"(S:A, S:K -> 21) (H:9, S:8 -> 17) 10 {-104 / 46} 2",
            "--cards 2,9,9,2,9,9 --rules simple": "(2, 2 -> 4) (9, 9 -> 18) -1 0.0 2",
        }.items():
            self.assertEqual(run(f"--seats {kind},auto -a 1 {args}").out.splitlines()[-1], news)

    def test_it_may_keep_something_of_its_own_under_the_name_table(self):
        plays = asks("return hand.total < self.table['limit']")
        for own in (
            "table = {'limit': 17}\n",
            "def __init__(self):\n    self.table = {'limit': 17}\n",
            "table = property(lambda self: {'limit': 17})\n",
        ):
            kind = player_file(self, own + plays)
            self.assertEqual(run(f"--seats {kind} -a 5 --seed 1"), run("-a 5 --seed 1"))

    def test_ctrl_c_in_its_code_names_the_line(self):
        kind = player_file(self, asks("pass", "raise KeyboardInterrupt"))
        result = run(f"--seats {kind} -a 1 --cards 2,2,2,2")
        self.assertEqual(result.status, 130)
        self.assertIn("bold.py, line 5: interrupted", result.err)
        self.assertIn("abandoned", result.out)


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
        self.assertEqual(exact("--seats */player.py"), [-0.069644, -0.657301])
        first, second = simulate("300 --seats */player.py --seed 1")["seats"]
        self.assertGreater(first["return"] - second["return"], 0.4)

    def test_or_a_package(self):
        self.write("from lib.limits import LIMIT", "lib__limits")
        self.assert_apart()

    def test_or_a_folder_that_each_adds_to_the_path(self):
        add = "import sys; sys.path.append(os.path.dirname(__file__) + '/lib')"
        self.write(f"{add}; from limits import LIMIT", "lib__limits")
        self.assert_apart()

    def test_a_helper_that_the_host_has_loaded_is_not_theirs_and_is_left_alone(self):
        self.write("from helper import LIMIT")
        enter(self, mock.patch.dict(sys.modules, helper=(theirs := mock.Mock(LIMIT=2))))
        path = sys.path.copy()
        self.assert_apart()
        self.assertEqual((sys.modules["helper"], sys.path), (theirs, path))

    def test_a_classmates_file_does_not_hide_a_library(self):
        player = source("import colorsys; colorsys.rgb_to_hsv\n" + STANDS)
        work_in(self, c__ann=player, c__colorsys=source(STANDS))
        self.assertEqual(run("--seats c/*.py -a 1").status, 0)


# ==== Comparing ===================================================================================


def simulate(args):
    return games(f"--simulate {args}")[0]


def exact(args):
    return [seat["return"] for seat in games(f"--exact {args}")[0]["seats"]]


def figures_of(seat):
    return [seat[key] for key in ("wins", "draws", "losses", "return", "margin")]


def measure(player_class, count, seed, rules=CASINO, decks=1):
    """Simulate in this process, and return the figures."""
    simulation = bj.Simulation(bj.Setup(rules, decks, seed, None), count)
    simulation.seat(lambda view: player_class.seated(view, f"{seed}/{player_class.__name__}"))
    figures = bj.new_figures()
    for first in range(0, count, simulation.step):
        units = range(first, min(count, first + simulation.step))
        while units:
            units = simulation.advance(units, figures)
    return figures


class ExactReturns(unittest.TestCase):
    def test_the_known_figures(self):
        self.assertEqual(exact("--seats human,perfect"), [-0.074624, -0.036995])

    def test_a_player_that_heeds_the_order_of_its_cards_gets_the_right_figure(self):
        class Ordered(bj.Player):
            def wants_card(self, held, view):
                return held.total < (18 if held.cards[0].value > held.cards[-1].value else 12)

        cards, gains = [bj.Card(rank, "S") for rank in "A 5 7 9 10 K 10".split()], []
        for order in itertools.permutations(cards):
            game = game_of([Ordered()], Cards(order), funds=1)
            game.play_round()
            gains.append(game.seats[0].gain)
        solver = bj.Solver.of(CASINO)
        shoe = solver.counts(Counter(card.value for card in cards))
        examiner = bj.Examiner(solver, shoe, lambda view: Ordered())
        figure = sum(map(examiner.gain, cards)) / len(cards)
        self.assertAlmostEqual(figure, sum(gains) / len(gains), places=12)

    def test_a_player_that_counts_its_cards_gets_the_right_figure(self):
        plain, nosy = (
            player_file(self, CARDS_ONLY + asks(f"return len(hand.cards) < 3{more}"))
            for more in ("", " + 0 * self.table.hands[0].cards[0].value")
        )
        self.assertEqual(*exact(f"--rules simple --seats {plain},{nosy}"))

    def test_seats_play_alone_so_one_deck_serves_any_number(self):
        self.assertEqual(len(games("--chart --seats " + "timid " * 11)[0]["seats"]), 11)

    def outs(self, *kinds):
        result = run(f"--exact --rules simple --style json --seats {' '.join(kinds)}")
        self.assertEqual(result.status, 2)
        return [seat["out"] for seat in json.loads(result.out)["seats"]]

    def test_only_a_class_that_says_cards_only_itself_is_served(self):
        for out in self.outs("random", "martingale", player_file(self, STANDS)):
            self.assertRegex(out, "cards_only = True.*--simulate")

    def test_a_player_that_looks_at_more_than_values_is_out(self):
        tests = ["hand.cards[0].suit == 'H'", "'K' in str(hand)", "len({*hand}) == 1"]
        tests += ["hand.cards[0] == table.up_card", "table.up_card.rank == 'K'"]
        for out in self.outs(*[player_file(self, CARDS_ONLY + asks(f"return {t}")) for t in tests]):
            self.assertRegex(out, "line 5: .*card.value")

    def test_a_player_that_says_cards_only_and_uses_chance_or_memory_is_out(self):
        plays = asks("return hand.total < self.limit")
        bodies = [
            asks("return self.random.random() < 0.5"),
            asks("return hand.total < 17 or random.random() < 1e-9"),
            asks("return os.urandom(1) < b'z'"),
            plays + "limit = random.choice([15, 17])",
            plays + "def __init__(self):\n    self.limit = self.random.choice([15, 17])",
            plays + "def __init__(self):\n    self.limit = random.Random().randint(5, 20)",
            plays + "limit = 17\ndef after_game(self, a, b, gain):\n    self.limit = 15 + gain",
            "n = 0\n" + asks("Bold.n += 1", "return hand.total < (12 if Bold.n < 3000 else 17)"),
            "n = 0\ndef after_game(self, *news):\n    self.n += 1\n"
            + asks("return hand.total < (12 if self.n < 3000 else 17)"),
        ]
        kinds = [player_file(self, CARDS_ONLY + body) for body in bodies]
        for body, out in zip(bodies, self.outs(*kinds)):
            self.assertRegex(out, "chance.*--simulate|two ways.*--simulate", body)

    def test_so_is_one_that_picks_its_limit_when_it_bets(self):
        bet = "def bet(self, funds):\n    self.limit = {}\n    return 1"
        plays = CARDS_ONLY + asks("return hand.total < self.limit")
        for limit in ("self.random.choice([15, 17])", "15 + funds % 3"):
            result = run(f"--exact --seats {player_file(self, plays + bet.format(limit))}")
            self.assertRegex(result.err, "is out: .*--simulate")

    def test_a_player_that_only_keeps_notes_is_served(self):
        notes = "seen = {}\n" + asks("return self.seen.setdefault(hand.total, hand.total < 17)")
        kind = player_file(self, CARDS_ONLY + "random.seed(42)\n" + notes)
        self.assertEqual(exact(f"--rules simple --seats {kind}"), [-0.192048])


class DuplicateDeals(unittest.TestCase):
    def watched(self, limit, rules=CASINO, decks=1, count=3000):
        """Return what a player sees of each game: the unseen cards, its hand and the dealer's."""
        seen = []

        class Watcher(bj.Player):
            def bet(self, funds):
                self.unseen = self.table.unseen
                return 1

            def wants_card(self, held, view):
                return held.total < limit

            def after_game(self, held, dealers, gain):
                seen.append((getattr(self, "unseen", None), held, dealers, self.table.unseen))

        measure(Watcher, count, 1, rules, decks)
        return seen

    def test_every_player_meets_the_same_deals_however_it_played_before(self):
        for rules in (CASINO, bj.RULES["simple"]):
            timid, greedy = (
                [(game[0], game[1].cards[:2], game[2].cards[:2]) for game in self.watched(n, rules)]
                for n in (12, 21)
            )
            self.assertEqual(timid, greedy)

    def test_the_unseen_cards_are_right_and_none_is_dealt_twice_in_a_game(self):
        seen = self.watched(19)
        self.assertGreater(max(len(held) + len(dealers) for _, held, dealers, _ in seen), 9)
        for before, held, dealers, after in seen:
            self.assertEqual(len({*held, *dealers}), len(held) + len(dealers))
            dealt = Counter(card.value for card in (*held, *dealers))
            self.assertEqual(after, {value: n - dealt[value] for value, n in before.items()})

    def test_the_shoe_is_dealt_deep(self):
        sizes = [sum(game[0].values()) for game in self.watched(17, decks=6, count=60)]
        self.assertEqual(sizes, [*range(312, 77, -8)] * 2)

    def test_so_is_the_largest(self):
        self.assertGreater(bj.Simulation(bj.Setup(CASINO, 1000, 0, None), 1).step * 8, 52_000)

    def test_the_deals_of_a_long_run_do_not_repeat(self):
        deals = [str(game[1:3]) for game in self.watched(17, count=5010)]
        self.assertEqual(len({tuple(deals[n : n + 10]) for n in range(0, 5010, 10)}), 501)

    def test_the_dealer_mostly_ends_alike_whether_or_not_the_player_draws(self):
        pairs = zip(self.watched(0, count=300), self.watched(12, count=300))
        self.assertGreater(sum(a[2].cards == b[2].cards for a, b in pairs), 290)


class Margins(unittest.TestCase):
    def test_the_figures_are_those_of_the_games(self):
        results = []

        class Noted(bj.MartingalePlayer):
            def after_game(self, held, dealers, gain):
                results.append((self.bet(10**6), gain))
                super().after_game(held, dealers, gain)

        measure(Noted, 3000, 9)
        (seat,) = simulate("3000 --seats martingale --seed 9")["seats"]
        signs = Counter((gain > 0) - (gain < 0) for _, gain in results)
        rate = sum(gain for _, gain in results) / sum(bet for bet, _ in results)
        self.assertEqual(figures_of(seat)[:4], [signs[1], signs[0], signs[-1], round(rate, 6)])

    def test_with_even_bets_the_margin_is_the_textbook_one(self):
        (seat,) = simulate("500 --seed 1")["seats"]
        spread = (seat["wins"] + seat["losses"]) / 500 - seat["return"] ** 2
        self.assertAlmostEqual(seat["margin"] / (1.96 * math.sqrt(spread / 500)), 1, delta=0.02)

    def test_the_margin_covers_the_truth_in_short_runs_and_with_varying_bets(self):
        class Plunger(bj.AutoPlayer):
            def bet(self, funds):
                return 1000 if self.random.random() < 0.02 else 1

        for player, most in [(bj.AutoPlayer, 196), (bj.MartingalePlayer, 199), (Plunger, 200)]:
            runs = [bj.Estimate(measure(player, 100, seed)) for seed in range(200)]
            covered = sum(abs(each.rate + 0.0746) <= each.margin() for each in runs)
            self.assertIn(covered, range(186, most + 1), player)

    def test_equally_good_players_are_seldom_told_apart(self):
        class Spades(bj.Player):
            suit = "S"

            def wants_card(self, held, view):
                return held.total < (17 if held.cards[0].suit == self.suit else 12)

        class Hearts(Spades):
            suit = "H"

        pairs = [[bj.Estimate(measure(p, 200, n)) for p in (Spades, Hearts)] for n in range(100)]
        self.assertLessEqual(sum(a.beats(b) or b.beats(a) for a, b in pairs), 8)

    def test_a_few_large_pulls_call_for_a_wider_quantile(self):
        figures = bj.new_figures()
        figures["gains"].update(enumerate([500, -500] * 2 + [0] * 96))
        figures["stakes"].update(dict.fromkeys(range(100), 1000))
        figures["sums"]["squares"] = 100_000
        self.assertAlmostEqual(bj.Estimate(figures).margin() / 0.01, 2.78, delta=0.05)  # t(4)

    def test_a_few_games_prove_nothing(self):
        for seed, count in itertools.product(range(30), (1, 3)):
            a, b = (bj.Estimate(measure(p, count, seed)) for p in (bj.AutoPlayer, bj.RandomPlayer))
            self.assertFalse(a.beats(b) or b.beats(a))

    def test_ten_times_the_games_keeps_few_more_batches(self):
        short, long = (len(measure(bj.TimidPlayer, count, 1)["gains"]) for count in (2000, 20_000))
        self.assertLess(long, short + 1000)


class Simulations(unittest.TestCase):
    def test_a_seats_figures_depend_on_no_other_seat_nor_on_the_jobs_however_they_start(self):
        body = "n = 0\nif os.getenv('PYTHONIOENCODING') == 'ascii': print('♠')\n" + asks(
            "Bold.n += 1", "return random.random() + self.random.random() < Bold.n % 3"
        )
        kinds = ["martingale", "auto", player_file(self, body)]
        alone = [
            figures_of(simulate(f"2600 --seed 1 --seats {k} --jobs 1")["seats"][0]) for k in kinds
        ]
        args = f"--simulate 2600 --seed 1 --style json --seats {' '.join(kinds[::-1])}"
        ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}

        def start(method, jobs):
            program = program_after(f"import multiprocessing as m; m.set_start_method({method!r})")
            return launch(f"{args} --jobs {jobs}", program=program, env=ascii_only)

        pool = enter(self, ThreadPoolExecutor())
        for result in pool.map(start, multiprocessing.get_all_start_methods(), (2, 3, 1)):
            seats = json.loads(result.out)["seats"]
            self.assertEqual((list(map(figures_of, seats[::-1])), result.err), (alone, "♠\n"))

    def test_a_forgetful_bot_is_spread_over_the_jobs_with_the_same_figures(self):
        started = enter(self, mock.patch.object(bj, "Job", wraps=bj.Job))
        spread = simulate("35000 --seed 1 --jobs 2")["seats"][0]
        self.assertEqual(started.call_count, 2)
        whole = simulate(f"35000 --seed 1 --jobs 2 --seats {player_file(self, AUTO)}")["seats"][0]
        self.assertEqual((figures_of(spread), started.call_count), (figures_of(whole), 3))

    def test_seats_that_play_alike_get_the_same_figures_and_share_one_deck(self):
        report = simulate(f"300 --seed 1 --seats noisy,{'auto,' * 11}{player_file(self, AUTO)}")
        self.assertEqual(len({str(list(seat.values())[2:]) for seat in report["seats"]}), 1)
        self.assertEqual(len(report["best"]), 13)

    def test_a_player_keeps_its_memory_to_the_end_and_shares_it_with_no_other(self):
        learns = "games = 0\ndef after_game(self, *news):\n    Bold.games += 1\n"
        learns += asks("return hand.total < (21 if self.games < 3000 else 17)")
        work_in(self, learner=source(learns) + "class Twin(Bold): pass")
        one, twin = simulate("12000 --seed 1 --seats learner.py:Bold learner.py:Twin")["seats"]
        self.assertEqual(figures_of(one), figures_of(twin))
        self.assertAlmostEqual(one["return"], (-0.657 + 3 * -0.075) / 4, delta=0.025)

    def test_simulated_returns_agree_with_the_exact_ones(self):
        for args, figure in {"": -0.074624, "--rules simple": -0.192048}.items():
            (seat,) = simulate(f"40000 --seed 1 {args}")["seats"]
            self.assertAlmostEqual(seat["return"], figure, delta=1.5 * seat["margin"])

    def test_funds_never_run_out(self):
        kind = player_file(self, STANDS + "def bet(self, funds):\n    return funds")
        (seat,) = simulate(f"500 --seats {kind} --seed 1")["seats"]
        self.assertEqual(sum(figures_of(seat)[:3]), 500)

    def test_a_fixed_bet_holds(self):
        seats = simulate("500 --seats auto,martingale --bet 7 --seed 1")["seats"]
        self.assertEqual(*map(figures_of, seats))

    def test_the_verdict_is_the_unbeaten_seats(self):
        self.assertIn("Best seat: P2\n", run("--simulate 2000 --seats random,auto --seed 1").out)
        out = run("--simulate 2000 --seats auto,random,noisy --seed 1").out
        self.assertIn("Best seat: too close to call (P1, P3)\n", out)

    def test_a_seat_is_beaten_by_any_other_and_not_only_by_the_leader(self):
        def figures(*gains):
            found = bj.new_figures()
            found["gains"].update(enumerate(gains))
            found["stakes"].update(dict.fromkeys(range(len(gains)), 100))
            found["sums"]["squares"] = 100 * len(gains)
            return found

        found = {"wild": figures(*[90, -80] * 20), "good": figures(*[0] * 40)}
        found["bad"] = figures(*[-2] * 40)
        rows = bj.Simulation(bj.Setup(CASINO, 1, 0, None), 4000).rows(found)
        self.assertEqual([row["beaten"] for row in rows.values()], [False, False, True])
        self.assertLess(rows["bad"]["behind"], rows["bad"]["behind_margin"])

    def test_the_ranking_fits_80_columns_with_a_long_name(self):
        work_in(self, submissions__ann=source(STANDS))
        out = run("--simulate 2000 --seed 1 --seats basic submissions/*.py").out
        self.assertRegex(out, r"(?s)\nP1 .*●.*\nP2 .*●")
        self.assertLess(max(map(len, out.splitlines())), 80)

    def test_the_json_has_the_seats_in_the_order_given(self):
        report = simulate("1000 --seats random,basic --seed 1")
        self.assertEqual(list(report.items())[:3], [("games", 1000), ("seed", 1), ("best", ["P2"])])
        last, first = report["seats"]
        keys = "name kind wins draws losses return margin behind behind_margin".split()
        self.assertEqual((list(first), first["behind"], first["behind_margin"]), (keys, 0, 0))
        self.assertAlmostEqual(last["behind"], first["return"] - last["return"])


class BadEntries(unittest.TestCase):
    def test_each_costs_only_itself(self):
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
            self.assertIn(message, result.err)

    def test_one_that_takes_too_long_to_load_or_answer_is_out_and_a_slow_one_is_not(self):
        work_in(
            self,
            a=source(asks("while True: pass")),
            b=source("time.sleep(999)"),
            c=source(asks("import re; re.match('(a*)*b', 'a' * 99)")),  # no other thread can run
            d=source(asks("time.sleep(0.2)", "return False")),
        )
        limit = 0.8 if os.name == "posix" else 5  # an emulated Windows is slow
        with mock.patch.object(bj, "TIME_LIMIT", limit):
            seats = simulate("5 --seed 1 --jobs 4 --seats *.py")["seats"]
        places = [seat.get("out", "").partition(": no answer")[0] for seat in seats]
        self.assertEqual(places, ["a.py, line 4", "b.py, line 3", "c.py", ""])

    def test_all_that_a_player_writes_goes_to_stderr(self):
        kind = player_file(self, "os.write(1, b'raw,'); print('unended', end='')\n" + STANDS)
        result = launch(f"--simulate 1 --seed 1 --seats {kind}")
        self.assertEqual((result.out[:7], result.err), ("1 game,", "raw,unended"))

    def test_a_run_that_is_cut_short_reports_no_part_of_an_exact_return(self):
        runner = bj.Runner(bj.ExactReturn(bj.Setup(CASINO, 1, 0, None)), [bj.Kind("timid")], 1)
        runner.run(lambda runner: None, stop=lambda: True)
        self.assertEqual(runner.rows(), {"timid": {"out": "timid: interrupted"}})

    def test_a_ranking_says_when_its_seats_played_different_numbers_of_games(self):
        found = {"a": measure(bj.AutoPlayer, 9, 1), "b": measure(bj.TimidPlayer, 30, 1)}
        rows = bj.Simulation(bj.Setup(CASINO, 1, 1, None), 30).rows(found)
        rows = [{"name": kind, "kind": kind, **row} for kind, row in rows.items()]
        self.assertIn("9 to 30 games", bj.simulation_report(rows, "")[0])

    def test_a_class_added_to_the_program_is_watched_too(self):
        enter(self, mock.patch.dict(bj.PLAYERS, faulty=Faulty))
        seats = simulate("50 --seed 1 --seats faulty,auto")["seats"]
        self.assertRegex(seats[0]["out"], r"test_blackjack\.py, line \d+: ZeroDivisionError")
        self.assertEqual(list(seats[0]), ["name", "kind", "out"])
        self.assertIn(seats[0]["out"], run("--seats faulty -a 9").err)

    def test_the_time_left_goes_by_those_that_are_still_playing(self):
        simulation = bj.Simulation(bj.Setup(CASINO, 1, 0, None), 1000)
        runner = bj.Runner(simulation, map(bj.Kind, ["auto", "slow.py"]), 2)
        quick, slow = runner.entries
        quick.done, quick.seconds, slow.done, slow.seconds = 1000, 0.1, 10, 5
        runner.playing.remove(quick)
        self.assertEqual(runner.progress(), (0.505, 495))

    def test_a_wait_that_windows_breaks_off_is_taken_up_again(self):
        from multiprocessing import connection

        def wait(pipes, timeout=None, real=connection.wait, breaks=[InterruptedError]):  # noqa: B006
            if breaks and not multiprocessing.parent_process():
                raise breaks.pop()
            return real(pipes, timeout)

        with mock.patch.object(connection, "wait", wait):
            self.assertEqual(simulate("9 --seed 1")["games"], 9)

    def test_one_job_is_one_process_at_a_time(self):
        started = enter(self, mock.patch.object(bj, "Runner", wraps=bj.Runner))
        simulate("1 --jobs 1")
        self.assertEqual(started.call_args.args[2], 1)

    def test_more_entries_than_take_turns_are_all_measured(self):
        enter(self, mock.patch.object(bj.Runner, "IN_STEP", 2))
        seats = simulate("2600 --seed 1 --jobs 1 --seats auto,even,timid,random")["seats"]
        self.assertEqual([sum(figures_of(seat)[:3]) for seat in seats], [2600] * 4)


class Faulty(bj.Player):
    def wants_card(self, held, view):
        return 1 / 0


# ==== Terminal ====================================================================================


class Answers(unittest.TestCase):
    GAME = "--cards '10 7 2 10 5'"

    def test_whole_numbers_read_alike_however_they_are_written(self):
        for text in "1000 1,000 1_000 1e3 1E+03 $1000 $1,000.00 1000.00 +1000 01000 0.1e4".split():
            self.assertEqual(bj.whole_number(text), 1000, text)
        self.assertEqual(bj.whole_number("9007199254740993.0"), 9007199254740993)

    def test_doubtful_numbers_are_refused(self):
        for text in "1.000 +1.000 1,0 1,00 0,100 1.000.000 1.000,00".split():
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
            self.assertEqual(run(f"--strict {self.GAME}", script), run(self.GAME, clean), script)

    def test_every_word_for_an_answer_works_in_any_case(self):
        for bet, hit, stand in zip(
            ["MAX", "All"] * 2, ["H", "Hit"] * 2, ["S", "Stand", "STAY", "Pass"]
        ):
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
            args = f"--seats 'A\x1b[2J\x9b=human',{kind} --seed 1 {mode}"
            result = run(args, "\x1b[H\0\a\u202e\n5\nstats\ns\n")
            self.assertNotRegex(result.out + result.err, "[\0-\t\v-\x1f\x7f-\x9f\u202e]")

    def test_names_stay_as_they_are_written(self):
        self.assertIn("{0} Zoë %s 李: gets a card", run("--seats '{0} Zoë %s 李=auto' -a 1").out)

    def test_junk_never_gives_a_traceback_or_loses_money(self):
        random = Random(4)
        words = "10 max h s y odds count stats ? 1e3 -1 $ # , . \0 \x1b \r é 🂡 ٣ 1_ e".split(" ")
        for seed in range(60):
            lines = [
                "".join(random.choices(words, k=random.choice([1, 1, 1, 3]))) for _ in range(60)
            ]
            script = "\n".join(lines).encode() + random.randbytes(seed % 3 * 20)
            result = run(f"-p 2 --seed {seed} --style {random.choice(list(bj.STYLES))}", script)
            self.assertIn(result.status, (0, 1, 2))
            funds = re.findall(r"\(\$\): (-?\d+)", result.out)
            self.assertEqual(sum(map(int, funds)), 200 * len(funds) // 3)


class Endings(unittest.TestCase):
    GAME = "--cards '10 7 6 10'"

    def assert_fails(self, args, script, message, status=2):
        result = run(f"{self.GAME} {args}", script)
        self.assertEqual(result.status, status)
        self.assertRegex(result.err, rf"\Ablackjack: .*{message}.*\n\Z")

    def test_end_of_input_inside_a_game(self):
        self.assert_fails("", "10\n", "input ended", status=1)

    def test_input_that_is_not_utf8(self):
        self.assert_fails("", b"10\ns\xe9\n", "line 2.*UTF-8")
        self.assert_fails("", "10\ns\n".encode("utf-16"), "line 1.*UTF-8")

    def test_a_line_of_over_10000_characters(self):
        self.assert_fails("", "10".ljust(10_001), "line 1.*10,000")
        self.assertEqual(run(self.GAME, "10".ljust(10_000) + "\r\ns\n").status, 0)

    def test_100_refusals_in_a_row_from_a_script(self):
        self.assert_fails("", "x\n" * 100 + "10\ns\n", "line 100: 100 refusals")
        self.assertEqual(run(self.GAME, "x\n" * 99 + "10\n" + "x\n" * 99 + "s\n").status, 0)
        self.assertEqual(run(self.GAME, "x\n" * 101, keyboard=True).status, 0)

    def test_a_script_of_endless_blank_lines(self):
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
            first = run(args)
            seed = re.fullmatch(r".*(--seed \d+)\n", first.err)[1]
            self.assertEqual(run(f"{args} {seed}"), first._replace(err=""))

    def test_stacked_cards_need_no_seed(self):
        self.assertEqual(run("-a 3 --cards K"), run("-a 3 --cards K --seed 0"))


class Recording(unittest.TestCase):
    def setUp(self):
        work_in(self)

    def recorded(self):
        script = Path("run.in").read_text("utf-8")
        return re.match(r"# args: (.*)\n", script)[1], script

    def test_it_has_the_options_the_seed_and_each_accepted_answer_with_enter_spelled_out(self):
        typed = "x\n$7\n\nhint\nS\n\n\ns\nq\n"
        run("/d:2 --cards 'K K\n9 8 K K 9 8' --style table --record run.in", typed, keyboard=True)
        args, script = self.recorded()
        self.assertEqual(args, "--decks 2 --rules casino --cards 'K K 9 8 K K 9 8' --seed 0")
        self.assertEqual(script.splitlines()[1:], "$7 hint S y 7 s q".split())

    def test_piped_back_it_gives_the_same_games_under_strict(self):
        random = Random(6)
        for options in (
            "-p 2 -d 2 --funds 500",
            "--seats 'Zoë #1=human' random --bet 3 --games 4",
            "--rules simple --seats human,noisy",
            "--rules totals --order 5,6,7",
            "-a 3",
        ):
            typed = "".join(random.choices(["\n", "5\n", "h\n", "s\n", "count\n"], k=80)) + "q\n"
            first = run(f"{options} --style json --record run.in", typed, keyboard=True)
            args, script = self.recorded()
            self.assertTrue(first.out)
            self.assertEqual(run(f"{args} --style json --strict", script)[:2], first[:2])
            os.remove("run.in")

    def test_it_is_written_as_the_run_goes_and_ctrl_c_is_saved_as_quit(self):
        def answer(prompt):
            if "bet" in prompt:
                return "7"
            self.assertTrue(self.recorded()[1].endswith("\n7\n"))
            raise KeyboardInterrupt

        with mock.patch("builtins.input", answer):
            self.assertEqual(run("--cards K,K,9,8 --record run.in").status, 130)
        self.assertTrue(self.recorded()[1].endswith("\n7\nquit\n"))

    def test_a_file_is_never_overwritten_nor_left_by_a_refused_run(self):
        for args in (
            "--cards X",
            "--seats gone.py",
            "-d 99 --order " + str([*range(3000)])[1:-1].replace(" ", ""),
        ):
            self.assertEqual((run(f"{args} --record run.in").status, os.listdir()), (2, []))
        Path("run.in").write_text("mine")
        self.assertEqual(run("--record run.in")[:2], (2, ""))
        self.assertEqual(Path("run.in").read_text(), "mine")


class Hosts(unittest.TestCase):
    """IDLE, notebooks and other programs that run this one inside themselves."""

    def test_a_window_that_only_claims_to_be_a_terminal_gets_no_escape_codes(self):
        for style, sign in {"": "place bet", "--style table": "your bet"}.items():
            out = run(f"--cards K,K,9,8 {style}", "7\ns\n", keyboard=True, screen=True).out
            self.assertIn(sign, out)
            self.assertNotRegex(out, "[\x1b\r]")

    def test_nor_a_progress_line(self):
        err = enter(self, mock.patch.object(sys, "stderr", Window()))
        with mock.patch.object(time, "monotonic", itertools.count().__next__):
            bj.Progress().show(mock.Mock(playing=[], progress=lambda: (0.5, 9)))
        self.assertEqual(err.getvalue(), "")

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
            result = launch(args, program=program_after(f"{first}; {at_exit}"), cwd=HERE)
            self.assertEqual((result.status, result.err), (0, ""))
            self.assertIn(left, result.out.splitlines()[-1])

    def test_jobs_start_from_a_main_module_with_no_spec(self):
        code = f"""
            import multiprocessing, sys, types
            multiprocessing.set_start_method("spawn")
            main = sys.modules["__main__"] = types.ModuleType("__main__")
            main.__file__ = {PROGRAM[1]!r}
            del main.__spec__
            exec(open(main.__file__, "rb").read(), vars(main))"""
        program = [sys.executable, "-c", textwrap.dedent(code)]
        self.assertEqual(
            launch("--simulate 9 --seed 1", program=program), run("--simulate 9 --seed 1")
        )

    def test_jobs_leave_the_hosts_streams_alone(self):
        code = "import io, os, sys\nclass Shell(io.StringIO):\n"
        code += "    def close(self): os.write(2, b'closed')\n"
        code += "    def write(self, text): os.write(2, b'wrote')\n"
        code += "sys.stdin = sys.stderr = Shell(); Shell.__del__ = lambda self: None"
        kind = player_file(self, "print('hello')\n" + STANDS)
        result = launch(f"--simulate 9 --seed 1 --seats {kind}", program=program_after(code))
        self.assertEqual((result.status, result.err), (0, "hello\n"))

    def test_main_can_be_called_again(self):
        code = "import blackjack as b\nfor _ in 'ab': b.main('--cards K,K,9,8 --games 1'.split())"
        result = launch("", b"7\ns\n8\ns\n", program=[sys.executable, "-c", code], cwd=HERE)
        self.assertEqual((re.findall(r"wins (\d)", result.out), result.err), (["7", "8"], ""))

    def test_an_old_python_hears_which_one_is_needed(self):
        result = launch("", program=program_after("import sys; sys.version_info = (3, 9, 6)"))
        self.assertRegex(result.err, r"\Ablackjack: this needs Python 3\.10 or later.*\n\Z")


@posix_only
class RealProcess(unittest.TestCase):
    """Runs the program on real pipes and terminals, and waits for its words, not for time."""

    def start(self, args, program=PROGRAM, environment=(), **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        settings = {"PYTHONUNBUFFERED": "", "TERM": "xterm", "NO_COLOR": "", **dict(environment)}
        process = subprocess.Popen(
            [*program, *shlex.split(args)],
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

    def terminal(self):
        ours, theirs = (enter(self, io.FileIO(end, "r+")) for end in pty.openpty())
        self.resize(theirs, 80)
        return ours, theirs

    def resize(self, terminal, columns):
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))


class Pipes(RealProcess):
    def test_pipes_that_do_not_wait_are_made_to(self):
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

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a disk that is always full")
    def test_a_full_disk_is_reported(self):
        with open("/dev/full", "wb") as full:
            process = self.start("-a 1 --seed 1", stdout=full)
        self.assertEqual(process.wait(20), 1)
        self.assertRegex(process.stderr.read(), rb"\Ablackjack: cannot write .*\n\Z")

    def test_closed_streams_give_no_traceback(self):
        for redirection, status in {"<&-": 0, ">&-": 1, "2>&-": 0}.items():
            result = launch("", program=["sh", "-c", f"{shlex.join(PROGRAM)} {redirection}"])
            self.assertEqual(result.status, status)
            self.assertNotIn("Traceback", result.err)

    def test_output_is_utf8_in_any_locale(self):
        ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
        self.assertEqual(launch("--seed 1", "é".encode(), env=ascii_only), run("--seed 1", "é"))


class LongRuns(RealProcess):
    def test_progress_is_shown_and_ctrl_c_twice_gives_every_seats_figures_and_leaves_nothing(self):
        ours, theirs = self.terminal()
        args = "--simulate 1e10 --jobs 2 --seats auto,random,timid --seed 1 --style json"
        process = self.start(args, stderr=theirs)
        self.assertRegex(self.read_until(ours, "timid"), r"0% done, .* left; 3 playing: auto")
        for _ in range(2):
            os.killpg(process.pid, signal.SIGINT)
        report = json.loads(process.stdout.read())  # no job holds the pipe
        self.assertEqual({sum(figures_of(seat)[:3]) for seat in report["seats"]}, {report["games"]})
        self.assertEqual(process.wait(20), 130)
        theirs.write(b"end")
        self.assertRegex(self.read_until(ours, "end"), r"\A[^\n]*\r +\rend")  # erased; no traceback

    def test_quick_presses_of_ctrl_c_count_as_one_and_an_unused_handler_is_put_back(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        run("-a 1")
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)
        handler = bj.CtrlC()
        self.assertRaises(KeyboardInterrupt, handler)
        try:
            handler()
        except KeyboardInterrupt:
            self.fail("the second press raised too")

    def test_ctrl_c_does_not_reach_a_job(self):
        kind = player_file(self, "import signal; signal.raise_signal(signal.SIGINT)\n" + STANDS)
        program = program_after("import multiprocessing as m; m.set_start_method('spawn')")
        self.assertEqual(self.start(f"--simulate 1 --seats {kind}", program).wait(20), 0)

    def test_ctrl_c_waits_for_no_stuck_player_even_at_the_largest_table_and_names_its_line(self):
        kind = player_file(self, asks("print('stuck')", "while True: pass"))
        process = self.start(f"--simulate 1e6 --jobs 2 --seed 1 --seats {kind}{',auto' * 9999}")
        self.read_until(process.stderr, "stuck")
        os.killpg(process.pid, signal.SIGINT)
        err = process.communicate(timeout=20)[1].decode()
        self.assertRegex(err, r"\A\s*blackjack: P1 is out: .*bold\.py, line 5: interrupted\n\Z")
        self.assertEqual(process.returncode, 130)

    def test_jobs_end_when_the_main_process_is_killed(self):
        kind = player_file(self, asks("print('playing')", "while True: pass"))
        process = self.start(f"--simulate 1e10 --jobs 2 --seed 1 --seats auto {kind}")
        self.read_until(process.stderr, "playing")
        process.kill()
        self.assertEqual(process.communicate(timeout=20)[0], b"")

    def test_a_pause_by_ctrl_z_puts_nobody_out(self):
        code = (
            "import blackjack as b; b.TIME_LIMIT, b.PULSE = 0.6, 0.05; raise SystemExit(b.main())"
        )
        kind = player_file(self, "print('loading'); time.sleep(0.1); time.sleep(0.02)\n" + STANDS)
        program, here = [sys.executable, "-c", code], {"PYTHONPATH": str(HERE)}
        process = self.start(f"--simulate 9 --seats {kind}", program, here)
        self.read_until(process.stderr, "loading")
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(0.7)
        os.killpg(process.pid, signal.SIGCONT)
        self.assertEqual(process.wait(20), 0)

    def test_a_low_limit_on_open_files_costs_only_jobs(self):
        folder = folder_of(self, **{f"p{n}": source(AUTO) for n in range(10)})
        limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))"
        args = "--simulate 2501 --seed 1 --jobs 128 --seats *.py"
        result = launch(args, program=program_after(limit), cwd=folder)
        self.assertEqual((result.status, result.err, result.out.count(".py")), (0, "", 10))


class Keys(RealProcess):
    def sit(self, args):
        self.ours, self.theirs = self.terminal()
        self.before = termios.tcgetattr(self.theirs)
        self.process = self.start(args, stdin=self.theirs, stdout=self.theirs)
        return self.read_until(self.ours, ">>> ")

    def type(self, keys, until=">>> "):
        self.ours.write(keys.encode())
        return self.read_until(self.ours, until)

    def test_a_terminal_gets_the_table_loses_letters_typed_in_a_pause_and_is_left_as_found(self):
        self.assertIn("q to leave", self.sit("--cards 'H:10 10 9 8'"))
        self.assertIn("\x1b[31m10♥", self.type("10\n"))
        self.type("s\n", until="▶ Dealer")
        time.sleep(0.1)  # the picture comes just before the pause
        self.assertRegex(self.type("Z"), r"\A[^Z]*wins \$10: 19 beats 18")  # Z is not echoed
        self.assertIn("moves right", self.type("stats\n"))  # nor is it part of this answer
        self.ours.write(b"n\nstray\n")
        self.assertEqual((self.process.wait(20), termios.tcgetattr(self.theirs)), (0, self.before))
        self.assertFalse(select.select([self.theirs], [], [], 0)[0])  # the shell gets no stray key

    def test_a_stand_typed_from_habit_on_21_is_not_the_next_seats_answer(self):
        self.sit("-p 2 --bet 10 --cards '5 2 6 6 3 10 10 2'")
        self.type("h\n", until="21  stands")
        self.assertIn("P2, hit or stand?", self.type("s\n"))
        self.assertIn("Hit: it", self.type("hint\n"))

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

    def test_the_table_is_drawn_again_after_a_resize_or_a_return_from_the_background(self):
        self.sit("--bet 5 --cards K,K,9,8")
        self.resize(self.theirs, 40)
        for number in (signal.SIGWINCH, signal.SIGCONT):
            time.sleep(0.1)  # Python's readline misses a signal that comes with the prompt
            self.process.send_signal(number)
            self.assertRegex(
                self.type("", until="high 10...? >>> "), r"(?s)Dealer.*low 2-6: \d+%,\x1b\[K\r\n"
            )
        self.type("s\n", until="▶ Dealer")

    def test_an_automatic_run_is_plain_even_at_a_terminal(self):
        ours, theirs = self.terminal()
        self.start("/d:8 /p:3 /a:2", stdin=theirs, stdout=theirs)
        self.assertNotIn("\x1b", self.read_until(ours, "auto game 2"))


class TableStyle(unittest.TestCase):
    def watch(self, args, script="", size=(80, 24), enter=False, **environment):
        """Play at a pretended terminal; return its output and pictures. A pause is <seconds>."""

        def wait(seconds):
            if seconds:
                sys.stdout.writelines([f"<{seconds:.2f}>"])
            return enter and seconds > bj.TableStyle.QUIET

        with (
            mock.patch.dict(os.environ, {"TERM": "xterm", "NO_COLOR": "1"} | environment),
            mock.patch.object(sys, "platform", "linux"),  # so that no real console is asked
            mock.patch.multiple(
                bj,
                is_terminal=lambda stream: stream.isatty(),
                window_size=lambda stream: (size[0] - 1, size[1] - 1),
                wait_for_enter=wait,
            ),
        ):
            out = run(args, script, keyboard=True, screen=True).out
        return out, re.sub(r"\x1b\[[JK]", "", out).split("\x1b[H")[1:]

    def test_every_picture_fits_the_window(self):
        long_hand = "-d 3 --bet 1 --games 1 --cards A,9,A,9,A,A,A,A,6,A,A,A,A,A"
        for columns, args in itertools.product(
            (40, 60, 80),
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
            self.assertIn(reason, run(f"--style table -a 1 --cards {cards}").out)

    def test_wins_are_green_and_losses_red(self):
        out = self.watch("--seats auto,auto --games 1 --cards K,K,K,Q,8,9", NO_COLOR="")[0]
        self.assertRegex(out, r"(?s)\[32mwins \$10.*\[31mloses \$10")

    def test_a_seat_that_is_broke_says_so_and_so_does_the_end(self):
        pictures = self.watch("-p 2 --cards K,K,K,8,Q,9,Q,Q,8,9", "max\n1\ns\ns\ny\nmax\ns\n")[1]
        self.assertRegex(pictures[-1], r"(?s)P1  \$0.*out of funds.*P2.*All players are out")

    def test_a_bots_seat_says_its_kind_in_both_layouts_and_in_the_summary(self):
        for others in ("", ",auto" * 6):
            picture = self.watch(f"--seats Bo=timid,human{others} --games 2 --bet 1", "s\ns\n")[1][
                -1
            ]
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
            "10,7,6": "Hit: it loses $4.09 on average, and standing $4.76.",
            "10,6,10": "Stand: it wins $7.03 on average, and hitting loses $8.52.",
        }.items():
            self.assertIn(words, self.watch(f"-d 6 --bet 10 --cards {cards}", "hint\n")[0])
        odds = "Next card busts 61% (low 2-6: 39%, middle 7-9: 23%, high 10-A: 39%)"
        self.assertIn(odds, self.watch("-d 6 --bet 10 --cards 10,7,6")[0])
        self.assertRegex(self.watch("--rules simple --cards 2,2,2")[0], "low 1-6.*high 10-11")
        self.assertNotIn("Next card", self.watch("--bet 10 --cards 10,7,6 --no-odds")[0])

    def test_quitting_inside_a_game_keeps_to_the_tables_wording(self):
        picture = self.watch("--bet 10 --cards 10,7,6", "q\n")[1][-1]
        self.assertRegex(picture, r"(?s)▒.*You left this game: open bets are returned\.\n\Z")

    def test_a_narrow_summary_keeps_each_figure_with_its_name(self):
        summary = self.watch("-p 10 -a 2 --style table --seed 1", size=(40, 24))[1][-1]
        self.assertEqual(len(re.findall(r"(?:wins|draws|losses|busts) \d", summary)), 40)

    def test_enter_is_offered_only_for_a_bet_that_can_be_repeated(self):
        for bet, offer in [(50, "(1 to 50, Enter for 50)"), (51, "(1 to 49)")]:
            self.assertIn(offer, self.watch("--cards '10 10 8 9'", f"{bet}\ns\ny\n")[0])

    def test_a_reply_is_whole_in_a_small_window(self):
        for command, start in {"hint": "Hit: it", "count": "Unseen", "chart": "basic:"}.items():
            picture = self.watch("-p 3 --bet 1 --seed 3", f"{command}\n", (40, 10))[1][1]
            self.assertIn(start, "".join(picture.partition(">>>")[0].splitlines()[-10:]))
        self.assertIn("hard 12    H  H  S", picture)

    def test_what_a_player_prints_is_not_drawn_over(self):
        kind = player_file(self, asks("print('so?\\a', hand.total)", "return False"))
        pictures = self.watch(f"--seats {kind},human --bet 1 --cards 2,K,9,3,Q,9", "s\n")[1]
        self.assertIn("\nso?\\x07 5\n", next(each for each in pictures if ">>>" in each))
        self.assertNotIn("so?", pictures[-1])

    def test_nor_what_it_prints_on_stderr_which_goes_with_its_own_game(self):
        kind = player_file(self, asks("print('so?', hand.total, file=os.sys.stderr)", "return 0"))
        with mock.patch.object(io, "StringIO", Window):  # stderr is the terminal too
            pictures = self.watch(f"--seats {kind} --games 2 --cards 2,K,3,9,4,K,5,9")[1]
        self.assertEqual(re.findall(r"so\? (\d)", pictures[-1]), ["9"])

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

    def test_it_is_the_default_only_when_both_ends_are_terminals(self):
        enter(self, mock.patch.object(bj, "is_terminal", lambda stream: stream.isatty()))
        for ends in ({"keyboard": True}, {"screen": True}):
            self.assertIn("place your bets", run("--seed 1", **ends).out)

    def test_a_reply_stays_until_the_next_answer(self):
        pictures = self.watch("--bet 1 --cards K,7,6,K", "x\nhint\ncount\n")[1]
        found = [[word for word in ("! ", "Hit:", "Hi-Lo") if word in p] for p in pictures]
        self.assertEqual(found[:4], [[], ["! "], ["Hit:"], ["Hi-Lo"]])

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

    def test_one_that_refuses_escape_codes_gets_none_and_each_is_left_as_found(self):
        for obeys in (True, False):
            self.kernel.SetConsoleMode.return_value = obeys
            with contextlib.ExitStack() as undo:
                self.assertEqual(bj.obeys_escapes(Window(), undo), obeys)
            self.kernel.SetConsoleMode.assert_called_with(mock.ANY, 0)

    def test_keys_typed_ahead_are_dropped_and_only_enter_ends_a_pause(self):
        for keys, skipped in [(["n"], False), (["s", "\r", "x"], True)]:
            console = mock.Mock(kbhit=keys.__len__, getwch=functools.partial(keys.pop, 0))
            with mock.patch.dict(sys.modules, msvcrt=console):
                self.assertEqual((bj.wait_for_enter(0), keys), (skipped, []))

    def test_jobs_start_deaf_to_ctrl_c(self):
        with bj.keyboard_withheld():
            self.kernel.SetConsoleCtrlHandler.assert_called_once_with(None, True)
        self.kernel.SetConsoleCtrlHandler.assert_called_with(None, False)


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

    def test_the_sparkline_spans_the_whole_run_in_few_points(self):
        history, seat = bj.History(), bj.Seat("P1", "auto", bj.AutoPlayer())
        for seat.gain in [10] * 5000 + [-10] * 5000:
            history.add(seat)
        self.assertRegex(history.cells()[-1], r"\A▁[▁-▇]{4,10}█[▁-▇]{4,10}▁\Z")


# ==== Command line ================================================================================


class Options(unittest.TestCase):
    def test_slash_options_in_every_form(self):
        expected = run("-p 3 -d 2 -a 1 -s --seed 1")
        for form in [
            "/p:3 /d:2 /a:1 /s",
            "/P=3 /D2 /A:1 /S",
            "p:3 d:2 a:1 S:/",
            "/p 3 D:/ 2 /a1 -s",
        ]:
            self.assertEqual(run(f"{form} --seed 1"), expected, form)

    def test_a_value_is_never_taken_for_a_slash_option(self):
        self.assertEqual(shoe_order("--cards D:6")[0], 22)
        for seats in ("d:/p.py:A", "auto d:/p.py:A", "auto d:p.py"):
            self.assertRegex(run(f"--seats {seats}").err, r"no file d:/?p\.py")
        self.assertEqual(run("--seats auto /d:2 /a:1 --seed 1"), run("-d 2 -a 1 --seed 1"))

    def test_cards_in_every_form(self):
        for form in ["S:A H:10", "as,10h", "A♠, TH", "a♠\ufe0f\n♥10", "A h:t"]:
            self.assertEqual(shoe_order(f"--cards '{form}'")[:2], [0, 37], form)

    def test_cards_take_the_lowest_free_number_and_suited_ones_choose_first(self):
        self.assertEqual(shoe_order("-d 2 --cards 'A AS A AS A A'")[:6], [1, 0, 2, 52, 3, 53])

    def seats(self, words):
        return [(seat["name"], seat["kind"]) for seat in games(f"-a 1 --seats {words}")[0]["seats"]]

    def test_seats_are_named_by_place_unless_given_a_name(self):
        for words in ("'Human, Ann Lee = EVEN ,timid'", "human, 'Ann Lee=even' timid"):
            self.assertEqual(
                self.seats(words), [("P1", "auto"), ("Ann Lee", "even"), ("P3", "timid")]
            )

    def test_a_pattern_seats_its_files_in_order_whether_or_not_the_shell_expands_it(self):
        work_in(self, **dict.fromkeys(["c__b", "c__a", "c__Lee, A [1]"], source(STANDS)))
        paths = [os.path.join("c", name) for name in ("Lee, A [1].py", "a.py", "b.py")]
        for words in ("c/*.py", shlex.join(paths)):
            self.assertEqual([kind for _, kind in self.seats(words)], paths)
        self.assertEqual(self.seats("auto,c/?.py:Bold")[2], ("P3", paths[2] + ":Bold"))

    def test_auto_0_is_off(self):
        self.assertEqual(
            run("-a 0 --games 1 --seed 1", "10\ns"), run("--games 1 --seed 1", "10\ns")
        )

    def test_the_limits_themselves_are_allowed(self):
        (game,) = games("-p 10000 -d 1000 --funds 1e12 --seed 1e100 -a 1")
        self.assertEqual(len(game["seats"]), 10_000)

    def test_help_fits_about_one_screen(self):
        for flag in ("-h", "--help", "/?"):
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
            "--rules simple --seats " + "auto," * 10_000 + "auto": "at most 10,000",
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
        for_play += ["--summary", "--strict", "--coach", "--record x"]
        for mode, extras in {
            "--seats auto": ["-p 1", "--odds", "--coach", "--jobs 1"],
            "--cards K": ["--order 1"],
            "-a 1": ["--games 1", "--odds"],
            "--rules simple": ["-d 1", "-s", "--order 1", "--bet 1", "--funds 100"],
            "--simulate 1": for_play,
            "--exact": [*for_play, "--simulate 1", "--seed 0", "--bet 1"],
            "--chart": [*for_play, "--simulate 1", "--seed 0", "--bet 1", "--exact"],
        }.items():
            for extra in extras:
                result = run(f"{mode} {extra}")
                self.assertEqual(result[:2], (2, ""), (mode, extra))
                self.assertIn("has no effect", result.err)


if __name__ == "__main__":
    if sys.argv[1:2] != ["--store"]:
        unittest.main()
    for name in sys.argv[2:] or sys.exit(__doc__):
        path = HERE / "transcripts" / f"{Path(name).name.removesuffix('.in')}.in"
        try:
            store(path)
        except (AssertionError, OSError) as error:
            sys.exit(f"cannot store {name}: {error}")
        print(f"Stored transcripts/{path.stem}.out: read it before you keep it.")
