//! What SQS's hints cannot declare.

mod queue;
