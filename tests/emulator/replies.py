"""Results and errors in each service's wire format."""

import base64
import json
import re
import uuid
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from emulator.calls import AwsError, Call, Json, Reply
from emulator.models import PROTOCOLS, error_shapes, operation_model, service_model

_JSON_TYPES = {
    **dict.fromkeys(("dynamodb", "sqs"), "application/x-amz-json-1.0"),
    **dict.fromkeys(("acm", "ecr", "kms", "logs", "secretsmanager"), "application/x-amz-json-1.1"),
}
_XSI = "http://www.w3.org/2001/XMLSchema-instance"
_XML_CODE = re.compile(rb"<Code>([^<]*)</Code>")
# botocore's model lacks these names of a reply's root. They are from AWS's SDK for Rust, which checks them.
_XML_ROOTS = {
    "GetBucketAccelerateConfiguration": "AccelerateConfiguration",
    "GetBucketAcl": "AccessControlPolicy",
    "GetBucketCors": "CORSConfiguration",
    "GetBucketLifecycleConfiguration": "LifecycleConfiguration",
    "GetBucketLogging": "BucketLoggingStatus",
    "GetBucketRequestPayment": "RequestPaymentConfiguration",
    "GetBucketTagging": "Tagging",
    "GetBucketVersioning": "VersioningConfiguration",
    "GetBucketWebsite": "WebsiteConfiguration",
    "ListBucketAnalyticsConfigurations": "ListBucketAnalyticsConfigurationResult",
    "ListBucketInventoryConfigurations": "ListInventoryConfigurationsResult",
    "ListBucketMetricsConfigurations": "ListMetricsConfigurationsResult",
    "ListBuckets": "ListAllMyBucketsResult",
}


def result_reply(call: Call, result: Json) -> Reply:
    """Members that the output shape lacks are left out, so services may keep private ones in their records."""
    shape = operation_model(call.service, call.operation).output_shape
    if PROTOCOLS[call.service] == "rest-xml":
        return _rest_xml_reply(call, shape, result)
    if PROTOCOLS[call.service] != "query":
        return _json_reply(call, 200, _json(shape, result) if shape else {})
    request_id = str(uuid.uuid4())
    namespace = service_model(call.service).metadata["xmlNamespace"]
    content = _xml(shape, result, f"{call.operation}Result") if shape else ""
    return _xml_reply(
        200,
        request_id,
        f'<{call.operation}Response xmlns="{namespace}">{content}'
        f"<ResponseMetadata><RequestId>{request_id}</RequestId></ResponseMetadata></{call.operation}Response>",
    )


def error_reply(call: Call, code: str, status: int = 400, message: str = "Injected by a test") -> Reply:
    protocol, request_id = PROTOCOLS.get(call.service, "json"), str(uuid.uuid4())
    fault = "Sender" if status < 500 else "Receiver"
    if call.service == "s3" and protocol == "rest-xml":
        if call.operation.startswith("Head"):
            # A reply to HEAD has no body. The header is for the call log; SDKs go by the status.
            return Reply(status, {"x-amz-error-code": code})
        detail = f"<Code>{escape(code)}</Code><Message>{_text(message)}</Message><RequestId>{request_id}</RequestId>"
        return _xml_reply(status, request_id, f"<Error>{detail}</Error>")
    if protocol in ("ec2", "query", "rest-xml"):
        detail = f"<Code>{escape(code)}</Code><Message>{_text(message)}</Message>"
        if protocol == "ec2":
            body = f"<Response><Errors><Error>{detail}</Error></Errors><RequestID>{request_id}</RequestID></Response>"
        else:
            error = f"<Error><Type>{fault}</Type>{detail}</Error>"
            body = f"<ErrorResponse>{error}<RequestId>{request_id}</RequestId></ErrorResponse>"
        return _xml_reply(status, request_id, body)
    if protocol == "rest-json":
        return _json_reply(call, status, {"message": message}, {"x-amzn-ErrorType": code})
    if call.service != "sqs":
        return _json_reply(call, status, {"__type": code, "message": message}, {"x-amzn-ErrorType": code})
    # SQS names an error twice: by shape in the body, and by its older query code in a header, which SDKs report.
    shape = error_shapes("sqs").get(code)
    name, query_code = (shape.name, shape.error_code) if shape else (code, code)
    document = {"__type": f"com.amazonaws.sqs#{name}", "message": message}
    return _json_reply(call, status, document, {"x-amzn-query-error": f"{query_code};{fault}"})


