"""However a command is stopped, it leaves no part of a result and no process, and earlier results stay."""
import contextlib
import itertools
import os
import select
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.environ["BROKERSIM"]
SCENARIOS = Path(__file__).resolve().parents[3] / "scenarios"
PATIENCE = 120  # seconds, which only a failing test waits

SHORT = """
namespace: {tier: standard, costs: {credits_per_second: 20}}
duration: 10s
queues: {q: {}}
producers: {p: {to: q, rate: 2/s}}
consumers: {c: {from: q}}
expect: [created > 0]
"""
ENDLESS = """
duration: 10000d
latency: 1ms
queues: {q: {max_delivery_count: 2e9}}
producers: {p: {to: q, rate: 1/m}}
consumers: {c: {from: q, max_concurrent_calls: 100, handler: [{do: abandon}]}}
expect: [created > 0]
"""
HOARD = "queues: {hoard: {max_size: 1000GB}}\n"
FLOOD = "duration: 1000d\nexpect: [created > 0]\nproducers: {p: {to: hoard, rate: 1000/s}}\n"

# Each command that writes files, with the flags that name them.
WRITERS = {"run": ["json", "history", "series", "html"],
           "compare --jobs 2": ["json", "html"],
           "capacity": ["json", "html"],
           "sweep --jobs 2 --replications 2 --out out": ["json", "html"],
           "test --jobs 2 --seeds 2": ["junit"]}
PRINTERS = ["calibrate scenarios/measurements/premium-2016.csv", "import scenarios/imports/emulator.json",
            "schema", "validate short.yaml --print", "explain short.yaml --message p-1"]


def writing(command, scenario, **paths):
    """The command, with each result in a file named after its flag unless `paths` has another."""
    return " ".join([command, scenario, *(f"--{flag}={paths.get(flag, flag)}" for flag in WRITERS[command])])


def every_result():
    return [(command, flag) for command, flags in WRITERS.items() for flag in flags]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (self.folder / "scenarios").symlink_to(SCENARIOS)
        (self.folder / "short.yaml").write_text(SHORT)
        (self.folder / "endless.yaml").write_text(ENDLESS)
        subprocess.run([PROGRAM, "sweep", "short.yaml", "--seed=9", "--out=out"], cwd=self.folder, check=True,
                       stdout=subprocess.DEVNULL)
        for name in "json", "history", "html", "junit":  # `series` has no earlier result
            (self.folder / name).write_text("earlier")

    def files(self):
        """A sweep may keep the runs that it has finished."""
        return {path: path.read_bytes() for path in self.folder.rglob("*")
                if path.is_file() and path.suffix != ".run"}

    @contextlib.contextmanager
    def harmless(self, line, before="", **options):
        """Runs a shell's line, which must change no file and leave no process."""
        files = self.files()
        watched, inherited = os.pipe()
        with subprocess.Popen(["bash", "-c", f'{before}\nexec "$BROKERSIM" {line}'], cwd=self.folder,
                              start_new_session=True, pass_fds=[inherited], stderr=subprocess.PIPE, text=True,
                              **{"stdout": subprocess.DEVNULL, **options}) as process:
            os.close(inherited)
            try:
                yield process
                self.assertTrue(select.select([watched], [], [], PATIENCE)[0], "a process lives on")
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise
            finally:
                os.close(watched)
        now = self.files()
        self.assertEqual([path.name for path in files | now if files.get(path) != now.get(path)], [])

    def expect(self, line, code, message, before="", **options):
        with self.subTest(line, before=before), self.harmless(line, before, **options) as process:
            out, errors = process.communicate(timeout=PATIENCE)
            self.assertRegex((out or "") + errors, message)
            self.assertEqual(process.returncode, code)


class Signals(Case):
    WAYS = [(os.kill, signal.SIGINT, 130), (os.killpg, signal.SIGINT, 130),
            (os.kill, signal.SIGTERM, -signal.SIGTERM), (os.kill, signal.SIGKILL, -signal.SIGKILL)]

    def interrupt(self, line, is_at_work, before=""):
        for send, number, code in self.WAYS:
            with self.subTest(line, how=send.__name__, signal=number), self.harmless(line, before) as process:
                deadline = time.monotonic() + PATIENCE
                while not is_at_work(Path(f"/proc/{process.pid}")):
                    self.assertIsNone(process.poll())
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.005)
                send(process.pid, number)
                self.assertEqual(process.wait(PATIENCE), code)

    def open_files(self, process):
        with contextlib.suppress(FileNotFoundError):
            return [str(each.readlink()) for each in (process / "fd").iterdir()]
        return []

    def children(self, process):
        found = subprocess.run(["ps", "-o", "comm=", "--ppid", process.name], capture_output=True, text=True)
        return found.stdout.split()

    def test_during_the_runs(self):
        for command in WRITERS:
            def is_at_work(process):
                has_draft = any(name.startswith(str(self.folder)) and name.endswith("(deleted)")
                                for name in self.open_files(process))
                return has_draft and (command == "run" or self.children(process))
            self.interrupt(writing(command, "endless.yaml"), is_at_work)

    def test_while_another_program_works(self):
        for name in "dot", "sbatch":
            (self.folder / name).write_text('#!/bin/sh\n[ "$1" = -V ] || exec sleep 1000\n')
            (self.folder / name).chmod(0o755)
        for line in writing("run", "short.yaml"), "sweep short.yaml --out out --slurm":
            self.interrupt(line, lambda process: "sleep" in self.children(process), "PATH=$PWD:$PATH")

    def test_while_input_is_read(self):
        fifo = self.folder / "input"
        os.mkfifo(fifo)
        self.addCleanup(os.close, os.open(fifo, os.O_RDWR))
        self.interrupt("import input", lambda process: str(fifo) in self.open_files(process))


