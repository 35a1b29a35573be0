//! The API server's HTTP interface, as far as a controller uses it.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{StreamExt, future};
use http::{Method, Response};
use http_body_util::StreamBody;
use hyper::body::{Bytes, Frame};
use kube::client::Body;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::store::{GROUP, PLURALS, has_finalizer, is_deleting};
use crate::weather::{Fault, carry, latency};
use crate::world::{self, Process, Shared, World};

type Reply = Response<StreamBody<BoxStream<'static, Result<Frame<Bytes>, Infallible>>>>;

struct Request {
    process: Process,
    method: Method,
    /// Empty for discovery.
    plural: String,
    name: String,
    query: BTreeMap<String, String>,
    body: Value,
}

pub fn client(world: Shared, process: Process) -> kube::Client {
    let serve = move |request: http::Request<Body>| {
        let world = world.clone();
        async move {
            let request = Request::read(process, request).await;
            let fault = {
                let weather = &world.lock().weather;
                let is_cut_off = weather.partitions.get(&process).is_some_and(|until| Instant::now() < *until);
                let is_broken_watch =
                    request.query.contains_key("watch") && Instant::now() < weather.watches_fail_until;
                (!is_cut_off).then(|| if is_broken_watch { Some(Fault::Fail) } else { weather.fault() })
            };
            let Some(fault) = fault else { return future::pending().await };
            carry(world, fault, move |world| request.answer(world, fault)).await.ok_or("the connection was reset")
        }
    };
    kube::Client::new(tower::service_fn(serve), "default")
}

impl Request {
    async fn read(process: Process, request: http::Request<Body>) -> Self {
        let (head, body) = request.into_parts();
        let path: Vec<_> = head.uri.path().split('/').collect();
        let (plural, name) = match &path[if path[1] == "api" { 3 } else { 4 }..] {
            ["namespaces", _, plural, rest @ ..] | [plural, rest @ ..] => (*plural, rest.first().copied()),
            [] => ("", None),
        };
        let pairs = head.uri.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        Self {
            process,
            plural: plural.into(),
            name: name.unwrap_or_default().into(),
            query: pairs.map(|(key, value)| (key.into(), value.into())).collect(),
            body: serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap_or_default(),
            method: head.method,
        }
    }

    fn answer(self, world: &mut World, fault: Option<Fault>) -> Reply {
        let Self { process, method, plural, name, .. } = &self;
        let answer = match (method.as_str(), plural.as_str()) {
            _ if fault == Some(Fault::Fail) => Err(status(500, "InternalError", name)),
            // If discovery gave a 404 too, nothing could tell that from a missing CRD.
            ("GET", "") => Ok(discovery()),
            _ if fault == Some(Fault::TurnAway) => Err((404, "404 page not found".into())),
            ("GET", _) if self.query.contains_key("watch") => return self.watch(world),
            ("GET", _) if name.is_empty() => Ok(self.list(world)),
            ("GET", _) => self.stored(world),
            (_, "leases") => self.write_lease(world),
            (_, "events") => Ok(world.record_event(*process, &self.body)),
            _ => self.patch(world, fault),
        };
        let (code, text) = answer.map_or_else(|failure| failure, |object| (200, object.to_string()));
        if PLURALS.contains(&plural.as_str()) {
            world.note(format_args!("process {process}: {method} {plural}/{name} {code} {fault:?} {}", self.body));
        }
        let body = stream::once(future::ok(Frame::data(text.into())));
        Response::builder().status(code).body(StreamBody::new(body.boxed())).unwrap()
    }

    fn stored(&self, world: &World) -> Result<Value, (u16, String)> {
        world.store.get(&self.plural, &self.name).cloned().ok_or_else(|| status(404, "NotFound", &self.name))
    }

    fn list(&self, world: &mut World) -> Value {
        if let Some(token) = self.query.get("continue") {
            return world.store.next_page(token.parse().unwrap());
        }
        let stale = world.stale_lists.remove(&(self.process, self.plural.clone()));
        let snapshot = stale.unwrap_or_else(|| world.store.snapshot(&self.plural));
        world.store.first_page(snapshot)
    }

    fn watch(&self, world: &mut World) -> Reply {
        let number = |name: &str| self.query[name].parse().unwrap();
        let (lines, end) = world.store.watch(self.process, &self.plural, number("resourceVersion"));
        let timeout = Duration::from_secs(number("timeoutSeconds"));
        tokio::spawn(async move {
            sleep(timeout).await;
            end(&mut world::current().lock().store);
        });
        let frames = lines.then(async |line| {
            sleep(latency()).await;
            Ok(Frame::data((line + "\n").into()))
        });
        Response::new(StreamBody::new(frames.boxed()))
    }

    fn write_lease(&self, world: &mut World) -> Result<Value, (u16, String)> {
        let (lease, name) = (&self.body, self.body["metadata"]["name"].as_str().unwrap());
        let before = world.store.get("leases", name).cloned().unwrap_or_default();
        if before["metadata"]["resourceVersion"] != lease["metadata"]["resourceVersion"] {
            return Err(status(409, "Conflict", name));
        }
        if lease["spec"]["holderIdentity"] == "" {
            world.leader = None;
            world.note(format_args!("process {} releases the Lease", self.process));
        } else if before["spec"]["acquireTime"] != lease["spec"]["acquireTime"] {
            (world.leader, world.term) = (Some(self.process), world.term + 1);
            world.note(format_args!("process {} takes the Lease", self.process));
        }
        Ok(if before.is_null() {
            world.store.create("leases", lease.clone())
        } else {
            world.store.put("leases", lease.clone())
        })
    }

    fn patch(&self, world: &mut World, fault: Option<Fault>) -> Result<Value, (u16, String)> {
        if fault == Some(Fault::Conflict) {
            let untouched = self.stored(world)?;
            world.store.put(&self.plural, untouched);
        }
        let before = self.stored(world)?;
        let (mut after, invalid) = (before.clone(), || status(422, "Invalid", &self.name));
        if self.body.is_array() {
            let patch: json_patch::Patch = serde_json::from_value(self.body.clone()).unwrap();
            json_patch::patch(&mut after, &patch).map_err(|_| invalid())?;
        } else {
            json_patch::merge(&mut after, &self.body);
        }
        if after["metadata"]["resourceVersion"] != before["metadata"]["resourceVersion"] {
            return Err(status(409, "Conflict", &self.name));
        }
        let gains_finalizer = is_deleting(&before) && !has_finalizer(&before) && has_finalizer(&after);
        if after["metadata"]["uid"] != before["metadata"]["uid"] || gains_finalizer {
            return Err(invalid());
        }
        let after = world.store.put(&self.plural, after);
        world.check_object_write(self.process, &before, &after);
        Ok(after)
    }
}

fn status(code: u16, reason: &str, name: &str) -> (u16, String) {
    (
        code,
        json!({"kind": "Status", "code": code, "reason": reason, "message": reason, "details": {"name": name}})
            .to_string(),
    )
}

fn discovery() -> Value {
    let served =
        |name| json!({"name": name, "singularName": "", "kind": "", "namespaced": true, "verbs": ["create", "list"]});
    json!({"groupVersion": format!("{GROUP}/v1alpha1"), "resources": PLURALS.map(served)})
}
