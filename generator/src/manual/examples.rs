//! The example manifest of each kind, which is also where its lifecycle tests start.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tack_api::description::{Kind, Node, Service, Type};
use tack_api::names::{VARIABLES, VERSION};

use crate::{hints, input};

const LARGEST_EXAMPLE: usize = input::MIB;

/// By kind. A kind without a file has no entry.
#[derive(Default)]
pub struct Examples(BTreeMap<String, Result<Example, Fault>>);

pub(super) struct Example {
    pub text: String,
    pub spec: Value,
}

/// Why an example cannot be shown.
pub(super) type Fault = String;

/// Where a kind's example is, from its service's folder.
pub(super) fn file(kind: &str) -> String {
    format!("examples/{}.yaml", kind.to_lowercase())
}

impl Examples {
    /// Those in a service's folder.
    pub fn read(folder: &Path, service: &Service) -> Self {
        Self::of(service, |file| {
            let path = folder.join(file);
            // The page must not depend on where the folder is.
            let unreadable = |error: crate::Error| error.to_string().replace(&*path.to_string_lossy(), file);
            let text = || input::text(&path, LARGEST_EXAMPLE).map_err(unreadable);
            path.exists().then(|| text().map_err(|fault| fault.trim_start_matches("error: ").to_owned()))
        })
    }

    /// Those among files that are yet to be written, by their paths in the service's folder.
    pub fn among(files: &[(String, String)], service: &Service) -> Self {
        Self::of(service, |file| files.iter().find(|(path, _)| path == file).map(|(_, text)| Ok(text.clone())))
    }

    fn of(service: &Service, text_of: impl Fn(&str) -> Option<Result<String, Fault>>) -> Self {
        let example = |kind: &Kind| {
            Some((kind.kind.clone(), text_of(&file(&kind.kind))?.and_then(|text| checked(&text, service, kind))))
        };
        Self(service.kinds.iter().filter_map(example).collect())
    }

    pub(super) fn get(&self, kind: &Kind) -> Option<&Result<Example, Fault>> {
        self.0.get(&kind.kind)
    }

    /// What to tell the user of those at fault. They stop nothing, since an example may lag behind the hints.
    pub fn notes(&self, folder: &Path) -> Vec<String> {
        let note = |(path, fault): (PathBuf, _)| format!("the reference page leaves out {}: {fault}", path.display());
        let faults = self.0.iter().filter_map(|(kind, it)| Some((folder.join(file(kind)), it.as_ref().err()?)));
        faults.map(note).collect()
    }
}

fn checked(text: &str, service: &Service, kind: &Kind) -> Result<Example, Fault> {
    let text = text.trim_start_matches('\u{feff}');
    let documents: Vec<Value> = serde_saphyr::from_str_multiple_with_options(text, hints::yaml_options())
        .map_err(|error| format!("it is not valid YAML: {error}"))?;
    let manifest = documents.into_iter().next().ok_or("it is empty")?;
    let api_version = format!("{}/{VERSION}", service.group);
    if manifest["apiVersion"] != api_version || manifest["kind"] != kind.kind {
        return Err(format!("its first document must have `apiVersion: {api_version}` and `kind: {}`", kind.kind));
    }
    if !manifest["metadata"]["name"].is_string() {
        return Err("`metadata.name` is missing".into());
    }
    let mut spec = manifest["spec"].clone();
    if let Some(members) = spec.as_object_mut() {
        members.remove(VARIABLES);
    }
    fits(&kind.spec, &spec, "spec")?;
    Ok(Example { text: text.to_owned(), spec })
}

/// Whether the kind's CRD takes `value` at `path`.
fn fits(node: &Node, value: &Value, path: &str) -> Result<(), Fault> {
    let item = |value| node.item.as_ref().map_or(Ok(()), |item| fits(item, value, path));
    match (node.r#type, value) {
        (Type::Object, Value::Object(members)) => {
            if let Some((name, _)) = node.members.iter().find(|(name, it)| it.required && value[name].is_null()) {
                return Err(format!("`{path}.{name}` is required"));
            }
            members.iter().try_for_each(|(name, value)| match node.members.get(name) {
                Some(member) => fits(member, value, &format!("{path}.{name}")),
                None => Err(format!("the kind has no field `{path}.{name}`")),
            })
        }
        (Type::Map, Value::Object(entries)) => entries.values().try_for_each(item),
        (Type::List, Value::Array(items)) => items.iter().try_for_each(item),
        (Type::Integer, Value::Number(number)) if !number.is_f64() => Ok(()),
        (Type::Document, _)
        | (_, Value::Null)
        | (Type::Number, Value::Number(_))
        | (Type::Boolean, Value::Bool(_))
        | (Type::String | Type::Timestamp | Type::Blob, Value::String(_)) => Ok(()),
        (wanted, _) => Err(format!("`{path}` must be of type {}", format!("{wanted:?}").to_lowercase())),
    }
}
