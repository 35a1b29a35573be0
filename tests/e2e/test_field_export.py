"""Copying a field of an object into a ConfigMap or a Secret."""

from base64 import b64encode

from e2e.samples import config_map, role, with_metadata
from harness import aws_id, manifest

OUTPUTS = config_map("outputs", {"kept": "as it was"})


def export(name, path, /, **to):
    source = {"resource": {"group": "iam.services.k8s.aws", "kind": "Role", "name": "app"}, "path": path}
    return manifest("FieldExport", name, {"from": source, "to": {"kind": "configmap", "name": "outputs"} | to})


def exported(kube, target, key, value):
    return kube.wait(target, lambda live: live.get("data", {}).get(key) == value, f"to hold {key}={value}")


def test_exports_follow_their_source_and_outlive_the_export(kube, start):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "outputs"}}
    exports = [
        export("arn", ".status.ackResourceMetadata.arn"),
        export("text", ".spec.description | ascii_upcase", key="text"),
        export("late", ".spec.maxSessionDuration", key="late"),
        export("hidden", ".spec.description", kind="secret", key="text"),
    ]
    start("iam")
    kube.apply(OUTPUTS, secret, *exports, role(description="first"))
    exported(kube, OUTPUTS, f"{kube.namespace}.arn", aws_id(kube.ready(role())))
    exported(kube, OUTPUTS, "late", "3600")
    exported(kube, OUTPUTS, "text", "FIRST")

    kube.apply(role(description="second"))
    exported(kube, secret, "text", b64encode(b"second").decode())
    data = exported(kube, OUTPUTS, "text", "SECOND")["data"]
    assert data["kept"] == "as it was"
    assert kube.get(exports[0])["metadata"]["finalizers"] == ["finalizers.services.k8s.aws/FieldExport"]

    kube.delete(*exports, role())
    kube.gone(*exports, role())
    assert kube.get(OUTPUTS)["data"] == data


def test_failed_exports_say_why_and_hold_up_nothing(kube, start):
    elsewhere = with_metadata(OUTPUTS, namespace=kube.create_namespace(f"{kube.namespace}-b"))
    failures = [
        (export("syntax", ".spec["), "ACK.Terminal=True", "unable to parse path"),
        (export("error", ".spec.name | keys"), "ACK.Terminal=True", "unable to execute query"),
        (export("endless", "last(repeat(1))"), "ACK.Terminal=True", "unable to execute query"),
        (export("huge", '"x" * 100000000'), "ACK.Terminal=True", "unable to execute query"),
        (export("absent", ".status.nothing"), "ACK.Recoverable=True", "path does not exist in this object"),
        (export("target", ".spec.name", name="later"), "ACK.Recoverable=True", "unable to get existing configmap"),
        (export("abroad", ".spec.name", **elsewhere["metadata"]), "ACK.Recoverable=True", "cross-namespace"),
    ]
    start("iam")
    kube.apply(OUTPUTS, elsewhere, role(), *(obj for obj, *_ in failures))
    for obj, *fragments in failures:
        kube.reports(obj, *fragments)
    assert kube.get(OUTPUTS)["data"] == kube.get(elsewhere)["data"] == OUTPUTS["data"]

    kube.apply(config_map("later", {}))
    exported(kube, config_map("later", {}), f"{kube.namespace}.target", "app")
