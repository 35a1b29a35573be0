//! What an object asks of its resource, field by field.

mod autoscaled;
pub mod controls;
pub mod hidden;
pub mod identity;
pub mod limits;
mod members;
mod parts;
pub mod references;
pub mod secrets;
pub mod tags;
pub mod variables;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use tack_api::description::{Edit, Field, Kind, Path, Type};
use tack_api::names::OWNER_TAG;

use crate::decide::fields::{Management, management, refusal_to_clear};
use crate::desired::controls::Controls;
use crate::desired::references::{Blocked, Resolved};
use crate::desired::secrets::SecretField;
use crate::desired::tags::{OWNER_KEYS, TagMap};
use crate::hooks::{Adjustment, Hook, Side, Subject};
use crate::interface::object::Object;
use crate::observe::observation::{Observation, mentions};
use crate::observe::session::Scope;
use crate::report::Refusal;
use crate::state::{Digests, State};
use crate::values::bind::Bindings;
use crate::values::compare::{canonical, is_empty, malformed, tidy};
use crate::values::text::{digest, items};
use crate::{Identity, Reconciler};

/// What the desired state is worked out from.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub reconciler: Reconciler<'a>,
    pub scope: &'a Scope,
    pub object: &'a Object,
    pub resolved: &'a Resolved,
    pub owner: &'a str,
    pub controls: &'a Controls,
    pub state: &'a State,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Desired {
    /// The fields that are set and usable, in tidy form.
    pub spec: Value,
    pub managed: BTreeMap<Path, Wanted>,
    /// Fields that cannot be applied now. Unknown is never taken for empty.
    pub unknown: BTreeSet<Path>,
    pub blocked: Vec<Blocked>,
    pub refusals: Vec<String>,
    pub advisories: Vec<String>,
    pub tags: TagMap,
    /// The keys among them that are Tack's to set, as against those that stay because their drift is ignored.
    pub own_tags: BTreeSet<String>,
    /// Tack's own keys that the kind takes in another spelling, as they are spelled elsewhere.
    pub respelled: BTreeSet<String>,
    /// Fields from which Tack removes only what it added.
    pub shared: BTreeSet<Path>,
    /// Members that the spec lacks, and that stay until the user consents.
    pub held: BTreeMap<Path, Vec<Value>>,
    /// Digests of the autoscaled fields as the spec has them.
    pub autoscaled: Digests,
    /// Digests of the parts of items, as they are to be remembered.
    pub parts: Digests,
    /// The fields that name Secrets. In `spec` they hold placeholders.
    pub secrets: BTreeMap<Path, SecretField>,
}

/// What a managed field should hold.
#[derive(Clone, Debug)]
pub(crate) enum Wanted {
    AsInSpec,
    /// An empty value asks for the field to be cleared.
    Instead(Value),
}

