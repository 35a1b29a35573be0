"""SQS: moto's queues and tags. Attributes and messages are kept here: moto checks few, and has its own clock."""

import hashlib
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from moto.sqs.models import sqs_backends

from emulator import clock, documents
from emulator.calls import AwsError, Json, gap
from emulator.moto_bridge import forget, moto
from emulator.service import Operations, Request

_operations = Operations()
# When each deleted queue's name becomes free again, by account.
_reserved: dict[str, dict[tuple[str, str], float]] = {}

_TAG_LIMIT = 50
_RANGES = {
    "DelaySeconds": range(901),
    "KmsDataKeyReusePeriodSeconds": range(60, 86401),
    "MaximumMessageSize": range(1024, 1048577),
    "MessageRetentionPeriod": range(60, 1209601),
    "ReceiveMessageWaitTimeSeconds": range(21),
    "VisibilityTimeout": range(43201),
}
_CHOICES = {
    "ContentBasedDeduplication": ("true", "false"),
    "DeduplicationScope": ("queue", "messageGroup"),
    "FifoQueue": ("true",),
    "FifoThroughputLimit": ("perQueue", "perMessageGroupId"),
    "SqsManagedSseEnabled": ("true", "false"),
}
_CLEARABLE = ("KmsMasterKeyId", "Policy", "RedriveAllowPolicy", "RedrivePolicy")
_DEFAULTS = {
    "DelaySeconds": "0",
    "MaximumMessageSize": "1048576",
    "MessageRetentionPeriod": "345600",
    "ReceiveMessageWaitTimeSeconds": "0",
    "SqsManagedSseEnabled": "true",
    "VisibilityTimeout": "30",
}
_FIFO_DEFAULTS = {
    "ContentBasedDeduplication": "false",
    "DeduplicationScope": "queue",
    "FifoQueue": "true",
    "FifoThroughputLimit": "perQueue",
}


@dataclass(slots=True)
class _Message:
    id: str
    body: str
    sent_at: float
    visible_at: float
    receipt: str | None = None

    @property
    def digest(self) -> str:
        return hashlib.md5(self.body.encode(), usedforsecurity=False).hexdigest()


def handle(request: Request) -> Json:
    # moto would act on its own copy of the messages and the policy, which nothing here reads.
    if request.operation not in _operations and ("Message" in request.operation or "Permission" in request.operation):
        raise gap(f"sqs {request.operation} is not emulated")
    if "QueueUrl" in request.input:
        _queue(request)
    return _operations.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(sqs_backends, account)
    forget(_reserved, account)


def inventory(account: str, region: str) -> list[str]:
    return [queue.queue_arn for queue in sqs_backends[account][region].queues.values()]


@_operations.on("CreateQueue")
def _create_queue(request: Request) -> Json:
    name, attributes, tags = request["QueueName"], request.get("Attributes", {}), request.get("tags", {})
    backend, fifo = _backend(request), attributes.get("FifoQueue", "").lower() == "true"
    if fifo != name.endswith(".fifo"):
        raise AwsError("InvalidParameterValue", "The name of a queue must end with .fifo exactly when it is FIFO.")
    _check_tags(tags)
    if queue := backend.queues.get(name):
        for key, value in _applied(request, queue.settings).items() ^ queue.settings.items():
            message = f"A queue already exists with the same name and a different value for attribute {key}: {value}"
            raise AwsError("QueueNameExists", message)
        if tags and tags != queue.tags:
            raise AwsError("QueueNameExists", "A queue already exists with the same name and different tags")
    else:
        if clock.now(request.account) < _reserved.get(request.account, {}).get((request.region, name), 0):
            message = (
                "You must wait 60 seconds after deleting a queue before you can create another with the same name."
            )
            raise AwsError("QueueDeletedRecently", message)
        settings = _applied(request, _DEFAULTS | (_FIFO_DEFAULTS if fifo else {}))
        queue = backend.create_queue(name, tags, FifoQueue=str(fifo))
        queue.settings, queue.held = settings, []
    return {"QueueUrl": f"{request.endpoint}/{request.account}/{name}"}


