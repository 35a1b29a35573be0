//! What EKS's hints cannot declare.

pub mod capability;
pub mod cluster;
pub mod nodegroup;
