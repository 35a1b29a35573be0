//! A topic's policy, which cannot be empty.

use tack_runtime::hooks::{Planned, View, json};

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

/// The only way to take a policy away is to write the one of a new topic over it.
pub fn restore_default_policy(view: &View<'_>) -> Planned {
    let statement = json!({
        "Sid": "__default_statement_ID",
        "Effect": "Allow",
        "Principal": {"AWS": "*"},
        "Action": OWNER_ACTIONS,
        "Resource": view.id("arn"),
        "Condition": {"StringEquals": {"AWS:SourceOwner": view.id("arn").split(':').nth(4)}},
    });
    let policy = json!({"Version": "2008-10-17", "Id": "__default_policy_ID", "Statement": [statement]});
    let mut steps = view.default_steps()?;
    for step in steps.iter_mut().filter(|step| step.removal) {
        step.input["attributeValue"] = policy.to_string().into();
    }
    Ok(steps)
}
