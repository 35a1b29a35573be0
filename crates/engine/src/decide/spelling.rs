//! Tells AWS's spelling of a document from a write that it ignored, and from drift.

use serde_json::Value;
use tack_api::description::{Compare, Edit, Field, Kind, Node, Type};

use crate::state::Spelling;
use crate::values::compare::canonical;
use crate::values::text::digest;

/// For how many seconds after a write the first change in AWS is taken for its effect.
const RIGHT_AFTER: u64 = 300;

/// Whether the field is a document that AWS returns and that Tack can write again.
pub(crate) fn is_document(kind: &Kind, field: &Field) -> bool {
    let node = kind.node(&field.path);
    node.r#type == Type::String
        && matches!(node.compare, Compare::Policy | Compare::Document | Compare::LooseDocument)
        && field.read.is_some()
        && field.edit == Edit::Update
}

/// What is wanted in a document field, and what AWS shows, in the form in which they are compared.
pub(crate) struct Documents {
    wanted: Value,
    shown: Value,
}

impl Documents {
    pub fn new(node: &Node, wanted: &Value, shown: &Value) -> Self {
        Self { wanted: canonical(node, wanted), shown: canonical(node, shown) }
    }

    fn digests(&self) -> (String, String) {
        (digest(&self.wanted.to_string()), digest(&self.shown.to_string()))
    }

    pub fn are_known_equal(&self, record: &Spelling) -> bool {
        matches!(record, Spelling::Learned { ours, theirs } if (ours.clone(), theirs.clone()) == self.digests())
    }

    pub fn at_create(&self) -> Spelling {
        Spelling::Created { ours: self.digests().0 }
    }

    /// A repeated write keeps what the first one found, since that one may have taken effect.
    pub fn before_write(&self, record: Option<Spelling>) -> Spelling {
        let (wanted, shown) = self.digests();
        match record {
            Some(Spelling::Sent { ours, before, accepted }) if ours == wanted => {
                Spelling::Sent { ours, before, accepted }
            }
            _ => Spelling::Sent { ours: wanted, before: shown, accepted: None },
        }
    }

    /// `is_new` says that the resource has just been created, and has yet to be Ready.
    pub fn after_read(&self, record: Spelling, is_new: bool, now: u64) -> Option<Spelling> {
        let (wanted, shown) = self.digests();
        let is_effect_of_write = match &record {
            Spelling::Created { ours } => *ours == wanted && is_new,
            Spelling::Sent { ours, before, accepted } => {
                *ours == wanted && *before != shown && accepted.is_some_and(|at| now <= at + RIGHT_AFTER)
            }
            Spelling::Learned { .. } => false,
        };
        match record {
            // Dropping it would cost every create one more write.
            Spelling::Created { .. } if wanted == shown => Some(record),
            _ if wanted == shown => None,
            _ if is_effect_of_write && only_adds(&self.wanted, &self.shown) => {
                Some(Spelling::Learned { ours: wanted, theirs: shown })
            }
            _ => Some(record),
        }
    }
}

pub(crate) fn accept(record: &mut Spelling, now: u64) {
    if let Spelling::Sent { accepted, .. } = record {
        *accepted = Some(now);
    }
}

/// Whether `theirs` differs from `ours` only by added object members and by the order of lists.
fn only_adds(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.iter().all(|(name, ours)| theirs.get(name).is_some_and(|theirs| only_adds(ours, theirs)))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            let (mut left, mut ours) = (theirs.iter().collect::<Vec<_>>(), ours.iter().collect::<Vec<_>>());
            // The item that says most chooses first, so that one that says less cannot take its only match.
            ours.sort_by_cached_key(|item| std::cmp::Reverse(item.to_string().len()));
            let mut take =
                |item: &&Value| left.iter().position(|other| only_adds(item, other)).map(|at| left.remove(at));
            ours.len() == theirs.len() && ours.iter().all(|item| take(item).is_some())
        }
        _ => ours == theirs,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn documents(wanted: &Value, shown: &Value) -> Documents {
        let node = Node { compare: Compare::Document, ..Node::default() };
        Documents::new(&node, &wanted.to_string().into(), &shown.to_string().into())
    }

    #[test]
    fn only_added_members_and_order_right_after_an_accepted_write_are_learned() {
        let (ours, old) = (json!({"rules": [{"n": 2}, {"n": 1}]}), json!({"rules": []}));
        let more = json!({"rules": [{"n": 1, "on": true}, {"n": 2}], "version": 1});
        // What AWS held before the write and what it shows; seconds since it took the write; whether that is equal.
        let cases = [
            (&old, more.clone(), Some(1), true),
            (&old, json!({"rules": [{"n": 1}, {"n": 2}, {"n": 3}]}), Some(1), false),
            (&old, json!({"rules": [{"n": 1}, {"n": 1}]}), Some(1), false),
            (&old, json!({"version": 1}), Some(1), false),
            (&more, more.clone(), Some(1), false),
            (&old, more.clone(), None, false),
            (&old, more.clone(), Some(301), false),
        ];
        for (before, shown, age, is_equal) in cases {
            let mut record = documents(&ours, before).before_write(None);
            age.into_iter().for_each(|_| accept(&mut record, 1000));
            let read = documents(&ours, &shown);
            let record = read.after_read(record, false, 1000 + age.unwrap_or_default()).unwrap();
            assert_eq!(read.are_known_equal(&record), is_equal, "{shown} after {age:?}");
        }
    }

    #[test]
    fn what_a_create_sent_is_learned_only_from_the_new_resource_and_later_changes_are_drift() {
        let (ours, theirs, later) = (json!({"a": 1}), json!({"a": 1, "b": 2}), json!({"a": 1, "b": 2, "c": 3}));
        let read = documents(&ours, &theirs);
        assert!(!read.are_known_equal(&read.after_read(read.at_create(), false, 0).unwrap()));
        let learned = read.after_read(read.at_create(), true, 0).unwrap();
        assert!(read.are_known_equal(&learned));
        let drifted = documents(&ours, &later);
        assert!(!drifted.are_known_equal(&drifted.after_read(learned, true, 0).unwrap()));
    }
}
