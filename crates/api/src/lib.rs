//! What Tack's generator, engine and controllers share: the description of a service, the Kubernetes types that
//! every kind has, and the names that are part of the contract with users. No AWS, no I/O.

#![forbid(unsafe_code)]

pub mod common;
pub mod description;
pub mod names;
