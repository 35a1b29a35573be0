//! What a failed call means. Whether a create may be repeated hangs on this, so doubt is always
//! [`ErrorClass::Unknown`].

use std::error::Error;

use aws_credential_types::provider::error::CredentialsError;
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::{ConnectorError, SdkError};
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use hyper_util::client::legacy::Error as TransportError;
use tack_engine::{AwsError, ErrorClass};

use super::Invalid;

const THROTTLING_CODES: &[&str] = &[
    "BandwidthLimitExceeded",
    "EC2ThrottledException",
    "PriorRequestNotComplete",
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "RequestThrottled",
    "RequestThrottledException",
    "SlowDown",
    "Throttled",
    "ThrottledException",
    "Throttling",
    "ThrottlingException",
    "TooManyRequestsException",
];

/// A call that did not succeed.
#[derive(Clone, Debug, PartialEq)]
pub struct CallError {
    /// Its code and message, and whether it may have had an effect.
    pub error: AwsError,
    /// Absent where no reply came.
    pub http_status: Option<u16>,
}

impl CallError {
    fn new(code: &str, message: String, class: ErrorClass, http_status: Option<u16>) -> Self {
        Self { error: AwsError { code: code.to_owned(), message, class }, http_status }
    }

    pub(super) fn invalid_input(operation: &str, invalid: &Invalid) -> Self {
        Self::new("InvalidSpec", format!("in the input of {operation}, {invalid}"), ErrorClass::Rejected, None)
    }

    pub(super) fn no_adapter(operation: &str) -> Self {
        let message = format!("the hints do not name {operation}, so this controller cannot call it");
        Self::new("UndeclaredOperation", message, ErrorClass::Rejected, None)
    }
}

/// An operation's error, whichever operation's, so that it is judged by one compiled function.
trait Refusal: Error + ProvideErrorMetadata {}

impl<E: Error + ProvideErrorMetadata> Refusal for E {}

impl<E: Error + ProvideErrorMetadata + 'static> From<SdkError<E, HttpResponse>> for CallError {
    fn from(error: SdkError<E, HttpResponse>) -> Self {
        match &error {
            SdkError::ServiceError(reply) => refused(reply.err(), reply.raw()),
            SdkError::ResponseError(reply) => unreadable(&error, reply.raw()),
            SdkError::DispatchFailure(failure) => undelivered(&error, failure.as_connector_error()),
            SdkError::ConstructionFailure(_) => Self::new("InvalidRequest", causes(&error), ErrorClass::NotSent, None),
            SdkError::TimeoutError(_) => Self::new("Timeout", causes(&error), ErrorClass::Unknown, None),
            _ => Self::new("NoReply", causes(&error), ErrorClass::Unknown, None),
        }
    }
}

