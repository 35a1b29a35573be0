//! Turns hints of format 1 into those of format 2.
//!
//! Where a key has become a hook, the hints name that hook in its place. So the crate does not compile until the hook
//! is written, and no behaviour goes missing unnoticed.

use serde_json::{Value, json};

use crate::naming::rust_field;

/// Sets the value at a path from the file's root, or removes it.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: Vec<String>,
    pub value: Option<Value>,
}

/// Hints in format 2, and how they got there.
pub struct Migration {
    pub hints: Value,
    pub edits: Vec<Edit>,
    /// What is left to write in Rust.
    pub tasks: Vec<String>,
}

/// A place in the hints.
#[derive(Clone)]
struct Place(Vec<String>);

impl Place {
    fn at(&self, key: &str) -> Self {
        Self(self.0.iter().cloned().chain([key.to_owned()]).collect())
    }

    fn kind(&self) -> Self {
        Self(self.0.iter().take(2).cloned().collect())
    }

    fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }
}

fn child<'v>(value: &'v mut Value, key: &str) -> Option<&'v mut Value> {
    match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => value.get_mut(key),
    }
}

impl Migration {
    pub fn of(hints: Value) -> Self {
        let (mut migration, root) = (Self { hints, edits: Vec::new(), tasks: Vec::new() }, Place(Vec::new()));
        migration.set(&root.at("format"), json!(super::FORMAT));
        for kind in migration.children(&root.at("kinds")) {
            migration.rename_hooks(&kind);
            migration.kind(&kind);
            migration.children(&kind.at("spec")).iter().for_each(|field| migration.field(field));
            migration.children(&kind.at("update")).iter().for_each(|route| migration.route(route));
        }
        migration
    }

    fn get(&mut self, place: &Place) -> Option<&mut Value> {
        place.0.iter().try_fold(&mut self.hints, |value, key| child(value, key))
    }

    fn children(&mut self, place: &Place) -> Vec<Place> {
        match self.get(place) {
            Some(Value::Object(members)) => members.keys().map(|key| place.at(key)).collect(),
            Some(Value::Array(items)) => (0..items.len()).map(|index| place.at(&index.to_string())).collect(),
            _ => Vec::new(),
        }
    }

    fn set(&mut self, place: &Place, value: Value) {
        let slot = place.0.iter().try_fold(&mut self.hints, |parent, key| match parent {
            Value::Null | Value::Object(_) => Some(&mut parent[key]),
            _ => child(parent, key),
        });
        if let Some(slot) = slot {
            *slot = value.clone();
            self.edits.push(Edit { path: place.0.clone(), value: Some(value) });
        }
    }

    /// Removes a key, and gives its value unless that had no effect.
    fn take(&mut self, parent: &Place, key: &str) -> Option<Value> {
        let value = self.get(parent)?.as_object_mut()?.remove(key)?;
        self.edits.push(Edit { path: parent.at(key).0, value: None });
        (![json!(null), json!(false), json!([]), json!({})].contains(&value)).then_some(value)
    }

    /// Names a hook at `place` unless one is there, and notes what it has to do.
    fn need_hook(&mut self, place: &Place, name: &str, task: String) {
        let name = self.get(place).and_then(|it| it.as_str()).unwrap_or(name).to_owned();
        self.set(place, json!(name));
        self.tasks.push(format!("{}::{name}: {task}", place.kind().name()));
    }

    /// A hook was `module::function`, and is a method.
    fn rename_hooks(&mut self, kind: &Place) {
        let mut places = Vec::from(["identify", "observe", "adjust"].map(|key| kind.at("hooks").at(key)));
        places.push(kind.at("delete").at("hook"));
        places.extend(self.children(&kind.at("update")).iter().map(|route| route.at("hook")));
        places.extend(self.children(&kind.at("spec")).iter().map(|field| field.at("normalise")));
        let named: Vec<_> =
            places.into_iter().filter_map(|it| Some((self.get(&it)?.as_str()?.to_owned(), it))).collect();
        let last = |path: &str| path.rsplit("::").next().unwrap_or_default().to_owned();
        for (path, place) in &named {
            let has_twin = named.iter().any(|(other, _)| other != path && last(other) == last(path));
            let name = if has_twin { path.replace("::", "_") } else { last(path) };
            self.set(place, json!(name));
            let remark = if place.0.iter().any(|key| key == "delete") {
                ", and return the delete call after its own"
            } else {
                ""
            };
            let task = format!("{}::{name}: move the function `{path}` here{remark}", kind.name());
            if !self.tasks.contains(&task) {
                self.tasks.push(task);
            }
        }
    }

