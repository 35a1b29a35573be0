//! What namespaces, role maps and selectors say, and the choice that follows from it. No I/O.

use std::collections::BTreeMap;

use tack_api::description::Service;
use tack_api::names::annotation;
use tack_engine::{Absence, Metadata, Unanswered, Unplaced};

use super::selector::Selector;
use crate::aws::RoleArn;
use crate::config::{Config, values};

pub(super) const ACCOUNT_MAP: &str = "ack-role-account-map";
pub(super) const TEAM_MAP: &str = "ack-role-team-map";

const DEFAULT_REGION: &str = "services.k8s.aws/default-region";
const ENDPOINT: &str = "services.k8s.aws/endpoint-url";
const OWNER_ACCOUNT: &str = "services.k8s.aws/owner-account-id";
const TEAM: &str = "services.k8s.aws/team-id";
const SYSTEM_NAMESPACES: [&str; 3] = ["kube-system", "kube-public", "kube-node-lease"];

pub(super) type Texts = BTreeMap<String, String>;

/// A role, and the words in which status tells why it was chosen.
pub type Selected = (RoleArn, String);

/// Where an object's calls are to go.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub role: Role,
    pub region: String,
    pub endpoint: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Own,
    Selected(Selected),
    /// Only the object's status names an account. Unless that is the controller's own, it needs the map's entry.
    OfAccount {
        account: String,
        mapped: Result<Selected, Unanswered>,
    },
}

/// The objects of one watched collection, by name.
pub(super) struct Known<T> {
    pub items: BTreeMap<String, T>,
    pub listing: ListState,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ListState {
    Awaited,
    Failed(Absence),
    Complete,
}

/// What matters of a namespace.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Namespace {
    pub annotations: Texts,
    pub labels: Texts,
}

/// Everything besides an object that decides where it is placed. What is not known gives an error, never a default.
pub struct Mapping {
    service: &'static Service,
    config: &'static Config,
    pub(super) namespaces: Known<Namespace>,
    pub(super) account_map: Known<Texts>,
    pub(super) team_map: Known<Texts>,
    pub(super) selectors: Known<Selector>,
}

impl<T> Known<T> {
    fn new(is_watched: bool) -> Self {
        Self { items: BTreeMap::new(), listing: if is_watched { ListState::Awaited } else { ListState::Complete } }
    }

    fn all(&self, what: &str) -> Result<&BTreeMap<String, T>, Unanswered> {
        match &self.listing {
            ListState::Complete => Ok(&self.items),
            ListState::Awaited => Err(Unanswered(format!("{what} has not been read yet"))),
            ListState::Failed(why) => Err(Unanswered(format!("{what} {why}"))),
        }
    }
}

impl Mapping {
    pub(super) fn new(service: &'static Service, config: &'static Config) -> Self {
        let accounts = &config.accounts;
        Self {
            service,
            config,
            namespaces: Known::new(true),
            account_map: Known::new(accounts.role_maps),
            team_map: Known::new(accounts.role_maps && accounts.team_level),
            selectors: Known::new(accounts.role_selectors),
        }
    }

    pub fn choose(&self, kind: &str, object: &Metadata, status_account: Option<&str>) -> Result<Choice, Unplaced> {
        let unheeded = Namespace::default();
        let namespace =
            if self.heeds(&object.namespace) { self.namespace(&object.namespace).map_err(no_role)? } else { &unheeded };
        let refuse = |name: &'static str| move |problem| Unplaced::Refused(format!("annotation {name}: {problem}"));
        let region = match (set(&object.annotations, annotation::REGION), set(&namespace.annotations, DEFAULT_REGION)) {
            (Some(region), _) => values::region(region).map_err(refuse(annotation::REGION))?,
            (None, Some(region)) => values::region(region).map_err(refuse(DEFAULT_REGION))?,
            (None, None) => self.config.aws.region.clone(),
        };
        let endpoint = match set(&namespace.annotations, ENDPOINT) {
            Some(url) => Some(values::endpoint(url, self.config.aws.allow_http).map_err(refuse(ENDPOINT))?),
            None => self.config.aws.endpoint.clone(),
        };
        let role = if self.config.accounts.role_selectors {
            self.role_by_selector(kind, object, namespace)?
        } else if self.config.accounts.role_maps {
            self.role_by_map(namespace, status_account).map_err(no_role)?
        } else {
            Role::Own
        };
        Ok(Choice { role, region, endpoint })
    }

    /// See [`Cluster::namespace_deletion_policy`](tack_engine::Cluster::namespace_deletion_policy).
    pub fn deletion_policy(&self, namespace: &str) -> Result<Option<String>, Unanswered> {
        if !self.heeds(namespace) && self.namespaces.listing == ListState::Failed(Absence::Forbidden) {
            return Ok(None);
        }
        Ok(self.deletion_policy_in(namespace, &self.namespace(namespace)?.annotations))
    }

