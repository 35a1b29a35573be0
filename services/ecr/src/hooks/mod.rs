//! What ECR's hints cannot declare.

mod repository;
