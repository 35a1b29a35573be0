"""The emulator as tests see it."""

import threading
import time
import traceback
from collections.abc import Callable
from typing import Any, Self

import boto3
from botocore.config import Config

from emulator import clock, cloud, control, faults
from emulator.accounts import DEFAULT_ACCOUNT, DEFAULT_REGION
from emulator.calls import GAP, Call, Reply
from emulator.decoding import decode
from emulator.faults import Fault, Handler, Proceed, TokenBuckets
from emulator.permissions import Permissions
from emulator.replies import error_code_of, error_reply
from emulator.server import HttpRequest, Server

_OBSERVER = "tack-emulator-observer"


class Emulator:
    """Serves AWS on loopback inside a `with` block. State is global, so a process runs one at a time."""

    def __init__(self, port: int = 0, record: bool = True) -> None:
        self.calls: list[Call] = []
        self.latency = 0.0
        self.permissions = Permissions()
        self._record = record
        self._faults: list[Fault] = []
        self._clients: dict[tuple[str, str, str], Any] = {}
        self._lock = threading.Lock()
        self._session = boto3.Session()
        self._server = Server(port, self._answer)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"

    def __enter__(self) -> Self:
        self.reset()
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()
        for client in self._clients.values():
            client.close()

    @property
    def transition_seconds(self) -> float:
        """How long slow states last. A change leaves those that have begun as they are."""
        return clock.transition_seconds()

    @transition_seconds.setter
    def transition_seconds(self, seconds: float) -> None:
        clock.set_transition_seconds(seconds)

    def reset(self) -> None:
        """Empties every account and the call log, removes faults and policies, and restores the default timings."""
        self._faults = []
        self.permissions = Permissions()
        self.latency = 0.0
        self.transition_seconds = clock.DEFAULT_TRANSITION_SECONDS
        cloud.reset(None)
        self.calls.clear()

    def advance(self, seconds: float, account: str = DEFAULT_ACCOUNT) -> None:
        cloud.advance(account, seconds)

    def inventory(self, account: str = DEFAULT_ACCOUNT, region: str = DEFAULT_REGION) -> list[str]:
        """IDs or ARNs of everything live that an empty account lacks."""
        return cloud.inventory(account, region)

    def client(self, service: str, region: str = DEFAULT_REGION, account: str = DEFAULT_ACCOUNT) -> Any:
        """A boto3 client whose calls are not logged, delayed or interfered with."""
        key = (service, region, account)
        with self._lock:
            if key not in self._clients:
                self._clients[key] = self._session.client(
                    service,
                    region_name=region,
                    endpoint_url=self.url,
                    aws_access_key_id=account,
                    aws_secret_access_key="unused",
                    config=Config(user_agent_extra=_OBSERVER, retries={"total_max_attempts": 1}, proxies={}),
                )
            return self._clients[key]

    def on(self, operation_regex: str, handler: Handler, times: int | None = None, containing: str = "") -> Fault:
        """Hands matching calls to `handler`, outside the state lock: it may block, or use `client`."""
        fault = Fault(operation_regex, handler, times, containing)
        with self._lock:
            self._faults = [*(other for other in self._faults if not other.spent), fault]
        return fault

    def reject(
        self, operation_regex: str, code: str, status: int = 400, message: str = "Injected by a test", **when: Any
    ) -> Fault:
        """Answers with an error and changes nothing."""
        return self.on(operation_regex, lambda call, _: error_reply(call, code, status, message), **when)

    def drop_reply(self, operation_regex: str, after: Callable[[], object] | None = None, **when: Any) -> Fault:
        """Lets the call take effect, runs `after()`, and closes the connection without an answer."""

        def drop(_: Call, proceed: Proceed) -> None:
            proceed()
            if after:
                after()

        return self.on(operation_regex, drop, **when)

    def throttle(self, operation_regex: str, burst: float, per_second: float, **when: Any) -> Fault:
        return self.on(operation_regex, TokenBuckets(burst, per_second), **when)

    def fail_next_update(self, code: str, message: str, account: str = DEFAULT_ACCOUNT) -> None:
        """The next EKS update is accepted, runs its time, changes nothing and ends as `Failed`."""
        with cloud.lock:
            cloud.load("eks").fail_next("update", account, code, message)

    def fail_next_create(self, code: str, message: str, account: str = DEFAULT_ACCOUNT) -> None:
        """The next slow EKS create ends in the kind's failed state."""
        with cloud.lock:
            cloud.load("eks").fail_next("create", account, code, message)

    def fail_next_delete(self, code: str, message: str, account: str = DEFAULT_ACCOUNT) -> None:
        """The next slow delete of a cluster's child ends as `DELETE_FAILED`."""
        with cloud.lock:
            cloud.load("eks").fail_next("delete", account, code, message)

    def fail_next_role_deletion(self, reason: str, account: str = DEFAULT_ACCOUNT) -> None:
        """The next deletion task of a service-linked role ends as `FAILED`."""
        with cloud.lock:
            cloud.load("iam").fail_next_role_deletion(account, reason)

    def add_system_tags(self, bucket: str, tags: dict[str, str]) -> None:
        """Gives a bucket `aws:` tags, as CloudFormation would."""
        with cloud.lock:
            cloud.load("s3").tags.add_as_aws(bucket, tags)

    def _answer(self, request: HttpRequest) -> Reply | None:
        if request.target.startswith(control.PREFIX):
            return control.handle(request.method, request.target)
        try:
            call = decode(request.method, request.target, request.headers, request.body)
        except ValueError as error:
            return Reply(400, body=f"malformed AWS request: {error}\n".encode())
        if _OBSERVER in request.headers.get("user-agent", ""):
            return cloud.execute(call, self.url)
        if self._record:
            self.calls.append(call)
        if self.latency:
            time.sleep(self.latency)
        try:
            refusal = self.permissions.refusal(call, request.headers)
            reply = refusal or faults.run(self._faults, call, lambda: cloud.execute(call, self.url))
        except Exception as error:
            traceback.print_exc()
            reply = error_reply(call, GAP, 400, f"a fault handler crashed: {error!r}")
        if reply is not None:
            call.error_code, call.status = error_code_of(reply), reply.status
        return reply
