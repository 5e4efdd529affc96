"""Measure blackjack.py against its speed targets: `python .ci/bench.py`, on Linux or macOS.

Each figure is a ratio of two times taken in this run, each the least of several tries. Times are
processor time, except where two jobs are compared with one. With --survey, it times every style,
player and size of table instead.
"""

import os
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
from blackjack import CASINO, RANKS, Solver
start, solver = time.process_time(), Solver.of(CASINO)
hint = solver.hint((12, True), 2, solver.counts(dict.fromkeys(RANKS, 32) | {"A": 30, "2": 31}))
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

SURVEY = [  # options, and how many games to play with them
    *[(f"-d 6 --jobs 1 --seats {kind} --simulate", 200_000) for kind in ("random", "basic")],
    ("-d 6 --jobs 1 --seats martingale --simulate", 200_000),
    *[(f"-d {decks} --jobs 1 --seats perfect --simulate", 3000) for decks in (1, 6, 1000)],
    *[(f"-d {decks} --jobs 1 --simulate", 200_000) for decks in (1, 1000)],
    *[("-d 6 --jobs 1 --simulate", games) for games in (200_000, 2_000_000)],
    ("--rules simple --jobs 1 --simulate", 200_000),
    ("-d 1000 -p 10000 --jobs 1 --simulate", 100),
    *[("-d 6 --funds 1e9 -a", games) for games in (20_000, 200_000)],
    *[(f"-d 6 --funds 1e9 --style {style} -a", 10_000) for style in ("json", "table")],
    ("-d 6 --funds 1e9 --seats noisy -a", 20_000),
    ("--rules simple -a", 20_000),
    *[(f"-d 1000 -p 10000 --style {style} -a", 3) for style in ("plain", "json", "table")],
    *[(f"-d {decks} --funds 1e9 --bet 1 --games", 20_000) for decks in (6, 1000)],  # piped answers
]


class Cost(NamedTuple):
    """What one process took, and what it printed."""

    processor: float
    wall: float
    megabytes: float
    figures: list[float]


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
            if child.returncode:
                sys.exit(f"failed: {words}")
            out.seek(0)
            figures = list(map(float, out.read().split())) if "-c" in words else []
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, wall, megabytes, figures))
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
    start, bare = start_times()
    for work, top, bottom, target in [
        ("peer / simulation, a million games", peer * 1e6, one.processor, "at least 5"),
        ("one job / two jobs, wall time", one.wall, two.wall, "at least 1.7"),
        ("peer / plain text, 100,000 games", peer * 1e5, text, "at least 1"),
        ("recursion / slowest hint", recursion, hint, "at least 25"),
        ("exact return / recursion", exact, recursion, "at most 0.25"),
        ("scripted game / bare start", start, bare, "at most 2.5"),
    ]:
        print(f"{work:36}{top:8.3f} s /{bottom:7.3f} s = {top / bottom:6.2f}   {target}")


def survey() -> None:
    """Print the time and memory of each run in SURVEY."""
    for options, games in SURVEY:
        script = "s\n" * games if options.endswith("--games") else ""
        cost = play(f"--seed 2 {options} {games}", tries=1, script=script)
        each = cost.processor / games * 1e6
        print(f"{f'{options} {games}':54}{each:12,.1f} µs a game{cost.megabytes:6.0f} MB")


if __name__ == "__main__":
    survey() if sys.argv[1:] == ["--survey"] else targets()
