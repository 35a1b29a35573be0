//! A repository's lifecycle policy.

use tack_runtime::hooks::{Refusal, Side};
use tack_runtime::serde_json::Value;

use crate::kinds::repository::*;

impl Hooks for Repository {
    /// ECR returns the rules in the order of their priority. Text that is no policy is left for ECR to refuse.
    fn rules_by_priority(written: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        let priority = |rule: &Value| rule["rulePriority"].as_i64();
        let mut policy: Value = written.parse().unwrap_or_default();
        match policy.get_mut("rules").and_then(Value::as_array_mut) {
            Some(rules) if !rules.is_sorted_by_key(priority) => rules.sort_by_key(priority),
            _ => return Ok(written),
        }
        Ok(policy.to_string())
    }
}
