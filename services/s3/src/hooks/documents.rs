//! One spelling for documents that S3 takes in several.

use tack_runtime::hooks::OrEmpty;

use crate::shapes::{LifecycleRule, LifecycleRuleFilter};

/// S3 wants a filter on every rule, even an empty one, and may answer with what is false or with a needless `and`.
pub fn plain_rule(mut rule: LifecycleRule) -> LifecycleRule {
    let filter = rule.filter.get_or_insert_default();
    if *filter == LifecycleRuleFilter::default() {
        filter.prefix = rule.prefix.take();
    }
    let and = filter.and.or_empty();
    let (prefix, tags) = (and.prefix.clone(), and.tags.or_empty());
    let (object_size_greater_than, object_size_less_than) = (and.object_size_greater_than, and.object_size_less_than);
    let tests =
        tags.len() + prefix.iter().len() + object_size_greater_than.iter().chain(&object_size_less_than).count();
    if tests <= 1 && *filter == (LifecycleRuleFilter { and: Some(and.clone()), ..Default::default() }) {
        let tag = tags.first().cloned();
        *filter = LifecycleRuleFilter { prefix, tag, object_size_greater_than, object_size_less_than, and: None };
    }
    // Alone, a false marker is the rule's whole action, which S3 requires.
    if let Some(expiration) = rule.expiration.as_mut().filter(|it| it.days.is_some() || it.date.is_some()) {
        expiration.expired_object_delete_marker.take_if(|expires| !*expires);
    }
    rule
}
