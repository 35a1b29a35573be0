//! What EKS's hints cannot declare.

pub mod access_entry;
pub mod addon;
pub mod capability;
pub mod cluster;
pub mod nodegroup;
