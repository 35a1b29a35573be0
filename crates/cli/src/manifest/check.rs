//! What the API server would refuse in a manifest.

use serde_json::{Value, json};
use tack_runtime::api::description::{Kind, Node, Path, Type};
use tack_runtime::api::names::{VARIABLES, VERSION};
use tack_runtime::engine::{check_schema, variables};
use tack_runtime::kubernetes::names::{is_dns_label, is_object_name};

use super::problems::MOST_PROBLEMS;
use crate::output::suggestion;

/// A field's path, and what is wrong with it.
pub type Problem = (String, String);

/// The problems of an object of `kind`.
pub fn object(kind: &Kind, object: &Value) -> Vec<Problem> {
    let mut schema = envelope();
    schema.members.insert("spec".into(), spec_of(kind));
    let mut problems = check_schema(&schema, object);
    for (path, problem) in
        problems.iter_mut().take(MOST_PROBLEMS).filter(|(_, problem)| problem.contains("not a known field"))
    {
        let plain = Path::new(path.split(['.', '[']).filter(|it| !it.ends_with(']')).collect::<Vec<_>>().join("."));
        let siblings = schema.at(&plain.parent()).into_iter().flat_map(|node| node.innermost().members.keys());
        *problem += &suggestion(plain.name(), siblings.map(String::as_str));
    }
    if object["apiVersion"].as_str().and_then(|text| text.rsplit('/').next()) != Some(VERSION) {
        problems.push(("apiVersion".into(), format!("must end in /{VERSION}")));
    }
    problems.extend(names(object));
    problems
}

/// The schema of the kind's spec, as its CRD has it.
pub fn spec_of(kind: &Kind) -> Node {
    let mut spec = kind.spec.clone();
    spec.members.insert(VARIABLES.into(), variables::schema());
    spec
}

/// The problems of a Namespace.
pub fn namespace(object: &Value) -> Vec<Problem> {
    let mut problems = check_schema(&envelope(), &json!({"metadata": object["metadata"]}));
    problems.extend(names(object));
    problems
}

/// Fields that the CRD requires and `value` lacks.
pub fn missing(node: &Node, value: &Value, path: &str) -> Vec<Problem> {
    match (value, node.item.as_deref()) {
        (Value::Array(items), Some(item)) => {
            items.iter().enumerate().flat_map(|(index, it)| missing(item, it, &format!("{path}[{index}]"))).collect()
        }
        (Value::Object(_), None) => {
            let of_member = |(name, member): (&String, &Node)| match &value[name] {
                Value::Null if member.required => vec![(format!("{path}.{name}"), "is required".into())],
                inner => missing(member, inner, &format!("{path}.{name}")),
            };
            node.members.iter().flat_map(of_member).collect()
        }
        _ => Vec::new(),
    }
}

fn names(object: &Value) -> Vec<Problem> {
    let (name, namespace) = (&object["metadata"]["name"], object["metadata"]["namespace"].as_str());
    let invalid = "may hold only lower-case letters, digits and, between them, hyphens";
    let mut problems = Vec::new();
    if name.is_null() {
        problems.push(("metadata.name".into(), "is required".into()));
    } else if name.as_str().is_some_and(|name| !is_object_name(name)) {
        problems.push(("metadata.name".into(), format!("{invalid} and dots, 253 in all")));
    }
    if namespace.is_some_and(|name| !name.is_empty() && !is_dns_label(name)) {
        problems.push(("metadata.namespace".into(), format!("{invalid}, 63 in all")));
    }
    problems
}

/// Everything around the spec.
fn envelope() -> Node {
    let of = |r#type| Node { r#type, ..Node::default() };
    let strings = |r#type| Node { item: Some(Box::default()), ..of(r#type) };
    let object = |groups: &[(&[&str], Node)]| {
        let members = groups.iter().flat_map(|(names, node)| names.iter().map(|name| (name.to_string(), node.clone())));
        Node { members: members.collect(), ..of(Type::Object) }
    };
    let metadata = object(&[
        (&["name", "namespace", "generateName", "uid", "resourceVersion", "selfLink"], of(Type::String)),
        (&["creationTimestamp", "deletionTimestamp"], of(Type::Timestamp)),
        (&["generation", "deletionGracePeriodSeconds"], of(Type::Integer)),
        (&["labels", "annotations"], strings(Type::Map)),
        (&["finalizers"], strings(Type::List)),
        (&["managedFields", "ownerReferences"], of(Type::Document)),
    ]);
    object(&[(&["apiVersion", "kind"], of(Type::String)), (&["metadata"], metadata), (&["status"], of(Type::Document))])
}
