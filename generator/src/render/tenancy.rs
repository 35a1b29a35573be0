//! What a chart's rights and guard rails need to know of a kind. In the paths here, `[]` follows each list.

use serde_json::{Value, json};
use tack_api::description::{Edit, Kind, Node, Path, Type};

use crate::resolve::Crd;

/// The kind's references, its fields that name Secrets, and those that no edit changes in AWS.
pub fn facts(kind: &Kind, crd: &Crd) -> Value {
    let references = kind.references.iter().map(|reference| {
        json!({
            "path": marked(crd, &reference.path),
            "fills": marked(crd, &reference.path.parent().join(&reference.fills)),
            "to": format!("{}/{}", reference.target.group, reference.target.kind),
        })
        .to_string()
    });
    let secrets: Vec<_> = secrets(&kind.spec, &Path::default()).iter().map(|path| marked(crd, path)).collect();
    let fixed = kind.fields.iter().filter(|field| field.edit == Edit::Fixed).map(|field| field.path.as_str());
    json!({
        "kind": kind.kind,
        "plural": kind.plural,
        "references": references.collect::<Value>(),
        "secrets": json!(secrets).to_string(),
        "writes_secrets": kind.writes_secrets(),
        "fixed": fixed.collect::<Value>().to_string(),
    })
}

fn marked(crd: &Crd, path: &Path) -> String {
    let mut reached = Path::default();
    let mark = |segment: &str| {
        reached = reached.join(segment);
        let is_list = crd.spec.at(&reached).is_some_and(|schema| schema.r#type == Type::List);
        format!("{segment}{}", if is_list { "[]" } else { "" })
    };
    path.segments().map(mark).collect::<Vec<_>>().join(".")
}

fn secrets(node: &Node, path: &Path) -> Vec<Path> {
    if node.innermost().secret {
        return vec![path.clone()];
    }
    node.innermost().members.iter().flat_map(|(name, member)| secrets(member, &path.join(name))).collect()
}
