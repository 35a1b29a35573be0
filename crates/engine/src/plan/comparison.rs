//! What planning sees of one resource.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tack_api::description::{Edit, Path, Route};

use super::{Change, MemberChanges, PlanError};
use crate::Reconciler;
use crate::decide::spelling::Documents;
use crate::desired::Desired;
use crate::hooks::Planned;
use crate::observe::observation::Observation;
use crate::observe::session::Scope;
use crate::state::{Sent, State};
use crate::values::bind::Bindings;
use crate::values::compare::{matches, surely_matches};

/// The desired and the observed state of one resource. Fields are named by their path in the spec.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub(crate) reconciler: Reconciler<'a>,
    pub(crate) scope: &'a Scope,
    pub(crate) annotations: &'a BTreeMap<String, String>,
    pub(crate) desired: &'a Desired,
    pub(crate) observed: &'a Observation,
    pub(crate) state: &'a State,
    pub(crate) route: Option<&'a Route>,
}

impl<'a> Comparison<'a> {
    /// A key of the resource's identity.
    pub fn id(&self, key: &str) -> &'a str {
        self.observed.identity.get(key).map_or("", String::as_str)
    }

    /// What a field should become. Null if it is unmanaged, or is to be cleared.
    pub fn wanted(&self, field: &str) -> &'a Value {
        self.desired.wanted(&Path::new(field)).unwrap_or(&Value::Null)
    }

    /// What AWS holds for a field, or its default if AWS says nothing.
    pub fn observed(&self, field: &str) -> &'a Value {
        let path = Path::new(field);
        let default = || self.reconciler.kind.field(&path)?.default.as_ref();
        path.get(&self.observed.spec).or_else(default).unwrap_or(&Value::Null)
    }

    /// What a field will hold: the wanted value if it is managed, else the observed one.
    pub fn outcome(&self, field: &str) -> &'a Value {
        self.desired.wanted(&Path::new(field)).unwrap_or(self.observed(field))
    }

    /// Whether a field is managed, and AWS does not hold what is wanted.
    pub fn differs(&self, field: &str) -> bool {
        let (kind, path) = (self.reconciler.kind, Path::new(field));
        let (Some(described), Some(wanted)) = (kind.field(&path), self.desired.wanted(&path)) else { return false };
        let (node, held, sent) = (kind.node(&path), self.observed(field), self.state.digests.get(&path));
        let is_as_sent = || Sent::is(sent, self.desired.digest_of(kind, described).as_deref());
        match described.read {
            None => !is_as_sent(),
            // However AWS spells a value that cannot be changed, it stands for what the create sent.
            Some(_) if described.edit == Edit::Fixed && sent.is_some() => {
                !(is_as_sent() || surely_matches(node, wanted, held))
            }
            Some(_) if matches(node, wanted, held) => false,
            Some(_) => !self
                .state
                .spellings
                .get(&path)
                .is_some_and(|it| Documents::new(node, wanted, held).are_known_equal(it)),
        }
    }

    /// The members to add to a field, to change and to remove.
    pub fn difference(&self, field: &str) -> Result<MemberChanges<'a>, PlanError> {
        MemberChanges::of(self, &Path::new(field))
    }

    /// The main read's item, with each extra read's result under its name.
    pub fn record(&self) -> &'a Value {
        &self.observed.record
    }

    /// The desired spec, as the service's generated type.
    pub fn spec<Spec: DeserializeOwned>(&self) -> Result<Spec, PlanError> {
        Spec::deserialize(&self.desired.spec)
            .map_err(|error| PlanError::Refuse(format!("the spec cannot be decoded: {error}")))
    }

    pub fn annotation(&self, name: &str) -> Option<&'a str> {
        self.annotations.get(name).map(String::as_str)
    }

    /// Whether an annotation is true, in any spelling that ACK accepts.
    pub fn flag(&self, annotation: &str) -> bool {
        matches!(self.annotation(annotation), Some("1" | "t" | "T" | "true" | "True" | "TRUE"))
    }

    /// What the route's hints would plan without the hook.
    pub fn default_steps(&self) -> Planned {
        self.route.map_or(Ok(Vec::new()), |route| super::default_steps(self, route))
    }

    pub(crate) fn bindings(&self) -> Bindings<'a> {
        Bindings { spec: &self.desired.spec, ..self.observed.bindings(self.scope) }
    }

    pub(crate) fn change(&self, path: &Path) -> Change {
        let field = path.as_str();
        Change { field: format!("spec.{field}"), from: self.observed(field).clone(), to: self.wanted(field).clone() }
    }
}
