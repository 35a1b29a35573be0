//! Puts values into one text. Where that is a JSON or YAML document, no value can change its structure.

use serde::de::IgnoredAny;
use serde_json::{Number, Value};
use tack_api::description::{Compare, Node};

use super::text::{Names, Piece};
use crate::values::compare::{document, scalars_as_text};

type Values<'v> = dyn Fn(&str) -> &'v str + 'v;

pub(super) fn expand(node: &Node, text: &str, names: &Names<'_>, values: &Values<'_>) -> String {
    let is_document = matches!(node.compare, Compare::Document | Compare::LooseDocument);
    let start = text.trim_start();
    // Hints name only the documents that are compared as such. A JSON object is one in any field.
    if node.compare == Compare::Policy || start.starts_with('{') || is_document && start.starts_with('[') {
        let json = as_json(text, names, values);
        if node.compare == Compare::Policy || serde_json::from_str::<IgnoredAny>(&json).is_ok() {
            return json;
        }
    }
    if is_document { as_yaml(text, names, values) } else { as_text(text, names, values) }
}

/// `value` as it stands between the quotes of a JSON string.
pub(super) fn within_quotes(value: &str) -> String {
    let quoted = Value::from(value).to_string();
    quoted[1..quoted.len() - 1].into()
}

fn as_text(text: &str, names: &Names<'_>, values: &Values<'_>) -> String {
    let Some(pieces) = names.pieces(text) else { return text.into() };
    let mut expanded = String::new();
    for piece in pieces {
        expanded.push_str(match piece {
            Piece::Text(text) => text,
            Piece::Name(name) => values(name),
        });
    }
    expanded
}

/// Outside quotes, a value is one number, boolean or string.
fn as_json(text: &str, names: &Names<'_>, values: &Values<'_>) -> String {
    let (mut json, mut is_quoted, mut is_escaped) = (String::new(), false, false);
    for piece in names.pieces(text).unwrap_or_else(|| vec![Piece::Text(text)]) {
        match piece {
            Piece::Text(text) => {
                for byte in text.bytes() {
                    is_quoted ^= byte == b'"' && !is_escaped;
                    is_escaped = is_quoted && byte == b'\\' && !is_escaped;
                }
                json.push_str(text);
            }
            Piece::Name(name) if is_quoted => {
                // A stray backslash would undo the escape of the value's first character.
                json.extend(std::mem::take(&mut is_escaped).then_some('\\'));
                json.push_str(&within_quotes(values(name)));
            }
            Piece::Name(name) => match values(name) {
                bare if bare.parse::<bool>().is_ok() || bare.parse::<Number>().is_ok() => json.push_str(bare),
                value => json.push_str(&Value::from(value).to_string()),
            },
        }
    }
    json
}

/// YAML has too many ways of quoting to escape for. So the text is kept only if it reads as it should, and is
/// otherwise written anew as JSON, which is YAML too.
fn as_yaml(text: &str, names: &Names<'_>, values: &Values<'_>) -> String {
    let Ok(template) = document(text) else { return as_json(text, names, values) };
    let (meant, expanded) = (in_strings(template, names, values), as_text(text, names, values));
    let reads_so = document(&expanded).is_ok_and(|read| scalars_as_text(read) == scalars_as_text(meant.clone()));
    if reads_so { expanded } else { meant.to_string() }
}

fn in_strings(value: Value, names: &Names<'_>, values: &Values<'_>) -> Value {
    match value {
        Value::String(text) => as_text(&text, names, values).into(),
        Value::Array(items) => items.into_iter().map(|item| in_strings(item, names, values)).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(key, it)| (as_text(&key, names, values), in_strings(it, names, values))).collect()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_never_changes_a_documents_structure() {
        use Compare::{Document, Plain, Policy};
        let spec = json!({"variables": [{"name": "v"}]});
        let cases = [
            (Policy, r#"{"$(v)": ["\"$(v)"]}"#, "a\",\n\\", r#"{"a\",\n\\": ["\"a\",\n\\"]}"#),
            (Policy, r#"{"a": "\$(v)"}"#, "\"", r#"{"a": "\\\""}"#),
            (Document, r#"{"a": $(v)}"#, "3", r#"{"a": 3}"#),
            (Document, r#"{"a": $(v)}"#, "012", r#"{"a": "012"}"#),
            (Document, "[$(v)]", "1, 2", r#"["1, 2"]"#),
            (Document, "a: $(v) # why", "3", "a: 3 # why"),
            (Document, "{a: x-$(v)}", "y", "{a: x-y}"),
            (Document, "a: $(v)", "x\nb: y", r#"{"a":"x\nb: y"}"#),
            (Plain, r#"{"a": "$(v)"}"#, "\"", r#"{"a": "\""}"#),
            (Plain, r#"{say "$(v)"}"#, "\"", r#"{say """}"#),
        ];
        for (compare, text, value, expected) in cases {
            assert_eq!(expand(&Node { compare, ..Node::default() }, text, &Names::of(&spec), &|_| value), expected);
        }
    }
}
