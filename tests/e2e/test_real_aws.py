"""`make test-aws`, always with the emulator's endpoint."""

import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import pytest

from harness import ACCOUNT, REGION, ROOT
from harness.controller import SECRET_KEY, environment
from harness.tools import cache_folder
from harness.waiting import PATIENCE
from lifecycle.cases import case, examples, name_of
from lifecycle.stage import Stage
from real_aws.account import Account
from real_aws.cleanup import clean_up
from real_aws.kinds import KINDS, RUN_TAG
from real_aws.localizing import Place, moved, renamed
from real_aws.options import parse
from real_aws.redaction import redact
from real_aws.selection import kinds_of, select

# Not the account and region that the cases are written for.
MINE, WHERE = "210987654321", "eu-west-1"
TRUST = (
    '{"Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}'
)


@dataclass
class Run:
    process: subprocess.Popen
    output: str = ""

    def end(self):
        self.output = self.process.communicate(timeout=5 * PATIENCE)[0]
        return self.process.returncode

    @property
    def id(self):
        return re.search(r"CLEAN=(\w+)", self.output)[1]


@pytest.fixture
def launch(aws, tmp_path):
    processes = []
    env = {name: os.environ[name] for name in ("PATH", "TACK_TEST_BIN_DIR", "CARGO_TARGET_DIR") if name in os.environ}
    env |= {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "XDG_CACHE_HOME": str(cache_folder().parent)}
    env |= {"PYTHONPATH": str(ROOT / "tests"), "PYTEST_CURRENT_TEST": "yes"}
    env |= {"AWS_ACCESS_KEY_ID": MINE, "AWS_EC2_METADATA_DISABLED": "true"}

    def launch(*words, account=MINE):
        target = [f"--endpoint={aws.url}", f"--account={account}", f"--region={WHERE}", f"--reports={tmp_path}"]
        command = [sys.executable, "-m", "real_aws", *target, *words]
        processes.append(
            subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        )
        return Run(processes[-1])

    yield launch
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def bystanders(aws):
    """Resources that were there before, under the examples' names. Returns a check that they are all there is."""
    iam, ec2, sqs = (aws.client(service, WHERE, MINE) for service in ("iam", "ec2", "sqs"))
    iam.create_role(RoleName="reporter", AssumeRolePolicyDocument=TRUST)
    iam.create_group(GroupName="analysts")
    sqs.create_queue(QueueName="orders")
    another_run = [{"Key": "services.k8s.aws/test-run", "Value": "tack0000000000-001"}]
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16", TagSpecifications=[{"ResourceType": "vpc", "Tags": another_run}])
    theirs = re.compile(rf"\b(reporter|analysts|orders|{vpc['Vpc']['VpcId']})(?!-tack)\b")
    before = aws.inventory(MINE, WHERE)

    def untouched():
        assert aws.inventory(MINE, WHERE) == before
        # The owner tag holds the name of the Kubernetes object.
        sent = (re.sub(r"v1/tack[^']*", "", str(call.parameters)) for call in aws.calls)
        assert [parameters for parameters in sent if theirs.search(parameters)] == []

    return untouched


def signal_after(aws, operation, run, number):
    def interrupt(_, proceed):
        reply = proceed()
        run.process.send_signal(number)
        return reply

    aws.on(operation, interrupt, times=1)


def test_another_account_is_refused(aws, launch):
    run = launch(account=ACCOUNT)
    assert run.end() == 1
    assert run.output == f"error: the credentials belong to account {MINE}, not to {ACCOUNT}\n"
    assert [call.operation for call in aws.calls] == ["GetCallerIdentity"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--real --endpoint is required"),
        (["--real"], "a test may not use real AWS"),
        (["--endpoint="], "ENDPOINT must be an emulator"),
        (["--endpoint=http://127.0.0.1:1", "--clean=tack"], "CLEAN must be a run's ID"),
        (["--endpoint=http://127.0.0.1:1", "--account=prod"], "ACCOUNT must be an ID of 12 digits"),
    ],
)
def test_bad_options_are_refused(capsys, words, cause):
    with pytest.raises(SystemExit):
        parse([f"--account={MINE}", f"--region={WHERE}", *words])
    assert cause in capsys.readouterr().err


def test_a_test_cannot_give_a_controller_no_endpoint(tmp_path):
    with pytest.raises(ValueError, match="must give an endpoint"):
        environment(tmp_path, None)


def test_only_free_kinds_are_taken_unless_more_are_named():
    def kinds(*paid):
        return {kind for each, reason in select([], paid) if not reason for _, kind in kinds_of(each)}

    network = "VPC Subnet RouteTable InternetGateway EgressOnlyInternetGateway NetworkACL SecurityGroup DHCPOptions"
    iam = "Group InstanceProfile OpenIDConnectProvider Policy Role ServiceLinkedRole User"
    rest = "LaunchTemplate ManagedPrefixList VPCPeeringConnection Queue Repository Subscription Topic"
    assert kinds() == set(f"{network} {iam} {rest}".split())
    assert kinds("NATGateway") == kinds()
    assert kinds("NATGateway", "ElasticIPAddress") - kinds() == {"NATGateway", "ElasticIPAddress"}


@pytest.mark.parametrize("name", ["ec2-Instance", "ec2-Subnet-ipv6", "sns-Subscription-webhook", "eks-Cluster"])
def test_a_case_that_rests_on_the_emulator_is_skipped_at_any_price(name):
    [(_, reason)] = select([name], ["all"])
    assert "which only the emulator has" in reason


