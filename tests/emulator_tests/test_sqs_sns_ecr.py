import json

import pytest

from emulator_tests.support import POLICY, SLOW, refused

QUEUE_ARN = "arn:aws:sqs:us-west-2:123456789012:q"


@pytest.fixture
def sqs(aws):
    return aws.client("sqs")


@pytest.fixture
def sns(aws):
    return aws.client("sns")


@pytest.fixture
def ecr(aws):
    return aws.client("ecr")


def test_queue_attributes_stay_until_cleared(sqs):
    sqs.create_queue(QueueName="q")
    attributes = {
        "Policy": POLICY,
        "RedrivePolicy": json.dumps({"deadLetterTargetArn": QUEUE_ARN, "maxReceiveCount": "3"}),
        "RedriveAllowPolicy": '{"redrivePermission": "denyAll"}',
        "KmsMasterKeyId": "alias/key",
    }
    url = sqs.create_queue(QueueName="source", Attributes=attributes)["QueueUrl"]
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "5"})
    found = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    assert attributes.keys() <= found.keys()
    assert (json.loads(found["RedrivePolicy"])["maxReceiveCount"], found["SqsManagedSseEnabled"]) == (3, "false")
    sqs.set_queue_attributes(QueueUrl=url, Attributes=dict.fromkeys(attributes, ""))
    assert "Attributes" not in sqs.get_queue_attributes(QueueUrl=url, AttributeNames=list(attributes))


@pytest.mark.parametrize(
    ("attributes", "code"),
    [
        ({"DelaySeconds": "901"}, "InvalidAttributeValue"),
        ({"Policy": "{"}, "InvalidAttributeValue"),
        ({"ContentBasedDeduplication": "true"}, "InvalidAttributeName"),
        ({"RedrivePolicy": json.dumps({"deadLetterTargetArn": QUEUE_ARN})}, "InvalidParameterValue"),
    ],
)
def test_bad_queue_attributes_create_nothing(aws, sqs, attributes, code):
    with refused(code):
        sqs.create_queue(QueueName="bad", Attributes=attributes)
    assert aws.inventory() == []


def test_a_queue_takes_one_kind_of_encryption(sqs):
    with refused("InvalidAttributeName", "not both"):
        sqs.create_queue(QueueName="q", Attributes={"KmsMasterKeyId": "alias/key", "SqsManagedSseEnabled": "true"})


def test_a_queue_without_a_key_shows_no_reuse_period_and_stays_unencrypted(sqs):
    period = {"KmsDataKeyReusePeriodSeconds": "900"}
    url = sqs.create_queue(QueueName="q", Attributes=period)["QueueUrl"]

    def shown():
        return sqs.get_queue_attributes(QueueUrl=url, AttributeNames=[*period, "SqsManagedSseEnabled"])["Attributes"]

    assert shown() == {"SqsManagedSseEnabled": "true"}
    sqs.set_queue_attributes(QueueUrl=url, Attributes=period | {"KmsMasterKeyId": "alias/key"})
    assert shown() == period | {"SqsManagedSseEnabled": "false"}
    sqs.set_queue_attributes(QueueUrl=url, Attributes=period | {"KmsMasterKeyId": ""})
    assert shown() == {"SqsManagedSseEnabled": "false"}


def test_a_queue_policy_without_a_version_gains_one(sqs):
    policy = {"Statement": json.loads(POLICY)["Statement"]}
    url = sqs.create_queue(QueueName="q", Attributes={"Policy": json.dumps(policy)})["QueueUrl"]
    stored = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["Policy"])["Attributes"]["Policy"]
    assert json.loads(stored) == policy | {"Version": "2008-10-17"}


def test_a_queue_name_is_taken_until_a_while_after_deletion(aws, sqs):
    aws.transition_seconds = SLOW
    url = sqs.create_queue(QueueName="q", tags={"owner": "a"})["QueueUrl"]
    assert sqs.create_queue(QueueName="q")["QueueUrl"] == url
    for options in ({"tags": {"owner": "b"}}, {"Attributes": {"DelaySeconds": "1"}}):
        with refused("QueueAlreadyExists"):
            sqs.create_queue(QueueName="q", **options)
    assert sqs.list_queue_tags(QueueUrl=url)["Tags"] == {"owner": "a"}
    sqs.delete_queue(QueueUrl=url)
    with pytest.raises(sqs.exceptions.QueueDoesNotExist):
        sqs.list_queue_tags(QueueUrl=url)
    with pytest.raises(sqs.exceptions.QueueDeletedRecently):
        sqs.create_queue(QueueName="q")
    aws.advance(SLOW)
    sqs.create_queue(QueueName="q")


