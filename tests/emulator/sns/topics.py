"""Topics."""

import json
import re
from typing import Any

from moto.sns.models import sns_backends

from emulator import documents
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_TAG_LIMIT = 50
_FEEDBACK = re.compile(
    r"(HTTP|Firehose|Lambda|Application|SQS)(SuccessFeedbackSampleRate|(Success|Failure)FeedbackRoleArn)"
)
_DOCUMENTS = ("ArchivePolicy", "DeliveryPolicy", "Policy")
_FIFO_ONLY = ("ArchivePolicy", "ContentBasedDeduplication", "FifoThroughputScope")
_CHOICES = {
    "ContentBasedDeduplication": ("true", "false"),
    "FifoThroughputScope": ("Topic", "MessageGroup"),
    "SignatureVersion": ("1", "2"),
    "TracingConfig": ("PassThrough", "Active"),
}
_HTTP_DEFAULTS: Json = {
    "defaultHealthyRetryPolicy": {
        "backoffFunction": "linear",
        "numRetries": 3,
        **dict.fromkeys(("minDelayTarget", "maxDelayTarget"), 20),
        **dict.fromkeys(("numNoDelayRetries", "numMinDelayRetries", "numMaxDelayRetries"), 0),
    },
    "defaultRequestPolicy": {"headerContentType": "text/plain; charset=UTF-8"},
    "disableSubscriptionOverrides": False,
}


def backend_of(account: str, region: str) -> Any:
    return sns_backends[account][region]


def orphans_of(backend: Any) -> dict[str, Any]:
    """Subscriptions whose topic has gone. They can still be read by ARN: terraform-provider-aws#41984."""
    orphans: dict[str, Any] = vars(backend).setdefault("orphans", {})
    return orphans


def invalid(member: str, reason: str) -> AwsError:
    return AwsError("InvalidParameter", f"Invalid parameter: {member} Reason: {reason}")


@operations.on("CreateTopic")
def create_topic(request: Request) -> Json:
    backend, attributes = backend_of(request.account, request.region), dict(request.get("Attributes", {}))
    fifo = attributes.pop("FifoTopic", "false").lower() == "true"
    # In LocalStack's recording the name is checked before SNS looks for a topic that has it.
    if fifo and not request["Name"].endswith(".fifo"):
        raise invalid("Topic Name", "A FIFO topic's name must end with .fifo")
    changes = {name: _value(name, text, fifo) for name, text in attributes.items()}
    tags = _checked_tags(request)
    if topic := backend.topics.get(f"arn:aws:sns:{request.region}:{request.account}:{request['Name']}"):
        if any(topic.settings.get(name, "") != value for name, value in changes.items()):
            raise invalid("Attributes", "Topic already exists with different attributes")
        if tags and tags != topic._tags:
            raise invalid("Tags", "Topic already exists with different tags")
        return {"TopicArn": topic.arn}
    protection = _data_protection(request)
    topic = backend.create_topic(request["Name"], {"FifoTopic": fifo}, tags)
    defaults = {"FifoTopic": "true", "ContentBasedDeduplication": "false"} if fifo else {}
    topic.settings, topic.data_protection = {"Policy": topic.policy} | defaults | changes, protection
    return {"TopicArn": topic.arn}


@operations.on("GetTopicAttributes")
def get_attributes(request: Request) -> Json:
    topic = _topic(request, "TopicArn")
    subscriptions = topic.sns_backend._get_topic_subscriptions(topic)
    confirmed = sum(subscription.confirmed for subscription in subscriptions)
    attributes = {
        "TopicArn": topic.arn,
        "Owner": topic.account_id,
        "DisplayName": "",
        "EffectiveDeliveryPolicy": _effective_delivery_policy(topic),
        "SubscriptionsConfirmed": confirmed,
        "SubscriptionsPending": len(subscriptions) - confirmed,
        "SubscriptionsDeleted": 0,
    }
    return {"Attributes": attributes | {name: value for name, value in topic.settings.items() if value}}


