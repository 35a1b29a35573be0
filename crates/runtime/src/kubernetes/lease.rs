//! Leader election on ACK's Lease, with ACK's timings, so that the two never lead at once.
//!
//! Clocks of different machines are never compared: a Lease has expired when this process has seen it unchanged for
//! its whole duration.

use std::sync::Arc;
use std::time::Duration;

use http::Method;
use serde_json::{Value, json};
use tack_api::description::Service;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use super::{ApiError, ApiServer, Body, JSON, Resource, decode, timestamp};
use crate::config::Config;
use crate::fence::Fence;
use crate::metrics::{METRICS, labels};

const LEASE_SECONDS: u32 = 15;
/// Writes stop this long after the last renewal was sent, which leaves those in flight five seconds to land.
const RIGHT_TO_WRITE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(2);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(4);
const POD_NAMESPACE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";

pub struct Lease {
    api: ApiServer,
    fence: Arc<Fence>,
    namespace: String,
    name: String,
    identity: String,
    /// The Lease as last seen, and since when its spec has been so.
    seen: Option<(Value, Instant)>,
}

impl Lease {
    pub fn new(api: ApiServer, service: &Service, config: &Config, fence: Arc<Fence>) -> Self {
        let of_pod = || std::fs::read_to_string(POD_NAMESPACE).ok().map(|text| text.trim().to_owned());
        let namespace =
            config.leader_election_namespace.clone().or_else(of_pod).unwrap_or(config.system_namespace.clone());
        let host = std::env::var("HOSTNAME").unwrap_or("tack".into());
        let identity = format!("{host}_{}-{:016x}", std::process::id(), fastrand::u64(..));
        Self { api, fence, namespace, name: format!("ack-{}", service.group), identity, seen: None }
    }

    /// Takes and renews the Lease for good, keeping the fence and `leading` in step with it.
    pub async fn campaign(&mut self, leading: &watch::Sender<bool>) {
        let gauge = METRICS.leader.get_or_create_owned(&labels(&[("name", &self.name)]));
        info!(lease = self.name, namespace = self.namespace, identity = self.identity, "waiting for the Lease");
        let mut is_failing = false;
        loop {
            let began = Instant::now();
            let attempt = timeout(ATTEMPT_TIMEOUT, self.try_to_hold()).await;
            let held = attempt.unwrap_or_else(|_| Err(ApiError::local("the API server did not answer in time")));
            let had_lapsed = self.fence.check().is_err();
            match &held {
                Ok(true) => self.fence.open_until(began + RIGHT_TO_WRITE),
                Ok(false) => self.fence.close(),
                Err(error) if !is_failing => warn!(%error, lease = self.name, "the Lease cannot be read or written"),
                Err(_) => {}
            }
            is_failing = held.is_err();
            let leads = self.fence.check().is_ok();
            gauge.set(leads.into());
            // After a lapse another process may have led, so it is a new term even if we never saw the Lease go.
            if leads != *leading.borrow() || (leads && had_lapsed) {
                info!(lease = self.name, "{}", if leads { "leading" } else { "the Lease is lost; standing by" });
                leading.send_replace(leads);
            }
            sleep(RETRY).await;
        }
    }

    /// Lets a standby take over at once. Writes must have stopped.
    pub async fn release(&mut self) {
        let release = async {
            // A renewal may have been cut short, so the version at hand is not to be trusted.
            self.read().await?;
            match self.held_lease() {
                Some(lease) => self.write(Some(lease), json!({"holderIdentity": "", "leaseDurationSeconds": 1})).await,
                None => Ok(false),
            }
        };
        if !matches!(timeout(RETRY, release).await, Ok(Ok(_))) {
            warn!(lease = self.name, "the Lease was not released, so it will have to expire");
        }
    }

