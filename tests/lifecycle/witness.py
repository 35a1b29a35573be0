"""A resource as boto3 sees it. tack-testkit uses this too, so it needs nothing of the local stack."""

import re
from abc import ABC, abstractmethod
from typing import Any

import jmespath
import jmespath.functions
from botocore.exceptions import ClientError

from emulator.models import model_name
from lifecycle.matching import Object, mismatches, tag_map

# Instances have a colon for the slash.
OWN_PREFIXES = ("services.k8s.aws/", "services.k8s.aws:")
_EXPRESSION = re.compile(r"\$(?:(spec|status|read)|(\w+)/([a-z0-9-]+))\.(.+)")


class _Functions(jmespath.functions.Functions):  # type: ignore[misc]
    @jmespath.functions.signature({"types": ["string"]})  # type: ignore[untyped-decorator]
    def _func_last_segment(self, text: str) -> str:
        return text.rpartition("/")[2]


class Witness(ABC):
    """`reads` and `tags` are a case's `read` and `tags`. `tag_field` is where the spec has its tags."""

    def __init__(self, service: str, reads: dict[str, Object], tags: str, tag_field: str) -> None:
        self.service, self.reads, self.tags, self.tag_field = service, reads, tags, tag_field
        self.spec: Object = {}
        """As it was last written by the test."""
        self.replies: Object = {}

    @property
    @abstractmethod
    def live(self) -> Object:
        """The object under test."""

    @abstractmethod
    def other(self, kind: str, name: str) -> Object:
        """One of the objects that the case needs."""

    @abstractmethod
    def client(self, service: str) -> Any:
        """A boto3 client."""

    def call(self, step: Object) -> Any:
        client = self.client(model_name(step.get("service", self.service)))
        try:
            reply = getattr(client, step["call"])(**self.filled(step.get("with", {})))
        except ClientError as error:
            if error.response["Error"]["Code"] == step.get("absent"):
                return None
            raise
        del reply["ResponseMetadata"]
        return jmespath.search(step.get("take", "@"), reply)

    def read(self) -> Object:
        self.replies = {}
        for name, step in self.reads.items():
            self.replies[name] = self.call(step)
        return self.replies

    def problems(self, shows: Object) -> list[str]:
        """How AWS differs from `shows` and from the spec's tags."""
        replies = self.read()
        problems = list(mismatches(self.filled(shows), replies))
        if self.tags:
            tags = tag_map(jmespath.search(self.tags, replies))
            wanted = tag_map(jmespath.search(self.tag_field, self.spec))
            if {key: text for key, text in tags.items() if not key.startswith((*OWN_PREFIXES, "aws:"))} != wanted:
                problems.append(f"tags: expected {wanted}, but AWS shows {tags}")
            if sum(f"{prefix}owner" in tags for prefix in OWN_PREFIXES) != 1:
                problems.append(f"tags: expected one owner tag among {tags}")
        return problems

    def filled(self, value: Any) -> Any:
        """`value`, with each `$...` expression replaced."""
        if isinstance(value, dict):
            return {key: self.filled(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.filled(inner) for inner in value]
        if not isinstance(value, str) or not (parts := _EXPRESSION.fullmatch(value)):
            return value
        part, kind, name, expression = parts.groups()
        if part == "read":
            source = self.replies
        elif part:
            source = self.live[part]
        else:
            source = self.other(kind, name)
        found = jmespath.search(expression, source, jmespath.Options(custom_functions=_Functions()))
        assert found is not None, f"{value} has no value"
        return found
