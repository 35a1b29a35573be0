//! AWS: one session for each role, region and endpoint, all over one HTTP client.

mod caller;
mod credentials;
pub(crate) mod limiter;
mod transport;

use std::collections::HashMap;
use std::sync::Arc;

use aws_config::identity::IdentityCache;
use aws_config::retry::RetryConfig;
use aws_config::stalled_stream_protection::StalledStreamProtectionConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{AppName, BehaviorVersion, Region};
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_types::origin::Origin;
use parking_lot::Mutex;
use tack_api::description::Service;
use tack_engine::{AwsError, Scope, Session};
use tokio::sync::Semaphore;

use self::caller::{CALLS_AT_ONCE, Caller};
use self::credentials::{Cached, CredentialCache, not_sent};
use self::limiter::Limiters;
use crate::Controller;
use crate::config::Config;
use crate::config::values::BadValue;
use crate::fence::Fence;
use crate::sdk::{CallError, SdkConfig};

/// Where calls go, and as whom.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Destination {
    /// Without one, the controller's own credentials are used.
    pub role: Option<RoleArn>,
    pub region: String,
    pub endpoint: Option<String>,
}

/// The ARN of an IAM role.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct RoleArn {
    pub arn: String,
    pub account: String,
}

impl RoleArn {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let is_account = |part: &str| part.len() == 12 && part.bytes().all(|byte| byte.is_ascii_digit());
        match text.trim().splitn(6, ':').collect::<Vec<_>>()[..] {
            ["arn", _, "iam", _, account, resource] if is_account(account) && resource.starts_with("role/") => {
                Ok(Self { arn: text.trim().into(), account: account.into() })
            }
            _ => Err(BadValue(format!("{text:?} is not a role's ARN"))),
        }
    }
}

/// Who the controller itself is.
#[derive(Clone, Debug)]
pub struct OwnIdentity {
    pub account: String,
    pub partition: String,
}

/// Makes and keeps the sessions of one service.
pub struct Sessions {
    controller: Controller,
    service: &'static Service,
    config: &'static Config,
    fence: Arc<Fence>,
    base: SdkConfig,
    own_credentials: CredentialCache,
    identity: Cached<OwnIdentity>,
    open: Mutex<HashMap<Destination, (Arc<Session>, CredentialCache)>>,
    /// By account and region, which is how AWS counts, whichever role calls.
    limiters: Mutex<HashMap<(String, String), Arc<Limiters>>>,
}

/// Reads the SDK's variables and files. It makes no call.
pub async fn load(controller: Controller, service: &Service, config: &Config) -> SdkConfig {
    let mut timeouts = TimeoutConfig::builder().connect_timeout(transport::CONNECT_TIMEOUT);
    timeouts.set_operation_timeout(config.aws.timeout);
    let mut loader = aws_config::defaults(BehaviorVersion::latest())
        .region(Region::new(config.aws.region.clone()))
        .http_client(transport::client())
        .timeout_config(timeouts.build())
        // The SDK would repeat a write whose reply was lost, and would hide why credentials failed.
        .retry_config(RetryConfig::disabled())
        .identity_cache(IdentityCache::no_cache())
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
    if let Ok(name) = AppName::new(format!("tack-{}-{}", service.name, controller.version)) {
        loader = loader.app_name(name);
    }
    Box::pin(loader.load()).await
}

impl Sessions {
    pub fn new(
        controller: Controller,
        service: &'static Service,
        config: &'static Config,
        base: SdkConfig,
        fence: Arc<Fence>,
    ) -> Self {
        let own_credentials = CredentialCache::of_chain(base.credentials_provider());
        let (identity, open, limiters) = Default::default();
        Self { controller, service, config, fence, base, own_credentials, identity, open, limiters }
    }

    /// Drops the sessions that no reconcile and no settled object holds, and the limiters that only those had.
    /// Users choose regions and endpoints by annotation, so there is no end to them otherwise.
    pub fn forget_unused(&self) {
        self.open.lock().retain(|_, (session, _)| Arc::strong_count(session) > 1);
        self.limiters.lock().retain(|_, limiters| Arc::strong_count(limiters) > 1);
    }

