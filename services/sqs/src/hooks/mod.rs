//! What SQS's hints cannot declare.

pub mod queue;
