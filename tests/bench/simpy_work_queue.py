"""scenarios/work-queue.yaml as a bare SimPy 4 model: a store and its workers, with no locks or checks."""

# SimPy lives in an environment of its own, which the type checker may not have.
# mypy: disable-error-code="import"

import json
import random
import sys
from collections.abc import Generator

import simpy

LATENCY = 0.001
Process = Generator[simpy.Event, float, None]


class WorkQueue:
    def __init__(self, messages: int) -> None:
        self.env = simpy.Environment()
        self.queue = simpy.Store(self.env)
        self.random = random.Random(1)
        self.completed = 0
        self.total_latency = 0.0
        self.env.process(self.produce(messages))
        for _ in range(16):
            self.env.process(self.work())

    def produce(self, messages: int) -> Process:
        # Every send takes as long, so they arrive as they were created, and need no process each.
        yield self.env.timeout(LATENCY)
        for _ in range(messages):
            yield self.env.timeout(self.random.expovariate(1 / 0.001))
            self.queue.put(self.env.now - LATENCY)

    def work(self) -> Process:
        while True:
            created = yield self.queue.get()
            yield self.env.timeout(LATENCY)  # the delivery
            yield self.env.timeout(self.random.expovariate(1 / 0.010))
            self.total_latency += self.env.now - created
            yield self.env.timeout(LATENCY)  # the completion
            self.completed += 1
            yield self.env.timeout(LATENCY)  # its acknowledgement
            yield self.env.timeout(LATENCY)  # the next receive


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: simpy_work_queue.py MESSAGES")
    model = WorkQueue(int(sys.argv[1]))
    model.env.run()
    print(json.dumps({"metrics": {"completed": model.completed,
                                  "latency_mean": model.total_latency / model.completed}}))
