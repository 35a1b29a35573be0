//! What ECR's hints cannot declare.

mod cache_rule;
mod repository;
mod spellings;
mod template;
