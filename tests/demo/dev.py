"""Runs the local stack with every controller until Ctrl-C."""

import shlex
import sys
import time

from harness import binary, services, tool
from harness.controller import environment

from .local import LocalStack, local_stack


def shell_settings(stack: LocalStack) -> str:
    variables = environment(stack.kube.kubeconfig("admin"), stack.aws.url)
    del variables["HOME"]
    commands = stack.kube.folder / "bin"  # only these two: the tools' folder has programs that would shadow the user's
    commands.mkdir()
    for name in ("kubectl", "helm"):
        (commands / name).symlink_to(tool(name))
    folders = f"{commands}:{binary('tack-generate').parent}"
    return "".join(
        [
            "unset AWS_PROFILE AWS_SESSION_TOKEN\n",
            f'export PATH={shlex.quote(folders)}:"$PATH"\n',
            *(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items()),
        ]
    )


def main() -> None:
    print(f"Starting etcd, kube-apiserver, an AWS emulator and the controllers for {', '.join(services())}")
    with local_stack(services(), resync_seconds=30, record_calls=False) as stack:
        settings = stack.kube.folder / "env"
        settings.write_text(shell_settings(stack))
        print(
            "\nIn another terminal:\n\n"
            f"  . {shlex.quote(str(settings))}\n"
            "  kubectl apply -f tests/demo/stack.yaml\n"
            "  kubectl get -f tests/demo/stack.yaml\n\n"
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
