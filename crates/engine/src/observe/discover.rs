//! Lists every resource of a kind, for import.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use serde_json::Value;
use tack_api::description::{Key, Pattern, Read, Search, Source};

use crate::desired::variables;
use crate::observe::export::{left_out, observed_spec};
use crate::observe::observation::{Observation, Phase};
use crate::observe::read::{CONCURRENT_READS, CallFailure, Reader};
use crate::observe::session::Session;
use crate::values::bind::Bindings;
use crate::values::text::shown;
use crate::{Identity, Reconciler};

/// A resource, as a manifest would describe it.
#[derive(Clone, Debug, Default)]
pub struct Discovered {
    pub identity: Identity,
    /// Without defaults and system tags.
    pub spec: Value,
    pub status: Value,
    pub tags: BTreeMap<String, String>,
    /// Why it should not be imported.
    pub skip: Option<String>,
    /// What AWS holds and the spec lacks, defaults aside, each with its reason.
    pub left_out: Vec<String>,
}

/// Why the resources of a kind could not all be listed.
#[derive(Debug, thiserror::Error)]
pub enum DiscoverError {
    /// With the kind's name.
    #[error("the hints give no way to list every {0}")]
    NoListing(String),
    /// With the name of the identity key.
    #[error("listing it takes a {0}, which no other kind of this service gives")]
    NoParent(String),
    /// A read failed.
    #[error(transparent)]
    Call(#[from] CallFailure),
}

impl<'a> Reconciler<'a> {
    /// The keys that [`discover`](Self::discover) must be given, such as a cluster's name. A parent that is no part of
    /// the identity goes by its field's path.
    pub fn parent_keys(&self) -> Vec<Key> {
        let input = self.kind.list.iter().flat_map(|list| &list.read.call.input);
        let needed =
            |key: &&Key| input.clone().any(|(_, source)| matches!(source, Source::Id(name) if *name == key.name));
        let fields = input.clone().filter_map(|(_, source)| match source {
            Source::Spec(path) => Some(Key { name: path.to_string(), field: Some(path.clone()), ..Key::default() }),
            _ => None,
        });
        self.kind.identity.iter().filter(needed).cloned().chain(fields).collect()
    }

    /// Every resource of the kind, or an error: never a part of them.
    pub async fn discover(&self, session: &Session, parents: &Identity) -> Result<Vec<Discovered>, DiscoverError> {
        let list = self.kind.list.as_ref().ok_or_else(|| DiscoverError::NoListing(self.kind.kind.clone()))?;
        let mut spec = Value::Null;
        for key in self.parent_keys() {
            if let Some((field, value)) = key.field.zip(parents.get(&key.name)) {
                field.set(&mut spec, value.as_str().into());
            }
        }
        let reader = Reader { reconciler: *self, session };
        let bindings = Bindings { spec: &spec, ..Bindings::new(session.scope(), parents) };
        let (mut listed, mut discovered) = (Vec::new(), Vec::new());
        for item in reader.items(&Read { except: Vec::new(), ..list.read.clone() }, bindings).await? {
            match list.read.except.iter().find(|pattern| bindings.fit(pattern, &item)) {
                Some(pattern) => discovered.push(excepted(list, pattern, Bindings { item: &item, ..bindings })),
                None => listed.push(item),
            }
        }
        for chunk in listed.chunks(CONCURRENT_READS) {
            let reads =
                chunk.iter().map(async |item| match reader.observe_listed(list, item.clone(), bindings).await? {
                    Some(observed) => reader.widen(observed, |_| true).await.map(Some),
                    None => Ok(None),
                });
            let observed = try_join_all(reads).await?;
            let live = observed.into_iter().flatten().filter(|observed| observed.phase != Phase::Gone);
            discovered.extend(live.map(|observed| self.describe(session, observed)));
        }
        discovered.sort_by(|left, right| left.identity.cmp(&right.identity));
        Ok(discovered)
    }

    fn describe(&self, session: &Session, observed: Observation) -> Discovered {
        let skip = match (observed.owner(), observed.phase) {
            (Some(owner), _) => Some(format!("it is owned by {owner}")),
            (_, Phase::Ended | Phase::SoftDeleted | Phase::Deleting | Phase::Failed) => {
                Some(format!("it is {}", observed.state(self.kind)))
            }
            _ if observed.hides_tags() => Some("AWS does not show its tags while it is busy".into()),
            _ if observed.bindings(session.scope()).fit_any(&self.kind.aws_managed, &observed.record) => {
                Some("AWS manages it".into())
            }
            _ => None,
        };
        let mut status = Value::Object(observed.status(self.kind));
        if let Some(arn) = observed.arn(self.kind) {
            status["ackResourceMetadata"]["arn"] = arn.into();
        }
        let spec = variables::escaped(self.kind, &Value::Null, observed_spec(*self, session.scope(), &observed, false));
        let left_out = left_out(self.kind, session.scope(), &observed);
        Discovered { identity: observed.identity, spec, status, tags: observed.tags, skip, left_out }
    }
}

/// An item that the listing's hints rule out. It may have no ID of its own, so the ARNs in it say which it is.
fn excepted(list: &Search, pattern: &Pattern, bindings: Bindings<'_>) -> Discovered {
    let key = |(name, source): &(String, Source)| Some((name.clone(), bindings.value(source).as_str()?.to_owned()));
    let telling = bindings.item.as_object().into_iter().flatten().filter(|(name, value)| {
        pattern.keys().any(|path| path.segments().next() == Some(name.as_str()))
            || value.as_str().is_some_and(|text| text.starts_with("arn:"))
    });
    let members: Vec<_> = telling.map(|(name, value)| format!("{name} {}", shown(value))).collect();
    let skip = Some(format!("it cannot be managed, as AWS lists it with {}", members.join(", ")));
    Discovered { identity: list.keys.iter().filter_map(key).collect(), skip, ..Discovered::default() }
}
