//! From a failure to the hints that bear on it.

use std::path::Path;

use serde_json::Value;

use super::failure::{Failure, Step};
use crate::diagnostics::At;
use crate::hints::Document;
use crate::project::HINTS;

/// Of the fields or the calls that a failure names.
const MOST_NAMED: usize = 3;
const NEVER_APPLIED: &str = "it never looks applied, so check its `read`, `compare` and `default`";

pub struct Subject<'a> {
    pub hints: &'a Document,
    /// The service's folder, from the project's root.
    pub folder: &'a Path,
    pub kind: &'a str,
}

impl Subject<'_> {
    /// Each place to look at, with what to look for. The likeliest comes first, and there is at least one.
    pub fn advice(&self, failure: &Failure) -> Vec<String> {
        // The list of all calls names every operation, whatever is at fault.
        let text = failure.text.split("calls: ").next().unwrap_or_default();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.to_lowercase().contains(phrase));
        if says(&["not authorized to perform", ".json lacks "]) {
            let place = self.line(&At::root().at("permissions"));
            return vec![format!(
                "`permissions` ({place}): it needs the action, unless `actions` is to rename a call's"
            )];
        }
        if says(&["notimplemented", "not been implemented", "not yet implemented"]) {
            let why = "the emulator lacks this call, so the hints may be right; `--kinds` leaves the kind out";
            return [self.calls(text), vec![format!("moto's coverage: {why}")]].concat();
        }
        if says(&["still differs"]) {
            return [self.fields(text, NEVER_APPLIED), self.calls(text)].concat();
        }
        let is_unmet = says(&["the object is ready, but:"]);
        let general = match (failure.step, failure.phase) {
            (Step::Setup, _) => vec![
                self.file(
                    "examples",
                    "it must be valid, and each object that it refers to needs an example that works",
                ),
                self.file("lifecycle", "it must be valid, as must its `objects`"),
            ],
            (Step::Silence, _) => self.silence(text),
            (Step::Create, _) if is_unmet => vec![
                self.hint("spec", "each field's `create` must name the member that takes it"),
                self.file("lifecycle", "`created` must be what AWS shows"),
            ],
            (Step::Create, _) if self.names_create(text) => {
                vec![self.file("examples", "AWS must accept its values, and what they name must exist")]
            }
            (Step::Create, _) => {
                let mut all = vec![
                    self.file("examples", "AWS must accept its values, and what they name must exist"),
                    self.hint("errors.notFound", "it must list what the read answers while there is no resource"),
                    self.hint("state", "`ready` must list the state in which a new resource comes to rest"),
                    self.hint("identity", "the read must find the resource by what the create takes or gives"),
                ];
                if says(&["notfound", "not found", "not exist", "nonexistent", "nosuch"]) {
                    all.swap(0, 1);
                }
                all
            }
            (Step::Drift, _) => vec![
                self.hint("spec", "a field that drifts needs a `read` path, and must not be `writeOnly`"),
                self.file("lifecycle", "`drift` must change something that `created` names"),
            ],
            (Step::Fixed, _) => vec![
                self.hint("spec", "a field that AWS cannot change must be `fixed`"),
                self.file("lifecycle", "`fixed` must list only such fields"),
            ],
            (Step::Edit, _) => vec![
                self.hint("update", "a route must take the field, and a field that is removed needs a `default`"),
                self.file(
                    "lifecycle",
                    if is_unmet { "`shows` must be what AWS shows" } else { "AWS must accept the edit" },
                ),
            ],
            (Step::Adopt, _) => vec![
                self.hint("identity", "its keys must be enough to read the resource"),
                self.file("lifecycle", "`adopt` must give those keys"),
            ],
            (Step::LostReply, Step::Create) => vec![
                self.hint("find", "a resource whose ID was lost is found by this, `findByOwnerTag` or `create.token`"),
                self.hint(
                    "tags",
                    "the create call must carry the owner tag, or the resource is taken for a stranger's",
                ),
            ],
            (Step::LostReply, Step::Edit) => vec![
                self.hint("errors", "`duplicate` and `missing` must list what a repeated add or remove answers"),
                self.hint("update", "a route's call must be safe to repeat, or be `versioned`"),
            ],
            (Step::Delete, _) | (Step::LostReply, _) => vec![
                self.hint("delete", "it must delete the resource, after `drain` has emptied what would block that"),
                self.hint("errors.notFound", "it must list what AWS answers once the resource has gone"),
                self.hint("state", "`deleting` and `gone` must list the states of a deleted resource"),
            ],
            (Step::Faults, _) => vec![
                self.hint("errors", "an error that passes belongs under `busy` or `retry`"),
                self.hint("lagSeconds", "reads must show a write within this time"),
            ],
        };
        // In these two, the call that is named is only where the trouble showed.
        let named = if matches!(failure.step, Step::Silence | Step::LostReply) {
            Vec::new()
        } else {
            [self.fields(text, "the failure names this field"), self.calls(text)].concat()
        };
        named.into_iter().chain(general).collect()
    }

    fn silence(&self, text: &str) -> Vec<String> {
        let kind = self.value();
        let mut advice = Vec::new();
        for (path, _) in operations(&kind, "").into_iter().filter(|(_, name)| has_word(text, name)) {
            match path.split('.').collect::<Vec<_>>()[..] {
                ["tags", ..] => advice.push(self.hint("tags.read", "it must be where the record has the tags")),
                ["update", index, ..] => {
                    let fields = index.parse().map_or(&Value::Null, |index: usize| &kind["update"][index]["fields"]);
                    let all: Vec<_> = fields.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
                    let sent: Vec<_> = all.iter().copied().filter(|it| has_word(text, it)).collect();

                    let suspects = if sent.is_empty() { all } else { sent };
                    advice.extend(
                        suspects.iter().take(MOST_NAMED).map(|it| self.hint(&format!("spec.{it}"), NEVER_APPLIED)),
                    );
                }
                _ => {}
            }
        }
        if advice.is_empty() {
            advice.push(self.hint("status", "a field that changes by itself must be `volatile`, or be left out"));
        }
        advice.dedup();
        advice
    }

    /// The fields that a condition's message names.
    fn fields(&self, text: &str, why: &str) -> Vec<String> {
        let kind = self.value();
        let names = kind["spec"].as_object().into_iter().flat_map(|fields| fields.keys());
        let named = names.map(|name| format!("spec.{name}")).filter(|path| has_word(text, path));
        named.take(MOST_NAMED).map(|path| self.hint(&path, why)).collect()
    }

    fn calls(&self, text: &str) -> Vec<String> {
        let named = operations(&self.value(), "").into_iter().filter(|(_, name)| has_word(text, name));
        named.take(MOST_NAMED).map(|(path, name)| self.hint(&path, &format!("it calls {name}"))).collect()
    }

    fn names_create(&self, text: &str) -> bool {
        self.value()["create"]["operation"].as_str().is_some_and(|name| has_word(text, name))
    }

    fn value(&self) -> Value {
        self.hints.value()["kinds"][self.kind].take()
    }

    /// A hint that the kind lacks is placed at the nearest one around it.
    fn hint(&self, path: &str, why: &str) -> String {
        let kind = At::root().at("kinds").at(self.kind);
        let at = match path.strip_prefix("spec.") {
            Some(field) => kind.at("spec").at(field),
            None => path.split('.').fold(kind, |at, segment| at.at(segment)),
        };
        format!("`{path}` ({}): {why}", self.line(&at))
    }

    fn line(&self, at: &At) -> String {
        let line = self.hints.text()[..self.hints.span(&at.key()).start].matches('\n').count() + 1;
        format!("{}:{line}", self.folder.join(HINTS).display())
    }

    fn file(&self, part: &str, why: &str) -> String {
        format!("{}: {why}", self.folder.join(part).join(format!("{}.yaml", self.kind.to_lowercase())).display())
    }
}

