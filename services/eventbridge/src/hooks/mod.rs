//! What EventBridge's hints cannot declare.

mod archive;
mod event_bus;
mod rule;
