"""A small Kubernetes client. A method that addresses an object needs only its apiVersion, kind and metadata."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import requests

from .objects import Object, condition, explain, is_ready, title
from .waiting import PATIENCE, eventually

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

# A read that reaches a CRD's storage just as the CRD is replaced hangs until the server drops it. Another succeeds.
READ_TIMEOUT = 10


class ApiError(AssertionError):
    def __init__(self, reply: requests.Response) -> None:
        super().__init__(f"{reply.request.method} {reply.request.path_url}: {reply.status_code} {reply.text}")
        self.status = reply.status_code


class Client:
    def __init__(self, url: str, certificate: Path, token: str) -> None:
        self.url = url
        self.namespace = "default"  # for objects that name none
        self._resources: dict[tuple[str, str], Object] = {}
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.verify = str(certificate)
        self._session.headers["Authorization"] = f"Bearer {token}"

    def request(self, method: str, path: str, body: object = None, **headers: str) -> Object:
        """One call, with a JSON reply. Raises ApiError unless it succeeds."""
        sent = {"Content-Type": "application/json"} | {name.replace("_", "-"): text for name, text in headers.items()}
        data = None if body is None else json.dumps(body)

        def attempt() -> list[requests.Response]:
            timeout = READ_TIMEOUT if method == "GET" else PATIENCE
            try:
                reply = self._session.request(method, self.url + path, data=data, headers=sent, timeout=timeout)
            except requests.ReadTimeout:
                if method != "GET":
                    raise
                return []
            return [] if reply.status_code == 429 else [reply]  # a new CRD's storage is still starting

        [reply] = eventually(attempt, f"{method} {path} to be admitted")
        if not reply.ok:
            raise ApiError(reply)
        return dict(reply.json())

    def find(self, path: str) -> Object | None:
        try:
            return self.request("GET", path)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def collection_path(self, obj: Object) -> str:
        version, kind = obj["apiVersion"], obj["kind"]
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"

        def discover() -> Object | None:
            if (version, kind) not in self._resources:
                for resource in (self.find(base) or {}).get("resources", []):
                    if "/" not in resource["name"]:
                        self._resources[version, resource["kind"]] = resource
            return self._resources.get((version, kind))

        resource = eventually(discover, f"the API server to serve {kind} in {version}")
        if resource["namespaced"]:
            base += f"/namespaces/{obj.get('metadata', {}).get('namespace') or self.namespace}"
        return f"{base}/{resource['name']}"

    def path(self, obj: Object) -> str:
        return f"{self.collection_path(obj)}/{obj['metadata']['name']}"

    # Reads and writes

    def get(self, obj: Object) -> Object | None:
        return self.find(self.path(obj))

    def items(self, like: Object) -> list[Object]:
        """Every object of this kind in this namespace."""
        found = self.request("GET", self.collection_path(like))["items"]
        return [{"apiVersion": like["apiVersion"], "kind": like["kind"]} | item for item in found]

    def events(self, obj: Object) -> list[Object]:
        events = self.items({"apiVersion": "v1", "kind": "Event", "metadata": obj["metadata"]})
        about = (obj["kind"], obj["metadata"]["name"])
        return [
            event for event in events if (event["involvedObject"]["kind"], event["involvedObject"]["name"]) == about
        ]

    def apply(self, *objects: Object) -> None:
        """Server-side apply, forced and strict, as a GitOps controller does it."""
        for obj in objects:
            path = f"{self.path(obj)}?fieldManager=git&force=true&fieldValidation=Strict"
            self.request("PATCH", path, obj, Content_Type="application/apply-patch+yaml")

    def patch(self, obj: Object, changes: Object, subresource: str = "") -> Object:
        """A JSON merge patch: None removes a key."""
        path = self.path(obj) + (f"/{subresource}" if subresource else "")
        return self.request("PATCH", path, changes, Content_Type="application/merge-patch+json")

    def annotate(self, obj: Object, annotations: dict[str, str | None]) -> Object:
        return self.patch(obj, {"metadata": {"annotations": annotations}})

    def delete(self, *objects: Object) -> None:
        """Ask for deletion; `gone` waits for it."""
        for obj in objects:
            self.request("DELETE", self.path(obj))

    def create_namespace(self, name: str, **metadata: object) -> str:
        self.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, **metadata}})
        return name

    # Waits. Each shows the object's conditions if it fails.

    def wait(self, obj: Object, holds: Callable[[Object], object], what: str, seconds: float = PATIENCE) -> Object:
        """Wait until the object exists and `holds`, and return it."""

        def probe() -> Object | None:
            live = self.get(obj)
            return live if live and holds(live) else None

        return eventually(probe, f"{title(obj)} {what}", seconds, lambda: self._state(obj))

    def ready(self, obj: Object, seconds: float = PATIENCE) -> Object:
        return self.wait(obj, is_ready, "to be Ready", seconds)

    def reports(self, obj: Object, *fragments: str, seconds: float = PATIENCE) -> Object:
        """Wait until the conditions, as `explain` prints them, hold every fragment."""
        return self.wait(
            obj, lambda live: all(f in explain(live) for f in fragments), f"to report {fragments}", seconds
        )

    def gone(self, *objects: Object, seconds: float = PATIENCE) -> None:
        def remaining() -> str:
            return "\n".join(f"{title(obj)}: {self._state(obj)}" for obj in objects if self.get(obj))

        eventually(lambda: not any(map(self.get, objects)), "objects to be gone", seconds, remaining)

    def _state(self, obj: Object) -> str:
        live = self.get(obj)
        return "absent" if live is None else explain(live) or "no conditions"

    # CRDs

    def install(self, *crds: Object) -> None:
        """Create these CRDs or replace them whole, and wait until they are served."""
        for crd in crds:
            eventually(partial(self._replace, crd), f"{title(crd)} to be accepted")
        for crd in crds:
            self.wait(crd, lambda live: condition(live, "Established").get("status") == "True", "to be established")
        for crd in crds:
            eventually(partial(self.find, everywhere(crd)), f"{title(crd)} to be served")

    def uninstall(self, *crds: Object) -> None:
        self.delete(*crds)
        self.gone(*crds)

    def _replace(self, obj: Object) -> Object | None:
        live = self.get(obj)
        try:
            if live is None:
                return self.request("POST", self.collection_path(obj), obj)
            metadata = obj["metadata"] | {"resourceVersion": live["metadata"]["resourceVersion"]}
            return self.request("PUT", self.path(obj), obj | {"metadata": metadata})
        except ApiError as error:
            if error.status == 409:
                return None
            raise


def everywhere(crd: Object) -> str:
    """The path that lists a CRD's objects in all namespaces."""
    spec = crd["spec"]
    return f"/apis/{spec['group']}/{spec['versions'][0]['name']}/{spec['names']['plural']}"
