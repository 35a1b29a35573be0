"""The account that the user named, as boto3 reaches it."""

import os
import time
from typing import Any

import boto3
import jmespath
import requests
from botocore.config import Config

from real_aws.kinds import KINDS

_LONGEST_PAUSE = 10
_NETWORK_VARIABLES = ("HTTPS_PROXY", "https_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR")


class Refusal(Exception):
    """Why the run does not start."""


class Account:
    """Raises Refusal unless the credentials belong to it. `endpoint` is an emulator's, or None for AWS."""

    def __init__(self, id_: str, region: str, endpoint: str | None) -> None:
        if not endpoint and "PYTEST_CURRENT_TEST" in os.environ:
            raise Refusal("a test may not use real AWS")
        self.id, self.region, self.endpoint = id_, region, endpoint
        self.secrets: set[str] = set()
        self._clients: dict[str, Any] = {}
        # An emulator gets a dummy key, since the search for real credentials can itself call AWS.
        key = os.environ.get("AWS_ACCESS_KEY_ID") or "emulator"
        dummy = {"aws_access_key_id": key, "aws_secret_access_key": "not-a-real-secret-key"}
        self._session = boto3.Session(region_name=region, **(dummy if endpoint else {}))
        self.caller: dict[str, str] = self.client("sts").get_caller_identity()
        if self.caller["Account"] != id_:
            raise Refusal(f"the credentials belong to account {self.caller['Account']}, not to {id_}")
        self.partition = self.caller["Arn"].split(":")[1]

    def client(self, service: str) -> Any:
        if service not in self._clients:
            config = Config(
                retries={"mode": "standard", "total_max_attempts": 8},
                ignore_configured_endpoint_urls=True,
                proxies={} if self.endpoint else None,
            )
            self._clients[service] = self._session.client(service, endpoint_url=self.endpoint, config=config)
        return self._clients[service]

    def environment(self) -> dict[str, str]:
        """A controller gets the credentials that were checked, so that it cannot find others by itself."""
        keys = self._session.get_credentials().get_frozen_credentials()
        env = {"AWS_ACCESS_KEY_ID": keys.access_key, "AWS_SECRET_ACCESS_KEY": keys.secret_key}
        env |= {"AWS_SESSION_TOKEN": keys.token} if keys.token else {}
        self.secrets.update(env.values())
        if not self.endpoint:
            env |= {name: os.environ[name] for name in _NETWORK_VARIABLES if name in os.environ}
        return env | {"AWS_REGION": self.region, "NO_PROXY": "127.0.0.1"}

    def zones(self) -> list[str]:
        listed = self.client("ec2").describe_availability_zones()
        usable = "AvailabilityZones[?ZoneType == 'availability-zone' && State == 'available'].ZoneName"
        return sorted(jmespath.search(usable, listed))

    def made_by(self, mark: str, key: tuple[str, str]) -> list[str]:
        """The resources of one kind that have `mark` in their name or their run tag."""
        kind, client = KINDS[key], self.client(key[0])
        if not kind.listing:
            return []
        if client.can_paginate(kind.listing):
            pages = client.get_paginator(kind.listing).paginate(**kind.parameters)
        else:
            pages = [getattr(client, kind.listing)(**kind.parameters)]
        return [id_ for page in pages for id_, text in jmespath.search(kind.select, page) if mark in (text or "")]

    def pause(self, seconds: float) -> None:
        """Lets a write spread through AWS, which gives no sign of when it has. An emulator's clock is moved instead."""
        if self.endpoint:
            with requests.Session() as session:
                session.trust_env = False
                query = {"account": self.id, "seconds": str(seconds)}
                session.post(f"{self.endpoint}/_emulator/advance", params=query, timeout=60).raise_for_status()
        else:
            time.sleep(min(seconds, _LONGEST_PAUSE))
