"""Tests for blackjack.py. Run them with `python -m unittest`.

With REWRITE_TRANSCRIPTS=1 in the environment, each transcripts/NAME.out is written anew.
"""

import contextlib
import copy
import doctest
import functools
import io
import itertools
import json
import math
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


# ==== Helpers =====================================================================================

Run = namedtuple("Run", "status out err")


class Terminal(io.StringIO):
    """A stream that passes for a keyboard or a screen."""

    def isatty(self):
        return True


def run(args, script="", keyboard=False, screen=False):
    """Run the program in this process. A script is text, or bytes as they were saved."""
    if keyboard:
        source = Terminal(script)
    else:
        source = io.TextIOWrapper(io.BytesIO(script.encode() if type(script) is str else script))
    out, err = Terminal() if screen else io.StringIO(), io.StringIO()
    with mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err):
        status = bj.main(shlex.split(args))
    return Run(status, out.getvalue(), err.getvalue())


def launch(args, script=b"", program=PROGRAM, **options):
    """Run the real program in a process of its own."""
    command = [*program, *shlex.split(args)]
    done = subprocess.run(command, input=script, capture_output=True, timeout=60, **options)
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def games(args, script=""):
    """Return the games of a run as the JSON style gives them."""
    return [json.loads(line) for line in run(f"--style json {args}", script).out.splitlines()]


def play(cards, moves="", options=""):
    """Play one game on stacked cards, and return the first seat and the dealer."""
    (game,) = games(f"--games 1 --strict --cards '{cards}' {options}", "\n".join(moves.split()))
    return game["seats"][0], game["dealer"]


def setup(args):
    return bj.read_setup(bj.Parser().read(shlex.split(args)))


def hand(ranks):
    return functools.reduce(bj.Hand.plus, [bj.Card(r, "S") for r in ranks.split()], bj.Hand())


def table(mine, up, decks=6, rules=bj.CASINO):
    """Return a hand, and the table at which only it and the up card have been dealt."""
    solver, unseen = bj.Solver.of(rules), Counter(card.rank for card in bj.DECK * decks)
    unseen.subtract([*mine.split(), up])
    return hand(mine), bj.Table(solver, lambda: bj.Card(up, "S"), lambda: solver.counts(unseen))


def enter(test, context):
    """Enter a context until the end of a test."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    return stack.enter_context(context)


def player_file(test, body, name="Bold"):
    """Write a student's file with a class of this body, and return it as a kind for --seats."""
    path = Path(enter(test, tempfile.TemporaryDirectory()), "bold.py")
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    path.write_text(f"from blackjack import Player\nclass Bold(Player):\n{body}\n", "utf-8")
    return shlex.quote(f"{path}:{name}")


def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(bj))
    return tests


# ==== Transcripts and the README ==================================================================


class Transcripts(unittest.TestCase):
    """Each transcripts/NAME.in, piped through the real program, gives NAME.out."""

    maxDiff = None
    scripts = sorted(HERE.glob("transcripts/*.in"))

    def test_there_are_transcripts(self):
        self.assertTrue(self.scripts)

    def check(self, path):
        script, expected = path.read_bytes(), path.with_suffix(".out")
        header = dict(re.findall(r"(?m)^# (args|status): (.*)$", script.decode()))
        result = launch(header["args"], script)
        if os.environ.get("REWRITE_TRANSCRIPTS") == "1":
            expected.write_bytes(result.out.encode())
        self.assertEqual(expected.read_bytes().decode(), result.out)
        self.assertEqual(int(header.get("status", 0)), result.status, result.err)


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
        folder = enter(self, tempfile.TemporaryDirectory())
        Path(folder, "bold.py").write_text(self.blocks("python")[0], "utf-8")
        form = r"\$ (?:printf '(.*)' \| )?python blackjack.py (.*)\n((?s:.*))"
        for block in self.blocks("console"):
            for example in re.split(r"(?m)^(?=\$ )", block)[1:]:
                script, args, shown = re.fullmatch(form, example).groups("")
                with self.subTest(args):
                    result = launch(args, script.replace("\\n", "\n").encode(), cwd=folder)
                    self.assertEqual(result.status, 0, result.err)
                    pattern = ".*".join(map(re.escape, shown.split("...\n")))  # ... skips lines
                    self.assertRegex(result.out, rf"(?s)\A{pattern}\Z")

    def test_each_command_is_accepted(self):
        lines = "".join(self.blocks("sh"))
        commands = re.findall(r"(?m)^python blackjack.py ?([^#<|\n]*)", lines)
        self.assertTrue(commands)
        for args in commands:
            self.assertEqual(run(args).status, 0, args)

    def test_the_screen_is_real(self):
        screen = self.blocks("text")[0].rstrip()
        self.assertIn(screen, (HERE / "transcripts/table-three-seats.out").read_text("utf-8"))

    def test_every_option_is_described(self):
        for flags, *_ in itertools.chain(*bj.OPTIONS.values()):
            self.assertRegex(self.text, rf"`{flags.split()[-1]}[ `]")

    def test_every_player_that_is_described_can_be_seated(self):
        kinds = re.findall(r"(?m)^\| `(\w+)` \|", self.text)
        self.assertIn("perfect", kinds)
        self.assertLessEqual(set(kinds), set(bj.KINDS))


