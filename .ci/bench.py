"""Measure blackjack.py against its speed targets: `python .ci/bench.py`, on Linux or macOS.

Each ratio is of two times taken in this run, each the least of several tries. Times are processor
time unless they are called wall time. With --verdicts it measures how soon a comparison names the
better player, with --survey it times every style, player and size of table, and with --library it
times the library's calls. With --against COMMIT it times the solver and the runner beside those of
an earlier commit; the targets there are for version 4.0.0, which is 07a686b.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
GAME = str(ROOT / "blackjack.py")

# The peer's games: one seat, six decks, hit to 17. It prints the seconds that one game takes.
PEER = """
import time
from blackjack21 import DEFAULT_SUITS, Deck, GameState, Table, shoe_reset_hook
deck = Deck(DEFAULT_SUITS, count=6)
table = Table([("P1", 10)], deck, on_round_reset=shoe_reset_hook(deck))
start = time.process_time()
for _ in range(100_000):
    table.start_game()
    while table.state is GameState.PLAYERS_TURN:
        table.hit() if table.current_hand.total < 17 else table.stand()
print((time.process_time() - start) / 100_000)
"""

# The slowest hint, A,A against a 2 from eight decks. Each prints its seconds and its two returns.
HINT = """
import time
from blackjack import dealt
start = time.process_time()
hand, table = dealt("A A", up="2", decks=8)
hint = table.hint(hand)
print(time.process_time() - start, hint.hit, hint.stand)
"""
RECURSION = """
import collections, functools, time
def total(hard, ace): return hard + 10 if ace and hard <= 11 else hard
def draws(hard, ace, shoe):
    size = sum(shoe)
    for n, count in enumerate(shoe):
        if count:
            yield count / size, hard + n + 1, ace or n == 0, (*shoe[:n], count - 1, *shoe[n + 1:])
@functools.cache
def dealer(hard, ace, shoe):
    if total(hard, ace) >= 17: return {min(total(hard, ace), 22): 1}
    ends = collections.defaultdict(float)
    for chance, *after in draws(hard, ace, shoe):
        for end, share in dealer(*after).items(): ends[end] += chance * share
    return ends
def stand(mine, shoe):
    ends = dealer(2, False, shoe).items()
    return sum(share * (1 if end > 21 or mine > end else -(mine < end)) for end, share in ends)
def hit(*state): return sum(chance * best(*after) for chance, *after in draws(*state))
@functools.cache
def best(hard, ace, shoe):
    if hard > 21: return -1
    standing = stand(total(hard, ace), shoe)
    return standing if total(hard, ace) == 21 else max(standing, hit(hard, ace, shoe))
start, shoe = time.process_time(), (30, 31, *[32] * 7, 128)
returns = hit(2, True, shoe), stand(12, shoe)
print(time.process_time() - start, *returns)
"""

# A student's player, with the body of its decision left open.
STUDENT = """
import time
from blackjack import Player
class Mine(Player):
    cards_only = True
    def wants_card(self, hand, table):
        {}
"""
BOLD = "return hand.total < (18 if table.up_card.value >= 7 else 13)"
NOSY = "return sum(card.value for card in hand.cards) < 17"
BAD = ["return (", "return 1 / 0", "return 'hit'", "raise SystemExit", "while True: pass"]
BAD += ["time.sleep(99)"]

# One call of the library, which is left open. It prints the seconds that the call takes.
CALL = """
import time
from blackjack import *
from bold import Mine as Bold
start = time.process_time()
{}
print(time.process_time() - start)
"""
CALLS = [
    *[f"Game([Bold()], decks=6, funds=10**9, seed=2).play({games})" for games in (100, 10**6)],
    *[f"simulate(Bold(), {games}, decks=6, seed=2)" for games in (100, 10**6)],
    *[f"simulate(Bold(), {games}, decks=6, seed=2, coach=True)" for games in (100, 10_000)],
    *[f"exact_return(Bold(), decks={decks})" for decks in (1, 1000)],
    *[f"Bold().wants_card(*dealt('10 6', up='7', decks={decks}))" for decks in (1, 1000)],
]

# 300 entries that differ only by luck, the worst case for the verdict. It prints the seconds.
RANKING = """
import time
from blackjack import *
from blackjack import Estimate, unbeaten
class Wavering(AutoPlayer):
    def __init__(self, number): self.number = number
    def bet(self, funds): return 1 + hash((self.number, self.random.random())) % 20
