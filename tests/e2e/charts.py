"""Running helm against the local cluster, and doing the kubelet's part for what it installs."""

import json
import re
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path

import yaml

from harness import REGION, ROOT, Cluster, Controller, Object, Request, tool
from harness.waiting import PATIENCE

ALL_SERVICES = ROOT / "charts/tack"


class HelmError(AssertionError):
    pass


def chart(service: str) -> Path:
    return ROOT / "services" / service / "chart"


def default_values(service: str) -> Object:
    return dict(yaml.safe_load((chart(service) / "values.yaml").read_text()))


def emulator_values(url: str) -> Object:
    endpoints = {"endpoint_url": url, "identity_endpoint_url": url, "allow_unsafe_aws_endpoint_urls": True}
    return {"aws": {"region": REGION, **endpoints}}


class Helm:
    """Releases live in `namespace`. Without a cluster, only `render` works."""

    def __init__(self, home: Path, cluster: Cluster | None = None) -> None:
        self.namespace = cluster.namespace if cluster else "ack-system"
        self._cluster = cluster
        self._env = {"HOME": str(home), "KUBECONFIG": str(cluster.kubeconfig("admin") if cluster else home / "none")}
        self.releases: set[str] = set()

    def run(self, *words: object, values: Object | None = None) -> str:
        command = [str(tool("helm")), *map(str, words), f"--namespace={self.namespace}"]
        if values is not None:
            command.append("--values=-")
        done = subprocess.run(
            command, input=json.dumps(values), env=self._env, capture_output=True, text=True, timeout=PATIENCE
        )
        if done.returncode:
            raise HelmError(done.stderr)
        return done.stdout

    def render(self, source: Path, values: Object, *options: str) -> list[Object]:
        text = self.run("template", "ack", source, *options, values=values)
        return [document for document in yaml.safe_load_all(text) if document]

    def deploy(self, release: str, source: Path, values: Object, *options: str) -> Object:
        [deployment] = self.deploy_all(release, source, values, *options).values()
        return deployment

    def deploy_all(self, release: str, source: Path, values: Object, *options: str) -> dict[str, Object]:
        """Installs or upgrades, and returns the release's Deployments by name, as the API server holds them."""
        assert self._cluster
        self.releases.add(release)
        # Fetching the OpenAPI document takes seconds, and the API server validates anyway.
        self.run("upgrade", "--install", "--disable-openapi-validation", release, source, *options, values=values)
        deployments = self._cluster.items({"apiVersion": "apps/v1", "kind": "Deployment"})
        own = (each for each in deployments if each["metadata"]["labels"]["app.kubernetes.io/instance"] == release)
        return {each["metadata"]["name"]: each for each in own}


def named(objects: list[Object], kind: str) -> dict[str, Object]:
    """The objects of one kind by name, which must differ."""
    found = [obj for obj in objects if obj["kind"] == kind]
    by_name = {obj["metadata"]["name"]: obj for obj in found}
    assert len(by_name) == len(found), f"two {kind}s have one name"
    return by_name


def pod(deployment: Object) -> Object:
    return dict(deployment["spec"]["template"]["spec"])


def launch(deployment: Object) -> tuple[list[str], dict[str, str]]:
    """The arguments and the environment that the kubelet would give the container."""
    [container] = pod(deployment)["containers"]
    env: dict[str, str] = {}
    for variable in container["env"]:
        if "valueFrom" in variable:
            assert variable["valueFrom"]["fieldRef"]["fieldPath"] == "metadata.namespace"
            env[variable["name"]] = deployment["metadata"]["namespace"]
        else:
            env[variable["name"]] = _expand(variable.get("value", ""), env)
    return [_expand(word, env) for word in container["args"]], env


def run_pod(kube: Cluster, start: Callable[..., Controller], deployment: Object) -> Controller:
    """Starts the controller that the Deployment names, with its arguments and under its ServiceAccount."""
    # Pod Security admission judges the pod, though nothing will run it.
    pods = f"/api/v1/namespaces/{kube.namespace}/pods?dryRun=All"
    kube.request("POST", pods, {"metadata": {"name": "controller"}, "spec": pod(deployment)})

    args, env = launch(deployment)
    from_chart = ("aws_region", "aws_endpoint_url", "aws_identity_endpoint_url", "allow_unsafe_aws_endpoint_urls")
    kubeconfig = kube.service_account_kubeconfig(pod(deployment)["serviceAccountName"])
    return start(env["TACK_SERVICE"], kubeconfig=kubeconfig, args=args, env=env, **dict.fromkeys(from_chart))


def forbidden(kube: Cluster, since: int) -> set[Request]:
    requests = [request for request in kube.audit(since) if request.user.startswith("system:serviceaccount:")]
    assert requests, "the controller did not run as its ServiceAccount"
    return {request for request in requests if request.code == 403}


def _expand(text: str, env: Mapping[str, str]) -> str:
    return re.sub(r"\$\$|\$\(([^)]*)\)", lambda found: "$" if found[0] == "$$" else env.get(found[1], found[0]), text)
