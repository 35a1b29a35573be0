//! The Secrets that a spec names.
//!
//! In the desired spec, a placeholder takes the place of each. It is text, so it can go into any input and through any
//! hook, and it is exchanged for the value only when a call is sent. So no plan, Event or state holds a value.

use std::collections::BTreeMap;

use serde_json::Value;
use tack_api::description::{Node, Path, Type};

use super::references::cross_namespace_refusal;
use super::{Desired, Request};
use crate::Reconciler;
use crate::decide::fields::value_digest;
use crate::hooks::blob;
use crate::interface::object::Object;
use crate::interface::{Cluster, Secret, Unanswered};
use crate::observe::observation::mentions;
use crate::state::Sent;
use crate::values::text::digest;

/// Each key that a spec names, with what reading it gave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Secrets(BTreeMap<SecretKey, Result<Secret, Unanswered>>);

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct SecretKey {
    pub namespace: String,
    pub name: String,
    pub key: String,
}

/// A field that names Secrets.
#[derive(Clone, Debug)]
pub(crate) struct SecretField {
    pub written: Value,
    /// Stands for what is written and, if all could be read, for the values.
    pub digest: String,
}

impl SecretKey {
    pub fn of(reference: &Value, own_namespace: &str) -> Self {
        let part = |name: &str| reference[name].as_str().filter(|text| !text.is_empty());
        Self {
            namespace: part("namespace").unwrap_or(own_namespace).into(),
            name: part("name").unwrap_or_default().into(),
            key: part("key").unwrap_or_default().into(),
        }
    }

    pub fn is_allowed(&self, reconciler: Reconciler<'_>, object: &Object) -> bool {
        self.namespace == object.metadata.namespace || reconciler.settings.cross_namespace
    }
}

/// Calls `visit` on each reference to a Secret in `value`.
fn each_reference(node: &Node, value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match (value, &node.item) {
        (reference @ Value::Object(_), _) if node.secret => visit(reference),
        (Value::Array(items), Some(item)) => items.iter_mut().for_each(|value| each_reference(item, value, visit)),
        (Value::Object(entries), Some(item)) => {
            entries.values_mut().for_each(|value| each_reference(item, value, visit))
        }
        (Value::Object(members), None) if node.r#type == Type::Object => {
            for (name, value) in members {
                node.members.get(name).into_iter().for_each(|member| each_reference(member, value, visit));
            }
        }
        _ => {}
    }
}

impl Secrets {
    pub async fn read(reconciler: Reconciler<'_>, cluster: &dyn Cluster, object: &Object) -> Self {
        let (mut keys, mut read) = (Vec::new(), BTreeMap::new());
        if reconciler.kind.spec.holds_secret() {
            let mut note = |reference: &mut Value| keys.push(SecretKey::of(reference, &object.metadata.namespace));
            let mut spec = object.spec.clone();
            reconciler.kind.hooks.export.iter().for_each(|export| drop(export.field.take(&mut spec)));
            each_reference(&reconciler.kind.spec, &mut spec, &mut note);
        }
        keys.sort();
        keys.dedup();
        for key in keys.into_iter().filter(|key| key.is_allowed(reconciler, object)) {
            let secret = cluster.secret(&key.namespace, &key.name, &key.key).await;
            read.insert(key, secret);
        }
        Self(read)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Stands for a value. With the Secret's UID in it, it is of no use for guessing to whoever cannot read the Secret.
    fn stamp(&self, key: &SecretKey) -> Option<String> {
        let Secret { uid, value, .. } = self.0.get(key)?.as_ref().ok()?;
        Some(digest(&format!("{uid}\n{value}")))
    }

    /// The stamp keeps anyone from writing a placeholder into a field that AWS shows.
    fn placeholder(&self, key: &SecretKey) -> String {
        let stamp = self.stamp(key).map(|stamp| format!(", {stamp}")).unwrap_or_default();
        format!("(key {} of Secret {}/{}{stamp})", key.key, key.namespace, key.name)
    }

    /// Exchanges the placeholders in `input` for their values. It fails if one of those could not be read.
    pub fn reveal(&self, input: &mut Value) -> Result<(), Unanswered> {
        match input {
            Value::Object(members) => members.values_mut().try_for_each(|value| self.reveal(value)),
            Value::Array(items) => items.iter_mut().try_for_each(|value| self.reveal(value)),
            Value::String(text) => {
                if let Some((key, secret)) = self.0.iter().find(|(key, _)| self.placeholder(key) == *text) {
                    // A certificate goes as a blob. As text, its key could be copied to where others can read it.
                    if secret.as_ref().is_ok_and(|it| it.is_tls) {
                        let SecretKey { namespace, name, .. } = key;
                        return Err(Unanswered(format!("only opaque secrets can be used: {namespace}/{name}")));
                    }
                    *text = secret.clone()?.value;
                } else if let Some((_, secret)) = self.0.iter().find(|(key, _)| blob(&self.placeholder(key)) == *text) {
                    *text = blob(&secret.clone()?.value);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `message` without the values, which AWS may quote.
    pub fn conceal(&self, message: String) -> String {
        let values = self.0.values().flatten().map(|secret| &secret.value).filter(|value| !value.is_empty());
        values.fold(message, |message, value| message.replace(value, "(secret)").replace(&blob(value), "(secret)"))
    }
}

impl Desired {
    /// The fields that name one Secret, whose value `input` takes.
    pub fn secrets_in<'d>(&'d self, input: &'d Value) -> impl Iterator<Item = &'d Path> {
        let is_taken = |placeholder: &str| mentions(input, placeholder) || mentions(input, &blob(placeholder));
        self.secrets.keys().filter(move |path| path.get(&self.spec).and_then(Value::as_str).is_some_and(is_taken))
    }
}

impl Request<'_> {
    /// Puts placeholders into the desired spec.
    pub(super) fn put_in_secrets(&self, desired: &mut Desired) {
        let (kind, secrets, own) = (self.reconciler.kind, &self.resolved.secrets, &self.object.metadata.namespace);
        for field in kind.fields.iter().filter(|field| field.read.is_none() && kind.node(&field.path).holds_secret()) {
            let Some(written) = desired.given(kind, &field.path).cloned() else { continue };
            let (mut value, mut keys) = (written.clone(), Vec::new());
            each_reference(kind.node(&field.path), &mut value, &mut |reference| {
                let key = SecretKey::of(reference, own);
                *reference = secrets.placeholder(&key).into();
                keys.push(key);
            });
            if let Some(key) = keys.iter().find(|key| !key.is_allowed(self.reconciler, self.object)) {
                field.path.take(&mut desired.spec);
                desired.refuse(&field.path, cross_namespace_refusal("secret", own, &key.namespace, &key.name));
                continue;
            }
            // A list is a set, so its order must not count.
            keys.sort();
            let unread = keys.iter().filter_map(|key| secrets.0.get(key)?.as_ref().err());
            desired
                .advisories
                .extend(unread.map(|cause| format!("a new value for spec.{} would go unseen: {cause}", field.path)));
            let stamps: Option<String> = keys.iter().map(|key| secrets.stamp(key)).collect();
            let digest = Sent::with_stamp(value_digest(kind, field, Some(&written)), stamps.as_deref().map(digest));
            field.path.set(&mut desired.spec, value);
            desired.secrets.insert(field.path.clone(), SecretField { written, digest });
        }
    }
}
