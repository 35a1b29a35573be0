//! What EKS's hints cannot declare.

mod access_entry;
mod addon;
mod capability;
mod cluster;
mod nodegroup;
