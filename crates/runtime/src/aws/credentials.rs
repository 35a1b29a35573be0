//! Credentials, kept until shortly before they expire. A failure names STS's own code.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, SharedCredentialsProvider, future};
use futures::future::BoxFuture;
use tack_api::description::Service;
use tack_engine::{AwsError, ErrorClass};
use tokio::time::{Instant, timeout};

use super::RoleArn;
use crate::explain;
use crate::sdk::CallError;

const REFRESH_AHEAD: Duration = Duration::from_secs(300);
/// Credentials without an expiry are read again this often, which picks up a rotated file or process.
const ASSUMED_LIFETIME: Duration = Duration::from_secs(900);
/// A failure is shared with whoever asks this soon after it, so that waiting reconciles do not each call STS.
const FAILURE_MEMORY: Duration = Duration::from_millis(500);
/// While the old value still serves, a failed refresh is not tried again for this long.
const REFRESH_RETRY: Duration = Duration::from_secs(20);
const CHAIN_TIMEOUT: Duration = Duration::from_secs(30);

/// A value and how long it lasts, where that is not for good.
type Fetched<T> = Result<(T, Option<Duration>), AwsError>;

/// A value that one caller fetches while the others wait.
pub struct Cached<T> {
    slot: tokio::sync::Mutex<Slot<T>>,
    is_revoked: AtomicBool,
}

enum Slot<T> {
    Empty,
    /// With the times at which it is refreshed and at which it expires.
    Held(T, Option<(Instant, Instant)>),
    Failed(AwsError, Instant),
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self { slot: Slot::Empty.into(), is_revoked: false.into() }
    }
}

impl<T: Clone> Cached<T> {
    /// Runs `fetch` only if what is held will not do.
    pub async fn get(&self, fetch: impl Future<Output = Fetched<T>>) -> Result<T, AwsError> {
        let mut slot = self.slot.lock().await;
        if self.is_revoked.swap(false, Ordering::Relaxed) {
            *slot = Slot::Empty;
        }
        match &*slot {
            Slot::Held(value, term) if term.is_none_or(|(refresh, _)| Instant::now() < refresh) => {
                return Ok(value.clone());
            }
            Slot::Failed(error, at) if at.elapsed() < FAILURE_MEMORY => return Err(error.clone()),
            _ => {}
        }
        let (fetched, now) = (fetch.await, Instant::now());
        match (fetched, &mut *slot) {
            (Ok((value, lifetime)), slot) => {
                let term = lifetime.map(|lasts| (now + lasts - REFRESH_AHEAD.min(lasts / 2), now + lasts));
                *slot = Slot::Held(value.clone(), term);
                Ok(value)
            }
            (Err(_), Slot::Held(value, Some((refresh, expiry)))) if now < *expiry => {
                *refresh = (now + REFRESH_RETRY).min(*expiry);
                Ok(value.clone())
            }
            (Err(error), slot) => {
                *slot = Slot::Failed(error.clone(), now);
                Err(error)
            }
        }
    }

    fn revoke(&self) {
        self.is_revoked.store(true, Ordering::Relaxed);
    }
}

/// The credentials of the controller, or of one role. Clones share them.
#[derive(Clone)]
pub struct CredentialCache(Arc<(Source, Cached<Credentials>)>);

enum Source {
    Chain(Option<SharedCredentialsProvider>),
    Role { own: CredentialCache, sts: aws_sdk_sts::Client, arn: String, session_name: String },
}

impl CredentialCache {
    pub fn of_chain(chain: Option<SharedCredentialsProvider>) -> Self {
        Self(Arc::new((Source::Chain(chain), Cached::default())))
    }

    /// `sts` signs with `own`.
    pub fn of_role(own: Self, sts: aws_sdk_sts::Client, role: &RoleArn, service: &Service) -> Self {
        let session_name = format!("tack-{}-controller", service.name);
        Self(Arc::new((Source::Role { own, sts, arn: role.arn.clone(), session_name }, Cached::default())))
    }

    pub async fn get(&self) -> Result<Credentials, AwsError> {
        let (source, cached) = &*self.0;
        let fetch = async {
            let credentials = source.fetch().await?;
            let left = credentials.expiry().map(|expiry| expiry.duration_since(SystemTime::now()).unwrap_or_default());
            // The floor keeps a skewed clock from causing a fetch for every call.
            let lifetime =
                left.unwrap_or(ASSUMED_LIFETIME).clamp(Duration::from_secs(2), Duration::from_secs(12 * 3600));
            Ok((credentials, Some(lifetime)))
        };
        cached.get(fetch).await
    }

