//! JSON values: how they are compared, checked, shown, and put into a call. Every step of a reconcile uses these.

pub mod bind;
pub mod compare;
pub mod schema;
pub mod text;
