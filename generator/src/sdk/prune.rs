//! Models and SDK crates are released apart, so a model may hold what its crate lacks.

use std::collections::{BTreeSet, HashSet};

use super::source::{CrateSource, Definition, types_in};
use super::{Crate, SdkError, names, registry};
use crate::model::{Member, Model, ShapeForm};

/// Makes `operations`, and every shape that they reach, agree with the crate's source. Returns a note on each thing
/// removed. Names that are not operations of the model are ignored.
pub fn prune(model: &mut Model, krate: &Crate, operations: &BTreeSet<String>) -> Result<Vec<String>, SdkError> {
    let source = CrateSource::open(registry::source_folder(krate)?)?;
    let removed = prune_against(model, &source, operations)?;
    Ok(removed
        .into_iter()
        .map(|name| format!("{name} is left out: {} {} lacks it", krate.name, krate.version))
        .collect())
}

fn prune_against(
    model: &mut Model,
    source: &CrateSource,
    operations: &BTreeSet<String>,
) -> Result<BTreeSet<String>, SdkError> {
    let mut removed = BTreeSet::new();
    let mut pending: Vec<(String, Definition)> = Vec::new();
    for name in operations {
        let Some(operation) = model.operations.get(name) else { continue };
        match (source.operation_type(name, "Input")?, source.operation_type(name, "Output")?) {
            (Some(input), Some(output)) => {
                pending.extend(operation.input.clone().map(|shape| (shape, input)));
                pending.extend(operation.output.clone().map(|shape| (shape, output)));
            }
            _ => {
                model.operations.remove(name);
                removed.insert(name.clone());
            }
        }
    }
    let mut seen = HashSet::new();
    while let Some((name, definition)) = pending.pop() {
        let mut kept = Vec::new();
        for member in model.members_of(Some(&name)).to_vec() {
            untype_enums(model, source, &member);
            if !is_defined(model, &definition, &member) {
                removed.insert(format!("{name}.{}", member.name));
                continue;
            }
            for leaf in names::leaves(model, &member.shape) {
                if let Some(type_name) = names::type_name(leaf)
                    && !leaf.members().is_empty()
                    && seen.insert(leaf.name.clone())
                {
                    pending.extend(source.named_type(&type_name)?.map(|found| (leaf.name.clone(), found)));
                }
            }
            kept.push(member);
        }
        if let Some(shape) = model.shapes.get_mut(&name) {
            // botocore does not flag every union.
            shape.form = if definition.is_enum { ShapeForm::Union(kept) } else { ShapeForm::Structure(kept) };
        }
    }
    Ok(removed)
}

/// An enum of the model that the crate has as plain text becomes plain text.
fn untype_enums(model: &mut Model, source: &CrateSource, member: &Member) {
    let leaves = names::leaves(model, &member.shape).into_iter();
    let absent = leaves.filter(|leaf| names::type_name(leaf).is_some_and(|name| !source.has_type(&name)));
    for name in absent.map(|leaf| leaf.name.clone()).collect::<Vec<_>>() {
        if let Some(ShapeForm::String(values)) = model.shapes.get_mut(&name).map(|shape| &mut shape.form) {
            values.clear();
        }
    }
}

/// Whether the crate has the member, under the name and with the types that an adapter would use.
fn is_defined(model: &Model, definition: &Definition, member: &Member) -> bool {
    let name = if definition.is_enum { names::variant(member) } else { names::field(member) };
    let Some(text) = definition.items.get(name.trim_start_matches("r#")) else { return false };
    if definition.is_enum && names::is_unit(model, member) {
        return !text.starts_with('(');
    }
    let expected: Vec<String> = names::leaves(model, &member.shape).into_iter().filter_map(names::type_name).collect();
    let is_stream = ["ByteStream", "event_stream", "EventReceiver"].iter().any(|stream| text.contains(stream));
    types_in(text) == expected && !is_stream
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::model::{ModelSource, load};

    const MODEL: &str = r#"{
      "metadata": {"serviceId": "Toys", "protocol": "json"},
      "operations": {"PutToy": {"input": {"shape": "Ask"}}, "TooNew": {}},
      "shapes": {
        "Ask": {"type": "structure", "members": {
          "Type": {"shape": "Text"}, "Newer": {"shape": "Text"}, "Parts": {"shape": "Parts"}}},
        "Parts": {"type": "list", "member": {"shape": "Part"}},
        "Part": {"type": "structure", "members": {"S": {"shape": "Text"}, "More": {"shape": "Parts"}}},
        "Text": {"type": "string"}}}"#;

    const FILES: [(&str, &str); 5] = [
        ("model.json", MODEL),
        ("types.rs", "pub use crate::types::_part::Part;\n"),
        ("types/_part.rs", "pub enum Part {\n    S(String),\n    More(Vec<crate::types::Part>),\n    Unknown,\n}\n"),
        ("operation/put_toy/_put_toy_output.rs", "pub struct PutToyOutput {}\n"),
        (
            "operation/put_toy/_put_toy_input.rs",
            "pub struct PutToyInput {\n    /// newer: no\n    pub r#type: Option<String>,\n    pub parts:\n        Vec<crate::types::Part>,\n}\n",
        ),
    ];

    #[test]
    fn the_model_is_cut_down_to_what_the_crate_has() {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in FILES {
            fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
            fs::write(folder.path().join(path), text).unwrap();
        }
        let mut model = load(&ModelSource::File(folder.path().join("model.json"))).unwrap();
        let operations = model.operations.keys().cloned().collect();
        let source = CrateSource::open(folder.path().to_owned()).unwrap();

        let removed = prune_against(&mut model, &source, &operations).unwrap();

        assert_eq!(Vec::from_iter(removed), ["Ask.Newer", "TooNew"]);
        assert_eq!(Vec::from_iter(model.operations.keys()), ["PutToy"]);
        assert_eq!(Vec::from_iter(model.shapes["Ask"].members().iter().map(|member| &member.key)), ["type", "parts"]);
        assert!(matches!(&model.shapes["Part"].form, ShapeForm::Union(members) if members.len() == 2));
    }
}