impl Request<'_> {
    /// The desired state of a resource that exists, or with no observation, of one that is to be created.
    pub fn desired(&self, observed: Option<&Observation>) -> Desired {
        let kind = self.reconciler.kind;
        let mut desired =
            Desired { spec: Value::Object(Map::new()), shared: self.controls.shared.clone(), ..Desired::default() };
        desired.shared.extend(kind.fields.iter().filter(|field| field.shared).map(|field| field.path.clone()));
        let blocked = self.resolved.blocked.iter().filter(|blocked| !in_use(kind, blocked, observed));
        let blocked = blocked.filter(|blocked| !self.has_used_variable(blocked, observed));
        desired.blocked = blocked.cloned().collect();
        desired.unknown = desired.blocked.iter().map(|blocked| blocked.field.clone()).collect();
        for (field, conflict) in &self.resolved.conflicts {
            desired.refuse(field, conflict.clone());
        }
        for field in &kind.fields {
            match self.usable(field, observed) {
                _ if desired.unknown.contains(&field.path) => {}
                Ok(Value::Null) => {}
                Ok(value) => field.path.set(&mut desired.spec, value),
                Err(problem) => desired.refuse(&field.path, format!("spec.{} {problem}", field.path)),
            }
        }
        self.put_in_secrets(&mut desired);
        self.hide_passwords(&mut desired);
        self.review_parts(&mut desired, observed);
        let adjust = self.reconciler.hook(&kind.hooks.adjust).map(|hook| (hook, desired.spec.clone()));
        self.leave_to_autoscalers(&mut desired, observed);
        if let Some((Hook::Adjust(adjust), written)) = &adjust {
            let (annotations, observed) = (&self.object.metadata.annotations, observed.map(|it| &it.spec));
            let adjusted = adjust(Adjustment { spec: &mut desired.spec, written, observed, annotations });
            desired.refusals.extend(adjusted.err().map(|refusal| refusal.0));
            // A spec that does not set a list has no say over the members of others, unless it stands for none.
            let has_members = |value: &Value| value.as_array().is_some_and(|members| !members.is_empty());
            let is_implied =
                |path: &&Path| path.get(written).is_none() && path.get(&desired.spec).is_some_and(has_members);
            let implied: Vec<_> = kind.fields.iter().map(|field| &field.path).filter(is_implied).cloned().collect();
            desired.shared.extend(implied);
        }
        let is_in_force = |path: &&Path| observed.is_some() && !self.state.starting.contains(path);
        let ignored: Vec<_> = self.controls.ignored.iter().filter(is_in_force).collect();
        for path in ignored.iter().filter(|path| !kind.fields.iter().any(|field| field.path.below(path).is_some())) {
            if path.take(&mut desired.spec).is_some()
                && let Some(held) = observed.and_then(|observed| path.get(&observed.spec))
            {
                path.set(&mut desired.spec, held.clone());
            }
        }
        for field in kind.fields.iter().filter(|field| !ignored.iter().any(|path| field.path.below(path).is_some())) {
            if !desired.unknown.contains(&field.path)
                && let Err(refusal) = self.manage(field, &mut desired, observed)
            {
                desired.refuse(&field.path, refusal.0);
            }
        }
        self.add_tags(&mut desired, observed);
        desired
    }

    /// Whether the resource already holds the value of a variable whose source is not ready. A source that is deleted
    /// together with its user still says how to delete that.
    fn has_used_variable(&self, blocked: &Blocked, observed: Option<&Observation>) -> bool {
        let (Some(value), Some(observed), true) = (&blocked.value, observed, blocked.is_variable) else { return false };
        self.object.is_deleting()
            || variables::is_held(self.reconciler.kind, &self.resolved.spec, &blocked.field, value, observed)
    }

    /// What the spec says of a field. Giving a structure that holds only lists as `{}` says that each is empty.
    pub fn written(&self, field: &Path) -> Option<&Value> {
        static NONE: Value = Value::Array(Vec::new());
        let (kind, spec, holder) = (self.reconciler.kind, &self.resolved.spec, field.parent());
        let is_emptied = || {
            let mut beside = kind.fields.iter().filter(|other| other.path.below(&holder).is_some());
            !holder.is_empty()
                && holder.get(spec).and_then(Value::as_object).is_some_and(Map::is_empty)
                && beside.all(|other| other.clearable && kind.node(&other.path).r#type == Type::List)
        };
        field.get(spec).or_else(|| is_emptied().then_some(&NONE))
    }

    /// The field's value in the form in which it is sent and compared.
    fn usable(&self, field: &Field, observed: Option<&Observation>) -> Result<Value, Refusal> {
        let Some(written) = self.written(&field.path) else { return Ok(Value::Null) };
        let node = self.reconciler.kind.node(&field.path);
        if let Some(problem) = malformed(node, written) {
            return Err(problem);
        }
        let none = Identity::new();
        let identity = observed.map_or(&none, |observed| &observed.identity);
        let bindings = observed.map_or(Bindings::new(self.scope, identity), |observed| observed.bindings(self.scope));
        let mut value = tidy(node, written);
        if let (Value::Array(items), Some(reading)) = (&mut value, &field.read) {
            items.retain(|item| !bindings.fit_any(&reading.except, item));
        }
        if field.normalise.is_some() {
            value = self.reconciler.normalise(field, &value, Side::Spec, Subject { scope: self.scope, identity })?;
        }
        Ok(value)
    }

    /// Notes what a field should hold, if that is Tack's to say.
    fn manage(&self, field: &Field, desired: &mut Desired, observed: Option<&Observation>) -> Result<(), Refusal> {
        let (kind, path) = (self.reconciler.kind, &field.path);
        let was_applied = if field.autoscaled {
            // Only its removal from the spec restores a default.
            let applied = self.state.applied.autoscaled.get(path);
            field.default.is_some() && applied.is_some_and(|it| Some(it) != desired.autoscaled.get(path))
        } else {
            self.state.applied.fields.contains(path)
        };
        let wanted = match management(kind, field, path.get(&desired.spec), was_applied) {
            Management::Unmanaged => return Ok(()),
            Management::Set => Wanted::AsInSpec,
            Management::Cleared => Wanted::Instead(field.default.clone().unwrap_or_default()),
            Management::NotClearable => {
                let held = observed.and_then(|observed| path.get(&observed.spec));
                return refusal_to_clear(kind, field, &desired.spec, held)
                    .map_or(Ok(()), |message| Err(Refusal(message)));
            }
        };
        desired.managed.insert(path.clone(), wanted);
        observed.map_or(Ok(()), |observed| self.keep_members(field, desired, observed))
    }

    fn add_tags(&self, desired: &mut Desired, observed: Option<&Observation>) {
        let Some(form) = &self.reconciler.kind.tags else { return };
        let is_unknown = desired.unknown.contains(&form.field);
        let written = form.field.get(&self.resolved.spec).filter(|_| !is_unknown).unwrap_or(&Value::Null);
        let keyless = |pair: &Value| tags::read(&vec![pair.clone()].into()).is_empty();
        if form.pair.is_some() && items(written).iter().any(keyless) {
            desired.advisories.push(format!("spec.{} has a tag without a key, which is skipped", form.field));
        }
        let mut own = tags::defaults(self.reconciler, self.object);
        own.insert(OWNER_TAG.into(), self.owner.into());
        desired.respelled = own.keys().filter(|key| form.no_slash && key.contains('/')).cloned().collect();
        desired.tags = own.into_iter().map(|(key, value)| (tags::own_key(form, &key), value)).collect();
        desired.tags.extend(tags::read(written));
        desired.tags.retain(|key, _| !tags::belongs_to_aws(key));
        desired.own_tags = desired.tags.keys().filter(|key| !OWNER_KEYS.contains(&key.as_str())).cloned().collect();
        if let Some(observed) = observed {
            if is_unknown {
                desired.tags.extend(observed.tags.clone());
            }
            for key in self.controls.ignored.iter().filter_map(|path| path.below(&form.field)) {
                let covered = |name: &String| key.is_empty() || name == key.as_str();
                desired.tags.retain(|name, _| !covered(name));
                desired.own_tags.retain(|name| !covered(name));
                desired.tags.extend(observed.tags.clone().into_iter().filter(|(name, _)| covered(name)));
            }
        }
        desired.tags.retain(|key, _| !OWNER_KEYS.contains(&key.as_str()));
        desired.tags.insert(tags::own_key(form, OWNER_TAG), self.owner.into());
    }
}

