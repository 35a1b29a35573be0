"""Trust policies, which IAM checks, takes apart and writes out again in a form of its own."""

import json
import re
from typing import Any

from moto.iam.policy_validation import BaseIAMPolicyValidator

from emulator.calls import AwsError, Json
from emulator.iam.backend import backend_of

_MAX_SIZE = 2048
_STATEMENT_ORDER = ("Sid", "Effect", "Principal", "Action", "NotAction", "Condition")
_AWS_PRINCIPAL = re.compile(r"arn:aws:(iam|sts)::(?P<account>\d{12}):(root|(?P<kind>role|user|[a-z]+-(role|user))/.+)")


class _Validator(BaseIAMPolicyValidator):
    def _validate_version(self) -> None:
        """Unlike other policies, a trust policy may have the older version, or none."""


def parse(account: str, text: str) -> tuple[str, dict[str, str]]:
    """The document as IAM stores it, and the unique ID of each role and user that it names."""
    _Validator(text).validate()
    document = json.loads(text)
    unique_ids: dict[str, str] = {}
    statements = [_statement(account, statement, unique_ids) for statement in _many(document["Statement"])]
    identifier = {"Id": document["Id"]} if "Id" in document else {}
    stored = {"Version": document.get("Version", "2008-10-17"), **identifier, "Statement": statements}
    compact = json.dumps(stored, separators=(",", ":"), ensure_ascii=False)
    if len(compact) > _MAX_SIZE:
        raise AwsError("LimitExceeded", f"Cannot exceed quota for ACLSizePerRole: {_MAX_SIZE}")
    return compact, unique_ids


def read(role: Any) -> str:
    """A principal that has been deleted shows as its unique ID, even once the name is in use again."""
    document: str = role.assume_role_policy_document
    for arn, unique_id in getattr(role, "trusted_ids", {}).items():
        principal = backend_of(role.account_id).principal(arn)
        if principal is None or principal.id != unique_id:
            document = document.replace(json.dumps(arn), json.dumps(unique_id))
    return document


def admits(role: Any, service: str) -> bool:
    statements = json.loads(role.assume_role_policy_document)["Statement"]
    return any(
        statement["Effect"] == "Allow" and service in _many(statement["Principal"].get("Service", []))
        for statement in statements
    )


def _statement(account: str, statement: Json, unique_ids: dict[str, str]) -> Json:
    for field in ("Resource", "NotResource", "NotPrincipal"):
        if field in statement:
            raise _malformed(f"Has prohibited field {field}")
    principal = statement.get("Principal")
    if not principal:
        raise _malformed("Missing required field Principal")
    if not isinstance(principal, dict):
        raise _malformed(f'AssumeRolepolicy contained an invalid principal: "STAR":{json.dumps(principal)}.')
    stored: Json = statement | {"Effect": statement["Effect"].capitalize(), "Principal": {}}
    for kind, names in principal.items():
        # IAM does not keep the order of principals.
        stored["Principal"][kind] = _one(sorted({_principal(account, kind, name, unique_ids) for name in _many(names)}))
    for field in {"Action", "NotAction"} & statement.keys():
        if not all(action.lower().startswith("sts:") for action in _many(statement[field])):
            raise _malformed("AssumeRole policy may only specify STS AssumeRole actions.")
        stored[field] = _one(_many(statement[field]))
    if "Condition" in statement:
        stored["Condition"] = {
            operator: {key: _one([_as_text(value) for value in _many(values)]) for key, values in tests.items()}
            for operator, tests in statement["Condition"].items()
        }
    return {field: stored[field] for field in _STATEMENT_ORDER if field in stored}


def _principal(account: str, kind: str, name: Any, unique_ids: dict[str, str]) -> str:
    invalid = _malformed(f'Invalid principal in policy: "{kind.upper()}":{json.dumps(name)}')
    if not isinstance(name, str):
        raise invalid
    if (kind in ("Service", "Federated") and ("." in name or name.startswith("arn:"))) or (kind, name) == ("AWS", "*"):
        return name
    if kind == "AWS" and re.fullmatch(r"[0-9]{12}", name):
        return f"arn:aws:iam::{name}:root"
    parts = _AWS_PRINCIPAL.fullmatch(name)
    if kind != "AWS" or parts is None:
        raise invalid
    # Principals of other accounts are taken on trust, since tests do not populate those accounts.
    if parts["account"] == account and parts["kind"] in ("role", "user"):
        entity = backend_of(account).principal(name)
        if entity is None:
            raise invalid
        unique_ids[name] = entity.id
    return name


def _many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _one(values: list[str]) -> str | list[str]:
    return values[0] if len(values) == 1 else values


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _malformed(message: str) -> AwsError:
    return AwsError("MalformedPolicyDocument", message)
