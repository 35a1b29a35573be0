//! What ECR's hints cannot declare.

pub mod repository;
