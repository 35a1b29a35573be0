//! One call to AWS: paced, fenced, counted, and repeated only where that is harmless.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::Value;
use tack_api::description::{Purpose, Service};
use tack_engine::{Aws, AwsError, ErrorClass};
use tokio::sync::{Semaphore, SemaphorePermit};
use tracing::debug;

use super::credentials::{CredentialCache, not_sent};
use super::limiter::{self, Limiters};
use crate::fence::Fence;
use crate::metrics::{METRICS, labels};
use crate::sdk::{CallError, Client};

/// Few, because the reconcile holds a slot meanwhile and its object says nothing. The engine backs off after that.
const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// Each call in flight costs 55 KiB, mostly for its connection, and this many already outrun AWS's rate limits.
pub const CALLS_AT_ONCE: usize = 48;
/// A call that has waited this long goes anyway, so that calls that hang hold up nobody else for long.
const LONGEST_QUEUE: Duration = Duration::from_secs(1);

pub struct Caller {
    pub service: &'static Service,
    pub client: Box<dyn Client>,
    pub credentials: CredentialCache,
    pub limiters: Arc<Limiters>,
    /// Has [`CALLS_AT_ONCE`] permits.
    pub turns: Semaphore,
    pub fence: Arc<Fence>,
    pub account: String,
    pub region: String,
}

impl Aws for Caller {
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        Box::pin(async move {
            // An operation that the description lacks counts as a write.
            let purpose = self.service.operations.get(operation).map(|known| known.purpose).unwrap_or_default();
            let result = self.call_with_retries(operation, purpose, input).await;
            self.count(operation, purpose, result.as_ref().err());
            result.map_err(|failure| failure.error)
        })
    }

    fn is_urgent(&self) -> bool {
        limiter::is_urgent()
    }
}

impl Caller {
    async fn call_with_retries(&self, operation: &str, purpose: Purpose, input: &Value) -> Result<Value, CallError> {
        let limiter = self.limiters.of(operation);
        let unsent = |error| CallError { error, http_status: None };
        let (mut attempt, mut last_failure) = (1, None);
        loop {
            let Some(permit) = limiter.admit_unless_starved().await else {
                let message = "not sent, because AWS is refusing every call of this operation in this account".into();
                let code = limiter.code();
                return Err(last_failure.unwrap_or(unsent(AwsError { code, message, class: ErrorClass::Throttled })));
            };
            let turn = self.turn().await;
            self.credentials.get().await.map_err(unsent)?;
            // Last, because the waits above can outlast the Lease.
            if !purpose.is_read() {
                self.fence.check().map_err(|why| unsent(not_sent("WritesStopped", why)))?;
            }
            let failure = match self.client.call(operation, input.clone()).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            drop(turn);
            let error = &failure.error;
            if error.class == ErrorClass::Throttled {
                let series = [
                    ("service", &*self.service.name),
                    ("op_id", operation),
                    ("account", &self.account),
                    ("region", &self.region),
                ];
                METRICS.throttles.get_or_create(&labels(&series)).inc();
            }
            let may_repeat = match (error.class, self.credentials.drop_if_refused(error)) {
                (ErrorClass::Throttled, _) => limiter.throttled(permit, &error.code),
                // A read that timed out has used up all the patience that the operator allowed.
                (ErrorClass::Unknown, _) => purpose.is_read() && error.code != "Timeout",
                (ErrorClass::NotSent, _) => purpose.is_read() && error.code == "ConnectionFailed",
                (ErrorClass::Rejected, has_stale_credentials) => {
                    purpose.is_read() && has_stale_credentials && attempt == 1
                }
            };
            if !may_repeat || attempt == ATTEMPTS {
                return Err(failure);
            }
            tokio::time::sleep((FIRST_PAUSE * (1 << attempt)).mul_f64(0.25 + fastrand::f64() / 2.0)).await;
            (attempt, last_failure) = (attempt + 1, Some(failure));
        }
    }

    /// An edit waits for no turn.
    async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        if limiter::is_urgent() {
            return None;
        }
        tokio::time::timeout(LONGEST_QUEUE, self.turns.acquire()).await.ok()?.ok()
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

    struct Failing(ErrorClass, Arc<AtomicU32>);

    impl Client for Failing {
        fn call<'a>(&'a self, _: &'a str, _: Value) -> BoxFuture<'a, Result<Value, CallError>> {
            self.1.fetch_add(1, Ordering::Relaxed);
            let error = AwsError { code: "Failure".into(), message: String::new(), class: self.0 };
            Box::pin(async { Err(CallError { error, http_status: None }) })
        }
    }

