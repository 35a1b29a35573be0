//! Finds each variable's value, and what stands in the way of using it.

use std::collections::BTreeMap;

use serde_json::Value;
use tack_api::names::GROUP;

use super::declared::{MOST_VARIABLES, Variable};
use super::text::BUILT_IN;
use crate::Reconciler;
use crate::desired::references::{Remedy, cross_namespace_refusal, unready};
use crate::interface::object::Object;
use crate::interface::peer::Readiness;
use crate::interface::{Absence, Cluster};
use crate::observe::session::Scope;
use crate::values::text::shortened;

/// Of one variable, in bytes.
pub const LONGEST_VALUE: usize = 32 * 1024;

/// What a variable's path gives, from a source that exists.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceValue {
    pub readiness: Readiness,
    pub value: Result<String, NoValue>,
    /// What the user should know although the value can be used.
    pub caveat: Option<String>,
}

/// Why a path gives no value.
#[derive(Clone, Debug, PartialEq)]
pub enum NoValue {
    /// It gives null or nothing, which may pass.
    Missing,
    /// The text completes "the path".
    Unsuitable(String),
    /// It could not be run, through no fault of its own.
    NotRun(String),
}

/// A path's one result as a variable's value.
pub fn scalar(result: Option<&Value>) -> Result<String, NoValue> {
    let unsuitable = |what: &str| Err(NoValue::Unsuitable(format!("gives {what}, not a string, number or boolean")));
    match result {
        None | Some(Value::Null) => Err(NoValue::Missing),
        Some(Value::Array(_)) => unsuitable("a list"),
        Some(Value::Object(_)) => unsuitable("a mapping"),
        Some(Value::String(text)) if text.len() > LONGEST_VALUE => {
            Err(NoValue::Unsuitable(format!("gives a value that passes the limit of {} KiB", LONGEST_VALUE / 1024)))
        }
        Some(Value::String(text)) => Ok(text.clone()),
        Some(other) => Ok(other.to_string()),
    }
}

#[derive(Default)]
pub(super) struct Lookup {
    /// A source that is not ready may have one too.
    pub value: Option<String>,
    pub obstacle: Option<(String, Remedy)>,
    pub caveat: Option<String>,
}

impl Lookup {
    fn blocked(cause: String, remedy: Remedy) -> Self {
        Self { obstacle: Some((cause, remedy)), ..Self::default() }
    }

    /// Only a delete gets as far as using such a variable.
    pub fn past_the_limit() -> Self {
        Self::blocked(format!("it is not among the first {MOST_VARIABLES}"), Remedy::Edit)
    }
}

pub(super) async fn look_up_all<'o>(
    reconciler: Reconciler<'_>,
    cluster: &dyn Cluster,
    scope: &Scope,
    object: &'o Object,
) -> BTreeMap<&'o str, Lookup> {
    let mut lookups = BTreeMap::new();
    for variable in Variable::all_of(object).collect::<Vec<_>>() {
        lookups.insert(variable.name, look_up(reconciler, cluster, object, &variable).await);
    }
    for (name, value) in BUILT_IN.into_iter().zip([&scope.account, &scope.region, &scope.partition]) {
        lookups.insert(name, Lookup { value: Some(value.clone()), ..Lookup::default() });
    }
    lookups
}

async fn look_up(
    reconciler: Reconciler<'_>,
    cluster: &dyn Cluster,
    object: &Object,
    variable: &Variable<'_>,
) -> Lookup {
    let (source, own) = (&variable.source, &object.metadata.namespace);
    if !variable.has_valid_source() {
        let cause = format!("from.resource must name an object of a kind in a group such as iam.{GROUP}");
        return Lookup::blocked(cause, Remedy::Edit);
    }
    if source.namespace != *own && !reconciler.settings.cross_namespace {
        let refusal = cross_namespace_refusal("resource", own, &source.namespace, &source.name);
        return Lookup::blocked(refusal, Remedy::Edit);
    }
    let SourceValue { readiness, value, caveat } = match cluster.source(source, variable.path).await {
        Ok(found) => found,
        Err(absence) => {
            let remedy = if absence == Absence::NotFound { Remedy::Wait } else { Remedy::Retry };
            return Lookup::blocked(format!("{source} {absence}"), remedy);
        }
    };
    let path = shortened(variable.path, 80);
    let lack = value.as_ref().err().map(|no_value| match no_value {
        NoValue::Missing => (format!("{source} has nothing at the path `{path}`"), Remedy::Wait),
        NoValue::Unsuitable(cause) => (format!("the path `{path}` on {source} {cause}"), Remedy::Edit),
        NoValue::NotRun(cause) => (format!("the path `{path}` could not be run: {cause}"), Remedy::Retry),
    });
    Lookup { value: value.ok(), obstacle: unready(cluster, source, &readiness).or(lack), caveat }
}
