"""The command line. Nothing here reaches the network."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import ROOT


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make test-aws", usage="%(prog)s ACCOUNT=<ID> REGION=<region> [SETTING=...]")
    parser.add_argument("--account", required=True, type=_like(r"[0-9]{12}", "ACCOUNT must be an ID of 12 digits"))
    region = _like(r"[a-z]+(-[a-z]+)+-[0-9]", "REGION must be a region, such as us-west-2")
    parser.add_argument("--region", required=True, type=region)
    # Neither is the default, so that a forgotten endpoint cannot mean AWS.
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--real", action="store_true")
    endpoint = _like(r"http://127\.0\.0\.1:[0-9]{1,5}", "ENDPOINT must be an emulator at http://127.0.0.1:<port>")
    target.add_argument("--endpoint", type=endpoint)
    parser.add_argument("--cases", type=_words, default=[])
    parser.add_argument("--paid", type=_words, default=[])
    parser.add_argument("--patience", type=_like(r"[1-9][0-9]{0,4}", "PATIENCE must be a number of seconds"))
    parser.add_argument("--reports", type=Path, default=ROOT / "target/test-aws")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", type=_like("1", "LIST must be 1"))
    action.add_argument("--clean", type=_like(r"tack[0-9a-f]{10}", "CLEAN must be a run's ID, as in tack0123456789"))
    options = parser.parse_args(words)
    if options.real and "PYTEST_CURRENT_TEST" in os.environ:
        parser.error("a test may not use real AWS: give --endpoint")
    if options.real and "AWS_ENDPOINT_URL" in os.environ:
        parser.error("AWS_ENDPOINT_URL is set: unset it to use real AWS, or name an emulator with ENDPOINT")
    return options


def _like(pattern: str, rule: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise argparse.ArgumentTypeError(f"{rule}, not {text!r}")
        return text

    return check


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()
