"""Small manifests. Keyword arguments go into the spec."""

import json

from harness import ROOT, Object, load_yaml, manifest, ref

PREFIX = "services.k8s.aws/"
OWNER_TAG = PREFIX + "owner"
STATE = PREFIX + "state"


def document(**statement: object) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


TRUST = document(Action="sts:AssumeRole", Principal={"Service": ["ec2.amazonaws.com", "eks.amazonaws.com"]})
READ_OBJECTS = document(Action="s3:GetObject", Resource="*")
MALFORMED = document(Effect="Perhaps", Action="s3:GetObject", Resource="*")


def role(name: str = "app", /, **spec: object) -> Object:
    return manifest("Role", name, {"name": name, "assumeRolePolicyDocument": TRUST} | spec)


def policy(name: str = "app", /, **spec: object) -> Object:
    return manifest("iam/Policy", name, {"name": name, "policyDocument": READ_OBJECTS} | spec)


def vpc(name: str = "net", /, **spec: object) -> Object:
    return manifest("VPC", name, {"cidrBlocks": ["10.0.0.0/16"]} | spec)


def security_group(name: str, /, **spec: object) -> Object:
    return manifest("SecurityGroup", name, {"name": name, "description": name, "vpcRef": ref("net")} | spec)


def stack() -> dict[str, Object]:
    """The demo's objects by `Kind/name`, in dependency order."""
    return {f"{obj['kind']}/{obj['metadata']['name']}": obj for obj in load_yaml(ROOT / "tests/demo/stack.yaml")}


def controls(**values: object) -> dict[str, str | None]:
    """`services.k8s.aws/` annotations: `deletion_policy="retain"`. A dictionary becomes JSON."""
    return {
        PREFIX + name.replace("_", "-"): value if value is None or isinstance(value, str) else json.dumps(value)
        for name, value in values.items()
    }


def with_metadata(obj: Object, **metadata: object) -> Object:
    return obj | {"metadata": obj["metadata"] | metadata}


def annotated(obj: Object, **values: object) -> Object:
    return with_metadata(obj, annotations=obj["metadata"].get("annotations", {}) | controls(**values))


def config_map(name: str, data: dict[str, str], **metadata: object) -> Object:
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}, "data": data}


def grant(account: str, namespace: str, name: str, *rules: tuple[str, str, str]) -> list[Object]:
    """A ClusterRole bound to a ServiceAccount. A rule is a group, its resources and its verbs, space-separated."""
    api = "rbac.authorization.k8s.io"
    head = {"apiVersion": f"{api}/v1", "metadata": {"name": f"{namespace}-{account}-{name}"}}
    allowed = [
        {"apiGroups": [group], "resources": what.split(), "verbs": verbs.split()} for group, what, verbs in rules
    ]
    binding = {
        "roleRef": {"apiGroup": api, "kind": "ClusterRole", "name": f"{namespace}-{account}-{name}"},
        "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
    }
    return [head | {"kind": "ClusterRole", "rules": allowed}, head | {"kind": "ClusterRoleBinding"} | binding]


def ack_rules(service: str) -> list[tuple[str, str, str]]:
    """What ACK's chart grants, apart from other services' kinds: no Events and no CRDs."""
    everything = "create delete get list patch update watch"
    return [
        (f"{service}.services.k8s.aws", "*", everything),
        ("services.k8s.aws", "*", everything),
        ("", "configmaps secrets", "get list patch watch"),
        ("", "namespaces", "get list watch"),
    ]
