"""ACM is moto's, with validation that follows the account's clock, key types, options and re-imports."""

import sys
from typing import Any

from moto import settings
from moto.acm.models import acm_backends

from emulator import schedule
from emulator.calls import AwsError, Json, gap
from emulator.moto_bridge import forget
from emulator.service import Operations, Request, page

_operations = Operations()
# moto would go by the system's clock.
settings.ACM_VALIDATION_WAIT = sys.maxsize


def handle(request: Request) -> Json:
    if request.operation not in _operations:
        raise gap(f"acm {request.operation} is not emulated")
    return _operations[request.operation](request)


def reset(account: str | None) -> None:
    forget(acm_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return list(acm_backends[account][region]._certificates)


def bundle(arn: str) -> Any:
    """moto's own object, on which a test can do what only other services or ACM itself can."""
    region, account = arn.split(":")[3:5]
    return acm_backends[account][region].get_certificate(arn)


@_operations.on("RequestCertificate")
def _request(request: Request) -> Json:
    """It is issued after a slow state, as if somebody had published its records."""
    backend, token = _backend(request), request.get("IdempotencyToken")
    if (arn := backend._get_arn_from_idempotency_token(token)) not in backend._certificates:
        names, authority = request.get("SubjectAlternativeNames"), request.get("CertificateAuthorityArn")
        arn = backend.request_certificate(
            request["DomainName"], None, names, request.get("Tags"), authority, request.get("Options")
        )
        if token:
            backend._set_idempotency_token_arn(token, arn)
        made = bundle(arn)
        made.algorithm = request.get("KeyAlgorithm", "RSA_2048")
        schedule.later(request.account, lambda: setattr(made, "status", "ISSUED"))
    return {"CertificateArn": arn}


@_operations.on("ImportCertificate")
def _import(request: Request) -> Json:
    earlier = _certificate(request) if "CertificateArn" in request.input else None
    # AWS's model: no tags can be applied by a re-import, which is only for a certificate that was imported.
    if earlier and ("Tags" in request.input or earlier.type != "IMPORTED"):
        raise AwsError("ValidationException", "Only an imported certificate can be imported again, and without tags.")
    # As reported in hashicorp/terraform-provider-aws#19400.
    if request["Certificate"].count(b"-----BEGIN CERTIFICATE-----") > 1:
        raise AwsError("ValidationException", "The certificate field contains more than one certificate.")
    parts = request["Certificate"], request["PrivateKey"], request.get("CertificateChain")
    made = bundle(_backend(request).import_certificate(*parts, request.get("CertificateArn"), request.get("Tags")))
    if earlier:
        made.tags, made.in_use_by = earlier.tags, earlier.in_use_by
    made.algorithm = made.describe()["Certificate"]["KeyAlgorithm"]
    made.cert_options["CertificateTransparencyLoggingPreference"] = "DISABLED"
    return {"CertificateArn": made.arn}


@_operations.on("DescribeCertificate")
def _describe(request: Request) -> Json:
    found = _certificate(request)
    view = found.describe()["Certificate"]
    times = {name: found.created_at for name in ("CreatedAt", "IssuedAt", "ImportedAt") if name in view}
    times |= {"NotBefore": found._cert.not_valid_before_utc, "NotAfter": found._cert.not_valid_after_utc}
    view.get("DomainValidationOptions", []).sort(key=lambda option: option["DomainName"])
    # ACK's ACM controller allows for the dash that replies have.
    return {"Certificate": view | times | {"KeyAlgorithm": found.algorithm.replace("_", "-")}}


@_operations.on("ListCertificates")
def _list(request: Request) -> Json:
    # AWS's model: "Default filtering returns only RSA_2048 certificates."
    types = request.get("Includes", {}).get("keyTypes", ["RSA_2048"])
    listed = {arn: it for arn, it in _backend(request)._certificates.items() if it.algorithm in types}
    found, token = page(listed, request.get("NextToken"), request.get("MaxItems", 1000), "InvalidArgsException")
    summaries = [{"CertificateArn": it.arn, "DomainName": it.common_name, "Status": it.status} for it in found]
    return {"CertificateSummaryList": summaries, "NextToken": token}


@_operations.on("UpdateCertificateOptions")
def _update_options(request: Request) -> Json:
    _certificate(request).cert_options.update(request["Options"])
    return {}


@_operations.on("ExportCertificate")
def _export(request: Request) -> Json:
    found = _certificate(request)
    if found.status != "ISSUED":
        raise AwsError("RequestInProgressException", f"Certificate {found.arn} has not been issued.")
    if found.type != "PRIVATE" and found.cert_options["Export"] != "ENABLED":
        raise AwsError("ValidationException", f"Certificate {found.arn} is not exportable.")
    key = found.serialize_pk(request["Passphrase"])
    return {"Certificate": found.cert.decode(), "CertificateChain": found.chain.decode(), "PrivateKey": key}


@_operations.on("DeleteCertificate")
def _delete(request: Request) -> Json:
    # AWS's model: a certificate that another service uses cannot be deleted.
    if (found := _certificate(request)).in_use_by:
        raise AwsError("ResourceInUseException", f"Certificate {found.arn} is in use.")
    _backend(request).delete_certificate(found.arn)
    return {}


@_operations.on("AddTagsToCertificate", "RemoveTagsFromCertificate", "ListTagsForCertificate")
def _tags(request: Request) -> Json:
    tags = _certificate(request).tags
    if "Tags" in request.input:
        (tags.add if request.operation.startswith("Add") else tags.remove)(request["Tags"])
    return {"Tags": [{"Key": key, "Value": value} for key, value in tags.items()]}


def _backend(request: Request) -> Any:
    return acm_backends[request.account][request.region]


def _certificate(request: Request) -> Any:
    return _backend(request).get_certificate(request["CertificateArn"])
