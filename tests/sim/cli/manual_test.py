"""Runs the manual. Each page is read from the top, in a folder of its own that has `scenarios`:

- a `yaml` block that begins with `# NAME.yaml` is saved under that name
- any other that declares queues or topics is run, unless it names a file that the page has not made
- each `brokersim` command of an `sh` block is run, unless it needs Slurm or an installed package
- each line of a `text` block that follows directly, `...` aside, must be a line of the commands' output
"""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["BROKERSIM"])
ROOT = Path(__file__).resolve().parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)


class Manual(unittest.TestCase):
    def shell(self, command, folder):
        done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True,
                              env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout.splitlines()

    def scenario(self, text, folder):
        if named := re.match(r"# (\S+\.yaml)\n", text):
            (folder / named[1]).write_text(text)
        elif re.search(r"^(queues|topics):", text, re.MULTILINE):
            files = re.findall(r"[\w./-]+\.(?:yaml|csv|jsonl|xml)", text)
            if all((folder / name).exists() for name in files):
                (folder / "example.yaml").write_text(text)
                self.shell("brokersim run example.yaml", folder)

    def commands(self, text, folder):
        lines = text.replace("\\\n", " ").replace("build/brokersim ", "brokersim ").splitlines()
        ours = [line for line in lines if line.startswith("brokersim ")]
        return [shown for line in ours if not re.search("--slurm|/usr/", line)
                for shown in self.shell(line, folder)]

    def test_commands_and_scenarios_work_and_print_what_is_shown(self):
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                (folder / "scenarios").symlink_to(ROOT / "scenarios")
                output, commands_end = [], None
                for block in BLOCK.finditer(page.read_text()):
                    kind, text = block.groups()
                    if kind == "yaml":
                        self.scenario(text, folder)
                    elif kind == "sh":
                        output, commands_end = self.commands(text, folder), block.end()
                    elif kind == "text" and commands_end == block.start() - 1:
                        for line in text.splitlines():
                            self.assertIn(line, [*output, "..."])

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


if __name__ == "__main__":
    unittest.main()
