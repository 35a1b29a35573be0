"""Where moto keeps buckets. A name is one bucket's across all accounts and regions."""

from typing import Any

from moto.s3.models import s3_backends


def backend_of(account: str) -> Any:
    return s3_backends[account]["aws"]


def find(name: str) -> Any:
    """None if no account has the bucket."""
    place = s3_backends.bucket_accounts.get(name)
    return backend_of(place[1]).buckets[name] if place else None