    fn kind(&mut self, kind: &Place) {
        if let Some(refusals) = self.take(kind, "refuse") {
            let task = format!("while `adjustment.observed` is `None`, return a `Refusal` for these: {refusals}");
            self.need_hook(&kind.at("hooks").at("adjust"), "adjust", task);
        }
        // It now follows from the deferred references.
        self.take(&kind.at("delete"), "untangle");
    }

    fn field(&mut self, field: &Place) {
        let (kind, name) = (field.kind(), field.name());
        let keep = format!("keep_{}", rust_field(name).trim_start_matches("r#"));
        if let Some(member) = self.take(field, "permanent") {
            let task = format!("if `wanted` is empty, return just {member}; if it lacks that, return a `Refusal`");
            self.need_hook(&field.at("keep"), &keep, task);
        }
        if let Some(member) = self.take(field, "implied") {
            self.need_hook(&field.at("keep"), &keep, format!("add {member} to `wanted` if the record lists it"));
        }
        if let Some(limit) = self.take(field, "createLimit") {
            self.need_hook(
                &kind.at("create").at("hook"),
                "create",
                format!("`truncate` the input's `{name}` to {limit}"),
            );
        }
        let absent = self.get(&field.at("absent")).cloned().filter(|value| !value.is_null());
        self.take(field, "absent");
        if let Some(value) = absent {
            let list = name.split('.').next().unwrap_or_default();
            let hook = format!("normalise_{}", rust_field(list).trim_start_matches("r#"));
            self.need_hook(
                &kind.at("spec").at(list).at("normalise"),
                &hook,
                format!("where `{name}` is `None`, make it {value}"),
            );
        }
        for (key, what) in
            [("only", "the list's items that fit"), ("means", "the value for the longest pattern that fits, of")]
        {
            let Some(rule) = self.take(field, key) else { continue };
            // The record has no such member until it is provided, so the field cannot be read unfiltered by mistake.
            let source = self.get(&field.at("read")).and_then(|it| it.as_str()).unwrap_or(name).to_owned();
            let provided = format!("{}Provided", name.replace('.', "_"));
            self.set(&field.at("read"), json!(provided));
            let task = format!(
                "from the record's `{source}`, provide {what} {rule}; list that under `hooks.provides`, and point `spec.{name}.read` at it"
            );
            self.need_hook(&kind.at("hooks").at("observe"), "observe", task);
        }
    }

    fn route(&mut self, route: &Place) {
        let (hook, name) = (route.at("hook"), format!("update_{}", route.name()));
        if let Some(members) = self.take(route, "attribute") {
            self.set(&route.at("each"), json!(true));
            if members != json!({"name": "attributeName", "value": "attributeValue"}) {
                self.need_hook(
                    &hook,
                    &name,
                    format!("put the name and value of the field that differs into the members {members}"),
                );
            }
        }
        for (key, mark) in [("needsReady", "when_ready"), ("rollout", "rollout")] {
            if self.take(route, key).is_some() {
                self.need_hook(&hook, &name, format!("return `Ok(calls.into_iter().map(Call::{mark}).collect())`"));
            }
        }
        for field in self.children(&route.at("members")) {
            // It now follows from the type of the member that takes the removals.
            self.take(&field, "removeBy");
            if self.take(&field, "separately").is_some() {
                self.need_hook(
                    &hook,
                    &name,
                    format!("move the removals of `{}` to a second call, marked with `removal`", field.name()),
                );
            }
        }
    }
}
