"""Seeded draws of the values that scenarios are made of."""
import random
from typing import Any, Callable, TypeVar

Map = dict[str, Any]
T = TypeVar("T")


def time(seconds: float) -> str:
    return f"{round(seconds * 1e9)}ns" if seconds < 1e-3 else f"{round(min(seconds, 9e9) * 1e6)}us"


def size(count: float) -> str:
    return f"{round(count)}B"


class Dice(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        # Where everything goes wrong at once, few messages get far. So some scenarios are plain, others busy.
        self.busyness = self.of(0.4, 0.7, 1.0, 1.0, 1.5)
        self.goes_to_extremes = self.odds(0.1)

    def of(self, *choices: T) -> T:
        return self.choice(choices)

    def odds(self, share: float) -> bool:
        return self.random() < share

    def uses(self, share: float) -> bool:
        """Whether the scenario has a feature that this share of all scenarios have."""
        return self.odds(share * self.busyness)

    def some(self, share: float, **keys: Any) -> Map:
        return {key: value for key, value in keys.items() if self.uses(share)}

    def seconds(self, *usual: float) -> float:
        """The clock ends at 292 years, so sums of the longest overflow."""
        return self.of(1e-6, 9e9) if self.goes_to_extremes and self.odds(0.15) else self.choice(usual)

    def time(self, *usual: float) -> str:
        return time(self.seconds(*usual))

    def distribution(self, typical: float, unit: Callable[[float], Any], *others: Any) -> Any:
        """A constant near `typical`, a distribution around it, or one of `others`."""
        if typical == 0 or self.odds(0.4):
            return unit(typical)
        low, middle, high = unit(typical / 2), unit(typical), unit(typical * 3)
        return self.of({"exponential": middle}, {"uniform": [low, high]},
                       {"normal": {"mean": middle, "stddev": low}},
                       {"lognormal": {"median": middle, "p99": high}},
                       {"pareto": {"min": low, "shape": self.of(1.5, 3)}},
                       {"percentiles": self.of({"p50": middle, "p99": high},
                                               {"min": low, "p90": middle, "max": high})},
                       {"one_of": self.of([low, middle, high], {str(low): 3, str(high): 1})}, *others)

    def latency(self, *typical: float) -> Any:
        return self.distribution(self.seconds(*typical), time)

    def span(self, *typical: float, never: bool = False) -> Any:
        """A time that may depend on the message."""
        seconds = self.seconds(*typical)
        endless = [{"one_of": {time(seconds): 20, "never": 1}}] if never else []
        return self.distribution(seconds, time, {"expression": f"sim.number % 3 * {seconds:f}"}, *endless)

    def bytes(self, *typical: int) -> Any:
        count = self.choice(typical)
        return self.distribution(count, size, {"expression": f"(1 + sim.number % 3) * {count}"})

    def text(self, *words: str) -> Any:
        if self.odds(0.1):
            return self.distribution(4, round)
        return self.of(words[0], {"one_of": list(words)}, {"expression": "sim.number % 5"})