def test_a_message_is_counted_as_delayed_then_waiting_then_in_flight(aws, sqs):
    queue = {"QueueUrl": sqs.create_queue(QueueName="q")["QueueUrl"]}
    names = [f"ApproximateNumberOfMessages{which}" for which in ("Delayed", "", "NotVisible")]

    def counts():
        found = sqs.get_queue_attributes(**queue, AttributeNames=names)["Attributes"]
        return [int(found[name]) for name in names]

    with refused("InvalidParameterValue"):
        sqs.send_message(**queue, MessageBody="late", DelaySeconds=901)
    sqs.send_message(**queue, MessageBody="hello", DelaySeconds=600)
    assert (counts(), sqs.receive_message(**queue).get("Messages")) == ([1, 0, 0], None)
    aws.advance(600)
    assert counts() == [0, 1, 0]
    [first] = sqs.receive_message(**queue)["Messages"]
    assert (first["Body"], counts()) == ("hello", [0, 0, 1])
    aws.advance(30)
    [again] = sqs.receive_message(**queue)["Messages"]
    sqs.delete_message(**queue, ReceiptHandle=again["ReceiptHandle"])
    assert (again["MessageId"], counts()) == (first["MessageId"], [0, 0, 0])


def test_messages_leave_when_purged_or_too_old(aws, sqs):
    queue = {"QueueUrl": sqs.create_queue(QueueName="q", Attributes={"MessageRetentionPeriod": "60"})["QueueUrl"]}
    for empty in (lambda: sqs.purge_queue(**queue), lambda: aws.advance(60)):
        sqs.send_message(**queue, MessageBody="hello")
        empty()
        assert "Messages" not in sqs.receive_message(**queue)


def subscribe(sns, protocol="sqs", endpoint=QUEUE_ARN, **attributes):
    """Returns the input that names the new subscription."""
    options = {"TopicArn": sns.create_topic(Name="t")["TopicArn"], "Protocol": protocol, "Endpoint": endpoint}
    made = sns.subscribe(**options, Attributes=attributes, ReturnSubscriptionArn=True)
    return {"SubscriptionArn": made["SubscriptionArn"]}


def test_topic_attributes(sns):
    attributes = {"TracingConfig": "Active", "KmsMasterKeyId": "alias/key", "SQSSuccessFeedbackSampleRate": "5"}
    arn = sns.create_topic(Name="t", Attributes=attributes, Tags=[{"Key": "k", "Value": "v"}])["TopicArn"]
    assert attributes.items() <= sns.get_topic_attributes(TopicArn=arn)["Attributes"].items()
    assert sns.list_tags_for_resource(ResourceArn=arn)["Tags"] == [{"Key": "k", "Value": "v"}]
    with refused("InvalidParameter", "different attributes"):
        sns.create_topic(Name="t", Attributes={"DisplayName": "other"})
    sns.set_topic_attributes(TopicArn=arn, AttributeName="KmsMasterKeyId", AttributeValue="")
    assert "KmsMasterKeyId" not in sns.get_topic_attributes(TopicArn=arn)["Attributes"]
    for name, value in (("Policy", ""), ("FifoTopic", "true"), ("ContentBasedDeduplication", "true")):
        with refused("InvalidParameter"):
            sns.set_topic_attributes(TopicArn=arn, AttributeName=name, AttributeValue=value)
    sns.delete_topic(TopicArn=arn)
    with refused("NotFound"):
        sns.get_topic_attributes(TopicArn=arn)


def test_the_effective_delivery_policy_fills_in_defaults(sns):
    policy = json.dumps({"http": {"defaultHealthyRetryPolicy": {"numRetries": 7}}})
    for name, attributes, retries in (("plain", {}, 3), ("patient", {"DeliveryPolicy": policy}, 7)):
        arn = sns.create_topic(Name=name, Attributes=attributes)["TopicArn"]
        effective = json.loads(sns.get_topic_attributes(TopicArn=arn)["Attributes"]["EffectiveDeliveryPolicy"])
        assert {"numRetries": retries, "minDelayTarget": 20}.items() <= effective["http"][
            "defaultHealthyRetryPolicy"
        ].items()


def test_a_standard_topic_is_not_returned_for_a_fifo_one(sns):
    sns.create_topic(Name="t")
    with refused("InvalidParameter", "Topic Name"):
        sns.create_topic(Name="t", Attributes={"FifoTopic": "true"})


def test_high_throughput_cannot_be_turned_off(sns):
    arn = sns.create_topic(Name="t.fifo", Attributes={"FifoTopic": "true"})["TopicArn"]
    scope = {"TopicArn": arn, "AttributeName": "FifoThroughputScope"}
    sns.set_topic_attributes(**scope, AttributeValue="MessageGroup")
    with refused("InvalidParameter", "cannot go back"):
        sns.set_topic_attributes(**scope, AttributeValue="Topic")


