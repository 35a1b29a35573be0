"""The examples and cases of every service, and the objects that each case needs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from json import loads
from typing import Any

from harness import ROOT, Object, load_yaml, services

Name = tuple[str, str, str]
"""An object's service, kind and name."""


@dataclass(frozen=True)
class Case:
    """A case file, or one of its variants. README.md describes the parts."""

    example: Object
    variant: str = ""
    objects: list[Object] = field(default_factory=list)
    read: dict[str, Object] = field(default_factory=dict)
    tags: str = ""
    created: Object = field(default_factory=dict)
    drift: list[Object] = field(default_factory=list)
    neighbour: Object = field(default_factory=dict)
    fixed: list[Object] = field(default_factory=list)
    edits: list[Object] = field(default_factory=list)
    adopt: dict[str, str] = field(default_factory=dict)
    untested: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return "-".join(filter(None, [service_of(self.example), self.example["kind"], self.variant]))

    def starting_from(self, patch: Object, **parts: Any) -> "Case":
        """Another object of the same kind, which is read and adopted in the same way."""
        example = self.example | {"spec": merged(self.example["spec"], patch)}
        shared: Object = {"read": self.read, "tags": self.tags, "adopt": self.adopt}
        return Case(example, **shared | parts)

    def specs(self) -> list[Object]:
        """The example's spec, and what each edit makes of it."""
        specs = [self.example["spec"]]
        for edit in self.edits:
            specs.append(merged(specs[-1], edit.get("spec", {})))
        return specs

    def needs(self) -> list[Object]:
        """The case's own objects, and every example that is reached by references."""
        known = examples() | {name_of(obj): obj for obj in self.objects}
        specs = self.specs() + [merged(self.example["spec"], patch) for patch in self.fixed]
        pending = [name for spec in specs for name in targets(self.example | {"spec": spec})]
        pending += map(name_of, self.objects)
        found: dict[Name, Object] = {}
        while pending:
            name = pending.pop()
            if name not in found and name != name_of(self.example):
                if name not in known:
                    raise LookupError(f"{self} refers to {'/'.join(name)}, which no example or object defines")
                found[name] = known[name]
                pending += targets(known[name]) if has_controller(known[name]) else []
        return list(found.values())


def service_of(obj: Object) -> str:
    return str(obj["apiVersion"].partition(".")[0])


def has_controller(obj: Object) -> bool:
    """A case may also need a Kubernetes Secret."""
    return service_of(obj) != "v1"


def name_of(obj: Object) -> Name:
    return service_of(obj), obj["kind"], obj["metadata"]["name"]


def merged(value: Any, patch: Any) -> Any:
    """The result of a JSON merge patch."""
    if not isinstance(patch, dict):
        return patch
    base = value if isinstance(value, dict) else {}
    changed = {key: merged(base.get(key), inner) for key, inner in patch.items() if inner is not None}
    return {key: inner for key, inner in base.items() if key not in patch} | changed


def values_at(value: Any, path: str) -> list[Any]:
    """Every value at a dotted path, through lists."""
    if isinstance(value, list):
        return [found for item in value for found in values_at(item, path)]
    if not path:
        return [value]
    key, _, rest = path.partition(".")
    return values_at(value[key], rest) if isinstance(value, dict) and key in value else []


@cache
def descriptions(service: str) -> dict[str, Object]:
    """What the generator says of each kind."""
    described = loads((ROOT / "services" / service / "src/generated/description.json").read_text())
    return {kind["kind"]: kind for kind in described["kinds"]}


def description(obj: Object) -> Object:
    return descriptions(service_of(obj))[obj["kind"]]


def targets(obj: Object) -> Iterator[Name]:
    for reference in description(obj).get("references", []):
        target = reference["target"]
        for name in values_at(obj["spec"], reference["path"] + ".from.name"):
            yield target["group"].partition(".")[0], target["kind"], name


@cache
def examples() -> dict[Name, Object]:
    files = sorted(ROOT.glob("services/*/examples/*.yaml"))
    return {name_of(obj): obj for file in files for obj in load_yaml(file)}


@cache
def cases_of(service: str, kind: str) -> list[Case]:
    """The kind's case and then its variants, or nothing if it has no example."""
    example, file = (ROOT / "services" / service / part / f"{kind.lower()}.yaml" for part in ("examples", "lifecycle"))
    if not example.exists():
        return []
    [parts] = (load_yaml(file) if file.exists() else []) or [{}]
    variants = parts.pop("variants", {})
    main = Case(load_yaml(example)[0], **parts)
    return [main] + [
        main.starting_from(variant.pop("spec", {}), variant=name, **variant) for name, variant in variants.items()
    ]


def case(name: str) -> Case:
    """The case that is printed like this, as in `iam-Role`."""
    service, kind, *_ = name.split("-")
    return next(found for found in cases_of(service, kind) if str(found) == name)


def every_kind() -> list[tuple[str, str]]:
    return [(service, kind) for service in services() for kind in descriptions(service)]


def every_case() -> list[Case]:
    return [found for service, kind in every_kind() for found in cases_of(service, kind)]