# ==== Cards =======================================================================================


class Cards(unittest.TestCase):
    def test_a_number_gives_the_rank_and_suit_of_the_assignment(self):
        self.assertEqual(
            [str(bj.DECK[n]) for n in (0, 7, 25, 38, 51)], "S:A C:2 H:7 D:10 C:K".split()
        )

    def test_a_card_is_a_value(self):
        self.assertEqual(copy.deepcopy(bj.DECK[0]), bj.Card("A", "S"))
        self.assertEqual(len(set(bj.DECK * 2)), 52)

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
        shoe = bj.Shoe(decks, bj.CASINO.most_points(seats), Random(seed))
        shoe.shuffle_if_low()
        return shoe

    def test_the_reserve_is_a_quarter_or_the_most_that_a_game_can_use(self):
        cases = {(1, 1): 20, (1, 3): 29, (1, 10): 51, (6, 1): 78, (6, 7): 95}
        self.assertEqual({case: self.shoe(*case).reserve for case in cases}, cases)

    def test_the_reserve_allows_for_a_dealer_who_draws_further(self):
        self.assertEqual(bj.CASINO._replace(dealer_stands_on=19).most_points(2), 30 + 30 + 28)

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
        shoe, places = self.shoe(1), Counter()
        for _ in range(5200):
            order = shoe._random_order()
            places.update([("first", order.index(0)), ("last", order.index(51))])
        self.assertEqual(len(places), 104)
        self.assertLess(sum((count - 100) ** 2 / 100 for count in places.values()), 150)

    def test_the_worst_order_of_cards_cannot_empty_the_shoe(self):
        class Greedy(bj.Player):
            def wants_card(self, hand, table):
                return True

        random = Random(2)
        for decks, seats in [(1, 1), (1, 3), (1, 10), (2, 20), (6, 7)] * 40:
            shoe = self.shoe(decks, seats)
            lowest = sorted(bj.DECK * decks, key=bj.DECK.index)[: shoe.reserve]
            shoe._undealt[:] = random.choice(
                [lowest, lowest[::-1], random.sample(lowest, len(lowest))]
            )
            players = [bj.Seat(str(n), "greedy", Greedy(), 10) for n in range(seats)]
            game = bj.Game(bj.TOTALS, shoe, players, bj.Observer())
            game.play_round()
            self.assertEqual(shoe.shuffles, 1)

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
        shoe = bj.EndlessShoe(Random(1))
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

    def test_a_game_refuses_an_illegal_bet_from_any_player(self):
        game = setup("--seats auto").new_game(bj.Observer())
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
        self.assertLess(peak(3000), peak(300) + 20_000)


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
        if total(dealer) < 17:
            return mean(functools.partial(stand, points), dealer, shoe)
        if total(dealer) > 21 or points > total(dealer):
            return 1
        return 0 if points == total(dealer) and not rules.endless else -1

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
        published = [0.166948, 0.106454, 0.107192, 0.100705, 0.097879, 0.420823]
        solver = bj.Solver.of(bj.CASINO)
        unseen = solver.counts({**dict.fromkeys(bj.RANKS, 4), "6": 3})
        chances = solver.dealer(6).chances(unseen)
        for total, chance in enumerate(published, 17):
            self.assertAlmostEqual(chances[total], chance, delta=1e-6)

    def assert_agrees(self, held, view, unseen):
        mine, up = tuple(map(points, held.cards)), points(view.up_card)
        hit, stand = recursion(mine, up, tuple(sorted(map(points, unseen))), view.rules)
        hint = view.hint(held)
        self.assertAlmostEqual(hint.hit, hit, places=12)
        self.assertAlmostEqual(hint.stand, stand, places=12)
        self.assertEqual(hint.move, "hit" if hit > stand - 1e-12 else "stand")

    def test_agreement_with_plain_recursion_on_depleted_shoes(self):
        random, solver = Random(3), bj.Solver.of(bj.CASINO)
        for up in ["A", "10", "K", "2", "6", "9"] * 4:
            unseen = random.sample(bj.DECK * 2, random.randint(16, 24))
            held = hand(" ".join(random.choices("A23456789", k=2)))
            counts = solver.counts(Counter(card.rank for card in unseen))
            view = bj.Table(solver, lambda up=up: bj.Card(up, "S"), lambda counts=counts: counts)
            with self.subTest(hand=str(held), up=up, unseen=unseen):
                self.assert_agrees(held, view, unseen)

    def test_agreement_with_plain_recursion_in_play(self):
        assert_agrees = self.assert_agrees

        class Checker(bj.AutoPlayer):
            def wants_card(self, held, view):
                unseen = (
                    bj.NUMBER_CARDS if view.rules.endless else [*game.shoe._undealt, game._hidden]
                )
                if held.total > 12 and not held.soft:  # the others take the recursion too long
                    assert_agrees(held, view, unseen)
                    checked.append(held)
                return super().wants_card(held, view)

        for args in ("--seats even,auto,timid", "--seats auto,auto --rules simple"):
            game, checked = setup(f"{args} --seed 2").new_game(bj.Observer()), []
            game.seats[1].player = Checker()
            for _ in range(5):
                game.play_round()
            self.assertTrue(checked)

    def test_moves_of_equal_worth_are_a_hit(self):
        solver = bj.Solver.of(bj.CASINO)  # with only tens to come, 16 loses to a 9 either way
        self.assertEqual(solver.hint((16, False), 9, solver.counts({"K": 9})), ("hit", -1, -1))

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

    def test_caches_are_bounded(self):
        methods = [m for owner in (bj.Solver, bj.DealerOdds) for m in vars(owner)]
        found = [getattr(bj.Solver, m, None) or getattr(bj.DealerOdds, m, None) for m in methods]
        sizes = [method.cache_info().maxsize for method in found if hasattr(method, "cache_info")]
        self.assertTrue(sizes and all(sizes))