def failure_reply(call: Call, error: AwsError) -> Reply:
    """Takes the wire code and the status from the model, where it has the error."""
    shape = error_shapes(call.service).get(error.code) if error.status is None else None
    if shape is None:
        return error_reply(call, error.code, error.status or 400, error.message)
    status = shape.metadata.get("error", {}).get("httpStatusCode", 400)
    return error_reply(call, shape.error_code, status, error.message)


def error_code_of(reply: Reply) -> str | None:
    if reply.status < 300:
        return None
    for name in ("x-amzn-query-error", "x-amzn-ErrorType", "x-amz-error-code"):
        if header := reply.headers.get(name):
            return header.partition(";")[0]
    code = _XML_CODE.search(reply.body)
    return code[1].decode() if code else None


def _rest_xml_reply(call: Call, shape: Any, result: Json) -> Reply:
    status = operation_model(call.service, call.operation).http.get("responseCode", 200)
    if shape is None:
        return Reply(status)
    headers, body = {}, ""
    for _, member, value in _present(shape, result):
        if member.serialization.get("location") == "header":
            headers[member.serialization["name"]] = str(value).lower() if isinstance(value, bool) else value
    if name := shape.serialization.get("payload"):
        member = shape.members[name]
        root = _XML_ROOTS.get(call.operation, member.name)
        body = result[name] if member.type_name == "string" else _xml(member, result[name], root)
    elif call.operation == "GetBucketLocation":
        body = _xml(shape.members["LocationConstraint"], result["LocationConstraint"], "LocationConstraint")
    elif any("location" not in member.serialization for member in shape.members.values()):
        body = _xml(shape, result, _XML_ROOTS.get(call.operation, shape.name))
    return Reply(status, headers, body.encode())


def _xml_reply(status: int, request_id: str, body: str) -> Reply:
    return Reply(status, {"Content-Type": "text/xml", "x-amzn-RequestId": request_id}, body.encode())


def _json_reply(call: Call, status: int, document: Json, extra: dict[str, str] | None = None) -> Reply:
    headers = {"Content-Type": _JSON_TYPES.get(call.service, "application/json"), "x-amzn-RequestId": str(uuid.uuid4())}
    return Reply(status, headers | (extra or {}), json.dumps(document).encode())


def _present(shape: Any, value: Json) -> list[tuple[str, Any, Any]]:
    members = shape.members.items()
    return [(name, member, value[name]) for name, member in members if value.get(name) is not None]


def _json(shape: Any, value: Any) -> Any:
    match shape.type_name:
        case "structure":
            return {name: _json(member, item) for name, member, item in _present(shape, value)}
        case "list":
            return [_json(shape.member, item) for item in value]
        case "map":
            return {key: _json(shape.value, item) for key, item in value.items()}
        case "timestamp":
            return round(_aware(value).timestamp(), 3)
    return _scalar(shape, value)


def _xml(shape: Any, value: Any, tag: str) -> str:
    attributes = content = ""
    match shape.type_name:
        case "structure":
            for name, member, item in _present(shape, value):
                wire_name = member.serialization.get("name", name)
                if member.serialization.get("xmlAttribute"):
                    attributes += f' xmlns:xsi="{_XSI}" {wire_name}={quoteattr(item)}'
                elif "location" not in member.serialization:
                    content += _xml(member, item, wire_name)
        case "list" if shape.serialization.get("flattened"):
            return "".join(_xml(shape.member, item, tag) for item in value)
        case "list":
            item_tag = shape.member.serialization.get("name", "member")
            content = "".join(_xml(shape.member, item, item_tag) for item in value)
        case "timestamp" if isinstance(value, str):
            content = _text(value)
        case "map":
            pairs = (_xml(shape.key, key, "key") + _xml(shape.value, item, "value") for key, item in value.items())
            content = "".join(f"<entry>{pair}</entry>" for pair in pairs)
        case "timestamp":
            content = _aware(value).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        case "boolean":
            content = "true" if value else "false"
        case _:
            content = _text(str(_scalar(shape, value)))
    return f"<{tag}{attributes}>{content}</{tag}>"


def _scalar(shape: Any, value: Any) -> Any:
    match shape.type_name:
        case "integer" | "long":
            return int(value)
        case "float" | "double":
            return float(value)
        case "boolean":
            return bool(value)
        case "blob":
            return base64.b64encode(value.encode() if isinstance(value, str) else value).decode()
    return str(value)


def _text(text: str) -> str:
    # An XML parser would turn a bare carriage return into a line feed.
    return escape(text, {"\r": "&#xD;"})


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
