"""The object under test, and its resource as boto3 sees it."""

import json
from typing import Any

from harness import Object, condition, eventually, explain
from harness.objects import is_current
from lifecycle.cases import Case, description, merged, service_of
from lifecycle.stage import Stage
from lifecycle.witness import Witness


class Subject(Witness):
    """Making one brings up everything that the case needs, but not the object itself."""

    def __init__(self, stage: Stage, case: Case) -> None:
        tag_field = description(case.example).get("tags", {}).get("field", "")
        super().__init__(service_of(case.example), case.read, case.tags, tag_field)
        self.stage, self.kube, self.aws = stage, stage.kube, stage.aws
        self.case = case
        self.needs = case.needs()
        self._touches = 0
        stage.run_controllers([case.example, *self.needs])
        stage.create(*self.needs)

    # Kubernetes

    @property
    def live(self) -> Object:
        return self.kube.request("GET", self.kube.path(self.case.example))

    def other(self, kind: str, name: str) -> Object:
        [other] = (obj for obj in self.needs if (obj["kind"], obj["metadata"]["name"]) == (kind, name))
        return self.kube.request("GET", self.kube.path(other))

    def apply(self, patch: Object | None = None) -> None:
        self.spec = self.filled(merged(self.case.example["spec"], patch or {}))
        self.kube.apply(self.case.example | {"spec": self.spec})

    def create(self) -> None:
        self.apply()
        self.settle(self.case.created)

    def write(self, spec: Object) -> None:
        path = f"{self.kube.path(self.case.example)}?fieldValidation=Strict"
        change = [{"op": "replace", "path": "/spec", "value": spec}]
        self.kube.request("PATCH", path, change, Content_Type="application/json-patch+json")
        self.spec = spec

    def patch(self, patch: Object) -> None:
        self.write(merged(self.spec, self.filled(patch)))

    def annotate(self, annotations: dict[str, str | None]) -> Object:
        return self.kube.annotate(self.case.example, annotations)

    def edit(self, patch: Object, shows: Object | None = None) -> list[str]:
        """Returns the writes that it took."""
        mark = self.stage.mark()
        self.patch(patch)
        self.settle(shows or {})
        return self.stage.operations(mark)

    def delete(self) -> None:
        self.stage.delete(self.case.example)

    def adopt(self, fields: dict[str, str]) -> None:
        annotations = {
            "services.k8s.aws/adoption-policy": "adopt",
            "services.k8s.aws/adoption-fields": json.dumps(fields),
        }
        self.kube.apply(merged(self.case.example, {"spec": None, "metadata": {"annotations": annotations}}))
        self.spec = self.kube.ready(self.case.example)["spec"]

    def reports(self, *fragments: str) -> Object:
        """Waits until the latest spec is not Ready, for a reason that holds every fragment."""

        def holds(live: Object) -> bool:
            unready = is_current(live) and condition(live, "Ready").get("status") != "True"
            return unready and all(fragment in explain(live) for fragment in fragments)

        return self.kube.wait(self.case.example, holds, f"to report {fragments}")

    # Reconciles

    def one_reconcile(self) -> None:
        """Starts a reconcile by changing an annotation, and waits until it has read AWS and ended."""
        controller = self.stage.controllers[service_of(self.case.example)]

        def reconciles() -> float:
            return controller.metric("controller_runtime_reconcile_total", controller=self.case.example["kind"].lower())

        before, mark = reconciles(), self.stage.mark()
        self._touches += 1
        self.annotate({"example.com/touched": str(self._touches)})
        eventually(lambda: self.stage.mark() > mark and reconciles() > before, "a reconcile that reads AWS")
        self.stage.wait_idle()

    def settle(self, shows: Object) -> None:
        """Once the object is Ready, AWS must show this, the spec must be the user's, and a reconcile must be silent."""
        live = self.kube.ready(self.case.example)
        assert live["spec"] == self.spec, f"the spec was rewritten: {live['spec']}"
        problems = self.stage.observe(lambda: self.problems(shows))
        assert not problems, "\n".join(["the object is Ready, but:", *problems])
        self.stage.wait_idle()
        mark, audit_mark = self.stage.mark(), self.kube.audit_mark()
        self.one_reconcile()
        assert not self.stage.writes(mark), f"a settled object wrote to AWS: {self.stage.writes(mark)}"
        # Events are sent in the background, so one that is logged now may belong to an earlier reconcile.
        writes = [each for each in self.kube.audit(audit_mark) if each.is_write and each.resource != "events"]
        assert not writes, f"a settled object wrote to Kubernetes: {writes}"

    # AWS

    def client(self, service: str) -> Any:
        return self.aws.client(service)

    def interfere(self, steps: list[Object]) -> None:
        """Changes AWS behind the controller's back, and lets each change take effect."""
        for step in steps:
            self.call(step)
            self.aws.advance(10 * self.aws.transition_seconds)
