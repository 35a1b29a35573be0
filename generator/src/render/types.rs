//! The typed spec and status of each kind.

use std::collections::BTreeSet;

use serde::Serialize;
use tack_api::description::{Kind, Type};

use crate::naming::{rust_field, rust_type};
use crate::resolve::{Crd, Schema};

/// Names that the generated module uses for something else.
const TAKEN: [&str; 14] = [
    "BTreeMap",
    "Box",
    "Clone",
    "CustomResource",
    "Debug",
    "Default",
    "Deserialize",
    "None",
    "Option",
    "Result",
    "Serialize",
    "Some",
    "String",
    "Vec",
];

#[derive(Serialize)]
pub(super) struct KindTypes {
    kind: String,
    plural: String,
    root: String,
    spec: Struct,
    status: String,
    others: Vec<Struct>,
}

#[derive(Serialize)]
struct Struct {
    name: String,
    summary: String,
    fields: Vec<StructField>,
}

#[derive(Serialize)]
struct StructField {
    key: String,
    name: String,
    summary: String,
    r#type: String,
}

/// Hands out the names of one module's types.
pub(super) struct Namer {
    used: BTreeSet<String>,
    structs: Vec<Struct>,
}

fn unique(wanted: &str, used: &mut BTreeSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| used.insert(name.clone())).unwrap_or_default()
}

/// The first sentence, as one line that is safe in a comment.
fn summary(description: &str) -> String {
    let first = description.split("\n\n").next().unwrap_or_default();
    let sentence = first.split_once(". ").map_or(first.to_owned(), |(sentence, _)| format!("{sentence}."));
    sentence
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .filter(|it| it.is_ascii_graphic() || *it == ' ')
        .collect()
}

impl Namer {
    pub fn new() -> Self {
        Self { used: TAKEN.iter().map(|name| (*name).to_owned()).collect(), structs: Vec::new() }
    }

    pub fn kind(&mut self, kind: &Kind, crd: &Crd) -> KindTypes {
        let stem = rust_type(&kind.kind);
        let root = unique(&stem, &mut self.used);
        let common = |name| Schema { common: Some(name), ..Schema::default() };
        let mut status = crd.status.clone();
        status.members.extend([
            ("ackResourceMetadata".to_owned(), common("ResourceMetadata")),
            ("conditions".to_owned(), Schema::list("", common("Condition"))),
            ("lateInitialized".to_owned(), Schema::scalar(Type::Document, "")),
            ("observedGeneration".to_owned(), Schema::scalar(Type::Integer, "")),
        ]);
        let spec = self.structure(&format!("{stem}Spec"), &stem, &crd.spec);
        let status = self.type_of(&format!("{stem}Status"), &status);
        KindTypes {
            kind: kind.kind.clone(),
            plural: kind.plural.clone(),
            root,
            spec,
            status,
            others: std::mem::take(&mut self.structs),
        }
    }

    fn structure(&mut self, name: &str, stem: &str, schema: &Schema) -> Struct {
        let (name, mut used) = (unique(name, &mut self.used), BTreeSet::new());
        let field = |(key, member): (&String, &Schema)| StructField {
            key: format!("{key:?}"),
            name: unique(&rust_field(key), &mut used),
            summary: summary(&member.description),
            r#type: self.type_of(&format!("{stem}{}", rust_type(key)), member),
        };
        Struct { name, summary: summary(&schema.description), fields: schema.members.iter().map(field).collect() }
    }

    fn type_of(&mut self, name: &str, schema: &Schema) -> String {
        match (schema.common, schema.r#type, &schema.item) {
            (Some(common), ..) => format!("common::{common}"),
            (_, Type::List, Some(item)) => format!("Vec<{}>", self.type_of(name, item)),
            (_, Type::Map, Some(item)) => format!("std::collections::BTreeMap<String, {}>", self.type_of(name, item)),
            (_, Type::Object, _) => {
                let structure = self.structure(name, name, schema);
                let name = structure.name.clone();
                self.structs.push(structure);
                name
            }
            (_, Type::Boolean, _) => "bool".into(),
            (_, Type::Integer, _) => "i64".into(),
            (_, Type::Number, _) => "f64".into(),
            (_, Type::String | Type::Timestamp | Type::Blob, _) => "String".into(),
            _ => "tack_runtime::serde_json::Value".into(),
        }
    }
}