results = [simulate(Wavering(number), 5000, seed=1) for number in range(300)]
start = time.process_time()
unbeaten({Estimate(each, results[0].stakes) for each in results})
print(time.process_time() - start)
"""

# Calls of the library, and the most that each may take of its time in version 4.0.0.
CALLS_AGAINST = {
    "simulate(Bold(), 3000, decks=6, seed=1, coach=True)": 1.05,
    "simulate(PerfectPlayer(), 3000, decks=6, seed=1)": 1.05,
    "exact_return(Bold())": 1.05,
    "hand, table = dealt('A A', up='2', decks=8); table.hint(hand)": 1.05,
    "simulate(Bold(), 100_000, decks=6, seed=1)": 1.05,
    "Game([Bold()], decks=6, funds=10**9, seed=1).play(100_000)": 1.05,
}
# The same for the wall time of commands.
RUNS_AGAINST = {
    "--seats varied/*.py --coach --simulate 1000": 1.1,
    "--seats varied/*.py --coach --simulate 1000 -d 6": 1.1,
    "--seats bold.py --coach --simulate 3000 -d 6": 1.1,
    "--seats perfect --coach --simulate 3000 -d 6": 1.1,
    "--seats bold.py --simulate 300000": 1.1,
    "--seats bold.py --simulate 100": 1.1,
    "--seats bold.py -a 1": 1.05,
    "-a 1": 1.05,
}
# The decisions of a varied class. Each is filled in with several numbers from 13 to 17.
VARIED = [
    "return hand.total < {}",
    "return hand.total < (17 if table.up_card.value > 6 else {} - 1)",
    "return hand.total < (18 if hand.soft else {})",
    "return table.odds(hand).bust < {} / 30",
    "return table.basic_hits(hand) != (self.random.random() < {} / 300)",
    "return hand.total < {} + (len(hand) < 3) + (table.true_count < -1)",
]

SURVEY = [  # options, and how many games to play with them
    *[(f"-d 6 --jobs 1 --seats {kind} --simulate", 200_000) for kind in ("random", "basic")],
    *[(f"-d 6 --seats {kind} --simulate", 200_000) for kind in ("martingale", "bold.py")],
    ("-d 6 --jobs 1 --seats counter --simulate", 200_000),
    *[(f"-d {decks} --jobs 1 --seats perfect --simulate", 3000) for decks in (1, 6, 1000)],
    *[(f"-d {decks} --jobs 1 --simulate", 200_000) for decks in (1, 1000)],
    *[("-d 6 --jobs 1 --simulate", games) for games in (200_000, 2_000_000)],
    *[(f"-d {decks} --seats bold.py --coach --simulate", 3000) for decks in (1, 6, 1000)],
    ("--rules simple --jobs 1 --simulate", 200_000),
    ("-d 1000 -p 10000 --jobs 1 --simulate", 200_000),
    *[("-d 6 --funds 1e9 -a", games) for games in (20_000, 200_000)],
    *[(f"-d 6 --funds 1e9 --style {style} -a", 10_000) for style in ("json", "table")],
    *[(f"-d 6 --funds 1e9 --seats {kind} -a", 20_000) for kind in ("noisy", "bold.py")],
    ("-d 6 --funds 1e9 --seats bold.py,nosy.py -a", 20_000),
    ("-d 6 --funds 1e9 --bet 1 --coach --games", 1000),
    ("--rules simple -a", 20_000),
    *[(f"-d 1000 -p 10000 --style {style} -a", 3) for style in ("plain", "json", "table")],
    *[(f"-d {decks} --funds 1e9 --bet 1 --games", 20_000) for decks in (6, 1000)],  # piped answers
]


class Cost(NamedTuple):
    """What one process took, and what it printed."""

    processor: float
    wall: float
    megabytes: float
    out: str

    @property
    def figures(self) -> list[float]:
        """The numbers that it printed."""
        return list(map(float, self.out.split()))


def measure(*words: str, tries: int = 3, script: str = "", library: object = ROOT) -> Cost:
    """Run Python with `words`, `script` as input and `library` to import; return the best try."""
    environment = {**os.environ, "PYTHONPATH": str(library), "PYTHONUNBUFFERED": ""}
    costs = []
    for _ in range(tries):
        with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile() as out:
            source.write(script)
            source.seek(0)
            start = time.perf_counter()
            child = subprocess.Popen(
                [sys.executable, *words], stdin=source, stdout=out, env=environment
            )
            _, child.returncode, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            if child.returncode and not any("*" in word for word in words):  # a class has bad files
                sys.exit(f"failed: {words}")
            out.seek(0)
            printed = out.read(100_000).decode(errors="replace")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, wall, megabytes, printed))
    return min(costs)


def play(options: str, tries: int = 3, script: str = "") -> Cost:
    """Measure blackjack.py with `options`, from launch to exit."""
    return measure(GAME, *options.split(), tries=tries, script=script)


def start_times() -> tuple[float, float]:
    """Time a scripted game and a bare start by turns, so that a busy spell slows both alike."""
    games, bare = [], []
    for _ in range(100):
        games.append(measure("-S", GAME, "--seed", "1", script="10\ns\nn\n", tries=1))
        bare.append(measure("-S", "-c", "import argparse, random", tries=1))
    return min(games).processor, min(bare).processor


def targets() -> None:
    """Print each target with the ratio measured."""
    with tempfile.TemporaryDirectory() as folder:
        install = ["install", "--quiet", "--target", folder, "blackjack21==5.0.0"]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        (peer,) = measure("-c", PEER, library=folder).figures
    one, two = (play(f"--simulate 1000000 -d 6 --seed 1 --jobs {jobs}") for jobs in (1, 2))
    text = play("-a 100000 -d 6 --funds 1e9 --seed 1").processor
    hint, *ours = measure("-c", HINT).figures
    recursion, *theirs = measure("-c", RECURSION, tries=2).figures
    if any(abs(a - b) > 1e-9 for a, b in zip(ours, theirs)):
        sys.exit(f"the hint {ours} and the recursion {theirs} disagree")
    exact = play("--exact -d 6 --seats auto").processor
    reviewed = play("--simulate 5000 -d 6 --seed 1 --seats bold.py --coach").processor
    perfect = play("--simulate 5000 -d 6 --seed 1 --seats perfect --jobs 1").processor
    start, bare = start_times()
    for work, top, bottom, target in [
        ("peer / simulation, a million games", peer * 1e6, one.processor, "at least 3"),
        ("one job / two jobs, wall time", one.wall, two.wall, "at least 1.7"),
        ("peer / plain text, 100,000 games", peer * 1e5, text, "at least 0.8"),
        ("recursion / slowest hint", recursion, hint, "at least 50"),
        ("exact return / recursion", exact, recursion, "at most 0.25"),
        ("review / perfect, 5,000 games", reviewed, perfect, "at most 2.5"),
        ("scripted game / bare start", start, bare, "at most 5"),
    ]:
        print(f"{work:36}{top:8.3f} s /{bottom:7.3f} s = {top / bottom:6.2f}   {target}")


def time_to_verdict(options: str, games: int, gap: float | None = None) -> tuple[float, float]:
    """Return the processor time at which two seats' margin would fall to `gap`, or to theirs."""
    cost = play(f"{options} --simulate {games} --seed 1 --style json", tries=1)
    behind = max(json.loads(cost.out)["seats"], key=lambda seat: seat["behind"])
    gap = gap or behind["behind"]
    return cost.processor * (behind["behind_margin"] / gap) ** 2, gap


