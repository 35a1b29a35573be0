//! Rules that hold for instances and clusters alike. Their types differ, so some are macros.

use tack_runtime::hooks::{Call, OrEmpty, Refusal};

/// Takes out of a spec what belongs to a feature that is off. ACK and adoption leave such values behind, and AWS
/// refuses them.
macro_rules! drop_idle {
    ($spec:ident, $held:ident, $insights:ident) => {
        if $spec.$insights.or($held.$insights) != Some(true) {
            ($spec.performance_insights_kms_key_id, $spec.performance_insights_retention_period) = (None, None);
        }
        if $spec.monitoring_interval.or($held.monitoring_interval).unwrap_or(0) == 0 {
            $spec.monitoring_role_arn = None;
        }
        if $spec.manage_master_user_password.or($held.manage_master_user_password) != Some(true) {
            $spec.master_user_secret_kms_key_id = None;
        }
        $spec.iops = $spec.iops.filter(|iops| *iops != 0);
    };
}

/// Adds to a modification the members that AWS takes only together.
macro_rules! complete {
    ($input:ident, $outcome:expr, $insights:ident) => {
        if $input.monitoring_interval.is_some() || $input.monitoring_role_arn.is_some() {
            $input.monitoring_interval = $outcome.monitoring_interval;
            $input.monitoring_role_arn =
                $outcome.monitoring_role_arn.clone().filter(|_| $outcome.monitoring_interval > Some(0));
        }
        if $input.database_insights_mode.is_some()
            || $input.performance_insights_kms_key_id.is_some()
            || $input.performance_insights_retention_period.is_some()
        {
            $input.enable_performance_insights = $outcome.$insights;
            $input.performance_insights_retention_period =
                $outcome.performance_insights_retention_period.filter(|_| $outcome.$insights == Some(true));
        }
        if $input.domain.is_some() || $input.domain_iam_role_name.is_some() {
            $input.domain = $outcome.domain.clone();
            $input.domain_iam_role_name = $outcome.domain_iam_role_name.clone();
        }
    };
}

pub(super) use {complete, drop_idle};

/// Each version has default groups of its own, so one default group stands for any other.
pub fn follow_default_group(name: &mut Option<String>, held: &Option<String>) {
    let is_default = |name: &Option<String>| ["default.", "default:"].iter().any(|it| name.or_empty().starts_with(it));
    if is_default(name) && is_default(held) {
        name.clone_from(held);
    }
}

/// A restore or a replica is not told `storageEncrypted`, and must not pass for encrypted if it is not.
pub fn check_encryption(wanted: Option<bool>, held: Option<bool>) -> Result<(), Refusal> {
    if (wanted, held) == (Some(true), Some(false)) {
        return Err(Refusal("spec.storageEncrypted is true, but the database was made without encryption".into()));
    }
    Ok(())
}

/// A text that says something.
pub fn given(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
}

pub fn restarting_if<Input>(restarts: bool, calls: Vec<Call<Input>>) -> Vec<Call<Input>> {
    calls.into_iter().map(|call| if restarts { call.restart() } else { call }).collect()
}
