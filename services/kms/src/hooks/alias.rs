//! An alias's name, which ACK's manifests may give without its prefix.

use tack_runtime::hooks::{Refusal, Side};

use crate::kinds::alias::*;

impl Hooks for Alias {
    fn with_prefix(name: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(if name.is_empty() || name.starts_with("alias/") { name } else { format!("alias/{name}") })
    }
}
