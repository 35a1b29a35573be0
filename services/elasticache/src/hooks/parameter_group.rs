//! The parameters that a group sets.

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader, Refusal};

use crate::kinds::cache_parameter_group::*;
use crate::shapes::{Parameter, ParameterNameValue};

const MOST_IN_A_CALL: usize = 20;

impl Hooks for CacheParameterGroup {
    async fn observe(_: Reader<'_>, _: Id, group: Record) -> Result<Option<Provided>, CallFailure> {
        let of_user = group.parameters.or_empty().iter().filter(|it| it.source.or_empty() == "user");
        Ok(Some(Provided { overrides: Some(of_user.map(pair).collect()) }))
    }

    /// As with ACK, a parameter without a value has its default.
    fn adjust(spec: &mut Spec, _: &Adjustment<'_>) -> Result<(), Refusal> {
        spec.parameter_name_values.iter_mut().for_each(|all| all.retain(|it| it.parameter_value.is_some()));
        Ok(())
    }

    /// AWS may never count a value that equals the default as the user's, so values are compared with all parameters.
    fn set_parameters(Resource { id, wanted, record, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (wanted, name) = (wanted.parameter_name_values.or_empty(), || Some(id.cache_parameter_group_name.clone()));
        let all: Vec<_> = record.parameters.or_empty().iter().map(pair).collect();
        let to_set: Vec<_> = wanted.iter().filter(|it| !all.contains(it)).cloned().collect();
        let is_unwanted =
            |held: &&ParameterNameValue| !wanted.iter().any(|it| it.parameter_name == held.parameter_name);
        let unwanted = record.overrides.or_empty().iter().filter(is_unwanted);
        let to_reset: Vec<_> = unwanted.map(|it| ParameterNameValue { parameter_value: None, ..it.clone() }).collect();
        let sets = to_set.chunks(MOST_IN_A_CALL).map(|chunk| {
            Call::new(ModifyCacheParameterGroup {
                cache_parameter_group_name: name(),
                parameter_name_values: Some(chunk.into()),
            })
        });
        let resets = to_reset.chunks(MOST_IN_A_CALL).map(|chunk| ResetCacheParameterGroup {
            cache_parameter_group_name: name(),
            parameter_name_values: Some(chunk.into()),
            reset_all_parameters: Some(false),
        });
        Ok(sets.chain(resets.map(|reset| Call::new(reset).removal())).collect())
    }
}

fn pair(Parameter { parameter_name, parameter_value, .. }: &Parameter) -> ParameterNameValue {
    ParameterNameValue { parameter_name: parameter_name.clone(), parameter_value: parameter_value.clone() }
}
