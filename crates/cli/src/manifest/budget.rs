//! The limits of one run's manifests. They hold for all files together, since all are in memory together.

use serde_json::Value;

use super::lines::Fault;

pub const MOST_BYTES: usize = 32 << 20;
pub const MOST_VALUES: usize = 1_000_000;
pub const DEEPEST: usize = 100;
/// YAML's own limit for a key without `?`.
pub const LONGEST_KEY: usize = 1024;

/// What has been built so far. A copy that an anchor or alias makes costs as much as the original.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    values: usize,
    bytes: usize,
}

/// The limit that the manifests pass.
#[derive(Debug, thiserror::Error)]
pub enum Excess {
    #[error("values are nested more than {DEEPEST} deep, which is the limit")]
    Depth,
    #[error("a key is longer than the limit of {LONGEST_KEY} bytes")]
    Key,
    #[error("the manifests pass the limit of {MOST_VALUES} keys and values, with aliases expanded")]
    Values,
    #[error("the manifests pass the limit of {} MiB of text, with aliases expanded", MOST_BYTES >> 20)]
    Text,
}

impl Excess {
    pub fn at(self, line: usize) -> Fault {
        (line, self.to_string())
    }
}

pub fn check_key(key: &str) -> Result<(), Excess> {
    if key.len() > LONGEST_KEY { Err(Excess::Key) } else { Ok(()) }
}

impl Budget {
    /// Pays for one key or value, with `bytes` of text.
    pub fn spend(&mut self, bytes: usize, depth: usize) -> Result<(), Excess> {
        (self.values, self.bytes) = (self.values + 1, self.bytes + bytes);
        if depth > DEEPEST {
            Err(Excess::Depth)
        } else if self.values > MOST_VALUES {
            Err(Excess::Values)
        } else if self.bytes > MOST_BYTES {
            Err(Excess::Text)
        } else {
            Ok(())
        }
    }

    /// Pays for a copy, before it is made.
    pub fn spend_on(&mut self, value: &Value, depth: usize) -> Result<(), Excess> {
        self.spend(value.as_str().map_or(0, str::len), depth)?;
        match value {
            Value::Array(items) => items.iter().try_for_each(|item| self.spend_on(item, depth + 1)),
            Value::Object(members) => members.iter().try_for_each(|(key, member)| {
                self.spend(key.len(), depth + 1)?;
                self.spend_on(member, depth + 1)
            }),
            _ => Ok(()),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.values > MOST_VALUES || self.bytes > MOST_BYTES
    }
}
