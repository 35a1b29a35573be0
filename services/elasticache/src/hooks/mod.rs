//! What ElastiCache's hints cannot declare.

mod access_string;
mod cache_cluster;
mod deletion;
mod parameter_group;
mod replication_group;
mod serverless_cache;
mod settings;
mod shards;
mod snapshot;
#[cfg(test)]
mod tests;
mod user;
mod versions;
