//! The sources of variables. Only objects that a variable names are kept whole, each with what its paths gave.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;
use tack_engine::variables::{NoValue, SourceValue};
use tack_engine::{Absence, Object, ObjectKey, Readiness};
use tokio::sync::OnceCell;

use super::{Key, Relations, Wake, first_listing, is_dns_label, outcome};
use crate::export::filter;
use crate::kubernetes::{Name, Resource};

/// How many paths' results are kept for one source.
const MOST_ANSWERS: usize = 1024;
/// How many collections a search for a cycle may lead to.
const MOST_MIRRORED: usize = 16;

/// Reconciles that ask at the same time share one evaluation.
type Answer = Arc<OnceCell<Result<String, NoValue>>>;

#[derive(Default)]
pub(super) struct Sources {
    followed: BTreeMap<Key, Followed>,
    /// What discovery has said, by group and kind.
    resources: HashMap<(String, String), Resource>,
}

#[derive(Default)]
struct Followed {
    known: Known,
    answers: HashMap<String, Answer>,
    /// The objects that have asked since the answers last changed.
    askers: BTreeSet<Key>,
}

#[derive(Default, PartialEq)]
enum Known {
    #[default]
    NotYet,
    Absent,
    As(Arc<Snapshot>),
}

#[derive(PartialEq)]
struct Snapshot {
    version: Option<u64>,
    readiness: Readiness,
    /// What a path is run on, as text, which takes a fraction of a tree's memory.
    input: String,
}

impl Known {
    fn of(source: &ObjectKey, object: Option<&Object>) -> Self {
        let Some(object) = object else { return Self::Absent };
        let input = filter::input(&source.group, &source.kind, object).to_string();
        let version = object.metadata.resource_version.parse().ok();
        Self::As(Arc::new(Snapshot { version, readiness: Readiness::of(object), input }))
    }
}

impl Snapshot {
    fn input(&self) -> Value {
        serde_json::from_str(&self.input).unwrap_or_default()
    }
}

impl Followed {
    /// Returns those who must ask again.
    fn change(&mut self, new: Known) -> BTreeSet<Key> {
        let old = std::mem::replace(&mut self.known, new);
        let answers_stand = match (&old, &self.known) {
            (old, new) if old == new => true,
            // Either the watch is behind the read that came first, or etcd was restored. Another read tells.
            (Known::As(old), Known::As(new)) if new.version < old.version => {
                self.known = Known::NotYet;
                false
            }
            (Known::As(old), Known::As(new)) if old.readiness == new.readiness => {
                let (old, new) = (old.input(), new.input());
                self.answers.keys().all(|path| filter::plain_path(path).is_some_and(|it| it.get(&old) == it.get(&new)))
            }
            _ => false,
        };
        if answers_stand { BTreeSet::new() } else { self.forget_answers() }
    }

    fn forget_answers(&mut self) -> BTreeSet<Key> {
        self.answers.clear();
        std::mem::take(&mut self.askers)
    }
}

impl Sources {
    pub fn retain_askers(&mut self, exists: impl Fn(&Key) -> bool) {
        self.followed.retain(|_, followed| {
            followed.askers.retain(&exists);
            !followed.askers.is_empty()
        });
    }
}

impl Relations {
    /// See [`Cluster::source`](tack_engine::Cluster::source).
    pub async fn source_value(
        self: &Arc<Self>,
        asker: Key,
        source: &ObjectKey,
        path: &str,
    ) -> Result<SourceValue, Absence> {
        let resource = self.mirrored(source).await?;
        let caveat = self.leave_marker(asker.kind, source, &resource).await?;
        let key = self.graph.lock().key(source);
        let (snapshot, answer) = loop {
            if let Some(found) = self.ask(&asker, &key, path)? {
                break found;
            }
            let object = self.api.find_source(&resource, source).await?;
            // What the watch has reported meanwhile stands, since later changes will follow it.
            if let Some(followed) = self.variables.lock().followed.get_mut(&key).filter(|it| it.known == Known::NotYet)
            {
                followed.known = Known::of(source, object.as_ref());
            }
        };
        let evaluate = async || match filter::evaluate_one(path, &snapshot.input()).await {
            Err(passing @ NoValue::NotRun(_)) => Err(passing),
            lasting => Ok(lasting),
        };
        let value = answer.get_or_try_init(evaluate).await.and_then(Clone::clone);
        if matches!(snapshot.readiness, Readiness::NotReady(_)) {
            self.mirror_what_is_awaited(&key).await;
        }
        Ok(SourceValue { readiness: snapshot.readiness.clone(), value, caveat })
    }

