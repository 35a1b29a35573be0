//! What `init` infers from the pinned models, and how it refuses.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tack_generate::init::plan::{Header, Plan, plan};
use tack_generate::model::{ModelSource, load};

fn planned(service: &str, kind: &str) -> Plan {
    let model = load(&ModelSource::Pinned(service.into())).unwrap();
    plan(&model, &Header { service: service.into(), ..Header::default() }, |name| name == kind).unwrap()
}

#[test]
fn each_way_of_naming_finding_and_ending_a_resource_is_inferred() {
    for (service, kind, pointer, expected) in [
        ("dynamodb", "Table", "/identity", json!([{"name": "tableName"}])),
        ("dynamodb", "Table", "/spec/billingMode/read", json!("billingModeSummary.billingMode")),
        ("dynamodb", "Table", "/spec/keySchema/fixed", json!(true)),
        ("dynamodb", "Table", "/reads/tags/input/resourceARN", json!("observed.tableARN")),
        ("logs", "LogGroup", "/read/input/logGroupNamePrefix", json!("id")),
        ("logs", "LogGroup", "/spec/retentionInDays", json!({})),
        ("secretsmanager", "Secret", "/spec/secretString/secret", json!(true)),
        ("secretsmanager", "Secret", "/state/path", json!("deletedDate")),
        ("kms", "Key", "/findByOwnerTag", json!("scan")),
        ("kms", "Key", "/state/ended/0", json!("PendingDeletion")),
        ("events", "Rule", "/identity", json!([{"name": "eventBusName"}, {"name": "name"}])),
        ("events", "Rule", "/spec/eventBusName/default", json!("")),
        ("events", "Rule", "/cloudFormation/type", json!("AWS::Events::Rule")),
        ("acm", "Certificate", "/create/operation", json!("RequestCertificate")),
        ("cloudwatch", "MetricAlarm", "/delete/operation", json!("DeleteAlarms")),
        ("rds", "DBInstance", "/state/pending", json!("pendingModifiedValues")),
        ("rds", "DBSubnetGroup", "/spec/dbSubnetGroupName/compare", json!("lowerCase")),
        ("wafv2", "IPSet", "/delete/input/lockToken", json!("observed.lockToken")),
        ("wafv2", "IPSet", "/identity/2/name", json!("id")),
        ("logs", "ResourcePolicy", "/identity", json!([{"name": "policyName"}])),
        ("route53", "HostedZone", "/find/0/match/0/is", json!("spec.callerReference")),
        ("vpc-lattice", "AuthPolicy", "/spec/resourceIdentifier", json!({})),
        ("iam", "RolePolicy", "/spec/policyDocument/encoded", json!(true)),
        ("ssm", "Parameter", "/update/0/set/input/overwrite", json!(true)),
        ("ssm", "Parameter", "/tags/add/input/resourceType", json!({"value": "Parameter"})),
        ("ecs", "Cluster", "/state/gone", json!(["INACTIVE"])),
        ("stepfunctions", "StateMachine", "/find/0/match/0/is", json!("spec.name")),
        ("stepfunctions", "StateMachine", "/spec/roleARN/ref/to", json!("iam/Role")),
        ("apigateway", "Stage", "/spec/ownVariables/create", json!("variables")),
        ("sns", "Topic", "/update/0/each", json!(true)),
    ] {
        let hints: Value = serde_saphyr::from_str(&planned(service, kind).hints).unwrap();
        assert_eq!(hints["kinds"][kind].pointer(pointer), Some(&expected), "{service} {kind} {pointer}");
    }
}

/// The kind's hints, which must have each value at its JSON pointer.
fn assert_infers(service: &str, kind: &str, expected: &[(&str, Value)]) {
    let hints: Value = serde_saphyr::from_str(&planned(service, kind).hints).unwrap();
    assert!(hints["kinds"][kind].is_object(), "{service} {kind} is skipped");
    for (pointer, value) in expected {
        assert_eq!(hints["kinds"][kind].pointer(pointer).unwrap_or(&Value::Null), value, "{service} {kind} {pointer}");
    }
}

#[test]
fn a_callers_reference_is_the_token_and_the_owner_tag_outlasts_it() {
    let expected = [
        ("/create/token", json!("callerReference")),
        ("/spec/callerReference/required", json!(false)),
        ("/findByOwnerTag", json!("scan")),
        ("/tags/add/input/resourceID", json!({"from": "id", "via": "lastSegment"})),
    ];
    assert_infers("route53", "HostedZone", &expected);
}

