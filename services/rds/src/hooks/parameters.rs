//! The overrides of both kinds of parameter group.

use std::collections::BTreeMap;

use tack_runtime::hooks::{Call, OrEmpty, PlanError, Refusal, UNKNOWN};

use crate::kinds::{db_cluster_parameter_group as of_cluster, db_parameter_group as of_instance};
use crate::shapes::Parameter;

const MOST_IN_A_CALL: usize = 20;
const AT_REBOOT: &str = "pending-reboot";

type Overrides = Option<BTreeMap<String, String>>;

impl of_instance::Hooks for of_instance::DbParameterGroup {
    fn set_parameters(group: &of_instance::Resource<'_>, _: Vec<of_instance::Call>) -> of_instance::Planned {
        let (wanted, held) = (&group.wanted.parameter_overrides, &group.observed.parameter_overrides);
        let name = || Some(group.id.name.clone());
        Ok(Changes::between(wanted, held, &group.record.all)?.calls(
            |parameters| of_instance::ModifyDbParameterGroup { db_parameter_group_name: name(), parameters }.into(),
            |parameters| {
                of_instance::ResetDbParameterGroup {
                    db_parameter_group_name: name(),
                    parameters,
                    reset_all_parameters: Some(false),
                }
                .into()
            },
        ))
    }
}

impl of_cluster::Hooks for of_cluster::DbClusterParameterGroup {
    fn fold_in_list(spec: &mut of_cluster::Spec, _: &of_cluster::Adjustment<'_>) -> Result<(), Refusal> {
        for listed in spec.parameters.or_empty() {
            if let Some((name, value)) = listed.parameter_name.clone().zip(listed.parameter_value.clone()) {
                spec.parameter_overrides.get_or_insert_default().entry(name).or_insert(value);
            }
        }
        Ok(())
    }

    fn set_parameters(group: &of_cluster::Resource<'_>, _: Vec<of_cluster::Call>) -> of_cluster::Planned {
        let (wanted, held) = (&group.outcome.parameter_overrides, &group.observed.parameter_overrides);
        let mut changes = Changes::between(wanted, held, &group.record.all)?;
        for listed in group.wanted.parameters.or_empty().iter().filter(|it| it.apply_method.or_empty() == AT_REBOOT) {
            let same = changes.set.iter_mut().filter(|it| it.parameter_name == listed.parameter_name);
            same.for_each(|parameter| parameter.apply_method = Some(AT_REBOOT.into()));
        }
        let name = || Some(group.id.name.clone());
        Ok(changes.calls(
            |parameters| {
                of_cluster::ModifyDbClusterParameterGroup { db_cluster_parameter_group_name: name(), parameters }.into()
            },
            |parameters| {
                of_cluster::ResetDbClusterParameterGroup {
                    db_cluster_parameter_group_name: name(),
                    parameters,
                    reset_all_parameters: Some(false),
                }
                .into()
            },
        ))
    }
}

struct Changes {
    set: Vec<Parameter>,
    reset: Vec<Parameter>,
}

impl Changes {
    /// `held` has what AWS counts as the user's, which a value that equals the default may never be. So values are
    /// compared with `all` the group's parameters.
    fn between(wanted: &Overrides, held: &Overrides, all: &Option<Vec<Parameter>>) -> Result<Self, PlanError> {
        let (wanted, held) = (wanted.or_empty(), held.or_empty());
        let known: BTreeMap<_, _> = all.or_empty().iter().map(|it| (it.parameter_name.or_empty(), it)).collect();
        // The plan for a group that is yet to be made has no listing.
        if let Some(name) = wanted.keys().find(|name| all.is_some() && !known.contains_key(name)) {
            return Err(PlanError::Refuse(format!(
                "spec.parameterOverrides: the group's family has no parameter {name:?}"
            )));
        }
        let change = |name: &String, value: Option<&String>| {
            let method = match known.get(name) {
                None if all.is_none() => UNKNOWN,
                Some(listed) if listed.apply_type.or_empty() == "dynamic" => "immediate",
                _ => AT_REBOOT,
            };
            Parameter {
                parameter_name: Some(name.clone()),
                parameter_value: value.cloned(),
                apply_method: Some(method.into()),
                ..Default::default()
            }
        };
        let differing = wanted
            .iter()
            .filter(|(name, value)| known.get(name).is_none_or(|it| it.parameter_value.or_empty() != *value));
        Ok(Self {
            set: differing.map(|(name, value)| change(name, Some(value))).collect(),
            reset: held.keys().filter(|name| !wanted.contains_key(*name)).map(|name| change(name, None)).collect(),
        })
    }

    fn calls<Input>(
        &self,
        modify: impl Fn(Option<Vec<Parameter>>) -> Input,
        reset: impl Fn(Option<Vec<Parameter>>) -> Input,
    ) -> Vec<Call<Input>> {
        let sets = self.set.chunks(MOST_IN_A_CALL).map(|chunk| Call::new(modify(Some(chunk.into()))));
        let resets = self.reset.chunks(MOST_IN_A_CALL).map(|chunk| Call::new(reset(Some(chunk.into()))).removal());
        sets.chain(resets).collect()
    }
}
