"""A kind with a Secret field, which none of the shipped kinds has."""

import base64
import hashlib
import json
import subprocess

from harness import ROOT, binary, eventually, load_yaml
from harness.linking import build_controller, sdk_of

HINTS = """
format: 2
service: iam
sdk: {sdk}
errors: {{notFound: [NoSuchEntity]}}
kinds:
  LoginProfile:
    identity: [{{name: userName}}]
    create: {{operation: CreateLoginProfile}}
    read: {{operation: GetLoginProfile}}
    spec:
      userName:
      password: {{secret: true}}
    update:
      - {{fields: [password], set: UpdateLoginProfile}}
    delete: {{operation: DeleteLoginProfile}}
"""


def secret(value, **metadata):
    data = {"word": base64.b64encode(value.encode()).decode()}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login", **metadata}, "data": data}


def test_a_secret_is_awaited_and_each_new_value_is_sent_once_and_stored_nowhere(kube, aws, start, tmp_path):
    (tmp_path / "generator.yaml").write_text(HINTS.format(sdk=sdk_of(ROOT / "services/iam")[1]))
    for _ in range(2):
        subprocess.run([binary("tack-generate"), "generate", "--runtime", ROOT], cwd=tmp_path, check=True)
    kube.install(*(crd for file in tmp_path.glob("crds/iam/*.yaml") for crd in load_yaml(file)))
    controller = start("iam", program=build_controller(tmp_path, "iam"))
    aws.client("iam").create_user(UserName="app")
    spec = {"userName": "app", "password": {"name": "login", "key": "word"}}
    profile = {
        "apiVersion": "iam.services.k8s.aws/v1alpha1",
        "kind": "LoginProfile",
        "metadata": {"name": "app"},
        "spec": spec,
    }

    def sent():
        return [call.parameters["Password"] for call in aws.calls if "Password" in call.parameters]

    kube.apply(profile)
    kube.reports(profile, "ACK.Recoverable=True", "secret not found")
    kube.apply(secret("first-Word-1"))
    kube.ready(profile)

    kube.apply(secret("first-Word-1", labels={"unrelated": "edit"}))
    kube.apply(secret("second-Word-2"))
    eventually(lambda: len(sent()) > 1, "the new value is sent")
    stored = json.dumps(kube.ready(profile)) + controller.log()
    assert sent() == ["first-Word-1", "second-Word-2"]
    assert "Word-" not in stored
    assert hashlib.sha256(b"second-Word-2").hexdigest()[:16] not in stored
