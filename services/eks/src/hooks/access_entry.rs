//! The names that EKS gives a principal by itself.

use tack_runtime::hooks::{Planned, View, items, text};

/// An empty field asks for EKS's own choice, which is no change once the entry has it.
pub fn leave_defaults(view: &View<'_>) -> Planned {
    // EKS decides both for a node's entry, and names any other principal by an ARN.
    let is_node = view.observed("type") != "STANDARD";
    let has_own_name = is_node || text(view.observed("username")).starts_with("arn:");
    let groups_change =
        view.differs("kubernetesGroups") && !(is_node && items(view.wanted("kubernetesGroups")).is_empty());
    let name_changes = view.differs("username") && !(has_own_name && view.wanted("username").is_null());
    if groups_change || name_changes { view.default_steps() } else { Ok(Vec::new()) }
}
