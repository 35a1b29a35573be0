//! What ACM's hints cannot declare.

mod certificate;
mod export;