fn refused(error: &(dyn Refusal + 'static), reply: &HttpResponse) -> CallError {
    let Some(code) = error.code().filter(|code| !code.is_empty()) else { return unreadable(error, reply) };
    let (status, message) = (reply.status().as_u16(), error.message().unwrap_or_default());
    // `LimitExceededException` is a rate in a few services and a quota in most.
    let is_rate = code == "LimitExceededException" && message.contains("Rate exceeded");
    let class = match status {
        _ if is_rate || THROTTLING_CODES.contains(&code) => ErrorClass::Throttled,
        429 if !code.contains("Quota") && !code.contains("LimitExceeded") => ErrorClass::Throttled,
        _ if code.starts_with("RequestTimeout") => ErrorClass::Unknown,
        300..500 => ErrorClass::Rejected,
        _ => ErrorClass::Unknown,
    };
    CallError::new(code, message.to_owned(), class, Some(status))
}

/// A reply without a code may be a proxy's, so not even a 404 says anything of the resource.
fn unreadable(error: &(dyn Error + 'static), reply: &HttpResponse) -> CallError {
    let status = reply.status().as_u16();
    let class = if status == 429 { ErrorClass::Throttled } else { ErrorClass::Unknown };
    let message = format!("a reply with HTTP status {status} could not be understood: {}", causes(error));
    CallError::new("UnreadableReply", message, class, Some(status))
}

fn undelivered(error: &(dyn Error + 'static), connector: Option<&ConnectorError>) -> CallError {
    let transport = chain(error).find_map(|cause| cause.downcast_ref::<TransportError>());
    // The SDK reports what fails before sending (endpoint, identity, signing) as a connector error of no kind.
    let before_sending = connector.is_some_and(|error| error.is_other() && error.as_other().is_none())
        && transport.is_none()
        && !chain(error).any(|cause| cause.is::<hyper::Error>() || cause.is::<std::io::Error>());
    // Credentials come first: their own failed request is further down the chain.
    let (code, class) = if chain(error).any(|cause| cause.is::<CredentialsError>()) {
        ("NoCredentials", ErrorClass::NotSent)
    } else if transport.is_some_and(TransportError::is_connect) {
        ("ConnectionFailed", ErrorClass::NotSent)
    } else if before_sending {
        ("NotSent", ErrorClass::NotSent)
    } else if connector.is_some_and(ConnectorError::is_timeout) {
        ("Timeout", ErrorClass::Unknown)
    } else {
        ("ConnectionLost", ErrorClass::Unknown)
    };
    CallError::new(code, causes(error), class, None)
}

fn chain<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// The causes in one line, without the SDK's wrappers, which say only "dispatch failure: other".
fn causes(error: &(dyn Error + 'static)) -> String {
    let telling = chain(error).skip(1).filter(|cause| !cause.is::<ConnectorError>());
    let mut causes: Vec<String> = telling.map(ToString::to_string).collect();
    causes.dedup();
    // What has no code still has a request ID, which would make each failure a new status.
    causes.retain(|cause| !cause.starts_with("Error {"));
    if causes.is_empty() { error.to_string() } else { causes.join(": ") }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use aws_credential_types::Credentials;
    use aws_credential_types::credential_fn::provide_credentials_fn;
    use aws_sdk_sts::config::retry::RetryConfig;
    use aws_sdk_sts::config::timeout::TimeoutConfig;
    use aws_sdk_sts::config::{BehaviorVersion, Builder, Region};
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::{TcpListener, TcpSocket};

    use super::*;

    fn config(address: std::net::SocketAddr) -> Builder {
        Builder::new()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new("us-west-2"))
            .endpoint_url(format!("http://{address}"))
            .http_client(aws_smithy_http_client::Builder::new().build_http())
            .retry_config(RetryConfig::disabled())
            .credentials_provider(Credentials::new("key", "secret", None, None, "test"))
    }

    async fn call(config: Builder) -> (String, ErrorClass) {
        let result = aws_sdk_sts::Client::from_conf(config.build()).get_caller_identity().send().await;
        let error = CallError::from(result.unwrap_err()).error;
        (error.code, error.class)
    }

    /// The outcome of a call to a server that sends `reply` and hangs up.
    async fn answered_with(reply: String) -> (String, ErrorClass) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let config = config(listener.local_addr().unwrap());
        let serve = async {
            let (mut stream, _) = listener.accept().await.unwrap();
            let mut request = Vec::new();
            while !request.ends_with(b"Version=2011-06-15") {
                assert_ne!(stream.read_buf(&mut request).await.unwrap(), 0);
            }
            stream.write_all(reply.as_bytes()).await.unwrap();
        };
        tokio::join!(call(config), serve).0
    }

    fn http(status: u16, body: &str) -> String {
        format!("HTTP/1.1 {status} X\r\ncontent-length: {}\r\n\r\n{body}", body.len())
    }

    #[tokio::test]
    async fn a_code_and_a_status_decide_the_fate() {
        for (status, code, class) in [
            (404, "NoSuchEntity", ErrorClass::Rejected),
            (400, "LimitExceededException", ErrorClass::Rejected),
            (400, "Throttling", ErrorClass::Throttled),
            (503, "RequestLimitExceeded", ErrorClass::Throttled),
            (503, "Unavailable", ErrorClass::Unknown),
            (500, "InternalError", ErrorClass::Unknown),
        ] {
            let body = format!("<ErrorResponse><Error><Code>{code}</Code><Message>m</Message></Error></ErrorResponse>");
            assert_eq!(answered_with(http(status, &body)).await, (code.to_owned(), class));
        }
    }

    #[tokio::test]
    async fn a_reply_that_is_lost_or_not_from_aws_leaves_doubt() {
        for (reply, code) in [
            (String::new(), "ConnectionLost"),
            (http(404, "<html>Not Found</html>"), "UnreadableReply"),
            (http(200, "<html>Sign in</html>"), "UnreadableReply"),
            ("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n<cut".to_owned(), "UnreadableReply"),
        ] {
            assert_eq!(answered_with(reply).await, (code.to_owned(), ErrorClass::Unknown));
        }
    }

    #[tokio::test]
    async fn a_timeout_leaves_doubt() {
        let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let timeout = TimeoutConfig::builder().operation_timeout(Duration::from_millis(20)).build();
        let outcome = call(config(silent.local_addr().unwrap()).timeout_config(timeout)).await;
        assert_eq!(outcome, ("Timeout".to_owned(), ErrorClass::Unknown));
    }

    #[tokio::test]
    async fn without_a_connection_or_credentials_nothing_was_sent() {
        // Bound but not listening, so that the port is ours and refuses.
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let config = config(socket.local_addr().unwrap());
        assert_eq!(call(config.clone()).await, ("ConnectionFailed".to_owned(), ErrorClass::NotSent));

        let none = provide_credentials_fn(|| async { Err(CredentialsError::not_loaded("none here")) });
        assert_eq!(call(config.credentials_provider(none)).await, ("NoCredentials".to_owned(), ErrorClass::NotSent));
    }
}
