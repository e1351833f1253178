"""Runs fuzzers for `./dev fuzz`.

usage: fuzz.py BUILD JOBS SECONDS NAME...

A fuzzer starts from the examples and from the strings in its parser's tests. Its dictionary is the words in
its parser's source. So neither goes stale.
"""

import codecs
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
# A small quarantine is faster, and still holds all that a usual input frees.
OPTIONS = {"ASAN_OPTIONS": "quarantine_size_mb=16", "UBSAN_OPTIONS": "print_stacktrace=1"}


class Sources(NamedTuple):
    """Patterns of files, with spaces between them."""

    seeds: str
    words: str


SOURCES = {
    "expectation": Sources("tests/analysis/metrics_test.cpp tests/sim/runs/*.cpp",
                           "analysis/metrics/* models/history/* models/base/quantity.cpp"),
    "import": Sources("scenarios/imports/* tests/sim/import/*", "sim/import/**/*.cpp"),
    "quantity": Sources("tests/models/base/quantity_test.cpp", "models/base/quantity.cpp"),
    "scenario": Sources("scenarios/**/*.yaml tests/sim/scenario/*.cpp tests/sim/script/*.cpp",
                        "sim/scenario/* models/**/*.hpp"),
    "sql": Sources("tests/models/sql/*", "models/sql/*"),
    "template": Sources("tests/sim/import/expression_test.cpp", "sim/import/arm/*"),
    "trace": Sources("scenarios/traces/* tests/sim/traces/* tests/sim/files/table_test.cpp",
                     "sim/files/* sim/traces/* tests/fuzz/trace_fuzzer.cpp"),
}

STRING = re.compile(rb"""'\\?.'|R"(\w*)\((.*?)\)\1"|"((?:[^"\\\n]|\\.)*)\"""", re.DOTALL)


def texts(patterns: str) -> Iterator[bytes]:
    """The strings in C++ files, and other files whole."""
    for path in sorted(path for pattern in patterns.split() for path in ROOT.glob(pattern)):
        if path.suffix not in (".cpp", ".hpp"):
            yield path.read_bytes()
            continue
        for _, raw, escaped in STRING.findall(path.read_bytes()):
            yield raw or codecs.decode(escaped, "unicode_escape").encode("latin-1", "ignore")


def prepare(name: str, folder: Path) -> None:
    for part in ("corpus", "seeds"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(sorted(set(texts(SOURCES[name].seeds)))):
        (folder / "seeds" / str(number)).write_bytes(seed)
    words = {word for word in texts(SOURCES[name].words) if re.fullmatch(rb"[\w.$/]{1,40}", word)}
    (folder / "words").write_bytes(b"".join(b'"%s"\n' % word for word in sorted(words)))


def fuzz(build: Path, seconds: str, name: str) -> bool:
    """Prints a line about one fuzzer's run, and returns whether it found nothing."""
    folder = build / "fuzz" / name
    prepare(name, folder)
    with open(folder / "log", "wb") as log:
        fuzzer = subprocess.Popen(
            [build / "tests" / "fuzz" / f"{name}_fuzzer", f"-max_total_time={seconds}", "-max_len=4096",
             "-timeout=300", "-rss_limit_mb=4096", "-entropic_scale_per_exec_time=1", "-print_final_stats=1",
             f"-dict={folder}/words", f"-artifact_prefix={folder}/", folder / "corpus", folder / "seeds"],
            env=OPTIONS | os.environ, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(fuzzer.pid, 0)
    said = (folder / "log").read_text(errors="replace")
    inputs, edges = (int(["0", *re.findall(label + r": +(\d+)", said)][-1]) for label in ("_units", "cov"))
    print(f"{name:12}{inputs:12,} inputs{edges:8,} edges{usage.ru_utime + usage.ru_stime:7.0f} s of CPU  ",
          f"FAILED: see {folder}/log" if status else "nothing found", flush=True)
    return status == 0


def main() -> int:
    build, jobs, seconds, *names = sys.argv[1:]
    with ThreadPoolExecutor(int(jobs)) as pool:
        passed = list(pool.map(lambda name: fuzz(Path(build), seconds, name), names))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
