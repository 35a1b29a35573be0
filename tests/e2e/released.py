"""What a release stored for the examples: its objects, and the calls that made their resources.

To record another: `TACK_TEST_BIN_DIR=<its binaries> python -m e2e.released <commit>`.
"""

import json
import re
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from emulator import Call, Emulator, cloud
from emulator.calls import Reply
from harness import ACCOUNT, REGION, Cluster, Controller, Object, services
from lifecycle.cases import examples

FOLDER = Path(__file__).with_name("fixtures")
NAME = "released"
"""The namespace, and the cluster's ID."""

_ASSIGNED_ID = re.compile(r"\b(?:[a-z-]+-[0-9a-z]{17}|A[A-Z0-9]{16,20}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b")


def _ids(reply: Reply) -> list[str]:
    return _ASSIGNED_ID.findall(re.sub(r"(?i)<RequestId>[^<]*", "", reply.body.decode()))


def restore(file: Path, kube: Cluster, aws: Emulator) -> list[Object]:
    """Brings the resources and the objects back. AWS assigns other IDs this time, and the objects get those."""
    stored, new_ids = json.loads(file.read_text()), dict[str, str]()

    def renumbered(value: object) -> Any:
        return json.loads(_ASSIGNED_ID.sub(lambda found: new_ids.get(found[0], found[0]), json.dumps(value)))

    for made in stored["calls"]:
        call = Call(made["service"], made["operation"], renumbered(made["parameters"]), ACCOUNT, REGION, ACCOUNT, 0)
        reply = cloud.execute(call, aws.url)
        assert reply.status < 300, reply.body
        # A reply may list things in another order, so only those that are new are paired.
        unknown = [old for old in dict.fromkeys(made["ids"]) if old not in new_ids]
        fresh = [new for new in dict.fromkeys(_ids(reply)) if new not in new_ids.values()]
        new_ids |= zip(unknown, fresh, strict=False)
        aws.advance(60)
    objects: list[Object] = renumbered(json.loads(json.dumps(stored["objects"]).replace(stored["url"], aws.url)))
    kube.namespace = kube.create_namespace(NAME)
    for obj in objects:
        kube.apply({part: obj[part] for part in ("apiVersion", "kind", "metadata", "spec")})
        kube.patch(obj, {"status": obj["status"]}, "status")
    return objects


def record(commit: str) -> None:
    calls: list[Object] = []
    known: set[str] = set()
    in_turn = threading.Lock()

    def note(call: Call, proceed: Any) -> Reply | None:
        with in_turn:
            reply: Reply = proceed()
            # Some IDs, such as that of a subnet's association with the default ACL, show only in a read.
            if reply.status < 300 and (call.is_write or not known.issuperset(_ids(reply))):
                known.update(_ids(reply))
                made = {"service": call.service, "operation": call.operation, "parameters": call.parameters}
                calls.append(made | {"ids": _ids(reply)})
            return reply

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kube, aws = stack.enter_context(Cluster(folder)), stack.enter_context(Emulator())
        kube.namespace = kube.create_namespace(NAME)
        aws.on(".*", note)
        for service in services():
            stack.enter_context(Controller(service, kube.kubeconfig(), aws.url, folder / service, cluster_id=NAME))
        kube.apply(*examples().values())
        objects = [kube.ready(obj, 300) for obj in examples().values()]
        for obj in objects:
            obj["metadata"] = {part: obj["metadata"][part] for part in ("name", "annotations", "finalizers")}
        lines = {"calls": calls, "objects": objects}
        parts = [f'"{name}": [\n' + ",\n".join(map(json.dumps, items)) + "\n]" for name, items in lines.items()]
        (FOLDER / f"{commit}.json").write_text(f'{{"url": "{aws.url}",\n' + ",\n".join(parts) + "}\n")


if __name__ == "__main__":
    record(sys.argv[1])
