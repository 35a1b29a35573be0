"""The emulator behind a pipe: one line of JSON in, one out. `src/emulator.rs` is the other end.

It has no threads and no sockets, so a fork is a snapshot of all of AWS, and a run is the same every time.
"""

import base64
import gc
import json
import os
import random
import re
import sys
import time
from collections import Counter
from datetime import datetime
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any
from urllib.parse import urlsplit

import boto3
import yaml
from botocore import xform_name
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import ClientError
from botocore.handlers import json_decode_policies

Json = dict[str, Any]

ENDPOINT = "http://127.0.0.1"
RESTORED = 42
"""The exit status by which a process hands the pipe back to the snapshot that it was forked from."""

# Time passes only when the test says so.
time.monotonic = lambda: 0.0

from moto.moto_api._internal import mock_random  # noqa: E402

from emulator import cloud  # noqa: E402
from emulator.accounts import DEFAULT_ACCOUNT, DEFAULT_REGION  # noqa: E402
from emulator.calls import Reply  # noqa: E402
from emulator.decoding import decode  # noqa: E402
from emulator.models import PROTOCOLS, model_name  # noqa: E402
from lifecycle.witness import Witness  # noqa: E402

for plain in os.environ.get("TACK_PLAIN_MOTO", "").split(","):
    PROTOCOLS.pop(plain, None)

succeeded = Counter[str]()
"""How often each operation has."""


def execute(method: str, url: str, headers: dict[str, str], body: bytes) -> Reply:
    target = urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"
    lowered = {name.lower(): value for name, value in headers.items()}
    decoded = decode(method, target, lowered, body)
    # What plain moto makes up must not depend on how many other calls a fault has caused.
    if decoded.service not in PROTOCOLS:
        mock_random.seed(f"{decoded.service} {decoded.operation} {succeeded[decoded.operation]}")
    reply = cloud.execute(decoded, ENDPOINT)
    succeeded[decoded.operation] += reply.status < 300
    return reply


def http(request: Json) -> Json:
    reply = execute(request["method"], request["url"], request["headers"], request["body"].encode("latin-1"))
    return {"status": reply.status, "headers": reply.headers, "body": reply.body.decode("latin-1")}


@cache
def client(service: str, decodes_policies: bool = False) -> Any:
    def send(request: Any, **_: object) -> Any:
        headers = {name: text.decode() if isinstance(text, bytes) else text for name, text in request.headers.items()}
        body = request.body.encode() if isinstance(request.body, str) else request.body or b""
        reply = execute(request.method, request.url, headers, body)
        return AWSResponse(request.url, reply.status, reply.headers, SimpleNamespace(stream=lambda: [reply.body]))

    config = Config(retries={"total_max_attempts": 1})
    session = boto3.Session(DEFAULT_ACCOUNT, "unused", region_name=DEFAULT_REGION)
    made = session.client(service, endpoint_url=ENDPOINT, config=config)
    made.meta.events.register("before-send", send)
    if not decodes_policies:
        made.meta.events.unregister("after-call.iam", json_decode_policies)
    return made


def folded(name: str) -> str:
    return name.lower().rstrip("_")


@cache
def spellings(description: str) -> dict[str, str]:
    """How a description spells members. It differs from the model only in letter case."""
    words = re.findall(r'[".]([a-z]\w*)(?=[".])', Path(description).read_text())
    # A kind's plural is all in lower case, and must not displace a member of the same name.
    return {folded(word): word for word in sorted(words, reverse=True)}


def respelled(value: Any, shape: Any, words: dict[str, str] | None) -> Any:
    """`value` with its members spelled as in `words`, or without those, as in the model."""
    match shape.type_name:
        case "structure":
            members = {folded(name): name for name in shape.members}
            known = [(members[folded(name)], inner) for name, inner in value.items() if folded(name) in members]
            return {
                (words or {}).get(folded(name), name): respelled(inner, shape.members[name], words)
                for name, inner in known
            }
        case "list":
            return [respelled(item, shape.member, words) for item in (value if isinstance(value, list) else [value])]
        case "map":
            return {key: respelled(inner, shape.value, words) for key, inner in value.items()}
        case "blob":
            return base64.b64encode(value).decode() if words else base64.b64decode(value)
    return value.isoformat() if isinstance(value, datetime) else value


