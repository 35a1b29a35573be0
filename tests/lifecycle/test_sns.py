"""What is special to SNS's kinds."""

from harness import eventually


def test_a_subscription_returns_after_its_topic_was_made_again(prepare, aws):
    subscription, sns = prepare("sns-Subscription"), aws.client("sns")
    subscription.create()
    topic = subscription.read()["subscription"]["TopicArn"]
    tags = sns.list_tags_for_resource(ResourceArn=topic)["Tags"]
    sns.delete_topic(TopicArn=topic)
    sns.create_topic(Name=topic.split(":")[-1], Tags=tags)
    subscription.one_reconcile()
    eventually(lambda: sns.list_subscriptions_by_topic(TopicArn=topic)["Subscriptions"], "a new subscription")


def test_an_unconfirmed_webhook_keeps_its_password_to_itself_and_can_be_let_go(prepare, stage):
    spec = {"protocol": "https", "endpoint": "https://robot:dummy-pass@hooks.example.com/"}
    webhook = prepare("sns-Subscription", spec, created={"subscription.PendingConfirmation": "true"})
    webhook.create()
    live = webhook.live
    webhook.delete()
    said = (live["status"], live["metadata"], stage.kube.events(live), stage.controllers["sns"].log())
    assert "dummy-pass" not in str(said)
