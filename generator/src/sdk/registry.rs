//! Finds SDK crates through cargo, so that the user's registry settings apply.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::{Crate, SdkError};
use crate::model::Model;

/// The crate that the SDK publishes for a model: `Config Service` gives `aws-sdk-config`.
pub fn crate_name(model: &Model) -> String {
    let id = model.service_id.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let id = id.strip_suffix("service").unwrap_or(&id);
    format!("aws-sdk-{}", id.strip_suffix("api").unwrap_or(id))
}

/// The model's crate, at the pinned version or else at the newest that this Rust can build.
pub fn crate_for(model: &Model, pinned_version: Option<&str>) -> Result<Crate, SdkError> {
    let name = crate_name(model);
    let version = match pinned_version {
        Some(version) => {
            let parts: Vec<_> = version.trim_start_matches('=').split('.').collect();
            let is_number = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
            if parts.len() != 3 || !parts.iter().all(is_number) {
                return Err(SdkError::Version(version.to_owned()));
            }
            parts.join(".")
        }
        None => resolve(&name, "*")?.version,
    };
    Ok(Crate { name, version })
}

/// The crate's `src` folder, fetched if need be.
pub(super) fn source_folder(krate: &Crate) -> Result<PathBuf, SdkError> {
    match unpacked(krate) {
        Some(folder) => Ok(folder.join("src")),
        None => Ok(resolve(&krate.name, &format!("={}", krate.version))?.manifest_path.with_file_name("src")),
    }
}

/// Looking in cargo's home first saves running cargo on every generation.
fn unpacked(krate: &Crate) -> Option<PathBuf> {
    let home =
        std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")))?;
    let registries = fs::read_dir(home.join("registry/src")).ok()?;
    registries
        .flatten()
        .map(|registry| registry.path().join(format!("{}-{}", krate.name, krate.version)))
        .find(|folder| folder.join(".cargo-ok").is_file())
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    manifest_path: PathBuf,
}

/// Has cargo resolve and download the crate, for a package that depends on nothing else.
fn resolve(name: &str, requirement: &str) -> Result<Package, SdkError> {
    let failed = |problem: &dyn ToString| SdkError::Cargo { name: name.to_owned(), problem: problem.to_string() };
    let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
    let manifest = folder.path().join("Cargo.toml");
    let text = format!(
        "[workspace]\n[package]\nname = \"tack-generate-lookup\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n\
         [dependencies]\n{name} = {{ version = \"{requirement}\", default-features = false }}\n"
    );
    fs::write(&manifest, text).map_err(|error| failed(&error))?;
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["metadata", "--quiet", "--format-version=1", "--filter-platform=host-tuple", "--manifest-path"])
        .arg(&manifest)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| failed(&error))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr).trim()));
    }
    let metadata: Metadata = serde_json::from_slice(&output.stdout).map_err(|error| failed(&error))?;
    metadata.packages.into_iter().find(|package| package.name == name).ok_or_else(|| failed(&"it was not resolved"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(service_id: &str) -> Model {
        Model { service_id: service_id.to_owned(), ..Model::default() }
    }

    #[test]
    fn crates_are_named_after_the_service_id() {
        assert_eq!(crate_name(&model("CloudWatch Logs")), "aws-sdk-cloudwatchlogs");
        assert_eq!(crate_name(&model("Config Service")), "aws-sdk-config");
        assert_eq!(crate_name(&model("Resource Groups Tagging API")), "aws-sdk-resourcegroupstagging");
    }

    #[test]
    fn a_pinned_version_must_be_exact() {
        assert_eq!(crate_for(&model("SQS"), Some("=1.2.3")).unwrap().version, "1.2.3");
        for version in ["1", "1.2.x", "1.2.3\"\n"] {
            assert!(matches!(crate_for(&model("SQS"), Some(version)), Err(SdkError::Version(_))));
        }
    }
}
