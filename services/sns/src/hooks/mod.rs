//! What SNS's hints cannot declare.

mod platform;
mod subscription;
mod topic;
