"""Subscriptions."""

import re
from typing import Any

from emulator import documents
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request
from emulator.sns.topics import backend_of, invalid, orphans_of

operations = Operations()

# How each protocol's endpoints begin.
_PROTOCOLS = {
    "application": "arn:aws:sns:",
    "email": "",
    "email-json": "",
    "firehose": "arn:aws:firehose:",
    "http": "http://",
    "https": "https://",
    "lambda": "arn:aws:lambda:",
    "sms": "",
    "sqs": "arn:aws:sqs:",
}
_NEED_CONFIRMATION = ("email", "email-json", "http", "https")
_TAKE_RAW_MESSAGES = ("firehose", "http", "https", "sqs")
_DOCUMENTS = ("DeliveryPolicy", "FilterPolicy", "RedrivePolicy", "ReplayPolicy")
_CHOICES = {"RawMessageDelivery": ("true", "false"), "FilterPolicyScope": ("MessageAttributes", "MessageBody")}
# In LocalStack's recording a delivery policy comes back with each of these that it lacked.
_UNSET_DELIVERY: Json = {
    **dict.fromkeys(("healthyRetryPolicy", "sicklyRetryPolicy", "throttlePolicy", "requestPolicy")),
    "guaranteed": False,
}
_DEFAULTS = {"RawMessageDelivery": "false", "FilterPolicyScope": "MessageAttributes"}


@operations.on("Subscribe")
def subscribe(request: Request) -> Json:
    backend, protocol, endpoint = _backend(request), request["Protocol"], request.get("Endpoint", "")
    backend.get_topic(request["TopicArn"])
    if protocol not in _PROTOCOLS:
        raise invalid("Protocol", f"Amazon SNS does not support this protocol string: {protocol}")
    if not endpoint or not endpoint.startswith(_PROTOCOLS[protocol]):
        raise invalid("Endpoint", "Endpoint must match the specified protocol")
    subscription = backend._find_subscription(request["TopicArn"], endpoint, protocol)
    current = subscription.settings if subscription else _DEFAULTS
    settings = _applied(backend, protocol, current, request.get("Attributes", {}))
    if subscription is None:
        subscription = backend.subscribe(request["TopicArn"], endpoint, protocol)
        subscription.settings, subscription.confirmed = settings, protocol not in _NEED_CONFIRMATION
    elif settings != current:
        raise invalid("Attributes", "Subscription already exists with different attributes")
    revealed = subscription.confirmed or request.get("ReturnSubscriptionArn")
    return {"SubscriptionArn": subscription.arn if revealed else "pending confirmation"}


@operations.on("ConfirmSubscription")
def confirm(request: Request) -> Json:
    """No token is ever sent out, so a test gives the endpoint in its place."""
    # In LocalStack's recording a missing topic is blamed on the token too.
    for subscription in _backend(request).subscriptions.values():
        if (subscription.topic.arn, subscription.endpoint) == (request["TopicArn"], request["Token"]):
            subscription.confirmed = True
            return {"SubscriptionArn": subscription.arn}
    raise invalid("Token", "Invalid token")


@operations.on("GetSubscriptionAttributes")
def get_attributes(request: Request) -> Json:
    subscription = orphans_of(_backend(request)).get(request["SubscriptionArn"]) or _subscription(request)
    attributes = subscription.attributes | subscription.settings
    attributes["PendingConfirmation"] = str(not subscription.confirmed).lower()
    # In LocalStack's recordings this is false for an endpoint that has to confirm by itself.
    attributes["ConfirmationWasAuthenticated"] = str(subscription.protocol not in _NEED_CONFIRMATION).lower()
    attributes["Endpoint"] = _shown(subscription.endpoint)
    if "FilterPolicy" not in attributes:
        del attributes["FilterPolicyScope"]
    return {"Attributes": attributes}


@operations.on("SetSubscriptionAttributes")
def set_attribute(request: Request) -> Json:
    subscription, change = _subscription(request), {request["AttributeName"]: request.get("AttributeValue", "")}
    # terraform-provider-aws removes this policy by sending no value, and notes that an empty one is refused.
    if request["AttributeName"] == "RedrivePolicy" and request.get("AttributeValue") == "":
        raise invalid("RedrivePolicy", "It cannot be empty")
    subscription.settings = _applied(_backend(request), subscription.protocol, subscription.settings, change)
    return {}


@operations.on("ListSubscriptions", "ListSubscriptionsByTopic")
def list_subscriptions(request: Request) -> Json:
    result = moto(request)
    for listed in result["Subscriptions"]:
        listed["Endpoint"] = _shown(listed["Endpoint"])
        if not _backend(request).subscriptions[listed["SubscriptionArn"]].confirmed:
            listed["SubscriptionArn"] = "PendingConfirmation"
    return result


@operations.on("Unsubscribe")
def unsubscribe(request: Request) -> Json:
    subscription = _backend(request).subscriptions.get(request["SubscriptionArn"])
    if subscription and not subscription.confirmed:
        raise invalid("SubscriptionArn", "Cannot unsubscribe a subscription that is pending confirmation")
    orphans_of(_backend(request)).pop(request["SubscriptionArn"], None)
    return moto(request)


def _backend(request: Request) -> Any:
    return backend_of(request.account, request.region)


def _shown(endpoint: str) -> str:
    """SNS never gives a URL's password back: hashicorp/terraform#11108."""
    return re.sub(r"^(https?://[^/:@]*):[^/]*@", r"\1:****@", endpoint)


def _subscription(request: Request) -> Any:
    subscription = _backend(request).subscriptions.get(request["SubscriptionArn"])
    if subscription is None:
        raise AwsError("NotFound", "Subscription does not exist")
    return subscription


def _applied(backend: Any, protocol: str, current: dict[str, str], changes: dict[str, str]) -> dict[str, str]:
    merged = current | {name: _value(name, text) for name, text in changes.items()}
    settings = {name: value for name, value in merged.items() if value}
    if settings["RawMessageDelivery"] == "true" and protocol not in _TAKE_RAW_MESSAGES:
        raise invalid("Attributes", f"Delivery protocol [{protocol}] does not support raw message delivery.")
    if protocol == "firehose" and "SubscriptionRoleArn" not in settings:
        raise invalid("SubscriptionRoleArn", "A Firehose subscription needs a role")
    if "FilterPolicy" in settings:
        policy = documents.parse(settings["FilterPolicy"], invalid("FilterPolicy", "Invalid JSON"))
        backend._validate_filter_policy(policy, scope=settings["FilterPolicyScope"])
    return settings


def _value(name: str, text: str) -> str:
    """The value as SNS stores it; an empty string or an empty document clears the attribute."""
    if name not in (*_DOCUMENTS, *_CHOICES, "SubscriptionRoleArn"):
        raise invalid("AttributeName", f"Unknown attribute {name}")
    if name in _CHOICES and text not in _CHOICES[name]:
        raise invalid(name, f"It must be one of {', '.join(_CHOICES[name])}")
    if name in _DOCUMENTS and text:
        document = documents.parse(text, invalid(name, "It is not a JSON object"))
        # LocalStack's recording has this refusal.
        if name == "RedrivePolicy" and document and not str(document.get("deadLetterTargetArn")).startswith("arn:"):
            raise invalid(name, "deadLetterTargetArn must be an ARN")
        if name == "DeliveryPolicy" and document:
            document = _UNSET_DELIVERY | document
        return documents.compact(document) if document else ""
    return text