    /// Asked of STS until it has answered once.
    pub async fn identity(&self) -> Result<OwnIdentity, AwsError> {
        let ask = async || {
            self.own_credentials.get().await?;
            let config =
                self.sdk_config(&self.own_credentials, &self.config.aws.region, &self.config.aws.identity_endpoint);
            let reply = Box::pin(aws_sdk_sts::Client::new(&config).get_caller_identity().send()).await;
            let reply =
                reply.map_err(|error| self.own_credentials.blame("GetCallerIdentity", CallError::from(error)))?;
            let partition = reply.arn().and_then(|arn| arn.split(':').nth(1)).unwrap_or("aws").to_owned();
            let account = reply.account.ok_or_else(|| not_sent("NoIdentity", "GetCallerIdentity named no account"))?;
            Ok((OwnIdentity { account, partition }, None))
        };
        self.identity.get(ask()).await
    }

    /// The session for `destination`, once its credentials are at hand.
    pub async fn session(&self, destination: &Destination) -> Result<Arc<Session>, AwsError> {
        let identity = self.identity().await?;
        let (session, credentials) =
            self.open.lock().entry(destination.clone()).or_insert_with(|| self.connect(destination, identity)).clone();
        credentials.get().await?;
        Ok(session)
    }

    fn connect(
        &self,
        Destination { role, region, endpoint }: &Destination,
        own: OwnIdentity,
    ) -> (Arc<Session>, CredentialCache) {
        let credentials = match role {
            Some(role) => {
                let sts = aws_sdk_sts::Client::new(&self.sdk_config(&self.own_credentials, region, endpoint));
                CredentialCache::of_role(self.own_credentials.clone(), sts, role, self.service)
            }
            None => self.own_credentials.clone(),
        };
        let account = role.as_ref().map_or(own.account, |role| role.account.clone());
        let limited = (account.clone(), if self.service.global { String::new() } else { region.clone() });
        let caller = Caller {
            service: self.service,
            client: (self.controller.connect)(&self.sdk_config(&credentials, region, endpoint), self.config.aws.client),
            credentials: credentials.clone(),
            limiters: self.limiters.lock().entry(limited).or_default().clone(),
            turns: Semaphore::new(CALLS_AT_ONCE),
            fence: self.fence.clone(),
            account: account.clone(),
            region: region.clone(),
        };
        let scope = Scope { account, region: region.clone(), partition: own.partition };
        (Arc::new(Session::new(Arc::new(caller), scope)), credentials)
    }

    fn sdk_config(&self, credentials: &CredentialCache, region: &str, endpoint: &Option<String>) -> SdkConfig {
        let provider = SharedCredentialsProvider::new(credentials.clone());
        let mut builder = self.base.to_builder().region(Region::new(region.to_owned())).credentials_provider(provider);
        if endpoint.is_some() {
            builder.set_endpoint_url(endpoint.clone());
            // Without this, AWS_ENDPOINT_URL would win over the flag.
            builder.insert_origin("endpoint_url", Origin::shared_config());
        }
        builder.build()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::tests::{config, service};
    use crate::sdk::{Adapters, Started, Value};

    struct NoOperations;

    impl Adapters for NoOperations {
        fn start(&self, _: &str, _: Value) -> Option<Started> {
            None
        }
    }

    #[test]
    fn a_session_and_its_limiters_go_once_nothing_holds_them() {
        let controller =
            Controller { version: "", description: "", crds: &[], hooks: &[], connect: |_, _| Box::new(NoOperations) };
        let (service, config) = (Box::leak(Box::new(service())), Box::leak(Box::new(config(&[]).unwrap())));
        let sessions =
            Sessions::new(controller, service, config, SdkConfig::builder().build(), Arc::new(Fence::opened()));
        let [held, _] = ["us-west-2", "eu-west-1"].map(|region| {
            let destination = Destination { role: None, region: region.into(), endpoint: None };
            let opened = sessions.connect(&destination, OwnIdentity { account: "1".into(), partition: "aws".into() });
            sessions.open.lock().insert(destination, opened.clone());
            (region == "us-west-2").then_some(opened.0)
        });
        let counts = || {
            sessions.forget_unused();
            (sessions.open.lock().len(), sessions.limiters.lock().len())
        };
        assert_eq!(counts(), (1, 1));
        drop(held);
        assert_eq!(counts(), (0, 0));
    }
}
