"""Times whole processes in turn and prints one table. To add a row, add a Row to `rows`."""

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
ROUNDS = 3
AGREEMENT = 0.01


@dataclass
class Row:
    """A command that prints {"metrics": {"completed", "latency_mean"}}, as `brokersim run --json -` does."""

    name: str
    command: list[str | Path]
    baseline: "Row | None" = None  # the same workload, so it must give the same answer
    prepare: Callable[[], None] = lambda: None  # makes its input, untimed
    seconds: float = math.inf
    megabytes: float = 0
    metrics: dict[str, float] = field(default_factory=dict)

    @property
    def rate(self) -> float:
        return self.metrics["completed"] / self.seconds

    def measure(self) -> None:
        # A child of Python would inherit its peak memory, so GNU time stands between them.
        with tempfile.NamedTemporaryFile("r") as kilobytes:
            start = time.perf_counter()
            done = subprocess.run(["time", "-f", "%M", "-o", kilobytes.name, *self.command], cwd=ROOT,
                                  capture_output=True, text=True)
            self.seconds = min(self.seconds, time.perf_counter() - start)
            if done.returncode != 0:
                sys.exit(f"{self.name} ended with exit code {done.returncode}\n{done.stderr}")
            self.megabytes = max(self.megabytes, int(kilobytes.read()) / 1024)
        self.metrics = self.read(done.stdout)

    def read(self, output: str) -> dict[str, float]:
        return dict(json.loads(output)["metrics"])

    def agrees(self) -> bool:
        return self.baseline is None or all(
            math.isclose(self.metrics[name], value, rel_tol=AGREEMENT)
            for name, value in self.baseline.metrics.items())

    def cells(self) -> list[str]:
        ratio = f"{self.rate / self.baseline.rate:.2f}x" if self.baseline else "-"
        return [self.name, f"{self.seconds:.2f}", f"{self.rate:,.0f}", ratio, f"{self.megabytes:.0f}",
                f"{self.metrics['latency_mean'] * 1000:.2f} ms" if "latency_mean" in self.metrics else "-"]


class SweepRow(Row):
    """A sweep of one point, into a new folder each time. Its rate is of runs, not of messages."""

    def measure(self) -> None:
        command = self.command
        with tempfile.TemporaryDirectory() as folder:
            self.command = [*command, "--out", folder]
            super().measure()
        self.command = command

    def read(self, output: str) -> dict[str, float]:
        latency = json.loads(output)["points"][0]["metrics"]["latency_mean"]
        return {"completed": latency["count"], "latency_mean": latency["mean"]}


def sweep_rows(build: Path) -> list[Row]:
    def sweep(messages: int, runs: int, jobs: int) -> list[str | Path]:
        return [build / "brokersim", "sweep", "scenarios/work-queue.yaml", "--json", "-",
                f"--set=messages={messages}", f"--replications={runs}", f"--jobs={jobs}"]

    one_job = SweepRow("sweep, 1 job (runs/s)", sweep(200_000, 20, 1))
    return [one_job, SweepRow("sweep, 2 jobs (runs/s)", sweep(200_000, 20, 2), one_job),
            SweepRow("sweep, tiny runs (runs/s)", sweep(100, 2000, 2))]


class ImportRow(Row):
    """The import of a template as the portal exports one. Its rate is of entities."""

    def measure(self) -> None:
        command = self.command
        with tempfile.NamedTemporaryFile("w") as template:
            json.dump(exported_template(topics=100, subscriptions=99), template, indent=4)
            template.flush()
            self.command = [*command, template.name]
            super().measure()
        self.command = command

    def read(self, output: str) -> dict[str, float]:
        return {"completed": output.count("default_message_time_to_live: 14d")}


def exported_template(topics: int, subscriptions: int) -> dict[str, object]:
    def resource(kind: str, path: str, **properties: object) -> dict[str, object]:
        return {"type": f"Microsoft.ServiceBus/namespaces/{kind}", "apiVersion": "2024-01-01",
                "name": f"[concat(parameters('bus'), '/{path}')]", "location": "westeurope",
                "dependsOn": ["[resourceId('Microsoft.ServiceBus/namespaces', parameters('bus'))]"],
                "properties": {"defaultMessageTimeToLive": "P14D", "status": "Active",
                               "autoDeleteOnIdle": "P10675199DT2H48M5.4775807S",
                               "enableBatchedOperations": True, **properties}}

    resources = [resource("topics", f"topic-{i}", maxSizeInMegabytes=5120) for i in range(topics)]
    resources += [resource("topics/subscriptions", f"topic-{i}/reader-{j}", lockDuration="PT30S",
                           maxDeliveryCount=10, requiresSession=False, deadLetteringOnMessageExpiration=True)
                  for i in range(topics) for j in range(subscriptions)]
    return {"parameters": {"bus": {"type": "String", "defaultValue": "bench"}}, "resources": resources}


