"""A random namespace, with its queues, topics, subscriptions and rules."""
from dataclasses import dataclass, field

from dice import Dice, Map, size, time

# Every message that has `n` has a whole number there, 0 included. `mixed` is a number or text.
FILTERS = ("1=1", "1=1", "1=0", "n > 1", "n % 2 = 0", "kind = 'a'", "kind IN ('a', 'b') OR n IS NULL",
           "NOT kind LIKE 'c%'", "sys.Label = 'a' OR n < 3", "EXISTS(seen)",
           "6 / n > 1", "n % n = 0", "mixed = 1", "mixed LIKE 'x'")
ACTIONS = ("SET n = n + 1", "SET seen = TRUE; REMOVE kind", "SET share = 6 / n", "SET id = newid()",
           "SET sys.Label = 'b'", "SET sys.SessionId = 'a'", "SET sys.TimeToLive = '00:00:02'")
HEADERS = ("subject", "correlation_id", "content_type", "reply_to", "reply_to_session_id")


@dataclass
class Entity:
    role: str
    path: str
    options: Map
    rules: Map = field(default_factory=dict)

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]

    def has(self, option: str) -> bool:
        return bool(self.options.get(option))

    def description(self) -> Map:
        return {**self.options, **({"rules": dict(self.rules)} if self.rules else {})}


class Namespace:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.tier = dice.of("ideal", "ideal", "ideal", "ideal", "standard", "standard", "premium", "premium",
                            "basic")
        self.partitions = dice.of(1, 1, 2, 4) if self.tier == "premium" else 1
        self.entities = [self.entity("queue", f"q{i}") for i in range(dice.of(1, 1, 2, 2, 3, 4))]
        for i in range(0 if self.tier == "basic" else dice.of(0, 0, 1, 1, 2)):
            self.entities.append(self.entity("topic", f"t{i}"))
            self.entities += [self.entity("subscription", f"t{i}/s{j}")
                              for j in range(dice.of(0, 1, 1, 2, 2, 2, 3, 3, 3, 4))]
        for entity in self.entities:
            entity.options |= self.links(entity, self.destinations())

    def destinations(self) -> list[Entity]:
        return [entity for entity in self.entities if entity.role != "subscription"]

    def is_partitioned(self, entity: Entity) -> bool:
        return self.partitions > 1 or entity.has("enable_partitioning")

    def entity(self, role: str, path: str) -> Entity:
        dice = self.dice
        options = self.properties(role) | dice.some(0.02, status=self.status(role))
        if role != "topic" and self.tier != "basic":
            options |= dice.some(0.3, requires_session=True)
        if role != "subscription" and self.tier != "basic":
            options |= dice.some(0.2, requires_duplicate_detection=True)
        if role != "subscription" and (self.tier != "premium" or self.partitions > 1):
            options |= dice.some(0.2, enable_partitioning=True)
        options |= dice.some(0.05, auto_delete_on_idle="5m")
        rules = {f"r{i}": self.rule() for i in range(dice.of(0, 0, 1, 2, 3) if role == "subscription" else 0)}
        return Entity(role, path, options, rules)

    def status(self, role: str) -> str:
        partly = {"topic": ["send_disabled"], "subscription": ["receive_disabled"]}
        return self.dice.of("disabled", *partly.get(role, ["send_disabled", "receive_disabled"]))

    def properties(self, role: str) -> Map:
        """Those that an update may change."""
        dice = self.dice
        options = dice.some(0.2, default_message_time_to_live=time(dice.of(1, 3, 20, 120)))
        if role == "topic":
            options |= dice.some(0.3, support_ordering=True)
        else:
            options |= dice.some(0.5, lock_duration=time(dice.of(5, 5, 10, 30, 300)),
                                 max_delivery_count=dice.of(1, 2, 3, 5),
                                 dead_lettering_on_message_expiration=True)
        if role == "subscription":
            return options | dice.some(0.5, dead_lettering_on_filter_evaluation_exceptions=False)
        options |= dice.some(0.2, duplicate_detection_history_time_window=dice.of("20s", "1m"))
        if self.tier == "ideal":
            options |= dice.some(0.3, max_size=size(dice.of(1024, 4096, 16_000, 100_000)))
            options |= dice.some(0.1, max_message_size=size(dice.of(1024, 2048, 50_000)))
        elif self.tier == "premium":
            options |= dice.some(0.3, max_size="2GB", max_message_size="100MB")
        return options

    def links(self, entity: Entity, destinations: list[Entity]) -> Map:
        others = [other.path for other in destinations if other.path != entity.path]
        if not others or entity.role == "topic" or self.tier == "basic":
            return {}
        links = self.dice.some(0.2, forward_dead_lettered_messages_to=self.dice.choice(others))
        if not entity.has("requires_session"):
            onward = [path for path in others if path < entity.top or self.dice.odds(0.3)]  # cycles are rare
            links |= self.dice.some(0.4, forward_to=self.dice.choice(onward)) if onward else {}
        return links

    def rule(self) -> Map:
        dice = self.dice
        header = dice.of(*HEADERS, "message_id", "session_id", "to")
        rule: Map = dice.of({"sql": dice.choice(FILTERS)}, {"sql": dice.choice(FILTERS)},
                            {"sql": "n >= @least", "parameters": {"least": dice.randrange(3)}},
                            {"correlation": dice.of({header: "a"}, {"properties": {"kind": "a"}})})
        if dice.uses(0.3):
            rule |= dice.of({"action": dice.choice(ACTIONS)}, {"action": dice.choice(ACTIONS)},
                            {"action": "SET kind = @kind", "action_parameters": {"kind": "b"}})
        return rule

    def capacity(self) -> Map:
        dice = self.dice
        keys: Map = {"tier": self.tier}
        if self.tier == "premium":
            slow = dice.time(0, 0.001, 0.05, 0.5)
            costs = dict.fromkeys(("queue_send", "topic_publish", "copy", "receive", "settle", "sql_filter",
                                   "correlation_filter", "session", "request"), slow)
            keys |= {"messaging_units": self.partitions * dice.of(1, 1, 4), "partitions": self.partitions,
                     "costs": dice.some(0.4, **costs, units_per_entity=dice.of(0.5, 1, 16),
                                        busy_after=dice.of("0s", "100ms", "1s", "never"))}
        elif self.tier != "ideal":
            keys["costs"] = dice.some(0.6, credits_per_second=dice.of(1, 5, 20, 100))
        prices = dict.fromkeys(("basic_per_million", "standard_per_hour", "standard_included_millions",
                                "standard_per_million", "standard_per_million_over_100",
                                "standard_per_million_over_2500", "premium_per_unit_hour"), dice.of(0, 0.5))
        return keys | dice.some(0.1, prices={"currency": "EUR", "as_of": "2026-01", **prices})

    def keys(self) -> Map:
        """The top-level keys that declare it."""
        dice = self.dice
        queues: Map = {}
        topics: Map = {}
        for entity in self.entities:
            if entity.role == "subscription":
                subscriptions = topics[entity.top].setdefault("subscriptions", {})
                subscriptions[entity.path.partition("/")[2]] = entity.description()
            else:
                (queues if entity.role == "queue" else topics)[entity.path] = entity.description()
        assumptions = dice.some(0.25, expiry=dice.of("lazy", "eager", "eager"), max_hops=dice.of(0, 1, 2, 5),
                                next_session=dice.of("oldest", "random", "random"),
                                topic_reordering=dice.latency(0.05, 3), message_overhead="100B")
        return {"namespace": self.capacity(), "assumptions": assumptions, "queues": queues, "topics": topics}
