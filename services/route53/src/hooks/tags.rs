//! Finds a zone or a health check by its owner tag.

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader};

use super::names::bare_id;
use crate::kinds::hosted_zone::ListTagsForResources;

const MOST_IN_A_CALL: usize = 10;

/// Those of `ids` that carry the object's owner tag.
pub async fn owned(reader: Reader<'_>, resource_type: &str, ids: &[String]) -> Result<Vec<String>, CallFailure> {
    let mut found = Vec::new();
    for chunk in ids.chunks(MOST_IN_A_CALL) {
        let resource_ids = Some(chunk.iter().map(|id| bare_id(id).to_owned()).collect());
        let pages =
            reader.pages(ListTagsForResources { resource_type: Some(resource_type.into()), resource_ids }).await?;
        for set in pages.iter().flat_map(|page| page.resource_tag_sets.or_empty()) {
            if set.tags.or_empty().iter().any(|tag| reader.is_owner_tag(tag.key.or_empty(), tag.value.or_empty())) {
                found.extend(chunk.iter().find(|id| bare_id(id) == bare_id(set.resource_id.or_empty())).cloned());
            }
        }
    }
    Ok(found)
}
