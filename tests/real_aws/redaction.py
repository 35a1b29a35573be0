"""Takes out of a text whatever says whose account it is, or gives access to it."""

import ipaddress
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness import ROOT

_PATTERNS = {
    r"(?<=Encoded authorization failure message: )[\w-]+": "<encoded>",
    # An error about a signature quotes the request's headers.
    r"(?i:x-amz-security-token|Signature|Credential)[:=][\w/+=%-]+": "<secret>",
    r"\b(A[KS]IA|AIDA|AROA|AGPA|AIPA|ANPA)[A-Z0-9]{12,}": "<key>",
    r"[\w.+-]+@[\w-]+(\.[\w-]+)+": "<email>",
    r"(?<![0-9])[0-9]{12}(?![0-9])": "<account>",
    r"\bec2(-\d+){4}\b": "<ip>",
}
_PRINCIPAL = re.compile(r"(?<=:)(user|role|assumed-role|federated-user)/[\w+=,.@/<>-]+")
_ADDRESS = re.compile(
    r"(?<!\d)\d{1,3}(\.\d{1,3}){3}(?!\d)|(?<!\w)[23][0-9a-f]{3}(:[0-9a-f]{0,4}){1,6}(::|:[0-9a-f]{1,4})", re.I
)


def redact(text: str, run: str, caller: Mapping[str, str], secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "<account>" if secret == caller["Account"] else "<secret>")
    text = text.replace(str(ROOT), ".")
    if len(home := str(Path.home())) > 1:
        text = text.replace(f"{home}/", "~/")
    text = _PRINCIPAL.sub(lambda found: found[0] if run in found[0] else f"{found[1]}/<name>", text)
    for pattern, replacement in _PATTERNS.items():
        text = re.sub(pattern, replacement, text)
    names = filter(None, [*caller["Arn"].split("/")[1:], *caller["UserId"].split(":")])
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", "<caller>", text)
    return _ADDRESS.sub(_unless_private, text)


def _unless_private(found: re.Match[str]) -> str:
    try:
        return "<ip>" if ipaddress.ip_address(found[0]).is_global else found[0]
    except ValueError:
        return found[0]
