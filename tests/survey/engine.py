"""The real engine and a cluster in memory, at the end of a pipe. `crates/testkit/src/pipe.rs` is that end."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import binary
from survey import cloud
from survey.cloud import Json

MOST_RECONCILES = 25
# Later reconciles come late, so that the engine gets to the end of each doubt that it waits out.
PUNCTUAL_RECONCILES, LATENESS_SECONDS = 10, 100


class LifeError(Exception):
    """A step that did not end as it should."""


@dataclass(eq=False)
class Call:
    operation: str
    given: Json
    answer: Json


class Engine:
    """Serves what `tack-generate survey --into` wrote to `folder`."""

    def __init__(self, folder: Path) -> None:
        self.service = folder.name
        self.keys: dict[str, str] = json.loads((folder / "members.json").read_text())
        self.calls: list[Call] = []
        self.loses_reply_to = ""
        """The next success of this operation is not reported."""
        program = binary("tack-generate").parent / "examples/engine_pipe"
        command = [program, folder / "description.json"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self) -> None:
        self.process.communicate()

    def order(self, action: str, manifest: Json, argument: Any = None) -> Json:
        line = self._ask(
            {"do": action, "kind": manifest["kind"], "name": manifest["metadata"]["name"], "with": argument}
        )
        while "call" in line:
            answer = cloud.call(self.service, self.keys, line["call"], line["input"])
            self.calls.append(Call(line["call"], line["input"], answer))
            if line["call"] == self.loses_reply_to and "reply" in answer:
                self.loses_reply_to, answer = "", {"code": "NoReply", "message": "lost", "refused": False}
            line = self._ask(answer)
        return line

    def settle(self, manifest: Json) -> None:
        """Reconciles for as long as the engine asks. The object must then be Ready, or have gone."""
        for count in range(MOST_RECONCILES):
            self.order("wait", manifest, LATENESS_SECONDS if count > PUNCTUAL_RECONCILES else 0)
            outcome = self.order("reconcile", manifest, "wake" if count else "change")
            if outcome["object"] is None or (outcome["verdict"] == "Ready" and not outcome["again"]):
                return
            if not outcome["again"]:
                break
        conditions = outcome["object"]["status"].get("conditions", [])
        raise LifeError(next((it.get("message") for it in conditions if it["type"] == "Ready"), outcome["verdict"]))

    def _ask(self, document: Json) -> Json:
        assert self.process.stdin
        assert self.process.stdout
        print(json.dumps(document), file=self.process.stdin, flush=True)
        answer: Json = json.loads(self.process.stdout.readline())
        return answer
