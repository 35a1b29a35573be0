//! The names that EKS gives a principal by itself.

use tack_runtime::hooks::OrEmpty;

use crate::kinds::access_entry::*;

impl Hooks for AccessEntry {
    /// An empty field asks for EKS's own choice, which is no change once the entry has it.
    fn leave_defaults(entry: &Resource<'_>, calls: Vec<Call>) -> Planned {
        // EKS decides both for a node's entry, and names any other principal by an ARN.
        let is_node = entry.observed.r#type.or_empty() != "STANDARD";
        let has_own_name = is_node || entry.observed.username.or_empty().starts_with("arn:");
        let groups_change = entry.differs(Field::KubernetesGroups)
            && !(is_node && entry.wanted.kubernetes_groups.or_empty().is_empty());
        let name_changes = entry.differs(Field::Username) && !(has_own_name && entry.wanted.username.is_none());
        Ok(if groups_change || name_changes { calls } else { Vec::new() })
    }
}
