//! Whether a subscription is still in force, and its filter.

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader};

use crate::kinds::subscription::*;

impl Hooks for Subscription {
    /// SNS goes on answering for a subscription whose topic was deleted. Only the topic's list tells.
    async fn check_listed(reader: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let attribute = |name: &str| record.attributes.or_empty().get(name).cloned();
        let (topic_arn, arn) = (attribute("TopicArn"), attribute("SubscriptionArn"));
        // The list has no ARN for one that is unconfirmed, and only the topic's account may read it.
        let is_our_topic = topic_arn.or_empty().split(':').nth(4) == Some(&reader.scope().account);
        if !is_our_topic || attribute("PendingConfirmation").or_empty() == "true" {
            return Ok(Some(Provided {}));
        }
        let pages = match reader.pages(ListSubscriptionsByTopic { topic_arn, next_token: None }).await {
            Err(failure) if failure.error.code == "NotFound" => Vec::new(),
            pages => pages?,
        };
        let mut listed = pages.iter().flat_map(|page| page.subscriptions.or_empty());
        Ok(listed.any(|it| it.subscription_arn == arn).then_some(Provided {}))
    }

    /// SNS shows the scope only beside a policy, but keeps it. It checks the policy against the scope at each call.
    fn set_filter(subscription: &Resource<'_>, _: Vec<Call>) -> Planned {
        let Resource { id, observed, outcome, .. } = subscription;
        let set = |name: &str, value: &Option<String>| {
            Call::new(SetSubscriptionAttributes {
                subscription_arn: Some(id.arn.clone()),
                attribute_name: Some(name.into()),
                attribute_value: value.clone(),
            })
        };
        let mut calls = Vec::new();
        if subscription.differs(Field::FilterPolicy) {
            calls.push(set("FilterPolicy", &outcome.filter_policy));
        }
        let is_hidden = !filters(observed);
        if filters(outcome) && (is_hidden || subscription.differs(Field::FilterPolicyScope)) {
            // Only the body's scope takes a nested policy, so it comes before the policy and goes after it.
            let goes_first = is_hidden || outcome.filter_policy_scope.or_empty() == "MessageBody";
            calls.insert(
                if goes_first { 0 } else { calls.len() },
                set("FilterPolicyScope", &outcome.filter_policy_scope),
            );
        }
        Ok(calls)
    }

    /// SNS removes a subscription that nobody confirms, and lets nobody else do so.
    fn leave_unconfirmed(_: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(calls.into_iter().map(|call| call.expires_on("InvalidParameter: pending confirmation")).collect())
    }
}

/// A policy without any text in quotes, such as `{}`, lets everything through.
fn filters(spec: &Spec) -> bool {
    spec.filter_policy.or_empty().contains('"')
}
