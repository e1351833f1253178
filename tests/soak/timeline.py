"""A random timeline that the broker will not refuse.

A refusal is bad input unless the entry repeats. So entities that may be missing get only entries that repeat.
"""
from clients import Clients
from dice import Dice, Map, time
from entities import Entity, Namespace


class Timeline:
    def __init__(self, dice: Dice, namespace: Namespace, clients: Clients) -> None:
        self.dice, self.namespace, self.clients = dice, namespace, clients
        self.entries: list[Map] = []
        deleted = [entity for entity in namespace.entities if dice.uses(0.06)]
        self.fleeting = {entity.path for entity in deleted}
        self.fleeting |= {entity.path for entity in namespace.entities if entity.has("auto_delete_on_idle")}
        for entity in deleted:
            self.delete_and_create(entity)
        stories = [self.update, self.disable, self.change_rule, self.drop_locks, self.break_partition,
                   self.break_partition, self.manage, self.slow_network, self.slow_network,
                   self.add_entity]
        if clients.consumers:
            stories += [self.stop_consumer, self.stop_consumer, self.scale]
        for _ in range(dice.of(0, 0, 1, 2, 3, 6)):
            dice.choice(stories)()

    def lasts(self, entity: Entity) -> bool:
        return not {entity.path, entity.top} & self.fleeting

    def moment(self) -> float:
        """Often a round number, so that things coincide."""
        return self.clients.duration * self.dice.of(self.dice.randrange(6) / 5, self.dice.uniform(0, 1.3))

    def repeats(self) -> Map:
        duration = self.clients.duration
        return {"every": self.dice.distribution(duration / self.dice.of(2, 8), time),
                "until": time(duration * 3)}

    def add(self, action: str, keys: Map, entity: Entity | None = None, at: float | None = None,
            may_repeat: bool = True) -> None:
        dice = self.dice
        entry: Map = {"at": time(self.moment() if at is None else at)}
        if (entity and not self.lasts(entity)) or (may_repeat and dice.odds(0.3)):
            entry |= self.repeats()
            if may_repeat and dice.odds(0.4):
                del entry[dice.of("at", "until")]
        self.entries.append(entry | {"do": action} | ({"entity": entity.path} if entity else {}) | keys)

    def lasting(self) -> Map:
        lasting = self.dice.time(0, 0.3, 6, 20, self.clients.duration / 4)
        return {"lasting": lasting} if self.dice.odds(0.85) else {}

    def links(self, entity: Entity) -> Map:
        return self.namespace.links(entity, list(filter(self.lasts, self.namespace.destinations())))

    def delete_and_create(self, entity: Entity) -> None:
        dice, at = self.dice, self.moment()
        self.add("delete", {}, entity, at)
        if dice.odds(0.2):
            return
        at += dice.of(0.001, 1, 10)
        for old in self.namespace.entities:
            if entity.path in (old.path, old.top):
                self.create(self.namespace.entity(old.role, old.path), at, self.repeats())

    def create(self, entity: Entity, at: float, repeats: Map) -> None:
        key = entity.role if entity.role == "topic" else self.dice.of(entity.role, entity.role, "entity")
        self.entries.append({"at": time(at), **repeats, "do": "create", key: entity.path,
                             **entity.description(), **self.links(entity)})

    def add_entity(self) -> None:
        name = f"new{len(self.entries)}"
        topics = [each for each in self.namespace.entities if each.role == "topic" and self.lasts(each)]
        places = [("subscription", f"{each.path}/{name}") for each in topics]
        role, path = self.dice.of(("queue", name), *places)
        self.create(self.namespace.entity(role, path), self.moment(), {})

    def update(self) -> None:
        entity = self.dice.choice(self.namespace.entities)
        changes = self.namespace.properties(entity.role)
        if self.lasts(entity):
            changes |= self.links(entity)
            for fixed in "requires_session", "requires_duplicate_detection", "enable_partitioning":
                if entity.has(fixed):  # ENT-7 lets it be restated
                    changes |= self.dice.some(0.3, **{fixed: True})
            for link in "forward_to", "forward_dead_lettered_messages_to":
                if entity.has(link):
                    changes |= self.dice.some(0.4, **{link: ""})
        else:
            changes |= self.dice.some(0.4, auto_delete_on_idle="5m")
        self.add("update", changes or {"status": "active"}, entity)

    def disable(self) -> None:
        entity, at = self.dice.choice(self.namespace.entities), self.moment()
        self.add("update", {"status": self.namespace.status(entity.role)}, entity, at)
        if self.dice.odds(0.85):
            self.add("update", {"status": "active"}, entity, at + self.dice.of(0, 1, 10, 100))

    def change_rule(self) -> None:
        subscriptions = [each for each in self.namespace.entities if each.role == "subscription"]
        if not subscriptions:
            return
        entity, at, name = self.dice.choice(subscriptions), self.moment(), f"new{len(self.entries)}"
        self.add("add_rule", {"rule": name, **self.namespace.rule()}, entity, at, may_repeat=False)
        if self.dice.odds(0.3):
            self.entries[-1] |= self.repeats()
        if self.dice.odds(0.7):
            self.add("remove_rule", {"rule": name}, entity, at + self.dice.of(0.5, 5))

    def drop_locks(self) -> None:
        self.add("drop_locks", {}, self.dice.of(None, self.dice.choice(self.namespace.entities)))

    def break_partition(self) -> None:
        dice = self.dice
        entity = dice.choice(self.namespace.destinations())
        last = 1 if self.lasts(entity) and self.namespace.is_partitioned(entity) else 0
        where: Map = dice.of({}, {"partition": last}, {"partition_key": dice.of("a", "f0-1")})
        if dice.odds(0.4):
            self.add("slow_partition", {**where, "delay": dice.time(0.1, 7), **self.lasting()}, entity)
        else:
            self.add("partition_down", where | self.lasting(), entity)
        if dice.odds(0.4):
            self.add("partition_up", where, entity)

    def manage(self) -> None:
        self.add("manage", self.dice.some(0.7, count=self.dice.of(3, 120)),
                 self.dice.of(None, self.dice.choice(self.namespace.entities)))

    def slow_network(self) -> None:
        dice = self.dice
        who: Map = dice.of({}, {"producer": dice.choice(list(self.clients.producers))},
                           self.victim() if self.clients.consumers else {})
        if dice.odds(0.6):
            self.add("disconnect", who | self.lasting())
        else:
            who.pop("instance", None)
            self.add("add_latency", {**who, "latency": dice.time(0.05, 3, 40), **self.lasting()})

    def victim(self) -> Map:
        name = self.dice.choice(list(self.clients.consumers))
        last = self.clients.consumers[name].get("instances", 1) or "all"
        return {"consumer": name, **self.dice.some(0.6, instance=self.dice.of("all", "random", last))}

    def stop_consumer(self) -> None:
        dice, who = self.dice, self.victim()
        action = dice.of("crash", "hang", "pause")
        link = dice.some(0.5, link=dice.of("silent", "dropped")) if action == "crash" else {}
        self.add(action, who | link | self.lasting())
        if dice.odds(0.4):
            self.add("resume", who)

    def scale(self) -> None:
        name = self.dice.choice(list(self.clients.consumers))
        for _ in range(self.dice.of(1, 2)):
            self.add("scale", {"consumer": name, "instances": self.dice.of(0, 1, 4)})
