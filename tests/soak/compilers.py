"""Checks that several builds give the pinned fingerprints, and agree on random scenarios."""
import argparse
import csv
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from soak import Fault, Soak, absolute, run

ROOT = Path(__file__).resolve().parents[2]


def departure(program: str, pin: dict[str, str]) -> str:
    """How the program departs from a pinned fingerprint, or nothing."""
    try:
        # The largest scenarios are slow in a debug build.
        results = run(program, ROOT / pin["scenario"], "--variant", pin["variant"], cpu_seconds=3600)
        found = results["fingerprint"]
        fault = f"{found} is not the pinned {pin['fingerprint']}" if found != pin["fingerprint"] else ""
    except Fault as error:
        fault = str(error)
    return fault and f"{pin['scenario']} [{pin['variant']}]: {fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", type=absolute, metavar="PROGRAM")
    parser.add_argument("--count", type=int, default=300, help="random scenarios (300)")
    parser.add_argument("--pins", type=Path, default=ROOT / "tests/sim/runs/fingerprints.csv")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once (1)")
    options = parser.parse_args()
    with options.pins.open(newline="") as table:
        pins = list(csv.DictReader(table))

    all_agree = True
    for program in options.programs:
        with ThreadPoolExecutor(options.jobs) as pool:
            departures = [text for text in pool.map(departure, [program] * len(pins), pins) if text]
        soak = Soak(options.programs[0], against=program)
        faults = [soak.report(each) for each in soak.outcomes(range(1, options.count + 1), options.jobs)
                  if each.fault]
        print(*departures, *faults,
              f"{os.path.relpath(program)}: {len(pins) - len(departures)} of {len(pins)} fingerprints, "
              f"{options.count - len(faults)} of {options.count} random scenarios",
              sep="\n", flush=True)
        all_agree &= not departures and not faults
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
