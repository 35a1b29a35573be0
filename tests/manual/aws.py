"""Stands in for the `aws` command where that is not installed. It takes options whose values are text."""

import sys

import boto3
import jmespath


def main(words: list[str]) -> None:
    flag, endpoint, service, operation, *rest = words
    if flag != "--endpoint-url":
        sys.exit("this stand-in runs only behind the wrapper of `make dev`")
    options = dict(zip(rest[::2], rest[1::2], strict=True))
    query = options.pop("--query", "@")
    options.pop("--output", None)
    client = boto3.client(service.removesuffix("api"), endpoint_url=endpoint)
    inputs = {name.title().replace("-", ""): value for name, value in options.items()}
    print(jmespath.search(query, getattr(client, operation.replace("-", "_"))(**inputs)))


if __name__ == "__main__":
    main(sys.argv[1:])
