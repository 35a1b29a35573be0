//! A record set's name, and the changes that create, replace and delete it. None is an `UPSERT`, which would overwrite
//! whatever is there by then.

use std::collections::{HashMap, HashSet};

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side, convert};

use super::{names, values};
use crate::kinds::record_set::*;
use crate::shapes::{AliasTarget, Change, ChangeBatch, ChangeInfo, ResourceRecordSet};

impl Hooks for RecordSet {
    async fn within_zone(reader: Reader<'_>, mut id: Id) -> Result<Id, CallFailure> {
        if !id.name.ends_with('.') {
            let zone = zone_name(reader, &id).await?;
            id.name = if id.name.is_empty() { zone } else { format!("{}.{zone}", id.name) };
        }
        Ok(id)
    }

    /// While a change is under way, the engine puts that in `changeInfo`.
    async fn observe(reader: Reader<'_>, id: Id, _: Record) -> Result<Option<Provided>, CallFailure> {
        let is_the_zones =
            id.record_type == "SOA" || id.record_type == "NS" && zone_name(reader, &id).await? == id.name;
        let change_info = ChangeInfo { status: Some("INSYNC".into()), ..Default::default() };
        Ok(Some(Provided { change_info: Some(change_info), is_the_zones: Some(is_the_zones) }))
    }

    fn with_prefix(id: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(if id.is_empty() { id } else { names::zone_id(&id) })
    }

    fn spell_name(name: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        names::spelt(&name)
    }

    fn spell_target(mut target: AliasTarget, _: Side, _: &Subject<'_>) -> Result<AliasTarget, Refusal> {
        target.dns_name = target.dns_name.as_deref().map(names::whole).transpose()?;
        target.hosted_zone_id = target.hosted_zone_id.map(|id| names::bare_id(&id).into());
        Ok(target)
    }

    /// Takes AWS's spelling of each value that it has, and drops repeats, which it refuses.
    fn match_values(spec: &mut Spec, adjustment: &Adjustment<'_>) -> Result<(), Refusal> {
        let Some(written) = spec.resource_records.take() else { return Ok(()) };
        let record_type = spec.record_type.or_empty();
        let held = adjustment.observed.or_empty().resource_records.or_empty().iter();
        let held: HashMap<_, _> = held.map(|it| (values::key(record_type, it.value.or_empty()), it)).collect();
        let mut seen = HashSet::new();
        let kept = written.iter().filter_map(|record| {
            let key = values::key(record_type, record.value.or_empty());
            let record = held.get(&key).copied().unwrap_or(record);
            seen.insert(key).then(|| record.clone())
        });
        spec.resource_records = Some(kept.collect());
        Ok(())
    }

    fn create(_: &Creation<'_>, mut input: ChangeResourceRecordSets) -> Result<Input, PlanError> {
        let changes = input.change_batch.iter_mut().flat_map(|batch| batch.changes.iter_mut().flatten());
        for target in changes.filter_map(|change| change.resource_record_set.as_mut()?.alias_target.as_mut()) {
            target.evaluate_target_health.get_or_insert(false);
        }
        Ok(input.into())
    }

