"""The image: built by buildah, unpacked from its OCI archive, and run as the chart's Deployment would run it."""

import os
import shutil
import stat
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from e2e.charts import ALL_SERVICES, Helm, emulator_values, forbidden, launch, pod
from e2e.samples import role
from harness import ACCOUNT, ROOT, aws_id, services
from harness.container import Image
from harness.processes import kill, reserve_port, spawn

pytestmark = pytest.mark.skipif(
    not (shutil.which("buildah") and shutil.which("bwrap")), reason="needs Debian's buildah and bubblewrap"
)

# OpenShift assigns users like this one, which no file of the image names.
USER = 1000650000
ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount"


def build(folder, *options):
    """Of the dev profile's programs, which are built already. TACK_TEST_IMAGE names an archive to test instead."""
    if options or not (archive := os.environ.get("TACK_TEST_IMAGE")):
        subprocess.run([ROOT / "packaging/image.sh", "--profile", "dev", "--out", folder, *options], check=True)
        [archive] = folder.glob("*.oci.tar")
    return Image(Path(archive), folder)


def output(image, *words, **env):
    done = subprocess.run(
        image.command([*image.config["Entrypoint"], *words], env, USER, {}), capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def mounted_account(kube, name, folder):
    """The folder and the variables by which the kubelet lets a pod reach the API server."""
    config = yaml.safe_load(kube.service_account_kubeconfig(name).read_text())
    server = config["clusters"][0]["cluster"]
    folder.mkdir()
    (folder / "token").write_text(config["users"][0]["user"]["token"])
    (folder / "namespace").write_text(kube.namespace)
    shutil.copy(server["certificate-authority"], folder / "ca.crt")
    address = urlsplit(server["server"])
    return {ACCOUNT_FOLDER: folder}, {
        "KUBERNETES_SERVICE_HOST": address.hostname,
        "KUBERNETES_SERVICE_PORT": str(address.port),
    }


def assert_holds_only_what_it_needs(image):
    files = image.files()
    assert {name for name in files if "bin/" in name} == {"/bin/controller"}
    assert int(image.config["User"]) > 0
    for path in image.root.rglob("*"):
        needed = stat.S_IROTH | (stat.S_IXOTH if path.is_dir() or path.name == "controller" else 0)
        assert path.stat().st_mode & needed == needed, f"not every user can read {path}"
    assert (image.root / "etc/ssl/certs/ca-certificates.crt").read_text().count("BEGIN CERTIFICATE") > 50
    assert {f"/usr/share/doc/{name}" for name in ("tack/LICENSE", "tack/NOTICE", "libc6/copyright")} <= files
    notices = (image.root / "usr/share/doc/tack/THIRD-PARTY-NOTICES").read_text()
    assert "aws-lc-sys " in notices and "Permission is hereby granted" in notices


def test_the_image_of_all_controllers_makes_a_role_as_its_deployment_says(kube, aws, tmp_path, request):
    image = build(tmp_path)
    assert_holds_only_what_it_needs(image)
    for service in services():
        assert output(image, "--version", TACK_SERVICE=service)[1].startswith(f"tack-{service}-controller ")
    status, message = output(image, TACK_SERVICE="iamm")
    assert status == 1 and '"iamm"' in message and ", ".join(services()) in message

    helm, mark = Helm(tmp_path, kube), kube.audit_mark()
    request.addfinalizer(lambda: helm.run("uninstall", "--ignore-not-found", *helm.releases))
    deployment = helm.deploy("tack", ALL_SERVICES, {"services": ["iam"]} | emulator_values(aws.url))
    [container] = pod(deployment)["containers"]
    assert container["securityContext"]["readOnlyRootFilesystem"] and not container.get("volumeMounts")
    args, env = launch(deployment)
    mounts, in_cluster = mounted_account(kube, pod(deployment)["serviceAccountName"], tmp_path / "account")
    credentials = {"AWS_ACCESS_KEY_ID": ACCOUNT, "AWS_SECRET_ACCESS_KEY": "none", "AWS_EC2_METADATA_DISABLED": "true"}
    # A pod has a network of its own, and this shares ours.
    args += [f"--{name}-addr=127.0.0.1:{reserve_port()}" for name in ("healthz", "metrics")]
    command = image.command([*container["command"], *args], env | in_cluster | credentials, USER, mounts)
    running = spawn(command, tmp_path / "pod.log")
    request.addfinalizer(lambda: print((tmp_path / "pod.log").read_text()))
    request.addfinalizer(lambda: kill(running))

    # For a path that computes, the controller starts itself again.
    source = {"resource": {"group": "iam.services.k8s.aws", "kind": "Role", "name": "first"}}
    variables = [{"name": "name", "from": source | {"path": ".spec.name | ascii_upcase"}}]
    first, second = role("first"), role("second", description="after $(name)", variables=variables)
    kube.apply(first, second)
    ready = kube.ready(second)
    made = aws.client("iam").get_role(RoleName="second")["Role"]
    assert (made["Arn"], made["Description"]) == (aws_id(ready), "after FIRST")
    kube.delete(first, second)
    kube.gone(first, second)
    assert aws.inventory() == []
    assert forbidden(kube, mark) == set()


def test_the_image_of_one_controller_needs_no_name(tmp_path):
    image = build(tmp_path, "--service", "sqs")
    assert_holds_only_what_it_needs(image)
    assert output(image, "--version")[1].startswith("tack-sqs-controller ")
