"""The pages of --html, as headless Chromium shows them."""
import csv
import itertools
import json
import os
import shlex
import shutil
import string
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

PROGRAM = os.environ["BROKERSIM"]
ROOT = Path(__file__).resolve().parents[3]
CONVOY = ["scenarios/convoy.yaml", "--set", "duration=1m", "--set", "expect=[]"]
MARKUP = """</script><img src=x onerror=alert(1)> &amp; "q" 'a' \\N {{title}} <!--"""
SHORT_MARKUP = """<b>&lt;"\\N'{{x}}</svg>"""


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update"]:
            options.add_argument("--" + flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "report.html"

    def scenario(self, **keys):
        file = self.folder / "scenario.yaml"
        file.write_text(json.dumps(keys))
        return file

    def show(self, *words, code=0):
        """Opens a command's page, which must be quiet, fetch nothing and fit. Returns the command's JSON."""
        done = subprocess.run([PROGRAM, *words, "--html", self.page, "--json", "-"], cwd=ROOT,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stderr)
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        for width in 380, 1400:
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
                "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
            self.browser.get(self.page.as_uri())
            self.assertLessEqual(self.each("html", "e.scrollWidth")[0], width)
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        requests = {event["params"]["request"]["url"] for event in events
                    if event["method"] == "Network.requestWillBeSent"}
        self.assertEqual(requests - {"data:,"}, {self.page.as_uri()})
        self.assertTrue(all(self.each("canvas", "Chart.getChart(e).chartArea.width > 100")))
        self.assertTrue(self.each(".verdict strong")[0])
        self.assertLess(self.page.stat().st_size, 2_000_000)
        return json.loads(done.stdout)

    def each(self, selector, value="e.textContent"):
        return self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map((e) => {value})", selector)

    def boxes(self):
        return self.each(".wide .node", "[...e.querySelectorAll('text')].map((line) => line.textContent)")

    def charts(self, title):
        every = self.each("canvas", "[e.ariaLabel, JSON.parse(e.dataset.chart)]")
        return [chart for name, chart in every if name == title]

    def test_the_topic_chain_is_folded(self):
        self.show("run", "scenarios/topic-chain.yaml")
        self.assertCountEqual([box[0] for box in self.boxes()], [
            "publisher", "root", "root/branch-* x20", "leaf-* x20", "leaf-*/reader-* x4,000", "readers"])
        self.assertCountEqual([text.strip() for text in self.each(".wide .edge text")],
                              ["400", "8,000", "8,000", "1,600,000", "1,600,000"])
        self.assertEqual(set(self.charts("Throughput")[0]["curves"][0]["y"]), {20 * 4000})
        self.assertEqual(self.each("h2"), ["Expectations", "Topology", "Over time", "Latency", "Metrics",
                                           "Assumptions", "Reproduce it"])
        self.assertIn("Released under the MIT License", self.page.read_text())

    def test_a_convoy_has_lanes_for_its_first_violations(self):
        result = self.show("run", *CONVOY, "--variant", "no-sessions")
        self.assertEqual(self.each(".headlines .bad .value"), [str(result["metrics"]["ordering_violations"])])
        self.assertEqual(self.each(".item b"), [finding["kind"] for finding in result["findings"]])
        ends = self.each(".race", "['late', 'overtaker'].map((part) => "
                         "e.querySelector(`.lane .${part}:not(.wait)`).getBoundingClientRect().right)")
        self.assertEqual(len(ends), 3)
        for late, overtaker in ends:
            self.assertGreaterEqual(late, overtaker)

    def test_lanes_are_to_scale(self):
        self.show("run", self.scenario(
            queues={"q": {}}, categories={"order": {"count": 1}},
            producers={"p": {"to": "q", "categories": "order", "count": 2, "rate": "1/s",
                             "arrivals": "even"}},
            consumers={"c": {"from": "q", "instances": 2, "processing": "2s",
                             "handler": [{"when": "sim.index = 1", "do": "complete", "processing": "4s"}]}}))
        self.assertCountEqual(self.each(".lanes code"), ["c#1", "c#2"])
        bars = self.each(".lane span", "[e.textContent, ...['--from', '--width'].map((name) => "
                                       "parseFloat(e.style.getPropertyValue(name)))]")
        self.assertCountEqual(bars, [["#1", 0, 100], ["#2", 25, 50]])

    def test_dead_letters_backlog_and_events_are_shown(self):
        self.show("run", self.scenario(
            duration="10s", queues={"bad": {}, "unread": {}},
            producers={"p": {"to": "bad", "count": 3}, "r": {"to": "unread", "count": 5}},
            consumers={"c": {"from": "bad", "instances": 2,
                             "handler": [{"do": "dead_letter", "reason": "No"}]}},
            timeline=[{"at": "4s", "do": "pause", "consumer": "c", "lasting": "1s"}],
            expect=["dead_lettered == 0"]), code=1)
        self.assertEqual(self.each(".verdict.bad strong"), ["Failed: 1 of 1 expectation not met."])
        self.assertIn(["unread", "queue", "peak depth 5", "5 left at the end"], self.boxes())
        self.assertEqual(self.each(".wide .dead text:last-of-type"), ["3 dead letters"])
        rows = self.each("tr", "[...e.cells].map((cell) => cell.textContent)")
        self.assertIn(["bad", "No", "3"], rows)
        self.assertIn(["1", "4 s", "pause c"], rows)
        self.assertEqual(self.charts("Throughput")[0]["marks"], [4])

    def test_users_text_stays_text(self):
        file = self.scenario(
            description=MARKUP, queues={"q": {}}, categories={SHORT_MARKUP: {"count": 1}},
            variants={MARKUP: {}, "other": {}},
            producers={SHORT_MARKUP: {"to": "q", "categories": SHORT_MARKUP, "count": 50, "rate": "100/s"}},
            consumers={"c" + SHORT_MARKUP: {
                "from": "q", "instances": 4, "processing": {"exponential": "30ms"},
                "handler": [{"chance": 0.2, "do": "dead_letter", "reason": MARKUP}]}})
        file = file.rename(self.folder / "<i>'.yaml")
        for command, *flags in (["compare"], ["capacity"],
                                ["sweep", "--vary", "latency=1ms,9ms", "--out", self.folder / "<b>"],
                                ["run", "--variant", MARKUP]):
            self.show(command, file, *flags)
            self.assertEqual(self.each("h1, head title"), [MARKUP] * 2)
            self.assertEqual(len(self.each("script, img")), 1)
            self.assertEqual(shlex.split(self.each("#command")[0])[:3], ["brokersim", command, str(file)])
        self.assertCountEqual([box[0] for box in self.boxes()], [SHORT_MARKUP, "q", "c" + SHORT_MARKUP])
        self.assertIn(MARKUP, self.each("td"))
        self.assertTrue(self.each(".lanes code")[0].startswith("c" + SHORT_MARKUP))

    def test_ten_thousand_unlike_entities_fit(self):
        names = ["".join(name) for name in itertools.product(string.ascii_lowercase, repeat=3)][:10_000]
        self.show("run", self.scenario(queues={"q" + name: {} for name in names},
                                       producers={"p": {"to": "q" + names[-1], "count": 7}}))
        titles = [box[0] for box in self.boxes()]
        self.assertLessEqual(len(titles), 30)
        self.assertIn("q" + names[-1], titles)
        self.assertIn(f"{10_000 - (len(titles) - 2):,} other queues", titles)

    def test_a_script_lists_what_happened(self):
        self.show("run", "scenarios/rules/forwarding-dead-letters.yaml")
        self.assertIn("What the broker did", self.each("h2"))
        self.assertIn("dead_lettered", self.each("td"))

    def test_an_empty_run_has_a_page(self):
        self.show("run", self.scenario(duration="1s", queues={"q": {}}))
        self.assertEqual(self.boxes(), [["q", "queue"]])

    def test_the_command_reproduces_the_page(self):
        self.show("run", *CONVOY, "--seed", "7", "--variant", "no-sessions")
        shutil.copytree(ROOT / "scenarios", self.folder / "elsewhere/scenarios")
        subprocess.run([PROGRAM, *shlex.split(self.each("#command")[0])[1:]], cwd=self.folder / "elsewhere",
                       capture_output=True, check=True)
        self.assertEqual((self.folder / "elsewhere/report.html").read_bytes(), self.page.read_bytes())

    def test_a_missing_graphviz_is_reported_before_the_run(self):
        done = subprocess.run([PROGRAM, "run", *CONVOY, "--html", self.page, "--history", "-"], cwd=ROOT,
                              env={"PATH": str(self.folder)}, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout, self.page.exists()), (3, "", False))
        self.assertIn("install the package graphviz", done.stderr)

    def test_a_comparison_has_intervals(self):
        variants = self.show("compare", *CONVOY, "--replications", "4")["variants"]
        chart, = self.charts("latency_p99")
        self.assertEqual(chart["labels"], ["sessions", "no-sessions"])
        for drawn, key in ("y", "metrics"), ("margin", "half_widths"):
            self.assertEqual(chart["curves"][0][drawn],
                             [each[key]["latency_p99"] for each in variants.values()])

    def test_capacity_has_a_bar_for_each_variant(self):
        variants = self.show("capacity", self.scenario(
            params={"n": 1}, variants={"one": {}, "two": {"n": 2}}, duration="20s", queues={"q": {}},
            producers={"p": {"to": "q", "rate": "5/s"}},
            consumers={"c": {"from": "q", "instances": "$n", "processing": "100ms"}}))["variants"]
        chart, = self.charts("Highest sustained rate")
        self.assertEqual(chart["curves"][0]["y"], [each["rate"] for each in variants.values()])

    def test_a_sweep_has_curves_over_each_key(self):
        calls = "consumers.workers.max_concurrent_calls"
        self.show("sweep", *CONVOY, "--variant", "no-sessions", "--vary", f"{calls}=1,2,8",
                  "--vary", "latency=1ms,50ms", "--out", self.folder)
        with open(self.folder / "results.csv") as table:
            rows = list(csv.DictReader(table))
        for chart, other in zip(self.charts("latency_mean"), ["latency", calls], strict=True):
            self.assertEqual(len(chart["curves"]) * len(chart["labels"]), len(rows))
            for curve in chart["curves"]:
                self.assertEqual(curve["y"], [float(row["latency_mean"]) for row in rows
                                              if curve["name"] == f"{other}={row[other]}"])


if __name__ == "__main__":
    unittest.main()
