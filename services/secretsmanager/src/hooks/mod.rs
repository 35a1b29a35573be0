//! What Secrets Manager's hints cannot declare.

mod secret;