    async fn try_to_hold(&mut self) -> Result<bool, ApiError> {
        let renewal = json!({"renewTime": timestamp(6)});
        if let Some(lease) = self.held_lease()
            && self.write(Some(lease), renewal.clone()).await?
        {
            return Ok(true);
        }
        self.read().await?;
        if let Some(lease) = self.held_lease() {
            return self.write(Some(lease), renewal).await;
        }
        if self.seen.as_ref().is_some_and(|(lease, since)| !is_free(&lease["spec"], since.elapsed())) {
            return Ok(false);
        }
        let lease = self.seen.as_ref().map(|(lease, _)| lease.clone());
        let transitions = lease.as_ref().map_or(0, |lease| lease["spec"]["leaseTransitions"].as_i64().unwrap_or(0) + 1);
        let claim = json!({
            "holderIdentity": self.identity, "leaseDurationSeconds": LEASE_SECONDS, "leaseTransitions": transitions,
            "acquireTime": timestamp(6), "renewTime": timestamp(6),
        });
        self.write(lease, claim).await
    }

    fn held_lease(&self) -> Option<Value> {
        self.seen
            .as_ref()
            .map(|(lease, _)| lease)
            .filter(|lease| lease["spec"]["holderIdentity"] == *self.identity)
            .cloned()
    }

    async fn read(&mut self) -> Result<(), ApiError> {
        match self.api.send(Method::GET, &leases().path(&self.namespace, &self.name), None).await {
            Ok(reply) => self.note(decode(&reply)?),
            Err(error) if error.is_not_found() => self.seen = None,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Updates `lease`, or creates one, with the members of `changes` in its spec. False if someone else came first.
    async fn write(&mut self, lease: Option<Value>, changes: Value) -> Result<bool, ApiError> {
        let (method, path) = match lease {
            Some(_) => (Method::PUT, leases().path(&self.namespace, &self.name)),
            None => (Method::POST, leases().collection(&self.namespace)),
        };
        let is_update = lease.is_some();
        let mut lease = lease.unwrap_or_else(
            || json!({"apiVersion": leases().api_version(), "kind": "Lease", "metadata": {"name": self.name}}),
        );
        for (member, value) in changes.as_object().into_iter().flatten() {
            tack_api::description::Path::from("spec").join(member).set(&mut lease, value.clone());
        }
        match self.api.send(method, &path, Some(Body::new(JSON, &lease))).await {
            Ok(reply) => self.note(decode(&reply)?),
            Err(error) if error.code == Some(409) || (is_update && error.is_not_found()) => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    fn note(&mut self, lease: Value) {
        let unchanged_since =
            self.seen.take().filter(|(before, _)| before["spec"] == lease["spec"]).map(|(_, since)| since);
        self.seen = Some((lease, unchanged_since.unwrap_or_else(Instant::now)));
    }
}

fn leases() -> Resource {
    Resource::built_in("coordination.k8s.io", "leases")
}

fn is_free(spec: &Value, unchanged_for: Duration) -> bool {
    let duration = Duration::from_secs(spec["leaseDurationSeconds"].as_u64().unwrap_or(LEASE_SECONDS.into()));
    spec["holderIdentity"].as_str().is_none_or(str::is_empty) || unchanged_for > duration
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lease_is_free_once_released_or_unchanged_for_its_holders_duration() {
        let held =
            json!({"holderIdentity": "other", "leaseDurationSeconds": 60, "renewTime": "2001-01-01T00:00:00.000000Z"});
        assert!(!is_free(&held, Duration::from_secs(59)));
        assert!(is_free(&held, Duration::from_secs(61)));
        assert!(is_free(&json!({"holderIdentity": ""}), Duration::ZERO));
    }

    #[tokio::test(start_paused = true)]
    async fn the_right_to_write_lapses_by_itself() {
        let fence = Fence::closed("standby");
        fence.open_until(Instant::now() + RIGHT_TO_WRITE);
        assert_eq!(fence.check(), Ok(()));
        sleep(RIGHT_TO_WRITE).await;
        assert_eq!(fence.check(), Err("standby"));
    }
}
