//! The objects of a history, and what their user does to them.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tack_api::names::STATUS_STATE;
use tack_api::names::annotation::STATE;

use crate::aws::STRANGER;
use crate::history::Flaw;
use crate::store::{has_finalizer, is_deleting};
use crate::world::World;

/// By name.
pub struct Stack(pub BTreeMap<String, Item>);

/// One object's manifest, through all its revisions.
#[derive(Default)]
pub struct Item {
    pub plural: &'static str,
    /// The Network that it refers to.
    pub target: Option<String>,
    /// Why it can never be Ready, in words that its `Stalled` condition has.
    pub refusal: Option<&'static str>,
    /// Each spec's description is its place here.
    pub revisions: Vec<Value>,
    /// By UID and generation.
    pub applied: BTreeMap<(String, u64), usize>,
    /// The term in which the state annotation was last written.
    pub saved_in: u32,
    /// A replace has taken a state that the status had no copy of, and only the leader's memory has it.
    pub is_at_risk: bool,
    /// That leader did not put it back, which is a stated limit: a removed field may then stay.
    pub has_lost_state: bool,
}

impl Stack {
    pub fn draw() -> Self {
        let (networks, roles) = (fastrand::usize(2..6), fastrand::usize(2..8));
        let target = |below: usize| {
            (below > 0 && fastrand::u8(..3) > 0).then(|| format!("network-{}", fastrand::usize(..below)))
        };
        let item = |plural, target, refusal| Item { plural, target, refusal, ..Item::default() };
        let mut items = BTreeMap::from([(STRANGER.to_owned(), item("roles", None, Some("already exists")))]);
        items.extend((0..networks).map(|number| (format!("network-{number}"), item("networks", target(number), None))));
        items.extend((0..roles).map(|number| (format!("role-{number}"), item("roles", target(networks), None))));
        let ring = [0, 0, 2, 3][fastrand::usize(..4)];
        let member = |number: usize| format!("ring-{}", number % ring);
        items.extend(
            (0..ring).map(|number| (member(number), item("networks", Some(member(number + 1)), Some("cycle")))),
        );
        Self(items)
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.0.keys().cloned().collect();
        fastrand::shuffle(&mut names);
        names
    }

    /// The object and all that refer to it, however indirectly.
    fn with_referrers(&self, name: &str) -> Vec<String> {
        let leads_here = |start: &String| {
            std::iter::successors(Some(start), |name| self.0[*name].target.as_ref())
                .take(self.0.len())
                .any(|it| it == name)
        };
        self.names().into_iter().filter(leads_here).collect()
    }
}

impl Item {
    fn revise(&mut self, name: &str) -> Value {
        let rules: Vec<_> = ["a", "b", "c"].into_iter().filter(|_| fastrand::bool()).collect();
        let mut spec = json!({"description": self.revisions.len().to_string(), "rules": rules});
        let optional = json!({
            "name": (self.plural == "roles").then_some(name),
            "policy": fastrand::bool().then_some("public"),
            "networkRef": self.target.as_ref().map(|target| json!({"from": {"name": target}})),
        });
        json_patch::merge(&mut spec, &optional);
        self.revisions.push(spec.clone());
        spec
    }
}

impl World {
    pub fn object(&self, name: &str) -> Option<&Value> {
        self.store.get(self.stack.0[name].plural, name)
    }

    fn item(&mut self, name: &str) -> &mut Item {
        self.stack.0.get_mut(name).unwrap()
    }

    /// Whether a replace has taken its finalizer, so that a delete or a backup would now miss its resource.
    fn is_unguarded(&self, name: &str) -> bool {
        self.object(name).is_some_and(|object| !has_finalizer(object) && self.stack.0[name].saved_in > 0)
    }

    /// Creates or edits the object. A new referrer would keep a deleted target for good, so that waits.
    pub fn apply(&mut self, name: &str) {
        let target = self.stack.0[name].target.as_ref().and_then(|target| self.object(target));
        let object = self.object(name).cloned();
        if object.iter().chain(target).any(is_deleting) {
            return;
        }
        let spec = self.item(name).revise(name);
        self.note(format_args!("the user applies {name}: {spec}"));
        match object {
            Some(mut object) => {
                object["spec"] = spec;
                self.store_revision(name, object);
            }
            None => {
                self.item(name).saved_in = 0;
                self.store_revision(name, json!({"metadata": {"namespace": "default", "name": name}, "spec": spec}));
            }
        }
    }

    /// As `kubectl replace` does: the annotations and the finalizer go, and the status stays.
    pub fn replace(&mut self, name: &str) {
        let Some(mut object) = self.object(name).filter(|object| !is_deleting(object)).cloned() else { return };
        let (state, term) = (&object["metadata"]["annotations"][STATE], self.term);
        let is_copied = *state == object["status"][STATUS_STATE];
        let may_rename = is_copied && state.as_str().is_some_and(|state| state.contains(r#""uniqueID""#));
        let item = self.item(name);
        if !is_copied && !state.is_null() {
            item.is_at_risk = true;
            item.has_lost_state |= item.saved_in != term;
        }
        object["spec"] = item.revise(name);
        if may_rename && fastrand::u8(..3) == 0 {
            object["spec"]["name"] = format!("{name}-renamed").into();
        }
        json_patch::merge(&mut object["metadata"], &json!({"annotations": null, "finalizers": null}));
        if self.flaw == Some(Flaw::ForgetfulReplace) {
            json_patch::merge(&mut object["status"], &json!({STATUS_STATE: null, "ackResourceMetadata": null}));
        }
        self.note(format_args!("the user replaces {name}: {}", object["spec"]));
        self.store_revision(name, object);
    }

    /// Deletes the object and its referrers, in any order.
    pub fn delete(&mut self, name: &str) {
        let names = self.stack.with_referrers(name);
        if names.iter().any(|name| self.is_unguarded(name)) {
            return;
        }
        self.note(format_args!("the user deletes {}", names.join(", ")));
        for name in names {
            self.store.delete(self.stack.0[&name].plural, &name);
        }
    }

    /// A backup leaves out what is being deleted, and that is no fault of the controller's.
    pub fn can_be_backed_up(&self) -> bool {
        self.stack.0.keys().all(|name| !self.is_unguarded(name) && !self.object(name).is_some_and(is_deleting))
    }

    /// As Velero does: no status, a new UID, and generation 1.
    pub fn restore(&mut self) {
        self.note("the cluster is restored from a backup");
        for name in self.stack.names() {
            let Some(mut object) = self.store.remove(self.stack.0[&name].plural, &name) else { continue };
            json_patch::merge(&mut object, &json!({"status": null, "metadata": {"uid": null}}));
            self.store_revision(&name, object);
        }
    }

    fn store_revision(&mut self, name: &str, mut object: Value) {
        let plural = self.stack.0[name].plural;
        let stored = if object["metadata"]["uid"].is_null() {
            object["status"] = json!({"observedGeneration": -1});
            self.store.create(plural, object)
        } else {
            self.store.put(plural, object)
        };
        let (metadata, item) = (&stored["metadata"], self.item(name));
        item.applied
            .insert((metadata["uid"].to_string(), metadata["generation"].as_u64().unwrap()), item.revisions.len() - 1);
    }
}
