//! A cluster's nodes, modifications and delete.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal};

use super::settings::{self, marked};
use super::{deletion, versions};
use crate::kinds::cache_cluster::*;

/// What AWS shows, and ACK copies into the spec, as the zone of a cluster that spans several.
const SEVERAL_ZONES: &str = "Multiple";

impl Hooks for CacheCluster {
    async fn observe(_: Reader<'_>, _: Id, cluster: Record) -> Result<Option<Provided>, CallFailure> {
        let of_nodes = cluster.cache_nodes.or_empty().iter().map(|node| &node.endpoint);
        Ok(Some(Provided {
            logs: Some(settings::logs_in_force(&cluster.log_delivery_configurations)),
            port: of_nodes.chain([&cluster.configuration_endpoint]).find_map(|it| it.or_empty().port),
            topic: settings::topic_in_force(&cluster.notification_configuration),
        }))
    }

    fn adjust(spec: &mut Spec, Adjustment { written, observed, .. }: &Adjustment<'_>) -> Result<(), Refusal> {
        let held = observed.or_empty();
        spec.engine_version = versions::wanted(&spec.engine_version, &written.engine_version, &held.engine_version);
        settings::drop_disabled(&mut spec.log_delivery_configurations);
        settings::follow_default_group(&mut spec.cache_parameter_group_name, &held.cache_parameter_group_name);
        let is_spread = held.preferred_availability_zone.or_empty() == SEVERAL_ZONES;
        spec.preferred_availability_zone.take_if(|zone| is_spread || zone == SEVERAL_ZONES);
        if spec.replication_group_id.is_some() || held.replication_group_id.is_some() {
            leave_to_group(spec);
        }
        Ok(())
    }

    fn rotate_token(cluster: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            input.auth_token_update_strategy = settings::rotation(cluster.record.auth_token_enabled)?;
        }
        Ok(calls)
    }

    fn change_settings(cluster: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            settings::complete_logs(
                &mut input.log_delivery_configurations,
                &cluster.observed.log_delivery_configurations,
            );
            input.notification_topic_status = settings::topic_status(&mut input.notification_topic_arn);
        }
        Ok(calls)
    }

    fn upgrade(cluster: &Resource<'_>, calls: Vec<Call>) -> Planned {
        versions::check("engineVersion", &cluster.wanted.engine_version, &cluster.observed.engine_version, false)?;
        if cluster.differs(Field::EngineVersion) { Self::resize(cluster, calls) } else { Ok(calls) }
    }

    /// New nodes take the place of the old ones, and those of Memcached start empty.
    fn resize(cluster: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let is_memcached = cluster.observed.engine.or_empty() == "memcached";
        Ok(marked(marked(calls, true, Call::restart), is_memcached, Call::destroys_data))
    }

    fn scale(Resource { wanted, outcome, record, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        // The nodes that the wanted zones account for come first, and the zones that are left over need new ones.
        let mut zones = wanted.preferred_availability_zones.or_empty().clone();
        let mut take = |zone: &String| zones.iter().position(|it| it == zone).map(|at| zones.remove(at)).is_some();
        let (mut nodes, others): (Vec<_>, Vec<_>) =
            record.cache_nodes.or_empty().iter().partition(|node| take(node.customer_availability_zone.or_empty()));
        nodes.extend(others);
        let count = usize::try_from(outcome.num_cache_nodes.unwrap_or(0)).unwrap_or(0);
        if count == 0 {
            return Err(PlanError::Refuse("spec.numCacheNodes must be at least 1".into()));
        }
        let added = count.saturating_sub(nodes.len());
        if wanted.preferred_availability_zones.as_ref().is_some_and(|all| all.len() != count || zones.len() != added) {
            return Err(PlanError::Refuse(format!(
                "spec.preferredAvailabilityZones must name the zone of each of the {count} nodes, and AWS cannot move a node"
            )));
        }
        let removed: Vec<_> = nodes.iter().skip(count).filter_map(|node| node.cache_node_id.clone()).collect();
        for input in modifications(&mut calls) {
            input.az_mode.take_if(|_| added == 0);
            input.new_availability_zones = Some(zones.clone()).filter(|zones| !zones.is_empty());
            input.cache_node_ids_to_remove = Some(removed.clone()).filter(|ids| !ids.is_empty());
        }
        Ok(marked(calls, !removed.is_empty(), Call::destroys_data))
    }

    fn delete(Resource { id, record, deletion, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (name, state) = (&id.cache_cluster_id, record.cache_cluster_status.or_empty().as_str());
        let has_own_data = record.replication_group_id.or_empty().is_empty() && !deletion::never_started(state);
        let obstacle = match (record.engine.or_empty().as_str(), record.cache_node_type.or_empty().as_str(), state) {
            ("memcached", ..) => Some("a Memcached cluster"),
            (_, "cache.t1.micro", _) => Some("of type cache.t1.micro"),
            (.., "incompatible-network") => Some(state),
            _ => None,
        };
        let snapshot = if has_own_data { deletion::final_snapshot(name, deletion, obstacle)? } else { None };
        let delete = DeleteCacheCluster { cache_cluster_id: Some(name.clone()), final_snapshot_identifier: snapshot };
        Ok(vec![Call::new(delete).removal()])
    }
}

/// A member shows the rest as its group has it, and ACK copied that into its spec, where it goes stale.
fn leave_to_group(spec: &mut Spec) {
    let all = std::mem::take(spec);
    *spec = Spec {
        auto_minor_version_upgrade: all.auto_minor_version_upgrade,
        cache_cluster_id: all.cache_cluster_id,
        outpost_mode: all.outpost_mode,
        preferred_availability_zone: all.preferred_availability_zone,
        preferred_outpost_arn: all.preferred_outpost_arn,
        replication_group_id: all.replication_group_id,
        ..Default::default()
    };
}

fn modifications(calls: &mut [Call]) -> impl Iterator<Item = &mut ModifyCacheCluster> {
    calls.iter_mut().filter_map(|call| match &mut call.input {
        Input::ModifyCacheCluster(input) => Some(input),
        _ => None,
    })
}