    fn failing(class: ErrorClass, leads: bool) -> (Caller, Arc<AtomicU32>) {
        let operations = [("Read".into(), Operation { purpose: Purpose::ReadOne, ..Operation::default() })].into();
        let (count, fence) = (Arc::default(), Arc::new(if leads { Fence::opened() } else { Fence::closed("standby") }));
        let caller = Caller {
            service: Box::leak(Box::new(Service { operations, ..Service::default() })),
            client: Box::new(Failing(class, Arc::clone(&count))),
            credentials: CredentialCache::of_chain(Some(SharedCredentialsProvider::new(Credentials::new(
                "a", "b", None, None, "test",
            )))),
            limiters: Arc::default(),
            turns: Semaphore::new(CALLS_AT_ONCE),
            fence,
            account: String::new(),
            region: String::new(),
        };
        (caller, count)
    }

    /// How many attempts reach AWS, and the class that the engine hears of.
    async fn attempts(operation: &str, class: ErrorClass, leads: bool) -> (u32, ErrorClass) {
        let (caller, count) = failing(class, leads);
        let error = caller.call(operation, &Value::Null).await.unwrap_err();
        (count.load(Ordering::Relaxed), error.class)
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_is_repeated_only_when_throttled() {
        assert_eq!(attempts("Write", ErrorClass::Unknown, true).await, (1, ErrorClass::Unknown));
        assert_eq!(attempts("Write", ErrorClass::Rejected, true).await, (1, ErrorClass::Rejected));
        assert_eq!(attempts("Write", ErrorClass::Throttled, true).await, (ATTEMPTS, ErrorClass::Throttled));
    }

    #[tokio::test(start_paused = true)]
    async fn when_aws_takes_nothing_every_waiter_soon_hears_its_code() {
        let (caller, _) = failing(ErrorClass::Throttled, true);
        for _ in 0..5 {
            let began = tokio::time::Instant::now();
            for result in futures::future::join_all((0..64).map(|_| caller.call("Write", &Value::Null))).await {
                assert!(
                    matches!(result, Err(AwsError { code, class: ErrorClass::Throttled, .. }) if code == "Failure")
                );
            }
            assert!(began.elapsed() < Duration::from_secs(6));
        }
    }

    /// Takes as many milliseconds as its input says.
    struct Slow;

    impl Client for Slow {
        fn call<'a>(&'a self, _: &'a str, input: Value) -> BoxFuture<'a, Result<Value, CallError>> {
            Box::pin(async move {
                tokio::time::sleep(Duration::from_millis(input.as_u64().unwrap())).await;
                Ok(input)
            })
        }
    }

    /// How long an instant call waits behind `ahead` calls that take `milliseconds` each.
    async fn wait_behind(ahead: usize, milliseconds: u64, is_urgent: bool) -> Duration {
        let caller = Caller { client: Box::new(Slow), ..failing(ErrorClass::Unknown, true).0 };
        let (slow, began) = (milliseconds.into(), tokio::time::Instant::now());
        let others = futures::future::join_all((0..ahead).map(|_| caller.call("Write", &slow)));
        let last = limiter::URGENT.scope(is_urgent, async {
            caller.call("Read", &0.into()).await.unwrap();
            began.elapsed()
        });
        // Tokio's budget for one poll would run out before all the others had started.
        futures::future::join(tokio::task::unconstrained(others), last).await.1
    }

    #[tokio::test(start_paused = true)]
    async fn calls_take_turns_but_neither_an_edit_nor_for_long() {
        assert_eq!(wait_behind(CALLS_AT_ONCE - 1, 100, false).await, Duration::ZERO);
        assert_eq!(wait_behind(CALLS_AT_ONCE, 100, false).await, Duration::from_millis(100));
        assert_eq!(wait_behind(CALLS_AT_ONCE, 100, true).await, Duration::ZERO);
        assert_eq!(wait_behind(CALLS_AT_ONCE, 60_000, false).await, LONGEST_QUEUE);
    }

    #[tokio::test(start_paused = true)]
    async fn a_closed_fence_stops_writes_and_not_reads() {
        assert_eq!(attempts("Write", ErrorClass::Unknown, false).await, (0, ErrorClass::NotSent));
        assert_eq!(attempts("Read", ErrorClass::Unknown, false).await, (ATTEMPTS, ErrorClass::Unknown));
    }
}
