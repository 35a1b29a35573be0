//! The operations that a controller may call, gathered from its kinds.

use std::collections::BTreeMap;

use tack_api::description::{Action, Call, Operation, Path, Purpose};

use super::Draft;
use crate::model::Shape;

pub(super) fn of(drafts: &[Draft<'_>]) -> BTreeMap<String, Operation> {
    let mut operations = BTreeMap::<String, Operation>::new();
    for draft in drafts {
        for (name, purpose) in draft.uses() {
            let Some(signature) = draft.signature(name, &draft.at) else { continue };
            let (paging, token, failures) = (signature.paging(), signature.token(), signature.failures());
            let operation = Operation { purpose, paging, token, failures, ..Operation::default() };
            let known = operations.entry(name.into()).or_insert(operation);
            if known.purpose.is_read() != purpose.is_read() {
                draft.diagnostics.error(&draft.at.key(), format!("{name} is used both to read and to write"));
            } else if !matches!(purpose, Purpose::Get | Purpose::Update) {
                known.purpose = purpose;
            }
            if let Some(token) = draft.hints.create.token.as_ref().filter(|_| name == draft.hints.create.operation) {
                known.token = Some(Path::new(token));
            }
            let member = known.token.as_ref().and_then(|token| signature.input.reach(token).ok());
            known.token_length = member.and_then(|member| token_length(member.ty.shape()?));
        }
    }
    operations
}

/// The length of a token that `shape` takes, unless it takes the usual one.
fn token_length(shape: &Shape) -> Option<usize> {
    const USUAL: &str = "0123456789abcdef0123456789abcdef";
    const LONGEST: usize = 1024;
    let limit = |limit: Option<i64>| limit.and_then(|limit| usize::try_from(limit).ok());
    let (least, most) = (limit(shape.min).unwrap_or(0), limit(shape.max).unwrap_or(LONGEST).clamp(1, LONGEST));
    // Only a pattern for a UUID asks for another form.
    let wants_uuid = shape.pattern.as_deref().is_some_and(|pattern| {
        pattern.contains("{8}-") && regex_lite::Regex::new(pattern).is_ok_and(|regex| !regex.is_match(USUAL))
    });
    let takes = |length: usize| (least..=most).contains(&length);
    if takes(USUAL.len()) && !wants_uuid {
        return None;
    }
    Some(if takes(Operation::UUID_LENGTH) { Operation::UUID_LENGTH } else { USUAL.len().max(least).min(most) })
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
        // An export hands out secrets, so it is no read: `plan` and `import` must not be allowed it.
        let of_hooks = of_hooks.chain(self.hints.hooks.export.iter().map(|it| (&it.operation, Purpose::Update)));
        let alternatives = kind.create.alternatives.iter().map(|name| (name, Purpose::Create));
        // A name that the model lacks has been reported where the hints have it.
        let known = of_hints.chain(of_hooks).chain(alternatives).filter(|it| self.model.operations.contains_key(it.0));
        known.map(|(name, purpose)| (name.as_str(), purpose)).collect()
    }
}
