"""Times cardtally beside its peers, checks that they agree, and prints a Markdown table.

    cargo build --release && python3 benches/peers.py

It needs cc, gp (PARI/GP), dealer and python-flint. The two sides of a row take turns, and
each figure is a median.
"""

import importlib
import itertools
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CARDTALLY = os.environ.get("CARDTALLY", str(HERE.parent / "target/release/cardtally"))
ROUNDS = 5
LARGE = "deals --hands 4x52 --suits 4x52 --unique 26"
NOTRUMP = "shape(north, any 4333 + any 4432 + any 5332) and hcp(north) >= 15 and hcp(north) <= 17"


@dataclass
class Timing:
    seconds: float
    # None if the two sides of a row count different things.
    answer: int | None


Contender = Callable[[], Timing]


def process(command: list[str], text: str = "") -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def cardtally(arguments: str, backend: str, text: str = "") -> Contender:
    """The whole process, start-up included."""

    def run() -> Timing:
        command = [CARDTALLY, *arguments.split(), "--backend", backend, "--format", "json"]
        seconds, output = process(command, text)
        return Timing(seconds, int(json.loads(output)["count"]))

    return run


def printed_by(command: list[str], text: str = "") -> Contender:
    def run() -> Timing:
        seconds, output = process(command, text)
        return Timing(seconds, int(output))

    return run


def python_tickets() -> Timing:
    started = time.perf_counter()
    sizes = [9, *[10] * 7, 11]
    rows = [[int(c in cells) for c in range(9)] for cells in itertools.combinations(range(9), 5)]
    count = 0
    for top in rows:
        for middle in rows:
            for bottom in rows:
                fills = [a + b + c for a, b, c in zip(top, middle, bottom, strict=True)]
                if all(fills):
                    count += math.prod(map(math.comb, sizes, fills))
    return Timing(time.perf_counter() - started, count)


def flint_squaring(cards: int = 52, unique: int = 26) -> Timing:
    """Only the squaring is timed: not making the polynomial, nor reading off the count."""
    flint = importlib.import_module("flint")
    # The last variable is 1, and the others are powers of one variable too far apart to meet.
    base = 2 * cards + 1
    steps = [1, base, base * base]
    alike = [0] * base**3
    for a, b, c in itertools.product(range(cards - unique + 1), repeat=3):
        alike[a + b * base + c * base * base] = int(a + b + c <= cards - unique)
    one_card = flint.fmpz_poly([int(power in (0, *steps)) for power in range(steps[2] + 1)])
    suit = one_card**unique * flint.fmpz_poly(alike)
    started = time.perf_counter()
    two_suits = suit * suit
    seconds = time.perf_counter() - started
    count = sum(
        two_suits[power] * two_suits[cards * sum(steps) - power]
        for a, b, c in itertools.product(range(cards + 1), repeat=3)
        for power in [a + b * base + c * base * base]
    )
    return Timing(seconds, int(count))


def pari(arguments: str) -> Contender:
    command = [CARDTALLY, *arguments.split(), "--explain", "--backend", "formula"]
    expression = json.loads(process([*command, "--format", "json"])[1])["pari"]
    return printed_by(["gp", "-q", "-f", "-s", "2G"], expression)


def dealer(condition: str, exact: Contender) -> Contender:
    """Ten million deals, which must land within five standard errors of the exact count."""
    program = shutil.which("dealer") or "/usr/games/dealer"
    deals, total = 10_000_000, math.factorial(52) // math.factorial(13) ** 4

    def run() -> Timing:
        script = f"generate {deals} produce {deals} condition {condition} action average 1"
        seconds, output = process([program], script)
        matches = int(output.split("Produced")[1].split()[0])
        expected = deals * (exact().answer or 0) / total
        if abs(matches - expected) > 5 * math.sqrt(expected):
            sys.exit(f"dealer found {matches} deals where about {expected:.0f} were expected")
        return Timing(seconds, None)

    return run


def shown(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def compare(work: str, name: str, peer: Contender, ours: dict[str, Contender]) -> None:
    contenders = [peer, *ours.values()]
    rounds = [[contender() for contender in contenders] for _ in range(ROUNDS)]
    if len({timing.answer for timings in rounds for timing in timings} - {None}) > 1:
        sys.exit(f"the answers to {work} differ")
    baseline, *medians = (statistics.median(t.seconds for t in ts) for ts in zip(*rounds))
    for backend, seconds in zip(ours, medians, strict=True):
        cells = [
            work,
            name,
            shown(baseline),
            backend,
            shown(seconds),
            f"{baseline / seconds:,.1f}x",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    def on(arguments: str, *backends: str) -> dict[str, Contender]:
        return {f"`{backend}`": cardtally(arguments, backend) for backend in backends}

    print("| Work | Peer | Its time | Backend | Our time | Ratio |\n|---|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/dealprints"
        process(["cc", "-O3", "-o", program, str(HERE / "dealprints.c")])
        work = "deals --hands 4x20 --suits 4x20"
        compare(f"`{work}`", "C loop", printed_by([program]), on(work, "cpu", "gpu", "formula"))
    compare("`tickets`", "Python loop", python_tickets, on("tickets", "cpu"))
    compare(f"`{LARGE}`", "python-flint", flint_squaring, on(LARGE, "formula"))
    work = "deals --unique 7"
    compare(f"`{work}`", "PARI/GP", pari(work), on(work, "formula"))
    exact = cardtally("bridge-odds", "cpu", NOTRUMP)
    compare("A strong notrump", "`dealer`", dealer(NOTRUMP, exact), {"`cpu`": exact})


if __name__ == "__main__":
    main()
