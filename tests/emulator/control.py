"""The `/_emulator/` routes, for tests in another process."""

import json
import math
from urllib.parse import parse_qsl

from emulator import cloud
from emulator.accounts import DEFAULT_ACCOUNT, DEFAULT_REGION
from emulator.calls import Reply

PREFIX = "/_emulator/"


def handle(method: str, target: str) -> Reply:
    route, _, query = target.removeprefix(PREFIX).partition("?")
    # A blank account must not come to mean every account.
    options = dict(parse_qsl(query, keep_blank_values=True))
    account = options.get("account", DEFAULT_ACCOUNT)
    match method, route:
        case "GET", "inventory":
            return _reply(200, cloud.inventory(account, options.get("region", DEFAULT_REGION)))
        case "POST", "advance":
            seconds = _seconds(options.get("seconds", ""))
            if seconds is None:
                return _reply(400, {"message": "seconds must be a number, zero or more"})
            cloud.advance(account, seconds)
        case "POST", "reset":
            cloud.reset(options.get("account"))
        case _:
            return _reply(404, {"message": f"no route {method} {PREFIX}{route}"})
    return _reply(200, {})


def _seconds(text: str) -> float | None:
    try:
        seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None


def _reply(status: int, document: object) -> Reply:
    return Reply(status, {"Content-Type": "application/json"}, json.dumps(document).encode())
