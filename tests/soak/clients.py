"""Random producers and consumers, with the categories, traces and platform that they use."""
import datetime
import json

from dice import Dice, Map, time
from entities import HEADERS, Entity, Namespace

# None of these can fail on a message, which would be bad input.
CONDITIONS = ("n > 1", "kind = 'a'", "sim.number % 7 = 0", "sim.index = 2", "sim.attempt = 1",
              "sys.DeliveryCount > 1", "end_of_sequence = TRUE", "sys.DeadLetterReason IS NOT NULL")
PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="world" routing="Full">
  <host id="cloud" speed="1Gf"/><host id="near" speed="2Gf" core="2"/><host id="far" speed="500Mf"/>
  <link id="shared" bandwidth="{bandwidth}" latency="1ms"/><link id="last" bandwidth="1MBps" latency="30ms"/>
  <route src="near" dst="cloud"><link_ctn id="shared"/></route>
  <route src="far" dst="cloud"><link_ctn id="last"/><link_ctn id="shared"/></route>
</zone></platform>
"""


class Clients:
    def __init__(self, dice: Dice, namespace: Namespace, duration: float) -> None:
        self.dice, self.namespace, self.duration = dice, namespace, duration
        self.files: dict[str, str] = {}
        self.families = {f"f{i}": self.family() for i in range(dice.of(1, 1, 2))}
        self.platform = self.random_platform() if dice.uses(0.15) else None
        self.has_categories = False
        self.producers = {f"p{i}": self.producer(f"p{i}") for i in range(dice.of(1, 1, 2, 3))}
        self.consumers = {f"c{i}": self.consumer(f"c{i}", *source) for i, source in enumerate(self.sources())}

    def keys(self) -> Map:
        return {**({"platform": self.platform} if self.platform else {}), "categories": self.families,
                "producers": self.producers, "consumers": self.consumers}

    def family(self) -> Map:
        dice = self.dice
        length = dice.distribution(dice.of(2, 4), round)
        return {**dice.of({"count": dice.of(1, 3, 20)}, {"active": dice.of(1, 3, 8), "length": length}),
                **dice.of({}, {"pick": "uniform"}, {"pick": "round_robin"}, {"pick": "zipf", "skew": 1.3})}

    def random_platform(self) -> Map:
        dice = self.dice
        bandwidth = dice.of("100kbps", "10Mbps", "1Gbps")
        if dice.odds(0.3):
            self.files["platform.xml"] = PLATFORM.format(bandwidth=bandwidth)
            return {"file": "platform.xml", "broker_host": "cloud"}
        return {"links": {"wan": {"bandwidth": bandwidth, **dice.some(0.6, latency="20ms")}},
                "hosts": {"near": dice.some(0.5, link="wan", cores=2), "far": {"link": "wan"}}}

    def client(self, right: str) -> Map:
        dice = self.dice
        retry = dice.some(0.5, mode=dice.of("fixed", "exponential"), max_retries=dice.of(0, 1, 6),
                          delay=dice.time(0, 0.05, 3), max_delay=dice.time(0, 1, 10),
                          try_timeout=time(dice.of(0.3, 2, 10)))
        top = dice.choice(self.namespace.destinations()).path
        rights = dice.of([right], right, ["send", "listen"], "manage", {top: dice.of(right, "manage")})
        return {**dice.some(0.15, start=time(self.duration * dice.of(0.1, 0.4)),
                            latency=dice.latency(0, 0.01, 0.4, 3)),
                **dice.some(0.1, stop=time(self.duration * dice.of(0.6, 0.9, 2))),
                **dice.some(0.35, retry=retry),
                **dice.some(0.06, rights=rights),
                **({"host": dice.of("near", "far")} if self.platform and dice.odds(0.8) else {})}

    def fields(self, share: float) -> Map:
        dice = self.dice
        huge = {"premium": 40_000_000, "ideal": 20_000}.get(self.namespace.tier, 200_000)
        return {**dice.some(share * 2, size=dice.bytes(100, 1000, 3000, huge)),
                **dice.some(share, message_id=dice.text("a", "b", "c", "d"), time_to_live=dice.span(
                    0.2, 2, 30, never=True), delay=dice.span(0.1, 4, 60)),
                **dice.some(share / 2, partition_key=dice.text("a", "b"),
                            session_id=dice.of(False, dice.text("a", "b", "c"), dice.text("a", "b")),
                            **{header: dice.text("a", "b") for header in HEADERS})}

    def producer(self, name: str) -> Map:
        dice = self.dice
        to = dice.choice(self.namespace.destinations())
        keys: Map = {"to": to.path, **self.client("send"), **self.fields(0.15),
                     **dice.some(0.2, max_in_flight=dice.of(1, 2, 5), batch=dice.of(2, 5, 20)),
                     **dice.some(0.1, bundle=dice.of(1, 3, 10), lost_acknowledgements=dice.of(0.05, "50%"))}
        if to.has("requires_session") or dice.odds(0.85):
            keys["categories"] = dice.choice(list(self.families))
        count = dice.of(5, 20, 50, 150)
        if dice.uses(0.15):
            keys["trace"] = self.trace(name, count, keys)
        else:
            keys |= self.arrivals(count)
            weight = dice.distribution(2, float, {"expression": "sim.number * 1.5"})
            keys["properties"] = {"n": {"uniform": [0, 4]}, "kind": {"one_of": ["a", "b", "c"]},
                                  **dice.some(0.5, mixed={"one_of": [1, 1.0, "x", True]}, weight=weight)}
        if "batch" in keys and self.namespace.is_partitioned(to) and (
                to.has("requires_duplicate_detection") or dice.odds(0.7)):
            keys["partition_key"] = "a"  # SEND-5
        if "partition_key" in keys and "session_id" not in keys.get("trace", {}) and dice.odds(0.8):
            keys["session_id"] = dice.of(False, "a")  # PART-4
        self.has_categories |= "categories" in keys
        return keys

    def arrivals(self, count: int) -> Map:
        dice = self.dice
        rate = f"{count / self.duration:f}/s"
        stages = [{"duration": time(self.duration * share), "rate": dice.of(rate, rate, "0/s")}
                  for share in (0.3, dice.of(0, 0.2), 0.4)]
        gaps = dice.some(0.5, arrivals=dice.of("even", "poisson"))
        return dice.of({"rate": rate, **gaps}, {"rate": rate, **gaps}, {"count": count},
                       {"rate": "max", "count": count}, {"rate": "200/s", "count": count, **gaps},
                       {"stages": stages, **gaps, **dice.some(0.5, rate=rate)})

    def trace(self, name: str, count: int, producer: Map) -> Map:
        dice = self.dice
        # The first three rows give every window a length.
        times = [0, self.duration / 2, self.duration]
        times += [dice.uniform(0, self.duration) for _ in range(count)]
        if dice.odds(0.7):
            times.sort()
        window = {"from": time(self.duration * 0.2), "until": time(self.duration * 0.8)}
        keys = dice.some(0.2, speed=dice.of(0.5, 10), loop=dice.of(2, 3), **window)
        if dice.odds(0.3):
            keys["date_order"] = order = dice.of("day_first", "month_first")
            layout = ("%d/%m" if order == "day_first" else "%m/%d") + "/%Y %H:%M:%S"
            cells: list[object] = [
                (datetime.datetime(2026, 4, 3) + datetime.timedelta(seconds=each)).strftime(layout)
                for each in times]
        else:
            units = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}
            keys["unit"] = dice.choice(list(units))
            cells = [round(each / units[keys["unit"]], 4 if units[keys["unit"]] < 1 else 9) for each in times]
        paths = [entity.path for entity in self.namespace.destinations()
                 if not ("batch" in producer and entity.has("requires_duplicate_detection"))]
        rows = [{"at": cell, "n": dice.randrange(5), "kind": dice.of("a", "b", "c"),
                 "who": f"u{dice.randrange(6)}", "place": dice.choice(paths or [producer["to"]])}
                for cell in cells]
        keys |= dice.some(0.4, category="who", session_id="kind", size="n * 700 + 1", to="place")
        for column, own in ("category", "categories"), ("session_id", "session_id"), ("size", "size"):
            if column in keys:
                producer.pop(own, None)
        if dice.odds(0.5):
            file, lines = f"{name}.jsonl", [json.dumps(row) for row in rows]
        else:
            file = f"{name}.csv"
            lines = [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)]
        self.files[file] = "\n".join(lines) + "\n"
        return {"file": file, "time": "at", **keys}

    def sources(self) -> list[tuple[str, list[Entity]]]:
        """Each consumer's `from`, with the entities that it matches. A dead-letter queue has none."""
        dice = self.dice
        stores = [entity for entity in self.namespace.entities if entity.role != "topic"]
        readable = [entity for entity in stores if not entity.has("forward_to")]
        sources = [(each.path, [each]) for each in readable for _ in range(dice.of(0, *[1] * 9, 2, 2))]
        for entity in stores:
            if not entity.has("forward_dead_lettered_messages_to") and dice.uses(0.2):
                sources.append((f"{entity.path}/$DeadLetterQueue", []))
            if dice.uses(0.04):
                sources.append((f"{entity.path}/$Transfer/$DeadLetterQueue", []))
        if readable and dice.uses(0.1):
            sources.append(("*", readable))
        return sources

    def consumer(self, name: str, source: str, entities: list[Entity]) -> Map:
        dice = self.dice
        keys = {"from": source, **self.client("listen"),
                **dice.some(0.8, processing=dice.span(0.002, 0.05, 0.05, 0.5, 0.5, 4, 12, never=True)),
                **dice.some(0.35, instances=dice.of(0, *[2, 3] * 8), prefetch_count=dice.of(1, 3, 30)),
                **dice.some(0.15, receive_mode=dice.of("peek_lock", "receive_and_delete")),
                **dice.some(0.15, batch=dice.of(2, 8), recover_deferred_every=time(dice.of(2, 30)))}
        locks, batches = keys.get("receive_mode") != "receive_and_delete", "batch" in keys
        has_sessions = any(entity.has("requires_session") for entity in entities)
        if "host" in keys:
            keys |= dice.some(0.6, cpu=dice.span(0, 0.01, 1))
        if batches:
            keys |= dice.some(0.5, batch_wait=dice.time(0, 0.5, 8))
        if locks and (batches or "prefetch_count" in keys):
            keys |= dice.some(0.3, skip_expired_locks=True)
        if has_sessions or (locks and not batches):
            keys |= dice.some(0.4, max_auto_lock_renewal_duration=dice.of("0s", "0s", "8s", "40s", "never"))
        if has_sessions:
            keys |= dice.some(0.5, max_concurrent_sessions=dice.of(1, 2, 20),
                              session_idle_timeout=dice.of("10ms", "1s", "1s", "20s", "never"))
            keys |= dice.some(0.25, max_concurrent_calls_per_session=3, release_session_after=dice.of(1, 4))
        else:
            keys |= dice.some(0.4, max_concurrent_calls=dice.of(2, 8))
        handler = [self.entry(f"{name}_{i}", locks, batches, not entities)
                   for i in range(dice.of(0, 1, 1, 2, 3))]
        for entry in handler:
            if has_sessions:
                entry |= dice.some(0.2, session_state=dice.bytes(0, 500, 5000, 300_000))
            if entry.get("do") == "ignore":
                keys |= dice.some(0.4, max_unsettled=dice.of(1, 5))
        if locks and not batches and self.has_categories and dice.uses(0.25):
            handler.append({"wait_for": dice.of("predecessor", "predecessor", "sim.index = 1", "kind = 'a'"),
                            **dice.some(0.5, timeout=dice.time(0.5, 20))})
        return keys | ({"handler": handler} if handler else {})

    def entry(self, name: str, locks: bool, batches: bool, reads_dead_letters: bool) -> Map:
        """No entry applies to a message for ever, so that every run ends of itself."""
        dice = self.dice
        actions = ["complete", "abandon", "abandon", "ignore", "pause", "crash"]
        actions += ["defer", "defer"] * locks + ["send"] * 4 * (not batches)
        if not reads_dead_letters:
            actions += ["retry_later"] + ["dead_letter"] * locks
        action = dice.choice(actions)
        entry: Map = dice.of({"chance": dice.of(0.05, 0.3, "70%")},
                             {"when": f"{dice.choice(CONDITIONS)} AND sim.attempt < {dice.of(2, 4, 12)}"})
        entry |= dice.some(0.2, processing=dice.span(0, 1, 7, 70, never=True))
        if action == "send":
            # A mark on the message lets it pass here only once, however the sends and forwards go round.
            return entry | {"when": f"NOT EXISTS({name}) AND sim.attempt < 4",
                            "send": [self.send(name, locks) for _ in range(dice.of(1, 1, 2))]}
        entry["do"] = action
        if action == "dead_letter":
            entry |= dice.some(0.5, reason="Rejected")
        if action == "defer" and not reads_dead_letters:
            entry |= dice.some(0.7, fetch_after=dice.span(0, 1, 30))
        if action == "retry_later":
            entry |= dice.some(0.6, delay=dice.span(1, 30), keep_message_id=True)
        if action in ("pause", "crash") and dice.odds(0.9):
            entry["lasting"] = dice.time(0, 0.5, 8, 70)
        if action == "crash":
            entry |= dice.some(0.6, link=dice.of("silent", "dropped"))
        return entry

    def send(self, mark: str, locks: bool) -> Map:
        dice = self.dice
        keys = {"to": dice.choice(self.namespace.destinations()).path, "set": f"SET {mark} = 1",
                **self.fields(0.1), **dice.some(0.2, properties={"kind": "b"})}
        if locks and self.namespace.tier != "basic":
            keys |= dice.some(0.4, transaction=True)
        if any("bundle" in producer for producer in self.producers.values()):
            keys |= dice.some(0.6, unbundle=True)
        return keys