/// Each call in the hints: its path, and its operation.
fn operations(hints: &Value, path: &str) -> Vec<(String, String)> {
    const CALLS: [&str; 6] = ["set", "add", "remove", "clear", "replace", "swap"];
    let below = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let entry = |(key, value): (&String, &Value)| match value.as_str() {
        Some(name) if key == "operation" => vec![(path.to_owned(), name.to_owned())],
        Some(name) if CALLS.contains(&key.as_str()) && name.starts_with(char::is_uppercase) => {
            vec![(below(key), name.into())]
        }
        _ => operations(value, &below(key)),
    };
    match hints {
        Value::Object(members) => members.iter().flat_map(entry).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, it)| operations(it, &below(&at.to_string()))).collect()
        }
        _ => Vec::new(),
    }
}

/// Case is ignored, since a call's input spells a field as AWS does.
fn has_word(text: &str, word: &str) -> bool {
    let (text, word) = (text.to_ascii_lowercase(), word.to_ascii_lowercase());
    text.match_indices(&word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "kinds:
  Queue:
    create: {operation: CreateQueue}
    spec:
      delay: {}
      policy: {}
    tags: {add: TagQueue}
    update:
      - {set: SetQueue, fields: [delay, policy]}
";

    #[test]
    fn the_first_advice_is_the_hint_that_the_failure_points_at() {
        let hints = Document::read(FILE).ok().unwrap();
        let subject = Subject { hints: &hints, folder: Path::new(""), kind: "Queue" };
        for (step, phase, text, expected) in [
            (Step::Create, Step::Create, "Bad name (from CreateQueue)", "`create` (generator.yaml:3)"),
            (Step::Create, Step::Create, "QueueNotFound (from GetQueue)", "`errors.notFound` (generator.yaml:2)"),
            (Step::Create, Step::Create, "is not authorized to perform: kms:Decrypt", "`permissions`"),
            (Step::Silence, Step::Edit, r#"does SetQueue: {"Policy": 1}"#, "`spec.policy` (generator.yaml:6)"),
            (Step::Silence, Step::Create, "does GetQueue TagQueue", "`tags.read` (generator.yaml:7)"),
            (Step::Silence, Step::Create, "a settled object wrote to Kubernetes", "`status`"),
            (Step::Edit, Step::Edit, "AWS accepted SetQueue, yet spec.delay still differs", "`spec.delay`"),
            (Step::Edit, Step::Edit, "Too long (from SetQueue)", "`update.0.set` (generator.yaml:9)"),
            (Step::LostReply, Step::Create, "at call 2 (CreateQueue): two\n calls: SetQueue", "`find`"),
            (Step::Delete, Step::Delete, "the account holds one", "`delete`"),
        ] {
            let advice = subject.advice(&Failure { step, phase, text: text.into() });
            assert!(advice[0].starts_with(expected), "{text}: {advice:?}");
        }
    }
}
