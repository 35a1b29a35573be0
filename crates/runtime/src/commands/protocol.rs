//! What the subcommands `describe`, `plan` and `import` read and write: the contract with `kubectl-tack`.
//!
//! Each reply is one line of JSON on standard output. It holds `protocol`, and either `error` or the members of its
//! type here. Adding a member is not a new version.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tack_api::description::{Path, Service};
use tack_engine::{Identity, Object};

use super::Failure;

pub const VERSION: u64 = 1;

/// kubectl's flags, which the plugin takes and passes on to `plan`.
#[derive(clap::Args)]
pub struct Impersonation {
    /// The user or service account to impersonate in the cluster
    #[arg(long = "as", global = true, value_name = "USER")]
    as_user: Option<String>,
    /// A group to impersonate, together with --as; repeat it for several
    #[arg(long, global = true, value_name = "GROUP")]
    as_group: Vec<String>,
}

impl Impersonation {
    /// Each flag takes the place of what the kubeconfig says.
    pub fn apply(&self, config: &mut kube::Config) -> Result<(), &'static str> {
        let auth = &mut config.auth_info;
        auth.impersonate = self.as_user.clone().filter(|user| !user.is_empty()).or(auth.impersonate.take());
        if !self.as_group.is_empty() {
            auth.impersonate.as_ref().ok_or("--as-group needs --as")?;
            auth.impersonate_groups = Some(self.as_group.clone());
        }
        Ok(())
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        let groups = self.as_group.iter().map(|group| format!("--as-group={group}"));
        self.as_user.iter().map(|user| format!("--as={user}")).chain(groups)
    }
}

/// The reply of `describe`.
#[derive(Deserialize)]
pub struct Described {
    pub service: Service,
}

/// Names an object of any kind.
#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Key {
    pub namespace: String,
    pub group: String,
    pub kind: String,
    pub name: String,
}

/// One request to `plan`, which answers each before it reads the next. A `List` from kubectl is one.
#[derive(Deserialize, Serialize)]
pub struct PlanRequest {
    pub items: Vec<Item>,
    /// Stand-ins for the objects that `items` refer to. Any other is read from the cluster.
    #[serde(default)]
    pub targets: Vec<(Key, Target)>,
    /// Namespaces as they will be, where the cluster does not have them so.
    #[serde(default)]
    pub namespaces: Vec<Value>,
    /// Resources that the rest of the plan takes out of the way of a delete: by an ID or ARN that AWS assigned, or by
    /// the kind in lower case and the name, as in `instanceprofile/app`.
    #[serde(default)]
    pub leaving: BTreeSet<String>,
}

/// An object to plan.
#[derive(Deserialize, Serialize)]
pub struct Item {
    pub kind: String,
    #[serde(flatten)]
    pub object: Object,
    /// What refers to an object that is being deleted.
    #[serde(default)]
    pub dependants: Option<Vec<Key>>,
}

/// What an object will be to those that refer to it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Target {
    pub state: TargetState,
    pub values: BTreeMap<Path, String>,
    /// The object with its planned status, if a variable names it.
    #[serde(default)]
    pub source: Option<Source>,
}

/// What an object will be to variables.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Source {
    pub object: Object,
    /// Its resource has yet to be made, so its status is not known.
    #[serde(rename = "isNew")]
    pub is_new: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TargetState {
    Ready,
    NotReady(String),
    Terminal(String),
    Deleting,
}

/// The reply to a [`PlanRequest`]: a [`Preview`](tack_engine::Preview) for each item, in order.
#[derive(Deserialize, Serialize)]
pub struct Planned<P> {
    pub previews: Vec<P>,
}

/// One reply of `import`, which gives one for each kind.
#[derive(Deserialize, Serialize)]
pub struct Listed {
    pub kind: String,
    pub account: String,
    pub region: String,
    pub resources: Vec<Found>,
    /// Why the kind could not be listed. There are then no resources.
    pub failure: Option<String>,
}

/// A [`Discovered`](tack_engine::Discovered) resource.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Found {
    pub identity: Identity,
    pub spec: Value,
    pub status: Value,
    pub tags: BTreeMap<String, String>,
    pub skip: Option<String>,
    /// The only reason to skip it is that another controller runs it.
    #[serde(default, rename = "runByAnother")]
    pub run_by_another: bool,
    #[serde(default, rename = "leftOut")]
    pub left_out: Vec<String>,
}

impl Found {
    /// The text that a reference takes from the resource, at a path that starts with `spec` or `status`.
    pub fn value(&self, path: &Path) -> Option<&str> {
        let in_spec = path.below(&"spec".into()).and_then(|rest| rest.get(&self.spec));
        in_spec.or_else(|| path.below(&"status".into())?.get(&self.status))?.as_str().filter(|text| !text.is_empty())
    }
}

/// `members` must be a JSON object.
pub(super) fn reply(mut members: Value) -> Result<(), Failure> {
    members["protocol"] = VERSION.into();
    Ok(writeln!(io::stdout().lock(), "{members}")?)
}

/// The description is JSON already, in which a line break is only ever white space.
pub(super) fn describe(description: &str) -> io::Result<()> {
    let service: String = description.lines().map(str::trim_start).collect();
    writeln!(io::stdout().lock(), r#"{{"protocol":{VERSION},"service":{service}}}"#)
}

/// Sends a subcommand's failure as a reply, so that the plugin can say it once for all services.
pub(super) fn conclude(result: Result<ExitCode, Failure>) -> ExitCode {
    result.unwrap_or_else(|error| {
        let _ = reply(json!({"error": error.to_string()}));
        ExitCode::FAILURE
    })
}
