//! Checks a hint file's shape against the JSON Schema of the hints. Unlike serde, it goes on after a mistake.

use serde_json::Value;

use crate::diagnostics::{At, Diagnostics};

/// Reports whatever does not fit, and removes it, with as little around it as leaves the rest valid.
pub(super) fn prune(schema: &Value, value: &mut Value, diagnostics: &Diagnostics) {
    Validator { root: schema, diagnostics }.check(schema, value, &At::root());
}

struct Validator<'a> {
    root: &'a Value,
    diagnostics: &'a Diagnostics,
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn in_words(json_type: &str) -> &'static str {
    match json_type {
        "null" => "nothing",
        "boolean" => "true or false",
        "integer" | "number" => "a number",
        "string" => "text",
        "array" => "a list",
        _ => "a mapping",
    }
}

fn texts(value: &Value) -> Vec<&str> {
    value
        .as_array()
        .map_or_else(|| value.as_str().into_iter().collect(), |all| all.iter().filter_map(Value::as_str).collect())
}

impl<'a> Validator<'a> {
    /// The plain schemas of which a value must fit one.
    fn choices(&self, schema: &'a Value) -> Vec<&'a Value> {
        if let Some(named) = schema["$ref"].as_str().and_then(|name| self.root.pointer(name.trim_start_matches('#'))) {
            return self.choices(named);
        }
        match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            Some(choices) => choices.iter().flat_map(|choice| self.choices(choice)).collect(),
            None => vec![schema],
        }
    }

    /// Whether `value` may stay.
    fn check(&self, schema: &'a Value, value: &mut Value, at: &At) -> bool {
        let choices = self.choices(schema);
        let takes = |choice: &&Value| choice["type"].is_null() || texts(&choice["type"]).contains(&type_of(value));
        let fitting: Vec<_> = choices.iter().copied().filter(takes).collect();
        let known = |choice: &&Value| {
            value.as_object().into_iter().flatten().filter(|(key, _)| !choice["properties"][key].is_null()).count()
        };
        let Some(schema) = fitting.iter().copied().rev().max_by_key(known) else {
            let mut expected: Vec<_> =
                choices.iter().flat_map(|it| texts(&it["type"])).filter(|it| *it != "null").map(in_words).collect();
            expected.dedup();
            self.diagnostics
                .error(at, format!("expected {}, found {}", expected.join(" or "), in_words(type_of(value))));
            return false;
        };
        match value {
            Value::String(text) => {
                let words: Vec<_> = fitting
                    .iter()
                    .flat_map(|choice| [texts(&choice["const"]), texts(&choice["enum"])].concat())
                    .collect();
                let allowed = words.is_empty() || words.contains(&text.as_str());
                if !allowed {
                    self.diagnostics.unknown(at, "value", text, words);
                }
                allowed
            }
            Value::Number(number) if schema["minimum"] == 0 && !number.is_u64() => {
                self.diagnostics.error(at, "expected a number that is not negative");
                false
            }
            // Dropping one item would shift the places of the others.
            Value::Array(items) if !schema["items"].is_null() => {
                let checked =
                    items.iter_mut().enumerate().map(|(index, item)| self.check(&schema["items"], item, &at.at(index)));
                checked.filter(|stays| !stays).count() == 0
            }
            Value::Object(members) => {
                let absent: Vec<_> =
                    texts(&schema["required"]).into_iter().filter(|name| !members.contains_key(*name)).collect();
                absent.iter().for_each(|name| self.diagnostics.error(&at.key(), format!("`{name}` is missing here")));
                members.retain(|key, member| match (schema["properties"].get(key), &schema["additionalProperties"]) {
                    (Some(schema), _) | (None, schema @ Value::Object(_)) => self.check(schema, member, &at.at(key)),
                    (None, Value::Bool(false)) => {
                        let known = schema["properties"].as_object().into_iter().flat_map(|known| known.keys());
                        self.diagnostics.unknown(&at.at(key).key(), "hint", key, known);
                        false
                    }
                    _ => true,
                });
                texts(&schema["required"]).iter().all(|name| members.contains_key(*name))
            }
            _ => true,
        }
    }
}