    /// Notes the question, so that no change from now on is missed. Nothing is returned if the source must be read.
    fn ask(&self, asker: &Key, source: &Key, path: &str) -> Result<Option<(Arc<Snapshot>, Answer)>, Absence> {
        let mut sources = self.variables.lock();
        let followed = sources.followed.entry(source.clone()).or_default();
        followed.askers.insert(asker.clone());
        let snapshot = match &followed.known {
            Known::NotYet => return Ok(None),
            Known::Absent => return Err(Absence::NotFound),
            Known::As(snapshot) => snapshot.clone(),
        };
        if followed.answers.len() >= MOST_ANSWERS && !followed.answers.contains_key(path) {
            // No plain path is empty, so this entry has every change wake the askers, whose paths are no longer known.
            followed.answers = [Default::default()].into();
        }
        Ok(Some((snapshot, followed.answers.entry(path.into()).or_default().clone())))
    }

    /// Takes in an object as it now is, if it is a source.
    pub(super) fn note_source(&self, key: &Key, object: Option<&Object>) {
        let mut sources = self.variables.lock();
        let Some(followed) = sources.followed.get_mut(key) else { return };
        let source = self.graph.lock().spell(key);
        for key in followed.change(Known::of(&source, object)) {
            let _ = self.wake.send(Wake { key, can_wait: false });
        }
    }

    pub(super) fn note_gone_sources(&self, kind: usize, is_gone: impl Fn(&Name) -> bool) {
        let followed: Vec<_> = self.variables.lock().followed.keys().filter(|it| it.kind == kind).cloned().collect();
        followed.iter().filter(|key| is_gone(&key.name)).for_each(|key| self.note_source(key, None));
    }

    /// The collection that holds `object`, once its changes are followed.
    async fn mirrored(self: &Arc<Self>, object: &ObjectKey) -> Result<Resource, Absence> {
        if !is_dns_label(&object.namespace) {
            return Err(Absence::NotFound);
        }
        let kind = (object.group.clone(), object.kind.clone());
        let own = self.service.kinds.iter().find(|own| object.group == self.service.group && own.kind == object.kind);
        let own = own.map(|own| Resource::custom(&object.group, &own.plural));
        let known = own.or_else(|| self.variables.lock().resources.get(&kind).cloned());
        let resource = match known {
            Some(resource) => resource,
            None => self.api.discover(&object.group, &object.kind).await?,
        };
        self.variables.lock().resources.insert(kind, resource.clone());
        let health = self.source(resource.clone(), self.config.shard.scope_of(&object.namespace));
        first_listing(&health).await;
        outcome(&health).map(|()| resource)
    }

    /// A cycle may lead through kinds that no object of this service names.
    async fn mirror_what_is_awaited(self: &Arc<Self>, source: &Key) {
        let collection = |key: &Key| (key.kind, self.config.shard.scope_of(key.name.namespace()));
        let mut tried = HashSet::from([collection(source)]);
        while tried.len() < MOST_MIRRORED {
            let next = {
                let graph = self.graph.lock();
                graph.awaited_by(source).into_iter().find(|key| tried.insert(collection(key))).map(|it| graph.spell(it))
            };
            let Some(next) = next else { return };
            // A cycle through a kind that cannot be read stays unnamed.
            let _ = self.mirrored(&next).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn version(number: u8, spec: Value) -> Known {
        let input = json!({"spec": spec}).to_string();
        Known::As(Arc::new(Snapshot { version: Some(number.into()), readiness: Readiness::Ready, input }))
    }

    #[test]
    fn askers_are_woken_unless_their_answers_are_known_to_stand() {
        let cases = [
            (".spec.a", version(5, json!({"a": 1})), false),
            (".spec.a | tostring", version(5, json!({"a": 1})), false),
            (".spec.a", version(6, json!({"a": 1, "b": 2})), false),
            (".spec.a | tostring", version(6, json!({"a": 1, "b": 2})), true),
            (".spec.a", version(6, json!({"a": 2})), true),
            (".spec.a", version(4, json!({"a": 1})), true),
            (".spec.a", Known::Absent, true),
        ];
        for (path, new, is_woken) in cases {
            let askers = [Key { kind: 0, name: Name::new("default", "user") }].into();
            let answers = [(path.into(), Answer::default())].into();
            let mut followed = Followed { known: version(5, json!({"a": 1})), answers, askers };
            assert_eq!(!followed.change(new).is_empty(), is_woken, "{path}");
            assert_eq!(followed.answers.is_empty(), is_woken);
        }
    }
}
