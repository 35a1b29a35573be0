"""What is special to SNS's kinds."""

from harness import eventually, explain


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


def test_a_platform_credential_is_sent_with_its_principal_and_shows_nowhere(prepare, stage, aws):
    application = prepare("sns-PlatformApplication", {"platformPrincipal": "client", "platformCredential": "hush-a"})
    application.create()
    refusal = aws.reject("SetPlatformApplicationAttributes", "InvalidParameter", message="hush-us-west-2 is not valid")
    application.patch({"platformCredential": "hush-$(aws.region)"})
    application.reports("(secret) is not valid")
    refusal.remove()
    application.settle({})
    assert {"client", "hush-us-west-2"} <= set(stage.writes()[-1].parameters.values())
    assert "hush" not in stage.controllers["sns"].log() + str(application.live["status"])


def test_a_strangers_device_is_not_taken_by_its_token_and_holds_the_applications_delete(prepare, stage, kube, aws):
    endpoint, sns = prepare("sns-PlatformEndpoint"), aws.client("sns")
    application, spec = endpoint.other("PlatformApplication", "shop-android"), endpoint.case.example["spec"]
    theirs = sns.create_platform_endpoint(
        PlatformApplicationArn=application["status"]["ackResourceMetadata"]["arn"],
        Token=spec["token"],
        CustomUserData=spec["customUserData"],
    )["EndpointArn"]
    mark = stage.mark()
    endpoint.apply()
    endpoint.reports("already exists")
    endpoint.delete()
    kube.delete(application)
    kube.wait(application, lambda live: "holds endpoints" in explain(live), "to name its endpoints")
    assert stage.writes(mark) == []
    sns.delete_endpoint(EndpointArn=theirs)
    kube.gone(application)


def test_an_endpoint_is_taken_over_by_the_only_status_field_that_ack_fills(prepare, stage, kube, aws):
    endpoint = prepare("sns-PlatformEndpoint")
    endpoint.create()
    arn, path = endpoint.live["status"]["endpointARN"], kube.path(endpoint.case.example)
    stage.controllers.pop("sns").stop()
    endpoint.annotate({"services.k8s.aws/state": None})
    as_ack_left_it = [{"op": "replace", "path": "/status", "value": {"endpointARN": arn}}]
    kube.request("PATCH", f"{path}/status", as_ack_left_it, Content_Type="application/json-patch+json")
    mark = stage.mark()
    stage.run_controllers([endpoint.case.example])
    endpoint.settle(endpoint.case.created)
    assert (endpoint.live["status"]["ackResourceMetadata"]["arn"], stage.writes(mark)) == (arn, [])
