"""Made-up inputs that are too large to keep in the repository."""

import json
import time
from pathlib import Path


def write_template(file: Path, topics: int, subscriptions: int) -> None:
    """An ARM template as the portal exports one."""
    def resource(kind: str, path: str, **properties: object) -> dict[str, object]:
        return {"type": f"Microsoft.ServiceBus/namespaces/{kind}", "apiVersion": "2024-01-01",
                "name": f"[concat(parameters('bus'), '/{path}')]", "location": "westeurope",
                "dependsOn": ["[resourceId('Microsoft.ServiceBus/namespaces', parameters('bus'))]"],
                "properties": {"defaultMessageTimeToLive": "P14D", "status": "Active",
                               "autoDeleteOnIdle": "P10675199DT2H48M5.4775807S",
                               "enableBatchedOperations": True, **properties}}

    resources = [resource("topics", f"topic-{i}", maxSizeInMegabytes=5120) for i in range(topics)]
    resources += [resource("topics/subscriptions", f"topic-{i}/reader-{j}", lockDuration="PT30S",
                           maxDeliveryCount=10, requiresSession=False, deadLetteringOnMessageExpiration=True)
                  for i in range(topics) for j in range(subscriptions)]
    parameters = {"bus": {"type": "String", "defaultValue": "bench"}}
    file.write_text(json.dumps({"parameters": parameters, "resources": resources}, indent=4))


def write_replay(scenario: Path, seconds: int) -> None:
    """A scenario, and beside it a trace in time order that has 1,000 rows a second."""
    scenario.write_text("queues: {work: {}}\n"
                        "producers: {log: {to: work, trace: {file: trace.csv, size: bytes}}}\n"
                        "consumers: {workers: {from: work, max_concurrent_calls: 8, processing: 2ms}}\n")
    ends = [f".{row:03}Z,customer-{row * 37 % 1000},{200 + row}\n" for row in range(1000)]
    with scenario.with_name("trace.csv").open("w") as trace:
        trace.write("time,customer,bytes\n")
        for second in range(seconds):
            start = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(1_772_442_000 + second))
            trace.write(start + start.join(ends))


def write_scripts(folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.yaml").write_text(
            f"queues: {{q: {{}}}}\nscript:\n  - {{send: q, message_id: m{number}}}\n  - {{receive: q}}\n"
            "  - {wait: 1m}\n  - {receive: q, as: m, expect: {delivery_count: 2}}\n  - {complete: m}\n")
