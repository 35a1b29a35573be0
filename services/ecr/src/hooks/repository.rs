//! A repository's lifecycle policy.

use tack_runtime::hooks::{Subject, Value, text};

/// ECR returns the rules in the order of their priority. Text that is no policy is left for ECR to refuse.
pub fn rules_by_priority(written: Value, _: Subject<'_>) -> Result<Value, String> {
    let priority = |rule: &Value| rule["rulePriority"].as_i64();
    let mut policy: Value = text(&written).parse().unwrap_or_default();
    match policy.get_mut("rules").and_then(Value::as_array_mut) {
        Some(rules) if !rules.is_sorted_by_key(priority) => rules.sort_by_key(priority),
        _ => return Ok(written),
    }
    Ok(policy.to_string().into())
}
