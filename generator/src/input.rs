//! Reads the user's files, none of them past its limit.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::Error;

pub const MIB: usize = 1 << 20;

/// All the bytes, unless there are more than `limit`, which is a whole number of MiB.
pub fn bounded(input: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let bytes = start(input, limit + 1)?;
    if bytes.len() > limit {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {} MiB", limit / MIB),
        ));
    }
    Ok(bytes)
}

/// At most the first `length` bytes.
pub fn start(input: impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// A file's text, in UTF-8 or, as Windows saves it, UTF-16 with a byte order mark.
pub fn text(path: &Path, limit: usize) -> Result<String, Error> {
    let bytes = File::open(path).and_then(|file| bounded(file, limit)).map_err(Error::file(path))?;
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    text.ok_or_else(|| Error::Other(format!("{} is not UTF-8 text", path.display())))
}
