//! What KMS's hints cannot declare.

mod alias;
mod grant;
mod key;
