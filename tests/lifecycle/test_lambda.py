"""What is special to Lambda's kinds."""

import base64
import hashlib
import json
from dataclasses import replace

import pytest

from harness import eventually
from lifecycle.cases import case, examples

FUNCTION = {"FunctionName": "thumbnails"}
LIVE = FUNCTION | {"Qualifier": "live"}


def digest(package):
    return base64.b64encode(hashlib.sha256(package).digest()).decode()


def test_each_edit_of_the_code_is_deployed_once_and_never_beside_another_update(prepare, stage, aws):
    function = prepare("lambda-Function")
    inline, s3 = function.case.example["spec"]["code"]["zipFile"], aws.client("s3")
    s3.create_bucket(Bucket="builds", CreateBucketConfiguration={"LocationConstraint": "us-west-2"})
    for key in ("one", "two"):
        s3.put_object(Bucket="builds", Key=key, Body=key.encode())
    function.create()

    def deploys(package, patch):
        return function.edit(patch, {"config": {"CodeSha256": digest(package), "LastUpdateStatus": "Successful"}})

    from_s3 = {"zipFile": None, "s3Bucket": "builds", "s3Key": "one"}
    assert deploys(b"one", {"code": from_s3, "timeout": 9}) == ["UpdateFunctionConfiguration", "UpdateFunctionCode"]
    assert deploys(b"two", {"code": {"s3Key": "two"}}) == ["UpdateFunctionCode"]
    package = base64.b64decode(inline)
    assert deploys(package, {"code": {"zipFile": inline, "s3Bucket": None, "s3Key": None}}) == ["UpdateFunctionCode"]

    function.interfere([{"call": "update_function_code", "with": FUNCTION | {"S3Bucket": "builds", "S3Key": "one"}}])
    assert deploys(package, {"code": {"sha256": digest(package)}}) == ["UpdateFunctionCode"]
    assert [call.operation for call in stage.writes() if call.error_code] == []


def test_a_role_that_cannot_be_assumed_yet_is_retried_and_a_failed_update_is_reported(prepare, aws):
    function = prepare("lambda-Function")
    message = "The role defined for the function cannot be assumed by Lambda."
    aws.reject("CreateFunction", "InvalidParameterValueException", message=message, times=1)
    function.apply()
    assert "ACK.Terminal" not in json.dumps(function.reports(message)["status"]["conditions"])
    function.settle(function.case.created)

    def failed(_, proceed):
        reply = proceed()
        return replace(reply, body=reply.body.replace(b'"Successful"', b'"Failed", "LastUpdateStatusReason": "No ENI"'))

    aws.on("GetFunction", failed)
    function.patch({"timeout": 9})
    function.reports("failed update: No ENI")


def test_environment_values_show_in_no_message(prepare, stage, kube):
    secret = "s3cr3t-" * 3
    function = prepare("lambda-Function", {"environment": {"variables": {"OLD": f"old-{secret}"}}})
    function.create()
    function.edit({"environment": {"variables": {"OLD": None}}})
    function.patch({"environment": {"variables": {"TOKEN": secret, "LARGE": "x" * 4096}}})
    live = function.reports("4KB limit", "TOKEN")
    path = f"/api/v1/namespaces/{live['metadata']['namespace']}/events"
    events = eventually(lambda: "4KB" in (text := json.dumps(kube.request("GET", path))) and text, "the Event")
    assert secret not in json.dumps(live["status"]) + events + stage.controllers["lambda"].log()


def test_what_others_set_on_an_alias_stays(prepare, aws):
    alias, client = prepare("lambda-Alias", {"functionVersion": "1"}), aws.client("lambda")
    client.publish_version(**FUNCTION)
    alias.create()
    client.add_permission(**LIVE, StatementId="theirs", Action="lambda:InvokeFunction", Principal="sns.amazonaws.com")
    client.put_function_event_invoke_config(**LIVE, MaximumEventAgeInSeconds=90)
    client.put_provisioned_concurrency_config(**LIVE, ProvisionedConcurrentExecutions=3)

    shows = {
        "policy": {"Statement": [{"Sid": "theirs"}]},
        "invocation": {"MaximumEventAgeInSeconds": 90, "MaximumRetryAttempts": 0},
        "provisioned.RequestedProvisionedConcurrentExecutions": 3,
    }
    alias.edit({"permissions": [], "functionEventInvokeConfig": {"maximumRetryAttempts": 0}}, shows)


