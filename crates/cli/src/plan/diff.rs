//! A changed field, narrowed to the parts that differ.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_runtime::api::description::{Compare, Node, Type};
use tack_runtime::engine::compare::matches;

#[derive(Debug, PartialEq)]
pub enum DiffLine {
    Added(String, Value),
    Removed(String, Value),
    Changed(String, Value, Value),
}

/// For display only: the controller has already decided that the field differs.
pub fn differences(node: Option<&Node>, field: &str, from: &Value, to: &Value) -> Vec<DiffLine> {
    let mut found = Vec::new();
    narrow(node, field, from, to, &mut found);
    if found.is_empty() {
        found.push(DiffLine::Changed(field.into(), from.clone(), to.clone()));
    }
    found
}

fn narrow(node: Option<&Node>, path: &str, from: &Value, to: &Value, found: &mut Vec<DiffLine>) {
    let same = |node: Option<&Node>, to, from| node.map_or(to == from, |node| matches(node, to, from));
    let item = node.and_then(|node| node.item.as_deref());
    match (from, to) {
        _ if same(node, to, from) => {}
        (Value::String(_), Value::String(_)) if let Some((from, to)) = document(from).zip(document(to)) => {
            narrow(None, path, &from, &to, found);
        }
        (Value::Object(_) | Value::Null, Value::Object(_)) | (Value::Object(_), Value::Null) => {
            let is_partial =
                to.is_object() && node.is_some_and(|it| it.r#type == Type::Object && it.compare != Compare::Exact);
            let sides = [to.as_object(), from.as_object().filter(|_| !is_partial)];
            for name in sides.into_iter().flatten().flat_map(|side| side.keys()).collect::<BTreeSet<_>>() {
                let member = item.or_else(|| node?.members.get(name));
                let is_word = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
                let path = if is_word { format!("{path}.{name}") } else { format!("{path}[{name:?}]") };
                narrow(member, &path, &from[name], &to[name], found);
            }
        }
        (Value::Array(_) | Value::Null, Value::Array(_) | Value::Null) => {
            let [held, wanted] = [from, to].map(|side| side.as_array().map_or(&[][..], Vec::as_slice));
            let removed = held.iter().filter(|from| !wanted.iter().any(|to| same(item, to, from)));
            found.extend(removed.map(|from| DiffLine::Removed(format!("{path}[]"), from.clone())));
            let added = wanted.iter().filter(|to| !held.iter().any(|from| same(item, to, from)));
            found.extend(added.map(|to| DiffLine::Added(format!("{path}[]"), to.clone())));
        }
        (Value::Null, _) => found.push(DiffLine::Added(path.into(), document(to).unwrap_or_else(|| to.clone()))),
        (_, Value::Null) => found.push(DiffLine::Removed(path.into(), document(from).unwrap_or_else(|| from.clone()))),
        _ => found.push(DiffLine::Changed(path.into(), from.clone(), to.clone())),
    }
}

/// A policy, or other text that holds a JSON object.
fn document(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str()?).ok().filter(Value::is_object)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::DiffLine::*;
    use super::*;

    #[test]
    fn a_policy_shows_the_statements_that_differ() {
        let policy =
            |last: &str| json!(json!({"Version": "1", "Statement": [{"Sid": "kept"}, {"Sid": last}]}).to_string());
        let path = || "p.Statement[]".to_owned();
        assert_eq!(
            differences(None, "p", &policy("old"), &policy("new")),
            [Removed(path(), json!({"Sid": "old"})), Added(path(), json!({"Sid": "new"}))]
        );
    }

    #[test]
    fn a_member_that_the_spec_leaves_to_aws_is_not_shown_as_removed() {
        let node = Node { r#type: Type::Object, members: [("max".into(), Node::default())].into(), ..Node::default() };
        let found = differences(Some(&node), "size", &json!({"min": 1, "max": 2}), &json!({"max": 3}));
        assert_eq!(found, [Changed("size.max".into(), json!(2), json!(3))]);
    }
}
