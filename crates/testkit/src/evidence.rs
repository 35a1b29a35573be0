//! How a phase ended, in a form that two runs can be compared by.

use std::collections::BTreeSet;

use k8s_openapi::jiff::Timestamp;
use serde_json::{Map, Value, json};
use tack_api::description::{Node, Path, Type};
use tack_api::names::STATUS_STATE;
use tack_api::names::annotation::STATE;
use tack_engine::compare::canonical;
use tack_engine::{Memory, Trigger, Verdict};

use crate::cases::Case;
use crate::stage::Stage;
use crate::tape::{Channel, Entry};

/// The account's inventory and, if the object is still there, the object and AWS's replies to one more reconcile.
/// That reconcile must write nothing.
pub async fn ending(stage: &Stage<'_>, case: &Case<'_>) -> Result<Value, String> {
    // A run that a fault has held up would otherwise show more of what AWS goes on to do by itself.
    stage.advance(std::time::Duration::from_secs(60));
    let mut ending = json!({"inventory": stage.inventory(case).await});
    stage.aws.tape.rewind(None);
    let Some(outcome) = stage.reconcile(case.kind, &case.key, &mut Memory::default(), Trigger::Resync).await else {
        return Ok(masked(&ending));
    };
    let entries = stage.aws.tape.entries();
    if outcome.verdict != Verdict::Ready || entries.iter().any(|entry| entry.channel != Channel::AwsRead) {
        let write = entries.iter().find(|entry| entry.channel != Channel::AwsRead).map(|entry| &entry.input);
        return Err(format!(
            "it was reported ready, yet one more reconcile does {}: {}",
            summary(&entries),
            json!(write)
        ));
    }
    for entry in entries {
        let reply = entry.reply.map(|reply| reply.unwrap_or_else(|error| error.code.into()));
        let mut replies = ending["aws"][&entry.name].as_array().cloned().unwrap_or_default();
        replies.extend(reply);
        ending["aws"][&entry.name] = replies.into();
    }
    let mut object = stage.store.lock().objects[&case.key].clone();
    let state = object.metadata.annotations.remove(STATE).unwrap_or_default();
    if Path::from(STATUS_STATE).take(&mut object.status) != Some(state.as_str().into()) {
        return Err("the status does not hold a copy of the state annotation".into());
    }
    ending["state"] = serde_json::from_str(&state).unwrap_or_default();
    object.metadata.resource_version.clear();
    ending["object"] = json!(object);
    Ok(masked(&ending))
}

/// Without what differs between any two runs: times, random IDs, and the order of lists.
fn masked(value: &Value) -> Value {
    const EARLIEST_TIME: f64 = 1e9;
    let is_time = |seconds: Option<f64>| seconds.is_some_and(|seconds| seconds > EARLIEST_TIME);
    let is_local_time = |text: &str| text.contains('T') && text.parse::<k8s_openapi::jiff::civil::DateTime>().is_ok();
    match value {
        Value::String(text) if text.parse::<Timestamp>().is_ok() => "(time)".into(),
        // A stream's label is a time without a zone, and its ARN ends in that.
        Value::String(text) if text.rsplit('/').next().is_some_and(is_local_time) => {
            format!("{}/(time)", masked_text(text.rsplit_once('/').unwrap_or_default().0)).into()
        }
        Value::Number(number) if is_time(number.as_f64()) => "(time)".into(),
        // Plain moto gives some times as text, with a fraction.
        Value::String(text) if text.contains('.') && is_time(text.parse().ok()) => "(time)".into(),
        Value::String(text) => masked_text(text).into(),
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(masked).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        // A map whose keys are random IDs is as good as a list.
        Value::Object(members) if members.keys().any(|name| masked_text(name).starts_with('#')) => {
            masked(&members.iter().map(|(name, it)| json!({"key": name, "value": it})).collect())
        }
        Value::Object(members) => {
            members.iter().map(|(name, it)| (name.clone(), masked(it))).collect::<Map<_, _>>().into()
        }
        _ => value.clone(),
    }
}

