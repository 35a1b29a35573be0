//! What a service's hooks are written against.
//!
//! A *hook* is Rust for what a kind's hints cannot say. For a kind that has any, the generator writes a module with
//! its types, and a trait `Hooks` with one method for each hook that the hints name. So a misspelt field, operation
//! or input member does not compile.
//!
//! A hook never writes. One that plans is handed the calls that the hints would make, and returns the calls to make,
//! or a reason to wait or refuse.
//!
//! ```
//! # use tack_runtime::hooks::{Call, PlanError};
//! # tack_runtime::shape! { /** A call. */ Resize { "size" size: i64, } }
//! # enum Input { Resize(Resize) }
//! # type Planned = Result<Vec<Call<Input>>, PlanError>;
//! /// AWS replaces the machines when it resizes them, and takes no size of 0.
//! fn resize(calls: Vec<Call<Input>>) -> Planned {
//!     if calls.iter().any(|call| matches!(call.input, Input::Resize(Resize { size: Some(0) }))) {
//!         return Err(PlanError::Refuse("spec.size must be at least 1".into()));
//!     }
//!     Ok(calls.into_iter().map(Call::rollout).collect())
//! }
//! ```

mod call;
mod export;
mod reader;
mod resource;
mod shape;
#[doc(hidden)]
pub mod untyped;

pub use call::Call;
pub use export::Export;
pub use k8s_openapi::jiff::Timestamp;
pub use reader::{Read, Reader};
pub use resource::{Adjustment, Annotations, Creation, Kind, Resource, Subject};
pub use shape::{Empty, OrEmpty, convert};
pub use tack_engine::compare::net;
pub use tack_engine::hooks::{CallFailure, Deletion, Entries, Side, blob};
pub use tack_engine::{PlanError, Refusal, Scope, UNKNOWN};
