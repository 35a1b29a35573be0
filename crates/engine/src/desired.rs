//! What an object asks of its resource, field by field.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use tack_api::description::{Action, Edit, Field, Kind, Path};
use tack_api::names::OWNER_TAG;

use crate::bind::Bindings;
use crate::compare::{canonical, is_empty, malformed, tidy};
use crate::hooks::{Adjustment, Hook};
use crate::object::Object;
use crate::observation::{Observation, mentions};
use crate::references::{Blocked, Resolved};
use crate::session::Scope;
use crate::tags::{self, TagMap};
use crate::text::{digest, items};
use crate::{Identity, Reconciler};

/// What the desired state is worked out from.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub reconciler: Reconciler<'a>,
    pub scope: &'a Scope,
    pub object: &'a Object,
    pub resolved: &'a Resolved,
    pub owner: &'a str,
    /// Paths whose drift is ignored.
    pub ignored: &'a [Path],
    /// Fields that were applied before, so that their absence now means "clear".
    pub applied: &'a BTreeSet<Path>,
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
        let mut desired = Desired { spec: Value::Object(Map::new()), ..Desired::default() };
        let blocked = self.resolved.blocked.iter().filter(|blocked| !in_use(kind, blocked, observed));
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
        if let Some(Hook::Adjust(adjust)) = self.reconciler.hook(&kind.hooks.adjust) {
            let (annotations, observed) = (&self.object.metadata.annotations, observed.map(|it| &it.spec));
            desired.refusals.extend(adjust(Adjustment { spec: &mut desired.spec, observed, annotations }).err());
        }
        let ignored = observed.map_or(&[][..], |_| self.ignored);
        for path in ignored.iter().filter(|path| !kind.fields.iter().any(|field| field.path.below(path).is_some())) {
            if path.take(&mut desired.spec).is_some()
                && let Some(held) = observed.and_then(|observed| path.get(&observed.spec))
            {
                path.set(&mut desired.spec, held.clone());
            }
        }
        for field in kind.fields.iter().filter(|field| !ignored.iter().any(|path| field.path.below(path).is_some())) {
            let wanted = self.wanted(field, &desired.spec).filter(|_| !desired.unknown.contains(&field.path));
            match wanted.map(|wanted| self.with_given_members(field, wanted, &desired.spec, observed)) {
                Some(Ok(wanted)) => drop(desired.managed.insert(field.path.clone(), wanted)),
                Some(Err(refusal)) => desired.refuse(&field.path, refusal),
                None => {}
            }
        }
        self.add_tags(&mut desired, observed);
        desired
    }

    /// The field's value in the form in which it is sent and compared.
    fn usable(&self, field: &Field, observed: Option<&Observation>) -> Result<Value, String> {
        let Some(written) = field.path.get(&self.resolved.spec) else { return Ok(Value::Null) };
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
            value = tidy(node, &self.reconciler.normalise(field, value, self.scope, identity)?);
        }
        Ok(value)
    }

    /// Adds the members that AWS holds and that are not the spec's to remove.
    fn with_given_members(
        &self,
        field: &Field,
        wanted: Wanted,
        spec: &Value,
        observed: Option<&Observation>,
    ) -> Result<Wanted, String> {
        let Some(observed) = observed.filter(|_| field.permanent.is_some() || field.implied.is_some()) else {
            return Ok(wanted);
        };
        let held = field.path.get(&observed.spec).map(items).unwrap_or_default();
        let mut members = items(wanted.value(&field.path, spec)).to_vec();
        let [permanent, implied] = [&field.permanent, &field.implied].map(|source| {
            let member = source.as_ref().map(|source| observed.bindings(self.scope).value(source));
            member.filter(|member| held.contains(member) && !members.contains(member))
        });
        if let Some(permanent) = permanent.as_ref().filter(|_| !members.is_empty()) {
            return Err(format!("spec.{} must keep {permanent}, which AWS cannot remove", field.path));
        }
        members.extend(permanent.into_iter().chain(implied));
        Ok(Wanted::Instead(members.into()))
    }

    fn wanted(&self, field: &Field, spec: &Value) -> Option<Wanted> {
        let kind = self.reconciler.kind;
        let written = field.path.get(spec);
        match written {
            _ if field.edit == Edit::Option => None,
            Some(Value::Bool(false)) if field.one_way => None,
            Some(value) if !is_empty(kind.node(&field.path), value) => Some(Wanted::AsInSpec),
            _ => {
                // A clearing call may leave a default of AWS's behind, so it is made once, not for as long as the field is empty.
                let asked =
                    self.applied.contains(&field.path) || (written.is_some() && !has_clearing_call(kind, field));
                let cleared = || Wanted::Instead(field.default.clone().unwrap_or_default());
                (field.exclusive || (field.clearable && asked)).then(cleared)
            }
        }
    }

    fn add_tags(&self, desired: &mut Desired, observed: Option<&Observation>) {
        let Some(form) = &self.reconciler.kind.tags else { return };
        let written = form.field.get(&self.resolved.spec).unwrap_or(&Value::Null);
        let keyless = |pair: &Value| tags::read(&vec![pair.clone()].into()).is_empty();
        if form.pair.is_some() && items(written).iter().any(keyless) {
            desired.advisories.push(format!("spec.{} has a tag without a key, which is skipped", form.field));
        }
        desired.tags = tags::defaults(self.reconciler, self.object);
        desired.tags.extend(tags::read(written));
        if let Some(observed) = observed {
            for key in self.ignored.iter().filter_map(|path| path.below(&form.field)) {
                let covered = |name: &String| key.is_empty() || name == key.as_str();
                desired.tags.retain(|name, _| !covered(name));
                desired.tags.extend(observed.tags.clone().into_iter().filter(|(name, _)| covered(name)));
            }
        }
        desired.tags.retain(|key, _| !tags::belongs_to_aws(key));
        desired.tags.insert(OWNER_TAG.into(), self.owner.into());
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

    fn refuse(&mut self, field: &Path, message: String) {
        self.unknown.insert(field.clone());
        self.refusals.push(message);
    }

    /// The field's value, if the spec gives one that says something.
    pub fn given(&self, kind: &Kind, path: &Path) -> Option<&Value> {
        path.get(&self.spec).filter(|value| !is_empty(kind.node(path), value))
    }

    /// Stands for a field that AWS never returns. A field that holds its default has none, like one that is unset.
    pub fn digest_of(&self, kind: &Kind, field: &Field) -> Option<String> {
        let default = field.default.as_ref().unwrap_or(&Value::Bool(false));
        let given = self.given(kind, &field.path).filter(|value| *value != default)?;
        Some(digest(&canonical(kind.node(&field.path), given).to_string()))
    }
}

/// Whether the resource already holds the value of a reference whose target is not ready.
fn in_use(kind: &Kind, blocked: &Blocked, observed: Option<&Observation>) -> bool {
    let (Some(value), Some(observed)) = (&blocked.value, observed) else { return false };
    kind.field(&blocked.field).is_some_and(|field| field.read.is_none() && field.edit == Edit::Fixed)
        || blocked.field.get(&observed.spec).is_some_and(|held| mentions(held, value))
}

pub(crate) fn has_clearing_call(kind: &Kind, field: &Field) -> bool {
    let mut routes = kind.routes.iter().filter(|route| route.fields.contains(&field.path));
    routes.any(|route| matches!(&route.action, Some(Action::Set(setter)) if setter.clear.is_some()))
}
