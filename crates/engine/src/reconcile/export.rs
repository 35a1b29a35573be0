//! Keeps a Secret filled with what the kind's exporting hook gives.
//!
//! The Secret is the user's, and is never created or deleted. Only a Secret that is marked as this object's has values
//! replaced. The mark lies on the Secret, so that only those who may write to it can give it away.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};
use tack_api::names::annotation::{EXPORTED_BY, EXPORTED_DIGEST, PAUSED};

use super::Reconcile;
use crate::decide::loops::Rounds;
use crate::desired::secrets::SecretKey;
use crate::hooks::{Hook, blob};
use crate::interface::WholeSecret;
use crate::observe::observation::{Observation, Phase};
use crate::report::Problem;
use crate::values::text::digest;

/// An export that has stayed in place for this long was not undone by another tool.
const UNDISTURBED: Duration = Duration::from_secs(600);

impl Reconcile<'_, '_> {
    /// Whether the spec names a Secret to export to.
    pub(super) fn exports(&self) -> bool {
        self.reconciler.kind.hooks.export.iter().any(|export| export.field.get(&self.resolved.spec).is_some())
    }

    pub(super) async fn export(&mut self, observed: &Observation) -> Result<(), Problem> {
        let (reconciler, cluster, object) = (self.reconciler, self.writer.cluster, &self.writer.object);
        let Some(export) = &reconciler.kind.hooks.export else { return Ok(()) };
        let Some(Hook::Export(hook)) = reconciler.hook(&Some(export.hook.clone())) else { return Ok(()) };
        let Some(reference) = export.field.get(&self.resolved.spec) else { return Ok(()) };
        let target = SecretKey::of(reference, &object.metadata.namespace);
        // The desired state has reported a namespace that is not allowed, and a plan reads no Secret.
        if !target.is_allowed(reconciler, object) || self.writer.dry_run || observed.phase != Phase::Ready {
            return Ok(());
        }
        let owner = format!("{}/{}/{}", reconciler.kind.kind, object.metadata.namespace, object.metadata.name);
        let place = format!("spec.{}: Secret {}/{}", export.field, target.namespace, target.name);
        let refusal = |why: &str| {
            Problem::Refused(format!("{place} {why}; to overwrite it, give it annotation {EXPORTED_BY}: \"{owner}\""))
        };
        let seal = |data: &BTreeMap<String, String>| {
            digest(&json!([observed.identity, export.version.get(&observed.record), target.key, data]).to_string())
        };

        let secret = cluster.whole_secret(&target.namespace, &target.name).await;
        let mut secret = secret.map_err(|cause| Problem::Failed(format!("spec.{}: {cause}", export.field)))?;
        let now = cluster.now();
        match secret.annotations.get(EXPORTED_BY) {
            Some(other) if *other != owner => return Err(refusal(&format!("is written by {other}"))),
            Some(_) if secret.annotations.get(EXPORTED_DIGEST) == Some(&seal(&secret.data)) => {
                self.memory.exports.take_if(|rounds| rounds.last + UNDISTURBED <= now);
                return Ok(());
            }
            _ => {}
        }
        if self.controls.paused {
            return Err(Problem::Held(format!("{place} is not written while paused by annotation {PAUSED}")));
        }
        if let Some(wait) = self.memory.exports.as_ref().and_then(|rounds| rounds.wait(now)) {
            return Err(Problem::Looping(format!("{place} keeps being changed, so it is written less often"), wait));
        }

        let planned = hook(&observed.identity, &target.key)?;
        let sendable = self.with_secrets(&planned.step)?;
        let reply = self.call(sendable).await.map_err(|failure| self.judge(&failure))?;
        let entries = (planned.entries)(reply)?.into_iter().map(|(key, value)| (key, blob(&value))).collect();
        if let Some(key) = strangers_key(&secret, &entries, &target.key) {
            return Err(refusal(&format!("already holds something else under {key}")));
        }
        secret.data.extend(entries.clone());
        let annotations = json!({EXPORTED_BY: owner, EXPORTED_DIGEST: seal(&secret.data)});
        let metadata = json!({"resourceVersion": secret.resource_version, "annotations": annotations});
        let patch: Value = json!({"metadata": metadata, "data": entries});
        let written = cluster.patch_secret(&target.namespace, &target.name, patch).await;
        written.map_err(|cause| Problem::Failed(format!("{place} cannot be written: {cause}")))?;
        let count = self.memory.exports.as_ref().map_or(0, |rounds| rounds.count) + 1;
        self.memory.exports = Some(Rounds { count, last: now, failure: None });
        Ok(())
    }
}

/// A key whose value is not ours to replace. A Secret that holds our value under the `named` key was filled by ACK,
/// which may have encoded the rest otherwise.
fn strangers_key<'e>(secret: &WholeSecret, entries: &'e BTreeMap<String, String>, named: &str) -> Option<&'e String> {
    let held = |key: &str| secret.data.get(key).filter(|value| !value.is_empty());
    if secret.annotations.contains_key(EXPORTED_BY) || held(named).is_some_and(|it| Some(it) == entries.get(named)) {
        return None;
    }
    entries.iter().find(|(key, value)| held(key).is_some_and(|it| it != *value)).map(|(key, _)| key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_empty_or_ours_is_replaced() {
        let map = |value: Value| serde_json::from_value::<BTreeMap<String, String>>(value).unwrap();
        let entries = map(json!({"public": "a", "private": "b"}));
        let cases = [
            (json!({"public": "", "other": "x"}), json!({}), None),
            (json!({"public": "a", "private": "respelled"}), json!({}), None),
            (json!({"public": "x"}), json!({}), Some("public")),
            (json!({"private": "x"}), json!({}), Some("private")),
            (json!({"public": "x", "private": "y"}), json!({EXPORTED_BY: "us"}), None),
        ];
        for (data, annotations, expected) in cases {
            let secret = WholeSecret { data: map(data), annotations: map(annotations), ..WholeSecret::default() };
            assert_eq!(strangers_key(&secret, &entries, "public").map(String::as_str), expected);
        }
    }
}
