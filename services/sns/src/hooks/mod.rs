//! What SNS's hints cannot declare.

pub mod subscription;
pub mod topic;
