//! What EKS's hints cannot declare.

mod access_entry;
mod addon;
mod capability;
mod catalogue;
mod cluster;
mod identity_provider_config;
mod nodegroup;
mod upgrade;
