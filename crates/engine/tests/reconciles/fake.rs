//! The AWS service that `description.yaml` describes.

use std::collections::BTreeMap;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tack_api::names::OWNER_TAG;
use tack_engine::{Aws, AwsError, ErrorClass};
use tack_engine::{items, text};

use crate::cluster::merge;
use crate::tape::{Channel, Tape, Timing};

pub const PAGE_SIZE: usize = 40;

tokio::task_local! {
    pub static URGENT: ();
}

#[derive(Default)]
pub struct Fake {
    pub tape: Tape,
    pub account: Mutex<Account>,
    past: Mutex<Account>,
}

#[derive(Clone, Default)]
pub struct Account {
    /// By ID or name.
    pub resources: BTreeMap<String, Value>,
    /// Operations that are rejected, and with which code. The message quotes the input.
    pub rejected: BTreeMap<&'static str, &'static str>,
    /// Operations that succeed and change nothing.
    pub ignored: Vec<&'static str>,
    pub ignores_filters: bool,
    /// Reads show no resource.
    pub hidden: bool,
    /// The most letters that a resource's rules may have in all.
    pub quota: Option<usize>,
    /// Rules are stored, and found, in lower case.
    pub lowers_rules: bool,
    made: usize,
}

impl Aws for Fake {
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        let reads = ["Describe", "Get", "List"].iter().any(|verb| operation.starts_with(verb));
        let channel = if reads { Channel::AwsRead } else { Channel::AwsWrite };
        Box::pin(self.tape.call(channel, operation, input.clone(), move |input, timing: Timing| async move {
            if timing.remember {
                *self.past.lock() = self.account.lock().clone();
            }
            let reply = if timing.from_past { &self.past } else { &self.account }.lock().answer(operation, &input);
            reply.map_err(|code| AwsError {
                code: code.into(),
                message: input.to_string(),
                class: ErrorClass::Rejected,
            })
        }))
    }

    fn is_urgent(&self) -> bool {
        URGENT.try_get().is_ok()
    }
}

impl Account {
    fn answer(&mut self, operation: &str, input: &Value) -> Result<Value, &'static str> {
        if let Some(code) = self.rejected.get(operation) {
            return Err(code);
        }
        let id = text(&input["id"]);
        let mut input = input.clone();
        if self.lowers_rules && operation.ends_with("Rule") {
            input["rule"] = text(&input["rule"]).to_lowercase().into();
        }
        let input = &input;
        let has_token = |resource: &&Value| input["nonce"].is_string() && resource["nonce"] == input["nonce"];
        match operation {
            "CreateNetwork" if let Some(made) = self.resources.values().find(has_token) => {
                Ok(json!({"id": made["id"]}))
            }
            _ if self.ignored.contains(&operation) => Ok(json!({})),
            "CreateRole" if self.resources.contains_key(id) => Err("AlreadyExists"),
            "CreateRole" | "CreateNetwork" => {
                self.made += 1;
                let id = if id.is_empty() { format!("net-{}", self.made) } else { id.to_owned() };
                let mut resource = json!({"id": id, "arn": format!("arn:aws:fake:::{id}"), "serial": self.made});
                merge(&mut resource, input);
                self.resources.insert(id.clone(), resource);
                Ok(json!({"id": id, "serial": self.made}))
            }
            "AddRule" if self.quota.is_some_and(|quota| self.letters(id) + text(&input["rule"]).len() > quota) => {
                Err("LimitExceeded")
            }
            "DescribeNetworks" => Ok(self.page("networks", input)),
            "ListRoles" => Ok(self.page("roles", input)),
            "GetRole" => Ok(json!({"role": self.resources.get(id).filter(|_| !self.hidden).ok_or("NotFound")?})),
            "ListUsers" => Ok(self.resources.get(id).cloned().unwrap_or_default()),
            "DeleteRole" if self.resources.get(id).is_some_and(|role| !items(&role["rules"]).is_empty()) => {
                Err("InUse")
            }
            "DeleteRole" | "DeleteNetwork" => self.resources.remove(id).ok_or("NotFound"),
            _ => change(self.resources.get_mut(id).ok_or("NotFound")?, operation, input).map(|()| json!({})),
        }
    }

    fn letters(&self, id: &str) -> usize {
        self.resources.get(id).map_or(0, |resource| items(&resource["rules"]).iter().map(|rule| text(rule).len()).sum())
    }

    fn page(&self, member: &str, input: &Value) -> Value {
        let passes = |resource: &&Value| {
            items(&input["filters"]).iter().all(|filter| {
                let held = if filter["name"] == "id" { &resource["id"] } else { &resource["tags"][OWNER_TAG] };
                self.ignores_filters || items(&filter["values"]).contains(held)
            })
        };
        let found: Vec<_> = self.resources.values().filter(|_| !self.hidden).filter(passes).collect();
        let start = text(&input["token"]).parse().unwrap_or(0);
        let end = found.len().min(start + PAGE_SIZE);
        json!({member: found[start..end], "next": (end < found.len()).then(|| end.to_string())})
    }
}

fn change(resource: &mut Value, operation: &str, input: &Value) -> Result<(), &'static str> {
    let mut rules = items(&resource["rules"]).to_vec();
    let position = rules.iter().position(|rule| *rule == input["rule"]);
    match operation {
        "AddRule" if position.is_some() => return Err("Duplicate"),
        "AddRule" => rules.push(input["rule"].clone()),
        "RemoveRule" => drop(rules.remove(position.ok_or("NotFound")?)),
        "Untag" => items(&input["keys"]).iter().for_each(|key| merge(resource, &json!({"tags": {text(key): null}}))),
        _ => merge(resource, input),
    }
    if operation == "AddVersion" {
        resource["versions"] = (resource["versions"].as_u64().unwrap_or(0) + 1).into();
    }
    if operation.ends_with("Rule") {
        resource["rules"] = rules.into();
    }
    Ok(())
}
