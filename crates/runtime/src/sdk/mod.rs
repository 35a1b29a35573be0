//! The bridge between the engine's JSON and the AWS SDK's types, which generated adapters are written against.
//!
//! The conversion traits take a type parameter that stands for the service. It has no other use than to let a
//! service's crate implement them for the SDK's types, which the orphan rule would forbid.
//!
//! ```
//! use tack_runtime::sdk::{FromJson, Invalid, Members, ToJson, Value, object};
//!
//! struct Sqs;
//! /// Stands for a structure of the SDK.
//! struct Queue {
//!     name: Option<String>,
//! }
//!
//! impl FromJson<Sqs> for Queue {
//!     fn from_json(value: Value) -> Result<Self, Invalid> {
//!         let mut members = Members::<Sqs>::of(value);
//!         let queue = Queue { name: members.take("name") };
//!         members.finish(queue)
//!     }
//! }
//!
//! impl ToJson<Sqs> for Queue {
//!     fn to_json(&self) -> Value {
//!         object::<Sqs>(&[("name", &self.name)])
//!     }
//! }
//!
//! let written: Value = r#"{"name": "orders"}"#.parse().unwrap();
//! assert_eq!(Queue::from_json(written.clone())?.to_json(), written);
//! assert!(Queue::from_json(r#"{"nmae": "orders"}"#.parse().unwrap()).is_err());
//! # Ok::<(), Invalid>(())
//! ```

mod failure;
mod input;
mod reply;

pub use aws_types::SdkConfig;
pub use failure::CallError;
use futures::future::BoxFuture;
pub use input::{Built, FromJson, Invalid, Members};
pub use reply::{ToJson, object, variant};
pub use serde_json::Value;

#[doc(hidden)]
pub use crate::{enum_from_json, enum_to_json};

/// The controller's flags that only some SDK clients have a use for. A service's `clientHook` is handed them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClientOptions {
    /// `--aws-endpoint-use-path-style`.
    pub use_path_style: bool,
}

/// One service's SDK client, for one account and region.
pub trait Client: Send + Sync {
    /// Makes one attempt at `operation`. Members are spelled as in a CRD.
    fn call<'a>(&'a self, operation: &'a str, input: Value) -> BoxFuture<'a, Result<Value, CallError>>;
}

/// A call that is ready to be sent, or why its input is not.
pub type Started = Result<BoxFuture<'static, Result<Value, CallError>>, Invalid>;

/// What a service's generated code provides.
pub trait Adapters: Send + Sync {
    /// `None` if the operation has no adapter.
    fn start(&self, operation: &str, input: Value) -> Option<Started>;
}

impl<T: Adapters> Client for T {
    fn call<'a>(&'a self, operation: &'a str, input: Value) -> BoxFuture<'a, Result<Value, CallError>> {
        let error = match self.start(operation, input) {
            Some(Ok(call)) => return call,
            Some(Err(invalid)) => CallError::invalid_input(operation, &invalid),
            None => CallError::no_adapter(operation),
        };
        Box::pin(std::future::ready(Err(error)))
    }
}
