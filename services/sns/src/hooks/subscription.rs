//! Whether a subscription is still in force, and its filter.

use tack_runtime::hooks::{Planned, Reader, Reading, Step, Value, View, json, text};

const POLICY: &str = "filterPolicy";
const SCOPE: &str = "filterPolicyScope";

/// SNS goes on answering for a subscription whose topic was deleted. Only the topic's list tells.
pub fn check_listed<'a>(reader: Reader<'a>, record: &'a mut Value) -> Reading<'a, ()> {
    Box::pin(async move {
        let attributes = &record["attributes"];
        // The list has no ARN for one that is unconfirmed, and only the topic's account may read it.
        let is_our_topic = text(&attributes["TopicArn"]).split(':').nth(4) == Some(&reader.scope().account);
        if !is_our_topic || attributes["PendingConfirmation"] == "true" {
            return Ok(());
        }
        let input = json!({"topicARN": attributes["TopicArn"]});
        let listed = match reader.list("ListSubscriptionsByTopic", input, "subscriptions").await {
            Err(failure) if failure.error.code == "NotFound" => Vec::new(),
            listed => listed?,
        };
        if !listed.iter().any(|it| it["subscriptionARN"] == attributes["SubscriptionArn"]) {
            *record = Value::Null;
        }
        Ok(())
    })
}

fn filters(policy: &Value) -> bool {
    text(policy).contains('"')
}

/// SNS shows the scope only beside a policy, but keeps it. It checks the policy against the scope at each call.
pub fn set_filter(view: &View<'_>) -> Planned {
    let set = |name: &str, field: &str| {
        let input =
            json!({"subscriptionARN": view.id("arn"), "attributeName": name, "attributeValue": view.outcome(field)});
        Step::new("SetSubscriptionAttributes", input)
    };
    let is_hidden = !filters(view.observed(POLICY));
    let mut steps = Vec::from_iter(view.differs(POLICY).then(|| set("FilterPolicy", POLICY)));
    if filters(view.outcome(POLICY)) && (is_hidden || view.differs(SCOPE)) {
        // Only the body's scope takes a nested policy, so it comes before the policy and goes after it.
        let place = if is_hidden || view.outcome(SCOPE) == "MessageBody" { 0 } else { steps.len() };
        steps.insert(place, set("FilterPolicyScope", SCOPE));
    }
    Ok(steps)
}
