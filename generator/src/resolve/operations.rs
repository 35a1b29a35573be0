//! The operations that a controller may call, gathered from its kinds.

use std::collections::BTreeMap;

use tack_api::description::{Action, Call, Operation, Path, Purpose};

use super::Draft;

pub(super) fn of(drafts: &[Draft<'_>]) -> BTreeMap<String, Operation> {
    let mut operations = BTreeMap::<String, Operation>::new();
    for draft in drafts {
        for (name, purpose) in draft.uses() {
            let Some(signature) = draft.signature(name, &draft.at) else { continue };
            let (paging, token, failures) = (signature.paging(), signature.token(), signature.failures());
            let known = operations.entry(name.into()).or_insert(Operation { purpose, paging, token, failures });
            if known.purpose.is_read() != purpose.is_read() {
                draft.diagnostics.error(&draft.at.key(), format!("{name} is used both to read and to write"));
            } else if !matches!(purpose, Purpose::Get | Purpose::Update) {
                known.purpose = purpose;
            }
            if let Some(token) = draft.hints.create.token.as_ref().filter(|_| name == draft.hints.create.operation) {
                known.token = Some(Path::new(token));
            }
        }
    }
    operations
}

/// Whether an operation that only a hook calls is a read. Its name is all there is to go by.
pub(super) fn is_read(operation: &str) -> bool {
    ["Describe", "Get", "List", "BatchGet", "Search"].iter().any(|verb| operation.starts_with(verb))
}

impl Draft<'_> {
    /// Each operation that the kind calls, with what for.
    pub(super) fn uses(&self) -> Vec<(&str, Purpose)> {
        let kind = &self.kind;
        let searches = kind.searches.iter().chain(&kind.list).map(|search| &search.read);
        let reads = kind.reads.iter().chain(searches).chain(kind.bulk.iter().map(|listing| &listing.read));
        let reads = reads.chain(kind.delete.blockers.iter().map(|blocker| &blocker.read)).map(|read| &read.call);
        let reads = reads.chain(kind.follow.iter().map(|follow| &follow.call));
        let updates = kind.routes.iter().flat_map(|route| &route.action).flat_map(Action::calls);
        let updates = updates.chain(kind.tags.iter().flat_map(|tags| [&tags.add].into_iter().chain(&tags.remove)));
        let calls: [(Vec<&Call>, _); 5] = [
            (vec![&kind.read.call], if kind.read.many { Purpose::ReadMany } else { Purpose::ReadOne }),
            (reads.collect(), Purpose::Get),
            (updates.collect(), Purpose::Update),
            (vec![&kind.create.call], Purpose::Create),
            (vec![&kind.delete.call], Purpose::Delete),
        ];
        let of_hints =
            calls.into_iter().flat_map(|(all, purpose)| all.into_iter().map(move |it| (&it.operation, purpose)));
        let of_hooks = self.hints.hooks.operations.iter();
        let of_hooks = of_hooks.map(|name| (name, if is_read(name) { Purpose::Get } else { Purpose::Update }));
        let alternatives = kind.create.alternatives.iter().map(|name| (name, Purpose::Create));
        // A name that the model lacks has been reported where the hints have it.
        let known = of_hints.chain(of_hooks).chain(alternatives).filter(|it| self.model.operations.contains_key(it.0));
        known.map(|(name, purpose)| (name.as_str(), purpose)).collect()
    }
}
