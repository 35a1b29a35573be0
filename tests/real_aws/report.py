"""The results of a run, as Markdown that is safe to attach to a bug."""

import subprocess
from contextlib import suppress
from pathlib import Path

from harness import ROOT
from real_aws.account import Account
from real_aws.redaction import redact


class Report:
    """It is saved after each result, so that a run which is killed leaves one too."""

    def __init__(self, path: Path, run: str, account: Account) -> None:
        self.path = path
        self.failed = False
        self._run, self._account = run, account
        self._rows: list[str] = []
        self._details: list[str] = []
        self._revision = _revision()
        self._ending = f"The run has not ended. If it was killed, clean up with `CLEAN={run}`."
        path.parent.mkdir(parents=True, exist_ok=True)
        self._save()

    def add(self, case: str, result: str, detail: str = "") -> None:
        """A result with a `detail` is a failure."""
        self._rows.append(f"| {case} | {result} |")
        if detail:
            self.failed = True
            self._details.append(f"## {case}\n\n```\n{detail}\n```")
        self._save()

    def end(self, left: list[str]) -> None:
        self._ending = "\n- ".join(["These are left in the account:", *left]) if left else "Nothing is left."
        self._save()

    def _save(self) -> None:
        account = self._account
        where = "the emulator" if account.endpoint else "AWS"
        parts = [
            f"# Lifecycle run {self._run}",
            f"Tack {self._revision}, against {where} in {account.region}.",
            self._ending,
            "\n".join(["| Case | Result |", "|---|---|", *self._rows]),
            *self._details,
        ]
        self.path.write_text(redact("\n\n".join(parts) + "\n", self._run, account.caller, account.secrets))


def _revision() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "describe", "--always", "--dirty"]
        return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.strip()
    return "of an unknown revision"
