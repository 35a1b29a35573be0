"""What goes wrong in AWS without the user's doing."""

import pytest

from emulator import Reply
from harness import condition, eventually, explain

DELETIONS = {
    "iam-Policy": ("delete_policy", {"PolicyArn": "$status.ackResourceMetadata.arn"}),
    "ec2-Subnet": ("delete_subnet", {"SubnetId": "$status.subnetID"}),
    "ec2-SecurityGroup": ("delete_security_group", {"GroupId": "$status.id"}),
    # These have client tokens, which outlive the resource, and the last two stay listed after deletion.
    "ec2-RouteTable": ("delete_route_table", {"RouteTableId": "$status.routeTableID"}),
    "ec2-NATGateway": ("delete_nat_gateway", {"NatGatewayId": "$status.natGatewayID"}),
    "ec2-Instance": ("terminate_instances", {"InstanceIds": ["$status.instanceID"]}),
    "eks-Nodegroup": ("delete_nodegroup", {"clusterName": "apps", "nodegroupName": "general"}),
    "sns-Topic": ("delete_topic", {"TopicArn": "$status.topicARN"}),
    "ecr-Repository": ("delete_repository", {"repositoryName": "shop/storefront"}),
}


@pytest.mark.parametrize("name", DELETIONS)
def test_a_resource_deleted_outside_the_cluster_is_made_again(prepare, aws, name):
    subject = prepare(name)
    without = aws.inventory()
    subject.create()
    count = len(aws.inventory())
    call, parameters = DELETIONS[name]

    subject.interfere([{"call": call, "with": parameters}])
    assert sorted(aws.inventory()) == sorted(without)
    subject.one_reconcile()
    eventually(lambda: len(aws.inventory()) == count, "a new resource", detail=lambda: explain(subject.live))
    subject.one_reconcile()
    subject.settle(subject.case.created)

    subject.interfere([{"call": call, "with": parameters}])
    subject.delete()
    assert sorted(aws.inventory()) == sorted(without)


# The codes are those of mistakes that only an edit can mend. The words tell that IAM is merely late.
IAM_DELAYS = {
    "iam-Role": ("CreateRole", "MalformedPolicyDocument", 'Invalid principal in policy: "AWS":"arn:aws:iam::1:role/x"'),
    "ec2-Instance": (
        "RunInstances",
        "InvalidParameterValue",
        "Value (x) is invalid. Invalid IAM Instance Profile name",
    ),
    "ec2-FlowLog": ("CreateFlowLogs", "InvalidParameter", "Unable to assume given IAM role."),
    "eks-Cluster": ("CreateCluster", "InvalidParameterException", "Role with arn: x, does not exist"),
    "eks-FargateProfile": (
        "CreateFargateProfile",
        "InvalidParameterException",
        "Misconfigured PodExecutionRole Trust Policy; Please add the eks-fargate-pods.amazonaws.com Service Principal",
    ),
    "eks-AccessEntry": ("CreateAccessEntry", "InvalidParameterException", "The specified principalArn is invalid"),
    "eks-PodIdentityAssociation": (
        "CreatePodIdentityAssociation",
        "InvalidParameterException",
        "Role provided in the request does not exist.",
    ),
}


@pytest.mark.parametrize("name", IAM_DELAYS)
def test_a_create_is_retried_until_iam_catches_up(prepare, aws, name):
    subject = prepare(name)
    operation, code, message = IAM_DELAYS[name]
    delay = aws.reject(operation, code, message=message)
    subject.apply()
    live = subject.reports(code)
    assert condition(live, "ACK.Terminal").get("status") != "True", explain(live)
    delay.remove()
    subject.settle(subject.case.created)


def unsuccessful(code):
    def answer(call, _):
        item = f"<item><error><code>{code}</code><message>Refused by a test</message></error></item>"
        body = f"<{call.operation}Response><unsuccessful>{item}</unsuccessful></{call.operation}Response>"
        return Reply(200, {"content-type": "text/xml"}, body.encode())

    return answer


def test_a_create_that_fails_inside_a_200_reply_is_reported(prepare, aws):
    subject = prepare("ec2-FlowLog", {"resourceID": "vpc-0fffffffffffffff0"})
    subject.apply()
    subject.reports("InvalidVpcID.NotFound")
    subject.delete()
    assert aws.inventory() == []


@pytest.mark.parametrize(
    ("name", "operation", "code"),
    [
        ("ec2-FlowLog", "DeleteFlowLogs", "UnauthorizedOperation"),
        ("ec2-VPCEndpoint", "DeleteVpcEndpoints", "UnauthorizedOperation"),
        (
            "ec2-VPCEndpointServiceConfiguration",
            "DeleteVpcEndpointServiceConfigurations",
            "ExistingVpcEndpointConnections",
        ),
    ],
)
def test_a_delete_that_fails_inside_a_200_reply_keeps_the_object(prepare, kube, aws, name, operation, code):
    subject = prepare(name)
    without = aws.inventory()
    subject.create()
    refusal = aws.on(operation, unsuccessful(code))
    kube.delete(subject.case.example)
    subject.reports(code)
    refusal.remove()
    kube.gone(subject.case.example)
    assert sorted(aws.inventory()) == sorted(without)