class HiddenCard(unittest.TestCase):
    """Swapping the hidden card with one that the game never reaches changes nothing."""

    def orders(self, seed, seats):
        order = Random(seed).sample(range(52), 52)
        swapped, hidden = order.copy(), 2 * seats + 1
        swapped[hidden], swapped[-1] = order[-1], order[hidden]
        return ["--order " + ",".join(map(str, cards)) for cards in (order, swapped)]

    def test_no_output_changes(self):
        script = "odds\nhint\ncount\nstats\nq"
        for seed, style in itertools.product(range(6), bj.STYLES):
            args = f"--seats perfect,noisy,human --rules totals --bet 5 --style {style}"
            first, second = (run(f"{args} {order}", script) for order in self.orders(seed, 3))
            if "abandoned" in first.out + first.err:  # else the person was dealt 21
                self.assertEqual(first, second)
                self.assertIn("hint: ", first.out + first.err)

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
                game, seen = setup(f"--seats auto {order}").new_game(Spy()), []
                game.seats[0].player = Spy()
                game.play_round()
                views.append(seen)
            self.assertEqual(*views)

    def test_a_player_cannot_change_what_it_is_handed(self):
        held, view = table("10 6", "7")
        for thing in (held, view, view.up_card, view.rules, view.rules.tie):
            for name in [name for name in dir(thing) if name[0] != "_"]:
                self.assertRaises(AttributeError, setattr, thing, name, 21)
                self.assertRaises(AttributeError, delattr, thing, name)
        view.unseen.clear()
        held.plus(bj.Card("5", "S"))
        self.assertEqual((held.total, len(view.unseen)), (16, 10))


# ==== Players =====================================================================================


