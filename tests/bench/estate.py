"""An estate too large for the local stack: one settled security group, multiplied.

The controller is the real binary. It creates one group on the real API server and the emulator. Stand-ins then serve
numbered copies of that object, and of the replies that describe it. Copies cannot be written to, so this measures a
restart and a drift check, but not creation.
"""

import hashlib
import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from urllib.parse import parse_qsl, urlsplit

from emulator.calls import Call, Reply
from emulator.faults import Proceed
from harness import ApiError, Client, Controller, Object, eventually

from . import fleet
from .rig import PATIENCE, Figures, Rig, Subject, cpu_seconds, fresh_rig, peak_mib, resident_mib
from .workloads import group, workloads

RULES = 60
NAME = "bench-original"
READS = "DescribeSecurityGroups|DescribeSecurityGroupRules"
# Rule IDs, ports and ranges: how to find the original's, what a copy draws from, and how a draw is written.
VARIED: list[tuple[bytes, range, Callable[[int], bytes]]] = [
    (rb"sgr-[0-9a-f]+", range(2**62), lambda drawn: b"sgr-%017x" % drawn),
    (rb'(?:(?<=Port":)|(?<=Port>))5\d{3}', range(1024, 10_000), lambda drawn: b"%d" % drawn),
    (rb"172\.\d+\.\d+\.0/24", range(2**16), lambda drawn: b"10.%d.%d.0/24" % divmod(drawn, 256)),
]


class Copies:
    """Turns text about the original group into text about copy number n.

    The controller compresses objects against one another, so copies with the same rules would flatter it.
    """

    def __init__(self, original: Object) -> None:
        self._id, self._uid = original["status"]["id"].encode(), original["metadata"]["uid"].encode()
        text = _as_listed(original)
        self._originals = [sorted(set(re.findall(pattern, text))) for pattern, _, _ in VARIED]
        rules = original["spec"]["ingressRules"]
        keys = [(b"%d" % rule["fromPort"], rule["ipRanges"][0]["cidrIP"].encode()) for rule in rules]
        self._rules = {_rule_digest(*key): key for key in keys}
        if not all(digest in text for digest in self._rules):
            raise RuntimeError("the state annotation no longer names rules as _rule_digest does")

    def template(self, text: bytes) -> bytes:
        varied = b"|".join([*(pattern for pattern, _, _ in VARIED), *self._rules])
        return re.sub(varied, rb"%(\g<0>)b", text.replace(b"%", b"%%"))

    def stamp(self, template: bytes, number: int) -> bytes:
        random, values = Random(number), dict[bytes, bytes]()
        for originals, (_, choices, spell) in zip(self._originals, VARIED, strict=True):
            # Handed out in order, in case anything sorts by them.
            values.update(zip(originals, sorted(map(spell, random.sample(choices, len(originals)))), strict=True))
        digests = (_rule_digest(values[port], values[block]) for port, block in self._rules.values())
        values.update(zip(sorted(self._rules), sorted(digests), strict=True))
        text = (template % values).replace(NAME.encode(), b"bench-%06d" % number)
        return text.replace(self._id, b"sg-%017x" % number).replace(self._uid, b"%b%012x" % (self._uid[:-12], number))


def _rule_digest(port: bytes, block: bytes) -> bytes:
    """How the state annotation names a rule that Tack added. A copy with other digests would have to be written."""
    return hashlib.sha256(b'["tcp",%b,%b,"%b",null,null,null]' % (port, port, block)).hexdigest()[:8].encode()


def _as_listed(obj: Object) -> bytes:
    return json.dumps(obj, separators=(",", ":")).encode()


