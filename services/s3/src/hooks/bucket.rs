//! Where a bucket is, the order of its settings, and what must survive when one is replaced whole.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side};

use super::{acl, documents};
use crate::kinds::bucket::*;
use crate::shapes::{
    LifecycleRule, ObjectLockConfiguration, OwnershipControls, OwnershipControlsRule, PublicAccessBlockConfiguration,
    ServerSideEncryptionConfiguration,
};

const ENABLED: &str = "Enabled";
/// The one region that takes no location constraint.
const FIRST_REGION: &str = "us-east-1";

fn controls(ownership: &str) -> OwnershipControls {
    OwnershipControls { rules: Some(vec![OwnershipControlsRule { object_ownership: Some(ownership.into()) }]) }
}

fn refuse<T>(message: &str) -> Result<T, PlanError> {
    Err(PlanError::Refuse(message.into()))
}

fn keeps_versions(bucket: &Resource<'_>) -> bool {
    bucket.wanted.versioning.or_empty().status.or_empty() == ENABLED
}

fn forbids_acls(bucket: &Resource<'_>) -> bool {
    bucket.wanted.ownership_controls == Some(controls("BucketOwnerEnforced"))
}

/// ACK fills `ownershipControls` in and then follows only that, so the two may disagree until the other is edited.
fn set_ownership(bucket: &Resource<'_>, calls: Vec<Call>) -> Planned {
    let edited = bucket.wanted.object_ownership.as_ref().filter(|_| bucket.differs(Field::ObjectOwnership));
    if edited.is_some_and(|ownership| controls(ownership) != *bucket.wanted.ownership_controls.or_empty()) {
        return refuse("spec.objectOwnership contradicts spec.ownershipControls; remove one of them");
    }
    Ok(if bucket.differs(Field::OwnershipControls) { calls } else { Vec::new() })
}

impl Hooks for Bucket {
    async fn derive(reader: Reader<'_>, Id { name }: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let (scope, acl) = (reader.scope(), record.access_list.as_ref().map(|_| acl::as_fields(&record)));
        let region = record.bucket_region.unwrap_or_else(|| scope.region.clone());
        let has_host = scope.partition == "aws" && region != FIRST_REGION;
        // A bucket without these two settings is open, and must not pass for one that has their defaults.
        let blocks = PublicAccessBlockConfiguration {
            block_public_acls: Some(record.blocks.or_empty().block_public_acls == Some(true)),
            block_public_policy: Some(record.blocks.or_empty().block_public_policy == Some(true)),
            ignore_public_acls: Some(record.blocks.or_empty().ignore_public_acls == Some(true)),
            restrict_public_buckets: Some(record.blocks.or_empty().restrict_public_buckets == Some(true)),
        };
        Ok(Some(Provided {
            public_access_block: Some(blocks),
            ownership_controls: Some(record.ownership.unwrap_or_else(|| controls("ObjectWriter"))),
            arn: Some(format!("arn:{}:s3:::{name}", scope.partition)),
            location: Some(if has_host { format!("http://{name}.s3.amazonaws.com/") } else { format!("/{name}") }),
            whereabouts: Some(if region == scope.region { "here".into() } else { format!("in region {region}") }),
            region: Some(region),
            ..acl.unwrap_or_default()
        }))
    }

    fn imply(spec: &mut Spec, _: &Adjustment<'_>) -> Result<(), Refusal> {
        acl::name_one(spec);
        if let Some(ownership) = spec.object_ownership.as_deref().filter(|it| !it.is_empty())
            && spec.ownership_controls.or_empty().rules.or_empty().is_empty()
        {
            spec.ownership_controls = Some(controls(ownership));
        }
        if spec.object_lock_enabled_for_bucket == Some(true) {
            spec.versioning.get_or_insert_default().status.get_or_insert(ENABLED.into());
        }
        Ok(())
    }

    fn locate(creation: &Creation<'_>, mut input: CreateBucket) -> Result<Input, PlanError> {
        let (region, configuration) =
            (&creation.scope.region, input.create_bucket_configuration.get_or_insert_default());
        if input.bucket.or_empty().ends_with("--x-s3") {
            return refuse("directory buckets are not supported, because Tack cannot tag them as its own");
        }
        if let Some(other) = configuration.location_constraint.as_ref().filter(|it| !it.is_empty() && *it != region) {
            return refuse(&format!(
                "spec.createBucketConfiguration.locationConstraint is {other}, but the object's region is {region}; \
                 remove it, or replace the object by one with annotation services.k8s.aws/region: {other}"
            ));
        }
        configuration.location_constraint = (region != FIRST_REGION).then(|| region.clone());
        Ok(input.into())
    }