class Bots(unittest.TestCase):
    def hits(self, kind, mine, up="7"):
        return bj.new_bot(kind, "seed").wants_card(*table(mine, up))

    def test_every_kind_plays_legally_and_repeatably_under_every_rule_set(self):
        for kind, rules in itertools.product(bj.KINDS, bj.RULES):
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
        enter(self, mock.patch.object(bj, "KINDS", (*bj.KINDS, *added)))
        self.assertEqual(games("--seats newcomer8 -a 1")[0]["seats"][0]["kind"], "newcomer8")
        self.assertIn("newcomer8 FILE:CLASS", run("--help").out)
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
        def tosses(seat):
            return [seat.player.wants_card(None, None) for _ in range(1000)]

        first, second = map(
            tosses, setup("--seats random,random --seed 1").new_game(bj.Tally()).seats
        )
        self.assertAlmostEqual(sum(first), 500, delta=50)
        self.assertNotEqual(first, second)

    def test_noisy_remarks_on_every_card_in_many_ways(self):
        args = "--seats noisy -a 30 --funds 1000 --seed 1"
        remarks = re.findall(r'(?m)^P1: "(.+)"$', run(args).out)
        self.assertEqual(len(remarks), sum(len(game["seats"][0]["cards"]) for game in games(args)))
        self.assertGreater(len(set(remarks)), 30)

    def test_martingale_doubles_after_a_loss_up_to_640_and_starts_again_after_a_win(self):
        player, funds, bets = bj.new_bot("martingale", ""), 2000, []
        for payout in (-1, 0, -1, 1, -1, -1, -1, -1, -1, -1, -1, -1, 0):
            bets.append(player.bet(funds))
            funds += payout * bets[-1]
        self.assertEqual(bets, [10, 20, 20, 40, 10, 20, 40, 80, 160, 320, 640, 640, 100])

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
    STANDS = "def wants_card(self, hand, table):\n    return False\n"

    def test_a_file_plays_when_the_program_is_run_from_another_folder(self):
        kind = player_file(self, self.STANDS + "def bet(self, funds):\n    return funds // 4")
        folder = Path(shlex.split(kind)[0]).parent
        result = launch("--seats Bo=bold.py:Bold --games 1 --cards 2,K,2,K", cwd=folder)
        self.assertIn("Bo: lost 25 with (S:2, H:2)", result.out)

    def test_its_chance_comes_from_the_seed_even_in_its_constructor(self):
        body = "def __init__(self):\n    print('luck', self.random.random())\n"
        args = f"-a 1 --seats {player_file(self, body + self.STANDS)} --seed"
        luck = [run(f"{args} {seed}").out.splitlines()[0] for seed in (1, 1, 2)]
        self.assertEqual([line == luck[0] for line in luck], [True, True, False])

    def test_what_it_prints_stays_out_of_the_json(self):
        kind = player_file(
            self, "def wants_card(self, hand, table):\n    print('hm')\n    return False"
        )
        self.assertEqual(len(games(f"--seats {kind} -a 3 --seed 1")), 3)

    def test_a_mistake_is_reported_with_its_file_line_and_cause(self):
        asks, bets = (
            "def wants_card(self, hand, table):\n    ",
            self.STANDS + "def bet(self, funds):\n    ",
        )
        for body, message in {
            asks + "return 1 / 0": ", line 4: ZeroDivisionError",
            asks + "return hand.totl": ", line 4: AttributeError",
            asks + "return (": ", line 4: SyntaxError",
            asks + "raise SystemExit": ", line 4: SystemExit",
            asks + "return 'stand'": ", line 3: wants_card returned 'stand'",
            asks + "hand.total < 17": ", line 3: wants_card returned None",
            "def wants_card(self, hand):\n    pass": ", line 3: TypeError",
            "def want_card(self, hand, table):\n    pass": ": TypeError.*wants_card",
            "import no_such_module": ", line 3: ModuleNotFoundError",
            bets + "return funds + 1": ", line 5: a bet of 101 is not from 1 to 100",
            bets + "return 0": ", line 5: a bet of 0",
            bets + "return funds / 8": ", line 5: a bet of 12.5 is not an int",
            self.STANDS + "bet = 20": ": `bet` must stay a method",
            bets + "return True": ", line 5: a bet of True",
            self.STANDS + "def remark(self, hand):\n    return [][0]": ", line 6: IndexError",
        }.items():
            with self.subTest(body):
                result = run(f"--seats {player_file(self, body)} -a 1 --cards 2,2,2,2")
                self.assertEqual(result.status, 2)
                self.assertRegex(result.err, rf"\Ablackjack: .*bold\.py{message}.*\n\Z")

    def test_a_missing_file_or_player_is_refused_before_the_deal(self):
        for kind, message in [
            ("missing.py:Bold", "there is no file missing.py"),
            (player_file(self, self.STANDS, name="Shy"), "no Player named Shy: seat Bold or"),
            (player_file(self, self.STANDS, name="__name__"), "has no Player named __name__"),
        ]:
            result = run(f"--seats {kind}")
            self.assertEqual(result[:2], (2, ""))
            self.assertRegex(result.err, rf"\A.*{message}.*\n\Z")

    def test_it_can_import_a_file_beside_its_own(self):
        kind = player_file(self, "from bold_helper import wants_card")
        Path(shlex.split(kind)[0]).with_name("bold_helper.py").write_text(self.STANDS)
        self.assertEqual(games(f"--seats {kind} -a 1 --cards 2,2,2,2")[0]["seats"][0]["total"], 4)

    def test_chance_spent_on_remarks_does_not_change_its_play(self):
        toss = "(self, *args):\n    return self.random.random() < 0.5\n"
        args = f"--seats {player_file(self, f'def wants_card{toss}def remark{toss}')} --seed 1"
        args += " -a 40 --funds 1000 --summary --style"
        plain, in_json = run(f"{args} plain").out, run(f"{args} json").err
        self.assertEqual(plain.splitlines()[-1], in_json.splitlines()[-1])

    def test_printing_after_the_reader_has_gone_is_not_its_mistake(self):
        body = "def wants_card(self, hand, table):\n    raise BrokenPipeError(32, 'gone')"
        result = launch(f"--seats {player_file(self, body)} -a 1 --cards 2,2,2,2")
        self.assertEqual((result.status, result.err), (1, ""))


# ==== Simulation ==================================================================================


def simulate(args):
    return games(f"--simulate {args}")[0]


def exact(args):
    return [seat["return"] for seat in games(f"--exact {args}")[0]["seats"]]


class ExactReturns(unittest.TestCase):
    def test_the_known_figures(self):
        self.assertEqual(exact("--seats human,perfect"), [-0.074624, -0.036995])
        self.assertEqual(exact("--rules simple"), [-0.192048])

    def test_a_player_that_heeds_the_order_of_its_cards_gets_the_right_figure(self):
        def wants_card(held, view):
            return held.total < (18 if held.cards[0].value > held.cards[-1].value else 12)

        class Ordered(bj.Player):
            def wants_card(self, held, view):
                return wants_card(held, view)

        class Fixed(bj.EndlessShoe):
            def __init__(self, cards):
                self.draw = iter(cards).__next__

        cards, gains = [bj.Card(rank, "S") for rank in "A 5 7 9 10 K 10".split()], []
        for order in itertools.permutations(cards):
            seat = bj.Seat("P1", "ordered", Ordered(), 1)
            bj.Game(bj.CASINO, Fixed(order), [seat], bj.Observer()).play_round()
            gains.append(seat.funds - 1)
        solver = bj.Solver.of(bj.CASINO)
        judge = bj.ExactReturn(solver, lambda held, up, unseen: wants_card(held, None))
        figure = judge.from_shoe(solver.counts(Counter(card.rank for card in cards)))
        self.assertAlmostEqual(figure, sum(gains) / len(gains), places=12)

    def test_a_player_that_counts_its_cards_gets_the_right_figure(self):
        body = (
            "cards_only = True\ndef wants_card(self, hand, table):\n    return len(hand.cards) < 4"
        )
        plain, nosy = (
            player_file(self, body + more) for more in ("", " + 0 * hand.cards[0].value")
        )
        self.assertEqual(*exact(f"--rules simple --seats {plain},{nosy}"))

    def test_seats_play_alone_so_one_deck_serves_any_number(self):
        self.assertEqual(len(exact("--seats " + ",".join(["timid"] * 11))), 11)

    def test_only_a_class_that_says_cards_only_itself_is_served(self):
        for kind in ("random", "martingale", player_file(self, StudentPlayers.STANDS)):
            result = run(f"--exact --seats {kind}")
            self.assertEqual(result[:2], (2, ""))
            self.assertIn("cards_only = True", result.err)

    def test_a_player_that_looks_at_more_than_values_is_refused(self):
        for test in (
            "hand.cards[0].suit == 'H'",
            "'K' in str(hand)",
            "hand.cards[0] == table.up_card",
            "len({*hand.cards}) == 1",
            "table.up_card.rank == 'K'",
        ):
            body = f"cards_only = True\ndef wants_card(self, hand, table):\n    return {test}"
            result = run(f"--exact --seats {player_file(self, body)}")
            self.assertRegex(result.err, "line 5: .*card.value")


