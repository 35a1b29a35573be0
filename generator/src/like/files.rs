//! Finds the CRDs in a file or a folder, among whatever else is there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, panic, thread};

use serde_json::Value;

use super::crd::{Crd, KIND, shown};
use crate::Error;
use crate::input::{self, MIB};

/// `kubectl get crd -o yaml` gives tens of MiB for a large cluster.
const LARGEST_FILE: usize = 64 * MIB;
const MOST_TEXT: usize = 256 * MIB;
const MOST_ENTRIES: usize = 10_000;
/// Counts what aliases stand for.
const MOST_VALUES: usize = 2_000_000;
/// As in the JSON parser. Each level of a spec takes two or three.
const DEEPEST: usize = 128;
/// What a debug build needs for that depth, with room to spare.
const STACK: usize = 64 * MIB;

/// The CRDs that a user runs.
pub struct Crds {
    pub path: PathBuf,
    /// Sorted by group and kind.
    pub all: Vec<Crd>,
    /// What was passed over, although it looks like a CRD.
    pub notes: Vec<String>,
}

impl Crds {
    /// There is at least one. `path` is a file, or a folder whose YAML and JSON files are read at any depth.
    pub fn read(path: &Path) -> Result<Self, Error> {
        thread::scope(|scope| {
            let reader = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || Self::collect(path));
            let reader = reader.map_err(|error| Error::Other(format!("cannot start a thread: {error}")))?;
            reader.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    }

    fn collect(path: &Path) -> Result<Self, Error> {
        let (mut found, mut notes, mut bytes) = (BTreeMap::<_, (Crd, PathBuf)>::new(), Vec::new(), 0);
        for file in files(path)? {
            let name = shown_path(&file);
            let failed = |problem: String| Error::Other(format!("{name}: {problem}"));
            let text = match input::text(&file, LARGEST_FILE) {
                Err(Error::Other(_)) if file != path => {
                    notes.push(format!("{name} is passed over, because it is not UTF-8 text"));
                    continue;
                }
                text => text?,
            };
            bytes += text.len();
            if bytes > MOST_TEXT {
                return Err(failed(format!("with it, the files pass the limit of {} MiB", MOST_TEXT / MIB)));
            }
            if !text.contains(KIND) {
                continue;
            }
            let documents = match documents(&text) {
                Err(_) if is_template(&file, &text) => {
                    notes.push(format!("{name} is passed over, because it is a template; `helm template` renders it"));
                    continue;
                }
                documents => documents.map_err(failed)?,
            };
            for manifest in documents.iter().flat_map(manifests) {
                if manifest["spec"]["group"].is_null() && manifest["spec"]["names"]["kind"].is_null() {
                    notes
                        .push(format!("a CRD in {name} is passed over, because it has no group or kind, like a patch"));
                    continue;
                }
                let crd = Crd::of(manifest).map_err(failed)?;
                let key = (crd.group.clone(), crd.kind.clone());
                let (first, place) = found.entry(key).or_insert_with(|| (crd.clone(), file.clone()));
                if !super::compare::is_same(first, &crd) {
                    let other = shown_path(place);
                    return Err(failed(format!(
                        "{} differs from its CRD in {other}; keep the one that you run",
                        crd.kind
                    )));
                }
            }
        }
        if found.is_empty() {
            let passed: String = notes.iter().take(5).map(|note| format!("\n  {note}")).collect();
            return Err(Error::Other(format!(
                "{} holds no {KIND}; `kubectl get crd -o yaml > crds.yaml` saves those of a cluster{passed}",
                shown_path(path)
            )));
        }
        Ok(Self { path: path.into(), all: found.into_values().map(|(crd, _)| crd).collect(), notes })
    }

    pub fn of_group(&self, group: &str) -> Vec<&Crd> {
        self.all.iter().filter(|crd| crd.group == group).collect()
    }

    /// Without that of the CRDs which all controllers share.
    pub fn groups(&self) -> Vec<&str> {
        let groups = self.all.iter().map(|crd| crd.group.as_str()).filter(|group| *group != tack_api::names::GROUP);
        groups.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The error for a folder that has nothing of `wanted`.
    pub fn lacks(&self, wanted: &str) -> Error {
        let groups = self.groups();
        let others = if groups.is_empty() { String::new() } else { format!(", only of {}", groups.join(", ")) };
        Error::Other(format!("{} has no CRD of {wanted}{others}", shown_path(&self.path)))
    }
}

fn shown_path(path: &Path) -> String {
    path.to_string_lossy().chars().map(|it| if it.is_control() { '?' } else { it }).collect()
}

/// Hidden entries are left out. Links are followed, but into no folder twice.
fn files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !fs::metadata(path).map_err(Error::file(path))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let (mut folders, mut seen, mut files, mut count) = (vec![path.to_owned()], BTreeSet::new(), Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        if !seen.insert(folder.canonicalize().map_err(Error::file(&folder))?) {
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(Error::file(&folder))? {
            let entry = entry.map_err(Error::file(&folder))?;
            count += 1;
            if count > MOST_ENTRIES {
                let problem = format!("passes the limit of {MOST_ENTRIES} entries; name the folder that has the CRDs");
                return Err(Error::Other(format!("{} {problem}", shown_path(path))));
            }
            let inner = entry.path();
            let extension = inner.extension().unwrap_or_default().to_ascii_lowercase();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
            } else if inner.is_dir() {
                folders.push(inner);
            } else if inner.is_file() && ["yaml", "yml", "json"].iter().any(|it| extension == *it) {
                files.push(inner);
            }
        }
    }
    files.sort();
    Ok(files)
}

fn is_template(file: &Path, text: &str) -> bool {
    text.contains("{{") && file.iter().any(|part| part == "templates")
        || text.lines().any(|line| line.trim_start().starts_with("{{"))
}

pub(super) fn documents(text: &str) -> Result<Vec<Value>, String> {
    let text = text.trim_start_matches('\u{feff}');
    let json = || serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    match text.trim_start().starts_with(['{', '[']).then(json) {
        Some(Ok(documents)) => Ok(documents),
        Some(Err(error)) => yaml(text).map_err(|_| format!("this is not valid JSON: {error}")),
        None => yaml(text),
    }
}

fn yaml(text: &str) -> Result<Vec<Value>, String> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST,
            max_nodes: MOST_VALUES,
            max_events: 4 * MOST_VALUES,
            max_aliases: MOST_VALUES,
            max_anchors: MOST_VALUES,
            max_merge_keys: MOST_VALUES,
            max_documents: MOST_VALUES,
            max_total_scalar_bytes: LARGEST_FILE,
            max_recorded_anchor_bytes: LARGEST_FILE,
            enforce_alias_anchor_ratio: false,
        },
        strict_booleans: true,
        emit_comments: false,
        with_snippet: false,
    };
    // Files that were joined with `cat` each bring their byte order mark.
    let text = text.replace("\r\n", "\n").replace("\n\u{feff}", "\n");
    serde_saphyr::from_str_multiple_with_options(&text, options).map_err(|mut error| {
        while let serde_saphyr::Error::AliasError { error: cause, .. } = error {
            error = *cause;
        }
        match error {
            serde_saphyr::Error::Budget { .. } => format!(
                "this passes a limit: {DEEPEST} levels of nesting, {MOST_VALUES} values or {} MiB, with aliases expanded",
                LARGEST_FILE / MIB
            ),
            error => format!("this is not valid YAML: {}", shown(&error.to_string())),
        }
    })
}

/// The CRDs in a document. The items of the API server's own list do not repeat their kind.
fn manifests(document: &Value) -> Vec<&Value> {
    let items = document.as_array().or(document["items"].as_array());
    match (document["kind"].as_str(), items) {
        (Some(KIND), _) => vec![document],
        (Some("CustomResourceDefinitionList"), Some(items)) => items.iter().collect(),
        (None | Some("List"), Some(items)) => items.iter().flat_map(manifests).collect(),
        _ => Vec::new(),
    }
}
