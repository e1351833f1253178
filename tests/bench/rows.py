"""What the benchmark runs, and its targets. To add a row, add a Row to one of the lists."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import inputs
from measure import Answer, Command, Figure, Reader, Row, metric

# Over 200,000 messages the work queue's mean latency has a standard deviation of 1% between seeds.
SHORT_RUN_TOLERANCE = 0.03


def against(baseline: Row, unit: str, of: Callable[[Row], float], least: float | None = None,
            most: float | None = None) -> Figure:
    return Figure(f"x {unit}", lambda row: of(row) / of(baseline), least, most, baseline)


def speed(baseline: Row, name: str, least: float | None = None) -> Figure:
    return against(baseline, name, lambda row: row.rate, least)


def millions(least: float) -> Figure:
    return Figure(" million/s", lambda row: row.rate / 1e6, least)


def ten_times_as_long(short: Row) -> list[Figure]:
    return [against(short, "the time", lambda row: row.seconds, most=11),
            against(short, "the memory", lambda row: row.peak_bytes, most=1.05)]


def occurrences(text: str) -> Reader:
    return lambda output, _: Answer(output.count(text))


def csv_rows(_: str, result: Path) -> Answer:
    with result.open("rb") as file:
        return Answer(sum(1 for line in file) - 1)


def sweep_runs(output: str, _: Path) -> Answer:
    latency = json.loads(output)["points"][0]["metrics"]["latency_mean"]
    return Answer(latency["count"], latency["mean"])


class Rows:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.scratch = scratch
        self.program = build / "brokersim"
        self.ns3 = Row("work queue, bare ns-3", [build / "tests/bench/ns3_work_queue", "5000000"])
        self.work = Row("work queue, brokersim", self.work_queue(5_000_000), [speed(self.ns3, "ns-3", 2)],
                        agrees_with=self.ns3)

    def all(self) -> list[Row]:
        return [*self.peers(), *self.loads(), *self.topics(), *self.scales(), *self.long_runs(),
                *self.files(), *self.other_faces()]

    def run(self, scenario: str | Path, *options: str) -> Command:
        return [self.program, "run", scenario, "--json", "-", *options]

    def work_queue(self, messages: int) -> Command:
        return self.run("scenarios/work-queue.yaml", f"--set=messages={messages}")

    def workload(self, variant: str, messages: int = 2_000_000) -> Command:
        return self.run("tests/bench/workloads.yaml", f"--variant={variant}", f"--set=messages={messages}")

    def peers(self) -> list[Row]:
        def peer(name: str, *command: str | Path) -> Row:
            return Row(f"work queue, bare {name}", list(command), [speed(self.ns3, "ns-3")],
                       agrees_with=self.work, tolerance=SHORT_RUN_TOLERANCE)

        slow = [peer("SimGrid actors", self.build / "tests/bench/simgrid_work_queue", "300000")]
        if (python := self.build / "simpy/bin/python").exists():
            slow.append(peer("SimPy", python, "tests/bench/simpy_work_queue.py", "300000"))
        else:
            print("SimPy's row is skipped: ./dev bench installs SimPy 4 with micromamba", file=sys.stderr)
        return [self.ns3, *slow, self.work]

    def loads(self) -> list[Row]:
        return [Row(variant.replace("-", " "), self.workload(variant), [speed(self.ns3, "ns-3", 1)])
                for variant in ("sessions", "filter", "jitter", "failures", "prefetch", "skewed-categories")]

    def topics(self) -> list[Row]:
        size = Figure(" bytes a copy", lambda row: row.peak_bytes / row.answer.count, most=48)
        return [
            Row("20x200 chain (deliveries)", self.run("scenarios/topic-chain.yaml"),
                [speed(self.ns3, "ns-3", 1)], metric("deliveries")),
            Row("fan-out (stored copies)", self.workload("fan-out"), [millions(20), size], metric("active")),
            Row("2,000 SQL filters (evaluations)", self.workload("sql-filters"), [millions(20)],
                metric("sent", each=2000)),
        ]

    def scales(self) -> list[Row]:
        def sized(name: str, file: str, variant: str, figures: list[Figure]) -> Row:
            command = self.run(f"tests/bench/scale/{file}.yaml", f"--variant={variant}")
            return Row(name, command, figures, setup=Row(f"{name}, setup", [*command, "--set=count=1"]))

        def pair(file: str, what: str, few: int, many: int, most: float = 3) -> list[Row]:
            small = sized(f"{few:,} {what}", file, "small", [])
            slowing = against(small, "the time a message", lambda row: 1 / row.rate, most=most)
            return [small, sized(f"{many:,} {what}", file, "large", [slowing])]

        return [
            # A look-up takes no more steps among many, but they no longer fit the processor's cache.
            *pair("correlation-filters", "correlation filters", 10, 100_000, most=1.5),
            *pair("entities", "entities", 10, 10_000),
            *pair("sessions", "open sessions", 1000, 1_000_000),
            *pair("deferred", "deferred", 1000, 1_000_000),
            *pair("scheduled", "scheduled", 1000, 1_000_000),
        ]

    def long_runs(self) -> list[Row]:
        plain = Row("plain queue", self.work_queue(1_000_000))
        short_lived = Row("short-lived categories", self.workload("short-lived", 500_000))
        waits = Row("waits that time out", self.workload("timed-out-waits", 200_000))
        overloaded = Row("platform, overloaded link", self.workload("overloaded-link", 50_000))
        return [
            plain,
            Row("plain queue, 10x as long", self.work_queue(10_000_000), ten_times_as_long(plain)),
            short_lived,
            Row("short-lived categories, 10x as long", self.workload("short-lived", 5_000_000),
                ten_times_as_long(short_lived)),
            waits,
            Row("waits that time out, 10x as long", self.workload("timed-out-waits", 2_000_000),
                ten_times_as_long(waits)),
            Row("60 days of one message a second", self.workload("sixty-days")),
            Row("platform", self.workload("platform", 300_000)),
            overloaded,
            Row("platform, overloaded link, 10x as long", self.workload("overloaded-link", 500_000),
                [against(overloaded, "the time", lambda row: row.seconds)]),
        ]

    def files(self) -> list[Row]:
        replay, template = self.scratch / "replay.yaml", self.scratch / "template.json"
        return [
            Row("--history to a file (rows)", self.work_queue(500_000), [millions(3)], csv_rows,
                writes="--history"),
            Row("--html", self.work.command, [against(self.work, "the time", lambda row: row.seconds)],
                writes="--html", agrees_with=self.work),
            Row("trace of 10 million rows", self.run(replay),
                prepare=lambda: inputs.write_replay(replay, 10_000)),
            Row("import (entities)", [self.program, "import", template],
                read=occurrences("default_message_time_to_live: 14d"),
                prepare=lambda: inputs.write_template(template, topics=100, subscriptions=99)),
        ]

    def other_faces(self) -> list[Row]:
        def sweep(messages: int, runs: int, jobs: int) -> Command:
            return [self.program, "sweep", "scenarios/work-queue.yaml", "--json", "-",
                    f"--set=messages={messages}", f"--replications={runs}", f"--jobs={jobs}"]

        scripts = self.scratch / "scripts"
        one_job = Row("sweep, 1 job (runs)", sweep(200_000, 20, 1), read=sweep_runs, writes="--out")
        return [
            Row("one message, start to exit", self.workload("filter", 1),
                [Figure(" ms", lambda row: row.seconds * 1000, most=60)]),
            Row("test (scripts)", [self.program, "test", scripts], read=occurrences("pass "),
                prepare=lambda: inputs.write_scripts(scripts, 1000)),
            Row("send, receive, complete, library", [self.build / "tests/bench/library_cycles", "20000000"]),
            one_job,
            Row("sweep, 2 jobs (runs)", sweep(200_000, 20, 2), [speed(one_job, "one job")], sweep_runs,
                writes="--out", agrees_with=one_job),
            Row("sweep, tiny runs (runs)", sweep(100, 2000, 2), read=sweep_runs, writes="--out"),
        ]
