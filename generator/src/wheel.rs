//! Pinned data from Python's wheels, fetched once into a cache.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};
use zip::ZipArchive;

/// One release of a package.
pub struct Pin {
    /// As the wheel's file name has it.
    pub package: &'static str,
    pub version: &'static str,
    pub sha256: &'static str,
}

#[derive(Debug, thiserror::Error)]
pub enum WheelError {
    #[error("there is nowhere to keep {0}: set TACK_CACHE, XDG_CACHE_HOME or HOME")]
    NoCache(&'static str),
    #[error("cannot use the cache {}: {source}", path.display())]
    Cache { path: PathBuf, source: std::io::Error },
    #[error("cannot fetch {0} with `python3 -m pip download`: {1}")]
    Fetch(&'static str, String),
    #[error("the download of {package} has SHA-256 {found}, not the pinned {expected}")]
    Checksum { package: &'static str, found: String, expected: &'static str },
    #[error("a cached download is damaged ({problem}): delete {} to fetch it again", path.display())]
    Damaged { path: PathBuf, problem: String },
}

pub struct Wheel {
    path: PathBuf,
    archive: ZipArchive<BufReader<File>>,
}

impl Wheel {
    pub fn open(pin: &Pin) -> Result<Self, WheelError> {
        let cache = cache_folder().ok_or(WheelError::NoCache(pin.package))?;
        let path = cache.join(pin.file_name());
        if !path.is_file() {
            pin.fetch(&cache)?;
        }
        let file = File::open(&path).map_err(|source| WheelError::Cache { path: path.clone(), source })?;
        match ZipArchive::new(BufReader::new(file)) {
            Ok(archive) => Ok(Self { path, archive }),
            Err(error) => Err(WheelError::Damaged { path, problem: error.to_string() }),
        }
    }

    pub fn file_names(&self) -> impl Iterator<Item = String> {
        self.archive.file_names().flatten().map(String::from)
    }

    /// What `parse` makes of a file's bytes, if there is such a file.
    pub fn read<T, E: ToString>(
        &mut self,
        name: &str,
        parse: impl Fn(Vec<u8>) -> Result<T, E>,
    ) -> Result<Option<T>, WheelError> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        let read = self.archive.by_index(index).map_err(Into::into).and_then(|mut file| file.read_to_end(&mut bytes));
        let parsed = read.map_err(|error| error.to_string()).and_then(|_| parse(bytes).map_err(|it| it.to_string()));
        parsed.map(Some).map_err(|problem| WheelError::Damaged { path: self.path.clone(), problem })
    }
}

fn cache_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("TACK_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("tack")))
        .or_else(|| Some(variable("HOME")?.join(".cache/tack")))
}

impl Pin {
    fn file_name(&self) -> String {
        format!("{}-{}-py3-none-any.whl", self.package, self.version)
    }

    /// Downloads into a folder of its own and renames, so that other processes see a checked file or none.
    fn fetch(&self, cache: &Path) -> Result<(), WheelError> {
        let cache_error = |source| WheelError::Cache { path: cache.to_owned(), source };
        fs::create_dir_all(cache).map_err(cache_error)?;
        let folder = tempfile::tempdir_in(cache).map_err(cache_error)?;
        // pip knows the user's index, proxy and certificates. The wheel is data to us, so Python's version is beside
        // the point.
        let output = Command::new("python3")
            .args(["-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-input", "--no-deps"])
            .args(["--only-binary=:all:", "--ignore-requires-python", &format!("{}=={}", self.package, self.version)])
            .arg("--dest")
            .arg(folder.path())
            .stdin(Stdio::null())
            .output()
            .map_err(|error| WheelError::Fetch(self.package, format!("python3: {error}")))?;
        if !output.status.success() {
            return Err(WheelError::Fetch(self.package, String::from_utf8_lossy(&output.stderr).trim().to_owned()));
        }
        let path = folder.path().join(self.file_name());
        self.verify(&fs::read(&path).map_err(cache_error)?)?;
        fs::rename(&path, cache.join(self.file_name())).map_err(cache_error)
    }

    fn verify(&self, wheel: &[u8]) -> Result<(), WheelError> {
        let found: String = Sha256::digest(wheel).iter().map(|byte| format!("{byte:02x}")).collect();
        let Self { package, sha256: expected, .. } = *self;
        if found == expected { Ok(()) } else { Err(WheelError::Checksum { package, found, expected }) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wheel_with_other_content_is_refused() {
        let pin = Pin { package: "data", version: "1", sha256: "00" };
        assert!(matches!(pin.verify(b"something else"), Err(WheelError::Checksum { .. })));
    }
}
