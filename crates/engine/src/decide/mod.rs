//! Decisions, as pure functions of what a reconcile has read. Nothing here does I/O or looks at a clock.

pub mod absence;
pub mod annotations;
pub mod applied;
pub mod consent;
pub mod deletion;
pub mod errors;
pub mod fields;
pub mod loops;
pub mod members;
pub mod ownership;
pub mod placement;
pub mod quota;
pub mod retry;
pub mod spelling;
pub mod writes;
