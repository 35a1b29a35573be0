//! Lists every resource of a kind, for import.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use serde_json::{Map, Value};
use tack_api::description::{Pattern, Read, Search, Source};

use crate::desired::variables;
use crate::hooks::{Hook, Sought};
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
    /// With the reason.
    #[error("{0}")]
    NoListing(String),
    /// A read failed.
    #[error(transparent)]
    Call(#[from] CallFailure),
}

impl<'a> Reconciler<'a> {
    /// Every resource of the kind, or an error: never a part of them. `parents` has the kind's parent keys.
    pub async fn discover(&self, session: &Session, parents: &Identity) -> Result<Vec<Discovered>, DiscoverError> {
        let reader = Reader { reconciler: *self, session };
        let mut discovered = match (self.hook(&self.kind.hooks.list), &self.kind.list) {
            (Some(Hook::Identify(list)), _) => {
                let spec = Value::Object(Map::new());
                let identities = list(reader, Sought { spec: &spec, owner: "", token: None }).await?;
                self.describe_all(reader, identities.iter().map(|identity| reader.observe(identity)).collect()).await?
            }
            (_, Some(list)) => self.discover_by(list, reader, parents).await?,
            _ => return Err(DiscoverError::NoListing(self.service.why_unlistable(self.kind).unwrap_or_default())),
        };
        discovered.sort_by(|left, right| left.identity.cmp(&right.identity));
        Ok(discovered)
    }

    async fn discover_by(
        &self,
        list: &Search,
        reader: Reader<'_>,
        parents: &Identity,
    ) -> Result<Vec<Discovered>, CallFailure> {
        let mut spec = Value::Null;
        for key in self.kind.parent_keys() {
            if let Some((field, value)) = key.field.zip(parents.get(&key.name)) {
                field.set(&mut spec, value.as_str().into());
            }
        }
        let bindings = Bindings { spec: &spec, ..Bindings::new(reader.scope(), parents) };
        let (mut listed, mut discovered) = (Vec::new(), Vec::new());
        for item in reader.items(&Read { except: Vec::new(), ..list.read.clone() }, bindings).await? {
            match list.read.except.iter().find(|pattern| bindings.fit(pattern, &item)) {
                Some(pattern) => discovered.push(excepted(list, pattern, Bindings { item: &item, ..bindings })),
                None => listed.push(reader.observe_listed(list, item, bindings)),
            }
        }
        discovered.extend(self.describe_all(reader, listed).await?);
        Ok(discovered)
    }

    /// Makes `reads`, some at a time, and describes what still exists.
    async fn describe_all(
        &self,
        reader: Reader<'_>,
        mut reads: Vec<impl Future<Output = Result<Option<Observation>, CallFailure>>>,
    ) -> Result<Vec<Discovered>, CallFailure> {
        let mut discovered = Vec::new();
        while !reads.is_empty() {
            let chunk = reads.split_off(reads.len().saturating_sub(CONCURRENT_READS));
            let whole = chunk.into_iter().map(async |read| match read.await? {
                Some(observed) => reader.widen(observed, |_| true).await.map(Some),
                None => Ok(None),
            });
            let live = try_join_all(whole).await?.into_iter().flatten().filter(|it| it.phase != Phase::Gone);
            discovered.extend(live.map(|observed| self.describe(reader.session, observed)));
        }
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
