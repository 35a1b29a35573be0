//! One spelling for a rule's bus, and for its targets.

use tack_runtime::hooks::{OrEmpty, Refusal, Scope, Side};

use crate::kinds::rule::*;
use crate::shapes::Target;

impl Hooks for Rule {
    /// A bus of the same account is known by its name. One of another needs its ARN, which a reply may shorten.
    fn bus_name(written: String, side: Side, rule: &Subject<'_>) -> Result<String, Refusal> {
        let Scope { partition, region, account } = rule.scope;
        let own = format!("arn:{partition}:events:{region}:{account}:event-bus/");
        Ok(match (side, &rule.id) {
            (Side::Aws, Some(id)) => id.event_bus_name.clone(),
            _ => written.strip_prefix(&own).unwrap_or(&written).into(),
        })
    }

    /// PutTargets replaces a target whole, so a member that is left out means its default, which AWS may spell out.
    fn whole_targets(mut targets: Vec<Target>, _: Side, _: &Subject<'_>) -> Result<Vec<Target>, Refusal> {
        if targets.iter().any(|target| target.id.or_empty().is_empty() || target.arn.or_empty().is_empty()) {
            return Err(Refusal("needs an `id` and an `arn` in each target".into()));
        }
        for target in &mut targets {
            if let Some(task) = &mut target.ecs_parameters {
                task.task_count.get_or_insert(1);
                task.enable_ecs_managed_tags.take_if(|is_on| !*is_on);
                task.enable_execute_command.take_if(|is_on| !*is_on);
                for provider in task.capacity_provider_strategy.iter_mut().flatten() {
                    provider.base.take_if(|base| *base == 0);
                    provider.weight.take_if(|weight| *weight == 0);
                }
                if let Some(vpc) = task.network_configuration.as_mut().and_then(|it| it.aws_vpc_configuration.as_mut())
                {
                    vpc.assign_public_ip.take_if(|choice| choice == "DISABLED");
                }
            }
            if let Some(job) = &mut target.batch_parameters {
                job.array_properties.take_if(|array| array.size.unwrap_or(0) == 0);
                job.retry_strategy.take_if(|retries| retries.attempts.unwrap_or(0) == 0);
            }
            if let Some(statement) = &mut target.redshift_data_parameters {
                statement.with_event.take_if(|is_on| !*is_on);
            }
        }
        Ok(targets)
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::hooks::PlanError;
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn calls(target: &Value, held: &Value) -> Result<usize, PlanError> {
        let rule = HookTest::<Rule>::new(crate::CONTROLLER, json!({"name": "nightly", "targets": [target]}));
        rule.update(json!({"name": "nightly", "targets": [held]})).map(|calls| calls.len())
    }

    #[test]
    fn a_default_that_aws_spells_out_is_no_difference_and_any_other_value_is() {
        let task = |parameters| json!({"id": "task", "arn": "cluster", "ecsParameters": parameters});
        let plain = task(json!({"taskDefinitionARN": "report"}));
        for (count, is_open, expected) in [(1, false, 0), (2, false, 1), (1, true, 1)] {
            let held = json!({"taskDefinitionARN": "report", "taskCount": count, "enableExecuteCommand": is_open});
            assert_eq!(calls(&plain, &task(held)), Ok(expected), "{count}, {is_open}");
        }
    }

    #[test]
    fn a_target_without_an_id_is_refused() {
        let refused = calls(&json!({"arn": "queue"}), &json!({"id": "queue", "arn": "queue"}));
        assert_eq!(refused, Err(PlanError::Refuse("spec.targets needs an `id` and an `arn` in each target".into())));
    }
}
