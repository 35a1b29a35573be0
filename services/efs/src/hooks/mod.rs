//! What EFS's hints cannot declare.

mod file_system;
mod parent;
mod replication;