#[test]
fn a_listing_is_told_its_parent_and_hides_nothing() {
    let expected = [
        ("/list/input/loadBalancerARN", json!("spec.loadBalancerARN")),
        ("/findByOwnerTag", json!("scan")),
        ("/list/emptyOn/1", json!("LoadBalancerNotFound")),
        ("/create/returnsExisting", json!(true)),
        ("/tags/mayBeDropped", json!(true)),
        ("/spec/attributes", Value::Null),
    ];
    assert_infers("elbv2", "Listener", &expected);
    assert_infers("organizations", "OrganizationalUnit", &[("/find/0/input/parentID", json!("spec.parentID"))]);
    assert_infers("lambda", "EventSourceMapping", &[("/list/key", json!("uuid"))]);
    assert!(planned("acm", "Certificate").hints.contains("EC_prime256v1"));
}

#[test]
fn a_name_inside_a_structure_is_the_identity() {
    let expected = [
        ("/identity", json!([{"name": "name"}])),
        ("/spec/name/create", json!("databaseInput.name")),
        ("/update/0/set/input/databaseInput.name", json!("id.name")),
    ];
    assert_infers("glue", "Database", &expected);
}

#[test]
fn settings_and_collections_with_calls_of_their_own_become_fields() {
    let routes = |service: &str, kind: &str, field: &str| {
        let hints: Value = serde_saphyr::from_str(&planned(service, kind).hints).unwrap();
        let kind = &hints["kinds"][kind];
        let route = kind["update"].as_array().unwrap().iter().find(|route| route["fields"] == json!([field])).unwrap();
        let read = kind["spec"][field]["read"].as_str().unwrap().split('.').next().unwrap();
        let calls = [&kind["reads"][read], &route["set"], &route["clear"], &route["add"], &route["remove"]];
        calls.iter().filter_map(|call| call["operation"].as_str()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        routes("efs", "FileSystem", "policy"),
        "DescribeFileSystemPolicy PutFileSystemPolicy DeleteFileSystemPolicy"
    );
    assert_eq!(routes("iam", "Role", "policyARNs"), "ListAttachedRolePolicies AttachRolePolicy DetachRolePolicy");
}

#[test]
fn what_names_and_documentation_tell_is_used() {
    let certificate = [
        ("/create/token", json!("idempotencyToken")),
        ("/spec/idempotencyToken", Value::Null),
        ("/state/impaired", json!(["EXPIRED", "REVOKED", "VALIDATION_TIMED_OUT"])),
    ];
    assert_infers("acm", "Certificate", &certificate);
    let archive = [("/delete/data/data", json!(["eventCount"])), ("/spec/kmsKeyIdentifier/compare", json!("kmsKey"))];
    assert_infers("events", "Archive", &archive);
    assert_infers("efs", "FileSystem", &[("/spec/throughputMode/default", json!("bursting"))]);
    let cluster =
        [("/spec/backupRetentionPeriod/default", Value::Null), ("/spec/deletionProtection/default", Value::Null)];
    assert_infers("rds", "DBCluster", &cluster);
    assert_infers("dynamodb", "Table", &[("/delete/data/data", json!(["itemCount"]))]);
    assert_infers("elbv2", "LoadBalancer", &[("/state/reason", json!(["state.reason"]))]);
    assert_infers("amp", "LoggingConfiguration", &[("/read/except/0/logGroupARN", json!([null, "", "{}"]))]);
    assert_infers("bedrock-agentcore-control", "GatewayTarget", &[("/update/0/carry/0", json!("name"))]);
    assert!(planned("elbv2", "TargetGroup").hints.contains("permissions: [\"ec2:DescribeVpcs\"]"));
    assert!(planned("sagemaker", "Pipeline").hints.contains("Validation*: not find"));
    assert!(planned("transcribe", "Vocabulary").hints.contains("BadRequestException: be found"));
    assert!(planned("iam", "LoginProfile").files[0].1.contains("password: {"));
    assert!(planned("lambda", "LayerVersion").hints.contains("nothing gives `versionNumber`"));
}

#[test]
fn a_field_is_read_where_the_record_nests_or_renames_it() {
    let cluster = [
        ("/spec/cacheParameterGroupName/read", json!("cacheParameterGroup.cacheParameterGroupName")),
        ("/spec/securityGroupIDs/read", json!("securityGroups.securityGroupID")),
        ("/update/0/set/input/applyImmediately", json!(true)),
    ];
    assert_infers("elasticache", "CacheCluster", &cluster);
    assert_infers(
        "elasticache",
        "ReplicationGroup",
        &[("/spec/replicationGroupDescription/read", json!("description"))],
    );
    assert_infers("elasticache", "ServerlessCache", &[("/state/failed", json!(["CREATE-FAILED"]))]);
}

#[test]
fn the_absence_of_something_else_is_not_the_resources() {
    assert!(!planned("elasticache", "User").hints.contains("ServiceLinkedRoleNotFound"));
    assert!(planned("elasticache", "User").hints.contains("notFound: [UserNotFound"));
}

#[test]
fn a_token_has_another_length_only_where_the_model_refuses_the_usual_one() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "survey bedrock-agent acm efs --into .").unwrap();
    for (service, operation, length) in [
        ("bedrock-agent", "CreateAgent", json!(36)),
        ("acm", "RequestCertificate", Value::Null),
        ("efs", "CreateFileSystem", Value::Null),
    ] {
        let text = fs::read_to_string(folder.path().join(service).join("description.json")).unwrap();
        let described = serde_json::from_str::<Value>(&text).unwrap()["operations"][operation].take();
        assert!(described["token"].is_string());
        assert_eq!(described["tokenLength"], length, "{operation}");
    }
}

