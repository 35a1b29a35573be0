use serde_json::Value;
use tack_runtime::hooks::PlanError;
use tack_testkit::{HookTest, json};

use crate::kinds::function::*;

fn plan(spec: Value, mut record: Value) -> Result<Value, PlanError> {
    record["configuration"]["functionName"] = "resize".into();
    let calls = HookTest::<Function>::new(crate::CONTROLLER, spec).update(record)?;
    Ok(calls.iter().map(|call| json!(call.input)).collect())
}

#[test]
fn a_new_architecture_is_sent_with_the_code_and_is_refused_without_any() {
    let image = json!({"code": {"imageURI": "repo:1"}});
    let spec = json!({"architectures": ["arm64"]});
    let expected = json!({"functionName": "resize", "architectures": ["arm64"], "imageURI": "repo:1"});
    assert_eq!(plan(spec.clone(), image).unwrap()[0]["input"], expected);
    assert!(matches!(plan(spec, json!({})), Err(PlanError::Refuse(_))));
}

#[test]
fn a_structure_keeps_the_members_that_the_spec_leaves_out() {
    let spec = json!({"vpcConfig": {"subnetIDs": ["b"]}, "loggingConfig": {"logFormat": "Text"}});
    let network = |subnet| json!({"subnetIDs": [subnet], "securityGroupIDs": ["sg"], "ipv6AllowedForDualStack": true});
    let logging = json!({"logFormat": "JSON", "logGroup": "all", "systemLogLevel": "WARN"});
    let calls = plan(spec, json!({"configuration": {"vpcConfig": network("a"), "loggingConfig": logging}})).unwrap();
    assert_eq!(calls[0]["input"]["vpcConfig"], network("b"));
    assert_eq!(calls[0]["input"]["loggingConfig"], json!({"logFormat": "Text", "logGroup": "all"}));
}

#[test]
fn variables_that_cannot_be_read_are_not_overwritten() {
    let record = json!({"configuration": {"environment": {"error": {"errorCode": "KMSAccessDeniedException"}}}});
    assert!(matches!(plan(json!({"environment": {"variables": {"A": "1"}}}), record), Err(PlanError::Wait(_))));
}

#[test]
fn a_reservation_of_zero_differs_from_none() {
    let reserve = |wanted: i64, record| plan(json!({"reservedConcurrentExecutions": wanted}), record).unwrap();
    assert_eq!(reserve(0, json!({}))[0]["operation"], "PutFunctionConcurrency");
    let stopped = json!({"reserved": {"reservedConcurrentExecutions": 0}});
    assert_eq!(reserve(-1, stopped)[0]["operation"], "DeleteFunctionConcurrency");
}

#[test]
fn invocation_settings_keep_a_destination_that_somebody_else_set() {
    let retries = |count: i64| json!({"functionEventInvokeConfig": {"maximumRetryAttempts": count}});
    let theirs = json!({"onFailure": {"destination": "arn:queue"}});
    let calls = plan(retries(0), json!({"invocation": {"destinationConfig": theirs}})).unwrap();
    assert_eq!(
        (&calls[0]["input"]["maximumRetryAttempts"], &calls[0]["input"]["destinationConfig"]),
        (&json!(0), &theirs)
    );
    let calls = plan(retries(2), json!({"invocation": {"maximumRetryAttempts": 0}})).unwrap();
    assert_eq!(calls[0]["operation"], "DeleteFunctionEventInvokeConfig");
}
