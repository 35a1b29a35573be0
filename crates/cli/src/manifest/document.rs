//! A file's text as values, whether it is YAML or JSON.

use serde_json::Value;

use super::budget::Budget;
use super::lines::{Fault, Lines};
use super::{json, yaml};

#[derive(Debug)]
pub struct Document {
    pub value: Value,
    pub lines: Lines,
}

/// The documents that are not empty.
pub fn parse(text: &str, budget: &mut Budget) -> Result<Vec<Document>, Fault> {
    json::parse(text, budget).unwrap_or_else(|| yaml::parse(text, budget))
}

#[cfg(test)]
mod tests;
