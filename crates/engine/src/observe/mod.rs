//! What AWS holds: reads of one resource, batches of them, and drift checks. Nothing here writes.

mod batch;
pub mod discover;
pub mod drift_check;
pub mod export;
pub mod observation;
pub mod read;
pub mod session;
