"""Runs one of moto's operations on plain input and returns plain output, without its web stack."""

from enum import Enum
from functools import cache
from importlib import import_module
from typing import Any

from botocore import xform_name
from botocore.utils import parse_to_aware_datetime
from moto.core.base_backend import AccountSpecificBackend, BackendDict
from moto.core.common_models import BaseModel
from moto.core.parse import XFormedDict
from moto.core.responses import ActionContext
from moto.core.serialize import ResponseSerializer

from emulator.calls import Json, gap
from emulator.models import operation_model, service_model
from emulator.service import Request

_RESPONSE_CLASSES = {
    "dynamodb": "DynamoHandler",
    "ecr": "ECRResponse",
    "elbv2": "ELBV2Response",
    "elasticache": "ElastiCacheResponse",
    "events": "EventsHandler",
    "iam": "IamResponse",
    "kms": "KmsResponse",
    "rds": "RDSResponse",
    "route53": "Route53",
    "secretsmanager": "SecretsManagerResponse",
    "sns": "SNSResponse",
    "sqs": "SQSResponse",
    "sts": "TokenResponse",
}


def moto(request: Request) -> Json:
    response = _response_class(request.service)()
    method = getattr(response, xform_name(request.operation), None)
    if method is None:
        raise gap(f"{request.service} {request.operation} is not emulated")
    response.automated_parameter_parsing = True
    response.params = response.body = _snake_cased(request.input) if request.service == "rds" else request.input
    response.current_account, response.region, response.partition = request.account, request.region, "aws"
    response.uri, response.path, response.uri_match = request.endpoint, "/", {}
    response.data = response.querystring = {"Action": [request.operation]}
    response.get_access_key = lambda: request.access_key
    operation = operation_model(request.service, request.operation)
    context = ActionContext(service_model(request.service), operation, _PlainSerializer, response)
    output: Json = method().execute_result(context)[2]
    return output


def forget(backends: Any, account: str | None) -> None:
    if account is None:
        backends.clear()
    else:
        backends.pop(account, None)


def _snake_cased(value: Any) -> Any:
    """moto's RDS reads its input under both AWS's names and Python's."""
    if isinstance(value, dict):
        return XFormedDict({name: _snake_cased(item) for name, item in value.items()})
    return [_snake_cased(item) for item in value] if isinstance(value, list) else value


@cache
def _response_class(service: str) -> Any:
    return getattr(import_module(f"moto.{service}.responses"), _RESPONSE_CLASSES[service])


class _PlainSerializer(ResponseSerializer):
    """Picks members off moto's objects as moto does, but stops at Python values."""

    def get_serialized_name(self, shape: Any, default_name: str) -> str:
        return default_name

    def _serialized_result_to_response(self, resp: Any, result: Any, shape: Any, serialized_result: Any) -> Any:
        resp["body"] = serialized_result
        return resp

    def _item(self, value: Any, shape: Any) -> Any:
        holder: Json = {}
        self._serialize(holder, value, shape, shape.name)
        return holder.get(shape.name)

    def _serialize_type_string(self, serialized: Any, value: Any, shape: Any, key: str) -> None:
        serialized[key] = value.value if isinstance(value, Enum) else value

    def _serialize_type_list(self, serialized: Any, value: Any, shape: Any, key: str) -> None:
        serialized[key] = [self._item(item, shape.member) for item in value]

    def _serialize_type_map(self, serialized: Any, value: Any, shape: Any, key: str) -> None:
        serialized[key] = {name: self._item(item, shape.value) for name, item in value.items() if item is not None}

    def _serialize_type_timestamp(self, serialized: Any, value: Any, shape: Any, key: str) -> None:
        serialized[key] = parse_to_aware_datetime(value)

    def _serialize_type_blob(self, serialized: Any, value: Any, shape: Any, key: str) -> None:
        serialized[key] = value


def _make_accounts_cheap() -> None:
    """moto scans every account on each call, lists regions anew for each account, and keeps every object forever."""
    create_account = BackendDict._create_account_specific_backend
    list_regions = AccountSpecificBackend._generate_regions.__wrapped__
    regions = cache(lambda service: list_regions(None, service))

    def ensure_account(backends: Any, account: str) -> None:
        if account not in backends:
            create_account(backends, account)

    patches = [
        (BackendDict, "_create_account_specific_backend", ensure_account),
        (AccountSpecificBackend, "_generate_regions", staticmethod(regions)),
        (BaseModel, "__new__", staticmethod(lambda cls, *_, **__: object.__new__(cls))),
    ]
    for owner, name, replacement in patches:
        setattr(owner, name, replacement)


_make_accounts_cheap()
