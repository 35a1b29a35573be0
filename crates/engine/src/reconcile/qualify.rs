//! Gives a resource that users can name in several ways one identity, so that two objects never both own it.

use tack_api::description::Key;

use super::{Flow, Reconcile, UNKNOWN};
use crate::Identity;
use crate::hooks::Hook;
use crate::observe::read::CallFailure;
use crate::values::bind::is_one_of;

impl Reconcile<'_, '_> {
    /// Puts the qualified names into the controller's copy of the spec.
    pub(super) async fn qualify_spec(&mut self) -> Flow<()> {
        let (kind, is_deleting) = (self.reconciler.kind, self.writer.object.is_deleting());
        if kind.hooks.qualify.is_none() || is_deleting && self.state.identity.is_some() {
            return Ok(());
        }
        let value = |key: &Key| {
            let written = self.request().key_value(key, key.field.as_ref()?.texts(&self.resolved.spec).next());
            Some((key.name.clone(), written.or_else(|| self.state.identity.as_ref()?.get(&key.name).cloned())?))
        };
        let Some(given) = kind.identity.iter().map(value).collect::<Option<Identity>>() else { return Ok(()) };
        let whole = match self.qualified(&given).await {
            // What would hold the resource has gone.
            Err(failure) if is_deleting && is_one_of(&failure.error, &kind.read.empty_on) => {
                return self.writer.release().await;
            }
            whole => whole?,
        };
        for key in kind.identity.iter().filter(|key| whole.get(&key.name) != given.get(&key.name)) {
            if let Some((field, value)) = key.field.as_ref().zip(whole.get(&key.name)) {
                field.set(&mut self.resolved.spec, value.as_str().into());
            }
        }
        Ok(())
    }

    /// The identity that `adoption-fields` and the spec ask for.
    pub(super) async fn identity_to_adopt(&self) -> Flow<Option<Identity>> {
        let Some(given) = self.request().adoption_identity()? else { return Ok(None) };
        Ok(Some(self.qualified(&given).await?))
    }

    async fn qualified(&self, given: &Identity) -> Result<Identity, CallFailure> {
        match self.reconciler.hook(&self.reconciler.kind.hooks.qualify) {
            Some(Hook::Qualify(qualify)) if !given.values().any(|value| value.contains(UNKNOWN)) => {
                qualify(self.reader(), given).await
            }
            _ => Ok(given.clone()),
        }
    }
}
