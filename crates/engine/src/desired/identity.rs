//! The identity that an object asks for, by its spec or by `adoption-fields`.

use serde_json::Value;
use tack_api::description::{ArnParts, Key};
use tack_api::names::annotation::ADOPTION_FIELDS;

use super::controls::{Adoption, adoption_fields};
use super::{Desired, Request};
use crate::Identity;
use crate::hooks::{Side, Subject};
use crate::observe::observation::name_of;
use crate::report::Refusal;
use crate::values::bind::Bindings;
use crate::values::compare::matches;
use crate::values::text::{fill_in, plain};

impl Request<'_> {
    /// An identity of the spec's own keys and, for those that AWS assigns, whatever `assigned` gives.
    pub fn identity_with(&self, assigned: impl Fn(&Key) -> Option<String>) -> Option<Identity> {
        let value = |key: &Key| match &key.field {
            Some(field) => self.key_value(key, field.texts(&self.resolved.spec).next()),
            None => assigned(key).filter(|value| !value.is_empty()),
        };
        self.reconciler.kind.identity.iter().map(|key| Some((key.name.clone(), value(key)?))).collect()
    }

    /// A key as AWS spells it, from what a user wrote for it.
    pub fn key_value(&self, key: &Key, written: Option<&str>) -> Option<String> {
        let field = key.field.as_ref().and_then(|path| self.reconciler.kind.field(path));
        let Some(written) = written.filter(|text| !text.is_empty()) else {
            // The default must not stand in for a reference or variable that is yet to be resolved.
            let is_awaited = key.field.as_ref().is_some_and(|path| self.resolved.awaits(path));
            return key.default.clone().filter(|_| !is_awaited);
        };
        let subject = Subject { scope: self.scope, identity: &Identity::new() };
        let normalised = |field| self.reconciler.normalise(field, &written.into(), Side::Spec, subject).ok();
        field.map_or(Some(written.into()), |field| Some(normalised(field)?.as_str()?.to_owned()))
    }

    /// The identity that follows from the spec alone.
    pub fn named_identity(&self, desired: &Desired) -> Option<Identity> {
        self.identity_with(|key| self.arn(key.arn.as_ref()?, desired))
    }

    fn arn(&self, parts: &ArnParts, desired: &Desired) -> Option<String> {
        let (kind, scope) = (self.reconciler.kind, self.scope);
        let mut spec = desired.spec.clone();
        let is_unset = |path| desired.given(kind, path).is_none() && !self.resolved.awaits(path);
        for field in kind.fields.iter().filter(|field| is_unset(&field.path)) {
            field.path.take(&mut spec);
            let mut default = Value::Null;
            field.path.set(&mut default, field.default.clone().unwrap_or_default());
            fill_in(&mut spec, &default);
        }
        let no_identity = Identity::new();
        let bindings = Bindings { spec: &spec, ..Bindings::new(scope, &no_identity) };
        let resource = parts.resource.iter().map(|part| Some(bindings.value(part)).filter(|value| !value.is_null()));
        let resource: String = resource.map(|part| Some(plain(&part?).into_owned())).collect::<Option<_>>()?;
        let region = if parts.global { "" } else { &scope.region };
        Some(format!("arn:{}:{}:{region}:{}:{resource}", scope.partition, parts.service, scope.account))
    }

    /// The identity that `adoption-fields` gives. With `adopt` it must give every key; otherwise names come from the
    /// spec.
    pub fn adoption_identity(&self) -> Result<Option<Identity>, Refusal> {
        let fields = adoption_fields(self.object)?;
        let given = |key: &Key| fields.as_ref()?.get(&key.name).filter(|value| !value.is_empty()).cloned();
        if self.controls.adoption != Some(Adoption::Adopt) {
            return Ok(self.identity_with(given));
        }
        if fields.is_none() {
            return Err(Refusal(format!("adoption policy \"adopt\" needs annotation {ADOPTION_FIELDS}")));
        }
        let mut identity = Identity::new();
        for key in &self.reconciler.kind.identity {
            // The default would name another resource than a spec that has the key.
            let in_spec = || key.default.as_ref().and(key.field.as_ref())?.texts(&self.resolved.spec).next();
            let Some(value) = self.key_value(key, given(key).as_deref().or(in_spec())) else {
                return Err(Refusal(format!(
                    "Error populating adoption fields: required field missing: {} (annotation {ADOPTION_FIELDS})",
                    key.name
                )));
            };
            identity.insert(key.name.clone(), value);
        }
        Ok(Some(identity))
    }

    /// Refuses a spec that names another resource than the recorded one, since none of it is meant for ours.
    pub fn check_names(&self, identity: &Identity) -> Result<(), Refusal> {
        let kind = self.reconciler.kind;
        for (key, field) in kind.identity.iter().filter_map(|key| Some((key, key.field.as_ref()?))) {
            let (node, recorded) = (kind.node(field), identity.get(&key.name).map(String::as_str).into());
            let text = field.texts(&self.resolved.spec).next();
            let Some(written) = self.key_value(key, text).map(Value::from) else { continue };
            if !matches(node, &written, &recorded) {
                return Err(Refusal(format!(
                    "spec.{field} cannot be changed from {recorded} to {written}: this object stands for {}; undo the edit, or replace the object",
                    name_of(identity)
                )));
            }
        }
        Ok(())
    }
}
