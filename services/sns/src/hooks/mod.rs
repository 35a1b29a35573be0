//! What SNS's hints cannot declare.

mod subscription;
mod topic;