    /// Route 53 makes both changes at once, and neither if the record set is no longer as it was read.
    fn replace(Resource { id, wanted, outcome, record, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let held = as_read(record)?;
        let (wanted, outcome): (ResourceRecordSet, ResourceRecordSet) = (convert(wanted)?, convert(outcome)?);
        // What the spec leaves out stays, unless it cannot stand beside what the spec has.
        let answers = if wanted.alias_target.is_some() { &wanted } else { &outcome };
        let aliased = if wanted.resource_records.or_empty().is_empty() { &outcome } else { &wanted };
        let has_policy = wanted.weight.is_some()
            || wanted.multi_value_answer == Some(true)
            || [&wanted.failover, &wanted.region].into_iter().any(Option::is_some)
            || wanted.geo_location.is_some()
            || wanted.cidr_routing_config.is_some();
        let policy = if has_policy { &wanted } else { &outcome };
        let mut new = ResourceRecordSet {
            ttl: answers.ttl,
            resource_records: answers.resource_records.clone().filter(|it| !it.is_empty()),
            alias_target: aliased.alias_target.clone(),
            health_check_id: outcome.health_check_id.clone(),
            cidr_routing_config: policy.cidr_routing_config.clone(),
            failover: policy.failover.clone(),
            geo_location: policy.geo_location.clone(),
            geo_proximity_location: held.geo_proximity_location.clone().filter(|_| !has_policy),
            multi_value_answer: policy.multi_value_answer.filter(|it| *it),
            region: policy.region.clone(),
            weight: policy.weight,
            ..held.clone()
        };
        if let Some(target) = &mut new.alias_target {
            target
                .evaluate_target_health
                .get_or_insert(held.alias_target.or_empty().evaluate_target_health == Some(true));
        }
        Ok(vec![change(id, [("DELETE", held), ("CREATE", new)])])
    }

    fn delete(resource: &Resource<'_>, _: Vec<Call>) -> Planned {
        let call = change(&resource.id, [("DELETE", as_read(&resource.record)?)]).removal();
        Ok(vec![if resource.record.is_the_zones == Some(true) { call.expires_on(KEPT_BY_ZONE) } else { call }])
    }
}

/// A zone's own NS and SOA records go only with it.
const KEPT_BY_ZONE: &str = "InvalidChangeBatch: must contain";

async fn zone_name(reader: Reader<'_>, id: &Id) -> Result<String, CallFailure> {
    let reply = reader.pages(GetHostedZone { id: Some(id.hosted_zone_id.clone()) }).await?.pop();
    let name = reply.and_then(|reply| reply.hosted_zone?.name);
    name.ok_or_else(|| CallFailure::unexpected("GetHostedZone", "the reply has no name"))
}

/// The engine has filled in the identity's keys, also one that is empty.
fn as_read(record: &Record) -> Result<ResourceRecordSet, Refusal> {
    let mut held: ResourceRecordSet = convert(record)?;
    held.set_identifier.take_if(|it| it.is_empty());
    Ok(held)
}

fn change<const N: usize>(id: &Id, changes: [(&str, ResourceRecordSet); N]) -> Call {
    let changes = changes.map(|(action, it)| Change { action: Some(action.into()), resource_record_set: Some(it) });
    Call::new(ChangeResourceRecordSets {
        hosted_zone_id: Some(id.hosted_zone_id.clone()),
        change_batch: Some(ChangeBatch { changes: Some(changes.into()), ..Default::default() }),
    })
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn with(mut base: Value, members: Value) -> Value {
        base.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        base
    }

    fn set(members: Value) -> Value {
        with(json!({"name": "www.a.com.", "type": "CNAME", "setIdentifier": "blue"}), members)
    }

    fn record(members: Value) -> Value {
        with(set(members), json!({"hostedZoneID": "/hostedzone/Z"}))
    }

    fn object(spec: Value) -> HookTest<RecordSet> {
        let names = json!({"hostedZoneID": "Z", "name": "WWW.a.com.", "recordType": "CNAME", "setIdentifier": "blue"});
        HookTest::new(crate::CONTROLLER, with(names, spec))
    }

    fn changes(planned: Planned) -> Value {
        json!(planned.unwrap().pop().map(|call| call.input))["input"]["changeBatch"]["changes"].take()
    }

    fn plain() -> Value {
        json!({"ttl": 60, "resourceRecords": [{"value": "web.a.com"}], "weight": 0, "healthCheckID": "h"})
    }

    #[test]
    fn a_create_never_overwrites_and_completes_an_alias() {
        let target = json!({"dnsName": "*.LB.com", "hostedZoneID": "/hostedzone/Y"});
        let sent = json!({"dnsName": r"\052.lb.com.", "hostedZoneID": "Y", "evaluateTargetHealth": false});
        let expected = json!([{"action": "CREATE", "resourceRecordSet": set(json!({"aliasTarget": sent}))}]);
        assert_eq!(changes(object(json!({"aliasTarget": target})).create()), expected);
    }

    #[test]
    fn an_edit_keeps_what_the_spec_leaves_out_unless_that_conflicts() {
        let target = json!({"dnsName": "lb.com.", "hostedZoneID": "Y", "evaluateTargetHealth": true});
        let other_sort = json!({"aliasTarget": target, "failover": "PRIMARY"});
        let cases = [
            (json!({"ttl": 5}), with(plain(), json!({"ttl": 5}))),
            (other_sort.clone(), with(other_sort, json!({"healthCheckID": "h"}))),
        ];
        for (spec, new) in cases {
            let expected = json!([
                {"action": "DELETE", "resourceRecordSet": set(plain())},
                {"action": "CREATE", "resourceRecordSet": set(new)},
            ]);
            assert_eq!(changes(object(spec).update(record(plain()))), expected);
        }
    }

    #[test]
    fn another_spelling_of_a_value_is_no_edit_and_a_delete_sends_what_was_read() {
        let respelled = object(json!({"resourceRecords": [{"value": "Web.A.com."}, {"value": "web.a.com."}]}));
        assert!(respelled.update(record(plain())).unwrap().is_empty());
        let expected = json!([{"action": "DELETE", "resourceRecordSet": set(plain())}]);
        assert_eq!(changes(respelled.delete(record(plain()))), expected);
    }
}
