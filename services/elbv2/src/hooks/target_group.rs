//! A target group's targets, health check and attributes.

use std::net::IpAddr;

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal};

use super::attributes::Attributes;
use crate::kinds::target_group::*;
use crate::shapes::TargetGroupAttribute;

/// From TargetGroupAttribute in AWS's API reference.
const DEFAULTS: [(&str, &str); 19] = [
    ("deregistration_delay.timeout_seconds", "300"),
    ("lambda.multi_value_headers.enabled", "false"),
    ("load_balancing.algorithm.anomaly_mitigation", "off"),
    ("load_balancing.algorithm.type", "round_robin"),
    ("load_balancing.cross_zone.enabled", "use_load_balancer_configuration"),
    ("proxy_protocol_v2.enabled", "false"),
    ("slow_start.duration_seconds", "0"),
    ("stickiness.app_cookie.cookie_name", ""),
    ("stickiness.app_cookie.duration_seconds", "86400"),
    ("stickiness.enabled", "false"),
    ("stickiness.lb_cookie.duration_seconds", "86400"),
    ("target_failover.on_deregistration", "no_rebalance"),
    ("target_failover.on_unhealthy", "no_rebalance"),
    ("target_group_health.dns_failover.minimum_healthy_targets.count", "1"),
    ("target_group_health.dns_failover.minimum_healthy_targets.percentage", "off"),
    ("target_group_health.unhealthy_state_routing.minimum_healthy_targets.count", "1"),
    ("target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage", "off"),
    ("target_health_state.unhealthy.connection_termination.enabled", "true"),
    ("target_health_state.unhealthy.draining_interval_seconds", "0"),
];

fn attributes(record: &Record) -> Attributes<'_, TargetGroupAttribute> {
    let (protocol, flag) = (record.protocol.or_empty().as_str(), |is_on| if is_on { "true" } else { "false" });
    let stickiness = match protocol {
        "" | "HTTP" | "HTTPS" => "lb_cookie",
        "GENEVE" => "source_ip_dest_ip_proto",
        _ => "source_ip",
    };
    let hides_client = record.target_type.or_empty() == "ip" && matches!(protocol, "TCP" | "TLS");
    let by_sort = [
        ("stickiness.type", stickiness),
        ("preserve_client_ip.enabled", flag(!hides_client)),
        ("deregistration_delay.connection_termination.enabled", flag(protocol.ends_with("UDP"))),
    ];
    Attributes { held: record.all_attributes.or_empty(), defaults: DEFAULTS.into_iter().chain(by_sort).collect() }
}

impl Hooks for TargetGroup {
    async fn observe(_: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        Ok(Some(Provided { attributes: Some(attributes(&record).present()) }))
    }

    /// Spells each target as AWS lists it. Otherwise it would pass for somebody else's.
    fn complete_targets(spec: &mut Spec, group: &Adjustment<'_>) -> Result<(), Refusal> {
        let observed = group.observed.or_empty();
        for target in spec.targets.iter_mut().flatten() {
            target.port = target.port.or(observed.port).or(spec.port);
            if let Ok(address) = target.id.or_empty().parse::<IpAddr>() {
                target.id = Some(address.to_string());
            }
            // AWS shows no zone where it has no use for one.
            let held = observed.targets.or_empty().iter().find(|it| (&it.id, it.port) == (&target.id, target.port));
            target.availability_zone.take_if(|_| held.is_some_and(|it| it.availability_zone.is_none()));
        }
        Ok(())
    }

    /// The default path suits only a check by plain HTTP.
    fn set_health_check(group: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for call in &mut calls {
            let Input::ModifyTargetGroup(input) = &mut call.input else { continue };
            if input.health_check_path.or_empty() != "/" {
                continue;
            }
            if group.outcome.health_check_protocol.or_empty() == "TCP" {
                input.health_check_path = None;
            } else if group.outcome.protocol_version.or_empty().eq_ignore_ascii_case("GRPC") {
                let advice = "name a method, or /AWS.ALB/healthcheck";
                return Err(PlanError::Refuse(format!(
                    "spec.healthCheckPath of a gRPC group cannot be cleared; {advice}"
                )));
            }
        }
        Ok(calls)
    }

    fn unmet_attributes(
        wanted: Vec<TargetGroupAttribute>,
        record: &Record,
        _: &Subject<'_>,
    ) -> Result<Vec<TargetGroupAttribute>, Refusal> {
        attributes(record).unmet(wanted)
    }

    fn set_attributes(group: &Resource<'_>, _: Vec<Call>) -> Planned {
        let Resource { wanted, observed, record, .. } = group;
        let changes = attributes(record).changes(wanted.attributes.or_empty(), observed.attributes.or_empty())?;
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let target_group_arn = record.target_group_arn.clone();
        Ok(vec![Call::new(ModifyTargetGroupAttributes { target_group_arn, attributes: Some(changes) })])
    }
}
