"""What every command shows a person: help, and colour only where it is wanted."""
import contextlib
import os
import pty
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["BROKERSIM"]
ROOT = Path(__file__).resolve().parents[3]
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def piped(*words):
    done = subprocess.run([PROGRAM, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True)
    return done.stdout.decode()


def on_terminal(*words):
    screen, device = pty.openpty()
    shown = b""
    with subprocess.Popen([PROGRAM, *words], stdout=device, stderr=device), open(screen, "rb", 0) as reader:
        os.close(device)
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while block := reader.read(4096):
                shown += block
    return shown.decode()


class Terminal(unittest.TestCase):
    def test_each_command_has_an_example_of_its_own_flags(self):
        commands = re.findall(r"^  ([a-z]+)  +[A-Z]", piped("--help"), re.MULTILINE)
        self.assertLessEqual({"run", "test", "schema"}, set(commands))
        for command in commands:
            with self.subTest(command):
                usage, example = piped(command, "--help").split("\nExample:\n")
                words = shlex.split(example)
                self.assertEqual(words[:2], ["brokersim", command])
                self.assertGreater(len(words), 2)
                for word in words:
                    if word.startswith("--"):
                        self.assertIn(word.split("=")[0] + " ", usage)
                    if word.startswith("scenarios/"):
                        self.assertTrue((ROOT / word).exists(), word)

    def test_the_version_is_the_changelogs(self):
        version = re.search(r"^## (\d\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
        self.assertEqual(piped("--version"), f"brokersim {version}\n")

    def test_colour_needs_a_terminal_and_obeys_no_color(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        convoy = [ROOT / "scenarios/convoy.yaml", "--set", "duration=60s"]
        for words in (["run", *convoy],
                      ["compare", *convoy, "--replications", "2"],
                      ["capacity", *convoy, "--variant", "no-sessions"],
                      ["test", ROOT / "scenarios/replay.yaml"],
                      ["sweep", *convoy, "--vary", "latency=1ms,2ms", "--out", folder]):
            with self.subTest(words[0]):
                os.environ["NO_COLOR"] = ""
                self.assertRegex(on_terminal(*words), COLOUR)
                self.assertNotIn("\x1b", piped(*words))
                os.environ["NO_COLOR"] = "1"
                self.assertNotRegex(on_terminal(*words), COLOUR)


if __name__ == "__main__":
    unittest.main()