    fn region_name(name: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(if name == "EU" { "eu-west-1".into() } else { name })
    }

    fn plain_lifecycle(rules: Vec<LifecycleRule>, _: Side, _: &Subject<'_>) -> Result<Vec<LifecycleRule>, Refusal> {
        Ok(rules.into_iter().map(documents::plain_rule).collect())
    }

    fn plain_encryption(
        mut encryption: ServerSideEncryptionConfiguration,
        _: Side,
        _: &Subject<'_>,
    ) -> Result<ServerSideEncryptionConfiguration, Refusal> {
        for rule in encryption.rules.iter_mut().flatten() {
            rule.bucket_key_enabled.take_if(|enabled| !*enabled);
        }
        Ok(encryption)
    }

    fn set_acl(bucket: &Resource<'_>, _: Vec<Call>) -> Planned {
        acl::plan(bucket)
    }

    fn allow_acls(bucket: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if forbids_acls(bucket) { Ok(Vec::new()) } else { set_ownership(bucket, calls) }
    }

    fn forbid_acls(bucket: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if forbids_acls(bucket) { set_ownership(bucket, calls) } else { Ok(Vec::new()) }
    }

    fn enable_versioning(bucket: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(if keeps_versions(bucket) { calls } else { Vec::new() })
    }

    fn suspend_versioning(bucket: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(if keeps_versions(bucket) { Vec::new() } else { calls })
    }

    fn set_lock(bucket: &Resource<'_>, _: Vec<Call>) -> Planned {
        let rule = bucket.outcome.object_lock_configuration.or_empty().rule.clone();
        if bucket.wanted.object_lock_enabled_for_bucket == Some(false) {
            return refuse(match bucket.observed.object_lock_enabled_for_bucket {
                Some(true) => {
                    "spec.objectLockEnabledForBucket cannot be false, because Object Lock is never turned off"
                }
                _ => "spec.objectLockConfiguration needs Object Lock, but spec.objectLockEnabledForBucket is false",
            });
        }
        Ok(vec![Call::new(PutObjectLockConfiguration {
            bucket: Some(bucket.id.name.clone()),
            object_lock_configuration: Some(ObjectLockConfiguration {
                object_lock_enabled: Some(ENABLED.into()),
                rule,
            }),
            ..Default::default()
        })])
    }

    /// A rule without a filter is of the older form, which needs a prefix even if that is empty.
    fn replicate_all(_: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if let [Call { input: Input::PutBucketReplication(input), .. }] = &mut calls[..] {
            let rules = input.replication_configuration.iter_mut().flat_map(|it| it.rules.iter_mut().flatten());
            for rule in rules.filter(|rule| rule.filter.is_none()) {
                rule.prefix.get_or_insert_default();
            }
        }
        Ok(calls)
    }

    fn keep_blocked_types(bucket: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if let [Call { input: Input::PutBucketEncryption(input), .. }] = &mut calls[..]
            && let Some(rule) =
                input.server_side_encryption_configuration.as_mut().and_then(|it| it.rules.as_mut()?.first_mut())
        {
            let held = bucket.record.encryption.or_empty().rules.or_empty();
            rule.blocked_encryption_types = held.iter().find_map(|rule| rule.blocked_encryption_types.clone());
        }
        Ok(calls)
    }

    fn keep_event_bridge(bucket: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if let [Call { input: Input::PutBucketNotificationConfiguration(input), .. }] = &mut calls[..] {
            let held = bucket.record.notification.or_empty().event_bridge_configuration.clone();
            input.notification_configuration.get_or_insert_default().event_bridge_configuration = held;
        }
        Ok(calls)
    }

    /// S3 also requires a prefix, even an empty one, and an empty status to turn logging off.
    fn keep_key_format(bucket: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if let [Call { input: Input::PutBucketLogging(input), .. }] = &mut calls[..]
            && let Some(target) = &mut input.bucket_logging_status.get_or_insert_default().logging_enabled
        {
            let held = bucket.record.logging.or_empty().logging_enabled.or_empty();
            target.target_object_key_format.clone_from(&held.target_object_key_format);
            target.target_prefix.get_or_insert_default();
        }
        Ok(calls)
    }

    fn keep_minimum_size(bucket: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if let [Call { input: Input::PutBucketLifecycleConfiguration(input), .. }] = &mut calls[..] {
            let held = &bucket.record.lifecycle.or_empty().transition_default_minimum_object_size;
            input.transition_default_minimum_object_size.clone_from(held);
        }
        Ok(calls)
    }
}
