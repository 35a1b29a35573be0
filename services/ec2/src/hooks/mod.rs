//! What EC2's hints cannot declare.

pub mod instance;
pub mod network_acl;
pub mod route_table;
pub mod security_group;
pub mod subnet;
pub mod vpc;
pub mod vpc_endpoint;
