//! How large a model's files may be. EC2's is the largest.

use super::source::Malformed;
use crate::input::MIB;

/// Both zipped and unzipped.
pub(super) const LARGEST_FILE: usize = 32 * MIB;
pub(super) const MOST_MEMBERS: usize = 1000;
/// Lists and maps inside each other, with no structure in between.
pub(super) const DEEPEST_COLLECTION: usize = 16;
/// Smithy's service lists those that every operation has.
pub(super) const MOST_COMMON_ERRORS: usize = 100;
const MOST_VALUES: usize = 500_000;

/// Counts before parsing, since a value of two bytes may take hundreds in memory.
pub(super) fn check_values(json: &str) -> Result<(), Malformed> {
    let (mut values, mut is_text, mut bytes) = (0, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_text = !is_text,
            b',' | b'[' | b'{' if !is_text => values += 1,
            _ => {}
        }
    }
    if values > MOST_VALUES { Err(Malformed(format!("it passes the limit of {MOST_VALUES} values"))) } else { Ok(()) }
}