/// AWS's IDs are long runs of hex digits, or of capitals and digits. A UUID's short runs follow a long one, and a
/// certificate is a very long run of anything.
fn masked_text(text: &str) -> String {
    let (mut masked, mut follows_id) = (String::new(), false);
    for piece in text.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let is_hex = word.len() >= if follows_id { 4 } else { 8 } && word.bytes().all(|it| it.is_ascii_hexdigit());
        let is_id = is_hex || word.len() >= 64 || (word.len() >= 16 && !word.bytes().any(|it| it.is_ascii_lowercase()));
        masked.push_str(if is_id { "#" } else { word });
        masked.push_str(&piece[word.len()..]);
        follows_id = is_id && piece.ends_with('-');
    }
    masked
}

/// The first place at which `found` is not `expected`.
pub fn difference(expected: &Value, found: &Value) -> Option<String> {
    match (expected, found) {
        _ if expected == found => None,
        (Value::Object(left), Value::Object(right)) => {
            let mut names = left.keys().chain(right.keys());
            names.find_map(|name| Some(format!(".{name}{}", difference(&expected[name], &found[name])?)))
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            left.iter().zip(right).find_map(|(left, right)| Some(format!("[]{}", difference(left, right)?)))
        }
        _ => Some(format!(" is {found}, not {expected}")),
    }
}

/// What a spec holds, piece by piece: each value and list member, and each key whatever its value.
pub fn holdings(node: &Node, value: &Value) -> BTreeSet<String> {
    let below = |name: &str, node, value| holdings(node, value).into_iter().map(|it| format!(".{name}{it}")).collect();
    let found: Vec<Vec<String>> = match (value, node.item.as_deref()) {
        (Value::Object(members), None) if node.r#type == Type::Object => {
            members.iter().filter_map(|(name, value)| Some(below(name, node.members.get(name)?, value))).collect()
        }
        (Value::Object(entries), Some(item)) => entries.iter().map(|(key, value)| below(key, item, value)).collect(),
        (Value::Array(members), Some(item)) => {
            let key = |member| json!(node.key.iter().map(|path| path.get(member)).collect::<Vec<_>>());
            let keys = members.iter().filter(|_| !node.key.is_empty()).map(|member| format!(" key {}", key(member)));
            vec![members.iter().map(|member| format!(" member {}", canonical(item, member))).chain(keys).collect()]
        }
        // A switch that is being turned loses nothing by not showing for a while.
        (Value::Bool(is_on), _) => vec![vec![format!(" = {is_on}")]],
        _ => vec![vec![String::new(), format!(" = {}", canonical(node, value))]],
    };
    found.into_iter().flatten().collect()
}

/// A run's calls on one line.
pub fn summary(entries: &[Entry]) -> String {
    let name = |entry: &Entry| match &entry.reply {
        Some(Err(error)) => format!("{}({})", entry.name, error.code),
        _ => entry.name.clone(),
    };
    let mut names: Vec<_> = entries.iter().map(name).collect();
    names.dedup();
    names.truncate(40);
    names.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_ids_are_masked_and_versions_and_counts_are_not() {
        let ids = json!(["vpc-0a1b2c3d4e5f60718", "AROAZZ3XK4EXAMPLEQQQQ", "a/1b4e28ba-2fa1-11d2-883f-b9a761bde3fb"]);
        assert_eq!(masked(&ids), json!(["#", "a/#-#-#-#-#", "vpc-#"]));
        let kept = json!({"version": "v2", "latest": 3, "state": "CREATING", "block": "2001:db8::/32"});
        assert_eq!(masked(&kept), kept);
        assert_eq!(masked(&json!({"0a1b2c3d": "current"})), json!([{"key": "#", "value": "current"}]));
    }

    #[test]
    fn a_second_resource_is_a_difference_even_when_masked() {
        let [one, two] = [json!(["vpc-0a1b2c3d"]), json!(["vpc-0a1b2c3d", "vpc-9f8e7d6c"])].map(|it| masked(&it));
        assert_eq!(difference(&one, &two).unwrap(), r#" is ["vpc-#","vpc-#"], not ["vpc-#"]"#);
    }
}
