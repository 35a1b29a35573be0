//! Finding a zone among its namesakes, its VPCs, and what blocks its delete.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side};

use super::{names, tags};
use crate::kinds::hosted_zone::*;
use crate::shapes::ResourceRecordSet;

const MOST_NAMED: usize = 5;

impl Hooks for HostedZone {
    /// Tags only follow the create, so until then the caller reference tells.
    async fn identify(reader: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        let pages = reader.pages(ListHostedZones::default()).await?;
        let (name, mut namesakes) = (names::whole(spec.name.or_empty()).ok(), Vec::new());
        for zone in pages.iter().flat_map(|page| page.hosted_zones.or_empty()) {
            if reader.token() == Some(zone.caller_reference.or_empty()) {
                return Ok(vec![Id { id: zone.id.or_empty().clone() }]);
            }
            if zone.name == name {
                namesakes.extend(zone.id.clone());
            }
        }
        Ok(tags::owned(reader, "hostedzone", &namesakes).await?.into_iter().map(|id| Id { id }).collect())
    }

    async fn with_prefix(_: Reader<'_>, Id { id }: Id) -> Result<Id, CallFailure> {
        Ok(Id { id: names::zone_id(&id) })
    }

    fn spell_name(name: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        if name.is_empty() { Ok(name) } else { names::whole(&name) }
    }

    fn bare_id(id: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(names::bare_id(&id).into())
    }

    /// `vpc` is one of `vpcs`. A zone that is meant for a VPC must never turn out public.
    fn gather_vpcs(spec: &mut Spec, _: &Adjustment<'_>) -> Result<(), Refusal> {
        if let Some(vpc) = spec.vpc.take().filter(|vpc| *vpc != Default::default())
            && spec.vpcs.or_empty().iter().all(|listed| listed.vpc_id != vpc.vpc_id)
        {
            spec.vpcs.get_or_insert_default().push(vpc);
        }
        if spec.vpcs.or_empty().is_empty() {
            return Ok(());
        }
        if !*spec.hosted_zone_config.get_or_insert_default().private_zone.get_or_insert(true) {
            spec.vpcs = None;
            return Err(Refusal("spec.vpc and spec.vpcs are for private zones, and privateZone is false".into()));
        }
        Ok(())
    }

    fn wait_until_empty(zone: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let apex = &zone.record.hosted_zone.or_empty().name;
        let blocks = |it: &&ResourceRecordSet| it.name != *apex || !matches!(it.r#type.as_deref(), Some("NS" | "SOA"));
        let name = |it: &ResourceRecordSet| format!("{} ({})", it.name.or_empty(), it.r#type.or_empty());
        let mut blockers: Vec<_> = zone.record.record_sets.or_empty().iter().filter(blocks).map(name).collect();
        if blockers.is_empty() || zone.deletion.looks_ahead {
            return Ok(calls);
        }
        blockers.dedup();
        let more = if blockers.len() > MOST_NAMED { ", and more" } else { "" };
        blockers.truncate(MOST_NAMED);
        Err(PlanError::Wait(format!("deletion is blocked by record sets in the zone: {}{more}", blockers.join(", "))))
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn zone(spec: Value) -> HookTest<HostedZone> {
        HookTest::new(crate::CONTROLLER, spec)
    }

    #[test]
    fn a_delegation_blocks_the_delete_and_the_zones_own_records_do_not() {
        let delete = |name: &str| {
            let records = json!([{"name": "a.com.", "type": "SOA"}, {"name": name, "type": "NS"}]);
            zone(json!({})).delete(json!({"hostedZone": {"id": "Z", "name": "a.com."}, "recordSets": records}))
        };
        assert_eq!(delete("a.com.").unwrap().len(), 1);
        assert!(matches!(delete("eu.a.com."), Err(PlanError::Wait(why)) if why.ends_with("zone: eu.a.com. (NS)")));
    }

    #[test]
    fn one_vpc_leaves_the_others_alone_and_a_list_does_not() {
        let [ours, theirs] = ["vpc-1", "vpc-2"].map(|id| json!({"vpcID": id, "vpcRegion": "us-west-2"}));
        let record = json!({"hostedZone": {"id": "Z", "config": {"privateZone": true}}, "vpcs": [theirs]});
        let removals = |spec| Vec::from_iter(zone(spec).update(record.clone()).unwrap().iter().map(Call::is_removal));
        assert_eq!(removals(json!({"vpc": ours})), [false]);
        assert_eq!(removals(json!({"vpcs": [ours]})), [false, true]);
        let public = zone(json!({"vpc": ours, "hostedZoneConfig": {"privateZone": false}}));
        assert!(matches!(public.update(record), Err(PlanError::Refuse(_))));
    }
}
