//! Tack's one reconciler. It executes a kind's [description](tack_api::description), and knows no AWS service.
//!
//! A pass resolves references, observes, plans, applies and reports:
//!
//! ```text
//! object ── references ──> desired ──┐
//!                                    ├── plan (pure) ──> calls ──> observe again ──> status
//! AWS ───── read ────────> observed ─┘
//! ```
//!
//! Everything outside is behind two traits, [`Aws`] and [`Cluster`]. A pass never sleeps: it says when it wants the
//! next one.

#![forbid(unsafe_code)]

mod batch;
mod bind;
pub mod compare;
mod controls;
mod decide;
mod desired;
mod discover;
mod export;
pub mod hooks;
pub mod limits;
mod memory;
mod object;
mod observation;
mod pass;
mod peer;
mod plan;
mod read;
mod references;
mod report;
mod schema;
mod session;
mod settings;
mod state;
mod sweep;
mod tags;
mod text;
mod world;

use std::collections::BTreeMap;

pub use controls::LARGEST_ANNOTATION;
pub use discover::Discovered;
pub use export::spec_with_late_init;
pub use hooks::{Hook, Hooks};
pub use memory::Memory;
pub use object::{Metadata, Object, ObjectKey};
pub use pass::{Outcome, Preview, PreviewAction, Trigger, UNKNOWN, Verdict};
pub use peer::{Peer, Readiness, declared_references, referenced_by};
pub use plan::{Change, Step};
pub use schema::check_schema;
use serde_json::Value;
pub use session::{Scope, Session};
pub use settings::Settings;
pub use state::{recorded_identity, recorded_resource};
pub use sweep::{Listed, Settled};
use tack_api::description::{Field, Kind, Operation, Service};
pub use world::{Absence, Aws, AwsError, Cluster, ClusterError, DeletionContext, Event, Fate, Placement, Unplaced};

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

    fn normalise(&self, field: &Field, value: Value, scope: &Scope, identity: &Identity) -> Result<Value, String> {
        match self.hook(&field.normalise) {
            Some(Hook::Normalise(normalise)) => normalise(value, hooks::Subject { scope, identity }),
            _ => Ok(value),
        }
    }

    fn finalizer(&self) -> String {
        tack_api::names::finalizer(&self.service.group, &self.kind.kind)
    }
}
