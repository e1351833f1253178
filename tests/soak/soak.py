"""Runs random scenarios twice each. A run must end, balance its account, and give the same results again.

The program is $BROKERSIM.
"""
import argparse
import collections
import csv
import itertools
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

from dice import Map
from scenario import random_scenario

CPU_SECONDS = 20  # a run needs milliseconds; by the clock, a busy machine would look like a hang


class Fault(Exception):
    pass


@dataclass
class Outcome:
    seed: int
    fault: str = ""
    events: collections.Counter[str] = field(default_factory=collections.Counter)
    details: set[str] = field(default_factory=set)


def run(program: str, scenario: Path, *flags: str, cpu_seconds: int = CPU_SECONDS) -> Map:
    done = subprocess.run(["prlimit", f"--cpu={cpu_seconds}:{cpu_seconds + 1}", "--core=0", program, "run",
                           scenario.name, "--json", "-", *flags],
                          cwd=scenario.parent, capture_output=True, text=True, errors="replace")
    if done.returncode == -signal.SIGXCPU:
        raise Fault(f"{program} hangs")
    if done.returncode < 0:
        raise Fault(f"{program} dies of {signal.Signals(-done.returncode).name}: {done.stderr[:2000]}")
    if not done.stdout:
        raise Fault(f"{program} exits with {done.returncode}: {done.stderr[:2000]}")
    results: Map = json.loads(done.stdout)
    if not results["account"]["balances"]:
        raise Fault(f"the account of {program} does not balance: {results['account']['imbalances']}")
    if done.returncode != (0 if all(each["passed"] for each in results["expectations"]) else 1):
        raise Fault(f"{program} exits with {done.returncode}: {done.stderr[-2000:]}")
    return results


def compare_histories(first: Path, second: Path) -> None:
    with first.open() as ours, second.open() as theirs:
        for line, (one, other) in enumerate(itertools.zip_longest(ours, theirs, fillvalue="nothing\n"), 1):
            if one != other:
                raise Fault(f"the histories part at line {line}:\n  {one}  {other}")


@dataclass
class Soak:
    program: str
    against: str | None = None
    ignored: list[str] = field(default_factory=list)

    def check(self, seed: int) -> Outcome:
        outcome = Outcome(seed)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            scenario = random_scenario(seed).save(folder)
            try:
                page = ["--html", "report.html"] if seed % 50 == 0 else []
                first = run(self.program, scenario, "--history", "first.csv", "--series", "series.csv", *page)
                if self.against:
                    second = run(self.against, scenario, "--history", "second.csv")
                    compare_histories(folder / "first.csv", folder / "second.csv")
                else:
                    second = run(self.program, scenario)  # watching a run must not change it
                keys = [key for key in first | second if key not in self.ignored]
                if differing := [key for key in keys if first.get(key) != second.get(key)]:
                    raise Fault(f"the two runs differ in {', '.join(differing)}")
            except Fault as fault:
                outcome.fault = str(fault).strip()
                return outcome
            with (folder / "first.csv").open(newline="") as history:
                for row in itertools.islice(csv.reader(history), 1, None):
                    outcome.events[row[1]] += 1
                    outcome.details.update(row[-1].split("; "))
        return outcome

    def outcomes(self, seeds: range, jobs: int = 1) -> Iterator[Outcome]:
        pool = ThreadPoolExecutor(jobs)
        try:
            yield from pool.map(self.check, seeds)
        finally:
            pool.shutdown(cancel_futures=True)

    def report(self, outcome: Outcome) -> str:
        again = ["python3", os.path.relpath(__file__), "1", "--first", str(outcome.seed)]
        again += ["--against", self.against] if self.against else []
        again += [f"--ignore={key}" for key in self.ignored]
        return (f"seed {outcome.seed}: {outcome.fault}\n"
                f"  to repeat it: BROKERSIM={shlex.quote(self.program)} {shlex.join(again)} --save FOLDER")


def absolute(path: str) -> str:
    return os.path.abspath(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=10_000, help="how many scenarios (10000)")
    parser.add_argument("--first", type=int, default=1, metavar="SEED", help="the seed of the first (1)")
    parser.add_argument("--against", type=absolute, metavar="PROGRAM",
                        help="makes the second run, whose history must be the same too")
    parser.add_argument("--ignore", action="append", default=[], metavar="KEY",
                        help="a top-level key of the JSON results that may differ")
    parser.add_argument("--jobs", type=int, default=1, help="scenarios at once (1)")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep failing scenarios in FOLDER/SEED")
    options = parser.parse_args()
    soak = Soak(absolute(os.environ.get("BROKERSIM", "build/brokersim")), options.against, options.ignore)
    if options.count < 1 or options.jobs < 1 or options.first < 0:
        parser.error("the count and --jobs must be 1 or more, and --first 0 or more")
    for program in filter(None, (soak.program, soak.against)):
        if not (os.path.isfile(program) and os.access(program, os.X_OK)):
            parser.error(f"{program} is not a program")

    failed = 0
    events: collections.Counter[str] = collections.Counter()
    for done, outcome in enumerate(soak.outcomes(range(options.first, options.first + options.count),
                                                 options.jobs), 1):
        events += outcome.events
        if outcome.fault:
            failed += 1
            print(soak.report(outcome), flush=True)
            if options.save:
                print(f"  saved as {random_scenario(outcome.seed).save(options.save / str(outcome.seed))}")
        if done % 1000 == 0 or done == options.count:
            print(f"{done:,} scenarios, {failed:,} failed; {events.total():,} events of {len(events)} kinds",
                  flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