def test_a_version_that_exists_is_not_taken_and_one_is_published_once_the_function_changes(prepare, aws):
    version, client = prepare("lambda-Version"), aws.client("lambda")
    client.publish_version(**FUNCTION, Description="The first release")
    version.apply()
    version.reports("made nothing new", "thumbnails/1")
    aws.drop_reply("PublishVersion", times=1, containing="Again")
    version.interfere([{"call": "update_function_configuration", "with": FUNCTION | {"Timeout": 9}}])
    version.edit({"description": "Again"}, {"version.Version": "2"})
    version.delete()
    assert [each["Version"] for each in client.list_versions_by_function(**FUNCTION)["Versions"]] == ["$LATEST", "1"]


@pytest.mark.parametrize("is_deleted", [False, True], ids=["kept", "deleted meanwhile"])
def test_a_lost_layer_version_is_told_from_those_of_strangers(prepare, kube, aws, is_deleted):
    layer, client = prepare("lambda-LayerVersion"), aws.client("lambda")
    spec = layer.case.example["spec"]
    terms = {"LayerName": "image-sizes", "Description": spec["description"], "CompatibleRuntimes": ["python3.12"]}
    client.publish_layer_version(**terms, Content={"ZipFile": base64.b64decode(spec["content"]["zipFile"])})

    def meanwhile():
        client.publish_layer_version(**terms, Content={"ZipFile": b"theirs"})
        if is_deleted:
            kube.delete(layer.case.example)

    lost = aws.drop_reply("PublishLayerVersion", after=meanwhile, times=1)
    layer.apply()
    eventually(lambda: lost.spent, "the create")
    if not is_deleted:
        layer.settle({"layer.Version": 2})
        kube.delete(layer.case.example)
    kube.gone(layer.case.example)
    assert [each["Version"] for each in client.list_layer_versions(LayerName="image-sizes")["LayerVersions"]] == [3, 1]


def test_a_strangers_mapping_is_named_and_left_alone(prepare, aws):
    mapping = prepare("lambda-EventSourceMapping")
    source = mapping.case.example["spec"]["eventSourceARN"]
    theirs = aws.client("lambda").create_event_source_mapping(**FUNCTION, EventSourceArn=source)["UUID"]
    mapping.apply()
    mapping.reports(theirs)
    mapping.delete()
    aws.advance(10)
    assert aws.client("lambda").get_event_source_mapping(UUID=theirs)["State"] == "Enabled"


def test_objects_as_ack_leaves_them_are_taken_over_without_a_write(stage, kube):
    objects = [obj for name, obj in examples().items() if name[0] == "lambda"]
    stage.create(*case("lambda-Function").needs(), case("sqs-Queue").example, *objects)
    filled = {
        "Function": {
            "architectures": ["x86_64"],
            "description": "",
            "ephemeralStorage": {"size": 512},
            "loggingConfig": {"logFormat": "Text", "logGroup": "/aws/lambda/thumbnails"},
            "packageType": "Zip",
            "snapStart": {"applyOn": "None"},
            "timeout": 3,
            "tracingConfig": {"mode": "PassThrough"},
            "vpcConfig": {"securityGroupIDs": [], "subnetIDs": []},
        },
        "EventSourceMapping": {"functionResponseTypes": [], "maximumBatchingWindowInSeconds": 0},
        "CodeSigningConfig": {"codeSigningPolicies": {"untrustedArtifactOnDeployment": "Warn"}},
        "Version": {"revisionID": "3f8a1c2e-of-the-version"},
    }
    stage.controllers.pop("lambda").stop()
    for obj in objects:
        stateless = {"metadata": {"annotations": {"services.k8s.aws/state": None}}}
        kube.patch(obj, {"spec": filled.get(obj["kind"], {})} | stateless)
        own = dict.fromkeys(("controllerState", "observedGeneration", "lateInitialized", "conditions"))
        kube.patch(obj, {"status": own}, "status")

    mark = stage.mark()
    stage.run_controllers(objects)
    for obj in objects:
        kube.ready(obj)
    assert stage.operations(mark) == []
