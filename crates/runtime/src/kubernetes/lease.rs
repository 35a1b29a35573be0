//! Leader election on ACK's Lease, with ACK's timings, so that the two never lead at once.
//!
//! Clocks of different machines are never compared: a Lease has expired when this process has seen it unchanged for
//! its whole duration.

use std::time::Duration;

use k8s_openapi::api::coordination::v1::{self, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use kube::Api;
use prometheus_client::metrics::gauge::Gauge;
use tack_api::description::Service;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::{info, warn};

use super::{ApiError, ApiServer, within};
use crate::config::Config;
use crate::fence::Fence;
use crate::metrics::{METRICS, labels};

const LEASE_SECONDS: i32 = 15;
/// Writes stop this long after the last renewal was sent, which leaves those in flight five seconds to land.
const RIGHT_TO_WRITE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(2);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(4);
const POD_NAMESPACE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";

pub struct Lease {
    api: ApiServer,
    leases: Api<v1::Lease>,
    name: String,
    identity: String,
    /// The Lease as last seen, and since when its spec has been so.
    seen: Option<(v1::Lease, Instant)>,
    is_failing: bool,
    leads: Gauge,
}

impl Lease {
    pub fn new(api: ApiServer, service: &Service, config: &Config) -> Self {
        let of_pod = || std::fs::read_to_string(POD_NAMESPACE).ok().map(|text| text.trim().to_owned());
        let namespace =
            config.leader_election_namespace.clone().or_else(of_pod).unwrap_or(config.system_namespace.clone());
        let host = std::env::var("HOSTNAME").unwrap_or("tack".into());
        let identity = format!("{host}_{}-{:016x}", std::process::id(), fastrand::u64(..));
        let (name, leases) = (format!("ack-{}", service.group), Api::namespaced(api.0.client.clone(), &namespace));
        let leads = METRICS.leader.get_or_create_owned(&labels(&[("name", &name)]));
        info!(lease = name, namespace, identity, "waiting for the Lease");
        Self { api, leases, name, identity, seen: None, is_failing: false, leads }
    }

    /// Takes the Lease if it is free, and gives the time until which this process may write.
    pub async fn try_to_acquire(&mut self) -> Option<Instant> {
        let began = Instant::now();
        let claimed = within(ATTEMPT_TIMEOUT, self.claim()).await;
        self.note_attempt(claimed)?.then(|| {
            info!(lease = self.name, "leading");
            self.leads.set(1);
            began + RIGHT_TO_WRITE
        })
    }

    pub async fn acquire(&mut self) -> Instant {
        loop {
            sleep(RETRY).await;
            if let Some(deadline) = self.try_to_acquire().await {
                return deadline;
            }
        }
    }

    /// Renews the Lease and keeps `fence` open. Returns once another has the Lease, or at the very time it lapses.
    pub async fn hold(&mut self, fence: &Fence, mut deadline: Instant) {
        fence.open_until(deadline);
        while let Ok(Some(renewed)) = timeout_at(deadline, self.next_renewal()).await {
            deadline = renewed + RIGHT_TO_WRITE;
            fence.open_until(deadline);
        }
        fence.close();
        self.leads.set(0);
        info!(lease = self.name, "the Lease is lost; standing by");
    }

    /// Lets a standby take over at once. Writes must have ended.
    pub async fn release(&mut self) {
        let release = async {
            // A renewal may have been cut short, so the version at hand is not to be trusted.
            self.read().await?;
            self.change_if_held(|spec| {
                (spec.holder_identity, spec.lease_duration_seconds) = (Some(String::new()), Some(1))
            })
            .await
        };
        if within(RETRY, release).await.is_err() {
            warn!(lease = self.name, "the Lease was not released, so it will have to expire");
        }
    }

    /// When the next renewal that succeeds was sent, unless another has the Lease.
    async fn next_renewal(&mut self) -> Option<Instant> {
        loop {
            sleep(RETRY).await;
            let began = Instant::now();
            let renewed = within(ATTEMPT_TIMEOUT, self.renew()).await;
            match self.note_attempt(renewed) {
                Some(true) => return Some(began),
                Some(false) if !self.is_held() => return None,
                _ => {}
            }
        }
    }

    async fn renew(&mut self) -> Result<bool, ApiError> {
        let now = MicroTime(self.api.timestamp());
        if self.change_if_held(|spec| spec.renew_time = Some(now.clone())).await? {
            return Ok(true);
        }
        self.read().await?;
        self.change_if_held(|spec| spec.renew_time = Some(now)).await
    }

    /// A Lease that this process let lapse has to expire like any other, so that its last writes have landed.
    async fn claim(&mut self) -> Result<bool, ApiError> {
        self.read().await?;
        let mut lease = match &self.seen {
            Some((lease, since)) if !is_free(lease.spec.as_ref(), since.elapsed()) => return Ok(false),
            seen => seen.as_ref().map(|(lease, _)| lease.clone()).unwrap_or_default(),
        };
        let now = Some(MicroTime(self.api.timestamp()));
        let transitions = lease.spec.as_ref().map_or(0, |spec| spec.lease_transitions.unwrap_or(0).saturating_add(1));
        lease.metadata.name = Some(self.name.clone());
        lease.spec = Some(LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: Some(LEASE_SECONDS),
            lease_transitions: Some(transitions),
            acquire_time: now.clone(),
            renew_time: now,
            ..lease.spec.unwrap_or_default()
        });
        self.write(lease).await
    }

    fn is_held(&self) -> bool {
        let spec = self.seen.as_ref().and_then(|(lease, _)| lease.spec.as_ref());
        spec.is_some_and(|spec| spec.holder_identity.as_ref() == Some(&self.identity))
    }

    async fn change_if_held(&mut self, change: impl FnOnce(&mut LeaseSpec)) -> Result<bool, ApiError> {
        let Some((mut lease, _)) = self.seen.clone().filter(|_| self.is_held()) else { return Ok(false) };
        change(lease.spec.get_or_insert_default());
        self.write(lease).await
    }

    async fn read(&mut self) -> Result<(), ApiError> {
        match self.api.read(|| self.leases.get(&self.name)).await {
            Ok(lease) => self.note(lease),
            Err(error) if error.is_gone(&self.name) => self.seen = None,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Updates a Lease that was read, or creates one. False if someone else came first.
    async fn write(&mut self, lease: v1::Lease) -> Result<bool, ApiError> {
        let params = self.api.post_params();
        let written = match lease.metadata.resource_version {
            Some(_) => self.api.write(|| self.leases.replace(&self.name, &params, &lease)).await,
            None => self.api.write(|| self.leases.create(&params, &lease)).await,
        };
        match written {
            Ok(lease) => self.note(lease),
            Err(error) if error.code == Some(409) || error.is_gone(&self.name) => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    fn note(&mut self, lease: v1::Lease) {
        let unchanged_since = self.seen.take().filter(|(before, _)| before.spec == lease.spec).map(|(_, since)| since);
        self.seen = Some((lease, unchanged_since.unwrap_or_else(Instant::now)));
    }

    /// Logs the first of a run of failures.
    fn note_attempt(&mut self, attempt: Result<bool, ApiError>) -> Option<bool> {
        if let (Err(error), false) = (&attempt, std::mem::replace(&mut self.is_failing, attempt.is_err())) {
            warn!(%error, lease = self.name, "the Lease cannot be read or written");
        }
        attempt.ok()
    }
}

fn is_free(spec: Option<&LeaseSpec>, unchanged_for: Duration) -> bool {
    spec.is_none_or(|spec| {
        let seconds = spec.lease_duration_seconds.unwrap_or(LEASE_SECONDS).unsigned_abs();
        spec.holder_identity.as_deref().is_none_or(str::is_empty) || unchanged_for > Duration::from_secs(seconds.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lease_is_free_once_released_or_unchanged_for_its_holders_duration() {
        let held_by = |holder: &str| LeaseSpec {
            holder_identity: Some(holder.into()),
            lease_duration_seconds: Some(60),
            ..LeaseSpec::default()
        };
        assert!(!is_free(Some(&held_by("other")), Duration::from_secs(59)));
        assert!(is_free(Some(&held_by("other")), Duration::from_secs(61)));
        assert!(is_free(Some(&held_by("")), Duration::ZERO));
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