@_operations.on("GetQueueAttributes")
def _get_attributes(request: Request) -> Json:
    queue, names = _queue(request), request.get("AttributeNames", [])
    attributes = queue.settings | _counts(request) | {"QueueArn": queue.queue_arn}
    attributes["CreatedTimestamp"] = str(int(queue.created_timestamp))
    attributes["LastModifiedTimestamp"] = str(int(queue.last_modified_timestamp))
    return {"Attributes": {name: value for name, value in attributes.items() if {name, "All"} & set(names)} or None}


@_operations.on("SetQueueAttributes")
def _set_attributes(request: Request) -> Json:
    queue = _queue(request)
    if not request["Attributes"]:
        raise AwsError("MissingParameter", "The request must contain the parameter Attribute.Name.")
    queue.settings, queue.last_modified_timestamp = _applied(request, queue.settings), clock.now(request.account)
    return {}


@_operations.on("TagQueue")
def _tag_queue(request: Request) -> Json:
    _check_tags(_queue(request).tags | request["Tags"])
    return moto(request)


@_operations.on("ListQueueTags")
def _list_tags(request: Request) -> Json:
    return {"Tags": _queue(request).tags or None}


@_operations.on("DeleteQueue")
def _delete_queue(request: Request) -> Json:
    free_at = clock.now(request.account) + clock.transition_seconds()
    _reserved.setdefault(request.account, {})[request.region, _queue(request).name] = free_at
    return moto(request)


@_operations.on("SendMessage")
def _send_message(request: Request) -> Json:
    queue, now = _queue(request), clock.now(request.account)
    if queue.fifo_queue or request.get("MessageAttributes"):
        raise gap("sqs SendMessage is emulated only for plain messages on standard queues")
    message = _Message(str(uuid4()), request["MessageBody"], now, now + _seconds(request, "DelaySeconds"))
    queue.held.append(message)
    return {"MessageId": message.id, "MD5OfMessageBody": message.digest}


@_operations.on("ReceiveMessage")
def _receive_messages(request: Request) -> Json:
    """Answers at once, whatever the wait time, and never moves a message to a dead-letter queue."""
    now, limit = clock.now(request.account), request.get("MaxNumberOfMessages", 1)
    if not 1 <= limit <= 10:
        raise AwsError("InvalidParameterValue", "MaxNumberOfMessages must be from 1 to 10.")
    hidden_until, received = now + _seconds(request, "VisibilityTimeout"), []
    for message in [message for message in _messages(request) if message.visible_at <= now][:limit]:
        message.visible_at, message.receipt = hidden_until, str(uuid4())
        content = {"Body": message.body, "MD5OfBody": message.digest}
        received.append({"MessageId": message.id, "ReceiptHandle": message.receipt} | content)
    return {"Messages": received or None}


@_operations.on("DeleteMessage")
def _delete_message(request: Request) -> Json:
    # AWS's model says that an outdated receipt succeeds, and may delete nothing.
    _queue(request).held = [message for message in _messages(request) if message.receipt != request["ReceiptHandle"]]
    return {}


@_operations.on("PurgeQueue")
def _purge_queue(request: Request) -> Json:
    _queue(request).held = []
    return {}


def _messages(request: Request) -> list[_Message]:
    queue = _queue(request)
    oldest = clock.now(request.account) - int(queue.settings["MessageRetentionPeriod"])
    return [message for message in queue.held if message.sent_at > oldest]


def _counts(request: Request) -> dict[str, str]:
    now, counts = clock.now(request.account), {"": 0, "Delayed": 0, "NotVisible": 0}
    for message in _messages(request):
        counts["" if message.visible_at <= now else "NotVisible" if message.receipt else "Delayed"] += 1
    return {f"ApproximateNumberOfMessages{which}": str(count) for which, count in counts.items()}


def _seconds(request: Request, name: str) -> int:
    """The request's own value, or else the queue's."""
    seconds = int(request.get(name, _queue(request).settings[name]))
    if seconds not in _RANGES[name]:
        raise AwsError("InvalidParameterValue", f"Value {seconds} for parameter {name} is invalid.")
    return seconds


def _backend(request: Request) -> Any:
    return sqs_backends[request.account][request.region]


