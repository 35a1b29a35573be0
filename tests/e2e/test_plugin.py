"""What the plugin's commands share: finding controllers, reading manifests, and kubectl's conventions."""

import json
import os
import pty
import shutil
from urllib.parse import urlsplit

import pytest
import yaml

from e2e.plugin import Plugin, socks5_proxy
from e2e.samples import grant, policy, role, vpc, with_metadata
from harness import binary, crds, tool
from harness.processes import reserve_port
from harness.waiting import eventually

SUBNET = """\
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: a
  annotations:
    services.k8s.aws/paused: true
spec:
  cidrBlok: 10.0.0.0/24
  mapPublicIPOnLaunch: yes
  tags:
    - key: public
      value: no
"""


@pytest.fixture
def tack(kube, aws, tmp_path):
    return Plugin(kube, aws.url, tmp_path)


def test_manifests_are_read_as_kubectl_reads_them(tack, tmp_path):
    other = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "other"}}
    listed = {"apiVersion": "v1", "kind": "List", "items": [role("listed"), other]}
    mixed = "---\n# nothing\n---\n" + yaml.safe_dump_all([role("windows"), other, listed]) + "---\n"
    (tmp_path / "app/deeper").mkdir(parents=True)
    (tmp_path / "app/mixed.yaml").write_bytes(mixed.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "app/wide.yml").write_bytes(yaml.safe_dump(role("wide")).encode("utf-16"))
    (tmp_path / "app/stream.json").write_text(json.dumps(role("first"), indent="\t") + json.dumps(role("second")))
    (tmp_path / "app/notes.txt").write_text("not: [a manifest")
    (tmp_path / "app/deeper/role.yaml").write_text(yaml.safe_dump(role("deep")))

    for flags, count in (([], 5), (["-R"], 6)):
        named = tack.kubectl("create", "--dry-run=client", "--validate=false", "-o", "name", "-f", "app", *flags).out
        kubectls = {f"Role/{name.split('/')[1]}" for name in named.split() if name.startswith("role.")}
        assert set(tack("plan", "-f", "app", *flags, "-o", "json").objects) == kubectls
        assert len(kubectls) == count


def test_joined_files_and_binary_mean_what_they_mean_to_kubectl(tack):
    joined = "---\n".join("\ufeff" + yaml.safe_dump(it) for it in (role("a"), role("b", description=b"hello")))
    assert "!!binary" in joined
    kubectls = tack.kubectl("create", "--dry-run=client", "-o", "jsonpath={.spec.description}", "-f", "-", stdin=joined)
    rows = tack("plan", "-f", "-", "-o", "json", stdin=joined).objects
    assert list(rows) == ["Role/a", "Role/b"]
    assert rows["Role/b"]["calls"][0]["input"]["description"] == kubectls.out == "hello"


