"""JSON documents inside attributes, which AWS does not hand back byte for byte."""

import json

from emulator.calls import AwsError, Json


def parse(text: str, refusal: AwsError) -> Json:
    try:
        document = json.loads(text)
    except ValueError as error:
        raise refusal from error
    if not isinstance(document, dict):
        raise refusal
    return document


def compact(document: Json) -> str:
    return json.dumps(document, separators=(",", ":"), ensure_ascii=False)
