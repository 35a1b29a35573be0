"""AWS's API models, as botocore ships them and moto annotates them."""

from functools import cache
from typing import Any

import botocore.session
from moto.core.utils import get_service_model

PROTOCOLS = {
    "acm": "json",
    "dynamodb": "json",
    "ec2": "ec2",
    "ecr": "json",
    "efs": "rest-json",
    "eks": "rest-json",
    "elasticache": "query",
    "elbv2": "query",
    "events": "json",
    "iam": "query",
    "kms": "json",
    "lambda": "rest-json",
    "logs": "json",
    "rds": "query",
    "route53": "rest-xml",
    "s3": "rest-xml",
    "secretsmanager": "json",
    "sns": "query",
    "sqs": "json",
    "sts": "query",
}

SIGNING_NAMES = {"efs": "elasticfilesystem", "elbv2": "elasticloadbalancing"}
"""What a service is called in signatures and IAM's actions, where that is not its model's name."""

_MODEL_NAMES = {"cloudwatchlogs": "logs", "eventbridge": "events"}


def model_name(service: str) -> str:
    """What boto3 and the emulator call a service, from the name of its API group."""
    return _MODEL_NAMES.get(service, service)


def service_signed_as(signing_name: str, body: bytes) -> str:
    """Services of the query protocol may share a name, and are then told apart by their version."""
    for service in (service for service, name in SIGNING_NAMES.items() if name == signing_name):
        version = f"Version={service_model(service).metadata['apiVersion']}".encode()
        if service in PROTOCOLS and (PROTOCOLS[service] != "query" or version in body):
            return service
    return signing_name


@cache
def service_model(service: str) -> Any:
    return get_service_model(service)


@cache
def models_signed_as(signing_name: str) -> list[str]:
    """The services that sign with this name. Reading every model takes seconds, so one of that name comes first."""
    session = botocore.session.get_session()
    names = session.get_available_services()
    alike = [name for name in names if name in (signing_name, f"{signing_name}v2")]
    return alike or [name for name in names if session.get_service_model(name).signing_name == signing_name]


@cache
def operation_model(service: str, operation: str) -> Any:
    """None for an operation that the model lacks."""
    model = service_model(service)
    return model.operation_model(operation) if operation in model.operation_names else None


@cache
def error_shapes(service: str) -> dict[str, Any]:
    """Modelled errors, by shape name and by wire code."""
    shapes = service_model(service).error_shapes
    return {shape.name: shape for shape in shapes} | {shape.error_code: shape for shape in shapes}
