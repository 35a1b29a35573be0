"""Manifests as people write them give the same result as tidy ones."""

import json

import pytest

from harness import ref

TRUST = """{\r
\t"Statement": {\r
\t\t"Action": ["sts:TagSession", "sts:AssumeRole"],\r
\t\t"Principal": {"Service": ["pods.eks.amazonaws.com", "ec2.amazonaws.com"]},\r
\t\t"Effect": "Allow"\r
\t},\r
\t"Version": "2012-10-17"\r
}\r
"""
METRICS = (
    '{"Statement":[{"Resource":["*"],"Action":["cloudwatch:PutMetricData"],"Effect":"Allow"}],"Version":"2012-10-17"}'
)

# Each is a patch that means just what the example does.
RESPELLINGS = {
    "iam-Role": {
        "assumeRolePolicyDocument": TRUST,
        "inlinePolicies": {"publish-metrics": METRICS},
        "permissionsBoundary": "",
        "policies": [],
        "tags": [{"key": "stage", "value": "test"}, {"key": "team", "value": "platform"}],
    },
    "iam-OpenIDConnectProvider": {"clientIDs": ["sts.amazonaws.com", "sts.amazonaws.com"]},
    "ec2-VPC": {"cidrBlocks": ["10.0.3.7/16"], "instanceTenancy": "default", "ipv6CIDRBlock": ""},
    "ec2-Subnet": {"cidrBlock": "10.0.0.9/24", "enableDNS64": False, "outpostARN": "", "routeTables": []},
    "ec2-RouteTable": {
        "routes": [{"destinationCIDRBlock": "1.2.3.4/0", "gatewayRef": ref("internet"), "natGatewayID": ""}]
    },
    "ec2-SecurityGroup": {
        "ingressRules": [
            {
                "ipProtocol": "TCP",
                "fromPort": 7946,
                "toPort": 7946,
                "ipRanges": [],
                "userIDGroupPairs": [{"description": "Other members of this group"}],
            },
            {
                "ipProtocol": "6",
                "fromPort": 443,
                "toPort": 443,
                "ipRanges": [{"cidrIP": "10.0.2.3/16", "description": "Inside the VPC"}],
            },
        ],
        "egressRules": [
            {"ipProtocol": "-1", "fromPort": 0, "toPort": 0, "ipRanges": [{"cidrIP": "0.0.0.0/0", "description": ""}]}
        ],
    },
    "ec2-NetworkACL": {
        "entries": [
            {
                "ruleNumber": 100,
                "egress": True,
                "ruleAction": "ALLOW",
                "protocol": "-1",
                "portRange": {"from": 0, "to": 65535},
                "cidrBlock": "0.0.0.0/0",
            },
            {
                "ruleNumber": 100,
                "ruleAction": "allow",
                "protocol": "tcp",
                "portRange": {"from": 443, "to": 443},
                "cidrBlock": "10.0.9.9/16",
            },
            {"ruleNumber": 32767, "egress": True, "ruleAction": "deny", "protocol": "-1", "cidrBlock": "0.0.0.0/0"},
        ]
    },
    "ec2-ManagedPrefixList": {
        "entries": [
            {"cidr": "198.51.100.0/24", "description": "Osaka"},
            {"cidr": "192.0.2.77/24", "description": "Lisbon"},
        ]
    },
    "ec2-DHCPOptions": {
        "dhcpConfigurations": [
            {"key": "domain-name-servers", "values": ["10.0.0.2,10.8.0.2"]},
            {"key": "domain-name", "values": ["internal.example.com"]},
        ]
    },
    "eks-Cluster": {
        "logging": {
            "clusterLogging": [
                {"enabled": False, "types": ["scheduler"]},
                {"enabled": True, "types": ["audit"]},
                {"enabled": True, "types": ["api"]},
            ]
        },
        "resourcesVPCConfig": {"subnetRefs": [ref("private-b"), ref("private-a")], "securityGroupIDs": []},
        "computeConfig": {"enabled": False},
        "encryptionConfig": [],
    },
    "eks-Addon": {"configurationValues": '{"env": {"ENABLE_PREFIX_DELEGATION": "true"}}', "serviceAccountRoleARN": ""},
    "eks-FargateProfile": {
        "selectors": [{"namespace": "reports", "labels": {"compute": "fargate"}}, {"namespace": "jobs", "labels": {}}]
    },
    "sqs-Queue": {"fifoQueue": "false", "deduplicationScope": "queue", "fifoThroughputLimit": "perQueue"},
    "sns-Subscription": {"filterPolicy": '{\r\n  "state" : [ "paid" ]\r\n}', "redrivePolicy": ""},
}


@pytest.mark.parametrize("name", RESPELLINGS)
def test_another_spelling_creates_the_same_and_changing_to_it_writes_nothing(prepare, stage, name):
    subject = prepare(name)
    tidy = subject.case.example["spec"]
    subject.apply(RESPELLINGS[name])
    subject.kube.ready(subject.case.example)
    mark = stage.mark()
    subject.settle({})
    subject.write(tidy)
    subject.settle(subject.case.created)
    subject.edit(RESPELLINGS[name])
    assert stage.writes(mark) == []


def test_policy_text_reaches_iam_unharmed(prepare):
    resource = "arn:aws:s3:::reports/a+b/100%/%2F/café"
    statement = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": resource}
    document = json.dumps({"Version": "2012-10-17", "Statement": [statement]}, indent=2, ensure_ascii=False)
    document = document.replace("\n", "\r\n")
    shows = {"document.Statement": [{"Resource": resource}]}
    prepare("iam-Policy", {"policyDocument": document}, created=shows).create()
    prepare("iam-Role", {"policyRefs": None, "inlinePolicies": {"publish-metrics": document}}, created=shows).create()


@pytest.mark.parametrize("name", ["iam-Policy", "ec2-VPC", "sns-Topic", "ecr-Repository"])
def test_a_resource_is_created_with_tags_that_are_empty_or_not_ascii(prepare, name):
    tags = [{"key": "bare"}, {"key": "empty", "value": ""}, {"key": "équipe", "value": "支払い + 1"}]
    subject = prepare(name, {"tags": tags})
    subject.create()
    assert subject.edit({"tags": []})


def test_a_policy_is_found_by_its_arn_in_any_case(prepare, aws):
    arn = aws.client("iam").create_policy(PolicyName="ScaleNodes", PolicyDocument=METRICS)["Policy"]["Arn"]
    spec = {"policyRefs": None, "policies": [arn.lower()]}
    prepare("iam-Role", spec, created={"attached": ["ScaleNodes"]}).create()


def test_a_repository_settles_with_its_key_by_alias_and_its_rules_in_any_order(prepare):
    def keep(priority):
        selection = {"tagStatus": "tagged", "tagPrefixList": [f"v{priority}"], "countType": "imageCountMoreThan"}
        return {"rulePriority": priority, "selection": selection | {"countNumber": 5}, "action": {"type": "expire"}}

    spec = {
        "encryptionConfiguration": {"encryptionType": "KMS", "kmsKey": "alias/images"},
        "lifecyclePolicy": json.dumps({"rules": [keep(20), keep(10)]}),
    }
    prepare("ecr-Repository", spec, created={"lifecycle": {"rules": [keep(10), keep(20)]}}).create()


def test_a_queue_policy_needs_no_version(prepare):
    policy = json.dumps({"Statement": {"Effect": "Allow", "Principal": "*", "Action": "sqs:SendMessage"}})
    prepare("sqs-Queue", {"policy": policy}, created={"queue.Policy": {"Version": "2008-10-17"}}).create()
