//! Whole reconciles, against a fake AWS and a cluster in memory.

// Shared by path, since a dependency on the test kit would bring the AWS SDK into these tests.
#[path = "../../../testkit/src/cluster.rs"]
mod cluster;
#[expect(dead_code, reason = "outside faults are for the fault sweep")]
#[path = "../../../testkit/src/tape.rs"]
mod tape;

mod fake;
mod world;

mod annotations;
mod conditions;
mod consent;
mod converging;
mod deletion;
mod doubt;
mod edits;
mod limits;
mod mechanisms;
mod ownership;
mod parts;
mod quotas;
mod reads;
mod replacing;
mod sharing;
mod sought;
mod untagged;
mod variables;
