"""Creates, repairs and deletes stack.yaml, and exits 0 only if the emulated AWS agrees at each step."""

import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from pathlib import Path

from emulator import Emulator
from harness import Cluster, Object, aws_id, binary, eventually, explain, is_ready, load_yaml, title
from harness.controller import environment

from .local import local_stack

RESYNC_SECONDS = 5
STARTED = time.monotonic()


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def report(text: str) -> None:
    print(f"  {time.monotonic() - STARTED:5.1f} s  {text}", flush=True)


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise AssertionError(complaint)


def follow(kube: Cluster, objects: list[Object], outcome: Callable[[Object | None], str | None], what: str) -> None:
    """Print each object's outcome as soon as it has one."""
    waiting = list(objects)

    def all_arrived() -> bool:
        for obj in list(waiting):
            if text := outcome(kube.get(obj)):
                report(f"{title(obj):28} {text}")
                waiting.remove(obj)
        return not waiting

    eventually(all_arrived, what, 180, lambda: "\n".join(f"{title(o)}: {explain(kube.get(o))}" for o in waiting))


def create(kube: Cluster, aws: Emulator, objects: list[Object]) -> None:
    heading(f"Applying the {len(objects)} objects of tests/demo/stack.yaml in the worst order, dependants first")
    kube.apply(*reversed(objects))

    def ready(live: Object | None) -> str | None:
        if live is None or not is_ready(live):
            return None
        require(aws_id(live) in aws.inventory(), f"{title(live)} is Ready, but AWS has no {aws_id(live)}")
        return f"Ready  {aws_id(live)}"

    follow(kube, objects, ready, "every object to be Ready")
    for obj in objects:
        require(kube.ready(obj)["spec"] == obj["spec"], f"the spec of {title(obj)} was changed")
    report("AWS has all of them, and every spec is exactly as applied")


def show_tree(kube: Cluster, aws: Emulator, objects: list[Object]) -> None:
    heading("kubectl tack status --wait")
    command: list[str | Path] = [binary("kubectl-tack"), "status", "--wait", "--timeout=60s"]
    env = environment(kube.kubeconfig("admin"), aws.url)
    status = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    print(textwrap.indent(status.stdout.rstrip(), "  "), flush=True)
    require(status.returncode == 0, f"kubectl tack status failed: {status.stderr}")


def repair(kube: Cluster, aws: Emulator, objects: list[Object]) -> None:
    heading(f"Changing AWS behind the controllers' backs (they resync every {RESYNC_SECONDS} s here)")
    group = aws_id(kube.ready(next(obj for obj in objects if obj["kind"] == "SecurityGroup")))
    ec2 = aws.client("ec2")

    def open_ports() -> list[int]:
        [found] = ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"]
        return sorted(rule["FromPort"] for rule in found["IpPermissions"])

    declared, mark = open_ports(), len(aws.calls)
    ssh = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[ssh])
    report(f"opened port 22 of {group} to the world")
    eventually(lambda: open_ports() == declared, "port 22 to be closed again")
    writes = [call.operation for call in aws.calls[mark:] if call.is_write]
    require(writes == ["RevokeSecurityGroupIngress"], f"the repair took {writes}")
    report(f"closed again by one call, {writes[0]}; open ports: {declared}")


def tear_down(kube: Cluster, aws: Emulator, objects: list[Object]) -> None:
    heading("Deleting everything at once, VPC first")
    kube.delete(*objects)
    follow(kube, objects, lambda live: None if live else "gone", "every object to be gone")
    require(not aws.inventory(), f"AWS still has {aws.inventory()}")
    report("the AWS account is empty")


def main() -> None:
    objects = load_yaml(Path(__file__).with_name("stack.yaml"))
    services = sorted({obj["apiVersion"].split(".")[0] for obj in objects})
    heading(f"Starting etcd, kube-apiserver, an AWS emulator and the controllers for {', '.join(services)}")
    with local_stack(services, RESYNC_SECONDS, record_calls=True) as stack:
        report(f"Kubernetes at {stack.kube.url}, AWS at {stack.aws.url}")
        for step in (create, show_tree, repair, tear_down):
            step(stack.kube, stack.aws, objects)
    heading("Done. `make dev` leaves the same stack running for kubectl.")


if __name__ == "__main__":
    try:
        main()
    except (AssertionError, FileNotFoundError) as failure:
        sys.exit(f"\nThe demo failed: {failure}")
