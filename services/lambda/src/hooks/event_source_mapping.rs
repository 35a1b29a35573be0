//! A mapping shows its function as an ARN, and whether it is enabled only as a state.

use tack_runtime::hooks::{CallFailure, Reader, Refusal, Side};

use super::names;
use crate::kinds::event_source_mapping::*;

impl Hooks for EventSourceMapping {
    fn function_name(name: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        Ok(names::local("function", &name, of.scope))
    }

    /// `Creating` and `Updating` do not tell, and an adoption must not write a guess into the spec.
    async fn observe(_: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let is_enabled = match record.state.as_deref() {
            Some("Enabled" | "Enabling") => Some(true),
            Some("Disabled" | "Disabling") => Some(false),
            _ => None,
        };
        Ok(Some(Provided { is_enabled }))
    }
}
