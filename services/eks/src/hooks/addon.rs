//! When an add-on's way of resolving conflicts calls for an update.

use tack_runtime::hooks::{Planned, View, text};

const SETTINGS: [&str; 4] = ["addonVersion", "configurationValues", "podIdentityAssociations", "serviceAccountRoleARN"];

/// By itself, another `resolveConflicts` has something to do only after a failure.
pub fn update(view: &View<'_>) -> Planned {
    let has_failed = text(&view.record()["status"]).ends_with("_FAILED");
    if has_failed || SETTINGS.iter().any(|field| view.differs(field)) { view.default_steps() } else { Ok(Vec::new()) }
}