def test_a_case_gets_the_runs_names_account_and_zones():
    place = Place(MINE, "aws", WHERE, ["eu-west-1a", "eu-west-1c"])
    queue, acl = (moved(renamed(case(name), "run"), place) for name in ("sqs-Queue", "ec2-NetworkACL"))
    assert [obj["spec"]["queueName"] for obj in [queue.example, *queue.needs()]] == ["orders-run", "failed-orders-run"]
    assert {"queueName": "renamed-run"} in queue.fixed
    assert f'"arn:aws:sqs:{WHERE}:{MINE}:orders-run"' in queue.example["spec"]["policy"]
    assert {obj["spec"].get("availabilityZone") for obj in acl.needs()} == {None, *place.zones}


def test_a_run_spares_bystanders_cleans_up_after_a_failure_and_redacts_its_report(aws, launch, bystanders, tmp_path):
    caller = aws.client("sts", WHERE, MINE).get_caller_identity()
    private = [MINE, caller["Arn"].rpartition("/")[2], caller["UserId"], SECRET_KEY, "52.94.0.7"]
    aws.reject("UpdateRole", "AccessDenied", 403, f"{caller['Arn']} may not: {' '.join(private)}")
    run = launch("--cases=iam-Role sqs-Queue-fifo ec2-EgressOnlyInternetGateway ec2-NATGateway")
    assert run.end() == 1, run.output
    bystanders()

    report = (tmp_path / f"{run.id}.md").read_text()
    assert dict(re.findall(r"^\| (\w+-\S+) \| (\w+)", report, re.MULTILINE)) == {
        "ec2-EgressOnlyInternetGateway": "passed",
        "ec2-NATGateway": "skipped",
        "iam-Role": "failed",
        "sqs-Queue-fifo": "passed",
    }, report
    assert all(text in report for text in ("AccessDenied", "in step: drift", "Nothing is left")), report
    assert [text for text in private if text in report] == []
    assert any(f"v1/{run.id}/" in str(call.parameters) for call in aws.calls)


@pytest.mark.parametrize(
    ("number", "name", "operation"),
    [(signal.SIGINT, "ec2-Subnet", "AssociateRouteTable"), (signal.SIGTERM, "iam-Role", "PutRolePolicy")],
    ids=["SIGINT", "SIGTERM"],
)
def test_an_interrupt_cleans_up_and_a_second_does_not_stop_that(aws, launch, bystanders, number, name, operation):
    run = launch(f"--cases={name}")
    signal_after(aws, operation, run, number)
    signal_after(aws, "DeleteSubnet|DeleteRole", run, number)
    assert run.end() == 128 + number, run.output
    assert f"Nothing of run {run.id} is left" in run.output
    bystanders()


def test_a_killed_run_is_cleaned_up_by_its_id_and_what_stays_is_named(aws, launch, bystanders):
    run = launch("--cases=iam-Group")
    signal_after(aws, "AttachGroupPolicy", run, signal.SIGKILL)
    assert run.end() == -signal.SIGKILL, run.output

    stuck = aws.reject("DeletePolicy", "DeleteConflict", 409)
    first = launch(f"--clean={run.id}", "--patience=2")
    assert first.end() == 1
    assert re.search(rf"^Left: iam Policy \S+/read-reports-{run.id}.*DeleteConflict", first.output, re.MULTILINE)
    stuck.remove()
    assert launch(f"--clean={run.id}").end() == 0
    bystanders()


def test_the_cleanup_finds_and_deletes_every_kind(kube, aws, start, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", ACCOUNT)
    mark = "tack0123456789"
    cases = [renamed(each, mark) for each, reason in select([], ["all"]) if not reason and not each.variant]
    shipped = {name_of(obj): obj for each in cases for obj in [each.example, *each.objects]}
    objects = [obj for name, obj in shipped.items() if name in examples()]
    stage = Stage(kube, aws, partial(start, resource_tags=f"{RUN_TAG}={mark}"))
    stage.create(*objects)
    for controller in stage.controllers.values():
        controller.stop()

    account = Account(ACCOUNT, REGION, aws.url)
    assert [key for key, kind in KINDS.items() if kind.listing and not account.made_by(mark, key)] == []
    assert clean_up(account, mark, KINDS) == []
    assert aws.inventory() == []


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("arn:aws:sts::210987654321:assumed-role/Admins/ada may", "arn:aws:sts::<account>:assumed-role/<name> may"),
        ("Admins, as ada (AROAEXAMPLE1234567890)", "<caller>, as <caller> (<key>)"),
        ("arn:aws:iam::444455556666:role/app-tack01", "arn:aws:iam::<account>:role/app-tack01"),
        ("token hunter2, of ada@example.com", "token <secret>, of <email>"),
        ("Encoded authorization failure message: Ab-c_9", "Encoded authorization failure message: <encoded>"),
        ("52.94.0.7, ec2-52-94-0-7.compute, 2600:1f14:a:b00::/56", "<ip>, <ip>.compute, <ip>/56"),
        ("10.0.0.0/16 at 2030-01-01T20:10:30Z", "10.0.0.0/16 at 2030-01-01T20:10:30Z"),
    ],
)
def test_redaction(text, safe):
    caller = {"Account": MINE, "Arn": f"arn:aws:sts::{MINE}:assumed-role/Admins/ada", "UserId": "AROAEXAMPLE:ada"}
    assert redact(text, "tack01", caller, ["hunter2"]) == safe
