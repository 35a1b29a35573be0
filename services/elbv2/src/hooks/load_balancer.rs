//! A load balancer's subnets, attributes and protection.

use std::collections::BTreeSet;

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal};

use super::attributes::{Attribute, Attributes};
use crate::kinds::load_balancer::*;
use crate::shapes::{AvailabilityZone, LoadBalancerAttribute, SubnetMapping};

const PROTECTION: &str = "deletion_protection.enabled";
const MOST_ATTRIBUTES_IN_A_CALL: usize = 20;

/// From LoadBalancerAttribute in AWS's API reference.
const DEFAULTS: [(&str, &str); 23] = [
    (PROTECTION, "false"),
    ("access_logs.s3.bucket", ""),
    ("access_logs.s3.enabled", "false"),
    ("access_logs.s3.prefix", ""),
    ("client_keep_alive.seconds", "3600"),
    ("connection_logs.s3.bucket", ""),
    ("connection_logs.s3.enabled", "false"),
    ("connection_logs.s3.prefix", ""),
    ("dns_record.client_routing_policy", "any_availability_zone"),
    ("health_check_logs.s3.bucket", ""),
    ("health_check_logs.s3.enabled", "false"),
    ("health_check_logs.s3.prefix", ""),
    ("idle_timeout.timeout_seconds", "60"),
    ("routing.http.desync_mitigation_mode", "defensive"),
    ("routing.http.drop_invalid_header_fields.enabled", "false"),
    ("routing.http.preserve_host_header.enabled", "false"),
    ("routing.http.x_amzn_tls_version_and_cipher_suite.enabled", "false"),
    ("routing.http.xff_client_port.enabled", "false"),
    ("routing.http.xff_header_processing.mode", "append"),
    ("routing.http2.enabled", "true"),
    ("secondary_ips.auto_assigned.per_subnet", "0"),
    ("waf.fail_open.enabled", "false"),
    ("zonal_shift.config.enabled", "false"),
];

fn attributes(record: &Record) -> Attributes<'_, LoadBalancerAttribute> {
    let flag = |is_on| if is_on { "true" } else { "false" };
    let by_sort = [
        ("load_balancing.cross_zone.enabled", flag(record.r#type.or_empty() == "application")),
        ("ipv6.deny_all_igw_traffic", flag(record.scheme.or_empty() == "internal")),
    ];
    Attributes { held: record.all_attributes.or_empty(), defaults: DEFAULTS.into_iter().chain(by_sort).collect() }
}

fn modify(balancer: &Resource<'_>, attributes: &[LoadBalancerAttribute]) -> Call {
    let load_balancer_arn = balancer.record.load_balancer_arn.clone();
    Call::new(ModifyLoadBalancerAttributes { load_balancer_arn, attributes: Some(attributes.into()) })
}

fn mapping(zone: &AvailabilityZone) -> SubnetMapping {
    let addresses = zone.load_balancer_addresses.or_empty();
    SubnetMapping {
        subnet_id: zone.subnet_id.clone(),
        allocation_id: addresses.iter().find_map(|it| it.allocation_id.clone()),
        private_ipv4_address: addresses.iter().find_map(|it| it.private_ipv4_address.clone()),
        ipv6_address: addresses.iter().find_map(|it| it.ipv6_address.clone()),
        ..Default::default()
    }
}

impl Hooks for LoadBalancer {
    async fn observe(_: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let subnet_mappings = Some(record.availability_zones.or_empty().iter().map(mapping).collect());
        Ok(Some(Provided { attributes: Some(attributes(&record).present()), subnet_mappings }))
    }

    /// Otherwise each of the two would undo the other.
    fn check_subnets(spec: &mut Spec, _: &Adjustment<'_>) -> Result<(), Refusal> {
        let mapped: BTreeSet<_> = spec.subnet_mappings.or_empty().iter().flat_map(|it| &it.subnet_id).collect();
        let listed = BTreeSet::from_iter(spec.subnets.or_empty());
        if mapped.is_empty() || listed.is_empty() || mapped == listed {
            return Ok(());
        }
        (spec.subnets, spec.subnet_mappings) = (None, None);
        Err(Refusal("spec.subnets and spec.subnetMappings name different subnets; remove one of the two".into()))
    }

    /// The call takes all subnets, in one of the two forms.
    fn set_subnets(balancer: &Resource<'_>, _: Vec<Call>) -> Planned {
        let Resource { wanted, outcome, record, .. } = balancer;
        let by_id = balancer.differs(Field::Subnets) && wanted.subnet_mappings.is_none();
        let if_edited = |field, value: &Option<String>| value.clone().filter(|_| balancer.differs(field));
        let is_prefixed = outcome.enable_prefix_for_ipv6_source_nat.or_empty() == "on";
        Ok(vec![Call::new(SetSubnets {
            load_balancer_arn: record.load_balancer_arn.clone(),
            subnets: wanted.subnets.clone().filter(|_| by_id),
            subnet_mappings: outcome.subnet_mappings.clone().filter(|_| !by_id),
            // New subnets and a new type of address may each need the other.
            ip_address_type: if_edited(Field::IpAddressType, &wanted.ip_address_type),
            enable_prefix_for_ipv6_source_nat: (outcome.enable_prefix_for_ipv6_source_nat.clone())
                .filter(|_| is_prefixed || balancer.differs(Field::EnablePrefixForIpv6SourceNat)),
        })])
    }

    fn unmet_attributes(
        wanted: Vec<LoadBalancerAttribute>,
        record: &Record,
        _: &Subject<'_>,
    ) -> Result<Vec<LoadBalancerAttribute>, Refusal> {
        attributes(record).unmet(wanted)
    }

    fn set_attributes(balancer: &Resource<'_>, _: Vec<Call>) -> Planned {
        let Resource { wanted, observed, record, .. } = balancer;
        let changes = attributes(record).changes(wanted.attributes.or_empty(), observed.attributes.or_empty())?;
        Ok(changes.chunks(MOST_ATTRIBUTES_IN_A_CALL).map(|chunk| modify(balancer, chunk)).collect())
    }

    /// An edit that lifts the protection still counts. No other attribute is sent, since a bad one would hold the delete.
    fn respect_protection(balancer: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if attributes(&balancer.record).holds((PROTECTION, "true")) {
            let off = LoadBalancerAttribute::new(PROTECTION, "false");
            if !balancer.wanted.attributes.or_empty().contains(&off) {
                let advice = "to delete it, set that to \"false\" in spec.attributes";
                return Err(PlanError::Wait(format!("deletion protection is on ({PROTECTION}); {advice}")));
            }
            calls.insert(0, modify(balancer, &[off]));
        }
        Ok(calls)
    }
}
