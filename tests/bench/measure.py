"""A row of the benchmark: one command, timed as a whole process."""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Command = list[str | Path]


@dataclass
class Answer:
    count: float  # of messages, or of whatever else the row's rate is of
    latency: float | None = None


Reader = Callable[[str, Path], Answer]  # from the standard output, and the row's result file or folder


def metric(name: str, each: int = 1) -> Reader:
    """Reads what `brokersim run --json -` prints. The peers print the same."""
    def read(output: str, _: Path) -> Answer:
        metrics = json.loads(output)["metrics"]
        return Answer(metrics[name] * each, metrics.get("latency_mean"))
    return read


@dataclass
class Figure:
    """Something worked out from a row, and the target for it if there is one."""

    unit: str
    of: Callable[["Row"], float]
    least: float | None = None
    most: float | None = None
    baseline: "Row | None" = None  # a row that `of` reads


@dataclass(eq=False)
class Row:
    name: str
    command: Command
    figures: list[Figure] = field(default_factory=list)
    read: Reader = metric("completed")
    prepare: Callable[[], None] = lambda: None  # makes its input, untimed
    writes: str | None = None  # a flag that is given a new path each time
    setup: "Row | None" = None  # the same with next to no messages, which is taken off the rate
    agrees_with: "Row | None" = None  # a model of the same work, so it must give the same latency
    tolerance: float = 0.01

    times: list[float] = field(default_factory=list, init=False)
    peak_bytes: int = field(default=0, init=False)
    answer: Answer = field(init=False)

    @property
    def seconds(self) -> float:
        return min(self.times)

    @property
    def rate(self) -> float:
        if self.setup is None:
            return self.answer.count / self.seconds
        return (self.answer.count - self.setup.answer.count) / (self.seconds - self.setup.seconds)

    def with_baselines(self) -> list["Row"]:
        others = [self.agrees_with, *(figure.baseline for figure in self.figures)]
        return [self, *(row for other in others if other for row in other.with_baselines())]

    def measure(self) -> None:
        if self.setup:
            self.setup.measure()
        with tempfile.TemporaryDirectory() as folder:
            kilobytes, result = Path(folder, "kilobytes"), Path(folder, "result")
            # A child of Python would inherit its peak memory, so GNU time stands between them.
            command: Command = ["time", "-f", "%M", "-o", kilobytes, *self.command]
            if self.writes:
                command += [self.writes, result]
            start = time.perf_counter()
            done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            self.times.append(time.perf_counter() - start)
            if done.returncode != 0:
                sys.exit(f"{self.name} ended with exit code {done.returncode}\n{done.stderr}")
            self.peak_bytes = max(self.peak_bytes, int(kilobytes.read_text()) * 1024)
            self.answer = self.read(done.stdout, result)

    def agrees(self) -> bool:
        if self.agrees_with is None:
            return True
        ours, theirs = self.answer.latency, self.agrees_with.answer.latency
        return ours is not None and theirs is not None and math.isclose(ours, theirs, rel_tol=self.tolerance)
