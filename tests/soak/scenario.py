"""One small, valid, random scenario for each seed."""
import json
from dataclasses import dataclass
from pathlib import Path

from clients import Clients
from dice import Dice, Map, time
from entities import Namespace
from timeline import Timeline


@dataclass
class Scenario:
    keys: Map
    files: dict[str, str]

    def save(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).write_text(text)
        path = folder / "scenario.yaml"
        path.write_text("".join(f"{key}:{as_block(value)}\n" for key, value in self.keys.items()))
        return path


def as_block(value: object) -> str:
    """YAML with an item on each line, which is easy to cut down by hand."""
    if value and isinstance(value, dict):
        return "".join(f"\n  {key}: {json.dumps(item)}" for key, item in value.items())
    if value and isinstance(value, list):
        return "".join(f"\n  - {json.dumps(item)}" for item in value)
    return " " + json.dumps(value)


def random_scenario(seed: int) -> Scenario:
    dice = Dice(seed)
    duration = dice.of(2, 10, 10, 30, 30, 100, 400)
    namespace = Namespace(dice)
    keys: Map = {"description": f"Random scenario {seed}", "seed": seed,
                 "drain": dice.of("0s", "20s", "3m", "3m", "10m", "10m", "10m", "30m"),
                 **dice.some(0.7, latency=dice.latency(0.001, 0.01, 0.2)), **namespace.keys()}
    clients = Clients(dice, namespace, duration)
    keys |= clients.keys() | {"timeline": Timeline(dice, namespace, clients).entries}
    has_endless_producer = any("rate" in each and "count" not in each for each in clients.producers.values())
    if has_endless_producer or dice.goes_to_extremes or dice.odds(0.5):
        keys |= {"duration": time(duration), **dice.some(0.2, warmup=time(duration / 4))}
    keys["expect"] = ["created >= 0"]
    if dice.uses(0.1):
        clients.files["idle.yaml"] = "queues: {unread: {}}\n"
        keys |= {"include": ["idle.yaml"], "params": {"spares": 2}, "variants": {"more": {"spares": 3}}}
        keys["queues"]["spare-$i"] = {"for": {"i": "$spares"}}
    return Scenario(keys, clients.files)
