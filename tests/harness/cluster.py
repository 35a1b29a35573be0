"""A control plane on loopback: etcd and kube-apiserver, with RBAC and an audit log. It has no nodes."""

import json
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from .client import CRDS, ApiError, Client, everywhere
from .objects import Object
from .processes import kill, reserve_port, spawn, tail
from .project import crds
from .tools import tool
from .waiting import eventually

SYSTEM_NAMESPACE = "ack-system"
# The tests act as `admin`, which is not audited, so that the log holds only what controllers did.
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "None", "users": ["admin", "system:apiserver"]}, {"level": "Metadata"}],
}


@dataclass(frozen=True)
class Request:
    """One line of the audit log. `resource` includes the subresource, as in `roles/status`."""

    user: str
    verb: str
    group: str
    resource: str
    namespace: str
    name: str
    code: int

    @property
    def is_write(self) -> bool:
        return self.verb not in ("get", "list", "watch")


class Cluster(Client):
    """Runs while its `with` block does, with every CRD of crds/ installed. Its client is an administrator."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._tokens = {user: secrets.token_hex(16) for user in ("admin", "controller")}
        self._port = reserve_port()
        self._etcd_url, self._peer_url = (f"http://127.0.0.1:{reserve_port()}" for _ in range(2))
        self._certificate = folder / "pki" / "apiserver.crt"
        self._servers: dict[str, subprocess.Popen[bytes]] = {}
        self._crds = {crd["metadata"]["name"]: crd for crd in crds()}
        self._pristine: dict[str, object] = {}
        super().__init__(f"https://127.0.0.1:{self._port}", self._certificate, self._tokens["admin"])

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        key = ec.generate_private_key(ec.SECP256R1())
        pem = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        (self.folder / "accounts.key").write_bytes(pem)
        users = (f"{token},{user},{user},system:masters\n" for user, token in self._tokens.items())
        (self.folder / "tokens.csv").write_text("".join(users))
        (self.folder / "audit.json").write_text(json.dumps(AUDIT_POLICY))
        (self.folder / "audit.log").touch()
        try:
            self._boot()
        except BaseException:
            self._stop_all()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_all()
        shutil.rmtree(self.folder / "etcd", ignore_errors=True)

    # Servers

    def _boot(self) -> None:
        self._run(
            "etcd",
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls={self._peer_url}",
            f"--initial-advertise-peer-urls={self._peer_url}",
            f"--initial-cluster=default={self._peer_url}",
        )
        self.start_api_server()
        for namespace in (SYSTEM_NAMESPACE, self.namespace):
            self.create_namespace(namespace)
        self._restore_crds()

    def start_api_server(self) -> None:
        server = self._run(
            "kube-apiserver",
            f"--etcd-servers={self._etcd_url}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self._port}",
            "--cert-dir=pki",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--authorization-mode=RBAC",
            "--token-auth-file=tokens.csv",
            f"--service-account-issuer={self.url}",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--audit-policy-file=audit.json",
            "--audit-log-path=audit.log",
            "--audit-log-maxsize=0",
        )

        def logs() -> str:
            return "\n".join(tail(self.folder / f"{name}.log", 10) for name in self._servers)

        def serving() -> bool:
            if server.poll() is not None:
                raise RuntimeError(f"kube-apiserver exited:\n{logs()}")
            try:
                ready = self._session.get(f"{self.url}/readyz", timeout=10).ok
                return ready and self.find("/api/v1/namespaces/kube-system") is not None
            except (OSError, ApiError):
                return False

        eventually(serving, "kube-apiserver to be ready", 180, logs)

    def stop_api_server(self) -> None:
        kill(self._servers.pop("kube-apiserver"))

    def restart_api_server(self) -> None:
        """Every watch breaks, and cannot resume from a version that the new server never cached."""
        self.stop_api_server()
        self.start_api_server()

    def wipe(self) -> None:
        """Lose etcd. A new cluster answers at the same address, holding only the CRDs and the current namespace."""
        self._stop_all()
        shutil.rmtree(self.folder / "etcd")
        self._boot()

    @contextmanager
    def namespace_controller(self) -> Iterator[None]:
        """Run the part of Kubernetes that empties a namespace which is being deleted."""
        options = ["--controllers=namespace", "--leader-elect=false", "--secure-port=0"]
        self._run("kube-controller-manager", f"--kubeconfig={self.kubeconfig('admin')}", *options)
        try:
            yield
        finally:
            kill(self._servers.pop("kube-controller-manager"))

    def _run(self, name: str, *options: str) -> subprocess.Popen[bytes]:
        # etcd 3.4 wants to be told that arm64 is fine.
        env = {"ETCD_UNSUPPORTED_ARCH": "arm64"}
        self._servers[name] = spawn([tool(name), *options], self.folder / f"{name}.log", env)
        return self._servers[name]

    def _stop_all(self) -> None:
        while self._servers:
            kill(self._servers.popitem()[1])

    # Credentials

    def kubeconfig(self, user: str = "controller") -> Path:
        """For `controller` (audited) or `admin` (not audited). Both may do anything."""
        return self._write_kubeconfig(user, self._tokens[user], self.namespace)

    def service_account_kubeconfig(self, name: str, namespace: str | None = None) -> Path:
        """For a ServiceAccount, created if absent, which may do only what RBAC grants it."""
        namespace = namespace or self.namespace
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}}
        if self.get(account) is None:
            self.apply(account)
        token = self.request("POST", f"{self.path(account)}/token", {"spec": {"expirationSeconds": 86400}})
        return self._write_kubeconfig(f"{namespace}.{name}", token["status"]["token"], namespace)

    def _write_kubeconfig(self, user: str, token: str, namespace: str) -> Path:
        server = {"server": self.url, "certificate-authority": str(self._certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "tack", "cluster": server}],
            "users": [{"name": user, "user": {"token": token}}],
            "contexts": [{"name": "tack", "context": {"cluster": "tack", "user": user, "namespace": namespace}}],
            "current-context": "tack",
        }
        path, draft = (self.folder / f"{user}.{suffix}" for suffix in ("kubeconfig", "draft"))
        draft.write_text(json.dumps(config))
        return draft.replace(path)  # a process that is starting may be reading it

    # The audit log

    def audit_mark(self) -> int:
        return (self.folder / "audit.log").stat().st_size

    def audit(self, since: int) -> list[Request]:
        """Requests for resources since `audit_mark`, by anyone but `admin`. A watch shows when it starts and ends."""
        with (self.folder / "audit.log").open("rb") as log:
            log.seek(max(since - 1, 0))
            if since:
                log.readline()  # the mark may have fallen inside a line
            entries = [json.loads(line) for line in log if line.endswith(b"\n")]
        return [
            Request(
                user=entry["user"].get("username", ""),
                verb=entry["verb"],
                group=target.get("apiGroup", ""),
                resource="/".join(target[part] for part in ("resource", "subresource") if part in target),
                namespace=target.get("namespace", ""),
                name=target.get("name", ""),
                code=entry.get("responseStatus", {}).get("code", 0),
            )
            for entry in entries
            if (target := entry.get("objectRef"))
        ]

    def writes(self, since: int) -> list[Request]:
        """The writes among `audit`, apart from leader election."""
        return [request for request in self.audit(since) if request.is_write and request.resource != "leases"]

    # Between tests

    def reset(self) -> None:
        """Remove our objects, finalizers or not, and put the CRDs back. No controller may be running."""
        if "kube-apiserver" not in self._servers:
            self.start_api_server()
        for name in self._crd_versions():
            crd = self._crds.get(name) or self.request("GET", f"{CRDS}/{name}")
            eventually(partial(self._purge, crd), f"the objects of {name} to be gone")
            if name not in self._crds:
                self.uninstall(crd)
        self.request("DELETE", f"/api/v1/namespaces/{SYSTEM_NAMESPACE}/configmaps")
        self.request("DELETE", f"/apis/coordination.k8s.io/v1/namespaces/{SYSTEM_NAMESPACE}/leases")
        self._restore_crds()

    def _purge(self, crd: Object) -> bool:
        """Whether there was nothing left. A killed controller's last request may still land meanwhile."""
        objects = (self.find(everywhere(crd)) or {}).get("items", [])
        for obj in objects:
            with suppress(ApiError):
                self.patch(obj, {"metadata": {"finalizers": None}})
                self.delete(obj)
        return not objects

    def _restore_crds(self) -> None:
        versions = self._crd_versions()
        changed = [name for name in self._crds if name not in versions or versions[name] != self._pristine.get(name)]
        if changed:
            self.install(*(self._crds[name] for name in changed))
            self._pristine = self._crd_versions()

    def _crd_versions(self) -> dict[str, object]:
        metadata_only = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
        listed: list[Object] = self.request("GET", CRDS, Accept=metadata_only)["items"] or []
        return {crd["metadata"]["name"]: crd["metadata"]["resourceVersion"] for crd in listed}