    /// The deletion policy of a namespace that has these annotations.
    pub fn deletion_policy_in(&self, namespace: &str, annotations: &Texts) -> Option<String> {
        let policy = set(annotations, &format!("{}/deletion-policy", self.service.group));
        // Where ACK ignores the annotation, heeding it must not turn a retain into a delete.
        policy.filter(|policy| self.heeds(namespace) || *policy != "delete").map(String::from)
    }

    /// Whether every list has either ended or failed.
    pub(super) fn has_answers(&self) -> bool {
        let listings =
            [&self.namespaces.listing, &self.account_map.listing, &self.team_map.listing, &self.selectors.listing];
        !listings.contains(&&ListState::Awaited)
    }

    /// ACK's rule. Heeding more namespaces would move objects that exist to another account or region.
    fn heeds(&self, namespace: &str) -> bool {
        let Config { accounts, shard, .. } = self.config;
        accounts.role_selectors
            || (accounts.role_maps && shard.namespaces.len() != 1 && !SYSTEM_NAMESPACES.contains(&namespace))
    }

    fn namespace(&self, name: &str) -> Result<&Namespace, Unanswered> {
        let what = format!("namespace {name}");
        self.namespaces.all(&what)?.get(name).ok_or_else(|| Unanswered(format!("{what} has not been seen yet")))
    }

    fn role_by_selector(&self, kind: &str, object: &Metadata, namespace: &Namespace) -> Result<Role, Unplaced> {
        let selectors = self.selectors.all("IAMRoleSelector").map_err(no_role)?;
        let matches = |selector: &Selector| selector.matches(&self.service.group, kind, object, &namespace.labels);
        match selectors.iter().filter(|(_, selector)| matches(selector)).collect::<Vec<_>>()[..] {
            [] => Ok(Role::Own),
            [(name, Selector { role, version, .. })] => {
                let reason = format!("roleARN: {}, selectorName: {name}, selectorResourceVersion: {version}", role.arn);
                Ok(Role::Selected((role.clone(), reason)))
            }
            ref several => {
                let names: Vec<_> = several.iter().map(|(name, _)| name.as_str()).collect();
                Err(Unplaced::Refused(format!(
                    "multiple ({}) matching IAMRoleSelectors found: {}",
                    names.len(),
                    names.join(", ")
                )))
            }
        }
    }

    fn role_by_map(&self, namespace: &Namespace, status_account: Option<&str>) -> Result<Role, Unanswered> {
        let of_account = |account| self.look_up(&self.account_map, ACCOUNT_MAP, account);
        let team = set(&namespace.annotations, TEAM).filter(|_| self.config.accounts.team_level);
        match (team, set(&namespace.annotations, OWNER_ACCOUNT), status_account) {
            (Some(team), _, _) => self.look_up(&self.team_map, TEAM_MAP, team).map(Role::Selected),
            (None, Some(account), _) => of_account(account).map(Role::Selected),
            (None, None, Some(account)) if !account.is_empty() => {
                Ok(Role::OfAccount { account: account.into(), mapped: of_account(account) })
            }
            _ => Ok(Role::Own),
        }
    }

    fn look_up(&self, map: &Known<Texts>, map_name: &str, id: &str) -> Result<Selected, Unanswered> {
        let find = || -> Result<Selected, Unanswered> {
            let entries = map
                .all("CARM configmap")?
                .get(map_name)
                .ok_or_else(|| Unanswered("CARM configmap not found".into()))?;
            let for_service = entries.get_key_value(&format!("{}.{id}", self.service.name));
            let for_service = for_service.filter(|(_, arn)| self.config.accounts.service_level && !arn.is_empty());
            let (key, arn) = for_service
                .or(entries.get_key_value(id))
                .ok_or_else(|| Unanswered("key not found in CARM configmap".into()))?;
            if arn.is_empty() {
                return Err(Unanswered("role value is empty in CARM configmap".into()));
            }
            let role = RoleArn::parse(arn).map_err(|bad| Unanswered(bad.0))?;
            let reason = format!("roleARN: {}, configMap: {map_name}, key: {key}", role.arn);
            Ok((role, reason))
        };
        find().map_err(|cause| {
            Unanswered(format!("retrieving role ARN for account/team ID {id:?} from {map_name:?} configmap: {cause}"))
        })
    }
}

pub(super) fn no_role(cause: Unanswered) -> Unplaced {
    Unplaced::RoleUnavailable(cause.0)
}

/// An empty annotation counts as unset.
fn set<'a>(annotations: &'a Texts, name: &str) -> Option<&'a str> {
    annotations.get(name).map(String::as_str).filter(|value| !value.is_empty())
}