class FullDisk(Case):
    def test_one_result_that_does_not_fit_keeps_the_others_back(self):
        for command, flag in every_result():
            self.expect(writing(command, "short.yaml", **{flag: "/dev/full"}), 3,
                        "/dev/full could not be written: No space left on device")

    def test_a_limit_on_file_size(self):
        for command in WRITERS:
            self.expect(writing(command, "short.yaml"), 3, "File (too large|size limit)", "ulimit -f 0")
        self.expect(writing("run", "short.yaml"), 3, "html could not be written: File too large",
                    "ulimit -f 100")

    def test_a_run_stops_once_its_history_is_lost(self):
        self.expect("run endless.yaml --history /dev/full", 3, "No space left on device")
        self.expect("run endless.yaml --history history", 3, "File too large", "ulimit -f 100")

    def test_standard_output(self):
        for line in PRINTERS + [writing("run", "short.yaml", json="-"), "run short.yaml"]:
            self.expect(f"{line} > /dev/full", 3, "standard output could not be written: No space left")


class UnwritablePath(Case):
    def test_it_is_found_before_a_run_that_would_never_end(self):
        causes = {"missing/result": "No such file or directory", "out": "Is a directory",
                  "short.yaml/result": "Not a directory"}
        for (command, flag), (path, cause) in itertools.product(every_result(), causes.items()):
            self.expect(writing(command, "endless.yaml", **{flag: path}), 2,
                        f"{path}: cannot be written: {cause}")

    def test_so_is_the_folder_of_a_sweep(self):
        (self.folder / "taken/results.csv").mkdir(parents=True)
        (self.folder / "sealed").mkdir()
        (self.folder / "sealed/runs").symlink_to("/proc")  # where not even root can make a file
        for out in "json", "json/below", "taken", "sealed", "sealed --shard 1/2":
            self.expect(f"sweep endless.yaml --out {out}", 2, f"^{out.split()[0]}/")


class ClosedOutput(Case):
    def test_a_closed_pipe_ends_a_command_silently_or_if_sigpipe_is_ignored_with_the_cause(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        lines = [writing(command, "short.yaml", **{flags[0]: "-"}) for command, flags in WRITERS.items()]
        for line in lines + PRINTERS + [writing("run", "endless.yaml", history="-")]:
            self.expect(line, -signal.SIGPIPE, r"\A(.*: note: .*\n)*\Z", stdout=writer)
            self.expect(line, 3, "standard output could not be written: Broken pipe", "trap '' PIPE",
                        stdout=writer)

    def test_the_summary_does_not_land_in_a_result(self):
        def result(redirection):
            subprocess.run(f'"$BROKERSIM" run short.yaml --history history {redirection}', shell=True,
                           cwd=self.folder, capture_output=True)
            return (self.folder / "history").read_text()
        for redirection in ">&-", "--json - 2>&-", "<&- >&- 2>&-":
            self.assertEqual(result(redirection), result(""), redirection)


class Memory(Case):
    # Linux does not enforce -m, so there the program must notice by itself; -v only keeps a failure small.
    ENFORCED, GRANTED = "ulimit -v 150000", "ulimit -v 3000000 -m 30000"

    def setUp(self):
        # A sanitizer's failure to start must not be filed among its reports.
        trial = subprocess.run(f'{self.ENFORCED}; ASAN_OPTIONS= UBSAN_OPTIONS= "$BROKERSIM" --version',
                               shell=True, capture_output=True)
        if trial.returncode != 0:
            self.skipTest("a sanitizer needs all of the address space")
        super().setUp()

    def exhaust(self, line, scenario=HOARD + FLOOD, message="are stored in hoard", limit=ENFORCED):
        (self.folder / "big.yaml").write_text(scenario)
        self.expect(line, 3, f"memory runs out at .* messages {message}", limit, stdout=subprocess.PIPE)

    def test_wherever_the_backlog_is(self):
        prefetch = "consumers: {c: {from: hoard, prefetch_count: 1e9, processing: 1d, receive_mode: %s}}"
        burst = FLOOD.replace("1000/s", "1e7/s")
        topic = "topics: {hoard: {max_size: 1000GB, subscriptions: {s$i: {for: {i: 500}}}}}\n"
        backlogs = {
            HOARD + FLOOD: "are stored in hoard",
            HOARD + "producers: {p: {to: hoard, count: 1e9}}": ".* hoard",
            HOARD + burst + "latency: 1m": "of producer p are on their way to hoard",
            HOARD + burst + prefetch % "peek_lock": "are stored in hoard",
            HOARD + burst + prefetch % "receive_and_delete": "from hoard are buffered by c",
            HOARD.replace("}}", ", requires_session: true}}") + FLOOD.replace(
                "}}", ", session_id: {expression: sim.number}}}"): "are stored in hoard",
            topic + FLOOD: "are stored in hoard/s",
            topic + "script: [{send: hoard, repeat: 1e6}]": "are stored in hoard/s"}
        for (scenario, place), limit in itertools.product(backlogs.items(), [self.ENFORCED, self.GRANTED]):
            self.exhaust(writing("run", "big.yaml"), scenario, place, limit)

    def test_in_the_children_of_a_study(self):
        for command in "compare --jobs 2", "capacity":
            self.exhaust(writing(command, "big.yaml"))
        self.exhaust("test big.yaml", message="are stored in hoard.*\n.*replay: brokersim run big.yaml")
        self.exhaust("sweep big.yaml --out out --shard 1/1")

    def test_runs_side_by_side_share_the_memory(self):
        self.exhaust("compare big.yaml --jobs 3", message="are stored in hoard.* lower --jobs",
                     limit="ulimit -v 3000000 -m 200000")


if __name__ == "__main__":
    unittest.main()