def write_varied_class(students: int) -> None:
    """Fill the folder `varied` with so many players' files, in place of any that it has."""
    shutil.rmtree("varied", ignore_errors=True)
    Path("varied").mkdir()
    for number in range(students):
        body = VARIED[number % 6].format(13 + number % 5)
        Path("varied", f"{number:03}.py").write_text(STUDENT.format(body))


def against(commit: str) -> None:
    """Print how long the solver and the runner take, as shares of their times at a commit."""
    Path("old").mkdir()
    show = ["git", "-C", str(ROOT), "show", f"{commit}:blackjack.py"]
    Path("old", "blackjack.py").write_bytes(subprocess.check_output(show))
    write_varied_class(30)

    def call_time(call: str, folder: Path) -> float:
        """Return the processor time of a call of the library in a folder."""
        return measure("-c", CALL.format(call), tries=1, library=folder).figures[0]

    def run_time(options: str, folder: Path) -> float:
        """Return the wall time of a command, for the program in a folder."""
        return measure(str(folder / "blackjack.py"), *options.split(), "--seed=1", tries=1).wall

    for timer, works in [(call_time, CALLS_AGAINST), (run_time, RUNS_AGAINST)]:
        for work, most in works.items():
            olds, news = [], []
            while sum(olds) < 8:  # by turns, so that a busy spell slows both alike
                olds.append(timer(work, Path("old").resolve()))
                news.append(timer(work, ROOT))
            old, new = min(olds), min(news)
            print(f"{work:62}{new:7.3f} s /{old:7.3f} s = {new / old:4.2f}   at most {most:.2f}")


