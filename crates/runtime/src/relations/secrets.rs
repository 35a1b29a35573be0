//! Wakes the objects that name a Secret when it changes. Only metadata is watched, and only once an object names one.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Key, Relations, Wake, is_dns_label};
use crate::kubernetes::{Name, Resource, Update, Watch};

#[derive(Default)]
pub(super) struct Followed {
    /// The namespaces that are watched. `None` stands for all.
    scopes: HashSet<Option<String>>,
    askers: HashMap<Name, HashSet<Key>>,
}

impl Followed {
    pub fn retain_askers(&mut self, exists: impl Fn(&Key) -> bool) {
        self.askers.retain(|_, askers| {
            askers.retain(&exists);
            !askers.is_empty()
        });
    }
}

impl Relations {
    /// Wakes `asker` at the Secret's next change. Where watching is forbidden, its next drift check has to notice.
    pub fn follow_secret(self: &Arc<Self>, asker: Key, namespace: &str, name: &str) {
        if !is_dns_label(namespace) {
            return;
        }
        let (mut followed, scope) = (self.secrets.lock(), self.config.shard.scope_of(namespace));
        followed.askers.entry(Name::new(namespace, name)).or_default().insert(asker);
        if !followed.scopes.insert(scope.clone()) {
            return;
        }
        let this = self.clone();
        let watch =
            Watch::new(&self.api, Resource::built_in("", "secrets"), scope).metadata_only().run(move |update| {
                // A list counts too, since a change may have come before it.
                let (Update::Listed(raw) | Update::Changed(raw) | Update::Deleted(raw)) = update else { return };
                for key in this.secrets.lock().askers.remove(&Name::of(&raw.metadata)).unwrap_or_default() {
                    let _ = this.wake.send(Wake { key, can_wait: false });
                }
            });
        self.tasks.supervise("watches Secrets", watch);
    }
}
