"""What is special to a certificate: validation, imports and exports."""

import base64
import json
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from e2e.test_takeover import leave_as_ack
from emulator import acm
from harness import condition, eventually, is_ready
from lifecycle.subject import Subject

MERGE = "application/merge-patch+json"
PEM = serialization.Encoding.PEM
TLS = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "tls"}}
EXPORT = {"exportTo": {"name": "tls", "key": "tls.crt"}}
IMPORT = dict.fromkeys(("domainName", "subjectAlternativeNames", "keyAlgorithm")) | {
    "certificate": {"name": "tls", "key": "tls.crt"},
    "privateKey": {"name": "tls", "key": "tls.key"},
}


def signed(serial: int) -> dict[str, str]:
    """Of a key type that ListCertificates hides by default."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=a.test"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), serial, now - timedelta(1), now + timedelta(30))
    private = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return {"tls.crt": builder.sign(key, hashes.SHA256()).public_bytes(PEM).decode(), "tls.key": private.decode()}


def arn_of(certificate: Subject) -> str:
    return str(certificate.live["status"]["ackResourceMetadata"]["arn"])


def held(certificate: Subject) -> dict[str, str]:
    data = certificate.kube.request("GET", certificate.kube.path(TLS)).get("data", {})
    return {key: base64.b64decode(value).decode() for key, value in data.items()}


def assert_unseen(certificate: Subject, key: str) -> None:
    live = certificate.live
    shown = json.dumps([live, certificate.kube.events(live)]) + certificate.stage.controllers["acm"].log()
    assert key.splitlines()[2] not in shown and base64.b64encode(key.encode()).decode()[60:120] not in shown


def test_one_that_awaits_validation_is_not_ready_and_lets_others_take_its_records(prepare, kube, aws):
    certificate = prepare("acm-Certificate")
    aws.transition_seconds = 3600
    records = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "records"}}
    source = {"group": "acm.services.k8s.aws", "kind": "Certificate", "name": "storefront-tls"}
    path = ".status.domainValidations[0].resourceRecord.name"
    spec = {"from": {"resource": source, "path": path}, "to": {"kind": "configmap", "name": "records", "key": "name"}}
    export = {
        "apiVersion": "services.k8s.aws/v1alpha1",
        "kind": "FieldExport",
        "metadata": {"name": "it"},
        "spec": spec,
    }
    kube.apply(records, export)
    certificate.apply()
    live = certificate.reports("PENDING_VALIDATION", ".shop.example.com. CNAME ")
    name = kube.wait(records, lambda it: it.get("data"), "to hold the record")["data"]["name"]
    assert name in condition(live, "Ready")["message"]
    aws.advance(3600)
    certificate.settle(certificate.case.created)


def test_a_lost_import_is_found_and_a_new_value_is_imported_once(prepare, stage, kube, aws):
    certificate, first, second = prepare("acm-Certificate"), signed(1), signed(2)
    aws.drop_reply("ImportCertificate", times=1)
    kube.apply(TLS | {"stringData": first})
    certificate.apply(IMPORT)
    certificate.settle({"certificate": {"Type": "IMPORTED", "Serial": "1"}})
    assert stage.operations() == ["ImportCertificate"]

    kube.apply(TLS | {"stringData": second})
    eventually(lambda: certificate.live["status"]["serial"] == "2", "the new certificate")
    certificate.settle({})
    assert (stage.operations(), aws.inventory()) == (["ImportCertificate"] * 2, [arn_of(certificate)])
    assert_unseen(certificate, first["tls.key"])
    assert_unseen(certificate, second["tls.key"])


def test_a_strangers_certificate_is_imported_over_only_on_adoption(prepare, stage, kube, aws):
    certificate, theirs = prepare("acm-Certificate"), signed(1)
    made = aws.client("acm").import_certificate(Certificate=theirs["tls.crt"], PrivateKey=theirs["tls.key"])
    kube.apply(TLS | {"stringData": signed(2)})
    certificate.apply(IMPORT | {"certificateARN": made["CertificateArn"]})
    certificate.reports("already exists")
    assert stage.writes() == []
    certificate.annotate({"services.k8s.aws/adoption-policy": "adopt-or-create"})
    certificate.settle({"certificate": {"CertificateArn": made["CertificateArn"], "Serial": "2"}})


def test_an_export_spares_a_strangers_values_and_follows_a_renewal(prepare, stage, kube):
    certificate, theirs = prepare("acm-Certificate"), signed(1) | {"other": "stays"}
    kube.apply(TLS | {"type": "kubernetes.io/tls", "stringData": theirs})
    certificate.apply(EXPORT)
    certificate.reports("already holds something else", "exported-by")
    assert held(certificate) == theirs

    kube.request("PATCH", kube.path(TLS), {"data": {"tls.crt": "", "tls.key": ""}}, Content_Type=MERGE)
    certificate.settle({})
    exported = held(certificate)
    key = serialization.load_pem_private_key(exported["tls.key"].encode(), None)
    leaf, _ = x509.load_pem_x509_certificates(exported["tls.crt"].encode())
    assert (leaf.public_key(), exported["other"]) == (key.public_key(), "stays")
    assert_unseen(certificate, exported["tls.key"])

    issued, renewed = acm.bundle(arn_of(certificate)), signed(2)["tls.crt"].encode()
    issued.cert, issued._cert = renewed, x509.load_pem_x509_certificate(renewed)
    certificate.one_reconcile()
    assert held(certificate)["tls.crt"].startswith(renewed.decode())


def test_an_export_stays_in_its_namespace(prepare, stage):
    certificate = prepare("acm-Certificate")
    certificate.apply({"exportTo": EXPORT["exportTo"] | {"namespace": "kube-system"}})
    certificate.reports("cross-namespace")
    assert stage.writes() == []


def test_one_that_is_in_use_is_not_deleted_and_names_its_user(prepare, stage, kube):
    certificate = prepare("acm-Certificate")
    certificate.create()
    users, mark = acm.bundle(arn_of(certificate)).in_use_by, stage.mark()
    users.append("arn:aws:elasticloadbalancing:us-west-2:123456789012:loadbalancer/app/shop/1")
    kube.delete(certificate.case.example)
    certificate.reports("in use by", "loadbalancer/app/shop/1")
    assert stage.writes(mark) == []
    users.clear()
    kube.gone(certificate.case.example)


def test_objects_that_ack_filled_in_are_taken_over_without_a_new_certificate(stage, kube, aws):
    client, own = aws.client("acm"), signed(1)
    imported = client.import_certificate(Certificate=own["tls.crt"], PrivateKey=own["tls.key"])["CertificateArn"]
    requested = client.request_certificate(DomainName="a.test", Options={"Export": "ENABLED"})["CertificateArn"]
    aws.advance(10)
    reply = client.export_certificate(CertificateArn=requested, Passphrase=b"open")
    exported = {"tls.crt": reply["Certificate"] + reply["CertificateChain"], "tls.key": "as ACK encodes it"}
    kube.apply(TLS | {"stringData": own}, TLS | {"metadata": {"name": "out"}, "stringData": exported})
    logging = "certificateTransparencyLoggingPreference"
    specs = {
        imported: {name: value for name, value in IMPORT.items() if value}
        | {"keyAlgorithm": "EC-prime256v1", "options": {logging: "DISABLED"}},
        requested: {"domainName": "a.test", "subjectAlternativeNames": ["a.test"], "keyAlgorithm": "RSA-2048"}
        | {"domainValidationOptions": [{"domainName": "a.test", "validationDomain": "a.test"}]}
        | {"options": {logging: "ENABLED"}, "exportTo": {"name": "out", "key": "tls.crt"}},
    }
    kind = {"apiVersion": "acm.services.k8s.aws/v1alpha1", "kind": "Certificate"}
    objects = [kind | {"metadata": {"name": arn[-12:]}, "spec": it} for arn, it in specs.items()]
    for arn, obj in zip(specs, objects, strict=True):
        leave_as_ack(kube, obj, arn)
    stage.run_controllers(objects)
    for obj in objects:
        kube.wait(obj, lambda live: "serial" in live["status"] and is_ready(live), "to be taken over")
    assert set(stage.operations()) == {"AddTagsToCertificate", "ExportCertificate"}


def test_a_tls_secret_is_imported_with_the_issuers_that_follow_its_certificate(prepare, stage, kube):
    certificate, own, issuer = prepare("acm-Certificate"), signed(1), signed(2)["tls.crt"]
    kube.apply(TLS | {"type": "kubernetes.io/tls", "stringData": own | {"tls.crt": own["tls.crt"] + issuer}})
    certificate.apply(IMPORT)
    certificate.settle({"certificate": {"Type": "IMPORTED", "Serial": "1"}})
    (call,) = stage.writes()
    sent = [base64.b64decode(call.parameters[name]).decode() for name in ("Certificate", "CertificateChain")]
    assert sent == [own["tls.crt"], issuer]