def test_subscription_attributes(sns):
    options = {"TopicArn": sns.create_topic(Name="t")["TopicArn"], "Protocol": "sqs", "Endpoint": QUEUE_ARN}
    arn = sns.subscribe(**options, Attributes={"FilterPolicy": '{"a": ["b"]}'})["SubscriptionArn"]
    assert sns.subscribe(**options)["SubscriptionArn"] == arn
    with refused("InvalidParameter", "different attributes"):
        sns.subscribe(**options, Attributes={"RawMessageDelivery": "true"})
    found = sns.get_subscription_attributes(SubscriptionArn=arn)["Attributes"]
    assert (found["FilterPolicyScope"], found["RawMessageDelivery"]) == ("MessageAttributes", "false")
    sns.set_subscription_attributes(SubscriptionArn=arn, AttributeName="FilterPolicy", AttributeValue="{}")
    assert "FilterPolicy" not in sns.get_subscription_attributes(SubscriptionArn=arn)["Attributes"]


def test_a_redrive_policy_is_removed_by_sending_no_value(sns):
    key = subscribe(sns, RedrivePolicy=json.dumps({"deadLetterTargetArn": QUEUE_ARN}))
    with refused("InvalidParameter", "RedrivePolicy"):
        sns.set_subscription_attributes(**key, AttributeName="RedrivePolicy", AttributeValue="")
    sns.set_subscription_attributes(**key, AttributeName="RedrivePolicy")
    assert "RedrivePolicy" not in sns.get_subscription_attributes(**key)["Attributes"]


def test_a_subscription_names_its_dead_letter_queue_by_arn(sns):
    with refused("InvalidParameter", "deadLetterTargetArn"):
        subscribe(sns, RedrivePolicy='{"deadLetterTargetArn": "q"}')


@pytest.mark.parametrize(
    ("endpoint", "shown"),
    [
        ("https://me:made-up@example.com/hook", "https://me:****@example.com/hook"),
        ("https://example.com:8443/to/me@home", "https://example.com:8443/to/me@home"),
    ],
)
def test_an_endpoint_is_shown_without_its_password(sns, endpoint, shown):
    key = subscribe(sns, "https", endpoint)
    assert sns.get_subscription_attributes(**key)["Attributes"]["Endpoint"] == shown
    assert [listed["Endpoint"] for listed in sns.list_subscriptions()["Subscriptions"]] == [shown]


def test_only_a_confirmation_by_the_subscriber_counts_as_authenticated(sns):
    keys = subscribe(sns), subscribe(sns, "https", "https://example.com/hook")
    shown = [sns.get_subscription_attributes(**key)["Attributes"]["ConfirmationWasAuthenticated"] for key in keys]
    assert shown == ["true", "false"]


def test_delivery_policies_come_back_with_other_members(sns):
    sent = json.dumps({"http": {"defaultThrottlePolicy": None}})
    arn = sns.create_topic(Name="other", Attributes={"DeliveryPolicy": sent})["TopicArn"]
    stored = json.loads(sns.get_topic_attributes(TopicArn=arn)["Attributes"]["DeliveryPolicy"])
    assert stored == {"http": {"disableSubscriptionOverrides": False}}
    throttle = {"throttlePolicy": {"maxReceivesPerSecond": 2}}
    key = subscribe(sns, "https", "https://example.com/hook", DeliveryPolicy=json.dumps(throttle))
    stored = json.loads(sns.get_subscription_attributes(**key)["Attributes"]["DeliveryPolicy"])
    assert (throttle | {"guaranteed": False, "requestPolicy": None}).items() <= stored.items()


def test_an_email_subscription_waits_for_confirmation(sns):
    topic, address = sns.create_topic(Name="t")["TopicArn"], "a@example.com"
    arn = sns.subscribe(TopicArn=topic, Protocol="email", Endpoint=address, ReturnSubscriptionArn=True)[
        "SubscriptionArn"
    ]
    assert (
        sns.list_subscriptions_by_topic(TopicArn=topic)["Subscriptions"][0]["SubscriptionArn"] == "PendingConfirmation"
    )
    with refused("InvalidParameter", "pending confirmation"):
        sns.unsubscribe(SubscriptionArn=arn)
    with refused("InvalidParameter", "Token"):
        sns.confirm_subscription(TopicArn=topic + "-missing", Token=address)
    sns.confirm_subscription(TopicArn=topic, Token=address)
    sns.unsubscribe(SubscriptionArn=arn)
    with refused("NotFound"):
        sns.get_subscription_attributes(SubscriptionArn=arn)


