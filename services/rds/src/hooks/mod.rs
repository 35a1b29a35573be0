//! What RDS's hints cannot declare.

mod cluster;
mod deletion;
mod global_cluster;
mod instance;
mod minimums;
mod parameters;
mod settings;
#[cfg(test)]
mod tests;
