//! Manifests, and where they go.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use serde_saphyr::SingleQuoted;
use tack_runtime::api::description::{Compare, Node};
use tack_runtime::api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY, DELETION_POLICY, REGION};

use super::Resource;
use crate::args::Format;
use crate::output::{self, encode};
use crate::{Error, Result};

/// Some services count white space against a policy's limit, of which the lowest is 10,240 characters.
const LONGEST_INDENTED: usize = 8192;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    api_version: String,
    kind: &'static str,
    metadata: Metadata,
    spec: Value,
    #[serde(skip)]
    service: &'static str,
}

#[derive(Serialize)]
struct Metadata {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<String>,
    annotations: BTreeMap<&'static str, Text>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Text {
    Any(String),
    /// JSON is easier to read without a backslash before each quote.
    Json(SingleQuoted<String>),
}

impl Manifest {
    pub fn new(
        Resource { served, mut found }: Resource,
        name: String,
        namespace: Option<String>,
        region: &str,
    ) -> Self {
        indent_documents(&served.kind.spec, &mut found.spec);
        let fields = json!(found.identity).to_string();
        let fields = if fields.bytes().all(|it| it.is_ascii_graphic() && it != b'\'') {
            Text::Json(SingleQuoted(fields))
        } else {
            Text::Any(fields)
        };
        let annotations = BTreeMap::from([
            // Policy `adopt` would overwrite the spec, and with it the references.
            (ADOPTION_POLICY, Text::Any("adopt-or-create".into())),
            (ADOPTION_FIELDS, fields),
            (DELETION_POLICY, Text::Any("retain".into())),
            // A controller with another default region would find nothing there, and create a copy.
            (REGION, Text::Any(region.into())),
        ]);
        let (api_version, metadata) = (served.resource().api_version(), Metadata { name, namespace, annotations });
        Self { api_version, kind: &served.kind.kind, metadata, spec: found.spec, service: served.service() }
    }
}

/// AWS returns many policies on one line. They are compared by meaning, so their layout is free.
fn indent_documents(node: &Node, value: &mut Value) {
    match value {
        Value::Object(members) => {
            for (name, inner) in members {
                node.item
                    .as_deref()
                    .or(node.members.get(name))
                    .into_iter()
                    .for_each(|node| indent_documents(node, inner));
            }
        }
        Value::String(text) if matches!(node.compare, Compare::Policy | Compare::Document) && !text.contains('\n') => {
            let indented =
                serde_json::from_str(text).ok().filter(Value::is_object).map(|document| format!("{document:#}\n"));
            if let Some(indented) = indented.filter(|indented| indented.len() <= LONGEST_INDENTED) {
                *text = indented;
            }
        }
        _ => {}
    }
}

pub fn to_standard_output(manifests: &[Manifest], format: Format) -> Result<()> {
    let text = match format {
        Format::Json => encode(format, &json!({"apiVersion": "v1", "kind": "List", "items": manifests}))?,
        Format::Yaml | Format::Markdown => {
            manifests.iter().map(|it| Ok(format!("---\n{}", encode(format, it)?))).collect::<Result<_>>()?
        }
    };
    output::print(&text).map(drop)
}

/// Writes all the files or none, and never over one that exists: it may have been edited since.
pub fn to_folder(manifests: &[Manifest], format: Format, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::io(folder.display()))?;
    let extension = if format == Format::Json { "json" } else { "yaml" };
    let mut written = Vec::new();
    let result = manifests.iter().try_for_each(|manifest @ Manifest { service, kind, metadata, .. }| {
        let path = folder.join(format!("{service}-{}-{}.{extension}", kind.to_lowercase(), metadata.name));
        let failed = &Error::io(format!("nothing was written, because {} cannot be created", path.display()));
        let mut file = File::create_new(&path).map_err(failed)?;
        written.push(path.clone());
        file.write_all(encode(format, manifest)?.as_bytes()).map_err(failed)
    });
    result.inspect_err(|_| written.iter().for_each(|path| drop(fs::remove_file(path))))
}
