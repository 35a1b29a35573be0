use tack_runtime::hooks::{OrEmpty, PlanError};
use tack_runtime::serde::Serialize;
use tack_testkit::{HookTest, json};

use crate::CONTROLLER;
use crate::kinds::{listener, load_balancer, rule, target_group};

/// The inputs of the planned calls, as JSON text.
fn sent<I: Serialize>(planned: Result<Vec<tack_runtime::hooks::Call<I>>, PlanError>) -> Vec<String> {
    planned.unwrap().iter().map(|call| json!(call.input)["input"].to_string()).collect()
}

#[test]
fn only_attributes_that_differ_are_sent_and_those_of_others_stay() {
    let (idle, theirs) = ("idle_timeout.timeout_seconds", json!({"key": "waf.fail_open.enabled", "value": "true"}));
    let wanted = json!([{"key": idle, "value": "60"}, {"key": "routing.http2.enabled", "value": "true"}]);
    let balancer = HookTest::<load_balancer::LoadBalancer>::new(CONTROLLER, json!({"attributes": wanted}));
    let record = json!({"attributes": [theirs], "allAttributes": [theirs, {"key": idle, "value": "5"}, wanted[1]]});
    assert_eq!(sent(balancer.update(record)), [json!({"attributes": [wanted[0]]}).to_string()]);
}

#[test]
fn an_attribute_with_two_values_is_refused() {
    let wanted =
        json!([{"key": "stickiness.enabled", "value": "true"}, {"key": "stickiness.enabled", "value": "false"}]);
    let group = HookTest::<target_group::TargetGroup>::new(CONTROLLER, json!({"attributes": wanted}));
    assert!(matches!(group.update(json!({})), Err(PlanError::Refuse(why)) if why.contains("two values")));
}

#[test]
fn only_the_spec_lifts_deletion_protection() {
    let protection = |value| json!([{"key": "deletion_protection.enabled", "value": value}]);
    let delete = |spec| {
        HookTest::<load_balancer::LoadBalancer>::new(CONTROLLER, spec)
            .delete(json!({"allAttributes": protection("true")}))
    };
    assert!(matches!(delete(json!({})), Err(PlanError::Wait(_))));
    assert_eq!(delete(json!({"attributes": protection("false")})).unwrap().len(), 2);
}

#[test]
fn subnets_are_sent_in_one_form_and_two_that_disagree_are_refused() {
    let record = json!({"availabilityZones": [{"subnetID": "a"}], "subnetMappings": [{"subnetID": "a"}]});
    let update = |spec| HookTest::<load_balancer::LoadBalancer>::new(CONTROLLER, spec).update(record.clone());
    assert_eq!(sent(update(json!({"subnets": ["b"]}))), [r#"{"subnets":["b"]}"#]);
    let both = |mapped| json!({"subnets": ["b"], "subnetMappings": [{"subnetID": mapped}]});
    assert_eq!(sent(update(both("b"))), [r#"{"subnetMappings":[{"subnetID":"b"}]}"#]);
    assert!(matches!(update(both("a")), Err(PlanError::Refuse(_))));
}

#[test]
fn a_target_is_known_without_its_port_and_however_its_address_is_written() {
    let group = HookTest::<target_group::TargetGroup>::new(CONTROLLER, json!({"targets": [{"id": "2001:DB8:0::1"}]}));
    let health = json!([{"target": {"id": "2001:db8::1", "port": 80}}, {"target": {"id": "2001:db8::2", "port": 80}}]);
    assert_eq!(group.update(json!({"port": 80, "health": health})), Ok(Vec::new()));
}

#[test]
fn the_default_path_is_sent_to_neither_a_tcp_nor_a_grpc_check() {
    let spec = json!({"healthCheckProtocol": "TCP", "healthCheckPath": "/"});
    let record = json!({"healthCheckProtocol": "HTTP", "healthCheckPath": "/up", "protocolVersion": "GRPC"});
    let update = |spec| HookTest::<target_group::TargetGroup>::new(CONTROLLER, spec).update(record.clone());
    assert_eq!(sent(update(spec)), [r#"{"healthCheckProtocol":"TCP"}"#]);
    assert!(matches!(update(json!({"healthCheckPath": "/"})), Err(PlanError::Refuse(_))));
}

#[test]
fn a_tls_listener_keeps_a_certificate_and_is_told_when_alpn_goes() {
    let record = json!({"protocol": "TLS", "alpnPolicy": ["HTTP2Only"], "certificates": [{"certificateARN": "c"}]});
    let update = |spec| HookTest::<listener::Listener>::new(CONTROLLER, spec).update(record.clone());
    assert_eq!(sent(update(json!({"alpnPolicy": []}))), [r#"{"alpnPolicy":["None"]}"#]);
    assert!(matches!(update(json!({"certificates": []})), Err(PlanError::Refuse(_))));
    assert_eq!(
        sent(update(json!({"protocol": "TCP", "certificates": [], "alpnPolicy": []}))),
        [r#"{"protocol":"TCP"}"#]
    );
}

#[test]
fn a_forward_that_contradicts_itself_is_refused() {
    let forward = json!({"targetGroupARN": "green", "forwardConfig": {"targetGroups": [{"targetGroupARN": "blue"}]}});
    let rule = HookTest::<rule::Rule>::new(CONTROLLER, json!({"actions": [forward]}));
    assert!(matches!(rule.update(json!({})), Err(PlanError::Refuse(why)) if why.contains("forwardConfig")));
}

#[test]
fn a_priority_has_a_call_of_its_own() {
    let calls = HookTest::<rule::Rule>::new(CONTROLLER, json!({"priority": 20})).update(json!({"rank": 10})).unwrap();
    let [rule::Call { input: rule::Input::SetRulePriorities(input), .. }] = &calls[..] else { panic!("{calls:?}") };
    assert_eq!(input.rule_priorities.or_empty()[0].priority, Some(20));
}
