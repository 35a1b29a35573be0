//! A topic's policy, which cannot be empty.

use tack_runtime::serde_json::json;

use crate::kinds::topic::*;

/// What the default policy lets the topic's own account do.
const OWNER_ACTIONS: [&str; 8] = [
    "SNS:GetTopicAttributes",
    "SNS:SetTopicAttributes",
    "SNS:AddPermission",
    "SNS:RemovePermission",
    "SNS:DeleteTopic",
    "SNS:Subscribe",
    "SNS:ListSubscriptionsByTopic",
    "SNS:Publish",
];

impl Hooks for Topic {
    /// The only way to take a policy away is to write the one of a new topic over it.
    fn restore_default_policy(topic: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let statement = json!({
            "Sid": "__default_statement_ID",
            "Effect": "Allow",
            "Principal": {"AWS": "*"},
            "Action": OWNER_ACTIONS,
            "Resource": topic.id.arn,
            "Condition": {"StringEquals": {"AWS:SourceOwner": topic.id.arn.split(':').nth(4)}},
        });
        let policy = json!({"Version": "2008-10-17", "Id": "__default_policy_ID", "Statement": [statement]});
        for call in calls.iter_mut().filter(|call| call.is_removal()) {
            if let Input::SetTopicAttributes(input) = &mut call.input {
                input.attribute_value = Some(policy.to_string());
            }
        }
        Ok(calls)
    }
}
