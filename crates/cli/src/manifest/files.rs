//! The text behind each `-f`, or behind `-k`.

use std::fs::{DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::budget::MOST_BYTES;
use crate::args::SelectionArgs;
use crate::{Error, Result};

const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];
/// Files and folders of any name, in all the folders that are read.
const MOST_ENTRIES: usize = 100_000;

/// Each file's name and text.
pub fn read(args: &SelectionArgs) -> Result<Vec<(String, String)>> {
    let (mut files, mut entries, mut bytes) = (Vec::new(), MOST_ENTRIES, MOST_BYTES);
    if let Some(folder) = &args.kustomize {
        return Ok(vec![kustomize(folder, &mut bytes)?]);
    }
    for path in &args.filename {
        let shown = path.to_string_lossy();
        if shown.starts_with("http://") || shown.starts_with("https://") {
            return Err(Error::Manifests(format!("{shown} is a URL; download it, or pipe it into -f -")));
        }
        if path.is_dir() { list(path, args.recursive, &mut files, &mut entries)? } else { files.push(path.clone()) }
    }
    let named = |file: &PathBuf| {
        if file == Path::new("-") {
            return text_of("STDIN".into(), io::stdin(), &mut bytes);
        }
        let name = file.display().to_string();
        let opened = File::open(file).map_err(Error::io(&name))?;
        text_of(name, opened, &mut bytes)
    };
    files.iter().map(named).collect()
}

fn list(folder: &Path, recursive: bool, files: &mut Vec<PathBuf>, room: &mut usize) -> Result<()> {
    let entries = folder.read_dir().and_then(|entries| entries.take(*room + 1).collect::<io::Result<Vec<_>>>());
    let mut entries = entries.map_err(Error::io(folder.display()))?;
    let too_many =
        || Error::Manifests(format!("{}: the folders pass the limit of {MOST_ENTRIES} entries", folder.display()));
    *room = room.checked_sub(entries.len()).ok_or_else(too_many)?;
    entries.sort_by_cached_key(DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        // A link to a folder is not followed, since it may lead back here.
        if recursive && entry.file_type().is_ok_and(|it| it.is_dir()) {
            list(&path, recursive, files, room)?;
        } else if !path.is_dir() && path.extension().is_some_and(|found| EXTENSIONS.iter().any(|it| found == *it)) {
            files.push(path);
        }
    }
    Ok(())
}

/// kubectl's warnings and errors go straight to standard error. Line numbers are those of its output.
fn kustomize(folder: &Path, room: &mut usize) -> Result<(String, String)> {
    let name = format!("kubectl kustomize {}", folder.display());
    let cannot_run = |error| Error::Usage(format!("cannot run {name}: {error}"));
    let mut command = Command::new("kubectl");
    let mut child = command.args(["kustomize", "--"]).arg(folder).stdout(Stdio::piped()).spawn().map_err(cannot_run)?;
    // Past the limit the pipe is closed, which ends kubectl.
    let built = text_of(
        name.clone(),
        child.stdout.take().ok_or_else(|| Error::Manifests("kubectl's output is not a pipe".into()))?,
        room,
    )?;
    let status = child.wait().map_err(cannot_run)?;
    if status.success() { Ok(built) } else { Err(Error::Manifests(format!("{name} failed ({status})"))) }
}

fn text_of(name: String, input: impl Read, room: &mut usize) -> Result<(String, String)> {
    let mut bytes = Vec::new();
    input.take(*room as u64 + 1).read_to_end(&mut bytes).map_err(Error::io(&name))?;
    let too_large = || Error::Manifests(format!("{name}: the manifests pass the limit of {} MiB", MOST_BYTES >> 20));
    *room = room.checked_sub(bytes.len()).ok_or_else(too_large)?;
    let text =
        decode(&bytes).ok_or_else(|| Error::Manifests(format!("{name}: it is neither UTF-8 nor UTF-16 text")))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_share_their_room_and_endless_input_ends() {
        let mut room = 5;
        assert_eq!(text_of("a".into(), &b"abc"[..], &mut room).unwrap().1, "abc");
        assert_eq!(text_of("b".into(), &b"de"[..], &mut room).unwrap().1, "de");
        let refusal = text_of("c".into(), io::repeat(b'x'), &mut room).unwrap_err();
        assert_eq!(refusal.to_string(), "c: the manifests pass the limit of 32 MiB");
    }

    #[test]
    fn entries_count_in_every_folder_whatever_their_name() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("inner")).unwrap();
        ["a.yaml", "inner/notes.txt"].iter().for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
        list(folder.path(), true, &mut Vec::new(), &mut 3).unwrap();
        assert!(
            list(folder.path(), true, &mut Vec::new(), &mut 2)
                .unwrap_err()
                .to_string()
                .contains("limit of 100000 entries")
        );
    }
}
