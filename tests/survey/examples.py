"""The examples that `init` wrote, with the edits of `examples.yaml`."""

import re
from pathlib import Path
from typing import Any

import jmespath
import yaml

from survey import cloud
from survey.cloud import Json

EDITS = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_text())


class Examples:
    """For one run in one empty account. What an example names there is created when it is first named."""

    def __init__(self, folder: Path, *, edited: bool) -> None:
        self.folder, self.edited = folder, edited
        self.existing: Json = {}

    def manifest(self, kind: str) -> Json:
        manifest: Json = yaml.safe_load((self.folder / f"examples/{kind.lower()}.yaml").read_text())
        if self.edited:
            spec = manifest["spec"] | EDITS["specs"].get(f"{self.folder.name}/{kind}", {})
            manifest["spec"] = self._filled({name: value for name, value in spec.items() if value is not None})
        return manifest

    def _filled(self, value: Any) -> Any:
        match value:
            case dict():
                return {name: self._filled(inner) for name, inner in value.items()}
            case list():
                return [self._filled(item) for item in value]
            case str():
                text = EDITS["placeholders"].get(value, value)
                return re.sub(r"\$\((\w+)\)", lambda found: self._existing(found[1]), text)
        return value

    def _existing(self, name: str) -> str:
        if name not in self.existing:
            recipe = EDITS["existing"][name]
            service, method = recipe["call"].split(".")
            reply = getattr(cloud.client(service), method)(**self._filled(recipe.get("with", {})))
            self.existing[name] = jmespath.search(recipe["take"], reply)
        return str(self.existing[name])
