//! Keeps the values of sensitive maps, such as environment variables, out of messages and plans.

use serde_json::Value;
use tack_api::description::{Action, Field, Kind, Path};

use crate::plan::{Change, Step};

const HIDDEN: &str = "(sensitive)";
const CHANGED: &str = "(sensitive, changed)";
/// A shorter value is hidden only in quotes, or it would take ordinary words out of a message.
const SHORTEST_BARE: usize = 8;

fn fields(kind: &Kind) -> impl Iterator<Item = &Field> {
    kind.fields.iter().filter(|field| field.sensitive)
}

/// Where inputs have sensitive maps.
fn members(kind: &Kind) -> Vec<&Path> {
    let mut members = Vec::new();
    for field in fields(kind) {
        members.extend(field.create.as_ref().map(|target| &target.member));
        for action in kind.actions(field) {
            let Action::Set(setter) = action else { continue };
            members.extend(setter.assignments.iter().filter(|it| it.field == field.path).map(|it| &it.target.member));
        }
    }
    members
}

/// AWS's answer to `input`, without the values that it quotes.
pub(crate) fn concealed(kind: &Kind, input: &Value, message: String) -> String {
    let maps = members(kind).into_iter().filter_map(|member| member.get(input)?.as_object());
    let mut values: Vec<_> = maps.flat_map(|map| map.values().filter_map(Value::as_str)).collect();
    // One value may be a part of another.
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    values.into_iter().fold(message, |message, value| {
        let message = message.replace(&Value::from(value).to_string(), HIDDEN);
        if value.len() < SHORTEST_BARE { message } else { message.replace(value, HIDDEN) }
    })
}

/// Leaves a plan the keys, and the word of which values change.
pub(crate) fn hide(kind: &Kind, changes: &mut [Change], steps: &mut [Step]) {
    let is_sensitive = |name: &str| fields(kind).any(|field| name.strip_prefix("spec.") == Some(field.path.as_str()));
    for change in changes.iter_mut().filter(|change| is_sensitive(&change.field)) {
        for (key, value) in change.to.as_object_mut().into_iter().flatten() {
            let changes = change.from.get(key).is_some_and(|old| old != value);
            *value = if changes { CHANGED } else { HIDDEN }.into();
        }
        hide_values(&mut change.from);
    }
    for member in members(kind) {
        for step in steps.iter_mut() {
            let Some(mut map) = member.get(&step.input).cloned() else { continue };
            hide_values(&mut map);
            member.set(&mut step.input, map);
        }
    }
}

fn hide_values(map: &mut Value) {
    map.as_object_mut().into_iter().flatten().for_each(|(_, value)| *value = HIDDEN.into());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn kind() -> Kind {
        let field = json!({"path": "env", "sensitive": true, "create": {"member": "settings.env"}});
        serde_json::from_value(json!({"fields": [field]})).unwrap()
    }

    #[test]
    fn a_message_keeps_its_words_and_loses_the_values() {
        let input = json!({"settings": {"env": {"A": "too", "B": "hunter2-hunter2", "C": "a\"b"}}});
        let message = r#"too large: {"A":"too","C":"a\"b"}, B=hunter2-hunter2"#;
        let expected = r#"too large: {"A":(sensitive),"C":(sensitive)}, B=(sensitive)"#;
        assert_eq!(concealed(&kind(), &input, message.into()), expected);
    }

    #[test]
    fn a_plan_shows_only_which_values_change() {
        let (from, to) = (json!({"A": "1", "B": "2"}), json!({"A": "1", "B": "3"}));
        let mut steps = [Step::new("Update", json!({"settings": {"env": to}}))];
        let mut changes = [Change { field: "spec.env".into(), from, to }];
        hide(&kind(), &mut changes, &mut steps);
        assert_eq!(changes[0].from, json!({"A": HIDDEN, "B": HIDDEN}));
        assert_eq!(changes[0].to, json!({"A": HIDDEN, "B": CHANGED}));
        assert_eq!(steps[0].input["settings"]["env"], changes[0].from);
    }
}
