//! What IAM's hints cannot declare.

mod policy;
mod service_linked_role;