class Simulations(unittest.TestCase):
    def test_a_simulation_plays_the_same_games_as_an_automatic_run(self):
        args = "--seats auto,random,martingale --seed 9"
        played = [game["seats"] for game in games(f"-a 300 --funds 1e9 {args}")]
        for seat, results in zip(simulate(f"300 {args}")["seats"], zip(*played)):
            bets, nets = [r["bet"] for r in results], [r["net"] for r in results]
            signs, rate = Counter((net > 0) - (net < 0) for net in nets), sum(nets) / sum(bets)
            error = math.hypot(*(net - rate * bet for net, bet in zip(nets, bets))) / sum(bets)
            self.assertEqual(
                [seat["wins"], seat["draws"], seat["losses"]], [signs[1], signs[0], signs[-1]]
            )
            self.assertAlmostEqual(seat["return"], rate, places=5)
            self.assertAlmostEqual(seat["margin"], 1.96 * error, places=5)

    def test_the_figures_are_the_same_for_any_jobs_however_they_start(self):
        import multiprocessing

        body = (
            "print('loaded')\ndef wants_card(self, *args):\n    return self.random.random() < 0.3"
        )
        args = f"--simulate 9001 --seats martingale,{player_file(self, body)} --seed 1 --style json"
        alone = run(f"{args} --jobs 1").out
        self.assertEqual(json.loads(alone)["games"], 9001)
        self.assertEqual(run(args).out, alone)
        for jobs, method in enumerate(multiprocessing.get_all_start_methods(), 2):
            starter = (
                f"import multiprocessing, runpy; multiprocessing.set_start_method({method!r});"
                f"runpy.run_path({PROGRAM[1]!r}, run_name='__main__')"
            )
            with self.subTest(method):
                self.assertEqual(
                    launch(f"{args} --jobs {jobs}", program=[sys.executable, "-c", starter]).out,
                    alone,
                )

    def test_simulated_returns_agree_with_the_exact_ones(self):
        for args in ("--rules totals -d 8", "--rules simple"):
            args += " --seats timid,basic"
            for seat, figure in zip(
                simulate(f"60000 --jobs 1 --seed 1 {args}")["seats"], exact(args)
            ):
                self.assertAlmostEqual(seat["return"], figure, delta=1.5 * seat["margin"])

    def test_the_margin_covers_the_exact_return_95_times_in_100_even_with_varying_bets(self):
        varied = "def bet(self, funds):\n    return self.random.choice([1, 5, 50])\n"
        kind = player_file(
            self, varied + "def wants_card(self, hand, table):\n    return hand.total < 17"
        )
        args = f"--rules totals -d 8 --seats auto,martingale,{kind}"
        (truth,), shared = exact("--rules totals -d 8"), setup(f"{args} --seed 1 --funds 1e9")
        runs = [bj.Simulation.play_block(shared, block, 800) for block in range(200)]
        for blocks in zip(*runs):
            records = map(bj.Record._make, blocks)
            covered = sum(abs(record.rate - truth) <= record.margin for record in records)
            self.assertIn(covered, range(182, 198))

    def test_funds_never_run_out(self):
        kind = player_file(self, StudentPlayers.STANDS + "def bet(self, funds):\n    return funds")
        (seat,) = simulate(f"500 --seats {kind} --seed 1")["seats"]
        self.assertEqual(seat["wins"] + seat["draws"] + seat["losses"], 500)

    def test_a_best_seat_is_named_only_when_the_margins_are_clear(self):
        self.assertIn("Best seat: P2\n", run("--simulate 2000 --seats random,auto --seed 1").out)
        for seed in range(20):
            out = run(f"--simulate {1 + 5 * (seed % 3)} --seats auto,noisy --seed {seed}").out
            self.assertIn("too close to call (P1, P2)", out)

    def test_a_mistake_in_a_job_is_reported(self):
        asks = "def wants_card(self, hand, table):\n    "
        for body, message in [
            ("1 / 0", "line 4: ZeroDiv"),
            ("__import__('os')._exit(9)", "a job stopped"),
        ]:
            result = launch(
                f"--simulate 1e6 --jobs 2 --seed 1 --seats {player_file(self, asks + body)}"
            )
            self.assertEqual(result[:2], (2, ""))
            self.assertRegex(result.err, rf"\Ablackjack: .*{message}.*\n\Z")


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
        kind = player_file(
            self, StudentPlayers.STANDS + "def remark(self, hand):\n    return '\\a'"
        )
        for mode in ("--style plain", "--style table", "--style json", "--strict", "--simulate 9"):
            args = f"--seats 'A\x1b[2J\x9b=human',{kind} --seed 1 {mode}"
            result = run(args, "\x1b[H\0\a\u202e\n5\nstats\ns\n")
            self.assertNotRegex(result.out + result.err, "[\0-\t\v-\x1f\x7f-\x9f\u202e]")

    def test_names_stay_as_they_are_written(self):
        self.assertIn("{0} Zoë %s 李: gets a card", run("--seats '{0} Zoë %s 李=auto' -a 1").out)

    def test_junk_never_gives_a_traceback_or_loses_money(self):
        random = Random(4)
        words = "10 max h s y odds count stats ? 1e3 -1 $ # , . \0 \x1b \r é 🂡 ٣ 1_ e".split(" ")
        for seed in range(120):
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
        self.assert_fails("", b"10\ns # caf\xe9\n", "line 2.*UTF-8")
        self.assert_fails("", "10\ns\n".encode("utf-16"), "line 1.*UTF-8")

    def test_a_line_of_over_10000_characters(self):
        self.assert_fails("", "10".ljust(10_001), "line 1.*10,000")
        self.assertEqual(run(self.GAME, "10".ljust(10_000) + "\r\ns\n").status, 0)

    def test_100_refusals_in_a_row_from_a_script(self):
        self.assert_fails("", "x\n" * 100 + "10\ns\n", "line 100: 100 refusals")
        self.assertEqual(run(self.GAME, "x\n" * 99 + "10\n" + "x\n" * 99 + "s\n").status, 0)
        self.assertEqual(run(self.GAME, "x\n" * 101, keyboard=True).status, 0)

    def test_a_script_of_endless_blank_lines(self):
        self.assert_fails("", "\n" * 1_000_001 + "10\n", "blank lines")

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