def test_a_kustomization_is_built_by_kubectl(tack, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/role.yaml").write_text(yaml.safe_dump(role()))
    (tmp_path / "app/kustomization.yaml").write_text("resources: [role.yaml]\nnamePrefix: test-\n")
    tack("plan", "-k", "app", env={"PATH": str(tmp_path)}).fails_once("cannot run kubectl kustomize app")
    tack.env["PATH"] = os.path.dirname(tool("kubectl"))
    for command in ("plan", "status"):
        assert list(tack(command, "-k", "app", "-o", "json").objects) == ["Role/test-app"]
    tack("plan", "-k", "app", "-f", "app").fails_once("cannot be used with")

    (tmp_path / "app/role.yaml").unlink()
    broken = tack("plan", "-k", "app")
    assert (broken.code, "role.yaml" in broken.err, "kubectl kustomize app failed" in broken.err) == (1, True, True)


def test_every_mistake_is_reported_with_its_file_and_line(tack, tmp_path, aws):
    (tmp_path / "subnet.yaml").write_text(SUBNET)
    (tmp_path / "broken.yaml").write_text("kind: Role\nspec: {a: 1\nb: ]\n")
    tack("plan", "-f", "subnet.yaml,broken.yaml", "-f", "-", stdin="# a comment\nspec: {}\n").fails_once(
        "subnet.yaml:6: metadata.annotations.services.k8s.aws/paused must be a string",
        "subnet.yaml:8: spec.cidrBlok is not a known field; did you mean cidrBlock?",
        "subnet.yaml:12: spec.tags[0].value must be a string",
        "broken.yaml:3: ",
        "STDIN:2: an object must have an apiVersion and a kind",
    )
    assert not aws.calls


def test_bad_input_ends_with_1_and_one_message(tack, tmp_path):
    (tmp_path / "binary.yaml").write_bytes(b"\x00\xff\xc0")
    tack("plan", "-f", "absent.yaml").fails_once("absent.yaml: No such file")
    tack("plan", "-f", "binary.yaml").fails_once("binary.yaml: it is neither UTF-8")
    tack("plan", "-f", "-", stdin="---\n").fails_once("no objects")
    tack("plan", "-f", "-", stdin="- a\n- b\n").fails_once("STDIN:1", "apiVersion")
    tack("plan", "--no-such-flag").fails_once("--no-such-flag")
    tack("plan", "rolez").fails_once("did you mean Role?")
    tack("plan", "role/absent").fails_once("Role/absent does not exist")
    tack("status", "-l", "a=(").fails_once("cannot list objects")
    tack.plan(role("Bad_Name")).fails_once("metadata.name may hold only")
    tack.plan(role() | {"kind": "Rol"}).fails_once("has no kind Rol; did you mean Role?")
    tack.plan(role() | {"apiVersion": "iam.services.k8s.aws/v2"}).fails_once("apiVersion must end in /v1alpha1")
    tack.plan(role() | {"spec": {"path": "/"}}).fails_once("spec.name is required")
    tack.plan(with_metadata(role(), namespace="a"), flags=("-n", "b")).fails_once("namespace a, but --namespace is b")
    tack.plan(role(), vpc(), flags=("--late-init=never",)).fails_once("--late-init")


def test_what_cannot_be_reached_is_said_once(tack, kube, tmp_path):
    both = yaml.safe_dump_all([role(), policy(), vpc()])
    anonymous = {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}
    tack("plan", "-f", "-", stdin=both, env=anonymous).fails_once("cannot sign in to AWS")
    tack("import", env=anonymous).fails_once("cannot sign in to AWS")
    tack("import", env={"AWS_REGION": None}).fails_once("a region is required")

    closed = f"https://127.0.0.1:{reserve_port()}"
    (tmp_path / "closed").write_text(kube.kubeconfig().read_text().replace(kube.url, closed))
    for command in ("plan", "status"):
        tack(command, "--kubeconfig", "closed").fails_once(f"cannot reach the cluster at {closed}")
    tack("status", env={"KUBECONFIG": None}).fails_once("no cluster is configured")
    tack("status", "--context", "absent").fails_once("absent")
    powerless = kube.service_account_kubeconfig("powerless")
    for command in ("plan", "status"):
        tack(command, "--kubeconfig", powerless).fails_once("you are forbidden to list")


def test_kubeconfig_context_and_profile_reach_the_controllers(tack, kube, tmp_path):
    config = json.loads(kube.kubeconfig().read_text()) | {"current-context": "absent"}
    (tmp_path / "kubeconfig").write_text(json.dumps(config))
    (tmp_path / "profiles").write_text("[default]\nregion = eu-west-1\n")
    env = {"KUBECONFIG": None, "AWS_REGION": None, "AWS_CONFIG_FILE": "profiles"}
    flags = ("--kubeconfig", "kubeconfig", "--context", "tack", "-o", "yaml")
    plan = tack("plan", "-f", "-", *flags, stdin=yaml.safe_dump(vpc()), env=env)
    [row] = yaml.safe_load(plan.out)["objects"]
    assert (plan.code, row["namespace"], row["action"], row["source"]) == (2, kube.namespace, "create", "STDIN:1")


def test_the_plugin_and_the_controllers_impersonate(tack, kube):
    tack("status", "--as", "nobody").fails_once("you are forbidden to list")
    tack("status", "--as-group", "system:masters").fails_once("--as-group needs --as")
    master = ("--as", "nobody", "--as-group", "others", "--as-group", "system:masters")
    assert tack.plan(role(), flags=master).code == 2

    # Only a controller asks for the cluster's ID.
    account = f"system:serviceaccount:{kube.namespace}:reader"
    kube.apply(*grant("reader", kube.namespace, "roles", ("iam.services.k8s.aws", "roles", "get list watch")))
    eventually(lambda: tack("status", "role", "--as", account).code == 0, "the grant holds")
    tack.plan(role(), flags=("--as", account)).fails_once("the cluster's ID is unknown", account)


def test_the_cluster_is_reached_through_a_socks5_proxy(tack, kube, tmp_path):
    config, closed = json.loads(kube.kubeconfig().read_text()), reserve_port()
    with socks5_proxy(urlsplit(kube.url).port) as (proxy, asked):
        config["clusters"][0]["cluster"] |= {"server": f"https://127.0.0.1:{closed}", "proxy-url": proxy}
        (tmp_path / "proxied").write_text(json.dumps(config))
        plan = tack.plan(role(), flags=("--kubeconfig", "proxied", "-o", "json"))
    assert (plan.json["summary"], set(asked)) == ({"create": 1}, {closed})


def test_an_installed_plugin_finds_controllers_beside_it_and_on_the_path(tack, tmp_path):
    for folder in ("bin", "more"):
        (tmp_path / folder).mkdir()
    tack.program = shutil.copy(binary("kubectl-tack"), tmp_path / "bin")
    tack.plan(role()).fails_once("no tack-<service>-controller")

    (tmp_path / "bin/tack-iam-controller").symlink_to(binary("tack-iam-controller"))
    tack.plan(role(), vpc()).fails_once("VPC needs tack-ec2-controller")

    (tmp_path / "more/tack-ec2-controller").symlink_to(binary("tack-ec2-controller"))
    (tmp_path / "bin/kubectl_complete-tack").symlink_to("kubectl-tack")
    tack.env["PATH"] = f"{tmp_path}/bin:{tmp_path}/more"
    assert tack.plan(role(), vpc()).json["summary"] == {"create": 2}
    assert "No changes" in tack.kubectl("tack", "plan").out
    assert tack.kubectl("__complete", "tack", "status", "--wa").out.split()[:2] == ["--watch", "--wait"]
    assert "--output-dir" in tack("completion", "bash").out

    newer = tmp_path / "more/tack-newer-controller"
    newer.write_text("#!/bin/sh\necho '{\"protocol\": 2}'\n")
    newer.chmod(0o755)
    tack("status").fails_once("tack-newer-controller speaks protocol 2")


def test_a_kind_that_ack_still_manages_is_left_out_with_a_warning(tack, kube):
    [crd] = crds("sqs")
    crd["metadata"] = {"name": "queues.other.services.k8s.aws"}
    crd["spec"]["group"] = "other.services.k8s.aws"
    kube.install(crd)
    foreign = {"apiVersion": "other.services.k8s.aws/v1alpha1", "kind": "Queue", "metadata": {"name": "q"}}
    kube.items(foreign)  # waits for discovery to show it
    plan = tack.plan(role(), foreign)
    assert list(plan.objects) == ["Role/app"]
    assert "every Queue is left out" in plan.err


def test_colour_appears_only_on_a_terminal(tack):
    def on_a_terminal():
        screen, terminal = pty.openpty()
        tack.spawn("plan", stdout=terminal).wait()
        shown = os.read(screen, 4096).decode()
        for descriptor in (screen, terminal):
            os.close(descriptor)
        return shown

    assert tack("plan").out == "No changes: no objects.\n"
    assert "\x1b[1mNo changes" in on_a_terminal()
    tack.env["NO_COLOR"] = "1"
    assert on_a_terminal() == "No changes: no objects.\r\n"


def test_a_controller_plans_a_list_from_kubectl_by_itself(tack, kube):
    kube.apply(role())
    listed = tack.kubectl("get", "roles.iam.services.k8s.aws", "-o", "json").out
    reply = tack.run(binary("tack-iam-controller"), "plan", stdin=listed).json
    assert (reply["protocol"], [preview["action"] for preview in reply["previews"]]) == (1, ["create"])
    refused = tack.run(binary("tack-iam-controller"), "plan", stdin="kind: Role")
    assert (refused.code, "must hold Lists in JSON" in refused.json["error"]) == (1, True)
