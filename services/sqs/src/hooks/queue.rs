//! A queue's two kinds of encryption, which exclude each other.

use tack_runtime::hooks::{OrEmpty, Refusal};

use crate::kinds::queue::*;

const OWN_ENCRYPTION: &str = "SqsManagedSseEnabled";

impl Hooks for Queue {
    /// A spec can come to have both, since late initialization fills in SQS's own. A create takes only one.
    fn prefer_key(spec: &mut Spec, adjustment: &Adjustment<'_>) -> Result<(), Refusal> {
        if adjustment.observed.is_none() && !spec.kms_master_key_id.or_empty().is_empty() {
            spec.sqs_managed_sse_enabled = None;
        }
        Ok(())
    }

    /// A key turns SQS's own encryption off, and taking the key away does not turn it on again.
    fn keep_encrypted(queue: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        calls.retain_mut(|call| {
            let Input::SetQueueAttributes(input) = &mut call.input;
            let attributes = input.attributes.get_or_insert_default();
            if queue.outcome.kms_master_key_id.or_empty().is_empty() {
                // Without a key SQS takes the period, and never shows it.
                attributes.remove("KmsDataKeyReusePeriodSeconds");
                if queue.differs(Field::KmsMasterKeyId) {
                    let wanted = queue.wanted.sqs_managed_sse_enabled.as_deref().unwrap_or("true");
                    attributes.insert(OWN_ENCRYPTION.into(), wanted.into());
                }
            } else {
                attributes.remove(OWN_ENCRYPTION);
            }
            !attributes.is_empty()
        });
        Ok(calls)
    }
}
