//! How ECR spells the values that several kinds have.

use tack_runtime::serde_json::Value;

/// ECR returns the rules in the order of their priority. Text that is no policy is left for ECR to refuse.
pub fn rules_by_priority(written: String) -> String {
    let priority = |rule: &Value| rule["rulePriority"].as_i64();
    let mut policy: Value = written.parse().unwrap_or_default();
    match policy.get_mut("rules").and_then(Value::as_array_mut) {
        Some(rules) if !rules.is_sorted_by_key(priority) => rules.sort_by_key(priority),
        _ => return written,
    }
    policy.to_string()
}

/// ECR assumes a slash after each prefix, and stores none. A lone slash is left for ECR to refuse.
pub fn without_slash(prefix: &str) -> String {
    prefix.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(prefix).into()
}
