"""Which account an access key belongs to."""

import re

DEFAULT_ACCOUNT = "123456789012"
DEFAULT_REGION = "us-west-2"

_ACCOUNT = re.compile(r"[0-9]{12}")
_issued: dict[str, str] = {}


def account_of(access_key: str) -> str:
    if _ACCOUNT.fullmatch(access_key):
        return access_key
    return _issued.get(access_key, DEFAULT_ACCOUNT)


def issue(access_key: str, account: str) -> None:
    """Keys outlive resets: a running controller's cached key must never fall back to the default account."""
    _issued[access_key] = account