#[test]
fn a_resource_that_could_be_made_twice_is_skipped() {
    let plan = planned("ssm", "Activation");
    assert!(plan.kinds.is_empty());
    assert!(plan.hints.contains("# Activation is skipped, because a lost create reply could leak it"));
}

#[test]
fn what_a_resource_is_attached_to_is_not_taken_for_its_identity() {
    let plan = planned("vpc-lattice", "AccessLogSubscription");
    assert!(!plan.hints.contains("identity: [{name: resourceIdentifier}]"), "{}", plan.hints);
}

#[test]
fn a_key_that_is_pending_deletion_is_never_taken_for_gone() {
    let hints: Value = serde_saphyr::from_str(&planned("kms", "Key").hints).unwrap();
    assert_eq!(hints["kinds"]["Key"]["state"]["gone"], Value::Null);
}

#[test]
fn an_operation_without_an_action_of_its_name_gets_one_that_exists() {
    for (service, kind, operation, action) in [
        ("keyspaces", "Keyspace", "DeleteKeyspace", "cassandra:Drop"),
        ("apigatewayv2", "API", "CreateApi", "apigateway:POST"),
        ("s3", "Bucket", "ListBuckets", "s3:ListAllMyBuckets"),
    ] {
        let hints: Value = serde_saphyr::from_str(&planned(service, kind).hints).unwrap();
        assert_eq!(hints["actions"][operation], action);
    }
}

#[test]
fn a_resource_that_only_cloudformation_or_a_delete_shows_is_named_with_the_next_step() {
    for (service, kind) in [("route53", "RecordSet"), ("sqs", "Message")] {
        let plan = planned(service, kind);
        assert!(plan.hints.contains(&format!("# {kind} is skipped, because")), "{}", plan.hints);
        assert!(plan.skipped[0].reason.next_step().contains("`create`"));
    }
}

#[test]
fn data_and_values_that_only_the_author_knows_are_marked() {
    assert!(planned("efs", "FileSystem").hints.contains("CHOICE: It holds data"));
    assert!(
        planned("events", "Rule").files[0].1.contains("Needs a value for one of: scheduleExpression, eventPattern")
    );
}

/// The output, as `Err` if the command fails.
fn run(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tack-generate"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(text) } else { Err(text) }
}

/// The version that the workspace has fetched already.
fn sdk_of(service: &str) -> String {
    let hints = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../services/{service}/generator.yaml"));
    let hints: Value = serde_saphyr::from_str(&fs::read_to_string(hints).unwrap()).unwrap();
    hints["sdk"].as_str().unwrap().to_owned()
}

#[test]
fn what_init_writes_is_current_and_is_not_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let init = format!("init ecr --kinds repository --sdk {} --runtime file:///tack", sdk_of("ecr"));
    run(folder.path(), &init).unwrap();
    run(folder.path(), "check").unwrap();
    assert!(run(folder.path(), &init).unwrap_err().contains("generator.yaml exists already"));
}

#[test]
fn a_mistake_is_named_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let sdk = sdk_of("sns");
    for (arguments, message) in [
        ("init sqz --runtime file:///tack", "did you mean `sqs`?"),
        ("init sqs --kinds Queues --runtime file:///tack", "did you mean `Queue`?"),
        ("init sqs", "pass --runtime"),
        ("init sqs --runtime nowhere", "nowhere: No such file"),
        ("init sqs --model missing.json", "missing.json: No such file"),
        ("init ../up --model missing.json", "cannot name a service"),
        (
            &format!("init sns --kinds Topic,PlatformEndpoint --sdk {sdk} --runtime file:///tack"),
            "no operation that deletes it was found",
        ),
    ] {
        let error = run(folder.path(), arguments).unwrap_err();
        assert!(error.contains(message), "{arguments}: {error}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "{arguments}");
    }
}

#[test]
fn the_survey_accounts_for_every_resource() {
    let report = run(Path::new("."), "survey kms sqs --verbose").unwrap();
    for line in [
        "kms Key: generated",
        "kms Grant: skipped, because no operation that deletes it was found",
        "2 surveyed, 0 failed",
    ] {
        assert!(report.contains(line), "{report}");
    }
}