def _queue(request: Request) -> Any:
    """moto would go by the name alone, whichever account the URL names."""
    prefix, _, name = request["QueueUrl"].rpartition("/")
    if prefix and not prefix.endswith(f"/{request.account}"):
        raise AwsError("QueueDoesNotExist", "The specified queue does not exist.")
    return _backend(request).get_queue(name)


def _check_tags(tags: dict[str, str]) -> None:
    if len(tags) > _TAG_LIMIT or any(key.lower().startswith("aws:") for key in tags):
        raise AwsError("InvalidParameterValue", f"A queue takes at most {_TAG_LIMIT} tags, none beginning with aws:")


def _applied(request: Request, current: dict[str, str]) -> dict[str, str]:
    fifo = "FifoQueue" in current
    changes = {name: _value(request, name, text, fifo) for name, text in request.get("Attributes", {}).items()}
    managed = changes.get("SqsManagedSseEnabled") == "true"
    if changes.get("KmsMasterKeyId"):
        if managed:
            # LocalStack's recording has this code, though it is the values that clash.
            raise AwsError("InvalidAttributeName", "A queue takes a KMS key or SQS's own encryption, but not both.")
        changes["SqsManagedSseEnabled"] = "false"
    elif managed:
        changes["KmsMasterKeyId"] = ""
    # In LocalStack's recording, clearing the key leaves SQS's own encryption off, and hides the reuse period.
    settings = {name: value for name, value in (current | changes).items() if value}
    if "KmsMasterKeyId" in settings:
        settings.setdefault("KmsDataKeyReusePeriodSeconds", "300")
    else:
        settings.pop("KmsDataKeyReusePeriodSeconds", None)
    if settings.get("FifoThroughputLimit") == "perMessageGroupId" and settings["DeduplicationScope"] != "messageGroup":
        raise _bad_value("FifoThroughputLimit", "perMessageGroupId needs DeduplicationScope messageGroup.")
    return settings


def _value(request: Request, name: str, text: str, fifo: bool) -> str:
    if name not in (*_RANGES, *_CHOICES, *_CLEARABLE) or (name in _FIFO_DEFAULTS and not fifo):
        raise AwsError("InvalidAttributeName", f"Unknown Attribute {name}.")
    if name in _RANGES:
        if not (text.isdecimal() and int(text) in _RANGES[name]):
            raise _bad_value(name)
        return str(int(text))
    if name in _CHOICES:
        choice = text.lower() if text.lower() in ("true", "false") else text
        if choice not in _CHOICES[name]:
            raise _bad_value(name)
        return choice
    if not text or name == "KmsMasterKeyId":
        return text
    document = documents.parse(text, _bad_value(name, "It is not a JSON object."))
    if name == "RedrivePolicy":
        return documents.compact(_redrive_policy(request, document, fifo)) if document else ""
    if name == "Policy":
        if not document.get("Statement"):
            raise _bad_value(name, "It has no statement.")
        # SQS fills in the older version: terraform-provider-aws#24046.
        document = {"Version": "2008-10-17"} | document
    if name == "RedriveAllowPolicy" and document.get("redrivePermission") not in ("allowAll", "denyAll", "byQueue"):
        raise _bad_value(name, "redrivePermission must be allowAll, denyAll or byQueue.")
    return documents.compact(document)


def _redrive_policy(request: Request, document: Json, fifo: bool) -> Json:
    arn, count = str(document.get("deadLetterTargetArn")), str(document.get("maxReceiveCount", 10))
    target = _backend(request).queues.get(arn.rpartition(":")[2])
    if not count.isdecimal() or not 1 <= int(count) <= 1000:
        reason = "maxReceiveCount must be from 1 to 1000."
    elif target is None or target.queue_arn != arn:
        reason = "Dead letter target does not exist."
    elif target.fifo_queue != fifo:
        reason = "Dead-letter queue must be same type of queue as the source."
    else:
        return {"deadLetterTargetArn": arn, "maxReceiveCount": int(count)}
    message = f"Value {documents.compact(document)} for parameter RedrivePolicy is invalid. Reason: {reason}"
    raise AwsError("InvalidParameterValue", message)


def _bad_value(name: str, reason: str = "") -> AwsError:
    return AwsError("InvalidAttributeValue", f"Invalid value for the parameter {name}. {reason}".strip())
