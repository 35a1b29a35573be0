//! One call to AWS: paced, fenced, counted, and repeated only where that is harmless.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::Value;
use tack_api::description::{Purpose, Service};
use tack_engine::{Aws, AwsError, Fate};
use tracing::debug;

use super::credentials::{CredentialCache, not_sent};
use super::limiter::{self, Limiters};
use crate::fence::Fence;
use crate::metrics::{METRICS, labels};
use crate::sdk::{CallError, Client};

/// Few, because the pass holds a slot meanwhile and its object says nothing. The engine backs off after that.
const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(100);

pub struct Caller {
    pub service: &'static Service,
    pub client: Box<dyn Client>,
    pub credentials: CredentialCache,
    pub limiters: Arc<Limiters>,
    pub fence: Arc<Fence>,
    pub account: String,
    pub region: String,
}

impl Aws for Caller {
    fn call<'a>(&'a self, operation: &'a str, input: Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        Box::pin(async move {
            // An operation that the description lacks counts as a write.
            let purpose = self.service.operations.get(operation).map(|known| known.purpose).unwrap_or_default();
            let result = self.persist(operation, purpose, input).await;
            self.count(operation, purpose, result.as_ref().err());
            result.map_err(|failure| failure.error)
        })
    }

    fn is_urgent(&self) -> bool {
        limiter::is_urgent()
    }
}

impl Caller {
    async fn persist(&self, operation: &str, purpose: Purpose, input: Value) -> Result<Value, CallError> {
        let limiter = self.limiters.of(operation);
        let unsent = |error| CallError { error, http_status: None };
        let (mut attempt, mut last_failure) = (1, None);
        loop {
            let Some(permit) = limiter.admit_unless_starved().await else {
                let message = "not sent, because AWS is refusing every call of this operation in this account".into();
                let code = limiter.code();
                return Err(last_failure.unwrap_or(unsent(AwsError { code, message, fate: Fate::Throttled })));
            };
            self.credentials.get().await.map_err(unsent)?;
            // Last, because both waits above can outlast the Lease.
            if !purpose.is_read() {
                self.fence.check().map_err(|why| unsent(not_sent("WritesStopped", why)))?;
            }
            let failure = match self.client.call(operation, input.clone()).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let error = &failure.error;
            if error.fate == Fate::Throttled {
                let series = [
                    ("service", &*self.service.name),
                    ("op_id", operation),
                    ("account", &self.account),
                    ("region", &self.region),
                ];
                METRICS.throttles.get_or_create(&labels(&series)).inc();
            }
            let may_repeat = match (error.fate, self.credentials.drop_if_refused(error)) {
                (Fate::Throttled, _) => limiter.throttled(permit, &error.code),
                // A read that timed out has used up all the patience that the operator allowed.
                (Fate::Unknown, _) => purpose.is_read() && error.code != "Timeout",
                (Fate::NotSent, _) => purpose.is_read() && error.code == "ConnectionFailed",
                (Fate::Rejected, has_stale_credentials) => purpose.is_read() && has_stale_credentials && attempt == 1,
            };
            if !may_repeat || attempt == ATTEMPTS {
                return Err(failure);
            }
            tokio::time::sleep((FIRST_PAUSE * (1 << attempt)).mul_f64(0.25 + fastrand::f64() / 2.0)).await;
            (attempt, last_failure) = (attempt + 1, Some(failure));
        }
    }

    fn count(&self, operation: &str, purpose: Purpose, failure: Option<&CallError>) {
        debug!(
            operation,
            account = self.account,
            region = self.region,
            error = failure.map(|failure| &failure.error.code),
            "called AWS"
        );
        let (service, op_id) = (("service", &*self.service.name), ("op_id", operation));
        METRICS.calls.get_or_create(&labels(&[service, ("op_type", purpose.label()), op_id])).inc();
        if let Some(failure) = failure {
            // ACK's numbers, on which dashboards are built.
            let fault = match failure.http_status {
                Some(400..500) => "2",
                Some(500..) => "1",
                _ => "-1",
            };
            METRICS.call_errors.get_or_create(&labels(&[service, op_id, ("status_code", fault)])).inc();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use aws_credential_types::Credentials;
    use aws_credential_types::provider::SharedCredentialsProvider;
    use tack_api::description::Operation;

    use super::*;

    struct Failing(Fate, Arc<AtomicU32>);

    impl Client for Failing {
        fn call<'a>(&'a self, _: &'a str, _: Value) -> BoxFuture<'a, Result<Value, CallError>> {
            self.1.fetch_add(1, Ordering::Relaxed);
            let error = AwsError { code: "Failure".into(), message: String::new(), fate: self.0 };
            Box::pin(async { Err(CallError { error, http_status: None }) })
        }
    }

    fn failing(fate: Fate, leads: bool) -> (Caller, Arc<AtomicU32>) {
        let operations = [("Read".into(), Operation { purpose: Purpose::ReadOne, ..Operation::default() })].into();
        let (count, fence) = (Arc::default(), Arc::new(Fence::closed("standby")));
        if leads {
            fence.open();
        }
        let caller = Caller {
            service: Box::leak(Box::new(Service { operations, ..Service::default() })),
            client: Box::new(Failing(fate, Arc::clone(&count))),
            credentials: CredentialCache::of_chain(Some(SharedCredentialsProvider::new(Credentials::new(
                "a", "b", None, None, "test",
            )))),
            limiters: Arc::default(),
            fence,
            account: String::new(),
            region: String::new(),
        };
        (caller, count)
    }

    /// How many attempts reach AWS, and the fate that the engine hears of.
    async fn attempts(operation: &str, fate: Fate, leads: bool) -> (u32, Fate) {
        let (caller, count) = failing(fate, leads);
        let error = caller.call(operation, Value::Null).await.unwrap_err();
        (count.load(Ordering::Relaxed), error.fate)
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_is_repeated_only_when_throttled() {
        assert_eq!(attempts("Write", Fate::Unknown, true).await, (1, Fate::Unknown));
        assert_eq!(attempts("Write", Fate::Rejected, true).await, (1, Fate::Rejected));
        assert_eq!(attempts("Write", Fate::Throttled, true).await, (ATTEMPTS, Fate::Throttled));
    }

    #[tokio::test(start_paused = true)]
    async fn when_aws_takes_nothing_every_waiter_soon_hears_its_code() {
        let (caller, _) = failing(Fate::Throttled, true);
        for _ in 0..5 {
            let began = tokio::time::Instant::now();
            for result in futures::future::join_all((0..64).map(|_| caller.call("Write", Value::Null))).await {
                assert!(matches!(result, Err(AwsError { code, fate: Fate::Throttled, .. }) if code == "Failure"));
            }
            assert!(began.elapsed() < Duration::from_secs(6));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_closed_fence_stops_writes_and_not_reads() {
        assert_eq!(attempts("Write", Fate::Unknown, false).await, (0, Fate::NotSent));
        assert_eq!(attempts("Read", Fate::Unknown, false).await, (ATTEMPTS, Fate::Unknown));
    }
}
