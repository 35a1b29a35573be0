//! What it takes to list every resource of a kind.

use super::{Key, Kind, Path, Service, Source};

/// Stops hints that make a kind its own ancestor.
const DEEPEST_NESTING: usize = 8;

impl Kind {
    /// The keys that its listing must be given, such as a cluster's name. A parent that is no part of the identity goes
    /// by its field's path.
    pub fn parent_keys(&self) -> Vec<Key> {
        let input = self.list.iter().filter(|_| self.hooks.list.is_none()).flat_map(|list| &list.read.call.input);
        let needed =
            |key: &&Key| input.clone().any(|(_, source)| matches!(source, Source::Id(name) if *name == key.name));
        let fields = input.clone().filter_map(|(_, source)| match source {
            Source::Spec(path) => Some(Key { name: path.to_string(), field: Some(path.clone()), ..Key::default() }),
            _ => None,
        });
        self.identity.iter().filter(needed).cloned().chain(fields).collect()
    }
}

impl Service {
    /// The kind that gives the values of one of `kind`'s parent keys, and where its objects have them.
    pub fn parent_by<'s>(&'s self, kind: &'s Kind, key: &Key) -> Option<(&'s Kind, &'s Path)> {
        kind.references.iter().find_map(|reference| {
            let fills_key = key.field == Some(reference.path.parent().join(&reference.fills));
            let target = self.kinds.iter().find(|kind| kind.kind == reference.target.kind)?;
            (fills_key && reference.target.group == self.group).then_some((target, &reference.value))
        })
    }

    /// Why `import` cannot list a kind, if it cannot.
    pub fn why_unlistable(&self, kind: &Kind) -> Option<String> {
        self.obstacle(kind, 0)
    }

    fn obstacle(&self, kind: &Kind, depth: usize) -> Option<String> {
        if kind.list.is_none() && kind.hooks.list.is_none() {
            return Some(format!("the hints give no way to list every {}", kind.kind));
        }
        kind.parent_keys().iter().find_map(|key| match self.parent_by(kind, key) {
            Some((parent, _)) if depth < DEEPEST_NESTING => self.obstacle(parent, depth + 1),
            _ => Some(format!("listing {} takes a {}, which no other kind of this service gives", kind.kind, key.name)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::Search;

    #[test]
    fn a_kind_whose_parent_is_no_kind_needs_a_hook() {
        let (service, mut kind) = (Service::default(), Kind { kind: "Page".into(), ..Kind::default() });
        assert!(service.why_unlistable(&kind).unwrap().contains("no way to list every Page"));
        let list = kind.list.insert(Search::default());
        list.read.call.input.push((Default::default(), Source::Spec("book".into())));
        assert!(service.why_unlistable(&kind).unwrap().contains("takes a book"));
        kind.hooks.list = Some("Page::list".into());
        assert_eq!(service.why_unlistable(&kind), None);
    }
}
