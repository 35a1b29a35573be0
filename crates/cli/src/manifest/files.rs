//! The text behind each `-f`.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Result;

const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

/// Each file's name and text.
pub fn read(paths: &[PathBuf], recursive: bool) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for path in paths {
        let shown = path.to_string_lossy();
        if shown.starts_with("http://") || shown.starts_with("https://") {
            return Err(format!("{shown} is a URL; download it, or pipe it into -f -"));
        }
        if path.is_dir() { list(path, recursive, &mut files)? } else { files.push(path.clone()) }
    }
    files.iter().map(|file| text_of(file)).collect()
}

fn list(folder: &Path, recursive: bool, files: &mut Vec<PathBuf>) -> Result<()> {
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| format!("{}: {error}", folder.display()))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        // A link to a folder is not followed, since it may lead back here.
        if recursive && entry.file_type().is_ok_and(|it| it.is_dir()) {
            list(&path, recursive, files)?;
        } else if !path.is_dir() && path.extension().is_some_and(|found| EXTENSIONS.iter().any(|it| found == *it)) {
            files.push(path);
        }
    }
    Ok(())
}

fn text_of(file: &Path) -> Result<(String, String)> {
    let (name, bytes) = if file == Path::new("-") {
        let mut bytes = Vec::new();
        ("STDIN".into(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (file.display().to_string(), std::fs::read(file))
    };
    let bytes = bytes.map_err(|error| format!("{name}: {error}"))?;
    let text = decode(&bytes).ok_or_else(|| format!("{name}: it is neither UTF-8 nor UTF-16 text"))?;
    Ok((name, text))
}

/// PowerShell's `>` writes UTF-16.
fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return None };
        char::decode_utf16(pairs.iter().copied().map(unit)).map(std::result::Result::ok).collect()
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8(rest.into()).ok(),
    }
}