def write_replay(scenario: Path, seconds: int) -> None:
    """A scenario, and beside it a trace in time order that has 1,000 rows a second."""
    scenario.write_text("queues: {work: {}}\n"
                        "producers: {log: {to: work, trace: {file: trace.csv, size: bytes}}}\n"
                        "consumers: {workers: {from: work, max_concurrent_calls: 8, processing: 2ms}}\n")
    ends = [f".{row:03}Z,customer-{row * 37 % 1000},{200 + row}\n" for row in range(1000)]
    with scenario.with_name("trace.csv").open("w") as trace:
        trace.write("time,customer,bytes\n")
        for second in range(seconds):
            start = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(1_772_442_000 + second))
            trace.write(start + start.join(ends))


@dataclass
class WorkloadRow(Row):
    """Another workload than its baseline's, so only their rates are compared."""

    counted: str = "completed"
    each: int = 1  # what one of those counts for

    def read(self, output: str) -> dict[str, float]:
        return {"completed": super().read(output)[self.counted] * self.each}

    def agrees(self) -> bool:
        return True


def workload_rows(build: Path, ns3: Row) -> list[Row]:
    def run(variant: str, messages: int = 1_000_000) -> list[str | Path]:
        return [build / "brokersim", "run", "tests/bench/workloads.yaml", "--json", "-",
                f"--variant={variant}", f"--set=messages={messages}"]

    short = WorkloadRow("short-lived categories", run("short-lived", 500_000), ns3)
    overloaded = WorkloadRow("platform, overloaded link", run("overloaded-link", 50_000))
    return [
        *(WorkloadRow(name.replace("-", " "), run(name), ns3)
          for name in ("sessions", "filter", "jitter", "prefetch-and-failures")),
        short,
        WorkloadRow("short-lived categories, 10x as long", run("short-lived", 5_000_000), short),
        WorkloadRow("20x200 chain (deliveries/s)",
                    [build / "brokersim", "run", "scenarios/topic-chain.yaml", "--json", "-"], ns3),
        WorkloadRow("fan-out (copies/s)", run("fan-out"), counted="enqueued"),
        WorkloadRow("2,000 SQL filters (evaluations/s)", run("sql-filters"), counted="sent", each=2000),
        WorkloadRow("60 days of one message a second", run("sixty-days")),
        WorkloadRow("platform", run("platform", 300_000)),
        overloaded,
        WorkloadRow("platform, overloaded link, 10x as long", run("overloaded-link", 500_000), overloaded),
        WorkloadRow("one message, start to exit", run("filter", 1)),
    ]


class ScriptsRow(Row):
    def read(self, output: str) -> dict[str, float]:
        return {"completed": output.count("pass ")}


def write_scripts(folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.yaml").write_text(
            f"queues: {{q: {{}}}}\nscript:\n  - {{send: q, message_id: m{number}}}\n  - {{receive: q}}\n"
            "  - {wait: 1m}\n  - {receive: q, as: m, expect: {delivery_count: 2}}\n  - {complete: m}\n")


def rows(build: Path, scratch: Path) -> list[Row]:
    def run(scenario: str, *options: str) -> list[str | Path]:
        return [build / "brokersim", "run", scenario, "--json", "-", *options]

    messages = 5_000_000
    ns3 = Row("work queue, bare ns-3", [build / "tests/bench/ns3_work_queue", str(messages)])
    work = Row("work queue, brokersim", run("scenarios/work-queue.yaml", f"--set=messages={messages}"), ns3)
    return [
        ns3,
        work,
        Row("work queue, with --html", [*work.command, "--html", "/dev/null"], work),
        *workload_rows(build, ns3),
        ScriptsRow("test, 1,000 scripts (scripts/s)", [build / "brokersim", "test", scratch / "scripts"],
                   prepare=lambda: write_scripts(scratch / "scripts", 1000)),
        Row("send, receive, complete, library", [build / "tests/bench/library_cycles", "20000000"]),
        Row("trace of 10 million rows", run(str(scratch / "replay.yaml")),
            prepare=lambda: write_replay(scratch / "replay.yaml", 10_000)),
        ImportRow("import (entities/s)", [build / "brokersim", "import"]),
        *sweep_rows(build),
    ]


def choose(every: list[Row], words: list[str]) -> list[Row]:
    named = [row for row in every if not words or any(word in row.name for word in words)]
    if not named:
        sys.exit("no such row; there are: " + "; ".join(row.name for row in every))
    return [row for row in every if any(row is other or row is other.baseline for other in named)]


def print_table(table: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*table)]
    for name, *figures in table:
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")


def main(scratch: Path) -> None:
    chosen = choose(rows(Path(sys.argv[1]).resolve(), scratch), sys.argv[2:])
    for row in chosen:
        row.prepare()
    for number in range(1, ROUNDS + 1):
        print(f"round {number} of {ROUNDS}", file=sys.stderr)
        for row in chosen:
            row.measure()
    print_table([[f"Best of {ROUNDS}", "Seconds", "Messages/s", "Speed ratio", "Peak MB", "Mean latency"],
                 *(row.cells() for row in chosen)])
    if differing := [row.name for row in chosen if not row.agrees()]:
        sys.exit(f"results differ from the baseline's by over {AGREEMENT:.0%}: " + "; ".join(differing))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
