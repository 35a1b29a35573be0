//! Notes on values that AWS's model does not list. They are never refused, since AWS adds values.

use serde_json::Value;
use tack_runtime::api::description::{Compare, Node, Service};

use crate::graph::Entry;
use crate::output::suggestion;

/// EC2 has over a thousand instance types. Of so many, the nearest are named.
const MOST_VALUES: usize = 30;
const MOST_NOTES: usize = 20;
/// In characters. No value of an enum is this long.
const LONGEST_VALUE: usize = 100;

pub fn notes(entry: &Entry) -> Vec<String> {
    let mut notes = Vec::new();
    check(&entry.served.controller.service, &entry.served.kind.spec, &entry.object.spec, "spec", &mut notes);
    notes
}

fn check(service: &Service, node: &Node, value: &Value, path: &str, notes: &mut Vec<String>) {
    match (value, node.item.as_deref()) {
        _ if notes.len() == MOST_NOTES => {}
        (Value::Array(items), Some(item)) => {
            items.iter().enumerate().for_each(|(at, it)| check(service, item, it, &format!("{path}[{at}]"), notes));
        }
        (Value::Object(members), item) => {
            for (name, value) in members {
                if let Some(member) = item.or(node.members.get(name)) {
                    check(service, member, value, &format!("{path}.{name}"), notes);
                }
            }
        }
        // Empty text means "none", and a variable's value is not known here.
        (Value::String(text), _) if !text.is_empty() && !text.contains("$(") => {
            let Some(known) = node.r#enum.as_ref().and_then(|name| service.enums.get(name)) else { return };
            let any_case = matches!(node.compare, Compare::IgnoreCase | Compare::LowerCase);
            if !known.iter().any(|value| value == text || any_case && value.eq_ignore_ascii_case(text)) {
                notes.push(note(path, &text.chars().take(LONGEST_VALUE).collect::<String>(), known));
            }
        }
        _ => {}
    }
}

fn note(path: &str, text: &str, known: &[String]) -> String {
    let mut values: Vec<_> = known.iter().map(String::as_str).collect();
    let rest = values.len().saturating_sub(MOST_VALUES);
    if rest > 0 {
        values.sort_by_cached_key(|value| strsim::levenshtein(&value.to_lowercase(), &text.to_lowercase()));
        values.truncate(MOST_VALUES);
    }
    let advice = suggestion(text, values.iter().copied());
    let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
    format!("{path} is {text:?}, which AWS may refuse; the known values are {}{more}{advice}", values.join(", "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_values_outside_the_list_are_noted() {
        let sizes: Vec<_> = (0..100).map(|number| format!("m{number}.large")).collect();
        let service = json!({"enums": {"Mode": ["API", "CONFIG_MAP"], "Size": sizes}});
        let service: Service = serde_json::from_value(service).unwrap();
        let modes = json!({"type": "list", "item": {"enum": "Mode"}});
        let members =
            json!({"modes": modes, "any": {"enum": "Mode", "compare": "ignoreCase"}, "size": {"enum": "Size"}});
        let node = serde_json::from_value(json!({"type": "object", "members": members})).unwrap();
        let spec = json!({"modes": ["API", "api", "", "$(mode)"], "any": "api", "size": "m77.larg", "other": "x"});
        let mut notes = Vec::new();
        check(&service, &node, &spec, "spec", &mut notes);
        notes.sort();
        let [mode, size] = &notes[..] else { panic!("{notes:?}") };
        assert!(mode.starts_with(r#"spec.modes[1] is "api""#) && mode.contains("are API, CONFIG_MAP;"), "{mode}");
        assert!(size.contains("are m77.large, ") && size.contains(" and 70 more"), "{size}");
    }
}
