//! Values that something else moves, which count only at creation and when they are edited.

use serde_json::Value;
use tack_api::description::{Node, Path};

use super::{Desired, Request};
use crate::decide::fields::is_left_to_autoscaler;
use crate::observe::observation::Observation;
use crate::plan::{member_id, member_ids};
use crate::values::compare::canonical;
use crate::values::text::digest;

impl Request<'_> {
    /// Takes the unedited ones out of the spec, and notes the digests of all.
    pub(super) fn leave_to_autoscalers(&self, desired: &mut Desired, observed: Option<&Observation>) {
        let (kind, Desired { spec, autoscaled, .. }) = (self.reconciler.kind, desired);
        let mut leave = |name: Path, node: &Node, holder: &mut Value, member: &Path, exists: bool| {
            let written = digest(&canonical(node, member.get(holder).unwrap_or(&Value::Null)).to_string());
            if exists && is_left_to_autoscaler(&written, self.state.applied.autoscaled.get(&name)) {
                member.take(holder);
            }
            autoscaled.insert(name, written);
        };
        for field in &kind.fields {
            let (path, node) = (&field.path, kind.node(&field.path));
            if field.autoscaled {
                leave(path.clone(), node, spec, path, observed.is_some());
            }
            for member in &field.autoscaled_members {
                let Some(Value::Array(mut items)) = path.get(spec).cloned() else { continue };
                let held = member_ids(node, observed.and_then(|observed| path.get(&observed.spec)));
                for item in &mut items {
                    let (id, of_member) = (member_id(node, item), kind.node(&path.join(member.as_str())));
                    leave(path.join(&id).join(member.as_str()), of_member, item, member, held.contains(&id));
                }
                path.set(spec, items.into());
            }
        }
    }
}
