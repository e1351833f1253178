"""Holds `brokersim schema` to the loader, with an independent validator."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema
import yaml

SCENARIOS = Path(__file__).resolve().parents[3] / "scenarios"

QUEUE = "queues: {q: {}}\n"
CLIENTS = QUEUE + "producers: {p: {to: q, count: 1}}\nconsumers: {c: {from: q}}\n"


def queue(keys):
    return "queues: {q: {%s}}" % keys


def rules(items):
    return "topics: {t: {subscriptions: {s: {rules: {%s}}}}}" % items


def producer(keys):
    return QUEUE + "producers: {p: {to: q, count: 1, %s}}" % keys


def consumer(keys):
    return QUEUE + "consumers: {c: {from: q, %s}}" % keys


def timeline(entries):
    return CLIENTS + "timeline: " + entries


def script(steps):
    return QUEUE + "script: " + steps


ACCEPTED = [
    "description:\nparams:\nvariants:\ninclude:\nnamespace:\nqueues:\n  q:\nconsumers:\nexpect:\ntimeline:",
    "include: fragment.yaml\nconsumers: {c: {instances: 2}}",
    "queues: {a: &base {lock_duration: 5s}, b: {<<: *base, max_delivery_count: 3}}",
    "queues: {q-$i-$r: {for: {i: 2, r: [eu, us]}, max_delivery_count: $i, lock_duration: '${i}0s'}}",
    "params: {all: {q: {}}, tier: basic}\nqueues: $all\nnamespace: {tier: $tier}",
    "params: {key: lock_duration}\n" + queue("$key: 5s"),
    "params: {t: {exponential: 1s}, h: [{do: abandon}]}\n" + consumer("processing: $t, handler: $h"),
    "params: {step: {wait: 1s}, verb: drop_locks}\n" + script("[$step, {do: $verb}]"),
    "variants: {plain: null, slow: {queues.q.lock_duration: 5m, seed: null}}\n" + QUEUE,
    "seed: 18446744073709551615\n" + QUEUE,
    *(queue(f"lock_duration: '{time}'") for time in ["1m30s", "1.5 MIN", "PT30S", "00:00:30", "6e6µs"]),
    queue("default_message_time_to_live: Never, max_size: 1 GiB, requires_session: 'Yes'"),
    queue("max_delivery_count: '1_000', max_message_size: 0"),
    rules("a: x = 1, b: {correlation: {subject: 5, properties: {n: null}}}"),
    rules("r-$i: {for: {i: 2}, sql: x = @n, parameters: {n: $i}}"),
    producer("rate: max, max_in_flight: unlimited, lost_acknowledgements: 5%, rights: send"),
    producer("stages: {duration: 1s, rate: 6/m}, rights: {q: [send, listen]}, session_id: false"),
    producer("properties: {a: null, b: {uniform: [1, 5]}, c: {one_of: {x: 90%, y: 0.1}}}"),
    producer("size: {percentiles: {min: 1KB, p99.9: 9KB}}, subject: {expression: sim.number}"),
    QUEUE + "producers: {p: {to: q, trace: trace.csv}}",
    consumer("processing: {one_of: [1s, never]}, latency: {pareto: {min: 1ms, shape: 2}}"),
    consumer("handler: {chance: 1%, send: q}"),
    consumer("handler: [{for: {i: 2}, when: n = $i, send: [q, {to: q, delay: 1s}]}]"),
    CLIENTS + "expect: completed == 1",
    timeline("{}"),
    timeline("{at: 0, do: crash, consumer: c, instance: random}"),
    timeline("[{for: {i: 2}, at: '${i}s', do: create, topic: t$i, support_ordering: true}]"),
    script("{send: q, batch: {message_id: 1}}"),
    script("[{send: q, batch: 2}, {receive: q, count: 2, as: [a, b], expect: [1, {subject: null}]}]"),
    script("[{peek: q, expect: nothing}, {transaction: {send: q}}, {check: active == 1}]"),
    script("[{do: delete, entity: x, expect: {error: MessagingEntityNotFound}}]"),
]

# Each with the key that the schema must blame.
REFUSED = [
    ("queus", "queus: {q: {}}"),
    ("queues", "queues: [q]"),
    ("queues", "queues: q"),
    ("lock_durtion", queue("lock_durtion: 5s")),
    ("support_ordering", queue("support_ordering: true")),
    *(("lock_duration", queue(f"lock_duration: {time}")) for time in ["30", "30x", "5KB", "[5s]", "null"]),
    ("requires_session", queue("requires_session: maybe")),
    ("max_size", queue("max_size: 5s")),
    ("max_delivery_count", queue("max_delivery_count: 2.5")),
    ("for", queue("for: 3")),
    ("for", QUEUE + "platform: {hosts: {h: {for: {i: 2}}}}"),
    ("bandwidth", QUEUE + "platform: {links: {l: {bandwidth: 100MB}}}"),
    ("tier", QUEUE + "namespace: {tier: premum}"),
    ("duration", QUEUE + "duration: never"),
    ("max_hops", QUEUE + "assumptions: {max_hops: 101}"),
    ("sq", rules("r: {sq: x = 1}")),
    ("rate", producer("rate: 100")),
    ("rate", producer("stages: [{duration: 1s, rate: max}]")),
    ("rights", producer("rights: [sned]")),
    ("speed", QUEUE + "producers: {p: {to: q, trace: {file: trace.csv, speed: 0}}}"),
    ("instances", consumer("instances: -1")),
    ("exponental", consumer("processing: {exponental: 1s}")),
    ("processing", consumer("processing: {exponential: 1s, uniform: [1s, 2s]}")),
    ("uniform", consumer("processing: {uniform: [1s]}")),
    ("sigma", consumer("processing: {normal: {mean: 1s, sigma: 1s}}")),
    ("expression", consumer("latency: {expression: x}")),
    ("chance", consumer("handler: [{chance: 2}]")),
    ("too", consumer("handler: {send: {too: q}}")),
    ("do", timeline("[{at: 1s, do: explode}]")),
    ("do", timeline("[{at: 1s}]")),
    ("consumer", timeline("[{at: 1s, do: drop_locks, consumer: c}]")),
    ("recieve", script("[{recieve: q}]")),
    ("wait", script("[{wait: 5}]")),
    ("wait", script("[{send: q, wait: 5s}]")),
    ("do", script("[{do: crash}]")),
    ("mesage_id", script("[{transaction: [{send: q, mesage_id: a}]}]")),
    ("error", script("[{send: q, expect: {error: Oops}}]")),
    ("deliveries", script("[{receive: q, expect: {deliveries: 1}}]")),
]


def brokersim(*words):
    return subprocess.run([os.environ["BROKERSIM"], *words], capture_output=True, encoding="utf-8")


class Schema(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        printed = brokersim("schema")
        assert printed.returncode == 0, printed.stderr
        cls.schema = json.loads(printed.stdout)
        cls.validator = jsonschema.Draft7Validator(cls.schema)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "fragment.yaml").write_text(CLIENTS)
        (self.folder / "trace.csv").write_text("time\n1\n")

    def objections(self, text):
        # By way of JSON, whose keys and dates are text.
        document = json.loads(json.dumps(yaml.safe_load(text), default=str))
        return [f"{list(each.path)}: {each.message}" for each in self.validator.iter_errors(document)]

    def load(self, text):
        (self.folder / "case.yaml").write_text(text, encoding="utf-8")
        return brokersim("validate", self.folder / "case.yaml")

    def test_it_is_a_draft_7_schema(self):
        jsonschema.Draft7Validator.check_schema(self.schema)

    def test_it_describes_keys(self):
        queue_keys = self.schema["properties"]["queues"]["additionalProperties"]["properties"]
        for name, key in {**self.schema["properties"], **queue_keys}.items():
            self.assertTrue(key["description"], name)

    def test_it_accepts_every_shipped_scenario(self):
        files = sorted(SCENARIOS.rglob("*.yaml"))
        self.assertGreater(len(files), 50)
        for file in files:
            with self.subTest(file.name):
                self.assertEqual(self.objections(file.read_text(encoding="utf-8")), [])

    def test_it_accepts_what_the_loader_accepts_and_prints(self):
        for text in ACCEPTED:
            with self.subTest(text):
                loaded = self.load(text)
                self.assertEqual(loaded.returncode, 0, loaded.stderr)
                self.assertEqual(self.objections(text), [])
                printed = brokersim("validate", self.folder / "case.yaml", "--print")
                self.assertEqual((printed.returncode, self.objections(printed.stdout)), (0, []))

    def test_it_accepts_fragments(self):
        for text in ["", "params: {n: 1}", "producers: {p: {rate: $n/s}}"]:
            self.assertEqual(self.objections(text), [], text)

    def test_it_blames_typos_and_wrong_kinds(self):
        for key, text in REFUSED:
            with self.subTest(text):
                self.assertEqual(self.load(text).returncode, 2)
                self.assertIn(f"'{key}'", "\n".join(self.objections(text)))


if __name__ == "__main__":
    unittest.main()
