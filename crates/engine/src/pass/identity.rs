//! The places that an identity can come from.

use serde_json::Value;
use tack_api::description::{ArnParts, Key};
use tack_api::names::annotation::{ADOPTION_FIELDS, STATE};

use super::Pass;
use crate::Identity;
use crate::bind::Bindings;
use crate::compare::{matches, tidy};
use crate::controls::{Adoption, adoption_fields};
use crate::desired::Desired;
use crate::observation::name_of;
use crate::report::Problem;
use crate::text::{fill_in, plain};

impl Pass<'_, '_> {
    /// An identity of the spec's own keys and, for those that AWS assigns, whatever `assigned` gives.
    pub(super) fn identity_with(&self, assigned: impl Fn(&Key) -> Option<String>) -> Option<Identity> {
        let value = |key: &Key| match &key.field {
            Some(field) => field.texts(&self.resolved.spec).next().map(str::to_owned),
            None => assigned(key),
        };
        let keys = self.reconciler.kind.identity.iter();
        keys.map(|key| Some((key.name.clone(), value(key).filter(|value| !value.is_empty())?))).collect()
    }

    /// The identity that follows from the spec alone.
    pub(super) fn named_identity(&self, desired: &Desired) -> Option<Identity> {
        self.identity_with(|key| self.arn(key.arn.as_ref()?, desired))
    }

    fn arn(&self, parts: &ArnParts, desired: &Desired) -> Option<String> {
        let (scope, none, mut spec) = (self.session.scope(), Identity::new(), desired.spec.clone());
        for field in self
            .reconciler
            .kind
            .fields
            .iter()
            .filter(|field| desired.given(self.reconciler.kind, &field.path).is_none())
        {
            field.path.take(&mut spec);
            let mut default = Value::Null;
            field.path.set(&mut default, field.default.clone().unwrap_or_default());
            fill_in(&mut spec, &default);
        }
        let bindings = Bindings { spec: &spec, ..Bindings::new(scope, &none) };
        let resource = parts.resource.iter().map(|part| Some(bindings.value(part)).filter(|value| !value.is_null()));
        let resource: String = resource.map(|part| Some(plain(&part?).into_owned())).collect::<Option<_>>()?;
        let region = if parts.global { "" } else { &scope.region };
        Some(format!("arn:{}:{}:{region}:{}:{resource}", scope.partition, parts.service, scope.account))
    }

    /// The identity that the status shows, with the spec's names.
    pub(super) fn status_identity(&self) -> Option<Identity> {
        let status = &self.books.object.status;
        let identity = self.identity_with(|key| key.status.as_ref()?.texts(status).next().map(str::to_owned));
        identity.filter(|_| self.books.status_shows_resource())
    }

    /// Whether the status shows the resource that `identity` names, which means that a read has seen it.
    pub(super) fn status_shows(&self, identity: &Identity) -> bool {
        let shows = |key: &Key| {
            key.status.as_ref().is_none_or(|path| {
                path.texts(&self.books.object.status).next() == identity.get(&key.name).map(String::as_str)
            })
        };
        self.books.status_shows_resource() && self.reconciler.kind.identity.iter().all(shows)
    }

    /// Whether the recorded resource was created a moment ago, and the status has yet to show it.
    pub(super) fn is_unseen(&self) -> bool {
        let is_new = self.state.created_at.is_some_and(|at| self.may_lag(at));
        is_new && self.state.identity.as_ref().is_some_and(|identity| !self.status_shows(identity))
    }

    /// Whether ACK left the object with a resource, and Tack has not yet recorded it.
    pub(super) fn is_inherited(&self) -> bool {
        self.books.has_finalizer()
            && self.books.object.annotation(STATE).is_none()
            && self.books.status_shows_resource()
    }

    /// The identity that `adoption-fields` gives. With `adopt` it must give every key; otherwise names come from the spec.
    pub(super) fn adoption_identity(&self) -> Result<Option<Identity>, Problem> {
        let fields = adoption_fields(&self.books.object).map_err(Problem::Refused)?;
        let given = |key: &Key| fields.as_ref()?.get(&key.name).filter(|value| !value.is_empty()).cloned();
        if self.controls.adoption != Some(Adoption::Adopt) {
            return Ok(self.identity_with(given));
        }
        if fields.is_none() {
            return Err(Problem::Refused(format!("adoption policy \"adopt\" needs annotation {ADOPTION_FIELDS}")));
        }
        let missing = |key: &Key| {
            Problem::Refused(format!(
                "Error populating adoption fields: required field missing: {} (annotation {ADOPTION_FIELDS})",
                key.name
            ))
        };
        let keys = self.reconciler.kind.identity.iter();
        keys.map(|key| Ok((key.name.clone(), given(key).ok_or_else(|| missing(key))?)))
            .collect::<Result<_, _>>()
            .map(Some)
    }

    /// Refuses a spec that names another resource than the recorded one. None of it is meant for ours.
    pub(super) fn check_names(&self, identity: &Identity) -> Result<(), Problem> {
        let kind = self.reconciler.kind;
        for (key, field) in kind.identity.iter().filter_map(|key| Some((key, key.field.as_ref()?))) {
            let (node, recorded) = (kind.node(field), identity.get(&key.name).map(String::as_str).into());
            let Some(written) = field.get(&self.resolved.spec).filter(|written| *written != "") else { continue };
            if !matches(node, &tidy(node, written), &recorded) {
                return Err(Problem::Refused(format!(
                    "spec.{field} cannot be changed from {recorded} to {written}: this object stands for {}; undo the edit, or replace the object",
                    name_of(identity)
                )));
            }
        }
        Ok(())
    }
}