def test_a_subscription_can_be_read_after_its_topic_has_gone(aws, sns):
    key = subscribe(sns)
    before = sns.get_subscription_attributes(**key)["Attributes"]
    sns.delete_topic(TopicArn=before["TopicArn"])
    assert aws.inventory() == []
    sns.create_topic(Name="t")
    assert sns.list_subscriptions_by_topic(TopicArn=before["TopicArn"])["Subscriptions"] == []
    assert sns.get_subscription_attributes(**key)["Attributes"] == before
    sns.unsubscribe(**key)
    with refused("NotFound"):
        sns.get_subscription_attributes(**key)


def test_exclusion_filters_go_with_their_mutability(ecr):
    filters = {"imageTagMutabilityExclusionFilters": [{"filterType": "WILDCARD", "filter": "dev-*"}]}
    ecr.create_repository(repositoryName="app", imageTagMutability="IMMUTABLE_WITH_EXCLUSION", **filters)
    assert filters.items() <= ecr.describe_repositories()["repositories"][0].items()
    with refused("InvalidParameterException"):
        ecr.put_image_tag_mutability(repositoryName="app", imageTagMutability="MUTABLE", **filters)
    ecr.put_image_tag_mutability(repositoryName="app", imageTagMutability="MUTABLE")
    repository = ecr.describe_repositories(repositoryNames=["app"])["repositories"][0]
    assert (repository["imageTagMutability"], filters.keys() & repository.keys()) == ("MUTABLE", set())


def test_repository_policies_come_back_reformatted(ecr):
    key = {"repositoryName": "app"}
    ecr.create_repository(**key)
    with refused("LifecyclePolicyNotFoundException"):
        ecr.get_lifecycle_policy(**key)
    selection = {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 5}
    lifecycle = json.dumps({"rules": [{"rulePriority": 1, "selection": selection, "action": {"type": "expire"}}]})
    policy = json.dumps({"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "ecr:BatchGetImage"}]})
    ecr.put_lifecycle_policy(**key, lifecyclePolicyText=lifecycle)
    ecr.set_repository_policy(**key, policyText=policy)
    for sent, stored in [
        (lifecycle, ecr.get_lifecycle_policy(**key)["lifecyclePolicyText"]),
        (policy, ecr.get_repository_policy(**key)["policyText"]),
    ]:
        assert stored != sent
        assert json.loads(stored) == json.loads(sent)


def test_lifecycle_rules_come_back_by_priority(ecr):
    ecr.create_repository(repositoryName="app")
    limit = {"countType": "imageCountMoreThan", "countNumber": 1}
    rules = [
        {"rulePriority": priority, "selection": limit | {"tagStatus": status}, "action": {"type": "expire"}}
        for priority, status in ((10, "any"), (9, "untagged"))
    ]
    ecr.put_lifecycle_policy(repositoryName="app", lifecyclePolicyText=json.dumps({"rules": rules}))
    assert json.loads(ecr.get_lifecycle_policy(repositoryName="app")["lifecyclePolicyText"])["rules"] == rules[::-1]


def test_a_repository_shows_its_key_by_arn(ecr):
    def shown(name, **key):
        ecr.create_repository(repositoryName=name, encryptionConfiguration={"encryptionType": "KMS", **key})
        return ecr.describe_repositories(repositoryNames=[name])["repositories"][0]["encryptionConfiguration"]["kmsKey"]

    place = "arn:aws:kms:us-west-2:123456789012"
    assert shown("id", kmsKey="1234") == shown("arn", kmsKey=f"{place}:key/1234") == f"{place}:key/1234"
    aliased = shown("alias", kmsKey="alias/images")
    assert aliased == shown("alias-arn", kmsKey=f"{place}:alias/images")
    assert all(arn.startswith(f"{place}:key/") for arn in (aliased, shown("default")))


def test_repositories_page_and_keep_their_tags(ecr):
    for name in ("aa", "team/bb"):
        created = ecr.create_repository(repositoryName=name, tags=[{"Key": "k", "Value": ""}])
    pages = ecr.get_paginator("describe_repositories").paginate(PaginationConfig={"PageSize": 1})
    assert [page["repositories"][0]["repositoryName"] for page in pages] == ["aa", "team/bb"]
    arn = created["repository"]["repositoryArn"]
    assert ecr.list_tags_for_resource(resourceArn=arn)["tags"] == [{"Key": "k", "Value": ""}]
    with refused("TooManyTagsException"):
        ecr.tag_resource(resourceArn=arn, tags=[{"Key": str(number), "Value": ""} for number in range(50)])
