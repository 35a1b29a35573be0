//! The AWS service that `description.yaml` describes, and STS.

use std::collections::BTreeMap;

use aws_config::identity::IdentityCache;
use aws_config::retry::RetryConfig;
use aws_config::{AppName, BehaviorVersion};
use aws_credential_types::Credentials;
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use futures::future::BoxFuture;
use serde_json::{Value, json};
use tack_api::names::OWNER_TAG;
use tack_engine::{AwsError, ErrorClass};
use tack_engine::{items, text};
use tack_runtime::sdk::{CallError, Client, SdkConfig};

use crate::weather::{Fault, carry};
use crate::world::{self, Process, World};

/// A role that no object made, though one asks for its name.
pub const STRANGER: &str = "stranger";

#[derive(Default)]
pub struct Account {
    /// By ID or name.
    pub resources: BTreeMap<String, Value>,
    made: usize,
}

pub fn config(process: Process) -> SdkConfig {
    SdkConfig::builder()
        .behavior_version(BehaviorVersion::latest())
        .app_name(AppName::new(process.to_string()).unwrap())
        .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
            "dummy",
            "dummy",
            None,
            None,
            "simulation",
        )))
        .endpoint_url("http://127.0.0.1:1")
        .http_client(http_client_fn(|_, _| SharedHttpConnector::new(Sts)))
        .identity_cache(IdentityCache::no_cache())
        .retry_config(RetryConfig::disabled())
        .build()
}

pub fn connect(config: &SdkConfig, _: tack_runtime::sdk::ClientOptions) -> Box<dyn Client> {
    Box::new(Fake(config.app_name().unwrap().as_ref().parse().unwrap()))
}

#[derive(Debug)]
struct Sts;

impl HttpConnector for Sts {
    fn call(&self, _: HttpRequest) -> HttpConnectorFuture {
        let result = "<GetCallerIdentityResult><Account>123456789012</Account></GetCallerIdentityResult>";
        let body = format!("<GetCallerIdentityResponse>{result}</GetCallerIdentityResponse>");
        HttpConnectorFuture::ready(Ok(HttpResponse::new(200.try_into().unwrap(), body.into())))
    }
}

struct Fake(Process);

impl Client for Fake {
    fn call<'a>(&'a self, operation: &'a str, input: Value) -> BoxFuture<'a, Result<Value, CallError>> {
        let (world, process, operation) = (world::current(), self.0, operation.to_owned());
        let fault = world.lock().weather.fault();
        let effect = move |world: &mut World| {
            world.note(format_args!("process {process}: {operation} {fault:?} {input}"));
            match fault {
                Some(Fault::Fail) => Err(("InternalError", ErrorClass::Unknown)),
                Some(Fault::TurnAway) => Err(("Throttling", ErrorClass::Throttled)),
                _ => world
                    .account
                    .read(&operation, &input)
                    .unwrap_or_else(|| {
                        world.check_call(process, &operation, &input);
                        world.account.write(&operation, &input)
                    })
                    .map_err(|code| (code, ErrorClass::Rejected)),
            }
        };
        Box::pin(async move {
            let reply = carry(world, fault, effect).await.unwrap_or(Err(("Timeout", ErrorClass::Unknown)));
            let error = |(code, class): (&str, _)| AwsError { code: code.into(), message: "simulated".into(), class };
            reply.map_err(|failure| CallError { error: error(failure), http_status: None })
        })
    }
}

type Answer = Result<Value, &'static str>;

impl Account {
    pub fn new() -> Self {
        let mut account = Self::default();
        account.write("CreateRole", &json!({"id": STRANGER})).unwrap();
        account
    }

    /// The resources that carry the owner tag of the object of this name.
    pub fn owned_by<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Value> {
        self.resources.values().filter(move |resource| owner(resource) == name)
    }

    /// Nothing if the operation is a write.
    fn read(&self, operation: &str, input: &Value) -> Option<Answer> {
        let passes = |resource: &&Value| {
            items(&input["filters"]).iter().all(|filter| {
                let held = if filter["name"] == "id" { &resource["id"] } else { &resource["tags"][OWNER_TAG] };
                items(&filter["values"]).contains(held)
            })
        };
        let found = || Value::from_iter(self.resources.values().filter(passes).cloned());
        Some(match operation {
            "DescribeNetworks" => Ok(json!({"networks": found()})),
            "ListRoles" => Ok(json!({"roles": found()})),
            "GetRole" => self.resources.get(text(&input["id"])).map(|role| json!({"role": role})).ok_or("NotFound"),
            _ => return None,
        })
    }

    fn write(&mut self, operation: &str, input: &Value) -> Answer {
        let id = text(&input["id"]);
        match operation {
            "CreateRole" if self.resources.contains_key(id) => Err("AlreadyExists"),
            "CreateRole" | "CreateNetwork" => {
                self.made += 1;
                let id = if id.is_empty() { format!("net-{}", self.made) } else { id.to_owned() };
                let mut resource = json!({"id": id, "arn": format!("arn:aws:fake:::{id}"), "serial": self.made});
                json_patch::merge(&mut resource, input);
                self.resources.insert(id, resource.clone());
                Ok(resource)
            }
            "Delete" if self.resources.values().any(|resource| resource["networkID"] == id) => Err("InUse"),
            "Delete" => self.resources.remove(id).ok_or("NotFound"),
            _ => change(self.resources.get_mut(id).ok_or("NotFound")?, operation, input).map(|()| json!({})),
        }
    }
}

fn change(resource: &mut Value, operation: &str, input: &Value) -> Result<(), &'static str> {
    let mut rules = items(&resource["rules"]).to_vec();
    let position = rules.iter().position(|rule| *rule == input["rule"]);
    match operation {
        "AddRule" if position.is_some() => return Err("Duplicate"),
        "AddRule" => rules.push(input["rule"].clone()),
        "RemoveRule" => drop(rules.remove(position.ok_or("NotFound")?)),
        "Untag" => items(&input["keys"])
            .iter()
            .for_each(|key| json_patch::merge(resource, &json!({"tags": {text(key): null}}))),
        _ => json_patch::merge(resource, input),
    }
    resource["rules"] = rules.into();
    Ok(())
}

/// The name of the object whose owner tag a resource, or a create's input, carries.
pub fn owner(resource: &Value) -> &str {
    text(&resource["tags"][OWNER_TAG]).rsplit('/').next().unwrap_or_default()
}
