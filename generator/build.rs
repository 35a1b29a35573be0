//! Embeds every file under `templates`, so that an installed generator needs nothing beside it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files(folder: &Path, prefix: &str, found: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            files(&path, &format!("{name}/"), found)?;
        } else {
            found.push((name, path));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let folder = fs::canonicalize("templates")?;
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut found = Vec::new();
    files(&folder, "", &mut found)?;
    found.sort();
    let entries: Vec<_> = found.iter().map(|(name, path)| format!("({name:?}, include_str!({path:?}))")).collect();
    let output = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?;
    fs::write(Path::new(&output).join("templates.rs"), format!("&[{}]", entries.join(",\n")))
}
