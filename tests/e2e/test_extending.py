"""docs/adding-a-service.md, step by step, and the emulator's support for a service that it does not know."""

import re
import subprocess

import pytest
from botocore.exceptions import ClientError

from harness import ROOT, binary, load_yaml
from harness.linking import build_controller, sdk_of

GUIDE = (ROOT / "docs/adding-a-service.md").read_text()


def block(language, containing):
    [found] = (text for text in re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL) if containing in text)
    return found


def follow(folder, command, *more):
    """Runs the guide's line that starts with `tack-generate <command>`."""
    line = re.search(rf"^tack-generate ({command}.*)$", GUIDE, re.MULTILINE)[1]
    words = [str(ROOT) if word == '"$TACK"' else word for word in line.split()]
    subprocess.run([binary("tack-generate"), *words, *more], cwd=folder, check=True)


def test_the_guide_leads_from_an_empty_folder_to_a_controller_with_a_hook(kube, aws, start, tmp_path):
    crate = tmp_path / "queues"
    crate.mkdir()
    follow(crate, "init", "--sdk", sdk_of(ROOT / "services/sqs")[1])
    hints = (crate / "generator.yaml").read_text()
    assert block("yaml", "CHOICE") in hints
    (crate / "generator.yaml").write_text(hints + block("yaml", "hooks:"))
    (crate / "src/hooks").mkdir()
    (crate / "src/hooks/mod.rs").write_text(block("rust", "impl Hooks"))
    follow(crate, "generate")

    kube.install(*(crd for file in crate.glob("crds/sqs/*.yaml") for crd in load_yaml(file)))
    start("sqs", program=build_controller(crate, "sqs"))
    [queue] = load_yaml(crate / "examples/queue.yaml")
    misnamed = queue | {"metadata": {"name": "misnamed"}, "spec": {"queueName": "orders", "fifoQueue": "true"}}
    kube.apply(queue, misnamed)

    url = kube.ready(queue)["status"]["queueURL"]
    kube.reports(misnamed, "ACK.Terminal=True", "must end in .fifo")
    assert aws.client("sqs").list_queues()["QueueUrls"] == [url]
    kube.delete(queue, misnamed)
    kube.gone(queue, misnamed)
    assert aws.inventory() == []


def test_another_service_is_served_by_moto_for_each_account_until_a_reset(aws):
    logs = aws.client("logs")
    logs.create_log_group(logGroupName="kept")
    with pytest.raises(ClientError, match="ResourceAlreadyExistsException"):
        logs.create_log_group(logGroupName="kept")
    assert aws.client("logs", account="111111111111").describe_log_groups()["logGroups"] == []
    aws.reset()
    assert logs.describe_log_groups()["logGroups"] == []