@operations.on("SetTopicAttributes")
def set_attribute(request: Request) -> Json:
    topic, name = _topic(request, "TopicArn"), request["AttributeName"]
    value = _value(name, request.get("AttributeValue", ""), topic.fifo_topic)
    # Accounts of AWS's announcement of high throughput say that it cannot be turned off. The error is a guess.
    if name == "FifoThroughputScope" and (topic.settings.get(name), value) == ("MessageGroup", "Topic"):
        raise invalid(name, "It cannot go back from MessageGroup to Topic")
    topic.settings[name] = value
    return {}


@operations.on("DeleteTopic")
def delete_topic(request: Request) -> Json:
    _require_owner(request, "TopicArn")
    backend = backend_of(request.account, request.region)
    if topic := backend.topics.get(request["TopicArn"]):
        orphans_of(backend).update({orphan.arn: orphan for orphan in backend._get_topic_subscriptions(topic)})
    return moto(request)


@operations.on("TagResource")
def tag_topic(request: Request) -> Json:
    _checked_tags(request)
    return moto(request)


@operations.on("PutDataProtectionPolicy")
def put_data_protection(request: Request) -> Json:
    _topic(request, "ResourceArn").data_protection = _data_protection(request)
    return {}


@operations.on("GetDataProtectionPolicy")
def get_data_protection(request: Request) -> Json:
    return {"DataProtectionPolicy": _topic(request, "ResourceArn").data_protection}


def _effective_delivery_policy(topic: Any) -> str:
    """The topic's own policy over the defaults that LocalStack's and Cloud Custodian's recordings show."""
    http = dict(_HTTP_DEFAULTS)
    for name, value in (json.loads(topic.settings.get("DeliveryPolicy") or "{}").get("http") or {}).items():
        http[name] = http.get(name, {}) | value if isinstance(value, dict) else value
    return documents.compact({"http": http})


def _require_owner(request: Request, member: str) -> None:
    if request[member].split(":")[4] != request.account:
        raise AwsError("AuthorizationError", f"Not authorized to perform SNS:{request.operation} on {request[member]}")


def _topic(request: Request, member: str) -> Any:
    _require_owner(request, member)
    return backend_of(request.account, request.region).get_topic(request[member])


def _checked_tags(request: Request) -> dict[str, str]:
    tags = {tag["Key"]: tag["Value"] for tag in request.get("Tags", [])}
    if len(tags) > _TAG_LIMIT:
        raise AwsError("TagLimitExceeded", f"Could not complete request: a topic takes at most {_TAG_LIMIT} tags")
    if len(tags) < len(request.get("Tags", [])) or any(key.lower().startswith("aws:") for key in tags):
        raise invalid("Tags", "Keys must be unique, and cannot begin with aws:")
    return tags


def _data_protection(request: Request) -> str | None:
    text = request.get("DataProtectionPolicy")
    return documents.compact(documents.parse(text, invalid("DataProtectionPolicy", "Invalid JSON"))) if text else None


def _value(name: str, text: str, fifo: bool) -> str:
    """The value as SNS stores it; an empty one clears the attribute."""
    known = (*_DOCUMENTS, *_CHOICES, "DisplayName", "KmsMasterKeyId", "MaximumMessageSize")
    if not (name in known or _FEEDBACK.fullmatch(name)) or (name in _FIFO_ONLY and not fifo):
        raise invalid("AttributeName", f"{name} cannot be set on this topic")
    if name in _CHOICES and text not in _CHOICES[name]:
        raise invalid(name, f"It must be one of {', '.join(_CHOICES[name])}")
    if name == "MaximumMessageSize" and not (text.isdecimal() and 1024 <= int(text) <= 1048576):
        raise invalid(name, "It must be from 1024 to 1048576")
    if name.endswith("SampleRate") and not (text.isdecimal() and int(text) <= 100):
        raise invalid(name, "It must be from 0 to 100")
    # A topic always has a policy, so that one cannot be cleared.
    if name == "Policy" or (name in _DOCUMENTS and text):
        document = documents.parse(text, invalid(name, "It is not a JSON object"))
        if name == "Policy" and not document.get("Statement"):
            raise invalid(name, "It has no statement")
        # In LocalStack's recording SNS adds this switch, and drops a member that is null.
        if name == "DeliveryPolicy" and isinstance(document.get("http"), dict):
            given = {member: value for member, value in document["http"].items() if value is not None}
            document["http"] = {"disableSubscriptionOverrides": False} | given
        return documents.compact(document) if document else ""
    return text
