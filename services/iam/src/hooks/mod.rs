//! What IAM's hints cannot declare.

pub mod policy;
pub mod service_linked_role;
