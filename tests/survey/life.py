"""One kind's life, in three runs that each start from an empty account."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jmespath

from survey import cloud
from survey.cloud import Json
from survey.engine import Call, Engine, LifeError
from survey.examples import Examples

EDITED = "edited1"
FREE_TEXTS = ("description", "comment", "displayname")
READS = ("READ_ONE", "READ_MANY", "GET")


@dataclass
class Result:
    failures: list[str] = field(default_factory=list)
    """Each starts with its step."""
    was_edited: bool = False
    leaks: bool = False
    duplicates: bool = False


def operations(part: Any) -> set[str]:
    """Those that a part of a description calls."""
    if isinstance(part, dict):
        return {part["operation"]} if "operation" in part else operations(list(part.values()))
    return {name for item in part for name in operations(item)} if isinstance(part, list) else set()


def is_served(service: str, kind: Json) -> bool:
    """Whether moto has the operations that create, find, read, tag and delete the kind."""
    reads = [read for read in kind.get("reads", []) if not read.get("whenUsed")]
    needed = operations([reads, *(kind.get(part) for part in ("create", "searches", "read", "tags", "delete"))])
    return all(cloud.serves(service, operation) for operation in needed)


def live(folder: Path, description: Json, kind: Json, *, edited: bool) -> Result:
    result = Result()
    for story in (Run.undisturbed, Run.lost_reply, Run.lost_reply_and_delete):
        cloud.reset()
        run = Run(Engine(folder), Examples(folder, edited=edited), description, kind, result)
        with run.step("what it needs"):
            run.prepare(run.examples.manifest(kind["kind"]), set())
            story(run)
        run.engine.close()
        if not run.successes("create"):
            break
    return result


@dataclass
class Run:
    engine: Engine
    examples: Examples
    description: Json
    kind: Json
    result: Result
    manifest: Json = field(default_factory=dict)

    def undisturbed(self) -> None:
        with self.step("create"):
            self.engine.order("create", self.manifest, self.manifest)
            self.engine.settle(self.manifest)
        if not self.result.failures:
            with self.step("silence"):
                self.stay_silent()
            with self.step("edit"):
                for patch, is_read in self.edits():
                    self.edit(patch, is_read=is_read)
        self.delete("delete")

    def lost_reply(self) -> None:
        with self.step("lost reply"):
            self.lose_the_creates_reply()
            self.engine.settle(self.manifest)
            self.stay_silent()
        self.delete("delete after a lost reply")

    def lost_reply_and_delete(self) -> None:
        with self.step("lost reply"):
            self.lose_the_creates_reply()
        self.delete("delete straight after a lost reply")

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        try:
            yield
        except LifeError as failure:
            self.result.failures.append(f"{name}: {failure}")

    def prepare(self, manifest: Json, made: set[str]) -> None:
        """Creates the Secrets and the objects that the example names."""
        kind = next(it for it in self.description["kinds"] if it["kind"] == manifest["kind"])
        for value in manifest["spec"].values():
            if isinstance(value, dict) and value.keys() == {"name", "key"}:
                self.engine.order("secret", manifest, value | {"value": "Example-password-1"})
        for reference in kind.get("references", []):
            target = reference["target"]["kind"]
            if reference["path"] in manifest["spec"] and target not in made:
                made.add(target)
                parent = self.examples.manifest(target)
                self.prepare(parent, made)
                self.engine.order("create", parent, parent)
                self.engine.settle(parent)
        self.manifest = manifest
        self.engine.calls.clear()

    def successes(self, part: str) -> list[Call]:
        operation = self.kind[part]["call"]["operation"]
        return [call for call in self.engine.calls if call.operation == operation and "reply" in call.answer]

    def writes(self, since: int) -> list[str]:
        known = self.description["operations"]
        return [it.operation for it in self.engine.calls[since:] if known[it.operation].get("purpose") not in READS]

    def stay_silent(self) -> None:
        start = len(self.engine.calls)
        self.engine.order("restart", self.manifest)
        verdict = self.engine.order("reconcile", self.manifest, "resync")["verdict"]
        if verdict != "Ready" or self.writes(start):
            raise LifeError(f"a drift check ends as {verdict}, with the writes {self.writes(start)}")

    def edits(self) -> Iterator[tuple[Json, bool]]:
        """Another tag, and another value in one field. With each, whether AWS should then show it."""
        if tags := self.kind.get("tags"):
            pair = tags.get("pair")
            patch: Any = [dict(zip(pair, ("team", EDITED), strict=True))] if pair else {"team": EDITED}
            for name in reversed(tags["field"].split(".")):
                patch = {name: patch}
            yield patch, True
        routes = self.kind.get("routes", [])
        served = [it for it in routes if all(cloud.serves(self.engine.service, name) for name in operations(it))]
        values = {name: self.other_value(name) for route in served for name in route["fields"]}
        # Text comes before a switch, which may need other fields to go with it.
        for name in sorted(values, key=lambda name: isinstance(values[name], bool)):
            if values[name] is not None:
                is_read = any(it["path"] == name and "read" in it for it in self.kind["fields"])
                yield {name: values[name]}, is_read and isinstance(values[name], str)
                return

    def other_value(self, name: str) -> Any:
        """For a field of a sort that takes a value which needs no knowledge of the service."""
        node, value = self.kind["spec"]["members"].get(name, {"type": ""}), self.manifest["spec"].get(name)
        if node.get("compare") == "policy" and value:
            return json.dumps(json.loads(value) | {"Id": EDITED})
        if node.get("type") == "boolean" and isinstance(value, bool):
            return not value
        is_free = name.lower().removeprefix(self.kind["kind"].lower()) in FREE_TEXTS
        return EDITED if is_free and not node.keys() & {"type", "enum"} else None

    def edit(self, patch: Json, *, is_read: bool) -> None:
        start, self.result.was_edited = len(self.engine.calls), True
        self.engine.order("patch", self.manifest, {"spec": patch})
        self.engine.settle(self.manifest)
        if not self.writes(start):
            raise LifeError(f"{patch} never reached AWS")
        start = len(self.engine.calls)
        self.stay_silent()
        if is_read and EDITED not in json.dumps([call.answer for call in self.engine.calls[start:]]):
            raise LifeError(f"AWS does not show {patch}")

    def lose_the_creates_reply(self) -> None:
        self.engine.loses_reply_to = self.kind["create"]["call"]["operation"]
        self.engine.order("create", self.manifest, self.manifest)
        self.engine.order("reconcile", self.manifest, "change")
        self.engine.order("restart", self.manifest)

    def resources_made(self) -> int:
        """Creates that gave the same keys made one resource."""
        paths = [key["created"].split(".") for key in self.kind["identity"] if "created" in key]
        queries = [".".join(f'"{name}"' for name in path) for path in paths]
        replies = [call.answer["reply"] for call in self.successes("create")]
        return len({json.dumps([jmespath.search(query, reply) for query in queries]) for reply in replies})

    def delete(self, step: str) -> None:
        """Also judges the whole run for leaks and duplicates, whether or not its steps have passed."""
        with self.step(step):
            self.engine.order("delete", self.manifest)
            if self.engine.order("restart", self.manifest)["object"]:
                self.engine.settle(self.manifest)
            if self.resources_made() and self.is_left():
                self.result.leaks = True
                raise LifeError("LEAK: the object has gone, and the resource has not")
        if self.resources_made() > 1:
            self.result.duplicates = True
            self.result.failures.append(f"{step}: DUPLICATE: {self.resources_made()} resources were made")

    def is_left(self) -> bool:
        """Whether no delete succeeded, or the last read before it still gets the same reply."""
        if not (deletes := self.successes("delete")):
            return True
        earlier = self.engine.calls[: self.engine.calls.index(deletes[0])]
        reads = [call for call in self.successes("read") if call in earlier]
        return any(
            cloud.call(self.engine.service, self.engine.keys, it.operation, it.given) == it.answer for it in reads[-1:]
        )
