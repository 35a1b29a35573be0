//! How one name is spelled in a CRD, in the AWS SDK and in generated Rust.

mod crd;
mod rust;
mod words;

pub use crd::{crd_key, kind_name, plural};
pub use rust::{escape_keyword, rust_field, rust_type};
pub use words::{pascal, snake};
