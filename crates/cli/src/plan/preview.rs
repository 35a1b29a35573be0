//! A controller's answer for one object, and what follows from it.

use std::ops::Deref;

use serde::Deserialize;
use serde_json::Value;
use tack_runtime::api::description::Path;
use tack_runtime::api::names::annotation::ADOPTION_FIELDS;
use tack_runtime::api::names::{OWNER_TAG, OWNER_TAG_WITHOUT_SLASH};
use tack_runtime::engine::variables::expanded_spec;
use tack_runtime::engine::{self, Change, PreviewAction as Action, UNKNOWN};
use tack_runtime::protocol::{Source, TargetState};

use crate::graph::{Entry, title};

/// The engine's preview, with what the plugin concludes from it.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Preview(engine::Preview);

impl Deref for Preview {
    type Target = engine::Preview;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Preview {
    pub fn fails(&self) -> bool {
        matches!(self.action, Action::Refuse | Action::Error)
    }

    /// An adoption that only adds the controller's own tags leaves the resource as it is.
    pub fn is_empty(&self, entry: &Entry) -> bool {
        let adds_only_our_tags = |change: &Change| {
            let Some(form) = &entry.served.kind.tags else { return false };
            let spec = self.spec(entry);
            let written = form.field.get(&spec).unwrap_or(&Value::Null);
            let is_written = |key: &String| match &form.pair {
                Some((key_name, _)) => Path::new(key_name).texts(written).any(|written| written == key),
                None => written.get(key).is_some(),
            };
            change.field == format!("spec.{}", form.field)
                && [OWNER_TAG, OWNER_TAG_WITHOUT_SLASH].iter().all(|key| change.from.get(key).is_none())
                && change.to.as_object().is_some_and(|added| !added.keys().any(is_written))
        };
        match self.action {
            Action::NoChange => true,
            Action::Adopt => {
                self.is_settled()
                    && self.changes.iter().all(adds_only_our_tags)
                    && !self.steps.iter().any(|it| it.removal)
            }
            _ => false,
        }
    }

    /// Whether nothing holds a field back, so that the changes are all that there are.
    fn is_settled(&self) -> bool {
        let mut conditions = self.status["conditions"].as_array().into_iter().flatten();
        conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
    }

    /// What the object will be to those that refer to it, once its plan is carried out.
    pub fn state(&self) -> TargetState {
        match self.action {
            Action::Delete | Action::Release => TargetState::Deleting,
            Action::Refuse => TargetState::Terminal("its own plan is refused".into()),
            Action::Error => TargetState::NotReady("its own plan has failed".into()),
            Action::Wait if self.status["ackResourceMetadata"].is_null() => {
                TargetState::NotReady("it waits too".into())
            }
            _ => TargetState::Ready,
        }
    }

    /// The spec, with its variables replaced.
    fn spec(&self, entry: &Entry) -> Value {
        expanded_spec(&entry.object.spec, &self.status)
    }

    /// What variables see of the object. A condition's time would differ from one round of planning to the next.
    pub fn source(&self, entry: &Entry) -> Source {
        let mut object = engine::Object { status: self.status.clone(), ..entry.object.clone() };
        Path::from("conditions").each_object(&mut object.status, &mut |it| drop(it.remove("lastTransitionTime")));
        Source { object, is_new: self.action == Action::Create }
    }

    /// What a reference takes from the object. Two unknown values differ, or a list of them would shrink to one.
    pub fn value(&self, entry: &Entry, path: &Path) -> Option<String> {
        let adoption = || serde_json::from_str::<Value>(entry.object.annotation(ADOPTION_FIELDS)?).ok();
        let value = match path.below(&"spec".into()) {
            Some(field) => field.get(&self.spec(entry)).cloned().or_else(|| field.get(&adoption()?).cloned()),
            // After a create, the status may still show the resource that has gone.
            None => path.below(&"status".into())?.get(&self.status).filter(|_| self.action != Action::Create).cloned(),
        };
        let known = value.as_ref().and_then(Value::as_str).filter(|text| !text.is_empty()).map(String::from);
        known
            .or_else(|| (self.state() == TargetState::Ready).then(|| format!("{UNKNOWN} {}", title(&entry.key, false))))
    }
}
