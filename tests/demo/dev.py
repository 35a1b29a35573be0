"""Runs the local stack with the controllers of the named services, or of all, until Ctrl-C."""

import shlex
import sys
import time

from harness import services

from .local import local_stack
from .shell import write_settings


def main() -> None:
    chosen = list(dict.fromkeys(sys.argv[1:])) or services()
    if unknown := [service for service in chosen if service not in services()]:
        sys.exit(f"there is no service {unknown[0]}; there are {', '.join(services())}")
    print(f"Starting etcd, kube-apiserver, an AWS emulator and the controllers for {', '.join(chosen)}")
    with local_stack(chosen, resync_seconds=30, record_calls=False) as stack:
        settings = write_settings(stack.kube.folder, stack.kube.kubeconfig("admin"), stack.aws.url)
        print(
            "\nIn another terminal:\n\n"
            f"  . {shlex.quote(str(settings))}\n\n"
            "Then follow docs/tutorial.md, or apply a file from services/<service>/examples.\n"
            f"Logs are in {stack.kube.folder}. Ctrl-C stops everything and removes that folder.",
            flush=True,
        )
        while not (stopped := [controller.service for controller in stack.controllers if not controller.running]):
            time.sleep(1)
        raise AssertionError(f"the {stopped[0]} controller exited")


if __name__ == "__main__":
    try:
        main()
    except (AssertionError, FileNotFoundError) as failure:
        sys.exit(f"\nThe local stack failed: {failure}")
