//! What DynamoDB's hints cannot declare.

mod global_table;
mod table;