def verdicts() -> None:
    """Print how soon comparisons give their answers."""
    runs = [f"-d 6 --seats basic,bold.py --simulate 5000 --seed {seed}" for seed in range(100)]
    named = sum("Best seat: P1" in play(options, tries=1).out for options in runs)
    print(f"basic named over Bold from 5,000 games: {named} seeds in 100; at least 75")
    seconds, _ = time_to_verdict("-d 6 --seats basic,bold.py", 200_000, 0.002)
    print(f"a verdict on a gap of 0.2% between those two: {seconds:.1f} s; at most 5.7")
    seconds, gap = time_to_verdict("--seats perfect,basic", 200_000)
    print(f"an even chance to name perfect over basic, {gap:.2%} ahead: {seconds:.0f} s; about 60")
    Path("class").mkdir()
    for number, body in enumerate([*BAD, *[f"return hand.total < {n / 4}" for n in range(48, 72)]]):
        Path("class", f"{number * 7 % 30:02}.py").write_text(STUDENT.format(body))
    cost = play("--seats class/*.py --simulate 20000 --seed 1 --style json", tries=1)
    out = sum("out" in seat for seat in json.loads(cost.out)["seats"])
    print(f"30 files, {out} of them out, 20,000 games each: {cost.wall:.0f} s wall time; under 30")
    for students, games in [(30, 1000), (300, 1000), (30, 10_000)]:
        write_varied_class(students)
        cost = play(f"--seats varied/*.py --simulate {games} --seed 1 --coach", tries=1)
        work = f"{students} files, {games:,} reviewed games each"
        print(f"{work}: {cost.wall:.1f} s wall time, {cost.megabytes:.0f} MB")
    (seconds,) = measure("-c", RANKING, tries=1).figures
    print(f"ranking 300 near-equal entries of 5,000 games: {seconds:.2f} s; under 1")


def library() -> None:
    """Print the time and memory of each call in CALLS."""
    for call in CALLS:
        cost = measure("-c", CALL.format(call))
        print(f"{call:66}{cost.figures[0] * 1000:10,.1f} ms{cost.megabytes:6.0f} MB")


def survey() -> None:
    """Print the time and memory of each run in SURVEY."""
    for options, games in SURVEY:
        script = "s\n" * games if options.endswith("--games") else ""
        cost = play(f"--seed 2 {options} {games}", tries=1, script=script)
        each = cost.processor / games * 1e6
        print(f"{f'{options} {games}':54}{each:12,.1f} µs a game{cost.megabytes:6.0f} MB")
    for mode in ("--exact", "--chart"):
        for kind in ("auto", "perfect", "bold.py", "nosy.py"):
            cost = play(options := f"{mode} -d 6 --seats {kind}", tries=1)
            print(f"{options:54}{cost.processor:12.1f} s{cost.megabytes:14.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("bold.py").write_text(STUDENT.format(BOLD))
        Path("nosy.py").write_text(STUDENT.format(NOSY))
        parts = {"": targets, "--verdicts": verdicts, "--survey": survey, "--library": library}
        parts["--against"] = against
        part, *arguments = sys.argv[1:] or [""]
        parts[part](*arguments)
