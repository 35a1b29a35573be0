//! A list that is still arriving while changes to its objects already do.

use std::collections::HashSet;

use super::{Name, Update, Wire};

/// Every page shows the moment at which the list began, so whatever the watch has said of an object is newer.
#[derive(Default)]
pub struct Listing {
    present: HashSet<Name>,
    deleted: HashSet<Name>,
}

impl Listing {
    pub fn listed(&mut self, wire: Wire) -> Option<Update> {
        let name = Name::of(&wire.metadata);
        (!self.deleted.contains(&name) && self.present.insert(name)).then_some(Update::Listed(wire))
    }

    /// The first word of an object counts as listed, since what is held of it may be from before a restore of etcd.
    pub fn changed(&mut self, wire: Wire) -> Update {
        let name = Name::of(&wire.metadata);
        if self.present.insert(name) { Update::Listed(wire) } else { Update::Changed(wire) }
    }

    pub fn deleted(&mut self, wire: Wire) -> Update {
        let name = Name::of(&wire.metadata);
        self.present.remove(&name);
        self.deleted.insert(name);
        Update::Deleted(wire)
    }

    /// The objects that exist.
    pub fn end(self) -> HashSet<Name> {
        self.present
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn wire(name: &str) -> Wire {
        serde_json::from_str(&json!({"metadata": {"namespace": "default", "name": name}}).to_string()).unwrap()
    }

    #[test]
    fn a_late_page_neither_undoes_an_edit_nor_revives_a_deleted_object() {
        let mut listing = Listing::default();
        assert!(matches!(listing.changed(wire("edited")), Update::Listed(_)));
        assert!(matches!(listing.deleted(wire("deleted")), Update::Deleted(_)));
        let passed_on = ["edited", "deleted", "other"].map(|name| listing.listed(wire(name)).is_some());
        assert_eq!(passed_on, [false, false, true]);
        assert_eq!(listing.end(), ["edited", "other"].map(|name| Name::new("default", name)).into());
    }

    #[test]
    fn what_follows_an_objects_page_is_an_ordinary_change() {
        let mut listing = Listing::default();
        for name in ["edited", "deleted"] {
            listing.listed(wire(name));
        }
        assert!(matches!(listing.changed(wire("edited")), Update::Changed(_)));
        listing.deleted(wire("deleted"));
        assert_eq!(listing.end(), [Name::new("default", "edited")].into());
    }
}
