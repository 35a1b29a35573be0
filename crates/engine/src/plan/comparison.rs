//! What planning sees of one resource.

use serde_json::{Map, Value};
use tack_api::description::{Edit, Kind, Path};

use super::{Change, MemberChanges, PlanError};
use crate::Reconciler;
use crate::decide::spelling::Documents;
use crate::desired::Desired;
use crate::desired::controls::Controls;
use crate::hooks::{Facts, Subject};
use crate::interface::object::Object;
use crate::observe::observation::Observation;
use crate::observe::session::Scope;
use crate::state::{Sent, State};
use crate::values::bind::Bindings;
use crate::values::compare::{matches, surely_matches};

/// The desired and the observed state of one resource. Fields are named by their path in the spec.
#[derive(Clone, Copy)]
pub(crate) struct Comparison<'a> {
    pub reconciler: Reconciler<'a>,
    pub scope: &'a Scope,
    pub object: &'a Object,
    pub controls: &'a Controls,
    pub desired: &'a Desired,
    pub observed: &'a Observation,
    pub state: &'a State,
}

impl<'a> Comparison<'a> {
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
            Some(_) if matches(node, wanted, held) => {
                sent.is_some() && !is_as_sent() && !surely_matches(node, wanted, held)
            }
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

    pub fn facts(&self) -> Facts<'a> {
        let Kind { fields, routes, .. } = self.reconciler.kind;
        let as_spec = |value: fn(&Self, &str) -> &'a Value| {
            let mut spec = Value::Object(Map::new());
            for field in fields {
                match value(self, field.path.as_str()) {
                    Value::Null => {}
                    value => field.path.set(&mut spec, value.clone()),
                }
            }
            spec
        };
        let mut record = self.observed.record.clone();
        // Of a record that is assumed, only the ARN and what was read for a route have the model's shape.
        if let Some(members) = record.as_object_mut().filter(|_| self.observed.is_assumed) {
            let is_arn = |name: &str| self.reconciler.kind.arn.as_ref().is_some_and(|arn| arn.as_str() == name);
            members.retain(|name, _| is_arn(name) || routes.iter().any(|route| route.needs.contains(name)));
        }
        Facts {
            subject: Subject { scope: self.scope, identity: &self.observed.identity },
            annotations: &self.object.metadata.annotations,
            deletion: super::delete::deletion(self),
            wanted: as_spec(Self::wanted),
            observed: as_spec(Self::observed),
            outcome: as_spec(Self::outcome),
            record,
            differing: fields.iter().map(|field| &field.path).filter(|path| self.differs(path.as_str())).collect(),
        }
    }

    pub fn bindings(&self) -> Bindings<'a> {
        Bindings { spec: &self.desired.spec, ..self.observed.bindings(self.scope) }
    }

    pub fn change(&self, path: &Path) -> Change {
        let field = path.as_str();
        Change {
            field: format!("spec.{field}"),
            from: self.observed(field).clone(),
            to: self.desired.shown(path, self.wanted(field)),
        }
    }
}