@posix_only
class Processes(unittest.TestCase):
    def start(self, args, **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        buffered = {**os.environ, "PYTHONUNBUFFERED": "", "TERM": "xterm", "NO_COLOR": ""}
        command = [*PROGRAM, *shlex.split(args)]
        process = subprocess.Popen(
            command,
            **pipes | streams,
            env=buffered,
            start_new_session=True,
            bufsize=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        enter(self, process)
        self.addCleanup(process.kill)
        return process

    def read_until(self, stream, ending):
        text = b""
        while ending.encode() not in text:
            self.assertTrue(select.select([stream], [], [], 20)[0], text)
            text += os.read(stream.fileno(), 65536) or self.fail(text)
        return text.decode(errors="replace")

    def terminal(self):
        ours, theirs = (enter(self, io.FileIO(end, "r+")) for end in pty.openpty())
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        return ours, theirs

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

    def test_a_simulation_shows_progress_and_ctrl_c_gives_its_figures_and_leaves_nothing(self):
        ours, theirs = self.terminal()
        process = self.start("--simulate 1e10 --jobs 2 --seed 1 --style json", stderr=theirs)
        self.read_until(ours, " left")
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.wait(20), 130)
        self.assertGreater(json.loads(process.stdout.read())["games"], 0)  # no job holds the pipe

    def test_ctrl_c_does_not_wait_for_a_player_that_is_stuck(self):
        body = "def wants_card(self, *args):\n    print('stuck', flush=True)\n    while True: pass"
        process = self.start(f"--simulate 1e6 --jobs 2 --seed 1 --seats {player_file(self, body)}")
        self.read_until(process.stdout, "stuck")
        process.send_signal(signal.SIGINT)
        self.assertIn(b"No games were finished", process.communicate(timeout=20)[0])

    def test_ctrl_c_stops_a_simulation_of_the_largest_table(self):
        body = (
            "def wants_card(self, *args):\n    print('playing', flush=True)\n    while True: pass"
        )
        seats = player_file(self, body) + ",auto" * 9999
        process = self.start(f"--simulate 1e6 --jobs 2 -d 1000 --seed 1 --seats {seats}")
        self.read_until(process.stdout, "playing")
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual((process.communicate(timeout=20)[1], process.returncode), (b"", 130))

    def test_jobs_end_when_the_main_process_is_killed(self):
        ours, theirs = self.terminal()
        process = self.start("--simulate 1e10 --jobs 2 --seed 1", stderr=theirs)
        self.read_until(ours, " left")
        process.kill()
        self.assertEqual(process.communicate(timeout=20)[0], b"")

    def test_a_terminal_gets_the_table_style(self):
        ours, theirs = self.terminal()
        before = termios.tcgetattr(theirs)
        process = self.start("--cards 'H:10 10 9 8'", stdin=theirs, stdout=theirs)
        self.assertIn("q to leave", self.read_until(ours, ">>> "))
        ours.write(b"10\n")
        self.assertIn("\x1b[31m10♥", self.read_until(ours, "help) >>> "))
        ours.write(b"s\n")
        self.assertIn("wins $10: 19 beats 18", self.read_until(ours, "stats) >>> "))
        ours.write(b"n\n")
        self.assertIn("blackjacks", self.read_until(ours, "▁█"))
        self.assertEqual((process.wait(20), termios.tcgetattr(theirs)), (0, before))


class TableStyle(unittest.TestCase):
    def watch(self, args, script="", columns=80, **environment):
        """Play at a pretended terminal; return its output and pictures. A pause is <seconds>."""
        settings = {"COLUMNS": str(columns), "LINES": "24", "TERM": "xterm", "NO_COLOR": "1"}
        with (
            mock.patch.dict(os.environ, settings | environment),
            mock.patch.object(time, "sleep", lambda seconds: print(f"<{seconds:.2f}>", end="")),
        ):
            out = run(args, script, keyboard=True, screen=True).out
        return out, re.sub(r"\x1b\[[JK]", "", out.replace("\r", "\n")).split("\x1b[H")[1:]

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
            script = "help\nmax\ncount\nx\nhint\n" + "h\n" * 10
            for picture in self.watch(args, script, columns)[1]:
                with self.subTest(args=args, columns=columns):
                    lines = re.sub(r"<[\d.]+>", "", picture).splitlines()
                    self.assertLess(max(map(bj.width_of, lines)), columns, picture)
                    if "hit or stand" in picture:
                        self.assertLess(picture.partition(">>>")[0].count("\n"), 23, picture)
                        self.assertIn("▶", picture)

    def test_a_finished_game_shows_every_card_and_every_seat(self):
        args = "-p 40 -d 4 -a 1 --seed 1"
        picture = self.watch(args, columns=40)[1][-1]
        (game,) = games(args)
        held = [card for seat in (game["dealer"], *game["seats"]) for card in seat["cards"]]
        self.assertEqual(re.findall(r"\w+[♠♥♦♣]", picture), [c[2:] + bj.SUITS[c[0]] for c in held])

    def test_each_of_the_dealers_cards_gets_a_pause(self):
        pictures = self.watch("--bet 1 --games 1 --cards K,2,Q,3,4,8", "s\n")[1]
        paced = [picture.splitlines()[3] for picture in pictures if "<0.70>" in picture]
        self.assertEqual([line.split()[-1] for line in paced], ["5", "9", "17"])

    def test_a_result_is_held_when_no_question_holds_it(self):
        pictures = self.watch("--seats auto --games 2 --cards K,K,Q,9")[1]
        self.assertRegex("".join(pictures), r"(?s)20 beats 19[^·]*<2\.10>")

    def test_each_result_gives_its_reason(self):
        for cards, reason in {
            "A,9,K,9": "wins $10: blackjack",
            "K,9,6,9,K": "loses $10: bust",
            "K,9,7,7,K": "wins $10: dealer busts",
            "K,9,7,9": "loses $10: 18 beats 17",
            "A,9,7,9": "soft 18  draws: 18 ties 18",
        }.items():
            self.assertIn(reason, run(f"--style table -a 1 --cards {cards}").out)

    def test_a_narrow_summary_keeps_each_figure_with_its_name(self):
        summary = self.watch("-p 10 -a 1 --seed 1", columns=40)[0].partition("P1:")[2]
        self.assertEqual(len(re.findall(r"(?:wins|draws|losses|busts) \d", summary)), 40)

    def test_bets_are_placed_in_sight_of_the_record_so_far(self):
        pictures = self.watch("--cards K,9,K,9", "5\ns\ny\n")[1]
        self.assertRegex(pictures[-1], r"(?s)won 1, lost 0.*Enter for 5")

    def test_enter_is_offered_only_for_a_bet_that_can_be_repeated(self):
        for bet, offer in [(50, "(1 to 50, Enter for 50)"), (51, "(1 to 49)")]:
            self.assertIn(offer, self.watch("--cards '10 10 8 9'", f"{bet}\ns\ny\n")[0])

    def test_the_cards_stay_in_sight_when_a_reply_is_taller_than_the_window(self):
        picture = self.watch("-p 25 -d 3 --bet 1 --seed 2", "stats\n")[1][-1]
        self.assertRegex(picture.partition(">>>")[0], r"\n P25 .*(\n.*){1,3}Dealer.*\n.*▶")

    def test_a_finished_game_and_a_shuffle_are_not_drawn_over(self):
        pictures = self.watch("-p 4 -a 3 --seed 1")[1]
        self.assertEqual(sum(picture.endswith("\n" * 23) for picture in pictures), 2)
        self.assertIn("The cards are shuffled.", pictures[-1])

    def test_a_long_automatic_run_hurries(self):
        out, pictures = self.watch("-a 400 --funds 1e6 --seed 1")
        self.assertEqual(len(pictures), 400)
        self.assertLess(sum(map(float, re.findall(r"<([\d.]+)>", out))), 30)

    def test_hearts_and_diamonds_are_red(self):
        out = self.watch("-a 1 --cards KH,KS,KD,KC", NO_COLOR="")[0]
        self.assertEqual(set(re.findall(r"\[31mK (.)", out)), {"♥", "♦"})

    def test_wide_letters_take_two_columns_and_accents_none(self):
        self.assertEqual(list(map(bj.width_of, ["李", "e\u0301", "\x1b[31m♥\x1b[0m"])), [2, 1, 1])

    def test_it_is_the_default_only_when_both_ends_are_terminals(self):
        for ends in ({"keyboard": True}, {"screen": True}):
            self.assertIn("place your bets", run("--seed 1", **ends).out)

    def test_a_reply_stays_until_the_next_answer(self):
        pictures = self.watch("--bet 1 --cards K,7,6,K", "x\nhint\ncount\n")[1]
        found = [[word for word in ("! ", "hint:", "Hi-Lo") if word in p] for p in pictures]
        self.assertEqual(found, [[], ["! "], ["hint:"], ["Hi-Lo"]])

    def test_colour_and_escape_codes_are_left_out_on_request(self):
        args, colour = "-a 1 --cards H:K", r"\x1b\[\d*m"
        self.assertRegex(self.watch(args, NO_COLOR="")[0], colour)
        self.assertNotRegex(self.watch(args)[0], colour)
        self.assertNotIn("\x1b", self.watch(args, TERM="dumb", NO_COLOR="")[0])

    def test_there_are_no_pauses_away_from_a_terminal(self):
        with mock.patch.object(time, "sleep") as sleep:
            run("--style table --seats human,noisy --bet 1 --games 3 --seed 1", "s\n" * 3)
        sleep.assert_not_called()

    def test_a_windows_console_that_refuses_escape_codes_gets_none(self):
        for obeys in (True, False):
            kernel = mock.Mock(
                **{"GetStdHandle.return_value": 7, "SetConsoleMode.return_value": obeys}
            )
            with (
                mock.patch("ctypes.windll", mock.Mock(kernel32=kernel), create=True),
                mock.patch("atexit.register") as at_exit,
                mock.patch.object(sys, "platform", "win32"),
                mock.patch.dict(os.environ, TERM="xterm"),
            ):
                self.assertEqual(bj.Screen(Terminal()).live, obeys)
            at_exit.assert_called_once_with(kernel.SetConsoleMode, mock.ANY, 0)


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
        history = bj.History()
        for outcome in [bj.WIN] * 5000 + [bj.LOSS] * 5000:
            history.add(outcome, 10)
        self.assertRegex(history.sparkline(), r"\A▁[▁-▇]{4,10}█[▁-▇]{4,10}▁\Z")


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
        self.assertEqual(setup("--cards D:6").top, [22])
        self.assertEqual(bj.Parser().read(["--seats", "d:/p.py:A"]).seats, "d:/p.py:A")

    def test_cards_in_every_form(self):
        for form in ["S:A H:10", "as,10h", "A♠, TH", "a♠\ufe0f\n♥10", "A h:t"]:
            self.assertEqual(setup(f"--cards '{form}'").top, [0, 37], form)

    def test_cards_take_the_lowest_free_number_and_suited_ones_choose_first(self):
        self.assertEqual(setup("-d 2 --cards 'A AS A AS A A'").top, [1, 0, 2, 52, 3, 53])

    def test_seats_are_named_by_place_unless_given_a_name(self):
        seats = setup("--seats 'Human, Ann Lee = EVEN ,timid'").seats
        self.assertEqual(seats, [("P1", "human"), ("Ann Lee", "even"), ("P3", "timid")])

    def test_auto_0_is_off(self):
        self.assertEqual(
            run("-a 0 --games 1 --seed 1", "10\ns"), run("--games 1 --seed 1", "10\ns")
        )

    def test_the_limits_themselves_are_allowed(self):
        self.assertEqual(len(setup("-p 10000 -d 1000 --funds 1e12 --seed 1e100").seats), 10_000)

    def test_help_fits_about_one_screen(self):
        for flag in ("-h", "--help", "/?"):
            status, out, _ = run(flag)
            self.assertEqual(status, 0)
            self.assertIn("examples", out)
            self.assertLess(len(out.splitlines()), 36)
            self.assertLess(max(map(len, out.splitlines())), 80)
        self.assertEqual(run("--version").out, f"blackjack {bj.__version__}\n")

    def test_bad_options_are_refused_in_one_line_before_the_deal(self):
        for args, cause in {
            "--nonsense": "--nonsense",
            "--summ": "--summ",
            "--seats bold.py": "add :CLASS",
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
        for_play += ["--summary", "--strict"]
        for mode, extras in {
            "--seats auto": ["-p 1", "--odds", "--jobs 1"],
            "--cards K": ["--order 1"],
            "-a 1": ["--games 1", "--odds"],
            "--rules simple": ["-d 1", "-s", "--order 1", "--bet 1", "--funds 100"],
            "--simulate 1": for_play,
            "--exact": [*for_play, "--simulate 1", "--jobs 1", "--seed 0", "--bet 1"],
        }.items():
            for extra in extras:
                result = run(f"{mode} {extra}")
                self.assertEqual(result[:2], (2, ""), (mode, extra))
                self.assertIn("has no effect", result.err)


if __name__ == "__main__":
    unittest.main()
