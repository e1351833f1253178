"""Times whole processes in turn and prints one table. A wrong answer fails it; a missed target does not."""

import sys
import tempfile
from pathlib import Path

from measure import Figure, Row
from rows import Rows

ROUNDS = 3
ENOUGH_SECONDS = 5  # a row that has run for this long sits the later rounds out
HEADINGS = ["Work", "Seconds", "Setup", "Rate/s", "Peak MB", "Latency ms", "Figure", "Target", "Met"]
KEY = f"""
Each row is the best of {ROUNDS} runs, or of fewer once they have taken {ENOUGH_SECONDS} s.
Rates are of messages, unless the name says otherwise. Latency is the simulated mean.
Setup is the seconds of the same run with one message a producer. The rate leaves it out."""


def choose(every: list[Row], words: list[str]) -> list[Row]:
    named = [row for row in every if not words or any(word in row.name for word in words)]
    if not named:
        sys.exit("no such row; there are: " + "; ".join(row.name for row in every))
    needed = {other for row in named for other in row.with_baselines()}
    return [row for row in every if row in needed]


def judge(row: Row, figure: Figure) -> list[str]:
    value = figure.of(row)
    shown = f"{value:.2f}{figure.unit}"
    if figure.least is not None:
        return [shown, f">= {figure.least}", "yes" if value >= figure.least else "NO"]
    if figure.most is not None:
        return [shown, f"<= {figure.most}", "yes" if value <= figure.most else "NO"]
    return [shown, "", ""]


def lines_of(row: Row) -> list[list[str]]:
    latency = row.answer.latency
    measured = [row.name, f"{row.seconds:.2f}", f"{row.setup.seconds:.2f}" if row.setup else "",
                f"{row.rate:,.{1 if row.rate < 100 else 0}f}", f"{row.peak_bytes / 2**20:.0f}",
                "" if latency is None else f"{latency * 1000:,.2f}"]
    first, *others = [judge(row, figure) for figure in row.figures] or [["", "", ""]]
    return [measured + first, *([""] * len(measured) + other for other in others)]


def print_table(table: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*table)]
    aligners = [str.ljust, *[str.rjust] * 5, *[str.ljust] * 3]
    for line in table:
        print("  ".join(align(cell, width) for align, cell, width in zip(aligners, line, widths)).rstrip())


def main(scratch: Path) -> None:
    chosen = choose(Rows(Path(sys.argv[1]).resolve(), scratch).all(), sys.argv[2:])
    for row in chosen:
        row.prepare()
    for number in range(1, ROUNDS + 1):
        print(f"round {number} of {ROUNDS}", file=sys.stderr)
        for row in chosen:
            if sum(row.times) < ENOUGH_SECONDS:
                row.measure()
    print_table([HEADINGS, *(line for row in chosen for line in lines_of(row))])
    print(KEY)
    if differing := [row.name for row in chosen if not row.agrees()]:
        sys.exit("the mean latency is too far from the baseline's in: " + "; ".join(differing))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
