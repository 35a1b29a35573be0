//! The engine behind a pipe, for `make survey`: it serves a description, with no SDK crate.
//!
//! Each line of input is an order about one object, and is answered with the object. Before that, each call to AWS
//! goes out as a line, and the next line of input is its reply. `tests/survey/engine.py` is the other end.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tack_api::description::Service;
use tack_engine::{Aws, AwsError, ErrorClass, Memory, Reconciler, Scope, Session, Settings, Trigger, text};

use crate::cluster::{ClusterView, Store, key_of};
use crate::tape::Tape;

fn next_line() -> Option<Value> {
    serde_json::from_str(&std::io::stdin().lines().next()?.ok()?).ok()
}

struct Pipe;

impl Aws for Pipe {
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        Box::pin(async move {
            println!("{}", json!({"call": operation, "input": input}));
            let mut answer = next_line().expect("a call is answered");
            let Some(code) = answer["code"].as_str() else { return Ok(answer["reply"].take()) };
            let class = if answer["refused"] == true { ErrorClass::Rejected } else { ErrorClass::Unknown };
            Err(AwsError { code: code.into(), message: text(&answer["message"]).into(), class })
        })
    }
}

async fn serve(service: &Service) {
    let scope = Scope { account: "123456789012".into(), region: "us-west-2".into(), partition: "aws".into() };
    let session = Arc::new(Session::new(Arc::new(Pipe), scope));
    let settings = Settings { cluster_id: "survey".into(), ..Settings::default() };
    let (store, mut memories) = (Mutex::new(Store::default()), BTreeMap::<_, Memory>::new());
    while let Some(order) = next_line() {
        let kind = service.kinds.iter().find(|kind| order["kind"] == *kind.kind).expect("the service has the kind");
        let (key, with) = (key_of(service, kind, text(&order["name"])), &order["with"]);
        let mut answer = json!({});
        match text(&order["do"]) {
            "secret" => {
                let place = (text(&with["name"]).into(), text(&with["key"]).into());
                store.lock().secrets.insert(place, text(&with["value"]).into());
            }
            "create" => store.lock().create(&key, kind, with),
            "patch" => drop(store.lock().patch(&key, with).expect("the object takes the edit")),
            "delete" => store.lock().delete(&key),
            "wait" => store.lock().elapsed += Duration::from_secs(with.as_u64().unwrap_or_default()),
            "restart" => memories.clear(),
            "reconcile" => {
                let trigger = match text(with) {
                    "change" => Trigger::Change,
                    "resync" => Trigger::Resync,
                    _ => Trigger::Wake,
                };
                let object = store.lock().watched(&key).expect("the object exists");
                let view = ClusterView { store: &store, tape: &Tape::default(), key: &key, session: session.clone() };
                let reconciler = Reconciler { service, kind, hooks: &[], settings: &settings };
                let memory = memories.entry(key.clone()).or_default();
                let outcome = reconciler.reconcile(&view, object, memory, trigger).await;
                store.lock().elapsed += outcome.next.unwrap_or_default();
                answer = json!({"verdict": format!("{:?}", outcome.verdict), "again": outcome.next.is_some()});
            }
            unknown => panic!("no order is called `{unknown}`"),
        }
        answer["object"] = json!(store.lock().objects.get(&key));
        println!("{answer}");
    }
}

/// Serves standard input until it ends. `description` is the text of a service's `description.json`.
pub fn serve_pipe(description: &str) {
    let service = serde_json::from_str(description).expect("the generator wrote the description");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    runtime.expect("a runtime starts").block_on(tokio::task::unconstrained(serve(&service)));
}
