//! The emulator, in a Python process at the end of a pipe. `emulator_pipe.py` is the other end.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use aws_credential_types::Credentials;
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_smithy_runtime_api::client::behavior_version::BehaviorVersion;
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::stalled_stream_protection::StalledStreamProtectionConfig;
use aws_smithy_types::retry::RetryConfig;
use aws_smithy_types::timeout::TimeoutConfig;
use aws_types::SdkConfig;
use aws_types::region::Region;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tack_engine::{Aws, AwsError, ErrorClass, Scope};

const ACCOUNT: &str = "123456789012";
const REGION: &str = "us-west-2";

pub fn scope() -> Scope {
    Scope { account: ACCOUNT.into(), region: REGION.into(), partition: "aws".into() }
}

/// Tack's repository. For a git dependency, that is cargo's checkout of it.
pub fn tack_source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The one that is named, else that of Tack's `make`, else the one on the path.
fn python() -> PathBuf {
    let of_make = std::env::home_dir().unwrap_or_default().join(".cache/tack/venv/bin/python");
    let usual = || if of_make.exists() { of_make } else { "python3".into() };
    std::env::var_os("TACK_TEST_PYTHON").map_or_else(usual, PathBuf::from)
}

/// The emulator extends moto's insides, so the version matters.
fn what_is_needed() -> String {
    let mut pins = include_str!("../../../tests/requirements.txt").lines();
    let version = pins.find_map(|line| line.strip_prefix("moto")?.strip_prefix("==")).unwrap_or_default();
    format!(
        "These tests need Python 3.11 or later, with moto:\n    python3 -m venv .venv\n    \
         .venv/bin/pip install 'moto[server]=={version}'\n    export TACK_TEST_PYTHON=$PWD/.venv/bin/python"
    )
}

#[derive(Debug)]
pub struct Emulator {
    process: Mutex<(Child, BufReader<ChildStdout>)>,
    /// The next request of the SDK is answered from the copy that `remember` made.
    pub from_past: AtomicBool,
}

impl Emulator {
    pub fn start() -> Arc<Self> {
        let (python, source) = (python(), tack_source());
        let mut command = Command::new(&python);
        command.arg(source.join("crates/testkit/emulator_pipe.py")).stdin(Stdio::piped()).stdout(Stdio::piped());
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"AWS_")) {
            command.env_remove(name);
        }
        command.envs([
            ("AWS_CONFIG_FILE", "/dev/null"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("PYTHONHASHSEED", "0"),
        ]);
        let mut child = command
            .env("PYTHONPATH", source.join("tests"))
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run {}: {error}\n{}", python.display(), what_is_needed()));
        let replies = BufReader::new(child.stdout.take().expect("the output is piped"));
        let emulator = Self { process: Mutex::new((child, replies)), from_past: AtomicBool::new(false) };
        let has_started = emulator.try_to_ask(&json!({"do": "reset"})).is_some();
        assert!(has_started, "{} cannot run the AWS emulator\n{}", python.display(), what_is_needed());
        Arc::new(emulator)
    }

    pub fn ask(&self, request: Value) -> Value {
        self.try_to_ask(&request).unwrap_or_else(|| panic!("the emulator ended at {request}"))
    }

    fn try_to_ask(&self, request: &Value) -> Option<Value> {
        let (child, replies) = &mut *self.process.lock();
        let (requests, mut line) = (child.stdin.as_mut().expect("the input is piped"), String::new());
        let answered =
            requests.write_all(format!("{request}\n").as_bytes()).and_then(|()| replies.read_line(&mut line));
        answered
            .is_ok_and(|length| length > 0)
            .then(|| serde_json::from_str(&line).expect("the emulator answers in JSON"))
    }

    /// One of `reset`, `save`, `restore` and `remember`.
    pub fn order(&self, name: &str) -> Value {
        self.ask(json!({"do": name}))
    }

    /// Makes an SDK client send its requests, signed and serialized as ever, down the pipe.
    pub fn sdk_config(self: &Arc<Self>) -> SdkConfig {
        let connector = SharedHttpConnector::new(Pipe(self.clone()));
        let credentials = Credentials::new(ACCOUNT, "unused", None, None, "test");
        SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new(REGION))
            .endpoint_url("http://127.0.0.1")
            .credentials_provider(SharedCredentialsProvider::new(credentials))
            .http_client(http_client_fn(move |_, _| connector.clone()))
            .retry_config(RetryConfig::disabled())
            .timeout_config(TimeoutConfig::disabled())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
            .build()
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it and its snapshots.
        drop(self.process.get_mut().0.wait());
    }
}

#[derive(Debug)]
struct Pipe(Arc<Emulator>);

#[derive(Deserialize)]
struct Reply {
    status: u16,
    headers: BTreeMap<String, String>,
    /// Bodies cross the pipe as Latin-1, since some protocols are binary.
    body: String,
}

impl HttpConnector for Pipe {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let reply = self.0.ask(json!({
            "do": "http",
            "past": self.0.from_past.swap(false, Ordering::Relaxed),
            "method": request.method(),
            "url": request.uri(),
            "headers": request.headers().iter().collect::<BTreeMap<_, _>>(),
            "body": request.body().bytes().unwrap_or_default().iter().copied().map(char::from).collect::<String>(),
        }));
        let reply: Reply = serde_json::from_value(reply).expect("the emulator answers with an HTTP reply");
        let body: Vec<u8> = reply.body.chars().map(|letter| letter as u8).collect();
        let mut response = HttpResponse::new(reply.status.try_into().expect("a valid status"), body.into());
        for (name, value) in reply.headers {
            response.headers_mut().insert(name, value);
        }
        HttpConnectorFuture::ready(Ok(response))
    }
}

/// A service whose SDK crate the test does not link. Its calls are made by boto3.
pub struct Unlinked {
    pub emulator: Arc<Emulator>,
    pub service: String,
    pub description: PathBuf,
}

impl Aws for Unlinked {
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        let Self { emulator, service, description } = self;
        Box::pin(async move {
            let mut answer = emulator.ask(
                json!({"do": "call", "service": service, "description": description, "operation": operation, "input": input}),
            );
            let part = |name: &str| answer["error"][name].as_str().map(str::to_owned);
            match part("Code") {
                Some(code) => {
                    Err(AwsError { code, message: part("Message").unwrap_or_default(), class: ErrorClass::Rejected })
                }
                None => Ok(answer["reply"].take()),
            }
        })
    }
}
