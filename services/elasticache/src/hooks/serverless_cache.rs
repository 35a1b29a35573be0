//! A serverless cache's upgrades, limits, users and delete.

use tack_runtime::hooks::{OrEmpty, Refusal};

use super::{deletion, versions};
use crate::kinds::serverless_cache::*;

impl Hooks for ServerlessCache {
    fn adjust(spec: &mut Spec, Adjustment { written, observed, .. }: &Adjustment<'_>) -> Result<(), Refusal> {
        let Some(held) = observed else { return Ok(()) };
        spec.major_engine_version = if spec.engine == held.engine {
            versions::wanted(&spec.major_engine_version, &written.major_engine_version, &held.major_engine_version)
        } else {
            written.major_engine_version.clone()
        };
        // 0 lifts a limit, and AWS may then show none.
        if let Some(limits) = &mut spec.cache_usage_limits {
            let held = held.cache_usage_limits.or_empty();
            let is_none = |bounds: [Option<i64>; 2]| bounds.iter().all(|bound| bound.unwrap_or(0) == 0);
            limits.data_storage.take_if(|it| held.data_storage.is_none() && is_none([it.minimum, it.maximum]));
            limits.e_cpu_per_second.take_if(|it| held.e_cpu_per_second.is_none() && is_none([it.minimum, it.maximum]));
            if let Some((it, held)) = limits.data_storage.as_mut().zip(held.data_storage.as_ref()) {
                drop_lifted([(&mut it.minimum, held.minimum), (&mut it.maximum, held.maximum)]);
            }
            if let Some((it, held)) = limits.e_cpu_per_second.as_mut().zip(held.e_cpu_per_second.as_ref()) {
                drop_lifted([(&mut it.minimum, held.minimum), (&mut it.maximum, held.maximum)]);
            }
        }
        Ok(())
    }

    fn upgrade(cache: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let (version, held) = (&cache.wanted.major_engine_version, &cache.observed.major_engine_version);
        versions::check("majorEngineVersion", version, held, cache.differs(Field::Engine))?;
        for input in modifications(&mut calls) {
            (input.engine, input.major_engine_version) = (cache.outcome.engine.clone(), version.clone());
        }
        Ok(calls.into_iter().map(Call::restart).collect())
    }

    fn set_user_group(_: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            input.remove_user_group = input.user_group_id.take_if(|group| group.is_empty()).map(|_| true);
        }
        Ok(calls)
    }

    fn delete(Resource { id, record, deletion, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let name = &id.serverless_cache_name;
        let snapshot = deletion::final_snapshot(name, deletion, None)?;
        let final_snapshot_name = snapshot.filter(|_| !deletion::never_started(record.status.or_empty()));
        let delete = DeleteServerlessCache { serverless_cache_name: Some(name.clone()), final_snapshot_name };
        Ok(vec![Call::new(delete).removal()])
    }
}

fn drop_lifted(bounds: [(&mut Option<i64>, Option<i64>); 2]) {
    for (wanted, held) in bounds {
        wanted.take_if(|bound| *bound == 0 && held.is_none());
    }
}

fn modifications(calls: &mut [Call]) -> impl Iterator<Item = &mut ModifyServerlessCache> {
    calls.iter_mut().filter_map(|call| match &mut call.input {
        Input::ModifyServerlessCache(input) => Some(input),
        _ => None,
    })
}
