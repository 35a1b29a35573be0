//! A cache rule's prefixes and registry.

use tack_runtime::hooks::{Refusal, Side};

use super::spellings;
use crate::kinds::pull_through_cache_rule::*;

impl Hooks for PullThroughCacheRule {
    /// Reads go to the account's own registry, so a rule that was made in another would never be found again.
    fn own_registry(registry: String, side: Side, rule: &Subject<'_>) -> Result<String, Refusal> {
        let account = &rule.scope.account;
        if side == Side::Spec && !registry.is_empty() && registry != *account {
            return Err(Refusal(format!("is not the object's account, {account}; select a role in {registry}")));
        }
        Ok(registry)
    }

    fn without_slash(prefix: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(spellings::without_slash(&prefix))
    }
}