def _replay_reads(rig: Rig, original: Object, copies: Copies) -> None:
    """Records the emulator's replies about the original, and answers later reads with a copy for each ID asked for."""
    recorded: dict[str, tuple[Reply, bytes, bytes, bytes]] = {}

    def record(call: Call, proceed: Proceed) -> Reply | None:
        reply = proceed()
        if reply and original["status"]["id"] in call.parameters.values():
            start, end = reply.body.index(b"<item>"), reply.body.rindex(b"</item>") + len(b"</item>")
            parts = reply.body[:start], copies.template(reply.body[start:end]), reply.body[end:]
            recorded[call.operation] = (reply, *parts)
        return reply

    def replay(call: Call, _: Proceed) -> Reply:
        reply, head, items, tail = recorded[call.operation]
        numbers = (int(value[3:], 16) for value in call.parameters.values() if value.startswith("sg-"))
        return Reply(200, reply.headers, b"".join([head, *(copies.stamp(items, number) for number in numbers), tail]))

    recording = rig.aws.on(READS, record)
    with rig.controller("ec2"):
        eventually(lambda: len(recorded) == len(READS.split("|")), "the original group to be read")
    recording.remove()
    rig.aws.on(READS, replay, containing="=sg-000000000")  # the VPC reads its default group too


@contextmanager
def _api_stand_in(kube: Client, folder: Path, original: Object, copies: Copies, count: int) -> Iterator[Path]:
    """Lists the copies, passes other reads on, and keeps watches silent. Yields a kubeconfig."""
    template, closing = copies.template(_as_listed(original)), threading.Event()

    def page(query: dict[str, str]) -> bytes:
        start = int(query.get("continue", 0))
        end = min(count, start + int(query.get("limit", count)))
        metadata = json.dumps({"resourceVersion": "1", "continue": str(end) if end < count else ""}).encode()
        items = b",".join(copies.stamp(template, number) for number in range(start, end))
        return b'{"metadata":%b,"items":[%b]}' % (metadata, items)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            query, status, body = dict(parse_qsl(url.query)), 200, b""
            if url.path.endswith("/securitygroups") and "watch" not in query:
                body = page(query)
            elif "watch" not in query:
                try:
                    body = json.dumps(kube.request("GET", self.path, Accept=self.headers["Accept"] or "*/*")).encode()
                except ApiError as error:
                    status = error.status
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)
            if "watch" in query:
                closing.wait()

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config = {
            "clusters": [{"name": "copies", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}],
            "contexts": [{"name": "copies", "context": {"cluster": "copies"}}],
            "current-context": "copies",
        }
        (folder / "copies.kubeconfig").write_text(json.dumps(config))
        try:
            yield folder / "copies.kubeconfig"
        finally:
            closing.set()
            server.shutdown()


def _wait_for(controller: Controller, count: int, metric: str, /, **labels: str) -> None:
    def reached() -> bool:
        time.sleep(1)  # a scrape walks the whole cache
        if not controller.running or controller.metric("controller_runtime_reconcile_errors_total"):
            raise RuntimeError(f"a copy was not taken as settled:\n{controller.log()[-2000:]}")
        return controller.metric(metric, **labels) >= count

    eventually(reached, f"{metric} to reach {count}", 3 * PATIENCE)


def measure(subject: Subject, count: int) -> Figures:
    workload, manifest = workloads()["groups"], group(NAME, inbound_rules=RULES - 1)
    with fresh_rig(subject) as rig:
        fleet.idle(rig, workload)
        fleet.create(rig, workload, [manifest])
        original = rig.kube.ready(manifest)
        copies = Copies(original)
        _replay_reads(rig, original, copies)
        # The first drift check has to come after the restart's reconciles.
        period = max(10, count // 100)
        with _api_stand_in(rig.kube, rig.kube.folder, original, copies, count) as kubeconfig:
            mark, began = rig.mark(), time.monotonic()
            with rig.controller("ec2", kubeconfig, reconcile_default_resync_seconds=period) as controller:
                _wait_for(controller, count, "controller_runtime_reconcile_total", controller="securitygroup")
                seconds, cpu = time.monotonic() - began, cpu_seconds(controller)
                _wait_for(controller, count, "tack_swept_objects_total", kind="SecurityGroup", result="unchanged")
                if any(call.is_write for call in rig.aws.calls[mark.aws_calls :]):
                    raise RuntimeError("the controller wrote to AWS, so the copies were not settled")
                return {
                    "object as listed, KiB": len(_as_listed(original)) / 1024,
                    "restart, s": seconds,
                    "restart CPU, s": cpu,
                    "drift check CPU, s": cpu_seconds(controller) - cpu,
                    "memory after a drift check, MiB": resident_mib(controller),
                    "peak memory, MiB": peak_mib(controller),
                }
