//! A rule's priority and conditions.

use std::collections::BTreeSet;

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader, Refusal, Side};

use super::actions;
use crate::kinds::rule::*;
use crate::shapes::{Action, RuleCondition, RulePriorityPair};

impl Hooks for Rule {
    /// AWS gives the priority as text, and the listener only within the rule's ARN.
    async fn observe(_: Reader<'_>, id: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let listener_arn = id.arn.rsplit_once('/').map(|(rest, _)| rest.replacen(":listener-rule/", ":listener/", 1));
        Ok(Some(Provided { listener_arn, rank: record.priority.or_empty().parse().ok() }))
    }

    fn plain_actions(value: Vec<Action>, side: Side, _: &Subject<'_>) -> Result<Vec<Action>, Refusal> {
        actions::plain(value, side)
    }

    /// AWS shows hosts and paths both in `values` and in their own structure, and refuses a call that has both.
    fn typed_conditions(
        mut value: Vec<RuleCondition>,
        side: Side,
        _: &Subject<'_>,
    ) -> Result<Vec<RuleCondition>, Refusal> {
        for condition in &mut value {
            let (values, patterns) = match condition.field.or_empty().as_str() {
                "host-header" => {
                    let config = condition.host_header_config.get_or_insert_default();
                    (&mut config.values, &mut config.regex_values)
                }
                "path-pattern" => {
                    let config = condition.path_pattern_config.get_or_insert_default();
                    (&mut config.values, &mut config.regex_values)
                }
                _ => continue,
            };
            for (short, typed) in [(condition.values.take(), values), (condition.regex_values.take(), patterns)] {
                let Some(short) = short.filter(|it| !it.is_empty()) else { continue };
                if typed.or_empty().is_empty() {
                    *typed = Some(short);
                } else if side == Side::Spec && BTreeSet::from_iter(&short) != BTreeSet::from_iter(typed.or_empty()) {
                    let field = condition.field.or_empty();
                    return Err(Refusal(format!("gives two different lists for {field}; remove `values`")));
                }
            }
        }
        Ok(value)
    }

    fn set_priority(rule: &Resource<'_>, _: Vec<Call>) -> Planned {
        let pair = RulePriorityPair { rule_arn: Some(rule.id.arn.clone()), priority: rule.wanted.priority };
        Ok(vec![Call::new(SetRulePriorities { rule_priorities: Some(vec![pair]) })])
    }
}
