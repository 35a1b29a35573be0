//! What Route 53's hints cannot declare.

mod health_check;
mod hosted_zone;
mod names;
mod record_set;
mod tags;
mod values;
