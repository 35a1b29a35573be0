//! Tack's one reconciler. It executes a kind's [description](tack_api::description), and knows no AWS service.
//!
//! The modules are the steps of one reconcile, in order:
//!
//! | Module | Step |
//! |---|---|
//! | `state` | Opens what earlier reconciles have recorded |
//! | `desired` | Works out what the object asks for: its spec, variables, references, Secrets and tags |
//! | `observe` | Reads what AWS holds |
//! | `decide` | Says whose the resource is, and whether a write may go. It is pure |
//! | `plan` | Turns the difference into calls. It is pure, and [`hooks`] can wrap it |
//! | `reconcile` | Runs the steps above, and is the only one that writes |
//! | `report` | Turns the findings into conditions and Events |
//!
//! Everything outside is behind two traits, [`Aws`] and [`Cluster`]. A reconcile never sleeps: it says when it wants
//! the next one.

#![forbid(unsafe_code)]

mod decide;
mod desired;
pub mod hooks;
mod interface;
mod observe;
mod plan;
mod reconcile;
mod report;
mod state;
mod values;

use std::collections::BTreeMap;

pub use desired::controls::LARGEST_ANNOTATION;
pub use desired::{limits, variables};
pub use hooks::{Hook, Hooks};
use hooks::{Side, Subject};
pub use interface::object::{Metadata, Object, ObjectKey};
pub use interface::peer::{Peer, Readiness, referenced_by};
pub use interface::settings::Settings;
pub use interface::{
    Absence, Aws, AwsError, Cluster, ClusterError, DeletionContext, ErrorClass, Event, Placement, Reserved, Secret,
    Unanswered, Unplaced, WholeSecret,
};
pub use observe::discover::{DiscoverError, Discovered};
pub use observe::drift_check::{Listed, Settled};
pub use observe::export::spec_with_late_init;
pub use observe::session::{Scope, Session};
pub use plan::{Change, PlanError, Step};
pub use reconcile::{Outcome, Preview, PreviewAction, Trigger, UNKNOWN};
pub use report::{Refusal, Verdict};
use serde_json::Value;
pub use state::memory::Memory;
pub use state::{recorded_identity, recorded_resource};
use tack_api::description::{Field, Kind, Operation, Service};
pub use values::compare;
pub use values::schema::check_schema;
pub use values::text::{items, text};

/// What names a resource in its account and region, by the keys of `adoption-fields`.
pub type Identity = BTreeMap<String, String>;

/// The reconciler, set up for one kind.
#[derive(Clone, Copy)]
pub struct Reconciler<'a> {
    pub service: &'a Service,
    pub kind: &'a Kind,
    pub hooks: Hooks,
    pub settings: &'a Settings,
}

impl<'a> Reconciler<'a> {
    fn hook(&self, name: &Option<String>) -> Option<Hook> {
        let name = name.as_deref()?;
        self.hooks.iter().find(|(known, _)| *known == name).map(|(_, hook)| *hook)
    }

    fn operation(&self, name: &str) -> Option<&'a Operation> {
        self.service.operations.get(name)
    }

    /// `value` as the field's hook would have it, in tidy form.
    fn normalise(&self, field: &Field, value: &Value, side: Side, subject: Subject<'_>) -> Result<Value, Refusal> {
        let node = self.kind.node(&field.path);
        let tidied = compare::tidy(node, value);
        // A hook could cut the mark off a value that a plan does not know yet, which would then be read from AWS.
        let is_unknown = tidied.as_str().is_some_and(|text| text.starts_with(UNKNOWN));
        match self.hook(&field.normalise).filter(|_| !is_unknown) {
            Some(Hook::Normalise(hook)) if !tidied.is_null() => Ok(compare::tidy(node, &hook(tidied, side, subject)?)),
            _ => Ok(tidied),
        }
    }

    fn finalizer(&self) -> String {
        tack_api::names::finalizer(&self.service.group, &self.kind.kind)
    }
}
