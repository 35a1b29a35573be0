//! The generated pages of the manual: one for each service's kinds, and one for the keys of the hints.
//!
//! Every text that reaches a template here is Markdown already, so that a template cannot forget to escape one.

mod drift;
mod examples;
mod fields;
pub mod keys;
pub mod kinds;
mod markdown;

pub use examples::Examples;