def call(request: Json) -> Json:
    """A call as the engine makes it, for a service whose SDK crate the test does not link."""
    service = client(model_name(request["service"]))
    model = service.meta.service_model.operation_model(request["operation"])
    try:
        reply = getattr(service, xform_name(model.name))(**respelled(request["input"], model.input_shape, None))
    except ClientError as error:
        return {"error": error.response["Error"]}
    words = spellings(request["description"])
    return {"reply": respelled(reply, model.output_shape, words) if model.output_shape else {}}


class Onlooker(Witness):
    """Judges by the objects that came with a request."""

    def __init__(self, request: Json) -> None:
        # From the file, since one read may use another and JSON from Rust has lost their order.
        file = Path(request["file"])
        case = (yaml.safe_load(file.read_text()) if file.exists() else None) or {}
        super().__init__(request["service"], case.get("read", {}), case.get("tags", ""), request["tagField"])
        self.request, self.spec = request, request["object"]["spec"]

    @property
    def live(self) -> Json:
        return self.request["object"]

    def other(self, kind: str, name: str) -> Json:
        return self.request["others"][f"{kind}/{name}"]

    def client(self, service: str) -> Any:
        return client(service, decodes_policies=True)


def witness(request: Json) -> Json:
    """A part of a lifecycle case that takes boto3 or JMESPath. A mistake in the case fails only that case."""
    onlooker, part = Onlooker(request), request["part"]
    try:
        if request["how"] == "judge":
            return {"answer": onlooker.problems(part or {})}
        # The part may have expressions that look into the replies.
        onlooker.read()
        if request["how"] == "fill":
            return {"answer": onlooker.filled(part)}
        onlooker.call(part)
        return {}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


class Past:
    """A copy of AWS as it is now, which goes on answering reads that way."""

    def __init__(self) -> None:
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        self.process = os.fork()
        if self.process == 0:
            os.close(our_output)
            serve(os.fdopen(their_input, "rb"), os.fdopen(their_output, "wb"))
        os.close(their_input)
        os.close(their_output)
        self.requests, self.replies = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")

    def ask(self, request: Json) -> Any:
        write(self.requests, request)
        return json.loads(self.replies.readline())

    def close(self) -> None:
        self.requests.close()
        self.replies.close()
        os.waitpid(self.process, 0)


def save() -> None:
    """Returns twice: at once in a copy, and again in the original when the copy has been told to `restore`."""
    gc.freeze()
    process = os.fork()
    if process and os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) != RESTORED:
        os._exit(1)
    random.seed(0)


def write(output: IO[bytes], document: object) -> None:
    output.write(json.dumps(document).encode() + b"\n")
    output.flush()


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    past = None
    for line in requests:
        request = json.loads(line)
        reply: object = None
        match request["do"]:
            case "http":
                reply = past.ask(request | {"past": False}) if past and request["past"] else http(request)
            case "call":
                reply = call(request)
            case "witness":
                reply = witness(request)
            case "remember":
                past = Past()
            case "inventory":
                is_emulated = model_name(request["service"]) in PROTOCOLS
                reply = cloud.inventory(DEFAULT_ACCOUNT, DEFAULT_REGION) if is_emulated else None
            case "advance":
                cloud.advance(DEFAULT_ACCOUNT, request["seconds"])
            case "reset":
                cloud.reset(None)
                succeeded.clear()
                random.seed(0)
            case "save":
                save()
            case "restore":
                if past:
                    past.close()
                os._exit(RESTORED)
            case unknown:
                raise ValueError(f"no request is called {unknown}")
        write(replies, reply)
    os._exit(0)


if __name__ == "__main__":
    serve(sys.stdin.buffer, sys.stdout.buffer)