    /// Drops the credentials if `error` says that AWS no longer takes them, and tells whether it did.
    pub fn drop_if_refused(&self, error: &AwsError) -> bool {
        let refusals = [
            "ExpiredToken",
            "ExpiredTokenException",
            "RequestExpired",
            "InvalidClientTokenId",
            "UnrecognizedClientException",
            "AuthFailure",
        ];
        let is_refused = error.class == ErrorClass::Rejected && refusals.contains(&error.code.as_str());
        if is_refused {
            self.0.1.revoke();
        }
        is_refused
    }

    /// The failure of an STS call that these credentials signed, as the reason why a service call was never sent.
    pub fn blame(&self, attempt: &str, CallError { error, .. }: CallError) -> AwsError {
        self.drop_if_refused(&error);
        not_sent(&error.code, &format!("{attempt} failed: {}", error.message))
    }
}

impl Source {
    /// Boxed, because the SDK's future is large and every call's future would have room for it.
    fn fetch(&self) -> BoxFuture<'_, Result<Credentials, AwsError>> {
        let unavailable = |cause: &str| not_sent("NoCredentials", cause);
        match self {
            Self::Chain(chain) => Box::pin(async move {
                let chain = chain.as_ref().ok_or_else(|| unavailable("no credential provider is configured"))?;
                let provided = timeout(CHAIN_TIMEOUT, chain.provide_credentials()).await;
                let provided = provided.map_err(|_| unavailable("the credential provider did not answer in time"))?;
                provided.map_err(|error| unavailable(&explain(&error)))
            }),
            Self::Role { own, sts, arn, session_name } => Box::pin(async move {
                own.get().await?;
                let reply = sts.assume_role().role_arn(arn).role_session_name(session_name).send().await;
                let reply = reply.map_err(|error| own.blame(&format!("assuming {arn}"), CallError::from(error)))?;
                let given = reply.credentials.ok_or_else(|| unavailable("AssumeRole returned none"))?;
                let expiry = SystemTime::try_from(given.expiration).ok();
                Ok(Credentials::new(
                    given.access_key_id,
                    given.secret_access_key,
                    Some(given.session_token),
                    expiry,
                    "AssumeRole",
                ))
            }),
        }
    }
}

impl ProvideCredentials for CredentialCache {
    fn provide_credentials<'a>(&'a self) -> future::ProvideCredentials<'a>
    where
        Self: 'a,
    {
        future::ProvideCredentials::new(async { self.get().await.map_err(CredentialsError::provider_error) })
    }
}

impl fmt::Debug for CredentialCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("CredentialCache").finish_non_exhaustive()
    }
}

pub fn not_sent(code: &str, message: &str) -> AwsError {
    AwsError { code: code.into(), message: message.into(), class: ErrorClass::NotSent }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    async fn gives(value: u8) -> Fetched<u8> {
        Ok((value, Some(HOUR)))
    }

    async fn fails() -> Fetched<u8> {
        Err(not_sent("AccessDenied", "no"))
    }

    #[tokio::test(start_paused = true)]
    async fn a_value_is_refreshed_ahead_of_its_expiry_or_when_revoked() {
        let cached = Cached::default();
        assert_eq!((cached.get(gives(1)).await, cached.get(gives(2)).await), (Ok(1), Ok(1)));
        sleep(HOUR - REFRESH_AHEAD).await;
        assert_eq!(cached.get(gives(3)).await, Ok(3));
        cached.revoke();
        assert_eq!(cached.get(gives(4)).await, Ok(4));
    }

    #[tokio::test(start_paused = true)]
    async fn a_failed_refresh_is_hidden_until_the_value_expires() {
        let cached = Cached::default();
        cached.get(gives(1)).await.unwrap();
        sleep(HOUR - Duration::from_secs(1)).await;
        assert_eq!(cached.get(fails()).await, Ok(1));
        sleep(Duration::from_secs(1)).await;
        assert_eq!(cached.get(fails()).await.unwrap_err().code, "AccessDenied");
        assert!(cached.get(gives(2)).await.is_err(), "those who waited share the failure");
        sleep(FAILURE_MEMORY).await;
        assert_eq!(cached.get(gives(2)).await, Ok(2));
    }
}
