"""A slice of the random scenarios, what they reach, and whether a fault would be noticed."""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema

from scenario import random_scenario
from soak import Soak

PROGRAM = os.environ["BROKERSIM"]
ROOT = Path(__file__).resolve().parents[2]


def spelled(header, enum):
    text = (ROOT / "models/history" / header).read_text()
    return re.findall(r'"([^"]+)"', re.search(rf"names\({enum} .*?;", text, re.DOTALL)[0])


class Schema:
    ANYTHING = object()

    def __init__(self):
        self.root = json.loads(subprocess.run([PROGRAM, "schema"], capture_output=True, check=True).stdout)
        self.validator = jsonschema.Draft7Validator(self.root)

    def keys(self, value=ANYTHING, schema=None, path=""):
        """The keys and choices that `value` uses, or all that a timed scenario may."""
        schema = self.root if schema is None else schema
        if isinstance(schema, bool):
            return
        is_any = value is self.ANYTHING
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            yield from self.keys(value, self.root["definitions"][name], name)
        yield from (f"{path.rpartition('.')[2]}={word}" for word in schema.get("enum", [])
                    if isinstance(word, str) and (is_any or word == value))
        for part in schema.get("allOf", []) + schema.get("anyOf", []):
            yield from self.keys(value, part, path)
        if "if" in schema:
            action = schema["if"].get("properties", {}).get("do", {}).get("const")
            holds = is_any or self.validator.evolve(schema=schema["if"]).is_valid(value)
            if holds:
                yield from self.keys(value, schema.get("then", True), f"{path}({action})" if action else path)
            if is_any or not holds:
                yield from self.keys(value, schema.get("else", True), path)
        known = schema.get("properties", {})
        if is_any or isinstance(value, dict):
            for key, item in (dict.fromkeys([*known, "*"], value) if is_any else value).items():
                if key == "for":  # it is expanded before anything reads the map that has it
                    yield key
                elif key not in known:
                    yield from self.keys(item, schema.get("additionalProperties", True), f"{path}.*")
                elif key != "script":
                    yield f"{path}.{key}"
                    yield from self.keys(item, known[key], f"{path}.{key}")
        for item in [value] if is_any else value if isinstance(value, list) else []:
            yield from self.keys(item, schema.get("items", True), path)


class RandomScenarios(unittest.TestCase):
    def test_they_use_every_key_and_choice_of_a_timed_scenario(self):
        schema = Schema()
        unused = set(schema.keys())
        self.assertLess({".consumers.*.handler.timeout", "do=defer", "timeline_entry(hang).lasting"}, unused)
        for seed in range(1, 5001):
            unused -= set(schema.keys(random_scenario(seed).keys))
            if not unused:
                break
        self.assertEqual(sorted(unused), [])

    def test_a_slice_is_sound_and_reaches_every_kind_of_event_and_error(self):
        soak = Soak(PROGRAM)
        events, details = set(), set()
        for outcome in soak.outcomes(range(1, 151)):
            events.update(outcome.events)
            details |= outcome.details
            with self.subTest(outcome.seed):
                self.assertFalse(outcome.fault, soak.report(outcome))
        kinds = spelled("event.hpp", "EventKind")
        # The history file has no bookkeeping, and only a script can cancel.
        self.assertEqual(set(kinds[:kinds.index("worked")]) - events, {"cancelled"})
        # A processor that cannot lock a session by name tries again, and records nothing.
        self.assertEqual(set(spelled("error.hpp", "Error")) - details, {"None", "SessionCannotBeLocked"})

    def test_each_kind_of_fault_is_noticed(self):
        faults = {"kill -SEGV $$": "dies of SIGSEGV", "kill -XCPU $$": "hangs", "exit 2": "exits with 2",
                  'real "$@" | sed \'s/"balances": true/"balances": false/\'': "does not balance",
                  'real "$@" | sed \'s/"fingerprint": "/&0/\'': "differ in fingerprint",
                  'real "$@"; sed -i 3d second.csv': "part at line 3"}
        for script, complaint in faults.items():
            with self.subTest(complaint), tempfile.TemporaryDirectory() as folder:
                faulty = Path(folder, "faulty")
                faulty.write_text(f'#!/bin/sh\nreal() {{ "$BROKERSIM" "$@"; }}\n{script}\n')
                faulty.chmod(0o755)
                self.assertIn(complaint, Soak(PROGRAM, str(faulty)).check(1).fault)

    def test_a_build_that_departs_from_a_pinned_fingerprint_is_named(self):
        pins = (ROOT / "tests/sim/runs/fingerprints.csv").read_text().splitlines()
        pin = next(line for line in pins if line.startswith("scenarios/replay.yaml,"))
        for ending, code, message in ("", 0, ": 1 of 1 fingerprints"), ("0", 1, "replay.yaml []: "):
            with tempfile.NamedTemporaryFile("w", buffering=1) as table:
                table.write(f"{pins[0]}\n{pin}{ending}\n")
                done = subprocess.run([sys.executable, ROOT / "tests/soak/compilers.py", PROGRAM, "--count=1",
                                       "--pins", table.name], capture_output=True, text=True)
            self.assertIn(message, done.stdout)
            self.assertEqual(done.returncode, code)


if __name__ == "__main__":
    unittest.main()
