"""A restart reads in bulk, and misses nothing for it."""

from e2e.probes import aws_role, writes
from e2e.samples import role
from harness import eventually


def test_a_restart_lists_settled_roles_and_reads_only_those_that_changed(kube, aws, start):
    roles = [role(f"app-{number}", description="declared") for number in range(40)]
    controller = start("iam")
    kube.apply(*roles)
    for each in roles:
        kube.ready(each)
    assert controller.stop() == 0
    aws.client("iam").update_role(RoleName="app-1", Description="drifted")
    kube.patch(roles[2], {"spec": {"description": "edited"}})

    mark = len(aws.calls)
    controller.start()
    wanted = ["declared", "edited"]
    eventually(lambda: [aws_role(aws, f"app-{number}")["Description"] for number in (1, 2)] == wanted, "both writes")
    read = {call.parameters["RoleName"] for call in aws.calls[mark:] if call.operation == "GetRole"}
    assert (read, writes(aws, mark)) == ({"app-1", "app-2"}, ["UpdateRole"] * 2)