impl Wanted {
    fn value<'v>(&'v self, field: &Path, spec: &'v Value) -> &'v Value {
        match self {
            Self::AsInSpec => field.get(spec).unwrap_or(&Value::Null),
            Self::Instead(value) => value,
        }
    }
}

impl Desired {
    /// What a field should hold, if it is managed.
    pub fn wanted(&self, field: &Path) -> Option<&Value> {
        Some(self.managed.get(field)?.value(field, &self.spec))
    }

    /// Leaves a field as AWS has it for now, and holds back whatever has to come after it.
    pub fn postpone(&mut self, field: &Path) {
        self.managed.remove(field);
        self.unknown.insert(field.clone());
    }

    fn refuse(&mut self, field: &Path, message: String) {
        self.postpone(field);
        self.refusals.push(message);
    }

    /// The field's value, if the spec gives one that says something.
    pub fn given(&self, kind: &Kind, path: &Path) -> Option<&Value> {
        path.get(&self.spec).filter(|value| !is_empty(kind.node(path), value))
    }

    /// A field's `value` as users may see it. Where it names Secrets, that is the spec's own text.
    pub fn shown(&self, field: &Path, value: &Value) -> Value {
        self.secrets.get(field).map_or(value, |secret| &secret.written).clone()
    }

    /// Stands for a field that AWS never returns. A field that holds its default has none, like one that is unset.
    pub fn digest_of(&self, kind: &Kind, field: &Field) -> Option<String> {
        if let Some(secret) = self.secrets.get(&field.path) {
            return Some(secret.digest.clone());
        }
        let default = field.default.as_ref().unwrap_or(&Value::Bool(false));
        let given = self.given(kind, &field.path).filter(|value| *value != default)?;
        Some(digest(&canonical(kind.node(&field.path), given).to_string()))
    }
}

/// Whether the resource already holds the value of a reference whose target is not ready, or was made from it.
fn in_use(kind: &Kind, blocked: &Blocked, observed: Option<&Observation>) -> bool {
    if blocked.source && observed.is_some() {
        return true;
    }
    let (Some(value), Some(observed)) = (&blocked.value, observed) else { return false };
    kind.field(&blocked.field).is_some_and(|field| field.read.is_none() && field.edit == Edit::Fixed)
        || blocked.field.get(&observed.spec).is_some_and(|held| mentions(held, value))
}
