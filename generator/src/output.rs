//! Compares generated files with what is on disk, and writes the difference.

use std::collections::BTreeMap;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};

use crate::{Error, input};

/// Contents by path.
pub type Files = BTreeMap<PathBuf, String>;

/// Symbolic links to folders: what each holds, by its path.
pub type Links = BTreeMap<PathBuf, PathBuf>;

/// Every file that the generator may replace or remove says this near its top.
pub const MARK: &str = "by tack-generate";

pub struct Change {
    pub path: PathBuf,
    pub content: Content,
}

pub enum Content {
    Text(String),
    Link(PathBuf),
    /// The file is left over.
    Nothing,
}

fn is_generated(content: &str) -> bool {
    content.lines().take(5).any(|line| line.contains(MARK))
}

/// Enough of a file to find the mark, and to compare it with `length` bytes. Git may have checked it out with CRLF.
fn start_of(path: &Path, length: usize) -> std::io::Result<String> {
    let bytes = input::start(fs::File::open(path)?, 2 * length + 4096)?;
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

/// What has to change under `root` so that it holds `files`, and `folders` hold no other generated file.
pub fn changes(root: &Path, files: Files, folders: &[PathBuf]) -> Result<Vec<Change>, Error> {
    let mut changes = Vec::new();
    let mut unvisited = folders.to_vec();
    while let Some(folder) = unvisited.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let path = folder.join(entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                unvisited.push(path);
            } else if !files.contains_key(&path)
                && start_of(&entry.path(), 0).is_ok_and(|content| is_generated(&content))
            {
                changes.push(Change { path, content: Content::Nothing });
            }
        }
    }
    for (path, content) in files {
        match start_of(&root.join(&path), content.len()) {
            Ok(old) if old == content => {}
            Ok(old) if is_generated(&content) && !is_generated(&old) && !old.trim().is_empty() => {
                return Err(Error::Other(format!(
                    "{} was not written by tack-generate, which would replace it; move it away",
                    path.display()
                )));
            }
            _ => changes.push(Change { path, content: Content::Text(content) }),
        }
    }
    changes.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(changes)
}

/// What has to change under `root` so that it holds `links`.
pub fn link_changes(root: &Path, links: Links) -> Result<Vec<Change>, Error> {
    let mut changes = Vec::new();
    for (path, target) in links {
        let place = root.join(&path);
        // Where Git makes no links, it writes the target into a file.
        if fs::read_link(&place).or_else(|_| start_of(&place, 0).map(PathBuf::from)).is_ok_and(|old| old == target) {
            continue;
        }
        if place.exists() && !place.is_symlink() {
            let (path, target) = (path.display(), target.display());
            return Err(Error::Other(format!("{path} has to be a link to {target}; move it away")));
        }
        changes.push(Change { path, content: Content::Link(target) });
    }
    Ok(changes)
}

/// Writes every file beside its place before moving any, so that a full disk changes nothing.
pub fn apply(root: &Path, changes: &[Change]) -> Result<(), Error> {
    let (mut staged, mut left_over) = (Vec::new(), Vec::new());
    for change in changes {
        let path = root.join(&change.path);
        let folder = path.parent().unwrap_or(root);
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let beside = tempfile::Builder::new();
        let file = match &change.content {
            Content::Text(text) => {
                let file = beside.make_in(folder, |name| fs::File::create_new(name)).map_err(Error::file(folder))?;
                fs::write(file.path(), text).map_err(Error::file(&path))?;
                file.into_temp_path()
            }
            Content::Link(target) => {
                beside.make_in(folder, |name| symlink(target, name)).map_err(Error::file(&path))?.into_temp_path()
            }
            Content::Nothing => {
                left_over.push(path);
                continue;
            }
        };
        staged.push((file, path));
    }
    for (file, path) in staged {
        file.persist(&path).map_err(|failure| Error::File { path, cause: failure.error })?;
    }
    left_over.into_iter().try_for_each(|path| fs::remove_file(&path).map_err(Error::file(path)))
}
