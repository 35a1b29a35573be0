"""docs/adding-a-service.md, step by step, and the emulator's support for a service that it does not know."""

import json
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from botocore.exceptions import ClientError

from harness import ROOT, binary, eventually, load_yaml
from harness.linking import build_controller, build_tests, sdk_of
from harness.publishing import cargo, publish

GUIDE = (ROOT / "docs/adding-a-service.md").read_text()


def block(language, containing):
    [found] = (text for text in re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL) if containing in text)
    return found


def generate(folder, *words):
    subprocess.run([binary("tack-generate"), *words], cwd=folder, check=True)


def follow(folder, tack, command, *more):
    """Runs the guide's line that starts with `tack-generate <command>`."""
    line = re.search(rf"^tack-generate ({command}.*)$", GUIDE, re.MULTILINE)[1]
    generate(folder, *(tack if word == '"$TACK"' else word for word in line.split()), *more)


def write_queues(crate, tack):
    crate.mkdir()
    follow(crate, tack, "init", "--sdk", sdk_of(ROOT / "services/sqs")[1])
    hints = (crate / "generator.yaml").read_text()
    assert block("yaml", "CHOICE") in hints
    (crate / "generator.yaml").write_text(hints + block("yaml", "hooks:"))
    (crate / "src/hooks").mkdir()
    (crate / "src/hooks/mod.rs").write_text(block("rust", "impl Hooks"))
    (crate / "lifecycle/queue.yaml").write_text(block("yaml", "edits:"))
    follow(crate, tack, "generate")
    return crate


def resolve(crate):
    """The packages that cargo finds for the crate, by name."""
    # With the workspace's versions there is nothing to download.
    shutil.copy(ROOT / "Cargo.lock", crate)
    manifest = f"--manifest-path={crate / 'Cargo.toml'}"
    found = cargo(crate.parent, "metadata", manifest, "--format-version=1", "--filter-platform=host-tuple")
    return {package["name"]: package for package in json.loads(found)["packages"]}


def test_another_repository_tests_its_service_on_plain_moto_with_a_git_dependency(tmp_path):
    url = publish(tmp_path / "tack.git")
    crate = write_queues(tmp_path / "queues", url)
    packages = resolve(crate)
    for name in ("tack-api", "tack-engine", "tack-runtime", "tack-testkit"):
        assert packages[name]["source"].startswith(f"git+{url}#")
    programs = build_tests(crate, "sqs", Path(packages["tack-testkit"]["manifest_path"]).parent)
    assert programs.keys() == {"unit", "lifecycle", "faults"}

    def run(name, python=sys.executable):
        env = {"TACK_TEST_PYTHON": str(python), "TACK_PLAIN_MOTO": "sqs"}
        done = subprocess.run([programs[name], "--nocapture"], cwd=crate, env=env, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert "ok. 1 passed" in run("unit")
    assert "ok. 1 passed" in run("lifecycle")
    swept = run("faults")
    assert "ok. 2 passed" in swept and re.search(r"sqs: [1-9]\d+ of \d+ fault points tried", swept), swept
    assert "cannot be listed" not in swept

    case = crate / "lifecycle/queue.yaml"
    case.write_text(case.read_text().replace('DelaySeconds: "5"', 'DelaySeconds: "6"'))
    assert "queue.DelaySeconds: expected '6', but AWS shows '5'" in run("lifecycle")

    venv.create(tmp_path / "bare")
    install = re.search(r"pip install 'moto\S+", GUIDE)[0]
    assert install in run("lifecycle", tmp_path / "bare/bin/python")
    assert install in run("faults", tmp_path / "missing")


def test_what_init_writes_for_secrets_manager_sends_a_secrets_value_and_its_rotation(kube, aws, start, tmp_path):
    def files():
        return {file: file.read_bytes() for file in crate.rglob("*") if file.is_file()}

    def value():
        return aws.client("secretsmanager").get_secret_value(SecretId=example["spec"]["name"])["SecretString"]

    crate, sdk = tmp_path / "secrets", sdk_of(ROOT / "services/secretsmanager")[1]
    crate.mkdir()
    generate(crate, "init", "secretsmanager", "--runtime", ROOT, "--sdk", sdk)
    written = files()
    for _ in range(2):
        generate(crate, "generate")
        assert files() == written

    kube.install(*(crd for file in crate.glob("crds/secretsmanager/*.yaml") for crd in load_yaml(file)))
    start("secretsmanager", program=build_controller(crate, "secretsmanager"))
    [example] = load_yaml(crate / "examples/secret.yaml")
    example["spec"]["secretString"] = {"name": "login", "key": "password"}
    login = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}}
    kube.apply(login | {"stringData": {"password": "first-value"}}, example)
    kube.ready(example)
    assert value() == "first-value"

    kube.apply(login | {"stringData": {"password": "second-value"}})
    eventually(lambda: value() == "second-value", "the new value")
    assert not re.search("first-value|second-value", json.dumps(kube.ready(example)))
    [policy] = load_yaml(crate / "examples/resourcepolicy.yaml")
    kube.apply(policy)
    kube.ready(policy)
    kube.delete(example, policy)
    kube.gone(example, policy)
    assert "DeletedDate" in aws.client("secretsmanager").describe_secret(SecretId=example["spec"]["name"])


def test_the_guide_leads_from_an_empty_folder_to_a_controller_with_a_hook(kube, aws, start, tmp_path):
    crate = write_queues(tmp_path / "queues", ROOT)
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
    kinesis = aws.client("kinesis")
    kinesis.create_stream(StreamName="kept", ShardCount=1)
    with pytest.raises(ClientError, match="ResourceInUseException"):
        kinesis.create_stream(StreamName="kept", ShardCount=1)
    assert aws.client("kinesis", account="111111111111").list_streams()["StreamNames"] == []
    aws.reset()
    assert kinesis.list_streams()["StreamNames"] == []
