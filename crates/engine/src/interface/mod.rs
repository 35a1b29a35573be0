//! What the engine is given by whoever runs it: AWS and the cluster as two narrow traits, objects, and the flags.

mod aws;
mod cluster;
pub mod object;
pub mod peer;
pub mod settings;

pub use aws::{Aws, AwsError, ErrorClass};
pub use cluster::{
    Absence, Cluster, ClusterError, DeletionContext, Event, Placement, Reserved, Secret, Unanswered, Unplaced,
    WholeSecret,
};
