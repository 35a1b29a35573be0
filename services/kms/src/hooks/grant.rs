//! Finds a grant, which has no tags, and whose name need not be unique.

use std::collections::BTreeSet;

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader, UNKNOWN};

use crate::kinds::grant::*;
use crate::shapes::GrantListEntry;

impl Hooks for Grant {
    /// The grant that a create would be answered with. One without a name is never the object's, since the engine's
    /// token fills the name.
    async fn identify(reader: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        let key_id = spec.key_id.or_empty();
        if spec.name.is_none() || key_id.is_empty() || key_id.contains(UNKNOWN) {
            return Ok(Vec::new());
        }
        let pages = match reader.pages(ListGrants { key_id: spec.key_id.clone(), ..Default::default() }).await {
            Err(failure) if matches!(&*failure.error.code, "NotFoundException" | "InvalidArnException") => Vec::new(),
            pages => pages?,
        };
        let found = pages.iter().flat_map(|page| page.grants.or_empty()).filter(|grant| is_made_from(grant, &spec));
        Ok(found.map(|grant| Id { key_id: key_id.clone(), grant_id: grant.grant_id.or_empty().clone() }).collect())
    }
}

/// A token tells by itself, even if the spec has been edited since. Grants that people name can share the name.
fn is_made_from(grant: &GrantListEntry, spec: &Spec) -> bool {
    let name = spec.name.or_empty();
    let is_token = name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (held, wanted) = (grant.constraints.or_empty(), spec.constraints.or_empty());
    let has_the_terms = grant.grantee_principal == spec.grantee_principal
        && grant.retiring_principal == spec.retiring_principal
        && BTreeSet::from_iter(grant.operations.or_empty()) == BTreeSet::from_iter(spec.operations.or_empty())
        && held.encryption_context_equals.or_empty() == wanted.encryption_context_equals.or_empty()
        && held.encryption_context_subset.or_empty() == wanted.encryption_context_subset.or_empty();
    grant.name == spec.name && (is_token || has_the_terms)
}
